"""Lipschitz regression along a chain, which is the step that both post-processing gaps rest on.

The least cost so far is a convex function of the latest h. Its derivative is a row of linear pieces, each with a
length and a rise, kept in two stacks that meet at the minimum. A new term steepens every piece and moves the
minimum, so pieces cross from one stack to the other. Those that cross together are joined in pairs, and a joint
is undone only when the minimum falls inside it. As in a splay tree, that keeps the crossings few.

Lengths, rises and curvatures are only ever added up, never found as a difference of running totals, so terms
of very different sizes keep their relative accuracy.
"""

import numpy as np

from ._compiling import Vector, inner_kernel, kernel

LENGTH, RISE, OWED_INSIDE, OWED_BELOW = 0, 1, 2, 3  # owed: curvature not yet given to its halves, or down its stack
BELOW, NONE = 2, -1  # a piece's links are its left half, its right half and the piece below it


@kernel
def lipschitz_regression(curvatures: Vector, pulls: Vector, gaps: Vector, bound: float) -> Vector:
    """The h that minimises sum(curvatures*h**2/2 - pulls*h), over |h| <= bound and |h[i] - h[i + 1]| <= gaps[i]."""
    count = len(pulls)
    capacity = 8 * count  # a term makes at most 4 pieces, and there are fewer joints than pieces
    pieces, links = np.empty((capacity, 4)), np.empty((capacity, 3), np.int32)
    tops, h = np.empty(2, np.int64), np.empty(count)
    for side in range(2):
        _place(pieces, links, side, 4 * bound, 0.0, side)  # too long ever to cross
        tops[side] = side
    unused, spare, minimum = len(tops), NONE, 0.0  # undone joints are spare, and are chained like a stack
    for i in range(count):
        _steepen(pieces, tops[0], curvatures[i])
        _steepen(pieces, tops[1], curvatures[i])
        slope = curvatures[i] * minimum - pulls[i]
        side = int(slope < 0)
        direction, ahead, behind = 2 * side - 1, tops[side], tops[1 - side]
        climb, room, moved, unpaired = abs(slope), bound - direction * minimum, 0.0, False
        while climb > 0:
            piece, length, rise = ahead, pieces[ahead, LENGTH], pieces[ahead, RISE]
            crosses = rise < climb and moved + length < room
            if not crosses and links[piece, 0] == NONE:
                share = climb / rise if climb < rise else 1.0
                at_bound = moved + share * length >= room
                if at_bound:  # the derivative jumps there, by the rest of the climb
                    share = (room - moved) / length if length else 0.0
                pieces[piece, LENGTH], pieces[piece, RISE] = length * (1 - share), rise * (1 - share)
                _place(pieces, links, unused, share * length, share * rise, behind)
                behind, unused, moved = unused, unused + 1, moved + share * length
                if at_bound:
                    _place(pieces, links, unused, 0.0, max(climb - share * rise, 0.0), behind)
                    behind, unused = unused, unused + 1
                break
            ahead = links[piece, BELOW]
            _steepen(pieces, ahead, pieces[piece, OWED_BELOW])
            if crosses:
                climb, moved = climb - rise, moved + length
                if unpaired:
                    joint = spare
                    if joint == NONE:
                        joint, unused = unused, unused + 1
                    else:
                        spare = links[joint, BELOW]
                    length, rise = length + pieces[behind, LENGTH], rise + pieces[behind, RISE]
                    _place(pieces, links, joint, length, rise, links[behind, BELOW])
                    links[joint, side], links[joint, 1 - side] = piece, behind
                    behind = joint
                else:
                    pieces[piece, OWED_BELOW], links[piece, BELOW] = 0.0, behind
                    behind = piece
                unpaired = not unpaired
            else:
                for half in (links[piece, side], links[piece, 1 - side]):
                    _steepen(pieces, half, pieces[piece, OWED_INSIDE])
                    pieces[half, OWED_BELOW], links[half, BELOW] = 0.0, ahead
                    ahead = half
                links[piece, BELOW], spare = spare, piece
        h[i] = minimum = min(max(minimum + direction * moved, -bound), bound)
        if i + 1 < count:  # the next h may be a gap away at no cost: a flat piece on either side
            _place(pieces, links, unused, gaps[i], 0.0, ahead)
            _place(pieces, links, unused + 1, gaps[i], 0.0, behind)
            tops[side], tops[1 - side], unused = unused, unused + 1, unused + 2
    for i in range(count - 2, -1, -1):
        h[i] = min(max(h[i], h[i + 1] - gaps[i]), h[i + 1] + gaps[i])
    return h


@inner_kernel
def _place(pieces: Vector, links: Vector, piece: int, length: float, rise: float, below: int) -> None:
    pieces[piece, LENGTH], pieces[piece, RISE] = length, rise
    pieces[piece, OWED_INSIDE] = pieces[piece, OWED_BELOW] = 0.0
    links[piece, 0], links[piece, BELOW] = NONE, below


@inner_kernel
def _steepen(pieces: Vector, piece: int, curvature: float) -> None:
    pieces[piece, RISE] += curvature * pieces[piece, LENGTH]
    pieces[piece, OWED_INSIDE] += curvature
    pieces[piece, OWED_BELOW] += curvature
