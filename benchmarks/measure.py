"""`verify measure`: its time against a bare parse, its memory, and its coverage. Exits 1 if a target is missed."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import binom

from verify import metrics
from verify.measure.uncertainty import CONFIDENCE, uncertainty

ROWS = 1_000_000
TARGET_RATIO = 40  # of whole processes: the command, over one that only parses the file
TARGET_GROWTH = 1.25  # of the bytes a row, when the rows are doubled
RUNS = int(sys.argv[1]) if sys.argv[1:] else 400
DRAWS = 199
GRID = (np.arange(2000) + 0.5) / 2000  # finer than the simulations' cells
MODELS = {  # the predictions, and the true chance of the label 1 at each
    "calibrated": (GRID, GRID),
    "slightly off": (GRID, GRID**1.1),
    "overconfident": (GRID, 0.25 + GRID / 2),
    "badly off": (GRID, GRID**4),
    "rare events": (GRID / 50, GRID / 12),
}
SIZES = ((20, False), (200, False), (200, True), (5000, False), (5000, True))  # and whether rows have weights


def write(folder: str, rows: int) -> str:
    random, path = np.random.default_rng(0), str(Path(folder, f"{rows}.csv"))
    p = random.uniform(size=rows)
    pl.DataFrame({"p": p, "y": (random.uniform(size=rows) < p**1.1).astype(int)}).write_csv(path)
    return path


def cost(*words: str) -> tuple[float, int]:
    """The seconds and the peak bytes of a Python process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *words], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {words}")
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def speed_and_memory() -> Iterator[bool]:
    with tempfile.TemporaryDirectory() as folder:
        files = [write(folder, rows) for rows in (20_000, ROWS, 2 * ROWS)]
        cost("-m", "verify", "measure", files[0])  # fills the cache of compiled code
        (_, base), (seconds, peak), (_, double_peak) = (cost("-m", "verify", "measure", file) for file in files)
        parse, _ = cost("-c", "import polars, sys; polars.read_csv(sys.argv[1])", files[1])
    print(f"{ROWS:,} rows: {seconds:.1f} s, {seconds / parse:.0f} bare parses (target: at most {TARGET_RATIO})")
    yield seconds / parse <= TARGET_RATIO
    each, double_each = (peak - base) / ROWS, (double_peak - base) / (2 * ROWS)
    print(f"bytes a row: {each:.0f}, and {double_each:.0f} with twice the rows (target: at most {TARGET_GROWTH} times)")
    yield double_each <= TARGET_GROWTH * each


def coverage(model: str, n: int, weighted: bool) -> bool:
    (predictions, chances), random = MODELS[model], np.random.default_rng(n)
    truth = metrics.smce(np.repeat([1, 0], len(GRID)), np.tile(predictions, 2), np.concatenate([chances, 1 - chances]))
    runs = []
    for _ in range(RUNS):
        at = random.integers(len(GRID), size=n)
        y = (random.uniform(size=n) < chances[at]).astype(float)
        sample = y, predictions[at], random.lognormal(size=n) if weighted else None
        smce = metrics.smce(*sample)
        found = uncertainty(smce, *sample, draws=DRAWS)
        runs.append((smce, *found.interval, found.p_value))
    estimates, low, high, p_values = np.array(runs).T
    covered, rejected = np.sum((low <= truth + 1e-12) & (truth <= high)), np.sum(p_values <= 1 - CONFIDENCE)
    radius = np.median(high - estimates) / np.quantile(np.abs(estimates - truth), CONFIDENCE)
    shares = f"{covered / RUNS:8.1%} {radius:7.2f} {rejected / RUNS:9.1%}"
    print(f"{model:14} {n:5} {'yes' if weighted else 'no':>7} {truth:7.4f} {shares}")
    keeps_level = model != "calibrated" or rejected <= binom.ppf(0.999, RUNS, 1 - CONFIDENCE)
    return bool(covered >= binom.ppf(0.001, RUNS, CONFIDENCE) and keeps_level)


met = list(speed_and_memory())
print(f"\n{RUNS:,} samples each. The radius is over the least fixed one that covers, which needs the truth.")
print("model              n weights    smCE  covered  radius  p <= 0.05")
met += [coverage(model, n, weighted) for model in MODELS for n, weighted in SIZES]
sys.exit(not all(met))
