from verify import Claim, Section, Text

from .definitions import SAMPLE
from .small_cases import TWO_POINTS, unit_interval

TWO_PREDICTORS = unit_interval("v1 v2 u1 u2")
DISTANCE = TWO_POINTS | {"eps": "sqrt(((v1 - u1)**2 + (v2 - u2)**2)/2)"}
CHANGE = "abs(ce(v1, 1, v2, 0) - ce(u1, 1, u2, 0))"

section = Section(
    "appendix-c-6",
    "Appendix C.6: smCE as the predictor moves",
    [
        Text(
            r"""Lemma 4 says only that some $\tilde f$ has an smCE within $\epsilon$ of that of $f$. Read so, it is true
            and empty: take $\tilde f = f$. Its proof shows what is meant, that any $\tilde f$ within $\epsilon$ of $f$
            in $L_2(S_n)$ will do, and that is the reading judged here.""",
            title="Two readings of Lemma 4",
        ),
        Claim(
            "lemma-4",
            f"{CHANGE} <= eps",
            vars=TWO_PREDICTORS,
            where=DISTANCE,
            title="As its proof reads it: smCE moves no more than the predictions do, in L2",
            printed=r"\forall f \in \mathcal F\ \exists \tilde f: \quad"
            r" \lvert \mathrm{smCE}(f, D, S_n) - \mathrm{smCE}(\tilde f, D, S_n) \rvert \le \epsilon",
            about="No other result of the paper cites this lemma, but Eq 105 rests on the same mistake.",
            argued=r"""Word for word the lemma is true, with $\tilde f = f$. What is refuted is what its proof claims in
            Eq 171, for any $\tilde f$ within $\epsilon$ of $f$. The sample has two points, labelled 1 and 0. The
            predictors give $v$ and $u$, and $\epsilon$ is their distance. At $v = (0, 1)$ and $u = (1/4, 3/4)$ that is
            the distance in the supremum norm too.""",
            hints={"counterexample": {"v1": "0", "v2": "1", "u1": "1/4", "u2": "3/4"}},
            expect="refuted",
            covers=["eq-158", "eq-171"],
            uses=["eq-162", "eq-164"],
            repair=Claim(
                "lemma-4-repair",
                f"{CHANGE} <= 2*eps",
                vars=TWO_PREDICTORS,
                where=DISTANCE,
                title="smCE moves at most twice as much as the predictions do",
                argued="""The sample has two points, labelled 1 and 0. The next claim is stronger, and is about every
                sample.""",
            ),
        ),
        Claim(
            "lemma-4-repair-every-sample",
            "abs(smce(S) - smce(T)) <= 2*mean_distance(S, T)",
            vars=SAMPLE | {"T": "same_labels(S)"},
            title="On every sample, smCE moves at most twice the L1 distance",
            about="The $L_1$ distance is at most the $L_2$ distance, so this implies the repair.",
        ),
        Text(
            "Eqs 159 and 160 name the optimal weights of the two predictors.",
            kind="definition",
            covers=["eq-159", "eq-160"],
        ),
        Text(
            r"""The second sums of Eqs 161, 162, 166 and 167 lack the tilde on $v_i$. With it, Eqs 163 and 168 follow
            from the lines before them. The last sign of Eq 170 is reversed. The real error is in Eqs 162 and 167, which
            use the weights of one predictor for the other: see eq-122.""",
            title="Typos in the proof",
            kind="typo",
            covers=["eq-161", "eq-163", "eq-166", "eq-168", "eq-170"],
        ),
    ],
)
