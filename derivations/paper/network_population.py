"""The best iterate of a two-layer network on the distribution: the repair of Theorem 8."""

from verify import Claim

from ..lemmas.samples import DRAWS, almost_every_sample
from ..lemmas.tails import below_root
from .generalisation import generalises
from .network_complexity import BALL, IN_THE_BALL, IS_LIPSCHITZ, NETWORK, UNIT_BOUND, near_networks, unit_is_bounded
from .network_complexity import NET as ANY_NET
from .network_descent import APART, DATA, IS_SMOOTH, SMOOTH, STEPS, stays_near
from .network_training import (
    A_RUN,
    BOUND,
    CONFIDENCE,
    EXAMPLE,
    FEW_STEPS,
    GAMMA,
    HALVES,
    NET,
    SETTING,
    STARTS,
    STEP_LIMIT,
    SYMMETRIC,
    TANGENT,
    THE_RUN,
    THE_SIGNS,
    TRAINS,
    UNIT_DIRECTIONS,
    WHERE,
    WIDE,
    logits_vanish,
    scale,
    theorem_6_repair,
)

POPULATION = {"X": "set", "D": "distribution(X, integers [0, 1])", "point": "function(X, space)"}
SHORT_POINTS = "all(norm(point(x)) <= 1 for x in X)"
ERRORS = {
    "rho(f, S)": "mean(abs(y - sigmoid(net(f, point(x)))) for x, y in S)",
    "rows(f)": "sample((sigmoid(net(f, point(x))), y) for x, y in D)",
    "error(f)": "chance((2*y - 1)*net(f, point(x)) <= 0 for x, y in D)",
    "worst(f)": "max(smce(rows(f)), dual_smce(rows(f)), error(f)/2,"
    " mean(abs(y - sigmoid(net(f, point(x)))) for x, y in D))",
}
LABELLED = "pair(X, integers [0, 1])"
SAMPLES = f"vector(n, {LABELLED})"
INPUTS = "[point(S[i][0]) for i in range(n)]"
THE_SAMPLE = {"x": INPUTS, "y": "[S[i][1] for i in range(n)]"}
# The reach of a ball is its squared radius.
A_BALL = POPULATION | NETWORK | CONFIDENCE | {"beta": "[0, 1)", "theta0": BALL["theta0"], "reach": "(0, oo)"}
GAP = {"gap": "K1/2*m**(1/2 - beta)*sqrt(reach/n) + sqrt(log(1/delta)/(2*n))"}

family_generalises = Claim(
    "network-family-generalises",
    "chance(any(worst(theta(k)) > rho(theta(k), S) + gap for k in Theta) for S in iid(D, n)) <= delta",
    vars=A_BALL | {"Theta": "set", "theta": "function(Theta, vector(m, space))"},
    assume=[IS_LIPSCHITZ, SHORT_POINTS, "all(apart(theta0, theta(k)) <= reach for k in Theta)"],
    where=ANY_NET
    | APART
    | ERRORS
    | GAP
    | UNIT_BOUND
    | {"Delta": "sqrt(reach)", "total(f, z)": "sum(a[r]*act(inner(f[r], z)) for r in range(m))"},
    steps=[
        "Delta > 0 and Delta**2 == reach",
        "all(apart(theta0, theta(k)) <= Delta**2 for k in Theta)",
        unit_is_bounded.at(Delta="Delta", f="theta(k)", z="point(x)", each=["k in Theta", "x in X"]),
        "all(-m*B <= total(theta(k), point(x)) <= m*B for k in Theta for x in X)",
        "all(-m**(-beta)*m*B <= net(theta(k), point(x)) <= m**(-beta)*m*B for k in Theta for x in X)",
        near_networks.at(Delta="Delta", x=INPUTS, each="S in iid(D, n)"),
        "K1*m**(1/2 - beta)*Delta/sqrt(n) == K1*m**(1/2 - beta)*sqrt(reach/n)",
        generalises.at(
            M="m**(-beta)*m*B",
            score="function(function(net(theta(k), point(x)) for x in X) for k in Theta)",
            r="K1*m**(1/2 - beta)*sqrt(reach/n)",
        ),
    ],
    title="A family of networks near a given one seldom overfits",
    scope="step",
)
NEAR = 'f in "vector(m, space)" if apart(theta0, f) <= reach'
ball_generalises = Claim(
    "network-ball-generalises",
    'chance(any(apart(theta0, f) <= reach and worst(f) > rho(f, S) + gap for f in "vector(m, space)")'
    " for S in iid(D, n)) <= delta",
    vars=A_BALL,
    assume=[IS_LIPSCHITZ, SHORT_POINTS],
    where=ANY_NET | APART | ERRORS | GAP,
    steps=[family_generalises.at(Theta=NEAR, theta=f"function(f for {NEAR})")],
    title="So does the whole ball",
    scope="step",
)

START = {"start": "[W[r] if r < half else W[r - half] for r in range(m)]"}
same_start = Claim(
    "network-same-start",
    "apart(start, g) == apart(f, g)",
    vars=HALVES | {"W": A_RUN["W"]} | dict.fromkeys("fg", "vector(2*half, space)"),
    assume=["all(f[r] == W[r] and f[half + r] == W[r] for r in range(half))"],
    where={"m": "2*half"} | START | APART,
    steps=[
        "all(f[r] == W[r - half] for r in range(half, m))",
        "all(start[r] == f[r] for r in range(m))",
    ],
    title="The draws fix the start",
    scope="step",
)
run_stays_near = Claim(
    "network-run-stays-near",
    "all(apart(start, theta[t]) <= 2*w*T*log(2) for t in range(T))",
    vars=SMOOTH | {"beta": "[0, 1)"} | HALVES | STEPS | DATA | A_RUN,
    assume=[IS_LIPSCHITZ, IS_SMOOTH, IN_THE_BALL, STEP_LIMIT, STARTS, TRAINS],
    where=SYMMETRIC | NET | START | APART | {"slope(f, r)": WHERE["slope(f, r)"]},
    steps=[
        "all(-1 <= a(r) <= 1 for r in range(m))",
        logits_vanish,
        "all(net(theta[0], x[i]) == 0 for i in range(n))",
        scale.at(m="m", gamma="1"),
        stays_near.at(**THE_RUN),
        same_start.at(f="theta[0]", g="theta[t]", each="t in range(T)"),
    ],
    title="Whatever the sample, the run stays in a ball that the start fixes",
    scope="step",
)
least_residual = Claim(
    "least-residual",
    "R[t] <= sqrt(Q)",
    vars={"T": "integers [1, oo)", "t": "integers [0, T - 1]", "R": "sequence(reals)", "Q": "[0, oo)"},
    assume=["R[t] == min(R[j] for j in range(T))", "mean(R[j]**2 for j in range(T)) <= Q"],
    steps=[
        "all(R[t] <= R[j] for j in range(T))",
        "implies(R[t] >= 0, all(R[t]**2 <= R[j]**2 for j in range(T)))",
        "implies(R[t] >= 0, R[t]**2 <= mean(R[j]**2 for j in range(T)))",
        below_root.at(x="R[t]", y="Q"),
    ],
    title="The least residual is at most the root of the mean square",
    scope="step",
)

RUNS = f'for theta in "{A_RUN["theta"]}"'
RUN = f"{STARTS} and {TRAINS.replace('theta[t], r)', 'theta[t], r, S)')}"
SLOW = f"any({RUN} and mean(rho(theta[t], S)**2 for t in range(T)) > Q {RUNS})"
IS_FAST = "mean(rho(theta[j], S)**2 for j in range(T)) <= Q"
IS_BEST = "rho(theta[t], S) == min(rho(theta[j], S) for j in range(T))"


def fails(bound: str) -> str:
    """That some run has a best iterate whose errors on the distribution exceed the bound."""
    return f"any({RUN} and any({IS_BEST} and worst(theta[t]) > {bound} for t in range(T)) {RUNS})"


NETWORKS = 'for f in "vector(2*half, space)"'
OVERFITS = f"any(distance(f) <= reach and worst(f) > rho(f, S) + gap {NETWORKS})"
OF_WEIGHTS = "function(vector(2*half, space), reals)"
two_causes = Claim(
    "network-two-causes",
    f"chance({fails('sqrt(Q) + gap')} for S in P) <= chance({SLOW} for S in P) + chance({OVERFITS} for S in P)",
    vars=HALVES
    | STEPS
    | {"W": A_RUN["W"], "U": "set", "P": "distribution(U)", "Q": "[0, oo)", "gap": "reals", "reach": "reals"}
    | {"gradient": "function(U, function(vector(2*half, space), vector(2*half, space)))"}
    | {"residual": f"function(U, {OF_WEIGHTS})", "worst": OF_WEIGHTS, "distance": OF_WEIGHTS},
    assume=[f"all(implies({RUN}, all(distance(theta[t]) <= reach for t in range(T))) for S in U {RUNS})"],
    where={"m": "2*half", "slope(f, r, S)": "gradient(S)(f)[r]", "rho(f, S)": "residual(S)(f)"},
    steps=[
        least_residual.at(
            R='function(rho(theta[j], S) for j in "integers [0, oo)")',
            t="t",
            each=["S in U", RUNS.removeprefix("for "), "t in range(T)"],
        ),
        f"all(implies({RUN} and {IS_FAST} and {IS_BEST} and worst(theta[t]) > sqrt(Q) + gap, {OVERFITS})"
        f" for S in U {RUNS} for t in range(T))",
        f"all(implies({fails('sqrt(Q) + gap')}, {SLOW} or {OVERFITS}) for S in U)",
    ],
    title="If a best iterate is bad, then training was slow, or some network in the ball overfits",
    scope="step",
)
ON_A_SAMPLE = (
    SYMMETRIC
    | NET
    | BOUND
    | ERRORS
    | {
        "slope(f, r, S)": "mean((sigmoid(net(f, point(x))) - y)*m**(-beta)*a(r)*grad(act, inner(f[r], point(x)))"
        "*point(x) for x, y in S)"
    }
)
FAILS = fails("sqrt(Q) + K1/2*m**(1/2 - beta)*sqrt(2*w*T*log(2)/n) + sqrt(log(1/delta)/(2*n))")
fixed_start = Claim(
    "network-fixed-start",
    f"chance({FAILS} for S in iid(D, n)) <= chance({SLOW} for S in iid(D, n)) + delta",
    vars=POPULATION | SMOOTH | GAMMA | {"beta": "[0, 1)"} | HALVES | STEPS | CONFIDENCE | {"W": A_RUN["W"]},
    assume=[IS_LIPSCHITZ, IS_SMOOTH, SHORT_POINTS, STEP_LIMIT],
    where=ON_A_SAMPLE | START | APART | {"reach": "2*w*T*log(2)"} | GAP,
    steps=[
        "all(-1 <= a(r) <= 1 for r in range(m))",
        "Q >= 0 and reach > 0",
        ball_generalises.at(**THE_SIGNS, theta0="start", reach="reach"),
        run_stays_near.at(**THE_SAMPLE, theta="theta", each=["S in iid(D, n)", RUNS.removeprefix("for ")]),
        two_causes.at(
            U=SAMPLES,
            P="iid(D, n)",
            Q="Q",
            gap="gap",
            reach="reach",
            gradient=f'function(function([slope(f, r, S) for r in range(m)] {NETWORKS}) for S in "{SAMPLES}")',
            residual=f'function(function(rho(f, S) {NETWORKS}) for S in "{SAMPLES}")',
            worst=f"function(worst(f) {NETWORKS})",
            distance=f"function(apart(start, f) {NETWORKS})",
        ),
    ],
    title="From a fixed start, a best iterate is seldom bad unless training was slow",
    scope="step",
)
exchange = Claim(
    "almost-every-sample-exchanged",
    "mean(mean(event(W)(S) for S in iid(D, n)) for W in P) <= delta",
    vars=DRAWS
    | {"Z": "function(X, reals)", "U": "set", "P": "distribution(U)", "delta": "reals"}
    | {"event": "function(U, function(vector(n, X), [0, 1]))"},
    assume=[
        "chance(Z(x) > 0 for x in D) == 0",
        "all(implies(all(Z(S[j]) <= 0 for j in range(n)), mean(event(W)(S) for W in P) <= delta) for S in iid(D, n))",
    ],
    steps=[
        almost_every_sample,
        "all(any(Z(S[j]) > 0 for j in range(n)) or mean(event(W)(S) for W in P) <= delta for S in iid(D, n))",
        "mean(mean(event(W)(S) for W in P) for S in iid(D, n)) <= delta",
        "mean(mean(event(W)(S) for S in iid(D, n)) for W in P)"
        " == mean(mean(event(W)(S) for W in P) for S in iid(D, n))",
    ],
    title="A bound for almost every sample holds on average, in either order",
    scope="step",
)
EVERYTHING = POPULATION | SETTING | {"mu": "distribution(space)"} | CONFIDENCE
CONDITIONS = [
    IS_LIPSCHITZ,
    IS_SMOOTH,
    UNIT_DIRECTIONS,
    SHORT_POINTS,
    "chance((2*y - 1)*tangent(point(x)) < gamma for x, y in D) == 0",
    STEP_LIMIT,
    FEW_STEPS,
    WIDE,
]
seldom_slow = Claim(
    "network-seldom-slow",
    f"mean(chance({SLOW} for S in iid(D, n)) for W in iid(mu, half)) <= delta",
    vars=EVERYTHING,
    assume=CONDITIONS,
    where=ON_A_SAMPLE | TANGENT,
    steps=[
        theorem_6_repair.at(**THE_SAMPLE, each="S in iid(D, n)"),
        exchange.at(
            X=LABELLED,
            Z=f'function(gamma - (2*z[1] - 1)*tangent(point(z[0])) for z in "{LABELLED}")',
            U="vector(half, space)",
            P="iid(mu, half)",
            event=f'function(function(1 if {SLOW} else 0 for S in "{SAMPLES}") for W in "vector(half, space)")',
        ),
    ],
    title="Over the start and the sample, training is seldom slow",
    scope="step",
)
add_up = Claim(
    "mean-of-bounds",
    "mean(A(W) for W in P) <= 2*delta",
    vars={"U": "set", "P": "distribution(U)", "delta": "reals"} | dict.fromkeys("AB", "function(U, reals)"),
    assume=["all(A(W) <= B(W) + delta for W in U)", "mean(B(W) for W in P) <= delta"],
    steps=["mean(A(W) for W in P) <= mean(B(W) for W in P) + delta"],
    title="Two chances of δ add up",
    scope="step",
)
theorem_8_repair = Claim(
    "theorem-8-repair",
    f"mean(chance({FAILS} for S in iid(D, n)) for W in iid(mu, half)) <= 2*delta",
    vars=EVERYTHING,
    assume=CONDITIONS,
    where=ON_A_SAMPLE | TANGENT,
    steps=[
        seldom_slow,
        fixed_start.at(W="W", each="W in iid(mu, half)"),
        add_up.at(
            U="vector(half, space)",
            P="iid(mu, half)",
            A=f'function(chance({FAILS} for S in iid(D, n)) for W in "vector(half, space)")',
            B=f'function(chance({SLOW} for S in iid(D, n)) for W in "vector(half, space)")',
        ),
    ],
    title="An iterate with the least residual on the sample has a small smCE and error rate on the distribution",
    printed=r"\max\left(\mathrm{smCE}, \mathrm{smCE}^\sigma, \tfrac12 \Pr[(2Y - 1) g(X) \le 0]\right) \le \sqrt Q"
    r" + \frac{K_1}2 m^{1/2 - \beta} \sqrt{\frac{2wT \log 2}n} + \sqrt{\frac{\log(1/\delta)}{2n}}",
    about=r"It holds with probability $1 - 2\delta$ over the start $W$ and the sample $S$. $Q$ is the bound in the"
    " repair of Theorem 6.",
    hints={"example": EXAMPLE | {"X": ["0"], "D": [["0", "1", "1"]], "point": [["1"]]}},
)

CLAIMS = [
    family_generalises,
    ball_generalises,
    same_start,
    run_stays_near,
    least_residual,
    two_causes,
    fixed_start,
    exchange,
    seldom_slow,
    add_up,
    theorem_8_repair,
]
