"""`verify draft`, and the macros of `verify prove`."""

import re
import shlex
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

PAGE = (Path(__file__).parents[2] / "docs/drafts.md").read_text(encoding="utf-8")


def block(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[0]


def test_the_manuals_example_and_what_it_writes(cli, tmp_path):
    (tmp_path / "paper.tex").write_text(block("latex"), encoding="utf-8")
    command, _, shown = block("console").removeprefix("$ verify ").partition("\n")
    done = cli(*shlex.split(command))
    assert (done.returncode, done.stdout) == (1, shown)
    stamps = {file: file.stat().st_mtime_ns for file in (tmp_path / ".verify_cache").glob("*.entry-1")}
    findings = cli("draft", "paper.tex", "--out", "out", "--json").json["findings"]
    [wrong] = [finding for finding in findings if finding["status"] == "wrong"]
    assert {"file", "line", "column", "reading", "reason", "witness", "repair"} <= wrong.keys()
    assert {file: file.stat().st_mtime_ns for file in (tmp_path / ".verify_cache").glob("*.entry-1")} == stamps != {}
    assert cli("check", "out").returncode == cli("run", "out/claims.py", "--effort", "quick").returncode == 0


def test_a_drafts_text_stays_text_and_a_claims_file_is_not_overwritten(cli, tmp_path):
    words = r"""small <script>alert(1)</script> "); import os #"""
    (tmp_path / "a.tex").write_text(rf"Let $x > 0$ be {words}. Then \[ x^2 \le x \] \[ \text{{<img src=x>}} < 1 \]")
    assert [cli("draft", "a.tex", "--out", "out", *flags).returncode for flags in ([], ["--strict"])] == [0, 1]
    assert not re.search("<script|<img", (tmp_path / "out/index.html").read_text(encoding="utf-8"))
    names = {}
    exec((tmp_path / "out/claims.py").read_text(), names)
    assert "<script>" in names["source"].claims[0].about
    (tmp_path / "out/claims.py").write_text("mine")
    assert "left as it is" in cli("draft", "a.tex", "--out", "out").stdout
    assert (tmp_path / "out/claims.py").read_text() == "mine"


def test_a_missing_draft_is_bad_input(cli):
    done = cli("draft", "none.tex")
    assert (done.returncode, done.stderr) == (2, "error: none.tex: no such file\n")


def test_prove_takes_a_preamble(cli, tmp_path):
    (tmp_path / "macros.tex").write_text(r"\newcommand{\e}{\varepsilon}\newcommand{\sq}[1]{#1^2}")
    done = cli("prove", r"\sq\e \le \e", "--var", r"\e=(0, 1)", "--preamble", "macros.tex", "--json")
    assert (done.returncode, done.json["statement"]["claim"]) == (0, "epsilon**2 <= epsilon")
