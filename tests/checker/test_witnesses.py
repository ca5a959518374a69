import pytest

from verify import CertificateError, check


@pytest.mark.parametrize(
    ("claim", "x"),
    [
        ("x < 1", "1"),
        ("exp(x) <= 2.718281828459045", "1"),
        ("x**2 != 2", "sqrt(2)"),
        ("sin(x) > 0", "pi"),
        ("0**x == 0", "0"),
    ],
)
def test_accepts_a_counterexample(certificate, claim, x):
    assert check(certificate("refuted", claim, witness={"x": x})) == "refuted"


@pytest.mark.parametrize(
    ("claim", "domain", "assume", "x"),
    [
        ("x <= 1", "reals", [], "1"),
        ("x < 1", "(0, 1)", [], "1"),
        ("x < 1", "reals", ["x < 0"], "1"),
        ("x**2 >= x", "integers", [], "1/2"),
        ("x < 1", "reals", [], "x + 1"),
        ("x < 1", "reals", [], "1/0"),
        ("x < 1", "reals", [], 1.5),
        ("log(x) > 0", "reals", [], "-1"),
        ("exp(x)*exp(-x) == 1", "reals", [], "1/3"),
    ],
)
def test_rejects_what_is_no_counterexample(certificate, claim, domain, assume, x):
    with pytest.raises(CertificateError):
        check(certificate("refuted", claim, {"x": domain}, assume, witness={"x": x}))


@pytest.mark.parametrize(
    ("part", "x"),
    [
        ("log(x)", "0"),
        ("1/x", "0"),
        ("sqrt(x)", "-1"),
        ("x**(-1)", "0"),
        ("x**(1/3)", "-8"),
        ("tan(x)", "pi/2"),
        ("logit(x)", "1"),
    ],
)
def test_accepts_an_undefined_part(certificate, part, x):
    given = certificate("undefined", f"0*({part}) == 0", witness={"x": x}, subexpression=part)
    assert check(given) == "undefined"


@pytest.mark.parametrize(
    ("claim", "part", "x"),
    [
        ("x**0 == 1", "x**0", "0"),
        ("x**3 < 0", "x**3", "-1"),
        ("xlogy(x, x) == 0", "xlogy(x, x)", "0"),
        ("(1/x if x != 0 else 0) == 0", "1/x", "0"),
        ("log(x) + 1/(x - 1) > 0", "1/(x - 1)", "0"),
        ("x > 0", "log(0)", "log(0)"),
    ],
)
def test_rejects_a_part_that_is_defined_or_does_not_count(certificate, claim, part, x):
    with pytest.raises(CertificateError):
        check(certificate("undefined", claim, witness={"x": x}, subexpression=part))


S = {"y_prob": ["0", "1/2"], "y_true": [1, 0], "count": [1, 1]}
SMCE_OF_S = {"metric": "smce", "sample": S, "h": ["1", "1/2"], "flows": ["1/4"]}  # the value is 3/8


@pytest.fixture
def about_s(certificate):
    def build(claim, domain="sample", **changes):
        return certificate("refuted", claim, {"S": domain}, witness={"S": S}, metrics=[SMCE_OF_S | changes])

    return build


@pytest.mark.parametrize(("h", "cause"), [(["2", "3/2"], "exceeds its bound"), (["1", "-1"], "steeper")])
def test_h_must_be_admissible(about_s, h, cause):
    with pytest.raises(CertificateError, match=cause):
        check(about_s("smce(S) <= 3/8", h=h))


def test_a_primal_and_a_dual_pin_a_metric_down(about_s):
    assert check(about_s("smce(S) != 3/8")) == "refuted"


@pytest.mark.parametrize(
    ("claim", "changes"),
    [
        ("smce(S) <= 3/8", {"h": ["1", "-1"]}),
        ("smce(S) <= 3/8", {"h": ["2", "3/2"]}),
        ("smce(S) >= 3/8", {"h": ["0", "0"]}),
        ("smce(S) >= 3/8", {"h": ["0", "0"], "flows": ["-100"]}),
        ("smce(S) != 3/8", {"flows": ["0"]}),
        ("smce(S) != 3/8", {"h": ["1"]}),
        ("dual_pgap(S) != 3/8", {}),
        ("dual_pgap(S) != 3/8", {"metric": "dual_pgap", "sample": S | {"count": [1, 2]}}),
        ("smce(S) != 3/8", {"domain": "interior_sample"}),
        ("dual_smce(S) >= 3/4", {"metric": "dual_smce"}),
    ],
)
def test_rejects_evidence_that_does_not_bound_the_metric(about_s, claim, changes):
    with pytest.raises(CertificateError):
        check(about_s(claim, **changes))


@pytest.mark.parametrize(
    ("domain", "changes", "is_member"),
    [
        ("replace_one(S)", {"y_prob": ["1", "1/2"], "y_true": [0, 0]}, True),
        ("replace_one(S)", {"y_prob": ["0", "1"]}, False),
        ("replace_one(S)", {"y_prob": ["1", "1"]}, False),
        ("replace_one(S)", {"count": [2, 2]}, False),
        ("same_labels(S)", {"y_prob": ["1", "1"]}, True),
        ("same_labels(S)", {"y_true": [0, 0]}, False),
        ("sample", {"count": ["1/2", 1]}, False),
    ],
)
def test_a_sample_must_lie_in_its_domain(certificate, domain, changes, is_member):
    parent = S | {"count": [1, 2]}
    given = certificate(
        "refuted", "size(T) < 0", {"S": "sample", "T": domain}, witness={"S": parent, "T": parent | changes}
    )
    if is_member:
        assert check(given) == "refuted"
    else:
        with pytest.raises(CertificateError, match="not in its domain"):
            check(given)
