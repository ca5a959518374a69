"""A goal's hypotheses as facts, with what their being defined says, and with the squares that were written."""

from collections.abc import Iterator

from ...checker.interface.proofs import Goal, Region
from ...language.abstract.definedness import shown_by_value
from ...language.abstract.domains import SIMPLICES, domain, parts_of
from ...language.abstract.formulas import for_all
from ...language.abstract.membership import member
from ...language.abstract.shapes import at_member
from ...language.binding import substitute
from ...language.domains import Vectors
from ...language.heads import ALL, BINDERS, FINITE, INTEGRAL, MEAN, SUM_OF, TOTAL
from ...language.statement import Statement
from ...language.tree import ZERO, Call, Node, Number, Symbol, variables
from ..reals.drafts import attempt
from . import sums
from .algebra import Algebra, head_of, is_comparison, subterms
from .facts import Fact, Steps
from .place import Effort, Place


def facts_of(algebra: Algebra, statement: Statement, region: Region) -> Iterator[Fact]:
    for position, fact in enumerate(region.facts):
        with attempt():
            yield Fact(algebra.normal(fact), [position])
    for name in statement.simplices:
        own = statement.domains[name]
        assert isinstance(own, Vectors)
        yield Fact(
            algebra.normal(member(Symbol(name), domain(SIMPLICES, own.length), algebra.shapes)), [name, "domain"]
        )
    for name, formula in region.hypotheses.items():
        with attempt():
            yield Fact(algebra.normal(formula), name)
            if head_of(formula) != TOTAL:
                conditions = Fact(algebra.normal(shown_by_value(formula, algebra.shapes)), [name, "defined"])
                yield from (part for part in without_integrands(conditions) if _is_telling(algebra, part.formula))


def without_integrands(conditions: Fact) -> list[Fact]:
    """Its parts, but for those that say that an integrand has a value. Their instances are many, and of no use."""
    has_integral = any(term.head == INTEGRAL for term in subterms(conditions.formula))
    return [
        part
        for part in conditions.parts
        if not has_integral
        or not any(term.head == ALL and parts_of(term.args[1])[0] == "reals ()" for term in subterms(part.formula))
    ]


def _is_telling(algebra: Algebra, condition: Node) -> bool:
    """One about indices alone says nothing new."""
    while isinstance(condition, Call) and condition.head in (ALL, "implies"):
        condition = condition.args[0] if condition.head == ALL else condition.args[1]
    return head_of(condition) != "or" and not (
        is_comparison(condition) and algebra.is_scalar(condition) and head_of(condition) == ">="
    )


def squares_as_written(place: Place, goal: Goal) -> Iterator[Fact]:
    """The normal form expands a sum of squares, so it would not show that such a sum is not negative."""
    for formula in (goal.claim, *goal.region.hypotheses.values()):
        for loops, total in dict.fromkeys(_sums_of_squares(place.algebra, formula, ())):
            with attempt():
                claim: Node = Call(">=", (total, ZERO))
                for variable, source in reversed(loops):
                    claim = for_all(variable, source, claim) if variable.name in variables(claim) else claim
                if len(place.algebra.polynomial(total)) > 1 and (proof := _not_negative(place, claim)) is not None:
                    yield place.made({"rule": "state", "fact": place.algebra.normal(claim), "proof": proof}, claim)


Loops = tuple[tuple[Symbol, Node], ...]


def _sums_of_squares(algebra: Algebra, tree: Node, loops: Loops) -> Iterator[tuple[Loops, Call]]:
    if not isinstance(tree, Call) or tree.head == FINITE:
        return
    if tree.head not in BINDERS:
        for part in tree.args:
            yield from _sums_of_squares(algebra, part, loops)
        return
    if tree.head in (SUM_OF, MEAN) and _has_sign(tree.args[0]):
        yield tuple(loop for loop in loops if loop[0].name in variables(tree)), tree
    with attempt():
        variable, body = algebra.shapes.opened(tree)
        yield from _sums_of_squares(algebra, body, (*loops, (variable, algebra.shapes.carrier(tree.args[1]))))


def _has_sign(term: Node) -> bool:
    """Whether it may be a square, a weighted one, or a loss."""
    match term:
        case Call("**", (_, Number(value))):
            return value % 2 == 0
        case Call("*" | "/", parts):
            return any(map(_has_sign, parts))
        case Call("+", parts):
            return any(head_of(part) in ("softplus", "exp", "log") or _has_sign(part) for part in parts)
    return False


def _not_negative(place: Place, claim: Node) -> Steps | None:
    algebra = place.algebra
    assert isinstance(claim, Call)
    if claim.head == ALL:
        if (normal := algebra.normal(claim)).head != ALL:
            return None
        step, variable, inside = place.fixing(normal)
        proof = _not_negative(inside, at_member(claim, variable))
        return None if proof is None else [step | {"proof": proof}]
    total = claim.args[0]
    assert isinstance(total, Call)
    variable, body = algebra.shapes.opened(total)
    known = []
    if isinstance(body, Call) and body.head == "**" and isinstance(body.args[0], Call) and body.args[0].head == "norm":
        each = algebra.normal(for_all(variable, total.args[1], Call(">=", (body, ZERO))))
        step, own, inside = place.fixing(each)
        square = inside.law("square", u=algebra.term(substitute(body.args[0].args[0], {variable.name: own})))
        known = [
            place.made(
                {"rule": "state", "fact": each, "proof": [step | {"proof": [{"rule": "recall", "of": square}]}]}, each
            )
        ]
    fact = sums.termwise(
        place.having(known), total.head, algebra.function(total.args[1], algebra.term(body), variable), Effort.LIGHT
    )
    return None if fact is None else [{"rule": "recall", "of": fact}]
