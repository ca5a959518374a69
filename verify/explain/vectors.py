"""A proof about vectors in words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ..checker.interface.proofs import Inference, Step, Theorem
from ..derived.checking import checker_for
from ..derived.vectors.columns import Columns
from ..documents.blocks import Equal, Line, Part, joined
from ..language.binding import substitute
from ..language.heads import ENTRY, VECTOR_OF
from ..language.parser import parse
from ..language.tree import ZERO, Call, Node, Symbol, relations, variables, walk
from ..search.reals.drafts import attempt
from .conclusions import capitalised, multiplying
from .narration import Told, as_aside, gap_of, introducing, is_the_same, listed, ratio
from .reals import RealNarrator
from .tangents import by_the_tangent
from .tidying import balanced, in_formulas, tidied
from .values import neatened


def worked_termwise(inference: Inference, reals: type[RealNarrator]) -> Iterator[Told]:
    (columns, premises), closing = inference.detail, inference.premises["proof"]
    lines: list[Told] = []
    moves = [(step, proof) for step, proof in zip(inference.step["termwise"], premises, strict=True) if "fact" in step]
    defining = (proof for step, proof in zip(inference.step["termwise"], premises, strict=True) if "fact" not in step)
    for quantity, proof in zip(columns.quantities, defining, strict=False):
        if quantity.kind not in (ENTRY, VECTOR_OF) and proof.steps:
            working = list(reals().proof(proof, 1, proof.goal.claim))
            lines += as_aside(introducing(("Each term of ", Symbol(quantity.name), " has a value"), 0, working))
    region, last = closing.goal.region, parse(moves[-1][0]["fact"]) if moves else None
    is_last = last is not None and not closing.steps and is_the_same(columns.claim, last, region)
    for step, proof in moves:
        own = _lemma(step, proof, reals(), columns, "the claim" if is_last and step is moves[-1][0] else None)
        is_sign = ZERO in relations(parse(step["fact"]))[0].args and not (proof.steps or step.get("each"))
        lines += as_aside(own) if is_sign and step is not moves[-1][0] and len(relations(columns.claim)) == 1 else own
    lines += [] if is_last else _closing(closing, columns.claim, last, reals())
    yield from _in_their_own_terms(lines, columns)


def _closing(proof: Theorem, claim: Node, last: Node | None, narrator: RealNarrator) -> list[Told]:
    lines, region = list(narrator.proof(proof, 0)), proof.goal.region
    if (
        last
        and not proof.steps
        and len(relations(claim)) == 1
        and (scale := ratio(gap_of(claim), gap_of(last), region))
    ):
        return [Line((*capitalised(multiplying(scale, region) or ["rearranging"]), " gives the claim."))]
    return lines


def _in_their_own_terms(lines: list[Told], columns: Columns) -> list[Told]:
    """Entries are written with their index. A sum or an extreme keeps a name only if the proof often needs it."""
    own = columns.index.name
    second = Symbol(next(name for name in ("j", "k", f"{own}'") if name not in columns.domains))
    meanings: dict[str, Node] = {**columns.meanings, columns.twins[own].name: second}
    for name, entry in columns.entries.items():
        meanings[entry.name] = Call(ENTRY, (Symbol(name), columns.index))
        meanings[columns.twins[entry.name].name] = Call(ENTRY, (Symbol(name), second))
    uses = Counter[str]()

    def counted(tree: Node) -> Node:
        uses.update(variables(tree))
        return tree

    in_formulas([line for line in lines if not line.is_aside], counted)
    sums = [quantity for quantity in columns.quantities if quantity.kind not in (ENTRY, VECTOR_OF)]
    named = [quantity.name for quantity in sums if uses[quantity.name] > 1]
    definitions = []
    for quantity in sums:
        meaning = Call(
            quantity.kind, (substitute(quantity.term, meanings), Call("range", (ZERO, columns.length)), columns.index)
        )
        letter = quantity.name.partition("_")[0]
        is_alone = letter not in columns.domains and [name[0] for name in named].count(letter) == 1
        meanings[quantity.name] = (
            meaning if quantity.name not in named else Symbol(letter if is_alone else quantity.name)
        )
        definitions += [Equal((meanings[quantity.name], meaning))] * (quantity.name in named)
    naming = [Line(("Let ", *listed(definitions), "."))] if definitions else []
    return [*naming, *in_formulas(lines, lambda tree: substitute(tree, meanings))]


def worked_lengths(inference: Inference, reals: type[RealNarrator]) -> Iterator[Told]:
    statement, theorems = inference.detail
    for sizes, proof in theorems:
        entries = [Symbol(name) for name in proof.statement.domains if name not in statement.domains]
        case = ("Case ", *joined([Equal((Symbol(name), size)) for name, size in sizes.items()]), ". ") if sizes else ()
        last = "; the last entry of a simplex is 1 less the others" if statement.simplices else ""
        free = ("The free entries are ", *joined(entries), last, ".") if entries else ("No entry is free.",)
        yield Line((*case, *free))
        yield from reals().proof(proof, 1)


def _lemma(step: Step, proof: Theorem, narrator: RealNarrator, columns: Columns, name: str | None) -> list[Told]:
    """`name` is what to call the fact that summing gives."""
    fact, index = balanced(tidied(parse(step["fact"]))), columns.index
    because: tuple[Part, ...]
    region = proof.goal.advanced().region
    premise = balanced(tidied(neatened(proof.goal.claim, region)))
    with attempt():  # so that the working speaks of the sides that are shown
        goal = replace(proof.goal, claim=premise if step["rule"] == "sum" else fact)
        proof = checker_for(proof.statement).check(goal, [inference.step for inference in proof.steps])
    if step["rule"] == "sum" and proof.steps and (tangent := by_the_tangent(premise, region)):
        working, because = [], (", ", *tangent)
    else:
        working, because = list(narrator.proof(proof, 1, proof.goal.claim)), ()
        working = working if proof.steps or _is_factored(working, premise) else []
    if step["rule"] == "term":
        return introducing(("For every ", index, ", ", fact), 0, working)
    if step["rule"] == "at":
        pins = [guard for guard in proof.goal.guards if isinstance(guard, Call) and guard.head == "=="]
        taken = Line(("Take the index ", index, " with ", *joined(Equal(pin.args) for pin in pins), "."))
        if [inner.step["rule"] for inner in proof.steps] == ["substitute"]:
            working = [line for line in working if getattr(line, "parts", ("",))[0] != "The conditions give "]
        return [taken, *introducing(("Then ", fact), 0, working)]
    is_of_pairs = len(step["terms"][0]["of"]) == 2
    shares = [name for name in columns.simplices if any(name in term["of"] for term in step["terms"])]
    using: list[Part] = (
        [", as the entries of ", *joined(map(Symbol, shares), " and of "), " sum to 1"] if shares else []
    )
    where: tuple[Part, ...] = (
        "For every ",
        index,
        *((" and ", columns.twins[index.name]) if is_of_pairs else ()),
        ", ",
    )
    over = ("all pairs",) if is_of_pairs else (index,)
    total = Line(("Summing over ", *over, " gives ", name or fact, *using, "."))
    if step.get("each"):
        term = Call("<=", (tidied(gap_of(premise)), tidied(gap_of(fact))))
        total = Line(("So no term exceeds their sum: ", term, *using, "."))
    return [*introducing((*where, premise, *because), 0, working), total]


def _is_factored(working: list[Told], claim: Node) -> bool:
    """Whether it shows the difference of the sides as a product that has a sum in it."""
    match working:
        case [Line((_, Call(_, (Call("*" | "/" | "**" | "-") as gap, _)), _))]:
            return gap != gap_of(claim) and any(isinstance(part, Call) and part.head == "+" for part in walk(gap))
    return False
