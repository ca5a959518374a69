import contextlib
import json
import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("words", "code", "verdict"),
    [
        (["log(1 + x) <= x", "--var", "x=(-1, oo)"], 0, "proved"),
        (["-x**2 <= 0"], 0, "proved"),
        (["--assume", "-x < 0", "--where", "f(t) = t if t >= 0 else 0", "-f(x) < 0"], 0, "proved"),
        (["x**2 >= x"], 1, "refuted"),
        (["1/x != 0"], 1, "undefined"),
        (["sum(1/k**2 for k in range(1, n)) <= 2", "--var", "n=integers [1, oo)"], 3, "supported"),
        (["diff(abs(x), x) <= 1", "--var", "x=[0, 0]"], 3, "unknown"),
    ],
)
@pytest.mark.usefixtures("short_searches")
def test_prove(cli, words, code, verdict):
    done = cli("prove", *words, "--json", "--timeout", 120)
    assert (done.returncode, done.json["verdict"]) == (code, verdict)
    assert (done.json["witness"] is not None) == (code == 1)


def test_a_counterexample_is_worked_out(cli):
    lines = cli("prove", "exp(x) <= 1 + x + x**2").stdout.splitlines()
    assert lines[:2] == ["refuted: exp(x) <= 1 + x + x**2", "  for x in (-oo, oo)"]
    assert "The right side is 1 + x + x**2 = 1 + 2 + 2**2 = 7." in lines


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["prove", "sqr(x) > 0"], "did you mean 'sqrt'"),
        (["prove", "x > 0", "--var", "x=(1, 0)"], "is empty"),
        (["prove", "x > 0", "--var", "x"], "--var takes the form"),
        (["prove", "x > 0", "--var", "x=(0, 1)", "--var", "x=(0, 2)"], "twice"),
        (["prove", "x > 0", "--vars", "x=(0, 1)"], "no such option: --vars"),
        (["prove", "x", ">", "0"], "in quotes"),
        (["prove", "x > 0", "--save", "nowhere/a.cert.json"], "no such folder"),
        (["prove"], "STATEMENT"),
        (["run", "missing.py"], "no such file"),
        (["check", "missing.cert.json"], "no such file"),
        (["check", "."], "holds no"),
        (["frobnicate"], "frobnicate"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(cli, words, cause):
    done = cli(*words)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert cause in done.stderr


def test_a_syntax_error_has_a_caret_and_json_is_still_one_value(cli):
    done = cli("prove", "x + <= 1", "--json")
    assert done.returncode == 2
    assert done.stderr.splitlines()[1:] == ["  x + <= 1", "      ^"]
    assert "syntax error" in done.json["error"]


@pytest.fixture
def saved(cli, tmp_path):
    (tmp_path / "deep").mkdir()
    assert cli("prove", "exp(x) >= 1 + x", "--save", "deep/a.cert.json").returncode == 0
    return tmp_path / "deep/a.cert.json"


def test_check_searches_folders_and_accepts_refutations(cli, saved, tmp_path):
    cli("prove", "x > 0", "--save", "b.cert.json")
    (tmp_path / "other.json").write_text("not a certificate")
    done = cli("check", ".", "--json")
    assert (done.returncode, done.json["accepted"], done.json["rejected"]) == (0, 2, 0)


def test_check_rejects_a_changed_statement(cli, saved):
    saved.write_text(saved.read_text().replace('"claim": "exp(x) >= 1 + x"', '"claim": "exp(x) >= 2 + x"'))
    done = cli("check", saved, "--json")
    assert (done.returncode, done.json["accepted"], done.json["rejected"]) == (1, 0, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_check_reads_a_file_that_windows_has_saved(cli, saved, encoding):
    saved.write_text(saved.read_text(), encoding=encoding, newline="\r\n")
    assert cli("check", saved).returncode == 0


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "truncated"),
        (lambda text: "", "truncated"),
        (lambda text: json.dumps(json.loads(text) | {"version": 99}), "newer"),
        (lambda text: "[1]", "not a certificate"),
        (lambda text: text.replace("{", '{"verdict": "refuted",', 1), "twice"),
    ],
)
def test_an_unreadable_certificate_is_bad_input(cli, saved, damage, cause):
    saved.write_text(damage(saved.read_text()))
    done = cli("check", saved)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert cause in done.stderr


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "verify", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "sympy", "mpmath", "flint", "cvxpy", "matplotlib", "jinja2"}


def on_a_terminal(folder, *words, **variables):
    """What a command with --json prints, and what it shows on standard error."""
    screen, terminal = pytest.importorskip("pty").openpty()
    command, environment = (
        [sys.executable, "-m", "verify", *words, "--json"],
        os.environ | {"TERM": "xterm"} | variables,
    )
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # Linux ends a terminal's output with an error
            while chunk := os.read(screen, 4096):
                shown += chunk
        printed = json.load(process.stdout)
    os.close(screen)
    return printed, shown


def test_a_terminal_is_told_of_compiling(tmp_path):
    printed, shown = on_a_terminal(tmp_path, "prove", "smce(sample((0, 1))) == 1", NUMBA_CACHE_DIR=str(tmp_path))
    assert (printed["verdict"], b"Still compiling" in shown) == ("proved", True)


def test_a_terminal_gets_a_progress_bar(claims_file, tmp_path):
    printed, shown = on_a_terminal(tmp_path, "run", claims_file('Claim("a", "1 > 0")', 'Claim("b", "2 > 0")'))
    assert len(printed["claims"]) == 2
    assert b"0/2" in shown


def test_a_wait_that_begins_inside_a_claims_file_leaves_the_answer_on_standard_output(claims_file, tmp_path):
    slow = "import time, verify.cli.waiting; time.sleep(verify.cli.waiting.PATIENCE_SECONDS + 1)"
    printed, shown = on_a_terminal(tmp_path, "run", claims_file('Claim("a", "1 > 0")', before=slow))
    assert (len(printed["claims"]), b"Still working" in shown) == (1, True)


def test_a_check_that_outlasts_its_timeout_is_a_rejection(cli):
    cli("prove", "1 + x <= exp(x)", "--save", "a.cert.json")
    done = cli("check", "a.cert.json", "--timeout", "1e-6", "--json")
    assert (done.returncode, done.json["rejected"]) == (1, 1)
    assert "timed out" in done.json["certificates"][0]["reason"]
