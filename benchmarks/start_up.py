"""Cold commands against bare imports, in turns within one run. Exits 1 if a target is missed."""

import compileall
import statistics
import subprocess
import sys
import time
from pathlib import Path

import verify

ROUNDS = 11
VERIFY = str(Path(sys.executable).with_name("verify"))
COMMANDS = {
    "import numpy": [sys.executable, "-c", "import numpy"],
    "import sympy": [sys.executable, "-c", "import sympy"],
    "verify --help": [VERIFY, "--help"],
    "a proof about reals": [VERIFY, "prove", "log(1 + x) <= x", "--var", "x=[0, oo)"],
    "a proof about samples": [VERIFY, "prove", "smce(S) <= ece(S)", "--var", "S=sample"],
    "one with an assumption": [VERIFY, "prove", "smce(S) <= c", "--var", "S=sample", "--assume", "ece(S) <= c"],
}
TARGETS = {
    "verify --help": ("import numpy", 3),
    "a proof about reals": ("import sympy", 1.2),
    "a proof about samples": ("import sympy", 2.5),
    "one with an assumption": ("import sympy", 2.5),
}


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


compileall.compile_dir(Path(verify.__file__).parent, quiet=1)  # as pip has done for the others
rounds = [[seconds(command) for command in COMMANDS.values()] for _ in range(ROUNDS)]
medians = dict(zip(COMMANDS, map(statistics.median, zip(*rounds, strict=True)), strict=True))
for name, (unit, target) in TARGETS.items():
    print(
        f"{name}: {1000 * medians[name]:.0f} ms, or {medians[name] / medians[unit]:.2f} times {unit} (at most {target})"
    )
sys.exit(any(medians[name] > target * medians[unit] for name, (unit, target) in TARGETS.items()))
