"""The function h at which a Lipschitz metric takes its value."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from ..language.errors import InputError
from . import _gaps, _smooth
from ._compiling import Vector
from ._groups import Groups, group
from ._rows import check_probabilities, read_numbers, read_rows

_SOLVERS: dict[str, Callable[[Groups], tuple[float, Vector]]] = {
    "smce": lambda groups: _smooth.smooth_error(groups, False, True),
    "dual_smce": lambda groups: _smooth.smooth_error(groups, True, True),
    "pgap": _gaps.pgap,
    "dual_pgap": lambda groups: _gaps.dual_pgap(groups, _gaps.WITNESS_TOLERANCE),
}


@dataclass(frozen=True, eq=False)
class Witness:
    """A best h. Call it on a prediction, or an array of them: a gap's h is its correction."""

    metric: str
    value: float
    predictions: Vector = field(repr=False)  # the sample's distinct ones, increasing
    values: Vector = field(repr=False)  # h at each

    @overload
    def __call__(self, y_prob: float) -> float: ...
    @overload
    def __call__(self, y_prob: ArrayLike) -> float | Vector: ...
    def __call__(self, y_prob: ArrayLike) -> float | Vector:
        v = read_numbers("y_prob", y_prob).astype(np.float64)
        check_probabilities("y_prob", v)
        h = self._through_logits(v) if self.metric.startswith("dual_") else np.interp(v, self.predictions, self.values)
        return h if v.ndim else float(h)

    def _through_logits(self, v: Vector) -> Vector:
        from scipy.special import logit

        inner = (self.predictions > 0) & (self.predictions < 1)  # 0 and 1 are infinitely far from the rest
        h = np.interp(logit(v), logit(self.predictions[inner]), self.values[inner]) if inner.any() else 0 * v
        for end, value in zip(self.predictions[~inner], self.values[~inner], strict=True):
            h = np.where(v == end, value, h)
        return h


def witness(
    y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None, *, metric: str = "smce"
) -> Witness:
    """The h that attains smce, dual_smce, pgap or dual_pgap on this sample."""
    if metric not in _SOLVERS:
        raise InputError(f"there is no witness function for {metric!r}; choose from {', '.join(_SOLVERS)}")
    return witness_of(group(read_rows(y_true, y_prob, sample_weight)), metric)


def witness_of(groups: Groups, metric: str) -> Witness:
    value, h = _SOLVERS[metric](groups)
    return Witness(metric, value, groups.v.copy(), h)
