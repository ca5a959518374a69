"""A set of points given by facts, and what is evident on it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from ..language.binding import substitute
from ..language.errors import TooLarge
from ..language.heads import RELATIONS
from ..language.tree import MAX_NUMBER_BITS, ONE, Call, Enclosed, Node, Number, Symbol, difference, number, variables
from .algebra.normal_form import Normalised, factored, is_zero, normalised
from .arithmetic.intervals import REALS, Interval, enclose_operation
from .outcomes import Undecided
from .work import remembered, spend

if TYPE_CHECKING:
    from .metrics.evidence import Evidence

MAX_FACTS = 200
BITS = 96
_UNROUNDED_BITS = MAX_NUMBER_BITS  # a fact keeps its numbers as they are
RISING_BITS = (512, 4096)  # for constants, which more precision can always tell from 0 unless they are 0


@dataclass(frozen=True, eq=False)
class Region:
    """The points at which every fact is defined and true. Each fact relates two resolved trees.

    Whatever is asked of a tree assumes that it is resolved, and the answer holds where it is defined.
    """

    facts: tuple[Call, ...] = ()
    integers: frozenset[str] = frozenset()
    values: Mapping[str, Node] = field(default_factory=dict)  # variables that have been replaced
    metrics: Evidence | None = None
    hypotheses: Mapping[str, Node] = field(default_factory=dict)  # by name: any formulas, defined and true here too
    moved: frozenset[str] = frozenset()  # variables that have been forgotten, and may have left their domains

    def assuming(self, *facts: Call) -> Region:
        return replace(self, facts=tuple(dict.fromkeys((*self.facts, *facts))))

    def forgetting(self, name: str) -> Region:
        """The region in which this variable may be any real."""
        facts = tuple(fact for fact in self.facts if name not in fact.free)
        values = {other: value for other, value in self.values.items() if name not in variables(value)}
        integers, moved = self.integers - {name}, self.moved | {name}
        return replace(self, facts=facts, integers=integers, values=values, hypotheses={}, moved=moved)

    def setting(self, name: str, value: Node) -> Region:
        """The part of the region in which the variable has this resolved value."""
        change = {name: value}
        facts = tuple(Call(fact.head, tuple(substitute(side, change) for side in fact.args)) for fact in self.facts)
        values = {other: substitute(old, change) for other, old in self.values.items()}
        return replace(self, facts=facts, values=change | values)

    @cached_property
    def _knowledge(self) -> _Knowledge:
        return _learned(self.facts, self.integers)

    @property
    def is_empty(self) -> bool:
        """Whether the facts evidently contradict each other."""
        return self._knowledge.contradicted

    def enclose(self, tree: Node, bits: int = BITS) -> Interval:
        return self._knowledge.enclose(tree, bits)

    def signs(self, tree: Node) -> frozenset[int]:
        """The signs that the tree may have on the region."""
        return self._knowledge.signs(tree)

    def is_zero(self, tree: Node) -> bool:
        return is_zero(tree, self.signs)

    def truth(self, formula: Node) -> bool | None:
        """Whether a resolved formula is evidently true everywhere, evidently false everywhere, or neither."""
        if not isinstance(formula, Call):
            raise Undecided("this is not a formula")
        if formula.head in RELATIONS:
            possible, wanted = self.signs(difference(*formula.args)), RELATIONS[formula.head]
            return True if possible <= wanted else None if possible & wanted else False
        decisive = formula.head == "or"
        truths = [self.truth(part) for part in formula.args]
        return decisive if decisive in truths else None if None in truths else not decisive


class _Knowledge:
    """Bounds that hold on a region, looked up by a tree's text or by its normal form.

    No answer depends on what was asked before, so a certificate fares the same in every process.
    """

    def __init__(self, integers: frozenset[str], earlier: _Knowledge | None, facts: Iterable[Call]) -> None:
        self._met_nothing = earlier is not None and earlier.contradicted
        self._integers = integers
        self._bounds: dict[Node, Interval] = dict(earlier._bounds) if earlier else {}
        self._excluded: dict[Node, frozenset[Fraction]] = dict(earlier._excluded) if earlier else {}
        self._enclosures: dict[tuple[Node, int], Interval] = {}
        self._signs: dict[Node, frozenset[int]] = {}
        for fact in facts:
            if not self._met_nothing:
                self._learn(fact)
        self.contradicted: bool = self._met_nothing

    def _learn(self, fact: Call) -> None:
        spend(12)
        left, right = fact.args
        gap, wanted = difference(left, right), RELATIONS[fact.head]
        allowed = Interval.with_signs(wanted)
        if not self.signs(gap) & wanted:
            self._met_nothing = True
        found = [(gap, allowed), (difference(right, left), _apply("-", allowed))]
        found += [(left, _apply("+", self.enclose(right, BITS), allowed))]
        found += [(right, _apply("+", self.enclose(left, BITS), _apply("-", allowed)))]
        excluded = []
        with suppress(Undecided, TooLarge):
            form = normalised(gap, self.signs)
            (top, bottom), below = form.parts, self.signs(form.parts[1])
            known = [(form, allowed)]
            if bottom != ONE and not {-1, 1} <= below:
                known.append((normalised(top, self.signs), allowed if 1 in below else -allowed))
            for each, values in known:
                key, scale, shift = each.affine
                excluded += [] if values.has_zero else [(key, -shift / scale)]
                found += [(key, _scaled(values, 1 / scale, -shift / scale)), *self._bounds_on_variables(each, values)]
        self._record(found, excluded)

    def _bounds_on_variables(self, form: Normalised, allowed: Interval) -> list[tuple[Node, Interval]]:
        """From c*x + rest in `allowed`, x is in (allowed - rest)/c."""
        return [
            (variable, _scaled(_apply("+", allowed, _apply("-", self.enclose(rest, BITS))), 1 / coefficient, 0))
            for variable, coefficient, rest in form.linear
        ]

    def _record(self, found: list[tuple[Node, Interval]], excluded: list[tuple[Node, Fraction]]) -> None:
        before = self._bounds.copy(), self._excluded.copy()
        for tree, bounds in found:
            self._bounds[tree] = self._meet(tree, bounds)
        for key, value in excluded:
            self._excluded[key] = self._excluded.get(key, frozenset()) | {value}
        if before != (self._bounds, self._excluded):
            self._enclosures.clear()
            self._signs.clear()

    def signs(self, tree: Node) -> frozenset[int]:
        if tree not in self._signs:
            signs = self.enclose(tree, BITS).signs
            if len(signs) > 1 and isinstance(tree, Call):
                with suppress(Undecided, TooLarge):
                    signs &= self._by_normal_form(tree).signs
                    signs &= self.enclose(factored(tree, self.signs).tree(), BITS).signs
                    if signs > {0} and is_zero(tree, self.signs):
                        signs = frozenset({0})
            for bits in RISING_BITS:
                if len(signs) > 1 and not variables(tree):
                    signs &= self.enclose(tree, bits).signs
            self._signs[tree] = signs
        return self._signs[tree]

    def enclose(self, tree: Node, bits: int) -> Interval:
        if isinstance(tree, Number):
            return _point(tree)
        if (bounds := self._enclosures.get((tree, bits))) is None:
            spend(0.5)
            bounds = Interval(tree.low, tree.high) if isinstance(tree, Enclosed) else REALS
            if isinstance(tree, Call):
                bounds = enclose_operation(tree.head, [self.enclose(a, bits) for a in tree.args], bits)
                if tree.head == "+" and len(bounds.signs) > 1:
                    with suppress(Undecided, TooLarge):
                        bounds = _common(bounds, self._by_normal_form(tree))
            bounds = self._enclosures[tree, bits] = self._meet(tree, bounds)
        return bounds

    def _by_normal_form(self, tree: Node) -> Interval:
        key, scale, shift = normalised(tree, self.signs).affine
        known = _point(key) if isinstance(key, Number) else self._meet(key, REALS)
        bounds = _scaled(known, scale, shift)
        is_excluded = key in self._excluded and -shift / scale in self._excluded[key]
        return replace(bounds, nonzero=True) if is_excluded else bounds

    def _meet(self, tree: Node, bounds: Interval) -> Interval:
        bounds = _common(bounds, self._bounds[tree]) if tree in self._bounds else bounds
        if isinstance(tree, Symbol) and tree.name in self._integers:
            bounds = bounds.integers()
        if bounds.is_empty:
            self._met_nothing = True
            return REALS
        return bounds


@remembered
def _learned(facts: tuple[Call, ...], integers: frozenset[str]) -> _Knowledge:
    if len(facts) > MAX_FACTS:
        raise TooLarge(f"there are more than {MAX_FACTS} facts at a time")
    earlier = None
    for fact in facts:
        earlier = _with_fact(integers, earlier, fact)
    # Twice, because a later fact can sharpen or contradict an earlier one.
    return _Knowledge(integers, earlier, (fact for fact in facts if not is_range(fact)))


@remembered
def _with_fact(integers: frozenset[str], earlier: _Knowledge | None, fact: Call) -> _Knowledge:
    return _Knowledge(integers, earlier, [fact])


def is_range(fact: Call) -> bool:
    """Whether it sets a variable above or below a number."""
    return isinstance(fact.args[0], Symbol) and isinstance(fact.args[1], Number) and fact.head != "!="


def _apply(head: str, *args: Interval) -> Interval:
    return enclose_operation(head, args, _UNROUNDED_BITS)


def _scaled(values: Interval, scale: Fraction, shift: Fraction | int) -> Interval:
    if values is not REALS and scale != 1:
        values = _apply("*", values, _point(Number(scale)))
    return _apply("+", values, _point(number(shift))) if values is not REALS and shift else values


_common = lru_cache(maxsize=8192)(Interval.__and__)


@lru_cache(maxsize=8192)
def _point(constant: Number) -> Interval:
    return Interval.point(constant.value)
