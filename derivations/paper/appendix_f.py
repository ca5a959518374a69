from dataclasses import replace

from verify import Claim, Experiment, Section, Text

from .definitions import LONG
from .network_complexity import theorem_7_repair
from .network_population import theorem_8_repair
from .network_training import theorem_6_repair
from .one_point import POPULATION
from .training import network_runs

SIGNED = {"p": "sigmoid(s)", "ell(Y)": "log(1 + exp(-Y*s))"}
CONFIDENCE = {
    "first": "sqrt(log(2/(2/5*delta))/(4*n)) + (1 + 1/sqrt(2))*sqrt(log(3/(3/5*delta))/n)",
    "root": "sqrt(log(5/delta)/n)",
}

section = Section(
    "appendix-f",
    "Appendix F: the formal results for the two-layer network",
    [
        Text(
            r"""Appendix F writes $\sigma$ for both the activation and the link, and both $\mu$ and $\nu$ for the data's
            distribution.

            Its "gradient descent (6)" points at an unrelated equation. Its Assumption 1 is not that of Section 4.2; the
            four parts are called (A1) to (A4).""",
            title="Clashing names in Appendix F",
            kind="typo",
            covers=["assumption-1"],
        ),
        Claim(
            "appendix-f-loss",
            "ell(1) == log(p) and ell(-1) == log(1 - p)",
            where=SIGNED,
            title="The logistic loss in terms of the prediction",
            severity="harmless",
            printed=r"\ell(s, \tilde y) = \tilde y \log p + (1 - \tilde y) \log(1 - p)",
            about="""The logistic loss has lost its minus sign, in both of its forms.

            Nothing later depends on it.""",
            expect="refuted",
            repair="ell(1) == -log(p) and ell(-1) == -log(1 - p)",
        ),
        Text(
            "Eq 221 names the constant $K$, and Eqs 223 and 232 name two factors of the bounds.",
            kind="definition",
            covers=["eq-221", "eq-223", "eq-232"],
        ),
        Experiment(
            "theorem-6",
            network_runs.THEOREM_6,
            title="The mean squared L1 norm of the network's gradient falls like 1/T",
            about=r"""The bound is $\frac{16 \log 2}{\gamma^2 T} (m^{2\beta - 1}/w + K)$. It is quoted from another
            paper, and its constants were not derived again. The paper's own data does not meet its hypotheses, so these
            runs use 200 points from two opposite sectors: $x = \pm r(\cos a, \sin a)$, with $0.8 \le r \le 1$ and $|a|
            \le \pi/6$. A constant $v$ gives their whole support a margin, which is enclosed in ball arithmetic. The
            weights start Gaussian, which meets (A2), and $\delta = 0.05$. The other hypotheses are checked on each run.

            The theorem allows a share $\delta$ of the runs to fail; this test allows none. The left side starts at 1/4,
            so a bound of 1/4 or more is vacuous.""",
            uses=["assumption-1", "eq-221"],
        ),
        replace(theorem_6_repair, timeout=LONG),
        Text(
            """The repair has another $K$, and needs no sub-Gaussian start. The printed limit on the step implies the
            repair's once $m^{1 - \\beta} \\ge 4$.""",
            title="The bound with the printed constant K",
            kind="not checkable",
            covers=["theorem-6"],
        ),
        Claim(
            "theorem-6-activation",
            "abs(diff(sigmoid(z), z)) <= 1/4 and diff(diff(sigmoid(z), z), z)**2 <= 1/108",
            title="The sigmoid meets (A1), with K₁ = 1/4 and K₂ = √3/18",
            scope="step",
        ),
        Claim(
            "theorem-6-norm",
            " and ".join(f"abs(diff(ell({Y}), s)) == abs({Y} - 2*p + 1)/2" for Y in (1, -1)),
            where=SIGNED,
            title="The two forms of the gradient's L1 norm agree",
            scope="step",
        ),
        Text(
            r"""Theorem 7 is quoted from another paper. It does not say what the class $\mathcal F$ is, and Eq 222 has a
            constant that is not given. Eq 224 needs a convex activation that is 0 at 0, which rules out the sigmoid of
            the experiments.""",
            title="The Rademacher complexity of the trained networks",
            kind="not checkable",
            covers=["theorem-7", "eq-222", "eq-224"],
        ),
        replace(theorem_7_repair, timeout=LONG),
        Text(
            r"""Its constants are not given, so no one run refutes it. Its proof has three gaps. It bounds the dual smCE
            of the population through Theorem 2, which is about smCE, and the dual one can be larger (the next claim).
            It drops that theorem's factor $(\log 2n)^2$. And it spends all of $\delta$ on the sample, leaving none for
            the random start. theorem-8-repair stands in its place: it bounds the dual smCE too, by a route that
            avoids Theorem 2.""",
            title="The population dual smCE of the network",
            kind="not checkable",
            covers=["corollary-6", "eq-225..228"],
            uses=["theorem-2", "theorem-6", "theorem-7", "eq-229..230"],
        ),
        Claim(
            "appendix-f-dual-is-larger",
            "dual_smce(S) > smce(S)",
            where={"S": "sample((1/4, 1), (3/4, 0))"},
            title="A bound on smCE is not a bound on the dual smCE",
        ),
        Claim(
            "eq-229",
            "exp(-2*deviation**2/(2*n*(1/(2*n))**2)) <= delta",
            vars=POPULATION,
            where={"deviation": "sqrt(log(2/delta)/(4*n))"},
            title="One step: at Eq 229's deviation, McDiarmid's bound is at most δ",
            scope="step",
            printed=r"\mathfrak R_{\mathcal D, 2n}(\mathcal F) \le \hat{\mathfrak R}_S(\mathcal F)"
            r" + \sqrt{\frac{\log\frac2\delta}{4n}}",
            argued="""For functions with values in $[0, 1]$, one of the $2n$ points moves the empirical complexity by at
            most $1/(2n)$. The left side is then McDiarmid's bound on the chance of a failure.""",
        ),
        Claim(
            "eq-230",
            "first == (1 + 1/2*1/sqrt(2))*root",
            vars=POPULATION,
            where=CONFIDENCE,
            title="The sum of the confidence terms",
            severity="harmless",
            printed=r"\sqrt{\frac{\log\frac{2}{\frac25\delta}}{4n}} + \Big(1 + \frac1{\sqrt2}\Big)"
            r"\sqrt{\frac{\log\frac{3}{\frac35\delta}}{n}} = \Big(1 + \frac12\frac1{\sqrt2}\Big)"
            r"\sqrt{\frac{\log\frac5\delta}{n}} = \frac{3 + \sqrt2}{2}\sqrt{\frac{\log\frac5\delta}{n}}",
            about=r"""The middle term should have $1 + 1/2 + 1/\sqrt2$.

            The two ends are equal. The coefficient $1 + 1/\sqrt2$ is that of Theorem 2's proof; its statement has
            $\sqrt2$.""",
            expect="refuted",
            repair="first == (1 + 1/2 + 1/sqrt(2))*root == (3 + sqrt(2))/2*root",
        ),
        Text(
            r"""Theorem 8 has constants that are not given. Eq 231 lacks the factor $1/\epsilon$ of Eq 233, which does
            not matter at $\epsilon = 1$. It is credited to a different paper from Theorems 6 and 7, whose setting it
            uses.""",
            title="The error rate of the network",
            kind="not checkable",
            covers=["theorem-8", "eq-231", "eq-233"],
            uses=["theorem-6", "theorem-7"],
        ),
        replace(theorem_8_repair, covers=["corollary-5..7"], timeout=LONG),
    ],
)
