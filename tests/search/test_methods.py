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
    ("factorial(5000) < factorial(5001)", {}, []),
    ("erfc(x) <= exp(-x**2)", {"x": "[0, oo)"}, []),
    ("asinh(x) == log(x + sqrt(x**2 + 1))", {}, []),
    ("binomial(n, k)*factorial(k) <= n**k", {"n": COUNT, "k": COUNT}, []),
    ("sqrt(d*log(1 + 2/u)) <= sqrt(2*d/u)", {"d": "[1, oo)", "u": POSITIVE}, []),
    ("sin(x)*sqrt(x**2 + 3) <= sqrt(3)*x", {"x": "[3, oo)"}, []),
    ("x == y", {}, ["x**2 + y**2 == 2*x*y"]),
    ("3*x/(1 + 2*s) < atan(x)", {"x": POSITIVE, "s": "[0, oo)"}, ["s**2 == 1 + x**2"]),
    ("sin(x + y) <= sin(x) + sin(y)", dict.fromkeys("xy", "[0, pi]"), []),
    ("sin(x) < sin(y)", dict.fromkeys("xy", "[-pi/2, pi/2]"), ["x < y"]),
    ("a/b + b/c + c/a >= a + b + c", dict.fromkeys("abc", POSITIVE), ["a*b*c == 1"]),
    ("(a + b)**p <= 2**(p - 1)*(a**p + b**p)", {"a": POSITIVE, "b": POSITIVE, "p": "[1, oo)"}, []),
]


@pytest.mark.parametrize(("claim", "domains", "assume"), STATEMENTS, ids=[row[0] for row in STATEMENTS])
def test_it_is_proved(claim, domains, assume):
    statement = read_statement(claim, domains, assume)
    proof = ProofSearch(statement, 400).prove(goal_of(statement))
    assert proof is not None
    ProofChecker(statement).check(goal_of(statement), proof)
