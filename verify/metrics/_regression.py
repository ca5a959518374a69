"""Lipschitz regression along a chain, which is the step that both post-processing gaps rest on.

The least cost so far is a convex function of the latest h. Its derivative is a row of linear pieces, each with a
length and a rise, kept in two stacks that meet at the minimum. A new term steepens every piece and moves the
minimum, so pieces cross from one stack to the other. Those that cross together are joined in pairs, and a joint
is undone only when the minimum falls inside it. As in a splay tree, that keeps the crossings few.

Lengths, rises and curvatures are only ever added up, never found as a difference of running totals, so terms
of very different sizes keep their relative accuracy.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..language.errors import TooLarge
from ._compiling import Vector, inner_kernel, kernel

PIECE = np.dtype(
    [
        ("length", np.float64),
        ("rise", np.float64),
        ("owed_inside", np.float64),  # curvature not yet given to its halves
        ("owed_below", np.float64),  # and not yet passed down its stack
        ("halves", np.int32, 2),  # of a joint, left and right
        ("below", np.int32),
    ]
)
_MOST_NEW_PIECES = 4  # that a term makes, joints aside; it is 3 unless the minimum is at a bound
PIECES_A_TERM = 6  # there are fewer joints than other pieces; one that finds no room is not made
_MAX_TERMS = 2**31 // PIECES_A_TERM
NONE = -1
Pieces = NDArray[Any]


def pieces_for(terms: int) -> Pieces:
    """Room to work in. NumPy asks for large pages and numba does not, which matters at a million terms."""
    if terms > _MAX_TERMS:
        raise TooLarge(f"there are {terms:,} distinct predictions, and the limit is {_MAX_TERMS:,}")
    return np.empty(PIECES_A_TERM * terms, PIECE)


@kernel
def lipschitz_regression(curvatures: Vector, pulls: Vector, gaps: Vector, bound: float, pieces: Pieces) -> Vector:
    """The h that minimises sum(curvatures*h**2/2 - pulls*h), over |h| <= bound and |h[i] - h[i + 1]| <= gaps[i]."""
    count = len(pulls)
    tops, h = np.empty(2, np.int64), np.empty(count)
    for side in range(2):
        _place(pieces[side], 4 * bound, 0.0, side)  # too long ever to cross
        tops[side] = side
    unused, spare, minimum = len(tops), NONE, 0.0  # undone joints are spare, and are chained like a stack
    for i in range(count):
        _steepen(pieces[tops[0]], curvatures[i])
        _steepen(pieces[tops[1]], curvatures[i])
        slope = curvatures[i] * minimum - pulls[i]
        side = int(slope < 0)
        direction, ahead, behind = 2 * side - 1, tops[side], tops[1 - side]
        climb, room, moved, unpaired = abs(slope), bound - direction * minimum, 0.0, False
        while climb > 0:
            index, piece = ahead, pieces[ahead]
            length, rise = piece.length, piece.rise
            crosses = rise < climb and moved + length < room
            if not crosses and piece.halves[0] == NONE:
                share = climb / rise if climb < rise else 1.0
                at_bound = moved + share * length >= room
                if at_bound:  # the derivative jumps there, by the rest of the climb
                    share = (room - moved) / length if length else 0.0
                piece.length, piece.rise = length * (1 - share), rise * (1 - share)
                _place(pieces[unused], share * length, share * rise, behind)
                behind, unused, moved = unused, unused + 1, moved + share * length
                if at_bound:
                    _place(pieces[unused], 0.0, max(climb - share * rise, 0.0), behind)
                    behind, unused = unused, unused + 1
                break
            ahead = piece.below
            _steepen(pieces[ahead], piece.owed_below)
            if crosses:
                climb, moved = climb - rise, moved + length
                if unpaired and (spare != NONE or unused + _MOST_NEW_PIECES * (count - i) < len(pieces)):
                    joint, other = spare, pieces[behind]
                    if joint == NONE:
                        joint, unused = unused, unused + 1
                    else:
                        spare = pieces[joint].below
                    _place(pieces[joint], length + other.length, rise + other.rise, other.below)
                    pieces[joint].halves[side], pieces[joint].halves[1 - side] = index, behind
                    behind = joint
                else:
                    piece.owed_below, piece.below = 0.0, behind
                    behind = index
                unpaired = not unpaired
            else:
                for half in (piece.halves[side], piece.halves[1 - side]):
                    _steepen(pieces[half], piece.owed_inside)
                    pieces[half].owed_below, pieces[half].below = 0.0, ahead
                    ahead = half
                piece.below, spare = spare, index
        h[i] = minimum = min(max(minimum + direction * moved, -bound), bound)
        if i + 1 < count:  # the next h may be a gap away at no cost: a flat piece on either side
            _place(pieces[unused], gaps[i], 0.0, ahead)
            _place(pieces[unused + 1], gaps[i], 0.0, behind)
            tops[side], tops[1 - side], unused = unused, unused + 1, unused + 2
    for i in range(count - 2, -1, -1):
        h[i] = min(max(h[i], h[i + 1] - gaps[i]), h[i + 1] + gaps[i])
    return h


@inner_kernel
def _place(piece: Any, length: float, rise: float, below: int) -> None:
    piece.length, piece.rise, piece.owed_inside, piece.owed_below = length, rise, 0.0, 0.0
    piece.halves[0], piece.below = NONE, below


@inner_kernel
def _steepen(piece: Any, curvature: float) -> None:
    piece.rise += curvature * piece.length
    piece.owed_inside += curvature
    piece.owed_below += curvature
