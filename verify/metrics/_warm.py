"""Importing this compiles the kernels, or loads them from the cache, so that no later call has to wait."""

from . import _small

_small.evaluate("smce", [1], [0.5], [1])  # one kernel calls all the others
_small.evaluate_batch("smce", [[1]], [[0.5]], [[1]])
