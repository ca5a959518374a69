from verify import Claim, Section

from .held_out import eq_154_repair
from .small_cases import DRAWS, TWO_ATOMS

CONFIDENCE = {"n": "integers [1, oo)", "delta": "(0, 1)"}
EQ_157 = (
    r"\sqrt{\frac{\log\frac{2}{\frac23\delta}}{2n}} + \sqrt{\frac{\log\frac{1}{\frac13\delta}}{n}}"
    r" = \left(1 + \frac{1}{\sqrt2}\right)\sqrt{\frac{\log\frac{3}{\delta}}{n}}"
    r" \le \sqrt{\frac{2\log\frac{3}{\delta}}{n}}"
)


def chance_of_error_above(bound: str) -> str:
    return f"mean(1 if abs(smce(D) - smce(T)) > {bound} else 0 for T in iid(D, n))"


section = Section(
    "appendix-c-5",
    "Appendix C.5: the proof of Theorem 2",
    [
        Claim(
            "eq-154",
            f"{chance_of_error_above('2*sqrt(2/n) + sqrt(log(2/delta)/(2*n))')} <= delta",
            vars=DRAWS,
            where=TWO_ATOMS,
            title="With probability 1 − δ, a test sample's smCE is within the cited bound of the population's",
            scope="case",
            severity="harmless",
            printed=r"\lvert \mathrm{smCE}(f, D) - \mathrm{smCE}(f, S_{\mathrm{te}}) \rvert"
            r" \le 2\,\mathfrak R_{D, n}(\mathrm{Lip}_1([0, 1], [-1, 1])) + \sqrt{\frac{\log\frac2\delta}{2n}}",
            about=r"""The confidence term is half of what it should be, since $h(v)(y - v)$ has the range 2. That shows
            only at a tiny $\delta$.

            The cited source was not read.""",
            argued=r"""A point is $(0, 1)$ with probability $p$, and otherwise $(v, 0)$. The left side is the
            probability that the bound fails, and the right is $\delta$.

            On two atoms, functions bounded by 1 have a Rademacher complexity of at most $\sqrt{2/n}$, since a sum of
            $k$ signs has a mean size of at most $\sqrt k$. That stands in for the complexity, and only weakens the
            bound.""",
            hints={
                "counterexample": {"p": "1/2", "v": "1/2", "n": "4000", "delta": "exp(-540)"},
                "types": [[3000, 1000]],
            },
            expect="refuted",
            repair=eq_154_repair,
        ),
        Claim(
            "eq-156",
            "max(abs(a[i] - c[i]) for i in range(K))"
            " <= max(abs(a[i] - b[i]) for i in range(K)) + max(abs(b[i] - c[i]) for i in range(K))",
            vars={"K": "integers [1, oo)"} | dict.fromkeys("abc", "vector(K)"),
            title="The largest error is at most the largest test error plus the largest gap",
            scope="case",
            argued="The vectors hold the population, test and training smCE of each predictor of a finite class.",
            covers=["eq-155"],
        ),
        Claim(
            "eq-156-uniform",
            "abs(smce(sample((1, 1))) - smce(sample((0, 1, n)))) <= 2/sqrt(n) + sqrt(log(2/delta)/(2*n))",
            vars=CONFIDENCE,
            title="Eq 154 bounds the first supremum of Eq 156",
            scope="case",
            severity="gap",
            printed=r"\sup_{f \in \mathcal F} \lvert \mathrm{smCE}(f, D) - \mathrm{smCE}(f, S_{\mathrm{te}}) \rvert",
            about="""Eq 154 is about one predictor, chosen before the test sample, and Eq 156 uses it for all at once. A
            predictor chosen from the training sample, with nearly the largest error there, would mend the step.

            This breaks the printed proof. The theorem is true by another, and its bound is vacuous for this class.""",
            argued=r"""Every label is 1, and the class holds each predictor that is 0 on finitely many inputs and 1
            elsewhere. The left side is this supremum, and the right is Eq 154's bound.

            The inputs have no atom. One predictor is 0 on the whole test sample. Its population prediction is constant,
            so the Rademacher complexity in Eq 154 is at most $1/\sqrt n$.""",
            expect="refuted",
        ),
        Claim(
            "eq-157-equality",
            "sqrt(log(2/(2/3*delta))/(2*n)) + sqrt(log(1/(1/3*delta))/n) == (1 + 1/sqrt(2))*sqrt(log(3/delta)/n)",
            vars=CONFIDENCE,
            title="The sum of the two confidence terms",
            printed=EQ_157,
        ),
        Claim(
            "eq-157",
            "(1 + 1/sqrt(2))*sqrt(log(3/delta)/n) <= sqrt(2*log(3/delta)/n)",
            vars=CONFIDENCE,
            title="The sum of the confidence terms is at most the root with the constant 2",
            severity="harmless",
            printed=EQ_157,
            about=r"""The last step needs $1 + 1/\sqrt2 \le \sqrt2$. Write 3 for the 2 under the root.

            This breaks the constant in the proof of Theorem 2. Another proof gives the printed one.""",
            expect="refuted",
            repair=Claim(
                "eq-157-repair",
                "(1 + 1/sqrt(2))*sqrt(log(3/delta)/n) == sqrt((3/2 + sqrt(2))*log(3/delta)/n)"
                " <= sqrt(3*log(3/delta)/n)",
                vars=CONFIDENCE,
                title="The constant under the root is 3/2 + √2, or 3 if rounded",
            ),
        ),
    ],
)
