"""A whole proof in words: its hypotheses, citations and unknowns, around the parts about reals, samples and vectors."""

from collections.abc import Iterator

from ..checker.interface.proofs import Inference, Region, Step, Theorem
from ..documents.blocks import Block, Equal, Line, Part, joined, rewritten
from ..language.binding import substitute
from ..language.parser import parse
from ..language.tree import Node, Symbol
from ..numeric.simplify import length
from . import abstract
from .deduction import DeductionNarrator
from .metrics import worked_metrics
from .narration import Told, deeper, introducing
from .notation import recalled_definitions
from .reals import RealNarrator
from .samples import worked_averages
from .summaries import summed_up_if_long
from .vectors import worked_lengths, worked_termwise

SHORT_TERM = 30  # characters

_BY_RULE = {"averages": worked_averages, "termwise": worked_termwise, "lengths": worked_lengths}


def worked_proof(theorem: Theorem) -> Iterator[Block]:
    statement = theorem.statement
    yield from worked_metrics(statement, Region(metrics=theorem.goal.region.metrics))
    lines = list(Narrator().proof(theorem, 0))
    has_lines = statement.is_abstract or any(_label(inference.step) for inference in theorem.steps)
    lines = lines if has_lines else summed_up_if_long(lines, theorem, 0)
    yield from [*recalled_definitions(lines, statement), *lines]


class Narrator(RealNarrator):
    _step_label = ""  # of the author's line that is being told

    def _step(self, inference: Inference, depth: int, is_named: bool) -> Iterator[Told]:
        step = inference.step
        match step["rule"]:
            case "have":
                yield from self._line(inference, depth)
            case "assume" if inference.detail.is_abstract:
                pass  # the side conditions of a whole theorem are in its certificate alone
            case "assume":
                yield Line(("The assumption ", inference.detail, " has a value."), is_aside=True)
            case "cite":
                yield from self._citation(inference, depth)
            case "use":
                pass
            case "known":
                yield Line(("This was shown above.",), depth)
            case "generalize":
                yield from self._generalized(inference, depth)
            case rule if rule in abstract.RULES:
                yield from abstract.worked_rule(inference, _label(step), depth)
            case "total":
                narrator = DeductionNarrator(inference.premises["proof"].statement, self.phrasing, RealNarrator)
                yield from abstract.worked_deduction(inference, narrator, self._step_label * bool(depth), depth)
            case rule if rule in _BY_RULE:
                yield from deeper(_BY_RULE[rule](inference, Narrator), depth)
            case _:
                yield from super()._step(inference, depth, is_named)

    def _line(self, inference: Inference, depth: int) -> list[Told]:
        """A line that the search added gets no reason if it is evident, and no mention if it repeats an earlier one."""
        label, proof = _label(inference.step), inference.premises["proof"]
        if not label and [inner.step["rule"] for inner in proof.steps] == ["known"]:
            return []
        self._step_label = label or self._step_label
        reasons = list(self.proof(proof, depth + 1, proof.goal.claim)) if label or proof.steps else []
        reasons = summed_up_if_long(reasons, proof, depth + 1)
        return introducing((label or "We have ", parse(inference.step["fact"])), depth, reasons)

    def _generalized(self, inference: Inference, depth: int) -> Iterator[Told]:
        """Its terms get names only if there is more to do than to add up short ones."""
        proof, terms = inference.premises["proof"], inference.detail
        lines = list(Narrator().proof(proof, depth + 1, proof.goal.claim)) if proof.steps else []
        is_algebra = all(inner.step["rule"] == "rewrite" for inner in proof.steps)
        shown = {name: self.phrasing.written(term) for name, term in terms.items()}
        if is_algebra and (not lines or max(map(length, shown.values())) <= SHORT_TERM):
            words: tuple[Part, ...] = ("Together, these give ", self.phrasing.written(inference.goal.claim))
            lines = rewritten(lines, lambda part: substitute(part, shown) if isinstance(part, Node) else part)
        else:
            names = joined(Equal((Symbol(name), term)) for name, term in shown.items())
            words = ("Write ", *names, ". From the above, it remains to show ", proof.goal.claim)
        yield from introducing(words, depth, lines)

    def _citation(self, inference: Inference, depth: int) -> Iterator[Told]:
        step, lemma = inference.step, inference.detail
        values = [Equal((Symbol(name), parse(value))) for name, value in step["at"].items() if value != name]
        at = (", at ", *joined(values)) if values else ()
        where = ", where its conditions hold" if step.get("conditional") else ""
        yield from abstract.cited(_label(step), step["lemma"], lemma, (*at, where), depth)
        yield from self.aside(inference.premises["applies"], whole=True) if step["applies"] else ()


def _label(step: Step) -> str:
    """Of a line that the author gave."""
    name = str(step.get("name", ""))
    return f"{name.capitalize()}. " if name.startswith("step") else ""
