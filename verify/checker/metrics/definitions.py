"""What a metric is: the largest mean payoff over a class of functions h of the prediction.

Values on one sample, and proofs about every sample, both start from these definitions.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, TypeGuard

from ...language.binding import body_at, fresh, substitute
from ...language.functions import is_over_functions
from ...language.heads import APPLY, BINDERS, MAXIMUM, MEAN, SUM_OF
from ...language.parser import parse
from ...language.printing import to_text
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, number, rational_value, variables
from ..outcomes import Undecided

# A row's prediction and label, and h at that row. No statement can name these, so nothing is captured.
V, Y, H = Symbol("v#row"), Symbol("y#row"), Symbol("h#row")


class NoMethod(Undecided):
    """A maximum over functions is not of a form that has a method. The message names the cause."""


@dataclass(frozen=True)
class Functions:
    """The functions h of `position`, a tree in V, that have |h| <= bound and are of this kind.

    lipschitz: h moves no faster than the position. bounded: any. binned: constant on each of `bins` equal bins.
    monotone: non-decreasing. intervals: 1 on an interval, which may be empty, and 0 elsewhere.
    kernel: of norm at most 1 for the kernel exp(-|u - v|).
    """

    kind: Literal["lipschitz", "bounded", "binned", "monotone", "intervals", "kernel"]
    bound: Node = ONE
    position: Node = V
    bins: Node = ONE
    infinite_ends: bool = False  # the position is undefined at 0 and 1, which are infinitely far from all else


@dataclass(frozen=True)
class Metric:
    payoff: Node  # of one row: a tree in V, Y and H
    functions: Functions | None = None  # None for a simple mean, whose payoff has no H


def _of_row(formula: str) -> Node:
    return substitute(parse(formula), {"v": V, "y": Y, "h": H})


CORRELATION = _of_row("h*(y - v)")

BUILT_IN = {
    "smce": Metric(CORRELATION, Functions("lipschitz")),
    "pgap": Metric(_of_row("2*h*(y - v) - h**2"), Functions("lipschitz")),
    "dual_smce": Metric(CORRELATION, Functions("lipschitz", ONE, _of_row("logit(v)/4"), infinite_ends=True)),
    "dual_pgap": Metric(
        _of_row("y*h - log(1 - v + v*exp(h))"),
        Functions("lipschitz", number(4), _of_row("logit(v)"), infinite_ends=True),
    ),
    "ece": Metric(CORRELATION, Functions("bounded")),
    "binned_ece": Metric(CORRELATION, Functions("binned")),
    "mmce": Metric(CORRELATION, Functions("kernel")),
    "brier": Metric(_of_row("(y - v)**2")),
    "log_loss": Metric(_of_row("-log(v) if y == 1 else -log(1 - v)")),
}


def definition(use: Call) -> tuple[Metric, Node] | None:
    """The metric that a call stands for, and its sample. None if the call is not of that form."""
    if metric := BUILT_IN.get(use.head):
        if metric.functions and metric.functions.kind == "binned":
            metric = replace(metric, functions=replace(metric.functions, bins=use.args[1]))
        return metric, use.args[0]
    if not use.free.isdisjoint((V.name, Y.name, H.name)):
        return None  # it lies within another payoff, whose row it would capture
    if use.head == MEAN and is_over_rows(use):
        return Metric(body_at(use, V, Y)), use.args[1]
    if use.head == MAXIMUM and is_over_functions(use):
        mean = body_at(use, h := fresh("h"))
        if is_over_rows(mean) and mean.head == MEAN and h.name not in variables(mean.args[1]):
            with suppress(NoMethod):
                return largest_mean(body_at(mean, V, Y), h, use.args[1]), mean.args[1]
    return None


def is_over_rows(node: Node) -> TypeGuard[Call]:
    """Whether this is a sum or a mean over a sample, which is the only collection that binds two variables."""
    return isinstance(node, Call) and node.head in (MEAN, SUM_OF) and len(node.args) == 4


def largest_mean(term: Node, h: Symbol, collection: Node) -> Metric:
    """The largest mean of a term in V, Y and h(...), over the h of a collection such as lipschitz(1, 1)."""
    arguments: dict[Node, bool] = {}  # of h, and whether each is evaluated on every row

    def with_h(node: Node, is_sure: bool) -> Node:
        if h.name not in variables(node):
            return node
        if not isinstance(node, Call) or node.head in BINDERS:
            raise NoMethod(f"{to_text(node)[:80]} holds h, which may only be applied directly within one mean or sum")
        if node.head == APPLY:
            arguments[node.args[1]] = is_sure or arguments.get(node.args[1], False)
            return H
        return call(node.head, *(with_h(a, is_sure and not (node.head == "if" and k)) for k, a in enumerate(node.args)))

    payoff = with_h(term, True)
    (position, is_sure), *others = arguments.items() or [(V, True)]
    if others or not variables(position).isdisjoint((Y.name, h.name)):
        raise NoMethod("h must be applied to one expression throughout, which depends on the prediction alone")
    if position != V and not is_sure:
        raise NoMethod(f"h({to_text(position)[:80]}) stands only under a condition: move the condition inside h")
    match collection:
        case Call("lipschitz", (slope, bound)):
            position = position if slope == ONE else call("*", _not_negative(slope), position)
            return Metric(payoff, Functions("lipschitz", _not_negative(bound), position))
        case Call("bounded" | "monotone" as kind, (bound,)):
            return Metric(payoff, Functions(kind, _not_negative(bound), position))
    return Metric(payoff, Functions("intervals", ONE, position))


def _not_negative(parameter: Node) -> Node:
    """The same value, but undefined where it is negative, since the class is empty there."""
    value = rational_value(parameter)
    if value is not None and value >= 0:
        return parameter
    return Call("if", (Call(">=", (parameter, ZERO)), parameter, Call("/", (ZERO, ZERO))))
