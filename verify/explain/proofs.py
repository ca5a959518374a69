"""A whole proof in words: its hypotheses, citations and unknowns, around the parts about reals, samples and vectors."""

from collections.abc import Iterator
from dataclasses import replace

from ..checker.interface.proofs import Inference, Region, Theorem
from ..documents.blocks import Block, Equal, Line, Words, joined
from ..language.parser import parse
from ..language.tree import Symbol, relations
from .metrics import worked_metrics
from .reals import RealNarrator
from .samples import worked_averages
from .vectors import worked_lengths, worked_termwise

_BY_RULE = {"averages": worked_averages, "termwise": worked_termwise, "lengths": worked_lengths}


def worked_proof(theorem: Theorem) -> Iterator[Block]:
    statement = theorem.statement
    yield from worked_metrics(statement, Region(metrics=theorem.goal.region.metrics))
    expanded, as_written = relations(statement.claim), relations(statement.written.claim)
    # A definition that stands for a whole formula leaves the two out of step.
    is_in_step = [part.head for part in expanded] == [part.head for part in as_written]
    yield from Narrator(dict(zip(expanded, as_written, strict=True)) if is_in_step else {}).proof(theorem, 0)


class Narrator(RealNarrator):
    def _step(self, inference: Inference, depth: int, is_named: bool) -> Iterator[Line]:
        step, premises = inference.step, inference.premises
        match step["rule"]:
            case "have":
                label = f"{step['name'].capitalize()}. " if step["name"].startswith("step") else "First, "
                yield Line((label, parse(step["fact"]), ":"), depth)
                yield from self.proof(premises["proof"], depth + 1, premises["proof"].goal.claim)
            case "assume":
                yield Line(("Assume ", inference.detail, ". The certificate shows that it has a value."), depth)
            case "cite":
                yield from self._citation(inference, depth)
            case "use":
                pass
            case "known":
                yield Line(("This was shown above.",), depth)
            case "generalize":
                names = joined(Equal((Symbol(name), term)) for name, term in inference.detail.items())
                claim = premises["proof"].goal.claim
                yield Line(
                    ("Write ", *names, ". From what is known of these numbers, it remains to show ", claim, ":"), depth
                )
                yield from Narrator().proof(premises["proof"], depth + 1, claim)
            case rule if rule in _BY_RULE:
                yield from (replace(line, depth=line.depth + depth) for line in _BY_RULE[rule](inference, Narrator))
            case _:
                yield from super()._step(inference, depth, is_named)

    def _citation(self, inference: Inference, depth: int) -> Iterator[Line]:
        step, lemma = inference.step, inference.detail.written
        values = [Equal((Symbol(name), parse(value))) for name, value in step["at"].items() if value != name]
        at = (", at ", *joined(values)) if values else ()
        where = ", where its conditions hold" if step.get("conditional") else ""
        words = (
            "Use the lemma ",
            Words(step["lemma"]),
            ", ",
            lemma.claim,
            *at,
            where,
            ". The certificate holds its proof.",
        )
        yield Line(words, depth)
        if step["applies"]:
            yield Line(("Its conditions hold:",), depth + 1)
            yield from self.proof(inference.premises["applies"], depth + 2)
