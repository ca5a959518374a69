"""A proof about vectors in words."""

from collections.abc import Iterator

from ..checker.interface.proofs import Inference, Step, Theorem
from ..checker.interface.vectors import Aggregate, Columns
from ..documents.blocks import Equal, Line, Part, joined
from ..language.heads import ENTRY, VECTOR_OF
from ..language.parser import parse
from ..language.tree import ZERO, Call, Symbol
from .reals import RealNarrator
from .values import neatened


def worked_termwise(inference: Inference, reals: type[RealNarrator]) -> Iterator[Line]:
    (columns, premises), closing = inference.detail, inference.premises["proof"]
    entries = [Equal((entry, Call(ENTRY, (Symbol(name), columns.index)))) for name, entry in columns.entries.items()]
    named = [Equal((Symbol(name), meaning)) for name, meaning in columns.meanings.items()]
    yield Line(("For any index ", columns.index, ", write ", *joined([*entries, *named]), "."))
    quantities = iter(columns.quantities)
    for step, proof in zip(inference.step["termwise"], premises, strict=True):
        words = _definition(next(quantities), columns) if step["rule"] == "define" else _lemma(step, proof)
        if words:
            yield Line((*words, ":" if proof.steps else "."))
            yield from reals().proof(proof, 1, proof.goal.claim) if proof.steps else ()
    yield Line(("What is left is ", columns.claim, ":"))
    yield from list(reals().proof(closing, 1, columns.claim)) or [Line(("This was shown above.",), 1)]


def worked_lengths(inference: Inference, reals: type[RealNarrator]) -> Iterator[Line]:
    statement, theorems = inference.detail
    for sizes, proof in theorems:
        entries = [Symbol(name) for name in proof.statement.domains if name not in statement.domains]
        case = ("Case ", *joined([Equal((Symbol(name), size)) for name, size in sizes.items()]), ". ") if sizes else ()
        last = "; the last entry of a simplex is 1 less the others" if statement.simplices else ""
        free = ("The free entries are ", *joined(entries), last, ".") if entries else ("No entry is free.",)
        yield Line((*case, *free))
        yield from reals().proof(proof, 1)


def _definition(quantity: Aggregate, columns: Columns) -> tuple[Part, ...]:
    if quantity.kind in (ENTRY, VECTOR_OF):
        return ()
    meaning = Call(quantity.kind, (quantity.term, Call("range", (ZERO, columns.length)), columns.index))
    return "Let ", Equal((Symbol(quantity.name), meaning))


def _lemma(step: Step, proof: Theorem) -> tuple[Part, ...]:
    fact, premise = parse(step["fact"]), neatened(proof.goal.claim, proof.goal.advanced().region)
    if step["rule"] == "term":
        return "At every index, ", fact
    if step["rule"] == "at":
        pins = [guard for guard in proof.goal.guards if isinstance(guard, Call) and guard.head == "=="]
        return "Then ", fact, ", as the index with ", *joined(pins), " shows"
    where = "two indices" if len(step["terms"][0]["of"]) == 2 else "index"
    each = " (so no term exceeds the sum)" if step.get("each") else ""
    return "Then ", fact, f"{each}, by summing what holds at every {where}, ", premise
