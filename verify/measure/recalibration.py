"""Cross-fitted recalibration: each row is mended by pGap's best correction on the other folds."""

from dataclasses import dataclass

import numpy as np

from .. import metrics
from ..language.errors import InputError
from ..metrics._correction import corrected
from .samples import Predictions, Vector

FOLDS = 5
_SEED = 0


@dataclass(frozen=True)
class Recalibration:
    y_prob: Vector
    before: dict[str, float]
    after: dict[str, float]


def recalibrate(sample: Predictions, are_counts: bool) -> Recalibration:
    y, p = sample.y_true, sample.y_prob
    weights = np.ones_like(p) if sample.weights is None else sample.weights
    if (weights.sum() if are_counts else np.count_nonzero(weights)) < FOLDS:
        raise InputError(f"recalibrating {sample.name!r} takes at least {FOLDS} rows, one for each fold")
    mended, after = (_by_counts if are_counts else _by_rows)(y, p, weights, np.random.default_rng(_SEED))
    return Recalibration(mended, _scores(*sample.arrays), after)


def _scores(y: Vector, p: Vector, weights: Vector | None) -> dict[str, float]:
    return {"smce": metrics.smce(y, p, weights), "brier": metrics.brier(y, p, weights)}


def _by_rows(y: Vector, p: Vector, weights: Vector, random: np.random.Generator) -> tuple[Vector, dict[str, float]]:
    folds, mended = np.zeros(len(p), np.int8), np.empty_like(p)
    folds[weights > 0] = random.permutation(np.count_nonzero(weights)) % FOLDS
    for fold in range(FOLDS):
        seen = folds != fold
        mended[~seen] = corrected(metrics.witness(y[seen], p[seen], weights[seen], metric="pgap"), p[~seen])
    return mended, _scores(y, mended, weights)


def _by_counts(y: Vector, p: Vector, counts: Vector, random: np.random.Generator) -> tuple[Vector, dict[str, float]]:
    """A row's observations are dealt among the folds, and it gets the mean of their predictions."""
    dealt = random.multinomial(counts.astype(np.int64), [1 / FOLDS] * FOLDS).T.astype(float)
    mended = np.array(
        [
            corrected(metrics.witness(y, p, counts - held, metric="pgap"), p) if (counts > held).any() else p
            for held in dealt
        ]
    )
    after = _scores(np.tile(y, FOLDS), mended.ravel(), dealt.ravel())
    return np.average(mended, axis=0, weights=dealt + (counts == 0)).clip(0, 1), after
