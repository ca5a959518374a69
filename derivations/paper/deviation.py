"""How far the smCE of a sample lies from that of another, or of the distribution, uniformly over a class."""

from verify import Claim, textbook

from ..lemmas.samples import (
    ONE_APART,
    bounded_differences,
    expected_excess,
    mcdiarmid_confidence,
    moves_little,
    over_pairs,
    two_samples_confidence,
)

POPULATION = {"X": "set", "D": "distribution(X, integers [0, 1])"}
CLASS = POPULATION | {"F": "subset(function(X, [0, 1]))", "n": "integers [1, oo)"}
CONFIDENT = CLASS | {"delta": "(0, 1)"}
H = 'h in "function([0, 1], [-1, 1])" if in_H(h)'
WHERE = ONE_APART | {
    "ce(q, P)": "smce(sample((q(x), y) for x, y in P))",
    "G(S1, S2)": "sup(abs(ce(f, S1) - ce(f, S2)) for f in F)",
    "U(S)": "sup(abs(ce(f, D) - ce(f, S)) for f in F)",
    "EG": "mean(mean(G(A1, A2) for A2 in iid(D, n)) for A1 in iid(D, n))",
    "in_H(h)": 'all(abs(h(p) - h(q)) <= abs(p - q) for p in "[0, 1]" for q in "[0, 1]")',
    "psi(f, h, z)": "h(f(z[0]))*(z[1] - f(z[0]))",
    "correlation(A, s)": "sup(sup(mean(s[i]*psi(f, h, A[i]) for i in range(n))"
    ' for h in "function([0, 1], [-1, 1])" if in_H(h)) for f in F)',
    "complexity": "mean(mean(correlation(A, s) for s in signs(n)) for A in iid(D, n))",
}

payoff_moves = Claim(
    "payoff-moves",
    "abs(a*(y - u) - b*(y - v)) <= 2*abs(u - v)",
    vars=dict.fromkeys("ab", "[-1, 1]") | dict.fromkeys("uv", "[0, 1]") | {"y": "integers [0, 1]"},
    assume=["abs(a - b) <= abs(u - v)"],
    title="The payoff of a 1-Lipschitz function is 2-Lipschitz in the prediction",
    about="Here $a$ and $b$ are the function's values at the predictions $u$ and $v$.",
    scope="step",
)
two_samples = Claim(
    "deviation-of-two-samples",
    "mean(chance(G(S1, S2) > bound for S2 in iid(D, n)) for S1 in iid(D, n)) <= delta",
    vars=CONFIDENT | {"bound": "reals"},
    assume=["bound >= 2*complexity + 2*sqrt(log(1/delta)/n)"],
    where=WHERE,
    title="The Rademacher complexity of the payoffs bounds the deviation of two samples",
    scope="step",
)
one_sample = Claim(
    "deviation-of-one-sample",
    "chance(U(S) > bound for S in iid(D, n)) <= delta",
    vars=CONFIDENT | {"bound": "reals"},
    assume=["bound >= 2*complexity + sqrt(2*log(1/delta)/n)"],
    where=WHERE,
    title="It also bounds the deviation of a sample from the distribution",
    scope="step",
)
