"""Axis-aligned regression trees that follow residuals: a greedy one, and the best of a given depth.

A tree is an array with a row for each node, in preorder. The rows that reach a node are held as `order`, which
lists them once for each feature, sorted by that feature; so the data is sorted once for all the trees of a run.
"""

import numpy as np

from ..metrics._compiling import kernel
from ._base import Floats, Indices

FEATURE, THRESHOLD, TO_RIGHT, VALUE = range(4)  # a leaf has TO_RIGHT = 0

Nodes = list[tuple[float, float, float, float]]


@kernel
def tree_values(tree: Floats, X: Floats) -> Floats:
    values = np.empty(len(X))
    for row in range(len(X)):
        node = 0
        while tree[node, TO_RIGHT]:
            node += 1 if X[row, int(tree[node, FEATURE])] <= tree[node, THRESHOLD] else int(tree[node, TO_RIGHT])
        values[row] = tree[node, VALUE]
    return values


@kernel
def greedy_tree(X: Floats, residuals: Floats, order: Indices, depth: int, by_squares: bool, signs: bool) -> Floats:
    """Takes the best single split at each node. A leaf holds its mean residual, or with `signs` the sign of that."""
    tree = np.zeros((2 * len(X), 4))
    size = 0
    waiting = [(order, depth, -1)]
    while waiting:
        order, depth, parent = waiting.pop()
        if parent >= 0:
            tree[parent, TO_RIGHT] = size - parent
        total, least, most = _summary(residuals, order)
        feature, count = 0, 0
        if depth and (least < 0 < most if signs else least < most):
            _, feature, count = _best_split(X, residuals, order, by_squares)
        if count:
            tree[size, FEATURE], tree[size, THRESHOLD] = feature, _threshold(X, order, feature, count)
            left, right = _divide(X, order, feature, count)
            waiting.append((right, depth - 1, size))
            waiting.append((left, depth - 1, -1))
        else:
            tree[size, VALUE] = np.sign(total) if signs else total / order.shape[1]
        size += 1
    return tree[:size].copy()


def exact_tree(X: Floats, residuals: Floats, order: Indices, depth: int) -> Floats:
    """Of all trees of this depth with leaves in [-1, 1], one with the largest sum of leaf times residual."""
    return np.array(_best_nodes(X, residuals, order, depth)[1])


def _best_nodes(X: Floats, residuals: Floats, order: Indices, depth: int) -> tuple[float, Nodes]:
    total, least, most = _summary(residuals, order)
    best, nodes = abs(total), [(0.0, 0.0, 0.0, float(np.sign(total)))]
    if depth == 0 or not least < 0 < most:
        return best, nodes
    for feature, count in _splits_to_try(X, residuals, order, depth):
        (left, left_nodes), (right, right_nodes) = (
            _best_nodes(X, residuals, side, depth - 1) for side in _divide(X, order, feature, count)
        )
        if left + right > best:
            root = (feature, _threshold(X, order, feature, count), 1 + len(left_nodes), 0.0)
            best, nodes = left + right, [root, *left_nodes, *right_nodes]
    return best, nodes


def _splits_to_try(X: Floats, residuals: Floats, order: Indices, depth: int) -> list[tuple[int, int]]:
    """Every split, as its feature and the count on its left; in the last two levels, only the best."""
    if depth > 2:
        rises = np.diff(np.take_along_axis(X.T, order, axis=1)) > 0
        return [(feature, place + 1) for feature, place in np.argwhere(rises).tolist()]
    _, feature, count = _best_split(X, residuals, order, False) if depth == 1 else _best_root(X, residuals, order)
    return [(feature, count)] if count else []


@kernel
def _best_root(X: Floats, residuals: Floats, order: Indices) -> tuple[float, int, int]:
    """Like `_best_split`, when each side may be split once more."""
    best = (-1.0, 0, 0)
    for feature in range(len(order)):
        for count in range(1, order.shape[1]):
            if X[order[feature, count - 1], feature] < X[order[feature, count], feature]:
                left, right = _divide(X, order, feature, count)
                score = _best_split(X, residuals, left, False)[0] + _best_split(X, residuals, right, False)[0]
                if score > best[0]:
                    best = (score, feature, count)
    return best


@kernel
def _best_split(X: Floats, residuals: Floats, order: Indices, by_squares: bool) -> tuple[float, int, int]:
    """The score, the feature and the count on the left, which is 0 if all the rows are the same point."""
    size, total = order.shape[1], _summary(residuals, order)[0]
    best = (total**2 / size if by_squares else abs(total), 0, 0)
    for feature in range(len(order)):
        left = 0.0
        for count in range(1, size):
            last = order[feature, count - 1]
            left += residuals[last]
            right = total - left
            score = left**2 / count + right**2 / (size - count) if by_squares else abs(left) + abs(right)
            # A split that gains nothing still beats none, since the next level may gain from it.
            if (score > best[0] or not best[2]) and X[last, feature] < X[order[feature, count], feature]:
                best = (score, feature, count)
    return best


@kernel
def _summary(residuals: Floats, order: Indices) -> tuple[float, float, float]:
    total, least, most = 0.0, np.inf, -np.inf
    for row in order[0]:
        total, least, most = total + residuals[row], min(least, residuals[row]), max(most, residuals[row])
    return total, least, most


@kernel
def _threshold(X: Floats, order: Indices, feature: int, count: int) -> float:
    below, above = X[order[feature, count - 1], feature], X[order[feature, count], feature]
    middle = below / 2 + above / 2
    return float(middle if below <= middle < above else below)  # neighbouring floats have nothing between them


@kernel
def _divide(X: Floats, order: Indices, feature: int, count: int) -> tuple[Indices, Indices]:
    cut = X[order[feature, count - 1], feature]
    left = np.empty((len(order), count), np.intp)
    right = np.empty((len(order), order.shape[1] - count), np.intp)
    for column in range(len(order)):
        filled = 0
        for place in range(order.shape[1]):
            row = order[column, place]
            if X[row, feature] <= cut:
                left[column, filled] = row
                filled += 1
            else:
                right[column, place - filled] = row
    return left, right
