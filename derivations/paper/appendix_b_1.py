from verify import Claim, Section, Text

from .definitions import DISTINCT_INPUTS, SAMPLE

EQ_39 = r"\mathrm{smCE}(f, D) \le \mathrm{dCE}_D(f) \le 4\sqrt{2\,\mathrm{smCE}(f, D)}"

dce_by_a_neighbour = Claim(
    "dce-by-a-neighbour",
    "dce(S) <= mean_distance(S, T) + ece(T)",
    vars=SAMPLE | {"T": "same_labels(S)"},
    title="dce is at most the distance to other predictions, plus their ECE",
    about="The paper does not state this. The next claim cites it.",
)

below_the_lower_distance = Claim(
    "eq-39-lower-repair",
    "smce(S) <= 2*lower_dce(S) <= 2*dce(S)",
    vars=SAMPLE,
    title="smCE is at most twice the distance, and even twice the lower distance",
    scope="case",
    argued=DISTINCT_INPUTS,
)

section = Section(
    "appendix-b-1",
    "Appendix B.1: the distance to calibration",
    [
        Text(
            """Eq 36 defines dce, the least mean change that makes the predictions calibrated. Eq 37 calls a metric
            complete if a power of dce bounds it from above. The lower distance, lower_dce, may also split an input.""",
            kind="definition",
            covers=["eq-36", "eq-37"],
        ),
        Text(
            r"""Eq 38 needs $b \gt 0$.

            With $b = 0$ every metric is sound. The metric 0 would then be consistent for all $c$ and $s$, against the
            cited $s/c \ge 2$.""",
            title="Eq 38 needs a positive constant",
            kind="typo",
            covers=["eq-38"],
        ),
        Claim(
            "eq-39-lower",
            "smce(S) <= dce(S)",
            vars=SAMPLE,
            title="smCE is at most the distance to calibration",
            scope="case",
            severity="harmless",
            printed=EQ_39,
            about=r"""It should be $\mathrm{smCE} \le 2\,\mathrm{dCE}$, here and in Eq 40.

            The conclusion, that smCE is (1, 2)-consistent, does not depend on the factor.""",
            expect="refuted",
            covers=["eq-40"],
            repair=below_the_lower_distance,
        ),
        dce_by_a_neighbour,
        Claim(
            "eq-39-lower-sharp",
            "smce(S) >= (2 - 1/n)*dce(S) and smce(S) > 0",
            vars={"n": "integers [2, oo)"},
            where={"S": "sample((0, 1), (1/n, 0, n - 1))", "T": "sample((1/n, 1), (1/n, 0, n - 1))"},
            steps=[dce_by_a_neighbour.at(S="S", T="T"), "ece(T) == 0", "smce(S) == (2 - 1/n)*mean_distance(S, T)"],
            title="No constant below 2 will do",
        ),
        Claim(
            "eq-39-upper",
            "dce(S) <= 4*sqrt(2*smce(S))",
            vars=SAMPLE,
            title="The distance to calibration is at most 4√(2 smCE)",
            scope="case",
            printed=EQ_39,
            argued=DISTINCT_INPUTS,
            covers=["eq-40"],
        ),
        Claim(
            "eq-40-equivalence",
            "sign(4*sqrt(2*s) - d) == sign(s - d**2/32)",
            vars={"s": "[0, 1]", "d": "[0, 1]"},
            title="The left of Eq 40 says the same as the right of Eq 39",
            scope="step",
            printed=r"\frac{1}{32}\mathrm{dCE}_D(f)^2 \le \mathrm{smCE}(f, D) \le \mathrm{dCE}_D(f)",
        ),
    ],
)
