"""From the training set to the distribution, for a bounded class of logits. All three case studies use it."""

from verify import Claim

from .deviation import POPULATION

LOGITS = POPULATION | {"Theta": "set", "M": "reals", "score": "function(Theta, function(X, [-M, M]))"}
WHERE = {
    "rows(f)": "sample((sigmoid(f(x)), y) for x, y in D)",
    "error(f)": "chance((2*y - 1)*f(x) <= 0 for x, y in D)",
    "rho(f, P)": "mean(abs(y - sigmoid(f(x))) for x, y in P)",
    "worst(f)": "max(smce(rows(f)), dual_smce(rows(f)), error(f)/2, rho(f, D))",
    "rad(A)": "mean(sup(mean(s[i]*score(k)(A[i][0]) for i in range(n)) for k in Theta) for s in signs(n))",
}

generalises = Claim(
    "residual-generalises",
    "chance(any(worst(score(k)) > rho(score(k), S) + r/2 + sqrt(log(1/delta)/(2*n)) for k in Theta) for S in iid(D, n))"
    " <= delta",
    vars=LOGITS | {"n": "integers [1, oo)", "delta": "(0, 1)", "r": "reals"},
    assume=['all(rad(A) <= r for A in "vector(n, pair(X, integers [0, 1]))")'],
    where=WHERE,
    title="The mean residual on the sample bounds the smCE, its dual and half the error rate on the distribution",
    scope="step",
)
