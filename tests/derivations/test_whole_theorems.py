"""Each whole theorem of the paper is bundled as its row states it, and rests on no other textbook theorem."""

import json
from pathlib import Path

import pytest

from verify import Claim
from verify.engine.arguments import request_of_claim
from verify.language.statement import read_statement
from verify.language.tree import Call, binder_parts, is_binder
from verify.papers.claims.loading import load
from verify.papers.report.coverage import Coverage
from verify.papers.report.results import read_results
from verify.papers.run.running import select

ROOT = Path(__file__).parents[2]
ROWS = [
    json.loads(line)
    for name in ("paper-theorems", "paper-probability-theorems")
    for line in (ROOT / f"tests/data/{name}.jsonl").read_bytes().splitlines()
]
EACH_ROW = pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])


@pytest.fixture(scope="module")
def bundled():
    return {job.item.id: job.item for job in select(load([])) if job.source == "paper"}


@pytest.fixture(scope="module")
def report():
    return read_results(ROOT / "reports/results.json")[0]


def flat(tree, bound=()):
    """Without the brackets that a definition puts around part of a sum or a conjunction, or its loops' names."""
    if not isinstance(tree, Call):
        return bound.index(tree) if tree in bound else tree
    if is_binder(tree):
        body, outer, own = binder_parts(tree)
        return [tree.head, flat(body, (*own, *bound)), *(flat(part, bound) for part in outer)]
    parts = [flat(part, bound) for part in tree.args]
    if tree.head in ("+", "and"):
        nested = [part[1:] if isinstance(part, list) and part[0] == tree.head else [part] for part in parts]
        parts = [term for terms in nested for term in terms]
    return [tree.head, *parts]


@EACH_ROW
def test_the_bundled_claim_is_the_whole_statement(row, bundled):
    claim = bundled[row["id"]]
    found = read_statement(claim.statement, claim.vars, claim.assume, claim.where)
    wanted = read_statement(row["claim"], row["vars"], row["assume"], row.get("where"))
    assert (flat(found.claim), set(found.assumptions)) == (flat(wanted.claim), set(wanted.assumptions))
    assert (dict(claim.vars), claim.scope) == (row["vars"], "whole")


@EACH_ROW
def test_it_is_proved_from_no_more_than_its_textbook_theorems(row, report):
    """test_bundled.py checks the certificate behind this record."""
    [record] = [record for _, record in report.checked() if record.id == row["id"]]
    assert record.standing == "proved"
    assert set(record.textbook) <= set(row["textbook"])


def test_the_index_names_what_is_still_open(report):
    still_open = {found.id for found in Coverage(report).standings if found.open}
    assert still_open >= {"theorem-2", "theorem-6", "corollary-5", "corollary-7", "lemma-3", "lemma-5"}


def test_citing_a_whole_theorem_does_not_read_it_until_it_is_checked():
    space = {"X": "set", "D": "distribution(X)"}
    citation = Claim("unreadable", "mean(1 for x in D) <=", space).at()
    with pytest.raises(ValueError, match="step 1: unreadable"):
        request_of_claim(Claim("citing", "mean(1 for x in D) <= 2", space, steps=[citation]))
