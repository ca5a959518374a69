"""A run checks the certificates that its output folder holds, and searches only where none will do."""

import json
from contextlib import closing
from dataclasses import replace

import pytest

from verify import Claim, Experiment
from verify.documents.markdown import markdown_page
from verify.engine import jobs
from verify.engine.worker import Worker
from verify.papers.claims.records import Page, SourceRecord
from verify.papers.report import folder
from verify.papers.report.layout import certificate_path, figure_path
from verify.papers.run import cached_jobs, fingerprints, replay
from verify.papers.run.checking import shares
from verify.papers.run.replay import Stored
from verify.papers.run.running import Job, Settings, run

pytestmark = pytest.mark.slow

LEMMA = Claim("lemma", "1 + x <= exp(x)")


def claim(text="x < exp(x)", steps=(LEMMA, "x < 1 + x"), **more):
    return Claim("it", text, steps=list(steps), **more)


@pytest.fixture(scope="module")
def worker():
    with closing(Worker()) as own:
        yield own


@pytest.fixture
def stored(tmp_path, worker):
    """Runs a claim, and gives a function that replays another from that run's files."""

    def store(item, **damage):
        found = run(Job("mine", item, None), Settings("quick"), worker)
        files = {certificate_path: json.dumps(found.certificate | damage).encode(), figure_path: found.figure or b""}
        for path, content in files.items():
            (tmp_path / path("mine", "it")).parent.mkdir(parents=True)
            (tmp_path / path("mine", "it")).write_bytes(content)
        earlier = Stored(tmp_path, [SourceRecord("mine", "", "", None, [Page("page", "", [found.record])])])
        return lambda other, seed=0: earlier.replayed(Job("mine", other, None), Settings("quick", seed), worker)

    return store


def test_only_an_unchanged_claim_is_replayed(stored):
    replayed = stored(claim())
    assert replayed(claim(title="New")).record.title == "New"
    narrower = Claim("lemma", "1 + x <= exp(x)", assume=["x > 0"])
    changes = [claim("x > exp(x)"), claim(assume=["x > 0"]), claim(steps=[LEMMA]), claim(steps=[narrower, "x < 1 + x"])]
    assert [replayed(changed) for changed in changes] == [None] * len(changes)


def test_a_citation_for_other_members_is_not_replayed(stored):
    first, other = (claim(steps=[LEMMA.at(x="x + t", each=f"t in range({n})"), LEMMA]) for n in (2, 3))
    replayed = stored(first)
    assert replayed(first) is not None
    assert replayed(other) is None


@pytest.mark.parametrize("damage", [{"proof": []}, {"verdict": "refuted"}, {"version": 99}])
def test_a_rejected_certificate_is_not_replayed(stored, damage):
    assert stored(claim(), **damage)(claim()) is None


def test_another_seed_draws_the_random_samples_again(stored):
    item = claim("brier(S) <= 1", (), vars={"S": "sample"})
    replayed = stored(item)
    same, other = replayed(item), replayed(item, seed=1)
    assert same.certificate == other.certificate
    assert same.figure != other.figure


def test_a_stored_proof_needs_no_search_unless_one_is_asked_for(cli, claims_file):
    assert cli("run", claims_file('Claim("it", "1 + x <= exp(x)", expect="proved")')).returncode == 0
    hurried = claims_file('Claim("it", "1 + x <= exp(x)", expect="proved", timeout=1e-9)')
    assert cli("run", hurried).returncode == 0
    assert cli("run", hurried, "--no-cache").returncode == 1


@pytest.fixture
def calls(monkeypatch):
    """The names of the functions that were called, of those that search, check and explain."""
    made = []

    def counting(module, name):
        original = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given: made.append(name) or original(*given))

    for module, name in ((cached_jobs, "run"), (cached_jobs, "explanation"), (replay, "accepts")):
        counting(module, name)
    return made


def files(folder):
    return {file: file.read_bytes() for file in (folder / "reports").rglob("*.*")}


def test_a_page_that_is_up_to_date_has_its_certificates_checked_but_not_explained(cli, claims_file, tmp_path, calls):
    file, page = claims_file('Claim("it", "1 + x <= exp(x)")'), tmp_path / "reports/mine/claims.md"
    cli("run", file)
    first = files(tmp_path)
    assert cli("run", file, "--effort", "quick").returncode == 0
    assert (calls, files(tmp_path)) == (["run", "explanation", "accepts"], first)
    page.write_text(page.read_text(encoding="utf-8").replace("Proof", "Guess"), encoding="utf-8")
    cli("run", file)
    assert (calls[3:], files(tmp_path)) == (["explanation"], first)
    cli("run", claims_file('Claim("it", "1 + x <= exp(x)", title="New")'))
    assert all(words in page.read_text(encoding="utf-8") for words in ("New", "**Proof**"))


def test_a_forged_fingerprint_does_not_save_a_certificate(cli, claims_file, tmp_path, monkeypatch):
    for module in (replay, folder):
        monkeypatch.setattr(module, "page_fingerprint", lambda *_: "the same")
    cli("run", claims_file('Claim("it", "1 + x <= exp(x)")'))
    for file, content in files(tmp_path).items():
        file.write_bytes(content.replace(b"1 + x <= exp(x)", b"2 + x <= exp(x)"))
    assert cli("run", claims_file('Claim("it", "2 + x <= exp(x)")'), "--json").json["claims"][0]["verdict"] == "refuted"


@pytest.mark.parametrize(
    ("item", "is_bundled"),
    [(Claim("it", "diff(abs(x), x) <= 1", {"x": "[0, 0]"}), False), (Experiment("it", lambda: True), True)],
    ids=["claim", "experiment"],
)
def test_a_result_without_a_certificate_is_kept_until_something_changes(
    worker, tmp_path, monkeypatch, item, is_bundled
):
    job = Job("mine", item, None, is_bundled=is_bundled)
    record = cached_jobs.computed(job, Settings(), worker).result.record

    def kept(job=job, settings=None, record=record, **options):
        sources = [SourceRecord("mine", "", "", None, [Page("page", "", [record])])]
        return Stored(tmp_path, sources, **options).kept(job, settings or Settings("quick"))

    assert kept().record == record
    other = replace(item, assume=["x > -1"]) if isinstance(item, Claim) else replace(item, timeout=1)
    assert not any([kept(replace(job, item=other)), kept(keeps_evidence=False)])
    assert not any(kept(settings=settings) for settings in (Settings("thorough"), Settings(seed=1)))
    assert not any(kept(record=replace(record, **part)) for part in ({"verdict": "proved"}, {"has_figure": True}))
    monkeypatch.setattr(fingerprints, "run_digest", lambda: "of other code")
    assert kept() is None


def test_neither_a_users_experiment_nor_a_timeout_gets_a_fingerprint(worker):
    items = [Experiment("it", lambda: True), Claim("it", "sin(x) <= 1 + x**2", timeout=1e-9)]
    records = [cached_jobs.computed(Job("mine", item, None), Settings(), worker).result.record for item in items]
    assert [record.fingerprint for record in records] == ["", ""]


def test_a_crash_in_the_wording_is_not_called_a_rejection(worker, monkeypatch):
    found = run(Job("mine", claim(steps=()), None), Settings("quick"), worker)
    monkeypatch.setattr(jobs, "explain_certificate", lambda _: 1 / 0)
    page = markdown_page(cached_jobs.explanation_of(found.record, found.certificate, worker))
    assert "could not be put into words. It crashed: ZeroDivisionError" in page
    assert cached_jobs.explanation_of(found.record, found.certificate | {"proof": []}, worker) is None


def test_certificates_that_share_lemmas_go_to_one_worker_with_the_lemmas_first():
    def certificate(name, *cited):
        return {"statement": name, "proof": [], "lemmas": [{"statement": each, "proof": []} for each in cited]}

    tables = {"A": "ab", "B": "cd", "C": "ab", **dict.fromkeys("abcdz", "")}
    certificates = {name: certificate(name, *cited) for name, cited in tables.items()} | {"damaged": None}
    assert shares(certificates, 2) == [[*"abAC"], [*"cdB"]]
