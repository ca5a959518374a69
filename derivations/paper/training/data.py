"""The paper's three data sets, and one on which the hypotheses of Theorems 4 and 6 hold."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]


class Data(NamedTuple):
    X: Array
    y: Array


Distribution = Callable[[Generator, int], Data]
Splitter = Callable[[Generator, int, int], tuple[Data, Data]]  # a training and a test set, of these sizes

SECTOR_RADIUS, SECTOR_ANGLE = 0.8, np.pi / 6


def gaussians(rng: Generator, n: int) -> Data:
    """Eqs 245 and 246."""
    y = rng.integers(2, size=n)
    means, deviations = np.array([[-1.3, -1], [1, 1.3]]), 1.2 * np.array([[1.3, 1], [1, 1.3]])
    return Data(rng.normal(means[y], deviations[y]), y)


def mirrored(rng: Generator, n: int) -> Data:
    """Eqs 247 and 248, for an even n."""
    centres = rng.normal(0.1, 0.05, size=(n // 2, 2))
    return Data(rng.normal(np.vstack([centres, -centres]), 0.01), np.repeat([0, 1], n // 2))


def sectors(rng: Generator, n: int) -> Data:
    """Each class fills the outer part of a sector of the unit disc, opposite the other's."""
    y, angles = rng.integers(2, size=n), rng.uniform(-SECTOR_ANGLE, SECTOR_ANGLE, n)
    radii = (2 * y - 1) * rng.uniform(SECTOR_RADIUS, 1, n)
    return Data(np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]), y)


def drawn_from(distribution: Distribution) -> Splitter:
    def split(rng: Generator, n: int, test_size: int) -> tuple[Data, Data]:
        for_training, for_test = rng.spawn(2)  # so that neither set changes with the other's size
        return distribution(for_training, n), distribution(for_test, test_size)

    return split


def raw_cancer(rng: Generator, n: int, test_size: int) -> tuple[Data, Data]:
    """A random split of the breast cancer data. The test set is what is left, up to its size."""
    X, y = _cancer()
    train, rest = np.split(rng.permutation(len(y)), [n])
    return Data(X[train], y[train]), Data(X[rest[:test_size]], y[rest[:test_size]])


def cancer(rng: Generator, n: int, test_size: int) -> tuple[Data, Data]:
    """The same, with each feature standardised on the training set."""
    train, test = raw_cancer(rng, n, test_size)
    mean, deviation = train.X.mean(axis=0), train.X.std(axis=0)
    return Data((train.X - mean) / deviation, train.y), Data((test.X - mean) / deviation, test.y)


def cancer_rows(rng: Generator, n: int) -> Data:
    return cancer(rng, n, 0)[0]


@cache
def _cancer() -> Data:
    from sklearn.datasets import load_breast_cancer

    return Data(*load_breast_cancer(return_X_y=True))
