"""Gradient descent on a two-layer network from any start: the loss falls, so the weights stay near the start."""

from verify import Claim

from .cross_entropy import TRAINING_SET, above_residual, tangent
from .network_complexity import IN_THE_BALL, IS_LIPSCHITZ, LIPSCHITZ, short_input, unit_moves

SMOOTH = LIPSCHITZ | {"K2": "(0, oo)"}
IS_SMOOTH = "is_smooth(act, K2)"
# The scale c stands for m**(-beta).
NETWORK = SMOOTH | {"m": "integers [1, oo)", "a": "vector(m, [-1, 1])", "c": "(0, oo)"}
WEIGHTS = "vector(m, space)"
DATA = TRAINING_SET | {"x": "vector(n, space)"}
REGULAR = [IS_LIPSCHITZ, IS_SMOOTH, IN_THE_BALL]
NET = {"net(f, z)": "c*sum(a[r]*act(inner(f[r], z)) for r in range(m))", "M": "m*c**2*K1**2/4 + c*K2"}
APART = {"apart(f, g)": "sum(norm(g[r] - f[r])**2 for r in range(m))"}
LINEAR = {"linear(z)": "c*sum(a[r]*grad(act, inner(f[r], z))*inner(g[r] - f[r], z) for r in range(m))"}
TRAINING = (
    NET
    | APART
    | {
        "L(f)": "mean(softplus(net(f, x[i])) - y[i]*net(f, x[i]) for i in range(n))",
        "rho(f)": "mean(abs(y[i] - sigmoid(net(f, x[i]))) for i in range(n))",
        "slope(f, r)": "mean((sigmoid(net(f, x[i])) - y[i])*c*a[r]*grad(act, inner(f[r], x[i]))*x[i]"
        " for i in range(n))",
    }
)

square_of_sum = Claim(
    "square-of-sum",
    "sum(u[r] for r in range(m))**2 <= m*sum(bound[r] for r in range(m))",
    vars={"m": "integers [1, oo)", "u": "vector(m)", "bound": "vector(m)"},
    assume=["all(u[r]**2 <= bound[r] for r in range(m))"],
    steps=[
        "sum(u[r] for r in range(m))**2 <= m*sum(u[r]**2 for r in range(m))",
        "sum(u[r]**2 for r in range(m)) <= sum(bound[r] for r in range(m))",
    ],
    title="The square of a sum of m terms is at most m times the sum of their squares",
    scope="step",
)
squares = Claim("squares", "u**2 <= r**2", assume=["abs(u) <= r"], title="Squaring a bound", scope="step")
damped = Claim(
    "damped",
    "-r <= a*u <= r",
    vars={"a": "[-1, 1]"},
    assume=["-r <= u <= r"],
    title="A factor of size at most 1 keeps a bound",
    scope="step",
)
unit_remainder = Claim(
    "network-unit-remainder",
    "-K2*norm(q - p)**2/2 <= a*R <= K2*norm(q - p)**2/2",
    vars={"act": SMOOTH["act"], "K2": "(0, oo)", "a": "[-1, 1]"} | dict.fromkeys("pqz", "space"),
    assume=[IS_SMOOTH, "norm(z) <= 1"],
    where={"R": "act(inner(q, z)) - act(inner(p, z)) - grad(act, inner(p, z))*inner(q - p, z)"},
    steps=[
        "abs(R) <= K2*inner(q - p, z)**2/2",
        short_input.at(e="q - p"),
        squares.at(u="inner(q - p, z)", r="norm(q - p)"),
        "abs(R) <= K2*norm(q - p)**2/2",
        damped.at(u="R", r="K2*norm(q - p)**2/2"),
    ],
    title="A unit's output is linear in its weight, up to a square",
    scope="step",
)
A_MOVE = NETWORK | dict.fromkeys("fg", WEIGHTS)
logit_moves = Claim(
    "network-logit-moves",
    "(net(g, z) - net(f, z))**2 <= m*c**2*K1**2*apart(f, g)",
    vars={name: own for name, own in A_MOVE.items() if name != "K2"} | {"z": "space"},
    assume=[IS_LIPSCHITZ, "norm(z) <= 1"],
    where={"net(f, z)": NET["net(f, z)"], "change(r)": "a[r]*act(inner(g[r], z)) - a[r]*act(inner(f[r], z))"} | APART,
    steps=[
        unit_moves.at(a="a[r]", p="f[r]", q="g[r]", each="r in range(m)"),
        "all(abs(change(r)) <= K1*norm(g[r] - f[r]) for r in range(m))",
        squares.at(u="change(r)", r="K1*norm(g[r] - f[r])", each="r in range(m)"),
        "all(change(r)**2 <= K1**2*norm(g[r] - f[r])**2 for r in range(m))",
        square_of_sum.at(u="[change(r) for r in range(m)]", bound="[K1**2*norm(g[r] - f[r])**2 for r in range(m)]"),
    ],
    title="A logit is Lipschitz in the weights",
    scope="step",
)
logit_remainder = Claim(
    "network-logit-remainder",
    "-c*K2*apart(f, g)/2 <= net(g, z) - net(f, z) - linear(z) <= c*K2*apart(f, g)/2",
    vars=A_MOVE | {"z": "space"},
    assume=[IS_SMOOTH, "norm(z) <= 1"],
    where=NET
    | APART
    | LINEAR
    | {"R(r)": "act(inner(g[r], z)) - act(inner(f[r], z)) - grad(act, inner(f[r], z))*inner(g[r] - f[r], z)"},
    steps=[
        unit_remainder.at(a="a[r]", p="f[r]", q="g[r]", each="r in range(m)"),
        "-K2*apart(f, g)/2 <= sum(a[r]*R(r) for r in range(m)) <= K2*apart(f, g)/2",
    ],
    title="A logit is linear in the weights, up to a square",
    scope="step",
)
nearly_linear = Claim(
    "cross-entropy-nearly-linear",
    "softplus(b) - y*b <= softplus(a) - y*a + (sigmoid(a) - y)*d + A/8 + B",
    vars={"y": "integers [0, 1]"},
    assume=["(b - a)**2 <= A", "-B <= b - a - d <= B"],
    steps=[damped.at(a="sigmoid(a) - y", u="b - a - d", r="B"), tangent],
    title="The loss at one point, after a move of the logit that is nearly d",
    scope="step",
)
loss_is_smooth = Claim(
    "network-loss-is-smooth",
    "L(g) <= L(f) + sum(inner(u[r], g[r] - f[r]) for r in range(m)) + M*apart(f, g)/2",
    vars=A_MOVE | DATA | {"u": WEIGHTS},
    assume=[*REGULAR, "all(u[r] == slope(f, r) for r in range(m))"],
    where=TRAINING | LINEAR | {"along": "mean((sigmoid(net(f, x[i])) - y[i])*linear(x[i]) for i in range(n))"},
    steps=[
        "sum(inner(u[r], g[r] - f[r]) for r in range(m)) == sum(inner(slope(f, r), g[r] - f[r]) for r in range(m))",
        "along == sum(inner(slope(f, r), g[r] - f[r]) for r in range(m))",
        logit_moves.at(z="x[i]", each="i in range(n)"),
        logit_remainder.at(z="x[i]", each="i in range(n)"),
        nearly_linear.at(
            y="y[i]",
            a="net(f, x[i])",
            b="net(g, x[i])",
            d="linear(x[i])",
            A="m*c**2*K1**2*apart(f, g)",
            B="c*K2*apart(f, g)/2",
            each="i in range(n)",
        ),
        "L(g) <= L(f) + along + M*apart(f, g)/2",
    ],
    title="The loss is M-smooth in the weights",
    scope="step",
)
one_step = Claim(
    "descent-by-units",
    "after <= before - w*(1 - w*M/2)*sum(norm(u[r])**2 for r in range(m))",
    vars={"m": "integers [1, oo)"} | dict.fromkeys("fgu", WEIGHTS),
    assume=[
        "all(g[r] == f[r] - w*u[r] for r in range(m))",
        "after <= before + sum(inner(u[r], g[r] - f[r]) for r in range(m)) + M*apart(f, g)/2",
    ],
    where=APART,
    steps=[
        "sum(inner(u[r], g[r] - f[r]) for r in range(m)) == -w*sum(norm(u[r])**2 for r in range(m))",
        "apart(f, g) == w**2*sum(norm(u[r])**2 for r in range(m))",
    ],
    title="One step down the gradient of a smooth loss",
    scope="step",
)
sum_of_squares = Claim(
    "sum-of-squares",
    "sum(norm(u[r])**2 for r in range(m)) >= 0",
    vars={"m": "integers [1, oo)", "u": WEIGHTS},
    title="A sum of squared lengths is not negative",
    scope="step",
)
STEPS = {"w": "(0, oo)", "T": "integers [1, oo)"}
total_fall = Claim(
    "descent-total-fall",
    "w*sum(G[t] for t in range(T)) <= (1 + w*M)*first",
    vars=STEPS | {"M": "[0, oo)", "L": "sequence(reals)", "G": "sequence(reals)"},
    assume=[
        "w*M <= 1",
        "L[0] <= first",
        "L[T] >= 0",
        "all(G[t] >= 0 and L[t + 1] <= L[t] - w*(1 - w*M/2)*G[t] for t in range(T))",
    ],
    where={"total": "sum(G[t] for t in range(T))"},
    steps=[
        "total >= 0",
        "w*(1 - w*M/2)*total <= first",
        "w*total <= (1 + w*M)*w*(1 - w*M/2)*total",
    ],
    title="The falls of the loss add up to at most the first loss",
    scope="step",
)
# The weights at time t are theta[t], and the gradient there is u[t].
PATH = dict.fromkeys(("theta", "u"), f"sequence({WEIGHTS})")
RUN = NETWORK | DATA | STEPS | PATH
GRADIENT = {"G(t)": "sum(norm(u[t][r])**2 for r in range(m))"}
MOVES = "all(theta[t + 1][r] == theta[t][r] - w*u[t][r] for t in range(T) for r in range(m))"
DESCENDS = [
    *REGULAR,
    "w*M <= 1",
    "all(net(theta[0], x[i]) == 0 for i in range(n))",
    "all(u[t][r] == slope(theta[t], r) for t in range(T) for r in range(m))",
    MOVES,
]
TIMES = '"integers [0, oo)"'
gradients = Claim(
    "network-gradients",
    "w*sum(G(t) for t in range(T)) <= (1 + w*M)*log(2)",
    vars=RUN,
    assume=DESCENDS,
    where=TRAINING | GRADIENT,
    steps=[
        "L(theta[0]) == log(2)",
        above_residual.at(f="[net(theta[T], x[i]) for i in range(n)]"),
        sum_of_squares.at(u="u[t]", each="t in range(T)"),
        loss_is_smooth.at(f="theta[t]", g="theta[t + 1]", u="u[t]", each="t in range(T)"),
        one_step.at(
            f="theta[t]",
            g="theta[t + 1]",
            u="u[t]",
            before="L(theta[t])",
            after="L(theta[t + 1])",
            M="M",
            each="t in range(T)",
        ),
        total_fall.at(
            M="M", first="log(2)", L=f"function(L(theta[t]) for t in {TIMES})", G=f"function(G(t) for t in {TIMES})"
        ),
    ],
    title="From logits of 0, the squared gradients add up to at most (1 + wM) log 2 / w",
    scope="step",
)
path_length = Claim(
    "descent-path",
    "norm(g[t] - g[0])**2 <= w**2*T*sum(norm(u[j])**2 for j in range(T))",
    vars=STEPS | {"t": "integers [1, T]"} | dict.fromkeys("gu", "sequence(space)"),
    assume=["all(g[j + 1] == g[j] - w*u[j] for j in range(T))"],
    where={"total": "sum(u[j] for j in range(t))", "S(t)": "sum(norm(u[j])**2 for j in range(t))"},
    steps=[
        "sum(norm(u[j])**2 for j in range(t, T)) >= 0",
        "0 <= S(t) <= S(T)",
        "t*S(t) <= T*S(T)",
        "sum(norm(t*u[j] - total)**2 for j in range(t)) >= 0",
        "norm(total)**2 <= t*S(t)",
        "norm(total)**2 <= T*S(T)",
        "g[t] == g[0] - w*total",
    ],
    title="The squared distance from the start is at most T times the sum of the squared steps",
    scope="step",
)
paths = Claim(
    "descent-paths",
    "all(apart(theta[0], theta[t]) <= w*T*bound for t in range(T))",
    vars=STEPS | {"m": "integers [1, oo)", "bound": "[0, oo)"} | PATH,
    assume=[
        MOVES,
        "w*sum(sum(norm(u[t][r])**2 for r in range(m)) for t in range(T)) <= bound",
    ],
    where=APART | {"S(r)": "sum(norm(u[j][r])**2 for j in range(T))"},
    steps=[
        "w*sum(S(r) for r in range(m)) <= bound",
        path_length.at(
            g=f"function(theta[j][r] for j in {TIMES})",
            u=f"function(u[j][r] for j in {TIMES})",
            t="t",
            each=["t in range(1, T)", "r in range(m)"],
        ),
        "all(apart(theta[0], theta[t]) <= w**2*T*sum(S(r) for r in range(m)) for t in range(1, T))",
        "all(apart(theta[0], theta[t]) <= w*T*bound for t in range(1, T))",
    ],
    title="The same, added up over the units",
    scope="step",
)
stays_near = Claim(
    "network-stays-near",
    "all(apart(theta[0], theta[t]) <= 2*w*T*log(2) for t in range(T))",
    vars=RUN,
    assume=DESCENDS,
    where=TRAINING,
    steps=[
        gradients,
        "(1 + w*M)*log(2) <= 2*log(2)",
        paths.at(bound="2*log(2)"),
    ],
    title="The weights stay within √(2wT log 2) of the start",
    scope="step",
)

CLAIMS = [
    square_of_sum,
    squares,
    damped,
    unit_remainder,
    logit_moves,
    logit_remainder,
    nearly_linear,
    loss_is_smooth,
    one_step,
    sum_of_squares,
    total_fall,
    gradients,
    path_length,
    paths,
    stays_near,
]
