from verify import Claim, Section, Text

from . import one_bin
from .appendix_b_1 import below_the_lower_distance
from .definitions import ACROSS_AN_EDGE, DISTINCT_INPUTS, FOR_DISTRIBUTIONS, SAMPLE

EQ_46 = r"\mathrm{dCE}_D(f) \le \mathrm{intCE}(f) \le 4\sqrt{\mathrm{dCE}_D(f)}"
EQ_47 = r"\frac12 \mathrm{smCE}(f, D) \le \mathrm{ECE}_D(f) \le (1 + 2\sqrt{2(1 + L)})\sqrt{2\,\mathrm{smCE}(f, D)}"

WITH_SLOPE = SAMPLE | {"L": "[0, oo)"}
LIPSCHITZ = ["max(abs(rate(S, a) - rate(S, b)) - L*abs(a - b) for a, y in S for b, z in S) <= 0"]
LEAST_SLOPE = {"L": "max(0 if a == b else abs(rate(S, a) - rate(S, b))/abs(a - b) for a, y in S for b, z in S)"}

BIN = {"label": "mean(y for v, y in S)", "centre": "mean(v for v, y in S)"}
LABEL_SPREAD = "mean(abs(rate(S, v) - label) for v, y in S)"
SPREAD = "mean(abs(v - centre) for v, y in S)"

sharper = Claim(
    "theorem-5-upper-sharper",
    "ece(S) <= sqrt((1 + L)*smce(S))",
    vars=WITH_SLOPE,
    assume=LIPSCHITZ,
    title="The upper bound holds with the constant √(1 + L)",
    scope="case",
    about=r"""The function $h(v) = (\mathbb E[Y \mid v] - v)/(1 + L)$ is admissible in Eq 1. So
    $(1 + L)\,\mathrm{smCE}$ is at least the mean square of $\mathbb E[Y \mid v] - v$, and so at least
    $\mathrm{ECE}^2$. This is a proof in words of Theorem 5, and needs no bins.""",
    argued=FOR_DISTRIBUTIONS,
)
root_of_a_product = Claim(
    "eq-56-means",
    "x <= (1 + 2/eps)*d + (1 + L)*eps",
    vars=dict.fromkeys("Lsd", "[0, oo)") | {"eps": "(0, oo)"},
    assume=["x <= sqrt((1 + L)*s)", "s <= 2*d"],
    steps=["(1 + L)*s <= (s/eps + (1 + L)*eps)**2", "sqrt((1 + L)*s) <= s/eps + (1 + L)*eps", "s/eps <= 2*d/eps"],
    title="The root of a product is at most the sum of its factors, however they are scaled",
    scope="step",
)

section = Section(
    "appendix-b-2",
    "Appendix B.2: ECE, bins and Theorem 5",
    [
        Claim(
            "eq-41",
            "ece(S) == mean(abs(rate(S, v) - v) for v, y in S)",
            vars=SAMPLE,
            title="The function ece is the paper's ECE",
            scope="case",
            printed=r"\mathrm{ECE}_D(f) = \mathbb E \lvert \mathbb E[Y \mid f(X)] - f(X) \rvert",
        ),
        Text(
            r"""Eq 42 defines binned_ece, which here has bins of equal width. Eq 45 defines the mean width of the bins;
            its absolute value is not needed. Eq 55 names the mean prediction of a point's bin.""",
            kind="definition",
            covers=["eq-42", "eq-45", "eq-55"],
        ),
        Claim(
            "eq-43",
            "dce(S) <= ece(S)",
            vars=SAMPLE,
            title="ECE is at least the distance to calibration",
            scope="case",
            printed=r"\mathrm{dCE}_D(f) \le \mathrm{ECE}_D(f)",
            argued=DISTINCT_INPUTS,
        ),
        Claim(
            "eq-43-incomplete",
            "dce(S) <= t and ece(S) >= 1/2",
            vars={"t": "(0, 1/4)"},
            where=ACROSS_AN_EDGE,
            title="ECE can stay at 1/2 while the distance vanishes",
            printed=r"\mathrm{dCE}_D(f) \le \epsilon \quad\text{but}\quad \mathrm{ECE}_D(f) \ge 1/2 - \epsilon",
        ),
        Text(
            """The minimum in Eq 44 is an infimum.

            It need not be attained, unless an interval may be a single point. The function int_ce is the infimum.""",
            title="Eq 44 is an infimum",
            kind="typo",
            covers=["eq-44"],
        ),
        Claim(
            "eq-46-lower",
            "dce(S) <= int_ce(S)",
            vars=SAMPLE,
            title="intCE is at least the distance to calibration",
            scope="case",
            printed=EQ_46,
            argued=DISTINCT_INPUTS,
        ),
        Claim(
            "eq-46-upper",
            "int_ce(S) <= 4*sqrt(dce(S))",
            vars=SAMPLE,
            title="intCE is at most four times the root of that distance",
            scope="case",
            printed=EQ_46,
            argued=DISTINCT_INPUTS,
        ),
        Claim(
            "theorem-5",
            "smce(S)/2 <= ece(S) <= (1 + 2*sqrt(2*(1 + L)))*sqrt(2*smce(S))",
            vars=WITH_SLOPE,
            assume=LIPSCHITZ,
            title="On finite samples whose mean label is L-Lipschitz, smCE bounds ECE on both sides",
            scope="case",
            printed=EQ_47,
            about="One step of its proof is false, but the bound that the step leads to is not. Both sides are loose.",
            argued=f"{FOR_DISTRIBUTIONS} The proof in words at theorem-5-upper-sharper holds for every distribution.",
            covers=["eq-47"],
            uses=["eq-56"],
        ),
        Claim(
            "theorem-5-lower",
            "smce(S) <= ece(S)",
            vars=SAMPLE,
            title="The lower bound holds with no factor 1/2 and no hypothesis",
            scope="case",
            argued=FOR_DISTRIBUTIONS,
        ),
        sharper,
        Claim(
            "eq-48",
            "ece(S) <= binned_ece(S, m) + (1 + L)/m",
            vars=WITH_SLOPE | {"m": "integers [1, 20]"},
            assume=LIPSCHITZ,
            title="ECE exceeds the binned ECE by at most (1 + L) times the width",
            scope="case",
            printed=r"\mathrm{ECE}_D(f) \le \mathrm{binnedECE}_D(\Gamma, \mathcal I) + (1 + L)\,w_\Gamma(\mathcal I)",
            about="""The next claim proves it within each bin. The missing step is to add those up: no rule splits ece
            and binned_ece into the same bins. The printed formula ends in a stray bracket.""",
            argued=f"{FOR_DISTRIBUTIONS} The bins have equal widths.",
            uses=["eq-49..51", "eq-54"],
        ),
        one_bin.eq_48_one_bin,
        Claim(
            "eq-49",
            "abs(m - v) <= abs(m - label) + abs(label - centre) + abs(centre - v)",
            title="Within a bin, ECE splits into three terms",
            scope="step",
            about="The first printed term lacks its conditioning on the bin, here and in Eqs 52 to 54.",
            argued="""Here $m$ is the mean label at the prediction $v$, and the bin has a mean label and a centre, its
            mean prediction. The printed line is the mean of this over the points.""",
        ),
        Text("Eq 50 is the definition of the binned ECE, written bin by bin.", kind="definition", covers=["eq-50"]),
        Text(
            """Eq 51 bounds the third term by the width: a prediction and the mean prediction of its bin both lie
            in the bin.""",
            kind="argued",
            covers=["eq-51"],
        ),
        Text(
            r"""Eqs 52 and 53 split the first term by the triangle inequality. The second part is 0, because
            $V_{\mathcal I}$ tells the bin and nothing more.""",
            kind="argued",
            covers=["eq-52", "eq-53"],
        ),
        Claim(
            "eq-54",
            f"{LABEL_SPREAD} <= L*{SPREAD}",
            vars=SAMPLE,
            where=BIN | LEAST_SLOPE,
            title="Within a bin, the mean label spreads at most L times as much as the prediction",
            scope="case",
            severity="harmless",
            printed=r"\sum_{i=1}^m P(V \in I_i)\,\mathbb E \lvert \mathbb E[Y \mid V] - \mathbb E[Y \mid V \in I_i]"
            r" \rvert \le L \sum_{i=1}^m P(V \in I_i)\,"
            r"\mathbb E[\lvert V - \mathbb E[V \mid V \in I_i] \rvert \mid V \in I_i]",
            about="""Its first bound needs $2L$ for $L$. Its end, and Theorem 5, need no change.

            The step takes the mean label of the bin for the mean label at the bin's mean prediction. The end of Eq 54,
            $L$ times the width, needs no factor 2, since the mean labels in a bin lie in a range of that length.""",
            argued="""This runs from Eq 52 to the first bound of Eq 54. There is one bin, and $L$ is the least Lipschitz
            constant of the mean label.""",
            hints={"counterexample": {"S": {"y_prob": ["0", "1/3", "2/3"], "y_true": [1, 0, 1], "count": [1, 3, 1]}}},
            expect="refuted",
            repair=one_bin.eq_54_repair,
        ),
        root_of_a_product,
        Claim(
            "eq-56",
            "ece(S) <= (1 + 2/eps)*lower_dce(S) + (1 + L)*eps",
            vars=WITH_SLOPE | {"eps": "(0, oo)"},
            assume=LIPSCHITZ,
            title="ECE is bounded by the lower distance and any width ε",
            scope="case",
            printed=r"\mathrm{ECE}_D(f) \le (1 + 2/\epsilon)\,\underline{\mathrm{dCE}}_D(f) + (1 + L)\epsilon",
            argued=FOR_DISTRIBUTIONS,
            uses=["eq-48"],
            steps=[sharper, below_the_lower_distance, root_of_a_product.at(x="ece(S)", s="smce(S)", d="lower_dce(S)")],
            about="This proof needs no bins: it joins the sharper upper bound of Theorem 5 with the repair of Eq 39.",
        ),
        Claim(
            "eq-56-lower-distance",
            "lower_dce(S) <= 2*smce(S)",
            vars=SAMPLE,
            title="The lower distance is at most twice smCE",
            scope="case",
            printed=r"\underline{\mathrm{dCE}}_D(f) \le 2\,\mathrm{smCE}(f, D)",
            argued=FOR_DISTRIBUTIONS,
        ),
        Claim(
            "eq-56-best-width",
            "(1 + 2/eps)*d + (1 + L)*eps == d + 2*sqrt(2*(1 + L)*d) <= (1 + 2*sqrt(2*(1 + L)))*sqrt(d)",
            vars={"d": "(0, 1]", "L": "[0, oo)"},
            where={"eps": "sqrt(2*d/(1 + L))"},
            title="The chosen ε turns Eq 56 into the upper bound of Theorem 5",
            scope="step",
            about="Here $d$ is the lower distance.",
        ),
        Text(
            r"""The remark after the proof says that continuity makes ECE consistent. That needs one $L$ for all the
            distributions. Each sample of eq-43-incomplete has a Lipschitz mean label, with $L = 1/(2t)$.""",
            title="Continuity alone is not enough",
        ),
    ],
)
