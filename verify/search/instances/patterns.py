"""Small instances whose numbers are still unknown: short sequences, few atoms, and functions of a few families."""

from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from ...checker.interface.abstract import collection_of, locals_of
from ...checker.interface.proofs import Region, resolve
from ...language.abstract.domains import (
    DISTRIBUTIONS,
    FUNCTIONS,
    NATURALS,
    PAIRS,
    ROWS,
    SETS,
    SIGNS,
    SPACE,
    SUBSETS,
    is_integral,
    is_numeric,
    parts_of,
    vector_length,
)
from ...language.abstract.shapes import Shapes
from ...language.binding import substitute
from ...language.domains import Samples
from ...language.heads import ENTRY
from ...language.parser import parse
from ...language.sorts import Local
from ...language.statement import Statement
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, number, rational_value, variables
from ..reals.drafts import Stuck, attempt
from .gradients import gradient
from .outlines import Outline

MAX_ENTRIES = 12
MAX_TABLE = 64

# A function of u, and where it has a kink, a subgradient. Each other letter is an unknown.
FAMILIES = {
    "constant": ("a", None),
    "quadratic": ("a*u**2/2 + b*u + c", None),
    # 2*s/(1 + s**2) lies in [-1, 1]. Floats would seldom try the kink itself, to find that a slope is too steep.
    "kink": ("a*abs(u - b) + c*u + d", "(a if u > b else -a if u < b else a*(2*s/(1 + s**2))) + c"),
    "affine": ("a*u + b", None),
    "step": ("a if u < b else c", "0"),
    "huber": (
        "a*u**2/2 + c if abs(u) <= b**2 else a*b**2*abs(u) - a*b**4/2 + c",
        "a*u if abs(u) <= b**2 else a*b**2 if u > 0 else -a*b**2",
    ),
    "cubic": ("a*u**3 + b*u + c", None),
}
_NEED_GRADIENTS = ("grad", "is_convex", "is_smooth", "is_differentiable")


@dataclass(frozen=True)
class Unknown:
    symbol: Symbol
    is_whole: bool
    time: int  # a later entry of a sequence may be solved for, given the earlier ones
    is_variable: bool = False  # whether it is all of a variable's value


class Atoms(list[list[Any]]):
    """A distribution: each value with its weight. The weights need not add up to 1."""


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
        whole_values = [value for value in self.point.values() if isinstance(value, Symbol)]
        self.unknowns = [replace(each, is_variable=each.symbol in whole_values) for each in self.unknowns]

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
        if kind == DISTRIBUTIONS and self.outline.has_two_labels and parts_of(args[0])[0] == PAIRS:
            return self._labelled(args[0], time, depth)
        if kind == DISTRIBUTIONS:
            weights = [self._unknown(time) if self.outline.atoms > 1 else number(1) for _ in range(self.outline.atoms)]
            if not parts_of(args[0])[0] and self._shapes.of(args[0]) == SETS and len(weights) == self.outline.members:
                return Atoms([number(place), weight] for place, weight in enumerate(weights))  # one on each member
            return Atoms([self._value(args[0], time, depth), weight] for weight in weights)
        return self._function(args[0], args[1], time, depth)

    def _labelled(self, pairs: Node, time: int, depth: int) -> Atoms:
        features, labels = parts_of(pairs)[1]
        atoms, is_set = Atoms(), not parts_of(features)[0] and self._shapes.of(features) == SETS
        both_labels = (number(-1), ONE) if labels == SIGNS else (ZERO, ONE) if labels == parts_of(ROWS)[1][1] else ()
        for place in range(self.outline.atoms):
            x = number(place) if is_set else self._value(features, time, depth)
            for y in both_labels or [self._value(labels, time, depth) for _ in range(2)]:
                atoms.append([[x, y], self._unknown(time)])
        return atoms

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
        u, is_varied = Symbol(name), is_real and self._family != "constant"
        if is_varied and is_numeric(shape) and not is_plain and (entries := self._numbers_in(u, source)):
            # Of several draws: the same function of each, added up.
            term = self._formula([u], time, is_integral(shape))[0]
            return {"of": name, "is": call("+", *(substitute(term, {name: entry}) for entry in entries))}
        if not (is_plain and is_varied):
            return {"constant": self._value(target, time, depth + 1)}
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

    def _numbers_in(self, term: Node, source: Node) -> list[Node]:
        """The entries of a vector or a pair, and theirs in turn."""
        kind, args = parts_of(shape := self._shapes.member(source))
        if is_numeric(shape) or not kind:
            return [term]
        parts = args if kind == PAIRS else args[1:] * (self._count(args[0]) or 0) if vector_length(shape) else ()
        return [each for k, part in enumerate(parts) for each in self._numbers_in(Call(ENTRY, (term, number(k))), part)]

    def _count(self, source: Node) -> int | None:
        """Of its members, if they are few enough for a table."""
        if not parts_of(source)[0] and not isinstance(source, Call):
            return self.outline.members
        if source == SIGNS:
            return 2
        if parts_of(source)[0] in (PAIRS, FUNCTIONS):
            first, second = map(self._count, parts_of(source)[1])
            if first is None or second is None:
                return None
            if (size := first * second if parts_of(source)[0] == PAIRS else second**first) > MAX_TABLE:
                raise Stuck
            return int(size)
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
