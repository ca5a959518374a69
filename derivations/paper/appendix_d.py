from verify import Claim, Experiment, Section, Text

from . import tree_boosting
from .definitions import SAMPLE
from .one_point import ONE_TREE_POINT, TREE_RUN, TREES
from .training import tree_runs

STEP = {"t": "integers [0, oo)"}
WEIGHT = {"add_tree(weight, t)": "(1 - 1/(t + 2))*weight + 1/(t + 2)"}
# The Rademacher complexity of the trees on one input.
COMPLEXITY = {"R": "mean(max(s[0]*leaf for leaf in (-B, B)) for s in signs(1))"}

theorem_3 = Section(
    "appendix-d-1",
    "Appendix D.1: the proof of Theorem 3",
    [
        Text(
            """Appendix D.1 opens with the step $1/(t + 1)$, while Theorem 3 and Lemma 5 have $1/(t + 2)$.

            The second is used here. With the first, one point sits at the logit $B$ from the first step on, and has the
            same floor.""",
            title="Two step sizes",
            kind="typo",
        ),
        Text(
            r"""Eq 172 picks a function $\eta^*$ near the supremum, Eq 173 names a convex combination of trees, and
            Eq 174 restates Eq 16. That needs the exact oracle: a greedy tree can break Eqs 174 and 175.""",
            kind="definition",
            covers=["eq-172..174"],
        ),
        tree_boosting.eq_175,
        Experiment(
            "appendix-d-greedy",
            tree_runs.only_the_exact_oracle_has_no_negative_gap,
            title="Eq 175 needs the exact oracle",
            about="""The iterate is itself a convex combination of trees, so by Eq 175 no gap is negative. The test: on
            100 points of the toy data, with depth 2, $B = 2$ and 200 steps, the exact oracle has no negative gap, and
            each greedy one has some.""",
        ),
        Claim(
            "eq-176",
            "iterate(add_tree, 0, T) <= 1/2",
            vars={"T": "integers [2, oo)"},
            where=WEIGHT,
            title="The trees of an iterate have a total weight of at most 1/2",
            scope="whole",
            severity="restate",
            printed=r"\sum_{t=0}^{T-1} w_t \prod_{t'=t+1}^{T-1} (1 - w_{t'}) \le \frac12",
            about=r"""The proof needs half of the weight free, so that $g + \eta^*(g)$ is still a mixture of trees, but
            only $1/(T + 1)$ is left.

            This is the line before Eq 176, and gives that equation its condition on the weights.""",
            argued="""The steps are $w_t = 1/(t + 2)$, so two trees have the weights 1/3 and 1/3.

            The sum is computed a step at a time: each step shrinks the old weight, and adds its own.""",
            expect="refuted",
            repair=Claim(
                "eq-176-repair",
                "weight[T] == T/(T + 1)",
                vars={"T": "integers [0, oo)", "weight": "sequence(reals)"},
                assume=["weight[0] == 0", "all(weight[t + 1] == add_tree(weight[t], t) for t in range(T))"],
                where=WEIGHT,
                title="The total weight is T/(T + 1)",
                printed=r"\sum_{t=0}^{T-1} w_t \prod_{t'=t+1}^{T-1} (1 - w_{t'}) = \frac T{T + 1}",
            ),
        ),
        Text(
            """The words around Eq 177 take one input at a time, and then it is true: one leaf of weight 1/2 does
            it. But the function $f_i$ then depends on $i$, so Eq 175 does not apply to Eq 179. The step that fails
            is Eq 181.""",
            title="Eq 177 holds for one input at a time",
            kind="argued",
            covers=["eq-177"],
        ),
        Claim(
            "eq-181",
            "dual_smce(at(boosted(T))) <= residual(boosted(T))*(tree(boosted(T)) - boosted(T))",
            vars=TREE_RUN,
            where=TREES,
            title="The dual smCE is at most the Frank-Wolfe gap",
            scope="case",
            cause="eq-176",
            severity="restate",
            printed=r"-\frac1n \sum_i \nabla_{t,i}\, \eta^*(g^{(t)}(X_i))"
            r" \le \frac1n \sum_i \nabla_{t,i} (g^{(t)}(X_i) - \psi_{\theta_t}(X_i))",
            about="This is the step at which the proof of Theorem 3 fails.",
            argued=rf"""{ONE_TREE_POINT} Eq 180 is the same inequality. At the witness $g + \eta^*(g) = 7/3$ exceeds
            $B$, so the $f_i$ of Eqs 178 and 179 does not exist.""",
            hints={"counterexample": {"B": "2", "T": "2"}},
            expect="refuted",
            covers=["eq-178..180"],
            uses=["eq-175..177"],
            repair=Claim(
                "eq-181-repair",
                "r <= (r*(B - g) if g <= B - 1 else sigmoid(1 - B))",
                vars={"B": "[2, oo)", "g": "[-B, B]", "r": "[0, sigmoid(-g)]"},
                title="One input's share of the bound gap + σ(1 − B), for trees that can give every sign pattern",
                scope="step",
                argued=r"""Here $r$ is the mean residual at one input; a negative one is the mirror image. Its share of
                the gap is $r(B - g) \ge 0$, and the dual smCE is at most the mean size of the residuals.""",
            ),
        ),
        Claim(
            "eq-183",
            "min(dual_smce(at(boosted(t))) for t in range(T + 1)) <= 6*B**2/(T + 2)",
            vars=TREE_RUN,
            where=TREES,
            title="Theorem 3 with the constant 6, and with the start included",
            scope="case",
            cause="eq-176",
            severity="restate",
            about="""It fails as Theorem 3 does, and needs the same floor.""",
            printed=r"\min_{t \in \{0, \dots, T\}} \sup_\eta \frac1n \sum_i -\nabla_{t,i}\, \eta(g^{(t)}(X_i))"
            r" \le \frac{6B^2}{T + 2}",
            argued=ONE_TREE_POINT,
            hints={"counterexample": {"B": "2", "T": "198"}},
            expect="refuted",
            uses=["eq-181", "lemma-5"],
        ),
    ],
)

the_rest = Section(
    "appendix-d-2",
    "Appendices D.2 to D.4: the gap, the complexity and the loss of boosted trees",
    [
        Experiment(
            "lemma-5",
            tree_runs.LEMMA_5,
            title="The least Frank-Wolfe gap is at most 6B²/(T + 2)",
            about=r"""The printed proof does not give this: it loses a factor 2 (eq-185-constant). It also adapts
            another paper's argument, which starts from a rate like Eq 191, and the usual induction does not give that
            rate at this step size (eq-191-induction). The repaired rate gives only $O(B^2 \log T/T)$, but the lemma may
            still be true. With the step $2/(t + 2)$ it is (lemma-5-repair). These runs use the exact oracle. The first
            gap is at most $B/2$, so a bound above that is vacuous.""",
            covers=["eq-182"],
            uses=["eq-184..185"],
        ),
        tree_boosting.beats_iterates,
        tree_boosting.least_gap,
        tree_boosting.lemma_5_repair,
        Text(
            """For trees and cross-entropy, neither a proof nor a counterexample is known. The same goes for Eq 191.""",
            title="The printed bound at the printed step 1/(t + 2)",
            kind="not checkable",
            covers=["lemma-5"],
        ),
        Text(
            """Eq 184 is a line of another paper's proof, in that paper's notation, and cannot be read alone. The bound
            $C_f \\le B^2$ after it is right, by eq-200, with "dism" read as the diameter.""",
            kind="not checkable",
            covers=["eq-184"],
        ),
        Claim(
            "eq-185-constant",
            "beta*(2*C_f)/(T + 2) <= 6*B**2/(T + 2)",
            vars=TREE_RUN | {"C_f": "(0, B**2]"},
            where={"beta": "6"},
            title="D.2's constants give Lemma 5's",
            scope="step",
            cause="eq-191-induction",
            severity="gap",
            printed=r"g^{(k)} \le \frac{\beta C}{D}, \qquad \beta = 6,\ C = 2C_f,\ C_f \le B^2,\ D = k + 2",
            about="""These constants give $12B^2/(T + 2)$, and Lemma 5 claims $6B^2/(T + 2)$.

            This breaks the proof's constant. It does not refute Lemma 5, and Theorem 3 names no constant.""",
            expect="refuted",
            repair=Claim(
                "eq-185-constant-repair",
                "beta*(2*C_f)/(T + 2) <= 12*B**2/(T + 2)",
                vars=TREE_RUN | {"C_f": "(0, B**2]"},
                where={"beta": "6"},
                title="D.2's constants give 12 in place of 6",
                scope="step",
            ),
        ),
        Claim(
            "eq-186",
            "smce(S) <= dual_smce(S)",
            vars=SAMPLE,
            title="On a sample, smCE is at most the dual smCE",
            printed=r"\mathrm{smCE}(f, S_{\mathrm{tr}}) \le \mathrm{smCE}^\sigma(g, S_{\mathrm{tr}})",
        ),
        Claim(
            "eq-187",
            "sum(1/(t + 2) for t in range(T))*R <= R",
            vars={"T": "integers [2, oo)", "R": "(0, oo)"},
            title="The steps sum to at most 1",
            severity="harmless",
            printed=r"\mathfrak R(\mathcal F) \le \Big(\sum_{t=0}^{T-1} w_t\Big) \mathfrak R(\mathcal T)"
            r" \le \mathfrak R(\mathcal T)",
            about="""The steps $w_t$ can sum to more than 1, but the trees' true weights sum to $T/(T + 1)$, so the two
            ends are in the right order.""",
            expect="refuted",
        ),
        Claim(
            "eq-188",
            "R <= 4",
            vars={"B": "[2, oo)"},
            where=COMPLEXITY,
            title="Dudley's integral may stop at 1",
            scope="case",
            severity="constant",
            printed=r"\mathfrak R(\mathcal T) \le \inf_{\epsilon > 0} 4\epsilon"
            r" + 12 \int_\epsilon^1 \sqrt{\frac{\ln N(\epsilon', \mathcal T, L_2(S_n))}{n}}\, d\epsilon'",
            about="""The trees range over $[-B, B]$, so Dudley's integral must run up to $B$, and their complexity has a
            factor $B$.""",
            argued=r"""On one input the complexity is $B$. The infimum is at most its value at $\epsilon = 1$, which is
            4.""",
            hints={"counterexample": {"B": "5"}},
            expect="refuted",
            repair=Claim(
                "eq-188-repair",
                "R <= 4*eps + 12*(B - eps)*sqrt(log(2))",
                vars={"B": "[2, oo)", "eps": "(0, B]"},
                where=COMPLEXITY,
                title="With the integral up to B, one input meets the bound",
                scope="case",
                printed=r"\mathfrak R(\mathcal T) \le \inf_{\epsilon > 0} 4\epsilon + 12 \int_\epsilon^B"
                r" \sqrt{\frac{\ln N(\epsilon', \mathcal T, L_2(S_n))}n}\, d\epsilon'",
                argued="""A cover of $[-B, B]$ at a radius below $B$ has at least two points. The general bound is
                standard.""",
            ),
        ),
        Text(
            r"""Eq 189 is quoted from elsewhere, with a constant that is not given. That constant must depend on $B$,
            since one leaf alone needs $B/\epsilon$ points to cover. Its $2^J$ is best read as $2^m$, as in
            Corollary 2, since $J$ already counts the leaves.""",
            kind="not checkable",
            covers=["eq-189"],
        ),
        Claim(
            "eq-190",
            "R <= C*sqrt(2**J*log(d))",
            vars={"B": "[2, oo)", "d": "integers [2, oo)"},
            where=COMPLEXITY | {"C": "1000", "J": "2"},
            title="The complexity of the trees has a bound that is free of B",
            scope="case",
            cause="eq-188",
            severity="constant",
            printed=r"\mathfrak R(\mathcal T) \le C \sqrt{\frac{2^J \log(nd)}{n}}",
            about=r"""Only the factor $B$ is at issue: for a fixed $B$, the rate in $n$ stands. Massart's lemma
            gives $B\sqrt{2J\log(2nd)/n}$ for $J$ leaves. The proof of corollary-2-repair checks that, given the count
            of the trees' patterns.""",
            argued="""There is one input, and the trees are stumps. The certificate is for $C = 1000$; the left side
            equals $B$, so no constant works. At $n = d = 1$ the right side is even 0.""",
            hints={"counterexample": {"B": "2000", "d": "2"}},
            expect="refuted",
            uses=["eq-188..189"],
        ),
        Experiment(
            "eq-191",
            tree_runs.EQ_191,
            title="For B ≥ 2, the excess loss is at most B²/(t + 2)",
            about=r"""The usual proof has a gap (eq-191-induction). The hypothesis $B \ge 2$ is carried over from
            Theorem 3. The least loss is at least any iterate's loss less its gap, so these runs overestimate the
            excess. A bound of $\log 2$ or more is vacuous.""",
            uses=["eq-191-induction"],
        ),
        Claim(
            "eq-191-induction",
            "(1 - w)*bound(t) + w**2*B**2/2 <= bound(t + 1)",
            vars={"B": "[2, oo)"} | STEP,
            where={"w": "1/(t + 2)", "bound(s)": "B**2/(s + 2)"},
            title="The usual induction gives Eq 191",
            scope="step",
            severity="gap",
            printed=r"L_n(g^{(t)}) - \min L_n \le \frac{B^2}{t + 2}",
            about="""The Frank-Wolfe rates in Eqs 185 and 191 are those of the step $2/(t + 2)$, and the paper takes
            $1/(t + 2)$. The usual induction then fails, which does not refute the bound.

            The paper points to that induction and does not write it out.""",
            argued="""The left side is what one step guarantees from the bound at $t$, and the right side is the bound
            at $t + 1$.

            The loss is 1/4-smooth, and the diameter is $2B$.""",
            expect="refuted",
            repair=tree_boosting.printed_rate,
        ),
        tree_boosting.one_step,
        tree_boosting.recurrence,
        tree_boosting.rate,
        Text(
            r"""Eqs 192 and 193 write $\gamma$ for $\rho$, $t$ for $T$, and $\bar g$ for $g^{(T)}$.

            They are the standard margin bound, for a margin $\rho$ fixed in advance. The paper defines the average
            $\bar g$ only for kernels. Eq 193 is as sure as Eq 191.""",
            kind="typo",
            covers=["eq-193", "eq-192"],
            uses=["eq-190..192"],
        ),
        Claim(
            "eq-193-step",
            "(1 if z <= rho else 0) <= softplus(-z)/log(1 + exp(-rho))",
            vars={"rho": "(0, oo)"},
            title="The loss bounds the margin error",
            scope="step",
        ),
    ],
)
