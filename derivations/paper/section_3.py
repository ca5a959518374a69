from dataclasses import replace

from verify import Claim, Experiment, Section, Text

from . import chaining, dyadic_covers, rates
from .definitions import LONG
from .small_cases import DRAWS, GAP, ONE_PREDICTOR, chance_of
from .uniform_convergence import theorem_2

THEOREM_1 = (
    r"\sup_{f \in \mathcal F} \lvert \mathrm{smCE}(f, S_{\mathrm{te}}) - \mathrm{smCE}(f, S_{\mathrm{tr}}) \rvert"
    r" \le \inf_{\epsilon \ge 0} 8\epsilon + 24 \int_{\epsilon'}^1"
    r" \sqrt{\frac{\ln N(\epsilon', \mathcal F, \lVert\cdot\rVert_\infty)}{n}}\, d\epsilon'"
    r" + \sqrt{\frac{\log \delta^{-1}}{n}}"
)
TWO_SAMPLES = r"\sup_f \lvert \mathrm{smCE}(f, S_{\mathrm{te}}) - \mathrm{smCE}(f, S_{\mathrm{tr}}) \rvert \le "
ONE_SAMPLE = r"\sup_f \lvert \mathrm{smCE}(f, \mathcal D) - \mathrm{smCE}(f, S_{\mathrm{tr}}) \rvert \le "
DUDLEY = (
    r"8\epsilon + 24 \int_\epsilon^1 \sqrt{\frac{\ln N(u, \mathcal F, \lVert\cdot\rVert_\infty)}n}\, du"
    r" + \frac{102}{\sqrt n}"
)
OF_TWO, OF_ONE = r" + 2\sqrt{\frac{\log(1/\delta)}n}", r" + \sqrt{\frac{2\log(1/\delta)}n}"
FAILS = chance_of("gap(S, T) > sqrt(log(1/delta)/n)")
RELATIVE_ENTROPY = {"kl(q)": "q*log(2*q) + (1 - q)*log(2*(1 - q))"}

section = Section(
    "section-3",
    "Section 3: uniform convergence",
    [
        Text(
            r"""Eq 7 is the smCE of a sample, which is Eq 1 for the distribution that draws one of its rows. So one
            function, smce, serves for samples and for distributions with finitely many atoms. The expression
            iid(D, n) runs over every sample of $n$ draws from $D$, each with its exact probability. In the claims
            about every distribution, suprema and events are taken to be measurable.""",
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
            repair=replace(chaining.theorem_1_repair, printed=TWO_SAMPLES + DUDLEY + OF_TWO, timeout=LONG),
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
            repair=replace(
                dyadic_covers.corollary_1_repair,
                printed=TWO_SAMPLES
                + r"(8 + 2\log_2 n)\,\mathfrak R_{\mathcal D, n}(\mathcal F) + \frac{16}{\sqrt n}"
                + OF_TWO,
                timeout=LONG,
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
        theorem_2,
        replace(chaining.eq_11, printed=ONE_SAMPLE + DUDLEY + OF_ONE, timeout=LONG),
        replace(
            dyadic_covers.eq_12,
            printed=ONE_SAMPLE
            + r"34\,\mathfrak R_{\mathcal D, 2n}(\mathcal F)(\log 2n)^2 + \frac{16}{\sqrt n}"
            + OF_ONE,
            timeout=LONG,
        ),
        Text(
            """The paper does not say where the centres of a cover lie. The proofs here take them in the class. A cover
            with any centres gives such a one at twice the radius, which doubles 8 and 24.""",
            title="The constants 8 and 24, for covers whose centres lie outside the class",
            kind="not checkable",
            covers=["theorem-2", "theorem-1"],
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
