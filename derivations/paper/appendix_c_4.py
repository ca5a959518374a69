from verify import Claim, Experiment, Section, Text

from . import rates

COMPLEXITY = {"G": "[0, oo)", "n": "integers [1, oo)"}
EQ_150 = {"bound(eps)": "8*eps + 48*sqrt(2)*G*log(1/eps) + 24/sqrt(n)"}
ALGEBRA_ALONE = "This is the algebra alone. As a bound on the gap, the line fails as Corollary 1 does."

OFF_THE_ATOM = {"n": "integers [1, oo)", "eps": "(0, 1/(2*sqrt(2*n)))"}
THE_MEAN = r"""The paper does not define $\mathfrak G_{\mathcal D, 2n}$. It is read as the mean of Eq 147 over the
samples, as Section 3 defines $\mathfrak R_{\mathcal D, n}$."""
ALL_PATTERNS = r"""The distribution has one atom, and spreads the mass $q$ over other inputs with no atom. The class is
all the functions with values 0 and 1 that vanish on the atom. On a sample that misses the atom it has $2^{2n}$
patterns, which are more than $2\epsilon$ apart. Each point off the atom adds the mean positive part of a normal
variable, $1/\sqrt{2\pi}$, to the Gaussian complexity."""

section = Section(
    "appendix-c-4",
    "Appendix C.4: the proof of Corollary 1",
    [
        Text("Eq 147 defines the Gaussian complexity of a class on a sample.", kind="definition", covers=["eq-147"]),
        Claim(
            "eq-148",
            "sqrt(2*n*log(2)) <= 2*sqrt(2*n)*G/eps + 1",
            vars=OFF_THE_ATOM | {"q": "(0, 1)"},
            where={"G": "q/sqrt(2*pi)"},
            title="The covering number on a sample is bounded by the expected Gaussian complexity",
            scope="case",
            severity="harmless",
            printed=r"\sqrt{\ln \mathcal N(\epsilon, \mathcal F, L_2(S_{2n}))}"
            r" \le \frac{2\sqrt{2n}\,\mathfrak G_{\mathcal D, 2n}(\mathcal F)}{\epsilon} + 1",
            about="""Sudakov's inequality has the complexity on the same sample, and not its mean. The mean can be taken
            afterwards.""",
            argued=f"{THE_MEAN} {ALL_PATTERNS}",
            expect="refuted",
            repair=Claim(
                "eq-148-repair",
                "sqrt(2*n*log(2)) <= 2*sqrt(2*n)*G/eps + 1",
                vars=OFF_THE_ATOM | {"eps": "(0, 1/2]"},
                where={"G": "1/sqrt(2*pi)"},
                steps=["sqrt(2*n)*(2*G/eps - sqrt(log(2))) >= 0"],
                title="With the complexity on the sample itself, that class meets the bound",
                scope="case",
                argued="This is the class of eq-148 alone. The general statement is the cited inequality.",
            ),
        ),
        Claim(
            "eq-149",
            "(2*sqrt(2*n)*G/eps + 1)/sqrt(n) == 2*sqrt(2)*G/eps + 1/sqrt(n)",
            vars=COMPLEXITY | {"eps": "(0, 1]"},
            title="Eq 148 turns the integrand of Theorem 1 into that of Eq 149",
            scope="step",
            argued=ALGEBRA_ALONE,
        ),
        Claim(
            "eq-150",
            "diff(F(eps), eps) == 2*sqrt(2)*G/eps + 1/sqrt(n) and 8*eps + 24*(F(1) - F(eps)) <= bound(eps)",
            vars=COMPLEXITY | {"eps": "(0, 1]"},
            where=EQ_150 | {"F(e)": "2*sqrt(2)*G*log(e) + e/sqrt(n)"},
            title="The integral of Eq 149 is at most the bound of Eq 150",
            scope="step",
            about="The first part shows that $F$ is an antiderivative.",
            argued=ALGEBRA_ALONE,
        ),
        Claim(
            "eq-151",
            "bound(1/sqrt(2*n)) <= 8/sqrt(2*n) + 24*sqrt(2)*G*log(2*n) + 24/sqrt(2*n)",
            vars=COMPLEXITY,
            where=EQ_150,
            title="At ε = 1/√(2n), Eq 150 is at most Eq 151",
            scope="whole",
            severity="harmless",
            about=r"""The term $24/\sqrt n$ has become $24/\sqrt{2n}$. This changes only $C_2$.

            Corollary 1 leaves that constant open, and fails for another reason.""",
            argued=r"""Eq 150 is an infimum, and this is the $\epsilon$ that the paper picks. No other would do: at
            $G = 0$ the infimum is $24/\sqrt n$, which is still above $32/\sqrt{2n}$.""",
            expect="refuted",
            uses=["eq-149", "eq-150"],
            repair=Claim(
                "eq-151-repair",
                "bound(1/sqrt(2*n)) == (8 + 24*sqrt(2))/sqrt(2*n) + 24*sqrt(2)*G*log(2*n)",
                vars=COMPLEXITY,
                where=EQ_150,
                title="At that ε, Eq 150 has the constant 8 + 24√2, and not 32",
            ),
        ),
        Experiment(
            "eq-152",
            rates.gaussian_complexity,
            title="The Gaussian complexity is between c and C log(2n) times the Rademacher complexity",
            about=r"""The paper cites this with no constants. The test is whether the ratio stays between 1/2 and
            $2\log(2n)$ for two extreme classes: all the functions with values 0 and 1, and the indicators of one
            point.""",
        ),
    ],
)
