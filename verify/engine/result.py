"""What is known of one statement."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any

from ..checker.outcomes import Verdict
from ..notation.text import ABOUT_E, MEASURABILITY, finite_means, with_draws
from ..numeric.solved_programs import Solved
from ..search.outline import ProofOutline

if TYPE_CHECKING:
    from ..search.trace import Tally

FORMAT = "calverify-result"
VERSION = 1


REASONS = {
    Verdict.PROVED: "The checker accepted a proof for the whole domain.",
    Verdict.REFUTED: "The checker accepted a counterexample.",
    Verdict.UNDEFINED: "The checker accepted a point of the domain at which a part of the statement has no value.",
}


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
    steps: list[dict[str, Any]] | None = field(default=None, repr=False)
    """If steps were given: each one's `claim`, `verdict` and `witness`."""
    best: dict[str, Any] | None = field(default=None, repr=False)
    """If the sharpest constant was asked for: its enclosure, and the counterexamples just beyond it."""
    textbook: list[str] = field(default_factory=list, repr=False)
    """The ids of the textbook theorems that its proof rests on, through its citations too."""

    def __bool__(self) -> bool:
        """True only for `proved`, so that `assert verify.prove(...)` cannot pass by accident."""
        return self.verdict is Verdict.PROVED

    def _repr_latex_(self) -> str:
        from ..notation import statement_latex
        from ..notation.latex import to_latex

        defined = [f"{head} == ({body})" for head, body in self.statement["where"].items()]
        numbers = [f"{name} == ({value})" for name, value in (self.witness or {}).items() if isinstance(value, str)]
        lines = [rf"\textbf{{{self.verdict}}}", statement_latex.statement(self.statement)]
        lines += [rf"\text{{where }} {statement_latex.formula(definition)}" for definition in defined]
        if (read := with_draws(self.statement)) is not None:
            lines += [*(rf"\text{{if }} {to_latex(each)}" for each in finite_means(read)), rf"\text{{{MEASURABILITY}}}"]
        lines += [rf"\text{{from the textbook theorems {', '.join(self.textbook)}}}"] if self.textbook else []
        lines += [rf"\text{{at }} {statement_latex.conditions({}, numbers)}"] if numbers else []
        lines += [rf"\text{{{ABOUT_E}}}"] if ABOUT_E in self.reason else []
        return f"$${statement_latex.stacked(lines)}$$"

    def _repr_markdown_(self) -> str:
        from ..documents.notebook import JupyterMarkdown
        from .result_page import result_blocks

        return JupyterMarkdown().write(result_blocks(self, details=True, level=4))

    def to_json(self) -> dict[str, Any]:
        parts = {part.name: getattr(self, part.name) for part in fields(self)}
        return {"format": FORMAT, "version": VERSION, **parts, "verdict": self.verdict.value}


def remarked(result: Result, *sentences: str) -> Result:
    return replace(result, reason=" ".join(filter(None, (result.reason, *sentences))))


def line_entry(claim: str, result: Result) -> dict[str, Any]:
    """Of a link or a step."""
    return {"claim": claim, "verdict": result.verdict.value, "witness": result.witness}


def result_from_json(data: Mapping[str, Any]) -> Result:
    parts: dict[str, Any] = {part.name: data.get(part.name) for part in fields(Result) if part.name != "verdict"}
    parts["textbook"] = parts["textbook"] or []
    return Result(verdict=Verdict(data["verdict"]), **parts)


@dataclass(frozen=True)
class Finding:
    """A result, and what the engine needs to know of how it came about."""

    result: Result
    is_final: bool = True  # a timeout or a crash says something of this moment, and nothing of the claim
    trace: "Sequence[Tally]" = ()
    proof: ProofOutline | None = None  # of a line that is proved: its own proof
    follows: bool = False  # it is not proved, but would be if the open lines before it were


@dataclass(frozen=True)
class RandomTest:
    """The table and the figure of a claim on random samples, and the counterexample if that was the first found."""

    search: dict[str, Any]
    figure: bytes | None
    refutation: Result | None
    solved: Solved  # the programs that the worker knows, beyond those that it was given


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
