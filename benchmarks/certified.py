"""Certified smce on decimal input, check included, against the chain LP in floats. The target is a ratio of 3."""

import statistics
import time
from collections.abc import Callable
from functools import partial

import cvxpy as cp
import numpy as np

import verify

ROWS, DECIMALS, REPEATS, TARGET = 10_000, 6, 7, 3


def timed(task: Callable[[], float]) -> tuple[float, float]:
    start = time.perf_counter()
    return task(), time.perf_counter() - start


def main() -> None:
    random = np.random.default_rng(0)
    y_prob = random.random(ROWS).round(DECIMALS)
    y_true = (random.random(ROWS) < y_prob).astype(int)

    def certified() -> float:
        value, certificate = verify.metrics.certified_smce(y_true, y_prob)
        verify.check(certificate)
        return float(value)

    def program(solver: str) -> float:
        places, site = np.unique(y_prob, return_inverse=True)
        h, gaps = cp.Variable(len(places)), np.diff(places)
        gain = np.bincount(site, y_true - y_prob) @ h
        problem = cp.Problem(cp.Maximize(gain), [h >= -1, h <= 1, cp.diff(h) >= -gaps, cp.diff(h) <= gaps])
        return float(problem.solve(solver=solver)) / ROWS

    for solver in (cp.CLARABEL, cp.HIGHS):
        ratios = []
        for _ in range(REPEATS):
            (exact, ours), (rough, theirs) = timed(certified), timed(partial(program, solver))
            if abs(exact - rough) > 1e-6:
                raise SystemExit(f"the two disagree: {exact} and {rough}")
            ratios.append(theirs / ours)
        ratio = statistics.median(ratios)
        print(f"certified smce at n = {ROWS:,}: {ratio:.1f} times as fast as {solver} (the target is {TARGET})")


if __name__ == "__main__":
    main()
