"""`verify --help` against a bare `import numpy`, in turns within one run. Exits 1 if the target is missed."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

ROUNDS = 21
TARGET_RATIO = 3
COMMANDS = {
    "verify --help": [str(Path(sys.executable).with_name("verify")), "--help"],
    "import numpy": [sys.executable, "-c", "import numpy"],
}


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


rounds = [[seconds(command) for command in COMMANDS.values()] for _ in range(ROUNDS)]
medians = [statistics.median(column) for column in zip(*rounds, strict=True)]
for name, median in zip(COMMANDS, medians, strict=True):
    print(f"{name}: {1000 * median:.0f} ms")
ratio = medians[0] / medians[1]
print(f"ratio: {ratio:.2f} (target: at most {TARGET_RATIO})")
sys.exit(ratio > TARGET_RATIO)
