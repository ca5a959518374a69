"""Lemma 3 for two coins of any biases, by Hoeffding's lemma for one coin after the other."""

from verify import Claim, lemmas

from .small_cases import unit_interval

one_coin = Claim(
    "hoeffding-two-values",
    "p*exp(x) + (1 - p)*exp(y) <= exp(p*x + (1 - p)*y + s)",
    vars={"p": "[0, 1]"},
    assume=["(x - y)**2/8 <= s"],
    steps=[
        lemmas.hoeffding.at(t="x - y"),
        "1 - p + p*exp(x - y) <= exp(p*(x - y) + (x - y)**2/8)",
        "1 - p + p*exp(x - y) <= exp(p*(x - y) + s)",
        "exp(y)*(1 - p + p*exp(x - y)) <= exp(y)*exp(p*(x - y) + s)",
    ],
    title="Hoeffding's lemma, for a variable with any two values",
    scope="step",
)
scaled = Claim(
    "scaled-difference",
    "(t*d)**2/8 <= t**2*c**2/8",
    assume=["-c <= d <= c"],
    steps=["d**2 <= c**2"],
    title="A bound on a difference bounds the square of its multiple",
    scope="step",
)
lemma_3 = Claim(
    "lemma-3",
    "average(exp(t*a), exp(t*b), exp(t*c), exp(t*d)) <= exp(t*average(a, b, c, d) + t**2*(c1**2 + c2**2)/8)",
    vars=unit_interval("p q"),
    assume=["-c1 <= a - c <= c1", "-c1 <= b - d <= c1", "-c2 <= a - b <= c2", "-c2 <= c - d <= c2"],
    where={
        "average(f11, f10, f01, f00)": "p*(q*f11 + (1 - q)*f10) + (1 - p)*(q*f01 + (1 - q)*f00)",
        "heads": "q*(t*a) + (1 - q)*(t*b) + t**2*c2**2/8",
        "tails": "q*(t*c) + (1 - q)*(t*d) + t**2*c2**2/8",
    },
    steps=[
        scaled.at(d="a - b", c="c2"),
        one_coin.at(p="q", x="t*a", y="t*b", s="t**2*c2**2/8"),
        scaled.at(d="c - d", c="c2"),
        one_coin.at(p="q", x="t*c", y="t*d", s="t**2*c2**2/8"),
        "average(exp(t*a), exp(t*b), exp(t*c), exp(t*d)) <= p*exp(heads) + (1 - p)*exp(tails)",
        scaled.at(d="q*(a - c) + (1 - q)*(b - d)", c="c1"),
        one_coin.at(x="heads", y="tails", s="t**2*c1**2/8"),
    ],
    title="McDiarmid's inequality, for a function of two coins",
    scope="case",
    printed=r"\mathbb E\, e^{t(f - \mathbb E f)} \le e^{\frac{t^2}{8} \sum_{i=1}^n c_i^2}",
    about=r"""The lemma is a textbook result, which the paper cites. Eqs 117 and 118 need $\epsilon \ge 0$.
    Appendix C.3 calls it Lemma 4.""",
    argued="The coins are independent, with any biases. The function has the values $a$, $b$, $c$ and $d$.",
    covers=["eq-115", "eq-116"],
)
