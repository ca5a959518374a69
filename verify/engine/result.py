"""What is known of one statement."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from ..checker.outcomes import Verdict
from ..notation.text import ABOUT_E

FORMAT = "calverify-result"
VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Result:
    verdict: Verdict
    statement: dict[str, Any]
    """How the claim was read: `claim`, `vars` (undeclared ones included), `assume` and `where`."""
    reason: str
    """One sentence on why the verdict is what it is."""
    witness: dict[str, Any] | None = None
    """For `refuted` and `undefined`: each variable's value as statement text, or as a sample."""
    subexpression: str | None = None
    """For `undefined`: what has no value at the witness."""
    certificate: dict[str, Any] | None = field(default=None, repr=False)
    search: dict[str, Any] | None = field(default=None, repr=False)
    """What the search for a counterexample tried, and its closest call."""
    links: list[dict[str, Any]] | None = field(default=None, repr=False)
    """For a chain such as a <= b == c: each link's `claim`, `verdict` and `witness`."""
    best: dict[str, Any] | None = field(default=None, repr=False)
    """If the sharpest constant was asked for: its enclosure, and the counterexamples just beyond it."""

    def __bool__(self) -> bool:
        """True only for `proved`, so that `assert verify.prove(...)` cannot pass by accident."""
        return self.verdict is Verdict.PROVED

    def _repr_latex_(self) -> str:
        from ..notation import statement_latex

        defined = [f"{head} == ({body})" for head, body in self.statement["where"].items()]
        numbers = [f"{name} == ({value})" for name, value in (self.witness or {}).items() if isinstance(value, str)]
        lines = [rf"\textbf{{{self.verdict}}}", statement_latex.statement(self.statement)]
        lines += [rf"\text{{where }} {statement_latex.formula(definition)}" for definition in defined]
        lines += [rf"\text{{at }} {statement_latex.conditions({}, numbers)}"] if numbers else []
        lines += [rf"\text{{{ABOUT_E}}}"] if ABOUT_E in self.reason else []
        return f"$${statement_latex.stacked(lines)}$$"

    _repr_markdown_ = _repr_latex_

    def to_json(self) -> dict[str, Any]:
        parts = {part.name: getattr(self, part.name) for part in fields(self)}
        return {"format": FORMAT, "version": VERSION, **parts, "verdict": self.verdict.value}


def result_from_json(data: Mapping[str, Any]) -> Result:
    parts = {part.name: data[part.name] for part in fields(Result) if part.name != "verdict"}
    return Result(verdict=Verdict(data["verdict"]), **parts)


@dataclass(frozen=True)
class Finding:
    result: Result
    figure: bytes | None = None


@dataclass(frozen=True)
class ConstantEstimate:
    """A constant's estimate, the values at which the claim is refuted, and those at which to try a proof."""

    estimate: float | None  # none if the claim seems to fail for every value
    direction: int  # 1 if the claim holds for the larger values
    refuted: dict[str, Result]
    closed_forms: list[str]
    roundings: list[str]  # the loosest first
    values: dict[str, float]  # of each of those texts

    @property
    def candidates(self) -> list[str]:
        return sorted({*self.closed_forms, *self.roundings}, key=self._looseness)

    def nearest(self, failing: Iterable[str]) -> str | None:
        return max(failing, key=self._looseness, default=None)

    def _looseness(self, value: str) -> tuple[float, str]:
        return self.direction * self.values[value], value
