from dataclasses import replace

from verify import Claim, Experiment, Section, Text

from . import tree_boosting, tree_population
from .definitions import LONG, SAMPLE
from .one_point import ONE_TREE_POINT, POINT, POINT_MASS, POPULATION, TREE_RUN, TREE_STEP, TREES
from .training import tree_runs

LEAST_DUAL_SMCE = "min(dual_smce(at(boosted(t))) for t in range(1, T + 1))"
LEAST_SMCE = "min(smce(at(boosted(t))) for t in range(1, T + 1))"
STEP = {"B": "[2, oo)", "t": "integers [0, oo)"}

sign_patterns = Claim(
    "theorem-3-sign-patterns",
    "q - sigmoid(target - lag) <= sigmoid(-B) + lag/4",
    vars={"B": "[2, oo)", "lag": "[0, oo)", "q": "[0, sigmoid(target) + sigmoid(-B)]"},
    title="If the trees can give every sign pattern, the bound holds with the floor σ(−B)",
    scope="step",
    printed=r"\mathrm{smCE}^\sigma(g^{(T)}, S_{\mathrm{tr}}) \le \sigma(-B) + \frac B{2(T + 1)}",
    argued=r"""Suppose that the trees can give any signs to the distinct inputs, which $m \ge d$ does not
    ensure. Then each input moves by itself towards a target: the logit of its mean label $q$, clipped to
    $[-B, B]$. By the next claim, iterate $T$ lags by at most $2B/(T + 1)$. This claim bounds a
    positive residual, and a negative one is its mirror image. The dual smCE is at most their mean size.""",
    hints={"anchor": {"lag": "0"}},
)

section = Section(
    "section-4-1",
    "Section 4.1: boosted trees",
    [
        Text(
            r"""Eq 15 is a boosting step, and Eq 17 the step of $L_1$ boosting, which moves $g$ a share $w_t$ of the way
            to a tree. Algorithm 1 repeats it from $g = 0$. Here it is verify.learners.L1BoostingClassifier.""",
            kind="definition",
            covers=["eq-15", "eq-17", "algorithm-1"],
        ),
        Text(
            """Eq 16 has no minimiser unless the leaves are bounded, as in Theorem 3.

            A linear function of leaves of any real value is unbounded below. Appendix D also allows any disjoint
            regions. The reading used here is that of Theorem 3: axis-aligned trees of depth $m$, with leaves in $[-B,
            B]$.""",
            title="Eq 16 needs bounded leaves",
            kind="typo",
            covers=["eq-16"],
        ),
        Claim(
            "eq-16-leaves",
            "gradient*c >= gradient*(-B*sign(gradient))",
            vars={"B": "(0, oo)", "c": "[-B, B]"},
            title="The best leaf is ±B, against the sign of its summed gradient",
            scope="step",
        ),
        Claim(
            "eq-17-average",
            "g[T] == sum(tree[t] for t in range(T))/(T + 1)",
            vars={"T": "integers [0, oo)", "g": "sequence(reals)", "tree": "sequence(reals)"},
            assume=["g[0] == 0", "all(g[t + 1] == g[t] + (tree[t] - g[t])/(t + 2) for t in range(T))"],
            steps=["(T + 1)*g[T] == sum(tree[t] for t in range(T))"],
            title="With the step 1/(t + 2), iterate T is at each input the sum of T trees over T + 1",
            scope="step",
        ),
        Claim(
            "theorem-3",
            f"{LEAST_DUAL_SMCE} <= 6*B**2/(T + 2)",
            vars=TREE_RUN,
            where=TREES,
            title="The training dual smCE of boosted trees falls like B²/T",
            scope="case",
            cause="eq-176",
            severity="restate",
            printed=r"\min_{t \in \{1, \dots, T\}} \mathrm{smCE}^\sigma(g^{(t)}, S_{\mathrm{tr}})"
            r" \le \frac{C_5 B^2}{T + 2}",
            about=r"""The bound needs a floor $\sigma(-B)$, since the logits never leave $[-B, B]$. A prediction stays
            that far from a certain label for every $T$, while the printed bound tends to 0.""",
            argued=rf"""Train on one point with the label 1, with exact trees and the proof's $C_5 = 6$. Iterate $T$ has
            the logit $BT/(T + 1)$, so the error is $\sigma(-BT/(T + 1))$.

            {ONE_TREE_POINT} Four checked steps extend the certificate to every constant. By induction the logit stays
            below $B$ (theorem-3-invariant). So the error stays above a floor (theorem-3-mean-residual and
            theorem-3-floor), and the bound falls below that floor (theorem-3-every-constant).""",
            hints={"counterexample": {"B": "2", "T": "198"}},
            expect="refuted",
            covers=["eq-18"],
            uses=["eq-172..183", "lemma-5"],
            repair=tree_boosting.theorem_3_repair,
        ),
        Claim(
            "theorem-3-invariant",
            "update(g, t) < B",
            vars=STEP | {"g": "(-oo, B)"},
            where=POINT | TREE_STEP,
            title="A logit below B is still below B after a step",
            scope="step",
        ),
        Claim(
            "theorem-3-mean-residual",
            "dual_smce(S) >= mean(y - v for v, y in S)",
            vars=SAMPLE,
            title="The dual smCE is at least the mean residual",
            scope="step",
        ),
        Claim(
            "theorem-3-floor",
            "1 - sigmoid(g) > sigmoid(-B)",
            vars={"B": "[2, oo)", "g": "(-oo, B)"},
            title="Below B, the residual stays above σ(−B)",
            scope="step",
        ),
        Claim(
            "theorem-3-every-constant",
            "C*B**2/(T + 2) < sigmoid(-B)",
            vars={"C": "(0, oo)"} | TREE_RUN,
            assume=["T >= C*B**2*(1 + exp(B))"],
            title="Whatever the constant, the bound falls below that floor",
            scope="step",
        ),
        sign_patterns,
        Claim(
            "theorem-3-sign-patterns-step",
            "-2*B/(t + 2) <= lag - reach/(t + 2) <= 2*B/(t + 2)",
            vars=STEP | {"lag": "[0, 2*B/(t + 1)]", "reach": "[lag, 2*B]"},
            title="With every sign pattern, iterate t is within 2B/(t + 1) of its target",
            scope="step",
            argued="""This is the step of an induction. The tree's leaf is on the target's side of the logit and at
            least as far away, at the distance reach.""",
        ),
        Experiment(
            "theorem-3-runs",
            tree_runs.THEOREM_3,
            title="The bound with the constant 6, on the paper's own data",
            about=r"""The failure does not need a degenerate training set. The function $g/\max(B, 4)$ is admissible in
            the dual smCE, so the error cannot tend to 0 while some tree correlates with the residuals. A greedy run
            counts only if each tree fits the sign of every residual, which makes it exact. A bound of 1/2 or more
            counts as vacuous.""",
            expect="unknown",
        ),
        Experiment(
            "theorem-3-sign-patterns-runs",
            tree_runs.THEOREM_3_REPAIR,
            title="The bound with the floor σ(−B), on runs whose trees fit every sign",
        ),
        Text(
            """Both repairs add a hypothesis: a margin, or trees that can give every sign pattern. No bound is known
            without either.""",
            title="A bound for trees of limited depth, with no margin",
            kind="not checkable",
            covers=["theorem-3"],
        ),
        Claim(
            "corollary-2",
            f"{LEAST_SMCE} <= 6*B**2/(T + 2) + C/sqrt(n) + C*sqrt(2*log(2*n)**5/n) + sqrt(2*log(3/delta)/n)",
            vars=TREE_RUN | POPULATION,
            where=TREES | {"C": "1000"},
            title="The population smCE of boosted trees vanishes as T and n grow",
            scope="case",
            cause="eq-176",
            severity="restate",
            printed=r"\min_{t} \mathrm{smCE}(g^{(t)}, \mathcal D) \le \frac{C_5 B^2}{T + 2} + \frac{C_4}{\sqrt n}"
            r" + C_6 \sqrt{\frac{2^m((\log 2n)^5 + \log d)}{n}} + \sqrt{\frac{2\log(3/\delta)}{n}}",
            about=r"""It inherits the floor $\sigma(-B)$.

            The left side is read as the smCE of $\sigma(g^{(t)})$.""",
            argued=f"""{POINT_MASS} Here $m = d = 1$, $C_5 = 6$ and $C_4 = C_6 = 1000$. For any other constants the
            right side still tends to 0, while the left stays above the floor of Theorem 3.""",
            hints={"counterexample": {"B": "2", "T": "200", "n": "10**24", "delta": "1/20"}},
            expect="refuted",
            covers=["eq-19"],
            uses=["theorem-3", "theorem-2", "eq-186..190"],
            repair=replace(tree_population.corollary_2_repair, timeout=LONG),
        ),
        Claim(
            "corollary-3",
            f"{LEAST_SMCE} <= eps",
            vars=TREE_RUN | {"eps": "(0, 1)", "n": "integers [1, oo)"},
            assume=["T >= 6*B**2/eps", "n >= 1000/eps**2"],
            where=TREES,
            title="O(1/ε) iterations give an smCE of ε",
            scope="case",
            cause="eq-176",
            severity="restate",
            printed=r"T = \Omega(\epsilon^{-1}),\ n = \tilde\Omega(\epsilon^{-2}) \implies"
            r" \min_t \mathrm{smCE}(g^{(t)}, \mathcal D) \le \epsilon",
            about="""With $B$ fixed, no $T$ or $n$ brings the error below the floor.

            The corollary sets only $T$ and $n$, so $B$ is read as fixed. The repair lets it grow.""",
            argued=rf"""{POINT_MASS} The hidden constants are taken as $6B^2$ and 1000. No others help, since the floor
            $\sigma(-B)$ depends on neither $T$ nor $n$.""",
            hints={"counterexample": {"B": "2", "T": "240", "eps": "1/10", "n": "10**5"}},
            expect="refuted",
            uses=["corollary-2"],
            repair=replace(tree_population.corollary_3_repair, timeout=LONG),
        ),
    ],
)
