from dataclasses import replace

from verify import Claim, Experiment, Section, Text

from . import cross_entropy, kernel_boosting, kernel_population
from .definitions import LONG
from .one_point import KERNEL, KERNEL_RUN, ONE_KERNEL_POINT, POINT, POINT_MASS, POPULATION, UNIT_NORM
from .training import kernel_runs

EQ_23 = r"\mathrm{smCE}^\sigma(\bar g^{(T)}, S_{\mathrm{tr}}) \le \frac1\gamma \sqrt{\frac{L_n(g^{(0)})}{wT}}"
FAR_START = {"k": "1", "w": "1", "g0": "-16", "T": "39", "gamma": "1"}
RATES = {"gamma": "(0, oo)", "eps": "(0, 1)"}

section = Section(
    "section-4-2",
    "Section 4.2: kernel boosting",
    [
        Text(
            r"""The left side of Eq 20 should be an argmax.

            It sets a number equal to a function. The maximum is $\lVert \mathcal T_k \nabla L_n \rVert$.""",
            kind="typo",
            covers=["eq-20"],
        ),
        Text(
            "Eq 21 is the step of kernel boosting. Here it is verify.learners.KernelBoostingClassifier.",
            kind="definition",
            covers=["eq-21"],
        ),
        Text(
            r"""Assumption 1 calls its margin normalised, but does not bound the norm of $\phi$.

            Scaling $\phi$ makes $\gamma$ as large as one likes. The evident reading adds $\lVert \phi \rVert \le 1$.
            Only Eq 22 is judged without that. Appendix F gives the same number to another assumption.""",
            title="Assumption 1 lacks a normalisation",
            kind="typo",
            covers=["assumption-1"],
        ),
        Claim(
            "eq-22",
            "residual(g) <= sqrt(k)*residual(g)/gamma",
            vars={"k": "(0, oo)", "gamma": "(0, oo)"},
            where=POINT,
            title="The margin, read literally, bounds the gradient's L1 norm by its kernel norm",
            scope="case",
            severity="constant",
            printed=r"\lVert \nabla_g \ell \rVert_{L_1(S_n)} \le \frac1\gamma \lVert \mathcal T_k \nabla_g L_n(g)"
            r" \rVert_{\mathcal H}",
            about=r"""Assumption 1 must add $\lVert \phi \rVert \le 1$. Without that, scaling $\phi$ makes the margin
            $\gamma$ as large as one likes.

            Eq 196 needs that normalisation.""",
            argued=rf"""Train on one point with the label 1, the logit $g$ and $k(x, x) = k$. Every $\gamma$ is then a
            margin.

            {ONE_KERNEL_POINT}""",
            hints={"counterexample": {"k": "1", "gamma": "2", "g": "0"}},
            expect="refuted",
            covers=["eq-196"],
            uses=["assumption-1", "eq-194..199"],
            repair=kernel_boosting.eq_22_repair,
        ),
        Experiment(
            "eq-22-repair-runs",
            kernel_runs.EQ_22_REPAIR,
            title="The repair of Eq 22, on training runs",
            about="""Each run has 80 points, the bandwidth 1 and the step 3.9. Its normalised margin is certified from
            both sides: the lower end must be positive, and the upper end enters the bound. A bound of 1/2 or more
            counts as vacuous. The sectors are the data of Theorem 6's runs.""",
        ),
        cross_entropy.gradient_norm,
        Claim(
            "theorem-4",
            "dual_smce(at(average)) <= sqrt(loss(g0)/(w*T))/gamma",
            vars=KERNEL_RUN,
            assume=UNIT_NORM,
            where=KERNEL,
            title="The dual smCE of the averaged iterate falls like 1/√T",
            scope="case",
            cause="eq-209",
            severity="restate",
            printed=EQ_23,
            about=r"""The bound must be stated for the last iterate, since the average lags behind it. Even from the
            start 0 it fails, for want of the factor $\sqrt2$ in Eq 210: on one point, at $T = 1$ and $w = 3$, the error
            is 1/2 and the bound 0.481.

            The theorem is false even if Assumption 1 is normalised, as it is here. The proof moves the average inside a
            function that is not convex (eq-209). The witness starts far on the wrong side, which the theorem
            allows.""",
            argued=rf"""Train on one point with the label 1 and $k(x, x) = k$, from the logit $g_0$ far on the wrong
            side.

            {ONE_KERNEL_POINT} The start has the norm $\Lambda' = |g_0|/\sqrt k$.""",
            hints={"counterexample": FAR_START},
            expect="refuted",
            covers=["eq-23"],
            uses=["eq-22", "eq-200..210"],
            repair=kernel_boosting.theorem_4_repair,
        ),
        kernel_boosting.theorem_4_average_repair,
        Experiment(
            "theorem-4-repair-runs",
            kernel_runs.THEOREM_4_REPAIR,
            title="With a factor √2, the last error and the mean error of training runs meet Theorem 4's bound",
            about="The runs are those of eq-22-repair-runs. This bound, from Eq 210, is weaker than the repair's.",
        ),
        Experiment(
            "theorem-4-from-zero",
            kernel_runs.THEOREM_4_FROM_ZERO,
            title="From the start 0, with a normalised margin and the factor √2, the average meets the bound",
            about="This keeps the average of the printed theorem. No proof of it is checked here.",
        ),
        Text(
            r"""From the start 0, theorem-4-average-repair is below $\sqrt2$ times the printed bound once $\tau =
            w\gamma^2T$ is at least 277. For smaller $\tau$, neither a proof nor a counterexample is known.""",
            title="The average from the start 0, with the factor √2, in short runs",
            kind="not checkable",
            covers=["theorem-4"],
        ),
        Claim(
            "theorem-4-population",
            "smce(at(average)) <= sqrt(loss(g0)/(w*T))/gamma + C/sqrt(n)"
            " + C*(abs(g0)/sqrt(k) + sqrt(2*w*T*loss(g0)))*sqrt(k/n)*log(n)**2 + sqrt(2*log(3/delta)/n)",
            vars=KERNEL_RUN | POPULATION,
            assume=UNIT_NORM,
            where=KERNEL | {"C": "1000"},
            title="Theorem 4 for the population: Eq 23's bound, plus terms that vanish as n grows",
            scope="case",
            cause="eq-209",
            severity="restate",
            printed=r"\mathrm{smCE}(\bar g^{(T)}, \mathcal D) \le \frac1\gamma \sqrt{\frac{L_n(g^{(0)})}{wT}}"
            r" + \frac{C_7}{\sqrt n} + C_8 \big(\Lambda' + \sqrt{2wTL(g^{(0)})}\big) \sqrt{\frac\Lambda n} (\log n)^2"
            r" + \sqrt{\frac{2\log\frac3\delta}{n}}",
            about="It inherits the fault of Theorem 4, and needs a margin that holds for the whole distribution.",
            argued=f"{POINT_MASS} The certificate is for $C_7 = C_8 = 1000$; a larger $n$ defeats any other constants.",
            hints={"counterexample": FAR_START | {"n": "10**20", "delta": "1/20"}},
            expect="refuted",
            covers=["eq-24"],
            uses=["theorem-4", "theorem-2", "eq-211..217"],
            repair=replace(
                kernel_population.theorem_4_population_repair,
                title="With finite-dimensional features and a margin on the distribution, the average generalises",
                timeout=LONG,
            ),
        ),
        Text(
            r"""Its constants are not given, and its proof rests on Theorem 4 and Eq 220, which are false. The next
            claim stands in its place. It needs a normalised margin for the whole distribution, and $w \le 4/\Lambda$.
            The printed choices then meet its conditions, up to constants.""",
            title="Kernel boosting reaches an smCE and an error rate of ε",
            kind="not checkable",
            covers=["corollary-4", "eq-25"],
            uses=["theorem-4", "eq-220"],
        ),
        replace(
            kernel_population.corollary_4_repair,
            title="With finite-dimensional features, a margin, and enough steps and samples, the average reaches ε",
            timeout=LONG,
        ),
        Claim(
            "corollary-4-exponents",
            "sqrt(1/(w*T))/gamma == eps and sqrt(w*T/n) == eps",
            vars=RATES | {"T": "(0, oo)"},
            where={"w": "1/((gamma*eps)**2*T)", "n": "1/(gamma**2*eps**4)"},
            title="The exponents are right: the training term and the complexity term both come to ε",
            scope="step",
            argued="These are the leading terms of Eqs 24 and 220, without constants and logarithms.",
        ),
        Text(
            """Remark 2 says that trees need no margin. That rests on Theorem 3, which is false; a repair needs a
            further hypothesis, such as a margin, or trees that can give every sign pattern.""",
            kind="argued",
            covers=["remark-2"],
            uses=["theorem-3"],
        ),
    ],
)
