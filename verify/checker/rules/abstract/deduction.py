"""Natural deduction in the total reading, and the way into it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ....language.abstract.definedness import has_value
from ....language.abstract.domains import ORIGIN, SPACE
from ....language.abstract.formulas import FALSE, both, disjuncts, either
from ....language.abstract.membership import member
from ....language.abstract.shapes import at_member
from ....language.formulas import TRUE, conjuncts
from ....language.heads import ALL, ANY
from ....language.printing import to_text
from ....language.statement import MAX_VARIABLES
from ....language.tree import ZERO, Call, Node
from ...fields import Step, field, short_field
from ...goals import Goal, Reduction
from ...outcomes import CertificateError
from .context import Context, instance_conditions, total
from .formulas import Normaliser
from .laws import law_at
from .metrics import metric_law

if TYPE_CHECKING:
    from ...theorems import ProofChecker


def headed(formula: Node, *heads: str) -> Call:
    if not (isinstance(formula, Call) and formula.head in heads):
        raise CertificateError(f"the rule does not apply to {to_text(formula)[:80]}")
    return formula


def enter(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    """A formula is defined and true if, in the total reading, its conditions and itself are true."""
    if goal.guards:
        raise CertificateError("an assumption is left to read")
    context = Context(checker, step, goal)
    defined = context.normal.formula(has_value(goal.claim, context.shapes))
    claim = context.knowing(defined, context.subgoal(goal.claim))
    return Reduction({"defined": context.subgoal(defined), "proof": claim})


def fix(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    context = Context(checker, step, goal)
    claim = headed(context.claim, ALL)
    variable, statement, wider = context.new_variable(context.shapes.member(claim.args[1]))
    body = replace(wider, claim=total(context.normal.formula(at_member(claim, variable))))
    return Reduction(
        {"proof": context.knowing(member(variable, claim.args[1], context.shapes), body)}, statement=statement
    )


def suppose(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    context = Context(checker, step, goal)
    premise, conclusion = headed(context.claim, "implies").args
    return Reduction({"proof": context.knowing(premise, context.subgoal(conclusion))})


def parts_of_claim(claim: Call, normal: Normaliser) -> list[Node]:
    """An equation is two inequalities."""
    if claim.head == "==":
        return [normal.formula(Call(head, claim.args)) for head in (">=", "<=")]
    return conjuncts(claim)


def parts(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    context = Context(checker, step, goal)
    listed = parts_of_claim(headed(context.claim, "and", "=="), context.normal)
    return Reduction({str(place): context.subgoal(part) for place, part in enumerate(listed)})


def alternatives(claim: Call, normal: Normaliser) -> list[Node]:
    if claim.head == "!=":
        return [normal.formula(Call(head, claim.args)) for head in (">", "<")]
    return disjuncts(claim)


def choose(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    """One alternative is proved, where the others are false."""
    context, place = Context(checker, step, goal), field(step, "part", int)
    listed = alternatives(headed(context.claim, "or", "!="), context.normal)
    if not 0 <= place < len(listed):
        raise CertificateError("the claim has no such alternative")
    chosen = listed.pop(place)
    return Reduction({"proof": context.knowing(context.normal.opposite(either(*listed)), context.subgoal(chosen))})


def by_cases(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    context = Context(checker, step, goal)
    condition = context.formula("on")
    cases = {"holds": condition, "fails": context.normal.opposite(condition)}
    return Reduction({part: context.knowing(case) for part, case in cases.items()}, detail=condition)


def _value(context: Context, step: Step, loop: Call) -> Node:
    """For the loop's variable. The zero vector is written as 0."""
    value = context.read(step.get("value"))
    return ORIGIN if value == ZERO and context.shapes.member(loop.args[1]) == SPACE else value


def witness(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    context = Context(checker, step, goal)
    value = _value(context, step, claim := headed(context.claim, ANY))
    needed = both(instance_conditions(value, claim.args[1], context.shapes), at_member(claim, value))
    return Reduction({"proof": context.subgoal(needed)}, detail=value)


def recall(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    """The claim is the hypothesis, or the hypothesis is false."""
    context = Context(checker, step, goal)
    claim, source = context.equated([context.claim, context.source(step["of"]) if "of" in step else TRUE])
    if claim not in (TRUE, source) and source != FALSE:
        raise CertificateError(f"{to_text(claim)[:80]} is not what the hypothesis says")
    return Reduction({})


def state(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    context = Context(checker, step, goal)
    fact = context.formula("fact")
    return Reduction({"proof": context.subgoal(fact)}, context.knowing(fact), detail=fact)


def _given(context: Context, step: Step, premise: Node, conclusion: Node, detail: object = None) -> Reduction:
    """With a proof of the premise, the conclusion is known. With none, the implication is."""
    if "given" not in step:
        return Reduction({}, context.knowing(Call("implies", (premise, conclusion))), detail=detail)
    return Reduction({"given": context.subgoal(premise)}, context.knowing(conclusion), detail=detail)


def instantiate(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    context = Context(checker, step, goal)
    value = _value(context, step, known := headed(context.source(step.get("of")), ALL))
    return _given(context, step, instance_conditions(value, known.args[1], context.shapes), at_member(known, value))


def premise_and_conclusion(known: Call, place: int, normal: Normaliser) -> tuple[Node, Node]:
    """One alternative of a disjunction holds if the others are false."""
    if known.head == "implies":
        return known.args[0], known.args[1]
    listed = alternatives(known, normal)
    if not 0 <= place < len(listed):
        raise CertificateError("the hypothesis has no such alternative")
    chosen = listed.pop(place)
    return normal.opposite(either(*listed)), chosen


def detach(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    context = Context(checker, step, goal)
    known = headed(context.source(step.get("of")), "implies", "or", "!=")
    return _given(context, step, *premise_and_conclusion(known, field(step, "part", int, 0), context.normal))


def law(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    context, name = Context(checker, step, goal), field(step, "law", str)
    values = {key: context.read(text) for key, text in short_field(step, "at", dict, MAX_VARIABLES).items()}
    return _given(context, step, *(metric_law if name == "metric" else law_at)(name, values, context.shapes), values)


def obtain(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    """The rest of the proof has a new variable, for a member that the hypothesis says there is."""
    context, reference = Context(checker, step, goal), step.get("of")
    written = goal.region.hypotheses.get(reference) if isinstance(reference, str) else None
    known = written if isinstance(written, Call) and written.head == ANY else headed(context.source(reference), ANY)
    variable, statement, wider = context.new_variable(context.shapes.member(known.args[1]))
    fact = both(member(variable, known.args[1], context.shapes), at_member(known, variable))
    return Reduction({}, context.knowing(fact, wider), widened=statement)
