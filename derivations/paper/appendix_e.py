from verify import Claim, Experiment, Section, Text

from . import cross_entropy, kernel_boosting
from .one_point import KERNEL, KERNEL_RUN, ONE_KERNEL_POINT, POINT_MASS, POPULATION, UNIT_NORM
from .training import kernel_runs

MEAN_SQUARE = "mean(residual(boosted(t))**2 for t in range(T))"

TRAINING_SET = {"n": "integers [1, oo)"}

section = Section(
    "appendix-e",
    "Appendix E: the proofs for kernel boosting",
    [
        Text(
            """Eqs 194 and 195 write a norm as a supremum over the unit ball. Eqs 197 and 198 write out an inner
            product.""",
            kind="definition",
            covers=["eq-194..195", "eq-197..198"],
        ),
        kernel_boosting.eq_199,
        cross_entropy.tangent,
        cross_entropy.eq_200,
        kernel_boosting.eq_203,
        kernel_boosting.eq_205,
        cross_entropy.at_a_point,
        cross_entropy.above_residual,
        kernel_boosting.eq_207,
        Experiment(
            "eq-207-runs",
            kernel_runs.EQ_207,
            title="Eq 207 on training runs",
            about="The runs are those of eq-22-repair-runs. A bound of 1/4 or more is vacuous.",
        ),
        Claim(
            "eq-208",
            f"{MEAN_SQUARE} <= 2*loss(g0)/(w*T)",
            vars=KERNEL_RUN,
            assume=UNIT_NORM,
            where=KERNEL,
            title="Eq 207's bound holds for the L1 norm too",
            scope="case",
            severity="harmless",
            printed=r"\frac1T \sum_{t=0}^{T-1} \lVert \nabla_g \ell(g^{(t)}(X), Y) \rVert_{L_1(S_n)}^2"
            r" \le \frac{2}{\eta T} L(g^{(0)})",
            about=r"The right side lacks the factor $1/\gamma^2$ from Eq 22. Theorem 4 has it again.",
            argued=f"{ONE_KERNEL_POINT} At $T = 1$, Eq 210 is the square root of this.",
            hints={"counterexample": {"k": "1/100", "w": "10", "g0": "0", "T": "1", "gamma": "1/10"}},
            expect="refuted",
            covers=["eq-210"],
            uses=["eq-22", "eq-207"],
            repair=kernel_boosting.eq_208_repair,
        ),
        Claim(
            "eq-209",
            f"residual(average)**2 <= {MEAN_SQUARE}",
            vars=KERNEL_RUN,
            assume=UNIT_NORM,
            where=KERNEL,
            title="Jensen's inequality moves the average inside the gradient",
            scope="case",
            severity="restate",
            printed=r"\lVert \nabla_g \ell(\bar g^{(T)}(X), Y) \rVert_{L_1(S_n)}^2"
            r" \le \frac1T \sum_{t=0}^{T-1} \lVert \nabla_g \ell(g^{(t)}(X), Y) \rVert_{L_1(S_n)}^2",
            about="""Jensen's inequality does not apply: the size of the gradient is not convex in the logit where a
            point is misclassified.""",
            argued=rf"""Train on one point with the label 1 and $k(x, x) = k$, from the logit $g_0$. At the logit $g$
            the gradient has the size $\sigma(-g)$, and a step adds $wk\sigma(-g)$.

            {ONE_KERNEL_POINT}""",
            hints={"counterexample": {"k": "1", "w": "1", "g0": "-3", "T": "2", "gamma": "1"}},
            expect="refuted",
            repair=Claim(
                "eq-209-repair",
                "diff(diff(1 - sigmoid(z), z), z) >= 0",
                vars={"z": "[0, oo)"},
                title="The convexity that it needs holds if no iterate misclassifies a training point",
                scope="step",
                argued="""The size of the gradient is then convex in each margin $z$, and so is the square of its
                mean.""",
            ),
        ),
        Claim(
            "eq-209-one-point",
            "diff(diff((1 - sigmoid(z))**2, z), z) >= 0",
            vars={"z": "[-log(2), oo)"},
            title="On one training point, margins of at least −log 2 are enough",
            scope="step",
            argued="The squared gradient is convex in the margin $z$ there, as Jensen's inequality needs.",
        ),
        kernel_boosting.cocoercivity,
        kernel_boosting.last_gradient,
        kernel_boosting.average_loss,
        cross_entropy.with_margin,
        Text(
            r"""Eq 211 is the standard bound on the Rademacher complexity of a ball of radius $\alpha$, which is what
            $\mathcal H$ must mean there, after the contraction by the sigmoid. The proof of
            theorem-4-population-repair derives it, in any finite dimension.""",
            kind="argued",
            covers=["eq-211"],
        ),
        kernel_boosting.distance,
        kernel_boosting.eq_217,
        Experiment(
            "eq-217-runs",
            kernel_runs.EQ_217,
            title="Eq 217 on training runs",
            about="The bound is vacuous where it exceeds what $T$ steps of the largest possible length would give.",
        ),
        Text(
            r"""Eq 218 is the standard margin bound. It holds for a margin $\rho$ and a class that are fixed before the
            sample is drawn.""",
            kind="argued",
            covers=["eq-218"],
        ),
        Claim(
            "eq-219",
            "mean(1 if z[i] <= rho else 0 for i in range(n)) <= (1 + exp(rho))*mean(sigmoid(-z[i]) for i in range(n))",
            vars=TRAINING_SET | {"z": "vector(n)", "rho": "(0, oo)"},
            title="The size of the gradient bounds the margin error",
            scope="step",
            about="The vector $z$ holds the margins of the training points.",
        ),
        Claim(
            "eq-220",
            "(1 if average <= 0 else 0) <= (1 + exp(rho))*sqrt(loss(g0)/(w*T))/gamma"
            " + 2*(abs(g0)/sqrt(k) + sqrt(2*w*T*loss(g0)))/rho*sqrt(k/n) + sqrt(log(1/delta)/(2*n))",
            vars=KERNEL_RUN | POPULATION | {"rho": "(0, oo)"},
            assume=UNIT_NORM,
            where=KERNEL,
            title="The misclassification rate of the averaged iterate",
            scope="case",
            cause="eq-209",
            severity="restate",
            printed=r"P[(2Y - 1)\bar g^{(T)}(X) \le 0] \le \frac{1 + e^\rho}{\gamma} \sqrt{\frac{L_n(g^{(0)})}{\eta T}}"
            r" + \frac{2(\Lambda' + \sqrt{2\eta T L(g^{(0)})})}{\rho} \sqrt{\frac\Lambda n}"
            r" + \sqrt{\frac{\log\frac1\delta}{2n}}",
            about="""After a poor start the average is still on the wrong side, long after the iterates have
            crossed. The bound needs the last iterate, and a radius that does not depend on the sample.""",
            argued=POINT_MASS,
            hints={
                "counterexample": {"k": "1", "w": "3", "g0": "-80", "T": "120", "gamma": "1"}
                | {"n": "10**16", "delta": "1/20", "rho": "1/100"}
            },
            expect="refuted",
            uses=["theorem-4", "eq-217..219"],
        ),
    ],
)
