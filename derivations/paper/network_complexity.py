"""The Rademacher complexity of the two-layer networks near a given one: the repair of Theorem 7."""

from verify import Claim, textbook

INPUTS = {"n": "integers [1, oo)", "x": "vector(n, space)"}
IN_THE_BALL = "all(norm(x[i]) <= 1 for i in range(n))"
LIPSCHITZ = {"act": "function(reals, reals)", "K1": "(0, oo)"}
IS_LIPSCHITZ = "is_lipschitz(act, K1)"

rescaled = Claim(
    "sum-to-average",
    "B <= 1/n",
    vars={"n": "[1, oo)"},
    assume=["A == n**2*B", "A <= n"],
    title="From the square of a sum to that of an average",
    scope="step",
)
signed_average = Claim(
    "signed-average",
    "mean(norm(mean(s[i]*x[i] for i in range(n)))**2 for s in signs(n)) <= 1/n",
    vars=INPUTS,
    assume=[IN_THE_BALL],
    where={"total(s)": "sum(s[i]*x[i] for i in range(n))", "average(s)": "mean(s[i]*x[i] for i in range(n))"},
    steps=[
        "all(total(s) == n*average(s) for s in signs(n))",
        "all(norm(total(s))**2 == n**2*norm(average(s))**2 for s in signs(n))",
        "mean(norm(total(s))**2 for s in signs(n)) == n**2*mean(norm(average(s))**2 for s in signs(n))",
        "all(norm(x[i])**2 <= 1 for i in range(n))",
        "sum(norm(x[i])**2 for i in range(n)) <= n",
        textbook.orthogonal_signs.at(u="x"),
        "mean(norm(total(s))**2 for s in signs(n)) <= n",
        rescaled.at(A="mean(norm(total(s))**2 for s in signs(n))", B="mean(norm(average(s))**2 for s in signs(n))"),
    ],
    title="An average of n short vectors with random signs has a mean square of at most 1/n",
    scope="step",
)
short_input = Claim(
    "short-input",
    "abs(inner(e, z)) <= norm(e)",
    vars={"e": "space", "z": "space"},
    assume=["norm(z) <= 1"],
    steps=["abs(inner(e, z)) <= norm(e)*norm(z)"],
    title="An input in the unit ball shortens a weight",
    scope="step",
)
penalised_product = Claim(
    "penalised-product",
    "K*inner(e, u) - lam*norm(e)**2 <= K**2/(4*lam)*norm(u)**2",
    vars={"e": "space", "u": "space", "K": "reals", "lam": "(0, oo)"},
    steps=["norm(K*u - 2*lam*e)**2 >= 0"],
    title="Completing the square",
    scope="step",
)

# The member k of a class moves a unit by e(k). That changes its input at x[i] by a(k)[i], and its output is b(k)[i].
CLASS = INPUTS | {"Theta": "set", "M": "reals"}
VALUES = "function(Theta, vector(n, [-M, M]))"
FIT = {"fit(k, s)": "mean(s[i]*scale*sum(b(r)(k)[i] for r in range(m)) for i in range(n))"}
one_unit = Claim(
    "network-one-unit",
    "mean(sup(mean(s[i]*b(k)[i] for i in range(n)) + c(k) for k in Theta) for s in signs(n)) <= K**2/(4*lam*n)",
    vars=CLASS
    | {"K": "(0, oo)", "lam": "(0, oo)", "e": "function(Theta, space)"}
    | {"a": VALUES, "b": VALUES, "c": "function(Theta, [-M, M])"},
    assume=[
        IN_THE_BALL,
        "all(a(k)[i] == inner(e(k), x[i]) for k in Theta for i in range(n))",
        "all(c(k) <= -lam*norm(e(k))**2 for k in Theta)",
        "all(b(k)[i] - b(l)[i] <= K*abs(a(k)[i] - a(l)[i]) for k in Theta for l in Theta for i in range(n))",
    ],
    where={
        "average(s)": "mean(s[i]*x[i] for i in range(n))",
        "linear(k, s)": "K*mean(s[i]*a(k)[i] for i in range(n)) + c(k)",
        "square": "mean(norm(average(s))**2 for s in signs(n))",
    },
    steps=[
        "all(mean(s[i]*a(k)[i] for i in range(n)) == inner(e(k), average(s)) for k in Theta for s in signs(n))",
        penalised_product.at(e="e(k)", u="average(s)", each=["k in Theta", "s in signs(n)"]),
        "all(linear(k, s) <= K**2/(4*lam)*norm(average(s))**2 for k in Theta for s in signs(n))",
        "mean(sup(linear(k, s) for k in Theta) for s in signs(n)) <= K**2/(4*lam)*square",
        signed_average,
        "K**2/(4*lam)*square <= K**2/(4*lam*n)",
        textbook.contraction,
    ],
    title="The complexity of one unit, less a penalty on its move",
    scope="step",
)
unit_by_unit = Claim(
    "network-unit-by-unit",
    "mean(sup(fit(k, s) for k in Theta) for s in signs(n)) <= scale*(C + m*R)",
    vars={"n": "integers [1, oo)", "m": "integers [1, oo)", "Theta": "set", "scale": "(0, oo)"}
    | dict.fromkeys("MCR", "reals")
    | {"b": f"function(range(m), {VALUES})", "c": "function(range(m), function(Theta, [-M, M]))"},
    assume=[
        "all(sum(c(r)(k) for r in range(m)) >= -C for k in Theta)",
        "all(mean(best(r, s) for s in signs(n)) <= R for r in range(m))",
    ],
    where={
        "own(r, k, s)": "mean(s[i]*b(r)(k)[i] for i in range(n))",
        "best(r, s)": "sup(own(r, k, s) + c(r)(k) for k in Theta)",
        "total(s)": "sum(best(r, s) for r in range(m))",
    }
    | FIT,
    steps=[
        "all(sum(own(r, k, s) + c(r)(k) for r in range(m)) <= total(s) for k in Theta for s in signs(n))",
        "all(fit(k, s) == scale*sum(own(r, k, s) for r in range(m)) for k in Theta for s in signs(n))",
        "all(fit(k, s) <= scale*(C + total(s)) for k in Theta for s in signs(n))",
        "mean(sup(fit(k, s) for k in Theta) for s in signs(n)) <= scale*(C + mean(total(s) for s in signs(n)))",
        "sum(mean(best(r, s) for s in signs(n)) for r in range(m)) <= m*R",
        "mean(total(s) for s in signs(n)) <= m*R",
    ],
    title="With a penalty in place of a joint constraint, each unit is chosen by itself",
    scope="step",
)
one_term = Claim(
    "term-below-sum",
    "all(u[r] <= sum(u[j] for j in range(m)) for r in range(m))",
    vars={"m": "integers [1, oo)", "u": "vector(m, [0, oo))"},
    title="A sum of non-negative terms is at least each of them",
    scope="step",
)
each_move = Claim(
    "network-each-move",
    "all(norm(e[r]) <= Delta for r in range(m))",
    vars={"m": "integers [1, oo)", "e": "vector(m, space)", "Delta": "(0, oo)"},
    assume=["sum(norm(e[r])**2 for r in range(m)) <= Delta**2"],
    steps=[
        one_term.at(u="[norm(e[j])**2 for j in range(m)]"),
        "all(norm(e[r])**2 <= Delta**2 for r in range(m))",
    ],
    title="No unit moves further than the network",
    scope="step",
)
all_units = Claim(
    "network-all-units",
    "mean(sup(fit(k, s) for k in Theta) for s in signs(n)) <= scale*(lam*Delta**2 + m*K**2/(4*lam*n))",
    vars=CLASS
    | {"m": "integers [1, oo)", "e": "function(range(m), function(Theta, space))", "b": f"function(range(m), {VALUES})"}
    | dict.fromkeys(("K", "lam", "Delta", "scale"), "(0, oo)"),
    assume=[
        IN_THE_BALL,
        "all(sum(norm(e(r)(k))**2 for r in range(m)) <= Delta**2 for k in Theta)",
        "all(b(r)(k)[i] - b(r)(l)[i] <= K*abs(inner(e(r)(k) - e(r)(l), x[i]))"
        " for r in range(m) for k in Theta for l in Theta for i in range(n))",
    ],
    where=FIT
    | {"bound": "abs(M) + Delta + lam*Delta**2", "penalty(r)": "function(-lam*norm(e(r)(k))**2 for k in Theta)"},
    steps=[
        each_move.at(e="[e(r)(k) for r in range(m)]", each="k in Theta"),
        short_input.at(e="e(r)(k)", z="x[i]", each=["r in range(m)", "k in Theta", "i in range(n)"]),
        "all(abs(inner(e(r)(k), x[i])) <= Delta for r in range(m) for k in Theta for i in range(n))",
        "all(0 <= lam*norm(e(r)(k))**2 <= lam*Delta**2 for r in range(m) for k in Theta)",
        "all(-bound <= b(r)(k)[i] <= bound for r in range(m) for k in Theta for i in range(n))",
        "all(-bound <= inner(e(r)(k), x[i]) <= bound for r in range(m) for k in Theta for i in range(n))",
        "all(-bound <= penalty(r)(k) <= bound for r in range(m) for k in Theta)",
        "all(sum(penalty(r)(k) for r in range(m)) >= -lam*Delta**2 for k in Theta)",
        one_unit.at(
            M="bound",
            e="e(r)",
            a="function([inner(e(r)(k), x[i]) for i in range(n)] for k in Theta)",
            b="b(r)",
            c="penalty(r)",
            each="r in range(m)",
        ),
        unit_by_unit.at(M="bound", C="lam*Delta**2", R="K**2/(4*lam*n)", c="function(penalty(r) for r in range(m))"),
    ],
    title="The complexity of m units whose moves are jointly bounded, for any weight of the penalty",
    scope="step",
)
unit_moves = Claim(
    "network-unit-moves",
    "abs(a*act(inner(q, z)) - a*act(inner(p, z))) <= K1*abs(inner(q - p, z)) <= K1*norm(q - p)",
    vars=LIPSCHITZ | {"a": "[-1, 1]"} | dict.fromkeys("pqz", "space"),
    assume=[IS_LIPSCHITZ, "norm(z) <= 1"],
    where={"change": "act(inner(q, z)) - act(inner(p, z))"},
    steps=[short_input.at(e="q - p"), "abs(change) <= K1*abs(inner(q - p, z))", "abs(a*change) <= abs(change)"],
    title="A unit's output is Lipschitz in its weight",
    scope="step",
)

NETWORK = LIPSCHITZ | {"m": "integers [1, oo)", "a": "vector(m, [-1, 1])"}
BALL = {"theta0": "vector(m, space)", "Delta": "(0, oo)"}
UNIT_BOUND = {"B": "abs(act(0)) + K1*(Delta + sum(norm(theta0[j]) for j in range(m)))"}
unit_is_bounded = Claim(
    "network-unit-is-bounded",
    "all(abs(act(inner(f[r], z))) <= B and -B <= a[r]*act(inner(f[r], z)) <= B for r in range(m))",
    vars=NETWORK | BALL | {"f": "vector(m, space)", "z": "space"},
    assume=[IS_LIPSCHITZ, "norm(z) <= 1", "sum(norm(f[r] - theta0[r])**2 for r in range(m)) <= Delta**2"],
    where=UNIT_BOUND | {"reach": "Delta + sum(norm(theta0[j]) for j in range(m))"},
    steps=[
        each_move.at(e="[f[r] - theta0[r] for r in range(m)]"),
        one_term.at(u="[norm(theta0[j]) for j in range(m)]"),
        "all(norm(f[r]) <= reach for r in range(m))",
        "all(K1*norm(f[r]) <= K1*reach for r in range(m))",
        unit_moves.at(a="1", p="0", q="f[r]", each="r in range(m)"),
        "all(abs(act(inner(f[r], z))) <= B for r in range(m))",
        "all(abs(a[r]*act(inner(f[r], z))) <= abs(act(inner(f[r], z))) for r in range(m))",
    ],
    title="In a ball of networks, the units' outputs are bounded",
    scope="step",
)
PENALTY = {"lam": "K1*sqrt(m)/(2*Delta*sqrt(n))"}
best_penalty = Claim(
    "network-best-penalty",
    "m**(-beta)*(lam*Delta**2 + m*K1**2/(4*lam*n)) == K1*m**(1/2 - beta)*Delta/sqrt(n)",
    vars={"m": "[1, oo)", "n": "[1, oo)", "K1": "(0, oo)", "Delta": "(0, oo)", "beta": "[0, 1)"},
    where=PENALTY,
    steps=["lam*Delta**2 + m*K1**2/(4*lam*n) == K1*sqrt(m)*Delta/sqrt(n)", "m**(1/2 - beta) == m**(-beta)*sqrt(m)"],
    title="The best weight of the penalty",
    scope="step",
)
NET = {"net(f, z)": "m**(-beta)*sum(a[r]*act(inner(f[r], z)) for r in range(m))"}
COMPLEXITY = "K1*m**(1/2 - beta)*Delta/sqrt(n)"
near_networks = Claim(
    "network-complexity",
    f"mean(sup(mean(s[i]*net(theta(k), x[i]) for i in range(n)) for k in Theta) for s in signs(n)) <= {COMPLEXITY}",
    vars=NETWORK | INPUTS | BALL | {"beta": "[0, 1)", "Theta": "set", "theta": "function(Theta, vector(m, space))"},
    assume=[
        IS_LIPSCHITZ,
        IN_THE_BALL,
        "all(sum(norm(theta(k)[r] - theta0[r])**2 for r in range(m)) <= Delta**2 for k in Theta)",
    ],
    where=NET | UNIT_BOUND | PENALTY | {"unit(r, k, i)": "a[r]*act(inner(theta(k)[r], x[i]))"},
    steps=[
        unit_is_bounded.at(f="theta(k)", z="x[i]", each=["k in Theta", "i in range(n)"]),
        unit_moves.at(
            a="a[r]",
            p="theta(l)[r]",
            q="theta(k)[r]",
            z="x[i]",
            each=["r in range(m)", "k in Theta", "l in Theta", "i in range(n)"],
        ),
        all_units.at(
            M="B",
            K="K1",
            lam="lam",
            scale="m**(-beta)",
            e="function(function(theta(k)[r] - theta0[r] for k in Theta) for r in range(m))",
            b="function(function([unit(r, k, i) for i in range(n)] for k in Theta) for r in range(m))",
        ),
        best_penalty,
    ],
    title="The complexity of any family of networks within Δ of one network",
    scope="step",
)
theorem_7_repair = Claim(
    "theorem-7-repair",
    f"mean(sup(mean(s[i]*net(f, x[i]) for i in range(n)) for f in F) for s in signs(n)) <= {COMPLEXITY}",
    vars=NETWORK | INPUTS | BALL | {"beta": "[0, 1)", "F": "subset(vector(m, space))"},
    assume=[
        IS_LIPSCHITZ,
        IN_THE_BALL,
        "all(sum(norm(f[r] - theta0[r])**2 for r in range(m)) <= Delta**2 for f in F)",
    ],
    where=NET,
    steps=[
        unit_is_bounded.at(f="f", z="x[i]", each=["f in F", "i in range(n)"]),
        near_networks.at(Theta="F", theta="function(f for f in F)"),
    ],
    title="The complexity has no dimension and no logarithm, for any Lipschitz activation",
    printed=r"\hat{\mathfrak R}_S(\{g_\theta : \lVert \theta - \theta^{(0)} \rVert \le \Delta\}) \le"
    r" \frac{K_1 m^{1/2 - \beta} \Delta}{\sqrt n}",
    about=r"$F$ is any set of networks within $\Delta$ of $\theta^{(0)}$, and act is the activation.",
)

CLAIMS = [
    rescaled,
    signed_average,
    short_input,
    penalised_product,
    one_unit,
    unit_by_unit,
    one_term,
    each_move,
    all_units,
    unit_moves,
    unit_is_bounded,
    best_penalty,
    near_networks,
    theorem_7_repair,
]
