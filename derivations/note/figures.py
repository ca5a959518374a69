"""The note's two figures. Each compares a derived formula with a search over a grid."""

import numpy as np
from matplotlib.figure import Figure
from sympy import lambdify

from verify import Outcome

from .definitions import LOSS

GRID_ERROR = 1e-4


def risk_curves() -> Outcome:
    risk = lambdify(["eta", "u"], LOSS.risk)
    best_score, least_risk = lambdify("eta", LOSS.minimiser), lambdify("eta", LOSS.minimum)
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    scores, rows = np.linspace(-1.5, 2.5, 2001), []
    axes.axvspan(scores[0], 0, color="0.92", label="wrong scores")
    for p in (0.5, 0.7, 0.8, 0.9, 0.97):
        (curve,) = axes.plot(scores, risk(p, scores), label=f"p = {p}")
        axes.plot(best_score(p), least_risk(p), "o", color=curve.get_color())
        rows.append((p, best_score(p), least_risk(p), risk(p, scores).min()))
    axes.set(xlabel="oriented score u", ylabel="conditional risk C(p, u)", xlim=scores[[0, -1]], ylim=(0, 5))
    axes.legend(loc="lower left", fontsize=9)
    return Outcome(
        all(abs(derived - on_grid) < GRID_ERROR for *_, derived, on_grid in rows),
        "The dots are the derived minima. Every curve passes through risk 2 at the score 0.",
        table=[("p", "best score", "least risk, derived", "least risk on the grid"), *rows],
        figure=figure,
    )


def calibration_curve() -> Outcome:
    risk, psi = lambdify(["eta", "u"], LOSS.risk), lambdify("eps", LOSS.psi)
    scores, chances = np.arange(-6000, 6001) / 500, np.arange(201) / 200
    risks = risk(chances[:, None], scores)
    is_wrong = scores * (2 * chances[:, None] - 1) <= 0
    excess = np.where(is_wrong, risks, np.inf).min(axis=1) - risks.min(axis=1)
    levels = np.arange(11) / 10
    brute_force = np.array([excess[abs(2 * chances - 1) >= eps - 1e-12].min() for eps in levels])
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    fine = np.linspace(0, 1, 401)
    axes.plot(fine, psi(fine), label="derived")
    axes.plot(levels, brute_force, "o", label="brute force")
    axes.set(xlabel="regret ε", ylabel="calibration function ψ(ε)")
    axes.legend()
    error = abs(brute_force - psi(levels)).max()
    return Outcome(bool(error < GRID_ERROR), f"The largest difference is {error:.1e}.", figure=figure)
