"""Floats: a formula on a grid, and where a risk looks lowest. They steer and they draw, and decide nothing."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...language.tree import number
from ...numeric.arrays import ArrayEvaluator
from ...numeric.closed_forms import simplest_between
from ...numeric.estimates import Estimates
from ..family import Family
from ..formulas import estimate, expanded

Array = NDArray[np.float64]

NOISE = 1e-11  # relative
FAR = 10**30  # how far past the grid a risk is followed, if it is still falling
BRACKET = Fraction(1, 10**15)


def curve(formula: str, point: Mapping[str, Any], where: Mapping[str, str] | None = None) -> Array:
    """The values at arrays, or at constants given as text. Where there is no finite one, nan."""
    arrays = {name: float(estimate(v, {})) if isinstance(v, str) else v for name, v in point.items()}
    with np.errstate(all="ignore"):
        values = ArrayEvaluator().value(expanded(formula, where), arrays) + 0.0 * sum(arrays.values())
    return np.where(np.isfinite(values), values, np.nan)


def is_above(values: Any, floor: Any) -> Any:
    """By more than rounding could explain."""
    return values > floor + NOISE * (1 + np.abs(floor))


class RiskGrid:
    """One loss on a grid of scores, which is symmetric and holds 0."""

    def __init__(self, loss: Family) -> None:
        half = np.union1d(np.geomspace(1e-4, 1e4, 2000), np.arange(801) / 100)
        if loss.reach != "oo":
            reach = float(estimate(loss.reach, {}))
            edge = 1 - np.geomspace(1e-12, 1e-2, 200)
            half = np.union1d(half[half < reach], reach * np.append(edge, np.arange(500 + loss.is_closed) / 500))
        self.scores = np.concatenate([-half[:0:-1], half])
        self.losses = curve(loss.formula, {"u": self.scores})

    def risks(self, eta: Any, wrong: bool = False) -> Array:
        """A row for each class probability. A score that has no risk, or is not allowed, gets infinity."""
        eta = np.asarray(eta, dtype=float)[..., None]
        with np.errstate(all="ignore"):
            risks = eta * self.losses + np.where(eta < 1, (1 - eta) * self.losses[::-1], 0)
        return np.where(np.isnan(risks) | (wrong & (self.scores > 0)), np.inf, risks)


@dataclass(frozen=True)
class Bracket:
    """Two close scores with the lowest point of the risk between them, and the lesser of their risks."""

    left: Fraction
    right: Fraction
    risk: Fraction


def bracket_of_minimum(loss: Family, eta: str, wrong: bool) -> Bracket:
    risk_grid, phi = RiskGrid(loss), expanded(loss.formula)
    risks, chance = risk_grid.risks(float(estimate(eta, {})), wrong), estimate(eta, {})
    lowest = np.flatnonzero(risks == risks.min())
    index = lowest[np.abs(risk_grid.scores[lowest]).argmin()]

    def risk(score: Fraction) -> Fraction:
        ahead, behind = (Estimates({"u": number(u)}).fraction(phi) for u in (score, -score))
        return chance * ahead + (1 - chance) * behind

    allowed = risk_grid.scores[risk_grid.scores <= 0] if wrong else risk_grid.scores
    nearby = allowed[max(index - 1, 0) : index + 2]
    left, right = math.ceil(Fraction(nearby[0]) / BRACKET), math.floor(Fraction(nearby[-1]) / BRACKET)
    if loss.reach == "oo" and abs(index - len(risks) // 2) == len(risks) // 2:
        while abs(left * BRACKET) < FAR and risk(left * BRACKET) - risk(2 * left * BRACKET) > BRACKET:
            left *= 2
        right = left
    while right - left > 1:
        middle = (left + right) // 2
        is_rising = risk(middle * BRACKET + BRACKET**2) > risk(middle * BRACKET)
        left, right = (left, middle) if is_rising else (middle, right)
    return Bracket(left * BRACKET, right * BRACKET, min(risk(left * BRACKET), risk(right * BRACKET)))


def most_general(family: Family) -> Family:
    """Led by a member whose best score is inside the scores near a tie, and at their end near a certain class."""
    for position, member in enumerate(family.members if family.is_closed and family.parameters else ()):
        near_tie, near_certain = RiskGrid(family.at(member)).risks([0.51, 0.99])
        if is_above(near_tie[-1], near_tie.min()) and near_certain.argmin() == len(near_certain) - 1:
            return replace(family, leader=position)
    return family


def wrong_best_scores(family: Family, chances: list[str]) -> list[tuple[dict[str, str], str, str]]:
    """Parameters, class probabilities and wrong scores that seem to be as good as every right score."""
    found = []
    for member in family.members:
        risk_grid = RiskGrid(family.at(member))
        for eta in chances:
            risks = risk_grid.risks(float(Fraction(eta)))
            floor = risks[risk_grid.scores > 0].min()
            good = risk_grid.scores[(risk_grid.scores <= 0) & ~is_above(risks, floor)]
            if good.size:
                found.append((member, eta, _roundest(good)))
    return found


def good_score_at_a_tie(loss: Family) -> tuple[str, str] | None:
    """A score, and a bound that seems to be above its risk at a tie and below the loss of every wrong score."""
    risk_grid = RiskGrid(loss)
    risks, wrong = risk_grid.risks(0.5), risk_grid.risks(1, wrong=True)
    middle = (wrong.min() + risks.min()) / 2
    good = risk_grid.scores[(risk_grid.scores > 0) & is_above(middle, risks)]
    if not good.size:
        return None
    if not is_above(wrong[risk_grid.scores == 0][0], wrong.min()):
        return _roundest(good), "phi(0)"
    return _roundest(good), str(simplest_between(Fraction(middle), Fraction((middle + wrong.min()) / 2)))


def better_lie(family: Family) -> dict[str, str] | None:
    """Parameters, a class probability, and a prediction that seems to have a smaller expected loss than it."""
    where = {"ell(p, y)": family.formula}
    for steps, member in product((4, 10, 100, 1000), family.members):
        chances = np.arange(1, steps) / steps
        if_one, if_zero = (curve(f"ell(p, {label})", {**member, "p": chances}, where) for label in (1, 0))
        expected = np.outer(chances, if_one) + np.outer(1 - chances, if_zero)
        gains = np.where(is_above(np.diag(expected)[:, None], expected), np.diag(expected)[:, None] - expected, 0)
        if gains.any():
            eta, p = (str(Fraction(int(index) + 1, steps)) for index in np.unravel_index(gains.argmax(), gains.shape))
            return {**member, "eta": eta, "p": p}
    return None


def _roundest(scores: Array) -> str:
    decimals = (Fraction(f"{score:.12g}") for score in scores)
    return str(min(decimals, key=lambda score: (score.denominator, abs(score))))
