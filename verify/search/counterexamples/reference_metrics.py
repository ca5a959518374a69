"""The metrics as random testing computes them: by the convex programs, wherever one exists."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache

from ...language.errors import InputError
from ...language.samples import Row, Sample
from ...language.tree import Call
from ...metrics._programs import PROGRAMS, Unsolved
from ...numeric.balls import NoEstimate
from ..metric_evidence.evidence import measure

# Under a root, the solvers' error in a smaller value would look like a violation.
RESOLUTION = 1e-5


@lru_cache(maxsize=8192)
def by_programs(use: Call) -> float:
    """A `Measure`. The claims in one process share what has been solved."""
    if use.head not in PROGRAMS:
        return measure(use)
    try:
        value = _solved(use.head, _as_distribution(Sample.from_tree(use.args[0])))
    except InputError:
        return measure(use)
    if value is None:
        raise NoEstimate
    return value if value > RESOLUTION else measure(use)


def _as_distribution(sample: Sample) -> Sample:
    shares, size = defaultdict[tuple[Fraction, int], Fraction](Fraction), sample.size
    for prediction, label, weight in sample.rows:
        shares[prediction, label] += weight / size
    return Sample(tuple(Row(*atom, share) for atom, share in sorted(shares.items())))


@lru_cache(maxsize=100_000)
def _solved(metric: str, sample: Sample) -> float | None:
    try:
        return PROGRAMS[metric](sample).value
    except Unsolved:
        return None
