"""Estimates of the functions of samples, and evidence for the values that the checker asks about."""

import math
from collections.abc import Sequence
from functools import lru_cache

from ...checker.interface.metrics import MAX_ENTRIES, Distance, Entry, Evidence, Maximum
from ...checker.interface.proofs import Region, resolve
from ...checker.outcomes import Undecided, Undefined
from ...language.errors import InputError
from ...language.functions import is_over_functions
from ...language.printing import to_text
from ...language.samples import Sample
from ...language.tree import ONE, Call, rational_value
from ...numeric.balls import NoEstimate, NoValue
from ...numeric.estimates import Estimates
from .best_blocks import block_evidence
from .best_functions import function_evidence

MAX_FLOAT_BINS = 10**6


class EvidenceSearch(Evidence):
    """Finds each entry when it is first asked for, and so learns which entries a certificate needs."""

    def about(self, use: Call, problem: Maximum | Distance) -> Entry:
        if not self.has(use) and len(self.entries) < MAX_ENTRIES:
            self.entries[to_text(use)] = {**_naming(use), **_propose(problem)}
        return super().about(use, problem)


def recording(known: Sequence[Entry] = ()) -> Region:
    return Region(metrics=EvidenceSearch(Evidence.listed(list(known)).entries))


def recorded(region: Region) -> list[Entry]:
    return list(region.metrics.entries.values()) if region.metrics else []


def _naming(use: Call) -> Entry:
    try:
        return {"metric": use.head, "sample": Sample.from_tree(use.args[0]).to_json()}
    except InputError:
        return {"of": to_text(use)}


def _propose(problem: Maximum | Distance) -> Entry:
    try:
        return block_evidence(problem) if isinstance(problem, Distance) else function_evidence(problem, measure)
    except NoEstimate:
        raise Undecided("no evidence was found for the value of a metric") from None


@lru_cache(maxsize=50_000)
def measure(use: Call) -> float:
    """Of a function of samples, or an extremum over functions, with no variable left in it."""
    try:
        value = _in_floats(use)
    except (InputError, Undecided):
        value = None
    if value is None:
        return _by_the_checker(use)
    if not math.isfinite(value):
        raise NoValue
    return value


def _in_floats(use: Call) -> float | None:
    from ...metrics import _formulas, _small  # loads the compiled code

    if is_over_functions(use):
        return _formulas.float_value(use, {})
    if use.head not in _small.NAMES:
        return None
    rows, bins = Sample.from_tree(use.args[0]).rows, rational_value(use.args[-1]) if use.args[1:] else ONE.value
    is_rough = use.head == "dce" and sum(row.weight for row in rows) > _small.EXACT_DCE_INPUTS
    if is_rough or bins is None or bins.denominator > 1 or not 1 <= bins <= MAX_FLOAT_BINS:
        return None
    predictions, labels, weights = zip(*rows, strict=True)
    return _small.evaluate(use.head, labels, predictions, weights, int(bins))


def _by_the_checker(use: Call) -> float:
    region = recording()
    try:
        return float(Estimates({}).value(resolve(use, region)))
    except Undefined:
        raise NoValue from None
    except (InputError, Undecided):
        raise NoEstimate from None
