from verify import Claim, Section, Text

from .definitions import CROSS_ENTROPY, FOR_DISTRIBUTIONS, LOSSES, SAMPLE

EQ_3 = r"\mathrm{smCE}(f, D)^2 \le \mathrm{pGap}(f, D) \le 2\,\mathrm{smCE}(f, D)"
EQ_6 = r"2\,\mathrm{smCE}^\sigma(g, D)^2 \le \mathrm{pGap}^\sigma(g, D) \le 4\,\mathrm{smCE}^\sigma(g, D)"

EXPECTED_LOSS = {"L(p, eta)": "eta*ell(p, 1) + (1 - eta)*ell(p, 0)"}

section = Section(
    "section-2",
    "Section 2: proper losses, and the post-processing gaps",
    [
        *(
            Claim(
                f"proper-{loss.id}",
                "L(p, eta) > L(eta, eta)",
                vars={"eta": loss.predictions, "p": loss.predictions},
                assume=["p != eta"],
                where=loss.where | EXPECTED_LOSS,
                title=f"{loss.name.capitalize()} is strictly proper",
                about=r"If the label is 1 with probability $\eta$, any other prediction has a larger expected loss.",
            )
            for loss in LOSSES
        ),
        Claim(
            "proper-cross-entropy-ends",
            "L(p, eta) > 0",
            vars={"eta": "integers [0, 1]", "p": "(0, 1)"},
            where=CROSS_ENTROPY.where | EXPECTED_LOSS,
            title="Cross-entropy is strictly proper at a certain label too",
            argued=r"The true prediction, 0 or 1, has loss 0 by the usual convention $0 \log 0 = 0$.",
        ),
        Text(
            r"""Eq 1 defines the smooth calibration error smce, as the largest mean of $h(v)(y - v)$ over
            1-Lipschitz $h$ with $\lvert h\rvert \le 1$. Eq 2 defines pgap, the most that the mean squared loss
            can fall when such an $h(v)$ is added to each prediction $v$. Eqs 5 and 4 do the same on the logits,
            for cross-entropy: these are dual_smce and dual_pgap. At predictions of 0 and 1 they take their limits.

            On a sample, each is a convex program. The tables and figures below solve those programs in cvxpy.""",
            title="Definitions",
        ),
        Claim(
            "eq-2-example",
            "pgap(sample((0, 1), (1, 0))) == 3/4",
            title="The program of Eq 2 on two confident mistakes",
        ),
        Claim(
            "eq-3-lower",
            "smce(S)**2 <= pgap(S)",
            vars=SAMPLE,
            title="The gap is at least the square of the calibration error",
            printed=EQ_3,
            argued=FOR_DISTRIBUTIONS,
        ),
        Claim(
            "eq-3-upper",
            "pgap(S) <= 2*smce(S)",
            vars=SAMPLE,
            title="The gap is at most twice the calibration error",
            printed=EQ_3,
            argued=FOR_DISTRIBUTIONS,
        ),
        Claim(
            "eq-4-example",
            "0.674 < dual_pgap(sample((1/2, 1))) < 0.675",
            title="The program of Eq 4 on one point",
        ),
        Claim(
            "eq-6-lower",
            "2*dual_smce(S)**2 <= dual_pgap(S)",
            vars=SAMPLE,
            title="The dual gap is at least twice the square of the dual error",
            printed=EQ_6,
            argued=FOR_DISTRIBUTIONS,
        ),
        Claim(
            "eq-6-upper",
            "dual_pgap(S) <= 4*dual_smce(S)",
            vars=SAMPLE,
            title="The dual gap is at most four times the dual error",
            printed=EQ_6,
            argued=FOR_DISTRIBUTIONS,
        ),
    ],
)
