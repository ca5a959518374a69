"""Theorem 1 and Eq 11: chaining over the class and the 1-Lipschitz functions together."""

from verify import Claim

from ..lemmas.samples import massart, rademacher_union
from .deviation import CLASS, CONFIDENT, one_sample, payoff_moves, two_samples
from .entropy_integral import ENTROPY, EVERY, FALLS, FINER, NUMBERS, area_exists, link_cost, links_add_up
from .lipschitz_covers import HAS_COVERS, MULTIPLIERS, RADIUS, covers, entropy, no_larger

COUNT = "integers [1, oo)"
GRID = dict.fromkeys(("n", "K", "M"), COUNT)
COARSER = dict.fromkeys(("K0", "M0"), COUNT)
ON_A_GRID = {
    "score(z, s)": "mean(s[i]*z[i] for i in range(n))",
    "peak(z, k, l, s)": "max(max(score(z(j)(m), s) for m in range(l)) for j in range(k))",
    "top(z, k, l)": "mean(peak(z, k, l, s) for s in signs(n))",
}
SPREAD = "(sqrt(2*log(K)/n) + sqrt(2*log(M)/n))"


def _grid(rows: str, columns: str, entries: str = "reals") -> str:
    return f"function(range({rows}), function(range({columns}), vector(n, {entries})))"


def _table(entry: str, rows: str = "K", columns: str = "M") -> str:
    return f"function(function({entry} for m in range({columns})) for j in range({rows}))"


def _vectors(entry: str, rows: str = "K", columns: str = "M") -> str:
    return _table(f"[{entry} for i in range(n)]", rows, columns)


TABLE = "function(range(K), function(range(M), reals))"
PARENTS = {"row": "function(range(K), range(K0))", "column": "function(range(M), range(M0))"}
LARGEST = {"largest(w, k, l)": "max(max(w(j)(m) for m in range(l)) for j in range(k))"}
below_largest = Claim(
    "below-the-largest",
    "w(j0)(m0) <= largest(w, K, M)",
    vars={"K": COUNT, "M": COUNT, "w": TABLE, "j0": "integers [0, K - 1]", "m0": "integers [0, M - 1]"},
    where=LARGEST,
    steps=["w(j0)(m0) <= max(w(j0)(m) for m in range(M))"],
    title="An entry of a table is at most the largest",
    scope="step",
)
linked_tables = Claim(
    "linked-tables",
    "largest(w, K, M) <= largest(w0, K0, M0) + largest(d, K, M)",
    vars={"K": COUNT, "M": COUNT, "w": TABLE, "d": TABLE}
    | COARSER
    | {"w0": "function(range(K0), function(range(M0), reals))"}
    | PARENTS,
    assume=["all(w(j)(m) <= w0(row(j))(column(m)) + d(j)(m) for j in range(K) for m in range(M))"],
    where=LARGEST,
    steps=[
        below_largest.at(w="w0", K="K0", M="M0", j0="row(j)", m0="column(m)", each=["j in range(K)", "m in range(M)"]),
        below_largest.at(w="d", j0="j", m0="m", each=["j in range(K)", "m in range(M)"]),
        "all(w(j)(m) <= largest(w0, K0, M0) + largest(d, K, M) for j in range(K) for m in range(M))",
    ],
    title="If each entry is at most its parent plus a difference, the largest entries add up likewise",
    scope="step",
)
grid_massart = Claim(
    "massart-on-a-grid",
    f"top(a, K, M) <= c*{SPREAD}",
    vars=GRID | {"c": "(0, oo)", "a": _grid("K", "M", "[-c, c]")},
    where=ON_A_GRID,
    steps=[
        massart.at(K="M", a="a(j)", each="j in range(K)"),
        rademacher_union.at(Theta="range(M)", R="c*sqrt(2*log(M)/n)"),
    ],
    title="Massart's lemma, for vectors with two indices",
    scope="step",
)
grid_link = Claim(
    "link-on-a-grid",
    f"top(a, K, M) <= top(a0, K0, M0) + c*{SPREAD}",
    vars=GRID | COARSER | {"c": "(0, oo)", "a": _grid("K", "M"), "a0": _grid("K0", "M0")} | PARENTS,
    assume=[
        "all(-c <= a(j)(m)[i] - a0(row(j))(column(m))[i] <= c for j in range(K) for m in range(M) for i in range(n))"
    ],
    where=ON_A_GRID | {"d": _vectors("a(j)(m)[i] - a0(row(j))(column(m))[i]")},
    steps=[
        grid_massart.at(a="d"),
        linked_tables.at(
            w=_table("score(a(j)(m), s)"),
            w0=_table("score(a0(j)(m), s)", "K0", "M0"),
            d=_table("score(d(j)(m), s)"),
            each="s in signs(n)",
        ),
        "all(peak(a, K, M, s) <= peak(a0, K0, M0, s) + peak(d, K, M, s) for s in signs(n))",
        "top(a, K, M) <= top(a0, K0, M0) + top(d, K, M)",
    ],
    title="A link of the chain: each vector is one of a coarser grid, plus a small difference",
    scope="step",
)

PREDICTORS = "function(X, [0, 1])"
SAMPLE = {"X": "set", "n": COUNT, "A": "vector(n, pair(X, integers [0, 1]))"}
NETS = GRID | {"c": f"sequence({PREDICTORS})", "g": f"sequence({MULTIPLIERS})"}
WHERE = ENTROPY | {"dudley": "8*a + 24*integral(sqrt(log(N(u))/n), u, a, 1)"}
ON_THE_SAMPLE = WHERE | {
    "close(f, f0, u)": "all(abs(f(x) - f0(x)) <= u for x in X)",
    "gain(f, h, s)": "mean(s[i]*psi(f, h, A[i]) for i in range(n))",
    "peak(c, k, g, l, s)": "max(max(gain(c[j], g[m], s) for m in range(l)) for j in range(k))",
    "level(c, k, g, l)": "mean(peak(c, k, g, l, s) for s in signs(n))",
}
RADII = {"u": "(0, 1]"} | RADIUS

payoffs_near = Claim(
    "payoffs-near",
    "-2*u - b <= psi(f, h, z) - psi(f0, h0, z) <= 2*u + b",
    vars={"X": "set", "x0": "X", "y": "integers [0, 1]"}
    | dict.fromkeys(("f", "f0"), PREDICTORS)
    | dict.fromkeys(("h", "h0"), MULTIPLIERS)
    | RADII,
    assume=["in_H(h)", "close(f, f0, u)", "near(h, h0, b)"],
    where=WHERE | {"close(f, f0, u)": ON_THE_SAMPLE["close(f, f0, u)"], "z": "(x0, y)", "v": "f(x0)", "v0": "f0(x0)"},
    steps=[
        payoff_moves.at(a="h(v)", b="h(v0)", u="v", v="v0", y="y"),
        "-2*u <= psi(f, h, z) - psi(f0, h, z) <= 2*u",
        "-b <= h(v0) - h0(v0) <= b",
        no_larger.at(p="h(v0) - h0(v0)", q="y - v0"),
    ],
    title="Covers of the class at u and of the 1-Lipschitz functions at b cover the payoffs at 2u + b",
    scope="step",
)
first_link = Claim(
    "payoff-first-link",
    f"level(c, K, g, M) <= {SPREAD}",
    vars=SAMPLE | NETS,
    where=ON_THE_SAMPLE,
    steps=[grid_massart.at(c="1", a=_vectors("psi(c[j], g[m], A[i])"))],
    title="The first link starts from the payoff 0",
    scope="step",
)
link = Claim(
    "payoff-link",
    f"level(c, K, g, M) <= level(c0, K0, g0, M0) + (2*u + b)*{SPREAD}",
    vars=SAMPLE | NETS | COARSER | {"c0": NETS["c"], "g0": NETS["g"]} | RADII,
    assume=[
        "all(in_H(g[m]) for m in range(M))",
        "all(any(close(c[j], c0[k], u) for k in range(K0)) for j in range(K))",
        "all(any(near(g[m], g0[k], b) for k in range(M0)) for m in range(M))",
    ],
    where=ON_THE_SAMPLE,
    steps=[
        'any(all(close(c[j], c0[row(j)], u) for j in range(K)) for row in "function(range(K), range(K0))")',
        'any(all(near(g[m], g0[column(m)], b) for m in range(M)) for column in "function(range(M), range(M0))")',
        payoffs_near.at(
            f="c[j]",
            f0="c0[row(j)]",
            h="g[m]",
            h0="g0[column(m)]",
            x0="A[i][0]",
            y="A[i][1]",
            each=["j in range(K)", "m in range(M)", "i in range(n)"],
        ),
        "all(-2*u - b <= psi(c[j], g[m], A[i]) - psi(c0[row(j)], g0[column(m)], A[i]) <= 2*u + b"
        " for j in range(K) for m in range(M) for i in range(n))",
        grid_link.at(
            c="2*u + b",
            a=_vectors("psi(c[j], g[m], A[i])"),
            a0=_vectors("psi(c0[j], g0[m], A[i])", "K0", "M0"),
            row="row",
            column="column",
        ),
    ],
    title="A later link joins each payoff to one of the coarser covers, chosen before the signs are drawn",
    scope="step",
)
nearest = Claim(
    "payoff-nearest",
    "gain(f, h, s) <= peak(c, K, g, M, s) + 2*u + b",
    vars=SAMPLE | NETS | RADII | {"f": PREDICTORS, "h": MULTIPLIERS, "s": "vector(n, sign)"},
    assume=["in_H(h)", "any(close(f, c[j], u) for j in range(K))", "any(near(h, g[m], b) for m in range(M))"],
    where=ON_THE_SAMPLE,
    steps=[
        "any(close(f, c[j0], u) for j0 in range(K))",
        "any(near(h, g[m0], b) for m0 in range(M))",
        payoffs_near.at(f0="c[j0]", h0="g[m0]", x0="A[i][0]", y="A[i][1]", each="i in range(n)"),
        no_larger.at(p="psi(f, h, A[i]) - psi(c[j0], g[m0], A[i])", q="s[i]", b="2*u + b", each="i in range(n)"),
        "all(s[i]*psi(f, h, A[i]) <= s[i]*psi(c[j0], g[m0], A[i]) + 2*u + b for i in range(n))",
        "gain(f, h, s) <= gain(c[j0], g[m0], s) + 2*u + b",
        below_largest.at(w=_table("gain(c[j], g[m], s)"), j0="j0", m0="m0"),
    ],
    title="A payoff gains little more than its nearest member of a cover",
    scope="step",
)
last_link = Claim(
    "payoff-last-link",
    "implies(is_cover(g, b), mean(correlation(A, s) for s in signs(n)) <= level(c, K, g, count(b)) + 2*u + b)",
    vars=SAMPLE | {name: NETS[name] for name in ("K", "c", "g")} | RADII | {"F": CLASS["F"]},
    assume=["all(any(close(f, c[j], u) for j in range(K)) for f in F)"],
    where=ON_THE_SAMPLE,
    steps=[
        entropy,
        nearest.at(M="count(b)", f="f", h="h", s="s", each=["s in signs(n)", "f in F", f'h in "{MULTIPLIERS}"']),
    ],
    title="What the last covers leave costs their radii",
    scope="step",
)
at_most_one = Claim(
    "payoff-complexity-at-most-1",
    "mean(correlation(A, s) for s in signs(n)) <= 1",
    vars=SAMPLE | {"F": CLASS["F"]},
    where=WHERE,
    steps=[
        no_larger.at(
            p="psi(f, h, A[i])",
            q="s[i]",
            b="1",
            each=["s in signs(n)", "f in F", f'h in "{MULTIPLIERS}"', "i in range(n)"],
        ),
        f'all(-1 <= psi(f, h, A[i]) <= 1 for f in F for h in "{MULTIPLIERS}" for i in range(n))',
        f'all(s[i]*psi(f, h, A[i]) <= 1 for s in signs(n) for f in F for h in "{MULTIPLIERS}" for i in range(n))',
    ],
    title="The payoffs are at most 1 in size, and so is their complexity",
    scope="step",
)

CENTRES = {"a": NUMBERS["a"], "N": NUMBERS["N"], "centre": f"function([a, 1], sequence({PREDICTORS}))"}
OWN_COVERS = [
    'all(all(any(all(centre(u)[j](x) == f(x) for x in X) for f in F) for j in range(N(u))) for u in "[a, 1]")',
    'all(all(any(all(abs(f(x) - centre(u)[j](x)) <= u for x in X) for j in range(N(u))) for f in F) for u in "[a, 1]")',
]
parents = Claim(
    "centres-have-parents",
    "any(close(f0, c[k], u) for k in range(K))",
    vars={"X": "set", "F": CLASS["F"], "f0": PREDICTORS, "K": COUNT, "c": NETS["c"], "u": "reals"},
    assume=[
        "any(all(f0(x) == f(x) for x in X) for f in F)",
        "all(any(close(f, c[j], u) for j in range(K)) for f in F)",
    ],
    where={"close(f, f0, u)": ON_THE_SAMPLE["close(f, f0, u)"]},
    steps=[
        "any(all(f0(x) == f1(x) for x in X) for f1 in F)",
        "any(close(f1, c[j1], u) for j1 in range(K))",
        "close(f0, c[j1], u)",
    ],
    title="A centre that is a member of the class is itself covered",
    scope="step",
)
AT_THE_SCALE = {"c": "centre(19*w/10)", "K": "N(19*w/10)", "g": "net(w/5)"}
AT_THE_NEXT = {"c0": "centre(361*w/100)", "K0": "N(361*w/100)", "g0": "net(19*w/50)", "M0": "count(19*w/50)"}
on_a_sample = Claim(
    "payoff-entropy-on-a-sample",
    "mean(correlation(A, s) for s in signs(n)) <= 4*a + 12*area(a) + 51/sqrt(n)",
    vars=SAMPLE | {"F": CLASS["F"]} | CENTRES,
    assume=[FALLS, *OWN_COVERS],
    where=ON_THE_SAMPLE
    | {
        "rho(g, w)": "level(centre(19*w/10), N(19*w/10), g(w/5), count(w/5))",
        "top": "mean(correlation(A, s) for s in signs(n))",
    },
    steps=[
        covers,
        HAS_COVERS,
        entropy.at(b="w/5", each=EVERY),
        first_link.at(**AT_THE_SCALE, M="count(w/5)", each=EVERY),
        last_link.at(**AT_THE_SCALE, u="19*w/10", b="w/5", each=EVERY),
        f"all(top <= rho(net, w) + 4*w for {EVERY})",
        parents.at(
            f0="centre(19*w/10)[j]",
            c="centre(361*w/100)",
            K="N(361*w/100)",
            u="361*w/100",
            each=[FINER, "j in range(N(19*w/10))"],
        ),
        "all(all(any(near(net(w/5)[m], net(19*w/50)[k], 19*w/50) for k in range(count(19*w/50)))"
        f" for m in range(count(w/5))) for {FINER})",
        link.at(**AT_THE_SCALE, **AT_THE_NEXT, M="count(w/5)", u="361*w/100", b="19*w/50", each=FINER),
        at_most_one,
        area_exists.at(w="w", each='w in "[a, 1]"'),
        link_cost.at(w="w", each=EVERY),
        links_add_up.at(
            top="top",
            rho=f"function(rho(net, w) for {EVERY})",
            cost=f"function(spread(w) for {EVERY})",
            I='function(area(w) for w in "[a, 1]")',
        ),
    ],
    title="On every sample, Dudley's integral for the class bounds the payoffs' complexity",
    scope="step",
)
on_average = Claim(
    "payoff-entropy",
    "2*complexity <= dudley + 102/sqrt(n)",
    vars=CLASS | CENTRES,
    assume=[FALLS, *OWN_COVERS],
    where=WHERE,
    steps=[on_a_sample.at(A="A", each="A in iid(D, n)")],
    title="So it does on average",
    scope="step",
)
THE_COVERS = r"""$N$ is any function that does not rise, such that $N(u)$ of the class's own members cover it at the
radius $u$ in the supremum norm. The chain's radii fall by the factor 1.9, from about 1/2 down to $1.9a$."""
theorem_1_repair = Claim(
    "theorem-1-repair",
    "mean(chance(G(S1, S2) > dudley + 102/sqrt(n) + 2*sqrt(log(1/delta)/n) for S2 in iid(D, n))"
    " for S1 in iid(D, n)) <= delta",
    vars=CONFIDENT | CENTRES,
    assume=[FALLS, *OWN_COVERS],
    where=WHERE,
    steps=[on_average, two_samples.at(bound="dudley + 102/sqrt(n) + 2*sqrt(log(1/delta)/n)")],
    title="With a term 102/√n and a larger confidence term, the covering bound holds for every class",
    about=THE_COVERS,
)
eq_11 = Claim(
    "eq-11",
    "chance(U(S) > dudley + 102/sqrt(n) + sqrt(2*log(1/delta)/n) for S in iid(D, n)) <= delta",
    vars=CONFIDENT | CENTRES,
    assume=[FALLS, *OWN_COVERS],
    where=WHERE,
    steps=[on_average, one_sample.at(bound="dudley + 102/sqrt(n) + sqrt(2*log(1/delta)/n)")],
    title="Dudley's integral bounds the deviation from the distribution, with the printed 8 and 24",
    about=THE_COVERS,
)

CLAIMS = [
    below_largest,
    linked_tables,
    grid_massart,
    grid_link,
    payoffs_near,
    first_link,
    link,
    nearest,
    last_link,
    at_most_one,
    parents,
    on_a_sample,
    on_average,
    theorem_1_repair,
    eq_11,
]
