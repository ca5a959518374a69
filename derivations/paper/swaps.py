"""Two samples whose points are swapped at random: the repair of Lemma 2."""

from verify import Claim, textbook

from ..lemmas.samples import signs_concentrate
from .definitions import LONG
from .deviation import FUNCTIONS, WHERE, H, bounded_payoff, smce_moves_little

TWO_SAMPLES = {"n": "integers [1, oo)"} | {
    name: f"vector(n, {domain})"
    for name, domain in {"v1": "[0, 1]", "y1": "integers [0, 1]", "v2": "[0, 1]", "y2": "integers [0, 1]"}.items()
}
SWAPPED = {name: WHERE[name] for name in ("in_H(h)", "one_apart(A, B, i)")} | {
    "swapped(s, side)": "smce(sample((v1[i] if s[i] == side else v2[i], y1[i] if s[i] == side else y2[i])"
    " for i in range(n)))",
    "prediction(j, e, side)": "v1[j] if e == side else v2[j]",
    "label(j, e, side)": "y1[j] if e == side else y2[j]",
    "payoff(h, j, e, side)": "h(prediction(j, e, side))*(label(j, e, side) - prediction(j, e, side))",
    "first(h, j)": "h(v1[j])*(y1[j] - v1[j])",
    "second(h, j)": "h(v2[j])*(y2[j] - v2[j])",
    "half_gap(h, j)": "(first(h, j) - second(h, j))/2",
    "middle(h)": "mean(first(h, j) + second(h, j) for j in range(n))/2",
    "signed(s, side)": f"sup(mean(s[j]*side*half_gap(h, j) for j in range(n)) + middle(h) for {H})",
    "X(s)": "swapped(s, 1) - swapped(s, -1)",
}
SIDE = TWO_SAMPLES | {"side": "integers [-1, 1]"}

one_point = Claim(
    "swap-at-a-point",
    "h(p if e == side else q)*((a if e == side else b) - (p if e == side else q))"
    " == e*side*(h(p)*(a - p) - h(q)*(b - q))/2 + (h(p)*(a - p) + h(q)*(b - q))/2",
    vars={"h": "function([0, 1], reals)", "p": "[0, 1]", "q": "[0, 1]", "e": "integers", "side": "integers"},
    assume=["e == 1 or e == -1", "side == 1 or side == -1"],
    steps=["implies(e == side, e*side == 1)", "implies(e != side, e*side == -1)"],
    title="At one point, a swap changes the sign of half the difference of two payoffs",
    scope="step",
)
as_signs = Claim(
    "swap-as-signs",
    "swapped(s, side) == signed(s, side)",
    vars=SIDE | {"s": "vector(n, sign)"},
    assume=["side == 1 or side == -1"],
    where=SWAPPED,
    steps=[
        one_point.at(p="v1[j]", q="v2[j]", a="y1[j]", b="y2[j]", e="s[j]", each=[f"h in {FUNCTIONS}", "j in range(n)"]),
        "all(mean(payoff(h, j, s[j], side) for j in range(n)) == mean(s[j]*side*half_gap(h, j) for j in range(n))"
        f" + middle(h) for h in {FUNCTIONS})",
    ],
    title="So the smCE after the swaps is a supremum of signed averages",
    scope="step",
)
HALF_GAPS = f"function([{{}}*half_gap(h, j) for j in range(n)] for {H})"
OFFSET = {"Theta": H, "K": "1", "M": "1", "c": f"function(middle(h) for {H})"}
centred = Claim(
    "swap-is-centred",
    "mean(X(s) for s in signs(n)) <= 0 and mean(X(s) for s in signs(n)) >= 0",
    vars=TWO_SAMPLES,
    where=SWAPPED,
    steps=[
        bounded_payoff.at(a="h(v1[j])", v="v1[j]", y="y1[j]", each=[f"h in {FUNCTIONS}", "j in range(n)"]),
        bounded_payoff.at(a="h(v2[j])", v="v2[j]", y="y2[j]", each=[f"h in {FUNCTIONS}", "j in range(n)"]),
        f"all(-1 <= middle(h) <= 1 for h in {FUNCTIONS})",
        textbook.contraction.at(**OFFSET, a=HALF_GAPS.format(1), b=HALF_GAPS.format(-1)),
        textbook.contraction.at(**OFFSET, a=HALF_GAPS.format(-1), b=HALF_GAPS.format(1)),
        as_signs.at(side="1", each="s in signs(n)"),
        "mean(swapped(s, 1) for s in signs(n)) == mean(signed(s, 1) for s in signs(n))",
        as_signs.at(side="-1", each="s in signs(n)"),
        "mean(swapped(s, -1) for s in signs(n)) == mean(signed(s, -1) for s in signs(n))",
    ],
    title="The swap process has the mean 0",
    scope="step",
)
SIGNS = '"vector(n, sign)"'
OF_A_SIDE = 'function(function({}(j, e, {}) for e in "sign") for j in range(n))'
one_swap = Claim(
    "one-swap",
    "X(A) - X(B) <= 4/n",
    vars=TWO_SAMPLES | dict.fromkeys("AB", "vector(n, sign)") | {"i": "integers [0, n - 1]"},
    assume=["one_apart(A, B, i)"],
    where=SWAPPED,
    steps=[
        smce_moves_little.at(X="sign", v=OF_A_SIDE.format("prediction", 1), y=OF_A_SIDE.format("label", 1)),
        smce_moves_little.at(
            X="sign", v=OF_A_SIDE.format("prediction", -1), y=OF_A_SIDE.format("label", -1), A="B", B="A"
        ),
    ],
    title="One sign replaces one point of each sample",
    scope="step",
)
lemma_2_repair = Claim(
    "lemma-2-repair",
    "mean(exp(lambda*(swapped(s, 1) - swapped(s, -1))) for s in signs(n)) <= exp(2*lambda**2/n)",
    vars=TWO_SAMPLES | {"lambda": "reals"},
    where=SWAPPED,
    steps=[
        one_swap,
        signs_concentrate.at(f=f"function(X(s) for s in {SIGNS})", c="4/n", t="lambda"),
        centred,
        "lambda*mean(X(s) for s in signs(n)) + lambda**2*n*(4/n)**2/8 == 2*lambda**2/n",
    ],
    title="With four times the exponent, it holds for any two samples",
    printed=r"\mathbb E_\sigma \exp\left(\max_\omega \min_{\omega'} \frac\lambda n"
    r" \sum_{i=1}^n \sigma_i \phi(f, Z_i, Z'_i)\right) \le \exp\left(\frac{2\lambda^2}n\right)",
    about="The exponent is read as in Eq 146. The factor 4 is not known to be sharp.",
    timeout=LONG,
)

CLAIMS = [one_point, as_signs, centred, one_swap, lemma_2_repair]
