"""What the declared domains make evident is true: each case stands beside one that is like it, and is false."""

import pytest

from verify.checker.rules.abstract.context import locals_of
from verify.language.abstract.definedness import has_value
from verify.language.abstract.membership import is_plainly_inhabited
from verify.language.abstract.shapes import Shapes
from verify.language.formulas import TRUE, conjuncts
from verify.language.heads import FINITE
from verify.language.parser import parse
from verify.language.statement import read_statement
from verify.language.tree import Call

from .by_hand import fix, guards_read, is_accepted, law, proving, recall, state, stated, total

VARS = {
    "f": "function(reals, [0, 1])",
    "g": "function(reals, reals)",
    "u": "function([0, 1], [0, 1])",
    "w": "function(reals, space)",
    "n": "integers [1, oo)",
    "D": "distribution(reals)",
    "U": "distribution([0, 1])",
    "K": "distribution(integers)",
    "B": "distribution(integers [0, 1])",
    "P": "distribution(reals, integers [0, 1])",
    "C": "subset([0, 1])",
    "F": "function([0, 1], subset([0, 1]))",
    "X": "set",
}
STATEMENT = read_statement("0 == 0", VARS)
SHAPES = Shapes(locals_of(STATEMENT))
REALS, NATURALS = '"reals"', '"integers [0, oo)"'


def read(text):
    return STATEMENT.scope.any_sort(parse(text), {})


# A loop with a gap in it, what makes it evidently finite, and what may make it infinite.
BOUNDS = [
    (f"sup({{}} for x in {REALS})", "f(x)", ["g(x)", "x", "f(x) + g(x)", "f(x)*x", "max(f(x), x)", "norm(w(x))"]),
    (f"sup({{}}(x) for x in {REALS})", "sigmoid", ["exp", "softplus", "cosh", "sinh", "abs", "floor", "asinh"]),
    (f"sup({{}}(f(x)) for x in {REALS})", "exp", ["g", "logit", "atanh", "gamma", "-log"]),
    ('sup(x for x in "{}")', "(0, n)", ["[0, oo)", "integers [0, oo)"]),
    ('inf(x for x in "{}")', "[-n, 0]", ["(-oo, 0]"]),
    ('sup(g(x) for x in "{}")', "integers [0, n]", ["[0, n]", "integers [0, oo)", "integers (-oo, 0]"]),
    ("sup(g(x) for x in {} if x > 0)", '"integers [0, n]"', ["C", NATURALS]),
    ('sup({} for x in "(0, 1]")', "x/n", ["n/x", "x/f(x)"]),
    ('sup(x**({}) for x in "(0, 1]")', "1/2", ["-1", "-1/2", "-n", "g(0)"]),
    (f"sup(({{}}) for x in {REALS})", "f(x) if g(x) > 0 else 0", ["g(x) if x > 0 else 0", "0 if x > 0 else g(x)"]),
    (f"sup({{}} for x in {REALS})", "f(x)", ["(f if x > 0 else g)(x)", "(g if x > 0 else f)(x)"]),
    ("mean(x for x in {})", "U", ["D", "K"]),
    ("mean(g(x) for x in {})", "B", ["U", "K"]),
    ("mean({} for S in iid(D, n))", "f(S[0])", ["S[0]"]),
    ("mean(mean({} for s in signs(n)) for x in D)", "g(s[0])*f(x)", ["g(s[0]*x)"]),
    ("mean(mean({} for y in B) for x in U)", "g(y)", ["g(x + y)"]),
    # An inner collection may grow with an outer variable.
    (f"sup(sum(f(i) for i in range({{}})) for k in {NATURALS})", "n", ["k"]),
    (f"sup(prod(1 + f(i) for i in range({{}})) for k in {NATURALS})", "n", ["k"]),
    (f"sup(max(g(i) for i in range({{}} + 1)) for k in {NATURALS})", "n", ["k"]),
    (f'sup(sup(g(i) for i in "integers [0, {{}}]") for k in {NATURALS})', "n", ["k"]),
    (f"sup(mean(g(sum(s)) for s in signs({{}})) for k in {NATURALS})", "n", ["k"]),
    (f'sup(sup(y for y in "[0, {{}}]") for x in {REALS})', "f(x)", ["abs(x)"]),
    (f'sup(sup(h(0) for h in "function(reals, [0, {{}}])") for x in {REALS})', "f(x)", ["abs(x)"]),
    (f"sup({{}} for x in {REALS})", "mean(f(x + y) for y in D)", ["integral(f(y), y, 0, abs(x))"]),
]


def asks_to_be_finite(text):
    return Call(FINITE, (loop := read(text),)) in conjuncts(has_value(loop, SHAPES))


@pytest.mark.parametrize(("loop", "bounded", "unbounded"), BOUNDS)
def test_only_what_is_bounded_is_evidently_finite(loop, bounded, unbounded):
    assert not asks_to_be_finite(loop.format(bounded))
    assert [each for each in unbounded if not asks_to_be_finite(loop.format(each))] == []


@pytest.mark.parametrize(
    ("term", "inside", "outside"),
    [
        ('sup(u(x) for x in "{}")', "[0, 1]", ["[0, 2]", "reals"]),
        ('sup(f(x) for x in "{}")', "[0, 1]", ["[1, 0]", "(0, 0)", "integers (0, 1)"]),
        ("u({})", "f(2)", ["g(2)", "u(2)", "2*f(2)", "f(2) if n > 1 else g(2)", "tanh(n - 2)"]),
        ("smce(sample(({}) for x, y in P))", "f(x), y", ["g(x), y", "x, y", "f(x), f(x)", "u(x), y", "0, 2*y"]),
        ('sup(sup(u({}) for y in "[0, 2]") for x in "[0, 1]")', "x", ["y", "x + y"]),
    ],
)
def test_a_term_lies_in_its_declared_domain_only_if_it_has_a_value(term, inside, outside):
    def is_defined(filling):
        statement = stated(f"0*{term.format(filling)} == 0", VARS)
        return is_accepted(proving(statement, [*guards_read(statement), total(recall(), defined=[recall()])]))

    assert is_defined(inside)
    assert list(filter(is_defined, outside)) == []


def is_derived(*proof):
    statement = stated("n == n", VARS)
    return is_accepted(proving(statement, [*guards_read(statement), total(*proof, recall())]))


@pytest.mark.parametrize(
    ("name", "e", "bounded", "unbounded"),
    [
        ("bounded mean", "function({} for x in D)", "f(x)", ["g(x)", "x", "u(x)", "mean(f(x)*g(y) for y in D)"]),
        ("bounded mean", "function(z[0] for z in sample(({}, 0) for x in D))", "f(x)", ["x"]),
        ("bounded supremum", f"function({{}} for x in {REALS})", "f(x)", ["g(x)", "u(x)"]),
        ("bounded supremum", f"function({{}} for x in {REALS})", "sin(x)", ['function(t for t in "[0, 1]")(x)']),
        ("bounded supremum", 'function(f(x) for x in "{}")', "[0, 1]", ["[1, 0]"]),
    ],
)
def test_the_laws_of_bounds_read_no_term_outside_its_domain(name, e, bounded, unbounded):
    assert is_derived(law(name, "k", recall(), e=e.format(bounded)))
    assert [each for each in unbounded if is_derived(law(name, "k", recall(), e=e.format(each)))] == []


@pytest.mark.parametrize(
    ("collection", "is_known"),
    [('"function(reals, [0, 1])"', True), ('"function(reals, C)"', True), ('"function(reals, F(2))"', False)],
)
def test_a_subset_outside_its_functions_domain_bounds_no_variable(collection, is_known):
    finite = law("bounded mean", "k", recall(), e="function(h(x) for x in D)")
    fact = f"all(is_finite(mean(h(x) for x in D)) for h in {collection})"
    assert is_derived(state(fact, "s", fix("h", finite, recall("k")))) == is_known


@pytest.mark.parametrize(
    ("inhabited", "empty"),
    [
        ("[0, 1]", ["[1, 0]", "[0, 0)", "[n, 1]"]),
        ("integers [0, 1)", ["integers (0, 1)", "integers [1/4, 3/4]"]),
        ("integers (0, 3/2)", ["integers (1/2, 1)"]),
        ("function([1, 0], X)", ["function(X, [1, 0])", "vector(n, integers (0, 1))"]),
        ("pair(X, space)", ["pair(X, [1, 0])", "pair([1, 0], X)", "distribution([1, 0])", "subset([1, 0])"]),
    ],
)
def test_no_empty_domain_plainly_has_members(inhabited, empty):
    assert is_plainly_inhabited(read(f'"{inhabited}"'), SHAPES)
    assert [each for each in empty if is_plainly_inhabited(read(f'"{each}"'), SHAPES)] == []
    assert has_value(read(f'sup(0 for x in "{inhabited}")'), SHAPES) == TRUE
