"""What the checker asks of the one point that a certificate of a whole theorem names."""

import itertools
import math
from fractions import Fraction

import pytest

from verify.checker.finite.instances import Instance
from verify.checker.interface.proofs import Region
from verify.language.abstract.formulas import FALSE
from verify.language.formulas import TRUE
from verify.language.statement import read_statement
from verify.language.tree import rational_value
from verify.search.instances.finder import Finder

REAL = "function(reals, reals)"


def kink(slope):
    return {"of": "u", "is": "abs(u)", "grad": f"1 if u > 0 else -1 if u < 0 else {slope}"}


def is_refuted(claim, vars, assume, point):
    return Finder(read_statement(claim, vars, assume), seed=0).hinted(point) is not None


@pytest.fixture(autouse=True)
def brief_search(monkeypatch):
    monkeypatch.setattr("verify.search.instances.finder.HINTED_STEPS", 16)


def truth(claim, vars=None, point=None):
    statement = read_statement(claim, vars or {})
    return {TRUE: True, FALSE: False}.get(Instance(statement, point or {}, 1, Region()).says(statement.claim))


@pytest.mark.parametrize(
    ("claim", "vars", "assume", "point"),
    [
        (
            "grad(f, 0) == grad(g, 0)",
            {"f": REAL, "g": REAL},
            ["is_convex(f)", "is_convex(g)", "f == g"],
            {"f": kink(0), "g": kink(1)},
        ),
        (
            "grad(f, 0) == 0",
            {"F": f"subset({REAL})", "f": "F"},
            ["is_convex(f)", "all(is_convex(h) for h in F)", "all(grad(h, 0) == 0 for h in F)"],
            {"F": [kink(0)], "f": kink(1)},
        ),
        (
            "grad(f[0], 0) == grad(f[1], 0)",
            {"f": f"sequence({REAL})"},
            ["is_convex(f[0])", "is_convex(f[1])", "f[0] == f[1]"],
            {"f": {"of": "t", "is": kink("1/(t + 1)")}},
        ),
        (
            "grad(f[0], 0) == grad(f[1], 0)",
            {"f": f"vector(2, {REAL})"},
            ["is_convex(f[0])", "is_convex(f[1])"],
            {"f": [kink(0), kink(1) | {"is": "max(u, -u)"}]},
        ),
    ],
    ids=["two variables", "a member of a subset", "one formula for many", "two spellings"],
)
def test_equal_functions_have_one_subgradient(claim, vars, assume, point, monkeypatch):
    assert not is_refuted(claim, vars, assume, point)
    monkeypatch.setattr("verify.checker.finite.instances.is_one_choice", lambda *_: TRUE)
    assert is_refuted(claim, vars, assume, point)  # so nothing else is wrong with the point


def test_different_functions_have_subgradients_of_their_own():
    point = {"f": kink(0), "g": kink(1) | {"is": "abs(u) + 1"}}
    assert is_refuted("grad(f, 0) == grad(g, 0)", {"f": REAL, "g": REAL}, ["is_convex(f)", "is_convex(g)"], point)


@pytest.mark.parametrize(("slope", "is_gradient"), [("1", True), ("0", False)])
@pytest.mark.parametrize(
    ("domain", "premise"),
    [("[0, 1]", "is_differentiable(f, 0)"), ("reals", "is_differentiable(f, 0) or is_convex(f)")],
)
def test_a_gradient_is_tested_even_where_a_premise_provides_it(domain, premise, slope, is_gradient):
    assume = [f"implies({premise}, grad(f, 0) == {slope})"]
    point = {"f": {"of": "u", "is": "u", "grad": slope}}
    assert is_refuted("f(1) == f(0)", {"f": f"function({domain}, reals)"}, assume, point) == is_gradient


def test_an_assumption_over_an_interval_is_not_sampled():
    spike = {"f": {"of": "u", "is": "1 if u == 123/1001 else 0"}}
    assert not is_refuted("f(123/1001) <= 0", {"f": REAL}, ['all(f(u) <= 0 for u in "reals")'], spike)


@pytest.mark.parametrize(("weight", "is_atom"), [("1/9", True), ("0", False), ("-1/9", False)])
def test_an_atom_has_a_positive_weight(weight, is_atom):
    point = {"D": [["0", "1"], ["1", weight]]}
    assert (
        is_refuted("mean(x for x in D) == 0 and chance(x > 0 for x in D) < 0", {"D": "distribution(reals)"}, [], point)
        == is_atom
    )


ATOMS = {Fraction(0): Fraction(1, 6), Fraction(1): Fraction(1, 2), Fraction(3): Fraction(1, 3)}


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("sum(x for x in S)**2", lambda s: sum(s) ** 2),
        ("mean(x*y**2 for x in S for y in S)**2", lambda s: (sum(x * y**2 for x in s for y in s) / 16) ** 2),
        ("(1 if all(x > 0 for x in S) else 0)", lambda s: all(s)),
        ("prod(1 + x for x in S)", lambda s: math.prod(1 + x for x in s)),
        ("S[0]*sum(x for x in S)", lambda s: s[0] * sum(s)),
        ("sum(i*S[i] for i in range(n))**2", lambda s: sum(i * x for i, x in enumerate(s)) ** 2),
        ("sum(S[i] for i in range(n - 1))**2", lambda s: sum(s[:-1]) ** 2),
        ("sum(S[i]*S[n - 1 - i] for i in range(n))", lambda s: sum(x * y for x, y in zip(s, s[::-1], strict=True))),
        (
            "sum(S[i]*S[j] for i in range(n) for j in range(i))",
            lambda s: sum(x * y for x, y in itertools.combinations(s, 2)),
        ),
    ],
)
def test_a_mean_over_draws_is_that_over_all_their_orders(term, value):
    statement = read_statement(
        f"mean({term} for S in iid(D, n)) == 0", {"D": "distribution(reals)", "n": "integers [1, oo)"}
    )
    instance = Instance(statement, {"D": [[str(x), str(w)] for x, w in ATOMS.items()], "n": "4"}, 1, Region())
    expected = sum(value(s) * math.prod(map(ATOMS.get, s)) for s in itertools.product(ATOMS, repeat=4))
    assert rational_value(instance.value_of(statement.claim.args[0])) == expected


def test_many_draws_are_counted_by_their_types():
    vars, point = {"D": "distribution(reals)", "n": "integers [1, oo)"}, {"D": [[0, 1], [1, 1]], "n": 60}
    assert truth("mean(mean(x for x in S)**2 for S in iid(D, n)) == 1/4 + 1/(4*n)", vars, point)


@pytest.mark.parametrize(
    ("claim", "holds"),
    [("integral(c, u, 1, 4) == 6", True), ("integral(c, u, 1, 4) == 8", False), ("integral(c*u, u, 1, 4) == 6", None)],
)
def test_the_integral_of_a_constant_is_evident(claim, holds):
    assert truth(claim, {"c": "reals"}, {"c": 2}) == holds


DOUBLING = "g[0] == 1 and all(g[t + 1] == 2*g[t] for t in range(20))"
SQUASHING = "g[0] == 0 and all(g[t + 1] == g[t] + 1 - sigmoid(g[t]) for t in range(100))"  # g[100] is 4.58...
CHOOSING = "g[0] == 0 and all(g[t + 1] == 2*g[t] + c[t] for t in range(3))"


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        (f'any({DOUBLING} and g[20] == 2**20 for g in "sequence(reals)")', True),
        (f'any({DOUBLING} and g[20] > 2**20 for g in "sequence(reals)")', False),
        (f'any({DOUBLING} for g in "sequence([0, 1000])")', False),
        (f'all(implies({DOUBLING}, g[19] < g[20]) for g in "sequence(reals)")', True),
        (f'all(implies({DOUBLING}, g[19] > g[20]) for g in "sequence(reals)")', False),
        (f'all(implies({DOUBLING}, g[21] == 0) for g in "sequence(reals)")', False),
        (f'any({SQUASHING} and 4.5 < g[100] < 4.7 for g in "sequence(reals)")', True),
        (f'any({SQUASHING} and g[100] > 4.7 for g in "sequence(reals)")', False),
        (f'any({CHOOSING} and g[3] == 5 for c in "sequence(integers [0, 1])" for g in "sequence(reals)")', True),
        (f'any({CHOOSING} and g[3] == 8 for c in "sequence(integers [0, 1])" for g in "sequence(reals)")', False),
        ('any(2*c[0] == 1 for c in "sequence(integers [0, 1])")', False),
        ('any(2*u == 2 for u in "[0, 1)")', False),
        ('any(u >= 0 for u in "(2, 1)")', None),
        ('any(u**2 == 2 for u in "reals")', None),
        ('any(u + abs(u) == -2 for u in "reals")', None),
        ('any(u == v + 5 for u in "[0, 1]" for v in "[u, 1]")', None),
    ],
)
def test_a_member_is_solved_for_and_must_lie_in_its_domain(claim, holds):
    assert truth(claim) == holds if holds is not None else truth(claim) is not True


def is_example(event):
    statement = read_statement(f"chance({event} for x in D) <= 0", {"D": "distribution(reals)"})
    return Instance(statement, {"D": [[0, 1], [2, 1]]}, 1, Region()).shows("proved") == TRUE


@pytest.mark.parametrize(
    ("start", "has_run"),
    [("g[0] == x", True), ("g[0] == x and g[0] > 1", True), ("g[0] == x and g[0] > 2", False), ("g[0] == g[1]", False)],
)
@pytest.mark.parametrize(
    "event",
    [
        'any({} and g[3] < g[0] for g in "sequence(reals)")',
        'any(g[3] < g[0] for g in "sequence(reals)" if {})',
        'not all(implies({}, g[3] >= g[0]) for g in "sequence(reals)")',
    ],
)
def test_an_event_about_runs_needs_an_example_with_a_run(event, start, has_run):
    assert is_example(event.format(f"{start} and all(g[t + 1] == g[t] + 1 for t in range(3))")) == has_run


@pytest.mark.parametrize("h", list(itertools.product((-1, 1), repeat=3)))
def test_a_supremum_over_the_members_that_pass_a_test_reads_no_other(h):
    """The test is of a number that a loop binds, so it is not decided when the supremum is written out."""
    vars = {"X": "set", "f": "function(X, reals)", "h": "function(X, reals)"}
    point = {"X": [0, 1, 2], "f": [5, 9, 7], "h": list(h)}
    passing = [value for value, own in zip(point["f"], h, strict=True) if own < 0]

    def is_refuted_at(value):
        claim = f'any(sup(f(x) for x in X if s*h(x) < 0) != {value} for s in "[1, 2]")'
        fields = Finder(read_statement(claim, vars), seed=0).hinted(point)
        return fields is not None and fields["verdict"] == "refuted"

    assert [value for value in point["f"] if is_refuted_at(value)] == sorted(passing)[-1:]


def for_functions(head, body, domain="function(reals, [0, 1])"):
    return f'{head}({body} for w in "{domain}")'


def is_met(assumption):
    statement = read_statement("a == a", {"a": "[0, 1]"}, [assumption])
    return Finder(statement, seed=0, is_example=True).hinted({"a": "0"}) is not None


FALSE_OF_FUNCTIONS = {
    "two points have two values": for_functions("all", "w(0) == w(1)"),
    "one point has one value": for_functions("any", "w(a) != w(log(1 + a))"),
    "two functions are not one": for_functions("all", 'all(v(0) == w(0) for v in "function(reals, [0, 1])")'),
    "two coordinates are not one": for_functions("all", "w(0)[0] == w(0)[1]", "function(reals, vector(2, [0, 1]))"),
    "a value lies in the range": for_functions("any", "w(0) > 1"),
    "a point moves with a loop": for_functions("all", 'all(w(t) == w(0) for t in "[0, 1]")'),
    "a point moves with an integral": for_functions("all", "integral(w(t), t, 0, 1) == w(0)"),
    "a point moves with the function": for_functions("all", "w(w(0)) == w(0)"),
    "a premise holds only in its range": for_functions("all", 'implies(all(w(t) == 0 for t in "[0, 1)"), w(1) == 0)'),
    "or only at integers": for_functions("all", 'implies(all(w(t) == 0 for t in "integers"), w(1/2) == 0)'),
    "a premise may hold elsewhere": for_functions("all", 'implies(any(w(t) > 0 for t in "[0, 1]"), w(0) > 0)'),
    "a test is not weakened": for_functions("all", '(1 if all(w(t) == w(0) for t in "[0, 1]") else 0) == 1'),
    "a class is not weakened for a member": for_functions(
        "any", 'w(0) == 0 and w(1) == 1 and all(abs(w(t) - w(0)) <= 2*abs(t)*abs(1 - 2*t) for t in "[0, 1]") and '
        'all(w(t) >= t for t in "[0, 1]")'
    ),
    "the empty function is one": for_functions("all", "a > 0", "function((0, a), (0, a))"),
    "a subset is not empty": for_functions("any", "not 0 in w and not 1 in w", "subset(integers [0, 1])"),
    "every subset is tried": for_functions("all", "not (0 in w and 1 in w)", "subset(integers [0, 1])"),
}  # fmt: skip


@pytest.mark.parametrize("kind", FALSE_OF_FUNCTIONS)
def test_a_false_assumption_about_all_functions_is_not_met(kind):
    assert not is_met(FALSE_OF_FUNCTIONS[kind])


@pytest.mark.parametrize(
    "assumption",
    [
        for_functions("all", "w(a) == w(log(1 + a))"),
        for_functions("any", "w(0) == 0 and w(1) == 1"),
        for_functions("all", "w(0)[0] - w(1)[1] <= 1", "function(reals, vector(2, [0, 1]))"),
        for_functions("all", 'implies(all(w(t) == 0 for t in "[0, 1]"), w(1) == 0)'),
        for_functions("all", "implies(is_lipschitz(w, 1), w(0) - w(1/2) <= 1/2)"),
        for_functions("all", "0 in w or 1 in w", "subset(integers [0, 1])"),
    ],
)
def test_a_true_assumption_about_all_functions_is_met(assumption):
    assert is_met(assumption)
