"""A proof is shortened once it is found, and is printed as a textbook would give it."""

import re
from dataclasses import replace

import pytest

import verify
from verify.checker.interface.proofs import goal_of
from verify.documents.blocks import Folded
from verify.documents.terminal import terminal_text
from verify.engine.accepted import explained
from verify.engine.arguments import make_request
from verify.engine.decide import decide
from verify.engine.request import POLISHING
from verify.language.statement import read_statement
from verify.notation.text import reading
from verify.search.polishing import polished

pytestmark = pytest.mark.slow

POSITIVE, UNIT = "(0, oo)", "[0, 1]"
HOEFFDING = "log(1 - p + p*exp(h)) - p*h <= h**2/8", {"p": UNIT}


def certificate(claim, vars=None, assume=(), where=None, without=()):
    return decide(replace(make_request(claim, vars, assume, where, None, 10), without=without)).result.certificate


def printed(*stated, details=False, **more):
    return terminal_text(
        block for block in explained(certificate(*stated, **more)) if details or not isinstance(block, Folded)
    )


def test_hoeffdings_lemma_is_short_and_its_side_condition_is_told_once(cli):
    words = "prove", HOEFFDING[0], "--var", f"p={UNIT}"
    short, full = cli(*words).stdout, cli(*words, "--details").stdout
    assert len(short.splitlines()) <= 12
    assert "g(0) = g'(0) = 0" in short
    assert [text.count("1 - p + p*exp(h) > 0") for text in (short, full)] == [0, 1]


@pytest.mark.parametrize(
    ("stated", "shown"),
    [
        (("cosh(x) <= exp(x**2/2)",), ["g'(x) = x - tanh(x)", "g''(x) = tanh(x)**2 >= 0"]),
        (("(1 + x)**n >= 1 + n*x", {"x": "(-1, oo)", "n": "[1, oo)"}), ["n*(n - 1)*(x + 1)**(n - 2) >= 0"]),
        (("exp(t*x + (1 - t)*y) <= t*exp(x) + (1 - t)*exp(y)", {"t": UNIT}), ["g is concave"]),
        (("2**n >= n + 1", {"n": "integers [0, oo)"}), ["by induction"]),
        (("f(x) >= 1", {"x": POSITIVE}, [], {"f(t)": "t - log(t)"}), ["g(x) = f(x) - 1"]),
        (("x + 1/x >= 2", {"x": POSITIVE}), ["x + 1/x - 2 = (x - 1)**2/x\n            >= 0"]),
        (("abs(x + y) <= abs(x) + abs(y)",), ["signs of x and y, so we may assume x >= 0"]),
        (("smce(S) <= ece(S)", {"S": "sample"}), ["smce(S) = mean(h(v)*(y - v))"]),
    ],
)
def test_a_classic_reads_as_it_should(stated, shown):
    text = printed(*stated)
    assert [words for words in shown if words not in text] == []
    assert len(text.splitlines()) <= 6


@pytest.mark.parametrize(
    ("claim", "vars"),
    [("abs(x + y) <= abs(x) + abs(y)", {"x": "[-1, 2]", "y": "[-3, 1]"}), ("abs(x) + 1 >= x/2 + abs(x - 1)/2", None)],
)
def test_symmetry_is_not_claimed_where_the_domain_or_the_claim_lacks_it(claim, vars):
    text = printed(claim, vars)
    assert ("If " in text, "unchanged" in text) == (True, False)


@pytest.mark.parametrize(
    ("claim", "vars"),
    [HOEFFDING, ("exp(x) <= 1 + x + x**2", {"x": "(-oo, 0]"}), ("sin(x) <= x - x**3/6", {"x": "(-oo, 0]"})],
)
def test_each_printed_derivative_is_the_derivative(claim, vars):
    found = re.findall(r"g('*)\((\w)\) = (.*?)(?:\.?$| [<>]=? 0|, which)", printed(claim, vars), re.MULTILINE)
    (_, name, function), *derivatives = [entry for entry in found if entry[1] != "0"]
    assert len(derivatives) >= 2
    for primes, _, shown in derivatives:
        asked = "diff(" * len(primes) + function + f", {name})" * len(primes)
        assert certificate(f"{asked} == {shown}", {"p": "(0, 1)"} if "p" in vars else vars)["verdict"] == "proved"


def test_a_definition_is_shown_by_its_name_and_its_range_in_words():
    assert "There, 1/d(x) = 1/0" in printed("1/d(x) > 0", where={"d(t)": "diff(t**2, t)"})
    stated = read_statement("f(1) == 1", where={"f(t)": "t if t > 0 else 0/0"}).to_json()
    assert reading(stated).endswith("f(t) = t if t > 0, and has no value elsewhere")


def test_a_step_that_nothing_uses_is_dropped():
    statement = read_statement("x**2 + y**2 + 1 >= x*y + x")
    needed = {"rule": "rewrite", "fact": "x**2 + y**2 + 1 >= x*y + x", "as": "(x/2 - y)**2 + (x/2 - 1)**2 + x**2/2"}
    unused = {"rule": "rewrite", "fact": "y**2 + 1 >= 2*y", "as": "(y - 1)**2"}
    assert polished(statement, goal_of(statement), [unused, needed]) == [needed]


def test_the_shorter_proof_is_the_one_in_the_certificate():
    claim = "cosh(x) <= exp(x**2/2)"
    found, short = certificate(claim, without=(POLISHING,)), certificate(claim)
    assert (verify.check(short), len(str(short)) < len(str(found))) == ("proved", True)
