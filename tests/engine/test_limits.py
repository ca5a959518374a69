"""Input past a stated limit is refused before any work, in a statement and in a certificate alike."""

import pytest

import verify

TOO_LARGE = {
    "a tower": "x < 10**10**10",
    "a tower of fractions": "x < (1/10)**10**10",
    "a huge exponent": "x**(10**9) >= 0",
    "a long decimal": "x < 1e999999999",
    "many digits": "x < " + "9" * 5_000,
    "parentheses": "(" * 10_000 + "x" + ")" * 10_000 + " >= 0",
    "nested calls": "exp(" * 1_000 + "x" + ")" * 1_000 + " >= 0",
    "signs": "-" * 10_000 + "x >= 0",
    "a long text": "x + " * 10_000 + "x >= 0",
}


@pytest.mark.parametrize("text", TOO_LARGE.values(), ids=TOO_LARGE)
def test_is_refused_everywhere(text, certificate):
    with pytest.raises(verify.InputError) as refusal:
        verify.prove(text)
    cause = str(refusal.value).splitlines()[0].rpartition(": ")[2].rpartition("; ")[2]
    value = text.removeprefix("x < ").removesuffix(" >= 0")
    step = {"rule": "rewrite", "fact": "x <= x", "as": "0"}
    for damaged in (
        certificate("refuted", text, witness={"x": "0"}),
        certificate("refuted", "x < 0", witness={"x": value}),
        certificate("proved", "x <= x", example={"x": "0"}, proof=[step | {"fact": text}]),
        certificate("proved", "x <= x", example={"x": "0"}, proof=[step | {"as": value}]),
    ):
        with pytest.raises(verify.CertificateError) as rejection:
            verify.check(damaged)
        assert cause in str(rejection.value)


def test_too_many_variables():
    with pytest.raises(verify.InputError, match="variables"):
        verify.prove(" + ".join(f"x{k}" for k in range(17)) + " >= 0")
