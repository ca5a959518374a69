"""What a source holds: claims, experiments and text."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

from ...checker.outcomes import Verdict
from ...language.domains import Range, Samples, Vectors, parse_domain
from ...language.errors import InputError, suggestion

MAX_ID_LENGTH = 100
SCOPES = ("whole", "step", "case")
SEVERITIES = ("restate", "constant", "gap", "harmless")
TEXT_KINDS = ("prose", "definition", "typo", "argued", "not checkable")

_RUN_OF_IDS = re.compile(r"(.*-)([0-9]{1,4})\.\.([0-9]{1,4})")


@dataclass(frozen=True)
class Claim:
    """A statement to check. `statement`, `vars`, `assume`, `where`, `steps`, `hints` and `timeout` are as for
    `prove`.

    `expect` sets the exit code and never the verdict; it defaults to proved or supported. A `repair` given
    as a statement is checked as `<id>-repair`, with the same variables, assumptions, definitions and scope.
    `printed` is the formula as its source has it, in LaTeX. `argued` says what links the formal statement
    to the printed one, where they differ. `about` and `argued` are plain text, with math between $ signs.
    `covers` lists the source's other numbered items that it accounts for, and `uses` those that its printed
    proof relies on.

    `scope` says how much of the printed statement, or of its repair, this is: the "whole", a "step" or a "case". It
    is "whole" unless there is `argued`, and then "step". `severity` says what a false claim costs its source; a
    "gap" is a step that the source needs and does not print. `cause` is the id of the false claim from which this
    one's failure comes, and by default its own.
    """

    id: str
    statement: Any
    vars: Mapping[str, str] | None = None
    assume: Sequence[Any] = ()
    where: Mapping[str, str] | None = None
    _: KW_ONLY
    expect: str | None = None
    repair: Any = None
    title: str = ""
    printed: str = ""
    about: str = ""
    argued: str = ""
    hints: Mapping[str, Any] | None = None
    timeout: float = 300
    covers: Sequence[str] = ()
    uses: Sequence[str] = ()
    scope: str | None = None
    cause: str | None = None
    severity: str | None = None
    steps: Sequence[Any] = ()

    def __post_init__(self) -> None:
        check_id(self.id)
        check_texts(self, "title", "printed", "about", "argued")
        keep_ids(self, "covers", "uses")
        for name, choices in (("expect", list(Verdict)), ("scope", SCOPES), ("severity", SEVERITIES)):
            _check_choice(self, name, choices)
        object.__setattr__(self, "scope", self.scope or default_scope(self.argued))
        object.__setattr__(self, "cause", self.id if self.cause is None else self.cause)
        check_id(self.cause)

    def at(self, /, **values: object) -> dict[str, Any]:
        """This claim as one of another's steps, with the given expressions in place of its variables."""
        from ...engine.arguments import citation_json, request_of_claim
        from ...engine.request import Citation

        cited = self._as_typed or citation_json(Citation(self.id, request_of_claim(self), {}))
        each = values.pop("each", ()) if "each" not in cited["statement"]["vars"] else ()
        clauses = [*map(str, each)] if isinstance(each, list | tuple) else [str(each)]
        at: dict[str, Any] = {name: _value_text(value) for name, value in values.items()}
        return cited | {"at": at | ({"each": clauses} if clauses else {})}

    @cached_property
    def _as_typed(self) -> dict[str, Any] | None:
        """A whole theorem in plain text, as a citation. Reading one is slow, so that waits until it is checked."""
        from ...engine.arguments import json_hints

        try:
            stated = {
                "claim": self.statement,
                "vars": self.vars or {},
                "assume": self.assume,
                "where": self.where or {},
            }
            stated = json.loads(json.dumps(stated))
            if all(isinstance(parse_domain(text), Range | Samples | Vectors) for text in stated["vars"].values()):
                return None
            steps = [step.at() if isinstance(step, Claim) else step for step in self.steps]
        except (TypeError, ValueError, AttributeError, RecursionError):  # reading it will name the fault
            return None
        is_plain = isinstance(self.steps, list | tuple) and all(isinstance(step, str | dict) for step in steps)
        cited = {"id": self.id, "statement": stated, "hints": json_hints(self.hints), "steps": steps, "at": {}}
        return cited if is_plain else None


@dataclass(frozen=True)
class Outcome:
    """What an experiment found. `table` is a list of rows, headings first; `figure` is a matplotlib Figure."""

    reproduced: bool
    summary: str = ""
    _: KW_ONLY
    table: Sequence[Sequence[object]] = ()
    figure: Any = None


@dataclass(frozen=True)
class Experiment:
    """Numerical evidence, which ends `supported` or `unknown` and never proves or refutes.

    `function` may take a seed, and a parameter named `effort`. It returns whether the trend was reproduced,
    or an `Outcome`.
    """

    id: str
    function: Callable[..., bool | Outcome]
    _: KW_ONLY
    expect: str | None = None
    title: str = ""
    about: str = ""
    timeout: float = 600
    covers: Sequence[str] = ()
    uses: Sequence[str] = ()

    def __post_init__(self) -> None:
        check_id(self.id)
        check_texts(self, "title", "about")
        keep_ids(self, "covers", "uses")
        _check_choice(self, "expect", [Verdict.SUPPORTED, Verdict.UNKNOWN])
        if not callable(self.function):
            raise InputError(f"the experiment {self.id!r} needs a function")


@dataclass(frozen=True)
class Text:
    """Plain text, with math between $ signs. It gets no verdict; `kind` says why the items that it covers get none."""

    text: str
    _: KW_ONLY
    title: str = ""
    kind: str = "prose"
    covers: Sequence[str] = ()
    uses: Sequence[str] = ()

    def __post_init__(self) -> None:
        check_texts(self, "text", "title")
        keep_ids(self, "covers", "uses")
        if self.kind not in TEXT_KINDS:
            raise InputError(f"the kind of a Text is one of {', '.join(TEXT_KINDS)}, not {self.kind!r:.60}")


Item = Claim | Experiment | Text


def repair_of(claim: Claim) -> Claim | None:
    if claim.repair is None or isinstance(claim.repair, Claim):
        return claim.repair
    stated = claim.repair, claim.vars, claim.assume, claim.where
    return Claim(f"{claim.id}-repair", *stated, timeout=claim.timeout, scope=claim.scope)


def _value_text(value: object) -> str:
    return f"[{', '.join(map(_value_text, value))}]" if isinstance(value, list) else str(value)


def default_scope(argued: str) -> str:
    return "step" if argued else "whole"


def check_id(id: object) -> None:
    if not isinstance(id, str) or not id.strip() or not id.isprintable() or len(id) > MAX_ID_LENGTH:
        raise InputError(f"an id is one line of text, of at most {MAX_ID_LENGTH} characters, not {id!r:.60}")


def keep_ids(owner: object, *names: str) -> None:
    """Check lists of ids, and write out each run such as "eq-7..9"."""
    for name in names:
        given = getattr(owner, name)
        if not isinstance(given, str | list | tuple):
            raise InputError(f"{type(owner).__name__}: {name} must be a list of ids, not {given!r:.60}")
        ids: list[str] = []
        for id in [given] if isinstance(given, str) else given:
            check_id(id)
            run = _RUN_OF_IDS.fullmatch(id)
            if run and int(run[2]) > int(run[3]):
                raise InputError(f"{type(owner).__name__}: {id!r} runs backwards")
            ids += [f"{run[1]}{k}" for k in range(int(run[2]), int(run[3]) + 1)] if run else [id]
        object.__setattr__(owner, name, tuple(dict.fromkeys(ids)))


def check_texts(owner: object, *names: str) -> None:
    for name in names:
        if not isinstance(getattr(owner, name), str):
            raise InputError(f"{type(owner).__name__}: {name} must be text, not {getattr(owner, name)!r:.60}")


def _check_choice(item: Claim | Experiment, name: str, choices: Sequence[str]) -> None:
    given, known = getattr(item, name), list(map(str, choices))
    if given is not None and given not in known:
        raise InputError(
            f"{item.id}: {name} must be one of {', '.join(known)}, not {given!r}" + suggestion(str(given), known)
        )
