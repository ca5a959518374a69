"""The lines of a proof that have been settled so far, as the start of a certificate's proof."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any


@dataclass(frozen=True)
class ProofOutline:
    steps: tuple[dict[str, Any], ...] = ()  # by the rules assume, have and cite
    lemmas: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # the table's entries, by name
    metrics: tuple[Mapping[str, Any], ...] = ()  # the evidence that the steps need

    def then(self, steps: Iterable[dict[str, Any]], metrics: Iterable[Mapping[str, Any]] = ()) -> ProofOutline:
        new = (entry for entry in metrics if entry not in self.metrics)
        return replace(self, steps=(*self.steps, *steps), metrics=(*self.metrics, *new))

    def with_lemma(
        self, id: str, statement: Mapping[str, Any], certificate: Mapping[str, Any] | None
    ) -> tuple[ProofOutline, str]:
        """With a claim, and the lemmas that it cites, in the table; and its name there. Equal statements share one."""
        lemmas, names = dict(self.lemmas), dict[str, str]()

        def add(wanted: str, entry: Mapping[str, Any]) -> str:
            for name, known in lemmas.items():
                if known["statement"] == entry["statement"]:
                    return name
            numbered = (f"{wanted} ({serial})" if serial > 1 else wanted for serial in count(1))
            name = next(name for name in numbered if name not in lemmas)
            lemmas[name] = {"name": name, **{k: renamed(entry[k], names) for k in LEMMA_FIELDS if k in entry}}
            return name

        for entry in (certificate or {}).get("lemmas", []):
            names[entry["name"]] = add(entry["name"], entry)
        name = add(id, certificate or {"statement": statement})
        return replace(self, lemmas=lemmas), name

    def table(self) -> list[Mapping[str, Any]]:
        return list(self.lemmas.values())


@dataclass(frozen=True)
class Progress:
    """`granted` also has the lines that are neither proved nor false. It only serves to locate a hole."""

    proved: ProofOutline = field(default_factory=ProofOutline)
    granted: ProofOutline = field(default_factory=ProofOutline)

    @property
    def has_holes(self) -> bool:
        return len(self.granted.steps) > len(self.proved.steps)


LEMMA_FIELDS = ("statement", "proof", "averages", "termwise", "lengths", "metrics")


def is_citation(step: Mapping[str, Any]) -> bool:
    return step.get("rule") in ("cite", "apply") and "lemma" in step


def renamed(part: Any, names: Mapping[str, str]) -> Any:
    """With each citation in it under its name in the new table."""
    if isinstance(part, list):
        return [renamed(entry, names) for entry in part]
    if not isinstance(part, dict):
        return part
    own = {key: renamed(value, names) for key, value in part.items()}
    return own | {"lemma": names.get(part["lemma"], part["lemma"])} if is_citation(part) else own
