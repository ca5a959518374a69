"""A bound against training runs. A run counts only if it meets every hypothesis, and only where the bound bites."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from verify import Outcome

from .comparisons import Comparison
from .repeats import Seed, repeat

RUNS = {"quick": 1, "standard": 10, "thorough": 40}
HOLDS, VIOLATED, VACUOUS, NOT_COUNTED = "holds", "violated", "vacuous", "not counted"
_COUNTED_AS = {
    HOLDS: "within the bound",
    VIOLATED: "in violation of the bound",
    VACUOUS: "with a vacuous bound",
    NOT_COUNTED: "outside the hypotheses",
}


@dataclass(frozen=True)
class Bound:
    """An experiment's function: `compare` takes a setting and a seed."""

    compare: Callable[[Any, Seed], Comparison]
    settings: Mapping[str, Any]
    left_side: str

    def __call__(self, seed: int, effort: str) -> Outcome:
        from .plots import draw_bounds

        count = RUNS[effort]
        runs = {name: repeat(partial(self.compare, setting), seed, count) for name, setting in self.settings.items()}
        rows = [(name, *_assess(comparisons)) for name, comparisons in runs.items()]
        results = [row[1] for row in rows]
        counts = (f"{results.count(kind)} {words}" for kind, words in _COUNTED_AS.items() if kind in results)
        return Outcome(
            HOLDS in results and VIOLATED not in results,
            f"Of {len(rows)} settings, each run {'once' if count == 1 else f'{count} times'}: {', '.join(counts)}.",
            table=[("setting", "result", "runs that meet the hypotheses", "largest left side / bound", "note"), *rows],
            figure=draw_bounds(runs, self.left_side),
        )


def _assess(runs: Sequence[Comparison]) -> tuple[str, str, str, str]:
    counted = [run for run in runs if not run.unmet]
    share = f"{len(counted)} of {len(runs)}"
    if not counted:
        return NOT_COUNTED, share, "", f"not met: {', '.join(runs[0].unmet)}"
    ratios = np.concatenate([(run.left / run.bound)[run.bites | run.fails] for run in counted])
    if not ratios.size:
        return VACUOUS, share, "", f"the bound is never below {min(run.bound.min() for run in counted):.2g}"
    largest = f"{ratios.max():.3g}"
    if failures := [run.steps[run.fails][0] for run in counted if run.fails.any()]:
        return VIOLATED, share, largest, f"in {len(failures)} of them, first at T = {min(failures)}"
    biting = [run.steps[run.bites][0] for run in counted if run.bites.any()]
    return HOLDS, share, largest, f"not vacuous in {len(biting)} of them, first at T = {min(biting)}"
