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
    top, result, first, second, misprints = sections(page).values()
    assert "Of 4 statements checked, 3 are false as printed. That comes to 3 errors" in top

    assert "**Counterexample.** One point is enough. Take $`x = " in result
    assert "**Tried, and false too.** It fails at x = " in result
    for shown in (r"x \le x^2", r"Take $`x = \frac{1}{2}`$", "printed proof of Lemma 1.", "**Correction (proved).**"):
        assert shown in first
    assert "has no real value" in second
    assert "**Eq 4.** The sum starts at 0." in misprints

    html = MarkdownIt("commonmark").enable("table").render(page.read_text(encoding="utf-8"))
    assert "&lt;b&gt;*Squares*&lt;/b&gt; | grow" in html
    assert set(re.findall('href="(.*?)"', html)) == {f"#{name}" for name in re.findall('<a name="(.*?)"', html)}

    (tmp_path / "reports/mine/certificates/eq-1.cert.json").write_text("{}")
    cli("run", file, "--errata", "--only", "lemma-1")
    assert "no longer accepted" in sections(page)[r"2\. Eq 1: a step is false"]

    cli("run", claims_file('Claim("lemma-1", "x <= x")', name="other.py", title="Other"), "--errata")
    [only] = sections(page).values()
    assert ("none was found false." in only, "Mine" in only) == (True, False)


def test_a_run_gives_each_cause_and_a_page_for_each_faulty_source(cli, claims_file, tmp_path):
    mine = claims_file('Claim("eq-1", "1 < 0", severity="harmless")', 'Claim("eq-2", "2 < 0", cause="eq-1")')
    other = claims_file('Claim("eq-9", "3 < 0")', name="other.py", title="Other")
    claims = cli("run", mine, other, "--errata", "--json").json["claims"]
    assert [(claim["cause"], claim["severity"]) for claim in claims] == [
        ("eq-1", "harmless"),
        ("eq-1", None),
        ("eq-9", None),
    ]
    pages = [(tmp_path / f"reports/errata{end}.md").read_text(encoding="utf-8") for end in ("", "-mine", "-other")]
    assert [("Eq 1, Eq 2 |" in page, "Eq 9" in page) for page in pages] == [(True, True), (True, False), (False, True)]


def errata_of(*records, numbered=()):
    return Errata(SourceRecord("mine", "", "", None, [Page("page", "", list(records))], list(numbered)))


def false(id, **more):
    return Record(kind="claim", id=id, verdict="refuted", **more)


def test_claims_are_gathered_by_cause_and_the_worst_comes_first():
    errata = errata_of(
        false("eq-1", severity="harmless"),
        false("eq-2", severity="gap"),
        false("eq-3", severity="harmless"),
        false("lemma-1", cause="eq-3", severity="constant"),
        false("theorem-1", cause="lemma-1", severity="restate"),
        false("eq-4", cause="eq-5", severity="constant"),
        Record(kind="claim", id="eq-5", verdict="unknown"),
        false("eq-6", severity="harmless"),
        false("theorem-2", cause="eq-6"),
    )
    assert [(error.cause.record.id, error.weight, error.lead.record.id) for error in errata.errors] == [
        ("eq-3", "restate", "theorem-1"),
        ("eq-6", "result", "eq-6"),
        ("eq-4", "constant", "eq-4"),
        ("eq-2", "gap", "eq-2"),
        ("eq-1", "harmless", "eq-1"),
    ]


@pytest.mark.parametrize(
    ("id", "is_result"),
    [
        *((id, True) for id in ("theorem-3", "Thm 2.1", "lemma2", "lemma-4-upper", "lemma-4-b", "lemma-jensen")),
        *((id, True) for id in ("proposition-a.1", "corollary-2-ii")),
        *((id, False) for id in ("eq-7", "theorem-3-step", "theorem-3-floor", "lemma-jensen-proof", "correlation")),
    ],
)
def test_a_result_is_told_from_a_step_by_its_id(id, is_result):
    assert errata_of(false(id)).errors[0].weight == ("result" if is_result else "step")


def test_a_false_equation_that_is_a_theorems_whole_statement_is_a_result():
    assert errata_of(false("eq-9", covers=["theorem-1"]), numbered=["theorem-1"]).errors[0].weight == "result"


def test_a_users_own_errata_are_not_overwritten(tmp_path):
    (tmp_path / "errata.md").write_text("mine")
    Folder(tmp_path, explanation_of)
    with pytest.raises(InputError, match="not written by calverify"):
        Folder(tmp_path, explanation_of, errata=True)
