from verify import Claim, Section, Text

from .definitions import ACROSS_AN_EDGE, CROSS_ENTROPY, FINITE_LOGITS, FOR_DISTRIBUTIONS, LABEL, LOSSES, SAMPLE
from .gaps import EQ_3, EQ_6, eq_3, eq_6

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
            scope="whole",
            argued=r"The true prediction, 0 or 1, has loss 0 by the usual convention $0 \log 0 = 0$.",
        ),
        Text(
            r"""Eq 1 defines the smooth calibration error smce, as the largest mean of $h(v)(y - v)$ over
            1-Lipschitz $h$ with $\lvert h\rvert \le 1$. Eq 2 defines pgap, the most that the mean squared loss
            can fall when such an $h(v)$ is added to each prediction $v$. Eqs 5 and 4 do the same on the logits,
            for cross-entropy: these are dual_smce and dual_pgap. At predictions of 0 and 1 they take their limits.

            On a sample, each is a convex program. The tables and figures below solve those programs in cvxpy.""",
            title="Definitions",
            kind="definition",
            covers=["eq-1", "eq-2", "eq-4", "eq-5"],
        ),
        Claim(
            "eq-1",
            "smce(S) == max(mean(h(v)*(y - v) for v, y in S) for h in lipschitz(1, 1))",
            vars=SAMPLE,
            title="The function smce is the paper's smooth calibration error",
            scope="case",
            printed=r"\mathrm{smCE}(f, D) = \sup_{h \in \mathrm{Lip}_1([0, 1], [-1, 1])} \mathbb E[h(f(X)) (Y - f(X))]",
        ),
        Claim(
            "eq-2",
            "pgap(S) == brier(S) - min(mean((y - (v + h(v)))**2 for v, y in S) for h in lipschitz(1, 1))",
            vars=SAMPLE,
            title="The function pgap is the paper's post-processing gap",
            scope="case",
            printed=r"\mathrm{pGap}(f, D) = \mathbb E[\ell_{\mathrm{sq}}(f(X), Y)]"
            r" - \inf_{h \in \mathrm{Lip}_1([0, 1], [-1, 1])} \mathbb E[\ell_{\mathrm{sq}}(f(X) + h(f(X)), Y)]",
        ),
        Claim(
            "eq-2-clipping",
            "(y - min(max(u, 0), 1))**2 <= (y - u)**2",
            vars=LABEL,
            title="Clipping a prediction to [0, 1] never raises the squared loss",
            scope="step",
            about="""In Eq 2, $f + h$ may leave $[0, 1]$, on which the paper defines its losses. That is harmless, since
            the clipped function is admissible too.""",
        ),
        Claim(
            "eq-2-example",
            "pgap(sample((0, 1), (1, 0))) == 3/4",
            title="The program of Eq 2 on two confident mistakes",
            scope="case",
        ),
        eq_3,
        Claim(
            "eq-3-lower",
            "smce(S)**2 <= pgap(S)",
            vars=SAMPLE,
            title="The gap is at least the square of the calibration error",
            scope="case",
            printed=EQ_3,
            argued="This is the case of finite samples, which are also tested at random. See eq-3-distributions.",
        ),
        Claim(
            "eq-3-upper",
            "pgap(S) <= 2*smce(S)",
            vars=SAMPLE,
            title="The gap is at most twice the calibration error",
            scope="case",
            printed=EQ_3,
            argued="This is the case of finite samples, which are also tested at random. See eq-3-distributions.",
        ),
        Claim(
            "eq-3-upper-sharper",
            "pgap(S) <= 2*smce(S) - smce(S)**2",
            vars=SAMPLE,
            title="The upper bound can be lowered by the square of the error",
            scope="case",
            argued=FOR_DISTRIBUTIONS,
        ),
        Claim(
            "eq-3-upper-sharp",
            "pgap(S) > 1.999*smce(S)",
            where=ACROSS_AN_EDGE | {"t": "1/10000"},
            title="The constant 2 cannot be lowered to 1.999",
        ),
        Claim(
            "eq-4-example",
            "0.674 < dual_pgap(sample((1/2, 1))) < 0.675",
            title="The program of Eq 4 on one point",
            scope="case",
        ),
        Claim(
            "eq-5",
            "dual_smce(S) == max(mean(h(logit(v))*(y - v) for v, y in S) for h in lipschitz(1/4, 1))",
            vars=FINITE_LOGITS,
            title="The function dual_smce is the paper's dual smooth calibration error",
            scope="case",
            printed=r"\mathrm{smCE}^\sigma(g, D) = \sup_{h \in \mathrm{Lip}_{1/4}(\mathbb R, [-1, 1])}"
            r" \langle h(g(X)), Y - f(X) \rangle_{L_2(D)}",
        ),
        eq_6,
        Claim(
            "eq-6-lower",
            "2*dual_smce(S)**2 <= dual_pgap(S)",
            vars=SAMPLE,
            title="The dual gap is at least twice the square of the dual error",
            scope="case",
            covers=["eq-240"],
            printed=EQ_6,
            argued="This is the case of finite samples, which are also tested at random. See eq-6-distributions.",
        ),
        Claim(
            "eq-6-upper",
            "dual_pgap(S) <= 4*dual_smce(S)",
            vars=SAMPLE,
            title="The dual gap is at most four times the dual error",
            scope="case",
            printed=EQ_6,
            argued="This is the case of finite samples, which are also tested at random. See eq-6-distributions.",
        ),
        Text("""The section also says that the dual smCE is at least smCE, which is the claim eq-35, and that smCE
        bounds the binned ECE, for which see the page on Section 5."""),
    ],
)
