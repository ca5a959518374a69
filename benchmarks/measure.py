"""`verify measure`: its time, its memory, and the coverage of its intervals. Exits 1 if a target is missed."""

import os
import resource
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
from verify.measure.comparison import compare
from verify.measure.direction import direction
from verify.measure.samples import complete_rows
from verify.measure.uncertainty import CONFIDENCE, uncertainty

ROWS = 1_000_000
TARGET_RATIO = 40  # of whole processes: the command, over one that only parses the file
TARGET_GROWTH = 1.25  # of the bytes a row, when the rows are doubled
MANY_ROWS, TARGET_BYTES = 10_000_000, 4e9  # of address space, beyond that of a run on a small file
COLUMNS, TARGET_SECONDS = 500, 60
PARTS = ("speed", "address-space", "columns", "coverage", "comparisons")
CHOSEN = [word for word in sys.argv[1:] if word in PARTS] or PARTS
RUNS = next((int(word) for word in sys.argv[1:] if word.isdigit()), 400)
DRAWS = 199
GRID = (np.arange(2000) + 0.5) / 2000  # finer than the simulations' cells
MODELS = {  # the predictions, and the true chance of the label 1 at each
    "calibrated": (GRID, GRID),
    "slightly off": (GRID, GRID**1.1),
    "overconfident": (GRID, 0.25 + GRID / 2),
    "badly off": (GRID, GRID**4),
    "rare events": (GRID / 50, GRID / 12),
}
PAIRS = {  # two models' predictions where the true chance is GRID
    "both calibrated": (GRID, (np.floor(GRID * 4) + 0.5) / 4),
    "one slightly off": (GRID**1.1, GRID),
    "one badly off": (GRID**2, GRID),
    "both off, alike": (GRID**2, GRID**1.8),
    "off in opposite ways": (GRID**1.5, 1 - (1 - GRID) ** 1.5),
    "too bold and too timid": (GRID**2 / (GRID**2 + (1 - GRID) ** 2), 0.25 + GRID / 2),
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


def capped(file: str, cap: float) -> subprocess.CompletedProcess[str]:
    """The cap holds for the command's process and for its reader's, each."""
    return subprocess.run(
        [sys.executable, "-m", "verify", "measure", file],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (int(cap), int(cap))),
    )


def address_space() -> Iterator[bool]:
    with tempfile.TemporaryDirectory() as folder:
        small, large = (write(folder, rows) for rows in (20_000, MANY_ROWS))
        peak = "print(open('/proc/self/status').read().split('VmPeak:')[1].split()[0], file=sys.stderr)"
        script = f"import sys; from verify.cli.main import app; app(sys.argv[1:], standalone_mode=False); {peak}"
        done = subprocess.run([sys.executable, "-c", script, "measure", small], capture_output=True, check=True)
        start_up = 1024 * int(done.stderr.split()[-1])
        code = capped(large, start_up + TARGET_BYTES).returncode
        print(f"{MANY_ROWS:,} rows within {TARGET_BYTES / 1e9:g} GB beyond {start_up / 1e9:.1f} GB: exit {code}")
        yield code == 0
        for extra in (0.2e9, 0.6e9, 1.2e9, 2e9, 3e9):
            short = capped(large, start_up + extra)
            print(f"within {extra / 1e9:g} GB: exit {short.returncode}, {short.stderr.strip().replace(large, 'FILE')}")
            yield short.returncode == 0 or (short.returncode == 2 and short.stderr.count("\n") == 1)


def many_columns() -> Iterator[bool]:
    random = np.random.default_rng(0)
    chance = random.uniform(size=1000)
    models = {f"model_{at}": chance ** random.lognormal(0, 0.3) for at in range(COLUMNS)}
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "wide.csv"))
        pl.DataFrame(models | {"y": (random.uniform(size=1000) < chance).astype(int)}).write_csv(path)
        before, start = os.times(), time.perf_counter()
        lines = subprocess.check_output([sys.executable, "-m", "verify", "measure", path], text=True).splitlines()
        wall, seconds = time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])
    print(f"{COLUMNS} columns: {seconds:.0f} s of CPU, {wall:.0f} s in all (target: at most {TARGET_SECONDS} of CPU)")
    print(f"{len(lines)} lines, of at most {max(map(len, lines))} characters")
    yield seconds <= TARGET_SECONDS and len(lines) < COLUMNS + 10


def population_smce(predictions: np.ndarray, chances: np.ndarray) -> float:
    return metrics.smce(np.repeat([1, 0], len(GRID)), np.tile(predictions, 2), np.concatenate([chances, 1 - chances]))


def paired_coverage(pair: str, n: int) -> bool:
    models, random = PAIRS[pair], np.random.default_rng(n)
    smce = population_smce(models[0], GRID) - population_smce(models[1], GRID)
    brier = np.mean((models[0] - GRID) ** 2 - (models[1] - GRID) ** 2)
    covered, told = np.zeros(2), np.zeros(2)
    for _ in range(RUNS):
        at = random.integers(len(GRID), size=n)
        y = (random.uniform(size=n) < GRID[at]).astype(float)
        found = compare(*(complete_rows("", y, model[at], None) for model in models), False, DRAWS)
        low, high = np.array([found.smce.interval, found.brier.interval]).T
        covered += (low <= np.add([smce, brier], 1e-12)) & (np.add([smce, brier], -1e-12) <= high)
        told += (low > 0) | (high < 0)
    print(
        f"{pair:22} {n:5} {smce:7.4f} "
        + " ".join(f"{c / RUNS:8.1%} {t / RUNS:7.1%}" for c, t in zip(covered, told, strict=True))
    )
    return bool(covered.min() >= binom.ppf(0.001, RUNS, CONFIDENCE))


def coverage(model: str, n: int, weighted: bool) -> bool:
    (predictions, chances), random = MODELS[model], np.random.default_rng(n)
    truth = population_smce(predictions, chances)
    runs = []
    for _ in range(RUNS):
        at = random.integers(len(GRID), size=n)
        y = (random.uniform(size=n) < chances[at]).astype(float)
        sample = y, predictions[at], random.lognormal(size=n) if weighted else None
        smce = metrics.smce(*sample)
        found = uncertainty(smce, *sample, draws=DRAWS)
        lean = direction(complete_rows("", *sample), False, found.is_evidence).direction
        runs.append((smce, *found.interval, found.p_value, bool(lean)))
    estimates, low, high, p_values, leans = np.array(runs).T
    covered, rejected = np.sum((low <= truth + 1e-12) & (truth <= high)), np.sum(p_values <= 1 - CONFIDENCE)
    radius = np.median(high - estimates) / np.quantile(np.abs(estimates - truth), CONFIDENCE)
    shares = f"{covered / RUNS:8.1%} {radius:7.2f} {rejected / RUNS:9.1%} {leans.mean():10.1%}"
    print(f"{model:14} {n:5} {'yes' if weighted else 'no':>7} {truth:7.4f} {shares}")
    keeps_level = model != "calibrated" or max(rejected, leans.sum()) <= binom.ppf(0.999, RUNS, 1 - CONFIDENCE)
    return bool(covered >= binom.ppf(0.001, RUNS, CONFIDENCE) and keeps_level)


met: list[bool] = []
if "speed" in CHOSEN:
    met += speed_and_memory()
if "address-space" in CHOSEN and sys.platform == "linux":
    met += address_space()
if "columns" in CHOSEN:
    met += many_columns()
if "coverage" in CHOSEN:
    print(f"\n{RUNS:,} samples each. The radius is over the least fixed one that covers, which needs the truth.")
    print("model              n weights    smCE  covered  radius  p <= 0.05  direction")
    met += [coverage(model, n, weighted) for model in MODELS for n, weighted in SIZES]
if "comparisons" in CHOSEN:
    print("\npair                       n    smCE  covered    told  (Brier) covered, told")
    met += [paired_coverage(pair, n) for pair in PAIRS for n in (50, 500, 5000)]
sys.exit(not all(met))
