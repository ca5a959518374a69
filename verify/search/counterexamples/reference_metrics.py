"""The metrics as random testing computes them: by the convex programs, wherever one exists."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache

from ...language.errors import InputError
from ...language.samples import Row, Sample
from ...language.tree import Call, Node
from ...metrics._programs import PROGRAMS, Unsolved
from ...numeric.balls import NoEstimate
from ...numeric.solved_programs import KNOWN, key_of
from ..metric_evidence.evidence import measure

# Under a root, the solvers' error in a smaller value would look like a violation.
RESOLUTION = 1e-5


def by_programs(use: Call) -> float:
    """A `Measure`."""
    if use.head not in PROGRAMS:
        return measure(use)
    try:
        value = _solved(use.head, _as_distribution(use.args[0]))
    except InputError:
        return measure(use)
    if value is None:
        raise NoEstimate
    return value if value > RESOLUTION else measure(use)


@lru_cache(maxsize=4096)
def _as_distribution(literal: Node) -> Sample:
    sample = Sample.from_tree(literal)
    shares, size = defaultdict[tuple[Fraction, int], Fraction](Fraction), sample.size
    for prediction, label, weight in sample.rows:
        shares[prediction, label] += weight / size
    return Sample(tuple(Row(*atom, share) for atom, share in sorted(shares.items())))


def _solved(metric: str, sample: Sample) -> float | None:
    if (key := key_of(metric, sample)) not in KNOWN:
        try:
            KNOWN[key] = PROGRAMS[metric](sample).value
        except Unsolved:
            KNOWN[key] = None
    return KNOWN[key]
