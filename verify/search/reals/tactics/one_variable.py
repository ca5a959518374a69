"""Inequalities in one variable, which need no guesses: a table of values shows where to cut.

Boxes cover the part that has room to spare. Next to a place where the claim is tight, or where an enclosure is of no
use, the gap is monotone, and its derivative is a simpler claim of the same kind.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from flint import arb, ctx

from ....checker.interface.algebra import Interval, derivative, monomial, scaled, sum_tree, to_ball
from ....checker.interface.proofs import ENDLESS, Boxes, Proof, positive
from ....language.binding import replaced, substitute
from ....language.formulas import times
from ....language.tree import ONE, Call, Node, Symbol, call, is_whole, number, variables, walk
from ....numeric.balls import Ball, middle
from ....numeric.closed_forms import closed_forms, simplest_between
from ....numeric.gaps import is_strict
from ....numeric.probes import BITS, TRANSCENDENTAL, Probes, sign_of
from ....numeric.simplify import bounds_on, roots, tidy
from ..bounding import Spare, given_away, remainder
from ..drafts import Draft, Stuck, attempt
from ..properties import calls
from .algebraic import gap_of, irreducible_terms, rewritten
from .boxes import MAX_BOXES, covered
from .monotonicity import anchored, concave, divided, isolating_divisor, smooth
from .substitutions import changed

MAX_MINIMA = 8
SECANT_STEPS = 9
_REACHES = (1, 4, 16, 64, 1024)
_NEARBY = 10
_NEAR = Fraction(1, 2**30)
_SMALL = [2.0**-k for k in (40, 30, 24, 20, 16, 13, 11, 9, 8, 7, 6)]
_SHARES = [*_SMALL, *((k + 0.318) / 40 for k in range(1, 39)), *(1 - small for small in reversed(_SMALL))]
_OFFSETS = [*_SMALL, *(0.03 * 1.13**k for k in range(56)), *(2.0**k for k in (5, 6, 7, 8, 10, 13, 16, 22, 30, 45, 70))]


def by_line(draft: Draft, claim: Call) -> Iterator[Proof]:
    gap = smooth(draft, gap_of(claim))
    names = variables(gap) & draft.prover.statement.domains.keys()
    if len(names) == 1 and not draft.depth:
        with ctx.workprec(BITS):
            line = _Line(draft, claim, gap, min(names))
        yield from line.proofs()


@dataclass(frozen=True)
class _End:
    side: int  # -1 for the lower end
    place: Node
    bounds: tuple[Call, ...] = ()  # none if it is infinite


class _Line:
    def __init__(self, draft: Draft, claim: Call, gap: Node, name: str) -> None:
        self._draft, self._claim, self._gap, self._name = draft, claim, gap, name
        self._ends = self._end(-1), self._end(1)
        self._points = self._grid()
        self._table = Probes({name: self._points})

    def proofs(self) -> Iterator[Proof]:
        if -1 in self._table.signs(self._gap):  # only some other fact can keep the claim true
            yield covered(self._draft, self._claim, 200)
        if set(self._table.signs(self._gap)) == {0}:  # an identity, whose slope may cancel
            inside = number(simplest_between(middle(self._points[0]), middle(self._points[-1])))
            yield anchored(self._draft, self._claim, ONE, self._name, inside)
        if (place := self._tight_place()) is not None:
            yield self._cut(place)
        if not self._hard_ends:
            with attempt():
                yield self._monotone(self._draft.at_a_glance(), ONE)
            yield covered(self._draft, self._claim, MAX_BOXES)
        for end in (end for end in self._hard_ends if not end.bounds):
            with attempt():
                yield self._dominated(end)
            for reach in _REACHES[:3] if _has_sinusoid(self._gap) else ():
                yield from self._draft.guessing(self._enveloped, end, reach, scale=10)
            if _has_roots_alone(self._gap):
                yield from self._draft.guessing(self._inverted, end, scale=8)
        for divisor in self._divisors():
            with attempt():
                yield from self._near_hard_ends(divisor)

    def _dominated(self, end: _End) -> Proof:
        """Far out, one term may outweigh the others evidently."""
        draft, terms = self._draft, irreducible_terms(self._draft, self._claim)
        outer = Probes({self._name: [self._points[0 if end.side < 0 else -1]]})
        largest = max(terms, key=lambda powers: abs(outer.values(sum_tree({powers: terms[powers]}))[0]).mid())
        inverse = [(base, -exponent) for base, exponent in largest]
        unit, ratio = sum_tree({largest: terms[largest]}), {monomial((*p, *inverse)): c for p, c in terms.items()}
        form = sum_tree(scaled(ratio, 1 / terms[largest]))
        for reach in _REACHES if len(terms) > 2 and _has_sinusoid(self._gap) else ():
            tail = Call(">" if end.side > 0 else "<", (Symbol(self._name), number(end.side * reach)))
            if draft.region.assuming(tail).truth(Call("and", (positive(form, True), positive(unit, True)))):

                def each(case: Draft, tail: Call = tail) -> Proof:
                    if not case.region.truth(tail):
                        return case.continued()
                    return rewritten(case, positive(sum_tree(terms), strict=True), call("*", unit, form))

                return each(draft) if draft.region.truth(tail) else draft.by_cases(tail, each)
        raise Stuck

    def _enveloped(self, end: _End, reach: int) -> Proof:
        """Far out, each sine or cosine may be taken at its worst."""
        draft, terms = self._draft, irreducible_terms(self._draft, self._claim)
        tail = Call(">=" if end.side > 0 else "<=", (Symbol(self._name), number(end.side * reach)))
        far, claim = draft.within(draft.region.assuming(tail)), positive(sum_tree(terms), is_strict(self._claim))
        spare: list[Spare] = []
        for wave in calls(claim, "sin", "cos"):
            weight = derivative(replaced(claim.args[0], wave, Symbol("#wave")), "#wave")
            if "#wave" in variables(weight) or _has_sinusoid(weight):
                raise Stuck
            sign = 1 if 1 in far.seen_signs(weight) else -1
            spare.append((tidy(times(sign, weight), draft.region), call("+", ONE, times(sign, wave))))
        remainder(far, claim, spare)

        def each(case: Draft) -> Proof:
            return given_away(case, claim, spare) if case.region.truth(tail) else case.continued()

        return each(draft) if draft.region.truth(tail) else draft.by_cases(tail, each)

    def _inverted(self, end: _End) -> Proof:
        """No derivative removes a root, but in 1/x the far end is an ordinary point."""
        variable = Symbol(self._name)
        tail = Call(">=" if end.side > 0 else "<=", (variable, number(end.side)))

        def each(case: Draft) -> Proof:
            return changed(case, self._name, call("/", ONE, variable)) if case.region.truth(tail) else case.continued()

        return each(self._draft) if self._draft.region.truth(tail) else self._draft.by_cases(tail, each)

    def _near_hard_ends(self, divisor: Node) -> Iterator[Proof]:
        form = self._gap if divisor == ONE else call("/", self._gap, divisor)
        turns = sorted(self._changes(derivative(form, self._name)) + self._changes(divisor))
        if not turns:
            yield self._monotone(self._draft, divisor)
        if all(end.bounds for end in self._ends) and len(self._hard_ends) == 2:
            with attempt():
                yield concave(self._draft, self._claim, self._name, *(end.place for end in self._ends))
        end = self._hard_ends[0]
        with ctx.workprec(BITS):
            outer = self._points[0 if end.side < 0 else -1]
            turn = self._points[turns[0][0] if end.side < 0 else turns[-1][1]]
            reach = outer - turn if end.bounds else end.side * (abs(turn) + 2)
            ends = sorted(middle(turn + reach * share) for share in (0, 0.6))
        yield self._cut(number(simplest_between(*ends)))

    def _monotone(self, draft: Draft, divisor: Node) -> Proof:
        slopes = set(self._table.signs(derivative(divided(draft, self._gap, divisor), self._name)))
        if {-1, 1} <= slopes:
            raise Stuck
        start, finish = self._ends[:: -1 if -1 in slopes else 1]
        return anchored(draft, self._claim, divisor, self._name, start.place, finish.bounds)

    def _cut(self, place: Node) -> Proof:
        return self._draft.by_cases(Call(">=", (Symbol(self._name), place)))

    def _divisors(self) -> list[Node]:
        """Where the gap is smooth, each ordinary derivative is less tight. Elsewhere the logarithms must go."""
        with attempt():
            if divisor := isolating_divisor(self._draft, self._claim, self._name):
                if not all(self._value_at(self._gap, end) == 0 for end in self._hard_ends):
                    return [divisor, ONE]
                if all(self._value_at(divisor, end) for end in self._hard_ends):
                    return [divisor]
        return [ONE]

    @cached_property
    def _hard_ends(self) -> list[_End]:
        return [end for end in self._ends if not self._is_easy(end)]

    def _is_easy(self, end: _End) -> bool:
        if (sign := self._value_at(self._gap, end)) is not None:
            return sign > 0
        boxes = Boxes(self._gap, is_strict(self._claim), [self._name], self._draft.region)
        whole = boxes.whole[self._name]
        edge = whole.high if end.side > 0 else whole.low
        inner = end.side / _NEAR if isinstance(edge, float) else edge - end.side * _NEAR
        near = whole & (Interval(low=inner) if end.side > 0 else Interval(high=inner))
        return not near.is_empty and boxes.is_evident({self._name: near})

    def _value_at(self, tree: Node, end: _End) -> int | None:
        return _sign_of_constant(substitute(tree, {self._name: end.place})) if end.bounds else None

    def _changes(self, tree: Node) -> list[tuple[int, int]]:
        """Pairs of points between which a tree changes sign."""
        signs = [(index, sign) for index, sign in enumerate(self._table.signs(tree)) if sign]
        return [(left, right) for (left, before), (right, after) in pairwise(signs) if before != after]

    def _tight_place(self) -> Node | None:
        """A closed form for a point inside, at which the gap is 0."""
        slope = derivative(self._gap, self._name)
        minima = [pair for pair in self._changes(slope) if self._table.values(slope)[pair[0]] < 0]
        if len(minima) > MAX_MINIMA and not all(end.bounds for end in self._ends):  # there may be no last one
            minima = [pair for pair in minima if abs(self._points[pair[0]]) < _NEARBY]
        for left, right in minima[:MAX_MINIMA]:
            for place in self._names_of_zero(slope, self._points[left], self._points[right]):
                with attempt():
                    place = self._draft.as_read(self._draft.prover.statement.expand(place, "number"))
                    is_inside = self._points[left] < Probes({}).values(place)[0] < self._points[right]
                    if is_inside and _sign_of_constant(substitute(self._gap, {self._name: place})) == 0:
                        return place
        return None

    def _names_of_zero(self, slope: Node, left: Ball, right: Ball) -> Iterator[Node]:
        yield number(simplest_between(middle(left), middle(right)))
        for _ in range(SECANT_STEPS):
            before, after = Probes({self._name: [left, right]}).values(slope)
            with ctx.workprec(BITS):
                step = after * (right - left) / (after - before)
                left, right = (right, (right - step).mid()) if step.is_finite() else (left, right)
        if abs(Probes({self._name: [right]}).values(self._gap)[0]) < 1e-18 and abs(right) < 1e18:
            yield from filter(None, [self._draft.prover.anchors.get(self._name)])
            yield from closed_forms(float(right), 1e-12 * (1 + abs(float(right))))
            yield from roots(slope, self._name, self._draft.region)
            yield from closed_forms(float(right), 1e-4)

    def _end(self, side: int) -> _End:
        head, variable = "<" if side > 0 else ">", Symbol(self._name)
        known = bounds_on(self._name, self._draft.region)
        bounds = [bound for bound in known if bound.head[0] == head and not variables(bound.args[1])]
        interval = self._draft.region.enclose(variable)
        edge, is_open = (interval.high, interval.high_open) if side > 0 else (interval.low, interval.low_open)
        if isinstance(edge, Fraction) and edge.denominator < 2**40:
            bounds.insert(
                0, Call(head if is_open or (interval.nonzero and not edge) else head + "=", (variable, number(edge)))
            )
        if not bounds:
            return _End(side, ENDLESS["oo" if side > 0 else "-oo"])
        tightest = min(bounds, key=lambda bound: (float(side * Probes({}).values(bound.args[1])[0]), len(bound.head)))
        return _End(side, tightest.args[1], (tightest,))

    def _grid(self) -> list[Ball]:
        low, high = (Probes({}).values(end.place)[0] if end.bounds else None for end in self._ends)
        if low is not None and high is not None:
            return [(low + (high - low) * share).mid() for share in _SHARES]
        start = next(end for end in (low, high, to_ball(Fraction(0))) if end is not None)
        below = [] if low is not None else [start - offset for offset in reversed(_OFFSETS)]
        return [arb(point.mid()) for point in below + ([] if high is not None else [start + o for o in _OFFSETS])]


def _has_sinusoid(tree: Node) -> bool:
    """Then no derivative is simpler."""
    return any(isinstance(part, Call) and part.head in ("sin", "cos") for part in walk(tree))


def _has_roots_alone(tree: Node) -> bool:
    varying = [part for part in walk(tree) if isinstance(part, Call) and part.free]
    roots = (part for part in varying if part.head == "**" and not is_whole(part.args[1], frozenset()))
    return any(isinstance(root.args[0], Call) for root in roots) and all(p.head not in TRANSCENDENTAL for p in varying)


def _sign_of_constant(tree: Node) -> int | None:
    return sign_of(Probes({}).values(tree)[0])
