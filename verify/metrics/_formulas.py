"""A tree's value in floats, with all the rows of a sample taken at once. What is undefined is NaN."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, reduce
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from ..checker.metrics.definitions import H, V, Y, definition
from ..checker.metrics.extrema import as_metrics
from ..language.errors import InputError, TooLarge
from ..language.functions import FUNCTIONS, SAMPLE_FUNCTIONS, instantiate, is_over_functions
from ..language.printing import to_text
from ..language.statement import read_statement
from ..language.tree import (
    MAXIMUM,
    MEAN,
    MINIMUM,
    POWERS,
    REDUCTIONS,
    RELATIONS,
    SAMPLE_OF,
    SUM_OF,
    Call,
    Node,
    Number,
    Symbol,
    generator_parts,
    relations,
    variables,
)
from . import _functions
from ._classes import largest_mean
from ._compiling import Vector
from ._methods import require_methods
from ._rows import read_rows

MAX_WORK = 2 * 10**9  # operations on single rows
_CALL_WORK = 2_000  # what one operation costs, whatever its number of rows

Value = Any  # a float, an array with a float for each row, or a _Sample; a relation is 1, 0 or NaN
Scope = Mapping[str, Value]

_definition, _as_metrics = lru_cache(maxsize=256)(definition), lru_cache(maxsize=256)(as_metrics)
_PARAMETERS = (Symbol("x"), Symbol("y"))
_OPERATIONS: dict[str, Callable[..., Value]] = {
    "+": lambda *terms: sum(terms),
    "*": lambda *factors: reduce(operator.mul, factors),
    "-": operator.neg,
    "/": lambda top, bottom: np.where(bottom == 0, np.nan, top / bottom),
    "and": lambda *parts: reduce(np.minimum, parts),
    "or": lambda *parts: reduce(np.maximum, parts),
    "if": lambda condition, taken, other: np.where(condition == 1, taken, other) + 0 * condition,
    "pi": lambda: np.float64(math.pi),
    "log": lambda x: np.log(np.where(x > 0, x, np.nan)),
    **dict.fromkeys(POWERS, lambda base, power: np.where((base == 0) & (power < 0), np.nan, base**power) + 0 * base),
    **{"exp": np.exp, "atan": np.arctan, "sin": np.sin, "cos": np.cos, "abs": np.abs},
}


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


def float_value(tree: Node, scope: Scope) -> float:
    """Raises InputError for what has no float form, such as a draw from `iid`."""
    with np.errstate(all="ignore"):
        try:
            return float(_Evaluator().value(tree, scope))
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


class _Evaluator:
    def __init__(self) -> None:
        self._work = 0
        self._rates: dict[int, tuple[_Sample, Vector, Vector]] = {}

    def value(self, node: Node, scope: Scope) -> Value:
        if isinstance(node, Number):
            return np.float64(node.value.numerator / node.value.denominator)
        if isinstance(node, Symbol):
            found = scope[node.name]
            return np.float64(found) if type(found) is float else found  # Python's floats raise where NumPy's give NaN
        value = self._computed(node, scope)
        self._spend(_CALL_WORK + (value.size if isinstance(value, np.ndarray) else 0))
        return value

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise TooLarge(f"this takes more than {MAX_WORK:,} operations on these rows")

    def _computed(self, node: Call, scope: Scope) -> Value:
        head = node.head
        if head == "rate" and not _varies(variables(node.args[0]), scope):
            return self._rate(*(self.value(part, scope) for part in node.args))
        if head in REDUCTIONS and _head(node.args[1]) == "range" and not _varies(variables(node.args[1]), scope):
            return self._over_range(node, scope)
        if head in (*REDUCTIONS, *SAMPLE_FUNCTIONS):
            return self._row_by_row(node, scope) if _varies(node.free, scope) else self._of_sample(node, scope)
        if head == SAMPLE_OF and len(node.args) == 4:
            sample, inner = self._on_rows(node, scope)
            v, y, weight = self.value(node.args[0], inner)
            return float_sample(v, y, weight * sample.weights)
        if head == "if" and not _varies(variables(node.args[0]), scope):
            condition = self.value(node.args[0], scope)
            return condition if np.isnan(condition) else self.value(node.args[1 if condition else 2], scope)
        function = FUNCTIONS.get(head)
        if not (head in (*_OPERATIONS, *RELATIONS, ",", "sample") or (function and function.definition)):
            raise InputError(f"{to_text(node)[:80]} cannot be worked out on the rows of a sample")
        args = [self.value(part, scope) for part in node.args]
        if function and function.definition:
            return self.value(instantiate(function.definition, _PARAMETERS), dict(zip("xy", args, strict=False)))
        if head in RELATIONS:
            sign = np.sign(args[0] - args[1])
            return sum(sign == wanted for wanted in RELATIONS[head]) + 0 * sign
        if head in (",", "sample"):
            return args if head == "," else float_sample(*zip(*args, strict=True))
        return _OPERATIONS[head](*args)

    def _on_rows(self, node: Call, scope: Scope) -> tuple[_Sample, Scope]:
        _, collection, names = generator_parts(node)
        sample = self.value(collection, scope)
        return sample, {**scope, **dict(zip(names, sample, strict=False))}

    def _of_sample(self, node: Call, scope: Scope) -> Value:
        if is_over_functions(node):
            return self._extremum(node, scope)
        if node.head in SAMPLE_FUNCTIONS:
            return _built_in(node.head, *(self.value(part, scope) for part in node.args))
        sample, inner = self._on_rows(node, scope)
        terms = np.broadcast_to(self.value(node.args[0], inner), sample.weights.shape)
        if node.head in (MINIMUM, MAXIMUM):
            return terms.max() if node.head == MAXIMUM else terms.min()
        return sample.weights @ terms / (sample.weights.sum() if node.head == MEAN else 1)

    def _extremum(self, node: Call, scope: Scope) -> Value:
        if not (defined := _definition(node)):
            return self.value(_as_metrics(node), scope)
        v, y, weights = self.value(defined[1], scope)
        nothing = np.zeros(len(v))

        def on_rows(tree: Node, h: Value) -> Vector:
            return np.asarray(nothing + self.value(tree, {**scope, V.name: v, Y.name: y, H.name: h}))

        return np.float64(largest_mean(defined[0], on_rows, weights / weights.sum()))

    def _over_range(self, node: Call, scope: Scope) -> Value:
        body, collection, [name] = generator_parts(node)
        first, end = (float(self.value(part, scope)) for part in cast(Call, collection).args)
        if not (first.is_integer() and end.is_integer()) or (end <= first and node.head != SUM_OF):
            return np.float64(np.nan)
        self._spend(max(int(end - first), 0) * _CALL_WORK)
        terms = (self.value(body, {**scope, name: np.float64(k)}) for k in range(int(first), int(end)))
        if node.head in (MINIMUM, MAXIMUM):
            return reduce(np.maximum if node.head == MAXIMUM else np.minimum, terms)
        return sum(terms, np.float64(0)) / (end - first if node.head == MEAN else 1)

    def _row_by_row(self, node: Call, scope: Scope) -> Vector:
        """An inner sum that depends on the outer row, as in a kernel metric: once for each distinct row."""
        names = [name for name in node.free if _varies([name], scope)]
        distinct, row = np.unique(np.column_stack([scope[name] for name in names]), axis=0, return_inverse=True)
        values, before = [], self._work
        for given in distinct:
            values.append(self.value(node, {**scope, **dict(zip(names, given, strict=True))}))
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


def _varies(names: Iterable[str], scope: Scope) -> bool:
    return any(isinstance(scope[name], np.ndarray) and scope[name].ndim for name in names)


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
