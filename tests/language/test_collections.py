import pytest

from verify import InputError
from verify.language.binding import substitute
from verify.language.parser import parse
from verify.language.printing import to_text
from verify.language.statement import read_statement
from verify.language.tree import Symbol
from verify.notation.latex import to_latex

VARS = {"S": "sample", "K": "integers [1, oo)", "z": "vector(K)", "p": "simplex(K)", "i": "reals", "x": "reals"}
WHERE = {
    "step(s, t)": "(s[0] + t, min(s[1], s[0]), 1)",
    "total(a)": "sum(a*i for i in range(K))",
    "corr(T, f)": "mean((y - v)*f(v) for v, y in T)",
    "r": "y - v",
}


def tree(text):
    return read_statement(f"({text}) > 0", VARS, where=WHERE).claim.args[0]


@pytest.mark.parametrize(
    "text",
    [
        "sum(p[i]*log(p[i]) for i in range(K))",
        "mean((y - v)**2 for (v, y) in S)",
        "max(corr(S, h) for h in lipschitz(1, 1)) + min(corr(S, g) for g in intervals())",
        "mean(1 if smce(T) > x else 0 for T in iid(sample((0, 1), (x, 0, 2)), 3))",
        "mean(smce(sample((0, 1) if s[i] > 0 else (x, 0) for i in range(2))) for s in signs(2))",
        "smce(S if x > 0 else sample((v/2, y) for v, y in S))",
        "iterate(step, (0, 0, 1), K)[1]",
        "logsumexp(z) - max(z) + softmax([2*u for u in z])[0] + logsumexp(-u for u in z)",
        "total(i) + sum(total(i) for i in range(1, 4))",
        "sum(z[i]*z[j] for i in range(K) for j in range(i) if j != 1)",
        "max(a*b for a, b in [(1, 2), (x, 3)]) + sum([x])",
    ],
)
def test_written_and_expanded_trees_print_and_parse_back(text):
    assert parse(to_text(parse(text))) == parse(text)
    assert tree(to_text(tree(text))) == tree(text)
    for latex in map(to_latex, (parse(text), tree(text))):
        assert "#" not in latex
        assert latex.count("{") == latex.count("}")


def test_trees_that_differ_in_bound_names_are_equal():
    assert tree("mean(y - v for v, y in S)") == tree("mean(b - a for a, b in S)")
    assert tree("mean(y - v for v, y in S)") != tree("mean(y - v for y, v in S)")
    assert tree("logsumexp(z)") == tree("log(sum(exp(z[k]) for k in range(K)))")


def test_nothing_is_captured():
    assert tree("total(i)") == tree("sum(i*j for j in range(K))")
    assert tree("sum(total(i) for i in range(3))") == tree("sum(sum(a*b for b in range(K)) for a in range(3))")
    inner = tree("sum(x*j for j in range(K))")
    bound = inner.args[2]
    assert substitute(inner, {"x": bound}).free == {"K", bound.name}
    assert substitute(inner, {bound.name: Symbol("x"), "K": Symbol("i")}) == tree("sum(x*j for j in range(i))")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("mean(r for v, y in S)", "make it a parameter"),
        ("mean(v for v in S)", "takes 2 names, not 1"),
        ("mean(v for v, v in S)", "a new name"),
        ("sum(j for j in K)", "not a collection"),
        ("mean(h(0) for h in bounded(1))", "no mean over bounded"),
        ("max(h for h in bounded(1))", "h is a function"),
        ("max(exp(0) for exp in bounded(1))", "already has a meaning"),
        ("sum(smce(T) for T in iid(S, 2))", "no sum over iid"),
        ("mean(mean_distance(T, S) for T in iid(S, 2))", "order"),
        ("mean(j for k in range(3) for j in range(k))", "second 'for'"),
        ("[j for j in range(3) if j > 1][0]", "filter"),
        ("iterate(step, (0, 0), 3)[0]", "same length"),
        ("iterate(total, 0, 3)", "two parameters"),
        ("iterate(exp, 0, 3)", "name of a step"),
        ("x[0]", "x is a number"),
        ("z + 1", "z is a list"),
    ],
)
def test_bad_input_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        tree(text)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"claim": "z[0] > 0", "vars": {"z": "vector(K)"}}, "declared as integers"),
        ({"claim": "f(1) > 0", "where": {"f(x)": "g(x)", "g(x)": "f(x)"}}, "recursive .f uses g uses f"),
        ({"claim": "f(1, 1) > 0", "where": {"f(x, t)": "iterate(f, x, t)"}}, "recursive"),
        ({"claim": "1 > 0", "where": {"softmax(x)": "x"}}, "softmax is a built-in name"),
    ],
)
def test_bad_declarations_name_their_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        read_statement(**arguments)
