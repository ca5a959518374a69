"""Kernel boosting on the distribution: the repairs of Theorem 4's second bound and of Corollary 4.

The averaged iterate lies in a ball that does not depend on the sample, and there the mean residual generalises.
"""

from verify import Claim, textbook

from ..lemmas.tails import below_root
from . import kernel_boosting as training
from .cross_entropy import above_residual, with_margin
from .deviation import POPULATION
from .generalisation import generalises
from .sampling import SAMPLES, margin_on_samples, small_root, two_demands

AVERAGE = {"average": "mean(g[t] for t in range(T))"}
average_in_ball = Claim(
    "average-in-a-ball",
    "norm(average - z) <= r",
    vars={"T": "integers [1, oo)", "g": "sequence(space)", "z": "space", "r": "[0, oo)"},
    assume=["all(norm(g[t] - z)**2 <= r**2 for t in range(T))"],
    where=AVERAGE,
    steps=[
        "mean(norm(g[t] - average)**2 for t in range(T)) >= 0",
        "mean(norm(g[t] - z)**2 for t in range(T)) <= r**2",
        "norm(average - z)**2 <= r**2",
    ],
    title="An average of points in a ball lies in the ball",
    scope="step",
)
stays_near = Claim(
    "descent-stays-near",
    "norm(average - z) <= r + d",
    vars=training.DESCENT | {"z": "space", "r": "[0, oo)", "d": "[0, oo)"},
    assume=[*training.DESCENDS, 'all(0 <= F(a) for a in "space")', "norm(g[0] - z) <= r", "2*w*T*F(z) <= d**2"],
    where=training.REMAINDER | AVERAGE,
    steps=[
        "all(2*w*(F(g[t + 1]) - F(z)) <= norm(g[t] - z)**2 - norm(g[t + 1] - z)**2 for t in range(T))",
        "all(norm(g[t + 1] - z)**2 <= norm(g[t] - z)**2 + 2*w*F(z) for t in range(T))",
        "all(norm(g[t] - z)**2 <= norm(g[0] - z)**2 + 2*w*t*F(z) for t in range(T))",
        "all(2*w*t*F(z) <= d**2 for t in range(T))",
        "norm(g[0] - z)**2 + d**2 <= (r + d)**2",
        average_in_ball.at(r="r + d"),
    ],
    title="Gradient descent stays near any point whose loss is small",
    scope="step",
)

RATES = {
    "tau": "w*gamma**2*T",
    "fast": "(1 + (gamma*Lambda0 + log(tau))**2/2)/tau",
    "radius": "Lambda0 + (2*log(tau) + sqrt(2))/gamma",
}
average_norm = Claim(
    "kernel-average-norm",
    "norm(average) <= radius",
    vars=training.RUN | training.WITH_A_MARGIN | {"Lambda0": "[0, oo)"},
    assume=[training.UNIT, training.DIAGONAL, training.MARGIN, training.STEPS, "norm(g[0]) <= Lambda0", "tau >= 1"],
    where=training.WHERE | RATES | AVERAGE | {"target": "log(tau)/gamma*phi"},
    steps=[
        "norm(target) <= log(tau)/gamma",
        "norm(g[0] - target) <= Lambda0 + log(tau)/gamma",
        with_margin.at(f="logits(target)", m="log(tau)"),
        "2*w*T*L(target) <= 2/gamma**2",
        above_residual.at(f="logits(a)", each='a in "space"'),
        training.eq_203,
        stays_near.at(**training.LOSS, z="target", r="Lambda0 + log(tau)/gamma", d="sqrt(2)/gamma"),
        "norm(average) <= norm(average - target) + norm(target)",
    ],
    title="With a margin, the norm of the averaged iterate grows only like log T",
    about=training.THE_SPACE,
    scope="step",
)

mean_length = Claim(
    "mean-length",
    "mean(norm(v(s)) for s in P)**2 <= mean(norm(v(s))**2 for s in P)",
    vars={"W": "set", "P": "distribution(W)", "v": "function(W, space)"},
    where={"m": "mean(norm(v(s)) for s in P)"},
    steps=["all(2*m*norm(v(s)) - m**2 <= norm(v(s))**2 for s in W)"],
    title="The square of a mean length is at most the mean squared length",
    scope="step",
)
FEATURES = {"n": "integers [1, oo)", "k": "vector(n, space)", "Lambda": "(0, oo)"}
signed_length = Claim(
    "kernel-signed-average",
    "length <= sqrt(Lambda/n)",
    vars=FEATURES,
    assume=[training.DIAGONAL],
    where={
        "v(s)": "mean(s[i]*k[i] for i in range(n))",
        "length": "mean(norm(v(s)) for s in signs(n))",
        "square": "mean(norm(v(s))**2 for s in signs(n))",
    },
    steps=[
        "all(n**2*norm(v(s))**2 == norm(sum(s[i]*k[i] for i in range(n)))**2 for s in signs(n))",
        "n**2*square == mean(norm(sum(s[i]*k[i] for i in range(n)))**2 for s in signs(n))",
        textbook.orthogonal_signs.at(u="k"),
        "sum(norm(k[i])**2 for i in range(n)) <= n*Lambda",
        "n**2*square <= n*Lambda",
        "square <= Lambda/n",
        mean_length.at(W="vector(n, sign)", P="signs(n)", v="function(v(s) for s in signs(n))"),
        below_root.at(x="length", y="Lambda/n"),
    ],
    title="With random signs, the features' average has a mean length of at most √(Λ/n)",
    scope="step",
)
ball_complexity = Claim(
    "kernel-ball-complexity",
    'mean(sup(mean(s[i]*inner(f, k[i]) for i in range(n)) for f in "space" if norm(f) <= r) for s in signs(n))'
    " <= r*sqrt(Lambda/n)",
    vars=FEATURES | {"r": "[0, oo)"},
    assume=[training.DIAGONAL],
    where={"v(s)": "mean(s[i]*k[i] for i in range(n))", "length": "mean(norm(v(s)) for s in signs(n))"},
    steps=[
        'all(implies(norm(f) <= r, inner(f, v(s)) <= r*norm(v(s))) for s in signs(n) for f in "space")',
        'mean(sup(inner(f, v(s)) for f in "space" if norm(f) <= r) for s in signs(n)) <= r*length',
        signed_length,
        "r*length <= r*sqrt(Lambda/n)",
    ],
    title="The Rademacher complexity of a ball of radius r is at most r√(Λ/n)",
    about=training.THE_SPACE,
    scope="step",
)

# The input x has the feature k(x), so the function f has the logit inner(f, k(x)) there.
KERNEL = POPULATION | {"k": "function(X, space)", "n": "integers [1, oo)", "Lambda": "(0, oo)"}
LEARNER = KERNEL | training.WITH_A_MARGIN | {"T": "integers [1, oo)", "w": "(0, 4/Lambda]", "Lambda0": "[0, oo)"}
CONFIDENCE = {"delta": "(0, 1)"}
RESIDUAL = {"rho(f, P)": "mean(abs(y - sigmoid(inner(f, k(x)))) for x, y in P)"}
TRAINING = {
    **RATES,
    **RESIDUAL,
    "u(f, S)": "mean((sigmoid(inner(f, k(x))) - y)*k(x) for x, y in S)",
    "L(f, S)": "mean(softplus(inner(f, k(x))) - y*inner(f, k(x)) for x, y in S)",
    "average(g)": "mean(g[t] for t in range(T))",
    "is_run(g, S)": "norm(g[0]) <= Lambda0 and all(g[t + 1] == g[t] - w*u(g[t], S) for t in range(T))",
    "has_margin(S)": "all((2*y - 1)*inner(phi, k(x)) >= gamma for x, y in S)",
}
ERRORS = RESIDUAL | {
    "rows(f)": "sample((sigmoid(inner(f, k(x))), y) for x, y in D)",
    "error(f)": "chance((2*y - 1)*inner(f, k(x)) <= 0 for x, y in D)",
    "worst(f)": "max(smce(rows(f)), dual_smce(rows(f)), error(f)/2, rho(f, D))",
    "slack(r)": "r*sqrt(Lambda/n)/2 + sqrt(log(1/delta)/(2*n))",
    "misleads(S, r)": 'any(norm(f) <= r and worst(f) > rho(f, S) + slack(r) for f in "space")',
}
DIAGONAL = "all(inner(k(x), k(x)) <= Lambda for x in X)"
MARGIN = "chance((2*y - 1)*inner(phi, k(x)) < gamma for x, y in D) == 0"
THE_SPACE = r"""The input $x$ has the feature $k(x)$, so a function $f$ has the logit $\langle f, k(x) \rangle$ there.
The feature space has any finite dimension."""

bounded_logits = Claim(
    "kernel-bounded-logits",
    "-r*sqrt(Lambda) <= inner(f, v) <= r*sqrt(Lambda)",
    vars={"f": "space", "v": "space", "Lambda": "(0, oo)", "r": "reals"},
    assume=["norm(f) <= r", "inner(v, v) <= Lambda"],
    steps=["norm(v) <= sqrt(Lambda)", "norm(f)*norm(v) <= r*sqrt(Lambda)"],
    title="A function of norm at most r has logits of at most r√Λ",
    scope="step",
)
BALL = 'f in "space" if norm(f) <= r'
ball_generalises = Claim(
    "kernel-ball-generalises",
    "chance(misleads(S, r) for S in iid(D, n)) <= delta",
    vars=KERNEL | CONFIDENCE | {"r": "[0, oo)"},
    assume=[DIAGONAL],
    where=ERRORS,
    steps=[
        bounded_logits.at(v="k(x)", each="x in X"),
        ball_complexity.at(k="[k(A[i][0]) for i in range(n)]", each=f'A in "{SAMPLES}"'),
        generalises.at(
            Theta=BALL,
            M="r*sqrt(Lambda)",
            score=f"function(function(inner(f, k(x)) for x in X) for {BALL})",
            r="r*sqrt(Lambda/n)",
        ),
    ],
    title="Over a fixed ball, the mean residual on the sample bounds the errors on the distribution",
    about=THE_SPACE,
    scope="step",
)

AT_THE_SAMPLE = {"y": "[S[i][1] for i in range(n)]", "k": "[k(S[i][0]) for i in range(n)]"}
overfits = Claim(
    "kernel-overfitted-function",
    "implies(norm(f) <= r and worst(f) > rho(f, S) + slack(r), misleads(S, r))",
    vars=KERNEL | CONFIDENCE | {"S": SAMPLES, "f": "space", "r": "reals"},
    where=ERRORS,
    title="One function of the ball that does much worse on the distribution shows that the sample misleads",
    scope="step",
)
WHERE = {
    **TRAINING,
    **ERRORS,
    "is_far(g, S)": "worst(average(g)) > fast + L(g[0], S)/T + slack(radius)",
    "fails(S)": 'any(is_run(g, S) and is_far(g, S) for g in "sequence(space)")',
}
bad_run = Claim(
    "kernel-bad-run",
    "implies(is_far(g, S), misleads(S, radius))",
    vars=LEARNER | CONFIDENCE | {"S": SAMPLES, "g": "sequence(space)"},
    assume=[training.UNIT, DIAGONAL, "tau >= 1", "has_margin(S)", "is_run(g, S)"],
    where=WHERE,
    steps=[
        average_norm.at(**AT_THE_SAMPLE),
        training.theorem_4_average_repair.at(**AT_THE_SAMPLE),
        overfits.at(f="average(g)", r="radius"),
    ],
    title="If the bound fails on a sample that has the margin, then the sample misleads about the ball",
    about=THE_SPACE,
    scope="step",
)
THE_SETTING = rf"""A function $\phi$ of norm at most 1 has $(2y - 1)\phi \ge \gamma$ almost surely, and the start has
a norm of at most $\Lambda'$, which is Lambda0 here. Put $\tau = w\gamma^2T \ge 1$ and $r = \Lambda' + (2\log\tau +
\sqrt2)/\gamma$. The bound holds with probability $1 - \delta$, and of the dual smCE and half the error rate too.
{THE_SPACE}"""
theorem_4_population_repair = Claim(
    "theorem-4-population-repair",
    "chance(fails(S) for S in iid(D, n)) <= delta",
    vars=LEARNER | CONFIDENCE,
    assume=[training.UNIT, DIAGONAL, MARGIN, "tau >= 1"],
    where=WHERE,
    steps=[
        ball_generalises.at(r="radius"),
        margin_on_samples.at(f="function(inner(phi, k(x)) for x in X)"),
        bad_run,
        "all(implies(has_margin(S) and fails(S), misleads(S, radius)) for S in iid(D, n))",
        "chance(fails(S) for S in iid(D, n))"
        " <= chance(not has_margin(S) for S in iid(D, n)) + chance(misleads(S, radius) for S in iid(D, n))",
    ],
    title="With a margin on the distribution, the averaged iterate generalises",
    printed=r"\mathrm{smCE}(\sigma(\bar g^{(T)}), \mathcal D) \le \frac{1 + (\gamma\Lambda' + \log\tau)^2/2}\tau"
    r" + \frac{L_n(g^{(0)})}T + \frac r2\sqrt{\frac\Lambda n} + \sqrt{\frac{\log(1/\delta)}{2n}}",
    about=THE_SETTING,
)

# The four terms of that bound, each at most eps/8.
squared_log = Claim(
    "squared-logarithm",
    "log(x)**2 <= 3*sqrt(x)",
    vars={"x": "[1, oo)"},
    title="The squared logarithm is at most three times the square root",
    scope="step",
)
fast_in_the_root = Claim(
    "kernel-fast-rate-in-the-root",
    "(1 + (a + b)**2/2)/tau <= eps/8",
    vars={"root": "[1, oo)", "tau": "[1, oo)", "eps": "(0, 1)"},
    assume=["root**2 == tau", "b**2 <= 3*root", "8*(4 + a**2)/eps <= root"],
    steps=[
        "(a + b)**2/2 <= a**2 + b**2",
        "1 + a**2 <= (1 + a**2)*root",
        "8*(4 + a**2) <= eps*root",
        "8*(4 + a**2)*root <= eps*root**2",
        "1 + (a + b)**2/2 <= eps*tau/8",
    ],
    title="The fast rate is at most (4 + a²)/√τ",
    scope="step",
)
fast_is_small = Claim(
    "kernel-fast-rate-is-small",
    "(1 + (a + log(tau))**2/2)/tau <= eps/8",
    vars={"a": "reals", "tau": "[1, oo)", "eps": "(0, 1)"},
    assume=["tau >= (8*(4 + a**2)/eps)**2"],
    steps=[
        squared_log.at(x="tau"),
        below_root.at(x="8*(4 + a**2)/eps", y="tau"),
        fast_in_the_root.at(b="log(tau)", root="sqrt(tau)"),
    ],
    title="The fast rate is at most ε/8 once τ is of the order of 1/ε²",
    scope="step",
)
loss_at_a_point = Claim(
    "cross-entropy-of-a-bounded-logit",
    "softplus(a) - y*a <= log(2) + M",
    vars={"y": "integers [0, 1]"},
    assume=["-M <= a <= M"],
    title="A logit of size at most M has a loss of at most log 2 + M",
    scope="step",
)
first_loss = Claim(
    "kernel-first-loss",
    "L(f, S) <= log(2) + Lambda0*sqrt(Lambda)",
    vars={name: LEARNER[name] for name in ("X", "k", "n", "Lambda", "Lambda0")} | {"S": SAMPLES, "f": "space"},
    assume=[DIAGONAL, "norm(f) <= Lambda0"],
    where={"L(f, S)": TRAINING["L(f, S)"]},
    steps=[
        bounded_logits.at(v="k(S[i][0])", r="Lambda0", each="i in range(n)"),
        loss_at_a_point.at(a="inner(f, k(S[i][0]))", y="S[i][1]", M="Lambda0*sqrt(Lambda)", each="i in range(n)"),
    ],
    title="A start of norm at most r has a loss of at most log 2 + r√Λ",
    scope="step",
)
slack_is_small = Claim(
    "kernel-slack-is-small",
    "slack(r) <= eps/4",
    vars={"n": "[1, oo)", "Lambda": "(0, oo)", "r": "reals", "eps": "(0, 1)"} | CONFIDENCE,
    assume=["n >= max(16*Lambda*r**2, 32*log(1/delta))/eps**2"],
    where={"slack(r)": ERRORS["slack(r)"]},
    steps=[
        two_demands.at(a="16*Lambda*r**2", b="32*log(1/delta)", c="1/eps**2"),
        small_root.at(c="r/2", v="Lambda", e="eps/8"),
        small_root.at(c="1", v="log(1/delta)/2", e="eps/8"),
    ],
    title="With enough samples, the two terms for generalisation are at most ε/8 each",
    scope="step",
)
ENOUGH = [
    "tau >= (8*(4 + (gamma*Lambda0)**2)/eps)**2",
    "T >= 8*(log(2) + Lambda0*sqrt(Lambda))/eps",
    "n >= max(16*Lambda*radius**2, 32*log(1/delta))/eps**2",
]
long_run = Claim(
    "kernel-run-is-long",
    "tau >= 1",
    vars={"a": "reals", "tau": "reals", "eps": "(0, 1)"},
    assume=["tau >= (8*(4 + a**2)/eps)**2"],
    steps=["8*(4 + a**2)/eps >= 1"],
    title="Corollary 4's run is long enough for Theorem 4",
    scope="step",
)
AT_THE_RUN = {"a": "gamma*Lambda0", "tau": "tau"}
MISSES = 'any(is_run(g, S) and worst(average(g)) > eps/2 for g in "sequence(space)")'
FIRST_LOSS = {"first_loss": "log(2) + Lambda0*sqrt(Lambda)"}
SMALL = "fast + first_loss/T + slack(radius) <= eps/2"
missing_run = Claim(
    "kernel-run-that-misses",
    "fails(S)",
    vars=LEARNER | CONFIDENCE | {"eps": "reals", "S": SAMPLES},
    assume=[DIAGONAL, "tau >= 1", SMALL, MISSES],
    where=WHERE | FIRST_LOSS,
    steps=[MISSES, first_loss.at(f="g[0]"), "L(g[0], S)/T <= first_loss/T", "is_far(g, S)"],
    title="Where Theorem 4's bound is at most ε/2, a run that misses ε/2 misses that bound",
    scope="step",
)
fixed_bound = Claim(
    "kernel-population-bound",
    "chance(misses(S) for S in iid(D, n)) <= delta",
    vars=LEARNER | CONFIDENCE | {"eps": "reals"},
    assume=[training.UNIT, DIAGONAL, MARGIN, "tau >= 1", SMALL],
    where=WHERE | FIRST_LOSS | {"misses(S)": MISSES},
    steps=[
        theorem_4_population_repair,
        missing_run,
        "chance(misses(S) for S in iid(D, n)) <= chance(fails(S) for S in iid(D, n))",
    ],
    title="Theorem 4's bound, in a form that does not depend on the sample",
    scope="step",
)
first_term = Claim(
    "kernel-first-loss-is-small",
    "a/T <= eps/8",
    vars={"T": "(0, oo)", "eps": "(0, 1)"},
    assume=["T >= 8*a/eps"],
    title="With enough steps, the first loss adds at most ε/8",
    scope="step",
)
corollary_4_repair = Claim(
    "corollary-4-repair",
    "chance(misses(S) for S in iid(D, n)) <= delta",
    vars=LEARNER | CONFIDENCE | {"eps": "(0, 1)"},
    assume=[training.UNIT, DIAGONAL, MARGIN, *ENOUGH],
    where=WHERE | FIRST_LOSS | {"misses(S)": MISSES},
    steps=[
        long_run.at(**AT_THE_RUN),
        fast_is_small.at(**AT_THE_RUN),
        first_term.at(a="first_loss"),
        slack_is_small.at(r="radius"),
        fixed_bound,
    ],
    title="With enough steps and samples, the averaged iterate has an smCE and an error rate of at most ε",
    printed=r"\tau \ge \frac{64(4 + \gamma^2\Lambda'^2)^2}{\epsilon^2},"
    r" \ T \ge \frac{8(\log 2 + \Lambda'\sqrt\Lambda)}\epsilon,"
    r" \ n \ge \frac{\max(16\Lambda r^2, 32\log(1/\delta))}{\epsilon^2}"
    r" \implies \mathrm{smCE}(\sigma(\bar g^{(T)}), \mathcal D) \le \frac\epsilon2",
    about=THE_SETTING,
)

CLAIMS = [
    average_in_ball,
    stays_near,
    average_norm,
    mean_length,
    signed_length,
    ball_complexity,
    bounded_logits,
    ball_generalises,
    overfits,
    bad_run,
    theorem_4_population_repair,
    squared_log,
    fast_in_the_root,
    fast_is_small,
    loss_at_a_point,
    first_loss,
    slack_is_small,
    long_run,
    missing_run,
    fixed_bound,
    first_term,
    corollary_4_repair,
]
