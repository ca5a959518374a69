# ruff: noqa: RUF001

import re
from pathlib import Path

import pytest

import verify
from verify.engine.arguments import make_request
from verify.language.statement import read_statement
from verify.notation.reader.translation import plain_formula, plain_statement

CLASSES = {"K": "integers [2, oo)", "p": "simplex(K)", "q": "simplex(K)", "z": "vector(K)"}


def read(claim, vars=None, assume=(), where=None):
    return make_request(claim, vars, assume, where, None, 10).statement


READINGS = {
    r"\lim_{p \to 0^+} p = 0": "limit(abs(p), p, 0) == 0",
    r"\lim_{x \to 1^{-}} x = 1": "limit(1 - abs(x - 1), x, 1) == 1",
    r"\frac{2x}{2+x} \le \ln(1+x)": "2*x/(2 + x) <= log(1 + x)",
    "1 − x² ≤ exp(−x²)": "1 - x**2 <= exp(-x**2)",
    r"$$1 + x \leqslant e^{x}.$$": "1 + x <= exp(x)",
    r"\[ \left(1+\dfrac{1}{n}\right)^n < \mathrm{e}, \]": "(1 + 1/n)**n < E",
    r"\tfrac12 x^2y \geq e^{-\lambda^2/2}": "1/2*x**2*y >= exp(-lambda**2/2)",
    r"\sqrt[3]{8} = \sqrt[4]{16} \ne \sqrt2 x": "8**(1/3) == 16**(1/4) != sqrt(2)*x",
    r"\sqrt[3]{x} \le 1": "(x**(1/3) if x >= 0 else -(-x)**(1/3)) <= 1",
    r"\log x + 1 \le x\ln x - \log\log x^2": "log(x) + 1 <= x*log(x) - log(log(x**2))",
    r"\log_2 x \le \log_{10}(x) \cdot \log^2 x": "log2(x) <= log(x)/log(10)*log(x)**2",
    r"\sin^2 x + \cos^2 x = 1": "sin(x)**2 + cos(x)**2 == 1",
    r"\sin 2x = 2\sin x\cos x": "sin(2*x) == 2*sin(x)*cos(x)",
    r"p \log\frac{p}{q} + (1-p)\log\frac{1-p}{1-q} \ge 2(p-q)^2": (
        "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)**2"
    ),
    r"\big||x| - |y|\big| \le |x - y|": "abs(abs(x) - abs(y)) <= abs(x - y)",
    r"|xy| = |x||y| + 2|x| + |x|\log|x|": "abs(x*y) == abs(x)*abs(y) + 2*abs(x) + abs(x)*log(abs(x))",
    r"\left|x\left|y\right|z\right| \ge \lvert x \rvert": "abs(x*abs(y)*z) >= abs(x)",
    "p(1 − p) ≤ ¼": "p*(1 - p) <= 1/4",
    r"x_1 x_{2} \le \hat{p}^2 + x^* + y' + \sigma_{\max}": "x_1*x_2 <= p_hat**2 + x_star + y_prime + sigma_max",
    "𝑥₁\u00a0+\u00a0𝛼 ≥ x⁻¹ · √(2π) + eˣ": "x_1 + α >= x**(-1)*sqrt(2*pi) + exp(x)",
    r"\alpha \le α + \varepsilon": "alpha <= alpha + epsilon",
    r"\max\{0, 1-u\}^2 = (1-u)_+^2": "max(0, 1 - u)**2 == max(1 - u, 0)**2",
    r"\operatorname{sgn}(u) \le \mathbb{1}\{u > 0\}": "sign(u) <= (1 if u > 0 else 0)",
    r"\begin{align*} a &\le b \nonumber \\ &\quad + c \\[2pt] &= d. \label{eq:1} \end{align*}": "a <= b + c == d",
    r"a &\le b, \\ c &\le d": "a <= b and c <= d",
    r"|x| = \begin{cases} x, & \text{if } x \ge 0, \\ -x & \text{otherwise}. \end{cases}": (
        "abs(x) == (x if x >= 0 else -x)"
    ),
    r"\frac{d}{dx} x^2 = \lim_{h \to 0} \frac{h}{h} 2x": "diff(x**2, x) == limit(h/h*2*x, h, 0)",
    r"\sum_{k=1}^{4} k^2 = \binom{6}{2} \cdot 2!": (
        "sum(k**2 for k in range(1, 5)) == factorial(6)/(factorial(2)*factorial(6 - 2))*factorial(2)"
    ),
    r"1_{x > 0} \not= {\rm e}^x \eta_{t+1}": "(1 if x > 0 else 0) != exp(x)*eta_t_plus_1",
    "xlnx ≥ x − 1. (3)": "x*log(x) >= x - 1",
    "(1 if x ≥ 0 else 0) ≤ π·x²": "(1 if x >= 0 else 0) <= pi*x**2",
    r"4abc \le a + b + c + 1e-3": "4*a*b*c <= a + b + c + 1e-3",
}


@pytest.mark.parametrize(("written", "plain"), READINGS.items())
def test_reading(written, plain):
    assert read(written)["claim"] == plain


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"\sum_{i=1}^K p_i \log\frac{p_i}{q_i} \ge 0", "sum(p[i]*log(p[i]/q[i]) for i in range(K)) >= 0"),
        (r"\sum_{i=0}^{K-1} p_i > p_0", "sum(p[i] for i in range(K)) > p[0]"),
        (r"\sum_{i=2}^{K} i p_{i-1} > p_1 + p_K", "sum((i + 1)*p[i - 1] for i in range(1, K)) > p[0] + p[K - 1]"),
        (
            r"\log \sum_i e^{z_i} \le \max_{1 \le i \le K} z_i + \log K",
            "log(sum(exp(z[i]) for i in range(K))) <= max(z[i] for i in range(K)) + log(K)",
        ),
        ("∑ᵢ pᵢ² ∑ᵢ zᵢ ≤ 1", "sum(p[i]**2 for i in range(K))*sum(z[i] for i in range(K)) <= 1"),
        (
            r"\langle p, z \rangle \le \|p - q\|_1 \|z\|_\infty",
            "sum(p[i]*z[i] for i in range(K)) <= sum(abs(p[i] - q[i]) for i in range(K))"
            "*max(abs(z[i]) for i in range(K))",
        ),
        (r"z^\top p \le ||z||_1", "sum(z[i]*p[i] for i in range(K)) <= sum(abs(z[i]) for i in range(K))"),
        (r"\sum_{i \ne 1} \|p_i\| < 1", "sum(abs(p[i]) if i != 0 else 0 for i in range(K)) < 1"),
        ("sum(p[i] for i in range(K)) ≤ 1", "sum(p[i] for i in range(K)) <= 1"),
    ],
)
def test_subscripts_count_from_one_unless_one_starts_at_zero(written, plain):
    assert read(written, CLASSES)["claim"] == plain


@pytest.mark.parametrize(
    ("written", "first", "second"),
    [
        ("1/2x", "1/2*x", "1/(2*x)"),
        (r"\log 2x^2 y", "log(2*x**2)*y", "log(2*x**2*y)"),
        (r"\log 1/\delta", "log(1)/delta", "log(1/delta)"),
        (r"\log(1+x)^2", "log(1 + x)**2", "log((1 + x)**2)"),
        ("f(x+1)", "f*(x + 1)", "f(x + 1)"),
        ("|a|b|c|", "abs(a)*b*abs(c)", "abs(a*abs(b)*c)"),
        ("x2", "x**2", "x_2"),
        ("(1 + x)2", "(1 + x)**2", "(1 + x)*2"),
        ("sin2 x", "sin(2)*x", "sin(x)**2"),
        ("e−x", "E - x", "exp(-x)"),
        ("e^2x", "exp(2)*x", "exp(2*x)"),
        ("$x^10$", "x**10", "x**1*0"),
        (r"\tan^{-1} x", "tan(x)**(-1)", "atan(x)"),
        (r"2\frac{1}{2}", "2*(1/2)", "2 + 1/2"),
        ("√2x", "sqrt(2)*x", "sqrt(2*x)"),
        ("risk", "r*i*s*k", "risk"),
        ("2e-1", "2*E - 1", "2e-1"),
    ],
)
def test_what_is_ambiguous_is_refused_with_both_readings(written, first, second):
    with pytest.raises(verify.InputError, match="ambiguous") as refusal:
        read(f"{written} ≤ 1")
    assert f"  {first} <= 1\nor\n  {second} <= 1\n" in str(refusal.value)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (r"x \le y, \quad x > 0", "assuming x > 0"),
        (r"xy \le 1 \text{ for } 0 < x, y < 1", "its own condition"),
        (r"n \ge 1 \quad \forall n \in \mathbb{N}", r"integers \(0, oo\)"),
        ("x ≤ y (3)", "equation's number"),
        (r"\sum_{i=1}^K p_i - q_i = 0", "with a free i"),
        (r"\sum_i w_i \ge 0", "declare it as vector"),
        (r"\epsilon \le \varepsilon", "one name"),
        (r"\frac{dy}{dx} \le 1", "derivative"),
        (r"\int_0^1 x \le 1", "a differential"),
        (r"x \le y \text{ for some } y > 0", "found 'some'"),
        (r"$x \le y$ is wrong", "found 'is'"),
        (r"p^{(t)} \le 1", "label"),
        (r"\log(1+x) \le x \qquad x > -1", "assuming x > -1"),
        ("log(1 + x) ≤ x x > −1", "both directions"),
        ("\tan x \\le 1", "control character"),
        ("\frac{1}{2} < 1", "control character"),
        (r"x \lesssim y", "its constant"),
        (r"g(x, y) \le 1", "g is not defined"),
        (r"\frac{1}{x \le 1", "expected '}'"),
        ("{" * 500 + "x ≤ 1", "nested"),
    ],
)
def test_a_refusal_names_its_cause(written, cause):
    with pytest.raises(verify.InputError, match=cause):
        read(written, CLASSES)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"(0, \infty)", "(0, oo)"),
        ("[−π/2, +∞)", "[-pi/2, oo)"),
        (r"$\left[0, \tfrac{1}{2}\right)$", "[0, 1/2)"),
        ("ℝ", "(-oo, oo)"),
        (r"\mathbb{R}_{\ge 0}", "[0, oo)"),
        (r"\mathbb{R}^3", "vector(3)"),
        (r"\{1, 2, \ldots, 9\}", "integers [1, 9]"),
        (r"integers [1, \infty)", "integers [1, oo)"),
    ],
)
def test_domains(written, plain):
    assert read("0 <= 1", {"x": written})["vars"] == {"x": plain}


@pytest.mark.parametrize(
    "written",
    [
        r"$xy \le t$ for all $x, y \in [0, 1]$ and $t > 1$.",
        r"\forall x, y \in [0, 1],\ t > 1: \quad xy \le t",
        r"If $x, y \in [0, 1]$ and $t > 1$, then $xy \le t$.",
        r"xy \le t \qquad (x, y \in [0, 1],\ t > 1)",
        "x, y ∈ [0, 1], t > 1 ⟹ xy ≤ t",
        r"t > 1 \implies xy \le t, \qquad x, y \in [0, 1]",
    ],
)
def test_conditions_in_the_claim(written):
    vars = {"x": "[0, 1]", "y": "[0, 1]", "t": "(-oo, oo)"}
    assert read(written) == {"claim": "x*y <= t", "vars": vars, "assume": ["t > 1"], "where": {}}


def test_the_texts_of_a_statement_share_their_names():
    where = {r"\mathrm{KL}(a \| b)": r"a \ln\frac{a}{b}", "c": "max(eps, 0.5)"}
    stated = read(r"\mathrm{KL}(x \| λ) \ge c\varepsilon", {r"\lambda": "(0, 1)"}, ["xy > e^x", "x, y ≥ 0"], where)
    assert stated["claim"] == "KL(x, lambda) >= c*epsilon"
    assert stated["assume"] == ["x*y > exp(x)", "x >= 0", "y >= 0"]
    assert stated["where"] == {"KL(a, b)": "a*log(a/b)", "c": "max(epsilon, 0.5)"}


@pytest.mark.parametrize("claim", ["1 + x <= e^x", "xy <= x2", "α <= β", "x^10 >= log(x)^2"])
def test_plain_text_is_read_as_before(claim):
    assert plain_statement(claim, None, (), None) == (claim, None, (), None)
    assert read(claim) == read_statement(claim).to_json()


def test_a_loss():
    plain = plain_formula(r"y(1-p)^2 + e^{-\alpha p}", {"α": r"(0, \infty)"}, "py")
    assert plain == ("y*(1 - p)**2 + exp(-α*p)", {"α": "(0, oo)"})
    assert verify.margin_loss("(1 − u)₊²").loss == "max(1 - u, 0)**2"


def test_the_command_repeats_the_reading_and_saves_a_plain_certificate(cli):
    done = cli(
        "prove", r"f(x) \le \ln(1+x)", "--var", r"x \in [0, \infty)", "--where", r"f(x) := \frac{2x}{2+x}", "--json"
    )
    stated = {"claim": "f(x) <= log(1 + x)", "vars": {"x": "[0, oo)"}, "assume": [], "where": {"f(x)": "2*x/(2 + x)"}}
    assert done.json["statement"] == done.json["certificate"]["statement"] == stated
    assert verify.check(done.json["certificate"]) == "proved"


def test_the_manuals_tables():
    page = (Path(__file__).parents[2] / "docs" / "language.md").read_text(encoding="utf-8")
    rows = [
        re.findall("`(.*?)`", line)
        for line in page.split("## LaTeX")[1].split("| notation")[0].splitlines()
        if "| `" in line
    ]
    assert len(rows) > 10
    for written, *readings in rows:
        if len(readings) == 1:
            assert read(written, CLASSES if "K" in written else None)["claim"] == readings[0]
        else:
            with pytest.raises(verify.InputError, match="(?s:.*)".join(map(re.escape, readings))):
                read(f"{written} ≤ 1")
