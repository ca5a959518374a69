"""A bound against training runs. A run counts only if it meets every hypothesis, and only where the bound bites."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.random import SeedSequence

from verify import Outcome

from .data import Array
from .repeats import repeat

RUNS = {"quick": 1, "standard": 10, "thorough": 40}
HOLDS, VIOLATED, VACUOUS, NOT_COUNTED = "holds", "violated", "vacuous", "not counted"
ROUNDING = 1e-9


@dataclass(frozen=True)
class Comparison:
    """One run's two sides after each of `steps`. A bound that is not below `trivial` says nothing."""

    steps: Array
    left: Array
    bound: Array
    trivial: Array | float
    hypotheses: Mapping[str, Any]

    @property
    def unmet(self) -> list[str]:
        return [name for name, is_met in self.hypotheses.items() if not is_met]

    @property
    def bites(self) -> Array:
        return self.bound < self.trivial

    @property
    def fails(self) -> Array:
        return ~(self.left <= self.bound * (1 + ROUNDING))  # so that NaN fails


@dataclass(frozen=True)
class Bound:
    """An experiment's function: `compare` takes a setting and a seed."""

    compare: Callable[[Any, SeedSequence], Comparison]
    settings: Mapping[str, Any]
    left_side: str

    def __call__(self, seed: int, effort: str) -> Outcome:
        found = repeat([partial(self.compare, setting) for setting in self.settings.values()], seed, RUNS[effort])
        runs = dict(zip(self.settings, found, strict=True))
        rows = [(name, *_assess(comparisons)) for name, comparisons in runs.items()]
        results = [row[1] for row in rows]
        counts = (
            f"{kind}: {results.count(kind)}" for kind in (HOLDS, VIOLATED, VACUOUS, NOT_COUNTED) if kind in results
        )
        return Outcome(
            HOLDS in results and VIOLATED not in results,
            f"The bound in {len(rows)} settings, with {RUNS[effort]} of each run; {', '.join(counts)}.",
            table=[("setting", "result", "runs that meet the hypotheses", "largest left side / bound", "note"), *rows],
            figure=self._draw(runs),
        )

    def _draw(self, runs: Mapping[str, Sequence[Comparison]]) -> Figure:
        figure = Figure(figsize=(9, 4))
        figure.subplots_adjust(left=0.08, right=0.63, bottom=0.13, top=0.92)
        axes = figure.subplots()
        for name, comparisons in runs.items():
            for run in [run for run in comparisons if not run.unmet][:1]:
                (line,) = axes.plot(run.steps, run.left, label=name)
                axes.plot(run.steps, run.bound, "--", color=line.get_color(), linewidth=1)
        axes.set(xscale="log", yscale="log", xlabel="iterations T", ylabel=self.left_side)
        axes.tick_params(which="minor", bottom=False, left=False)
        axes.set_title("One counted run of each setting, and its bound (dashed)", fontsize=10)
        figure.legend(loc="center left", bbox_to_anchor=(0.63, 0.5), frameon=False, fontsize=9)
        return figure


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
        return VIOLATED, share, largest, f"in {len(failures)}, first at T = {min(failures)}"
    biting = [run.steps[run.bites][0] for run in counted if run.bites.any()]
    return HOLDS, share, largest, f"not vacuous in {len(biting)}, first at T = {min(biting)}"


def running_mean(values: Array) -> Array:
    """Entry T - 1 is the mean of the first T entries."""
    return np.asarray((values.cumsum(axis=0).T / np.arange(1, len(values) + 1)).T)
