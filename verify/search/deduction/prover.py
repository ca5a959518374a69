"""The search for a proof of a whole theorem: it takes the claim's logic apart, down to single relations."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import product

from ...checker.interface.abstract import alternatives, instance_conditions, is_about_numbers, parts_of_claim
from ...checker.interface.proofs import Exhausted, Proof, Region, limited, spend
from ...language.abstract.definedness import conditions, has_value
from ...language.abstract.domains import ORIGIN
from ...language.abstract.formulas import FALSE, both, either
from ...language.abstract.shapes import at_member
from ...language.formulas import TRUE, conjuncts
from ...language.heads import ALL, ANY, CLASSES, FINITE, IN_SUBSET, MEAN, SAME, TOTAL
from ...language.printing import to_text
from ...language.statement import Statement
from ...language.tree import Call, Node, Symbol
from ..provers import Problem
from ..reals.drafts import attempt
from ..reals.prover import WORK_PER_STEP
from . import descent, events, moves, relations, suprema, tuning
from .algebra import Algebra, head_of, is_comparison
from .classes import class_claim, mixture
from .facts import Fact, Knowledge, Steps, written
from .finiteness import evidently_finite, finite
from .focus import focused
from .gathering import Gathering
from .ground import ORDERED, by_real_rules, forget_searches, from_absurdity
from .hypotheses import facts_of, squares_as_written, without_integrands
from .peaks import is_explicit
from .place import Effort, Place
from .renaming import at_written_term, renamed
from .witnesses import by_choice, witnesses

# How the claim is tried, at which effort, and whether only by the quickest ways to add up facts.
Attempt = tuple[Callable[[Place, Call, int], Steps | None], Effort, bool]
ATTEMPTS: tuple[Attempt, ...] = (
    (Place.prove, Effort.FULL, True),
    (moves.by_induction, Effort.FULL, True),
    (Place.prove, Effort.MOVES, True),
    (Place.prove, Effort.FULL, False),
    (moves.by_induction, Effort.FULL, False),
    (Place.prove, Effort.MOVES, False),
    (Place.prove, Effort.DEEP, True),
    (moves.by_induction, Effort.MOVES, True),
    (Place.prove, Effort.DEEPEST, True),
    (Place.prove, Effort.DEEP, False),
    (moves.by_induction, Effort.MOVES, False),
    (Place.prove, Effort.DEEPEST, False),
)
BRIEF_STEPS = 4
SHARES = (0.1, 0.2, 0.3)  # of the work, for one attempt: more if it is a likely one, and more if it is not brief
SHARE_OF_A_DESCENT = 0.6
MAX_DEPTH = 16
MAX_OBTAINED = 2
MAX_OPEN = 60  # claims that wait for each other
WORK_SHARE = 6  # of a search by the rules for reals that is as long


class Deduction:
    def __init__(self, statement: Statement, base: Region) -> None:
        self.algebra, self.base, self.real_steps = Algebra(statement), Region(metrics=base.metrics), 0
        self.is_brief = True
        self._open: set[object] = set()
        self._depth = 0  # of the descents that are under way

    def prove(self, place: Place, claim: Call, effort: int) -> Steps | None:
        if claim == TRUE:
            return []
        if fact := place.known.facts.get(claim) or place.known.facts.get(FALSE):
            return [{"rule": "recall", "of": fact}]
        if (proof := place.known.recalled(claim)) is not None:
            return proof  # type: ignore[no-any-return]
        if len(self._open) > MAX_OPEN:
            return None
        memory, key = place.known.memory, ("effort", claim)
        for level in range(effort + 1):
            steps = self.real_steps if level >= Effort.FULL else 0
            if (
                memory.get((key, level), -1) < steps
                and (claim, level, place.known) not in self._open
                and (level > Effort.LIGHT or (claim, level) not in self._open)
            ):
                spend(2)
                marks = {(claim, level, place.known), (claim, level)} - self._open
                self._open |= marks
                try:
                    with attempt():
                        memory[claim] = self._taken_apart(place, claim, level)
                finally:
                    self._open -= marks
                if memory.get(claim) is not None:
                    return memory[claim]  # type: ignore[no-any-return]
                memory[key, level] = steps
        return None

    def _taken_apart(self, place: Place, claim: Call, effort: int) -> Steps | None:
        algebra, head = self.algebra, claim.head
        if effort in (Effort.PLAIN, Effort.FULL) and (fact := renamed(place, claim, max(effort, Effort.LIGHT))):
            return _recalling(fact)
        if effort == Effort.FULL and (fact := at_written_term(place, claim)):
            return _recalling(fact)
        if head == "and":
            return self._parts(place, claim, effort)
        if head == "implies":
            name, inside = place.known.memory.setdefault(("suppose", claim.args[0]), place.supposing(claim.args[0]))
            if isinstance(as_written := algebra.written.get(claim), Call) and as_written.head == "implies":
                algebra.written[claim.args[1]] = as_written.args[1]
            steps, inside = self.with_members(inside)
            proof = inside.prove(claim.args[1], effort)
            return None if proof is None else [{"rule": "suppose", "name": name, "proof": [*steps, *proof]}]
        if head == ALL:
            step, variable, inside = place.fixing(claim)
            body = algebra.normal(at_member(claim, variable))
            if isinstance(as_written := algebra.written.get(claim), Call) and as_written.head == ALL:
                algebra.written[body] = at_member(as_written, variable)
            proof = inside.prove(body, effort)
            if (
                proof is None
                and effort >= Effort.MOVES
                and algebra.shapes.is_whole(variable)
                and claim not in algebra.inductive
            ):
                proof = moves.by_induction(inside, body, effort - 1, is_nested=True)
            return None if proof is None else [step | {"proof": proof}]
        if is_comparison(claim) or head == SAME:
            return self._relation(place, claim, effort)
        if head == "or":
            return self._alternative(place, claim, effort)
        return self._predicate(place, claim, effort) or (self._witness(place, claim, effort) if head == ANY else None)

    def with_members(self, place: Place) -> tuple[Steps, Place]:
        """With a name for each member that the place's own facts say there is."""
        if "members" not in place.known.memory:
            steps, pending, after = Steps(), [fact for fact in place.known.own if fact.formula.head == ANY], place
            while pending:
                step, after = after.obtaining(fact := pending.pop(0))
                after.known.memory["obtained", fact.formula] = True
                steps.append(step)
                pending += [fact for fact in after.known.own if fact.formula.head == ANY]
            place.known.memory["members"] = steps, after
        return place.known.memory["members"]  # type: ignore[no-any-return]

    def _parts(self, place: Place, claim: Call, effort: int) -> Steps | None:
        proofs: dict[str, Steps] = {}
        for position, part in enumerate(parts_of_claim(claim, self.algebra)):
            if (proof := place.prove(part, effort)) is None:
                return None
            proofs[str(position)] = proof
            if head_of(part) == FINITE:  # a later part may need it
                place = place.known.memory.setdefault(
                    ("with", part), place.having(filter(None, [place.stated(part, effort)]))
                )
        return [{"rule": "parts", **proofs}]

    def _relation(self, place: Place, claim: Call, effort: int) -> Steps | None:
        for facts in events.inclusions(place, claim, effort) if effort == Effort.PLAIN and claim.head == ">=" else ():
            if proof := relations.from_these(place, claim, facts):
                return proof
        if effort >= Effort.FULL and claim.head == "==" and any(map(is_explicit, self.algebra.atoms(claim))):
            return self._parts(place, claim, effort)  # each direction has its own argument
        if effort > Effort.FULL:
            proof = relations.by_moves(place, claim, effort) or tuning.at_best_instance(place, claim)
        elif effort == Effort.FULL and claim.head in ORDERED and (self._depth or descent.is_layered(claim)):
            proof = relations.directly(place, claim) or self._descending(place, claim)
            if proof is None and not (self._depth and self.is_brief and descent.has_layers_left(claim)):
                proof = relations.fully(place, claim)
        else:
            proof = (relations.plainly, relations.lightly, relations.fully)[effort](place, claim)
        if proof is None and claim.head == "==":
            return self._parts(place, claim, effort)
        if proof is None and claim.head == "!=" and claim != FALSE:
            return self._alternative(place, claim, effort)
        if proof is None and claim.head == SAME and claim.args[1] == ORIGIN and effort >= Effort.FULL:
            return _recalling(place.law("definiteness", effort, u=claim.args[0]))
        return proof

    def _descending(self, place: Place, claim: Call) -> Steps | None:
        self._depth += 1
        try:
            first = (descent.with_names, tuning.at_explicit_peak, tuning.at_best_instance)
            if proof := next(filter(None, (way(place, claim) for way in first if self._depth <= MAX_DEPTH)), None):
                return proof
            for facts in descent.reductions(place, claim) if self._depth <= MAX_DEPTH else ():
                if proof := relations.from_these(place, claim, facts):
                    return proof
            ways = (events.by_event, tuning.at_peak, suprema.by_inverse, suprema.by_member)
            return next(filter(None, (way(place, claim) for way in ways if self._depth <= MAX_DEPTH)), None)
        finally:
            self._depth -= 1

    def _alternative(self, place: Place, claim: Call, effort: int) -> Steps | None:
        algebra, listed = self.algebra, alternatives(claim, self.algebra)
        for is_supposing in (False, True) if effort and claim.head == "or" else (False,):
            for part, chosen in enumerate(listed):
                others = algebra.opposite(either(*listed[:part], *listed[part + 1 :]))
                name, inside = place.known.memory.setdefault(("suppose", others), place.supposing(others))
                steps, inside = self.with_members(inside) if is_supposing else ([], place)
                if (proof := inside.prove(chosen, effort)) is not None:
                    return [{"rule": "choose", "part": part, "name": name, "proof": [*steps, *proof]}]
        if effort and is_about_numbers(claim) and claim.head == "or":
            gathering = Gathering(place, claim)
            gathering.instantiate(Effort.LIGHT)
            return by_real_rules(gathering.ground(), 0, max(self.real_steps * (effort > Effort.LIGHT), 5))
        return None

    def _predicate(self, place: Place, claim: Call, effort: int) -> Steps | None:
        if claim.head == FINITE and not effort and (fact := evidently_finite(place, claim)):
            return _recalling(fact, claim)
        if claim.head == "is_differentiable" and not effort and (fact := class_claim(place, claim, effort)):
            return _recalling(fact, claim)
        gathering = Gathering(place, claim)
        if effort:
            gathering.instantiate(min(effort, Effort.FULL))
            if fact := gathering.facts.get(claim):
                return _recalling(fact)
        if claim.head == IN_SUBSET and effort and (fact := mixture(gathering.here, claim)):
            return _recalling(fact, claim)
        if claim.head in CLASSES:
            return _recalling(class_claim(gathering.here, claim, effort), claim)
        if claim.head == FINITE and effort:
            return _recalling(finite(place, claim, gathering.headed(FINITE), effort), claim)
        if claim.head == ANY and claim.args[0] == TRUE:
            loops = (fact.formula.args[0] for fact in gathering.headed(FINITE))
            known = (
                loop
                for loop in loops
                if isinstance(loop, Call) and loop.args[1] == claim.args[1] and loop.head == "sup for"
            )
            return next(
                (_recalling(place.law("members", e=self.algebra.terms_of(loop)), claim) for loop in known), None
            )
        return gathering.ground().settled() if effort >= Effort.FULL else None

    def _with_witness(self, place: Place, claim: Call, value: Node, effort: int) -> Steps | None:
        with attempt():
            needed = both(instance_conditions(value, claim.args[1], self.algebra.shapes), at_member(claim, value))
            if (proof := place.prove(needed, effort)) is not None:
                return [{"rule": "witness", "value": value, "proof": proof}]
        return None

    def _by_obtained(self, place: Place, claim: Call, effort: int) -> Steps | None:
        """With the member of the same collection that an instance of a universal fact says there is."""
        gathering = Gathering(place, claim)
        gathering.instantiate(min(effort, Effort.FULL))
        derived = (fact for fact in gathering.headed(ANY) if fact.formula not in place.known.facts)
        for fact in [fact for fact in derived if fact.formula.args[1] == claim.args[1]][:MAX_OBTAINED]:
            step, after = place.obtaining(fact)
            if proof := self._with_witness(after, claim, Symbol(str(step["variable"])), effort):
                return [step, *proof]
        return None

    def _witness(self, place: Place, claim: Call, effort: int) -> Steps | None:
        if effort and (proof := _recalling(by_choice(place, claim, effort), claim)):
            return proof
        if effort and (proof := self._by_obtained(place, claim, effort)):
            return proof
        if effort and (proof := self._denied(place, claim, _by_contraposition)):
            return proof
        opposite = self.algebra.opposite(claim)
        absurdity = partial(relations.by_contradiction, about=opposite, effort=effort)
        # Under a mean, a wrong witness would be followed down for long.
        if effort >= Effort.FULL and descent.is_layered(claim) and (proof := self._denied(place, claim, absurdity)):
            return proof
        for value in dict.fromkeys(witnesses(place, claim)) if effort else ():
            if proof := self._with_witness(place, claim, value, effort):
                return proof
        if effort < Effort.FULL:
            return None
        if (proof := suprema.at_maximiser(place, claim)) is not None:
            return proof
        if proof := self._denied(place, claim, lambda inside: suprema.below_itself(inside, claim)):
            return proof
        return None if descent.is_layered(claim) else self._denied(place, claim, absurdity)

    def _denied(self, place: Place, claim: Call, absurdity: Callable[[Place], Steps | None]) -> Steps | None:
        """Since its denial is absurd."""
        opposite = self.algebra.opposite(claim)
        name, inside = place.known.memory.setdefault(("suppose", opposite), place.supposing(opposite))
        if (proof := absurdity(inside)) is None:
            return None
        holds, fails = [{"rule": "recall", "of": name}], from_absurdity(self.algebra, proof)
        return [{"rule": "either", "on": claim, "name": name, "holds": holds, "fails": fails}]


def _by_contraposition(place: Place) -> Steps | None:
    """An absurdity, if a universal fact concludes the opposite of a known inequality."""
    for known in reversed(place.facts(">=", ">")):
        opposite = place.algebra.normal(place.algebra.opposite(known.formula))
        if not place.algebra.is_scalar(opposite) and (fact := renamed(place, opposite)):
            return relations.from_these(place, FALSE, [known, fact])
    return None


def _turn(attempt: Attempt, has_every_fact: bool) -> tuple[int, bool]:
    """Of each three attempts, those with a few facts come first."""
    return ATTEMPTS.index(attempt) // 3, has_every_fact


def _recalling(fact: Fact | None, claim: Node | None = None) -> Steps | None:
    parts = [part for part in fact.parts if claim in (None, part.formula)] if fact else []
    return [{"rule": "recall", "of": parts[0] if claim else fact}] if parts else None


class DeductionProver:
    """Of a goal whose assumptions have all been read."""

    def __init__(self, problem: Problem) -> None:
        self._statement, self._goal = problem.statement, problem.goal
        self._search = Deduction(problem.statement, problem.goal.region)
        self._start: tuple[Steps, Place] | None = None
        self._inside: tuple[str, Place] | None = None
        self._length = self._work = 0
        self.is_defined = False

    def prove(self, steps: int) -> Proof | None:
        self._length, self._work = steps, steps * WORK_PER_STEP * WORK_SHARE
        with suppress(Exhausted, RecursionError), attempt(), limited(self._work):
            if (found := self._steps()) is not None:
                return written(found)
        return None

    def _started(self) -> tuple[Steps, Place]:
        search, algebra = self._search, self._search.algebra
        if self._start is None:
            forget_searches()
            known = Place(search, Knowledge([])).having(facts_of(algebra, self._statement, self._goal.region))
            self._start = search.with_members(known.having([*known.known.own, *squares_as_written(known, self._goal)]))
        return self._start

    def _steps(self) -> Steps | None:
        claim, algebra, (steps, place) = self._goal.claim, self._search.algebra, self._started()
        if head_of(claim) == TOTAL:
            self.is_defined, proof = True, self._deepening(place, algebra.normal(claim))
            return None if proof is None else [*steps, *proof]
        algebra.claimed = conjuncts(algebra.normal(claim))
        needed = algebra.normal(has_value(claim, algebra.shapes))
        if (defined := self._deepening(place, needed, may_induct=False)) is None:
            return None
        self.is_defined = True
        if not self._inside:
            name = algebra.name()
            self._inside = name, place.having(without_integrands(Fact(needed, name)))
        name, inside = self._inside
        algebra.written.update({algebra.normal(part): part for part in conjuncts(claim)})
        proof = self._deepening(inside, algebra.normal(claim))
        return None if proof is None else [*steps, {"rule": "total", "name": name, "defined": defined, "proof": proof}]

    def _deepening(self, place: Place, claim: Call, may_induct: bool = True) -> Steps | None:
        """No one attempt takes all the work. What it proved or ruled out is kept for the next search."""
        search, focus = self._search, focused(place, claim) if may_induct and not descent.is_layered(claim) else None
        with suppress(Exhausted), limited(self._work * SHARES[0]):  # it may only add up lines that are not recent
            least = Effort.LIGHT if descent.is_layered(claim) else Effort.PLAIN if is_comparison(claim) else None
            if focus and least is not None and (proof := place.prove(claim, least)) is not None:
                return proof
        plan = sorted(
            product(ATTEMPTS, filter(None, (focus, place))), key=lambda each: _turn(each[0], each[1] is place)
        )
        for (way, effort, search.is_brief), own in plan:
            search.real_steps = BRIEF_STEPS if search.is_brief else self._length // 4
            is_descent = way is Place.prove and effort == Effort.FULL and descent.is_layered(claim)
            is_likely = own is place and effort <= Effort.FULL + (way is Place.prove)
            share = SHARE_OF_A_DESCENT if is_descent else SHARES[is_likely + (not search.is_brief)]
            with suppress(Exhausted), limited(self._work * share):
                is_tried = search.real_steps >= BRIEF_STEPS and (may_induct or way is Place.prove)
                is_tried = is_tried and (own is place or effort <= Effort.MOVES)
                if is_tried and (proof := way(own, claim, effort)) is not None:
                    return proof
        return None

    def advice(self, steps: int) -> str:
        if self.is_defined:
            return ""
        return self.unshown_mean(steps) or "It was not shown that each of its terms has a value."

    def unshown_mean(self, steps: int) -> str:
        """A sentence that names the first mean which is not shown to be finite, or nothing."""
        with suppress(Exhausted, RecursionError), attempt():
            place, shapes = self._started()[1], self._search.algebra.shapes
            for term, formula, _ in conditions(self._goal.claim, shapes):
                if term.head == MEAN and not self._is_shown(place, formula, steps):
                    return f"It was not shown that {to_text(term)[:200]} is finite."
        return ""

    def _is_shown(self, place: Place, formula: Node, steps: int) -> bool:
        with suppress(Exhausted), limited(steps * WORK_PER_STEP):
            return place.prove(formula, Effort.FULL) is not None
        return False
