"""The docs' examples do what they show."""

import re
import shlex
from pathlib import Path

import pytest

import verify

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMAND = re.compile(r"(?m)(?:^|\| `)verify ((?:prove|ask \w+) '(?:\\\n|[^`\n])*)")
COMMANDS = {command for page in PAGES for command in COMMAND.findall(page.read_text(encoding="utf-8"))}
# Slow, and tests/engine/test_best.py asks the same and tests the answers.
COMMANDS -= {"prove 'smce(S) <= C*dce(S)' --var S=sample --best C", "prove 'cosh(x) <= exp(C*x**2)' --best C"}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "example", blocks("README.md", "console")[0].split("$ verify ")[1:], ids=["proof", "refutation"]
)
def test_the_readmes_commands(cold_cli, example):
    command, _, shown = example.partition("\n")
    assert cold_cli(*shlex.split(command)).stdout.strip() == shown.strip()


def test_the_tutorial(cli, tmp_path):
    (tmp_path / "my_paper.py").write_text(blocks("docs/tutorial.md", "python")[0], encoding="utf-8")
    for example in "".join(blocks("docs/tutorial.md", "console")).split("$ verify ")[1:]:
        command, _, shown = example.partition("\n")
        assert cli(*shlex.split(command)).stdout.strip().startswith(shown.strip().removesuffix("...")), command


@pytest.mark.parametrize(
    "example",
    blocks("docs/theorems.md", "console") + blocks("docs/probability.md", "console"),
    ids=["proof", "slip", "constant", "finite class", "class from the sample", "finite mean"],
)
def test_the_pages_on_whole_theorems(cli, example):
    command, _, shown = example.removeprefix("$ verify ").replace("\\\n", "").partition("\n")
    printed = cli(*shlex.split(command)).stdout
    for passage in shown.split("...\n"):
        assert passage.strip() in printed


def test_the_readmes_python(capsys):
    exec(blocks("README.md", "python")[0], {})
    assert "y_prob" in capsys.readouterr().out


def test_the_example_claims_file(cli, tmp_path):
    (tmp_path / "my_paper.py").write_text(blocks("docs/claims.md", "python")[0], encoding="utf-8")
    done = cli("run", "my_paper.py", "--effort", "quick", "--json")
    assert done.returncode == 0
    assert [claim["verdict"] for claim in done.json["claims"]] == ["proved", "refuted", "proved", "supported"]


@pytest.mark.parametrize("page", ["steps", "probability", "metric-values", "metrics", "questions"])
def test_a_pages_python(page):
    """The other pages' examples are run beside the tests of their subjects."""
    code = "\n".join(blocks(f"docs/{page}.md", "python"))
    assert "assert " in code
    exec(code, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    words = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text(encoding="utf-8"))  # g[t](x) is no link
    for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", words):
        target = (page.parent / file if file else page).read_text(encoding="utf-8", errors="replace")
        headings = [re.sub(r"[^\w -]", "", line).strip().lower() for line in target.splitlines() if line[:1] == "#"]
        assert not anchor or anchor in [heading.replace(" ", "-") for heading in headings], f"{file}#{anchor}"


@pytest.mark.parametrize("command", sorted(COMMANDS))
def test_a_command_in_the_docs_reaches_an_answer(cli, command):
    words = shlex.split(command.replace("\\\n", ""))
    assert cli(*words, *([] if "--format" in words else ["--json"])).returncode in (0, 1)


def test_the_docs_name_just_what_is_public():
    claims, metrics, learners = (
        (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8") for page in ("claims", "metrics", "learners")
    )
    table = claims.partition("| in `verify` |")[2].partition("\n\n")[0]
    assert set(re.findall(r"`(\w+)`", table)) == set(dir(verify))
    assert set(verify.metrics.__all__) - {"CertifiedValue"} <= set(re.findall(r"`(\w+)", metrics))
    assert set(verify.learners.__all__) == set(re.findall(r"## `(\w+)", learners))
