"""What the parts of a narrator share: the lines that they write, and what they may ask of the narrator."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from ..checker.interface.proofs import Inference, Region, Theorem, decide, resolve
from ..documents.blocks import Chain, Line, Part, Span, joined
from ..documents.terminal import terminal_text
from ..language.tree import ONE, ZERO, Call, Node, Number, Symbol, call, difference, relations, variables
from ..numeric.gaps import relation_gap
from ..numeric.simplify import length
from .phrasing import UNCLEAR, Phrasing
from .values import by_factors

Told = Line | Chain

DIFFERENCE = "The difference of the sides is "


class Narrating(Protocol):
    """`named` is always a fact that the line above has stated already."""

    phrasing: Phrasing

    def proof(self, proof: Theorem, depth: int, named: Node | None = None) -> Iterator[Told]: ...

    def support(self, proof: Theorem, depth: int) -> list[Told]: ...

    def aside(self, proof: Theorem, whole: bool = False) -> Iterator[Told]: ...

    def main_steps(self, proof: Theorem) -> list[Inference]: ...

    def function_name(self, body: Node, variable: str) -> str: ...


def gap_of(relation: Node) -> Node:
    return relation_gap(relations(relation)[0])


def all_steps(proof: Theorem) -> Iterator[Inference]:
    for inference in proof.steps:
        yield inference
        for premise in inference.premises.values():
            yield from all_steps(premise)


def last_region(proof: Theorem) -> Region:
    """The region with all that the proof has shown."""
    return (proof.remainder or proof.steps[-1].goal).region


def ratio(gap: Node, other: Node, region: Region) -> Node | None:
    """What the other gap is multiplied by to give this one, if that is evidently not negative, and is short."""
    with suppress(*UNCLEAR):
        gap, other = resolve(gap, region), resolve(other, region)
        if region.is_zero(difference(gap, other)):
            return ONE
        factor = by_factors(call("/", gap, other), region, resolved=True)
        is_short = isinstance(factor, Number) or length(factor) < min(length(gap), 45)
        if is_short and factor != ZERO and -1 not in region.signs(resolve(factor, region)):
            return factor if region.is_zero(difference(gap, call("*", factor, other))) else None
    return None


def against_zero(gap: Node, relation: Node) -> Call:
    """What the relation says of its gap."""
    return Call(relations(relation)[0].head.replace("<", ">"), (gap, ZERO))


def introducing(words: Iterable[Part], depth: int, rest: list[Told]) -> list[Told]:
    """A line that ends in a colon if something follows it. A difference with an evident sign joins the line."""
    match [line for line in rest if not line.is_aside]:
        case [Line((opening, *sign))] if opening == DIFFERENCE:
            return [Line((*words, ", as the difference is ", *sign), depth), *(line for line in rest if line.is_aside)]
    return [Line((*words, ":" if any(not line.is_aside for line in rest) else "."), depth), *rest]


def listed(parts: Sequence[Part]) -> list[Part]:
    """With a comma before the last if one of them is a list too."""
    has_lists = any(isinstance(part, Span) and " and " in part.parts for part in parts)
    return [*joined(parts[:-1]), ", and " if has_lists else " and ", parts[-1]] if parts[1:] else list(parts)


def counted(noun: str, parts: Sequence[Part]) -> list[Part]:
    return [Span((f"{noun}{'s' * (len(parts) > 1)} ", *listed(parts)))] if parts else []


def is_short(lines: Sequence[Told], most: int, width: int) -> bool:
    """Whether there are at most so many, and the terminal shows none wider."""
    return len(lines) <= most and all(len(row.strip()) <= width for row in terminal_text(lines).splitlines())


def deeper(lines: Iterable[Told], by: int) -> list[Told]:
    return [line if line.is_aside else replace(line, depth=line.depth + by) for line in lines]


def as_aside(lines: Iterable[Told]) -> list[Told]:
    """The asides that they hold already come last."""
    return [replace(line, is_aside=True) for line in sorted(lines, key=lambda line: line.is_aside)]


def is_the_same(claim: Node, fact: Node, region: Region) -> bool:
    """Whether they are one relation, rearranged."""
    heads = [[relation.head for relation in relations(formula)] for formula in (claim, fact)]
    if [len(own) for own in heads] != [1, 1] or ({"==", "!="} & {*heads[0], *heads[1]} and heads[0] != heads[1]):
        return False
    return isinstance(ratio(gap_of(claim), gap_of(fact), region), Number)


def strongest(facts: list[Call]) -> list[Call]:
    """Those that the others do not imply."""
    for fact in list(facts):
        others = [other for other in facts if other is not fact]
        with suppress(*UNCLEAR):
            facts = others if others and decide(fact, Region(tuple(others))) else facts
    return facts


def pinned(tree: Node, region: Region) -> dict[str, Node]:
    """Its variables that have only one value here."""
    values = {name: region.enclose(Symbol(name)).exact for name in sorted(variables(tree))}
    return {name: Number(value) for name, value in values.items() if value is not None}
