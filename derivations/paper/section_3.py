from verify import Claim, Experiment, Section, Text

from . import rates
from .small_cases import DRAWS, FEW_DRAWS, GAP, ONE_PREDICTOR, chance_of

THEOREM_1 = (
    r"\sup_{f \in \mathcal F} \lvert \mathrm{smCE}(f, S_{\mathrm{te}}) - \mathrm{smCE}(f, S_{\mathrm{tr}}) \rvert"
    r" \le \inf_{\epsilon \ge 0} 8\epsilon + 24 \int_{\epsilon'}^1"
    r" \sqrt{\frac{\ln N(\epsilon', \mathcal F, \lVert\cdot\rVert_\infty)}{n}}\, d\epsilon'"
    r" + \sqrt{\frac{\log \delta^{-1}}{n}}"
)
FAILS = chance_of("gap(S, T) > sqrt(log(1/delta)/n)")
RELATIVE_ENTROPY = {"kl(q)": "q*log(2*q) + (1 - q)*log(2*(1 - q))"}

section = Section(
    "section-3",
    "Section 3: uniform convergence",
    [
        Text(
            r"""Eq 7 is the smCE of a sample, which is Eq 1 for the distribution that draws one of its rows. So one
            function, smce, serves for samples and for distributions with finitely many atoms. The expression
            iid(D, n) runs over every sample of $n$ draws from $D$, each with its exact probability.""",
            kind="definition",
            covers=["eq-7"],
        ),
        Experiment(
            "eq-8",
            rates.one_predictor,
            title="The smCE of a test sample is within O(1/√n) of the population's",
            about=r"""The paper cites this rate and gives no constant, so no single case can refute it. The test is
            whether $\sqrt n$ times the mean error stops growing.""",
        ),
        Text(
            r"""The integrals in Eqs 9 and 11 should start at $\epsilon$, and not at $\epsilon'$.

            Eq 113 shows that. "Any $\delta \gt 0$" is read as $\delta \lt 1$, where the root is real. The
            counterexample to Theorem 1 has an integrand of 0, so it does not depend on the limit.""",
            title="Typos in Theorems 1 and 2",
            kind="typo",
            covers=["eq-9", "eq-11"],
        ),
        Claim(
            "theorem-1",
            f"{FAILS} <= delta",
            vars=DRAWS,
            where=GAP,
            title="With probability 1 − δ, the test and training smCE differ by at most the covering bound",
            scope="case",
            cause="eq-129",
            severity="constant",
            printed=THEOREM_1,
            about=r"""It fails for one predictor at $n = 50$ and $\delta = 0.05$. By hand: with one point, the
            prediction 0 and a fair label, the gap is 1 half the time, which is above the bound at $\delta = 2/5$.

            The theorem itself is false, and not only its proof. Its confidence term is too small, and it has no term
            for the mean size of the gap. Its rate in $n$ is not in doubt.""",
            argued=f"{ONE_PREDICTOR} The infimum in Eq 9 is 0.",
            hints={"counterexample": {"p": "1/2", "v": "1/2", "n": "50", "delta": "1/20"}},
            expect="refuted",
            covers=["eq-9"],
            uses=["lemma-1", "eq-66", "eq-113"],
            repair=Claim(
                "theorem-1-repair",
                f"{chance_of('gap(S, T) > 2*sqrt(log(2/delta)/n)')} <= delta",
                vars=FEW_DRAWS,
                where=GAP,
                title="For one predictor, the bound holds with the confidence term 2√(log(2/δ)/n)",
                scope="case",
                about="The search covers small n only. The experiment lemma-1-tails goes further.",
                argued=r"""This claim covers one predictor and two atoms. The signed gap of one predictor has mean 0, so
                Lemma 3 and eq-129-repair give it for every distribution and $n$. For any class, lemma-1-repair and the
                chaining in the note on Theorem 2 give Eq 9 with $\log(2/\delta)$ and with larger constants throughout.
                Whether 8 and 24 can stay is not decided.""",
            ),
        ),
        Claim(
            "corollary-1",
            f"{chance_of('gap(S, T) > 32/sqrt(2*n) + sqrt(log(1/delta)/n)')} <= delta",
            vars=DRAWS,
            where=GAP,
            title="With probability 1 − δ, the test and training smCE differ by at most the Rademacher bound",
            scope="case",
            cause="eq-129",
            severity="constant",
            printed=r"\sup_{f \in \mathcal F} \lvert \mathrm{smCE}(f, S_{\mathrm{te}})"
            r" - \mathrm{smCE}(f, S_{\mathrm{tr}}) \rvert \le C_1 \mathfrak R_{\mathcal D, 2n}(\mathcal F)(\log 2n)^2"
            r" + \frac{C_2}{\sqrt n} + \sqrt{\frac{\log \delta^{-1}}{n}}",
            about=r"""It fails only at a $\delta$ far below any in practical use.

            The last term has no free constant, and it is too small for large deviations.""",
            argued=rf"""{ONE_PREDICTOR} The certificate is for $C_2 = 32/\sqrt2$, the constant of Eq 153, and any $C_1$.
            The claim corollary-1-every-constant extends it to every $C_2$.""",
            hints={
                "counterexample": {"p": "1/2", "v": "1/2", "n": "120000", "delta": "exp(-14000)"},
                "types": [[80_000, 40_000], [40_000, 80_000]],
            },
            expect="refuted",
            covers=["eq-10", "eq-153"],
            uses=["theorem-1", "eq-148", "eq-151", "eq-152"],
            repair=Claim(
                "corollary-1-repair",
                f"{chance_of('gap(S, T) > 2/sqrt(2*n) + 2*sqrt(log(1/delta)/n)')} <= delta",
                vars=FEW_DRAWS,
                where=GAP,
                title="For one predictor, the bound holds with twice the confidence term",
                scope="case",
                about=r"""$C_2$ is $\sqrt2$ here, since a larger one would make the bound vacuous at every $n$ that is
                searched. The experiment lemma-1-tails goes to the large $n$ at which the printed form fails.""",
                argued="""This claim covers one predictor and two atoms, where it is lemma-1-repair with eq-66-repair.
                For any class, the note on Theorem 2 bounds the mean gap by the first two terms of Eq 10, and
                lemma-1-repair adds the third, doubled.""",
            ),
        ),
        Claim(
            "corollary-1-every-constant",
            "gap(thirds(2), thirds(1)) > C/sqrt(n) + sqrt(1/8) and 2*n*kl(1/3) + 2*log(n + 1) < n/8",
            vars={"C": "(0, oo)", "n": "[1500, oo)"},
            assume=["sqrt(n) >= 16*C"],
            where={"gap(S, T)": GAP["gap(S, T)"], "thirds(k)": "sample((0, 1, k), (1/2, 0, 3 - k))"} | RELATIVE_ENTROPY,
            title="Whatever the constant C₂, Corollary 1 fails for large n",
            scope="step",
            argued=r"""Take $p = v = 1/2$, $\delta = e^{-n/8}$ and $n$ a multiple of 3. The first part says that two
            samples with the shares 2/3 and 1/3 break the bound. Each has a probability of at least
            $e^{-n\,\mathrm{kl}(1/3)}/(n + 1)$, by the method of types, so by the second part the pair is likelier than
            $\delta$.""",
        ),
        Text(
            r"""Theorem 2 has the unspecified constants $C_1$, $C_3$ and $C_4$, and no counterexample is known. Its
            printed proof is broken, since it rests on Theorem 1, Corollary 1 and Eqs 154 and 157.

            Another proof, in words only, gives Eq 12 as printed. By eq-129-repair one point moves
            $\sup_f \lvert \mathrm{smCE}(f, D) - \mathrm{smCE}(f, S) \rvert$ by at most $2/n$, so by Lemma 3 it
            exceeds its mean by at most $\sqrt{2\log(1/\delta)/n}$. That mean is at most twice the Rademacher complexity
            of the functions $h(f)(y - f)$. Covers of the $h$ and of the $f$ at the scale $\epsilon$ cover those at
            $3\epsilon$, and the $h$ add only $O(1/\epsilon)$ to $\ln N$. So Dudley's integral is a multiple of that of
            the class, plus $O(1/\sqrt n)$. This gives Eq 11 with larger constants; its 8 and 24 are not decided.
            Sudakov's inequality on the sample, and Eq 152, then give Eq 12.""",
            title="The training smCE converges to the population's, uniformly over the class",
            kind="not checkable",
            covers=["theorem-2", "eq-11", "eq-12"],
            uses=["theorem-1", "corollary-1", "eq-154", "eq-156-uniform", "eq-157"],
        ),
        Experiment(
            "theorem-2-rate",
            rates.finite_classes,
            title="Over a finite class, the largest error falls like 1/√n",
            about=r"""Theorem 2 implies that $\sqrt n$ times the mean of the largest error stays bounded for a finite
            class. Each class here is drawn at random, on 8 inputs.""",
        ),
    ],
)
