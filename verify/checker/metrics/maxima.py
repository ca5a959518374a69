"""The value of a metric, the largest mean payoff over a class of functions, on one sample."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, groupby, pairwise
from operator import itemgetter

from flint import fmpq

from ...language.binding import substitute
from ...language.errors import TooLarge
from ...language.tree import HALF, ZERO, Call, Node, call
from ..algebra.derivative import derivative
from ..arithmetic.balls import to_rational
from ..arithmetic.intervals import Interval, power
from ..outcomes import CertificateError, Undecided, Undefined
from .chain_dp import Link, best_quadratic, largest_linear
from .definitions import Functions, H, Metric
from .evidence import Entry, read_rationals
from .payoffs import coefficients, not_concave, require_concave
from .symbolic_numbers import (
    BITS,
    Combination,
    ExactReal,
    ExactRow,
    Reals,
    added,
    counted,
    is_constant,
    known_within,
    to_tree,
)

MAX_BINS = 10**18
MAX_QUADRATIC = 300  # distinct predictions, past which a quadratic payoff needs evidence
MAX_SYMBOLIC = 12  # rows, past which an irrational value is enclosed and not written out

Place = tuple[int, ExactReal]  # -1 or 1 for an infinite position, or else 0 and the position


@dataclass(frozen=True)
class Maximum:
    """A metric on a sample. `use` is a call with that value, and each row's weight is its share of the whole."""

    use: Call
    metric: Metric
    rows: list[ExactRow]
    reals: Reals

    def value(self) -> Node:
        payoff = self.metric.payoff
        if not self.metric.functions:
            return to_tree(self.share(payoff, self.rows))
        if self.functions.kind == "kernel":
            return self._kernel_norm()
        if self.functions.kind == "intervals":
            return to_tree(self._best_interval())
        polynomial = coefficients(payoff)
        if polynomial and not self.reals.evidence.has(self.use):
            rest = self.share(polynomial[0], self.rows) if 0 in polynomial else 0
            if 2 not in polynomial:
                return self._linear(polynomial.get(1, ZERO), rest)
            if (best := self._quadratic(polynomial.get(1, ZERO), polynomial[2])) is not None:
                return to_tree(rest + best)
        require_concave(payoff, self.rows, self.bound, self.reals)
        if not is_constant(self.use):
            raise Undecided("this maximum has a value only on one particular sample")
        earned, gain = self.bounds(self.reals.evidence.about(self.use, self))
        if self.reals.bounds(gain).high == 0:
            return to_tree(earned)
        return known_within(Interval(self.reals.bounds(earned).low, self.reals.bounds(earned + gain).high), self.use)

    def share(self, tree: Node, rows: Sequence[ExactRow], h: ExactReal = None) -> ExactReal:
        """What these rows add to the mean of a tree in V, Y and H."""
        tree = tree if h is None else substitute(tree, {H.name: to_tree(h)})
        return added(row.weight * self.reals.at(tree, row) for row in rows)

    @property
    def functions(self) -> Functions:
        return self.metric.functions or Functions("bounded")

    @cached_property
    def bound(self) -> ExactReal:
        return self.reals.of(self.functions.bound)

    @cached_property
    def sites(self) -> list[tuple[Place, list[ExactRow]]]:
        """The rows that must share a value of h, in increasing order of their place."""
        placed = sorted(((self._place(row), row) for row in self.rows), key=itemgetter(0))
        return [(place, [row for _, row in group]) for place, group in groupby(placed, key=itemgetter(0))]

    @cached_property
    def links(self) -> list[Link]:
        return self._links([place for place, _ in self.sites], self.bound)

    def _links(self, places: Sequence[Place], bound: ExactReal) -> list[Link]:
        """Values that obey these extend to a function of the class: join them by lines, or by steps."""
        free, kind = 2 * bound, self.functions.kind
        if kind != "lipschitz":
            return [(0 if kind == "monotone" else free, free)] * (len(places) - 1)
        distances = (right - left if side == other else free for (side, left), (other, right) in pairwise(places))
        return [(distance, distance) for distance in distances]

    def _place(self, row: ExactRow) -> Place:
        if self.functions.infinite_ends and row.prediction in (0, 1):
            return 1 if row.prediction else -1, 0
        if self.functions.kind == "binned":
            return 0, bisect_right(range(1, self._bins), row.prediction * self._bins)
        return 0, self.reals.at(self.functions.position, row)

    @cached_property
    def _bins(self) -> int:
        bins = self.reals.of(self.functions.bins)
        possible = (self.reals.bounds(bins) & Interval(Fraction(1))).integers()
        if possible.is_empty:
            raise Undefined(self.use)
        if possible.exact is None or bins != int(possible.exact):
            raise Undecided("the number of bins is not one particular integer")
        if possible.exact > MAX_BINS:
            raise TooLarge(f"there are more than {MAX_BINS:,} bins")
        return int(possible.exact)

    def _linear(self, slope: Node, rest: ExactReal) -> Node:
        may_round = self.functions.kind == "lipschitz" and is_constant(self.use)
        try:
            gains = [self.share(slope, rows) for _, rows in self.sites]
            if not may_round or len(self.rows) <= MAX_SYMBOLIC or self._is_rational(gains):
                return to_tree(rest + largest_linear(gains, self.links, self.bound))
        except Undecided:
            if not may_round:
                raise
        return known_within(self._rounded(slope) + self.reals.bounds(rest), self.use)

    def _is_rational(self, more: list[ExactReal]) -> bool:
        return not any(isinstance(x, Combination) for x in (self.bound, *more, *(fall for fall, _ in self.links)))

    def _rounded(self, slope: Node) -> Interval:
        """From nearby rationals. For any h, a row's gain*h moves by at most
        bound*(the gain's error) + |gain|*(the position's error + the bound's error)."""
        bound, bound_error = self._nearby(self.bound)
        placed, error = [], fmpq(0)
        for row in self.rows:
            side, position = self._place(row)
            (near, shift), (gain, gain_error) = self._nearby(position), self._nearby(self.share(slope, [row]))
            placed.append(((side, near), gain))
            error = counted(error + bound * gain_error + abs(gain) * (shift + bound_error))
        places, gains = zip(*sorted(placed), strict=True)
        value = largest_linear(gains, self._links(places, bound), bound)
        return Interval(self.reals.bounds(value - error).low, self.reals.bounds(value + error).high)

    def _nearby(self, value: ExactReal) -> tuple[fmpq, fmpq]:
        """A rational that is not smaller, and by how much at most."""
        bounds = self.reals.bounds(value)
        if isinstance(bounds.low, float) or isinstance(bounds.high, float):
            raise Undecided("a constant in this metric has no finite bounds")
        return to_rational(bounds.high), to_rational(bounds.high - bounds.low)

    def _quadratic(self, slope: Node, curvature: Node) -> ExactReal:
        """None, unless the problem is small and rational."""
        payoffs = [(self.share(slope, rows), self.share(curvature, rows)) for _, rows in self.sites]
        if any(b > 0 for _, b in payoffs):
            raise not_concave(self.metric.payoff)
        if len(payoffs) == 1:
            [(a, b)], bound = payoffs, self.bound
            best = [bound if a >= -2 * b * bound else -bound if a <= 2 * b * bound else a / (-2 * b)]
        elif len(payoffs) <= MAX_QUADRATIC and self._is_rational([c for pair in payoffs for c in pair]):
            best = best_quadratic(payoffs, self.links, self.bound)
        else:
            return None
        return added((a + b * h) * h for (a, b), h in zip(payoffs, best, strict=True))

    def _best_interval(self) -> ExactReal:
        """The best run of sites that ends here extends the one before it, or starts afresh."""
        total = best = ending = 0
        for _, rows in self.sites:
            outside, inside = (self.share(self.metric.payoff, rows, h) for h in (0, 1))
            total = counted(total + outside)
            ending = max(counted(ending + inside - outside), 0)
            best = max(best, ending)
        return total + best

    def _kernel_norm(self) -> Node:
        """The square root of the sum of r[i]*r[j]*exp(-|v[i] - v[j]|), which is never negative."""
        sites = [(v, self.share(self.metric.payoff, rows, 1)) for (_, v), rows in self.sites]
        if len(sites) == 1:
            return to_tree(abs(sites[0][1]))
        if len(sites) <= MAX_SYMBOLIC:
            square = sum(r * r for _, r in sites)
            for (u, q), (v, r) in combinations(sites, 2):
                square += 2 * q * r * self.reals.of(call("exp", to_tree(u - v)))
            return Call("**", (to_tree(square), HALF))
        total = earlier = Interval.point(0)  # the sum of r*exp(v) so far
        for v, r in sites:
            up, down = (self.reals.bounds(r * self.reals.of(call("exp", to_tree(x)))) for x in (v, -v))
            total = (total + down * (earlier + earlier + up)).rounded(BITS)
            earlier = (earlier + up).rounded(BITS)
        return known_within(power(total, Fraction(1, 2), BITS), self.use)

    def bounds(self, evidence: Entry) -> tuple[ExactReal, ExactReal]:
        """What the evidence's h earns, and the most that any other h can gain on that.

        By concavity, moving h by d gains at most sum(slope*d). Write each slope as the net flow out of its
        site plus a rest. A rest gains at most by moving h to its bound, and a flow at most by stretching its link.
        """
        h, flows = read_rationals(evidence, "h"), read_rationals(evidence, "flows")
        if len(h) != len(self.sites) or len(flows) != len(self.links):
            raise CertificateError("h needs a value for each distinct prediction, and a flow between neighbours")
        if any(abs(value) > self.bound for value in h):
            raise CertificateError("h exceeds its bound")
        earned = gain = 0
        for (here, there), flow, (fall, rise) in zip(pairwise(h), flows, self.links, strict=True):
            if here - there > fall or there - here > rise:
                raise CertificateError("h is steeper than its class allows")
            gain = counted(gain + flow * ((fall if flow > 0 else -rise) - (here - there)))
        slope = derivative(self.metric.payoff, H.name)
        for (_, rows), value, (into, out) in zip(self.sites, h, pairwise([0, *flows, 0]), strict=True):
            earned = counted(earned + self.share(self.metric.payoff, rows, value))
            rest = self.share(slope, rows, value) - (out - into)
            gain = counted(gain + self.bound * abs(rest) - rest * value)
        return earned, gain
