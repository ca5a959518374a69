"""Branch and bound: cut the ranges into boxes until an enclosure settles each."""

import math
from collections.abc import Iterator
from fractions import Fraction

from flint import ctx

from ....checker.interface.algebra import ORDERS, Box, Interval, to_ball
from ....checker.interface.proofs import SETTLED, Boxes, Proof, positive
from ....language.binding import substitute
from ....language.tree import Call, Symbol, variables
from ....numeric.balls import Ball
from ....numeric.closed_forms import simplest_between
from ....numeric.gaps import is_strict
from ....numeric.probes import BITS, TRANSCENDENTAL, Probes
from ....numeric.simplify import bounds_on
from ..drafts import Draft, Stuck
from ..properties import calls
from .algebraic import gap_of
from .monotonicity import smooth

MAX_HALVINGS = 44  # of each variable's range
MAX_BOXES = 20_000
FARTHEST = 2**300  # from 0, for a cut
LEAST_ROOM, AMPLE_ROOM = 1e-12, 1e-5
LONG_CLAIM = 24  # parts
FIRST_BOXES = 60  # for several variables; each further guess allows four times as many


def by_boxes(draft: Draft, claim: Call) -> Iterator[Proof]:
    values = draft.probes.values(gap_of(claim))
    is_bounded = all(abs(draft.region.enclose(Symbol(name))).high < math.inf for name in claim.free)
    has_room = len(claim.free) > 1 and all(value > LEAST_ROOM for value in values)
    if has_room and (is_bounded or draft.depth) and not _is_tight_on_an_edge(draft, claim):
        yield covered(draft, claim, FIRST_BOXES * 4 ** (draft.depth - (not is_bounded)))


def by_early_boxes(draft: Draft, claim: Call) -> Iterator[Proof]:
    """A long claim with room to spare is easier as it is written than once its denominators are cleared."""
    is_whole = draft.goal.claim == draft.prover.statement.claim and draft.depth == 0
    if is_whole and claim.size > LONG_CLAIM and any(part.free for part in calls(claim, *TRANSCENDENTAL)):
        gap = gap_of(claim)
        has_room = draft.probes.size and all(value > AMPLE_ROOM for value in draft.probes.values(gap))
        if (
            has_room
            and not draft.region.integers & claim.free
            and calls(claim, "/")
            and not _is_tight_on_an_edge(draft, claim)
        ):
            yield from draft.guessing(covered, draft, claim, MAX_BOXES, scale=12 if len(variables(gap)) == 1 else 5)


def _is_tight_on_an_edge(draft: Draft, claim: Call) -> bool:
    """An open edge has no probes, and one that slants is never the side of a box."""
    edges = ((name, bound.args[1]) for name in sorted(claim.free) for bound in bounds_on(name, draft.region))
    return any(draft.seen_signs(substitute(gap_of(claim), {name: end})) == {0} for name, end in edges if variables(end))


def covered(draft: Draft, claim: Call, most: int) -> Proof:
    gap = draft.as_read(smooth(draft, gap_of(claim)))
    held = variables(gap).union(*(fact.free for fact in draft.region.facts if fact.free & variables(gap)))
    names = [name for name in draft.prover.statement.domains if name in held]
    names = names if len(names) in ORDERS and len(variables(gap)) > 1 else [n for n in names if n in variables(gap)]
    fact = positive(gap, is_strict(claim))
    cover = _Cover(draft, fact, names, min(most, MAX_BOXES))
    cuts = " ".join(cover.words(cover.boxes.whole, 0))
    return draft.adding("boxes", fact, variables=names, cuts=cuts).finished()


class _Cover:
    def __init__(self, draft: Draft, fact: Call, names: list[str], most: int) -> None:
        self.boxes = Boxes(fact.args[0], is_strict(fact), names, draft.region)
        self._gap, self._integers, self._left = fact.args[0], draft.region.integers, most
        self._facts = [known for known in draft.region.facts if known.free <= set(names)]

    def words(self, box: Box, depth: int) -> list[str]:
        self._left -= 1
        if self._is_settled(box):
            return [SETTLED]
        names = [name for name, interval in box.items() if interval.exact is None]
        if not names or self._left < 0 or depth > MAX_HALVINGS * len(box):
            raise Stuck
        name = names[depth % len(names)]
        if abs(box[name]).low > FARTHEST:
            raise Stuck
        at = _middle(box[name])
        if name in self._integers:
            at = Fraction(min(at + Fraction(1, 2), box[name].high - Fraction(1, 2)))
        parts = self.boxes.parts(box, name, at)
        # The lower value first: where the cover must fail, it fails soon.
        lower, upper = self._values(parts)
        order = -1 if upper < lower else 1
        first, second = [self.words(part, depth + 1) for part in parts[::order]][::order]
        return [f"{name}={at}", *first, *second]

    def _is_settled(self, box: Box) -> bool:
        is_positive = self.boxes.is_positive(box)
        is_narrow = is_positive is not None and all(0 < side.high - side.low < 1 for side in box.values())
        return is_positive or (not is_narrow and self.boxes.is_evident(box)) or self.boxes.is_outside(box)

    def _values(self, parts: list[Box]) -> list[Ball]:
        with ctx.workprec(BITS):
            centres = Probes({name: [to_ball(_middle(part[name])) for part in parts] for name in parts[0]})
        values = list(centres.values(self._gap))
        if not self._integers and any(values[index] < 0 for index in centres.meeting(self._facts)):
            raise Stuck
        return values


def _middle(interval: Interval) -> Fraction:
    """A short fraction near the middle, which is taken on a log scale if the ends are far apart."""
    low, high = interval.low, interval.high
    if low < 0 and high <= 0:
        return -_middle(-interval)
    if isinstance(low, float) or (low < 0 and high > 16):
        return Fraction(0)
    if high > 16 and high > 16 * low:
        size = int(low).bit_length()
        return Fraction(2 ** (2 * size if isinstance(high, float) else (size + int(high).bit_length()) // 2))
    tenth = Fraction(high - low) / 10
    return simplest_between(low + 4 * tenth, low + 6 * tenth)
