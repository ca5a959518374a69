"""Worked examples: numbers at which formulas come out friendly, and the working from a formula to its value."""

import random
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

import sympy as sp

from ...language.parser import parse
from ...language.printing import to_text
from ...language.tree import Call, Node, rational_value
from ..family import Family
from ..formulas import Piece, estimate, expanded, mirrored, substituted
from ..proposals.algebra import Algebra, written

SHORTLIST = 6
PLAIN = 12  # characters; logarithms that are merged into a longer value are harder to read than they were


def decimal(value: object) -> str:
    """A fraction as a short decimal, if it has one."""
    exact = rational_value(expanded(str(value)))
    if exact is None or 10**4 % exact.denominator:
        return str(value)
    return f"{Decimal(exact.numerator) / exact.denominator:f}"


def friendly(
    formulas: Sequence[str], variable: str, candidates: Sequence[Fraction], where: Mapping[str, str], seed: int
) -> list[str]:
    """The candidates at which the formulas have the shortest values. The seed 0 puts the very shortest first."""
    algebra = Algebra(variable, {})

    def length(at: Fraction) -> int:
        values = (algebra.branch(expanded(f, where), at).subs(algebra.x, algebra.read(str(at))) for f in formulas)
        return sum(len(decimal(written(value))) for value in values) + 2 * len(decimal(at))

    shortlist = sorted(candidates, key=length)[:SHORTLIST]
    if seed:
        random.Random(seed).shuffle(shortlist)
    return [decimal(value) for value in shortlist]


def working(asked: str, where: Mapping[str, str], first: str = "") -> str:
    """A chain from a constant to its value, by way of `first`."""
    algebra = Algebra("unused", {})
    value = written(algebra.tidy(algebra.branch(expanded(first or asked, where), 0)))
    if first and "log" in value and len(value) > PLAIN:
        value = to_text(_with_values(parse(first), where, algebra))
    forms = (to_text(parse(form)) for form in (asked, first, decimal(value)) if form)
    return " == ".join(f"({form})" for form in dict.fromkeys(forms))


def _with_values(tree: Node, where: Mapping[str, str], algebra: Algebra) -> Node:
    """With each use of a definition worked out by itself."""
    if not isinstance(tree, Call):
        return tree
    if any(head.startswith(f"{tree.head}(") for head in where):
        return parse(decimal(written(algebra.tidy(algebra.branch(expanded(to_text(tree), where), 0)))))
    return Call(tree.head, tuple(_with_values(part, where, algebra) for part in tree.args))


def worked(name: str, variable: str, at: str, where: Mapping[str, str]) -> str:
    """A function of one variable at a point: its formula with the number in it, and then its value."""
    formula = parse(where[f"{name}({variable})"])
    while isinstance(formula, Call) and formula.head == "if":
        formula = formula.args[1 if estimate(f"1 if {to_text(formula.args[0])} else 0", {variable: at}) else 2]
    return working(f"{name}({at})", where, substituted(to_text(formula), **{variable: at}))


def risk_between_kinks(family: Family) -> list[Piece]:
    algebra = Algebra("u", family.members[0] | {"eta": "3/4"})
    risk = expanded(f"eta*({family.formula}) + (1 - eta)*({mirrored(family.formula)})")
    reach, pieces = algebra.read(family.reach), []
    for low, high in pairwise([-reach, *algebra.kinks(risk, -reach, reach), reach]):
        at = algebra.between(low, high)
        short = written(algebra.tidy(algebra.branch(risk, at), at))
        pieces.append(Piece(written(low), written(high), short))
    return pieces


def risk_slope(family: Family) -> str:
    algebra = Algebra("u", family.members[0])
    loss, eta = algebra.read(family.formula), sp.Symbol("eta")
    ahead, behind = (algebra.tidy(side.diff(algebra.x), "1/7") for side in (loss, loss.subs(algebra.x, -algebra.x)))
    return written(eta * ahead + (1 - eta) * behind)


def slope_at_zero(loss: Family, eta: str) -> str:
    """The working, as a claim about u = 0."""
    algebra = Algebra("u", {})
    slope = algebra.branch(expanded(loss.formula), 0).diff(algebra.x).subs(algebra.x, 0)
    value = written(algebra.tidy((2 * algebra.read(eta) - 1) * slope))
    return f"diff(C({eta}, u), u) == (2*{eta} - 1)*diff(phi(u), u) == {decimal(value)}"
