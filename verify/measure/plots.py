"""A column's figure: its reliability diagram, and the correction that pGap finds."""

import warnings

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import binom

from .. import metrics
from ..documents.png import to_png
from .measurement import Measurement
from .uncertainty import CONFIDENCE
from .wording import number

_POINTS = 1001
_TITLE_LENGTH = 70
_LEAST_REACH = 0.1  # of the axis, so that a small correction looks small


def figure(result: Measurement) -> bytes:
    drawing = Figure(figsize=(9, 5), layout="constrained")
    axes = drawing.subplot_mosaic([["bins", "correction"], ["shares", "correction"]], height_ratios=[4, 1])
    _draw_bins(axes["bins"], axes["shares"], result)
    _draw_correction(axes["correction"], result)
    for each in axes.values():
        each.set_xlim(-0.02, 1.02)
    for name in ("shares", "correction"):
        axes[name].set_xlabel("top-label confidence" if result.sample.classes else "prediction")
    drawing.legend(loc="outside lower center", ncols=5, frameon=False, columnspacing=1.2, handletextpad=0.5)
    title = "".join(c if c.isprintable() else " " for c in result.sample.name)
    title = title if len(title) <= _TITLE_LENGTH else title[:_TITLE_LENGTH] + "..."
    drawing.suptitle(title, parse_math=False, usetex=False)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the page's heading has the name in full
        return to_png(drawing)


def _draw_bins(diagram: Axes, shares: Axes, result: Measurement) -> None:
    filled = [bin for bin in result.bins if bin.mean_label is not None]
    predicted, observed = np.array([(bin.mean_prediction, bin.mean_label) for bin in filled]).T
    diagram.axline((0, 0), slope=1, color="grey", linewidth=1, linestyle="--", label="calibrated")
    trials = np.round([bin.effective_count for bin in filled])
    fewest, most = binom.interval(CONFIDENCE, trials, predicted.clip(0, 1))
    label = f"{CONFIDENCE:.0%} range if calibrated"
    diagram.vlines(predicted, fewest / trials, most / trials, color="grey", alpha=0.35, linewidth=4, label=label)
    lows, highs, heights = np.array([(bin.low, bin.high, bin.share) for bin in filled]).T
    diagram.plot(predicted, observed, linewidth=0.8, alpha=0.5)
    diagram.scatter(predicted, observed, 10 + 110 * heights / heights.max(), zorder=3, clip_on=False, label="a bin")
    diagram.set(
        title="Reliability diagram", ylabel="accuracy" if result.sample.classes else "mean label", ylim=(-0.02, 1.02)
    )
    diagram.tick_params(labelbottom=False)
    shares.bar(lows, heights, highs - lows, align="edge", alpha=0.5, edgecolor="black", linewidth=0.5)
    shares.set_ylabel("share")


def _draw_correction(axes: Axes, result: Measurement) -> None:
    h = metrics.witness(*result.sample.arrays, metric="pgap")
    v = np.unique(np.linspace(h.predictions[0], h.predictions[-1], _POINTS))
    values = np.asarray(h(v))
    axes.axhline(0, color="grey", linewidth=1)
    axes.plot(v, values, color="black", marker="o" if np.ptp(v) < 0.01 else "", markevery=_POINTS)
    for side, label in ((np.maximum, "too low: raise"), (np.minimum, "too high: lower")):
        axes.fill_between(v, side(values, 0), alpha=0.25, linewidth=0, label=label)
    reach = max(1.1 * np.abs(values).max(), _LEAST_REACH)
    title = f"Best smooth correction (pGap {number(h.value)})"
    axes.set(title=title, ylabel="amount to add", ylim=(-reach, reach))
