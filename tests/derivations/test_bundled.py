"""Each bundled claim, named by its id, against its expectation and against the committed report."""

import json
import re
from functools import cache
from pathlib import Path
from zlib import crc32

import pytest
from verify.derivations.paper.definitions import LONG

import verify
from verify.documents.files import certificate_files, read_certificate
from verify.engine.dispatch import NOT_IN_WORDS, accepts
from verify.engine.library import Library
from verify.engine.proving import find
from verify.engine.result import Finding
from verify.papers.claims.loading import load
from verify.papers.claims.records import JobResult
from verify.papers.report.coverage import Coverage
from verify.papers.report.layout import certificate_path, files_of
from verify.papers.report.pages import index_page
from verify.papers.report.results import read_results
from verify.papers.report.section_page import NOT_ACCEPTED
from verify.papers.run.checking import shares
from verify.papers.run.running import Settings, described, select

pytestmark = pytest.mark.slow

REPORTS = Path(__file__).parents[2] / "reports"
SOURCES = read_results(REPORTS / "results.json")
COMMITTED = {(source.id, record.id): record for source in SOURCES for _, record in source.checked()}
BY_CERTIFICATE = {REPORTS / certificate_path(*name): record for name, record in COMMITTED.items()}
JOBS = select(load([]))
# make reports searches for all of them. Choosing by id keeps the choice as it is when a claim is added.
CHOSEN = [job for job in JOBS if isinstance(job.item, verify.Claim) and crc32(job.item.id.encode()) % 16 == 0]
SEARCHED_AGAIN = [job for job in CHOSEN if len(job.item.steps) <= 3 and job.item.timeout < LONG]
ERRATA = ("errata.md", "errata-paper.md", "errata-note.md")
STALE = "reports/ is out of date: run make reports"


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job.item.id)
def test_claim(job):
    """With the test of the certificates below, this establishes each certified verdict with no search."""
    committed = COMMITTED[job.name]
    assert committed == described(committed, job, Settings()), STALE
    assert committed.as_expected, committed.reason
    if isinstance(job.item, verify.Claim):
        request = job.request(Settings())
        assert (committed.statement, committed.hints) == (request.statement, request.hints), STALE
        lines = [step if isinstance(step, str) else step.request.statement["claim"] for step in request.steps]
        assert [(step["claim"], step["verdict"]) for step in committed.steps] == [(c, "proved") for c in lines], STALE
        assert committed.has_certificate or committed.search["tried"] >= 100
    else:
        assert committed.verdict == "supported" or committed.is_not_reproduced, committed.reason


def lemmas_first(files):
    """A process keeps the lemmas that it has accepted, so in this order each is checked once."""
    [linked] = shares({file: json.loads(file.read_bytes()) for file in files}, 1)
    return list(dict.fromkeys([*linked, *files]))


@pytest.mark.parametrize("file", lemmas_first(certificate_files(REPORTS)), ids=lambda file: file.name)
def test_a_committed_certificate_establishes_its_verdict(file):
    """In the worker, where the searches below then find their lemmas checked."""
    record, certificate = BY_CERTIFICATE[file], read_certificate(file)
    assert (accepts(certificate), certificate["verdict"]) == (True, record.verdict)
    assert certificate["statement"] == record.statement


@cache
def proved_by_key():
    proved = [job for job in JOBS if job.name in COMMITTED and COMMITTED[job.name].verdict == "proved"]
    return {job.request(Settings()).key: job.name for job in reversed(proved)}


class CommittedProofs(Library):
    """A cited claim is not searched for again. Its committed proof is checked as part of the one that cites it."""

    def finding(self, request, decide):
        if name := proved_by_key().get(request.key):
            return Finding(JobResult(COMMITTED[name], read_certificate(REPORTS / certificate_path(*name))).result)
        return super().finding(request, decide)


@pytest.mark.parametrize("job", SEARCHED_AGAIN, ids=lambda job: job.item.id)
def test_the_search_still_finds_the_verdict(job):
    found = find(job.request(Settings()), library=CommittedProofs())
    assert found.result.verdict == COMMITTED[job.name].verdict, STALE


@pytest.mark.parametrize("id", ["eq-3-lower", "eq-3-upper", "eq-6-lower", "eq-6-upper", "eq-35", "eq-129-repair"])
def test_a_proved_bound_is_still_tested_at_random(id):
    record = COMMITTED["paper", id]
    seeded = [row for row in record.search["families"] if row["family"] not in ("simplest", "climbing")]
    assert (record.verdict, record.has_figure) == ("proved", True)
    assert sum(row["tried"] for row in seeded) >= 1000
    assert record.search["closest_call"]


def test_the_committed_ids_are_those_of_the_sources():
    assert list(COMMITTED) == [(job.source, job.item.id) for job in JOBS], STALE


def test_the_committed_files_are_those_of_the_results():
    files = {file.relative_to(REPORTS).as_posix() for file in REPORTS.rglob("*.*") if not file.name.startswith(".")}
    files = {file for file in files if not file.startswith("lessons/")}  # they have tests of their own
    assert files == {*map(str, files_of(SOURCES)), *ERRATA, "index.md", "results.json"}
    assert (REPORTS / "index.md").read_text(encoding="utf-8") == index_page(SOURCES), STALE


def test_no_committed_page_lacks_its_proof():
    lacking = f"{NOT_ACCEPTED}|{NOT_IN_WORDS}"
    assert [page.name for page in REPORTS.rglob("*.md") if re.search(lacking, page.read_text("utf-8"))] == []


def test_the_errata_are_found_and_no_repair_is_false():
    errata = {record.id for record in COMMITTED.values() if record.is_erratum}
    assert errata >= {"theorem-1", "corollary-1", "lemma-1", "lemma-2", "eq-171", "eq-13-gradient", "remark-sign"}
    assert errata >= {f"eq-{id}" for id in ("34-lower", "34-upper", "39-lower", 54, 105, 129, 151, 154, 157)}
    assert errata >= {f"eq-{id}" for id in (236, 239, "242-unbounded", "244-unbounded")}
    repairs = [record for record in COMMITTED.values() if record.repairs]
    assert [record.id for record in repairs if record.is_erratum or record.repairs not in errata] == []


def test_no_main_result_is_proved_from_a_step_or_a_case():
    standings = {found.id: found for found in Coverage(SOURCES[0]).standings}
    assert [id for id, found in standings.items() if found.outcome == "stands"] == ["theorem-2", "lemma-4"]
    proved = [id for id, found in standings.items() if found.repair and found.repair.record.standing == "proved"]
    numbers = {"theorem": (1, 3, 4, 6, 7, 8), "corollary": (1, 2, 3, 4), "lemma": (1, 2, 4, 5)}
    assert proved == [f"{kind}-{number}" for kind in numbers for number in numbers[kind]]


def test_a_claim_on_finite_samples_is_a_case_of_a_statement_about_distributions():
    about_distributions = [
        record
        for record in COMMITTED.values()
        if record.verdict == "proved"
        and "sample" in str(record.statement["vars"])
        and ("every distribution" in record.argued or re.search(r"[(,] ?D\)|_D\(", record.printed))
    ]
    assert len(about_distributions) > 25
    assert [record.id for record in about_distributions if record.scope == "whole"] == []


@pytest.mark.parametrize("page", ["index.md", "errata.md"])
def test_the_first_lines_say_which_version_is_judged(page):
    assert "first version of arXiv:2505.19396" in (REPORTS / page).read_text(encoding="utf-8")[:500]


def test_the_errata_are_short_and_name_nothing_that_they_lack():
    page = (REPORTS / "errata.md").read_text(encoding="utf-8")
    assert len(page.split()) <= 4_000
    words = re.sub(r'<a name=".*?">|\(#.*?\)', "", page)
    assert [id for source, id in COMMITTED if source == "paper" and id in words] == []
    assert ("next claim" in words, "](" in words) == (False, False)
    assert all(record.title in words for record in COMMITTED.values() if record.is_not_reproduced)


def test_each_false_claim_has_a_severity():
    false = [job.item for job in JOBS if job.item.expect == "refuted"]
    assert len(false) > 40
    assert [claim.id for claim in false if not claim.severity] == []


@pytest.mark.parametrize("page", sorted(REPORTS.rglob("*.md")), ids=lambda page: page.name)
def test_github_sets_every_formula(page, github_faults):
    assert github_faults(page.read_text(encoding="utf-8")) == [], STALE
