"""The distances to calibration: the least mean movement of the predictions that leaves them calibrated.

Calibrated predictions fall into blocks, each predicted as its mean label. Among the inputs with one label,
two that cross on the way to their blocks can swap at no cost. So some best choice takes the ones in order,
and the zeros too, and a *cut* (weight of ones, weight of zeros) says how much the blocks so far have taken.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, groupby, product
from operator import itemgetter

from flint import fmpq

from ...language.errors import TooLarge
from ...language.tree import Call, Node
from ..arithmetic.intervals import Interval, to_fraction
from ..outcomes import CertificateError, Undecided
from .evidence import read_rationals
from .symbolic_numbers import Combination, ExactReal, ExactRow, Reals, added, counted, known_within, to_tree

MAX_CUTS = 450  # so dce is exact up to 40 inputs, and further if one label is rare
MAX_UNEQUAL_INPUTS = 10
MAX_ROWS = 200

Cut = tuple[ExactReal, ExactReal]
Blocks = list[list[ExactRow]]
_FIRST = itemgetter(0)


@dataclass(frozen=True)
class Distance:
    """`dce` keeps each input whole, and `lower_dce` need not."""

    use: Call
    rows: list[ExactRow]
    reals: Reals

    @cached_property
    def by_label(self) -> tuple[list[ExactRow], list[ExactRow]]:
        """The ones and the zeros, each in increasing order."""
        ordered = sorted(self.rows, key=_FIRST)
        return [row for row in ordered if row.label], [row for row in ordered if not row.label]

    @cached_property
    def end(self) -> Cut:
        ones, zeros = (fmpq(0) + added(row.weight for row in rows) for rows in self.by_label)
        return ones, zeros

    def value(self) -> Node:
        (blocks, prices), size = self.solution(), sum(self.end)
        cost = added(map(_cost, blocks))
        if prices is None:
            return to_tree(cost / size)
        return known_within(Interval(to_fraction(self.least_cost(prices) / size), to_fraction(cost / size)), self.use)

    def solution(self) -> tuple[Blocks, list[ExactReal] | None]:
        """The best blocks. Or else the evidence's blocks, and its prices."""
        if not all(self.by_label):
            return [self.rows], None
        if any(isinstance(row.weight, Combination) for row in self.rows):
            raise Undecided(f"{self.use.head} needs rational weights")
        if len(self.rows) > MAX_ROWS:
            raise TooLarge(f"{self.use.head} takes a sample of at most {MAX_ROWS} rows")
        if self.use.head == "dce" and (blocks := self._best_of_all()):
            return blocks, None
        if any(isinstance(row.prediction, Combination) for row in self.rows):
            raise Undecided(f"{self.use.head} needs rational predictions")
        evidence = self.reals.evidence.about(self.use, self)
        ones, zeros, prices = (read_rationals(evidence, name) for name in ("ones", "zeros", "prices"))
        cuts = list(zip(ones, zeros, strict=False))
        if len(cuts) > MAX_CUTS or not all(map(self._is_cut, cuts)):
            raise CertificateError("a cut lies outside the sample or within one input, or there are too many")
        return self.cheapest(cuts), prices

    @property
    def has_counts(self) -> bool:
        """Whole weights count inputs. If any weight is not whole, each row is one input."""
        return all(row.weight.q == 1 for row in self.rows)

    def _best_of_all(self) -> Blocks | None:
        """The best blocks of whole inputs, unless there are too many to try."""
        if self.has_counts:
            ones, zeros = (int(weight) + 1 for weight in self.end)
            return self.cheapest(list(product(range(ones), range(zeros)))) if ones * zeros <= MAX_CUTS else None
        if len(self.rows) > MAX_UNEQUAL_INPUTS:
            return None
        # Inputs of unequal weight cannot swap, so every set of them is tried as a block.
        sets = range(1, 1 << len(self.rows))
        blocks = {chosen: [row for k, row in enumerate(self.rows) if chosen >> k & 1] for chosen in sets}
        costs = {chosen: _cost(block) for chosen, block in blocks.items()}
        best: dict[int, tuple[ExactReal, Blocks]] = {0: (0, [])}
        for chosen in sets:
            steps = [(best[chosen ^ part], part) for part in sets[:chosen] if part & chosen == part]
            best[chosen] = min(
                ((counted(cost + costs[new]), [*old, blocks[new]]) for (cost, old), new in steps), key=_FIRST
            )
        return best[sets[-1]][1]

    def _is_cut(self, cut: Cut) -> bool:
        for taken, rows, total in zip(cut, self.by_label, self.end, strict=True):
            is_whole = taken.q == 1 if self.has_counts else taken in accumulate((w for _, _, w in rows), initial=0)
            if not 0 <= taken <= total or (self.use.head == "dce" and not is_whole):
                return False
        return True

    def cheapest(self, cuts: list[Cut]) -> Blocks:
        """The best blocks that begin and end at some of these cuts."""
        cuts = [(0, 0), *cuts, self.end]
        levels = [sorted({fmpq(cut[side]) for cut in cuts}) for side in (0, 1)]
        runs = cache(lambda side, start, stop: _run(self.by_label[side], levels[side][start], levels[side][stop]))
        best: dict[tuple[int, int], tuple[ExactReal, Blocks]] = {(0, 0): (0, [])}
        for i, j in sorted({(levels[0].index(ones), levels[1].index(zeros)) for ones, zeros in cuts})[1:]:
            steps = [(best[a, b], runs(0, a, i) + runs(1, b, j)) for a, b in best if b <= j]
            best[i, j] = min(((counted(cost + _cost(new)), [*old, new]) for (cost, old), new in steps), key=_FIRST)
        return best[max(best)][1]

    def least_cost(self, prices: list[ExactReal]) -> ExactReal:
        """A bound on the cost of any blocks, from a price for each of the ones and then each of the zeros.

        Any block at u splits into pairs: a share u of some one, and 1 - u of some zero. A pair costs at least
        its price less the largest `surplus`.
        """
        ones, zeros = self.by_label
        if len(prices) != len(self.rows):
            raise CertificateError("each row needs a price")
        priced = [(row.prediction, price) for row, price in zip(ones + zeros, prices, strict=True)]
        pairs = product(priced[: len(ones)], priced[len(ones) :])
        worst = max(counted(surplus(*one, *zero)[0], steps=20) for one, zero in pairs)
        return added(row.weight * (price - worst) for row, price in zip(ones + zeros, prices, strict=True))


def surplus(
    one: ExactReal, one_price: ExactReal, zero: ExactReal, zero_price: ExactReal
) -> tuple[ExactReal, ExactReal]:
    """The most by which a pair's price exceeds its cost, and the u at which it does.

    That is linear in u outside the two predictions, and a parabola between them. Only if the one lies below
    the zero does the parabola have a top.
    """
    top = min(max((1 + one + one_price + zero - zero_price) / 4, 0), 1)
    places = (0, 1, one, zero, top)
    return max((u * (one_price - abs(u - one)) + (1 - u) * (zero_price - abs(u - zero)), u) for u in places)


def _run(rows: list[ExactRow], start: ExactReal, stop: ExactReal) -> list[ExactRow]:
    """The part of the rows that lies between two running totals of their weights."""
    ends = accumulate(row.weight for row in rows)
    parts = (ExactRow(v, y, min(end, stop) - max(end - w, start)) for (v, y, w), end in zip(rows, ends, strict=True))
    return [part for part in parts if part.weight > 0]


def mean_label(rows: list[ExactRow]) -> ExactReal:
    return sum(w for _, y, w in rows if y) / sum(w for _, _, w in rows)


def _cost(block: list[ExactRow]) -> ExactReal:
    u = mean_label(block)
    return added(w * abs(v - u) for v, _, w in block)


def interval_error(rows: list[ExactRow]) -> ExactReal:
    """int_ce, times the size. The infimum draws each interval tight around a run of the distinct predictions."""
    if len(rows) > MAX_ROWS:
        raise TooLarge(f"int_ce takes a sample of at most {MAX_ROWS} rows")
    sites = [(v, list(group)) for v, group in groupby(sorted(rows, key=_FIRST), key=_FIRST)]
    weights = [0, *accumulate(sum(w for _, _, w in group) for _, group in sites)]
    residuals = [0, *map(counted, accumulate(added(w * (y - v) for _, y, w in group) for v, group in sites))]
    best: list[ExactReal] = [0]
    for stop, (last, _) in enumerate(sites, start=1):
        runs = ((k, last - v, weights[stop] - weights[k]) for k, (v, _) in enumerate(sites[:stop]))
        costs = (best[k] + abs(residuals[stop] - residuals[k]) + width * weight for k, width, weight in runs)
        best.append(min(map(counted, costs)))
    return best[-1]
