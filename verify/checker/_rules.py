"""The rules of proof. A proof is a list of steps, each of which adds a fact, after which the goal is evident."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ..language._domains import Range
from ..language._printing import to_text
from ..language._statement import Statement
from ..language._tree import (
    RELATIONS,
    ZERO,
    Call,
    Node,
    Symbol,
    call,
    difference,
    negation,
    number,
    substitute,
    variables,
)
from ._derivative import derivative
from ._fields import field
from ._goals import Goal
from ._outcomes import CertificateError
from ._region import Region
from ._resolve import decide, resolve

MAX_STEPS = 2_000

Step = dict[str, Any]
Premises = dict[str, Goal]

# The maps that the rule "increasing" applies to both sides.
INCREASING: dict[str, Callable[[Node], Node]] = {
    "exp": lambda side: call("exp", side),
    "log": lambda side: call("log", side),
    "square": lambda side: call("**", side, number(2)),
}


@dataclass(frozen=True)
class Segment:
    """The rule "anchor": `gap` is not negative at the anchor, and does not fall as the variable leaves it."""

    gap: Node
    strict: bool
    name: str
    anchor: Node
    upward: bool
    far: tuple[Call, ...]  # bounds on the variable, on the side away from the anchor
    strict_slope: bool

    def side(self, strict: bool) -> Call:
        return Call((">" if self.upward else "<") + ("" if strict else "="), (Symbol(self.name), self.anchor))

    def premises(self, region: Region) -> Premises:
        # Other facts about the variable hold at the point, but perhaps not on the way to it.
        free = region.forgetting(self.name)
        inside = (Call(bound.head[0], bound.args) for bound in self.far)
        slope = derivative(self.gap, self.name)
        start = substitute(self.gap, {self.name: self.anchor})
        return {
            "start": Goal(region, positive(start, self.strict and not self.strict_slope)),
            "defined": Goal(free.assuming(self.side(False), *self.far), Call("==", (call("*", ZERO, self.gap), ZERO))),
            "slope": Goal(
                free.assuming(self.side(True), *inside),
                positive(slope if self.upward else call("-", slope), self.strict_slope),
            ),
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
        self._steps = 0

    def check(self, goal: Goal, steps: list[Step]) -> Checked:
        given = goal
        applied: list[Applied] = []
        for position, step in enumerate(steps, start=1):
            goal = goal.advanced()
            if goal.region.is_empty:
                raise CertificateError("a step follows a contradiction, which ends the proof")
            if field(step, "rule", str) in ("cases", "substitute") and "fact" not in step:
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

    def _rewrite(self, step: Step, goal: Goal) -> Premises:
        fact, form = _as_relation(goal.claim), self._number(step, "as", goal.region)
        if not goal.region.is_zero(difference(difference(*fact.args), form)):
            raise CertificateError(f"{to_text(form)} is not the difference of the sides of {to_text(fact)}")
        _require(Call(fact.head, (form, ZERO)), goal.region)
        return {}

    def _increasing(self, step: Step, goal: Goal) -> Premises:
        fact, name = _as_relation(goal.claim), field(step, "function", str)
        larger, _ = larger_first(fact)
        if name not in INCREASING:
            raise CertificateError(f"the function must be one of {', '.join(INCREASING)}")
        if name == "square":
            _require(positive(larger, strict=False), goal.region)
        _require(Call(fact.head, tuple(map(INCREASING[name], fact.args))), goal.region)
        return {}

    def _anchor(self, step: Step, goal: Goal) -> Premises:
        fact, region = _as_relation(goal.claim), goal.region
        name = self._variable(step, region)
        segment = Segment(
            gap=difference(*larger_first(fact)),
            strict=0 not in RELATIONS[fact.head],
            name=name,
            anchor=self._number(step, "at", region),
            upward=field(step, "upward", bool),
            far=tuple(self._relation(text, region) for text in field(step, "far", list, [])),
            strict_slope=field(step, "strict_slope", bool, False),
        )
        for bound in segment.far:
            if bound.args[0] != Symbol(name) or bound.head[0] != ("<" if segment.upward else ">"):
                raise CertificateError(f"{to_text(bound)} does not bound {name} on the side away from the anchor")
        if any(name in variables(end) for end in (segment.anchor, *(bound.args[1] for bound in segment.far))):
            raise CertificateError(f"an end of the segment depends on {name}")
        for condition in (segment.side(segment.strict_slope), *segment.far):
            _require(condition, region)
        return segment.premises(region)

    def _cases(self, step: Step, goal: Goal) -> Premises:
        condition = self._relation(field(step, "on", str), goal.region)
        return {"holds": goal.assuming(condition), "fails": goal.assuming(negation(condition))}

    def _substitute(self, step: Step, goal: Goal) -> Premises:
        name, value = self._variable(step, goal.region), self._number(step, "value", goal.region)
        if name in variables(value):
            raise CertificateError(f"the value of {name} depends on {name}")
        _require(Call("==", (Symbol(name), value)), goal.region)
        return {"proof": replace(goal, region=goal.region.setting(name, value))}

    def _variable(self, step: Step, region: Region) -> str:
        name = field(step, "variable", str)
        if not isinstance(self._statement.domains.get(name), Range) or name in region.values:
            raise CertificateError(f"{name[:40]!r} is not a real variable here")
        return name

    def _number(self, step: Step, name: str, region: Region) -> Node:
        return resolve(self._statement.read(field(step, name, str), "number"), region)

    def _relation(self, text: object, region: Region) -> Call:
        if not isinstance(text, str):
            raise CertificateError("a relation must be text")
        return _as_relation(resolve(self._statement.read(text, "formula"), region))


_RULES = {
    "rewrite": ProofChecker._rewrite,
    "increasing": ProofChecker._increasing,
    "anchor": ProofChecker._anchor,
    "cases": ProofChecker._cases,
    "substitute": ProofChecker._substitute,
}


def _as_relation(formula: Node) -> Call:
    if not (isinstance(formula, Call) and formula.head in RELATIONS):
        raise CertificateError(f"{to_text(formula)} is not a single relation")
    return formula


def _require(relation: Call, region: Region) -> None:
    if not decide(relation, region):
        raise CertificateError(f"{to_text(relation)} is false where the proof needs it")
