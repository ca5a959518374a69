"""Calibration metrics of binary predictions, in floating point, with scikit-learn's order of arguments."""

from ._batches import batch
from ._certified import CertifiedValue, certified_smce
from ._formulas import defined_metric
from ._functions import (
    binned_ece,
    brier,
    dce,
    dce_bounds,
    dual_pgap,
    dual_smce,
    ece,
    int_ce,
    log_loss,
    lower_dce,
    mean_distance,
    mmce,
    pgap,
    rate,
    size,
    smce,
)
from ._scoring import scorer
from ._witness import Witness, witness

__all__ = [
    "CertifiedValue",
    "Witness",
    "batch",
    "binned_ece",
    "brier",
    "certified_smce",
    "dce",
    "dce_bounds",
    "defined_metric",
    "dual_pgap",
    "dual_smce",
    "ece",
    "int_ce",
    "log_loss",
    "lower_dce",
    "mean_distance",
    "mmce",
    "pgap",
    "rate",
    "scorer",
    "size",
    "smce",
    "witness",
]
