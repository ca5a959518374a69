"""The docs' examples do what they show."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "example", blocks("README.md", "console")[0].split("$ verify ")[1:], ids=["proof", "refutation"]
)
def test_the_readmes_commands(cli, example):
    command, _, shown = example.partition("\n")
    assert cli(*shlex.split(command)).stdout.strip() == shown.strip()


def test_the_readmes_python(capsys):
    exec(blocks("README.md", "python")[0], {})
    assert "y_prob" in capsys.readouterr().out


def test_the_example_claims_file(cli, tmp_path):
    (tmp_path / "my_paper.py").write_text(blocks("docs/claims.md", "python")[0], encoding="utf-8")
    done = cli("run", "my_paper.py", "--json")
    assert done.returncode == 0
    assert [claim["verdict"] for claim in done.json["claims"]] == ["proved", "refuted", "supported", "supported"]
