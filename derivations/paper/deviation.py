"""How far the smCE of a sample lies from that of another, or of the distribution, uniformly over a class."""

from verify import Claim

from ..lemmas.samples import (
    ONE_APART,
    doubly_indexed,
    mcdiarmid_confidence,
    moves_little,
    two_samples_confidence,
)
from .definitions import LONG

POPULATION = {"X": "set", "D": "distribution(X, integers [0, 1])"}
CLASS = POPULATION | {"F": "subset(function(X, [0, 1]))", "n": "integers [1, oo)"}
CONFIDENT = CLASS | {"delta": "(0, 1)"}
FUNCTIONS, ROWS = '"function([0, 1], [-1, 1])"', "pair(X, integers [0, 1])"
SAMPLES = f'"vector(n, {ROWS})"'
H = 'h in "function([0, 1], [-1, 1])" if in_H(h)'
WHERE = ONE_APART | {
    "ce(q, P)": "smce(sample((q(x), y) for x, y in P))",
    "G(S1, S2)": "sup(abs(ce(f, S1) - ce(f, S2)) for f in F)",
    "U(S)": "sup(abs(ce(f, D) - ce(f, S)) for f in F)",
    "EG": "mean(mean(G(A1, A2) for A2 in iid(D, n)) for A1 in iid(D, n))",
    "in_H(h)": 'all(abs(h(p) - h(q)) <= abs(p - q) for p in "[0, 1]" for q in "[0, 1]")',
    "earned(f, h, P)": "mean(psi(f, h, z) for z in P)",
    "psi(f, h, z)": "h(f(z[0]))*(z[1] - f(z[0]))",
    "correlation(A, s)": "sup(sup(mean(s[i]*psi(f, h, A[i]) for i in range(n))"
    ' for h in "function([0, 1], [-1, 1])" if in_H(h)) for f in F)',
    "complexity": "mean(mean(correlation(A, s) for s in signs(n)) for A in iid(D, n))",
}

PAYOFF = dict.fromkeys("ab", "[-1, 1]") | dict.fromkeys("uv", "[0, 1]") | {"y": "integers [0, 1]"}
within = Claim(
    "payoff-within",
    "-2*d <= a*(y - u) - b*(y - v) <= 2*d",
    vars=PAYOFF,
    assume=["-d <= a - b <= d", "-d <= u - v <= d"],
    title="Each factor of a payoff moves it by at most its own change",
    scope="step",
)
payoff_moves = Claim(
    "payoff-moves",
    "abs(a*(y - u) - b*(y - v)) <= 2*abs(u - v)",
    vars=PAYOFF,
    assume=["abs(a - b) <= abs(u - v)"],
    steps=[within.at(d="abs(u - v)")],
    title="The payoff of a 1-Lipschitz function is 2-Lipschitz in the prediction",
    about="Here $a$ and $b$ are the function's values at the predictions $u$ and $v$.",
    scope="step",
)
lemma_4_repair = Claim(
    "lemma-4-repair",
    "abs(ce(f, D) - ce(g, D)) <= 2*mean(abs(f(x) - g(x)) for x, y in D)",
    vars=POPULATION | dict.fromkeys("fg", "function(X, [0, 1])"),
    where=WHERE,
    steps=[
        payoff_moves.at(
            a="h(f(z[0]))", b="h(g(z[0]))", u="f(z[0])", v="g(z[0])", y="z[1]", each=[f"h in {FUNCTIONS}", "z in D"]
        ),
        "all(implies(in_H(h), abs(psi(f, h, z) - psi(g, h, z)) <= 2*abs(f(z[0]) - g(z[0])))"
        f" for h in {FUNCTIONS} for z in D)",
    ],
    title="For every distribution, smCE moves at most twice as much as the predictions do",
    printed=r"\lvert \mathrm{smCE}(f, D) - \mathrm{smCE}(\tilde f, D) \rvert \le 2 \lVert f - \tilde f \rVert_{L_1(D)}",
    about="A sample is one such distribution, and the $L_1$ distance is at most the $L_2$ distance.",
    timeout=LONG,
)
bounded_payoff = Claim(
    "payoff-bounded",
    "-1 <= a*(y - v) <= 1",
    vars={"a": "[-1, 1]", "v": "[0, 1]", "y": "integers [0, 1]"},
    title="No payoff exceeds 1 in size",
    scope="step",
)
in_the_unit_interval = Claim(
    "smce-in-the-unit-interval",
    "0 <= ce(f, S) <= 1",
    vars={"X": "set", "n": "integers [1, oo)", "f": "function(X, [0, 1])", "S": SAMPLES.strip('"')},
    where=WHERE,
    steps=[
        bounded_payoff.at(a="h(f(S[i][0]))", v="f(S[i][0])", y="S[i][1]", each=[f"h in {FUNCTIONS}", "i in range(n)"])
    ],
    title="The smCE of a sample lies in [0, 1]",
    scope="step",
)
OF_PLACES = {"X": "set", "n": "integers [1, oo)", "A": "vector(n, X)", "B": "vector(n, X)", "i": "integers [0, n - 1]"}
smce_moves_little = Claim(
    "smce-moves-little",
    "score(A) - score(B) <= 2/n",
    vars=OF_PLACES
    | {"v": "function(range(n), function(X, [0, 1]))", "y": "function(range(n), function(X, integers [0, 1]))"},
    assume=["one_apart(A, B, i)"],
    where=ONE_APART
    | {
        "score(S)": "smce(sample((v(j)(S[j]), y(j)(S[j])) for j in range(n)))",
        "payoff(h, j, x)": "h(v(j)(x))*(y(j)(x) - v(j)(x))",
    },
    steps=[
        bounded_payoff.at(a="h(v(i)(x))", v="v(i)(x)", y="y(i)(x)", each=[f"h in {FUNCTIONS}", "x in X"]),
        moves_little.at(
            g="function(function(payoff(h, j, x) for x in X) for j in range(n))", c="2", each=f"h in {FUNCTIONS}"
        ),
    ],
    title="Replacing one point moves the smCE by at most 2/n",
    scope="step",
)
OF_A_PREDICTOR = {
    "X": ROWS,
    "v": f'function(function(f(z[0]) for z in "{ROWS}") for j in range(n))',
    "y": f'function(function(z[1] for z in "{ROWS}") for j in range(n))',
    "each": "f in F",
}
distance_moves_little = Claim(
    "deviation-moves-little",
    "sup(distance(f, A) for f in F) - sup(distance(f, B) for f in F) <= 2/n",
    vars=OF_PLACES | dict.fromkeys("AB", f"vector(n, {ROWS})") | {"F": CLASS["F"], "c": "function(F, [0, 1])"},
    assume=["one_apart(A, B, i)"],
    where=WHERE | {"distance(f, S)": "abs(c(f) - ce(f, S))"},
    steps=[
        smce_moves_little.at(**OF_A_PREDICTOR),
        smce_moves_little.at(**OF_A_PREDICTOR, A="B", B="A"),
        "all(distance(f, A) <= distance(f, B) + 2/n for f in F)",
    ],
    title="And so it moves the largest distance from any fixed scores",
    scope="step",
)
concentration = Claim(
    "deviation-concentrates",
    "mean(chance(G(S1, S2) > bound for S2 in iid(D, n)) for S1 in iid(D, n)) <= delta",
    vars=CONFIDENT | {"bound": "reals"},
    assume=["bound >= EG + 2*sqrt(log(1/delta)/n)"],
    where=WHERE,
    steps=[
        in_the_unit_interval.at(each=["f in F", f"S in {SAMPLES}"]),
        f"all(0 <= G(A, B) <= 1 for A in {SAMPLES} for B in {SAMPLES})",
        distance_moves_little.at(c="function(ce(f, S) for f in F)", each=f"S in {SAMPLES}"),
        "2/n*sqrt(n*log(1/delta)) == 2*sqrt(log(1/delta)/n)",
        two_samples_confidence.at(
            X=ROWS, M="1", c="2/n", Z=f"function(function(G(A, B) for B in {SAMPLES}) for A in {SAMPLES})"
        ),
    ],
    title="The deviation of two samples concentrates about its mean",
    scope="step",
)
lemma_1_repair = Claim(
    "lemma-1-repair",
    "mean(chance(G(S1, S2) > EG + 2*sqrt(log(1/delta)/n) for S2 in iid(D, n)) for S1 in iid(D, n)) <= delta",
    vars=CONFIDENT,
    where=WHERE,
    steps=[concentration.at(bound="EG + 2*sqrt(log(1/delta)/n)")],
    title="With the last term doubled, it holds for every class and distribution",
    printed=r"\sup_f \lvert \phi(f, S_{\mathrm{te}}) - \phi(f, S_{\mathrm{tr}}) \rvert \le \mathbb E"
    r" \sup_f \lvert \phi(f, S_{\mathrm{te}}) - \phi(f, S_{\mathrm{tr}}) \rvert + 2\sqrt{\frac{\log(1/\delta)}n}",
    about="The left side of the claim is the probability, over both samples, that this bound fails.",
    timeout=LONG,
)
odd_suprema = Claim(
    "difference-of-suprema",
    "abs(best(a) - best(b)) <= most",
    vars={"Theta": "set", "opposite": "function(Theta, Theta)"} | dict.fromkeys("ab", "function(Theta, [-1, 1])"),
    assume=[f"all({e}(opposite(k)) == -{e}(k) for k in Theta)" for e in "ab"],
    where={"best(e)": "sup(e(k) for k in Theta)", "most": "sup(a(k) - b(k) for k in Theta)"},
    steps=[
        "all(a(opposite(k)) - b(opposite(k)) <= most for k in Theta)",
        "all(abs(a(k) - b(k)) <= most for k in Theta)",
    ],
    title="Over a symmetric class, a difference of suprema needs no absolute value",
    scope="step",
)
NEGATION = {"negated(h)": 'function(-h(p) for p in "[0, 1]")'}
negation_stays = f"all(implies(in_H(h), in_H(negated(h))) for h in {FUNCTIONS})"


def earnings(first: str, second: str) -> dict[str, str]:
    """What the test functions earn on two samples or distributions, as the values of `odd_suprema`."""
    a, b = (f"function(earned(f, h, {rows}) for {H})" for rows in (first, second))
    return {"Theta": H, "opposite": f"function(negated(h) for {H})", "a": a, "b": b}


PAYOFFS = {
    "U": "F",
    "V": H,
    "X": ROWS,
    "phi": f'function(function(function(psi(f, h, z) for z in "{ROWS}") for {H}) for f in F)',
}
every_payoff = bounded_payoff.at(a="h(f(z[0]))", v="f(z[0])", y="z[1]", each=["f in F", f"h in {FUNCTIONS}", "z in D"])
higher_bar = Claim(
    "higher-bar",
    "implies(bound >= least, exceeds(bound) <= exceeds(least))",
    vars={
        "W": "set",
        "P": "distribution(W)",
        "Z": "function(W, function(W, reals))",
        "bound": "reals",
        "least": "reals",
    },
    where={"exceeds(c)": "mean(chance(Z(u)(w) > c for w in P) for u in P)"},
    title="A higher bound is exceeded no more often",
    scope="step",
)
OF_THE_SAMPLE = {"W": SAMPLES.strip('"'), "P": "iid(D, n)", "least": "least"}
# The bound is a premise and no assumption: an example could not evaluate the complexity, which is over all functions.
two_samples = Claim(
    "deviation-of-two-samples",
    "implies(bound >= 2*complexity + 2*sqrt(log(1/delta)/n),"
    " mean(chance(G(S1, S2) > bound for S2 in iid(D, n)) for S1 in iid(D, n)) <= delta)",
    vars=CONFIDENT | {"bound": "reals"},
    where=WHERE
    | NEGATION
    | {
        "ahead(A, B)": f"sup(sup(earned(f, h, A) - earned(f, h, B) for {H}) for f in F)",
        "least": "2*complexity + 2*sqrt(log(1/delta)/n)",
    },
    steps=[
        every_payoff,
        f"all(-1 <= earned(f, h, S) <= 1 for f in F for h in {FUNCTIONS} for S in {SAMPLES})",
        negation_stays,
        odd_suprema.at(**earnings("A", "B"), each=["f in F", f"A in {SAMPLES}", f"B in {SAMPLES}"]),
        f"all(abs(ce(f, A) - ce(f, B)) <= sup(earned(f, h, A) - earned(f, h, B) for {H})"
        f" for f in F for A in {SAMPLES} for B in {SAMPLES})",
        "EG <= mean(mean(ahead(A, B) for B in iid(D, n)) for A in iid(D, n))",
        doubly_indexed.at(**PAYOFFS, M="1"),
        concentration.at(bound="least"),
        higher_bar.at(Z=f"function(function(G(A, B) for B in {SAMPLES}) for A in {SAMPLES})", **OF_THE_SAMPLE),
    ],
    title="The Rademacher complexity of the payoffs bounds the deviation of two samples",
    scope="step",
)
one_sample = Claim(
    "deviation-of-one-sample",
    "implies(bound >= 2*complexity + sqrt(2*log(1/delta)/n), chance(U(S) > bound for S in iid(D, n)) <= delta)",
    vars=CONFIDENT | {"bound": "reals"},
    where=WHERE
    | NEGATION
    | {
        "ahead(S)": f"sup(sup(earned(f, h, D) - earned(f, h, S) for {H}) for f in F)",
        "least": "2*complexity + sqrt(2*log(1/delta)/n)",
    },
    steps=[
        every_payoff,
        f"all(-1 <= earned(f, h, S) <= 1 for f in F for h in {FUNCTIONS} for S in {SAMPLES})",
        f"all(-1 <= earned(f, h, D) <= 1 for f in F for h in {FUNCTIONS})",
        negation_stays,
        odd_suprema.at(**earnings("D", "S"), each=["f in F", f"S in {SAMPLES}"]),
        f"all(abs(ce(f, D) - ce(f, S)) <= sup(earned(f, h, D) - earned(f, h, S) for {H})"
        f" for f in F for S in {SAMPLES})",
        "mean(U(S) for S in iid(D, n)) <= mean(ahead(S) for S in iid(D, n))",
        doubly_indexed.at(**PAYOFFS, M="1"),
        "all(0 <= ce(f, D) <= 1 for f in F)",
        distance_moves_little.at(c="function(ce(f, D) for f in F)"),
        "2/n*sqrt(n*log(1/delta)/2) == sqrt(2*log(1/delta)/n)",
        mcdiarmid_confidence.at(X=ROWS, f=f"function(U(S) for S in {SAMPLES})", c="2/n", bound="least"),
        higher_bar.at(Z=f"function(function(U(B) for B in {SAMPLES}) for A in {SAMPLES})", **OF_THE_SAMPLE),
    ],
    title="It also bounds the deviation of a sample from the distribution",
    scope="step",
)

CLAIMS = [
    within,
    payoff_moves,
    lemma_4_repair,
    bounded_payoff,
    in_the_unit_interval,
    smce_moves_little,
    distance_moves_little,
    concentration,
    lemma_1_repair,
    odd_suprema,
    higher_bar,
    two_samples,
    one_sample,
]
