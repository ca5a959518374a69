"""The rules for real numbers. Each checks its side conditions, and returns the goals that are left to prove."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...language.binding import substitute
from ...language.heads import RELATIONS
from ...language.printing import to_text
from ...language.tree import ZERO, Call, Node, Symbol, call, difference, is_whole, negation, number, variables
from ..arithmetic.intervals import Interval, enclose_operation
from ..arithmetic.taylor import ORDERS
from ..definedness import decide
from ..fields import Step, field, short_field
from ..goals import Goal, Subgoals, require_new
from ..outcomes import CertificateError
from ..region import BITS, MAX_FACTS, Region
from .boxes import Boxes
from .calculus import ENDLESS, Chord, Induction, Period, Segment

if TYPE_CHECKING:
    from ..theorems import ProofChecker

# The maps that the rule "increasing" applies to both sides.
INCREASING: dict[str, Callable[[Node], Node]] = {
    "exp": lambda side: call("exp", side),
    "log": lambda side: call("log", side),
    "square": lambda side: call("**", side, number(2)),
}


def positive(tree: Node, strict: bool) -> Call:
    return Call(">" if strict else ">=", (tree, ZERO))


def larger_first(inequality: Call) -> tuple[Node, Node]:
    if inequality.head in ("==", "!="):
        raise CertificateError("this rule proves inequalities only")
    left, right = inequality.args
    return (left, right) if inequality.head[0] == ">" else (right, left)


def _rewrite(checker: ProofChecker, step: Step, goal: Goal) -> Subgoals:
    fact, form = as_relation(goal.claim), checker.number(step, "as", goal.region)
    if not goal.region.is_zero(difference(difference(*fact.args), form)):
        raise CertificateError(f"{to_text(form)} is not the difference of the sides of {to_text(fact)}")
    if not signs_term_by_term(form, goal.region) <= RELATIONS[fact.head]:
        require(Call(fact.head, (form, ZERO)), goal.region)
    return {}


def _increasing(checker: ProofChecker, step: Step, goal: Goal) -> Subgoals:
    fact, name = as_relation(goal.claim), field(step, "function", str)
    larger, _ = larger_first(fact)
    if name not in INCREASING:
        raise CertificateError(f"the function must be one of {', '.join(INCREASING)}")
    if name == "square":
        require(positive(larger, strict=False), goal.region)
    require(Call(fact.head, tuple(map(INCREASING[name], fact.args))), goal.region)
    return {}


def _anchor(checker: ProofChecker, step: Step, goal: Goal) -> Subgoals:
    region, upward = goal.region, field(step, "upward", bool)
    name, is_endless = checker.variable(step, region), field(step, "at", str) == ("-oo" if upward else "oo")
    segment = Segment(
        *gap_of(goal),
        name=name,
        anchor=ENDLESS[step["at"]] if is_endless else checker.number(step, "at", region),
        upward=upward,
        far=_far(checker, step, region, name, upward),
        strict_slope=field(step, "strict_slope", bool, False),
        as_limit=is_endless or field(step, "limit", bool, False),
    )
    _require_free_of(name, segment.anchor)
    for condition in segment.side(segment.strict_slope):
        require(condition, region)
    return segment.premises(region)


def _far(checker: ProofChecker, step: Step, region: Region, name: str, upward: bool) -> tuple[Call, ...]:
    far = tuple(checker.relation(text, region) for text in short_field(step, "far", list, MAX_FACTS, []))
    for bound in far:
        if bound.args[0] != Symbol(name) or bound.head[0] != ("<" if upward else ">"):
            raise CertificateError(f"{to_text(bound)} does not bound {name} on the side away from the anchor")
        _require_free_of(name, bound.args[1])
        require(bound, region)
    return far


def _concave(checker: ProofChecker, step: Step, goal: Goal) -> Subgoals:
    region = goal.region
    ends = [checker.number(step, end, region) for end in ("low", "high")]
    chord = Chord(*gap_of(goal), checker.variable(step, region), *ends)
    _require_free_of(chord.name, *ends)
    for condition in chord.between(strict=False):
        require(condition, region)
    return chord.premises(region)


def _periodic(checker: ProofChecker, step: Step, goal: Goal) -> Subgoals:
    period = Period(*gap_of(goal), checker.variable(step, goal.region), checker.number(step, "period", goal.region))
    _require_free_of(period.name, period.length)
    require(positive(period.length, strict=True), goal.region)
    return period.premises(goal.region)


def _induction(checker: ProofChecker, step: Step, goal: Goal) -> Subgoals:
    region, upward = goal.region, field(step, "upward", bool, True)
    name, first = checker.variable(step, region), checker.number(step, "at", region)
    if name not in region.integers or not is_whole(first, region.integers):
        raise CertificateError("an induction is over an integer variable, from an integer")
    _require_free_of(name, first)
    require(Call(">=" if upward else "<=", (Symbol(name), first)), region)
    return Induction(*gap_of(goal), name, first, upward, _far(checker, step, region, name, upward)).premises(region)


def _boxes(checker: ProofChecker, step: Step, goal: Goal) -> Subgoals:
    listed = short_field(step, "variables", list, max(ORDERS))
    names = [checker.variable({"variable": name}, goal.region) for name in listed]
    Boxes(*gap_of(goal), names, goal.region).check(field(step, "cuts", str))
    return {}


def _cases(checker: ProofChecker, step: Step, goal: Goal) -> Subgoals:
    condition = checker.relation(field(step, "on", str), goal.region)
    return {"holds": goal.assuming(condition), "fails": goal.assuming(negation(condition))}


def _substitute(checker: ProofChecker, step: Step, goal: Goal) -> Subgoals:
    name, value = checker.variable(step, goal.region), checker.number(step, "value", goal.region)
    _require_free_of(name, value)
    require(Call("==", (Symbol(name), value)), goal.region)
    return {"proof": replace(goal, region=goal.region.setting(name, value))}


def _change(checker: ProofChecker, step: Step, goal: Goal) -> Subgoals:
    region, new = goal.region, field(step, "new", str)
    name, meaning = checker.variable(step, region), checker.number(step, "is", region)
    require_new(new, {*checker.declared, *checker.statement.scope.definitions}, goal)
    _require_free_of(new, Symbol(name), meaning)
    checker.declare(new)
    wider = region.forgetting(name)
    known: list[Call] = []
    for text in short_field(step, "known", list, MAX_FACTS):
        known.append(checker.relation(text, wider.assuming(*known)))
    value = checker.number(step, "value", wider.assuming(*known))
    _require_free_of(name, value, *known)
    return change_premises(goal, name, value, new, meaning, known)


REAL_RULES = {
    "rewrite": _rewrite,
    "increasing": _increasing,
    "anchor": _anchor,
    "concave": _concave,
    "periodic": _periodic,
    "induction": _induction,
    "boxes": _boxes,
    "cases": _cases,
    "change": _change,
    "substitute": _substitute,
}


def change_premises(goal: Goal, name: str, value: Node, new: str, meaning: Node, known: Sequence[Call]) -> Subgoals:
    """Each point of the region comes from a value of the new variable, at which the `known` facts hold."""
    fits = Call("and", (Call("==", (value, Symbol(name))), *known))
    changed = replace(goal.region, facts=(*known, *goal.region.facts)).setting(name, value)
    return {"inverse": Goal(goal.region, substitute(fits, {new: meaning})), "proof": replace(goal, region=changed)}


def gap_of(goal: Goal) -> tuple[Node, bool]:
    """The larger side of an inequality less the smaller, and whether it must be positive."""
    fact = as_relation(goal.claim)
    return difference(*larger_first(fact)), 0 not in RELATIONS[fact.head]


def signs_term_by_term(tree: Node, region: Region, heads: str = "+*") -> frozenset[int]:
    """Of a sum of products, from the signs of the factors alone."""
    if not (isinstance(tree, Call) and tree.head in tuple(heads)):
        return region.signs(tree)
    parts = [Interval.with_signs(signs_term_by_term(part, region, "*")) for part in tree.args]
    return enclose_operation(tree.head, parts, BITS).signs


def _require_free_of(name: str, *trees: Node) -> None:
    for tree in trees:
        if name in variables(tree):
            raise CertificateError(f"{to_text(tree)[:80]} depends on {name}")


def as_relation(formula: Node) -> Call:
    if not (isinstance(formula, Call) and formula.head in RELATIONS):
        raise CertificateError(f"{to_text(formula)} is not a single relation")
    return formula


def require(relation: Call, region: Region) -> None:
    if not decide(relation, region):
        raise CertificateError(f"{to_text(relation)} is false where the proof needs it")
