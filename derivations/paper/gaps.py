"""The post-processing gaps of a distribution, between the square of its smCE and a multiple of that."""

from verify import Claim, lemmas

from .definitions import LONG

EQ_3 = r"\mathrm{smCE}(f, D)^2 \le \mathrm{pGap}(f, D) \le 2\,\mathrm{smCE}(f, D)"
EQ_6 = r"2\,\mathrm{smCE}^\sigma(g, D)^2 \le \mathrm{pGap}^\sigma(g, D) \le 4\,\mathrm{smCE}^\sigma(g, D)"

ROWS = {"D": "distribution([0, 1], integers [0, 1])"}
UNIT, WIDE = '"function([0, 1], [-1, 1])"', '"function([0, 1], [-4, 4])"'
WHERE = {
    "earned(h)": "mean(h(v)*(y - v) for v, y in D)",
    "scaled(c, h)": 'function(c*h(p) for p in "[0, 1]")',
    "in_H(h)": 'all(abs(h(p) - h(q)) <= abs(p - q) for p in "[0, 1]" for q in "[0, 1]")',
    "in_logits(h, L)": 'all(abs(h(p) - h(q)) <= abs(L*logit(p) - L*logit(q)) for p in "(0, 1)" for q in "(0, 1)")',
    "gain(a, v, y)": "y*a - log(1 - v + v*exp(a))",
}

shrinking = Claim(
    "shrinking",
    "abs(c*a - c*b) <= abs(d)",
    vars={"c": "[-1, 1]"},
    assume=["abs(a - b) <= abs(d)"],
    steps=["abs(c*a - c*b) <= abs(a - b)"],
    title="A factor of at most 1 keeps a Lipschitz bound",
    scope="step",
)
squared = Claim(
    "square-of-a-bound",
    "a**2 <= b",
    vars=dict.fromkeys("ab", "[0, oo)"),
    assume=["a <= sqrt(b)"],
    title="Squaring",
    scope="step",
)
earns_little = Claim(
    "test-function-earns-little",
    "-1 <= earned(h) <= 1 and 0 <= mean(h(v)**2 for v, y in D) <= 1",
    vars=ROWS | {"h": UNIT.strip('"')},
    where=WHERE,
    title="A test function earns at most 1",
    scope="step",
)
gap_at = Claim(
    "gap-at-a-function",
    "mean(2*h(v)*(y - v) - h(v)**2 for v, y in D) <= pgap(D)",
    vars=ROWS | {"h": UNIT.strip('"')},
    assume=["in_H(h)"],
    where=WHERE,
    title="Each 1-Lipschitz correction bounds the gap from below",
    scope="step",
)
scaled_to_its_earnings = Claim(
    "gap-by-scaling",
    "earned(h)**2 <= pgap(D)",
    vars=ROWS | {"h": UNIT.strip('"')},
    assume=["in_H(h)"],
    where=WHERE | {"c": "earned(h)"},
    steps=[
        earns_little,
        shrinking.at(c="c", a="h(p)", b="h(q)", d="p - q", each=['p in "[0, 1]"', 'q in "[0, 1]"']),
        'all(-1 <= c*h(p) <= 1 for p in "[0, 1]")',
        gap_at.at(h="scaled(c, h)"),
        "c**2*mean(h(v)**2 for v, y in D) <= c**2",
    ],
    title="A test function that earns c, scaled by c, lowers the squared loss by c²",
    scope="step",
)
eq_3 = Claim(
    "eq-3-distributions",
    "smce(D)**2 <= pgap(D) <= 2*smce(D)",
    vars=ROWS,
    where=WHERE,
    steps=[
        "0 <= smce(D) and 0 <= pgap(D)",
        scaled_to_its_earnings,
        f"all(implies(in_H(h), earned(h) <= sqrt(pgap(D))) for h in {UNIT})",
        "smce(D) <= sqrt(pgap(D))",
        squared.at(a="smce(D)", b="pgap(D)"),
        "pgap(D) <= 2*smce(D)",
    ],
    title="The gap lies between the squared smCE and twice the smCE, for every distribution",
    printed=EQ_3,
    timeout=LONG,
)

dual_payoff = Claim(
    "dual-payoff",
    "a*(y - v) - a**2/8 <= gain(a, v, y) <= a*(y - v)",
    vars={"v": "[0, 1]", "y": "reals"},
    where=WHERE,
    steps=[lemmas.hoeffding.at(p="v", t="a"), "log(1 - v + v*exp(a)) >= a*v"],
    title="The cross-entropy gains nearly as much as its tangent says",
    scope="step",
)
dual_gap_at = Claim(
    "dual-gap-at-a-function",
    "earned(h) - mean(h(v)**2 for v, y in D)/8 <= dual_pgap(D)",
    vars=ROWS | {"h": WIDE.strip('"')},
    assume=["in_logits(h, 1)"],
    where=WHERE,
    steps=[dual_payoff.at(a="h(z[0])", v="z[0]", y="z[1]", each="z in D")],
    title="Each correction of the logits bounds the dual gap from below",
    scope="step",
)
dual_smce_at = Claim(
    "dual-smce-at-a-function",
    "earned(h) <= dual_smce(D)",
    vars=ROWS | {"h": UNIT.strip('"')},
    assume=["in_logits(h, 1/4)"],
    where=WHERE,
    title="Each test function of the logits bounds the dual smCE from below",
    scope="step",
)
dual_scaled = Claim(
    "dual-gap-by-scaling",
    "earned(h)**2 <= dual_pgap(D)/2",
    vars=ROWS | {"h": UNIT.strip('"')},
    assume=["in_logits(h, 1/4)"],
    where=WHERE | {"c": "earned(h)"},
    steps=[
        earns_little,
        shrinking.at(c="c", a="h(p)", b="h(q)", d="logit(p)/4 - logit(q)/4", each=['p in "(0, 1)"', 'q in "(0, 1)"']),
        'all(-1 <= c*h(p) <= 1 for p in "[0, 1]")',
        dual_gap_at.at(h="scaled(4*c, h)"),
        "c**2*mean(h(v)**2 for v, y in D) <= c**2",
    ],
    title="A test function that earns c, scaled by 4c, lowers the cross-entropy by 2c²",
    scope="step",
)
eq_6 = Claim(
    "eq-6-distributions",
    "2*dual_smce(D)**2 <= dual_pgap(D) <= 4*dual_smce(D)",
    vars=ROWS,
    where=WHERE,
    steps=[
        "0 <= dual_smce(D) and 0 <= dual_pgap(D)",
        dual_scaled,
        f"all(implies(in_logits(h, 1/4), earned(h) <= sqrt(dual_pgap(D)/2)) for h in {UNIT})",
        "dual_smce(D) <= sqrt(dual_pgap(D)/2)",
        squared.at(a="dual_smce(D)", b="dual_pgap(D)/2"),
        dual_smce_at.at(h="scaled(1/4, g)", each=f"g in {WIDE}"),
        dual_payoff.at(a="g(z[0])", v="z[0]", y="z[1]", each=[f"g in {WIDE}", "z in D"]),
        f"all(mean(gain(g(v), v, y) for v, y in D) <= earned(g) for g in {WIDE})",
        "dual_pgap(D) <= 4*dual_smce(D)",
    ],
    title="The dual gap has both its bounds, for every distribution",
    printed=EQ_6,
    timeout=LONG,
)

CLAIMS = [
    shrinking,
    squared,
    earns_little,
    gap_at,
    scaled_to_its_earnings,
    eq_3,
    dual_payoff,
    dual_gap_at,
    dual_smce_at,
    dual_scaled,
    eq_6,
]
