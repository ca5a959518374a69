"""A proof in words. It follows the checker's own pass over the certificate, so it shows what was checked."""

from collections.abc import Iterator
from contextlib import suppress

from ..checker._certificate import Certificate, goal_of, statement_of
from ..checker._derivative import derivative
from ..checker._goals import Goal
from ..checker._outcomes import Undecided
from ..checker._points import with_metrics
from ..checker._region import Region
from ..checker._resolve import decide, resolve
from ..checker._rules import INCREASING, Applied, Checked, ProofChecker, larger_first
from ..language._errors import TooLarge
from ..language._parser import parse
from ..language._tree import ZERO, Call, Node, Symbol, difference, negation, relations, variables
from ..search._algebra import length
from ._blocks import Block, Equal, Line, Part
from ._metrics import worked_metrics
from ._values import by_factors, evaluated, simplest

_BY_FUNCTION = {
    "exp": ", since the gap between the exponentials of its sides is ",
    "log": ", since the gap between the logarithms of its sides is ",
    "square": ", since its larger side is not negative, and the gap between the squares is ",
}


def worked_proof(certificate: Certificate) -> Iterator[Block]:
    statement, evidence = statement_of(certificate), certificate.get("metrics", [])
    yield from worked_metrics(evidence, {})
    checked = ProofChecker(statement).check(goal_of(statement, with_metrics(evidence)), certificate["proof"])
    yield from _proof(checked, 0)


def _proof(proof: Checked, depth: int, named: Node | None = None) -> Iterator[Line]:
    """`named` is a fact that the line above has stated already."""
    for applied in proof.steps:
        yield from _step(applied, depth, is_named=applied.goal.claim == named)
    if proof.remainder:
        yield from _evident(proof.remainder, depth, [applied.goal.claim for applied in proof.steps])


def _step(applied: Applied, depth: int, is_named: bool) -> Iterator[Line]:
    step, region, premises = applied.step, applied.goal.region, applied.premises
    fact = _shown(applied.goal.claim, region)
    if step["rule"] == "rewrite":
        yield Line((fact, ", since its sides differ by ", parse(step["as"]), "."), depth)
    elif step["rule"] == "increasing" and isinstance(applied.goal.claim, Call):
        image = Call(
            applied.goal.claim.head, tuple(map(INCREASING[step["function"]], applied.goal.claim.args))
        )
        yield Line(
            (applied.goal.claim, _BY_FUNCTION[step["function"]], _signed_gap(image, region), "."), depth
        )
    elif step["rule"] == "anchor":
        yield from _anchor(applied, ("The gap",) if is_named else (fact, ", since the gap"), depth)
    else:
        if "fact" in step and not is_named:
            yield Line(("To show ", fact, ":"), depth)
            depth += 1
        if step["rule"] == "cases":
            yield from _cases(applied, depth)
        else:
            yield Line(
                ("Here ", Equal((Symbol(step["variable"]), parse(step["value"]))), "; put that in."), depth
            )
            yield from _proof(premises["proof"], depth, applied.goal.claim)


def _cases(applied: Applied, depth: int) -> Iterator[Line]:
    condition = relations(parse(applied.step["on"]))[0]
    branches = {condition: applied.premises["holds"], negation(condition): applied.premises["fails"]}
    possible = {case: proof for case, proof in branches.items() if not _is_impossible(proof)}
    for case, proof in possible.items():
        if len(possible) == 1:
            yield Line(("What is known gives ", case, "."), depth)
        else:
            yield Line(("Case ", case, ":"), depth)
        yield from _proof(proof, depth + len(possible) - 1, applied.goal.claim)
    if not possible:
        yield Line(("Both ", condition, " and its opposite contradict what is known."), depth)


def _is_impossible(proof: Checked) -> bool:
    return not proof.steps and proof.remainder is not None and proof.remainder.region.is_empty


def _anchor(applied: Applied, subject: tuple[Part, ...], depth: int) -> Iterator[Line]:
    step, premises = applied.step, applied.premises
    variable, anchor = Symbol(step["variable"]), parse(step["at"])
    motion = "rises from " if step["upward"] else "falls from "
    change = "grows" if step.get("strict_slope") else "does not shrink"
    yield Line((*subject, f" {change} as ", variable, f" {motion}", anchor, ":"), depth)
    gap = _gap(applied.goal.claim)
    start, slope = premises["start"], premises["slope"]
    at_start = relations(start.goal.claim)[0]
    value = simplest(at_start.args[0], start.goal.region)
    shown = value if value == ZERO else Call(at_start.head, (value, ZERO))
    yield Line(
        ("At ", Equal((variable, anchor)), " the gap is ", shown, ":" if start.steps else "."), depth + 1
    )
    if start.steps:
        yield from _proof(start, depth + 2)
    if premises["defined"].steps:
        yield Line(("The gap is defined all the way:",), depth + 1)
        yield from _proof(premises["defined"], depth + 2)
    wanted = (">" if step["upward"] else "<") + ("" if step.get("strict_slope") else "=")
    form = by_factors(derivative(gap, step["variable"]), slope.goal.region)
    yield Line(
        ("On the way, its derivative is ", Call(wanted, (form, ZERO)), ":" if slope.steps else "."), depth + 1
    )
    if slope.steps:
        yield from _proof(Checked(slope.goal, slope.steps, None), depth + 2, slope.goal.claim)


def _evident(goal: Goal, depth: int, shown: list[Node]) -> Iterator[Line]:
    """Why the goal is now evident, unless the steps have just `shown` it."""
    region = goal.region
    if region.is_empty:
        yield Line(("This contradicts what is known, so the case is empty.",), depth)
    elif not all(decide(guard, region) for guard in goal.guards):
        yield Line(("An assumption fails here, so there is nothing to show.",), depth)
    else:
        for written in relations(goal.claim):
            plain = relations(resolve(written, region))[0]
            if region.truth(plain) and not any(_is_the_same(plain, fact, region) for fact in shown):
                yield Line(_because(written, plain, region), depth)


def _gap(relation: Node) -> Node:
    only = relations(relation)[0]
    return difference(*(only.args if only.head in ("==", "!=") else larger_first(only)))


def _is_the_same(relation: Call, fact: Node, region: Region) -> bool:
    with suppress(Undecided, TooLarge):
        is_alike = (relation.head == "==") == (relations(fact)[0].head == "==")
        return is_alike and region.is_zero(difference(_gap(relation), _gap(fact)))
    return False


def _because(written: Call, plain: Call, region: Region) -> tuple[Part, ...]:
    if not variables(written) or (region.metrics and plain.free - written.free):
        left, right = (evaluated(region, side, side) for side in written.args)
        return "The sides are ", left, " and ", right, "."
    with suppress(Undecided, TooLarge):
        if region.is_zero(_gap(plain)):
            return (
                "Both sides simplify to ",
                min((simplest(side, region) for side in plain.args), key=length),
                ".",
            )
    return "The gap between the sides is ", _signed_gap(plain, region), "."


def _signed_gap(relation: Call, region: Region) -> Call:
    return Call(relation.head.replace("<", ">"), (by_factors(_gap(relation), region), ZERO))


def _shown(fact: Node, region: Region) -> Node:
    if isinstance(fact, Call) and fact.args[1:] == (ZERO,):
        shorter = simplest(fact.args[0], region)
        return Call(fact.head, (shorter, ZERO)) if 3 * length(shorter) < 2 * length(fact.args[0]) else fact
    return fact
