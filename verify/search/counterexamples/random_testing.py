"""Random testing on seeded samples, for a report; what a search for a counterexample tried, and its closest call."""

import time
from collections import Counter
from typing import Any

from ...language.functions import is_over_functions
from ...language.metric_uses import metric_calls
from ...language.statement import Statement
from ...language.tree import Symbol
from ...numeric.estimates import rounded_text
from ...numeric.simplify import length
from ..certifier import to_witness
from .falsifier import SOLVER_NOISE, Falsifier, Trial
from .vectors import VectorFalsifier

# Drawn at each effort. A few repeat, so that at least 100, 1,000 and 4,000 are distinct.
SAMPLES = {"quick": 112, "standard": 1_120, "thorough": 4_800}
OWN_METRIC_COST = 8  # a maximum over functions takes this many times as long as a built-in metric
SHARE_OF_TIMEOUT = 1 / 3
_WITH_A_PROGRAM = ("smce", "pgap", "dual_smce", "dual_pgap")


def run_random_tests(
    statement: Statement, falsifier: Falsifier | VectorFalsifier, effort: str | None, timeout: float
) -> None:
    """It only illustrates, so it stops early where it would take the time that the verdict needs."""
    end = time.monotonic() + timeout * SHARE_OF_TIMEOUT

    def has_time() -> bool:
        return time.monotonic() < end

    count = SAMPLES[effort or "standard"]
    if any(map(is_over_functions, metric_calls(statement))):
        count = max(count // OWN_METRIC_COST, SAMPLES["quick"] // 2)
    if not solved_metrics(statement):
        return falsifier.test(count, has_time)
    from .reference_metrics import by_programs  # loads cvxpy

    return falsifier.test(count, has_time, by_programs)


def solved_metrics(statement: Statement) -> list[str]:
    """Those that random testing computes in cvxpy."""
    used = {use.head for use in metric_calls(statement) if isinstance(use.args[0], Symbol)}
    return [name for name in _WITH_A_PROGRAM if name in used]


def summary(falsifier: Falsifier | VectorFalsifier) -> dict[str, Any]:
    trials, skipped = falsifier.trials, Counter(falsifier.not_evaluated)
    unlisted, families = +Counter(falsifier.unlisted), []
    for family in dict.fromkeys((*(trial.family for trial in trials), *skipped, *unlisted)):
        own = [trial for trial in trials if trial.family == family]
        ratios = [ratio for trial in own if (ratio := _ratio(trial)) is not None]
        tried = len(own) + unlisted[family]
        counts = {"tried": tried, "not_evaluated": skipped[family], "violations": sum(t.slack < 0 for t in own)}
        families.append({"family": family, **counts, "worst_ratio": rounded_text(max(ratios)) if ratios else None})
    closest = _closest([trial for trial in trials if trial.slack > -1])
    return {"tried": falsifier.tried, "families": families, "closest_call": closest and _described(closest)}


def _closest(trials: list[Trial]) -> Trial | None:
    """Of calls that are equally close, the one that is shortest to write."""
    slacks = list(map(_rounded_slack, trials))
    least = min(slacks, default=0)
    tied = (trial for trial, slack in zip(trials, slacks, strict=True) if not slack > least)
    return min(tied, key=lambda trial: sum(map(length, trial.estimates.point.values())), default=None)


def _rounded_slack(trial: Trial) -> float:
    ratio = _ratio(trial)
    return round(float(trial.slack if ratio is None else (1 - ratio) / (1 + abs(ratio))), 5)


def _ratio(trial: Trial) -> Any:
    """The side that should be smaller, over the other. A larger side near 0 is noise, and gives no ratio."""
    if not trial.relation or trial.relation.head[0] not in "<>":
        return None
    smaller, larger = map(trial.estimates.value, trial.relation.args[:: 1 if trial.relation.head[0] == "<" else -1])
    return (smaller / larger).mid() if larger > 100 * SOLVER_NOISE else None


def _described(trial: Trial) -> dict[str, Any]:
    sides = [rounded_text(trial.estimates.value(side)) for side in trial.relation.args] if trial.relation else []
    return {"point": to_witness(trial.estimates.point), "sides": sides}
