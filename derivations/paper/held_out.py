"""The repairs of Eqs 66 and 154, for every distribution."""

from verify import Claim, textbook

from ..lemmas.samples import rademacher_bound, two_samples_concentrate
from ..lemmas.tails import best_exponent, exponential_jensen
from .definitions import LONG
from .deviation import (
    CLASS,
    FUNCTIONS,
    NEGATION,
    OF_A_PREDICTOR,
    POPULATION,
    ROWS,
    SAMPLES,
    WHERE,
    H,
    bounded_payoff,
    distance_moves_little,
    earnings,
    in_the_unit_interval,
    negation_stays,
    odd_suprema,
    smce_moves_little,
)

residual_contracts = Claim(
    "residual-contracts",
    "a*(y - v) - b*(y - v) <= abs(a - b)",
    vars={"v": "[0, 1]", "y": "integers [0, 1]"},
    title="Multiplying by a residual is a contraction",
    scope="step",
)
SIGNED = {
    "of_payoffs(A, s)": f"sup(mean(s[i]*psi(f, h, A[i]) for i in range(n)) for {H})",
    "of_functions(A, s)": f"sup(mean(s[i]*h(f(A[i][0])) for i in range(n)) for {H})",
    "R": "mean(mean(of_functions(A, s) for s in signs(n)) for A in iid(D, n))",
    "excess(S)": f"sup(earned(f, h, D) - earned(f, h, S) for {H})",
}
PREDICTOR = POPULATION | {"f": "function(X, [0, 1])", "n": "integers [1, oo)"}
every_payoff = bounded_payoff.at(a="h(f(z[0]))", v="f(z[0])", y="z[1]", each=[f"h in {FUNCTIONS}", "z in D"])
payoffs_are_simpler = Claim(
    "payoffs-of-one-predictor",
    "mean(mean(of_payoffs(A, s) for s in signs(n)) for A in iid(D, n)) <= R",
    vars=PREDICTOR,
    where=WHERE | SIGNED,
    steps=[
        every_payoff,
        residual_contracts.at(
            a="h(f(A[i][0]))",
            b="g(f(A[i][0]))",
            v="f(A[i][0])",
            y="A[i][1]",
            each=["A in iid(D, n)", f"h in {FUNCTIONS}", f"g in {FUNCTIONS}", "i in range(n)"],
        ),
        textbook.contraction.at(
            Theta=H,
            K="1",
            M="1",
            a=f"function([h(f(A[i][0])) for i in range(n)] for {H})",
            b=f"function([psi(f, h, A[i]) for i in range(n)] for {H})",
            c=f"function(0 for {H})",
            each="A in iid(D, n)",
        ),
    ],
    title="For one predictor, the payoffs are no more complex than the 1-Lipschitz functions",
    scope="step",
)
eq_154_repair = Claim(
    "eq-154-repair",
    "chance(abs(ce(f, D) - ce(f, S)) > bound for S in iid(D, n)) <= delta",
    vars=PREDICTOR | {"delta": "(0, 1)"},
    where=WHERE | SIGNED | NEGATION | {"bound": "2*R + sqrt(2*log(1/delta)/n)"},
    steps=[
        every_payoff,
        f"all(-1 <= earned(f, h, S) <= 1 for h in {FUNCTIONS} for S in {SAMPLES})",
        f"all(-1 <= earned(f, h, D) <= 1 for h in {FUNCTIONS})",
        negation_stays,
        odd_suprema.at(**earnings("D", "S"), each=f"S in {SAMPLES}"),
        f"all(abs(ce(f, D) - ce(f, S)) <= excess(S) for S in {SAMPLES})",
        "chance(abs(ce(f, D) - ce(f, S)) > bound for S in iid(D, n)) <= chance(excess(S) > bound for S in iid(D, n))",
        payoffs_are_simpler,
        "2*sqrt(log(1/delta)/(2*n)) == sqrt(2*log(1/delta)/n)",
        rademacher_bound.at(
            X=ROWS,
            Theta=H,
            low="-1",
            high="1",
            bound="bound",
            phi=f'function(function(psi(f, h, z) for z in "{ROWS}") for {H})',
        ),
    ],
    title="With twice the confidence term it holds for every distribution, even with log(1/δ)",
    printed=r"\lvert \mathrm{smCE}(f, D) - \mathrm{smCE}(f, S_{\mathrm{te}}) \rvert"
    r" \le 2\,\mathfrak R_{D, n}(\mathrm{Lip}_1([0, 1], [-1, 1])) + \sqrt{\frac{2\log(1/\delta)}n}",
    timeout=LONG,
)


def over_both(term: str) -> str:
    return f"mean(mean({term} for B in iid(D, n)) for A in iid(D, n))"


LARGER = {
    "larger(A, B)": "max(Z(A)(B), Z(B)(A))",
    "top": over_both("larger(A, B)"),
    "given(A)": "mean(larger(A, B) for B in iid(D, n))",
    "generating(t)": over_both("exp(t*Z(A)(B))"),
}
EXPONENTS = 't in "[0, oo)"'
either_order = Claim(
    "larger-of-both-orders",
    "top <= m + sqrt(2*v*log(2))",
    vars={"X": "set", "D": "distribution(X)", "n": "integers [1, oo)", "m": "reals", "v": "(0, oo)"}
    | {"Z": "function(vector(n, X), function(vector(n, X), [-1, 1]))"},
    assume=[f"all(generating(t) <= exp(t*m + t**2*v/2) for {EXPONENTS})"],
    where=LARGER,
    steps=[
        exponential_jensen.at(
            W="vector(n, X)", P="iid(D, n)", Z='function(t*given(A) for A in "vector(n, X)")', each=EXPONENTS
        ),
        exponential_jensen.at(
            W="vector(n, X)",
            P="iid(D, n)",
            Z='function(t*larger(A, B) for B in "vector(n, X)")',
            each=[EXPONENTS, "A in iid(D, n)"],
        ),
        f"all(exp(t*top) <= mean(exp(t*given(A)) for A in iid(D, n)) for {EXPONENTS})",
        f"all(exp(t*given(A)) <= mean(exp(t*larger(A, B)) for B in iid(D, n)) for A in iid(D, n) for {EXPONENTS})",
        f"all(exp(t*top) <= {over_both('exp(t*larger(A, B))')} for {EXPONENTS})",
        "all(exp(t*larger(A, B)) <= exp(t*Z(A)(B)) + exp(t*Z(B)(A)) for A in iid(D, n) for B in iid(D, n)"
        f" for {EXPONENTS})",
        "all(mean(exp(t*larger(A, B)) for B in iid(D, n)) <= mean(exp(t*Z(A)(B)) + exp(t*Z(B)(A)) for B in iid(D, n))"
        f" for A in iid(D, n) for {EXPONENTS})",
        f"all({over_both('exp(t*larger(A, B))')} <= {over_both('exp(t*Z(A)(B)) + exp(t*Z(B)(A))')} for {EXPONENTS})",
        f"all({over_both('exp(t*larger(A, B))')} <= generating(t) + {over_both('exp(t*Z(B)(A))')} for {EXPONENTS})",
        f"all({over_both('exp(t*Z(B)(A))')} == generating(t) for {EXPONENTS})",
        f"all(exp(t*top) <= 2*exp(t*m + t**2*v/2) for {EXPONENTS})",
        best_exponent.at(a="top", K="2"),
    ],
    title="Taking the larger of two orders of the samples adds little to a sub-Gaussian mean",
    scope="step",
)
lead_moves_little, lag_moves_little = (
    Claim(
        f"{name}-moves-little",
        "sup(apart(f, A) for f in F) - sup(apart(f, B) for f in F) <= 2/n",
        vars=distance_moves_little.vars,
        assume=distance_moves_little.assume,
        where=WHERE | {"apart(f, S)": difference},
        steps=[smce_moves_little.at(**OF_A_PREDICTOR, **order), "all(apart(f, A) <= apart(f, B) + 2/n for f in F)"],
        title=f"One point moves the largest {name} against any fixed scores by at most 2/n",
        scope="step",
    )
    for name, difference, order in (("lead", "ce(f, S) - c(f)", {}), ("lag", "c(f) - ce(f, S)", {"A": "B", "B": "A"}))
)
AHEAD = f"function(function(ahead(A, B) for B in {SAMPLES}) for A in {SAMPLES})"
eq_66_repair = Claim(
    "eq-66-repair",
    "EG <= signed + 2*sqrt(log(2)/n)",
    vars=CLASS,
    where=WHERE | {"ahead(A, B)": "sup(ce(f, A) - ce(f, B) for f in F)", "signed": over_both("ahead(A, B)")},
    steps=[
        in_the_unit_interval.at(each=["f in F", f"S in {SAMPLES}"]),
        f"all(-1 <= ahead(A, B) <= 1 for A in {SAMPLES} for B in {SAMPLES})",
        lead_moves_little.at(c="function(ce(f, S) for f in F)", each=f"S in {SAMPLES}"),
        lag_moves_little.at(c="function(ce(f, S) for f in F)", each=f"S in {SAMPLES}"),
        two_samples_concentrate.at(X=ROWS, M="1", c="2/n", Z=AHEAD),
        f"all({over_both('exp(t*ahead(A, B))')} <= exp(t*signed + t**2*(2/n)/2) for {EXPONENTS})",
        either_order.at(X=ROWS, Z=AHEAD, m="signed", v="2/n"),
        f"all(abs(ce(f, A) - ce(f, B)) <= max(ahead(A, B), ahead(B, A)) for A in {SAMPLES} for B in {SAMPLES}"
        " for f in F)",
        f"all(G(A, B) <= max(ahead(A, B), ahead(B, A)) for A in {SAMPLES} for B in {SAMPLES})",
        f"EG <= {over_both('max(ahead(A, B), ahead(B, A))')}",
        "sqrt(2*(2/n)*log(2)) == 2*sqrt(log(2)/n)",
    ],
    title="For every class and distribution, the absolute value costs at most 2√(log 2/n)",
    printed=r"\mathbb E \sup_f \lvert \phi(f, S_{\mathrm{te}}) - \phi(f, S_{\mathrm{tr}}) \rvert \le \mathbb E \sup_f"
    r" \big(\phi(f, S_{\mathrm{te}}) - \phi(f, S_{\mathrm{tr}})\big) + 2\sqrt{\frac{\log 2}n}",
    timeout=LONG,
)

CLAIMS = [
    residual_contracts,
    payoffs_are_simpler,
    eq_154_repair,
    either_order,
    lead_moves_little,
    lag_moves_little,
    eq_66_repair,
]
