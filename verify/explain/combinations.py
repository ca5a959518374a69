"""How the last step of a deduction adds up its sources: which of them it needs, and with what weights."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ..checker.interface.abstract import Context, polynomials
from ..checker.interface.proofs import Inference, Theorem
from ..derived.checking import checker_for
from ..language.formulas import times
from ..language.heads import ENTRY, RELATIONS, SAME
from ..language.parser import parse
from ..language.printing import without_minus
from ..language.tree import ONE, ZERO, Call, Node, Number, call, walk
from ..numeric.gaps import relation_gap
from ..search.reals.drafts import attempt
from .arguments import ASSUMED, Fact, Phrase, as_call
from .phrasing import summands
from .tidying import tidied
from .unknowns import RealLink


def name_of(reference: object) -> str:
    return str(reference[0] if isinstance(reference, list) else reference)


def sources_of(step: dict[str, Any]) -> list[Any]:
    entries = [*([step["of"]] if "of" in step else []), *step.get("from", ()), *step.get("equations", ())]
    return [entry.get("of", entry.get("by")) if isinstance(entry, dict) else entry for entry in entries]


def needed_sources(inference: Inference) -> list[Any]:
    """The sources of an `unknowns` step, less those that its proof can do without."""
    proof, sources = inference.premises["proof"], sources_of(inference.step)
    kept, steps = dict(enumerate(proof.goal.guards)), [step.step for step in proof.steps]
    for place in reversed(range(len(kept))):
        if not name_of(sources[place]).isdigit():
            with attempt():
                fewer = {other: guard for other, guard in kept.items() if other != place}
                checker_for(proof.statement).check(replace(proof.goal, guards=tuple(fewer.values())), steps)
                kept = fewer
    return [source for place, source in enumerate(sources) if place in kept or place >= len(proof.goal.guards)]


def without_renamings(facts: list[Fact], equations: int, goal: Node) -> list[Fact]:
    """The last are equations. One that only puts new terms in the place of an entry adds nothing to the argument."""

    def entries(tree: Node) -> set[Node]:
        return {part for part in walk(tree) if isinstance(part, Call) and part.head == ENTRY}

    kept = list(facts)
    for fact in facts[len(facts) - equations :]:
        left, right = as_call(fact.formula).args if as_call(fact.formula).head in ("==", SAME) else (ZERO, ZERO)
        others = entries(goal).union(*(entries(other.formula) for other in facts if other is not fact))
        if fact.source == ASSUMED and left in others and entries(right) and not entries(right) & others:
            kept.remove(fact)
    return kept


def only_adds(proof: Theorem) -> bool:
    """Whether it only adds up its sources, with weights whose signs it shows first."""
    rules = [step.step["rule"] for step in proof.steps]
    return set(rules[:-1]) <= {"have"} and rules[-1:] in ([], ["rewrite"])


def scale_between(context: Context, formula: Node, other: Node) -> Fraction | None:
    """What the other relation's gap is multiplied by to give the first one's."""
    if not all(isinstance(each, Call) and each.head in RELATIONS for each in (formula, other)):
        return None
    own, theirs = (context.normal.polynomial(relation_gap(as_call(each))) for each in (formula, other))
    scale = next((own[monomial] / theirs[monomial] for monomial in own if monomial in theirs), None)
    return scale if scale and polynomials.scaled(theirs, scale) == own else None


def weights_of(inference: Inference, context: Context, goal: Node, facts: Sequence[Fact]) -> list[Node]:
    """With which the facts, as they are shown, add up to the goal. Empty if the step does more than add them."""
    step, weights = inference.step, dict[Node, Node]()
    if "equations" in step or any(as_call(fact.formula).head not in ("<", "<=", ">", ">=") for fact in facts):
        return []
    if step["rule"] == "combine":
        weights = {
            source: parse(str(e.get("weight", 1))) for source, e in zip(inference.detail, step["from"], strict=True)
        }
    elif step["rule"] == "unknowns" and (link := RealLink(inference.premises["proof"], inference.detail)).theorem.steps:
        for term, sign in summands(parse(link.theorem.steps[-1].step["as"])):
            if isinstance(term, Call) and term.head == "*" and sign > 0:
                weights[Call(">=", (link.shown(term.args[1]), ZERO))] = link.shown(term.args[0])
    whole, found = scale_between(context, goal, context.claim), []
    for fact in facts:
        scales = ((scale_between(context, source, fact.formula), weight) for source, weight in weights.items())
        own = [_unsigned(tidied(times(scale * whole, weight))) for scale, weight in scales if scale and whole]
        if len(own) != 1:
            return []
        found += own
    return found


def _unsigned(weight: Node) -> Node:
    """-1/(a - b) as 1/(b - a): a weight is not negative, and should not look it."""
    positive = without_minus(weight)
    return (positive and _with_a_difference_turned(positive)) or weight


def _with_a_difference_turned(product: Node) -> Node | None:
    match product:
        case Call("+") if any(sign < 0 for _, sign in summands(product)):
            return tidied(call("-", product))
        case Call("*" | "/" as head, factors):
            for place, factor in enumerate(factors):
                if turned := _with_a_difference_turned(factor):
                    return Call(head, (*factors[:place], turned, *factors[place + 1 :]))
    return None


def scaling(weight: Node) -> Phrase:
    match weight:
        case Call("/", (top, bottom)) if top == ONE:
            return "Dividing by ", bottom
        case Number(value) if value.numerator == 1:
            return "Dividing by ", Number(1 / value)
    return "Multiplying by ", weight
