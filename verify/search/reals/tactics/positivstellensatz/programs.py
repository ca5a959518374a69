"""The linear and semidefinite programs behind a combination of facts. Floats propose, and rationals confirm."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any

from flint import fmpq, fmpq_mat

from .....checker.interface.algebra import to_fraction
from .....checker.interface.proofs import spend
from ...drafts import Stuck
from .products import Polynomial, Product

_STRICT_ROW = -1
_RANK_TOLERANCE = 1e-5
_KERNEL_DENOMINATOR = 48
_SQUARE_DENOMINATOR = 256

Array = Any  # numpy.ndarray


def vanishing_sum(signed: Sequence[Product], zeros: Sequence[Product]) -> list[tuple[Fraction, Product]]:
    """Weights under which the products add up to 0, and a strict one counts. Only `zeros` may get negative ones."""
    every = [*signed, *zeros]
    columns = [product.polynomial | ({_STRICT_ROW: 1} if product.strict else {}) for product in every]
    costs = [1 + len(product.factors) for product in signed] + [0] * len(zeros)
    support = _support(columns, costs, len(signed))
    weights = support and _exact_weights([columns[index] for index in support])
    if not weights or any(weight < 0 and index < len(signed) for index, weight in zip(support, weights, strict=True)):
        raise Stuck
    return [(weight, every[index]) for index, weight in zip(support, weights, strict=True) if weight]


def _support(columns: Sequence[Polynomial], costs: Sequence[int], signed: int) -> list[int]:
    import highspy

    rows = {_STRICT_ROW: 0}
    places, entries, starts = [], [], [0]
    for column in columns:
        largest = _largest(column)
        places += [rows.setdefault(key, len(rows)) for key in column]
        entries += [float(entry / largest) for entry in column.values()]
        starts.append(len(places))
    spend(100 + len(entries) * (0.15 + len(rows) / 600))
    program = highspy.HighsLp()
    program.num_col_, program.num_row_, program.col_cost_ = len(columns), len(rows), list(map(float, costs))
    program.col_lower_ = [0.0] * signed + [-math.inf] * (len(columns) - signed)
    program.col_upper_ = [math.inf] * len(columns)
    program.row_lower_ = program.row_upper_ = [1.0] + [0.0] * (len(rows) - 1)
    program.a_matrix_.start_, program.a_matrix_.index_, program.a_matrix_.value_ = starts, places, entries
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    for option, value in (("output_flag", False), ("solver", "simplex"), ("simplex_iteration_limit", 3_000)):
        solver.setOptionValue(option, value)
    solver.passModel(program)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return []
    return [index for index, weight in enumerate(solver.getSolution().col_value) if abs(weight) > 1e-13]


def _largest(polynomial: Polynomial) -> Fraction | int:
    return max((max(entry, -entry) for entry in polynomial.values()), default=0) or 1


def _exact_weights(columns: Sequence[Polynomial]) -> list[Fraction] | None:
    columns = [*columns, {_STRICT_ROW: 1}]
    keys = {key for column in columns for key in column}
    spend(len(keys) * len(columns) / 5)
    matrix = fmpq_mat([[fmpq(*column.get(key, 0).as_integer_ratio()) for column in columns] for key in keys])
    reduced, rank = matrix.rref()
    weights = [Fraction(0)] * len(columns)
    for row in reduced.tolist()[:rank]:
        weights[next(index for index, entry in enumerate(row) if entry)] = to_fraction(row[-1])
    return None if weights[-1] else weights[:-1]


def promising_squares(
    target: Product, blocks: Sequence[tuple[Product, Sequence[Product]]], zeros: Sequence[Product]
) -> list[list[Polynomial]]:
    """Each block is a multiplier and some monomials. For each, polynomials whose squares may make up the target."""
    grams = _gram_matrices(target, blocks, zeros)
    floor = _RANK_TOLERANCE * max(gram.max() for gram in grams)
    return [
        [{key: c for m, c in zip(basis, row, strict=True) for key in m.polynomial if c} for row in _rows(gram, floor)]
        for (_, basis), gram in zip(blocks, grams, strict=True)
    ]


def _gram_matrices(
    target: Product, blocks: Sequence[tuple[Product, Sequence[Product]]], zeros: Sequence[Product]
) -> list[Array]:
    import clarabel
    import numpy as np
    from scipy import sparse

    # Clarabel takes a matrix's upper triangle by columns, with sqrt(2) off the diagonal.
    cells = [(b, i, j) for b, (_, basis) in enumerate(blocks) for j in range(len(basis)) for i in range(j + 1)]
    spend(500 + sum(len(basis) ** 4 for _, basis in blocks) / 30 + 10 * len(cells))
    columns = [(blocks[b][0] * blocks[b][1][i] * blocks[b][1][j], 1 if i == j else math.sqrt(2)) for b, i, j in cells]
    columns += [(zero, 1) for zero in zeros]
    rows = {key: index for index, key in enumerate(target.polynomial)}
    entries = [
        (scale * float(c), rows.setdefault(key, len(rows)), index)
        for index, (column, scale) in enumerate(columns)
        for key, c in column.polynomial.items()
    ]
    entries += [(-1, len(rows) + index, index) for index in range(len(cells))]
    values, *places = zip(*entries, strict=True)
    matrix = sparse.csc_matrix((values, places), shape=(len(rows) + len(cells), len(columns)))
    largest = _largest(target.polynomial)
    wanted = np.zeros(matrix.shape[0])
    wanted[: len(target.polynomial)] = [float(c / largest) for c in target.polynomial.values()]
    cones = [clarabel.ZeroConeT(len(rows)), *(clarabel.PSDTriangleConeT(len(basis)) for _, basis in blocks)]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 50, 1
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = 1e-11
    no_cost = sparse.csc_matrix((len(columns), len(columns))), np.zeros(len(columns))
    solution = clarabel.DefaultSolver(*no_cost, matrix, wanted, cones, settings).solve()
    if not solution.r_prim < 1e-6 or "Infeasible" in str(solution.status):
        raise Stuck
    grams = [np.zeros((len(basis), len(basis))) for _, basis in blocks]
    for (b, i, j), (_, scale), value in zip(cells, columns, solution.x, strict=False):
        grams[b][i, j] = grams[b][j, i] = value / scale
    return grams


def _rows(gram: Array, floor: float) -> Iterator[list[Fraction]]:
    """Rational vectors in the range of a Gram matrix. Their squares span a cone that has the matrix inside."""
    import numpy as np
    from scipy.linalg import qr

    sizes, directions = np.linalg.eigh(gram)
    span = directions[:, sizes > floor].T
    if not len(span):
        return
    # Where the claim is tight, the matrix is singular, and its range must be met exactly.
    pivots = sorted(qr(span, pivoting=True)[2][: len(span)])
    basis = np.array([_rounded(row, _KERNEL_DENOMINATOR) for row in np.linalg.solve(span[:, pivots], span)])
    yield from basis
    for first, second in combinations(basis, 2):
        yield from (first + second, first - second)
    rest = gram[np.ix_(pivots, pivots)]
    for index in range(len(pivots) - 1):
        if rest[index, index] > 0:
            row = rest[index] / rest[index, index]
            rest = rest - np.outer(rest[index], row)
            yield np.array(_rounded(row, _SQUARE_DENOMINATOR)) @ basis


def _rounded(row: Array, denominator: int) -> list[Fraction]:
    return [Fraction(float(entry)).limit_denominator(denominator) for entry in row]
