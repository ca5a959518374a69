"""Dudley's integral: the costs of the links of a chain whose radii fall by the factor 1.9 add up to it."""

from verify import Claim

from .lipschitz_covers import COVERS, entropy, root_bound

SMALLEST = {"n": "integers [1, oo)", "a": "(0, 1]"}
NUMBERS = SMALLEST | {"N": "function([a, 1], integers [1, oo))"}
FALLS = 'all(implies(u1 <= u2, N(u2) <= N(u1)) for u1 in "[a, 1]" for u2 in "[a, 1]")'
# At the scale w, the class is covered at the radius 1.9w, and the 1-Lipschitz functions at w/5.
EVERY, FINER = 'w in "[a, 1/4]"', 'w in "[a, 5/38]"'
ENTROPY = COVERS | {
    "height(u)": "sqrt(log(N(u))/n)",
    "area(w)": "integral(sqrt(log(N(u))/n), u, w, 1)",
    "spread(w)": "sqrt(2*log(N(19*w/10))/n) + sqrt(2*log(count(w/5))/n)",
}

area_exists = Claim(
    "entropy-integral-exists",
    "area(w) >= 0",
    vars=NUMBERS | {"w": "[a, 1]"},
    assume=[FALLS],
    where=ENTROPY,
    title="The entropy integral exists, since its term does not rise",
    scope="step",
)
cell = Claim(
    "entropy-integral-cell",
    "(v - w)*height(v) <= area(w) - area(v)",
    vars=NUMBERS | {"w": "[a, 1]", "v": "[w, 1]"},
    assume=[FALLS],
    where=ENTROPY,
    steps=[
        'all(height(v) <= height(u) for u in "[w, v]")',
        "(v - w)*height(v) <= integral(height(u), u, w, v)",
    ],
    title="It holds the rectangle under the right end of each interval",
    scope="step",
)
link_cost = Claim(
    "entropy-link-cost",
    "spread(w) >= 0 and 38*w/5*spread(w) <= 12*(area(w) - area(19*w/10)) + 28*sqrt(w)/sqrt(n)",
    vars=NUMBERS | {"w": "[a, 1/4]"},
    assume=[FALLS],
    where=ENTROPY,
    steps=[
        entropy.at(b="w/5"),
        root_bound.at(c="38*w/5", L="log(count(w/5))", x="w", r="28"),
        "38*w/5*sqrt(2*log(N(19*w/10))/n) <= 54*w/5*height(19*w/10)",
        cell.at(v="19*w/10"),
    ],
    title="A link costs at most its share of the integral, and a multiple of √w",
    scope="step",
)
EXCESS = {"a": "(0, 1]", "e": "function([a, 1/4], reals)"}
DESCENDS = [f"all(implies(w >= 5/38, e(w) <= 0) for {EVERY})", f"all(e(w) <= e(19*w/10) for {FINER})"]
FROM = {"holds_from(t)": f"all(implies(w >= t, e(w) <= 0) for {EVERY})"}
next_scales = Claim(
    "next-scales",
    "holds_from(2*t/3)",
    vars=EXCESS | {"t": "reals"},
    assume=[*DESCENDS, "holds_from(t)"],
    where=FROM,
    steps=[
        f"all(implies(w >= 2*t/3, e(19*w/10) <= 0) for {FINER})",
        f"all(implies(w >= 2*t/3 and w <= 5/38, e(w) <= 0) for {EVERY})",
    ],
    title="A bound that holds at the coarse scales, and passes from 1.9w to w, spreads downward",
    scope="step",
)
many_scales = Claim(
    "many-scales",
    "holds_from((2/3)**K/4)",
    vars=EXCESS | {"K": "integers [0, oo)"},
    assume=DESCENDS,
    where=FROM,
    steps=[next_scales.at(t="(2/3)**k/4", each='k in "integers [0, oo)"')],
    title="By induction, it spreads geometrically",
    scope="step",
)
scales = Claim(
    "all-scales",
    f"all(e(w) <= 0 for {EVERY})",
    vars=EXCESS,
    assume=DESCENDS,
    steps=["(2/3)**(1/a)/4 <= a", "(2/3)**ceil(1/a)/4 <= a", many_scales.at(K="ceil(1/a)")],
    title="So it holds at every scale",
    scope="step",
)
links_add_up = Claim(
    "entropy-links-add-up",
    "top <= 4*a + 12*I(a) + 51/sqrt(n)",
    vars=SMALLEST
    | {"top": "(-oo, 1]", "rho": "function([a, 1/4], reals)", "cost": "function([a, 1/4], reals)"}
    | {"I": "function([a, 1], [0, oo))"},
    assume=[
        f"all(cost(w) >= 0 and 38*w/5*cost(w) <= 12*(I(w) - I(19*w/10)) + 28*sqrt(w)/sqrt(n) for {EVERY})",
        f"all(rho(w) <= cost(w) for {EVERY})",
        f"all(rho(w) <= rho(19*w/10) + 38*w/5*cost(w) for {FINER})",
        f"all(top <= rho(w) + 4*w for {EVERY})",
    ],
    where={"excess(w)": "rho(w) - 12*I(w) - (51 - 74*sqrt(w))/sqrt(n)"},
    steps=[
        f"all(102*sqrt(w)/sqrt(n) <= 51/sqrt(n) for {EVERY})",
        f"all(implies(w >= 5/38, cost(w) <= 38*w/5*cost(w)) for {EVERY})",
        f"all(implies(w >= 5/38, excess(w) <= 0) for {EVERY})",
        f"all(102*sqrt(w)/sqrt(n) <= 74*sqrt(19*w/10)/sqrt(n) for {FINER})",
        f"all(excess(w) <= excess(19*w/10) for {FINER})",
        scales.at(e=f"function(excess(w) for {EVERY})"),
        "sqrt(a)/sqrt(n) >= 0 and 1/sqrt(n) >= 0",
        "implies(a <= 1/4, top <= 4*a + 12*I(a) + 51/sqrt(n))",
        "implies(a >= 1/4, top <= 4*a + 12*I(a) + 51/sqrt(n))",
    ],
    title="So the links add up to the integral, and a geometric series",
    scope="step",
)

CLAIMS = [area_exists, cell, link_cost, next_scales, many_scales, scales, links_add_up]
