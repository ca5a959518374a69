"""The search for a proof about vectors of every length."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from ...checker.interface.algebra import derivative
from ...checker.interface.proofs import Exhausted, Goal, Proof, ProofChecker, Step, larger_first, limited, resolve
from ...checker.outcomes import Undecided
from ...derived.vectors.termwise import Termwise
from ...language.binding import replaced, substitute
from ...language.heads import ENTRY, MAXIMUM, MINIMUM, SUM_OF
from ...language.printing import to_text
from ...language.statement import Statement
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, number, relations, variables, walk
from ...numeric.probes import Probes, probes_of
from ...numeric.simplify import roots, tidy
from ..reals.drafts import Stuck, attempt
from ..reals.prover import WORK_PER_STEP, ProofSearch
from .multipliers import by_pairs, by_tangents, sum_step, without_radicals
from .sum_facts import general_facts

PROOFS = 3  # the work of each way, in proofs of full length
MAX_FACTS = 8
SIGN_STEPS = 8
MAX_CANDIDATES = 150
MAX_ATTEMPTS = 3  # at the candidates that no probe rules out


def termwise_proof(statement: Statement, steps: int) -> tuple[list[Step], Proof] | None:
    """The steps about the terms, and the real proof that ends it."""
    failed: set[object] = set()
    ways = (False, _Search.by_lemmas), (False, _Search.by_general_facts), (True, _Search.by_lemmas)
    for bounding_each, way in ways:
        with attempt(), suppress(Exhausted), limited(PROOFS * steps * WORK_PER_STEP):
            return _Search(Termwise.start(statement), steps, bounding_each, failed).proof(way)
    return None


class _Search:
    """With `bounding_each`, it also knows that no term of a non-negative sum exceeds the sum."""

    def __init__(self, state: Termwise, budget: int, bounding_each: bool, failed: set[object]) -> None:
        self._failed = failed  # the plausible premises that were not proved
        self._state, self._budget, self._bounding_each = state, budget, bounding_each
        self._steps: list[Step] = []
        self._probes: dict[object, Probes] = {}

    def proof(self, way: Callable[["_Search"], None]) -> tuple[list[Step], Proof]:
        for quantity in self._state.columns.quantities:
            if not self._first([{"rule": "define"}], self._budget):
                raise Stuck
            self._first(self._signs(quantity.kind, quantity.term, quantity.name), SIGN_STEPS)
        if self._bounding_each and not any(step.get("each") for step in self._steps):
            raise Stuck
        way(self)
        if (closing := self._proved(self._state.closing(), self._budget)) is None:
            raise Stuck
        return self._steps, closing

    def by_lemmas(self) -> None:
        """One for each relation of the claim, as it stands or with an assumption put in."""
        for relation in relations(resolve(self._state.columns.claim, self._state.region)):
            if self._proved(Goal(self._state.region, relation), SIGN_STEPS) is None:
                for part in _without_magnitudes(relation, self._state.sums):
                    forms = (part, *_with_assumptions(part, self._state))
                    any(self._first(self._lemmas(form), self._budget) for form in forms)

    def by_general_facts(self) -> None:
        if not sum(self._first([step], SIGN_STEPS) for step in islice(general_facts(self._state), MAX_FACTS)):
            raise Stuck

    def _signs(self, kind: str, term: Node, name: str) -> Iterator[Step]:
        for head in (">", ">=", "<="):
            fact = Call(head, (Symbol(name), ZERO))
            if kind == SUM_OF:
                step = sum_step(fact, {(name,): ONE if head != "<=" else number(-1)})
                yield step | {"each": True} if self._bounding_each else step
            elif kind == MINIMUM and self._state.region.truth(fact):
                yield {"rule": "term", "fact": to_text(Call(head, (term, ZERO)))}
            elif kind in (MINIMUM, MAXIMUM):
                yield {"rule": "at", "at": name, "fact": to_text(fact)}

    def _lemmas(self, relation: Call) -> Iterator[Step]:
        state = self._state
        if relation.head == "!=":
            return
        for place in state.known:
            if place.kind in (ENTRY, MINIMUM, MAXIMUM):
                yield {"rule": "at", "at": place.name, "fact": to_text(relation)}
        sides, head = (
            relation.args if relation.head == "==" else larger_first(relation),
            relation.head.replace("<", ">"),
        )
        squares = difference(*(call("**", side, number(2)) for side in sides))
        rational = without_radicals(state, difference(*sides))
        yield from by_pairs(state, difference(*sides), head)
        yield from by_tangents(state, difference(*sides), head)
        for form in (squares, rational, call("-", rational)):
            yield from by_pairs(state, form, head)
        for place in state.known:
            for name, (term, total) in state.sums.items():
                if place.kind in (MINIMUM, MAXIMUM) and place.term == term:
                    sign = ONE if place.kind == MAXIMUM else number(-1)
                    weights = {("1",): call("*", sign, Symbol(place.name)), (name,): call("-", sign)}
                    sides = call("*", state.columns.length, Symbol(place.name)), total
                    yield sum_step(Call(">=" if sign == ONE else "<=", sides), weights)

    def _first(self, candidates: Iterable[Step], budget: int) -> bool:
        """Take the first step whose premise can be proved."""
        attempts = 0
        for step in islice(candidates, MAX_CANDIDATES):
            with attempt():
                move = self._state.move(step)
                key = move.premise.claim, move.premise.guards
                if (key in self._failed and step["rule"] != "at") or not self._is_plausible(move.premise):
                    continue
                if (proof := self._proved(move.premise, budget)) is not None:
                    self._state = move.state
                    self._steps.append(step | {"proof": proof})
                    return True
                self._failed.add(key)
                if (attempts := attempts + 1) == MAX_ATTEMPTS:
                    break
        return False

    def _proved(self, goal: Goal, budget: int) -> Proof | None:
        for search in (self._by_a_square, self._searched, self._through_other_sums):
            with attempt():
                if (proof := search(goal, budget)) is not None:
                    ProofChecker(self._state.statement).check(goal, proof)
                    return proof
        return None

    def _searched(self, goal: Goal, budget: int) -> Proof | None:
        statement, trimmed = self._trimmed(goal)
        return ProofSearch(statement, budget).prove(trimmed) if self._is_plausible(goal) else None

    def _through_other_sums(self, goal: Goal, budget: int) -> Proof | None:
        """With the facts that link the claim to quantities that it does not name."""
        columns, named = self._state.columns.names, variables(goal.claim)
        links = [fact for fact in goal.region.facts if fact.free.isdisjoint(columns) and len(fact.free) > 1]
        names = named
        for _ in links:
            names = names.union(*(fact.free for fact in links if fact.free & names))
        if names == named or named & columns or goal.guards:
            return None
        statement, trimmed = self._trimmed(goal, names)
        return ProofSearch(statement, budget).prove(trimmed) if self._is_plausible(goal, names) else None

    def _trimmed(self, goal: Goal, kept: frozenset[str] = frozenset()) -> tuple[Statement, Goal]:
        """Without the variables that the goal does not speak of, which would only slow the prover."""
        names = variables(goal.claim).union(kept, *map(variables, goal.guards))
        region = replace(goal.region, facts=tuple(fact for fact in goal.region.facts if fact.free <= names))
        statement = self._state.statement
        domains = {name: domain for name, domain in statement.domains.items() if name in names}
        return replace(statement, domains=domains), replace(goal, region=region)

    def _is_plausible(self, goal: Goal, kept: frozenset[str] = frozenset()) -> bool:
        statement, trimmed = self._trimmed(goal, kept)
        trimmed = trimmed.advanced()
        if (key := trimmed.region.facts) not in self._probes:
            self._probes[key] = probes_of(trimmed.region, list(statement.domains))
        claim = goal.claim
        with suppress(Undecided):  # as for a min or a max, which the probes can work out as it stands
            claim = resolve(claim, trimmed.region)
        return bool(trimmed.guards) or not any(self._probes[key].fails(claim))

    def _by_a_square(self, goal: Goal, budget: int) -> Proof | None:
        """A term that is quadratic in a sum, as a tangent makes it, is a square and what is left at its vertex."""
        if not (isinstance(goal.claim, Call) and goal.claim.head in (">", ">=")):
            return None
        region, gap = goal.advanced().region, difference(*goal.claim.args)
        for name in sorted(variables(gap) & self._state.sums.keys()):
            with attempt():
                slope = derivative(gap, name)
                bend = tidy(derivative(slope, name), region)
                if name in variables(bend) or not region.signs(bend) <= {1}:
                    continue
                square = call("/", call("**", tidy(slope, region), number(2)), call("*", number(2), bend))
                rest = Call(goal.claim.head, (tidy(substitute(difference(gap, square), {name: ZERO}), region), ZERO))
                if (proof := self._searched(replace(goal, claim=rest), budget)) is not None:
                    form = to_text(call("+", square, rest.args[0]))
                    named = ({"fact": to_text(rest)} | step for step in proof)
                    return [*named, {"rule": "rewrite", "fact": to_text(goal.claim), "as": form}]
        return None


def _with_assumptions(relation: Call, state: Termwise) -> Iterator[Call]:
    """With a variable replaced by the bound in sums that an assumption gives it, as if that were tight."""
    quantities = {quantity.name for quantity in state.known}
    for guard, _ in state.columns.guards:
        for fact in (fact for fact in relations(guard) if not fact.free.isdisjoint(state.sums)):
            for name in sorted((fact.free & relation.free) - quantities - variables(state.columns.length)):
                for root in roots(resolve(difference(*fact.args), state.region), name, state.region)[:1]:
                    yield Call(relation.head, tuple(substitute(side, {name: root}) for side in relation.args))


def _without_magnitudes(relation: Call, sums: Iterable[str]) -> list[Call]:
    """With an absolute value of sums replaced by each of its two forms."""
    for part in walk(relation):
        if isinstance(part, Call) and part.head == "abs" and not part.free.isdisjoint(sums):
            forms = (part.args[0], call("-", part.args[0]))
            return [Call(relation.head, tuple(replaced(side, part, form) for side in relation.args)) for form in forms]
    return [relation]
