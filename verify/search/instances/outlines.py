"""The sizes and the families of functions that are tried, from the smallest on."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from ...checker.interface.abstract import collection_of
from ...language.abstract.domains import (
    DISTRIBUTIONS,
    FUNCTIONS,
    NATURALS,
    PAIRS,
    SPACE,
    SUBSETS,
    is_numeric,
    parts_of,
    vector_length,
)
from ...language.binding import substitute
from ...language.domains import Range
from ...language.heads import ALL, CLASSES, ENTRY
from ...language.statement import Statement
from ...language.tree import Call, Node, Symbol, number, rational_value, variables, walk
from ..reals.drafts import attempt

# What stands in for a family that has no member in a class. Floats, which try few points, might think that it had.
_STAND_INS = {
    "is_smooth": {"kink": "huber", "step": "quadratic"},
    "is_lipschitz": {"step": "kink"},
    "is_convex": {"step": "kink"},
}
_USUAL = ("quadratic", "kink", "quadratic", "affine", "step", "kink", "huber", "constant", "cubic")
_LONG = (63, 255, 999)  # for an example whose assumptions ask for a long vector, which is then constant
_LABELLED = (1, 2, 7)  # the turns of patterns with one, two and three values that have two labels each
_MANY_DRAWS = (8, 9, 12, 16, 20, 25, 32)  # a wrong rate shows only here


@dataclass(frozen=True)
class Outline:
    """The choices that come before the numbers."""

    sizes: tuple[tuple[str, int], ...]  # of the integers that are lengths
    dimension: int
    members: int  # of each set
    atoms: int
    families: tuple[str, ...]  # for each variable in turn
    is_geometric: bool = False  # whether a sequence is a formula, and no list
    has_two_labels: bool = False  # whether each atom of a distribution of pairs is two, which share their first part


def size_names(statement: Statement) -> list[str]:
    trees = [statement.claim, *statement.guards, *filter(None, map(collection_of, statement.domains.values()))]
    counted = (part for tree in trees for part in walk(tree) if isinstance(part, Call))
    ends = (end for part in counted if part.head in ("range", "iid", "signs", "simplex") for end in part.args)
    names = frozenset[str]().union(*map(variables, ends))
    indices = (part.args[1] for tree in trees for part in walk(tree) if isinstance(part, Call) and part.head == ENTRY)
    names |= {name for index in indices for name in variables(index) if _is_endless(statement.domains.get(name))}
    return [
        name
        for name, domain in statement.domains.items()
        if name in names and isinstance(domain, Range) and domain.whole
    ]


def _is_endless(domain: object) -> bool:
    return isinstance(domain, Range) and domain.high is None


def outlines(statement: Statement, seed: int, simplest_first: bool) -> Iterator[Outline]:
    """Ever larger ones. An example starts with constant functions, whose classes are quick to check."""
    rng, seen, names = random.Random(seed), set[Outline](), size_names(statement)
    trees = [*filter(None, map(collection_of, statement.domains.values())), statement.claim, *statement.assumptions]
    parts = {part for tree in trees for part in walk(tree) if isinstance(part, Call)}
    kinds = {parts_of(part)[0] for part in parts}
    is_endless = any(
        part.head == ALL and part.args[1] == NATURALS
        for tree in statement.assumptions
        for part in walk(tree)
        if isinstance(part, Call)
    )
    has_formulas = any(parts_of(part)[0] == FUNCTIONS and _is_continuum(parts_of(part)[1][0]) for part in parts)
    draws = {name for part in parts if part.head == "iid" for name in variables(part.args[1])}
    classed = {name for part in parts if part.head in (*CLASSES, "grad") for name in variables(part.args[0])}

    is_conditional = PAIRS in kinds and any(
        part.head == ALL and parts_of(part.args[1])[0] == FUNCTIONS for part in parts
    )

    def plainest(family: str) -> Outline:
        """With the least sizes, and the family only for functions that are put in a class."""
        sizes: dict[str, int] = {}
        for name in names:
            sizes[name] = _least(statement.domains[name], sizes)
        own = (_fitting(statement, name, family) if name in classed else "constant" for name in statement.domains)
        return Outline(tuple(sizes.items()), 1, 1, 1, tuple(own) if has_formulas else ())

    for serial in range(4_000):
        if serial in (4, 14) and {"set", DISTRIBUTIONS} <= kinds and not simplest_first:
            # A class that is rich enough to fit any sample: as many functions as there are atoms, and few draws.
            width, least = 3 + (serial > 4), plainest("quadratic")
            own = tuple((name, size if name in draws else max(size, width)) for name, size in least.sizes)
            yield replace(least, sizes=own, members=width, atoms=width)
        if serial == 4 and simplest_first and names:
            least = plainest("affine")
            for size, grown in product(_LONG, dict.fromkeys([*zip(names), tuple(names)])):
                yield replace(least, sizes=tuple((name, own + size * (name in grown)) for name, own in least.sizes))
        if serial in _LABELLED and is_conditional:
            # What holds for every weight function is about the label's law, given the first part.
            width = _LABELLED.index(serial) + 1
            yield replace(plainest("affine"), members=width, atoms=width, has_two_labels=True)
        if serial == 1 and classed:
            for outline in map(plainest, ("affine", "quadratic") if simplest_first else ("kink",)):
                seen.add(outline)
                yield outline
        reach = 1 + serial / 2.5
        sizes: dict[str, int] = {}
        with attempt():
            for name in names:
                extra = (serial == 1) + int(rng.random() ** 1.3 * min(reach, 10)) * (serial > 1)
                sizes[name] = _least(statement.domains[name], sizes) + (
                    extra if rng.random() < 0.6 or not names[1:] else min(extra, 1)
                )
            has_many = bool(draws) and serial > 6 and not simplest_first and rng.random() < 0.3
            sizes |= {name: sizes[name] + rng.choice(_MANY_DRAWS) - 1 for name in names if has_many and name in draws}
            first = (
                "constant"
                if simplest_first and serial < 3
                else _USUAL[serial // 2 % 2]
                if serial < 6
                else rng.choice(_USUAL)
            )
            families = tuple(
                first if rng.random() < 0.6 or serial < 3 else rng.choice(_USUAL) for _ in statement.domains
            )
            outline = Outline(
                tuple(sizes.items()),
                1 + ("space" in kinds and serial > 2 and rng.random() < 0.35),
                1
                + ("set" in kinds or SUBSETS in kinds)
                * ((serial > 0 or not simplest_first) + (serial > 5 and rng.random() < 0.3)),
                1 + (DISTRIBUTIONS in kinds) * ((serial > 0) + (serial > 3 and rng.random() < 0.4 and not has_many)),
                tuple(map(partial(_fitting, statement), statement.domains, families)) if has_formulas else (),
                is_endless and serial % 3 == 2,
            )
            if outline not in seen:
                seen.add(outline)
                yield outline
            elif not (names or has_formulas) and serial > 40:
                return


def _fitting(statement: Statement, name: str, family: str) -> str:
    pending = list(statement.assumptions)
    while pending:
        match pending.pop():
            case Call(head, (body, *others)) if head in (ALL, "and"):
                pending += [body, *(others if head == "and" else ())]
            case Call(head, (function, *_)) if head in _STAND_INS and _is_named(function, name):
                family = _STAND_INS[head].get(family, family)
    return family


def _is_named(function: Node, name: str) -> bool:
    is_entry = isinstance(function, Call) and function.head == ENTRY
    return (function.args[0] if isinstance(function, Call) and is_entry else function) == Symbol(name)


def _is_continuum(source: Node) -> bool:
    if parts_of(source)[0] == FUNCTIONS:
        return bool(vector_length(source)) and _is_continuum(parts_of(source)[1][1])
    return source == SPACE or (is_numeric(source) and source != NATURALS) or parts_of(source)[0] == PAIRS


def _least(domain: object, sizes: Mapping[str, int]) -> int:
    assert isinstance(domain, Range)
    low = (
        rational_value(substitute(domain.low, {name: number(size) for name, size in sizes.items()}))
        if domain.low
        else None
    )
    return 0 if low is None else int(low // 1) + (domain.low_open or low % 1 > 0)
