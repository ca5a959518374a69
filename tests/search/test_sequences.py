"""Each way to prove a claim about sequences, vectors and functions, on one classic claim that needs it."""

import json
from pathlib import Path

import pytest

from verify.checker.interface.proofs import ProofChecker, goal_of
from verify.language.parser import parse
from verify.language.printing import to_text
from verify.language.statement import read_statement
from verify.search.abstract.prover import prover_for
from verify.search.deduction.algebra import Algebra
from verify.search.deduction.countermodels import seems_to_follow
from verify.search.hints import Hints
from verify.search.provers import Problem

FILES = [Path(__file__).parents[2] / f"benchmarks/data/theorems-{name}.jsonl" for name in ("development", "classics")]
ROWS = {row["id"]: row for file in FILES for row in map(json.loads, file.read_text(encoding="utf-8").splitlines())}
TERMS = {"a": "sequence(reals)", "n": "integers [1, oo)"}
NEEDING = {
    "an equation between vectors": "average-of-vectors",
    "terms that depend on the length": "momentum-unrolled",
    "an induction from an index": "increasing-sequence",
    "an induction in two steps": "fibonacci-like",
    "a weighted sum of bounds": "least-below-average",
    "a variance": "square-of-a-mean",
    "an equation that replaces no term": "proximal-gradient-step",
    "norms as equations leave them": "contraction-error-bound",
    "a power of what may be 0": "rate-may-be-zero",
    "a chord between reals": "convex-below-ends",
    "a bound on a maximum of quotients": "contraction-toward-a-floor",
    "an instance at the zero vector": "ridge-norm-bound",
    "a member from a sum": "some-step-is-small",
}


@pytest.mark.parametrize("id", NEEDING.values(), ids=NEEDING)
def test_the_search_finds_a_proof_that_the_checker_accepts(id):
    row = ROWS[id]
    statement = read_statement(row["claim"], row["vars"], row["assume"], row.get("where", {}))
    goal = goal_of(statement)
    proof = prover_for(Problem(statement, goal, Hints(), 50)).prove(50)
    assert proof is not None
    ProofChecker(statement).check(goal, json.loads(json.dumps(proof)))


@pytest.mark.parametrize(
    ("claim", "vars", "assumed"),
    [
        (
            "f(x) - f(z) <= L*norm(x - z)**2/2",
            {"f": "function(space, reals)", "L": "(0, oo)", "x": "space", "z": "space"},
            ["is_smooth(f, L)", 'all(f(z) <= f(y) for y in "space")'],
        ),
        ("max(sum(a[s] for s in range(t)) for t in range(n + 1)) <= sum(abs(a[s]) for s in range(n))", TERMS, []),
        ("all(a[i]**2 <= n*c for i in range(n))", TERMS, ["mean(a[i]**2 for i in range(n)) <= c"]),
    ],
    ids=["a gradient that vanishes", "a sum over a shorter range", "a term of a small mean"],
)
def test_the_search_needs_no_step_for_what_a_paper_leaves_unsaid(claim, vars, assumed):
    statement = read_statement(claim, vars, assumed)
    proof = prover_for(Problem(statement, goal_of(statement), Hints(), 50)).prove(50)
    assert ProofChecker(statement).check(goal_of(statement), json.loads(json.dumps(proof))).steps


@pytest.mark.parametrize(
    ("claim", "facts", "follows"),
    [
        ("x*y <= 1", ["x >= 0", "x + y <= 3"], False),
        ("x*y <= 1", ["x >= 0", "y >= 0", "x + y <= 2"], True),
        ("max(x, y) >= y", [], True),
        ("sign(x - y)*(x - y) >= 0", [], True),
        ("exp(-1000*x) > 0", ["x >= 1"], True),
        ("n >= 1", ["2*n*x > 0", "x > 0"], True),
        ("log(x) <= x - 1", ["x > 0"], True),
        ("log(x) <= x - 2", ["x > 0"], False),
    ],
)
def test_the_walk_rules_out_only_what_does_not_follow(claim, facts, follows):
    statement = read_statement("x*y*n == 0", {"n": "integers [0, oo)"})
    algebra = Algebra(statement)
    wanted, *known = (algebra.normal(statement.read(text, "formula")) for text in (claim, *facts))
    assert (seems_to_follow(algebra, wanted, known) is not False) == follows


@pytest.mark.parametrize("text", ["(f, g)[i](x)", "(f, g)[i](x)(y)", "(f if x > 0 else g)(x)"])
def test_an_applied_entry_or_conditional_reads_as_it_prints(text):
    assert to_text(parse(text)) == text
