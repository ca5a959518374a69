"""The values of the metrics that a statement uses, worked out so that a reader can check them by hand."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise

from ..checker.interface.algebra import derivative
from ..checker.interface.metrics import (
    Distance,
    ExactReal,
    ExactRow,
    H,
    Maximum,
    Reals,
    as_metrics,
    definition,
    mean_label,
    problem_of,
    settle,
    to_tree,
)
from ..checker.interface.proofs import Region, resolve
from ..checker.outcomes import Undecided, Undefined
from ..documents.blocks import Block, Equal, Folded, Line, Part, Table, joined
from ..language.functions import is_over_functions
from ..language.heads import APPLY, MAXIMUM
from ..language.metric_uses import metric_calls
from ..language.parser import parse
from ..language.printing import to_text
from ..language.statement import Statement
from ..language.tree import Call, Node, Symbol, call, variables, walk
from ..numeric.balls import NoEstimate
from ..numeric.simplify import length
from ..search.metric_evidence.best_functions import best_function
from ..search.metric_evidence.evidence import measure
from .values import approximately, evaluated, simplest

MAX_ROWS = 40  # of a sample whose working is shown
NEGLIGIBLE = 1e-30  # what is left of a 0 when h is rounded

_H = Symbol("h")
_IN_WORDS = {
    "int_ce": "Split the predictions into runs. A run costs the size of its mean residual plus its width, "
    "times its share, and this is the least total.",
    "rate": "It is the mean label of the rows with that prediction.",
    "mean_distance": "It is the mean distance between the predictions, row by row.",
}


def worked_metrics(statement: Statement, region: Region) -> Iterator[Block]:
    """Of each metric whose arguments the region settles."""
    reals = Reals(partial(resolve, region=region), region)
    for use in _uses(statement, region.values):
        with suppress(Undecided, Undefined, NoEstimate):
            value, problem = evaluated(region, use, use), problem_of(settle(use, reals), reals)
            if problem is None or len(problem.rows) > MAX_ROWS:
                yield Line((value, f". {_IN_WORDS.get(use.head, '')}".rstrip()))
            elif isinstance(problem, Distance):
                yield from _folded(value, list(_distance(problem)))
            else:
                yield from _folded(value, list(_maximum(problem)), _maximiser(problem))


def _folded(value: Part, working: list[Block], attained: Sequence[Part] = ()) -> list[Block]:
    return [Line((value, *attained, ".")), Folded("How to check that value", tuple(working))]


def _maximiser(problem: Maximum) -> list[Part]:
    """Where the sample is small enough for a sentence."""
    if not problem.metric.functions or problem.functions.kind in ("kernel", "intervals") or len(problem.sites) > 3:
        return []
    cell, best = partial(_cell, problem.reals), best_function(problem, measure)[0]
    places = [place for _, rows in problem.sites if isinstance(place := _predictions(problem, rows), Node)]
    if len(places) < len(best):
        return []
    values = (Equal((Call(APPLY, (_H, place)), cell(h))) for place, h in zip(places, best, strict=True))
    return [", attained by ", *joined(values, " and ")]


def _uses(statement: Statement, values: Mapping[str, Node]) -> Iterator[Call]:
    for use in dict.fromkeys(metric_calls(statement)):
        if variables(use) <= values.keys() and is_over_functions(use) and not definition(use):
            with suppress(Undecided):
                parts = (part for part in walk(as_metrics(use)) if isinstance(part, Call) and part.head == MAXIMUM)
                yield from [part for part in parts if variables(part) <= values.keys()]
        elif variables(use) <= values.keys():
            yield use


def _maximum(problem: Maximum) -> Iterator[Block]:
    payoff, functions, cell = problem.metric.payoff, problem.functions, partial(_cell, problem.reals)
    if not problem.metric.functions:
        yield Line(("It is the mean of ", payoff, ":"))
        rows = ((v, y, w, problem.reals.at(payoff, ExactRow(v, y, w))) for v, y, w in problem.rows)
        yield Table(("prediction v", "label y", "share", "value"), tuple(tuple(map(cell, row)) for row in rows))
    elif functions.kind == "kernel":
        yield Line(("Its square is the sum of ", parse("r(u)*r(v)*exp(-abs(u - v))"), " over all pairs:"))
        sites = ((_predictions(problem, rows), cell(problem.share(payoff, rows, 1))) for _, rows in problem.sites)
        yield Table(("prediction v", "share r(v) of the mean of y - v"), tuple(sites))
    elif functions.kind == "intervals":
        yield Line(("It is the largest mean of ", payoff, " when ", _H, " is 1 on one run of these rows:"))
        table = [
            (_predictions(problem, rows), *(cell(problem.share(payoff, rows, h)) for h in (0, 1)))
            for _, rows in problem.sites
        ]
        yield Table(("prediction v", "share of the mean if h is 0", "if h is 1"), tuple(table))
    else:
        yield from _chain(problem)


def _chain(problem: Maximum) -> Iterator[Block]:
    payoff, functions, cell = problem.metric.payoff, problem.functions, partial(_cell, problem.reals)
    rule: tuple[Part, ...] = {
        "lipschitz": (", where ", _H, " moves no faster than ", functions.position),
        "monotone": (", where ", _H, " does not fall as ", functions.position, " rises"),
        "binned": (", where ", _H, " is constant on each bin"),
    }.get(functions.kind, ())
    limit = Call("<=", (call("abs", _H), to_tree(problem.bound)))
    yield Line(
        (
            *("It is the largest mean of ", payoff, " with ", limit, *rule),
            *(". The shares of this ", _H, " add up to that value:"),
        )
    )
    (h, flows), slope = best_function(problem, measure), derivative(payoff, H.name)
    is_linked = functions.kind in ("lipschitz", "monotone") and len(h) > 1
    head: tuple[Part, ...] = ("prediction v", "h(v)", "share of the mean", "slope in h(v)")
    table = []
    for k, ((_, rows), at, (into, out)) in enumerate(zip(problem.sites, h, pairwise([0, *flows, 0]), strict=True)):
        shares = [problem.share(tree, rows, at) for tree in (payoff, slope)]
        room = [_room(problem, k), cell(out)] if k < len(flows) else ["", ""]
        linking = [*room, cell(shares[1] - out + into)] if is_linked else []
        table.append((_predictions(problem, rows), cell(at), *map(cell, shares), *linking))
    yield Table((*head, *(("most h may fall to the next", "flow", "rest") if is_linked else ())), tuple(table))
    reason = (
        "the flows are Lagrange multipliers. Each slope is the net flow out plus a rest; a rest is 0 unless h is at "
        "its bound, and a flow is 0 unless h changes as fast as it may."
        if is_linked
        else "each slope is 0, or pushes h against its bound."
    )
    yield Line(("No other ", _H, f" does better: {reason}"))


def _room(problem: Maximum, link: int) -> Part:
    fall = problem.links[link][0]
    return "any" if problem.reals.bounds(fall - 2 * problem.bound).low >= 0 else _cell(problem.reals, fall)


def _distance(problem: Distance) -> Iterator[Block]:
    cell, size = partial(_cell, problem.reals), sum(problem.end)
    blocks, prices = problem.solution()
    yield Line(("It is the least mean move that leaves each prediction at the mean label of its block:",))
    moves = (
        (k, v, y, w, mean_label(block), w * abs(v - mean_label(block)) / size)
        for k, block in enumerate(blocks, start=1)
        for v, y, w in block
    )
    head = ("block", "prediction v", "label y", "weight", "moves to", "share of the mean move")
    yield Table(head, tuple(tuple(map(cell, move)) for move in moves))
    if prices is None:
        yield Line(("No other blocks do better: the checker compared them all.",))
        return
    least = problem.least_cost(prices) / size
    yield Line(
        (
            *("No blocks cost less than ", cell(least), ", the mean of the prices below. A block at ", Symbol("u")),
            *(" is made of pairs, a share ", Symbol("u"), " of a label 1 and the rest of a label 0, and no pair's "),
            "mean move is less than its mean price.",
        )
    )
    priced = zip([row for rows in problem.by_label for row in rows], prices, strict=True)
    yield Table(("prediction v", "label y", "price"), tuple((cell(v), cell(y), cell(p)) for (v, y, _), p in priced))


def _predictions(problem: Maximum, rows: list[ExactRow]) -> Part:
    cells = list(dict.fromkeys(_cell(problem.reals, row.prediction) for row in rows))
    return cells[0] if len(cells) == 1 else ", ".join(c if isinstance(c, str) else to_text(c) for c in cells)


def _cell(reals: Reals, value: ExactReal) -> Node | str:
    """Exact if that is short, and otherwise a decimal."""
    tree = to_tree(value)
    exact = simplest(tree, reals.region) if isinstance(tree, Call) and tree.size < 40 else tree
    if length(exact) <= 16 and not variables(exact):
        return exact
    bounds = reals.bounds(value)
    if max(-bounds.low, bounds.high) < NEGLIGIBLE:
        return "0.0"
    return next(iter(approximately(bounds)), "?")
