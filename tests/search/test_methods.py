"""One statement for each method of the prover for reals."""

import pytest

from verify.checker.interface.proofs import ProofChecker, goal_of
from verify.language.statement import read_statement
from verify.search.reals.prover import ProofSearch

POSITIVE, COUNT = "(0, oo)", "integers [0, oo)"
STATEMENTS = [
    ("x <= 2**ceil(log2(x)) < 2*x", {"x": "[1, oo)"}, []),
    ("floor(x) + floor(y) <= floor(x + y)", {}, []),
    ("n + 1 <= m", {"n": "integers", "m": "integers"}, ["n < m"]),
    ("binomial(n + 1, k + 1) == binomial(n, k) + binomial(n, k + 1)", {"n": COUNT, "k": COUNT}, []),
    ("gamma(n + 1) == factorial(n)", {"n": COUNT}, []),
    ("gamma(x + 1) == x*gamma(x)", {"x": POSITIVE}, []),
    ("cos(acos(x)) == x", {"x": "[-1, 1]"}, []),
    ("sin(x + 2*pi*n) == sin(x)", {"n": "integers"}, []),
]


@pytest.mark.parametrize(("claim", "domains", "assume"), STATEMENTS, ids=[row[0] for row in STATEMENTS])
def test_it_is_proved(claim, domains, assume):
    statement = read_statement(claim, domains, assume)
    proof = ProofSearch(statement, 400).prove(goal_of(statement))
    assert proof is not None
    ProofChecker(statement).check(goal_of(statement), proof)
