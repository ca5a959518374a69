"""Recalibration by the h that attains a post-processing gap."""

import numpy as np

from ._compiling import Vector
from ._groups import Groups, group
from ._rows import Rows
from ._witness import Witness, witness_of

GAPS = ("pgap", "dual_pgap")
_MOST_LOGITS = 50_000  # that are fitted one by one: each Newton step costs as much as all of pgap
_LOGIT_STEP = 1e-3


def best_correction(rows: Rows, metric: str) -> Witness:
    groups = group(rows)
    return witness_of(_pooled(groups) if metric == "dual_pgap" and len(groups.v) > _MOST_LOGITS else groups, metric)


def corrected(h: Witness, y_prob: Vector) -> Vector:
    from scipy.special import expit, logit

    # Past the sample's range h is constant, which can lead out of [0, 1].
    return np.asarray(
        expit(h(y_prob) + logit(y_prob)) if h.metric == "dual_pgap" else np.clip(y_prob + h(y_prob), 0, 1)
    )


def _pooled(groups: Groups) -> Groups:
    """Predictions whose logits round to the same step are merged, at their weighted mean."""
    from scipy.special import logit

    steps = np.rint(logit(groups.v) / _LOGIT_STEP)
    starts = np.flatnonzero(np.append(True, steps[1:] != steps[:-1]))
    moments = groups.v * (groups.ones + groups.zeros)
    moment, ones, zeros = (np.add.reduceat(values, starts) for values in (moments, groups.ones, groups.zeros))
    means = np.clip(moment / (ones + zeros), groups.v[starts], np.maximum.reduceat(groups.v, starts))
    return Groups(means, ones, zeros, groups.total)
