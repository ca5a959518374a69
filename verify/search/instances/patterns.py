"""Small instances whose numbers are still unknown: short sequences, few atoms, and functions of a few families."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from ...checker.interface.abstract import collection_of, locals_of
from ...checker.interface.proofs import Region, resolve
from ...language.abstract.domains import (
    DISTRIBUTIONS,
    FUNCTIONS,
    NATURALS,
    PAIRS,
    SETS,
    SPACE,
    SUBSETS,
    is_integral,
    is_numeric,
    parts_of,
)
from ...language.abstract.shapes import Shapes
from ...language.binding import substitute
from ...language.domains import Range, Samples
from ...language.heads import ALL, ENTRY
from ...language.parser import parse
from ...language.sorts import Local
from ...language.statement import Statement
from ...language.tree import Call, Node, Symbol, call, number, rational_value, variables, walk
from ..reals.drafts import Stuck, attempt
from .gradients import gradient

MAX_ENTRIES = 12

# A function of u, and where it has a kink, a subgradient. Each other letter is an unknown.
FAMILIES = {
    "constant": ("a", None),
    "quadratic": ("a*u**2/2 + b*u + c", None),
    "kink": ("a*abs(u - b) + c*u + d", "(a if u > b else -a if u < b else s) + c"),
    "affine": ("a*u + b", None),
    "step": ("a if u < b else c", "0"),
    "huber": (
        "a*u**2/2 + c if abs(u) <= b**2 else a*b**2*abs(u) - a*b**4/2 + c",
        "a*u if abs(u) <= b**2 else a*b**2 if u > 0 else -a*b**2",
    ),
    "cubic": ("a*u**3 + b*u + c", None),
}
_NEED_GRADIENTS = ("grad", "is_convex", "is_smooth", "is_differentiable")
# What stands in for a family that has no member in a class. Floats, which try few points, might think that it had.
_STAND_INS = {
    "is_smooth": {"kink": "huber", "step": "quadratic"},
    "is_lipschitz": {"step": "kink"},
    "is_convex": {"step": "kink"},
}
_USUAL = ("quadratic", "kink", "quadratic", "affine", "step", "kink", "huber", "constant", "cubic")


@dataclass(frozen=True)
class Outline:
    """The choices that come before the numbers."""

    sizes: tuple[tuple[str, int], ...]  # of the integers that are lengths
    dimension: int
    members: int  # of each set
    atoms: int
    families: tuple[str, ...]  # for each variable in turn
    is_geometric: bool = False  # whether a sequence is a formula, and no list


@dataclass(frozen=True)
class Unknown:
    symbol: Symbol
    is_whole: bool
    time: int  # a later entry of a sequence may be solved for, given the earlier ones


class Atoms(list[list[Any]]):
    """A distribution: each value with its weight. The weights need not add up to 1."""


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
    for serial in range(4_000):
        reach = 1 + serial / 2.5
        sizes: dict[str, int] = {}
        with attempt():
            for name in names:
                extra = (serial == 1) + int(rng.random() ** 1.3 * min(reach, 10)) * (serial > 1)
                sizes[name] = _least(statement.domains[name], sizes) + (
                    extra if rng.random() < 0.6 or not names[1:] else min(extra, 1)
                )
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
                1 + (DISTRIBUTIONS in kinds) * ((serial > 0) + (serial > 3 and rng.random() < 0.4)),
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
    return source == SPACE or (is_numeric(source) and source != NATURALS) or parts_of(source)[0] == PAIRS


def _least(domain: object, sizes: Mapping[str, int]) -> int:
    assert isinstance(domain, Range)
    low = (
        rational_value(substitute(domain.low, {name: number(size) for name, size in sizes.items()}))
        if domain.low
        else None
    )
    return 0 if low is None else int(low // 1) + (domain.low_open or low % 1 > 0)


class Pattern:
    """A point as a certificate gives one, but with trees for its numbers."""

    def __init__(self, statement: Statement, outline: Outline) -> None:
        self.outline, self.unknowns = outline, list[Unknown]()
        self._shapes, self._sizes = Shapes(locals_of(statement)), {name: number(size) for name, size in outline.sizes}
        self._length = min(max((size for _, size in outline.sizes), default=1) + 1, MAX_ENTRIES)
        self._serials, self._family = count(), "constant"
        sloped = (part for part in statement.parts if isinstance(part, Call) and part.head in _NEED_GRADIENTS)
        self.with_gradients = frozenset[str]().union(*(variables(part.args[0]) for part in sloped))
        self.point: dict[str, Any] = {}
        for position, (name, declared) in enumerate(statement.domains.items()):
            self._family = outline.families[position] if outline.families else "constant"
            if isinstance(declared, Samples):
                rows = {"y_prob": ["1/2", "1/4"], "y_true": [1, position % 2 * (declared.parent is None)]}
                self.point[name] = self.point.get(declared.parent or "", rows)
            else:
                self.point[name] = self._sizes.get(name) or self._value(collection_of(declared) or SETS, 0, 0)

    @property
    def locals(self) -> dict[str, Local]:
        return {each.symbol.name: Local("number", whole=each.is_whole) for each in self.unknowns}

    def _unknown(self, time: int, is_whole: bool = False) -> Symbol:
        if len(self.unknowns) > 150:
            raise Stuck
        self.unknowns.append(Unknown(Symbol(f"unknown_{next(self._serials)}"), is_whole, time))
        return self.unknowns[-1].symbol

    def _value(self, collection: Node, time: int, depth: int) -> Any:
        if collection == SETS:
            return [number(k) for k in range(self.outline.members)]
        shape = self._shapes.member(collection)
        kind, args = parts_of(shape)
        if is_numeric(shape) or not kind:
            return self._unknown(time, is_integral(shape) or not kind)
        if shape == SPACE:
            return [self._unknown(time) for _ in range(self.outline.dimension)]
        if kind == PAIRS:
            return [self._value(part, time, depth) for part in args]
        if kind == SUBSETS:
            return [self._value(args[0], time, depth) for _ in range(self.outline.members)]
        if kind == DISTRIBUTIONS:
            weights = [self._unknown(time) if self.outline.atoms > 1 else number(1) for _ in range(self.outline.atoms)]
            return Atoms([self._value(args[0], time, depth), weight] for weight in weights)
        return self._function(args[0], args[1], time, depth)

    def _function(self, source: Node, target: Node, time: int, depth: int) -> Any:
        name = "uvwxyz"[depth]
        if source == NATURALS and self.outline.is_geometric:
            ratio = Call("**", (self._unknown(time), Symbol(name)))
            return {
                "of": name,
                "is": self._formulas(
                    target,
                    lambda: call("+", self._unknown(time + 1), Call("*", (self._unknown(time), ratio))),
                    time,
                    depth,
                ),
            }
        if source == NATURALS:
            *listed, tail = (self._value(target, time + t + 1, depth) for t in range(self._length + 1))
            return {"list": listed, "tail": tail}
        if (size := self._count(source)) is not None:
            return [self._value(target, time, depth) for _ in range(size)]
        shape = self._shapes.member(target)
        is_plain = is_numeric(self._shapes.member(source)) or source == SPACE
        is_real = shape == SPACE or (is_numeric(shape) and (not is_integral(shape) or self._family == "step"))
        if self._family == "constant" or not (is_plain and is_real):
            return {"constant": self._value(target, time, depth + 1)}
        u = Symbol(name)
        coordinates = [Call(ENTRY, (u, number(k))) for k in range(self.outline.dimension)] if source == SPACE else [u]
        if shape == SPACE:
            return {
                "of": name,
                "is": [self._formula(coordinates, time, False)[0] for _ in range(self.outline.dimension)],
            }
        formula, slopes = self._formula(coordinates, time, is_integral(shape))
        return {"of": name, "is": formula, "grad": slopes if source == SPACE else slopes[0]}

    def _formulas(self, target: Node, formula: Any, time: int, depth: int) -> Any:
        shape = self._shapes.member(target)
        if shape == SPACE:
            return [formula() for _ in range(self.outline.dimension)]
        return formula() if is_numeric(shape) and not is_integral(shape) else self._value(target, time, depth + 1)

    def _formula(self, coordinates: list[Any], time: int, is_whole: bool) -> tuple[Node, list[Node]]:
        """A function of each coordinate, added up. In the plane, only a quadratic has a second."""
        terms, slopes = [], []
        for place, u in enumerate(coordinates):
            family = self._family if not place or self._family in ("quadratic", "affine") else "constant"
            text, slope = FAMILIES[family]
            letters = sorted((variables(parse(text)) | variables(parse(slope or "0"))) - {"u"})
            values: dict[str, Node] = {letter: self._unknown(time, is_whole) for letter in letters}
            terms.append(substitute(parse(text), values | {"u": u}))
            own = parse(slope) if slope else gradient(parse(text), Symbol("u"))
            slopes.append(substitute(own, values | {"u": u}))
        return call("+", *terms), slopes

    def _count(self, source: Node) -> int | None:
        if not parts_of(source)[0] and not isinstance(source, Call):
            return self.outline.members
        kind, ends = (
            ("integers [)", source.args) if isinstance(source, Call) and source.head == "range" else parts_of(source)
        )
        with attempt():
            values = [
                rational_value(resolve(substitute(end, self._sizes), Region()))
                for end in ends
                if kind.startswith("integers")
            ]
            if values and values[0] is not None and values[1] is not None:
                size = int(values[1] - values[0]) + 1 - kind.count("(") - kind.count(")")
                return max(size, 0) if size <= 4 * MAX_ENTRIES else None
        return None
