"""A learner's six metrics, on the training and the test set, along a grid of iterations or of sample sizes."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.random import default_rng

import verify

from .data import Array, Data, Splitter
from .repeats import Seed, repeat

SEEDS = 10  # in a set, as in the paper
TRAIN, TEST, GAP = PARTS = ("training", "test", "gap in")
LOSS, ACCURACY, GRADIENT, ECE, MMCE, SMCE = METRICS = ("loss", "accuracy", "gradient norm", "ECE", "MMCE", "smCE")


@dataclass(frozen=True)
class Learner:
    build: Callable[..., Any]  # from the iterations, a seed and the options
    bound: Callable[..., Array]  # on the training smCE, from the iterations and the options
    bound_name: str
    dtype: type


@dataclass(frozen=True)
class Sweep:
    """`grid` lists iterations T at the sample size `n`; or, with a `root_factor` c, sizes n with T = c sqrt(n)."""

    learner: Learner
    options: Mapping[str, Any]
    data: Splitter
    grid: tuple[int, ...]
    root_factor: float | None = None
    n: int = 200
    test_size: int | None = 2000  # None for as many as in training

    def but(self, **changes: Any) -> Sweep:
        """The same with other fields, or other options of the learner."""
        own = {field.name: changes.pop(field.name) for field in fields(self) if field.name in changes}
        return replace(self, options={**self.options, **changes}, **own)

    @property
    def iterations(self) -> list[int]:
        return [math.ceil(self.root_factor * math.sqrt(x)) if self.root_factor else x for x in self.grid]

    def runs(self, seed: int, seed_set: int = 0) -> Array:
        """Indexed by run, place on the grid, part and metric."""
        return np.array(repeat(self._run, seed, SEEDS, seed_set * SEEDS))

    def _run(self, seed: Seed) -> Array:
        if not self.root_factor:
            return self._measure(seed, self.n, self.iterations)
        return np.vstack([self._measure(seed, n, [T]) for n, T in zip(self.grid, self.iterations, strict=True)])

    def _measure(self, seed: Seed, n: int, steps: list[int]) -> Array:
        rng = default_rng(seed)
        model = self.learner.build(max(steps), int(rng.integers(2**32)), **self.options)
        sets = [Data(X.astype(self.learner.dtype), y) for X, y in self.data(rng, n, self.test_size or n)]
        model.fit(*sets[0])
        train, test = (np.array([metrics_of(logits, y) for logits in model.iterates(X, steps)]) for X, y in sets)
        return np.stack([train, test, abs(test - train)], axis=1)


def curve(runs: Array, part: str, metric: str) -> Array:
    """From a sweep's runs, a row for each seed."""
    return runs[:, :, PARTS.index(part), METRICS.index(metric)]


def metrics_of(logits: Array, y: Array) -> list[float]:
    p = sigmoid(logits)
    return [
        float(cross_entropy(logits, y)),
        np.mean((logits > 0) == y),
        abs(p - y).mean(),
        verify.metrics.binned_ece(y, p, bins=10),
        verify.metrics.mmce(y, p),
        verify.metrics.smce(y, p),
    ]


def dual_smces(iterates: Array, y: Array) -> Array:
    return np.array([verify.metrics.dual_smce(y, p) for p in sigmoid(iterates)])


def sigmoid(logits: Array) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))


def cross_entropy(logits: Array, y: Array) -> Array:
    """The mean along the last axis."""
    return np.asarray(np.logaddexp(0, (1 - 2 * y) * logits).mean(axis=-1))
