import numpy as np
import pytest

from verify.metrics._groups import group
from verify.metrics._rows import read_rows

PREDICTIONS = {
    "uniform": lambda random, n: random.random(n),
    "every exponent": lambda random, n: 2.0 ** -random.uniform(0, 1080, n),
    "last bits": lambda random, n: 0.5 + random.integers(0, 300, n) * 2.0**-53,
    "clusters": lambda random, n: np.repeat(random.random(n), 25)[:n] * (1 - 1e-13 * random.random(n)),
    "decreasing": lambda random, n: np.linspace(1, 0, n),
    "signed zeros": lambda random, n: random.choice([-0.0, 0.0, 1.0], n),
}


@pytest.mark.parametrize("kind", PREDICTIONS)
@pytest.mark.parametrize("n", [1, 24, 25, 49, 1_000, 30_000])
def test_groups_are_those_that_numpy_finds(kind, n):
    random = np.random.default_rng(n)
    y_prob, y_true, weights = PREDICTIONS[kind](random, n), random.integers(0, 2, n), random.integers(1, 9, n)
    places, site = np.unique(y_prob, return_inverse=True)
    groups = group(read_rows(y_true, y_prob, weights))
    assert np.array_equal(groups.v, places)
    assert np.array_equal(groups.ones, np.bincount(site, weights * y_true))
    assert np.array_equal(groups.zeros, np.bincount(site, weights * (1 - y_true)))
