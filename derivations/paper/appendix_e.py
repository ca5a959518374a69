from verify import Claim, Experiment, Section, Text

from .one_point import KERNEL, KERNEL_RUN, ONE_KERNEL_POINT, POINT_MASS, POPULATION, UNIT_NORM
from .training import kernel_runs

MEAN_SQUARE = "mean(residual(boosted(t))**2 for t in range(T))"

TRAINING_SET = {"n": "integers [1, oo)"}

# At each training point, g is the logit, f the value of φ, and the sign of y the class.
WITH_A_MARGIN = TRAINING_SET | dict.fromkeys("ygf", "vector(n)") | {"gamma": "(0, oo)"}
RESIDUALS = {"label(i)": "1 if y[i] > 0 else 0", "r(i)": "label(i) - sigmoid(g[i])"}
MARGIN = "min((2*label(i) - 1)*f[i] for i in range(n)) >= gamma"
L1_NORM, CORRELATION = "mean(abs(r(i)) for i in range(n))", "mean(r(i)*f[i] for i in range(n))"

eq_199 = Claim(
    "eq-199",
    f"{CORRELATION} >= gamma*{L1_NORM}",
    vars=WITH_A_MARGIN,
    assume=[MARGIN],
    where=RESIDUALS,
    title="A function with a margin correlates with the residuals",
    scope="step",
    about=r"At the training point $i$, $g_i$ is the logit, $f_i$ is the value of $\phi$, and $r(i)$ is the residual.",
)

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
        eq_199,
        Claim(
            "eq-200",
            "L(b) <= L(a) + mean((sigmoid(a[i]) - y[i])*(b[i] - a[i]) for i in range(n))"
            " + (1/4)/2*mean((b[i] - a[i])**2 for i in range(n))",
            vars=TRAINING_SET | dict.fromkeys("yab", "vector(n)"),
            where={"L(g)": "mean(softplus(g[i]) - y[i]*g[i] for i in range(n))"},
            title="The loss is smooth, with M = 1/4",
            scope="step",
            about="The vectors $a$ and $b$ hold the logits of two functions at the training points.",
            argued="Eqs 201 and 202 put one step into this.",
            covers=["eq-201..202"],
        ),
        Claim(
            "eq-205",
            "-w*N**2 + M*Lambda/2*w**2*N**2 == -w*(1 - w*M*Lambda/2)*N**2 <= -w/2*N**2",
            vars={"M": "(0, oo)", "Lambda": "(0, oo)", "w": "(0, 1/(M*Lambda)]"},
            title="A step of at most 1/(MΛ) lowers the loss by half the step times the squared gradient",
            scope="step",
            argued=r"$N$ is the kernel norm of the gradient. Eq 203 uses $|f(x)|^2 \le \Lambda \lVert f \rVert^2$.",
            covers=["eq-203..204"],
        ),
        Experiment(
            "eq-207",
            kernel_runs.EQ_207,
            title="The mean squared kernel norm of the gradient is at most 2L/(wT)",
            about=r"""Eq 206 is the sum of Eq 205 over the steps, and Eq 207 divides it by $T$; its $\eta$ is the step
            $w$. The runs are those of eq-22-repair-runs. A bound of 1/4 or more is vacuous.""",
            covers=["eq-206"],
            uses=["eq-205"],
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
            repair=Claim(
                "eq-208-repair",
                "mean(G[t]**2 for t in range(T)) <= bound/gamma**2",
                vars={"T": "integers [1, oo)", "G": "vector(T)", "N": "vector(T)", "gamma": "(0, oo)"},
                assume=[
                    "min(G[t] for t in range(T)) >= 0",
                    "min(N[t] - gamma*G[t] for t in range(T)) >= 0",
                    "mean(N[t]**2 for t in range(T)) <= bound",
                ],
                title="Divided by γ², it follows from Eq 207 and the repair of Eq 22",
                scope="step",
                argued="""$G$ and $N$ hold the gradient's two norms at each step. The last two assumptions are the
                repair of Eq 22, and Eq 207 with its right side as the bound. Eq 210 also needs Eq 209.""",
            ),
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
        Text(
            r"""Eq 211 is the standard bound on the Rademacher complexity of a ball of radius $\alpha$, which is what
            $\mathcal H$ must mean there, after the contraction by the sigmoid.""",
            kind="argued",
            covers=["eq-211"],
        ),
        Experiment(
            "eq-217",
            kernel_runs.EQ_217,
            title="The norm of the iterate grows at most like √(2wTL)",
            about="""Eqs 212 to 216 reach this by the triangle inequality, the convexity of a squared norm, and Eq 207.
            The bound is vacuous where it exceeds what $T$ steps of the largest possible length would give.""",
            covers=["eq-212..216"],
            uses=["eq-207"],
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
