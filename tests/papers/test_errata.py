"""The page for a source's authors."""

import re

import pytest
from markdown_it import MarkdownIt

from verify import InputError
from verify.papers.claims.records import Page, Record, SourceRecord
from verify.papers.report.errata import Errata
from verify.papers.report.folder import Folder
from verify.papers.run.cached_jobs import explanation_of

pytestmark = pytest.mark.slow

ITEMS = (
    'Claim("eq-1", "x <= x**2", UNIT, printed=r"x \\le x^2", repair="x**2 <= x", title="<b>*Squares*</b> | grow")',
    'Claim("lemma-1", "x**3 <= x", UNIT, uses=["eq-1"])',
    'Claim("theorem-2", "2*x <= x", UNIT, repair="3*x <= 2*x", argued="One point is enough.")',
    'Claim("eq-3", "log(x) <= x", UNIT)',
    'Text("The sum starts at 0.", kind="typo", covers=["eq-4"])',
)


def sections(page):
    parts = re.split(r"^## (.*)\n", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return {"": parts[0]} | dict(zip(parts[1::2], parts[2::2], strict=True))


def test_the_page(cli, claims_file, tmp_path):
    file, page = claims_file(*ITEMS, before='UNIT = {"x": "[0, 1]"}'), tmp_path / "reports" / "errata.md"
    done = cli("run", file, "--errata", "--jobs", 1)
    assert (done.returncode, "errata.md" in done.stdout) == (1, True)
    top, results, steps, mending, misprints = sections(page).values()
    assert "Statements checked: 4 (1 proved, 2 refuted, 1 undefined)." in top

    assert re.findall("### (.*)", results) == ["theorem-2"]
    assert "† One point is enough." in results
    assert "**Repair: refuted.**" in results
    assert results.count("Take $`x = ") == 2

    first, second = steps.split("### ")[1:]
    for shown in (r"x \le x^2", r"Take $`x = \frac{1}{2}`$", "proof of** lemma-1 (proved)", "**Repair: proved.**"):
        assert shown in first
    assert "has no real value" in second
    assert "No repair is checked." in second
    assert "| lemma-1 | proved | [eq-1]" in mending
    assert "**eq-4.** The sum starts at 0." in misprints

    html = MarkdownIt("commonmark").enable("table").render(page.read_text(encoding="utf-8"))
    assert "<td>&lt;b&gt;*Squares*&lt;/b&gt; | grow</td>" in html
    assert set(re.findall('href="(.*?)"', html)) == {f"#{name}" for name in re.findall('<a name="(.*?)"', html)}

    (tmp_path / "reports/mine/certificates/eq-1.cert.json").write_text("{}")
    cli("run", file, "--errata", "--only", "lemma-1")
    assert "no longer accepted" in sections(page)["False steps and equations"]

    cli("run", claims_file('Claim("lemma-1", "x <= x")', name="other.py", title="Other"), "--errata")
    [only] = sections(page).values()
    assert ("None was found false." in only, "Mine" in only) == (True, False)


@pytest.mark.parametrize(
    ("id", "is_result"),
    [
        *((id, True) for id in ("theorem-3", "Thm 2.1", "lemma2", "lemma-4-upper", "lemma-4-b", "lemma-jensen")),
        *((id, True) for id in ("proposition-a.1", "corollary-2-ii")),
        *((id, False) for id in ("eq-7", "theorem-3-step", "theorem-3-floor", "lemma-jensen-proof", "correlation")),
    ],
)
def test_a_result_is_told_from_a_step_by_its_id(id, is_result):
    page = Page("page", "", [Record(kind="claim", id=id, verdict="refuted")])
    errata = Errata(SourceRecord("mine", "", "", None, [page]))
    assert (len(errata.results), len(errata.steps)) == (is_result, not is_result)


def test_a_false_equation_that_is_a_theorems_whole_statement_is_a_result():
    page = Page("page", "", [Record(kind="claim", id="eq-9", verdict="refuted", covers=["theorem-1"])])
    errata = Errata(SourceRecord("mine", "", "", None, [page], numbered=["theorem-1"]))
    assert [erratum.record.id for erratum in errata.results] == ["eq-9"]


def test_a_users_own_errata_are_not_overwritten(tmp_path):
    (tmp_path / "errata.md").write_text("mine")
    Folder(tmp_path, explanation_of)
    with pytest.raises(InputError, match="not written by calverify"):
        Folder(tmp_path, explanation_of, errata=True)
