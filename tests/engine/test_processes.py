"""Runs, threads and child processes that overlap, and what is left when one is killed or fails."""

import errno
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import cvxpy
import flint
import psutil
import pytest

import verify
from verify.cli import main
from verify.documents.own_files import OwnFiles
from verify.engine import proving
from verify.engine.arguments import make_request
from verify.engine.worker import Worker, Workers
from verify.metrics import _programs

pytestmark = pytest.mark.slow

posix = pytest.mark.skipif(os.name != "posix", reason="it needs process groups and file locks")
PATIENCE = 120  # seconds; only a failing test waits that long
SLOW = "iterate(s + sin(s + t) for s, t in steps(x, 90000)) <= 10**6"

SPAWNS = """
import os, pathlib, subprocess, sys
def spawns():
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    pathlib.Path("ids.new").write_text(f"{os.getpid()} {child.pid}")
    os.rename("ids.new", "ids")
    return sum(range(10**13)) > 0  # one native call, during which no thread of the worker runs
"""


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def has_ended(id):
    try:
        return psutil.Process(id).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def started(folder, *words):
    return subprocess.Popen([sys.executable, "-m", "verify", *words], cwd=folder, stdout=subprocess.DEVNULL)


@posix
@pytest.mark.parametrize("ending", ["timeout", "SIGINT", "SIGHUP", "SIGKILL"])
def test_an_experiment_and_its_children_end_with_the_run(claims_file, tmp_path, ending):
    file = claims_file(f'Experiment("a", spawns, timeout={2 if ending == "timeout" else 600})', before=SPAWNS)
    with started(tmp_path, "run", file) as run:
        assert eventually((tmp_path / "ids").exists)
        if ending != "timeout":
            run.send_signal(getattr(signal, ending))
    assert eventually(lambda: all(has_ended(int(id)) for id in (tmp_path / "ids").read_text().split()))


@posix
def test_runs_that_end_together_keep_each_others_sources(claims_file, tmp_path):
    with OwnFiles(tmp_path / "reports").locked():
        runs = [started(tmp_path, "run", claims_file('Claim("a", "1 > 0")', name=f"{name}.py")) for name in "bc"]
        assert eventually(lambda: list(tmp_path.glob(".verify_cache/*-*.entry-1")))
        time.sleep(1)
        assert not (tmp_path / "reports/results.json").exists()
    assert [run.wait() for run in runs] == [0, 0]
    assert {source["id"] for source in json.loads((tmp_path / "reports/results.json").read_text())["sources"]} == {
        *"bc"
    }


@posix
def test_a_run_clears_what_a_killed_one_staged_and_nothing_else(cli, claims_file, tmp_path):
    for path in (".staging-abcdefgh/0", ".staging-ofmyown1/notes.txt"):
        (tmp_path / "reports" / path).parent.mkdir(parents=True)
        (tmp_path / "reports" / path).touch()
    cli("run", claims_file('Claim("a", "1 > 0")'))
    assert [folder.name for folder in tmp_path.glob("reports/.*")] == [".staging-ofmyown1"]


def test_threads_check_certificates_side_by_side():
    rows = (Path(__file__).parents[1] / "data/version-1-every-rule/reports.jsonl").read_bytes().splitlines()
    certificates = [json.loads(row)["certificate"] for row in rows[-40:]]
    certificates += [verify.prove("x*exp(x) <= 1", {"x": "[0, 2]"}, ["x**3 + sin(x) <= 0.7"]).certificate] * 20
    before, interval = (flint.ctx.prec, flint.ctx.cap), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as threads:
            verdicts = list(threads.map(verify.check, certificates))
    finally:
        sys.setswitchinterval(interval)
    assert verdicts == [certificate["verdict"] for certificate in certificates]
    assert (flint.ctx.prec, flint.ctx.cap) == before


def test_a_thread_does_not_wait_for_anothers_job(tmp_path):
    workers, first, second = Workers(), tmp_path / "first", tmp_path / "second"

    def until_the_second_has_run():
        first.touch()
        while not second.exists():
            time.sleep(0.02)

    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(workers.run, until_the_second_has_run, PATIENCE)
        assert eventually(first.exists)
        assert workers.run(lambda: second.touch() or 7, PATIENCE) == 7
        assert waiting.result() is None


def test_a_timeout_says_what_was_tried_and_leaves_time_for_the_easy_links():
    result = verify.prove(f"{SLOW} <= y", assume=["10**6 <= y"], timeout=1)
    assert result.reason.startswith("It timed out after 1 s. It was trying simple points, after setting up")
    assert [link["verdict"] for link in result.links] == ["unknown", "proved"]


def ended(monkeypatch, capsys, *words):
    monkeypatch.setattr(sys, "argv", ["verify", *map(str, words)])
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(main.WAITING, "start", lambda: None)
    with pytest.raises(SystemExit) as end:
        main.main()
    return end.value.code, capsys.readouterr().err


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


def test_a_full_disk_names_the_file(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(Path, "write_bytes", failing(OSError(errno.ENOSPC, "No space left on device")))
    file = tmp_path / "a.cert.json"
    assert ended(monkeypatch, capsys, "prove", "1 > 0", "--save", file) == (
        2,
        f"error: {file}: No space left on device\n",
    )
    assert (
        f"{tmp_path / 'convex-1.cert.json'}: No space"
        in ended(monkeypatch, capsys, "ask", "convex", "x", "--save", tmp_path)[1]
    )


def test_a_lack_of_memory_is_one_line(monkeypatch, capsys):
    monkeypatch.setattr(proving, "answer", failing(MemoryError()))
    assert ended(monkeypatch, capsys, "prove", "1 > 0") == (2, "error: there is not enough memory for this input\n")


def test_a_status_that_cvxpy_does_not_know_leaves_a_program_unsolved(monkeypatch):
    monkeypatch.setattr(cvxpy.Problem, "solve", failing(ValueError("Cannot unpack invalid solution")))
    with pytest.raises(_programs.Unsolved):
        _programs._solve(cvxpy.Problem(cvxpy.Minimize(0)), [{}])


def test_the_callers_process_loads_no_prover():
    script = """import sys, verify
from verify.cli.console import result_text
cited = verify.Claim("tangent", "exp(x) >= 1 + x")
result = verify.prove("exp(x) > x", hints={"anchor": {"x": "0"}}, steps=[cited, "x + 1 > x"], timeout=120)
assert "Use the lemma tangent" in result_text(result)
print(*sys.modules)"""
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    searches = {name.split(".")[2] for name in modules if name.startswith("verify.search.")}
    assert searches <= {"hints", "outline"}


@pytest.mark.parametrize(
    ("claim", "assume", "verdict"),
    [
        ("smce(S) <= c", ["ece(S) <= c"], "proved"),
        ("mean((y - v)**2 for v, y in S) <= mean(abs(y - v) for v, y in S)", [], "proved"),
        ("smce(S) <= pgap(S)", [], "refuted"),
    ],
)
def test_a_short_answer_about_samples_loads_neither_compiled_code_nor_scipy(claim, assume, verdict):
    with closing(Worker()) as worker:
        result = proving.find(make_request(claim, {"S": "sample"}, assume, None, None, 300), worker).result
        loaded = worker.run(lambda: {"numba", "scipy"} & sys.modules.keys(), 300)
    assert (result.verdict, loaded) == (verdict, set())


def test_a_worker_is_replaced_only_once_it_has_grown():
    with closing(Worker()) as worker:
        first = worker.run(os.getpid, PATIENCE)
        worker.stop_if_above(200)
        assert worker.run(os.getpid, PATIENCE) == first
        worker.run(lambda: setattr(os, "ballast", b"x" * 200 * 2**20), PATIENCE)
        worker.stop_if_above(200)
        assert worker.run(os.getpid, PATIENCE) != first
