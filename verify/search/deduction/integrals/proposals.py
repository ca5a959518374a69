"""What SymPy proposes of an integrand: antiderivatives, limits, zeros, and its form as a Gamma or Beta kernel."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any

import sympy as sp

from ....checker.interface.abstract import Unknowns, scope_for
from ....language.tree import INFINITY, ZERO, Node
from ....notation.sympy_bridge import Expr, from_sympy, to_sympy
from ...reals.drafts import Stuck
from ..place import Effort, Place
from .antiderivatives import antiderivative, simplified
from .terms import ENDLESS, Integral, in_order

MAX_CALLS = 600_000  # of functions, in one question to SymPy


class _TooLong(BaseException):
    """SymPy catches many a plain exception."""


@contextmanager
def _bounded() -> Iterator[None]:
    """SymPy has no limit of its own. A count of calls does not depend on how busy the machine is."""
    left, before = MAX_CALLS, sys.getprofile()

    def count(_frame: object, event: str, _argument: object) -> None:
        nonlocal left
        left -= event == "call"
        if left < 0:
            raise _TooLong

    sys.setprofile(count)
    try:
        yield
    finally:
        sys.setprofile(before)


@lru_cache(maxsize=512)
def _asked(question: Callable[..., Any], *arguments: Any) -> Any:
    try:
        with _bounded():
            return question(*arguments)
    except (_TooLong, Exception):
        return None


class Symbolic:
    """One integral in SymPy, whose symbols have the signs that are known here."""

    def __init__(self, place: Place, integral: Integral) -> None:
        if integral.unknown_parts():
            raise Stuck
        self._place, self._unknowns = place, Unknowns(place.algebra.shapes)
        is_positive = place.prove(in_order(ZERO, integral.low), Effort.PLAIN) is not None
        self.z = sp.Symbol("z", positive=True) if is_positive else sp.Symbol("z", real=True)
        self._symbols: dict[Node, Expr] = {integral.z: self.z}
        self.body, self.low, self.high = map(self.of, (integral.body, *integral.ends))

    def of(self, tree: Node) -> Expr:
        if tree in ENDLESS:
            return sp.oo if tree == INFINITY else -sp.oo
        general = self._unknowns.number(tree)
        for term, unknown in self._unknowns.terms.items():
            if term not in self._symbols:
                self._symbols[term] = sp.Symbol(unknown.name, real=True, **self._sign(term))
        return to_sympy(general, {unknown.name: self._symbols[term] for term, unknown in self._unknowns.terms.items()})

    def _sign(self, term: Node) -> dict[str, bool]:
        for name, head in (("positive", "<"), ("nonnegative", "<=")):
            if self._place.prove(in_order(ZERO, term, head), Effort.LIGHT) is not None:
                return {name: True}
        return {}

    def tree(self, expr: Expr) -> Node:
        if expr is None or expr.has(sp.oo, -sp.oo, sp.zoo, sp.nan, sp.I):
            raise Stuck
        algebra, terms = self._place.algebra, {symbol.name: term for term, symbol in self._symbols.items()}
        return algebra.term(scope_for(terms.values(), algebra.shapes).expand(from_sympy(expr), "number", terms))

    def antiderivative(self) -> Node:
        return self.tree(_asked(antiderivative, self.body, self.z))

    def limits(self, term: Node) -> tuple[Node, Node]:
        """At the two ends."""
        sides = ((self.low, "+"), (self.high, "-"))
        low, high = (self.tree(_asked(_limit, self.of(term), self.z, end, side)) for end, side in sides)
        return low, high

    def zeros(self, gap: Node) -> list[Node]:
        found = _asked(sp.solve, self.of(gap), self.z) or ()
        return [self.tree(each) for each in found if not each.has(sp.I, sp.LambertW)]

    def size_at(self, term: Node, point: Node) -> float:
        if (size := _asked(_size, self.of(term), self.z, self.of(point))) is None:
            raise Stuck
        return float(size)

    def simplified(self) -> Node:
        return self.tree(_asked(simplified, self.body))

    def factors(self) -> tuple[Node, Node]:
        """One that does not vary, and the rest."""
        outside, inside = (_asked(simplified, self.body) or self.body).as_independent(self.z, as_Add=False)
        return self.tree(outside), self.tree(inside)

    def kernel(self) -> tuple[str, dict[str, Node]]:
        """The law for a Gamma or a Beta function, and its parameters."""
        is_beta = self.high == 1
        found = _asked(_powers, self.body, self.z) if self.low == 0 and (is_beta or self.high == sp.oo) else None
        if found is None:
            raise Stuck
        w, power, other, exponent = found
        if is_beta and exponent == 0:
            return "beta integral", {"w": self.tree(w), "s": self.tree(power + 1), "t": self.tree(other + 1)}
        rate, rest = exponent.as_independent(self.z, as_Add=False)
        base, p = rest.as_base_exp()
        if is_beta or other != 0 or base != self.z:
            raise Stuck
        values = {"w": w, "s": (power + 1) / p, "r": -rate, "p": p}
        return "gamma integral", {name: self.tree(value) for name, value in values.items()}


def _powers(expr: Expr, z: Expr) -> tuple[Expr, Expr, Expr, Expr] | None:
    """(w, s, t, x), if it is w * z**s * (1 - z)**t * exp(x)."""
    w, powers, exponent = sp.S.One, {z: sp.S.Zero, z - 1: sp.S.Zero}, sp.S.Zero
    for factor in sp.Mul.make_args(expr):
        base, power = factor.as_base_exp()
        if not factor.has(z):
            w *= factor
        elif not base.has(z):
            exponent += power * sp.log(base)
        else:
            scale, rest = sp.factor(base).as_independent(z, as_Add=False)
            for own, count in (part.as_base_exp() for part in sp.Mul.make_args(rest)):
                own, scale = (z - 1, scale * (-1) ** count) if own == 1 - z else (own, scale)
                if own not in powers or power.has(z):
                    return None
                powers[own] += count * power
                scale *= 1 if own == z else (-1) ** count
            w *= scale**power
    return w, powers[z], powers[z - 1], sp.factor_terms(sp.together(exponent))


def _size(expr: Expr, z: Expr, point: Expr) -> float:
    return float(abs(expr.subs(z, point.evalf(60))))


def _limit(expr: Expr, z: Expr, end: Expr, side: str) -> Expr:
    """Where it turns on a sign that SymPy does not know, the guess is 0."""
    value = expr.subs(z, end) if end.is_finite is not False else sp.nan
    with suppress(NotImplementedError, ValueError):
        value = sp.limit(expr, z, end, side) if value.has(sp.nan, sp.zoo, sp.oo, -sp.oo) else value
    return sp.S.Zero if value is sp.nan or value.has(sp.Limit) else value
