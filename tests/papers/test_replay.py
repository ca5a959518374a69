"""A run checks the certificates that its output folder holds, and searches only where none will do."""

import json
from contextlib import closing

import pytest

from verify import Claim
from verify.engine.worker import Worker
from verify.papers.claims.records import Page, SourceRecord
from verify.papers.report.layout import certificate_path, figure_path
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
        folder = Stored(tmp_path, [SourceRecord("mine", "", "", None, [Page("page", "", [found.record])])])
        return lambda other, seed=0: folder.replayed(Job("mine", other, None), Settings("quick", seed), worker)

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
