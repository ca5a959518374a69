from verify import Claim, Experiment, Section, Text

from . import rates
from .deviation import lemma_1_repair
from .held_out import eq_66_repair
from .small_cases import (
    AS_IN_EQ_60,
    BOTH_SAMPLES,
    DRAWS,
    FEW_DRAWS,
    FINITE_CLASS,
    FOUR_POINTS,
    IN_CLOSED_FORM,
    MEAN_GAP,
    ONE_PREDICTOR,
    PROGRAM,
    SWAPPED,
    SWAPS,
    chance_of,
    labels,
)

SIZES = {name: FEW_DRAWS[name] for name in "pvn"}
SIGNED_GAP = f"mean(smce(S) - smce(T) {BOTH_SAMPLES})"

# Eq 60 with any residuals, under the constraints of S and of S'.
FIXED_PROGRAMS = PROGRAM | {
    "on_S(a, b)": "program(a, b, abs(v1 - v2))/2",
    "on_T(a, b)": "program(a, b, abs(u1 - u2))/2",
}
RESIDUALS = {"r1": "y1 - v1", "r2": "y2 - v2", "q1": "z1 - u1", "q2": "z2 - u2"}

section = Section(
    "appendix-c-1",
    "Appendix C.1: the proof of Theorem 1, up to the swaps",
    [
        Claim(
            "eq-60",
            "smce(sample((v, y), (u, z))) == program(y - v, z - u, abs(u - v))/2",
            vars={"v": "[0, 1]", "u": "[0, 1]"} | labels("y z"),
            where=PROGRAM,
            title="On two points, smCE is the value of the linear program",
            scope="case",
            printed=r"\mathrm{smCE}(f, S) = \max_\omega \frac1n \sum_{i=1}^n (y_i - v_i)\,\omega_i, \qquad"
            r" \lvert\omega_i\rvert \le 1, \quad \lvert\omega_i - \omega_j\rvert \le \lvert v_i - v_j\rvert",
            about="The right side is the program, solved in closed form.",
            argued="For any $n$, feasible weights extend by straight lines to a function that is admissible in Eq 1.",
        ),
        Claim(
            "eq-60-example",
            "smce(sample((0, 1), (1/2, 0))) == 3/8",
            title="The linear program for smCE, on one sample",
            scope="case",
        ),
        Text(
            r"Eqs 61 and 64 write the program's value as a mean of terms $\phi$, at an optimal $\omega^*$.",
            kind="definition",
            covers=["eq-61", "eq-64"],
        ),
        Claim(
            "eq-62",
            "abs(x[j]) <= max(abs(x[i]) for i in range(K))",
            vars=FINITE_CLASS | {"j": "integers [0, K - 1]"},
            title="The gap of one predictor is at most the largest gap",
            scope="case",
            argued="The vector holds the gaps of a finite class.",
        ),
        Claim(
            "lemma-1",
            f"{chance_of('gap(S, T) > expected + sqrt(log(1/delta)/n)')} <= delta",
            vars=DRAWS,
            where=MEAN_GAP,
            title="With probability 1 − δ, the gap exceeds its mean by at most √(log(1/δ)/n)",
            scope="case",
            cause="eq-129",
            severity="constant",
            printed=r"\sup_f \lvert \phi(f, S_{\mathrm{te}}) - \phi(f, S_{\mathrm{tr}}) \rvert"
            r" \le \mathbb E \sup_f \lvert \phi(f, S_{\mathrm{te}}) - \phi(f, S_{\mathrm{tr}}) \rvert"
            r" + \sqrt{\frac{\log\frac1\delta}{n}}",
            about=r"""It fails at $n = 100$ and $\delta = e^{-23}$.

            The lemma itself is false, at a probability too small for any simulation to see.""",
            argued=ONE_PREDICTOR,
            hints={"counterexample": {"p": "3/5", "v": "1/2", "n": "100", "delta": "exp(-23)"}},
            expect="refuted",
            covers=["eq-63"],
            uses=["eq-137"],
            repair=lemma_1_repair,
        ),
        Experiment(
            "lemma-1-tails",
            rates.tails,
            title="The repaired confidence terms, against the tails of the gap for large n",
            about=r"""For each distribution and $n$, the whole law of the gap is computed in floating point, and each
            bound is tested at every $\delta$. The table gives the least factor of the confidence term that every case
            allows. The test passes if it finds each printed factor too small, and each repaired one large enough.""",
        ),
        Text(
            "Eq 65 is the usual symmetrisation, which the paper names in order to reject it.",
            kind="definition",
            covers=["eq-65"],
        ),
        Claim(
            "eq-66",
            f"expected <= {SIGNED_GAP}",
            vars=SIZES,
            where=MEAN_GAP,
            title="The mean gap of Lemma 1 is the mean of Eq 66, which has no absolute value",
            scope="case",
            severity="gap",
            printed=r"\mathbb E \sup_{f \in \mathcal F} \phi(f, S_{\mathrm{te}}) - \phi(f, S_{\mathrm{tr}})",
            about=r"""The proof bounds Eq 66 in place of the mean in Eq 63, which has an absolute value. So Theorem 1
            lacks a term of order $1/\sqrt n$.""",
            argued="""There is one predictor. A point is $(0, 1)$ with probability $p$, and otherwise $(v, 0)$. The left
            side is the mean in Eq 63, and the right is Eq 66.""",
            expect="refuted",
            repair=eq_66_repair,
        ),
        Claim(
            "eq-68",
            "max(a, b) - max(c, d) == max(min(a - c, a - d), min(b - c, b - d))",
            title="A difference of two maxima is a maximum of minima",
            scope="case",
            about="Eqs 67 and 68 exchange the names of the training and test samples, which does not change the mean.",
            argued="Each maximum here has two candidates. A linear program has finitely many, its corners.",
            covers=["eq-67"],
        ),
        Claim(
            "eq-74",
            "mean(on_S(s[0]*r1, s[1]*r2) - on_T(s[0]*q1, s[1]*q2) for s in signs(2)) == 3/4",
            where=FIXED_PROGRAMS
            | RESIDUALS
            | {"v1": "0", "y1": "1", "v2": "1", "y2": "0"}
            | dict.fromkeys(["u1", "z1", "u2", "z2"], "0"),
            title="The usual symmetrisation can have a mean other than 0",
            scope="whole",
            argued=r"""The printed $\ne 0$ is read as "not always 0", which is all that the paper needs. The mean is 0
            when the two samples are equal.""",
        ),
        Text(
            "Eqs 69 to 73 write out that mean for two points.",
            kind="argued",
            covers=["eq-69..73"],
        ),
        Text(
            r"""Eqs 75 to 81 let the sign $\sigma_i = -1$ swap the $i$-th points of the two samples. The points are
        independent and identically distributed, so no swap changes the mean. The constraints on $\omega$ are left out.
        They follow the swapped points, as Eq 146 later says.""",
            title="Swapping points between the samples",
            kind="argued",
            covers=["eq-75..81"],
        ),
        Claim(
            "eq-83",
            "mean(X(s, v1, v2, u1, u2) for s in signs(2)) == 0",
            vars=FOUR_POINTS,
            where=SWAPS | IN_CLOSED_FORM,
            title="On two points, the swap process has mean 0",
            scope="case",
            argued=f"{SWAPPED} {AS_IN_EQ_60} For any $n$, reversing all the signs reverses $X$.",
            covers=["eq-82", "eq-84..88"],
        ),
    ],
)
