"""The checks can fail: a proved claim with a changed constant or sign is not proved, by its proof or any other."""

import re
from itertools import islice
from pathlib import Path
from zlib import crc32

import pytest
from verify.derivations import paper
from verify.derivations.lemmas import samples

import verify
from verify.checker.goals import goal_of
from verify.checker.points import with_metrics
from verify.documents.files import certificate_files, read_certificate
from verify.engine.decide import measure_for
from verify.language.statement import read_statement
from verify.search.certifier import Certifier
from verify.search.counterexamples.falsifier import Falsifier
from verify.search.counterexamples.vectors import VectorFalsifier
from verify.search.instances.finder import Finder

pytestmark = pytest.mark.slow

FILES = certificate_files(Path(__file__).parents[2] / "reports")
# One in eight, chosen by name, so that the choice stays as it is when a claim is added.
# The claims behind the whole theorems are many and slow, and the theorems have slips of their own.
SLOW = {claim.id for part in paper.source.claims if part.id.startswith("proofs-") for claim in part.claims[1:]}
SLOW |= {claim.id for claim in vars(samples).values() if isinstance(claim, verify.Claim)}
LARGEST = 100_000
CHOSEN = {
    file.name: read_certificate(file)
    for file in FILES
    if crc32(file.name.encode()) % 8 == 0
    and file.name.removesuffix(".cert.json") not in SLOW
    and file.stat().st_size <= LARGEST
}
PROOFS = {name.removesuffix(".cert.json"): found for name, found in CHOSEN.items() if found["verdict"] == "proved"}
MUTANTS_TRIED = 4
INSTANCE_WORK = 3_000

CHANGES = {
    "constant": (r"(?<![\w.*])[0-9]+(\.[0-9]+)?|(?<=[^*]\*)[0-9]+", lambda match: f"({match[0]} + 1/100)"),
    "sign": (r" [-+] | [<>]=? ", lambda match: match[0].translate(str.maketrans("-+<>", "+-><"))),
    "equality": (" == ", lambda _: " < "),
}


def mutants(statement, pattern, change):
    for place, text in {None: statement["claim"], **statement["where"]}.items():
        for match in re.finditer(pattern, text):
            changed = text[: match.start()] + change(match) + text[match.end() :]
            yield statement | ({"where": statement["where"] | {place: changed}} if place else {"claim": changed})


def is_false(mutant):
    """Whether the checker accepts a counterexample among the simplest points or instances."""
    try:
        statement = read_statement(**mutant)
        if statement.is_abstract:
            return Finder(statement, seed=0).search(INSTANCE_WORK) is not None
        certifier = Certifier(statement)
        region = goal_of(statement, with_metrics(certifier.evidence_at({}))).advanced().region
    except verify.InputError:
        return False
    falsifier = VectorFalsifier if statement.scope.vectors else Falsifier
    return bool(falsifier(statement, region, certifier.counterexample, measure_for(statement)).quickly())


@pytest.mark.parametrize("id", PROOFS)
def test_a_false_mutant_is_not_proved(id):
    certificate = PROOFS[id]
    kinds = [islice(mutants(certificate["statement"], *change), MUTANTS_TRIED) for change in CHANGES.values()]
    false_ones = [mutant for kind in kinds for mutant in islice(filter(is_false, kind), 1)]
    assert false_ones
    for mutant in false_ones:
        with pytest.raises(verify.CertificateError):
            verify.check(certificate | {"statement": mutant})
    claim, *rest = false_ones[0].values()
    assert verify.prove(claim, *rest, timeout=900).verdict in ("refuted", "undefined")
