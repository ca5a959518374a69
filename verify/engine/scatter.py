"""The scatter of a claim's random samples against its envelope."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ..documents.png import to_png
from ..language.binding import replaced
from ..language.metric_uses import metric_calls
from ..language.printing import to_text
from ..language.statement import Statement
from ..language.tree import Call, Node, Symbol, relations, variables, walk
from ..numeric.balls import NoEstimate
from ..search.counterexamples.falsifier import Trial

if TYPE_CHECKING:
    from matplotlib.axes import Axes

GRID = 200
_BLUE, _RED = "#1f6fb2", "#c0392b"


def scatter(statement: Statement, trials: Sequence[Trial]) -> bytes | None:
    """One metric against the other if the claim is about just two; otherwise one side against the other."""
    from matplotlib.figure import Figure

    trials = [trial for trial in trials if trial.relation]
    if not trials:
        return None
    in_claim = set(walk(statement.claim))
    metrics = [use for use in metric_calls(statement) if use in in_claim]
    is_plane = len(metrics) == 2 and not _has_other_variables(statement.claim, metrics)
    # The gaps are quadratic in the calibration errors, and read best on the vertical axis.
    plane = sorted(metrics, key=lambda use: "gap" in to_text(use))
    figure = Figure(figsize=(5.6, 4.6), layout="constrained")
    axes = figure.subplots()
    for is_violation, colour, label in ((False, _BLUE, "holds"), (True, _RED, "fails")):
        points = []
        for trial in trials:
            with suppress(NoEstimate):
                if trial.relation and (trial.slack < 0) == is_violation:
                    trees = plane if is_plane else trial.relation.args[::-1]
                    points.append([float(trial.estimates.value(tree)) for tree in trees])
        if points:
            x, y = zip(*points, strict=True)
            axes.scatter(x, y, s=7, alpha=0.5, linewidths=0, color=colour, label=f"{label} ({len(points):,})")
    if is_plane:
        _draw_envelope(axes, statement.claim, plane)
    else:
        axes.axline((0, 0), slope=1, color="black", linewidth=1, label="the two sides are equal")
    labels = ["right side", "left side"]
    if is_plane or trials[0].relation == statement.claim:
        trees = plane if is_plane else relations(statement.claim)[0].args[::-1]
        labels = [textwrap.shorten(to_text(tree), 60) for tree in trees]
    axes.set(xlabel=labels[0], ylabel=labels[1])
    axes.set_title(textwrap.shorten(to_text(statement.written.claim), 64), fontsize=10)
    figure.legend(loc="outside lower center", ncols=3, frameon=False, markerscale=2.5, fontsize=9)
    return to_png(figure)


def _has_other_variables(tree: Node, metrics: Sequence[Node]) -> bool:
    if tree in metrics:
        return False
    return any(_has_other_variables(a, metrics) for a in tree.args) if isinstance(tree, Call) else bool(variables(tree))


def _draw_envelope(axes: Axes, claim: Node, plane: Sequence[Node]) -> None:
    import numpy as np

    from ..numeric.draws import Draws

    xs, ys = (np.linspace(0, max(limits[1], 1e-3), GRID) for limits in (axes.get_xlim(), axes.get_ylim()))
    across, up = np.meshgrid(xs, ys)
    in_the_plane = replaced(replaced(claim, plane[0], Symbol("x")), plane[1], Symbol("y"))
    try:
        slack = np.tanh(Draws({"x": across.ravel(), "y": up.ravel()}, GRID**2).slack(in_the_plane)).reshape(GRID, GRID)
    except NoEstimate:
        return
    if (slack < 0).any() and (slack > 0).any():
        axes.contourf(xs, ys, slack, levels=[-2, 0], colors=[_RED], alpha=0.08)
        axes.contour(xs, ys, slack, levels=[0], colors="black", linewidths=1)
        axes.plot([], [], color="black", linewidth=1, label="envelope (false where shaded)")
