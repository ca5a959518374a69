from verify import Claim, Section, Text

from .definitions import CROSS_ENTROPY, FINITE_LOGITS, LABEL, LOSSES, SAMPLE, SQUARED, Loss

EQ_34 = (
    r"\frac{\mathrm{smCE}^{(\psi,\lambda)}(g, D)^2}{2} \le \frac{\lambda\,\mathrm{pGap}^{(\psi,\lambda)}(g, D)^2}{2}"
    r" \le \mathrm{smCE}^{(\psi,\lambda)}(g, D)"
)
ONE_LOSS_REFUTES = r"""Eq 34 speaks of every $\lambda$-smooth $\psi$, so one loss refutes it. For cross-entropy,
Eqs 32 and 33 are Eqs 4 and 5."""
ONLY_CROSS_ENTROPY = r"""This claim covers cross-entropy and finite samples. The paper speaks of every
$\lambda$-smooth $\psi$ and every distribution."""
AS_SQUARED_LOSS = r"""For the squared loss, $\lambda = 1/2$ and the score is $g = 2f - 1$. Then Eq 33 is smce.
Eq 32 is pgap, since clipping a prediction to $[0, 1]$ never raises either form of the loss."""
WITH_ENDS = {"Phi(p)": "0 if p == 0 or p == 1 else phi(p)"}


def savage_representation(loss: Loss) -> list[Claim]:
    predictions = {"p": loss.predictions}
    return [
        Claim(
            f"eq-28-{loss.id}",
            "ell(p, y) == -phi(p) - diff(phi(p), p)*(y - p) and diff(phi(p), p) == dual(p) == ell(p, 0) - ell(p, 1)",
            vars=predictions | LABEL,
            where=loss.where,
            title=f"The Savage form of {loss.name}",
            scope="case",
            printed=r"\ell(p, y) = -\phi(p) - \nabla\phi(p) \cdot (y - p),"
            r" \qquad \nabla\phi(p) = \ell(p, 0) - \ell(p, 1)",
        ),
        Claim(
            f"eq-28-{loss.id}-convex",
            "Phi(v) >= phi(p) + dual(p)*(v - p)",
            vars=predictions | {"v": "[0, 1]"},
            where=loss.where | WITH_ENDS,
            title=f"φ is convex for {loss.name}",
            scope="case",
            about=r"It lies above each of its tangents. $\Phi$ is $\phi$ on all of $[0, 1]$, with $0 \log 0 = 0$.",
        ),
        Claim(
            f"eq-29-{loss.id}",
            "s*p - Phi(p) <= psi(s) == s*pred(s) - phi(pred(s)) and 0 <= pred(s) <= 1",
            vars={"p": "[0, 1]"},
            where=loss.where | WITH_ENDS,
            title=f"ψ is the conjugate of φ for {loss.name}",
            scope="case",
            printed=r"\psi(s) = \sup_{p \in [0, 1]} \left(s \cdot p - \phi(p)\right)",
            about=r"No $p$ exceeds the derived $\psi$, and $\mathrm{pred}(s)$ attains it.",
        ),
        Claim(
            f"eq-30-{loss.id}",
            "ell_psi(t, y) >= ell_psi(s, y) + (pred(s) - y)*(t - s)",
            vars=LABEL,
            where=loss.where,
            title=f"The dual loss is convex in the score for {loss.name}",
            scope="case",
            printed=r"\ell^\psi(s, y) = \psi(s) - s \cdot y",
            about=r"Eq 30 is a definition. What it defines lies above its tangent, of slope $\mathrm{pred}(s) - y$.",
        ),
        Claim(
            f"eq-31-{loss.id}",
            "ell(p, y) == ell_psi(dual(p), y) == psi(dual(p)) - dual(p)*y and pred(dual(p)) == p",
            vars=predictions | LABEL,
            where=loss.where,
            title=f"The dual loss at the dual score is {loss.name}",
            scope="case",
            printed=r"\ell(p, y) = \ell^\psi(\mathrm{dual}(p), y) = \psi(\mathrm{dual}(p)) - \mathrm{dual}(p) \cdot y",
        ),
        Claim(
            f"smoothness-{loss.id}",
            "0 <= psi(t) - psi(s) - pred(s)*(t - s) <= lambda*(t - s)**2/2",
            where=loss.where,
            title=f"ψ is convex and λ-smooth, with derivative pred, for {loss.name}",
            printed=r"\mathrm{pred}_\psi(s) = \nabla\psi(s)",
            about=r"""Dividing by $t - s$ shows that $\mathrm{pred}$ is the derivative of $\psi$ everywhere, the seams
            between branches included. The page on Table 1 compares $\lambda$ with the printed constant.""",
        ),
    ]


section = Section(
    "appendix-a",
    "Appendix A: Savage representations, and the dual bounds",
    [
        Text(r"""SymPy derives $\phi$, the dual map, the conjugate $\psi$, the prediction map and the smoothness
        $\lambda$ from each loss alone. The claims here show that these have the properties that define them."""),
        *(claim for loss in LOSSES for claim in savage_representation(loss)),
        Text(
            r"""Definition 3 writes $\Psi$ once for $\psi$, and Eq 33 has $\eta$ for $h$.

            Both are read in the evident way.""",
            title="Typos in Eqs 32 and 33",
            kind="typo",
            covers=["eq-32", "eq-33"],
        ),
        Claim(
            "eq-34-lower",
            "dual_smce(S)**2/2 <= lambda*dual_pgap(S)**2/2",
            vars=FINITE_LOGITS,
            where=CROSS_ENTROPY.where,
            title="The dual error is bounded by the squared dual gap",
            scope="case",
            severity="harmless",
            printed=EQ_34,
            about=r"The middle term should be $\lambda\,\mathrm{pGap}$, neither squared nor halved, as Eq 6 has it.",
            argued=ONE_LOSS_REFUTES,
            expect="refuted",
            repair=Claim(
                "eq-34-lower-repair",
                "dual_smce(S)**2/2 <= lambda*dual_pgap(S)",
                vars=FINITE_LOGITS,
                where=CROSS_ENTROPY.where,
                title="The lower bound, with the gap neither squared nor halved",
                scope="case",
                about=r"At $\lambda = 1/4$ this is the lower bound of Eq 6.",
                argued=ONLY_CROSS_ENTROPY,
            ),
        ),
        Claim(
            "eq-34-lower-squared",
            "smce(S)**2/2 <= lambda*pgap(S)**2/2",
            vars=SAMPLE,
            where=SQUARED.where,
            title="The same lower bound, for the squared loss",
            scope="case",
            cause="eq-34-lower",
            severity="harmless",
            printed=EQ_34,
            argued=AS_SQUARED_LOSS,
            expect="refuted",
            repair=Claim(
                "eq-34-lower-squared-repair",
                "smce(S)**2/2 <= lambda*pgap(S)",
                vars=SAMPLE,
                where=SQUARED.where,
                title="The same repair, for the squared loss",
                scope="case",
                about=r"At $\lambda = 1/2$ this is the lower bound of Eq 3.",
                argued=AS_SQUARED_LOSS,
            ),
        ),
        Claim(
            "eq-34-lower-fails-unsquared",
            "smce(S)**2/2 > lambda*pgap(S)/2",
            where=SQUARED.where | {"S": "sample((1/2, 1))"},
            title="Removing the square alone would not mend the lower bound",
            scope="whole",
            argued=AS_SQUARED_LOSS,
        ),
        Claim(
            "eq-34-upper",
            "lambda*dual_pgap(S)**2/2 <= dual_smce(S)",
            vars=FINITE_LOGITS,
            where=CROSS_ENTROPY.where,
            title="The squared dual gap is bounded by the dual error",
            scope="case",
            cause="eq-34-lower",
            severity="harmless",
            printed=EQ_34,
            argued=ONE_LOSS_REFUTES,
            expect="refuted",
            repair=Claim(
                "eq-34-upper-repair",
                "lambda*dual_pgap(S) <= dual_smce(S)",
                vars=FINITE_LOGITS,
                where=CROSS_ENTROPY.where,
                title="The upper bound, with the gap neither squared nor halved",
                scope="case",
                about=r"At $\lambda = 1/4$ this is the upper bound of Eq 6.",
                argued=ONLY_CROSS_ENTROPY,
            ),
        ),
        Claim(
            "eq-35",
            "smce(S) <= dual_smce(S)",
            vars=SAMPLE,
            title="The dual error is at least the calibration error",
            scope="case",
            printed=r"\mathrm{smCE}(f, D) \le \mathrm{smCE}^{(\psi,\lambda)}(g, D)",
            argued=ONLY_CROSS_ENTROPY,
        ),
        Text(
            """The appendix ends by calling the dual and the primal error essentially equivalent for both losses. For
            the squared loss they are equal. For cross-entropy the remark gives no formula. It is read as saying that
            each is bounded by a power of the other.""",
            title="Are the two errors equivalent?",
        ),
        Claim(
            "equivalence-squared",
            "max(mean(h(2*v - 1)*(y - v) for v, y in S) for h in lipschitz(1/2, 1)) == smce(S)",
            vars=SAMPLE,
            title="For the squared loss, the dual error is smCE",
            scope="case",
            argued=r"The score is $g = 2f - 1$, in $[-1, 1]$.",
        ),
        Claim(
            "equivalence-cross-entropy-root",
            "dual_smce(S) <= 7*sqrt(smce(S))",
            vars=FINITE_LOGITS,
            title="For cross-entropy, the dual error is at most a constant times the root of smCE",
            scope="case",
            about=r"""Flatten the dual's $h$ within $\tau \le 1/4$ of 0 and 1. What is left gains at most
                $\mathrm{smCE}/(3\tau)$, and the ends at most $2\,\mathrm{smCE}/\tau + 4\tau$. The best $\tau$ gives a
                constant below 7. This is a proof in words only.""",
        ),
    ],
)
