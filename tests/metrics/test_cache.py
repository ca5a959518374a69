"""Compiled code is kept, wherever the package is installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import verify

pytestmark = pytest.mark.slow

# One small kernel stands for all, since they share one decorator.
SCRIPT = """
import numpy
from verify.metrics._partitions import count_inputs
print(count_inputs(numpy.ones(3)), "loaded" if count_inputs.stats.cache_hits else "compiled")
"""


@pytest.fixture
def run(tmp_path):
    """Runs in a copy of the package that cannot hold a cache. A file in the way stops root too; a mode would not."""
    shutil.copytree(Path(verify.__file__).parent, tmp_path / "verify", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "verify/metrics/__pycache__").touch()
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment |= dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(tmp_path / "home"))

    def run():
        command = [sys.executable, "-c", SCRIPT]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
        return done.stdout + done.stderr

    return run


def test_a_read_only_install_uses_the_users_cache_until_any_kernel_changes(run, tmp_path):
    assert [run(), run()] == ["3.0 compiled\n", "3.0 loaded\n"]
    with (tmp_path / "verify/metrics/_sorting.py").open("a") as file:
        file.write("# changed\n")
    assert run() == "3.0 compiled\n"


def test_with_nowhere_to_write_it_still_works_and_says_what_to_set(run, tmp_path):
    (tmp_path / "home").touch()
    printed, hint = run().splitlines()
    assert (printed, "NUMBA_CACHE_DIR" in hint) == ("3.0 compiled", True)
