"""Only a whole claim reads "proved", and a gap in a proof is not counted among the false printed statements."""

import re

import pytest

import verify

pytestmark = pytest.mark.slow

SOURCE = """
from verify import Claim, Experiment, Section, Source, Text
UNIT = {"x": "[0, 1]"}
source = Source("Mine", about="This judges version 1.", numbered=["theorem-1..6", "eq-1"], claims=[
    Claim("theorem-1", "x**2 <= x", UNIT, scope="case", uses=["eq-1"]),
    Claim("theorem-2", "x**3 <= x", UNIT, argued="The rest is in words."),
    Claim("theorem-3", "2*x <= x", UNIT, expect="refuted", scope="case", repair="2*x <= 3*x"),
    Claim("theorem-4", "3*x <= x", UNIT, expect="refuted", repair=Claim("mended", "x <= 1", UNIT, scope="step")),
    Claim("theorem-5", "4*x <= x", UNIT, expect="refuted", scope="step"),
    Claim("eq-1", "x <= x**2", UNIT, expect="refuted", severity="gap"),
    Experiment("figure-1", lambda: True),
])
"""


def test_no_page_calls_a_step_or_a_case_proved(cli, tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    claims = cli("run", "mine.py", "--errata", "--effort", "quick", "--json").json["claims"]
    assert [claim["scope"] for claim in claims] == [
        "case",
        "step",
        "case",
        "case",
        "whole",
        "step",
        "step",
        "whole",
        None,
    ]
    assert [claim["verdict"] for claim in claims].count("proved") == 4
    pages = {page.name: page.read_text(encoding="utf-8") for page in tmp_path.glob("reports/**/*.md")}
    assert pages.keys() == {"index.md", "errata.md", "claims.md", "coverage.md", "proofs.md"}
    for name, page in pages.items():
        assert re.findall(r"(?m)(?::|\]\(.*\|) proved.*$", page) == [], name

    index, errata = pages["index.md"], pages["errata.md"]
    assert index.index("This judges version 1.") < index.index("| source |")
    assert "| Mine | 0 | 4 | 3 | 1 | 0 | 1 | 0 |" in index
    assert re.findall(r"\| \[Theorem \d\].*? \| \*\*(.*?)\*\*", index) == [
        "holds in a special case; not decided in general",
        "not decided: one step is checked",
        "needs another constant",
        "falls",
        "not decided",
    ]
    assert re.findall(r"(?m)^## \d\\. (.*)", errata) == [
        "Theorem 3: a result is false as stated",
        "Theorem 4: a result is false as stated",
        "Theorem 5: a step is false",
        "Eq 1: a proof has a gap",
    ]
    assert "**Correction (one step checked).**" in errata


@pytest.mark.parametrize(
    ("options", "scope"), [({}, "whole"), ({"argued": "So."}, "step"), ({"argued": "So.", "scope": "whole"}, "whole")]
)
def test_the_default(options, scope):
    assert verify.Claim("a", "1 > 0", **options).scope == scope


@pytest.mark.parametrize(
    ("options", "cause"), [({"scope": "cases"}, "did you mean 'case'"), ({"severity": 3}, "severity must be")]
)
def test_a_bad_value_is_named(options, cause):
    with pytest.raises(verify.InputError, match=cause):
        verify.Claim("a", "1 > 0", **options)


def test_a_claim_is_its_own_cause_unless_it_names_another():
    assert [verify.Claim("a", "1 > 0", **options).cause for options in ({}, {"cause": "b"})] == ["a", "b"]


@pytest.mark.parametrize(
    ("causes", "message"),
    [({"eq-1": "eq-22", "eq-2": None}, "no claim of this source.*'eq-2'"), ({"a": "b", "b": "a"}, "circle: a, b, a")],
)
def test_a_cause_must_lead_to_a_claim(causes, message):
    with pytest.raises(verify.InputError, match=message):
        verify.Source("Mine", [verify.Claim(id, "1 < 0", cause=cause) for id, cause in causes.items()])
