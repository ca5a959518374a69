"""Expressions in the claim's own terms. The checker's normal form knows no tanh, no a**p and no user's definition."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import reduce

from ..checker.interface.algebra import derivative
from ..checker.interface.proofs import Region, resolve
from ..checker.outcomes import Undecided, Undefined
from ..language.binding import map_arguments, substitute
from ..language.errors import InputError, TooLarge
from ..language.formulas import times
from ..language.heads import BINDERS, POWERS, RELATIONS
from ..language.parser import parse
from ..language.printing import without_minus
from ..language.statement import Statement
from ..language.tree import (
    ONE,
    ZERO,
    Call,
    Node,
    Number,
    Symbol,
    call,
    difference,
    number,
    rational_value,
    variables,
    walk,
)
from ..numeric.gaps import signed_terms
from ..numeric.simplify import length, tidy
from .values import by_factors, neatened, showing_sign, simplest

UNCLEAR = (Undecided, Undefined, TooLarge)
MAX_TERMS = 12  # of the claim that are looked for
MAX_SIZE = 250  # of an expression that is worth rephrasing

_HYPERBOLIC = ("tanh(x)", "tanh(x)**2", "1/cosh(x)**2", "cosh(x)", "sinh(x)", "log(cosh(x))")
_LOGISTIC = ("sigmoid(x)", "sigmoid(-x)", "sigmoid(x)*(1 - sigmoid(x))", "softplus(x)")
# What a function's derivatives are usually written with.
_RELATED: dict[str, tuple[str, ...]] = dict.fromkeys(("sinh", "cosh", "tanh"), _HYPERBOLIC)
_RELATED |= dict.fromkeys(("sigmoid", "softplus"), _LOGISTIC)
_RELATED |= {"tan": ("tan(x)", "tan(x)**2", "1/cos(x)**2")}
_RELATED |= {name: (f"{name}(x)",) for name in ("sqrt", "log", "exp", "log2", "atanh", "logit")}


class Phrasing:
    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        found: list[Node] = []
        for part in dict.fromkeys(part for part in walk(statement.claim) if isinstance(part, Call) and part.free):
            if part.head in _RELATED and part.size < 25:
                found += [substitute(parse(form), {"x": part.args[0]}) for form in _RELATED[part.head]]
            elif part.head in POWERS and not isinstance(part.args[1], Number):
                found.append(part)
        self._terms = [(term, term) for term in dict.fromkeys(found)][:MAX_TERMS]
        self._defined = dict(_calls_of_definitions(statement))

    def written(self, tree: Node) -> Node:
        """With the user's definitions back in the places that they were taken from."""
        if not isinstance(tree, Call) or tree.head in BINDERS:
            return self._defined.get(tree, tree)
        return self._defined.get(tree) or _flattened(map_arguments(tree, self.written))

    def neat(self, tree: Node, region: Region) -> Node:
        """A resolved tree or relation, each term by itself."""
        if isinstance(tree, Call) and tree.head in RELATIONS:
            return Call(tree.head, tuple(self.neat(side, region) for side in tree.args))
        shown = neatened(tree, region)
        with suppress(*UNCLEAR):
            shown = tidy(resolve(shown, region), region) if is_raw(shown) else shown
        return self._rephrased(shown, region)

    def stated(self, written: Node, resolved: Node, region: Region, slack: int = 0) -> Node:
        """As a step wrote it, unless that is long, or raw from the rules of differentiation, or in a variable that has
        been replaced."""
        stated, neat = self.written(written), self.neat(resolved, region)
        is_unfit = is_raw(stated) or not variables(stated).isdisjoint(region.values)
        return neat if is_unfit or length(stated) > length(neat) + slack else stated

    def signed(self, tree: Node, region: Region) -> Node:
        """In a form that shows its sign."""
        return self._rephrased(showing_sign(tree, region), region)

    def slope(self, tree: Node, name: str, region: Region) -> Node:
        """The derivative, term by term unless the whole is shorter."""
        terms = []
        for term, sign in _distributed(tree):
            rate = resolve(derivative(resolve(self.expanded(term), region), name), region)
            plain = simplest(_with_sign(rate, sign), region)
            if is_raw(plain):
                plain = _sum([tidy(_with_sign(part, way), region) for part, way in _distributed(plain)])
            shown = self._term(plain, region)
            terms += [part if way > 0 else call("-", part) for part, way in signed_terms(shown) if part != ZERO]
        constant = sum(filter(None, map(rational_value, terms)), Fraction(0))
        termwise = _sum([*(t for t in terms if rational_value(t) is None), *[Number(constant)] * bool(constant)])
        whole = self._rephrased(simplest(termwise, region), region)
        return min(whole, termwise, key=lambda form: (is_raw(form), length(form)))

    def expanded(self, tree: Node) -> Node:
        meanings = {use: meaning for meaning, use in self._defined.items()}

        def put_in(part: Node) -> Node:
            return meanings.get(part) or (map_arguments(part, put_in) if isinstance(part, Call) else part)

        return put_in(tree)

    def _rephrased(self, tree: Node, region: Region) -> Node:
        if not isinstance(tree, Call) or tree.size > MAX_SIZE:
            return tree
        terms = [_with_sign(self._term(term, region), sign) for term, sign in signed_terms(tree)]
        return min(_sum(terms), self._term(tree, region), key=length) if terms[1:] else self._term(tree, region)

    def _term(self, tree: Node, region: Region) -> Node:
        """As a multiple of one of the claim's terms, if that is shorter."""
        forms = [_with_powers(tree, region)]
        if isinstance(tree, Call) and tree.size <= MAX_SIZE and any(map(_is_function, walk(tree))):
            for shown, meaning in self._terms:
                with suppress(*UNCLEAR):
                    rest = by_factors(call("/", resolve(tree, region), resolve(meaning, region)), region, resolved=True)
                    if not any(map(_is_function, walk(rest))) and _is_product(tree, rest, meaning, region):
                        forms.append(_with_powers(_times(rest, shown), region))
        return min(forms, key=length)


def _distributed(tree: Node) -> list[tuple[Node, int]]:
    """The terms of a sum, or of a constant multiple of one."""
    match tree:
        case Call("-", (positive,)):
            return [(term, -sign) for term, sign in _distributed(positive)]
        case Call("*", (Number() as factor, Call("+") as total)):
            return [(call("*", factor, term), sign) for term, sign in signed_terms(total)]
    return signed_terms(tree)


def _calls_of_definitions(statement: Statement) -> Iterator[tuple[Node, Node]]:
    for part in walk(statement.written.claim):
        name = part.head if isinstance(part, Call) else part.name if isinstance(part, Symbol) else ""
        if name in statement.scope.definitions or name == "E":
            with suppress(InputError):
                meaning = statement.expand(part, "number")
                yield from [(meaning, part)] if isinstance(meaning, Call) else []


def is_raw(tree: Node) -> bool:
    """Whether it still has the look of the rules of differentiation, as x*2 and x**1 do."""
    parts = [part for part in walk(tree) if isinstance(part, Call)]
    later = (factor for part in parts if part.head == "*" for factor in list(_factors(part, 1))[1:])
    has_unit = any(part.head == "**" and part.args[1] == ONE for part in parts)
    return has_unit or any(isinstance(base, Number) and power == ONE for base, power in later)


def _is_function(part: Node) -> bool:
    if not isinstance(part, Call) or not part.free:
        return False
    is_root = part.head in POWERS and not (isinstance(part.args[1], Number) and part.args[1].value.denominator == 1)
    return is_root or part.head.isalpha()


def _is_product(tree: Node, factor: Node, other: Node, region: Region) -> bool:
    """Raises Undecided if the factor may have no value."""
    return region.is_zero(resolve(difference(tree, call("*", factor, other)), region))


def _times(factor: Node, term: Node) -> Node:
    match factor, term:
        case Call("-", (positive,)), _:
            return call("-", _times(positive, term))
        case Number(value), _ if value < 0:
            return call("-", _times(Number(-value), term))
        case Number(value), Call("/", (top, bottom)) if value.denominator > 1:
            return call("/", _times(number(value.numerator), top), _times(number(value.denominator), bottom))
        case Number(value), _ if value.denominator > 1:
            return call("/", _times(number(value.numerator), term), number(value.denominator))
        case Call("/", (top, bottom)), _:
            return call("/", _times(top, term), bottom)
        case _, Call("/", (top, bottom)):
            return call("/", times(factor, top), bottom)
        case _, Call("*", (first, second)):
            return times(factor, first, second)
    return times(factor, term)


def _with_powers(tree: Node, region: Region) -> Node:
    """exp(p*log(a)) as a**p, and then a**p/a as a**(p - 1)."""
    if not isinstance(tree, Call) or tree.head in BINDERS:
        return tree
    logs = [part for part in dict.fromkeys(walk(tree)) if isinstance(part, Call) and part.head == "log"]
    if tree.head == "exp" and len(logs) == 1:
        exponent = tidy(call("/", tree.args[0], logs[0]), region)
        if logs[0] not in walk(exponent):
            return Call("**", (logs[0].args[0], exponent))
    shown = map_arguments(tree, lambda part: _with_powers(part, region))
    return _with_one_power(shown, region) if tree.head in ("*", "/") else shown


def _with_one_power(tree: Node, region: Region) -> Node:
    factors = list(_factors(tree, 1))
    for place, (base, exponent) in enumerate(factors):
        if not isinstance(exponent, Number):
            alike = [k for k, (other, _) in enumerate(factors) if k != place and _is_same(base, other, region)]
            if alike:
                total = tidy(call("+", exponent, *(factors[k][1] for k in alike)), region)
                rest = [factor for k, factor in enumerate(factors) if k != place and k not in alike]
                return _product([*rest, (base, total)])
    return tree


def _is_same(tree: Node, other: Node, region: Region) -> bool:
    with suppress(*UNCLEAR):
        return region.is_zero(difference(tree, other))
    return False


def _factors(tree: Node, sign: int) -> Iterator[tuple[Node, Node]]:
    match tree:
        case Call("*" | "/" as head, (left, right)):
            yield from _factors(left, sign)
            yield from _factors(right, sign if head == "*" else -sign)
        case Call(head, (base, exponent)) if head in POWERS:
            yield base, exponent if sign > 0 else call("-", exponent)
        case _:
            yield tree, number(sign)


def _product(factors: Iterable[tuple[Node, Node]]) -> Node:
    top, bottom = [], []
    for base, exponent in factors:
        if isinstance(exponent, Number) and exponent.value < 0:
            bottom.append(base if exponent.value == -1 else Call("**", (base, Number(-exponent.value))))
        else:
            top.append(base if exponent == ONE else Call("**", (base, exponent)))
    return call("/", times(*top), times(*bottom)) if bottom else times(*top)


def _with_sign(term: Node, sign: int) -> Node:
    if sign > 0:
        return term
    return without_minus(term) or call("-", term)


def _sum(terms: list[Node]) -> Node:
    return call("+", *terms) if terms else ZERO


def cleaned(tree: Node) -> Node:
    """With no 1 as a factor or an exponent, no 0 as a term, and no brackets that a sum or a product can do without."""
    return _flattened(map_arguments(tree, cleaned)) if isinstance(tree, Call) and tree.head not in BINDERS else tree


def _flattened(tree: Node) -> Node:
    match tree:
        case Call("*", factors) if ZERO in factors:
            return ZERO
        case Call("*", (left, right)) if without_minus(left) or without_minus(right):
            positive = _flattened(Call("*", (without_minus(left) or left, without_minus(right) or right)))
            return positive if without_minus(left) and without_minus(right) else _with_sign(positive, -1)
        case Call("*", (left, Call("*", (middle, right)))):
            return times(left, middle, right)
        case Call("*", (left, right)):
            return times(left, right)
        case Call("**", (base, exponent)) if exponent == ONE:
            return base
        case Call("+") | Call("-", (Call("+" | "-"),)):
            terms = [(term, sign) for term, sign in signed_terms(tree) if term != ZERO]
            return _sum([_with_sign(term, sign) for term, sign in terms])
    return tree


def with_squares_gathered(tree: Node) -> Node:
    """A sum of products as it is written, brackets and all, but with tidy coefficients and each square once."""
    groups: dict[object, tuple[Node, list[Node]]] = {}
    for place, (term, sign) in enumerate(summands(tree)):
        factors = list(_factors(term, 1))
        square = next((f for f in reversed(factors) if f[1] == number(2) and isinstance(f[0], Call)), None)
        rest = [factor for factor in factors if factor is not square]
        scale = reduce(lambda a, f: a * _value(f), filter(_is_number, rest), Fraction(sign))
        others = cleaned(_product(factor for factor in rest if not _is_number(factor)))
        shared, weight = (cleaned(_product([square])), others) if square else (others, ONE)
        groups.setdefault(square or place, (shared, []))[1].append(_times(Number(scale), weight))
    return _sum([_times(_sum(weights), shared) for shared, weights in groups.values()])


def summands(tree: Node) -> list[tuple[Node, int]]:
    """Each with its sign. A sum in brackets stays whole."""
    if isinstance(tree, Call) and tree.head == "-":
        return [(term, -sign) for term, sign in summands(tree.args[0])]
    terms = tree.args if isinstance(tree, Call) and tree.head == "+" else (tree,)
    return [(positive, -1) if (positive := without_minus(term)) else (term, 1) for term in terms]


def _is_number(factor: tuple[Node, Node]) -> bool:
    return isinstance(factor[0], Number) and bool(factor[0].value) and factor[1] in (ONE, number(-1))


def _value(factor: tuple[Node, Node]) -> Fraction:
    base, exponent = factor
    value = base.value if isinstance(base, Number) else Fraction(1)
    return value if exponent == ONE else 1 / value
