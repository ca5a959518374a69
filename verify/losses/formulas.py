"""Formulas as statement text, which is how they travel between the proposals, the checker and the pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from numbers import Real

from ..language.binding import substitute
from ..language.domains import Range, parse_domain
from ..language.errors import InputError
from ..language.heads import RELATIONS
from ..language.parser import parse
from ..language.printing import to_text
from ..language.statement import located, read_statement
from ..language.tree import Call, Node, Number, Symbol, call, difference, rational_value, variables
from ..notation.reader.translation import plain_formula
from ..numeric.balls import NoEstimate
from ..numeric.estimates import Estimates


@dataclass(frozen=True)
class Piece:
    """A formula that holds while its variable is between `low` and `high`."""

    low: str
    high: str
    formula: str
    has_high: bool = field(
        default=True, kw_only=True
    )  # whether it holds at `high` too, and the next does not start there

    @property
    def inside(self) -> str:
        return f"({self.low}, {self.high})"


def joined(pieces: Sequence[Piece], variable: str) -> str:
    """One conditional formula."""
    earlier = "".join(f"({p.formula}) if {variable} {'<=' if p.has_high else '<'} {p.high} else " for p in pieces[:-1])
    return to_text(parse(f"{earlier}({pieces[-1].formula})"))


def only_where(*cases: tuple[str, str]) -> str:
    """Each formula under its condition, and no value elsewhere."""
    return to_text(parse("".join(f"({formula}) if {condition} else " for formula, condition in cases) + "0/0"))


def between(low: str, variable: str, high: str, has_low: bool = True, has_high: bool = True) -> str:
    return f"{low} {'<=' if has_low else '<'} {variable} {'<=' if has_high else '<'} {high}"


def substituted(formula: str, /, **values: object) -> str:
    """With these values in place of its variables."""
    return to_text(substitute(parse(formula), {name: parse(str(value)) for name, value in values.items()}))


def filled(formula: str, /, **values: object) -> str:
    """Likewise, and worked out if that gives a fraction."""
    text = substituted(formula, **values)
    exact = rational_value(parse(text))
    return text if exact is None else str(exact)


def mirrored(formula: str) -> str:
    """At -u, with no doubled minus sign."""

    def flipped(node: Node) -> Node:
        match node:
            case Call("-", (operand,)) if _is_multiple_of_u(operand):
                return operand
            case Call("**", (base, Number(power))) if _is_multiple_of_u(base) and power % 2 == 0:
                return node
            case _ if _is_multiple_of_u(node):
                return call("-", node)
        return Call(node.head, tuple(map(flipped, node.args))) if isinstance(node, Call) else node

    return to_text(flipped(parse(formula)))


def _is_multiple_of_u(node: Node) -> bool:
    match node:
        case Call("*", (factor, rest)) | Call("/", (rest, factor)):
            return "u" not in variables(factor) and _is_multiple_of_u(rest)
    return isinstance(node, Symbol) and node.name == "u"


def within(formula: str, interval: str) -> str:
    """More clauses for a claim: that the formula is in the interval. A true one about fractions goes unsaid."""
    domain = parse_domain(interval)
    bounds = domain.constraints("x") if isinstance(domain, Range) else []
    clauses = (Call(bound.head, (parse(formula), bound.args[1])) for bound in bounds if isinstance(bound, Call))
    return "".join(f" and {to_text(clause)}" for clause in clauses if not _holds_exactly(clause))


def _holds_exactly(relation: Call) -> bool:
    gap = rational_value(difference(*relation.args))
    return gap is not None and (gap > 0) - (gap < 0) in RELATIONS[relation.head]


def expanded(formula: str, where: Mapping[str, str] | None = None) -> Node:
    return _expanded(formula, tuple((where or {}).items()))


@lru_cache(maxsize=256)
def _expanded(formula: str, where: tuple[tuple[str, str], ...]) -> Node:
    return read_statement("0 == 0", where=dict(where)).scope.expand(parse(formula), "number")


def estimates(point: Mapping[str, object]) -> Estimates:
    return Estimates({name: expanded(str(value)) for name, value in point.items()})


def estimate(formula: str, point: Mapping[str, object], where: Mapping[str, str] | None = None) -> Fraction:
    return estimates(point).fraction(expanded(formula, where))


def read_formula(what: str, given: object, vars: Mapping[str, str] | None = None) -> str:
    """A user's formula or number, as the printer writes it. Unless it is among `vars`, e is Euler's number."""
    if isinstance(given, bool) or not isinstance(given, str | Real):
        raise InputError(f"{what} must be given as text, not as {type(given).__name__}")
    with located(what):
        tree = parse(plain_formula(str(given), vars)[0])
        return to_text(tree if "e" in (vars or {}) else _with_euler(tree))


def _with_euler(tree: Node) -> Node:
    if "e" not in variables(tree):
        return tree
    if not isinstance(tree, Call):
        return Symbol("E")
    parts = tuple(map(_with_euler, tree.args))
    return Call("exp", parts[1:]) if tree.head == "**" and tree.args[0] == Symbol("e") else Call(tree.head, parts)


def read_constant(what: str, given: object) -> str:
    formula = read_formula(what, given)
    with located(what):
        if variables(expanded(formula)):
            raise InputError(f"{formula} is not a constant")
        try:
            estimate(formula, {})
        except NoEstimate:
            raise InputError(f"{formula} has no value") from None
    return formula


def is_kink(node: Node) -> bool:
    """Whether this operation chooses between formulas."""
    return isinstance(node, Call) and node.head in ("if", "abs", "min", "max", "sign", "xlogy")
