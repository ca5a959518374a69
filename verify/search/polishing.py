"""Making a proof easier to read once it is found. Each change is checked, and a proof that resists stays as it is."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product, takewhile
from typing import Any

from ..checker.interface.algebra import derivative
from ..checker.interface.proofs import ENDLESS, Exhausted, Goal, Inference, Proof, Theorem, forget, limited, resolve
from ..derived.checking import checker_for
from ..language.domains import Range
from ..language.formulas import conjuncts
from ..language.parser import parse
from ..language.statement import Statement
from ..language.tree import Call, Number, difference, relations, variables
from ..numeric.gaps import relation_gap
from ..numeric.simplify import length, tidy
from .derivative_tests import derivative_tests
from .direct_proofs import direct_proofs
from .reals.drafts import Draft, attempt
from .reals.prover import ProofSearch

WORK = 40_000  # for the whole of one proof
WORK_OF_A_GOAL = 18_000  # for other proofs of one of its goals
MAX_KEPT = 3
STEP_COST = 40  # in characters that a reader has to take in
PLAIN_COST = 120  # no better proof is looked for than one that costs less

_ALGEBRAIC = frozenset({"rewrite", "increasing", "cases", "substitute"})
_OF_REALS = _ALGEBRAIC | {"anchor", "concave", "change", "boxes", "periodic"}
_SIDE_CONDITIONS = frozenset({"defined", "inverse"})


def polished(statement: Statement, goal: Goal, proof: Proof, keeps_its_way: bool = False) -> Proof:
    """With `keeps_its_way`, as when it follows a hint, it only loses the steps that it does not need."""
    forget()
    with attempt(), suppress(Exhausted), limited(WORK):
        theorem = checker_for(statement).check(goal, proof)
        if not keeps_its_way:
            theorem = _checked(theorem, _retold(theorem)) or theorem
            proof = _steps(theorem)
        proof = _steps(_checked(theorem, _pruned(theorem)) or theorem)
    return proof


def _steps(theorem: Theorem) -> Proof:
    return [inference.step for inference in theorem.steps]


def _checked(theorem: Theorem, proof: Proof) -> Theorem | None:
    """The theorem with another proof, if the checker accepts that."""
    if proof == _steps(theorem):
        return theorem
    with attempt():
        return checker_for(theorem.statement).check(theorem.goal, proof)
    return None


def _retold(theorem: Theorem) -> Proof:
    """With plain algebra or a derivative test wherever that reads better: for the whole, or else for each part."""
    theorem = _direct(theorem)
    if (_rules(theorem) <= _ALGEBRAIC and _longest_sum(theorem) <= PLAIN_COST) or _is_one_test(theorem):
        return [inference.step | _each_direct(inference) for inference in theorem.steps]
    best = theorem
    if _rules(theorem) <= _OF_REALS and theorem.steps[0].step["rule"] != "substitute":
        with suppress(Exhausted), limited(WORK_OF_A_GOAL):
            for proof in _tests(theorem):
                best = min(best, _checked(theorem, proof) or best, key=_cost)
                if best is not theorem and _cost(best) <= PLAIN_COST:
                    break
    if best is not theorem:
        return [inference.step | _each_direct(inference) for inference in best.steps]
    return [inference.step | _each_direct(inference) | _each_premise(inference) for inference in theorem.steps]


def _direct(theorem: Theorem) -> Theorem:
    """It may keep the first steps, which can show that the claim has a value or which branch of it applies."""
    best, rules = theorem, _rules(theorem)
    if theorem.steps and rules <= _OF_REALS and rules != {"rewrite"}:
        with suppress(Exhausted), limited(WORK_OF_A_GOAL / 3):
            for kept, inference in enumerate(theorem.steps[:MAX_KEPT]):
                if kept and theorem.steps[kept - 1].step["rule"] not in ("rewrite", "increasing"):
                    break
                goal = replace(theorem.goal.advanced(), region=inference.goal.region)
                for proof in direct_proofs(goal):
                    best = min(best, _checked(theorem, [*_steps(theorem)[:kept], *proof]) or best, key=_cost_of_algebra)
    return best


def _cost_of_algebra(theorem: Theorem) -> float:
    """A step by monotonicity also shows the two images, and a fact that is not the claim needs a line more."""
    main = list(_main_steps(theorem))
    extra = sum(STEP_COST for inference in main if inference.step.get("function") == "square")
    last = theorem.steps[-1].goal if theorem.steps else theorem.goal
    with attempt():
        sides = (relations(resolve(goal.claim, last.region))[0].args for goal in (theorem.goal, last))
        extra += STEP_COST * (not any(last.region.is_zero(difference(*pair)) for pair in product(*sides)))
    return _cost(theorem) + extra


def _each_direct(inference: Inference) -> dict[str, Any]:
    parts = inference.premises.keys() - _SIDE_CONDITIONS if inference.step["rule"] in _OF_REALS else ()
    # A slope that is differentiated again reads better as a further derivative.
    found = {
        part: premise if part == "slope" and "anchor" in _rules(premise) else _direct(premise)
        for part, premise in inference.premises.items()
        if part in parts
    }
    return {part: [inner.step | _each_direct(inner) for inner in premise.steps] for part, premise in found.items()}


def _longest_sum(theorem: Theorem) -> int:
    return max((len(inference.step.get("as", "")) for inference in _main_steps(theorem)), default=0)


def _is_one_test(theorem: Theorem) -> bool:
    """Whether it only differentiates the claim's own gap, in one variable and from one place."""
    anchors = [inference for inference in _main_steps(theorem) if inference.step["rule"] == "anchor"]
    places = {(inference.step["variable"], inference.step["at"]) for inference in anchors}
    if (
        len(places) == 1
        and all(map(_only_differentiates, anchors))
        and not _rules(theorem) & {"change", "boxes"}
        and _cost(theorem) < 2 * PLAIN_COST
    ):
        with attempt():
            first = anchors[0].goal
            gaps = (relation_gap(relations(resolve(goal.claim, first.region))[0]) for goal in (theorem.goal, first))
            splits = {step.step["on"] for step in _main_steps(theorem) if step.step["rule"] == "cases"}
            return first.region.is_zero(difference(*gaps)) and splits <= {" >= ".join(place) for place in places}
    return False


def _only_differentiates(anchor: Inference) -> bool:
    """Whether a further anchor below it is about its whole slope, and not about a factor of that."""
    slope = anchor.premises["slope"]
    for below in (inference for inference in slope.steps if inference.step["rule"] == "anchor"):
        with attempt():
            gaps = (
                relation_gap(relations(resolve(goal.claim, below.goal.region))[0]) for goal in (slope.goal, below.goal)
            )
            return isinstance(tidy(Call("/", tuple(gaps)), below.goal.region), Number)
        return False
    return True


def _each_premise(inference: Inference) -> dict[str, Any]:
    """A premise that is a new problem, and not a part of a derivative test."""
    if inference.step["rule"] == "termwise":
        moves = zip(inference.step["termwise"], inference.detail[1], strict=True)
        retold = [move | {"proof": _retold(premise)} for move, premise in moves]
        return {"termwise": retold, "proof": _retold(inference.premises["proof"])}
    parts = () if _is_two_sided(inference) else ("holds", "fails", "proof")
    return {part: _retold(premise) for part, premise in inference.premises.items() if part in parts}


def _tests(theorem: Theorem) -> Iterator[Proof]:
    """The links of a chain are taken one by one."""
    goal = theorem.goal.advanced()
    if goal.guards or not all(isinstance(domain, Range) for domain in theorem.statement.domains.values()):
        return
    search = ProofSearch(replace(theorem.statement, claim=goal.claim), 0)
    steps = (inference.step for inference in reversed(list(_main_steps(theorem))))
    places = {s["variable"]: parse(s["at"]) for s in steps if s["rule"] == "anchor" and s["at"] not in ENDLESS}
    search.anchors = {name: at for name, at in places.items() if variables(at) <= theorem.statement.domains.keys()}
    links = conjuncts(goal.claim)
    if len(links) == 1:
        yield from derivative_tests(Draft(search, goal, 0))
        # The first steps may have shown which branch of an absolute value applies.
        first = list(takewhile(lambda inference: inference.step["rule"] == "increasing", theorem.steps))
        if first and theorem.steps[len(first) :]:
            later = replace(goal, region=theorem.steps[len(first)].goal.region)
            yield from derivative_tests(Draft(search, later, 0, tuple(inference.step for inference in first)))
        return
    whole: Proof = []
    for link in links:
        part = Goal(goal.region, link)
        with attempt():
            if part.is_evident():
                continue
        found = (_checked_part(theorem, part, proof) for proof in derivative_tests(Draft(search, part, 0)))
        if (best := min(filter(None, found), key=_cost, default=None)) is None:
            return
        whole += _steps(best)
    yield whole


def _checked_part(theorem: Theorem, part: Goal, proof: Proof) -> Theorem | None:
    with attempt():
        return checker_for(theorem.statement).check(part, proof)
    return None


def _main_steps(theorem: Theorem) -> Iterator[Inference]:
    for inference in theorem.steps:
        yield inference
        for part, premise in inference.premises.items():
            yield from () if part in _SIDE_CONDITIONS else _main_steps(premise)


def _rules(theorem: Theorem) -> set[str]:
    return {inference.step["rule"] for inference in _main_steps(theorem)}


def _cost(theorem: Theorem) -> float:
    """Roughly how much there is to read."""
    return sum(map(_cost_of_step, theorem.steps))


def _cost_of_step(inference: Inference) -> float:
    step, premises = inference.step, inference.premises
    inner = [_cost(premise) for part, premise in premises.items() if part not in _SIDE_CONDITIONS]
    if _is_two_sided(inference):
        return max(inner) + STEP_COST / 4
    own = STEP_COST * (1 + (step["rule"] in ("change", "boxes"))) + len(step.get("as", "")) + sum(inner)
    if step["rule"] in ("anchor", "concave"):
        with attempt():
            last = premises["slope" if step["rule"] == "anchor" else "bend"]
            region = (last.remainder or last.steps[-1].goal).region
            slope = derivative(relation_gap(relations(inference.goal.claim)[0]), step["variable"])
            shown = slope if step["rule"] == "anchor" else derivative(slope, step["variable"])
            own += length(tidy(resolve(shown, region), region)) / 2 + len(step.get("at", ""))
            own += _novelty(inference) + (
                0 if step["rule"] == "concave" or _only_differentiates(inference) else STEP_COST
            )
    return own


def _novelty(inference: Inference) -> float:
    """A function that is divided by something is harder to recognise than the claim's own gap."""
    gap = relation_gap(relations(inference.goal.claim)[0])
    return STEP_COST / 2 if isinstance(gap, Call) and gap.head == "/" else 0


def _is_two_sided(inference: Inference) -> bool:
    branches = inference.premises.values()
    ways = [[(s.step["rule"], s.step.get("fact"), s.step.get("at")) for s in branch.steps] for branch in branches]
    return inference.step["rule"] == "cases" and ways[0] == ways[1] and [rule for rule, *_ in ways[0]] == ["anchor"]


def _pruned(theorem: Theorem) -> Proof:
    """Without the steps and the cases that it can do without."""
    for position in reversed(range(len(theorem.steps))):
        for shorter in _without(_steps(theorem), position):
            theorem = _checked(theorem, shorter) or theorem
            if _steps(theorem) == shorter:
                break
    inner = ({part: _pruned(premise) for part, premise in step.premises.items()} for step in theorem.steps)
    return [_with_fewer_lemmas(theorem, k) | parts for k, parts in enumerate(inner)]


def _without(proof: Proof, position: int) -> Iterator[Proof]:
    if position < len(proof):
        step, before, after = proof[position], proof[:position], proof[position + 1 :]
        if "fact" in step and step["rule"] in _OF_REALS and len(proof) > 1:
            yield [*before, *after]
        if step["rule"] == "cases" and "fact" not in step:
            yield from ([*before, *step[branch]] for branch in ("holds", "fails") if step[branch])


def _with_fewer_lemmas(theorem: Theorem, position: int) -> dict[str, Any]:
    """A step about vectors or samples, less the facts in it that nothing uses."""
    proof = _steps(theorem)
    step = proof[position]
    if step["rule"] not in ("termwise", "averages"):
        return step
    lemmas = step["termwise"] if step["rule"] == "termwise" else step["averages"]["lemmas"]
    for unused in [lemma for lemma in reversed(lemmas[:-1]) if "fact" in lemma]:
        fewer = [lemma for lemma in lemmas if lemma is not unused]
        shorter = step | {step["rule"]: fewer if step["rule"] == "termwise" else step["averages"] | {"lemmas": fewer}}
        if _checked(theorem, [*proof[:position], shorter, *proof[position + 1 :]]):
            step, lemmas = shorter, fewer
    return step
