from verify import Claim, Section, Text

from .definitions import SAMPLE
from .small_cases import (
    AS_IN_EQ_60,
    FINITE_CLASS,
    FOUR_POINTS,
    IN_CLOSED_FORM,
    SWAPPED,
    SWAPS,
    TWO_POINTS,
    unit_interval,
)
from .swaps import lemma_2_repair

LEMMA_2 = (
    r"\mathbb E_\sigma \exp\left(\max_\omega \min_{\omega'} \frac\lambda n"
    r" \sum_{i=1}^n \sigma_i \phi(f, Z_i, Z'_i)\right) \le \exp\left(\frac{\lambda^2}{2n}\right)"
)

# S is k copies of (0, 1), and S' is k copies of (v, 0). Both also hold m copies of (u, 1).
COPIES = {"v": "[0, 1]", "u": "[0, 1]", "k": "integers [1, 6]", "m": "integers [0, 2]", "lambda": "(0, oo)"}
SWAPPED_COPIES = {
    "n": "k + m",
    "keeping(j)": "sample((0, 1, j), (v, 0, k - j), (u, 1, m))",
    "X(s)": "smce(keeping((k + sum(s))/2)) - smce(keeping((k - sum(s))/2))",
}
OF_COPIES = r"""$X$ is the exponent as Eq 146 reads it. The samples differ in $k$ pairs, each $(0, 1)$ against $(v, 0)$,
and share $m$ points, whose swaps change nothing."""

# n = 1, with both labels 1. Two predictors give the value v on S, and the values a and b on S'.
ONE_PAIR = {
    "X(s, u)": "s[0]*(smce(sample((v, 1))) - smce(sample((u, 1))))",
    "R": "mean(max(X(s, a), X(s, b)) for s in signs(1))",
}
OF_ONE_PAIR = r"Here $n = 1$ and both labels are 1. Two predictors agree on $S$, and give $a$ and $b$ on $S'$."

# The predictor (a, b) on both samples, and the 16 that move each of its four values by eps.
BOX = SWAPS | {"y1": "1", "y2": "0", "z1": "1", "z2": "0", "n": "2", "N": "1"}
BOX |= {
    "moved(s, t)": "X(s, a + eps*t[0], b + eps*t[1], a + eps*t[2], b + eps*t[3])",
    "R": "mean(max(X(s, a, b, a, b), max(moved(s, t) for t in signs(4))) for s in signs(2))",
}
BOX_CENTRE = {"eps": "(0, 1/2]", "a": "[eps, 1 - eps]", "b": "[eps, 1 - eps]"}
OF_BOX = rf"""{SWAPPED} The class is one predictor and the 16 that move each of its four values by $\pm\epsilon$. So
$N = 1$, in every norm."""

section = Section(
    "appendix-c-1-covers",
    "Appendix C.1: the proof of Theorem 1, from Massart's lemma to chaining",
    [
        Text(
            """Eqs 89 and 90 define R, the mean over the signs of the largest swap process in the class. Eq 91 repeats
            it.""",
            kind="definition",
            covers=["eq-89..91"],
        ),
        Claim(
            "eq-92",
            "max(x) <= log(sum(exp(x[i]) for i in range(K)))",
            vars=FINITE_CLASS,
            title="A maximum is at most the logarithm of a sum of exponentials",
            scope="whole",
            argued=r"The vector holds $\lambda$ times the process of each predictor.",
        ),
        Claim(
            "eq-93",
            "mean(x[i] for i in range(K)) <= log(mean(exp(x[i]) for i in range(K)))",
            vars=FINITE_CLASS,
            title="A mean moves inside the logarithm",
            scope="whole",
            argued="The vector holds the logarithm of Eq 92 for each choice of signs.",
        ),
        Text(
            "Eq 94 lacks a maximum over $f$. In the next sentence, it is the exponent whose mean is 0.",
            title="Typos at Eq 94",
            kind="typo",
            covers=["eq-94"],
        ),
        Claim(
            "lemma-2",
            "mean(exp(lambda*X(s)) for s in signs(k)) <= exp(lambda**2/(2*n))",
            vars=COPIES,
            where=SWAPPED_COPIES,
            title="The swap process is sub-Gaussian, with variance 1/n",
            scope="case",
            cause="eq-129",
            severity="constant",
            printed=LEMMA_2,
            about=r"""It fails at $n = 2$ and $\lambda = 1$.

            The lemma itself is false, and not only its proof.""",
            argued=OF_COPIES,
            hints={"counterexample": {"v": "1/2", "u": "1/2", "k": "1", "m": "1", "lambda": "1"}},
            expect="refuted",
            covers=["eq-95"],
            uses=["eq-83", "eq-144", "lemma-3"],
            repair=lemma_2_repair,
        ),
        Claim(
            "eq-97",
            "mean(max(X(s, v1, v2, u1, u2), X(s, w1, w2, t1, t2)) for s in signs(2)) <= sqrt(2*log(K)/n)",
            vars=FOUR_POINTS | unit_interval("w1 w2 t1 t2"),
            where=SWAPS | IN_CLOSED_FORM | {"K": "2", "n": "2"},
            title="Massart's bound for the swap process, with two predictors",
            scope="case",
            printed=r"R(\mathcal F, S_n, S'_n) \le \sqrt{\frac{2\log\lvert\mathcal F\rvert}{n}}",
            about=r"""The missing step is Lemma 2's variance $1/n$, which is false. The repair of the lemma gives twice
            this bound. Whether the printed constant holds by another route is not decided, even for two predictors.""",
            argued=f"{SWAPPED} {AS_IN_EQ_60} The second predictor has $w$ and $t$ in place of $v$ and $u$.",
            covers=["eq-96"],
            uses=["eq-92..94", "lemma-2"],
        ),
        Claim(
            "eq-97-best-lambda",
            "c/lambda + lambda/(2*n) >= c/best + best/(2*n) == sqrt(2*c/n)",
            vars={"c": "(0, oo)", "n": "[1, oo)", "lambda": "(0, oo)"},
            where={"best": "sqrt(2*c*n)"},
            title="Eq 97 is Eq 96 at the best λ",
            scope="step",
            about=r"Here $c = \log\lvert\mathcal F\rvert$.",
        ),
        Claim(
            "eq-98",
            "R <= max(mean(X(s, a) for s in signs(1)), mean(X(s, b) for s in signs(1))) + eps",
            vars=unit_interval("v a b") | {"eps": "(0, oo)"},
            where=ONE_PAIR,
            title="One predictor comes within any ε of R",
            scope="case",
            severity="harmless",
            printed=r"\mathbb E_\sigma \sup_{f \in \mathcal F} \frac1n \sum_i \sigma_i \phi(f, Z_i, Z'_i)"
            r" = \mathbb E_\sigma \frac1n \sum_i \sigma_i \phi(f, Z_i, Z'_i) + \epsilon'",
            about="""The predictor on the right must depend on the signs.

            For a fixed predictor the mean on the right is 0, by Eq 83.""",
            argued=rf"""The $f$ on the right is read as the one $f^*$ that the sentence before names, and the equality
            as $\le$. {OF_ONE_PAIR}""",
            hints={"counterexample": {"v": "0", "a": "0", "b": "1", "eps": "1/4"}},
            expect="refuted",
            repair=Claim(
                "eq-98-repair",
                "R == mean(X(s, max(a, b) if s[0] > 0 else min(a, b)) for s in signs(1))",
                vars=unit_interval("v a b"),
                where=ONE_PAIR,
                title="On that example, a predictor that is chosen after the signs attains R",
                scope="case",
                argued=OF_ONE_PAIR,
            ),
        ),
        Text(
            r"""For fixed predictors, both means in Eq 99 are 0 by Eq 83, so it says $0 \le 2\epsilon$. The proof needs
            it for each choice of signs, and argues it so. That is the claim eq-99-each-sign.""",
            title="Eq 99 is true, and says nothing",
            kind="argued",
            covers=["eq-99"],
        ),
        Claim(
            "eq-99-each-sign",
            "ce(v1, 1, v2, 0) - ce(u1, 1, u2, 0) <= ce(w1, 1, w2, 0) - ce(t1, 1, t2, 0) + 2*eps",
            vars=unit_interval("v1 v2 u1 u2 w1 w2 t1 t2"),
            where=TWO_POINTS | {"eps": "sqrt(((v1 - w1)**2 + (v2 - w2)**2 + (u1 - t1)**2 + (u2 - t2)**2)/4)"},
            title="For fixed signs, moving to a predictor at the distance ε costs at most 2ε",
            scope="case",
            cause="eq-171",
            severity="gap",
            about=r"""Eqs 100 to 104 show this for fixed weights, and are right. But the constraints on the weights
            depend on the predictor, so the bound does not survive the maximum.""",
            argued="Both samples have two points, with the labels 1 and 0, and no pair is swapped.",
            expect="refuted",
            uses=["eq-104"],
            repair=Claim(
                "eq-99-each-sign-repair",
                "smce(S) - smce(U) <= smce(T) - smce(V) + 4*eps",
                vars=SAMPLE | {"T": "same_labels(S)", "U": "sample", "V": "same_labels(U)"},
                where={"eps": "(mean_distance(S, T) + mean_distance(U, V))/2"},
                title="Moving to a predictor at the distance ε costs at most 4ε",
                scope="whole",
                argued=r"This $\epsilon$ is the $L_1$ distance on both samples, which is at most the $L_2$ distance.",
            ),
        ),
        Claim(
            "eq-102",
            "(y - v)*a - (z - u)*b == ((y - w)*a - (z - t)*b) + ((w - v)*a - (t - u)*b)",
            title="For fixed weights, each term splits in two",
            scope="step",
            covers=["eq-100", "eq-101"],
        ),
        Claim(
            "eq-103",
            "mean(d[i]*w[i] for i in range(n)) <= sqrt(mean(d[i]**2 for i in range(n)))",
            vars={"n": "integers [1, oo)", "d": "vector(n)", "w": "vector(n)"},
            assume=["max(abs(w[i]) for i in range(n)) <= 1"],
            title="Weights of size at most 1 gain at most the L2 distance",
            scope="step",
            covers=["eq-164", "eq-165", "eq-169"],
        ),
        Claim(
            "eq-104",
            "sqrt(a) + sqrt(b) <= 2*sqrt((a + b)/2)",
            vars=unit_interval("a b"),
            title="The two distances sum to at most twice the distance on both samples",
            scope="step",
        ),
        Claim(
            "eq-105",
            "R <= sqrt(2*log(N)/n) + 2*eps",
            vars=BOX_CENTRE,
            where=BOX,
            title="R is at most Massart's bound on a cover, plus 2ε",
            scope="case",
            cause="eq-171",
            severity="constant",
            about="""With eq-99-each-sign-repair and lemma-2-repair, the same argument gives twice this bound. That
            is not checked.""",
            printed=r"R(\mathcal F, S_n, S'_n) \le \sqrt{\frac{2\log N(\epsilon, \mathcal F, L_2(S_{2n}))}{n}}"
            r" + 2\epsilon + \epsilon'",
            argued=rf"{OF_BOX} The paper lets $\epsilon'$ tend to 0.",
            expect="refuted",
            uses=["eq-97", "eq-98", "eq-99-each-sign"],
        ),
        Claim(
            "eq-106",
            "R <= 2*eps + sqrt(2*log(N)/n)",
            vars=unit_interval("v a b") | {"eps": "(0, oo)"},
            where=ONE_PAIR | {"n": "1", "N": "1"},
            title="The bound of Eq 105 holds with a cover on the first sample alone",
            scope="case",
            severity="harmless",
            printed=r"R(\mathcal F, S_n, S'_n) \le 2\epsilon"
            r" + \sqrt{\frac{2\log N(\epsilon, \mathcal F, L_2(S_n))}{n}}",
            about="""The cover must be on both samples, here and in Eqs 112 and 113.

            So read, this is Eq 105, and fails as that does.""",
            argued=f"{OF_ONE_PAIR} So $N = 1$ on $S$, at every scale.",
            expect="refuted",
            uses=["eq-105"],
            repair=Claim(
                "eq-106-repair",
                "R <= 4*eps",
                vars=unit_interval("v a b") | {"eps": "(0, oo)"},
                assume=["abs(a - b)/sqrt(2) <= eps"],
                where=ONE_PAIR,
                title="With a cover on both samples, that example meets twice the bound of Eq 105",
                scope="case",
                argued=f"{OF_ONE_PAIR} The assumption says that either covers the other in $L_2(S_{{2n}})$.",
            ),
        ),
        Text(
            r"""Eqs 107 to 109 split the process along a chain of covers as if it were linear in $f$. It is not, and
            a difference of predictors has no smCE, so these lines have no meaning to check. No bound on the process's
            increments is shown. theorem-1-repair chains over the Lipschitz functions and the class together. Before
            Eq 107, $g_{\ell-1}$ stands for $f_{\ell-1}$.""",
            title="The chaining treats a nonlinear process as linear",
            kind="not checkable",
            covers=["eq-107..109"],
        ),
        Claim(
            "eq-111",
            "6*eps*sqrt(2*(coarse + fine)/n) <= 24*(eps - eps/2)*sqrt(fine/n)",
            vars={"eps": "(0, 1]", "n": "[1, oo)", "fine": "[0, oo)", "coarse": "[0, fine]"},
            title="Each term of Eq 110 is at most that of Eq 111",
            scope="step",
            about=r"The logarithms of $N_{\ell-1}$ and $N_\ell$ are coarse and fine.",
            covers=["eq-110"],
        ),
        Text(
            r"""Covering numbers fall as the scale grows, so the sum of Eq 111 is at most the integral of Eq 112.""",
            kind="argued",
            covers=["eq-112"],
        ),
        Text(
            """Eq 113 needs covers on both samples.

            With covers on $S_n$ alone, as printed, its right side is 0 on the counterexample of eq-106, and the left is
            positive. With covers on both, it is not decided: its proof is broken, and no counterexample is known.""",
            title="Eq 113, the chained bound",
            kind="typo",
            covers=["eq-113"],
            uses=["eq-106", "eq-107", "eq-111", "eq-112"],
        ),
        Claim(
            "eq-114-example",
            "abs(dual_smce(sample((1/4, 1), (3/4, 0))) - 3*log(3)/16) < 10**-8",
            title="The linear program for the dual smCE, on two points",
            scope="case",
            printed=r"\mathrm{smCE}^\sigma(g, S) = \max_\omega \frac1n \sum_{i=1}^n (y_i - v_i)\,\omega_i, \qquad"
            r" \lvert\omega_i\rvert \le 1, \quad \lvert\omega_i - \omega_j\rvert"
            r" \le \frac14 \lvert g(X_i) - g(X_j)\rvert",
        ),
        Claim(
            "eq-114-constraints",
            "logit(sigmoid(g)) == g",
            title="Its constraints may be written in the predictions",
            scope="step",
        ),
    ],
)
