"""A set of points given by facts, and what is evident on it."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache

from ..language._errors import TooLarge
from ..language._tree import RELATIONS, Call, Enclosed, Node, Number, Symbol, difference, substitute, variables
from ._enclosure import enclose_operation
from ._evidence import Evidence
from ._intervals import Interval
from ._normal_form import expanded, factored
from ._outcomes import Undecided
from ._terms import UNIT, Terms, ordered, primitive, quotient_tree, sum_tree

MAX_FACTS = 200
BITS = 96
RISING_BITS = (512, 4096)  # for constants, which more precision can always tell from 0 unless they are 0


@dataclass(frozen=True, eq=False)
class Region:
    """The points at which every fact is defined and true. Each fact relates two plain trees.

    Whatever is asked of a tree assumes that it is plain, and defined on the whole region.
    """

    facts: tuple[Call, ...] = ()
    integers: frozenset[str] = frozenset()
    values: Mapping[str, Node] = field(default_factory=dict)  # variables that have been replaced
    metrics: Evidence = field(default_factory=Evidence)

    def assuming(self, *facts: Call) -> Region:
        return replace(self, facts=tuple(dict.fromkeys((*self.facts, *facts))))

    def forgetting(self, name: str) -> Region:
        """The region in which this variable may be any real."""
        facts = tuple(fact for fact in self.facts if name not in fact.free)
        return replace(self, facts=facts, integers=self.integers - {name})

    def setting(self, name: str, value: Node) -> Region:
        """The part of the region in which the variable has this plain value."""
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
        return not expanded(tree, self.signs)[0]

    def truth(self, formula: Node) -> bool | None:
        """Whether a plain formula is evidently true everywhere, evidently false everywhere, or neither."""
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

    def __init__(self, facts: tuple[Call, ...], integers: frozenset[str]) -> None:
        if len(facts) > MAX_FACTS:
            raise TooLarge(f"there are more than {MAX_FACTS} facts at a time")
        self._met_nothing = False
        self._integers = integers
        self._bounds: dict[Node, Interval] = {}
        self._excluded: set[tuple[Node, Fraction]] = set()
        self._enclosures: dict[tuple[Node, int], Interval] = {}
        self._signs: dict[Node, frozenset[int]] = {}
        # Twice, because a later fact can sharpen or contradict an earlier one.
        for fact in facts * 2:
            if not self._met_nothing:
                self._learn(fact)
        self.contradicted = self._met_nothing

    def _learn(self, fact: Call) -> None:
        left, right = fact.args
        gap, wanted = difference(left, right), RELATIONS[fact.head]
        allowed = Interval.with_signs(wanted)
        if not self.signs(gap) & wanted:
            self._met_nothing = True
        found = [(gap, allowed), (difference(right, left), -allowed)]
        found += [(left, self.enclose(right, BITS) + allowed), (right, self.enclose(left, BITS) + -allowed)]
        with suppress(Undecided, TooLarge):
            top, bottom = expanded(gap, self.signs)
            found += self._bounds_from(top, bottom, allowed)
            below = self.signs(sum_tree(bottom))
            if bottom != UNIT and not {-1, 1} <= below:
                found += self._bounds_from(top, UNIT, allowed if 1 in below else -allowed)
        for tree, bounds in found:
            self._bounds[tree] = self._meet(tree, bounds)
        self._enclosures.clear()
        self._signs.clear()

    def _bounds_from(self, top: Terms, bottom: Terms, allowed: Interval) -> list[tuple[Node, Interval]]:
        """What follows from top/bottom being in `allowed`."""
        key, scale, shift = _affine_key(top, bottom)
        if not allowed.has_zero:
            self._excluded.add((key, -shift / scale))
        on_key = (allowed + Interval.point(-shift)) * Interval.point(1 / scale)
        return [(key, on_key), *(self._bounds_on_variables(top, allowed) if bottom == UNIT else [])]

    def _bounds_on_variables(self, terms: Terms, allowed: Interval) -> list[tuple[Node, Interval]]:
        """From c*x + rest in `allowed`, x is in (allowed - rest)/c."""
        found: list[tuple[Node, Interval]] = []
        for powers, coefficient in terms.items():
            match powers:
                case ((Symbol() as variable, 1),):
                    rest = self.enclose(sum_tree({p: c for p, c in terms.items() if p != powers}), BITS)
                    found.append((variable, (allowed + -rest) * Interval.point(1 / coefficient)))
        return found

    def signs(self, tree: Node) -> frozenset[int]:
        if tree not in self._signs:
            signs = self.enclose(tree, BITS).signs
            if len(signs) > 1 and isinstance(tree, Call):
                with suppress(Undecided, TooLarge):
                    signs &= self._by_normal_form(tree).signs
                    signs &= self.enclose(factored(tree, self.signs).tree(), BITS).signs
            for bits in RISING_BITS:
                if len(signs) > 1 and not variables(tree):
                    signs &= self.enclose(tree, bits).signs
            self._signs[tree] = signs
        return self._signs[tree]

    def enclose(self, tree: Node, bits: int) -> Interval:
        if isinstance(tree, Number):
            return Interval.point(tree.value)
        if (tree, bits) not in self._enclosures:
            bounds = Interval(tree.low, tree.high) if isinstance(tree, Enclosed) else Interval()
            if isinstance(tree, Call):
                bounds = enclose_operation(tree.head, [self.enclose(a, bits) for a in tree.args], bits)
                if tree.head == "+" and len(bounds.signs) > 1:
                    with suppress(Undecided, TooLarge):
                        bounds &= self._by_normal_form(tree)
            self._enclosures[tree, bits] = self._meet(tree, bounds)
        return self._enclosures[tree, bits]

    def _by_normal_form(self, tree: Node) -> Interval:
        key, scale, shift = _affine_key(*expanded(tree, self.signs))
        known = Interval.point(key.value) if isinstance(key, Number) else self._meet(key, Interval())
        bounds = known * Interval.point(scale) + Interval.point(shift)
        return replace(bounds, nonzero=(key, -shift / scale) in self._excluded)

    def _meet(self, tree: Node, bounds: Interval) -> Interval:
        bounds &= self._bounds.get(tree, Interval())
        if isinstance(tree, Symbol) and tree.name in self._integers:
            bounds = bounds.integers()
        if bounds.is_empty:
            self._met_nothing = True
            return Interval()
        return bounds


_learned = lru_cache(maxsize=512)(_Knowledge)


def _affine_key(top: Terms, bottom: Terms) -> tuple[Node, Fraction, Fraction]:
    """(key, scale, shift) with top/bottom = scale*key + shift, where multiples and shifts share a key."""
    unit, bottom = primitive(bottom)
    shift = top.get((), Fraction(0)) if bottom == UNIT else Fraction(0)
    scale, top = primitive({powers: c for powers, c in ordered(top) if powers or not shift})
    return quotient_tree(top, bottom), scale / unit, shift / unit
