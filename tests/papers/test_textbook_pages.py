"""Every page says on which textbook theorems a proof rests, through its citations too."""

import pytest

import verify

pytestmark = pytest.mark.slow

SOURCE = """
from verify import Claim, Source, textbook
VARS = {"n": "integers [1, oo)", "u": "vector(n, space)"}
MEAN = "mean(norm(sum(s[i]*u[i] for i in range(n)))**2 for s in signs(n))"
TOTAL = "sum(norm(u[i])**2 for i in range(n))"
bound = Claim("lemma-1", f"{MEAN} <= {TOTAL}", VARS, steps=[textbook.orthogonal_signs])
repair = Claim("theorem-1-repair", f"{MEAN} <= {TOTAL} + 1", VARS, steps=[bound], title="With 1 added")
source = Source("Mine", numbered=["lemma-1", "theorem-1"], claims=[
    bound, Claim("theorem-1", "x <= x**2", expect="refuted", repair=repair),
])
"""
NAMED = "Random signs are orthogonal"


def test_a_report_and_its_check(cli, tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    done = cli("run", "mine.py", "--json", "--errata", "--format", "html")
    assert [claim["textbook"] for claim in done.json["claims"]] == [["orthogonal-signs"], [], ["orthogonal-signs"]]
    names = ("index.md", "index.html", "errata.md", "mine/claims.md")
    pages = {name: (tmp_path / "reports" / name).read_text(encoding="utf-8") for name in names}
    assert [name for name, page in pages.items() if NAMED not in page] == []
    assert pages["mine/claims.md"].count(NAMED) == 2
    assert "**stands** (textbook: orthogonal-signs)" in pages["index.md"]
    assert ": proved (textbook: orthogonal-signs). With 1 added" in pages["index.md"]
    checked = cli("check", "reports").stdout.splitlines()
    assert ["orthogonal-signs" in line for line in checked[:3]].count(True) == 2


def test_a_result_in_a_notebook():
    theorem = verify.textbook.orthogonal_signs
    result = verify.prove(theorem.statement, theorem.vars)
    assert (NAMED in result._repr_markdown_(), "orthogonal-signs" in result._repr_latex_()) == (True, True)
