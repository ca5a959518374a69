"""A column's figure: its reliability diagram, and its witness function."""

import warnings

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import binom

from .. import metrics
from ..documents.png import to_png
from .measurement import Measurement
from .uncertainty import CONFIDENCE

_POINTS = 1001
_TITLE_LENGTH = 70


def figure(result: Measurement) -> bytes:
    drawing = Figure(figsize=(9, 5), layout="constrained")
    axes = drawing.subplot_mosaic([["bins", "witness"], ["shares", "witness"]], height_ratios=[4, 1])
    _draw_bins(axes["bins"], axes["shares"], result)
    _draw_witness(axes["witness"], result)
    for each in axes.values():
        each.set_xlim(-0.02, 1.02)
    for name in ("shares", "witness"):
        axes[name].set_xlabel("top-label confidence" if result.sample.classes else "prediction")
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
    diagram.plot(predicted, observed, marker="o", markersize=5, label="a bin")
    diagram.set(title="Reliability diagram", ylabel="mean label", ylim=(-0.02, 1.02))
    diagram.tick_params(labelbottom=False)
    diagram.legend(framealpha=0.9, edgecolor="none")
    lows, highs, heights = np.array([(bin.low, bin.high, bin.share) for bin in filled]).T
    shares.bar(lows, heights, highs - lows, align="edge", alpha=0.5, edgecolor="black", linewidth=0.5)
    shares.set_ylabel("share")


def _draw_witness(axes: Axes, result: Measurement) -> None:
    h = metrics.witness(*result.sample.arrays)
    v = np.unique(np.linspace(h.predictions[0], h.predictions[-1], _POINTS))
    values = np.asarray(h(v))
    axes.axhline(0, color="grey", linewidth=1)
    axes.plot(v, values, color="black", marker="o" if len(v) == 1 else "")
    for side, label in ((np.maximum, "h > 0: pushes predictions up"), (np.minimum, "h < 0: pushes them down")):
        axes.fill_between(v, side(values, 0), alpha=0.25, linewidth=0, label=label)
    axes.set(title=f"Witness function (smCE {h.value:.3g})", ylabel="h", ylim=(-1.05, 1.05))
    axes.legend(frameon=False)
