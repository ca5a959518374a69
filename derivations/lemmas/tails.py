"""Bounds on chances, for any distribution."""

from verify import Claim

from .concentration import hoeffding

VARIABLE = {"W": "set", "P": "distribution(W)", "Z": "function(W, reals)"}
SUB_GAUSSIAN = 'all(mean(exp(t*Z(w)) for w in P) <= exp(t*m + t**2*v/2) for t in "[0, oo)")'

markov = Claim(
    "markov",
    "chance(Z(w) >= a for w in P) <= mean(Z(w) for w in P)/a",
    VARIABLE | {"a": "(0, oo)"},
    ["all(Z(w) >= 0 for w in W)"],
    title="Markov's inequality",
)
chebyshev = Claim(
    "chebyshev",
    "chance(abs(Z(w) - m) >= a for w in P) <= mean((Z(w) - m)**2 for w in P)/a**2",
    VARIABLE | {"m": "reals", "a": "(0, oo)"},
    title="Chebyshev's inequality",
    about="It holds about any centre $m$, and is sharpest about the mean.",
)
chernoff_bound = Claim(
    "chernoff-bound",
    "chance(Z(w) >= a for w in P) <= exp(-t*a)*mean(exp(t*Z(w)) for w in P)",
    VARIABLE | {"a": "reals", "t": "[0, oo)"},
    title="Chernoff's bound",
)
union_bound = Claim(
    "union-bound",
    "chance(any(Z(j)(w) > 0 for j in range(K)) for w in P) <= sum(chance(Z(j)(w) > 0 for w in P) for j in range(K))",
    VARIABLE | {"K": "integers [0, oo)", "Z": "function(range(K), function(W, reals))"},
    title="The union bound",
)
sub_gaussian_tail = Claim(
    "sub-gaussian-tail",
    "chance(Z(w) >= m + a for w in P) <= exp(-a**2/(2*v))",
    VARIABLE | {"m": "reals", "v": "(0, oo)", "a": "[0, oo)"},
    [SUB_GAUSSIAN],
    steps=[
        chernoff_bound.at(a="m + a", t="a/v"),
        "mean(exp(a/v*Z(w)) for w in P) <= exp(a/v*m + (a/v)**2*v/2)",
    ],
    title="A sub-Gaussian variable has a Gaussian tail",
)
sub_gaussian_confidence = Claim(
    "sub-gaussian-confidence",
    "chance(Z(w) > bound for w in P) <= delta",
    VARIABLE | {"m": "reals", "v": "(0, oo)", "delta": "(0, 1]", "bound": "reals"},
    [SUB_GAUSSIAN, "bound >= m + sqrt(2*v*log(1/delta))"],
    where={"a": "sqrt(2*v*log(1/delta))"},
    steps=[
        sub_gaussian_tail.at(a="a"),
        "exp(-a**2/(2*v)) <= delta",
        "chance(Z(w) > bound for w in P) <= chance(Z(w) >= m + a for w in P)",
    ],
    title="The same, at a given confidence",
)
at_confidence = Claim(
    "best-exponent-for-a-confidence",
    "p <= delta",
    {"p": "reals", "m": "reals", "v": "(0, oo)", "delta": "(0, 1]", "bound": "reals"},
    ['all(p <= exp(-t*bound)*exp(t*m + t**2*v/2) for t in "[0, oo)")', "bound >= m + sqrt(2*v*log(1/delta))"],
    where={"a": "bound - m"},
    steps=["p <= exp(-a/v*bound)*exp(a/v*m + (a/v)**2*v/2)", "p <= exp(-a**2/(2*v))", "a**2/(2*v) >= log(1/delta)"],
    title="The exponent that Chernoff's bound needs for a given confidence",
)
mean_size = Claim(
    "mean-size",
    "0 <= first <= sqrt(second) and first**2 <= second",
    VARIABLE,
    where={"first": "mean(abs(Z(w)) for w in P)", "second": "mean(Z(w)**2 for w in P)"},
    steps=[
        "0 <= first",
        "all(2*first*abs(Z(w)) - first**2 <= Z(w)**2 for w in W)",
        "mean(2*first*abs(Z(w)) - first**2 for w in P) <= second",
    ],
    title="The mean size is at most the root of the mean square",
)
below_a_mean_square = Claim(
    "below-a-mean-square",
    "m <= bound",
    VARIABLE | {"Y": "function(W, reals)", "bound": "[0, oo)"},
    ["all(Z(w)**2 <= Y(w) for w in W)", "mean(Y(w) for w in P) <= bound**2"],
    where={"m": "mean(Z(w) for w in P)"},
    steps=["all(2*m*Z(w) - m**2 <= Y(w) for w in W)", "m**2 <= mean(Y(w) for w in P)", "m**2 <= bound**2"],
    title="A bound on the mean square bounds the mean",
)
roots = Claim(
    "roots-of-a-product",
    "abs(c) <= sqrt(a*b) and abs(c) <= sqrt(a)*sqrt(b)",
    {"a": "[0, oo)", "b": "[0, oo)"},
    ["c**2 <= a*b"],
    title="Taking the root of a product",
)
cauchy_schwarz = Claim(
    "cauchy-schwarz",
    "c**2 <= a*b and abs(c) <= sqrt(a*b) and abs(c) <= sqrt(a)*sqrt(b)",
    VARIABLE | {"Y": "function(W, reals)"},
    where={"a": "mean(Z(w)**2 for w in P)", "b": "mean(Y(w)**2 for w in P)", "c": "mean(Z(w)*Y(w) for w in P)"},
    steps=["a >= 0 and b >= 0", "c**2 <= a*b", roots.at(a="a", b="b", c="c")],
    title="The Cauchy-Schwarz inequality",
)
NOT_NEGATIVE = "function(W, [0, oo))"
geometric_mean = Claim(
    "below-a-geometric-mean",
    "c**2 <= a*b and c <= sqrt(a*b) and c <= sqrt(a)*sqrt(b)",
    VARIABLE | {"A": NOT_NEGATIVE, "B": NOT_NEGATIVE},
    ["all(Z(w)**2 <= A(w)*B(w) for w in W)"],
    where={"a": "mean(A(w) for w in P)", "b": "mean(B(w) for w in P)", "c": "mean(Z(w) for w in P)"}
    | {"d": "mean(sqrt(A(w))*sqrt(B(w)) for w in P)"},
    steps=[
        "mean(sqrt(A(w))**2 for w in P) == a and mean(sqrt(B(w))**2 for w in P) == b",
        cauchy_schwarz.at(Z="function(sqrt(A(w)) for w in W)", Y="function(sqrt(B(w)) for w in W)"),
        "all(-sqrt(A(w))*sqrt(B(w)) <= Z(w) <= sqrt(A(w))*sqrt(B(w)) for w in W)",
        "-d <= c <= d",
        "d**2 <= a*b",
        "c**2 <= a*b",
        "a >= 0 and b >= 0",
        roots.at(a="a", b="b", c="c"),
    ],
    title="The same, for a term whose square is at most a product",
)
exponential_jensen = Claim(
    "exponential-jensen",
    "exp(mean(Z(w) for w in P)) <= mean(exp(Z(w)) for w in P)",
    VARIABLE,
    where={"m": "mean(Z(w) for w in P)"},
    steps=["all(exp(m)*(1 + Z(w) - m) <= exp(Z(w)) for w in W)"],
    title="Jensen's inequality for the exponential",
)
norm_of_a_mean = Claim(
    "norm-of-a-mean",
    "norm(m) <= mean(norm(Z(w)) for w in P)",
    VARIABLE | {"Z": "function(W, space)"},
    where={"m": "mean(Z(w) for w in P)", "length": "mean(norm(Z(w)) for w in P)"},
    steps=[
        "length >= 0",
        "all(inner(Z(w), m) <= norm(Z(w))*norm(m) for w in W)",
        "mean(inner(Z(w), m) for w in P) <= mean(norm(Z(w))*norm(m) for w in P)",
        "norm(m)*norm(m) <= length*norm(m)",
    ],
    title="Jensen's inequality for the norm",
)
chord = Claim(
    "exponential-chord",
    "exp(t*x) <= 1 - x + x*exp(t)",
    {"x": "[0, 1]"},
    title="The exponential lies below its chord",
)
unit_variable = Claim(
    "unit-variable-is-sub-gaussian",
    "mean(exp(t*Z(w)) for w in P) <= exp(t*m + t**2/8)",
    VARIABLE | {"Z": "function(W, [0, 1])", "t": "reals"},
    where={"m": "mean(Z(w) for w in P)"},
    steps=[
        "0 <= m <= 1",
        chord.at(x="Z(w)", each="w in W"),
        "mean(exp(t*Z(w)) for w in P) <= 1 - m + m*exp(t)",
        hoeffding.at(p="m"),
        "1 - m + m*exp(t) <= exp(t*m + t**2/8)",
    ],
    title="Hoeffding's lemma for a variable in [0, 1]",
)
bounded_variable = Claim(
    "bounded-variable-is-sub-gaussian",
    "mean(exp(t*Z(w)) for w in P) <= exp(t*m + t**2*(high - low)**2/8)",
    VARIABLE | {"low": "reals", "high": "(low, oo)", "Z": "function(W, [low, high])", "t": "reals"},
    where={"m": "mean(Z(w) for w in P)", "width": "high - low", "Y(w)": "(Z(w) - low)/width", "s": "t*width"},
    steps=[
        unit_variable.at(Z="function(Y(w) for w in W)", t="s"),
        "all(exp(t*Z(w)) == exp(t*low)*exp(s*Y(w)) for w in W)",
        "mean(exp(t*Z(w)) for w in P) == exp(t*low)*mean(exp(s*Y(w)) for w in P)",
        "exp(t*low)*exp(s*(m - low)/width + s**2/8) == exp(t*m + t**2*(high - low)**2/8)",
        "exp(t*low)*mean(exp(s*Y(w)) for w in P) <= exp(t*low)*exp(s*(m - low)/width + s**2/8)",
    ],
    title="Hoeffding's lemma for a bounded variable",
)
logarithms = Claim("logarithms", "x <= log(K) + y", {"K": "(0, oo)"}, ["exp(x) <= K*exp(y)"], title="Taking logarithms")
logarithms_of_a_bound = Claim(
    "logarithms-of-a-bound",
    "log(v) <= log(u) + y",
    {"u": "(0, oo)", "v": "(0, oo)"},
    ["v <= u*exp(y)"],
    steps=[logarithms.at(x="log(v)", K="u")],
    title="The same, of a bound on a ratio",
)
below_root = Claim(
    "below-root", "x <= sqrt(y)", {"y": "[0, oo)"}, ["implies(x >= 0, x**2 <= y)"], title="Taking square roots"
)
best_exponent = Claim(
    "best-exponent",
    "a <= m + sqrt(2*v*log(K))",
    {"a": "reals", "m": "reals", "v": "(0, oo)", "K": "[1, oo)"},
    ['all(exp(t*a) <= K*exp(t*m + t**2*v/2) for t in "[0, oo)")'],
    steps=[
        logarithms.at(x="t*a", y="t*m + t**2*v/2", each='t in "[0, oo)"'),
        'all(t*(a - m) <= log(K) + t**2*v/2 for t in "[0, oo)")',
        "implies(a >= m, (a - m)**2 <= 2*v*log(K))",
        below_root.at(x="a - m", y="2*v*log(K)"),
    ],
    title="The best exponent in a bound on a generating function",
)
sub_gaussian_maximum = Claim(
    "sub-gaussian-maximum",
    "top <= m + sqrt(2*v*log(K))",
    VARIABLE
    | {
        "K": "integers [1, oo)",
        "M": "reals",
        "Z": "function(range(K), function(W, [-M, M]))",
        "m": "reals",
        "v": "(0, oo)",
    },
    ['all(mean(exp(t*Z(j)(w)) for w in P) <= exp(t*m + t**2*v/2) for j in range(K) for t in "[0, oo)")'],
    where={"largest(w)": "max(Z(j)(w) for j in range(K))", "top": "mean(largest(w) for w in P)"},
    steps=[
        exponential_jensen.at(Z="function(t*largest(w) for w in W)", each='t in "[0, oo)"'),
        'all(exp(t*largest(w)) <= sum(exp(t*Z(j)(w)) for j in range(K)) for w in W for t in "[0, oo)")',
        "all(mean(exp(t*largest(w)) for w in P) <= sum(mean(exp(t*Z(j)(w)) for w in P) for j in range(K))"
        ' for t in "[0, oo)")',
        'all(sum(mean(exp(t*Z(j)(w)) for w in P) for j in range(K)) <= K*exp(t*m + t**2*v/2) for t in "[0, oo)")',
        'all(exp(t*top) <= K*exp(t*m + t**2*v/2) for t in "[0, oo)")',
        best_exponent.at(a="top"),
    ],
    title="The mean of the largest of K sub-Gaussian variables",
)
