"""Boosted trees as the Frank-Wolfe method, with the step 2/(t + 2): the repairs of Lemma 5 and Theorem 3."""

from verify import Claim

from .cross_entropy import OF_LOGITS, TRAINING_SET, above_residual, eq_200, gradient_norm, with_margin

# Tree k has the values B*tree(k) at the training points. Step t picks the tree c[t], and g[t] holds the logits.
RUN = TRAINING_SET | {
    "T": "integers [0, oo)",
    "B": "(0, oo)",
    "Theta": "set",
    "tree": "function(Theta, vector(n, [-1, 1]))",
    "c": "sequence(Theta)",
    "g": "sequence(vector(n))",
}
WHERE = OF_LOGITS | {
    "slope(f, k)": "mean((sigmoid(f[i]) - y[i])*B*tree(k)[i] for i in range(n))",
    "gap(t)": "mean((sigmoid(g[t][i]) - y[i])*(g[t][i] - B*tree(c[t])[i]) for i in range(n))",
}
START = "all(g[0][i] == 0 for i in range(n))"
THE_RUN = r"""Tree $k$ has the values $B \cdot \mathrm{tree}(k)$ at the training points, so the trees may be of any
depth. Step $t$ picks the tree $c_t$ with the least slope, and $g_t$ holds the logits."""


def oracle(steps: str) -> str:
    return f"all(slope(g[t], c[t]) <= slope(g[t], k) for t in range({steps}) for k in Theta)"


def update(steps: str, size: str = "2/(t + 2)") -> str:
    entry = f"g[t + 1][i] == g[t][i] + {size}*(B*tree(c[t])[i] - g[t][i])"
    return f"all({entry} for t in range({steps}) for i in range(n))"


def sequence(term: str) -> str:
    return f'function({term} for t in "integers [0, oo)")'


# Two facts about sequences: d is the excess loss, and G the gap.
EXCESS = {"B": "(0, oo)", "T": "integers [0, oo)", "d": "sequence(reals)"}
recurrence = Claim(
    "frank-wolfe-recurrence",
    "all(d[t] <= 2*B**2/(t + 2) for t in range(1, T + 1))",
    vars=EXCESS,
    assume=["all(d[t + 1] <= (1 - 2/(t + 2))*d[t] + 2*B**2/(t + 2)**2 for t in range(T))"],
    title="The recurrence of the step 2/(t + 2) gives 2B²/(t + 2), whatever the start",
    scope="step",
)
least_gap = Claim(
    "frank-wolfe-least-gap",
    "least <= 6*B**2/(T + 2)",
    vars=EXCESS | {"G": "sequence(reals)"},
    assume=[
        "all(d[t + 1] <= d[t] - 2/(t + 2)*G[t] + 2*B**2/(t + 2)**2 for t in range(T + 1))",
        "all(d[t] <= 2*B**2/(t + 2) for t in range(1, T + 1))",
        "d[0] <= 2*B**2",
        "d[T + 1] == 0",
    ],
    where={"least": "min(G[t] for t in range(T + 1))"},
    steps=[
        "all((t + 1)*d[t] <= 2*B**2 for t in range(T + 1))",
        "all(least <= G[t] for t in range(T + 1))",
        "all(s*(s + 1)*(least + d[s]) <= 6*B**2*s for s in range(T + 2))",
    ],
    title="Added up with the weights t + 1, the steps bound the least gap",
    scope="step",
)

one_step = Claim(
    "frank-wolfe-step",
    "all(L(g[t + 1]) <= L(g[t]) - w[t]*gap(t) + w[t]**2*B**2/2 for t in range(T))",
    vars=RUN | {"w": "sequence([0, 1])"},
    assume=[START, update("T", "w[t]")],
    where=WHERE,
    steps=[
        "all(-B <= g[t][i] <= B for t in range(T + 1) for i in range(n))",
        "all((B*tree(c[t])[i] - g[t][i])**2 <= 4*B**2 for t in range(T) for i in range(n))",
        "all(mean((g[t + 1][i] - g[t][i])**2 for i in range(n)) <= 4*w[t]**2*B**2 for t in range(T))",
        "all(along(g[t], g[t + 1] - g[t]) == -w[t]*gap(t) for t in range(T))",
        eq_200.at(a="g[t]", b="g[t + 1]", each="t in range(T)"),
    ],
    title="A step of any size w lowers the loss by w times the gap, less w²B²/2",
    about=THE_RUN,
    scope="step",
)
USUAL_STEP = sequence("2/(t + 2)")
BEATEN = "all(slope(g[t], c[t]) <= along(g[t], z) for t in range(T))"
BELOW_THE_GAP = [eq_200.at(a="g[t]", b="z", each="t in range(T)"), "all(L(g[t]) - L(z) <= gap(t) for t in range(T))"]

rate = Claim(
    "eq-191-usual-step",
    "all(L(g[t]) - L(z) <= 2*B**2/(t + 2) for t in range(1, T + 1))",
    vars=RUN | {"z": "vector(n)"},
    assume=[START, update("T"), BEATEN],
    where=WHERE,
    steps=[one_step.at(w=USUAL_STEP), *BELOW_THE_GAP, recurrence.at(d=sequence("L(g[t]) - L(z)"))],
    title="With the step 2/(t + 2), the excess loss is at most 2B²/(t + 2)",
    about="The vector $z$ holds the logits of any function that the chosen trees beat, such as a mixture of trees.",
    scope="step",
)
printed_rate = Claim(
    "eq-191-induction-repair",
    "(T + 1)*(L(g[T]) - L(z)) <= L(g[0]) - L(z) + B**2/2*sum(1/(t + 2) for t in range(T))",
    vars=RUN | {"z": "vector(n)"},
    assume=[START, update("T", "1/(t + 2)"), BEATEN],
    where=WHERE,
    steps=[one_step.at(w=sequence("1/(t + 2)")), *BELOW_THE_GAP],
    title="The printed step gives a rate that is slower by a logarithm",
    printed=r"L_n(g^{(t)}) - \min L_n \le \frac{\log 2 + \frac{B^2}2 \sum_{s=2}^{t+1} \frac1s}{t + 1}",
    about=r"""The vector $z$ holds the logits of any mixture of trees, which the chosen trees beat by Eq 175. The start
    has the loss $\log 2$.""",
)
eq_175 = Claim(
    "eq-175",
    "slope(f, best) <= along(f, [B*mean(tree(k)[i] for k in mix) for i in range(n)])",
    vars={name: RUN[name] for name in ("n", "y", "B", "Theta", "tree")}
    | {"f": "vector(n)", "best": "Theta", "mix": "distribution(Theta)"},
    assume=["all(slope(f, best) <= slope(f, k) for k in Theta)"],
    where=WHERE,
    steps=["slope(f, best) <= mean(slope(f, k) for k in mix)"],
    title="The best tree beats every mixture of trees",
)
beats_iterates = Claim(
    "frank-wolfe-iterates",
    "slope(f, best) <= along(f, g[T])",
    vars=RUN | {"T": "integers [1, oo)", "f": "vector(n)", "best": "Theta"},
    assume=[update("T"), "all(slope(f, best) <= slope(f, k) for k in Theta)"],
    where=WHERE,
    steps=["all(along(f, g[t + 1]) == (1 - 2/(t + 2))*along(f, g[t]) + 2/(t + 2)*slope(f, c[t]) for t in range(T))"],
    title="From the first step on, an iterate is a mixture of trees, so the best tree beats it",
    scope="step",
)

lemma_5_repair = Claim(
    "lemma-5-repair",
    "min(gap(t) for t in range(T + 1)) <= 6*B**2/(T + 2)",
    vars=RUN,
    assume=["B >= 1/4", START, oracle("T + 1"), update("T + 1")],
    where=WHERE,
    steps=[
        "gap(0) <= B/2",
        beats_iterates.at(T="T + 1", f="g[t]", best="c[t]", each="t in range(T + 1)"),
        eq_200.at(a="g[0]", b="g[T + 1]"),
        "L(g[0]) - L(g[T + 1]) <= 2*B**2",
        rate.at(T="T + 1", z="g[T + 1]"),
        one_step.at(T="T + 1", w=USUAL_STEP),
        least_gap.at(d=sequence("L(g[t]) - L(g[T + 1])"), G=sequence("gap(t)")),
    ],
    title="With the step 2/(t + 2) and B ≥ 1/4, the least Frank-Wolfe gap meets Lemma 5's bound",
    printed=r"w_t = \frac2{t + 2} \implies \min_{t \le T} \frac1n \sum_i \nabla_{t,i}"
    r" (g^{(t)}(X_i) - \psi_{\theta_t}(X_i)) \le \frac{6B^2}{T + 2}",
    about=f"It changes the step size, which the paper takes to be $1/(t + 2)$. {THE_RUN}",
)

theorem_3_repair = Claim(
    "theorem-3-repair",
    "dual_smce(sample((sigmoid(g[T][i]), y[i]) for i in range(n))) <= rho(g[T]) <= exp(-gamma*B) + 2*B**2/(T + 2)",
    vars=RUN | {"T": "integers [1, oo)", "gamma": "(0, oo)", "mix": "distribution(Theta)"},
    assume=[
        "all((2*y[i] - 1)*mean(tree(k)[i] for k in mix) >= gamma for i in range(n))",
        START,
        oracle("T"),
        update("T"),
    ],
    where=WHERE | {"target": "[B*mean(tree(k)[i] for k in mix) for i in range(n)]"},
    steps=[
        gradient_norm.at(S="sample((sigmoid(g[T][i]), y[i]) for i in range(n))"),
        above_residual.at(f="g[T]"),
        with_margin.at(f="target", m="gamma*B"),
        eq_175.at(f="g[t]", best="c[t]", each="t in range(T)"),
        rate.at(z="target"),
    ],
    title="With a margin and the step 2/(t + 2), the last iterate meets the bound, but for a floor",
    printed=r"\mathrm{smCE}^\sigma(g^{(T)}, S_{\mathrm{tr}}) \le e^{-\gamma B} + \frac{2B^2}{T + 2}",
    about=rf"""It adds a margin: some mixture of the trees, divided by $B$, has $(2y - 1)\phi \ge \gamma$ on the
    training set. It also changes the step size from $1/(t + 2)$ to $2/(t + 2)$.

    {THE_RUN}""",
)
