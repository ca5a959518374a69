"""A tree's value in floats, with all the rows of a sample taken at once. What is undefined is NaN."""

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from ..checker.interface.metrics import H, V, Y, as_metrics, definition
from ..language.binding import generator_parts
from ..language.errors import InputError, TooLarge
from ..language.functions import SAMPLE_FUNCTIONS, is_over_functions
from ..language.heads import MAXIMUM, MEAN, MINIMUM, REDUCTIONS, SAMPLE_OF, SUM_OF
from ..language.printing import to_text
from ..language.statement import read_statement
from ..language.tree import Call, Node, relations, variables
from ..numeric.arrays import ArrayEvaluator, Arrays, Value
from . import _functions
from ._classes import largest_mean
from ._compiling import Vector
from ._methods import require_methods
from ._rows import read_rows

MAX_WORK = 2 * 10**9  # operations on single rows
_CALL_WORK = 2_000  # what one operation costs, whatever its number of rows


_definition, _as_metrics = lru_cache(maxsize=256)(definition), lru_cache(maxsize=256)(as_metrics)


class _Sample(NamedTuple):
    predictions: Vector
    labels: Vector
    weights: Vector


def defined_metric(name: str, where: Mapping[str, str]) -> Callable[..., float]:
    """A function of (y_true, y_prob, sample_weight) for the metric `name(S)`, or `name`, that `where` defines."""
    statement = read_statement(f"{name if name in where else name + '(S)'} >= 0", {"S": "sample"}, [], dict(where))
    if others := sorted(statement.domains.keys() - {"S"}):
        raise InputError(f"the definition of {name} holds {others[0]}, which has no value")
    require_methods(statement)
    tree = relations(statement.claim)[0].args[0]

    def metric(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        labels, predictions, weights = read_rows(y_true, y_prob, sample_weight)
        rows = float_sample(predictions, labels, 1.0 if weights is None else weights)
        return float_value(tree, {"S": rows})

    return metric


def float_value(tree: Node, arrays: Arrays) -> float:
    """Raises InputError for what has no float form, such as a draw from `iid`."""
    with np.errstate(all="ignore"):
        try:
            return float(_RowEvaluator().value(tree, arrays))
        except OverflowError:
            raise TooLarge("a number does not fit in a float") from None
        except _NoSample:
            return math.nan


class _NoSample(Exception):
    """The rows are not those of a sample."""


def float_sample(*columns: Value) -> _Sample:
    """From predictions, labels and weights. Rows of weight 0 are left out."""
    v, y, weights = (np.asarray(column, float) for column in np.broadcast_arrays(*columns))
    if not (((v >= 0) & (v <= 1) & ((y == 0) | (y == 1)) & (weights >= 0)).all() and weights.any()):
        raise _NoSample
    return _Sample(v[weights > 0], y[weights > 0], weights[weights > 0])


class _RowEvaluator(ArrayEvaluator):
    """A value may also be a _Sample."""

    def __init__(self) -> None:
        self._work = 0
        self._rates: dict[int, tuple[_Sample, Vector, Vector]] = {}

    def _number(self, value: Fraction) -> Value:
        return np.float64(value.numerator / value.denominator)

    def _call(self, node: Call, arrays: Arrays) -> Value:
        if node.head == "if" and not _varies(variables(node.args[0]), arrays):
            condition = self.value(node.args[0], arrays)
            value = condition if np.isnan(condition) else self.value(node.args[1 if condition else 2], arrays)
        else:
            value = super()._call(node, arrays)
        self._spend(_CALL_WORK + (value.size if isinstance(value, np.ndarray) else 0))
        return value

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise TooLarge(f"this takes more than {MAX_WORK:,} operations on these rows")

    def _unresolved(self, node: Call, arrays: Arrays) -> Value:
        head = node.head
        if head == "rate" and not _varies(variables(node.args[0]), arrays):
            return self._rate(*(self.value(part, arrays) for part in node.args))
        if head in REDUCTIONS and _head(node.args[1]) == "range" and not _varies(variables(node.args[1]), arrays):
            return self._over_range(node, arrays)
        if head in (*REDUCTIONS, *SAMPLE_FUNCTIONS):
            return self._row_by_row(node, arrays) if _varies(node.free, arrays) else self._of_sample(node, arrays)
        if head == SAMPLE_OF and len(node.args) == 4:
            sample, inner = self._on_rows(node, arrays)
            v, y, weight = self.value(node.args[0], inner)
            return float_sample(v, y, weight * sample.weights)
        if head not in (",", "sample"):
            raise InputError(f"{to_text(node)[:80]} cannot be worked out on the rows of a sample")
        args = [self.value(part, arrays) for part in node.args]
        return args if head == "," else float_sample(*zip(*args, strict=True))

    def _on_rows(self, node: Call, arrays: Arrays) -> tuple[_Sample, Arrays]:
        _, collection, names = generator_parts(node)
        sample = self.value(collection, arrays)
        return sample, {**arrays, **dict(zip(names, sample, strict=False))}

    def _of_sample(self, node: Call, arrays: Arrays) -> Value:
        if is_over_functions(node):
            return self._extremum(node, arrays)
        if node.head in SAMPLE_FUNCTIONS:
            return _built_in(node.head, *(self.value(part, arrays) for part in node.args))
        sample, inner = self._on_rows(node, arrays)
        terms = np.broadcast_to(self.value(node.args[0], inner), sample.weights.shape)
        if node.head in (MINIMUM, MAXIMUM):
            return terms.max() if node.head == MAXIMUM else terms.min()
        return sample.weights @ terms / (sample.weights.sum() if node.head == MEAN else 1)

    def _extremum(self, node: Call, arrays: Arrays) -> Value:
        if not (defined := _definition(node)):
            return self.value(_as_metrics(node), arrays)
        v, y, weights = self.value(defined[1], arrays)
        nothing = np.zeros(len(v))

        def on_rows(tree: Node, h: Value) -> Vector:
            return np.asarray(nothing + self.value(tree, {**arrays, V.name: v, Y.name: y, H.name: h}))

        return np.float64(largest_mean(defined[0], on_rows, weights / weights.sum()))

    def _over_range(self, node: Call, arrays: Arrays) -> Value:
        body, collection, [name] = generator_parts(node)
        first, end = (float(self.value(part, arrays)) for part in cast(Call, collection).args)
        if not (first.is_integer() and end.is_integer()) or (end <= first and node.head != SUM_OF):
            return np.float64(np.nan)
        self._spend(max(int(end - first), 0) * _CALL_WORK)
        terms = (self.value(body, {**arrays, name: np.float64(k)}) for k in range(int(first), int(end)))
        if node.head in (MINIMUM, MAXIMUM):
            return reduce(np.maximum if node.head == MAXIMUM else np.minimum, terms)
        return sum(terms, np.float64(0)) / (end - first if node.head == MEAN else 1)

    def _row_by_row(self, node: Call, arrays: Arrays) -> Vector:
        """An inner sum that depends on the outer row, as in a kernel metric: once for each distinct row."""
        names = [name for name in node.free if _varies([name], arrays)]
        distinct, row = np.unique(np.column_stack([arrays[name] for name in names]), axis=0, return_inverse=True)
        values, before = [], self._work
        for given in distinct:
            values.append(self.value(node, {**arrays, **dict(zip(names, given, strict=True))}))
            if len(values) == 2 and (self._work - before) * len(distinct) > 3 * MAX_WORK:
                raise TooLarge(f"{to_text(node)[:80]} is needed for {len(distinct):,} rows, which is too many")
        return np.array(values, float)[row.ravel()]

    def _rate(self, sample: _Sample, at: Value) -> Value:
        if id(sample) not in self._rates:  # it is kept too, so that its id is not reused
            places, site = np.unique(sample.predictions, return_inverse=True)
            rates = np.bincount(site, sample.weights * sample.labels) / np.bincount(site, sample.weights)
            self._rates[id(sample)] = sample, places, rates
        _, places, rates = self._rates[id(sample)]
        nearest = np.minimum(np.searchsorted(places, at), len(places) - 1)
        return np.where(places[nearest] == at, rates[nearest], np.nan)


def _varies(names: Iterable[str], arrays: Arrays) -> bool:
    return any(isinstance(arrays[name], np.ndarray) and arrays[name].ndim for name in names)


def _head(node: Node) -> str:
    return node.head if isinstance(node, Call) else ""


def _built_in(name: str, sample: _Sample, other: Value = None) -> Value:
    v, y, weights = sample
    if name == "mean_distance":
        if not np.array_equal(weights, other.weights):
            raise InputError("in floats, mean_distance needs two samples with the same weights, row by row")
        return np.float64(_functions.mean_distance(v, other.predictions, weights))
    is_undefined = name == "log_loss" and (v == 1 - y).any()
    if is_undefined or (name == "binned_ece" and not (other >= 1 and float(other).is_integer())):
        return np.float64(np.nan)
    return np.float64(getattr(_functions, name)(y, v, weights, *([] if other is None else [int(other)])))
