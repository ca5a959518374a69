"""Each bundled claim, named by its id, against its expectation and against the committed report."""

from pathlib import Path

import pytest

import verify
from verify._claims._loading import load
from verify._claims._running import run, select
from verify._files import certificate_files, read_certificate
from verify._reports._layout import certificate_path, files_of
from verify._reports._pages import index_page
from verify._reports._results import read_results

REPORTS = Path(__file__).parents[2] / "reports"
SOURCES = read_results(REPORTS / "results.json")
COMMITTED = {(source.id, record.id): record for source in SOURCES for _, record in source.checked()}
JOBS = select(load([]))
STALE = "reports/ is out of date: run make reports"


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job.item.id)
def test_claim(job):
    fresh, committed = run(job).record, COMMITTED[job.source, job.item.id]
    assert fresh.as_expected, fresh.reason
    assert (fresh.verdict, fresh.statement) == (committed.verdict, committed.statement), STALE
    if fresh.kind == "claim" and "S" in fresh.statement["vars"]:
        seeded = [row for row in fresh.search["families"] if row["family"] not in ("simplest", "climbing")]
        assert sum(row["tried"] for row in seeded) >= 1000
        assert fresh.search["closest_call"]
    elif fresh.kind == "claim":
        assert fresh.has_certificate


def test_the_committed_ids_are_those_of_the_sources():
    assert list(COMMITTED) == [(job.source, job.item.id) for job in JOBS], STALE


def test_the_committed_files_are_those_of_the_results():
    files = {file.relative_to(REPORTS).as_posix() for file in REPORTS.rglob("*.*") if not file.name.startswith(".")}
    files = {file for file in files if not file.startswith("lessons/")}  # they have tests of their own
    assert files == {*map(str, files_of(SOURCES)), "index.md", "results.json"}
    assert (REPORTS / "index.md").read_text(encoding="utf-8") == index_page(SOURCES), STALE


@pytest.mark.parametrize("file", certificate_files(REPORTS), ids=lambda file: file.name)
def test_a_committed_certificate_establishes_its_verdict(file):
    [record] = [record for key, record in COMMITTED.items() if REPORTS / certificate_path(*key) == file]
    certificate = read_certificate(file)
    assert (verify.check(certificate), certificate["statement"]) == (record.verdict, record.statement)


def test_every_erratum_has_a_repair_that_stands():
    errata = {record.id for record in COMMITTED.values() if record.is_erratum}
    assert errata >= {"eq-13-gradient", "eq-34-lower", "eq-34-upper", "eq-129", "eq-157", "remark-sign"}
    assert errata == {record.repairs for record in COMMITTED.values() if record.repairs and not record.is_erratum}
