"""Covers of the 1-Lipschitz functions at every radius at once, as both chaining arguments use them."""

from verify import Claim, textbook

from .deviation import WHERE

MULTIPLIERS = "function([0, 1], [-1, 1])"
COVERS = WHERE | {
    "count(b)": "floor(exp(4/(3*b)))",
    "near(g, h, b)": 'all(abs(g(p) - h(p)) <= b for p in "[0, 1]")',
    "is_cover(c, b)": "all(in_H(c[j]) for j in range(count(b))) and all(implies(in_H(h),"
    f' any(near(h, c[j], b) for j in range(count(b)))) for h in "{MULTIPLIERS}")',
}
RADIUS = {"b": "(0, 1/4]"}

exponential_count = Claim(
    "cover-exponential-count",
    "k*2**k + 1 <= exp(4*x/3)",
    vars={"x": "[4, oo)", "k": "[1, x + 1]"},
    steps=["2**k <= 2**(x + 1)", "k*2**k <= (x + 1)*2**(x + 1)", "(x + 1)*2**(x + 1) + 1 <= exp(4*x/3)"],
    title="The size of the textbook's cover is at most exponential in the inverse of its radius",
    scope="step",
)
one_cover = Claim(
    "cover-at-a-radius",
    f'any(is_cover(g, b) for g in "sequence({MULTIPLIERS})")',
    vars=RADIUS,
    where=COVERS | {"k": "ceil(1/b)"},
    steps=[
        "1/b >= 4",
        "1/b <= k <= 1/b + 1",
        exponential_count.at(x="1/b", k="k"),
        "count(b) >= k*2**k",
        "1/k <= b",
        textbook.lipschitz_cover.at(k="k", N="count(b)"),
    ],
    title="At a radius b ≤ 1/4, at most exp(4/(3b)) of the 1-Lipschitz functions cover them all",
    scope="step",
)
HAS_COVERS = (
    f'any(all(is_cover(net(b), b) for b in "(0, 1/4]") for net in "function((0, 1/4], sequence({MULTIPLIERS}))")'
)
covers = Claim(
    "cover-at-every-radius",
    HAS_COVERS,
    vars={},
    where=COVERS,
    steps=[one_cover.at(b="b", each='b in "(0, 1/4]"')],
    title="Choose one such cover for each radius",
    scope="step",
)
entropy = Claim(
    "cover-entropy",
    "count(b) >= 1 and 0 <= log(count(b)) <= 4/(3*b)",
    vars=RADIUS,
    where=COVERS,
    title="Its entropy is at most 4/(3b)",
    scope="step",
)
root_bound = Claim(
    "link-cost-by-squares",
    "c*sqrt(2*L/n) <= r*sqrt(x)/sqrt(n)",
    vars=dict.fromkeys(("c", "L", "r", "x"), "[0, oo)") | {"n": "integers [1, oo)"},
    assume=["2*c**2*L <= r**2*x"],
    title="The cost of a link, bounded by its square",
    scope="step",
)
no_larger = Claim(
    "product-no-larger",
    "-b <= p*q <= b",
    vars={"b": "reals", "p": "[-b, b]", "q": "[-1, 1]"},
    title="A factor of at most 1 in size keeps a bound",
    scope="step",
)

CLAIMS = [exponential_count, one_cover, covers, entropy, root_bound, no_larger]
