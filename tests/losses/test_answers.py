"""A check reads an answer as a student means it, and never shows the right one."""

import math

import pytest

import verify

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def loss():
    return verify.margin_loss("2*exp(-u)")


@pytest.mark.parametrize(
    ("question", "answer", "is_right", "words"),
    [
        ("u_star(0.9)", "ln(3)", True, "Right."),
        ("C(0.9, -1)", "1.8*e + 0.2/e", True, "Right."),
        ("u_star(0.9)", "1.0986", True, "Right, to 4 decimal places."),
        ("u_star(0.9)", math.log(3), True, "Right, to 12 decimal places."),
        ("u_star(0.9)", "1.0987", False, "Not right."),
        ("u_star(0.9)", "1.1", False, "Too rough"),
        ("psi(0.6)", "0.404", False, "Not right."),
        ("u_star(0.9)", "-1.10", False, "The sign is wrong."),
        ("psi(eps)", "1 - sqrt(1 - eps^2)", False, "constant factor"),
        ("psi(0.6)", "2", False, "Subtract the least risk"),
        ("psi(eps)", "eps", False, "Not right at eps = "),
        ("psi(0.6)", "1/0", False, "has no value"),
    ],
)
def test_an_answer(loss, question, answer, is_right, words):
    result = loss.check_answer(question, answer)
    assert (bool(result), words in result.reason) == (is_right, True), result.reason
    assert verify.check(result.certificate) == result.verdict
    assert not any(value in repr(result) + result._repr_markdown_() for value in ("2/5", "log(3)", "sqrt"))
