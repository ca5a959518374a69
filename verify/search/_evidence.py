"""Estimates of the functions of samples, and evidence for the values that the checker asks about."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from ..checker._distances import Distance
from ..checker._evidence import Entry, Evidence
from ..checker._maxima import Maximum
from ..checker._outcomes import Undecided, Undefined
from ..checker._region import Region
from ..checker._resolve import resolve
from ..checker._values import sample_value
from ..language._tree import Call
from ._best_blocks import block_evidence
from ._best_functions import function_evidence
from ._estimates import Estimates, NoEstimate, NoValue


def recording(known: Sequence[Entry] = ()) -> Region:
    """A region that finds evidence when the checker asks for it, and keeps it in `metrics.entries`."""
    return Region(metrics=replace(Evidence.listed(list(known)), propose=_propose))


def _propose(problem: Maximum | Distance) -> Entry:
    try:
        return block_evidence(problem) if isinstance(problem, Distance) else function_evidence(problem, measure)
    except NoEstimate:
        raise Undecided("no evidence was found for the value of a metric") from None


@lru_cache(maxsize=50_000)
def measure(use: Call) -> float:
    region = recording()
    try:
        return float(Estimates({}).value(sample_value(use, partial(resolve, region=region), region)))
    except Undefined:
        raise NoValue from None
    except Undecided:
        raise NoEstimate from None
