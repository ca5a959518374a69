"""Efforts, seeds, workers, the cache and the cluster."""

import json
import shutil
import signal
import subprocess
import sys
import time

import pytest

from verify.papers.run import cache

pytestmark = pytest.mark.slow

# Each run of the experiment leaves a line in a file.
COUNTED = """
def counted(seed, effort):
    with open("calls.txt", "a") as calls:
        calls.write(f"{seed} {effort}\\n")
    return True
"""
EXPERIMENT = 'Experiment("counted", counted)'
TRUE = 'Claim("true", "1 + x <= exp(x)")'
FALSE = 'Claim("false", "x**2 <= x", expect="refuted")'


def calls(folder):
    return (folder / "calls.txt").read_text().splitlines()


def entries(folder):
    return sorted((folder / ".verify_cache").glob("*.entry-1"))


def report(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.*")}


def test_work_is_kept_by_code_seed_and_effort_but_not_by_title(cli, claims_file, tmp_path):
    file = claims_file(EXPERIMENT, before=COUNTED)
    for flags in ([], [], ["--seed", 3], ["--effort", "quick"], ["--seed", 3]):
        assert cli("run", file, *flags).returncode == 0
    assert "--only counted --seed 3" in (tmp_path / "reports/mine/claims.md").read_text()
    cli("run", claims_file('Experiment("counted", counted, title="New")', before=COUNTED))
    assert "New" in (tmp_path / "reports/index.md").read_text()
    assert calls(tmp_path) == ["0 standard", "3 standard", "0 quick"]
    cli("run", file, "--no-cache")
    assert cli("run", claims_file(EXPERIMENT, before=COUNTED.replace("True", "False"))).returncode == 1
    assert len(calls(tmp_path)) == 5


def test_a_changed_neighbour_or_data_file_is_noticed(cli, claims_file, tmp_path):
    (tmp_path / "helper.py").write_text("def trend():\n    return open('data.txt').read() == 'up'\n")
    (tmp_path / "data.txt").write_text("up")
    file = claims_file('Experiment("e", helper.trend)', before="import helper")
    assert cli("run", file).returncode == 0
    (tmp_path / "data.txt").write_text("down")
    assert cli("run", file).returncode == 1
    (tmp_path / "helper.py").write_text("def trend():\n    return True\n")
    assert cli("run", file).returncode == 0


def test_a_damaged_or_forged_entry_is_recomputed(cli, claims_file, tmp_path):
    file = claims_file(TRUE, FALSE, EXPERIMENT, before=COUNTED)
    cli("run", file)
    first, kept = report(tmp_path / "reports"), {entry: entry.read_bytes() for entry in entries(tmp_path)}
    assert len(kept) == 3
    for entry, content in kept.items():
        body = content.partition(b"\n")[2]
        if b'"refuted"' in body:  # with a checksum to match, so that only the checker can notice
            body = body.replace(b'"refuted"', b'"proved"')
            key = entry.stem.partition("-")[2]
            entry.write_bytes(cache.digest(key, body).encode() + b"\n" + body)
        else:
            entry.write_bytes(content.replace(b"supported", b"unknown") if b"counted" in body else content[:200])
    shutil.rmtree(tmp_path / "reports")  # or its certificates would be replayed
    assert cli("run", file).returncode == 0
    assert report(tmp_path / "reports") == first
    assert {entry: entry.read_bytes() for entry in entries(tmp_path)} == kept


def test_a_change_to_the_engine_empties_the_cache(tmp_path, monkeypatch):
    fresh = cache.JobResult(cache.Record(kind="experiment"), figure=b"\x89")
    cache.Cache(tmp_path).store("key", fresh, {})
    assert cache.Cache(tmp_path).load("key") == fresh
    monkeypatch.setattr(cache, "engine_digest", lambda: "another")
    assert cache.Cache(tmp_path).load("key") is None
    assert [file.name for file in tmp_path.iterdir()] == [".gitignore"]


def test_so_does_a_change_to_the_bundled_sources_of_a_wheel(tmp_path, monkeypatch):
    source = tmp_path / "verify/derivations/paper/figures.py"
    source.parent.mkdir(parents=True)
    source.write_text("SEEDS = 10")
    monkeypatch.setattr(cache, "engine_digest", lambda: "the same")
    monkeypatch.setattr(cache, "PACKAGE", tmp_path / "verify")
    cache.Cache(tmp_path).store("key", cache.JobResult(cache.Record(kind="experiment")), {})
    assert cache.Cache(tmp_path).load("key")
    source.write_text("SEEDS = 20")
    assert cache.Cache(tmp_path).load("key") is None


def test_a_crash_or_a_timeout_is_not_kept(cli, claims_file, tmp_path):
    items = ['Experiment("raises", lambda: 1/0)', 'Claim("slow", "sin(x) <= 1 + x**2", timeout=1e-9)']
    assert cli("run", claims_file(*items)).returncode == 1
    assert not entries(tmp_path)


def test_a_run_needs_no_cache_folder(cli, claims_file, tmp_path):
    (tmp_path / ".verify_cache").write_text("mine")
    assert cli("run", claims_file(TRUE)).returncode == 0
    assert (tmp_path / ".verify_cache").read_text() == "mine"


def test_an_interrupted_run_resumes(cli, claims_file, tmp_path):
    waits = """
def waits():
    import os, time
    open("waiting", "w").close()
    while not os.path.exists("go"):
        time.sleep(0.05)
    return True
"""
    file = claims_file(EXPERIMENT, 'Experiment("waits", waits)', TRUE, before=COUNTED + waits)
    with subprocess.Popen([sys.executable, "-m", "verify", "run", file, "--jobs", "1"], cwd=tmp_path) as process:
        while not (tmp_path / "waiting").exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert not (tmp_path / "reports").exists()
    (tmp_path / "go").touch()
    assert cli("run", file).returncode == 0
    assert len(calls(tmp_path)) == 1


def test_results_do_not_depend_on_the_workers(cli, claims_file, tmp_path):
    from distributed import LocalCluster

    draws = """
def draws(seed):
    import numpy as np
    return Outcome(True, table=[["draw"], [np.random.default_rng(seed).random()]])
"""
    items = [TRUE, FALSE, 'Experiment("draws", draws)', 'Experiment("raises", lambda: 1/0, expect="unknown")']
    command = ["run", claims_file(*items, before=draws), "--seed", 5, "--no-cache", "--out"]
    cli(*command, "one", "--jobs", 1)
    cli(*command, "three", "--jobs", 3)
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local) as cluster:
        assert cli(*command, "cluster", "--scheduler", cluster.scheduler_address).returncode == 0
        assert cluster.workers[0].state.executed_count >= 2
    assert report(tmp_path / "one") == report(tmp_path / "three") == report(tmp_path / "cluster")
    assert json.loads((tmp_path / "one/results.json").read_text())["sources"][0]["pages"][0]["items"][0]["seed"] == 5


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--effort", "fast"], "quick, standard, thorough"),
        (["--seed", "-1"], "the seed is"),
        (["--jobs", "0"], "--jobs"),
        (["--scheduler", "no-such-scheme://x"], "no Dask scheduler"),
    ],
)
def test_a_bad_option_is_named(cli, claims_file, flags, cause):
    done = cli("run", claims_file(TRUE), *flags)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert cause in done.stderr


def test_a_figures_id_selects_its_panels(cli, claims_file):
    file = claims_file(*(f'Claim("figure-{name}", "1 > 0")' for name in ("1a", "1b-loss", "12")))
    assert [claim["id"] for claim in cli("run", file, "--only", "figure-1", "--json").json["claims"]] == [
        "figure-1a",
        "figure-1b-loss",
    ]
