"""Corollary 1 and Eq 12: chaining over the 1-Lipschitz functions alone, with a contraction at each link."""

from verify import Claim, textbook

from ..lemmas.samples import rademacher_union
from .deviation import CLASS, CONFIDENT, one_sample, two_samples
from .lipschitz_covers import COVERS, HAS_COVERS, MULTIPLIERS, RADIUS, covers, entropy, no_larger, root_bound

FAMILY = {name: CLASS[name] for name in ("X", "F", "n")}
SAMPLE = FAMILY | {"A": "vector(n, pair(X, integers [0, 1]))"}
WHERE = COVERS | {
    "fit(f, A, s, k)": "mean(s[i]*f(A[i][0]) for i in range(k))",
    "Rad(A, k)": "mean(sup(fit(f, A, s, k) for f in F) for s in signs(k))",
    "R(k)": "mean(Rad(A, k) for A in iid(D, k))",
    "is_gentle(h)": 'all(abs(h(p) - h(q)) <= 2*abs(p - q) for p in "[0, 1]" for q in "[0, 1]")',
}
ON_THE_SAMPLE = WHERE | {
    "gain(f, h, s)": "mean(s[i]*psi(f, h, A[i]) for i in range(n))",
    "best(h, s)": "sup(gain(f, h, s) for f in F)",
    "level(g, K)": "mean(max(best(g[j], s) for j in range(K)) for s in signs(n))",
}

not_negative = Claim(
    "complexity-not-negative",
    "Rad(A, n) >= 0",
    vars=SAMPLE,
    where=WHERE,
    steps=[
        "any(0 == 0 for f0 in F)",
        "mean(fit(f0, A, s, n) for s in signs(n)) == 0",
        "Rad(A, n) >= mean(fit(f0, A, s, n) for s in signs(n))",
    ],
    title="A Rademacher complexity is not negative",
    scope="step",
)
gentle_payoff = Claim(
    "gentle-payoff",
    "a*(y - u) - b*(y - v) <= 3*abs(u - v)",
    vars=dict.fromkeys("ab", "[-1, 1]") | dict.fromkeys("uvy", "[0, 1]"),
    assume=["abs(a - b) <= 2*abs(u - v)"],
    steps=["(a - b)*(y - u) <= abs(a - b)", "b*(v - u) <= abs(u - v)"],
    title="The payoff of a 2-Lipschitz function is 3-Lipschitz in the prediction",
    scope="step",
)
one_multiplier = Claim(
    "one-multiplier",
    "mean(best(d, s) for s in signs(n)) <= 3*Rad(A, n)",
    vars=SAMPLE | {"d": MULTIPLIERS},
    assume=["is_gentle(d)"],
    where=ON_THE_SAMPLE | {"v(f, i)": "f(A[i][0])"},
    steps=[
        gentle_payoff.at(
            a="d(v(f, i))",
            b="d(v(g, i))",
            u="v(f, i)",
            v="v(g, i)",
            y="A[i][1]",
            each=["f in F", "g in F", "i in range(n)"],
        ),
        "all(psi(f, d, A[i]) - psi(g, d, A[i]) <= 3*abs(v(f, i) - v(g, i)) for f in F for g in F for i in range(n))",
        textbook.contraction.at(
            Theta="F",
            K="3",
            M="1",
            a="function([v(f, i) for i in range(n)] for f in F)",
            b="function([psi(f, d, A[i]) for i in range(n)] for f in F)",
            c="function(0 for f in F)",
        ),
        "mean(sup(3*fit(f, A, s, n) for f in F) for s in signs(n)) <= 3*Rad(A, n)",
    ],
    title="By contraction, one such function multiplies the complexity by at most 3",
    scope="step",
)
many_multipliers = Claim(
    "many-multipliers",
    "level(d, K) <= 3*Rad(A, n) + c*sqrt(2*log(K)/n)",
    vars=SAMPLE | {"K": "integers [1, oo)", "c": "(0, 1]", "d": "vector(K, function([0, 1], [-c, c]))"},
    assume=["all(is_gentle(d[j]) for j in range(K))"],
    where=ON_THE_SAMPLE,
    steps=[
        one_multiplier.at(d="d[j]", each="j in range(K)"),
        "all(-c <= psi(f, d[j], A[i]) <= c for j in range(K) for f in F for i in range(n))",
        rademacher_union.at(
            Theta="F",
            a="function(function([psi(f, d[j], A[i]) for i in range(n)] for f in F) for j in range(K))",
            R="3*Rad(A, n)",
        ),
    ],
    title="The best of K small ones adds little to that",
    scope="step",
)
difference = Claim(
    "multiplier-difference",
    'is_gentle(function(g(v) - g0(v) for v in "[0, 1]"))',
    vars=dict.fromkeys(("g", "g0"), MULTIPLIERS),
    assume=["in_H(g)", "in_H(g0)"],
    where=WHERE,
    title="The difference of two 1-Lipschitz functions is 2-Lipschitz",
    scope="step",
)


def _of_signs(term: str, count: str) -> str:
    """The term in j and s, as a family of functions of the signs."""
    return f'function(function({term} for s in "vector(n, sign)") for j in range({count}))'


linked_maxima = Claim(
    "linked-maxima",
    "top(u, K) <= top(u0, K0) + top(d, K)",
    vars=dict.fromkeys(("n", "K", "K0"), "integers [1, oo)")
    | dict.fromkeys(("u", "d"), "function(range(K), function(vector(n, sign), reals))")
    | {"u0": "function(range(K0), function(vector(n, sign), reals))", "parent": "function(range(K), range(K0))"},
    assume=["all(u(j)(s) <= u0(parent(j))(s) + d(j)(s) for j in range(K) for s in signs(n))"],
    where={"peak(w, k, s)": "max(w(j)(s) for j in range(k))", "top(w, k)": "mean(peak(w, k, s) for s in signs(n))"},
    steps=[
        "all(u0(parent(j))(s) <= peak(u0, K0, s) for j in range(K) for s in signs(n))",
        "all(u(j)(s) <= peak(u0, K0, s) + peak(d, K, s) for j in range(K) for s in signs(n))",
        "all(peak(u, K, s) <= peak(u0, K0, s) + peak(d, K, s) for s in signs(n))",
    ],
    title="If each variable is at most its parent plus a difference, the means of their maxima add up likewise",
    scope="step",
)
FAMILIES = {"K": "integers [1, oo)", "K0": "integers [1, oo)"} | dict.fromkeys(("g", "g0"), f"sequence({MULTIPLIERS})")
link = Claim(
    "multiplier-link",
    "level(g, K) <= level(g0, K0) + 3*Rad(A, n) + c*sqrt(2*log(K)/n)",
    vars=SAMPLE | FAMILIES | {"c": "(0, 1]"},
    assume=[
        "all(in_H(g[j]) for j in range(K))",
        "all(in_H(g0[j]) for j in range(K0))",
        "all(any(near(g[j], g0[m], c) for m in range(K0)) for j in range(K))",
    ],
    where=ON_THE_SAMPLE | {"d(j, m)": 'function(g[j](p) - g0[m](p) for p in "[0, 1]")'},
    steps=[
        'any(all(near(g[j], g0[parent(j)], c) for j in range(K)) for parent in "function(range(K), range(K0))")',
        difference.at(g="g[j]", g0="g0[parent(j)]", each="j in range(K)"),
        many_multipliers.at(d="[d(j, parent(j)) for j in range(K)]"),
        "all(best(g[j], s) <= best(g0[parent(j)], s) + best(d(j, parent(j)), s) for j in range(K) for s in signs(n))",
        linked_maxima.at(
            u=_of_signs("best(g[j], s)", "K"),
            u0=_of_signs("best(g0[j], s)", "K0"),
            d=_of_signs("best(d(j, parent(j)), s)", "K"),
        ),
    ],
    title="A link of the chain: each member of the finer cover is one of the coarser, plus a small difference",
    scope="step",
)
COVER = {"g": f"sequence({MULTIPLIERS})"}
first_link = Claim(
    "multiplier-first-link",
    "level(g, K) <= 3*Rad(A, n) + sqrt(2*log(K)/n)",
    vars=SAMPLE | COVER | {"K": "integers [1, oo)"},
    assume=["all(in_H(g[j]) for j in range(K))"],
    where=ON_THE_SAMPLE,
    steps=["all(is_gentle(g[j]) for j in range(K))", many_multipliers.at(d="[g[j] for j in range(K)]", c="1")],
    title="The first link starts from the function 0",
    scope="step",
)
link_cost = Claim(
    "multiplier-link-cost",
    "4*b*sqrt(2*log(count(b))/n) <= 7*sqrt(b)/sqrt(n)",
    vars=RADIUS | {"n": CLASS["n"]},
    where=COVERS,
    steps=[entropy, root_bound.at(c="4*b", L="log(count(b))", x="b", r="7")],
    title="A link from the radius 4b to b costs a multiple of √b",
    scope="step",
)
nearest = Claim(
    "multiplier-nearest",
    "gain(f, h, s) <= max(best(g[j], s) for j in range(K)) + b",
    vars=SAMPLE | COVER | RADIUS | {"K": "integers [1, oo)", "f": "F", "h": MULTIPLIERS, "s": "vector(n, sign)"},
    assume=["any(near(h, g[j], b) for j in range(K))"],
    where=ON_THE_SAMPLE,
    steps=[
        "any(near(h, g[m], b) for m in range(K))",
        no_larger.at(p="h(f(A[i][0])) - g[m](f(A[i][0]))", q="A[i][1] - f(A[i][0])", each="i in range(n)"),
        "all(-b <= psi(f, h, A[i]) - psi(f, g[m], A[i]) <= b for i in range(n))",
        no_larger.at(p="psi(f, h, A[i]) - psi(f, g[m], A[i])", q="s[i]", each="i in range(n)"),
        "all(s[i]*psi(f, h, A[i]) <= s[i]*psi(f, g[m], A[i]) + b for i in range(n))",
        "gain(f, h, s) <= gain(f, g[m], s) + b",
        "gain(f, g[m], s) <= best(g[m], s) <= max(best(g[j], s) for j in range(K))",
    ],
    title="A function gains little more than its nearest member of a cover",
    scope="step",
)
quartering = Claim(
    "quartering",
    "top <= (4 + log2(n))*R + 8/sqrt(n)",
    vars={"n": CLASS["n"], "R": "[0, oo)", "top": "reals", "rho": "function((0, 1/4], reals)"},
    assume=[
        "rho(1/4) <= 3*R + 7/(2*sqrt(n))",
        'all(rho(b) <= rho(4*b) + 3*R + 7*sqrt(b)/sqrt(n) for b in "(0, 1/16]")',
        'all(top <= rho(b) + b for b in "(0, 1/4]")',
    ],
    where={"r(l)": "(1/4)**l/4", "J": "floor(log2(n)/4)"},
    steps=[
        'all(0 < r(l) <= 1/4 for l in "integers [0, oo)")',
        'all(sqrt(r(l)) == 2*sqrt(r(l + 1)) for l in "integers [0, oo)")',
        'all(rho(r(l + 1)) <= rho(r(l)) + 3*R + 7*sqrt(r(l + 1))/sqrt(n) for l in "integers [0, oo)")',
        'all(rho(r(l)) <= 3*(l + 1)*R + 7*(1 - sqrt(r(l)))/sqrt(n) for l in "integers [0, oo)")',
        "J >= 0",
        "r(J) <= 1/sqrt(n)",
        "3*(J + 1)*R <= (4 + log2(n))*R",
        "sqrt(r(J))/sqrt(n) >= 0",
        "rho(r(J)) <= 3*(J + 1)*R + 7*(1 - sqrt(r(J)))/sqrt(n)",
        "top <= rho(r(J)) + r(J)",
    ],
    title="The links add up, from the radius 1/4 down to 1/√n",
    scope="step",
)
last_link = Claim(
    "multiplier-last-link",
    "implies(is_cover(g, b), mean(correlation(A, s) for s in signs(n)) <= level(g, count(b)) + b)",
    vars=SAMPLE | COVER | RADIUS,
    where=ON_THE_SAMPLE,
    steps=[
        entropy,
        nearest.at(K="count(b)", f="f", h="h", s="s", each=["s in signs(n)", "f in F", f'h in "{MULTIPLIERS}"']),
    ],
    title="What the last cover leaves costs its radius",
    scope="step",
)
EVERY, FINER = 'b in "(0, 1/4]"', 'b in "(0, 1/16]"'
on_a_sample = Claim(
    "payoff-complexity-on-a-sample",
    "mean(correlation(A, s) for s in signs(n)) <= (4 + log2(n))*Rad(A, n) + 8/sqrt(n)",
    vars=SAMPLE,
    where=ON_THE_SAMPLE | {"rho(c, b)": "level(c(b), count(b))"},
    steps=[
        covers,
        HAS_COVERS,
        entropy.at(b="b", each=EVERY),
        first_link.at(g="net(1/4)", K="count(1/4)"),
        link_cost.at(b="1/4"),
        "rho(net, 1/4) <= 3*Rad(A, n) + 7/(2*sqrt(n))",
        "all(all(any(near(net(b)[j], net(4*b)[m], 4*b) for m in range(count(4*b))) for j in range(count(b)))"
        f" for {FINER})",
        link.at(g="net(b)", g0="net(4*b)", K="count(b)", K0="count(4*b)", c="4*b", each=FINER),
        link_cost.at(b="b", each=FINER),
        f"all(rho(net, b) <= rho(net, 4*b) + 3*Rad(A, n) + 7*sqrt(b)/sqrt(n) for {FINER})",
        last_link.at(g="net(b)", b="b", each=EVERY),
        f"all(mean(correlation(A, s) for s in signs(n)) <= rho(net, b) + b for {EVERY})",
        not_negative,
        quartering.at(
            R="Rad(A, n)", top="mean(correlation(A, s) for s in signs(n))", rho=f"function(rho(net, b) for {EVERY})"
        ),
    ],
    title="On every sample, the payoffs' complexity is within a logarithmic factor of the class's",
    scope="step",
)

# The printed form has the complexity of 2n points.
HALVES = WHERE | {
    "joint(A, B, s, t)": "sup(fit(f, A, s, n) + fit(f, B, t, n) for f in F)",
    "both(A, B)": "mean(mean(joint(A, B, s, t) for t in signs(n)) for s in signs(n))",
    "front(S)": "[S[k] for k in range(n)]",
    "back(S)": "[S[n + k] for k in range(n)]",
}
centred = Claim(
    "centred-term",
    "c <= mean(v(t) for t in signs(n))",
    vars={"n": CLASS["n"], "c": "reals"} | dict.fromkeys("uv", "function(vector(n, sign), reals)"),
    assume=["mean(u(t) for t in signs(n)) == 0", "all(c + u(t) <= v(t) for t in signs(n))"],
    steps=["mean(c + u(t) for t in signs(n)) <= mean(v(t) for t in signs(n))"],
    title="A term of mean 0 drops out of a bound",
    scope="step",
)
more_points = Claim(
    "complexity-of-more-points",
    "Rad(A, n) <= both(A, B)",
    vars=SAMPLE | {"B": SAMPLE["A"]},
    where=HALVES,
    steps=[
        "all(mean(fit(f, B, t, n) for t in signs(n)) == 0 for f in F)",
        "all(fit(f, A, s, n) + fit(f, B, t, n) <= joint(A, B, s, t) for f in F for s in signs(n) for t in signs(n))",
        centred.at(
            c="fit(f, A, s, n)",
            u='function(fit(f, B, t, n) for t in "vector(n, sign)")',
            v='function(joint(A, B, s, t) for t in "vector(n, sign)")',
            each=["f in F", "s in signs(n)"],
        ),
        "all(fit(f, A, s, n) <= mean(joint(A, B, s, t) for t in signs(n)) for f in F for s in signs(n))",
    ],
    title="More points with fair signs can only raise the best total",
    scope="step",
)
split_average = Claim(
    "average-in-halves",
    "mean(z[i] for i in range(n)) + mean(z[n + i] for i in range(n)) == 2*mean(z[i] for i in range(2*n))",
    vars={"n": CLASS["n"], "z": "vector(2*n)"},
    steps=["sum(z[i] for i in range(2*n)) == sum(z[i] for i in range(n)) + sum(z[i] for i in range(n, 2*n))"],
    title="An average of 2n terms is the average of its halves",
    scope="step",
)
in_halves = Claim(
    "complexity-in-halves",
    "both(front(S), back(S)) <= 2*Rad(S, 2*n)",
    vars=FAMILY | {"S": "vector(2*n, pair(X, integers [0, 1]))"},
    where=HALVES | {"split(r)": "joint(front(S), back(S), front(r), back(r))"},
    steps=[
        split_average.at(z="[r[i]*f(S[i][0]) for i in range(2*n)]", each=["r in signs(2*n)", "f in F"]),
        "all(split(r) <= 2*sup(fit(f, S, r, 2*n) for f in F) for r in signs(2*n))",
        "mean(split(r) for r in signs(2*n)) <= 2*Rad(S, 2*n)",
        "mean(split(r) for r in signs(2*n)) == both(front(S), back(S))",
    ],
    title="The signs of 2n points split in halves",
    scope="step",
)
doubling = Claim(
    "complexity-doubling",
    "0 <= R(n) <= 2*R(2*n)",
    vars=CLASS,
    where=HALVES,
    steps=[
        not_negative.at(A="A", each="A in iid(D, n)"),
        "R(n) >= 0",
        more_points.at(A="A", B="B", each=["A in iid(D, n)", "B in iid(D, n)"]),
        "R(n) <= mean(mean(both(A, B) for B in iid(D, n)) for A in iid(D, n))",
        "mean(both(front(S), back(S)) for S in iid(D, 2*n))"
        " == mean(mean(both(A, B) for B in iid(D, n)) for A in iid(D, n))",
        in_halves.at(S="S", each="S in iid(D, 2*n)"),
        "mean(both(front(S), back(S)) for S in iid(D, 2*n)) <= 2*R(2*n)",
    ],
    title="Doubling the sample at most halves the Rademacher complexity",
    scope="step",
)
on_average = Claim(
    "payoff-complexity",
    "complexity <= (4 + log2(n))*R(n) + 8/sqrt(n)",
    vars=CLASS,
    where=WHERE,
    steps=[on_a_sample.at(A="A", each="A in iid(D, n)")],
    title="So it is on average",
    scope="step",
)
corollary_1_repair = Claim(
    "corollary-1-repair",
    "mean(chance(G(S1, S2) > (8 + 2*log2(n))*R(n) + 16/sqrt(n) + 2*sqrt(log(1/delta)/n) for S2 in iid(D, n))"
    " for S1 in iid(D, n)) <= delta",
    vars=CONFIDENT,
    where=WHERE,
    steps=[on_average, two_samples.at(bound="(8 + 2*log2(n))*R(n) + 16/sqrt(n) + 2*sqrt(log(1/delta)/n)")],
    title="With its last term doubled, the corollary holds, and one logarithm is enough",
    about=r"""The 1-Lipschitz functions are covered at the radii $4^{-j}$, down to $1/\sqrt n$. Each link of that chain
    costs three times the complexity $R(n)$ of the class, by contraction, and a term that falls geometrically.""",
)
printed_factor = Claim(
    "printed-factor",
    "(8 + 2*log2(n))*r <= 34*r2*log(2*n)**2",
    vars={"n": CLASS["n"], "r": "[0, oo)", "r2": "reals"},
    assume=["r <= 2*r2"],
    steps=["8 + 2*log2(n) <= 17*log(2*n)**2"],
    title="The printed factor is the larger",
    scope="step",
)
eq_12 = Claim(
    "eq-12",
    "chance(U(S) > 34*R(2*n)*log(2*n)**2 + 16/sqrt(n) + sqrt(2*log(1/delta)/n) for S in iid(D, n)) <= delta",
    vars=CONFIDENT,
    where=WHERE,
    steps=[
        doubling,
        printed_factor.at(r="R(n)", r2="R(2*n)"),
        on_average,
        one_sample.at(bound="34*R(2*n)*log(2*n)**2 + 16/sqrt(n) + sqrt(2*log(1/delta)/n)"),
    ],
    title="The Rademacher complexity of the class bounds the deviation from the distribution, as printed",
    about="The constants that the paper leaves open may be taken to be 34 and 16.",
)

CLAIMS = [
    not_negative,
    gentle_payoff,
    one_multiplier,
    many_multipliers,
    difference,
    linked_maxima,
    link,
    first_link,
    link_cost,
    nearest,
    quartering,
    last_link,
    on_a_sample,
    centred,
    more_points,
    split_average,
    in_halves,
    doubling,
    on_average,
    corollary_1_repair,
    printed_factor,
    eq_12,
]
