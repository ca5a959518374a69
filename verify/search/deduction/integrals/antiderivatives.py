"""Antiderivatives in SymPy, by the method that fits the integrand. Its general `integrate` is far slower."""

import sympy as sp
from sympy.integrals.manualintegrate import manualintegrate
from sympy.integrals.rationaltools import ratint
from sympy.integrals.risch import risch_integrate

from ....notation.sympy_bridge import Expr


def antiderivative(expr: Expr, z: Expr) -> Expr | None:
    if (found := _primitive(expr, z)) is None:
        return None
    return found.replace(sp.log, lambda x: sp.log(x if x.is_positive or expr.has(sp.log(x)) else abs(x)))


def simplified(expr: Expr) -> Expr:
    """With what does not vary taken out of roots."""
    gathered = expr.replace(lambda part: part.is_Pow, lambda part: sp.factor_terms(part.base) ** part.exp)
    return sp.factor_terms(sp.expand_power_base(gathered))


def _primitive(expr: Expr, z: Expr) -> Expr | None:
    outside, inside = sp.powsimp(simplified(expr)).as_independent(z, as_Add=False)
    for way in (_power, _rational, _gaussian, _by_terms, _by_root, _by_parts, _elementary):
        if (found := way(inside, z)) is not None and not found.has(sp.Integral, sp.I, sp.RootSum, sp.Piecewise):
            return outside * found
    return None


def _power(expr: Expr, z: Expr) -> Expr | None:
    """Of g'*g**k, or of c**g for a linear g."""
    for factor in sp.Mul.make_args(expr):
        base, power = factor.as_base_exp()
        if not base.has(z) and factor == expr and not (slope := power.diff(z)).has(z):
            return expr / (slope * sp.log(base)) if slope != 0 else expr * z
        for inner, count in ((base, power), (factor, sp.S.One)) if not power.has(z) else ():
            if not (scale := sp.powsimp(expr / factor / inner.diff(z))).has(z):
                return scale * (sp.log(inner) if count == -1 else inner ** (count + 1) / (count + 1))
    return None


def _rational(expr: Expr, z: Expr) -> Expr | None:
    return ratint(expr, z, real=True) if expr.is_rational_function(z) else None


def _gaussian(expr: Expr, z: Expr) -> Expr | None:
    """Of a polynomial times exp(q), for a linear or a quadratic q. Each step by parts lowers the degree."""
    exponents = [part.exp for part in sp.Mul.make_args(expr) if isinstance(part, sp.exp)]
    q = sp.Add(*exponents)
    if not (q.is_polynomial(z) and sp.degree(q, z) in (1, 2)):
        return None
    if not (factor := sp.powsimp(expr * sp.exp(-q))).is_polynomial(z):
        return None
    slope, rest, total = sp.Poly(q.diff(z), z), sp.Poly(factor, z), sp.S.Zero
    while not rest.is_zero and rest.degree() >= slope.degree():
        share = rest.LC() / slope.LC() * z ** (rest.degree() - slope.degree())
        total, rest = total + share, rest - sp.Poly(share.diff(z) + share * slope.as_expr(), z)
    if rest.is_zero:
        return total * sp.exp(q)
    a, b, c = sp.Poly(q, z).all_coeffs()
    area = sp.sqrt(sp.pi) / (2 * sp.sqrt(-a)) * sp.exp(c - b**2 / (4 * a)) * sp.erf(sp.sqrt(-a) * (z + b / (2 * a)))
    return total * sp.exp(q) + rest.as_expr() * area


def _by_terms(expr: Expr, z: Expr) -> Expr | None:
    parts = [_primitive(term, z) for term in expr.args] if expr.is_Add else [None]
    return None if None in parts else sp.Add(*parts)


def _by_root(expr: Expr, z: Expr) -> Expr | None:
    """The root of a linear term becomes the variable, and so does that of a logarithm, as in an entropy integral."""
    roots = {part.base for part in expr.atoms(sp.Pow) if part.exp.is_Rational and part.exp.q == 2 and part.base.has(z)}
    if len(roots) != 1:
        return None
    root, t = roots.pop(), sp.Dummy("t", positive=True)
    slope, rate = root.diff(z), sp.cancel(z * root.diff(z))
    if slope.has(z) and rate.has(z):
        return None
    back = sp.exp((t**2 - sp.expand_log(root.subs(z, 1))) / rate) if slope.has(z) else (t**2 - root.subs(z, 0)) / slope
    moved = expr.subs(root, t**2).subs(z, back) * back.diff(t)
    if (found := _primitive(moved, t)) is None:
        return None
    found = sp.expand(found, power_exp=True)
    if slope.has(z):  # each exponential is a power of z
        scale = sp.exp(root.subs(z, 1) / rate)
        is_own = lambda part: isinstance(part, sp.exp) and part.has(t)  # noqa: E731
        found = found.replace(is_own, lambda part: (scale * z) ** (rate * part.exp / t**2))
    return found.subs(t, sp.sqrt(root))


def _by_parts(expr: Expr, z: Expr) -> Expr | None:
    """Of a polynomial times a function whose derivative is simpler."""
    for factor in sp.Mul.make_args(expr):
        if isinstance(factor, sp.erf | sp.atan | sp.asin) and (rest := expr / factor).is_polynomial(z):
            whole = sp.Poly(rest, z).integrate().as_expr()
            other = _primitive(whole * factor.diff(z), z)
            return None if other is None else whole * factor - other
    return None


def _elementary(expr: Expr, z: Expr) -> Expr | None:
    if expr.has(sp.sin, sp.cos):
        return manualintegrate(expr, z)
    try:
        return risch_integrate(expr, z)
    except NotImplementedError:  # it has a root, or a special function
        return None
