from verify import Claim, Section, Text

from .definitions import SAMPLE
from .deviation import lemma_4_repair
from .small_cases import TWO_POINTS, unit_interval

TWO_PREDICTORS = unit_interval("v1 v2 u1 u2")
DISTANCE = TWO_POINTS | {"eps": "sqrt(((v1 - u1)**2 + (v2 - u2)**2)/2)"}
CHANGE = "abs(ce(v1, 1, v2, 0) - ce(u1, 1, u2, 0))"

section = Section(
    "appendix-c-6",
    "Appendix C.6: smCE as the predictor moves",
    [
        Claim(
            "lemma-4",
            "abs(smce(S) - smce(S)) <= eps",
            vars=SAMPLE | {"eps": "[0, oo)"},
            title="Some predictor has an smCE within ε of that of f",
            scope="whole",
            printed=r"\forall f \in \mathcal F\ \exists \tilde f: \quad"
            r" \lvert \mathrm{smCE}(f, D, S_n) - \mathrm{smCE}(\tilde f, D, S_n) \rvert \le \epsilon",
            about="As worded the lemma is true, and says little. Its proof claims more, in Eq 171, and that fails.",
            argued=r"The lemma asks for some $\tilde f$, and the claim takes $\tilde f = f$.",
            covers=["eq-158"],
            uses=["eq-171"],
        ),
        Claim(
            "eq-171",
            f"{CHANGE} <= eps",
            vars=TWO_PREDICTORS,
            where=DISTANCE,
            title="smCE moves no more than the predictions do, in L2",
            scope="case",
            severity="constant",
            printed=r"\lvert \mathrm{smCE}(f, D, S_n) - \mathrm{smCE}(\tilde f, D, S_n) \rvert \le \epsilon",
            about=r"""Moving the predictions by $\epsilon$ can move smCE by more, up to $2\epsilon$. The proof reuses
            the best weights of one predictor for the other, where they are not feasible.

            The proof of Lemma 4 concludes Eq 171 of any $\tilde f$ within $\epsilon$ of $f$ in $L_2(S_n)$. No other
            result of the paper cites it, but Eq 105 rests on the same mistake.""",
            argued=r"""Two points have the labels 1 and 0. The predictors give $v$ and $u$, and $\epsilon$ is their
            distance.

            At $v = (0, 1)$ and $u = (1/4, 3/4)$ that is the distance in the supremum norm too.""",
            hints={"counterexample": {"v1": "0", "v2": "1", "u1": "1/4", "u2": "3/4"}},
            expect="refuted",
            uses=["eq-162", "eq-164"],
            repair=lemma_4_repair,
        ),
        Text(
            "Eqs 159 and 160 name the optimal weights of the two predictors.",
            kind="definition",
            covers=["eq-159", "eq-160"],
        ),
        Text(
            """The second sums of Eqs 161, 162, 166 and 167 lack the tilde on $v_i$, and the last sign of Eq 170 is
            reversed.

            With the tilde, Eqs 163 and 168 follow from the lines before them. The real error is in Eqs 162 and 167,
            which use the weights of one predictor for the other: see eq-122.""",
            title="Typos in the proof of Lemma 4",
            kind="typo",
            covers=["eq-161", "eq-163", "eq-166", "eq-168", "eq-170"],
        ),
    ],
)
