"""SymPy's share: where a formula has kinks, what it is between them, and how to write it shortly."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

import sympy as sp

from ...language.errors import InputError
from ...language.functions import FUNCTIONS, instantiate
from ...language.printing import to_text
from ...language.tree import Call, Node, call, difference, relations, variables, walk
from ...notation.sympy_bridge import Expr, from_sympy, to_sympy
from ...numeric.balls import NoEstimate
from ...numeric.estimates import Estimates
from ..formulas import Piece, estimate, estimates, expanded, is_kink

MAX_LENGTH = 400  # of a formula that still counts as a closed form
MAX_KINKS = 12
MAX_SIMPLIFIED = 30  # operations

_EXTREMA = {"min": sp.Min, "max": sp.Max}


def written(expr: Expr) -> str:
    return {sp.oo: "oo", -sp.oo: "-oo"}.get(expr) or to_text(from_sympy(expr))


class Algebra:
    """Formulas in one variable and some parameters. Where a sign or a branch matters, `member` decides it."""

    def __init__(self, variable: str, member: Mapping[str, str]) -> None:
        self.variable, self.member = variable, dict(member)
        self.x = sp.Symbol(variable, real=True)
        self._symbols = {name: sp.Symbol(name, positive=estimate(v, {}) > 0 or None) for name, v in member.items()}

    def read(self, formula: str | Node) -> Expr:
        if formula in ("oo", "-oo"):
            return sp.oo if formula == "oo" else -sp.oo
        tree = expanded(formula) if isinstance(formula, str) else formula
        symbols = self._symbols | {self.variable: self.x}
        fixed = (part for part in walk(tree) if isinstance(part, Call) and self._is_fixed_extremum(part))
        # They arrive as choices between cases, which SymPy would not factor out.
        extrema = {to_sympy(part, symbols): _EXTREMA[part.head](*map(self.read, part.args)) for part in fixed}
        return to_sympy(tree, symbols).xreplace(extrema)

    def value(self, expr: Expr, at: object = 0) -> float:
        """Nan if it has no real value, or no form in the statement language."""
        if expr in (sp.oo, -sp.oo):
            return float(expr)
        with suppress(InputError, NoEstimate):
            return float(self._at(at).value(expanded(written(expr))))
        return math.nan

    def between(self, low: Expr, high: Expr) -> float:
        """A point inside, off centre so that it is unlikely to be special."""
        left, right = self.value(low), self.value(high)
        left = min(right, 0) - 2 if left == -math.inf else left
        return left + 0.618 * (2 if right == math.inf else right - left)

    def branch(self, tree: Node, at: object) -> Expr:
        """The formula without kinks that a tree follows at a point."""
        return self.read(self._branch(tree, self._at(at), []))

    def kinks(self, tree: Node, low: Expr, high: Expr) -> list[Expr]:
        """In order, strictly between the ends."""
        knots = [low, high]
        for _ in range(MAX_KINKS):
            found = [kink for left, right in pairwise(knots) for kink in self._innermost_kinks(tree, left, right)]
            if not found:
                return knots[1:-1]
            knots = self.ordered(knots + found)
        raise InputError("there are too many kinks")

    def ordered(self, points: Sequence[Expr]) -> list[Expr]:
        distinct = {round(self.value(point), 12): point for point in reversed(points)}
        return [distinct[value] for value in sorted(distinct)]

    def roots(self, expr: Expr, low: Expr, high: Expr) -> list[Expr]:
        inside = self.value(low) + 1e-12, self.value(high) - 1e-12
        return [self.tidy(root) for root in solved(expr, self.x) if inside[0] < self.value(root) < inside[1]]

    def limit(self, expr: Expr, end: Expr, from_above: bool) -> Expr:
        if end.is_finite and math.isfinite(self.value(direct := expr.subs(self.x, end))):
            return direct.xreplace(
                {p: sp.S.Zero for p in direct.atoms(sp.Pow) if p.base == 0 and self.value(p.exp) > 0}
            )
        return sp.limit(expr, self.x, end, "+" if from_above else "-")

    def tidy(self, expr: Expr, at: object = 0) -> Expr:
        """The shortest of some forms that have the right value at a point."""
        if expr.is_Atom:
            return expr
        wanted = self.value(expr, at)
        forms = [form for form in dict.fromkeys(self._forms(expr, at)) if math.isfinite(self.value(form, at))]
        forms = [form for form in forms if _reads_well(form)]
        right = [form for form in forms if math.isclose(self.value(form, at), wanted, abs_tol=1e-30)]
        return min(right, key=lambda form: len(written(form)), default=expr)

    def _forms(self, expr: Expr, at: object) -> Iterator[Expr]:
        split = self._split(expr, at)
        flat = sp.expand(split, power_base=False, log=False)
        if flat.has(sp.log):
            logs = sorted(flat.atoms(sp.log), key=str)
            flat = sp.collect(flat, logs, lambda part: self._factored(part, at))
            yield from (sp.factor_terms(flat), sp.factor_terms(sp.logcombine(flat)), _under_one_logarithm(flat))
            yield self._by_logarithm(expr, at)
        simplest = [self._split(sp.simplify(split), at)] if sp.count_ops(split) <= MAX_SIMPLIFIED else []
        for form in (flat, self._factored(split, at), *simplest, split):
            yield from (_under_one_root(form), form, sp.factor_terms(_under_one_root(form)))
        yield expr

    def _by_logarithm(self, expr: Expr, at: object) -> Expr:
        """A multiple of each logarithm, which stays whole."""
        names = {log: sp.Dummy() for log in sorted(expr.atoms(sp.log), key=str)}
        terms = sp.collect(sp.expand(expr.xreplace(names)), list(names.values()), sp.factor)
        whole = {name: sp.log(self._factored(log.args[0], at)) for log, name in names.items()}
        return sp.factor_terms(terms).xreplace(whole)

    def _factored(self, expr: Expr, at: object) -> Expr:
        sign, parts = self._positive_factors(expr, at)
        return sp.Mul(sign, *(base**power for base, power in parts))

    def _positive_factors(self, expr: Expr, at: object) -> tuple[int, list[tuple[Expr, Expr]]]:
        sign, parts = 1, []
        for factor in sp.Mul.make_args(sp.factor(expr)):
            base, power = factor.as_base_exp()
            if power.is_integer and self.value(base, at) < 0:
                sign, base = sign * (-1) ** power, -base
            parts.append((base, power))
        return sign, parts

    def _split(self, expr: Expr, at: object) -> Expr:
        """Logarithms, roots and sizes of products, taken factor by factor."""

        def split(part: Expr) -> Expr:
            _, factors = self._positive_factors(part.args[0], at)
            if isinstance(part, sp.log):
                return sp.Add(*(power * sp.expand_log(sp.log(base), force=True) for base, power in factors))
            return sp.Mul(*(base ** (power * (part.exp if part.is_Pow else 1)) for base, power in factors))

        expr = expr.replace(sp.atan, lambda slope: slope.args[0] if isinstance(slope, sp.tan) else sp.atan(slope))
        return expr.replace(lambda e: isinstance(e, sp.log | sp.Abs) or (e.is_Pow and not e.exp.is_integer), split)

    def _innermost_kinks(self, tree: Node, low: Expr, high: Expr) -> list[Expr]:
        switches: list[Node] = []
        self._branch(tree, self._at(self.between(low, high)), switches)
        return next(filter(None, (self.roots(self.read(switch), low, high) for switch in switches)), [])

    def _branch(self, node: Node, point: Estimates, switches: list[Node]) -> Node:
        """Collects, innermost first, the expressions at whose zeros another branch may take over."""
        if not isinstance(node, Call):
            return node
        if self._is_fixed_extremum(node):
            return node  # the member's branch would not hold for other parameters
        if node.head == "if":
            condition = self._branch(node.args[0], point, switches)
            switches += [difference(*relation.args) for relation in relations(condition)]
            return self._branch(node.args[1 if point.holds(condition) else 2], point, switches)
        if is_kink(node):
            definition = FUNCTIONS[node.head].definition or "x if x >= 0 else -x"
            return self._branch(instantiate(definition, node.args), point, switches)
        return call(node.head, *(self._branch(argument, point, switches) for argument in node.args))

    def _is_fixed_extremum(self, node: Call) -> bool:
        """A min or max of the parameters alone."""
        return node.head in _EXTREMA and bool(variables(node)) and self.variable not in variables(node)

    def _at(self, point: object) -> Estimates:
        return estimates(self.member | {self.variable: written(point) if isinstance(point, sp.Basic) else point})


def solved(expr: Expr, unknown: Expr) -> list[Expr]:
    """Candidates, some perhaps spurious. Cardano's formulas are of no use to a reader, or to the prover."""
    expr = expr.replace(lambda e: e.is_Pow and e.exp.has(unknown), lambda e: sp.exp(e.exp * sp.log(e.base)))
    if len(_kinds(sp.numer(sp.together(expr)), unknown)) > 1:
        return []  # such as u*exp(u): SymPy would search for long, and find nothing elementary
    with suppress(NotImplementedError):
        return list(sp.solve(expr, unknown, check=False, simplify=False, cubics=False, quartics=False))
    return []


def _kinds(expr: Expr, unknown: Expr) -> set[type]:
    """The outermost functions that hold the unknown, and its own type if it also stands outside them."""
    if not expr.has(unknown):
        return set()
    if expr.is_Function or expr.is_Symbol:
        return {type(expr)}
    return set().union(*(_kinds(argument, unknown) for argument in expr.args))


def restated(
    formula: str, where: Mapping[str, str], variable: str, knots: Sequence[str], member: Mapping[str, str]
) -> list[Piece]:
    """A formula between each two neighbouring knots, without its definitions and conditionals."""
    algebra, tree = Algebra(variable, member), expanded(formula, where)
    pieces: list[Piece] = []
    for low, high in pairwise(algebra.ordered([algebra.tidy(algebra.read(knot)) for knot in knots])):
        at = algebra.between(low, high)
        short = written(algebra.tidy(algebra.branch(tree, at), at))
        start = pieces.pop().low if pieces and pieces[-1].formula == short else written(low)
        pieces.append(Piece(start, written(high), short))
    return pieces


def _reads_well(form: Expr) -> bool:
    """Short as they may be, cases and the likes of log(2**(23/50)*3**(7/25)) do not."""
    inside = (power for log in form.atoms(sp.log) for power in log.atoms(sp.Pow))
    return not form.has(sp.Piecewise) and not any(p.base.is_Rational and p.exp.is_Rational for p in inside)


def _under_one_logarithm(expr: Expr) -> Expr:
    """Such as log(a/b)/2. A weight that varies would become an exponent, which reads badly."""
    scale, rest = sp.factor_terms(expr).as_independent(sp.log, as_Add=False)
    is_plain = all(isinstance(term.as_coeff_Mul()[1], sp.log) for term in sp.Add.make_args(rest))
    return scale * sp.logcombine(rest, force=True) if is_plain else expr


def _under_one_root(expr: Expr) -> Expr:
    def merged(product: Expr) -> Expr:
        roots = [f for f in product.args if f.is_Pow and f.exp == sp.S.Half and f.free_symbols]
        if len(roots) < 2:
            return product
        inside = sp.Mul(*(root.base for root in roots))
        shorter = min(inside, sp.expand(inside), key=lambda form: (len(sp.Add.make_args(form)) > 2, len(str(form))))
        return sp.Mul(*(f for f in product.args if f not in roots)) * sp.sqrt(shorter)

    return expr.replace(lambda e: e.is_Mul, merged)
