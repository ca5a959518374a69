"""A margin at the start survives training, and forces the residuals down: the repair of Theorem 6."""

from verify import Claim

from ..lemmas.samples import hoeffding_inequality
from ..lemmas.tails import union_bound
from .cross_entropy import TRAINING_SET
from .network_complexity import IN_THE_BALL, IS_LIPSCHITZ, short_input
from .network_descent import (
    APART,
    DATA,
    DESCENDS,
    GRADIENT,
    IS_SMOOTH,
    NETWORK,
    REGULAR,
    RUN,
    SMOOTH,
    STEPS,
    TIMES,
    TRAINING,
    WEIGHTS,
    damped,
    gradients,
    square_of_sum,
    squares,
    stays_near,
)

# The unit r has the direction d[r], of length at most 1. The margin is that of the linearised network along these.
UNITS = {"m": "integers [1, oo)", "d": WEIGHTS}
SHORT = "all(norm(d[r]) <= 1 for r in range(m))"
ALONG = {"along(f, z)": "mean(grad(act, inner(f[r], z))*inner(z, d[r]) for r in range(m))"}
GAMMA = {"gamma": "(0, oo)"}

unit_drift = Claim(
    "network-unit-drift",
    "(change*inner(z, d))**2 <= K2**2*norm(q - p)**2",
    vars={"act": SMOOTH["act"], "K2": "(0, oo)"} | dict.fromkeys("pqzd", "space"),
    assume=[IS_SMOOTH, "norm(z) <= 1", "norm(d) <= 1"],
    where={"change": "grad(act, inner(q, z)) - grad(act, inner(p, z))"},
    steps=[
        "abs(change) <= K2*abs(inner(q - p, z))",
        short_input.at(e="q - p"),
        "abs(change) <= K2*norm(q - p)",
        short_input.at(e="d"),
        damped.at(a="inner(z, d)", u="change", r="K2*norm(q - p)"),
        squares.at(u="change*inner(z, d)", r="K2*norm(q - p)"),
    ],
    title="A unit's share of the margin is Lipschitz in its weight",
    scope="step",
)
small_mean = Claim(
    "small-mean",
    "-b <= mean(u[r] for r in range(m)) <= b",
    vars={"m": "integers [1, oo)", "u": "vector(m)", "bound": "vector(m)", "b": "(0, oo)"},
    assume=["all(u[r]**2 <= bound[r] for r in range(m))", "sum(bound[r] for r in range(m)) <= m*b**2"],
    where={"total": "sum(u[r] for r in range(m))"},
    steps=[square_of_sum, "total**2 <= (m*b)**2", "-m*b <= total <= m*b"],
    title="A mean is at most the root of the mean square",
    scope="step",
)
margin_survives = Claim(
    "network-margin-survives",
    "(2*y - 1)*along(g, z) >= gamma/4",
    vars={"act": SMOOTH["act"], "K2": "(0, oo)", "y": "integers [0, 1]", "z": "space"}
    | UNITS
    | GAMMA
    | dict.fromkeys("fg", WEIGHTS),
    assume=[
        IS_SMOOTH,
        "norm(z) <= 1",
        SHORT,
        "K2**2*apart(f, g) <= m*gamma**2/16",
        "(2*y - 1)*along(f, z) >= gamma/2",
    ],
    where=ALONG | APART | {"drift(r)": "(grad(act, inner(g[r], z)) - grad(act, inner(f[r], z)))*inner(z, d[r])"},
    steps=[
        unit_drift.at(p="f[r]", q="g[r]", d="d[r]", each="r in range(m)"),
        small_mean.at(
            u="[drift(r) for r in range(m)]", bound="[K2**2*norm(g[r] - f[r])**2 for r in range(m)]", b="gamma/4"
        ),
        damped.at(a="2*y - 1", u="along(g, z) - along(f, z)", r="gamma/4"),
    ],
    title="Near the start, half of the margin is left",
    scope="step",
)
residual_correlates = Claim(
    "residual-correlates",
    "mean((y[i] - sigmoid(f[i]))*h[i] for i in range(n)) >= b*mean(abs(y[i] - sigmoid(f[i])) for i in range(n)) >= 0",
    vars=TRAINING_SET | {"f": "vector(n)", "h": "vector(n)", "b": "(0, oo)"},
    assume=["all((2*y[i] - 1)*h[i] >= b for i in range(n))"],
    steps=[
        "mean(abs(y[i] - sigmoid(f[i])) for i in range(n)) >= 0",
        "all((y[i] - sigmoid(f[i]))*h[i] >= b*abs(y[i] - sigmoid(f[i])) for i in range(n))",
    ],
    title="What has a margin correlates with the residuals",
    scope="step",
)
SIGNED = {"a": "vector(m, [-1, 1])"}
ARE_SIGNS = "all(a[r]**2 == 1 for r in range(m))"
below_length = Claim(
    "below-length",
    "b**2 <= norm(e)**2",
    vars={"e": "space"},
    assume=["-norm(e) <= b <= norm(e)"],
    steps=[squares.at(u="b", r="norm(e)")],
    title="Squaring a bound by a length",
    scope="step",
)
tested = Claim(
    "gradient-tested",
    "b**2 <= m*sum(norm(u[r])**2 for r in range(m))",
    vars=UNITS | SIGNED | {"u": WEIGHTS, "b": "[0, oo)"},
    assume=[SHORT, "b <= -sum(a[r]*inner(u[r], d[r]) for r in range(m))"],
    where={"term(r)": "a[r]*inner(u[r], d[r])"},
    steps=[
        short_input.at(e="u[r]", z="d[r]", each="r in range(m)"),
        damped.at(a="a[r]", u="inner(u[r], d[r])", r="norm(u[r])", each="r in range(m)"),
        below_length.at(b="term(r)", e="u[r]", each="r in range(m)"),
        square_of_sum.at(u="[term(r) for r in range(m)]", bound="[norm(u[r])**2 for r in range(m)]"),
        "b**2 <= sum(term(r) for r in range(m))**2",
    ],
    title="A gradient is at least as long as its product with a short direction",
    scope="step",
)
gradient_along = Claim(
    "network-gradient-along",
    "-sum(a[r]*inner(u[r], d[r]) for r in range(m))"
    " == c*m*mean(e[i]*mean(share(r, i) for r in range(m)) for i in range(n))",
    vars=UNITS
    | SIGNED
    | {"n": "integers [1, oo)", "x": "vector(n, space)", "u": WEIGHTS, "c": "reals"}
    | {"e": "vector(n)", "h": "vector(m, vector(n))"},
    assume=[ARE_SIGNS, "all(u[r] == -mean(e[i]*c*a[r]*h[r][i]*x[i] for i in range(n)) for r in range(m))"],
    where={"share(r, i)": "h[r][i]*inner(x[i], d[r])", "own(r)": "mean(e[i]*share(r, i) for i in range(n))"},
    steps=[
        "all(-a[r]*inner(u[r], d[r]) == c*a[r]**2*own(r) for r in range(m))",
        "all(-a[r]*inner(u[r], d[r]) == c*own(r) for r in range(m))",
        "-sum(a[r]*inner(u[r], d[r]) for r in range(m)) == c*sum(own(r) for r in range(m))",
        "sum(own(r) for r in range(m)) == m*mean(own(r) for r in range(m))",
        "mean(own(r) for r in range(m)) == mean(e[i]*mean(share(r, i) for r in range(m)) for i in range(n))",
    ],
    title="The gradient's product with the signed directions, point by point",
    scope="step",
)
gradient_is_large = Claim(
    "network-gradient-is-large",
    "m*c**2*gamma**2*rho(f)**2/16 <= sum(norm(u[r])**2 for r in range(m))",
    vars=NETWORK | DATA | UNITS | GAMMA | dict.fromkeys("fu", WEIGHTS),
    assume=[
        IS_SMOOTH,
        SHORT,
        ARE_SIGNS,
        "all(u[r] == slope(f, r) for r in range(m))",
        "all((2*y[i] - 1)*along(f, x[i]) >= gamma/4 for i in range(n))",
    ],
    where=TRAINING | ALONG | {"fit": "mean((y[i] - sigmoid(net(f, x[i])))*along(f, x[i]) for i in range(n))"},
    steps=[
        residual_correlates.at(
            f="[net(f, x[i]) for i in range(n)]", h="[along(f, x[i]) for i in range(n)]", b="gamma/4"
        ),
        gradient_along.at(
            e="[y[i] - sigmoid(net(f, x[i])) for i in range(n)]",
            h="[[grad(act, inner(f[r], x[i])) for i in range(n)] for r in range(m)]",
        ),
        "0 <= c*m*gamma*rho(f)/4 <= -sum(a[r]*inner(u[r], d[r]) for r in range(m))",
        tested.at(b="c*m*gamma*rho(f)/4"),
    ],
    title="With a margin, large residuals make a large gradient",
    scope="step",
)
rate = Claim(
    "network-rate",
    "mean(R[t]**2 for t in range(T)) <= 16*B/(k*w*T)",
    vars=STEPS | {"k": "(0, oo)", "R": "sequence(reals)", "G": "sequence(reals)"},
    assume=["all(k*R[t]**2/16 <= G[t] for t in range(T))", "w*sum(G[t] for t in range(T)) <= B"],
    where={"total": "sum(R[t]**2 for t in range(T))"},
    steps=[
        "k*total/16 <= sum(G[t] for t in range(T))",
        "k*w*total <= 16*B",
        "k*w*T*mean(R[t]**2 for t in range(T)) <= 16*B",
    ],
    title="Gradients that bound the residuals, and have a bounded sum, give a rate",
    scope="step",
)
FEW_STEPS = "T <= m*gamma**2/(32*w*K2**2*log(2))"
few_steps = Claim(
    "network-few-steps",
    "K2**2*A <= m*gamma**2/16",
    vars=dict.fromkeys(("K2", "w", "T", "m", "gamma"), "(0, oo)"),
    assume=[FEW_STEPS, "A <= 2*w*T*log(2)"],
    steps=["32*w*K2**2*log(2)*T <= m*gamma**2"],
    title="The limit on the number of steps keeps the weights near enough",
    scope="step",
)
RATE = "16*(1 + w*M)*log(2)/(m*c**2*gamma**2*w*T)"
from_a_good_start = Claim(
    "network-good-start",
    f"mean(rho(theta[t])**2 for t in range(T)) <= {RATE}",
    vars=RUN | UNITS | GAMMA,
    assume=[
        *DESCENDS,
        SHORT,
        ARE_SIGNS,
        FEW_STEPS,
        "all((2*y[i] - 1)*along(theta[0], x[i]) >= gamma/2 for i in range(n))",
    ],
    where=TRAINING | ALONG | GRADIENT,
    steps=[
        stays_near,
        few_steps.at(A="apart(theta[0], theta[t])", each="t in range(T)"),
        "all(K2**2*apart(theta[0], theta[t]) <= m*gamma**2/16 for t in range(T))",
        margin_survives.at(f="theta[0]", g="theta[t]", y="y[i]", z="x[i]", each=["t in range(T)", "i in range(n)"]),
        "all((2*y[i] - 1)*along(theta[t], x[i]) >= gamma/4 for t in range(T) for i in range(n))",
        gradient_is_large.at(f="theta[t]", u="u[t]", each="t in range(T)"),
        gradients,
        rate.at(
            k="m*c**2*gamma**2",
            B="(1 + w*M)*log(2)",
            R=f"function(rho(theta[t]) for t in {TIMES})",
            G=f"function(G(t) for t in {TIMES})",
        ),
    ],
    title="From a start with half the margin, the mean squared residual falls like 1/T",
    scope="step",
)

# The second half of the units starts as a copy of the first, with the opposite sign.
HALVES = {"half": "integers [1, oo)"}
SYMMETRIC = {"m": "2*half", "a(r)": "1 if r < half else -1"}
THE_SIGNS = {"m": "m", "a": "[a(r) for r in range(m)]"}
symmetric_start = Claim(
    "network-symmetric-start",
    "sum(a(r)*h(f[r]) for r in range(m)) == 0"
    " and mean(h(f[r]) for r in range(m)) == mean(h(W[r]) for r in range(half))",
    vars=HALVES | {"f": "vector(2*half, space)", "W": "vector(half, space)", "h": "function(space, reals)"},
    assume=["all(f[r] == W[r] and f[half + r] == W[r] for r in range(half))"],
    where=SYMMETRIC | {"total": "sum(h(W[r]) for r in range(half))"},
    steps=[
        "sum(a(r)*h(f[r]) for r in range(half)) == total",
        "sum(a(r)*h(f[r]) for r in range(half, m)) == -total",
        "sum(a(r)*h(f[r]) for r in range(m))"
        " == sum(a(r)*h(f[r]) for r in range(half)) + sum(a(r)*h(f[r]) for r in range(half, m))",
        "sum(h(f[r]) for r in range(half)) == total",
        "sum(h(f[r]) for r in range(half, m)) == total",
        "sum(h(f[r]) for r in range(m)) == sum(h(f[r]) for r in range(half)) + sum(h(f[r]) for r in range(half, m))",
        "sum(h(f[r]) for r in range(m)) == 2*total",
    ],
    title="At the symmetric start the signed units cancel, and the two halves have one mean",
    scope="step",
)
STEP_LIMIT = "w*(m**(1 - 2*beta)*K1**2/4 + m**(-beta)*K2) <= 1"
BOUND = {"Q": "16*log(2)/(gamma**2*T)*(m**(2*beta - 1)/w + K1**2/4 + K2*m**(beta - 1))"}
SCALED = {"c": "m**(-beta)", "M": TRAINING["M"]}
scale = Claim(
    "network-scale",
    f"c > 0 and w*M <= 1 and {RATE} == Q",
    vars=dict.fromkeys(("m", "K1", "K2", "gamma", "w", "T"), "(0, oo)") | {"beta": "[0, 1)"},
    assume=[STEP_LIMIT],
    where=SCALED | BOUND,
    steps=["m**(1 - 2*beta) == m*c**2", "m**(2*beta - 1) == 1/(m*c**2)", "m**(beta - 1) == 1/(m*c)"],
    title="The constants, with the scale written as a power of the width",
    scope="step",
)
SETTING = SMOOTH | {"v": "function(space, space)"} | GAMMA | {"beta": "[0, 1)"} | HALVES | STEPS
UNIT_DIRECTIONS = 'all(norm(v(p)) <= 1 for p in "space")'
SHARE = {"share(p, z)": "grad(act, inner(p, z))*inner(z, v(p))"}
NET = {"net(f, z)": "m**(-beta)*sum(a(r)*act(inner(f[r], z)) for r in range(m))"}
WHERE = (
    SYMMETRIC
    | NET
    | BOUND
    | {
        "slope(f, r)": "mean((sigmoid(net(f, x[i])) - y[i])*m**(-beta)*a(r)*grad(act, inner(f[r], x[i]))*x[i]"
        " for i in range(n))",
        "rho(f)": TRAINING["rho(f)"],
    }
)
TANGENT = {"tangent(z)": "mean(grad(act, inner(p, z))*inner(z, v(p)) for p in mu)"}
A_RUN = {"W": "vector(half, space)", "theta": "sequence(vector(2*half, space))"}
STARTS = "all(theta[0][r] == W[r] and theta[0][half + r] == W[r] for r in range(half))"
TRAINS = "all(theta[t + 1][r] == theta[t][r] - w*slope(theta[t], r) for t in range(T) for r in range(m))"
THE_RUN = THE_SIGNS | {"c": "m**(-beta)", "u": f"function([slope(theta[t], r) for r in range(m)] for t in {TIMES})"}
logits_vanish = symmetric_start.at(
    f="theta[0]", h='function(act(inner(p, x[i])) for p in "space")', each="i in range(n)"
)
START_MARGIN = {"margin(W, i)": "(2*y[i] - 1)*mean(share(W[r], x[i]) for r in range(half))"}
symmetric_run = Claim(
    "network-symmetric-run",
    "mean(rho(theta[t])**2 for t in range(T)) <= Q",
    vars=SETTING | DATA | A_RUN,
    assume=[
        *REGULAR,
        UNIT_DIRECTIONS,
        STEP_LIMIT,
        FEW_STEPS,
        STARTS,
        TRAINS,
        "all(margin(W, i) >= gamma/2 for i in range(n))",
    ],
    where=WHERE | SHARE | START_MARGIN,
    steps=[
        "all(-1 <= a(r) <= 1 and a(r)**2 == 1 for r in range(m))",
        symmetric_start.at(f="theta[0]", h='function(share(p, x[i]) for p in "space")', each="i in range(n)"),
        "all((2*y[i] - 1)*mean(share(theta[0][r], x[i]) for r in range(m)) >= gamma/2 for i in range(n))",
        logits_vanish,
        "all(net(theta[0], x[i]) == 0 for i in range(n))",
        scale.at(m="m"),
        from_a_good_start.at(**THE_RUN, d="[v(theta[0][r]) for r in range(m)]"),
    ],
    title="The bound holds for each symmetric start that has half the margin",
    scope="step",
)

CONFIDENCE = {"n": "integers [1, oo)", "delta": "(0, 1)"}
DRAWS = {"X": "set", "D": "distribution(X)", "K1": "(0, oo)"} | HALVES | GAMMA | CONFIDENCE
WIDE = "m >= 16*K1**2*log(n/delta)/gamma**2"
tail = Claim(
    "network-width",
    "exp(-e) <= delta/n",
    vars={"n": "[1, oo)", "delta": "(0, 1)"},
    assume=["e >= log(n/delta)"],
    title="An exponent that leaves each of n events the chance δ/n",
    scope="step",
)
one_input = Claim(
    "network-one-input",
    "chance(average(W) < gamma/2 for W in iid(D, half)) <= delta/n",
    vars=DRAWS | {"Z": "function(X, [-K1, K1])"},
    assume=[WIDE, "mean(Z(p) for p in D) >= gamma"],
    where={"m": "2*half", "average(W)": "mean(Z(W[r]) for r in range(half))", "e": "2*half*(gamma/2)**2/(2*K1)**2"},
    steps=[
        "e >= log(n/delta)",
        tail.at(e="e"),
        hoeffding_inequality.at(n="half", low="-K1", high="K1", Z="function(-Z(p) for p in X)", a="gamma/2"),
        "chance(average(W) < gamma/2 for W in iid(D, half))"
        " <= chance(-average(W) >= -mean(Z(p) for p in D) + gamma/2 for W in iid(D, half))",
    ],
    title="A wide start seldom loses half the margin at one input",
    scope="step",
)
all_inputs = Claim(
    "network-all-inputs",
    "chance(any(average(W, i) < gamma/2 for i in range(n)) for W in iid(D, half)) <= delta",
    vars=DRAWS | {"Z": "function(range(n), function(X, [-K1, K1]))"},
    assume=[WIDE, "all(mean(Z(i)(p) for p in D) >= gamma for i in range(n))"],
    where={"m": "2*half", "average(W, i)": "mean(Z(i)(W[r]) for r in range(half))"},
    steps=[
        one_input.at(Z="Z(i)", each="i in range(n)"),
        "sum(chance(average(W, i) < gamma/2 for W in iid(D, half)) for i in range(n)) <= n*(delta/n)",
        union_bound.at(
            W="vector(half, X)",
            P="iid(D, half)",
            K="n",
            Z='function(function(gamma/2 - average(W, i) for W in "vector(half, X)") for i in range(n))',
        ),
    ],
    title="Or at any of the n inputs",
    scope="step",
)
share_is_bounded = Claim(
    "network-share-is-bounded",
    "-K1 <= (2*y - 1)*grad(act, inner(p, z))*inner(z, d) <= K1",
    vars=SMOOTH | {"y": "integers [0, 1]"} | dict.fromkeys("pzd", "space"),
    assume=[IS_LIPSCHITZ, IS_SMOOTH, "norm(z) <= 1", "norm(d) <= 1"],
    steps=[
        "abs(grad(act, inner(p, z))) <= K1",
        short_input.at(e="d"),
        damped.at(a="inner(z, d)", u="grad(act, inner(p, z))", r="K1"),
        damped.at(a="2*y - 1", u="grad(act, inner(p, z))*inner(z, d)", r="K1"),
    ],
    title="A unit's share of the margin is at most K₁ in size",
    scope="step",
)
SLOW = f'any({STARTS} and {TRAINS} and mean(rho(theta[t])**2 for t in range(T)) > Q for theta in "{A_RUN["theta"]}")'
NARROW = "any(margin(W, i) < gamma/2 for i in range(n))"
EXAMPLE = (
    {"act": {"of": "u", "is": "u"}, "mu": [[["0"], "1"]], "v": {"constant": ["1"]}}
    | dict.fromkeys(("K1", "K2", "gamma", "half", "T", "n"), "1")
    | {"beta": "0", "w": "1/20", "delta": "9/10"}
)
theorem_6_repair = Claim(
    "theorem-6-repair",
    f"chance({SLOW} for W in iid(mu, half)) <= delta",
    vars=SETTING | {"mu": "distribution(space)"} | CONFIDENCE | DATA,
    assume=[
        IS_LIPSCHITZ,
        IS_SMOOTH,
        UNIT_DIRECTIONS,
        IN_THE_BALL,
        "all((2*y[i] - 1)*tangent(x[i]) >= gamma for i in range(n))",
        STEP_LIMIT,
        FEW_STEPS,
        WIDE,
    ],
    where=WHERE | TANGENT | SHARE | START_MARGIN,
    steps=[
        share_is_bounded.at(y="y[i]", z="x[i]", p="p", d="v(p)", each=["i in range(n)", 'p in "space"']),
        all_inputs.at(
            X="space", D="mu", Z='function(function((2*y[i] - 1)*share(p, x[i]) for p in "space") for i in range(n))'
        ),
        symmetric_run,
        f"all(implies({SLOW}, {NARROW}) for W in iid(mu, half))",
        f"chance({SLOW} for W in iid(mu, half)) <= chance({NARROW} for W in iid(mu, half))",
    ],
    title="With another constant and a smaller step, the printed rate holds",
    printed=r"\frac1T \sum_{t<T} \lVert \nabla_g \ell(g_{\theta^{(t)}}) \rVert_{L_1(S_n)}^2 \le"
    r" \frac{16 \log 2}{\gamma^2 T} \left(\frac{m^{2\beta - 1}}w + \frac{K_1^2}4 + K_2 m^{\beta - 1}\right)",
    about=r"It holds with probability $1 - \delta$ over the start $W$, which both halves of the units share.",
    hints={"example": EXAMPLE | {"x": [["1"]], "y": ["1"]}},
)

CLAIMS = [
    unit_drift,
    small_mean,
    margin_survives,
    residual_correlates,
    below_length,
    tested,
    gradient_along,
    gradient_is_large,
    rate,
    few_steps,
    from_a_good_start,
    symmetric_start,
    scale,
    symmetric_run,
    tail,
    one_input,
    all_inputs,
    share_is_bounded,
    theorem_6_repair,
]
