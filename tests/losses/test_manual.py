"""The examples in docs/losses.md do what they show."""

import re
from pathlib import Path

import pytest

import verify

pytestmark = pytest.mark.slow

PAGE = (Path(__file__).parents[2] / "docs" / "losses.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "example", re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL), ids=["margin", "score", "lesson"]
)
def test_an_example_runs(example, tmp_path, monkeypatch):
    assert "\nassert " in example
    monkeypatch.chdir(tmp_path)
    exec(example, {})


def test_the_commands_output():
    [(formula, shown)] = re.findall(r"\$ verify loss --margin '(.*?)'\n(.*?)\n```", PAGE, re.DOTALL)
    loss = verify.margin_loss(formula)
    assert shown.startswith(f"{loss}\n\nThe checker accepted {len(loss.certificates)} statements")
