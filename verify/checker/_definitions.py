"""What a metric is: the largest mean payoff over a class of functions h of the prediction.

Values on one sample, and proofs about every sample, both start from these definitions.
"""

from dataclasses import dataclass, replace
from typing import Literal

from ..language._parser import parse
from ..language._tree import ONE, Call, Node, Symbol, number, substitute

# A row's prediction and label, and h at that row. No statement can name these, so nothing is captured.
V, Y, H = Symbol("v#row"), Symbol("y#row"), Symbol("h#row")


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
    functions: Functions | None = None  # None for a plain mean, whose payoff has no H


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
    metric = BUILT_IN.get(use.head)
    if metric is None:
        return None
    if metric.functions and metric.functions.kind == "binned":
        metric = replace(metric, functions=replace(metric.functions, bins=use.args[1]))
    return metric, use.args[0]
