"""L1 gradient boosting: the Frank-Wolfe method over the convex hull of bounded trees."""

import math

import numpy as np
from scipy.special import expit

from ..language.errors import InputError, TooLarge
from ._base import (
    Floats,
    Indices,
    IterativeClassifier,
    require_choice,
    require_count,
    require_finite,
    require_number,
    require_room,
)
from ._trees import VALUE, exact_tree, greedy_tree, tree_values

ORACLES = ("greedy", "greedy_correlation", "least_squares", "exact")
MAX_EXACT_WORK = 10**8
RESIDUAL_BITS = 40


class L1BoostingClassifier(IterativeClassifier):
    """From g = 0, step t moves g a share 1/(t + step_offset) of the way to a tree with leaves in [-bound, bound].

    `oracle` chooses that tree, to correlate with the residuals y - sigmoid(g):

    - "exact": the best of all trees of depth `max_depth`. For small problems.
    - "greedy": splits that reduce the squared error, as in CART, and leaves of -bound or bound.
    - "greedy_correlation": the same leaves, and splits that each raise the correlation most.
    - "least_squares": CART's splits, and leaves that hold the mean residual.

    After `fit`, `gaps_[t]` is the mean of (y - sigmoid(g)) (tree - g) at step t. With the exact oracle that is the
    Frank-Wolfe gap, which bounds the excess loss. With another it is at most that gap, and may be negative.
    """

    def __init__(
        self,
        n_iter: int = 100,
        *,
        max_depth: int = 3,
        bound: float = 2.0,
        oracle: str = "greedy",
        step_offset: float = 2.0,
    ) -> None:
        self.n_iter = n_iter
        self.max_depth = max_depth
        self.bound = bound
        self.oracle = oracle
        self.step_offset = step_offset

    def _train(self, X: Floats, y: Floats) -> None:
        self._check_settings(X)
        order = np.ascontiguousarray(np.argsort(X, axis=0, kind="stable").T)
        shares = 1 / (np.arange(self.n_iter) + self.step_offset)
        logits, gaps, trees = np.zeros(len(y)), [], []
        for share in shares:
            residuals = y * expit(-logits) - (1 - y) * expit(logits)  # 1 - expit(g) would round to 0
            trees.append(self._tree(X, _rounded(residuals), order))
            direction = tree_values(trees[-1], X) - logits
            gaps.append(residuals @ direction / len(y))
            logits += share * direction
        require_finite(logits, "lower bound")
        self._trees, self._shares, self.gaps_ = trees, shares, np.array(gaps)

    def _check_settings(self, X: Floats) -> None:
        require_count("max_depth", self.max_depth)
        require_number("bound", self.bound)
        require_number("step_offset", self.step_offset)
        require_choice("oracle", self.oracle, ORACLES)
        if self.step_offset < 1:
            raise InputError(f"step_offset must be at least 1, or the first step passes its tree: {self.step_offset}")
        levels = min(self.max_depth, len(X) - 1)
        leaves = min(2 ** min(int(levels), 62), len(X))
        require_room(int(self.n_iter) * 8 * leaves, "lower n_iter or max_depth")  # 2 nodes a leaf, 4 numbers a node
        if self.oracle == "exact" and levels * math.log(X.size) > math.log(MAX_EXACT_WORK):
            raise TooLarge(
                f"the exact oracle needs (rows * features)**max_depth <= {MAX_EXACT_WORK:,}, and here that is "
                f"{X.size}**{self.max_depth}: lower max_depth, or use oracle='greedy'"
            )

    def _tree(self, X: Floats, residuals: Floats, order: Indices) -> Floats:
        depth, signs = min(int(self.max_depth), len(X)), self.oracle != "least_squares"
        if self.oracle == "exact":
            tree = exact_tree(X, residuals, order, depth)
        else:
            tree = greedy_tree(X, residuals, order, depth, self.oracle != "greedy_correlation", signs)
        tree[:, VALUE] = tree[:, VALUE] * self.bound if signs else tree[:, VALUE].clip(-self.bound, self.bound)
        return tree

    def _logits(self, X: Floats, steps: Indices) -> Floats:
        logits, rows, done = np.zeros(len(X)), np.empty((len(steps), len(X))), 0
        for row, step in enumerate(steps):
            for tree, share in zip(self._trees[done:step], self._shares[done:step], strict=True):
                logits += share * (tree_values(tree, X) - logits)
            rows[row], done = logits, step
        return rows


def _rounded(residuals: Floats) -> Floats:
    """Without the last bits, which differ between processors and would decide ties between splits."""
    fractions, exponents = np.frexp(residuals)
    return np.asarray(np.ldexp(np.rint(fractions * 2.0**RESIDUAL_BITS), exponents - RESIDUAL_BITS))
