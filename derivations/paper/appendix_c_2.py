from verify import Claim, Section, Text

from . import two_coins
from .definitions import SAMPLE
from .small_cases import (
    ATOMS,
    FINITE_CLASS,
    MEAN_GAP,
    ONE_PREDICTOR,
    TWO_POINTS,
    chance_of,
    labels,
    unit_interval,
)

NEIGHBOURS = SAMPLE | {"T": "replace_one(S)"}
OLD_WEIGHTS = unit_interval("v1 v2 u") | {"w1": "[-1, 1]", "w2": "[-1, 1]"}
SCORE = TWO_POINTS | {"score(v)": "((1 - v)*w1 + (0 - v2)*w2)/2"}
ONE_TERM = unit_interval("v u") | labels("y z") | {"w": "[-1, 1]"}
TAIL = ATOMS | {"n": "integers [1, oo)", "eps": "(0, oo)"}
MOVE_OF_THE_GAP = "abs(abs(smce(S) - smce(U)) - abs(smce(T) - smce(U)))"

section = Section(
    "appendix-c-2",
    "Appendix C.2: the proof of Lemma 1",
    [
        two_coins.one_coin,
        two_coins.scaled,
        two_coins.lemma_3,
        Text(
            r"""For draws from one distribution, and one bound $c$ for all of them, Lemma 3 is the textbook theorem
            mcdiarmid, which is taken without proof. The paper uses no more than that. The missing step for unequal laws
            or bounds is the induction over the draws, each conditioned on those before it.""",
            title="Any number of draws, with unequal laws or bounds",
            kind="not checkable",
            covers=["lemma-3"],
        ),
        Claim(
            "eq-117",
            "t**2*c/8 - t*eps == -2*eps**2/c",
            vars={"c": "(0, oo)", "eps": "[0, oo)"},
            where={"t": "4*eps/c"},
            title="Markov's inequality turns Eq 116 into the two tail bounds",
            scope="step",
            argued=r"""The left side is the exponent that Markov's inequality gives at this $t$, with
            $c = \sum_i c_i^2$.""",
            covers=["eq-118"],
        ),
        Text(
            "Eqs 119 and 120 name the optimal weights of the two samples. Eqs 121 and 125 subtract them.",
            kind="definition",
            covers=["eq-119..121", "eq-125"],
        ),
        Claim(
            "eq-122",
            "score(u) <= ce(u, 1, v2, 0)",
            vars=OLD_WEIGHTS,
            assume=["abs(w1 - w2) <= abs(v1 - v2)", "score(v1) >= ce(v1, 1, v2, 0)"],
            where=SCORE,
            title="The optimal weights of one sample score at most the optimum of its neighbour",
            scope="case",
            cause="eq-171",
            severity="constant",
            about="""The weights need not be feasible for the other sample. Eq 126 takes the same step the other way,
            and so do Eqs 162 and 167 in the proof of Lemma 4.""",
            argued="""There are two points, and the first moves from $v_1$ to $u$. The assumptions make $w$ optimal
            before.""",
            hints={"counterexample": {"v1": "0", "v2": "1/2", "u": "1/2", "w1": "1", "w2": "1/2"}},
            expect="refuted",
            covers=["eq-126", "eq-162", "eq-167"],
            repair=Claim(
                "eq-122-repair",
                "score(u) <= ce(u, 1, v2, 0)",
                vars=unit_interval("v2 u") | {"w1": "[-1, 1]", "w2": "[-1, 1]"},
                assume=["abs(w1 - w2) <= abs(u - v2)"],
                where=SCORE,
                title="Keep the function h, and not the weights",
                scope="case",
                argued="The weights are now the values of an admissible $h$ at the new predictions.",
            ),
        ),
        Text(
            "Eqs 123 and 127 are right: with the same weights in both sums, the shared points cancel.",
            kind="argued",
            covers=["eq-123", "eq-127"],
        ),
        Claim(
            "eq-124",
            "(y - v)*w - (z - u)*w == (u - v)*w",
            vars=ONE_TERM,
            title="The labels cancel between the old point and the new",
            cause="eq-129",
            severity="constant",
            printed=r"\frac1n (y_i - f(x_i))\,\omega^*_i - \frac1n (y'_i - f(x'_i))\,\omega^*_i"
            r" = \frac1n (f(x'_i) - f(x_i))\,\omega^*_i",
            about="The factor $1/n$ is divided out. Eq 128 takes the same step the other way.",
            expect="refuted",
            covers=["eq-128"],
            repair=Claim(
                "eq-124-repair",
                "(y - v)*w - (z - u)*w == (y - z + u - v)*w <= 2",
                vars=ONE_TERM,
                title="The change of label stays, and the term can reach 2",
            ),
        ),
        Claim(
            "eq-129",
            "abs(smce(S) - smce(T)) <= 1/size(S)",
            vars=NEIGHBOURS,
            title="Replacing one point moves smCE by at most 1/n",
            severity="constant",
            printed=r"\left\lvert \mathrm{smCE}(f, S_n) - \mathrm{smCE}(f, S'_n) \right\rvert \le \frac1n",
            about="""Replacing one point moves smCE by up to $2/n$, and not $1/n$, since Eq 124 loses the change in its
            label.

            This is the bounded-difference constant in the proof of Lemma 1.""",
            expect="refuted",
            covers=["eq-130"],
            uses=["eq-122", "eq-124"],
            repair=Claim(
                "eq-129-repair",
                "abs(smce(S) - smce(T)) <= 2/size(S)",
                vars=NEIGHBOURS,
                title="Replacing one point moves smCE by at most 2/n",
                printed=r"\lvert \mathrm{smCE}(f, S_n) - \mathrm{smCE}(f, S'_n) \rvert \le \frac2n",
            ),
        ),
        Claim(
            "eq-129-sharp",
            "smce(sample((0, 1), (v, 1, n - 1))) - smce(sample((v, 0), (v, 1, n - 1))) == (2 - 1/n)/n",
            vars={"n": "integers [2, oo)"},
            where={"v": "1 - 1/n"},
            title="No constant below 2 will do",
        ),
        Claim(
            "eq-131",
            "max(x) - max(z) <= max(x[i] - z[i] for i in range(K))",
            vars=FINITE_CLASS | {"z": "vector(K)"},
            title="A supremum moves no more than the member that moves most",
            scope="case",
            about="""Eq 131 picks a nearly best predictor, and then holds it fixed although it depends on the samples.
            This is the usual way to mend that.""",
            argued="The vectors hold the gaps of a finite class, before and after one point is replaced.",
        ),
        Claim(
            "eq-132-triangle",
            "abs(abs(a - c) - abs(b - c)) <= abs(a - b)",
            title="The gap moves no more than the smCE of the changed sample",
            scope="step",
            about="This is the first step of Eqs 132 and 133. Their second step is Eq 129.",
            covers=["eq-133"],
        ),
        Claim(
            "eq-134",
            f"{MOVE_OF_THE_GAP} <= 1/size(S)",
            vars=NEIGHBOURS | {"U": "sample"},
            assume=["size(U) == size(S)"],
            title="Replacing one point moves the gap by at most 1/n",
            cause="eq-129",
            severity="constant",
            printed=r"\left\lvert \lvert \phi(g, S_{\mathrm{te}}) - \phi(g, S_{\mathrm{tr}}) \rvert"
            r" - \lvert \phi(g, S'_{\mathrm{te}}) - \phi(g, S_{\mathrm{tr}}) \rvert \right\rvert \le \frac1n",
            about="Eq 135 is the same for the other sample, and Eq 136 sums up both.",
            expect="refuted",
            covers=["eq-132", "eq-133", "eq-135", "eq-136"],
            uses=["eq-129"],
            repair=Claim(
                "eq-134-repair",
                f"{MOVE_OF_THE_GAP} <= 2/size(S)",
                vars=NEIGHBOURS | {"U": "sample"},
                title="Replacing one point moves the gap by at most 2/n",
            ),
        ),
        Claim(
            "eq-137",
            f"{chance_of('gap(S, T) - expected >= eps')} <= exp(-n*eps**2)",
            vars=TAIL,
            where=MEAN_GAP,
            title="The gap exceeds its mean by ε with probability at most exp(−nε²)",
            scope="case",
            cause="eq-129",
            severity="constant",
            printed=r"\Pr\left(\sup_f \lvert \phi(f, S_{\mathrm{te}}) - \phi(f, S_{\mathrm{tr}}) \rvert"
            r" - \mathbb E \sup_f \lvert \phi(f, S_{\mathrm{te}}) - \phi(f, S_{\mathrm{tr}}) \rvert"
            r" \ge \epsilon\right) \le \exp(-n\epsilon^2)",
            about=r"""This is Lemma 1, solved for the probability. With the constants $2/n$, Eq 117 gives
            $\exp(-n\epsilon^2/4)$, which is lemma-1-repair.""",
            argued=ONE_PREDICTOR,
            hints={"counterexample": {"p": "3/5", "v": "1/2", "n": "100", "eps": "11/20"}},
            expect="refuted",
            uses=["lemma-3", "eq-131", "eq-134"],
        ),
    ],
)
