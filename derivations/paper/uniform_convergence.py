"""Theorem 2 as printed: its two bounds hold together."""

from verify import Claim

from . import chaining, dyadic_covers
from .definitions import LONG

theorem_2 = Claim(
    "theorem-2",
    "chance(U(S) > by_covers or U(S) > by_signs for S in iid(D, n)) <= delta",
    vars=chaining.eq_11.vars,
    assume=chaining.eq_11.assume,
    where=dyadic_covers.WHERE
    | chaining.WHERE
    | {
        "by_covers": "dudley + 102/sqrt(n) + sqrt(2*log(3/delta)/n)",
        "by_signs": "34*R(2*n)*log(2*n)**2 + 16/sqrt(n) + sqrt(2*log(3/delta)/n)",
    },
    steps=[
        chaining.eq_11.at(delta="delta/3"),
        dyadic_covers.eq_12.at(delta="delta/3"),
        "chance(U(S) > by_covers or U(S) > by_signs for S in iid(D, n))"
        " <= chance(U(S) > by_covers for S in iid(D, n)) + chance(U(S) > by_signs for S in iid(D, n))",
    ],
    title="The training smCE converges to the population's, uniformly over the class",
    about=r"""Eqs 11 and 12 hold together as printed, with $C_1 = 34$, $C_3 = 102$ and $C_4 = 16$, for covers whose
    centres lie in the class. The printed proof is broken, and this is another. It chains over the payoffs
    $h(f)(y - f)$, and needs neither Theorem 1 nor Sudakov's inequality.

    The claim is for each lower limit $a$ of the integral. The bound is not random, so it holds for their infimum too.
    Eq 11 is vacuous below $n = 10^4$.""",
    uses=["theorem-1", "corollary-1", "eq-154", "eq-156-uniform", "eq-157"],
    timeout=LONG,
)
