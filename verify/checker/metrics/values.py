"""The value of a function of samples, on particular samples. docs/metric-values.md gives the reasons."""

from collections.abc import Callable, Sequence
from typing import cast

from flint import fmpq

from ...language.binding import substitute
from ...language.functions import is_over_functions
from ...language.tree import Call, Node
from ..outcomes import Undecided, Undefined
from ..region import Region
from .definitions import BUILT_IN, definition
from .distances import Distance, interval_error, mean_label
from .extrema import as_metrics
from .maxima import MAX_QUADRATIC, Maximum
from .symbolic_numbers import ExactReal, ExactRow, Reals, added, counted, is_constant, known_within, to_tree

RATIONAL = ("smce", "pgap", "ece")
MAX_WRITTEN = 2_000  # parts of a constant value, past which only its bounds are kept


def sample_value(use: Call, resolved: Callable[[Node], Node], region: Region) -> Node:
    """A resolved tree with the value of a function of samples, or of an extremum over functions.

    `resolved` resolves the arguments on the region.
    """
    reals = Reals(resolved, region)
    if is_over_functions(use) and not definition(use):
        return resolved(as_metrics(use))
    settled = settle(use, reals)
    try:
        value = _value(settled, reals)
    except Undefined:
        raise Undefined(use) from None
    is_long = isinstance(value, Call) and value.size > MAX_WRITTEN and is_constant(settled)
    return known_within(reals.bounds(reals.of(value)), settled) if is_long else value


def settle(use: Call, reals: Reals) -> Call:
    """The same call, with what is known of its arguments put in."""
    if is_over_functions(use):
        return cast(Call, substitute(use, reals.region.values))
    return Call(use.head, tuple(map(reals.resolved, use.args)))


def problem_of(use: Call, reals: Reals) -> Maximum | Distance | None:
    """The optimisation that a settled call stands for."""
    if use.head in ("dce", "lower_dce"):
        return Distance(use, reals.rows(use.args[0]), reals)
    if (defined := definition(use)) is None:
        return None
    metric, sample = defined
    return Maximum(use, metric, _shares(reals.rows(sample)), reals)


def rational_metric(name: str, rows: Sequence[tuple[ExactReal, ExactReal, ExactReal]]) -> ExactReal:
    """A metric in RATIONAL on valid rows, without the cost of a tree for them. None unless they are few and exact."""
    if len(rows) > MAX_QUADRATIC or not all(isinstance(entry, fmpq) for row in rows for entry in row):
        return None
    reals = Reals(lambda tree: tree, Region())  # these payoffs are polynomials, so they are resolved already
    return reals.of(
        Maximum(Call(name), BUILT_IN[name], _shares([ExactRow(v, int(y), w) for v, y, w in rows]), reals).value()
    )


def _shares(rows: list[ExactRow]) -> list[ExactRow]:
    size = _size(rows)
    return [ExactRow(v, y, w / size) for v, y, w in rows]


def _value(use: Call, reals: Reals) -> Node:
    if problem := problem_of(use, reals):
        return problem.value()
    rows = reals.rows(use.args[0])
    match use.head:
        case "size":
            return to_tree(_size(rows))
        case "int_ce":
            return to_tree(interval_error(rows) / _size(rows))
        case "rate":
            prediction = reals.of(use.args[1])
            if not (there := [row for row in rows if row.prediction == prediction]):
                raise Undefined(use)
            return to_tree(mean_label(there))
        case "mean_distance":
            if _size(others := reals.rows(use.args[1])) != _size(rows):
                raise Undefined(use)
            return to_tree(_paired_distance(rows, others) / _size(rows))
    raise Undecided(f"there is no rule for {use.head}")


def _size(rows: list[ExactRow]) -> ExactReal:
    return added(row.weight for row in rows)


def _paired_distance(rows: list[ExactRow], others: list[ExactRow]) -> ExactReal:
    """Two samples of one size are paired in the order of their rows, each as often as its weight says."""
    total, waiting = 0, others[::-1]
    for v, _, weight in rows:
        while weight > 0:
            other = waiting.pop()
            paired = min(weight, other.weight)
            total = counted(total + paired * abs(v - other.prediction))
            weight -= paired
            if paired < other.weight:
                waiting.append(other._replace(weight=other.weight - paired))
    return total
