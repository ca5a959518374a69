"""No numbered item of the paper is unaccounted for."""

from verify.derivations import paper

from verify.papers.claims.records import Page, Record, SourceRecord
from verify.papers.claims.sources import sections_of, with_repairs
from verify.papers.report.coverage import Coverage

ITEMS = [item for section in sections_of(paper.source) for item, _ in with_repairs(section.claims)]
RECORDS = [Record(kind="item", id=getattr(item, "id", ""), covers=list(item.covers)) for item in ITEMS]
COVERAGE = Coverage(SourceRecord("paper", "", "", None, [Page("all", "", RECORDS)]))


def test_the_list_holds_everything_that_the_paper_numbers():
    counts = {"eq": 248, "theorem": 8, "lemma": 5, "corollary": 7, "table": 1, "figure": 6}
    assert set(paper.source.numbered) >= {f"{kind}-{k}" for kind, count in counts.items() for k in range(1, count + 1)}


def test_each_numbered_item_is_accounted_for():
    assert [id for id in paper.source.numbered if not COVERAGE.accounts(id)] == []


def test_whatever_a_proof_uses_is_accounted_for():
    assert [id for item in ITEMS for id in item.uses if not COVERAGE.accounts(id)] == []
