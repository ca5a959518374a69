"""The figures of the experiments."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from .comparisons import Comparison
from .data import Array
from .sweeps import GAP, GRADIENT, LOSS, METRICS, SMCE, TEST, TRAIN, Sweep, curve

_PLAIN = "{x:g}"  # typesetting powers of 10 takes longer than most runs


def draw_panel(sweeps: Mapping[str, Sweep], runs: Mapping[str, Array]) -> Figure:
    """The paper's three plots for the first setting, and a fourth that compares the settings."""
    main, main_runs = next(iter(sweeps.values())), next(iter(runs.values()))
    figure = Figure(figsize=(10, 7.4))
    figure.subplots_adjust(left=0.07, right=0.79, bottom=0.07, top=0.95, wspace=0.2, hspace=0.27)
    train, test, gap = (figure.add_subplot(2, 2, place) for place in (1, 2, 3))
    for axes, part, metrics in ((train, TRAIN, METRICS), (test, TEST, METRICS), (gap, GAP, (LOSS, SMCE))):
        for metric in metrics:
            _draw_band(axes, main.grid, curve(main_runs, part, metric), metric)
    bound = main.learner.bound(np.array(main.iterations), **main.options)
    vacuous = "throughout" if bound.min() >= 1 / 2 else "above 1/2"
    train.plot(main.grid, bound, "k--", label=f"{main.learner.bound_name}\n(vacuous {vacuous})")
    means = main_runs.mean(axis=0)[:, :2]
    for axes in (train, test):
        axes.set(yscale="log", ylim=(max(means.min() / 2, 1e-4), max(3, 1.5 * means.max(), 2 * bound.min())))
        _plain_ticks(axes.yaxis)
    gap.set_ylim(bottom=0)
    for axes, title in ((train, "training set"), (test, "test set"), (gap, "gap: |test − training|")):
        _label(axes, title, main)
    _legend(test, train, title="mean ± standard deviation")
    if len(sweeps) > 1:
        _draw_settings(figure.add_subplot(2, 2, 4), sweeps, runs)
    return figure


def draw_bounds(runs: Mapping[str, Sequence[Comparison]], left_side: str) -> Figure:
    figure = Figure(figsize=(9, 4))
    figure.subplots_adjust(left=0.09, right=0.63, bottom=0.13, top=0.92)
    axes = figure.subplots()
    for name, comparisons in runs.items():
        for run in [run for run in comparisons if not run.unmet][:1]:
            (line,) = axes.plot(run.steps, run.left, label=name)
            vacuous = np.convolve(~run.bites, [1, 1, 1])[1:-1]  # a step wider, so that the two lines meet
            for shown, style in ((run.bites, "--"), (vacuous, ":")):
                axes.plot(run.steps, np.where(shown, run.bound, np.nan), style, color=line.get_color(), linewidth=1)
    axes.plot([], [], "k--", linewidth=1, label="the bound")
    axes.plot([], [], "k:", linewidth=1, label="the bound, where it is vacuous")
    axes.set(xscale="log", yscale="log", xlabel="iterations T", ylabel=left_side)
    axes.set_title("One counted run of each setting", fontsize=10, y=1)
    _plain_ticks(axes.xaxis)
    _plain_ticks(axes.yaxis)
    _legend(axes, axes)
    return figure


def _draw_band(axes: Axes, grid: Sequence[int], values: Array, metric: str) -> None:
    mean, deviation, colour = values.mean(axis=0), values.std(axis=0, ddof=1), f"C{METRICS.index(metric)}"
    marker = "x" if metric == GRADIENT else "."  # ECE often hides this curve
    axes.plot(grid, mean, marker=marker, color=colour, label=metric)
    axes.fill_between(grid, mean - deviation, mean + deviation, color=colour, alpha=0.15, linewidth=0)


def _draw_settings(axes: Axes, sweeps: Mapping[str, Sweep], runs: Mapping[str, Array]) -> None:
    main = next(iter(sweeps.values()))
    part = TEST if main.root_factor else TRAIN
    for name, sweep in sweeps.items():
        style = {"color": "black", "linewidth": 2.5, "zorder": 1} if sweep is main else {"linewidth": 1}
        axes.plot(sweep.grid, curve(runs[name], part, SMCE).mean(axis=0), label=name, **style)
    axes.set_ylim(bottom=0)
    _label(axes, f"mean {part} smCE in each setting", main)
    _legend(axes, axes)


def _label(axes: Axes, title: str, sweep: Sweep) -> None:
    axes.set_title(title, y=1)
    axes.set(xscale="log", xlabel="training size n" if sweep.root_factor else "iterations T")
    _plain_ticks(axes.xaxis)
    if sweep.root_factor:
        axes.set_xticks(sweep.grid)


def _plain_ticks(axis: Axis) -> None:
    axis.set_major_formatter(_PLAIN)
    axis.set_minor_locator(NullLocator())


def _legend(beside: Axes, of: Axes, title: str | None = None) -> None:
    beside.legend(
        *of.get_legend_handles_labels(),
        title=title,
        loc="upper left",
        bbox_to_anchor=(1.02, 1),
        frameon=False,
        fontsize=9,
        title_fontsize=9,
    )
