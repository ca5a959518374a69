"""The lessons' figures all have one look."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure


def panels(*labels: tuple[str, str]) -> tuple[Figure, list[Axes]]:
    """Side by side, one for each pair of axis labels."""
    figure = Figure(figsize=(2.4 + 3.4 * len(labels), 3.8), layout="constrained")
    row = list(figure.subplots(1, len(labels), squeeze=False)[0])
    for axes, (across, up) in zip(row, labels, strict=True):
        axes.set(xlabel=across, ylabel=up)
        axes.grid(alpha=0.25)
    return figure, row
