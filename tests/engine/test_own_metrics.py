"""The examples of docs/own-metrics.md, each of which asserts its verdicts."""

import re
from pathlib import Path

import pytest

import verify
from verify.engine.arguments import make_request
from verify.engine.decide import decide
from verify.engine.request import DEFAULT_TIMEOUT

pytestmark = pytest.mark.slow

PAGE = (Path(__file__).parents[2] / "docs" / "own-metrics.md").read_text(encoding="utf-8")
PREAMBLE, *EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def prove_without_a_clock(claim, vars, where):
    return decide(make_request(claim, vars, (), where, None, DEFAULT_TIMEOUT)).result


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: re.match(r"(?:def )?(\w+)", example)[1])
def test_example(example, monkeypatch):
    monkeypatch.setattr(verify, "prove", prove_without_a_clock)
    assert '== "proved"' in example
    assert '== "refuted"' in example
    exec(PREAMBLE + example, {})
