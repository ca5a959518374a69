import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import verify

ROOT = Path(__file__).parents[2]


def test_the_wheel_holds_every_source_file_under_verify(tmp_path):
    for name in ("verify", "derivations"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    sources = {file.relative_to(tmp_path).as_posix() for file in tmp_path.rglob("*") if file.is_file()}
    for name in ("pyproject.toml", "README.md", "pytest_calverify.py"):
        shutil.copy(ROOT / name, tmp_path)
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True, capture_output=True)
    with zipfile.ZipFile(next((tmp_path / "dist").glob("*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
        [entry_points] = [wheel.read(name) for name in wheel.namelist() if name.endswith("/entry_points.txt")]
    assert b"[pytest11]\ncalverify = pytest_calverify" in entry_points
    packed.remove("pytest_calverify.py")
    assert packed == {name if name.startswith("verify/") else f"verify/{name}" for name in sources}


def test_every_public_name_loads():
    assert [getattr(verify, name).__name__ for name in verify.__all__] == verify.__all__
