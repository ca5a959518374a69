"""The report's account of a source's numbered items, and of what each error costs."""

import re

import pytest

import verify

pytestmark = pytest.mark.slow

SOURCE = """
from verify import Claim, Experiment, Section, Source, Text
UNIT = {"x": "[0, 1]"}
source = Source("Mine", numbered=["eq-1..5", "theorem-1..4", "figure-1"], claims=[
    Claim("eq-1", "x <= x**2", UNIT, expect="refuted"),
    Claim("eq-2-lower", "x**2 <= x", UNIT, covers=["eq-3"], uses=["eq-1"]),
    Text("A name.", kind="definition", covers=["eq-4"]),
    Claim("theorem-1", "x**3 <= x", UNIT, uses=["eq-2", 'odd"] --> <b>']),
    Claim("theorem-2", "2*x <= x", UNIT, expect="refuted", repair="2*x <= 4*x/sqrt(2)"),
    Claim("theorem-3", "x <= x**2", UNIT, expect="refuted", repair="x <= x**(1/2)"),
    Text("Its constants are not given.", kind="not checkable", covers=["theorem-4"], uses=["theorem-2"]),
    Claim("theorem-3-small", "x**2 <= x", UNIT, title="The other way round"),
    Text("No method applies.", title="Large x", kind="not checkable", covers=["theorem-3"]),
    Claim("theorem-4-i", "x**4 <= x", UNIT, title="Part (i)"),
    Experiment("figure-1a", lambda: True),
])
"""


def rows(page):
    cells = ([cell.strip() for cell in line.strip("|").split("|")] for line in page.read_text().splitlines())
    return {re.sub(r"\[(.*?)\].*", r"\1", row[0]): row[1:] for row in reversed(list(cells)) if len(row) > 1}


def test_the_report(cli, tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    assert cli("run", "mine.py").returncode == 0
    main = rows(tmp_path / "reports/index.md")
    outcomes = [main[f"Theorem {number}"][1].split("**")[1] for number in (1, 2, 3, 4)]
    assert outcomes == ["stands", "stands with another constant", "falls", "not decided"]
    assert "Still open: Large x (" in main["Theorem 3"][1]
    assert ["Also proved" in main[f"Theorem {number}"][1] for number in (3, 4)] == [False, True]
    assert main["Theorem 1"][-1].startswith("[Eq 1]")
    assert main["Theorem 4"][-1].startswith("[Theorem 2]")

    items = rows(tmp_path / "reports/mine/overview/coverage.md")
    assert items["eq-2"] == items["eq-3"] == ["[eq-2-lower](../../mine/claims.md#eq-2-lower): proved"]
    assert items["eq-4"] == ["[definition](../../mine/claims.md#on-eq-4)"]
    assert items["eq-5"] == ["**nothing in this report**"]
    assert items["figure-1"][0].endswith("supported")

    graph = (tmp_path / "reports/mine/overview/proofs.md").read_text()
    assert '"eq-1: refuted"' in graph
    assert graph.count("-->") == 3 + 1 + 1 + 1  # in two proofs, between the results, and in the page's mark
    assert "<b>" not in graph


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"covers": ["eq-9..7"]}, "backwards"), ({"uses": 3}, "list of ids"), ({"kind": "x"}, "kind")],
)
def test_a_bad_account_is_named(options, cause):
    with pytest.raises(verify.InputError, match=cause):
        verify.Text("words", **options)


def test_a_repair_with_a_loop_can_differ_by_a_constant_alone(cli, tmp_path):
    (tmp_path / "mine.py").write_text("""
from verify import Claim, Experiment, Section, Source, Text
bound = "mean(1 if abs(s[0]*x) > {} else 0 for s in signs(1)) <= 0".format
claim = Claim("theorem-1", bound("x**2/2"), {"x": "[1, 2]"}, expect="refuted", repair=bound("2*sqrt(2)*x**2/2"))
source = Source("Mine", numbered=["theorem-1"], claims=[claim])
""")
    assert cli("run", "mine.py").returncode == 0
    assert rows(tmp_path / "reports/index.md")["Theorem 1"][1].startswith("**stands with another constant**")
