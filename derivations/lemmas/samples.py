"""Concentration of a function of independent draws, and Rademacher complexities."""

from verify import Claim, textbook

from .tails import (
    at_confidence,
    sub_gaussian_confidence,
    sub_gaussian_maximum,
    sub_gaussian_tail,
    union_bound,
)

DRAWS = {"X": "set", "D": "distribution(X)", "n": "integers [1, oo)"}
OF_THE_SAMPLE = {"W": "vector(n, X)", "P": "iid(D, n)"}
OF_THE_SIGNS = {"W": "vector(n, sign)", "P": "signs(n)"}
ONE_APART = {"one_apart(A, B, i)": "all(A[j] == B[j] for j in range(n) if j != i)"}


def bounded_differences(function: str, bound: str, draws: str = "X") -> str:
    """That replacing one draw moves the function by at most the bound."""
    lists = f'"vector(n, {draws})"'
    pairs = f"for A in {lists} for B in {lists} for i in range(n)"
    return f"all(implies(one_apart(A, B, i), {function}(A) - {function}(B) <= {bound}) {pairs})"


moves_little = Claim(
    "mean-moves-little",
    "mean(g(j)(A[j]) - g(j)(B[j]) for j in range(n)) <= c/n",
    {"X": "set", "n": "integers [1, oo)", "A": "vector(n, X)", "B": "vector(n, X)", "i": "integers [0, n - 1]"}
    | {"g": "function(range(n), function(X, reals))", "c": "reals"},
    ["one_apart(A, B, i)", "g(i)(A[i]) - g(i)(B[i]) <= c"],
    where=ONE_APART | {"change(j)": "g(j)(A[j]) - g(j)(B[j])"},
    steps=[
        "sum(change(j) for j in range(i)) == 0",
        "sum(change(j) for j in range(i + 1, n)) == 0",
        "sum(change(j) for j in range(n)) == sum(change(j) for j in range(i + 1))"
        " + sum(change(j) for j in range(i + 1, n))",
        "sum(change(j) for j in range(n)) <= c",
    ],
    title="Replacing one draw moves an average by that draw's share",
)
supremum_moves_little = Claim(
    "supremum-moves-little",
    "best(A) - best(B) <= (high - low)/n",
    {"X": "set", "n": "integers [1, oo)", "A": "vector(n, X)", "B": "vector(n, X)", "i": "integers [0, n - 1]"}
    | {
        "Theta": "set",
        "low": "reals",
        "high": "reals",
        "g": "function(Theta, function(range(n), function(X, [low, high])))",
    },
    ["one_apart(A, B, i)"],
    where=ONE_APART | {"best(S)": "sup(mean(g(k)(j)(S[j]) for j in range(n)) for k in Theta)"},
    steps=[moves_little.at(g="g(k)", c="high - low", each="k in Theta")],
    title="And so it moves a supremum of averages",
)
mcdiarmid_tail = Claim(
    "mcdiarmid-tail",
    "chance(f(S) >= m + a for S in iid(D, n)) <= exp(-2*a**2/(n*c**2))",
    DRAWS | {"f": "function(vector(n, X), reals)", "c": "(0, oo)", "a": "[0, oo)"},
    [bounded_differences("f", "c")],
    where=ONE_APART | {"m": "mean(f(A) for A in iid(D, n))"},
    steps=[textbook.mcdiarmid, sub_gaussian_tail.at(**OF_THE_SAMPLE, Z="f", m="m", v="n*c**2/4")],
    title="McDiarmid's inequality",
)
mcdiarmid_confidence = Claim(
    "mcdiarmid-confidence",
    "chance(f(S) > bound for S in iid(D, n)) <= delta",
    DRAWS | {"f": "function(vector(n, X), reals)", "c": "(0, oo)", "delta": "(0, 1]", "bound": "reals"},
    [bounded_differences("f", "c"), "bound >= m + c*sqrt(n*log(1/delta)/2)"],
    where=ONE_APART | {"m": "mean(f(A) for A in iid(D, n))"},
    steps=[
        textbook.mcdiarmid,
        "sqrt(2*(n*c**2/4)*log(1/delta)) == c*sqrt(n*log(1/delta)/2)",
        sub_gaussian_confidence.at(**OF_THE_SAMPLE, Z="f", m="m", v="n*c**2/4"),
    ],
    title="The same, at a given confidence",
)
OF_TWO = DRAWS | {"M": "reals", "Z": "function(vector(n, X), function(vector(n, X), [-M, M]))", "c": "(0, oo)"}
IN_EITHER = [
    f'all({bounded_differences("Z(S)", "c")} for S in "vector(n, X)")',
    f'all({bounded_differences("flipped(S)", "c")} for S in "vector(n, X)")',
]
TWICE = ONE_APART | {
    "flipped(S)": 'function(Z(A)(S) for A in "vector(n, X)")',
    "given(A)": "mean(Z(A)(B) for B in iid(D, n))",
    "m": "mean(given(A) for A in iid(D, n))",
    "generating(t)": "mean(mean(exp(t*Z(A)(B)) for B in iid(D, n)) for A in iid(D, n))",
}
two_samples_concentrate = Claim(
    "two-samples-concentrate",
    "generating(t) <= exp(t*m + t**2*n*c**2/4)",
    OF_TWO | {"t": "reals"},
    IN_EITHER,
    where=TWICE | {"spread": "t**2*n*c**2/8"},
    steps=[
        textbook.mcdiarmid.at(f="Z(S)", each="S in iid(D, n)"),
        "generating(t) <= mean(exp(t*given(A) + spread) for A in iid(D, n))",
        bounded_differences("given", "c"),
        textbook.mcdiarmid.at(f='function(given(A) for A in "vector(n, X)")'),
        "exp(spread)*mean(exp(t*given(A)) for A in iid(D, n)) <= exp(spread)*exp(t*m + spread)",
    ],
    title="McDiarmid's inequality for a function of two samples",
)
two_samples_confidence = Claim(
    "two-samples-confidence",
    "failure <= delta",
    OF_TWO | {"delta": "(0, 1]", "bound": "reals"},
    [*IN_EITHER, "bound >= m + c*sqrt(n*log(1/delta))"],
    where=TWICE | {"failure": "mean(chance(Z(A)(B) > bound for B in iid(D, n)) for A in iid(D, n))"},
    steps=[
        'all(failure <= exp(-t*bound)*generating(t) for t in "[0, oo)")',
        two_samples_concentrate,
        'all(failure <= exp(-t*bound)*exp(t*m + t**2*n*c**2/4) for t in "[0, oo)")',
        "sqrt(2*(n*c**2/2)*log(1/delta)) == c*sqrt(n*log(1/delta))",
        at_confidence.at(p="failure", m="m", v="n*c**2/2"),
    ],
    title="The same, at a given confidence",
)
IN_A_RANGE = {"low": "reals", "high": "(low, oo)"}
AVERAGES = {"average(S)": "mean(Z(S[j]) for j in range(n))", "m": "mean(Z(x) for x in D)"}
hoeffding_inequality = Claim(
    "hoeffding-inequality",
    "chance(average(S) >= m + a for S in iid(D, n)) <= exp(-2*n*a**2/(high - low)**2)",
    DRAWS | IN_A_RANGE | {"Z": "function(X, [low, high])", "a": "[0, oo)"},
    where=ONE_APART | AVERAGES,
    steps=[
        moves_little.at(g="function(Z for j in range(n))", c="high - low"),
        "mean(average(S) for S in iid(D, n)) == m",
        mcdiarmid_tail.at(f='function(average(S) for S in "vector(n, X)")', c="(high - low)/n"),
        "chance(average(S) >= m + a for S in iid(D, n)) <= exp(-2*a**2/(n*((high - low)/n)**2))",
    ],
    title="Hoeffding's inequality",
)
almost_every_sample = Claim(
    "almost-every-sample",
    "chance(any(Z(S[j]) > 0 for j in range(n)) for S in iid(D, n)) == 0",
    DRAWS | {"Z": "function(X, reals)"},
    ["chance(Z(x) > 0 for x in D) == 0"],
    steps=[
        union_bound.at(
            **OF_THE_SAMPLE, K="n", Z='function(function(Z(S[j]) for S in "vector(n, X)") for j in range(n))'
        ),
        "all(chance(Z(S[j]) > 0 for S in iid(D, n)) == 0 for j in range(n))",
        "sum(chance(Z(S[j]) > 0 for S in iid(D, n)) for j in range(n)) == 0",
    ],
    title="What holds of almost every draw holds of almost every sample",
)
signs_concentrate = Claim(
    "signs-concentrate",
    "mean(exp(t*f(s)) for s in signs(n)) <= exp(t*mean(f(s) for s in signs(n)) + t**2*n*c**2/8)",
    {"n": "integers [1, oo)", "f": "function(vector(n, sign), reals)", "c": "reals", "t": "reals"},
    [bounded_differences("f", "c", "sign")],
    where=ONE_APART | {"joined(S)": "[S[j][0] for j in range(n)]", "g(S)": "f(joined(S))"},
    steps=[
        bounded_differences("g", "c", "vector(1, sign)"),
        textbook.mcdiarmid.at(
            X="vector(1, sign)", D="signs(1)", f='function(g(S) for S in "vector(n, vector(1, sign))")'
        ),
        "mean(f(s) for s in signs(n)) == mean(g(S) for S in iid(signs(1), n))",
        "mean(exp(t*f(s)) for s in signs(n)) == mean(exp(t*g(S)) for S in iid(signs(1), n))",
    ],
    title="McDiarmid's inequality for random signs",
)
CLASSES = {"n": "integers [1, oo)", "K": "integers [1, oo)", "c": "(0, oo)"}
rademacher_union = Claim(
    "rademacher-union",
    "mean(max(best(j, s) for j in range(K)) for s in signs(n)) <= R + c*sqrt(2*log(K)/n)",
    CLASSES | {"Theta": "set", "a": "function(range(K), function(Theta, vector(n, [-c, c])))", "R": "reals"},
    ["all(mean(best(j, s) for s in signs(n)) <= R for j in range(K))"],
    where=ONE_APART | {"best(j, s)": "sup(mean(s[i]*a(j)(k)[i] for i in range(n)) for k in Theta)"},
    steps=[
        supremum_moves_little.at(
            X="sign",
            low="-c",
            high="c",
            g='function(function(function(e*a(j)(k)[l] for e in "sign") for l in range(n)) for k in Theta)',
            each="j in range(K)",
        ),
        signs_concentrate.at(f='function(best(j, s) for s in "vector(n, sign)")', c="2*c/n", each="j in range(K)"),
        "all(t*mean(best(j, s) for s in signs(n)) + t**2*n*(2*c/n)**2/8"
        ' <= t*R + t**2*(c**2/n)/2 for j in range(K) for t in "[0, oo)")',
        "all(mean(exp(t*best(j, s)) for s in signs(n))"
        ' <= exp(t*R + t**2*(c**2/n)/2) for j in range(K) for t in "[0, oo)")',
        "all(-c <= s[i]*a(j)(k)[i] <= c for j in range(K) for k in Theta for s in signs(n) for i in range(n))",
        sub_gaussian_maximum.at(
            **OF_THE_SIGNS,
            Z='function(function(best(j, s) for s in "vector(n, sign)") for j in range(K))',
            M="c",
            m="R",
            v="c**2/n",
        ),
        "sqrt(2*(c**2/n)*log(K)) == c*sqrt(2*log(K)/n)",
    ],
    title="The Rademacher complexity of a union of K classes",
)
massart = Claim(
    "massart",
    "mean(max(mean(s[i]*a(j)[i] for i in range(n)) for j in range(K)) for s in signs(n)) <= c*sqrt(2*log(K)/n)",
    CLASSES | {"a": "function(range(K), vector(n, [-c, c]))"},
    steps=[
        "all(mean(mean(s[i]*a(j)[i] for i in range(n)) for s in signs(n)) == 0 for j in range(K))",
        rademacher_union.at(Theta="range(1)", a="function(function(a(j) for k in range(1)) for j in range(K))", R="0"),
    ],
    title="Massart's lemma",
)
FAMILY = DRAWS | {"Theta": "set"}
COMPLEXITY = {
    "excess(S)": "sup(mean(phi(k)(x) for x in D) - mean(phi(k)(S[i]) for i in range(n)) for k in Theta)",
    "R": "mean(mean(sup(mean(s[i]*phi(k)(A[i]) for i in range(n)) for k in Theta) for s in signs(n))"
    " for A in iid(D, n))",
}
expected_excess = Claim(
    "expected-excess",
    "mean(excess(S) for S in iid(D, n)) <= 2*R",
    FAMILY | {"M": "reals", "phi": "function(Theta, function(X, [-M, M]))"},
    where=COMPLEXITY
    | {
        "ahead(k, A, B)": "mean(phi(k)(A[i]) - phi(k)(B[i]) for i in range(n))",
        "apart(A, B)": "sup(ahead(k, A, B) for k in Theta)",
    },
    steps=[
        "all(mean(mean(phi(k)(A[i]) for i in range(n)) for A in iid(D, n))"
        " == mean(phi(k)(x) for x in D) for k in Theta)",
        "all(mean(ahead(k, A, S) for A in iid(D, n))"
        " <= mean(apart(A, S) for A in iid(D, n)) for S in iid(D, n) for k in Theta)",
        "all(excess(S) <= mean(apart(A, S) for A in iid(D, n)) for S in iid(D, n))",
        "mean(excess(S) for S in iid(D, n)) <= mean(mean(apart(A, S) for A in iid(D, n)) for S in iid(D, n))",
        "mean(mean(apart(A, S) for A in iid(D, n)) for S in iid(D, n))"
        " == mean(mean(apart(A, S) for S in iid(D, n)) for A in iid(D, n))",
        textbook.symmetrisation,
    ],
    title="Symmetrisation against the distribution itself",
)
rademacher_bound = Claim(
    "rademacher-bound",
    "chance(excess(S) > bound for S in iid(D, n)) <= delta",
    FAMILY | IN_A_RANGE | {"phi": "function(Theta, function(X, [low, high]))", "delta": "(0, 1]", "bound": "reals"},
    ["bound >= 2*R + (high - low)*sqrt(log(1/delta)/(2*n))"],
    where=ONE_APART | COMPLEXITY,
    steps=[
        moves_little.at(
            g="function(function(-phi(k)(x) for x in X) for j in range(n))", c="high - low", each="k in Theta"
        ),
        bounded_differences("excess", "(high - low)/n"),
        expected_excess.at(M="abs(low) + abs(high)"),
        "(high - low)/n*sqrt(n*log(1/delta)/2) == (high - low)*sqrt(log(1/delta)/(2*n))",
        mcdiarmid_confidence.at(f='function(excess(S) for S in "vector(n, X)")', c="(high - low)/n"),
    ],
    title="The Rademacher bound",
)
TWO_INDICES = {"U": "set", "V": "set", "M": "reals"}
PAIRS = {"Theta": "pair(U, V)", "phi": 'function(phi(k[0])(k[1]) for k in "pair(U, V)")'}
doubly_indexed = Claim(
    "doubly-indexed-symmetrisation",
    "mean(mean(ahead(A, B) for B in iid(D, n)) for A in iid(D, n)) <= 2*R and mean(excess(A) for A in iid(D, n))"
    " <= 2*R",
    DRAWS | TWO_INDICES | {"phi": "function(U, function(V, function(X, [-M, M])))"},
    where={
        "on(u, v, S)": "mean(phi(u)(v)(S[i]) for i in range(n))",
        "signed(u, v, S, s)": "mean(s[i]*phi(u)(v)(S[i]) for i in range(n))",
        "ahead(A, B)": "sup(sup(on(u, v, A) - on(u, v, B) for v in V) for u in U)",
        "excess(A)": "sup(sup(mean(phi(u)(v)(x) for x in D) - on(u, v, A) for v in V) for u in U)",
        "R": "mean(mean(sup(sup(signed(u, v, A, s) for v in V) for u in U) for s in signs(n)) for A in iid(D, n))",
    },
    steps=[
        'mean(mean(sup(signed(k[0], k[1], A, s) for k in "pair(U, V)") for s in signs(n)) for A in iid(D, n)) <= R',
        textbook.symmetrisation.at(**PAIRS),
        "mean(mean(ahead(A, B) for B in iid(D, n)) for A in iid(D, n)) <= mean(mean(sup(on(k[0], k[1], A)"
        ' - on(k[0], k[1], B) for k in "pair(U, V)") for B in iid(D, n)) for A in iid(D, n))',
        expected_excess.at(**PAIRS),
        "mean(excess(A) for A in iid(D, n)) <= mean(sup(mean(phi(k[0])(k[1])(x) for x in D) - on(k[0], k[1], A)"
        ' for k in "pair(U, V)") for A in iid(D, n))',
    ],
    title="Symmetrisation for a class with two indices",
)
