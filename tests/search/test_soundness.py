"""No random statement is both proved and refuted."""

from contextlib import suppress
from itertools import product
from random import Random

import pytest

from verify import CertificateError, check
from verify.checker.goals import goal_of
from verify.checker.region import Region
from verify.language.statement import read_statement
from verify.language.tree import number
from verify.search.certifier import Certifier
from verify.search.counterexamples.points import SIMPLE
from verify.search.reals.prover import ProofSearch

SIDES = [
    *("exp(x) - 1", "log(1 + x)", "x", "x/(1 + x)", "x - x**2/2", "sin(x)", "atan(x)", "tanh(x)", "abs(x)"),
    *("2*sqrt(1 + x) - 2", "x*y", "min(x, y)", "x*exp(y)", "(x**2 + y**2)/2", "x*log(1 + y)", "x*cos(x)"),
]
DOMAINS = ["[0, 1]", "(0, 1)", "(0, oo)", "[0, oo)", "(-1, 0]", "[-1, 1]", "[1, 4]", "(-oo, oo)", "integers [0, 3]"]


def proved_at_random(rng):
    while True:
        left, right = rng.sample(SIDES, 2)
        statement = read_statement(f"{left} <= {right}", {name: rng.choice(DOMAINS) for name in "xy"})
        if proof := ProofSearch(statement, 8).prove(goal_of(statement, Region())):
            return statement, proof


def is_refuted(statement):
    certifier = Certifier(statement)
    points = product(SIMPLE[:12], SIMPLE[:5])
    return any(certifier.counterexample({"x": number(x), "y": number(y)}) for x, y in points)


@pytest.mark.parametrize("seed", range(12))
def test_a_proof_is_accepted_only_for_statements_without_a_counterexample(seed, certificate):
    """Each proof is also offered for other domains and for the strict claim, many of which are false."""
    statement, proof = proved_at_random(Random(seed))
    stated, accepted = statement.to_json(), []
    for domain, relation in product(DOMAINS, ("<=", "<")):
        claim, domains = stated["claim"].replace("<=", relation), stated["vars"] | {"x": domain}
        example = {name: {"(0, 1)": "1/2", "(-1, 0]": "0"}.get(each, "1") for name, each in domains.items()}
        with suppress(CertificateError):
            check(certificate("proved", claim, domains, example=example, proof=proof))
            accepted.append(read_statement(claim, domains))
    assert stated in [each.to_json() for each in accepted]
    assert not any(map(is_refuted, accepted))
