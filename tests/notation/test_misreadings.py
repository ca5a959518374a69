"""The reader keeps the meaning of what it accepts. Anything else is refused, with the cause."""

# ruff: noqa: RUF001

import json
from pathlib import Path

import pytest

import verify
from verify.engine.arguments import make_request

ROWS = list(map(json.loads, (Path(__file__).parents[1] / "data/misreadings.jsonl").read_bytes().splitlines()))
VECTORS = {"K": "integers [2, oo)", "p": "simplex(K)", "z": "vector(K)"}
REALS = {"x": "reals", "y": "reals"}
COUNTS = {"n": "integers [0, oo)", "k": "integers [0, oo)"}


def read(claim, vars=None, assume=(), where=None):
    return make_request(claim, vars, assume, where, None, 10).statement


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_a_known_misreading_does_not_give_its_wrong_verdict(row):
    try:
        outcome = verify.prove(row["claim"], row["vars"], row["assume"], row["where"]).verdict
    except verify.InputError:
        outcome = "refused"
    assert outcome in {"proved", "refuted", "refused"} - {row["wrong"]}


REFUSED = [
    # boundaries between formulas
    (r"$2 \le x$ $y \le 9$", None, "second claim"),
    (r"\(2 \le x\)\(y \le 9\)", None, "second claim"),
    (r"\begin{equation} 2 \le x \end{equation}\begin{equation} y \le 9 \end{equation}", None, "second claim"),
    (r"x &\le y && x \le 1", None, "second claim"),
    (r"x &\le y & -x &\le 1", None, "second claim"),
    (r"2 \le x \hspace{1cm} y \le 9", None, "second claim"),
    ("2 ≤ x\u2003y ≤ 9", None, "second claim"),
    (r"2 \le x \;\;\; y \le 9", None, "between two formulas"),
    ("2 ≤ x    y ≤ 9", None, "between two formulas"),
    ("2 ≤ x\r\n−y ≤ 9", None, "between two formulas"),
    ("2 \\le x\ny \\le 9", None, "between two formulas"),
    ("x\ny ≤ 1", None, "fraction"),
    (r"& x \le 1 \\ & -x \le 1", None, "Join the rows"),
    (r"a &\le b \\ c \\ &\le d", None, "new formula"),
    # conditions and notes
    (r"a \le b \text{ for } x > 0 \\ c \le d", None, "that row alone"),
    (r"a \le b \\ c \le d \text{ for } x > 0", None, "that row alone"),
    (r"a &\le b \quad \text{if } x < 1 \\ &\le c", None, "that row alone"),
    (r"|x| = x \text{ if } x \ge 0, |x| = x \text{ if } x < 0", None, "second claim"),
    (r"\forall x > 0, x^2 < x, x^3 < 0", None, "colon"),
    (r"\forall n, x < y \implies n < y", None, "colon"),
    (r"x \le 1 \tag{$x < 0$}", None, "condition of the claim"),
    (r"x^2 \ge x \tag*{if x is an integer}", None, "condition of the claim"),
    (r"x \ge 0 \tag{positive}", None, "condition of the claim"),
    (r"x \le y\ \text{Jensen}", None, "a remark"),
    (r"x \le y\ \text{AM-GM}", None, "found 'AM'"),
    (r"x \le y\ \mathrm{whp}", None, "a remark"),
    (r"x \ge 0 \quad (\text{positive})", None, "as a relation"),
    (r"1 \le x \tag{1} y \le 9", None, "between two formulas"),
    (r"1 \le x \label{a} y \le 9", None, "between two formulas"),
    # fonts and spellings
    (r"x_{\mathbf{a}} \le x_a", None, "bold subscript"),
    (r"\bm{x} \cdot \bm{y} \le 1", None, "bold"),
    (r"\boldsymbol\theta^2 \ge 0", None, "bold"),
    (r"\mathbf{AB} = \mathbf{BA}", None, "bold"),
    (r"\mathbf{x} \le x", REALS, "bold"),
    (r"\|\mathbf{z}\| \le \|z\|", VECTORS, "bold and italic"),
    ("𝐱² ≥ 0", None, "bold"),
    (r"\mathsf{x} \le x", None, "italic and sans-serif"),
    (r"\mathrm{x} \le x", None, "italic and upright"),
    ("ε ≤ ϵ", None, "one name"),
    ("φ ≤ ϕ", None, "one name"),
    (r"\varphi \le 1", {r"\phi": "[0, 1]"}, "one name"),
    ("eps ≤ epsilon", None, "one name"),
    # macros and words
    (r"\Log x \le x", None, r"found '\\Log'"),
    (r"\Max(x, y) \ge x", None, r"found '\\Max'"),
    (r"\mathrm{Exp}[X + Y] \ge 0", None, "Define Exp"),
    (r"\Exp[X + Y] \ge 0", None, "your own macro, write it out, declare Exp"),
    (r"\operatorname{tr} X \ge 0", None, "operator"),
    (r"\operatorname{tr}[X] \ge 0", None, "Define tr"),
    (r"\frac{\Delta y}{\Delta x} = \frac{y}{x}", None, "operator"),
    ("Σₖ x ≥ 0", None, "operator"),
    ("Ln x ≤ x", None, "could be log"),
    ("cost ≤ 1", None, "could be a name"),
    (r"mu \le m + u", None, "or a product"),
    (r"a \star b = b \star a", None, r"found '\\star'"),
    (r"0 \le x \wedge y \le 1", None, r"min\(x, y\)"),
    ("E|X| ≥ 0", None, "expectation"),
    (r"e^{i\pi} = -1", None, "imaginary"),
    # functions and factors
    (r"|g(r) - g(s)| \le |g| |r - s|", None, "Define g"),
    (r"$g(r) - g(s) = g(r - s)$", {"g": "reals"}, "Define g"),
    (r"\eta(x) \le \eta", None, "Define eta"),
    (r"\pi(r) \ge r", None, "Define pi"),
    (r"g{\left(r \right)} \le 1", None, "Define g"),
    (r"e^{-x} \le 1 - e", {"e": "(0, 1)"}, "for the variable"),
    (r"f(x^2) - f(-x) \le f", None, "Define f"),
    (r"\log^{(2)} x \le x", None, "label"),
    ("sinh⁻¹ x ≥ x", None, r"arsinh\(x\)"),
    (r"P[X] \le P", None, "Define P"),
    (r"\cosh^{-1} x \ge 0", None, "arcosh"),
    (r"\mathrm{softplus}^{-1}(x) \le x", None, "inverse_of_softplus"),
    (r"0 \le \{x\} < 1", None, "fractional part"),
    # norms and products of vectors
    (r"||x|| \ge x", None, "declare it"),
    (r"\|z - w\| \ge 0", VECTORS, "w could be"),
    (r"\|Az\| \le |A| \|z\|", VECTORS, "A could be"),
    (r"\langle z, w \rangle \ge 0", VECTORS, "w could be"),
    (r"\langle x, y \rangle = Kxy", VECTORS, "x could be"),
    (r"z^\top A z \ge 0", VECTORS, "A could be"),
    (r"\|p \cdot z\| \ge 0", VECTORS, "entry by entry"),
    (r"\|z\|_0 \le K", VECTORS, "p-norm"),
    (r"\|z\|_F \ge 0", VECTORS, "p-norm"),
    (r"\|\sin x\|_\infty = 1", REALS, "that of a function"),
    (r"r^T s \ge 0", None, "transpose"),
    (r"\bar z \le \max_i z_i", VECTORS, "mean of z"),
    (r"z_j \le \max_i z_i", VECTORS, "j is an index"),
    (r"\sum_{i \ne j} z_i z_j \ge 0", VECTORS, "j is an index"),
    # the reach and the range of an operator
    (r"\frac{d}{dx} x \cdot \sin x = 1", None, "around the operator"),
    (r"\frac{d}{dx}(1 - x)(1 + x) = -2x", None, "around the operator"),
    (r"\frac{d}{dx} y = 0", None, "function of x"),
    (r"\max_i z_i \cdot c \le 1", VECTORS, "around the operator"),
    (r"\max_i z_i \min_j z_j \le 1", VECTORS, "around the operator"),
    (r"1/\sum_i p_i \cdot 2 = 2", VECTORS, "around the operator"),
    (r"\log \sum_i p_i / K = 0", VECTORS, "around the operator"),
    (r"\lim_{x \to 0} 1 + x = 1", None, "with a free x"),
    (r"\lim_{n \to \infty} a_n = 0", None, "has an index"),
    (r"\min_{-1 \le x \le 1} x^2 = 0", None, "over an interval"),
    (r"\max_{x \le 1} x = 1", None, "over an interval"),
    (r"\sum_{j \le n} 1 = n", COUNTS, "the first j"),
    # numbers
    (r"$n!=1$", COUNTS, "factorial"),
    ("(n + 1)!=n ≤ 2", COUNTS, "factorial"),
    (r"\min(x, 1,500) \le 2", None, "one number or two"),
    (r"\max(x, 0,5) \le 2", None, "one number or two"),
    (r"x + 1\tfrac12 \ge x", None, r"the \+ or the"),
    ("x·2½ ≥ x", None, r"the \+ or the"),
    (r"x^- y \le 1", None, "negative part"),
    ("x ≤ 2E-3", None, "power of 10"),
    ("√1 − x² ≤ 1", None, "under the root"),
    (r"x \le 1 \text{ for } x \in \{a, \dots, 3\}", None, "consecutive integers"),
    ("sum(eˣ for x in range(2)) > 0", None, "name or a formula|declare"),
]


@pytest.mark.parametrize(("written", "vars", "cause"), REFUSED)
def test_a_refusal_names_the_cause(written, vars, cause):
    with pytest.raises(verify.InputError, match=cause):
        read(written, vars)


READ = [
    (r"$x$ $\le$ $y$", None, "x <= y"),
    ("\\[ a \\le b\n c \\le d \\]", None, "a <= b*c <= d"),
    ("a +\nb ≤\nc", None, "a + b <= c"),
    (r"a &=& b \\ && + c \\ &\le& d", None, "a == b + c <= d"),
    (r"a &\le b \\ &\quad - c \le d", None, "a <= b - c <= d"),
    (r"a &\le b, \\ &-c \le d", None, "a <= b and -c <= d"),
    (r"\begin{alignat}{2} x &\le 1 \end{alignat}", None, "x <= 1"),
    (r"\begin{aligned}[t] x &\le 1 \end{aligned}", None, "x <= 1"),
    (r"a &\le b \\ &\le c \quad \text{for } x > 0", None, "a <= b <= c"),
    (r"2\hspace{1pt}x \le 1 \tag{3.1a}", None, "2*x <= 1"),
    (r"x \le 1 \tag{$\star$}", None, "x <= 1"),
    (r"x \le 1 \tag{by Jensen's inequality and \eqref{a}}", None, "x <= 1"),
    (r"x != \pi", None, "x != pi"),
    ("x≠1", None, "x != 1"),
    (r"$3! = 6$", None, "factorial(3) == 6"),
    (r"20\,000 \ge \max(1,100) + \min(x, 0, 100)", None, "20000 >= max(1, 100) + min(x, 0, 100)"),
    ("eˣ > xⁿ", None, "exp(x) > x**n"),
    ("π > 3", None, "pi > 3"),
    ("πr**2 > 0", None, "pi*r**2 > 0"),
    ("𝑥 <= x", None, "x <= x"),
    ("π_1 + αₜ <= ℓ", None, "π_1 + αₜ <= ℓ"),
    ("zⱼ <= 1", VECTORS | {"j": "integers [1, K]"}, "z[j - 1] <= 1"),
    ("π <= 1", {"π": "[0, 1]"}, "π <= 1"),
    (r"\pi(1-\pi) \le 1/4", {r"\pi": "[0, 1]"}, "π*(1 - π) <= 1/4"),
    (r"\forall \pi \in [0, 1]: \pi^2 \le 1", None, "π**2 <= 1"),
    (r"e^2 + (e)^x \le \mathrm{e}^x", {"e": "(0, 1)"}, "e**2 + e**x <= exp(x)"),
    (r"\ln e \le 0 \text{ for } 0 < e < 1", None, "log(e) <= 0"),
    (r"\ln x \ge \ln e \text{ for } x \ge e", None, "log(x) >= log(E)"),
    (r"\lim_{e \to 0} e = 0", None, "limit(e, e, 0) == 0"),
    (r"\hat{x_1} = \hat{x}_1", None, "x_1_hat == x_1_hat"),
    (r"\|\mathbf{z}\|_1 \ge z_1", VECTORS, "sum(abs(z[i]) for i in range(K)) >= z[0]"),
    (r"\mathbf{x}^2 \ge 0", {r"\mathbf{x}": "reals"}, "x**2 >= 0"),
    (r"\|x - y\|_2 = \langle x, y \rangle", REALS, "abs(x - y) == x*y"),
    (r"\|\lambda z\|_1 \ge 0", VECTORS, "sum(abs(lambda*z[i]) for i in range(K)) >= 0"),
    (r"z^T p \le 1", VECTORS, "sum(z[i]*p[i] for i in range(K)) <= 1"),
    (r"(1 - \eta)^T x \le e^{-\eta T}", None, "(1 - eta)**T*x <= exp(-eta*T)"),
    (r"\smCE(S) \le \mathrm{ECE}(S)", {"S": "sample"}, "smce(S) <= ece(S)"),
    (r"\mathrm{Regret} \le 2\,\mathrm{Regret}", None, "Regret <= 2*Regret"),
    ("sinx + cost ≤ t", None, "sin(x) + cos(t) <= t"),
    (r"$a(bc) = (ab)c + a(b + c)$", None, "a*(b*c) == a*b*c + a*(b + c)"),
    (r"x \le y \vee y \le x", None, "x <= y or y <= x"),
    (r"\max_i z_i / K \le 1", VECTORS, "max(z[i]/K for i in range(K)) <= 1"),
    (r"\sum_i (z_i - 1) \cdot p_i / c \le 1", VECTORS, "sum((z[i] - 1)*p[i]/c for i in range(K)) <= 1"),
    (r"\frac{d}{dx} x \sin x = \frac{d}{dx}(x^2)/2", None, "diff(x*sin(x), x) == diff(x**2/2, x)"),
    (r"\max_{j \in \{1, \dots, n\}} j = n", COUNTS, "max(j for j in range(1, n + 1)) == n"),
    (r"\min_{1 \le j \le n} j = 1", COUNTS, "min(j for j in range(1, n + 1)) == 1"),
    (r"e > 0 \implies \ln e \ge 1", None, "log(e) >= 1"),
    (r"\forall x > 0, e > x: \ln e \ge 1", None, "log(e) >= 1"),
    (r"\mathrm{Max}(x, y) \ge \operatorname{Abs}(x)", None, "max(x, y) >= abs(x)"),
    (r"x(-y) + x(1/y) \le x", None, "x*(-y) + x*(1/y) <= x"),
    (r"\frac{d}{d + 1} \le 1", None, "d/(d + 1) <= 1"),
    (r"\binom{x}{3} \le \binom{1}{2}", None, "x*(x - 1)*(x - 2)/6 <= 1*0/2"),
]


@pytest.mark.parametrize(("written", "vars", "plain"), READ)
def test_what_has_one_reading_is_read(written, vars, plain):
    assert read(written, vars)["claim"] == plain


def test_a_second_domain_narrows_the_first():
    stated = read(r"x \le 1 \text{ for } x \in [0, 1], x \in [1/2, 2]")
    assert (stated["vars"], stated["assume"]) == ({"x": "[0, 1]"}, ["x >= 1/2", "x <= 2"])


def test_pi_in_a_domain_is_the_constant():
    assert read("sin(x) >= 0", {"x": "[0, π]"})["vars"] == {"x": "[0, pi]"}


@pytest.mark.parametrize(
    ("written", "vars"),
    [
        (r"\binom{n}{k} = 0 \text{ for } k > n", COUNTS),
        (r"\binom{n}{2} \le n^2/2", COUNTS),
        (r"\binom{n}{k} = \binom{n}{n - k}", COUNTS),
        (r"\pi(1-\pi) \ge 0", {r"\pi": "[0, 1]"}),
    ],
)
def test_what_is_true_as_read_is_proved(written, vars):
    assert verify.prove(written, vars)
