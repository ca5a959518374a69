"""The rules of proof. A proof is a list of steps, each of which adds a fact, after which the goal is evident."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...language.domains import Range
from ...language.parser import is_name
from ...language.printing import to_text
from ...language.statement import MAX_VARIABLES, Statement
from ...language.tree import (
    RELATIONS,
    ZERO,
    Call,
    Node,
    Symbol,
    call,
    difference,
    is_whole,
    negation,
    number,
    substitute,
    variables,
)
from ..arithmetic.intervals import Interval, enclose_operation
from ..arithmetic.taylor import ORDERS
from ..definedness import decide, resolve
from ..fields import field, short_field
from ..goals import Goal
from ..outcomes import CertificateError
from ..region import BITS, MAX_FACTS, Region
from ..work import spend
from .boxes import Boxes
from .calculus import ENDLESS, Chord, Induction, Period, Segment, Subgoals
from .lemmas import instance, own_goal, read_lemma

MAX_STEPS = 2_000

Step = dict[str, Any]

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


@dataclass(frozen=True)
class Applied:
    """A step that was accepted: the goal that it closes, and the proofs of its premises."""

    step: Step
    goal: Goal
    premises: dict[str, "Checked"]


@dataclass(frozen=True)
class Checked:
    """A proof that was accepted: its goal, its steps, and the goal that was evident after them."""

    goal: Goal
    steps: list[Applied]
    remainder: Goal | None


class ProofChecker:
    """Each rule checks its side conditions, and returns the premises that are left to prove."""

    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self._declared = statement.domains.keys()
        self._steps = 0

    def check(self, goal: Goal, steps: list[Step]) -> Checked:
        given = goal
        applied: list[Applied] = []
        for position, step in enumerate(steps, start=1):
            goal = goal.advanced()
            if goal.region.is_empty:
                break  # nothing is left to prove
            if field(step, "rule", str) in ("cases", "substitute", "change") and "fact" not in step:
                if position < len(steps):
                    raise CertificateError("a step follows the one that ends the proof")
                return Checked(given, [*applied, self._apply(step, goal)], None)
            fact = self._relation(field(step, "fact", str), goal.region)
            applied.append(self._apply(step, Goal(goal.region, fact)))
            goal = goal.assuming(fact)
        goal = goal.advanced()
        if not goal.is_evident():
            raise CertificateError(f"{to_text(goal.claim)} is false where the proof needs it")
        return Checked(given, applied, goal)

    def _apply(self, step: Step, goal: Goal) -> Applied:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise CertificateError(f"a proof has at most {MAX_STEPS:,} steps")
        if step["rule"] not in _RULES:
            raise CertificateError(f"there is no rule {step['rule'][:40]!r}")
        premises = _RULES[step["rule"]](self, step, goal).items()
        return Applied(step, goal, {part: self.check(left, field(step, part, list)) for part, left in premises})

    def _rewrite(self, step: Step, goal: Goal) -> Subgoals:
        fact, form = _as_relation(goal.claim), self._number(step, "as", goal.region)
        if not goal.region.is_zero(difference(difference(*fact.args), form)):
            raise CertificateError(f"{to_text(form)} is not the difference of the sides of {to_text(fact)}")
        if not signs_term_by_term(form, goal.region) <= RELATIONS[fact.head]:
            _require(Call(fact.head, (form, ZERO)), goal.region)
        return {}

    def _increasing(self, step: Step, goal: Goal) -> Subgoals:
        fact, name = _as_relation(goal.claim), field(step, "function", str)
        larger, _ = larger_first(fact)
        if name not in INCREASING:
            raise CertificateError(f"the function must be one of {', '.join(INCREASING)}")
        if name == "square":
            _require(positive(larger, strict=False), goal.region)
        _require(Call(fact.head, tuple(map(INCREASING[name], fact.args))), goal.region)
        return {}

    def _anchor(self, step: Step, goal: Goal) -> Subgoals:
        region, upward = goal.region, field(step, "upward", bool)
        name, is_endless = self._variable(step, region), field(step, "at", str) == ("-oo" if upward else "oo")
        segment = Segment(
            *_gap(goal),
            name=name,
            anchor=ENDLESS[step["at"]] if is_endless else self._number(step, "at", region),
            upward=upward,
            far=tuple(self._relation(text, region) for text in short_field(step, "far", list, MAX_FACTS, [])),
            strict_slope=field(step, "strict_slope", bool, False),
            as_limit=is_endless or field(step, "limit", bool, False),
        )
        for bound in segment.far:
            if bound.args[0] != Symbol(name) or bound.head[0] != ("<" if segment.upward else ">"):
                raise CertificateError(f"{to_text(bound)} does not bound {name} on the side away from the anchor")
        _require_free_of(name, segment.anchor, *(bound.args[1] for bound in segment.far))
        for condition in (*segment.side(segment.strict_slope), *segment.far):
            _require(condition, region)
        return segment.premises(region)

    def _concave(self, step: Step, goal: Goal) -> Subgoals:
        region = goal.region
        ends = [self._number(step, end, region) for end in ("low", "high")]
        chord = Chord(*_gap(goal), self._variable(step, region), *ends)
        _require_free_of(chord.name, *ends)
        for condition in chord.between(strict=False):
            _require(condition, region)
        return chord.premises(region)

    def _periodic(self, step: Step, goal: Goal) -> Subgoals:
        period = Period(*_gap(goal), self._variable(step, goal.region), self._number(step, "period", goal.region))
        _require_free_of(period.name, period.length)
        _require(positive(period.length, strict=True), goal.region)
        return period.premises(goal.region)

    def _induction(self, step: Step, goal: Goal) -> Subgoals:
        region = goal.region
        induction = Induction(*_gap(goal), self._variable(step, region), self._number(step, "at", region))
        if induction.name not in region.integers or not is_whole(induction.first, frozenset()):
            raise CertificateError("an induction is over an integer variable, from a constant integer")
        _require(Call(">=", (Symbol(induction.name), induction.first)), region)
        return induction.premises(region)

    def _boxes(self, step: Step, goal: Goal) -> Subgoals:
        listed = short_field(step, "variables", list, max(ORDERS))
        names = [self._variable({"variable": name}, goal.region) for name in listed]
        Boxes(*_gap(goal), names, goal.region).check(field(step, "cuts", str))
        return {}

    def _cases(self, step: Step, goal: Goal) -> Subgoals:
        condition = self._relation(field(step, "on", str), goal.region)
        return {"holds": goal.assuming(condition), "fails": goal.assuming(negation(condition))}

    def _substitute(self, step: Step, goal: Goal) -> Subgoals:
        name, value = self._variable(step, goal.region), self._number(step, "value", goal.region)
        _require_free_of(name, value)
        _require(Call("==", (Symbol(name), value)), goal.region)
        return {"proof": replace(goal, region=goal.region.setting(name, value))}

    def _change(self, step: Step, goal: Goal) -> Subgoals:
        region, new = goal.region, field(step, "new", str)
        name, meaning = self._variable(step, region), self._number(step, "is", region)
        if new in self._declared or new in region.values or new in region.integers or not is_name(new):
            raise CertificateError(f"{new[:40]!r} is not a new variable")
        _require_free_of(new, Symbol(name), meaning, goal.claim, *goal.guards, *region.facts, *region.values.values())
        self._statement = replace(self._statement, domains={**self._statement.domains, new: Range()})
        wider = region.forgetting(name)
        known: list[Call] = []
        for text in short_field(step, "known", list, MAX_FACTS):
            known.append(self._relation(text, wider.assuming(*known)))
        value = self._number(step, "value", wider.assuming(*known))
        _require_free_of(name, value, *known)
        return change_premises(goal, name, value, new, meaning, known)

    def _lemma(self, step: Step, goal: Goal) -> Subgoals:
        lemma, at = read_lemma(field(step, "statement", dict)), short_field(step, "at", dict, MAX_VARIABLES)
        _spend_on(lemma.claim, *lemma.guards)
        conditions, claim = instance(lemma, {name: self._number(at, name, goal.region) for name in at}, goal.region)
        inner = ProofChecker(lemma)
        inner._steps = self._steps
        inner.check(own_goal(lemma), field(step, "proof", list))
        self._steps = inner._steps
        return {"applies": conditions, "follows": replace(goal, guards=(claim,))}

    def _variable(self, step: Step, region: Region) -> str:
        name = field(step, "variable", str)
        if not isinstance(self._statement.domains.get(name), Range) or name in region.values:
            raise CertificateError(f"{name[:40]!r} is not a real variable here")
        return name

    def _number(self, step: Step, name: str, region: Region) -> Node:
        return self._resolved(field(step, name, str), "number", region)

    def _relation(self, text: object, region: Region) -> Call:
        if not isinstance(text, str):
            raise CertificateError("a relation must be text")
        return _as_relation(self._resolved(text, "formula", region))

    def _resolved(self, text: str, sort: str, region: Region) -> Node:
        tree = self._statement.read(text, sort)
        _spend_on(tree)
        return resolve(tree, region)


_RULES = {
    "rewrite": ProofChecker._rewrite,
    "increasing": ProofChecker._increasing,
    "anchor": ProofChecker._anchor,
    "concave": ProofChecker._concave,
    "periodic": ProofChecker._periodic,
    "induction": ProofChecker._induction,
    "boxes": ProofChecker._boxes,
    "cases": ProofChecker._cases,
    "change": ProofChecker._change,
    "lemma": ProofChecker._lemma,
    "substitute": ProofChecker._substitute,
}


def change_premises(goal: Goal, name: str, value: Node, new: str, meaning: Node, known: Sequence[Call]) -> Subgoals:
    """Each point of the region comes from a value of the new variable, at which the `known` facts hold."""
    fits = Call("and", (Call("==", (value, Symbol(name))), *known))
    changed = replace(goal.region, facts=(*known, *goal.region.facts)).setting(name, value)
    return {"inverse": Goal(goal.region, substitute(fits, {new: meaning})), "proof": replace(goal, region=changed)}


def _gap(goal: Goal) -> tuple[Node, bool]:
    """The larger side of an inequality less the smaller, and whether it must be positive."""
    fact = _as_relation(goal.claim)
    return difference(*larger_first(fact)), 0 not in RELATIONS[fact.head]


def signs_term_by_term(tree: Node, region: Region, heads: str = "+*") -> frozenset[int]:
    """Of a sum of products, from the signs of the factors alone."""
    if not (isinstance(tree, Call) and tree.head in tuple(heads)):
        return region.signs(tree)
    parts = [Interval.with_signs(signs_term_by_term(part, region, "*")) for part in tree.args]
    return enclose_operation(tree.head, parts, BITS).signs


def _spend_on(*trees: Node) -> None:
    """With definitions put in, a short text can take long to read."""
    spend(sum(tree.size for tree in trees if isinstance(tree, Call)))


def _require_free_of(name: str, *trees: Node) -> None:
    for tree in trees:
        if name in variables(tree):
            raise CertificateError(f"{to_text(tree)[:80]} depends on {name}")


def _as_relation(formula: Node) -> Call:
    if not (isinstance(formula, Call) and formula.head in RELATIONS):
        raise CertificateError(f"{to_text(formula)} is not a single relation")
    return formula


def _require(relation: Call, region: Region) -> None:
    if not decide(relation, region):
        raise CertificateError(f"{to_text(relation)} is false where the proof needs it")
