"""Everything that is reported about one column of predictions."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from .. import metrics
from ..language.statement import located
from ..metrics._partitions import lower_dce_and_bounds
from ..metrics._rows import read_rows
from .bins import Bin, make_bins
from .bounds import Bound, Range, bounds_on
from .direction import Direction, direction
from .options import Options
from .own_metrics import OwnMetric
from .recalibration import FOLDS, Recalibration, recalibrate
from .samples import Predictions
from .uncertainty import CONFIDENCE, DRAWS, Uncertainty, uncertainty

_METRICS = ("smce", "dual_smce", "pgap", "dual_pgap", "binned_ece", "ece", "mmce", "int_ce", "lower_dce", "dce")
_LOSSES = ("brier", "log_loss")
_NO_VALUE = "it is undefined on these rows, or too large for a float"
MAX_DISTINCT = {"dual_pgap": 2_000_000}  # the most distinct predictions at which a slow metric is computed


@dataclass(frozen=True)
class Measurement:
    sample: Predictions
    metrics: dict[str, float | None]
    omitted: dict[str, str]  # why a metric is None
    dce_bounds: Range
    uncertainty: Uncertainty
    bins: list[Bin]
    bounds: list[Bound]
    direction: Direction
    recalibration: Recalibration | None

    @property
    def own_names(self) -> list[str]:
        return [name for name in self.metrics if name not in (*_METRICS, *_LOSSES)]

    def to_json(self) -> dict[str, Any]:
        losses = {name: loss if math.isfinite(loss) else None for name, loss in self.sample.model_losses.items()}
        mended = self.recalibration
        return {
            "column": self.sample.name,
            "n": len(self.sample.y_prob),
            "dropped": self.sample.dropped,
            "reduction": "top-label" if self.sample.classes else None,
            "classes": self.sample.classes,
            "metrics": self.metrics,
            "omitted": self.omitted,
            "dce_bounds": self.dce_bounds,
            **asdict(self.uncertainty),
            "confidence": CONFIDENCE,
            "draws": DRAWS,
            "bins": list(map(asdict, self.bins)),
            "bounds": list(map(asdict, self.bounds)),
            **asdict(self.direction),
            "model_losses": losses or None,
            "recalibration": mended and {"folds": FOLDS, "before": mended.before, "after": mended.after},
        }


def measure(sample: Predictions, options: Options, own: Mapping[str, OwnMetric]) -> Measurement:
    own_values = {name: _own_value(name, metric, sample) for name, metric in own.items()}
    lower_dce, dce_bounds = lower_dce_and_bounds(read_rows(*sample.arrays))
    omitted = _omitted(sample, dce_bounds)
    values = {"lower_dce": lower_dce, "dce": dce_bounds[0]}
    values["binned_ece"] = metrics.binned_ece(*sample.arrays, bins=options.bins)
    for name in (*_METRICS, *_LOSSES):
        if name not in values and name not in omitted:
            values[name] = getattr(metrics, name)(*sample.arrays)
    omitted |= {name: _NO_VALUE for name, value in own_values.items() if not math.isfinite(value)}
    found = uncertainty(values["smce"], *sample.arrays, are_counts=options.counts)
    return Measurement(
        sample,
        {name: None if name in omitted else float((values | own_values)[name]) for name in (*_METRICS, *_LOSSES, *own)},
        omitted,
        dce_bounds,
        found,
        make_bins(sample, options),
        bounds_on({name: (value, value) for name, value in values.items()} | {"dce": dce_bounds}),
        direction(sample, options.counts, found.is_evidence),
        recalibrate(sample, options.counts) if options.recalibrate else None,
    )


def _own_value(name: str, metric: OwnMetric, sample: Predictions) -> float:
    with located(f"--where {name}"):
        return metric(*sample.arrays)


def _omitted(sample: Predictions, dce_bounds: Range) -> dict[str, str]:
    distinct = len(np.unique(sample.y_prob))
    omitted = {
        name: f"it is left out above {most:,} distinct predictions, for speed"
        for name, most in MAX_DISTINCT.items()
        if distinct > most
    }
    if dce_bounds[0] < dce_bounds[1]:
        omitted["dce"] = "only its bounds are computed at this size"
    is_opposite = (sample.y_prob == 1 - sample.y_true) & (sample.weights is None or sample.weights > 0)
    if wrong := np.count_nonzero(is_opposite):
        omitted["log_loss"] = f"it is infinite, since a prediction of exactly 0 or 1 is wrong ({wrong:,} in all)"
    return omitted
