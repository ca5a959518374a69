"""From the training set to the distribution, for a bounded class of logits. All three case studies use it."""

from verify import Claim, lemmas, textbook

from ..lemmas.samples import rademacher_bound
from .deviation import POPULATION, ROWS

LOGITS = POPULATION | {"Theta": "set", "M": "reals", "score": "function(Theta, function(X, [-M, M]))"}
WHERE = {
    "rows(f)": "sample((sigmoid(f(x)), y) for x, y in D)",
    "error(f)": "chance((2*y - 1)*f(x) <= 0 for x, y in D)",
    "rho(f, P)": "mean(abs(y - sigmoid(f(x))) for x, y in P)",
    "worst(f)": "max(smce(rows(f)), dual_smce(rows(f)), error(f)/2, rho(f, D))",
    "rad(A)": "mean(sup(mean(s[i]*score(k)(A[i][0]) for i in range(n)) for k in Theta) for s in signs(n))",
}

misclassified = Claim(
    "residual-of-a-mistake",
    "(1 if (2*y - 1)*a <= 0 else 0) <= 2*abs(y - sigmoid(a))",
    vars={"y": "integers [0, 1]"},
    title="A mistake has a residual of at least 1/2",
    scope="step",
)
of_a_label = Claim(
    "distance-to-a-label",
    "abs(y - u) - abs(y - v) <= d",
    assume=["abs(u - v) <= d"],
    title="The distance to a label moves no more than the prediction",
    scope="step",
)
residual_moves = Claim(
    "residual-moves",
    "abs(y - sigmoid(a)) - abs(y - sigmoid(b)) <= abs(a - b)/4",
    vars={"y": "integers [0, 1]"},
    steps=[lemmas.sigmoid_lipschitz, of_a_label.at(u="sigmoid(a)", v="sigmoid(b)", d="abs(a - b)/4")],
    title="The residual is 1/4-Lipschitz in the logit",
    scope="step",
)
bounds_the_rest = Claim(
    "residual-bounds-the-metrics",
    "worst(f) <= rho(f, D)",
    vars=POPULATION | {"f": "function(X, reals)"},
    where=WHERE,
    steps=[
        "smce(rows(f)) <= rho(f, D)",
        "dual_smce(rows(f)) <= rho(f, D)",
        misclassified.at(a="f(z[0])", y="z[1]", each="z in D"),
        "error(f)/2 <= rho(f, D)",
    ],
    title="The mean residual bounds the smCE, its dual and half the error rate",
    scope="step",
)
generalises = Claim(
    "residual-generalises",
    "chance(any(worst(score(k)) > rho(score(k), S) + r/2 + sqrt(log(1/delta)/(2*n)) for k in Theta) for S in iid(D, n))"
    " <= delta",
    vars=LOGITS | {"n": "integers [1, oo)", "delta": "(0, 1)", "r": "reals"},
    assume=['all(rad(A) <= r for A in "vector(n, pair(X, integers [0, 1]))")'],
    where=WHERE
    | {
        "residual(k, z)": "abs(z[1] - sigmoid(score(k)(z[0])))",
        "signed(A, s)": "sup(mean(s[i]*residual(k, A[i]) for i in range(n)) for k in Theta)",
        "excess(S)": "sup(rho(score(k), D) - rho(score(k), S) for k in Theta)",
        "margin": "r/2 + sqrt(log(1/delta)/(2*n))",
    },
    steps=[
        "all(0 <= residual(k, z) <= 1 for k in Theta for z in D)",
        residual_moves.at(
            y="A[i][1]",
            a="score(k)(A[i][0])",
            b="score(l)(A[i][0])",
            each=["A in iid(D, n)", "k in Theta", "l in Theta", "i in range(n)"],
        ),
        textbook.contraction.at(
            K="1/4",
            M="abs(M) + 1",
            a="function([score(k)(A[i][0]) for i in range(n)] for k in Theta)",
            b="function([residual(k, A[i]) for i in range(n)] for k in Theta)",
            c="function(0 for k in Theta)",
            each="A in iid(D, n)",
        ),
        "all(mean(sup(mean(s[i]*score(k)(A[i][0]) for i in range(n))/4 for k in Theta) for s in signs(n))"
        " <= rad(A)/4 for A in iid(D, n))",
        "mean(mean(signed(A, s) for s in signs(n)) for A in iid(D, n)) <= r/4",
        rademacher_bound.at(
            X=ROWS,
            low="0",
            high="1",
            bound="margin",
            phi=f'function(function(residual(k, z) for z in "{ROWS}") for k in Theta)',
        ),
        bounds_the_rest.at(f="score(k)", each="k in Theta"),
        "all(implies(any(worst(score(k)) > rho(score(k), S) + margin for k in Theta), excess(S) > margin)"
        " for S in iid(D, n))",
        "chance(any(worst(score(k)) > rho(score(k), S) + margin for k in Theta) for S in iid(D, n))"
        " <= chance(excess(S) > margin for S in iid(D, n))",
    ],
    title="The mean residual on the sample bounds the smCE, its dual and half the error rate on the distribution",
    scope="step",
)

CLAIMS = [misclassified, of_a_label, residual_moves, bounds_the_rest, generalises]
