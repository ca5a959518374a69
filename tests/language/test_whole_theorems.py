"""The syntax and the domains of whole theorems: reading, printing, the user's own names, and refusals."""

import re

import pytest

from verify.language.errors import InputError
from verify.language.parser import parse
from verify.language.printing import to_text
from verify.language.statement import read_statement

VARS = {
    "X": "set",
    "p": "X",
    "C": "subset(space)",
    "u": "space",
    "v": "space",
    "n": "integers [1, oo)",
    "z": "vector(n)",
    "x": "sequence(space)",
    "a": "sequence(reals)",
    "f": "function(space, reals)",
    "h": "function([0, 1], reals)",
    "g": "sequence(function(X, reals))",
    "D": "distribution(X, integers [0, 1])",
    "Q": "distribution([0, 1], integers [0, 1])",
    "Ds": "vector(n, distribution(reals))",
}


@pytest.mark.parametrize(
    ("domain", "sort"),
    [
        ("set", "set"),
        ("space", "space"),
        ("X", "member"),
        ("vector(n, space)", "vector"),
        ("vector(2, vector(n, [0, 1]))", "vector"),
        ("sequence((0, oo))", "sequence"),
        ("sequence(integers [0, n])", "sequence"),
        ("function(X, function([-n, n), reals))", "function"),
        ("subset(function(X, [0, 1]))", "subset"),
        ("distribution(X)", "distribution"),
        ("distribution(space, integers [0, 1])", "distribution"),
        ("function(X, simplex(n))", "function"),
    ],
)
def test_a_domain_prints_as_it_was_written(domain, sort):
    statement = read_statement("0 == 0", {"X": "set", "n": "integers [1, oo)", "w": domain})
    assert statement.to_json()["vars"]["w"] == domain
    assert statement.domains["w"].sort == sort


CLAIMS = [
    "g[n](p) <= g[0](p)",
    "all(a[t + 1] <= a[t] for t in range(n))",
    "all(any(g[t](q) > 0 for q in X) for t in range(n))",
    "all(a[t] > 0 for t in range(n) if t != 2)",
    "any(a[t] > 0 for t in range(n) if t != 2)",
    "not all(a[t] > 0 for t in range(n))",
    "(not a[0] > 0) and a[1] > 0",
    "not (a[0] > 0 and a[1] > 0)",
    "implies(a[0] > 0, log(a[0]) < a[0])",
    "implies(implies(n > 1, n > 2), n > 3)",
    "implies(n > 1, implies(n > 2, n > 3))",
    "prod(1 + a[t] for t in range(n)) >= 0",
    "prod(a[t] for t in range(n) if t > 0) >= 0",
    'sup(h(t) for t in "[0, 1]") >= inf(h(t) for t in "[0, 1]")',
    'sup(h(t) for t in "[0, 1)") >= inf(h(t) for t in "[0, 1]")',
    'sup(h(t) for t in "integers [0, 1]") >= inf(h(t) for t in "[0, 1]")',
    'sup(f(y) for y in "space" if norm(y) <= 1) >= 0',
    "sup(f(y) for y in C) >= 0",
    "u in C",
    "not u + v in C",
    'a[0] in "[-n, n]"',
    "is_convex(C)",
    'is_lipschitz(function(2*t for t in "reals"), 2)',
    "integral(h(t), t, 0, 1) >= 0",
    "integral(exp(-t), t, 0, oo) >= 0",
    "u - v/2 == 2*u",
    "u != 0",
    "(u if n > 1 else 0) == (0 if n > 2 else v)",
    "norm(sum(x[t] if t > 1 else 0 for t in range(n))) >= 0",
    "inner(u, v) <= norm(u)*norm(v)",
    "inner(z, z) <= norm(z + z)",
    "norm(mean(x[t] for t in range(n))) <= norm(sum(x[t] for t in range(n)))",
    "is_convex(f, 1) and is_smooth(f, 2) and is_increasing(h) and is_differentiable(h, 0)",
    "x[1] == x[0] - grad(f, x[0])",
    "mean(y*g[0](q) for q, y in D) <= 1",
    "chance(not g[0](q) > 0 for q, y in D) == 0",
    "mean(S[0][1] for S in iid(D, n)) <= 1",
    "mean(sum(S) for S in independent(Ds)) <= 1",
    "mean(s[0]*f(u) for s in signs(n)) == 0",
    "smce(Q) <= dual_smce(Q)",
    "smce(sample((sigmoid(g[0](q)), y) for q, y in D)) <= 1",
]


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_statement_prints_as_it_was_written_and_reads_back(claim):
    statement = read_statement(claim, VARS)
    assert statement.to_json()["claim"] == claim
    again = read_statement(**statement.to_json())
    assert (again.claim, again.guards) == (statement.claim, statement.guards)
    assert read_statement(to_text(statement.claim), VARS).claim == statement.claim


def test_different_statements_print_differently():
    assert len({to_text(read_statement(claim, VARS).claim) for claim in CLAIMS}) == len(CLAIMS)


@pytest.mark.parametrize(
    ("claim", "same"),
    [
        ("u not in C", "not u in C"),
        ("all(h(t) > 0 for t in '[0, 1]')", 'all(h(s) > 0 for s in "[0, 1]")'),
        ("all(h(t) > 0 for t in \u201c[0, 1]\u201d)", 'all(h(t) > 0 for t in "[0, 1]")'),
        ("is_convex(f)", "is_convex(f, 0)"),
        (
            "all(a[s] <= a[t] for s in range(n) for t in range(s))",
            "all(all(a[s] <= a[t] for t in range(s)) for s in range(n))",
        ),
        ('all(t < 1 for t in "(-inf, 0)")', 'all(t < 1 for t in "(-oo, 0)")'),
    ],
)
def test_two_spellings_are_one_statement(claim, same):
    assert read_statement(claim, VARS).claim == read_statement(same, VARS).claim


def test_a_loop_captures_no_variable():
    where = {"shifted(c)": 'function(t + c for t in "reals")', "top(c)": 'sup(c*t for t in "[0, 1]")'}
    for claim, meant in (
        ("shifted(t)(0) == t", 'function(s + t for s in "reals")(0) == t'),
        ("all(top(t) > 0 for t in range(n))", 'all(sup(t*s for s in "[0, 1]") + 0*t > 0 for t in range(n))'),
    ):
        tree = read_statement(claim, VARS, where=where).claim
        assert tree in (read_statement(text, VARS).claim for text in (meant, meant.replace(" + 0*t", "")))
        assert read_statement(to_text(tree), VARS).claim == tree


@pytest.mark.parametrize("name", ["inner", "norm", "prod", "gamma", "grad", "sup", "implies", "integral", "is_convex"])
@pytest.mark.parametrize("others", [{}, {"u": "space"}, {"z": "vector(2)"}])
def test_a_name_of_the_user_wins(name, others):
    defined = read_statement(f"{name}(c, 2) > 0", others, where={f"{name}(s, t)": "s - t"})
    assert defined.claim == parse("c - 2 > 0")
    assert read_statement(**defined.to_json()).claim == defined.claim
    assert read_statement(f"{name} > 0", others, where={name: "c + 1"}).claim == parse("c + 1 > 0")
    assert read_statement(f"2*{name} > 0", others | {name: "(0, 1)"}).claim == parse(f"2*{name} > 0")
    applied = read_statement(f"{name}(c) > 0", others | {name: "function(reals, reals)"}).claim
    assert applied.free == {name, "c"}
    with pytest.raises(InputError, match=f"{name} is a variable here|unknown function '{name}'"):
        read_statement(f"{name}(c) > 0", others | {name: "reals"})


def test_a_users_own_prod_takes_a_generator():
    statement = read_statement("prod(k for k in range(3)) == 3", where={"prod(z)": "sum(z)"})
    assert not statement.is_abstract
    assert read_statement(**statement.to_json()).claim == statement.claim


@pytest.mark.parametrize(
    "claim",
    [
        *(f"{loop}(t > 0 for t in [0, 1])" for loop in ("all", "any")),
        *(f"{loop}(t for t in [0, 1]) > 0" for loop in ("sup", "inf", "prod")),
        "sup(t for t in (0, 1)) > 0",
        "chance(t > 0 for t in [0, 1]) > 0",
        "is_convex(function(t for t in [0, 1]))",
        "max(t for t in [0, 1] if t > 0) > 0",
        "c in [0, 1]",
    ],
)
def test_two_points_or_an_interval_is_ambiguous_in_a_new_loop(claim):
    with pytest.raises(InputError, match=r'ambiguous.*"\[0, 1\]"'):
        read_statement(claim)


def test_a_released_loop_still_runs_over_two_points():
    assert read_statement("sum(t for t in [0, 1]) == 1", VARS).claim == read_statement("0 + 1 == 1").claim


@pytest.mark.parametrize(
    ("claim", "vars", "name"),
    [
        ("0 == 0", {"A": "matrix(n, n)"}, "matrices"),
        ("0 == 0", {"A": "matrix"}, "matrices"),
        ("0 == 0", {"A": "sequence(matrix(2, 2))"}, "matrices"),
        ("0 == 0", {"M": "martingale"}, "martingales"),
        ("trace(z) > 0", {}, "matrices"),
        ("det(z) > 0", {}, "matrices"),
        ("norm(u, 1) > 0", {}, "Euclidean norm"),
        ("norm(z, oo) > 0", {}, "Euclidean norm"),
        ("norm1(z) > 0", {}, "Euclidean norm"),
        ("conditional_mean(a[0], a[1]) > 0", {}, "conditional means"),
        ("mean(y | q for q, y in D) > 0", {}, "conditional means"),
        ('sum(a[t] for t in "integers [0, oo)") > 0', {}, "infinite series"),
        ("sum(a[t] for t in range(oo)) > 0", {}, "infinite series"),
        ("sum(a[t] for t in range(1, inf)) > 0", {}, "infinite series"),
        ("sum(a) > 0", {}, "infinite series"),
        ("sum(t for t in a) > 0", {}, "infinite series"),
        ("a[n] == O(1/n)", {}, "big-O"),
        ("a[n] == Theta(1/n)", {}, "big-O"),
    ],
)
def test_what_the_language_lacks_is_refused_by_name(claim, vars, name):
    with pytest.raises(InputError, match=name):
        read_statement(claim, VARS | vars)


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("u + 1 == u", "u is a vector of the space and 1 is a number, so they cannot be added"),
        ("a[0] + x[0] == u", "x[0] is a vector of the space and a[0] is a number"),
        ("u*v > 0", "write inner(u, v)"),
        ("1/u == u", "nothing can be divided by one"),
        ("u <= v", "u is a vector of the space, which <= does not compare"),
        ("u == 1", "u is a vector of the space and 1 is a number"),
        ("u**2 > 0", "u is a vector of the space"),
        ("abs(u) > 0", "u is a vector of the space"),
        ("u[0] > 0", "no coordinates"),
        ("norm(n) > 0", "n is a number"),
        ("inner(u, z) > 0", "u is a vector of the space and z is a list of values"),
        ("f(n) > 0", "expected a vector of the space, but n is a number"),
        ("f > 0", "f is a function"),
        ("f(u, v) > 0", "f takes one argument"),
        ("g[0](1) > 0", "expected a member of X, but 1 is a number"),
        ("p < p", "p is a member of a set"),
        ("p + 1 > 0", "p is a member of a set"),
        ("a[1/2] > 0", "1/2 must be a whole number"),
        ("u(0) > 0", "u is a vector of the space, and no function"),
        ("is_increasing(f)", "is_increasing is of a real function on an interval"),
        ("is_convex(a)", "but a is not one"),
        ("all(n for t in range(n))", "n is a number"),
        ("sum(t > 0 for t in range(n)) > 0", "t > 0 is a relation"),
        ("max(f(y) for y in C) > 0", "write sup"),
        ("mean(g[0](q) for q in X) > 0", "X has no weights"),
        ("sup(y for q, y in D) > 0", "ambiguous"),
        ("all(t > 0 for t in reals)", 'in quotes here, as "reals"'),
        ("all(t > 0 for t in n)", "n is a number, and not a collection"),
        ("size(Q) > 0", "Q is a distribution"),
        ("ece(Q) > 0", "Q is a distribution"),
        ("C == C", "== does not compare those"),
    ],
)
def test_a_sort_error_is_named_in_the_users_words(claim, words):
    with pytest.raises(InputError, match=re.escape(words)) as raised:
        read_statement(claim, VARS)
    assert "#" not in str(raised.value)


@pytest.mark.parametrize(
    ("vars", "words"),
    [
        ({"f": "function(Y, reals)"}, "declare a set as Y in set"),
        ({"f": "function(set, reals)"}, "a set is declared by itself"),
        ({"f": "function(reals)"}, "write function(D, R)"),
        ({"f": "function(f, reals)"}, "depends on itself"),
        ({"z": "vector(c, space)"}, "c must be a whole number"),
        ({"exp": "function(reals, reals)"}, "already has a meaning"),
        ({"space": "set"}, "already names a domain"),
        ({"F": "subset(lipschitz(1, 1))"}, "is_lipschitz"),
    ],
)
def test_a_faulty_domain_is_named(vars, words):
    with pytest.raises(InputError, match=re.escape(words)):
        read_statement("0 == 0", vars)
