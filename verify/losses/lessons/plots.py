"""The figures of a loss's lesson. They are drawn in floats, and decide nothing."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..family import Family
from ..formulas import estimate
from ..proposals.curves import Array, RiskGrid, curve

CHANCES = (0.5, 0.7, 0.9)
_PREDICTIONS = np.linspace(0.002, 0.998, 499)


def _blank(xlabel: str, ylabel: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(6, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel=xlabel, ylabel=ylabel)
    axes.grid(alpha=0.25)
    return figure, axes


def _scores(loss: Family) -> Array:
    """Wide enough to show where the risk is least, or levels off."""
    risk_grid = RiskGrid(loss)
    risks = risk_grid.risks(CHANCES[-1])
    at_zero = risks[risk_grid.scores == 0][0]
    settled = np.abs(risk_grid.scores[risks <= risks.min() + 0.02 * (at_zero - risks.min())]).min()
    reach = min(2.5 * settled or 2.5, risk_grid.scores[-1])
    return np.linspace(-reach, reach, 601)


def _crop(axes: Axes, values: Array, middle: float) -> None:
    """So that a steep wall does not flatten the part that matters."""
    low, high = np.nanmin(values), np.nanmax(values)
    high = min(high, low + 4 * (middle - low)) if middle > low else high
    room = 0.06 * (high - low) or 1
    axes.set_ylim(low - room, high + room)


def margin_loss(loss: Family) -> Figure:
    figure, axes = _blank("margin u", "loss φ(u)")
    scores = _scores(loss)
    values = curve(loss.formula, {"u": scores})
    axes.axvspan(scores[0], 0, color="0.92", label="mistakes")
    axes.plot(scores, values, label="φ")
    axes.plot([scores[0], 0, 0, scores[-1]], [1, 1, 0, 0], "--", color="black", linewidth=1, label="0-1 loss")
    _crop(axes, np.append(values, [0, 1]), max(values[len(values) // 2], 0.5))
    axes.set_xlim(scores[0], scores[-1])
    axes.legend()
    return figure


def risks(loss: Family, where: Mapping[str, str]) -> Figure:
    figure, axes = _blank("score u", "conditional risk C(η, u)")
    scores = _scores(loss)
    values = curve("C(eta, u)", {"eta": np.array(CHANCES)[:, None], "u": scores}, where)
    axes.axvspan(scores[0], 0, color="0.92", label="wrong scores")
    for eta, row in zip(CHANCES, values, strict=True):
        (line,) = axes.plot(scores, row, label=f"η = {eta}")
        if eta > 0.5 and "u_star(eta)" in where:
            best = curve("u_star(eta)", {"eta": eta}, where)
            axes.plot(best, curve("C_min(eta)", {"eta": eta}, where), "o", color=line.get_color())
    _crop(axes, values, values[0, len(scores) // 2])
    axes.set_xlim(scores[0], scores[-1])
    axes.legend(fontsize=9)
    return figure


def calibration(loss: Family, formulas: Mapping[str, str], where: Mapping[str, str]) -> Figure:
    figure, axes = _blank("regret ε", "excess risk")
    regrets, risk_grid = np.linspace(0, 1, 21), RiskGrid(loss)
    wrong, best = (risk_grid.risks((1 + regrets) / 2, side).min(axis=1) for side in (True, False))
    fine = np.linspace(0, 0.9999, 400)
    for (label, formula), style in zip(formulas.items(), ("-", "--", ":"), strict=False):
        axes.plot(fine, curve(formula, {"eps": fine}, where), style, label=label)
    least = np.minimum.accumulate((wrong - best)[::-1])[::-1]
    axes.plot(regrets, least, "o", color="black", markersize=3, label="search on a grid")
    axes.legend()
    return figure


def expected_losses(where: Mapping[str, str], chances: Sequence[str]) -> Figure:
    figure, axes = _blank("prediction p", "expected loss L(p, η)")
    rows = np.array([curve("L(p, eta)", {"p": _PREDICTIONS, "eta": eta}, where) for eta in chances])
    for eta, row in zip(chances, rows, strict=True):
        (line,) = axes.plot(_PREDICTIONS, row, label=f"η = {eta}")
        truth = float(estimate(eta, {}))
        axes.plot(truth, curve("L(p, p)", {"p": truth}, where), "o", color=line.get_color())
    _crop(axes, rows, rows[:, len(_PREDICTIONS) // 2].max())
    axes.legend(fontsize=9)
    return figure


def tangent(where: Mapping[str, str], p: str, eta: str) -> Figure:
    figure, axes = _blank("probability", "Savage's function φ")
    values, line = curve("phi(p)", {"p": _PREDICTIONS}, where), "phi(p) + dual(p)*(eta - p)"
    axes.plot(_PREDICTIONS, values, label="φ")
    axes.plot(_PREDICTIONS, curve(line, {"p": p, "eta": _PREDICTIONS}, where), "--", label=f"tangent at p = {p}")
    ends = [curve(formula, {"p": p, "eta": eta}, where) for formula in (line, "phi(eta)")]
    axes.plot([float(estimate(eta, {}))] * 2, ends, "o-", color="black", markersize=3, label=f"regret at η = {eta}")
    low, high = min(np.nanmin(values), float(ends[0])), np.nanmax(values)
    room = 0.15 * (high - low) or 1
    axes.set_ylim(low - room, high + room)
    axes.legend(fontsize=9)
    return figure
