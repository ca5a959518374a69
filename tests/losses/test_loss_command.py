import json
import sys

import pytest

from verify.cli.main import main

pytestmark = pytest.mark.slow


@pytest.fixture
def loss(tmp_path, monkeypatch, capsys):
    """Runs `verify loss --json` in this process, whose workers are warm. Gives the exit code and the JSON."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["verify", "loss", *words, "--json"])
        monkeypatch.setattr("signal.signal", lambda *_: None)
        monkeypatch.chdir(tmp_path)
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, json.loads(capsys.readouterr().out)

    return run


def test_a_margin_loss_with_its_certificates_and_lesson(loss, tmp_path):
    code, found = loss(
        "--margin", "1 - u", "--scores", "[-1, 1]", "--save", "proofs", "--lesson", "a.md", "--seed", "3"
    )
    assert (code, found["version"], found["calibrated"], found["psi"]) == (0, 1, True, "eps")
    assert list((tmp_path / "proofs").glob("*.cert.json"))
    assert "## Exercises" in (tmp_path / "a.md").read_text(encoding="utf-8")


def test_a_scoring_rule_may_begin_with_a_minus_sign(loss):
    code, found = loss("--score", "-y*p - (1 - y)*(1 - p)")
    assert (code, found["proper"], set(found["witness"])) == (0, False, {"eta", "p"})


def test_an_answer_sets_the_exit_code(loss):
    codes = [loss("--score", "abs(y - p)", "--answer", f"L(0.9, 0.7)={answer}")[0] for answer in ("17/50", "0.42")]
    assert codes == [0, 1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "either --margin"),
        (["--margin", "u**2", "--score", "p"], "either --margin"),
        (["--score", "p", "--cost", "0.3"], "--cost is for a margin loss"),
        (["--margin", "u**2", "--lesson", "a.pdf"], "ends in .md or .ipynb"),
    ],
)
def test_bad_options(loss, words, cause):
    code, found = loss(*words)
    assert code == 2
    assert cause in found["error"]


def test_a_lesson_does_not_replace_a_users_file(loss, tmp_path):
    (tmp_path / "mine.md").write_text("mine")
    assert loss("--margin", "u**2", "--lesson", "mine.md")[0] == 2
    assert (tmp_path / "mine.md").read_text() == "mine"
