from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify import InputError
from verify.language.parser import parse
from verify.language.printing import to_text
from verify.language.statement import read_statement
from verify.language.tree import rational_value
from verify.notation.latex import to_latex


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1", Fraction(1, 10)),
        ("1e-3", Fraction(1, 1000)),
        ("2^3+1", 9),
        ("-2**2", -4),
        ("2**3**2", 512),
        ("2**-1", Fraction(1, 2)),
        ("1 - 2 - 3", -4),
        ("12/2/3", 2),
        ("1/2*4", 2),
        ("1_000", 1000),
        ("0**0", 1),
    ],
)
def test_arithmetic_is_exact_and_has_pythons_precedence(text, value):
    assert rational_value(parse(text)) == value


def test_lambda_is_a_name_and_an_undeclared_variable_is_real():
    assert read_statement("lambda^2 >= 0").to_json() == {
        "claim": "lambda**2 >= 0",
        "vars": {"lambda": "(-oo, oo)"},
        "assume": [],
        "where": {},
    }


def test_a_domain_comes_after_the_variables_that_it_uses():
    assert list(read_statement("x <= B", {"x": "[-B, B]", "B": "(0, oo)"}).domains) == ["B", "x"]


def test_only_the_definitions_in_use_are_kept():
    where = {"f(x)": "g(x) + 1", "g(x)": "x**2", "unused": "3"}
    assert list(read_statement("f(y) > 0", where=where).to_json()["where"]) == ["f(x)", "g(x)"]


def test_a_syntax_error_has_a_caret_under_the_place():
    with pytest.raises(InputError) as error:
        parse("1 + * 2")
    _, text, caret = str(error.value).splitlines()
    assert text[caret.index("^")] == "*"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"claim": "lg(x) <= x"}, "did you mean 'log'"),
        ({"claim": "arctan(x) <= x"}, "did you mean 'atan'"),
        ({"claim": "2x <= 1"}, r"write \* for a product"),
        ({"claim": "x = 1"}, "write == for equality"),
        ({"claim": "x + 1"}, "expected a relation"),
        ({"claim": ""}, "found the end"),
        ({"claim": "exp(x, y) > 0"}, "takes 1 argument"),
        ({"claim": "smce(x) > 0"}, "expected a sample"),
        ({"claim": "S > 0", "vars": {"S": "sample"}}, "expected a number"),
        ({"claim": "__import__('os') > 0"}, "unknown function"),
        ({"claim": "x > 0", "vars": {"x": "0..1"}}, "not a domain"),
        ({"claim": "x > 0", "vars": {"x": "[0, y]", "y": "[0, x]"}}, "depends on itself"),
        ({"claim": "pi > 0", "vars": {"pi": "[0, 1]"}}, "already has a meaning"),
        ({"claim": "size(T) > 0", "vars": {"T": "replace_one(S)"}}, "not declared as a sample"),
        ({"claim": "f(1) > 0", "where": {"f(x)": "f(x) + 1"}}, "recursive"),
        ({"claim": "f(x) == 2*x", "where": {"g": "x**2", "f(x)": "diff(g, x)"}}, "ambiguous"),
        ({"claim": "f(x) == 1", "where": {"f(t)": "diff(t, x)"}}, "ambiguous"),
        ({"claim": "exp(1) > 0", "where": {"exp(x)": "x"}}, "built-in"),
        ({"claim": "9**9**9**9 > 0"}, "larger than|more than"),
        ({"claim": "1e999999 > 0"}, "digits"),
        ({"claim": "(" * 500 + "x" + ")" * 500 + " > 0"}, "nested"),
        ({"claim": "x + " * 9000 + "1 > 0"}, "limit is"),
        (
            {"claim": "f30(x) > 0", "where": {f"f{k + 1}(x)": f"f{k}(x)*f{k}(x)" for k in range(30)} | {"f0(x)": "x"}},
            "too|more",
        ),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        read_statement(**arguments)


_FORMS = ["({}) + ({})", "({}) - ({})", "({})*({})", "({})/({})", "-({})**2 - ({})", "({})**-1*-({})"]
_ARITHMETIC = st.recursive(
    st.sampled_from(["0", "1", "2", "-3", "0.25", "1/3"]),
    lambda inner: st.builds(str.format, st.sampled_from(_FORMS), inner, inner),
    max_leaves=8,
)


@given(_ARITHMETIC)
def test_printing_keeps_the_value(text):
    tree = parse(text)
    assert rational_value(parse(to_text(tree))) == rational_value(tree)


@given(
    st.lists(st.sampled_from([*"x1()+-*/^<,.é²| ", "<=", "==", " if ", " else ", " and ", "exp(", "max("]), max_size=9)
)
def test_any_text_is_read_or_refused(pieces):
    try:
        statement = read_statement("".join(pieces) + " <= x")
    except InputError:
        return
    assert read_statement(**statement.to_json()).to_json() == statement.to_json()


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("sqrt(eps)/2 < x_1", r"\frac{\sqrt{\varepsilon}}{2} \lt x_{1}"),
        ("a - (b - c)", r"a - \left(b - c\right)"),
        ("exp(x)**2", r"\left(e^{x}\right)^{2}"),
        ("2*3", r"2 \cdot 3"),
    ],
)
def test_latex(text, latex):
    assert to_latex(parse(text)) == latex


def test_a_subtracted_zero_keeps_its_sign():
    assert to_text(parse("1 - 0")) == "1 - 0"
