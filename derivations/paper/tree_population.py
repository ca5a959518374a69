"""Boosted trees on the distribution: the repairs of Corollaries 2 and 3.

Each iterate lies in the hull of the scaled trees, which does not depend on the sample and is no more complex than they.
"""

from verify import Claim

from ..lemmas.samples import massart
from .deviation import POPULATION
from .generalisation import generalises
from .sampling import SAMPLES, margin_on_samples, small_root, two_demands
from .tree_boosting import sequence, theorem_3_repair

SIZES = {"n": "integers [1, oo)", "N": "integers [1, oo)"}
CORNERS = "vector(N, vector(n, [-1, 1]))"
BEST_CORNER = {"best(s)": "max(mean(s[i]*P[j][i] for i in range(n)) for j in range(N))"}


def is_mixture(entry: str) -> str:
    """That the vector with these entries is a mixture of the corners P."""
    entries = f"all({entry} == sum(p[j]*P[j][i] for j in range(N)) for i in range(n))"
    return f'any(sum(p[j] for j in range(N)) == 1 and {entries} for p in "vector(N, [0, 1])")'


below_a_corner = Claim(
    "mixture-below-a-corner",
    "mean(s[i]*v[i] for i in range(n)) <= best(s)",
    vars=SIZES | {"P": CORNERS, "v": "vector(n)", "s": "vector(n)"},
    assume=[is_mixture("v[i]")],
    where=BEST_CORNER | {"at(j)": "mean(s[i]*P[j][i] for i in range(n))"},
    steps=[
        is_mixture("v[i]"),
        "all(s[i]*v[i] == sum(p[j]*s[i]*P[j][i] for j in range(N)) for i in range(n))",
        "mean(s[i]*v[i] for i in range(n)) == sum(p[j]*at(j) for j in range(N))",
        "all(at(j) <= best(s) for j in range(N))",
        "sum(p[j]*at(j) for j in range(N)) <= sum(p[j]*best(s) for j in range(N))",
    ],
    title="A linear function is no larger at a mixture than at the best corner",
    scope="step",
)

TREES = {"X": "set", "Theta": "set", "tree": "function(Theta, function(X, [-1, 1]))"}
SCALED = TREES | {"B": "(0, oo)", "n": "integers [1, oo)"}
HULL = {
    "fit(f, s, z)": "mean(s[i]*f(z[i]) for i in range(n))",
    "best_fit(s, z)": "sup(fit(tree(k), s, z) for k in Theta)",
    "in_hull(f)": 'all(fit(f, s, z) <= B*best_fit(s, z) for z in "vector(n, X)" for s in signs(n))',
}
HAS_CORNERS = f'any(all({is_mixture("tree(k)(z[i])")} for k in Theta) for P in "{CORNERS}")'
FEW_CORNERS = f'all({HAS_CORNERS} for z in "vector(n, X)")'
THE_CORNERS = r"""On any $n$ inputs, the values of every tree are a mixture of the same $N$ vectors. For trees of
depth $m$ on $d$ features, $N = (2nd)^{2^m}$ will do."""

trees_complexity = Claim(
    "trees-complexity",
    "mean(best_fit(s, z) for s in signs(n)) <= sqrt(2*log(N)/n)",
    vars=TREES | SIZES | {"z": "vector(n, X)"},
    assume=[HAS_CORNERS],
    where={name: HULL[name] for name in ("fit(f, s, z)", "best_fit(s, z)")} | {"best(P, s)": BEST_CORNER["best(s)"]},
    steps=[
        HAS_CORNERS,
        below_a_corner.at(P="P", v="[tree(k)(z[i]) for i in range(n)]", s="s", each=["s in signs(n)", "k in Theta"]),
        "all(best_fit(s, z) <= best(P, s) for s in signs(n))",
        "mean(best_fit(s, z) for s in signs(n)) <= mean(best(P, s) for s in signs(n))",
        massart.at(K="N", c="1", a="function(P[j] for j in range(N))"),
    ],
    title="The trees have the Rademacher complexity of their N corners",
    scope="step",
)

UPDATE = "all(g[t + 1](x) == g[t](x) + 2/(t + 2)*(B*tree(c[t])(x) - g[t](x)) for t in range(T) for x in X)"
ITERATES = {"T": "integers [1, oo)", "c": "sequence(Theta)", "g": "sequence(function(X, reals))"}
stays_below = Claim(
    "frank-wolfe-stays-below",
    "a[T] <= m",
    vars={"T": "integers [1, oo)", "a": "sequence(reals)", "b": "sequence(reals)", "m": "reals"},
    assume=["all(a[t + 1] == a[t] + 2/(t + 2)*(b[t] - a[t]) for t in range(T))", "all(b[t] <= m for t in range(T))"],
    steps=[
        "all((t + 2)*(a[t + 1] - m) <= t*(a[t] - m) for t in range(T))",
        "all(t*(a[t] - m) <= 0 for t in range(T + 1))",
    ],
    title="Steps of 2/(t + 2) toward numbers below m end below m, whatever the start",
    scope="step",
)
fit_of_iterate = Claim(
    "tree-iterate-fit",
    "fit(g[T], s, z) <= B*best_fit(s, z)",
    vars=SCALED | ITERATES | {"z": "vector(n, X)", "s": "vector(n, sign)"},
    assume=[UPDATE],
    where=HULL | {"a(t)": "fit(g[t], s, z)", "b(t)": "B*fit(tree(c[t]), s, z)"},
    steps=[
        "all(a(t + 1) == a(t) + 2/(t + 2)*(b(t) - a(t)) for t in range(T))",
        "all(b(t) <= B*best_fit(s, z) for t in range(T))",
        stays_below.at(a=sequence("a(t)"), b=sequence("b(t)"), m="B*best_fit(s, z)"),
    ],
    title="An iterate fits any signs no better than the best scaled tree",
    scope="step",
)
iterate_in_hull = Claim(
    "tree-iterate-in-the-hull",
    "all(-B <= g[T](x) <= B for x in X) and in_hull(g[T])",
    vars=SCALED | ITERATES,
    assume=[UPDATE],
    where=HULL,
    steps=[
        stays_below.at(a=sequence("g[t](x)"), b=sequence("B*tree(c[t])(x)"), m="B", each="x in X"),
        stays_below.at(a=sequence("-g[t](x)"), b=sequence("-B*tree(c[t])(x)"), m="B", each="x in X"),
        fit_of_iterate,
    ],
    title="From the first step on, an iterate lies in the hull of the scaled trees",
    scope="step",
)

RESIDUAL = {"rho(f, P)": "mean(abs(y - sigmoid(f(x))) for x, y in P)"}
ERRORS = RESIDUAL | {
    "rows(f)": "sample((sigmoid(f(x)), y) for x, y in D)",
    "error(f)": "chance((2*y - 1)*f(x) <= 0 for x, y in D)",
    "worst(f)": "max(smce(rows(f)), dual_smce(rows(f)), error(f)/2, rho(f, D))",
    "slack": "B/2*sqrt(2*log(N)/n) + sqrt(log(1/delta)/(2*n))",
    "misleads(S)": 'any(in_hull(f) and worst(f) > rho(f, S) + slack for f in "function(X, [-B, B])")',
}
THE_HULL = 'f in "function(X, [-B, B])" if in_hull(f)'
hull_has_members = Claim(
    "tree-hull-has-members",
    'any(in_hull(f) for f in "function(X, [-B, B])")',
    vars=SCALED,
    where=HULL,
    steps=[
        "any(first == first for first in Theta)",
        'any(all(f(x) == B*tree(first)(x) for x in X) for f in "function(X, [-B, B])")',
        'all(fit(f, s, z) == B*fit(tree(first), s, z) for z in "vector(n, X)" for s in signs(n))',
        "in_hull(f)",
    ],
    title="A scaled tree lies in the hull",
    scope="step",
)
hull_complexity = Claim(
    "tree-hull-complexity",
    f"mean(sup(fit(f, s, z) for {THE_HULL}) for s in signs(n)) <= B*sqrt(2*log(N)/n)",
    vars=SCALED | SIZES | {"z": "vector(n, X)"},
    assume=[FEW_CORNERS],
    where=HULL,
    steps=[
        hull_has_members,
        f"all(sup(fit(f, s, z) for {THE_HULL}) <= B*best_fit(s, z) for s in signs(n))",
        f"mean(sup(fit(f, s, z) for {THE_HULL}) for s in signs(n)) <= B*mean(best_fit(s, z) for s in signs(n))",
        trees_complexity,
    ],
    title="The hull's Rademacher complexity is at most B times that of the trees",
    scope="step",
)
CLASS = POPULATION | SCALED | SIZES | {"delta": "(0, 1)"}
hull_generalises = Claim(
    "tree-hull-generalises",
    "chance(misleads(S) for S in iid(D, n)) <= delta",
    vars=CLASS,
    assume=[FEW_CORNERS],
    where=HULL | ERRORS,
    steps=[
        hull_has_members,
        hull_complexity.at(z="[A[i][0] for i in range(n)]", each=f'A in "{SAMPLES}"'),
        generalises.at(Theta=THE_HULL, M="B", score=f"function(f for {THE_HULL})", r="B*sqrt(2*log(N)/n)"),
    ],
    title="Over the hull, the mean residual on the sample bounds the errors on the distribution",
    scope="step",
)

MIXTURE = {"mix": "distribution(Theta)", "gamma": "(0, oo)"}
LEARNER = CLASS | MIXTURE | {"T": "integers [1, oo)"}
TRAINING = {
    "slope(f, k, S)": "mean((sigmoid(f(x)) - y)*B*tree(k)(x) for x, y in S)",
    "is_run(g, c, S)": "all(g[0](x) == 0 for x in X)"
    f" and all(slope(g[t], c[t], S) <= slope(g[t], k, S) for t in range(T) for k in Theta) and {UPDATE}",
    "has_margin(S)": "all((2*y - 1)*mean(tree(k)(x) for k in mix) >= gamma for x, y in S)",
    "training_bound": "exp(-gamma*B) + 2*B**2/(T + 2)",
}
MARGIN = "chance((2*y - 1)*mean(tree(k)(x) for k in mix) < gamma for x, y in D) == 0"
on_a_sample = Claim(
    "tree-run-on-a-sample",
    "rho(g[T], S) <= training_bound",
    vars=SCALED | MIXTURE | ITERATES | {"S": SAMPLES},
    assume=["has_margin(S)", "is_run(g, c, S)"],
    where=RESIDUAL | TRAINING,
    steps=[
        theorem_3_repair.at(
            y="[S[i][1] for i in range(n)]",
            tree="function([tree(k)(S[i][0]) for i in range(n)] for k in Theta)",
            g=sequence("[g[t](S[i][0]) for i in range(n)]"),
        )
    ],
    title="Theorem 3's repair, for trees that are functions of the input",
    scope="step",
)
overfits = Claim(
    "tree-overfitted-function",
    "implies(in_hull(f) and worst(f) > rho(f, S) + slack, misleads(S))",
    vars=CLASS | {"S": SAMPLES, "f": "function(X, [-B, B])"},
    where=HULL | ERRORS,
    title="One function of the hull that does much worse on the distribution shows that the sample misleads",
    scope="step",
)
WHERE = {
    **HULL,
    **ERRORS,
    **TRAINING,
    "exceeds(S, e)": "any(is_run(g, c, S) and worst(g[T]) > e"
    ' for c in "sequence(Theta)" for g in "sequence(function(X, reals))")',
}
ABOVE_THE_BOUND = "training_bound + slack <= eps"
bad_run = Claim(
    "tree-bad-run",
    "implies(worst(g[T]) > eps, misleads(S))",
    vars=LEARNER | ITERATES | {"eps": "reals", "S": SAMPLES},
    assume=[ABOVE_THE_BOUND, "has_margin(S)", "is_run(g, c, S)"],
    where=WHERE,
    steps=[
        on_a_sample,
        iterate_in_hull,
        overfits.at(f="g[T]"),
    ],
    title="If the bound fails on a sample that has the margin, then the sample misleads about the hull",
    scope="step",
)
population_bound = Claim(
    "tree-population-bound",
    "chance(exceeds(S, eps) for S in iid(D, n)) <= delta",
    vars=LEARNER | {"eps": "reals"},
    assume=[MARGIN, FEW_CORNERS, ABOVE_THE_BOUND],
    where=WHERE,
    steps=[
        hull_generalises,
        margin_on_samples.at(f="function(mean(tree(k)(x) for k in mix) for x in X)"),
        bad_run,
        "all(implies(has_margin(S) and exceeds(S, eps), misleads(S)) for S in iid(D, n))",
        "chance(exceeds(S, eps) for S in iid(D, n))"
        " <= chance(not has_margin(S) for S in iid(D, n)) + chance(misleads(S) for S in iid(D, n))",
    ],
    title="Almost every sample has the margin, and few mislead, so the errors seldom exceed the bound",
    scope="step",
)
THE_SETTING = rf"""Some mixture of the trees, divided by $B$, has $(2y - 1)\phi \ge \gamma$ almost surely, and the
step is $2/(t + 2)$. {THE_CORNERS} The bound holds with probability $1 - \delta$, and of the dual smCE and half the
error rate too."""
corollary_2_repair = Claim(
    "corollary-2-repair",
    "chance(exceeds(S, training_bound + slack) for S in iid(D, n)) <= delta",
    vars=LEARNER,
    assume=[MARGIN, FEW_CORNERS],
    where=WHERE,
    steps=[population_bound.at(eps="training_bound + slack")],
    title="With a margin on the distribution and the step 2/(t + 2), the last iterate generalises",
    printed=r"\mathrm{smCE}(\sigma(g^{(T)}), \mathcal D) \le e^{-\gamma B} + \frac{2B^2}{T + 2}"
    r" + \frac B2\sqrt{\frac{2\log N}n} + \sqrt{\frac{\log(1/\delta)}{2n}}",
    about=THE_SETTING,
)

# The four terms of that bound, each at most eps/4.
ENOUGH = ["B >= log(4/eps)/gamma", "T >= 8*B**2/eps", "n >= 8*max(B**2*log(N), log(1/delta))/eps**2"]
ACCURACY = {"B": "(0, oo)", "eps": "(0, 1)"}
training_is_small = Claim(
    "tree-training-bound-is-small",
    "training_bound <= eps/2",
    vars=ACCURACY | {"gamma": "(0, oo)", "T": "[1, oo)"},
    assume=ENOUGH[:2],
    where={"training_bound": TRAINING["training_bound"]},
    steps=[
        "-gamma*B <= -log(4/eps)",
        "exp(-gamma*B) <= exp(-log(4/eps))",
        "exp(-log(4/eps)) == eps/4",
        "8*B**2 <= eps*T",
        "2*B**2/(T + 2) <= eps/4",
    ],
    title="With a large enough scale and enough steps, the two terms for training are at most ε/4 each",
    scope="step",
)
slack_is_small = Claim(
    "tree-slack-is-small",
    "slack <= eps/2",
    vars=ACCURACY | {"n": "[1, oo)", "N": "[1, oo)", "delta": "(0, 1)"},
    assume=ENOUGH[2:],
    where={"slack": ERRORS["slack"]},
    steps=[
        two_demands.at(a="B**2*log(N)", b="log(1/delta)", c="8/eps**2"),
        small_root.at(c="B/2", v="2*log(N)", e="eps/4"),
        small_root.at(c="1", v="log(1/delta)/2", e="eps/4"),
    ],
    title="With enough samples, the two terms for generalisation are at most ε/4 each",
    scope="step",
)
corollary_3_repair = Claim(
    "corollary-3-repair",
    "chance(exceeds(S, eps) for S in iid(D, n)) <= delta",
    vars=LEARNER | {"eps": "(0, 1)"},
    assume=[MARGIN, FEW_CORNERS, *ENOUGH],
    where=WHERE,
    steps=[training_is_small, slack_is_small, population_bound],
    title="With a large enough scale, enough steps and enough samples, the smCE is at most ε",
    printed=r"B \ge \frac{\log(4/\epsilon)}\gamma, \ T \ge \frac{8B^2}\epsilon, \ n \ge \frac{8\max(B^2\log N,"
    r" \log(1/\delta))}{\epsilon^2} \implies \mathrm{smCE}(\sigma(g^{(T)}), \mathcal D) \le \epsilon",
    about=THE_SETTING,
)

CLAIMS = [
    below_a_corner,
    trees_complexity,
    stays_below,
    fit_of_iterate,
    iterate_in_hull,
    hull_has_members,
    hull_complexity,
    hull_generalises,
    on_a_sample,
    overfits,
    bad_run,
    population_bound,
    corollary_2_repair,
    training_is_small,
    slack_is_small,
    corollary_3_repair,
]
