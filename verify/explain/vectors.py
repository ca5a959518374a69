"""A proof about vectors in words."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ..checker.interface.proofs import Inference, Step, Theorem
from ..checker.interface.vectors import Aggregate, Columns
from ..documents.blocks import Equal, Line, Part, joined, rewritten
from ..language.binding import substitute
from ..language.heads import ENTRY, VECTOR_OF
from ..language.parser import parse
from ..language.tree import ZERO, Call, Node, Symbol, variables
from .narration import Told, as_aside, introducing, is_the_same
from .reals import RealNarrator
from .values import neatened


def worked_termwise(inference: Inference, reals: type[RealNarrator]) -> Iterator[Told]:
    (columns, premises), closing = inference.detail, inference.premises["proof"]
    lines: list[Told] = []
    quantities, last = iter(columns.quantities), None
    for step, proof in zip(inference.step["termwise"], premises, strict=True):
        working = list(reals().proof(proof, 1, proof.goal.claim)) if proof.steps else []
        if step["rule"] != "define":
            lines += _lemma(step, proof, working, columns)
            last = parse(step["fact"])
        elif (quantity := next(quantities)).kind not in (ENTRY, VECTOR_OF) and working:
            lines += as_aside(introducing(("Each term of ", Symbol(quantity.name), " has a value"), 0, working))
    if closing.steps or not (last and is_the_same(columns.claim, last, closing.goal.region)):
        lines += introducing(("It remains to show ", columns.claim), 0, list(reals().proof(closing, 1, columns.claim)))
    yield from rewritten([*_notation(columns, lines), *lines], partial(_with_a_second_index, columns))


def _notation(columns: Columns, lines: list[Told]) -> Iterator[Line]:
    """As far as the lines use it."""
    used = set[str]()

    def noted(part: object) -> object:
        forms = part.forms if isinstance(part, Equal) else (part,)
        used.update(*(variables(form) for form in forms if isinstance(form, Node)))
        return part

    rewritten(lines, noted)
    definitions = []
    for quantity in reversed(columns.quantities):
        if quantity.name in used and quantity.kind not in (ENTRY, VECTOR_OF):
            definitions.append(Equal((Symbol(quantity.name), _meaning(quantity, columns))))
            used.update(variables(quantity.term))
    entries = [Equal((entry, Call(ENTRY, (Symbol(name), columns.index)))) for name, entry in columns.entries.items()]
    named = [Equal((Symbol(name), meaning)) for name, meaning in columns.meanings.items() if name in used]
    yield Line(("For any index ", columns.index, ", write ", *joined([*entries, *named]), "."))
    yield from (Line(("Let ", definition, ".")) for definition in reversed(definitions))


def _with_a_second_index(columns: Columns, part: object) -> object:
    own = columns.index.name
    index = next(name for name in ("j", "k", f"{own}'") if name not in columns.domains)
    names: dict[str, Node] = {twin.name: Symbol(name.removesuffix(own) + index) for name, twin in columns.twins.items()}
    if isinstance(part, Equal):
        return replace(part, forms=tuple(f if isinstance(f, str) else substitute(f, names) for f in part.forms))
    return substitute(part, names) if isinstance(part, Node) else part


def worked_lengths(inference: Inference, reals: type[RealNarrator]) -> Iterator[Told]:
    statement, theorems = inference.detail
    for sizes, proof in theorems:
        entries = [Symbol(name) for name in proof.statement.domains if name not in statement.domains]
        case = ("Case ", *joined([Equal((Symbol(name), size)) for name, size in sizes.items()]), ". ") if sizes else ()
        last = "; the last entry of a simplex is 1 less the others" if statement.simplices else ""
        free = ("The free entries are ", *joined(entries), last, ".") if entries else ("No entry is free.",)
        yield Line((*case, *free))
        yield from reals().proof(proof, 1)


def _meaning(quantity: Aggregate, columns: Columns) -> Node:
    entries: dict[str, Node] = {
        e.name: Call(ENTRY, (Symbol(name), columns.index)) for name, e in columns.entries.items()
    }
    return Call(
        quantity.kind, (substitute(quantity.term, entries), Call("range", (ZERO, columns.length)), columns.index)
    )


def _lemma(step: Step, proof: Theorem, working: list[Told], columns: Columns) -> list[Told]:
    fact, premise = parse(step["fact"]), neatened(proof.goal.claim, proof.goal.advanced().region)
    if step["rule"] == "term":
        return introducing(("At every index, ", fact), 0, working)
    if step["rule"] == "at":
        pins = [guard for guard in proof.goal.guards if isinstance(guard, Call) and guard.head == "=="]
        return introducing(("Then ", fact, ", as the index with ", *joined(pins), " shows"), 0, working)
    is_of_pairs = len(step["terms"][0]["of"]) == 2
    shares = [name for name in columns.simplices if any(name in term["of"] for term in step["terms"])]
    using: list[Part] = (
        [", as the entries of ", *joined(map(Symbol, shares), " and of "), " sum to 1"] if shares else []
    )
    each = " So no term exceeds the sum." if step.get("each") else ""
    where = "At any two indices, " if is_of_pairs else "At every index, "
    total = Line((f"Summing over all {'pairs' if is_of_pairs else 'indices'} gives ", fact, *using, f".{each}"))
    return [*introducing((where, premise), 0, working), total]
