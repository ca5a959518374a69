"""`verify run` on the bundled sources: from the committed reports, afresh with one worker and two, and once more."""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

MEGABYTE = 10**6
REPORTS = Path(__file__).parents[1] / "reports"


def run(folder: Path, *flags: str) -> tuple[float, float]:
    """The seconds, and the most megabytes that all its processes held at once."""
    folder.mkdir(exist_ok=True)
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "verify", "run", *flags], cwd=folder, stdout=subprocess.PIPE)
    while True:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
        with suppress(subprocess.TimeoutExpired):
            summary = process.communicate(timeout=0.25)[0].decode().splitlines()[-2]
            break
    seconds = time.perf_counter() - start
    print(f"{' '.join(flags)}: {seconds:.0f} s, {peak / MEGABYTE:.0f} MB. {summary}", flush=True)
    return seconds, peak / MEGABYTE


def files(folder: Path) -> dict[Path, bytes]:
    return {file.relative_to(folder): file.read_bytes() for file in (folder / "reports").rglob("*.*")}


def main() -> bool:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        run(root / "compiling", "--effort", "quick", "--no-cache")  # numba compiles once after an install
        shutil.copytree(REPORTS, root / "quick/reports")  # as in a fresh clone
        quick, _ = run(root / "quick", "--effort", "quick", "--jobs", "2")
        is_current = files(root / "quick") == files(REPORTS.parent)
        standard, megabytes = run(root / "two", "--jobs", "2")
        again, _ = run(root / "two", "--jobs", "2")
        alone, _ = run(root / "one", "--jobs", "1")
        is_same = files(root / "one") == files(root / "two")
    targets = {
        f"quick, from the committed reports: {quick:.0f} s (at most 60)": quick <= 60,
        "it changes no file; if it does, they are out of date: run make reports": is_current,
        f"standard: {standard:.0f} s (at most 600)": standard <= 600,
        f"memory: {megabytes:.0f} MB (under 2,000)": megabytes < 2_000,
        f"two workers against one: {alone / standard:.2f} times as fast (at least 1.6)": alone / standard >= 1.6,
        f"a second run: {standard / again:.1f} times as fast (at least 5)": standard / again >= 5,
        "the same files from one worker, and from two and the cache": is_same,
    }
    for line, is_met in targets.items():
        print(f"{'met   ' if is_met else 'MISSED'} {line}")
    return all(targets.values())


if __name__ == "__main__":
    sys.exit(not main())
