import json
import re
from pathlib import Path

import pytest

import verify
from verify.checker.goals import goal_of
from verify.checker.region import Region
from verify.cli.console import result_text
from verify.engine.arguments import make_request
from verify.engine.decide import decide
from verify.language.statement import read_statement
from verify.search.reals.prover import ProofSearch

pytestmark = pytest.mark.slow

FILE = Path(__file__).parents[1] / "data/real-statements.jsonl"
FALSE_ROWS = [row for row in map(json.loads, FILE.read_text().splitlines()) if row["truth"] is not True]
UNIT = {"p": "(0, 1)", "q": "(0, 1)"}


@pytest.fixture
def briefly(monkeypatch):
    """Decides with short searches, and no clock."""
    monkeypatch.setattr("verify.engine.decide.REAL_WORK", 2_000)
    monkeypatch.setattr("verify.engine.decide.PROOF_STEPS", 10)
    return lambda claim, vars=None: decide(make_request(claim, vars, [], None, None, 10)).result


@pytest.mark.parametrize("row", FALSE_ROWS, ids=lambda row: row["claim"][:40])
def test_a_false_statement_gets_a_witness(row):
    result = verify.prove(row["claim"], row["vars"], row.get("assume", []), timeout=120)
    assert result.verdict == ("undefined" if row["truth"] == "undefined" else "refuted")
    assert verify.check(result.certificate) == result.verdict


@pytest.mark.parametrize(
    ("claim", "vars", "assume"),
    [
        ("1 + x <= exp(x)", {}, []),
        ("log(x) < x - 1", {"x": "(0, oo)"}, ["x != 1"]),
        ("x*log(x) >= -1/E", {"x": "(0, oo)"}, []),
        ("sin(x) <= x", {"x": "[0, oo)"}, []),
        ("tanh(x) <= x", {"x": "[0, oo)"}, []),
        ("cosh(x) <= exp(x**2/2)", {}, []),
        ("p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)**2", UNIT, []),
        ("log(1 - p + p*exp(t)) - p*t <= t**2/8", {"p": "[0, 1]"}, []),
        ("xlogy(p, p) >= p - 1", {"p": "[0, 1]"}, []),
        ("sqrt(x*y) <= (x + y)/2", {}, ["x >= 0", "y >= 0"]),
        ("abs(x + y) <= abs(x) + abs(y)", {}, []),
        ("min(x, y) + max(x, y) == x + y", {}, []),
        ("softplus(x) - softplus(-x) == x", {}, []),
        ("atan(x) + atan(1/x) == pi/2", {"x": "(0, oo)"}, []),
        ("x**2 <= B**2", {"B": "(0, oo)", "x": "[-B, B]"}, []),
        ("x*y <= 1/4", {}, ["x + y == 1"]),
        ("n**2 >= n", {"n": "integers"}, []),
        ("x <= 0 or log(1 + x**2) > 0", {}, []),
        ("x**2 >= 1", {}, ["x >= 1 or x <= -1"]),
        ("limit(sin(t)/t, t, 0) == 1", {}, []),
        ("diff(sigmoid(x), x) <= 1/4", {}, []),
        ("exp(pi) > pi**E", {}, []),
        ("factorial(n) >= (n/E)**n", {"n": "integers [1, oo)"}, []),
        ("abs(x*sin(1/x)) <= 1", {"x": "(0, oo)"}, []),
        ("x <= sqrt(exp(x**2) - 1)", {"x": "[0, oo)"}, []),
        ("(sigmoid(x) - sigmoid(y))*(x - y) >= 4*(sigmoid(x) - sigmoid(y))**2", {}, []),
        ("x >= a*log(x)", {"a": "(0, oo)", "x": "(0, oo)"}, ["x >= 2*a*log(a)"]),
        ("abs(atan(x)) < pi/2", {}, []),
        ("sin(x) <= cos(x)", {"x": "[0, pi/4]"}, []),
        ("abs(sin(x) + cos(x)) <= sqrt(2)", {}, []),
        ("cos(x) + cos(2*x) >= -9/8", {}, []),
        ("cos(x) <= 1 - x**2/2 + x**4/24", {}, []),
        ("-p*log(p) - (1 - p)*log(1 - p) >= 4*log(2)*p*(1 - p)", {"p": "(0, 1)"}, []),
        ("log(1 - p + p*exp(t)) - p*t <= (1 - 2*p)*t**2/(4*log((1 - p)/p))", {"p": "(0, 1/2)"}, []),
        ("(b*exp(t*a) - a*exp(t*b))/(b - a) <= exp(t**2*(b - a)**2/8)", {"a": "(-oo, 0)", "b": "(0, oo)"}, []),
        ("(a - b)/(log(a) - log(b)) <= (a + b)/2", {"a": "(0, oo)", "b": "(0, oo)"}, ["a != b"]),
        ("a**4 + b**4 + c**4 + d**4 >= 4*a*b*c*d", {}, []),
        ("x*(x - y)*(x - z) + y*(y - x)*(y - z) + z*(z - x)*(z - y) >= 0", dict.fromkeys("xyz", "[0, oo)"), []),
    ],
)
def test_proves(claim, vars, assume):
    result = verify.prove(claim, vars, assume, timeout=120)
    assert result.verdict == "proved"
    assert verify.check(result.certificate) == "proved"
    assert len(result_text(result).splitlines()) < 80


@pytest.mark.parametrize(
    ("claim", "vars", "witness"),
    [
        ("x**2 >= x", {"x": "[0, 1]"}, {"x": "1/2"}),
        ("n**2 <= 2**n", {"n": "integers [1, oo)"}, {"n": "3"}),
        ("x + 10**-90 <= x", {"x": "[1, 2]"}, {"x": "1"}),
        ("1/(7*x - 3) != 0", {}, {"x": "3/7"}),
        ("tan(x) <= abs(tan(x))", {"x": "[1, 2]"}, {"x": "pi/2"}),
        ("pi < 3", {}, {}),
    ],
)
def test_a_witness_is_small(claim, vars, witness):
    assert verify.prove(claim, vars, timeout=120).witness == witness


@pytest.mark.parametrize("claim", ["diff(abs(x), x) <= 1", "cos(x) != x"])
def test_what_no_search_could_refute_is_not_supported(claim, briefly):
    assert briefly(claim).verdict == "unknown"


def test_a_true_statement_out_of_reach_is_supported_with_its_closest_call(briefly):
    series = "1/(12*n) - 1/(360*n**3) + 1/(1260*n**5)"
    result = briefly(f"factorial(n) <= sqrt(2*pi*n)*(n/E)**n*exp({series})", {"n": "integers [1, oo)"})
    assert (result.verdict, result.certificate, bool(result)) == ("supported", None, False)
    assert "A factorial needs" in result.reason
    assert result.search["tried"] >= 30
    assert int(result.search["closest_call"]["point"]["n"]) > 1  # the ratio of the sides tends to 1


def test_a_search_that_fails_names_the_case_that_it_could_not_prove():
    statement = read_statement("x <= abs(x) and x**y + y**x > 1", {"x": "(0, 1)", "y": "(0, 1)"})
    search, goal = ProofSearch(statement, 30), goal_of(statement, Region()).advanced()
    assert search.prove(goal) is None
    assert re.search(r"stuck at [^.]*x[^.]*\. A hint .* substitution", search.obstacles.advice(goal))


def test_a_search_that_fails_names_what_the_claim_needs_to_have_a_value():
    statement = read_statement("sqrt(x**y + y**x - 1) >= 0", {"x": "(0, 1)", "y": "(0, 1)"})
    search, goal = ProofSearch(statement, 30), goal_of(statement, Region()).advanced()
    assert search.prove(goal) is None
    assert "could not show that x**y + y**x - 1 >= 0" in search.obstacles.advice(goal)
