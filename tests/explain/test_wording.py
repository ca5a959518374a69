"""Each kind of proof is printed with the lines that a teacher would want, and those lines are true."""

import json

import pytest

import verify
from verify.checker.interface.proofs import Region
from verify.derived.checking import accept
from verify.documents.blocks import Chain, Folded, Line
from verify.documents.terminal import terminal_text
from verify.engine.accepted import explained
from verify.engine.arguments import make_request
from verify.engine.decide import decide
from verify.engine.whole_theorems import decide_theorem
from verify.explain.conclusions import Conclusions
from verify.explain.narration import deeper
from verify.explain.phrasing import Phrasing
from verify.explain.summaries import MAX_LINES, summed_up_if_long, with_wide_working_folded
from verify.explain.tidying import balanced, tidied
from verify.explain.values import neatened
from verify.language.parser import parse
from verify.language.printing import to_text
from verify.search.outline import Progress

COUNT = {"n": "integers [1, oo)"}
SIMPLICES = {"K": "integers [1, oo)", "p": "simplex(K)", "q": "simplex(K)"}
CONVEX = {"f": "function(space, reals)", "x": "space", "y": "space"}


def blocks(claim, vars=None, assume=()):
    request = make_request(claim, vars, assume, None, None, 10)
    finding = decide_theorem(request, Progress(), False) if request.read().is_abstract else decide(request)
    return explained(json.loads(json.dumps(finding.result.certificate)))


def printed(*stated):
    return terminal_text(block for block in blocks(*stated) if not isinstance(block, Folded))


@pytest.mark.parametrize(
    ("stated", "shown"),
    [
        (("tanh(x) == 2*sigmoid(2*x) - 1",), ["(exp(2*x) - 1)/(exp(2*x) + 1)", "(by definition)"]),
        (("abs(max(a, c) - max(b, c)) <= abs(a - b)",), ["If a >= c and b < c, it reads a - c <= a - b"]),
        (("sqrt(a*b) <= (a + b)/2", {"a": "[0, oo)", "b": "[0, oo)"}), ["(sqrt(a) - sqrt(b))**2/2"]),
        (("log(x) <= (x - 1)/sqrt(x)", {"x": "[1, oo)"}), ["g'(x) = (sqrt(x) - 1)**2/(2*x**(3/2)) >= 0"]),
        (("sum(p[i]*log(p[i]/q[i]) for i in range(K)) >= 0", SIMPLICES), ["log(t) <= t - 1 at t = q[i]/p[i]"]),
        (("ece(S)**2 <= brier(S)", {"S": "sample"}), ["= mean((y - ece(S)*h(v) - v)**2 + "]),
        (("sum(p[i]**2 for i in range(K)) >= 1/K", SIMPLICES), ["(K*p[i] - 1)**2/K**2", "gives the claim"]),
        (
            ("inner(grad(f, x) - grad(f, y), x - y) >= 0", CONVEX, ["is_convex(f)"]),
            ["By convexity, f(x) + inner(grad(f, x), y - x) <= f(y).", "Adding these gives the claim."],
        ),
        (
            ("2*inner(x, y) <= norm(x)**2/c + c*norm(y)**2", {"x": "space", "y": "space", "c": "(0, oo)"}),
            ["norm(x - c*y)**2 >= 0", "Dividing by c and"],
        ),
        (
            ("chance(x >= a for x in D) <= mean(x for x in D)/a", {"D": "distribution([0, oo))", "a": "(0, oo)"}),
            ["For every x, (1 if x >= a else 0) <= x/a", "Taking means gives the claim."],
        ),
        (
            (
                "inner(grad(f, x) - grad(f, y), x - y) >= m*norm(x - y)**2",
                CONVEX | {"m": "(0, oo)"},
                ["is_convex(f, m)"],
            ),
            ["By strong convexity, f(y)", "By strong convexity, f(x)"],
        ),
        (
            (
                "(f(y) - f(x))/(y - x) <= (f(z) - f(y))/(z - y)",
                {"f": "function(reals, reals)"},
                ["is_convex(f)", "x < y", "y < z"],
            ),
            ["Write grad(f, y) for a subgradient of f at y.", "weights 1/(y - x) and 1/(z - y)"],
        ),
        (
            ("1 - normal_cdf(x) >= x/(1 + x**2)*exp(-x**2/2)/sqrt(2*pi)", {"x": "(0, oo)"}),
            ["Recall that normal_cdf(x) = (1 + erf(x/sqrt(2)))/2."],
        ),
    ],
)
def test_a_proof_shows_its_key_line(stated, shown):
    text = printed(*stated)
    assert [words for words in shown if words not in text] == [], text


@pytest.mark.parametrize(
    ("claim", "relations"),
    [
        ("sum(1/k**2 for k in range(1, n + 1)) <= 2 - 1/n", ["==", "<=", "<="]),
        ("(n*(n + 1)/2)**2 == sum(k**3 for k in range(1, n + 1))", ["==", "==", "=="]),
    ],
)
def test_an_induction_has_a_base_and_a_chain_of_true_links(claim, relations):
    [outline] = blocks(claim, COUNT)
    [chain] = [block for block in outline.blocks if isinstance(block, Chain)]
    assert "For n = 1, both sides equal 1." in terminal_text([outline])
    assert [relation for relation, _, _ in chain.links] == relations
    sides = [to_text(side) for side in (chain.first, *(side for _, side, _ in chain.links))]
    links = " and ".join(f"{a} {relation} {b}" for a, relation, b in zip(sides, relations, sides[1:], strict=False))
    at_three = make_request(links, where={"n": "3"}, assume=(), vars=None, hints=None, timeout=10)
    assert verify.check(decide(at_three).result.certificate) == "proved"


def test_an_induction_in_two_steps_has_two_bases_and_supposes_both_places():
    assumed = ["a[0] <= 1", "a[1] <= 2", "all(a[t + 2] <= a[t + 1] + 2*a[t] for t in range(n))"]
    text = printed("a[n] <= 2**n", {"n": "integers [0, oo)", "a": "sequence(reals)"}, assumed)
    order = ["For n = 0", "For n = 1", "Suppose that it holds at k and k + 1", "a[k + 2] <= 2**(k + 2)"]
    assert sorted(order, key=text.index) == order


def test_an_induction_names_a_partial_sum_and_uses_the_hypothesis_first():
    claim = "sum(a[t]/sqrt(sum(a[s] for s in range(t + 1))) for t in range(n)) <= 2*sqrt(sum(a[t] for t in range(n)))"
    text = printed(claim, COUNT | {"a": "sequence((0, oo))"})
    order = [
        "Write S = sum(a[t] for t in range(n))",
        "<= 2*sqrt(S) + a[n]/sqrt(S + a[n])",
        "hypothesis",
        "square roots",
    ]
    assert sorted(order, key=text.index) == order
    assert max(map(len, text.splitlines())) < 100


def test_a_premise_that_the_range_gives_is_not_left_to_look_assumed():
    statement = make_request("a >= 2*log(a)", {"a": "[11/4, 3]"}, (), None, None, 10).read()
    region, premise = Region((parse("a >= 11/4"), parse("a <= 3"))), parse("log(a) >= log(2) + log(log(a))")
    lines = Conclusions(Phrasing(statement)).compared(statement.claim, premise, "log", region, 0)
    assert terminal_text(lines).startswith("As log(a) >= 1 >= log(2) + log(log(a)) in this range, exponentiating")


def test_like_terms_are_collected():
    region = Region((parse("p > 0"), parse("p < 1")))
    raw = parse("8*log(2) - 1/p - 1/p + 1/p - 1/(1 - p) - 1/(1 - p) + 1/(1 - p)")
    assert to_text(neatened(raw, region)) == "8*log(2) - 1/p - 1/(1 - p)"


def test_working_with_an_overlong_formula_is_left_to_the_details():
    claim, long = parse("x >= 0"), parse(" + ".join(f"x**{k}" for k in range(2, 30)))
    lines = [Line(("We have ", claim, ":")), Line(("It is ", long, "."), 1), Line(("Done.",))]
    folded = with_wide_working_folded(lines, claim)
    assert terminal_text(line for line in folded if not line.is_aside) == "We have x >= 0 (see the details).\nDone."
    assert [line.parts for line in folded if line.is_aside] == [line.parts for line in lines[:2]]
    assert with_wide_working_folded(lines, long) == lines


def test_a_symmetry_of_the_difference_alone_is_not_called_one():
    assert "unchanged" not in printed("log(1 + exp(x)) <= max(x, 0) + log(2)")


def test_a_long_proof_gives_way_to_its_methods():
    lines = [Line((f"Line {k}.",)) for k in range(MAX_LINES + 1)]
    proof = accept(decide(make_request("exp(x) >= 1 + x", None, (), None, None, 10)).result.certificate).theorem
    summary, *rest = summed_up_if_long(lines, proof, 0)
    assert "the signs of derivatives" in terminal_text([summary])
    assert [line.is_aside for line in rest] == [True] * len(lines)
    assert summed_up_if_long(lines[1:], proof, 0) == lines[1:]
    outline = summed_up_if_long([Line(("We show it", ":")), *deeper(lines, 1), Line(("Done.",))], proof, 0)
    assert terminal_text(line for line in outline if not line.is_aside) == "We show it (see the details).\nDone."


@pytest.mark.parametrize(
    ("raw", "tidy"),
    [
        ("1*x*(1/a) + (-1)*y + 0 >= 0", "y <= x/a"),
        ("x - (a - b)*2/(-4) - x > 0", "(a - b)/2 > 0"),
        ("n + 1 + 1 - 3 <= L*(1/L)**2", "n - 1 <= 1/L"),
        ("(-x)**3*(-y)**2 == x/0", "(-x)**3*(-y)**2 == x/0"),
    ],
)
def test_tidying_keeps_the_meaning(raw, tidy):
    assert to_text(balanced(tidied(parse(raw)))) == tidy
