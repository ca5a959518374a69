"""One panel of a figure as an experiment: its trends under the main setting, and under each variation of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from verify import Experiment, Outcome

from .data import Array
from .repeats import SEEDS, repeat
from .sweeps import GAP, LOSS, METRICS, SMCE, TEST, TRAIN, Sweep, curve
from .trends import Trend

MAIN = "main setting"


@dataclass(frozen=True)
class Panel:
    main: Sweep
    variations: Mapping[str, Mapping[str, Any]]  # each is a change to the main setting
    trends: Sequence[Trend]

    def experiment(self, id: str, **details: Any) -> Experiment:
        about = f"{details.pop('about')}\n\nThe trends tested: {'; '.join(map(str, self.trends))}."
        return Experiment(id, self.run, about=about, **details)

    def run(self, seed: int, effort: str) -> Outcome:
        sweeps = {MAIN: self.main}
        if effort != "quick":
            sweeps |= {name: self.main.but(**changes) for name, changes in self.variations.items()}
        runs = dict(zip(sweeps, map(np.array, repeat(list(sweeps.values()), seed, SEEDS[effort])), strict=True))
        answers = {trend: [trend.holds(found) for found in runs.values()] for trend in self.trends}
        rows = [
            (str(trend), *_ends(curve(runs[MAIN], trend.part, trend.metric)), *("yes" if a else "no" for a in row))
            for trend, row in answers.items()
        ]
        return Outcome(
            all(row[0] for row in answers.values()),
            _summary(answers, len(sweeps), SEEDS[effort]),
            table=[("trend", "first", "last", *sweeps), *rows],
            figure=_draw(sweeps, runs),
        )


def _ends(values: Array) -> list[str]:
    return [f"{end.mean():.3f} ± {end.std(ddof=1):.3f}" for end in (values[:, 0], values[:, -1])]


def _summary(answers: Mapping[Trend, Sequence[bool]], settings: int, seeds: int) -> str:
    failed = [str(trend) for trend, row in answers.items() if not row[0]]
    found = f"Over {seeds} seeds, the main setting shows {len(answers) - len(failed)} of {len(answers)} trends"
    found += f"; not these: {', '.join(failed)}." if failed else "."
    if settings == 1:
        return f"{found} No other setting was tried."
    varying = sum(len(set(row)) > 1 for row in answers.values())
    complete = sum(map(all, zip(*answers.values(), strict=True)))
    return (
        f"{found} The answer depends on the setting for {varying} of them; {complete} of {settings} settings show all."
    )


def _draw(sweeps: Mapping[str, Sweep], runs: Mapping[str, Array]) -> Figure:
    main = sweeps[MAIN]
    figure = Figure(figsize=(10, 7.4))
    figure.subplots_adjust(left=0.07, right=0.81, bottom=0.07, top=0.95, wspace=0.2, hspace=0.27)
    (train, test), (gap, varied) = figure.subplots(2, 2)
    for axes, part, metrics in ((train, TRAIN, METRICS), (test, TEST, METRICS), (gap, GAP, (LOSS, SMCE))):
        for metric in metrics:
            _draw_band(axes, main.grid, curve(runs[MAIN], part, metric), metric)
    bound = main.learner.bound(np.array(main.iterations), **main.options)
    train.plot(main.grid, bound, "k--", label=main.learner.bound_name)
    shown = np.concatenate([runs[MAIN].mean(axis=0)[:, :2].ravel(), [1]])
    for axes in (train, test):
        axes.set(yscale="log", ylim=(max(shown.min() / 2, 1e-4), 3 * shown.max()))
    gap.set_ylim(bottom=0)
    part = TEST if main.root_factor else TRAIN
    for name, sweep in sweeps.items():
        style = {"color": "black", "linewidth": 2.5, "zorder": 1} if name == MAIN else {"linewidth": 1}
        varied.plot(sweep.grid, curve(runs[name], part, SMCE).mean(axis=0), label=name, **style)
    varied.set_yscale("log")
    titles = ("training set", "test set", "gap: |test − training|", f"mean {part} smCE in each setting")
    for axes, title in zip(figure.axes, titles, strict=True):
        axes.set(title=title, xscale="log", xlabel="training size n" if main.root_factor else "iterations T")
        axes.tick_params(which="minor", bottom=False)
    beside = {"loc": "upper left", "bbox_to_anchor": (1.02, 1), "frameon": False, "fontsize": 9}
    test.legend(*train.get_legend_handles_labels(), title="mean ± deviation", **beside)
    varied.legend(**beside)
    return figure


def _draw_band(axes: Axes, grid: Sequence[int], values: Array, metric: str) -> None:
    mean, deviation, colour = values.mean(axis=0), values.std(axis=0, ddof=1), f"C{METRICS.index(metric)}"
    axes.plot(grid, mean, ".-", color=colour, label=metric)
    axes.fill_between(grid, mean - deviation, mean + deviation, color=colour, alpha=0.15, linewidth=0)
