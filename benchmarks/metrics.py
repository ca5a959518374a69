"""The float metrics against a sort and against general solvers, in turns within one run.

Times are this process's CPU time, and a ratio is a median. Name some sections to run only those.
Exits 1 if a target is missed.
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import cvxpy as cp
import numpy as np
from scipy.optimize import linprog
from scipy.special import expit, logit

from verify import check, metrics

Task = Callable[[], object]
KINDS = ("calibrated", "miscalibrated", "confident", "alternating", "weighted")
SOLVER_ERROR = 1e-5  # at its default tolerances
GROWTH = 4  # a method that takes n**1.5 steps would show 10


class Figure(NamedTuple):
    what: str
    value: float
    least: float | None = None
    most: float | None = None

    @property
    def is_met(self) -> bool:
        return (self.least is None or self.value >= self.least) and (self.most is None or self.value <= self.most)

    def __str__(self) -> str:
        target = f"at most {self.most}" if self.least is None else f"at least {self.least}"
        return f"{self.what}: {self.value:,.2f} (target: {target}){'' if self.is_met else '  MISSED'}"


def draw(kind: str, n: int) -> tuple[np.ndarray, ...]:
    """Shuffled rows with distinct predictions."""
    random = np.random.default_rng(0)
    if kind == "alternating":
        ranks = random.permutation(n)
        return ranks % 2, (ranks + 0.5) / n
    y_prob = expit(random.normal(0, 4, n)) if kind == "confident" else random.random(n)
    y_true = (random.random(n) < (y_prob**2 if kind == "miscalibrated" else y_prob)).astype(int)
    return (y_true, y_prob, random.random(n)) if kind == "weighted" else (y_true, y_prob)


def timed(task: Task) -> tuple[float, object]:
    start = time.process_time()
    value = task()
    return time.process_time() - start, value


def ratio(first: Task, second: Task, rounds: int) -> float:
    return statistics.median(timed(first)[0] / timed(second)[0] for _ in range(rounds))


def speed_up(ours: Task, theirs: Task, rounds: int) -> float:
    ratios = []
    for _ in range(rounds):
        their_time, their_value = timed(theirs)
        if not np.allclose(ours(), their_value, rtol=0, atol=SOLVER_ERROR):
            raise SystemExit(f"the two disagree: {ours()} and {their_value}")
        ratios.append(their_time / statistics.median(timed(ours)[0] for _ in range(5)))  # too short to time once
    return statistics.median(ratios)


def in_sorts(n: int, rounds: int, **targets: float) -> Iterator[Figure]:
    for kind in KINDS:
        sample = draw(kind, n)
        for name, most in targets.items():
            value = ratio(partial(getattr(metrics, name), *sample), partial(sample[1].argsort, kind="stable"), rounds)
            yield Figure(f"{name}, n = {n:,}, {kind}, in stable argsorts", value, most=most)


# The peak resident size counts numba's memory too, which tracemalloc would miss. It needs a fresh process.
PEAK = """
import re, sys
from pathlib import Path
import numpy as np
from verify import metrics

def peak():
    return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])

n, random = int(sys.argv[1]), np.random.default_rng(0)
metrics.smce([0, 1], [0.2, 0.4])
y_true, y_prob, weights = random.integers(0, 2, n), random.random(n), random.random(n)
before = peak()
metrics.smce(y_true, y_prob, weights)
print((peak() - before) / n)
"""


def memory() -> Iterator[Figure]:
    if sys.platform != "linux":
        print("memory is measured on Linux only")
        return
    for n in (10**6, 10**7):
        done = subprocess.run([sys.executable, "-c", PEAK, str(n)], check=True, capture_output=True)
        yield Figure(f"smce, n = {n:,}, weighted, peak bytes a row beyond the input", float(done.stdout), most=100)


def by_cvxpy(name: str, y_true: np.ndarray, y_prob: np.ndarray, solver: str = cp.CLARABEL) -> float:
    """The chain program, with one unknown for each row."""
    order = y_prob.argsort()
    y, v, h = y_true[order], y_prob[order], cp.Variable(len(order))
    places, bound = (logit(v), 4) if name == "dual_pgap" else (v, 1)
    gain = {
        "smce": lambda: (y - v) @ h,
        "pgap": lambda: 2 * (y - v) @ h - cp.sum_squares(h),
        "dual_pgap": lambda: y @ h - cp.sum(cp.logistic(places + h)) - np.log1p(-v).sum(),
    }[name]()
    constraints = [h >= -bound, h <= bound, cp.diff(h) >= -np.diff(places), cp.diff(h) <= np.diff(places)]
    return cp.Problem(cp.Maximize(gain), constraints).solve(solver=solver) / len(order)


def solvers() -> Iterator[Figure]:
    for name, n, least, rounds in (("smce", 10**5, 500, 1), ("pgap", 10**4, 50, 3), ("dual_pgap", 10**4, 40, 3)):
        for kind in KINDS[:2]:
            sample = draw(kind, n)
            value = speed_up(partial(getattr(metrics, name), *sample), partial(by_cvxpy, name, *sample), rounds)
            yield Figure(f"{name}, n = {n:,}, {kind}, times as fast as Clarabel", value, least=least)


def growth() -> Iterator[Figure]:
    for metric in (metrics.pgap, metrics.dual_pgap):
        for kind in KINDS[:4]:
            value = ratio(partial(metric, *draw(kind, 10**6)), partial(metric, *draw(kind, 10**4)), 3) / 100
            yield Figure(
                f"{metric.__name__}, {kind}, time a row at n = 1,000,000 over that at 10,000", value, most=GROWTH
            )


def by_linprog(y_true: np.ndarray, y_prob: np.ndarray) -> float:
    order = y_prob.argsort()
    steps, gaps = np.diff(np.eye(len(order)), axis=0), np.diff(y_prob[order])
    return -linprog((y_prob - y_true)[order], np.vstack([steps, -steps]), np.tile(gaps, 2), bounds=(-1, 1)).fun / len(
        order
    )


def batches() -> Iterator[Figure]:
    samples, solved = 100_000, 200
    for n in (2, 4, 8):
        y_true, y_prob = (column.reshape(samples, n) for column in draw("calibrated", samples * n))
        value = speed_up(
            lambda y=y_true, v=y_prob: metrics.batch("smce", y, v)[:solved],
            lambda y=y_true, v=y_prob: list(map(by_linprog, y[:solved], v[:solved])),
            rounds=3,
        )
        yield Figure(f"batch of smce, n = {n}, times as fast as linprog a sample", value * samples / solved, least=200)


def certified() -> Iterator[Figure]:
    y_true, y_prob = draw("calibrated", 10**4)
    y_prob = y_prob.round(6)

    def ours() -> float:
        value, certificate = metrics.certified_smce(y_true, y_prob)
        check(certificate)
        return float(value)

    for solver in (cp.CLARABEL, cp.HIGHS):
        value = speed_up(ours, partial(by_cvxpy, "smce", y_true, y_prob, solver), 7)
        yield Figure(
            f"certified smce, n = 10,000, 6 decimals, with its check, times as fast as {solver}", value, least=3
        )


SECTIONS: dict[str, Callable[[], Iterator[Figure]]] = {
    "million": partial(in_sorts, 10**6, 5, smce=1, dual_smce=1.5, mmce=1.5, ece=1.5),
    "ten-million": partial(in_sorts, 10**7, 3, smce=1),
    **{section.__name__: section for section in (memory, solvers, growth, batches, certified)},
}


def main(names: list[str]) -> bool:
    if unknown := set(names) - SECTIONS.keys():
        raise SystemExit(f"there is no section {min(unknown)}; choose from {', '.join(SECTIONS)}")
    for name in ("smce", "dual_smce", "mmce", "ece", "pgap", "dual_pgap"):
        getattr(metrics, name)([0, 1], [0.2, 0.4])  # compiles it
    all_met = True
    for name in names or SECTIONS:
        for figure in SECTIONS[name]():
            print(figure, flush=True)
            all_met &= figure.is_met
    return all_met


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
