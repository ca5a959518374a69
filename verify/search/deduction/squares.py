"""The squares of vectors that a step needs.

A semidefinite program over the Gram matrix gives the weights of the facts at one value of the parameters. Those that
the other terms do not determine are rounded to a rational times a monomial. What then remains is a quadratic form in
the vectors, and completing its squares names them.
"""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product

from ...checker.interface.proofs import spend
from ...language.tree import Call, Node, call
from ..reals.drafts import Stuck, attempt
from .algebra import Monomial, head_of
from .multipliers import Parametric, best_weights
from .rational_functions import Quotient, solve

MAX_VECTORS = 12
MAX_FREE = 3
_DENOMINATOR = 48

Cell = tuple[int, int]


class Gram:
    def __init__(self, problem: Parametric, vectors: Sequence[Node]) -> None:
        self._problem, algebra = problem, problem.algebra
        present = {monomial for form in (problem.goal, *problem.forms) for monomial in form}

        def entry(u: Node, v: Node) -> Monomial | None:
            found = list(algebra.polynomial(Call("inner", (u, v))).items())
            return found[0][0] if len(found) == 1 and found[0][1] == 1 else None

        self.vectors = [u for u in vectors if any(entry(u, v) in present for v in vectors)][:MAX_VECTORS]
        cells = ((i, j) for j in range(len(self.vectors)) for i in range(j + 1))
        self._cells = {m: (i, j) for i, j in cells if (m := entry(self.vectors[i], self.vectors[j])) is not None}

    def squares(self, may_solve: bool, is_thorough: bool) -> Iterator[list[Node]]:
        """Lists of vectors. First for the claim alone, or with one fact, since that needs no solver."""
        problem = self._problem
        if not (self._cells and problem.samples):
            return
        sample = problem.samples[0]
        if not may_solve:
            places = [k for k, form in enumerate(problem.forms) if len(form) > 1]
            few = (
                list(each)
                for size in range(1 + 2 * is_thorough)
                for each in combinations(places, size)
                if size < 2 or len(places) < 16
            )
            for support in (*self._by_other_terms(sample), *few):
                if self._may_cancel(support):
                    with attempt():
                        yield self._completed(support, self._determined(support, {}, sample), sample)
        elif found := self._solved(sample, range(len(problem.forms))):
            yield from self._rounded(found, sample)

    def _by_other_terms(self, sample: int) -> list[list[int]]:
        """The facts that cancel the terms outside the Gram matrix."""
        problem = self._problem
        places = [k for k, form in enumerate(problem.forms) if any(m and m not in self._cells for m in form)]
        goal, *columns = (
            {m: c for m, c in problem.at(form, sample).items() if m not in self._cells}
            for form in (problem.goal, *(problem.forms[k] for k in places))
        )
        weights = best_weights(goal, columns, [problem.rows[k][1].head == "==" for k in places], [1] * len(places))
        return [] if weights is None else [[k for k, weight in zip(places, weights, strict=True) if weight]]

    def _outside(self, places: Sequence[int]) -> list[Monomial]:
        forms = (self._problem.goal, *(self._problem.forms[k] for k in places))
        return list(dict.fromkeys(m for form in forms for m in form if m and m not in self._cells))

    def _may_cancel(self, support: Sequence[int]) -> bool:
        forms = (self._problem.goal, *(self._problem.forms[k] for k in support))
        outside = self._outside(support)
        return len(outside) >= len(support) and all(sum(m in form for form in forms) > 1 for m in outside)

    def _determined(
        self, support: Sequence[int], fixed: dict[int, Quotient], sample: int, rows: Sequence[Monomial] = ()
    ) -> list[Quotient]:
        """The weights under which the terms outside the Gram matrix cancel."""
        problem, rows = self._problem, rows or self._outside(support)
        forms = [*(problem.forms[k] for k in support), problem.goal]
        numbers = [problem.at(form, sample) for form in forms]
        exact = [[problem.field.of(form.get(m, {})) for form in forms] for m in rows]
        rough = [[each.get(m, 0) for each in numbers] for m in rows]
        for place, weight in fixed.items():
            exact.append([*(Quotient.of(int(k == place)) for k in support), weight])
            rough.append([*(float(k == place) for k in support), self._value(weight, sample)])
        return solve(exact, rough, len(support))

    def _value(self, weight: Quotient, sample: int) -> float:
        return self._problem.values(self._problem.field.tree(weight))[sample]

    def _completed(self, support: Sequence[int], weights: Sequence[Quotient], sample: int) -> list[Node]:
        problem, field, size = self._problem, self._problem.field, len(self.vectors)
        if any(
            self._value(w, sample) < 0 and problem.rows[k][1].head != "=="
            for k, w in zip(support, weights, strict=True)
        ):
            raise Stuck
        matrix = [[Quotient.of(0)] * size for _ in range(size)]
        for monomial, (i, j) in self._cells.items():
            entry = field.of(problem.goal.get(monomial, {}))
            for k, weight in zip(support, weights, strict=True):
                entry = entry - weight * field.of(problem.forms[k][monomial]) if monomial in problem.forms[k] else entry
            matrix[i][j] = matrix[j][i] = entry if i == j else entry / Quotient.of(2)
        found = []
        while left := [i for i in range(size) if any(matrix[i])]:
            diagonal = {i: problem.values(field.tree(matrix[i][i])) for i in left}
            if any(values[sample] < 1e-12 for values in diagonal.values()):
                raise Stuck
            pivot = min(left, key=lambda i: (min(diagonal[i]) < 1e-12, len(matrix[i][i].top)))
            row = [entry / matrix[pivot][pivot] for entry in matrix[pivot]]
            matrix = [[matrix[i][j] - matrix[i][pivot] * row[j] for j in range(size)] for i in range(size)]
            for entry in list(row):
                row = (
                    [each * Quotient(entry.bottom, Quotient.of(1).top) for each in row]
                    if any(field.has_denominator(e) for e in row)
                    else row
                )
            found.append(
                call("+", *(Call("*", (field.tree(c), v)) for c, v in zip(row, self.vectors, strict=True) if c))
            )
        return found

    def _solved(self, sample: int, places: Sequence[int]) -> dict[int, float] | None:
        """The weights of the facts that are used, in the best bound."""
        import cvxpy
        import numpy as np

        problem, size = self._problem, len(self.vectors)
        spend(2_000 + size**4 / 5 + 20 * len(places))
        columns, goal = [problem.at(problem.forms[k], sample) for k in places], problem.at(problem.goal, sample)
        rows = [(), *self._outside(places), *self._cells]
        table = np.array([[column.get(m, 0) for column in columns] or [0] for m in rows])
        scales = np.maximum(abs(table).max(axis=0), 1e-300)
        wanted = np.array([goal.get(m, 0) for m in rows])
        if not wanted.any():
            return None
        weights, gram = cvxpy.Variable(table.shape[1]), cvxpy.Variable((size, size), PSD=True)
        rest = wanted / abs(wanted).max() - (table / scales) @ weights
        first = len(rows) - len(self._cells)
        entries = cvxpy.hstack([gram[i, j] * (1 if i == j else 2) for i, j in self._cells.values()])
        signed = [n for n, k in enumerate(places) if problem.rows[k][1].head != "=="]
        constraints = [rest[first:] == entries, rest[0] >= -1e-9, *([rest[1:first] == 0] if first > 1 else [])]
        constraints += [weights[signed] >= 0] if signed else []
        costs = 1 + np.arange(table.shape[1]) / (7 * table.shape[1])  # unequal, so that the least is at a corner
        program = cvxpy.Problem(cvxpy.Minimize(costs @ cvxpy.abs(weights) - 100 * rest[0]), constraints)
        with suppress(cvxpy.SolverError), warnings.catch_warnings(action="ignore"):
            program.solve(solver=cvxpy.CLARABEL, tol_feas=1e-10, tol_gap_abs=1e-10, tol_gap_rel=1e-10)
            if program.status in (cvxpy.OPTIMAL, cvxpy.OPTIMAL_INACCURATE):
                values = zip(places, weights.value, scales, strict=False)
                return {k: float(w * abs(wanted).max() / scale) for k, w, scale in values if abs(w) > 1e-4} | {-1: 0}
        return None

    def _rounded(self, found: dict[int, float], sample: int) -> Iterator[list[Node]]:
        support = [k for k in found if k >= 0]
        outside = self._outside(support)
        for size in range(min(len(support), MAX_FREE) + 1):
            for free in combinations(support, size):
                choices = [self._guesses(found[k], sample) for k in free]
                for guessed, rows in product(product(*choices), (outside, [*outside, ()])):
                    with attempt():
                        weights = self._determined(support, dict(zip(free, guessed, strict=True)), sample, rows)
                        pairs = zip(support, weights, strict=True)
                        if all(math.isclose(self._value(w, sample), found[k], rel_tol=0.02) for k, w in pairs):
                            yield self._completed(support, weights, sample)

    def _guesses(self, weight: float, sample: int) -> list[Quotient]:
        """A simple rational times a product of few powers of the parameters, which has this value at the sample."""
        problem, guesses = self._problem, []
        bases = [base for base in problem.bases if head_of(base) != "/"][:6]
        bases += [
            base.args[1]
            for base in problem.bases
            if isinstance(base, Call) and base.head == "/" and base.args[1] not in bases
        ][:3]
        values = [problem.values(base)[sample] for base in bases]
        for count in range(4):
            for chosen in combinations(range(len(bases)), count):
                for powers in product((1, -1, 2, -2), repeat=count):
                    scale = math.prod(values[k] ** n for k, n in zip(chosen, powers, strict=True) if values[k]) or 1
                    simple = Fraction(weight / scale).limit_denominator(_DENOMINATOR if not count else 8)
                    if (
                        simple
                        and abs(simple) <= 64
                        and math.isclose(simple, weight / scale, rel_tol=2e-3 if count else 0.02)
                    ):
                        guess = Quotient.of(simple)
                        for k, n in zip(chosen, powers, strict=True):
                            own = problem.field.of(problem.algebra.polynomial(bases[k]))
                            for _ in range(abs(n)):
                                guess = guess * own if n > 0 else guess / own
                        guesses.append(
                            (abs(float(simple) * scale / weight - 1) * 10**count * simple.denominator, guess)
                        )
        return [guess for _, guess in sorted(guesses, key=lambda pair: pair[0])[:3]]
