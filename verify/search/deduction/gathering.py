"""The facts that bear on a claim, gathered round by round from the terms at hand."""

from collections.abc import Iterable, Iterator

from ...checker.interface.abstract import alternatives, is_about_numbers
from ...checker.interface.proofs import spend
from ...language.abstract.domains import parts_of
from ...language.abstract.formulas import for_all
from ...language.abstract.terms import OF_DISTRIBUTIONS
from ...language.formulas import conjuncts
from ...language.heads import ALL, APPLY, CLASSES, IN_SUBSET, INTEGRAL, MEAN, PRODUCT_OF, SAME, SUM_OF, SUPREMUM
from ...language.tree import ONE, ZERO, Call, Node, Number, call, number, variables
from ..reals.drafts import attempt
from . import draws, indices, sums
from .algebra import REAL_HEADS, closed_terms, head_of, is_comparison, leaves, of_monomial, subterms
from .binomials import binomial_facts
from .classes import class_facts, open_chords
from .equations import Equations
from .facts import Fact
from .ground import Ground, grounded
from .matching import Pool, places
from .place import Effort, Place, found
from .vectors import vector_facts

MAX_INSTANCES = 40  # of one universal fact, in one round
MAX_FACTS = 400
MAX_NOVELTY = 6
LONG_TEST = 80  # parts of a condition that is decided only if it is known as it stands
DEEP = 3  # quantifiers, from which on the instances are too many to take them all
LOOPS = (SUM_OF, MEAN, PRODUCT_OF, SUPREMUM)


class Gathering:
    def __init__(self, place: Place, claim: Call) -> None:
        self.place, self.algebra, self.claim = place, place.algebra, claim
        self.facts: dict[Node, Fact] = dict(place.known.facts)
        self.pool = Pool(self.algebra, [claim])
        self.pool.fixed = place.fixed
        self.pool.add_vectors(place.written_vectors(claim))
        self.boundaries: dict[Node, None] = {}  # the conditions on indices for want of which an instance was not taken
        self._derived: list[Fact] = []

    def headed(self, *heads: str) -> list[Fact]:
        return [fact for fact in self.facts.values() if fact.formula.head in heads]

    def add(self, facts: Iterable[Fact], is_at_hand: bool = True) -> None:
        for part in (part for fact in list(facts) for part in fact.parts):
            if part.formula not in self.facts and len(self._derived) < MAX_FACTS:
                self.facts[part.formula] = part
                self._derived += [part] * is_at_hand

    @property
    def here(self) -> Place:
        """The place at which the predicates that were gathered are known too."""
        own = [
            fact for fact in self.headed(*CLASSES, "is_finite", IN_SUBSET) if fact.formula not in self.place.known.facts
        ]
        key = ("with", *own)
        return self.place.known.memory.setdefault(key, self.place.having(own)) if own else self.place

    def instantiate(self, effort: int, only_bounds: bool = False) -> None:
        """One round of instances, at the terms at hand. With `only_bounds`, no recurrence is followed further."""
        self.pool.add(fact.formula for fact in self.headed(*CLASSES) if variables(fact.formula) & self._names())
        for fact in self.headed(ALL):
            is_wanted = not only_bounds or len({where for where, _ in places(fact.formula)}) == len(
                places(fact.formula)
            )
            if is_wanted and (variables(fact.formula) & self._names() or not variables(fact.formula)):
                self.add(self._instances(fact, effort, MAX_INSTANCES))
        for fact in self.headed("implies", "or"):
            if self.pool.novelty(fact.formula) <= MAX_NOVELTY:
                self.add(self._consequences(fact, effort))

    def _names(self) -> set[str]:
        """Those at hand, and of the subsets in which they lie."""
        held = (fact.formula.args for fact in self.place.facts(IN_SUBSET))
        subsets = (subset for member, subset in held if member in self.pool.symbols)
        return {getattr(symbol, "name", "") for symbol in (*self.pool.symbols, *subsets)}

    def _instances(self, universal: Fact, effort: int, most: int) -> list[Fact]:
        """With the partial instances too, which are still universal."""
        spend(5)
        algebra, loop, made = self.algebra, universal.formula, list[Fact]()
        with attempt():
            scored = [(self.pool.novelty(algebra.at(loop, value)), value) for value in self.pool.candidates(loop)]
            if _depth(loop) >= DEEP and (
                exact := [pair for pair in scored if self._can_meet(algebra.at(loop, pair[1]))]
            ):
                scored = exact
            for novelty, value in sorted(scored, key=lambda pair: pair[0]):
                is_plain = algebra.is_scalar(value) and algebra.shapes.sort(loop.args[1]) == "collection"
                needed = Effort.PLAIN if is_plain else min(effort, Effort.LIGHT)
                if novelty > MAX_NOVELTY or len(made) >= most:
                    break
                if not novelty and effort >= Effort.FULL and self._is_likely(value, loop):
                    needed = Effort.FULL
                if fact := self.here.instance(universal, value, needed):
                    made += self._unfolded(fact, effort, max(most // len(scored), 4))
                elif novelty < 2 and algebra.shapes.is_whole(value) and is_plain:
                    self.boundaries.update(dict.fromkeys(conjuncts(algebra.normal(Call("in", (value, loop.args[1]))))))
        return made

    def _can_meet(self, formula: Node) -> bool:
        """Whether some instance concludes something of the terms at hand alone."""
        if isinstance(formula, Call) and formula.head == ALL:
            instances = (self.algebra.at(formula, value) for value in self.pool.candidates(formula))
            return any(map(self._can_meet, instances))
        if isinstance(formula, Call) and formula.head == "implies":
            return self._can_meet(formula.args[1])
        own = [leaf for leaf in leaves(formula) if not self.algebra.is_scalar(leaf)]
        return bool(own) and all(leaf in self.pool.terms for leaf in own)

    def _is_likely(self, value: Node, loop: Call) -> bool:
        """To lie in the loop's interval: it gives the claim itself, or a function on that interval is applied to it."""
        if self.algebra.at(loop, value) == self.claim:
            return True
        applied = (term.args[0] for term in self.pool.headed(APPLY) if term.args[1] == value)
        domains = (parts_of(self.algebra.shapes.of(function))[1][0] for function in applied)
        return parts_of(loop.args[1])[0].startswith("reals") and loop.args[1] in domains

    def _unfolded(self, fact: Fact, effort: int, most: int) -> list[Fact]:
        made = []
        for part in fact.parts:
            made.append(part)
            if part.formula.head == ALL:
                made += self._instances(part, effort, most)
            elif part.formula.head == "implies":
                made += [each for own in self._consequences(part, effort) for each in self._unfolded(own, effort, most)]
        return made

    def _consequences(self, fact: Fact, effort: int) -> Iterator[Fact]:
        count = 1 if fact.formula.head == "implies" else len(alternatives(fact.formula, self.algebra))
        needed = Effort.LIGHT if effort > Effort.LIGHT and count == 1 else Effort.PLAIN
        return found(*(self.here.detached(fact, needed, part) for part in range(count)))

    def widen(self, is_thorough: bool = False) -> None:
        """The terms of what was derived are at hand too, and so are those of the facts that bear on them."""
        self.pool.add(fact.formula for fact in self._derived if _is_ground(fact.formula))
        is_scalar, names = self.algebra.is_scalar, self._names()
        own = {term for term in (*self.pool.terms, *self.pool.symbols) if not is_scalar(term)}
        bodies = {term.args[0] for term in self.pool.headed(*LOOPS)}
        for formula in filter(_is_ground, self.place.known.facts):
            terms = [*leaves(formula), *closed_terms([formula])]
            is_alike = any(isinstance(term, Call) and term.head in LOOPS and term.args[0] in bodies for term in terms)
            is_near = is_thorough and not is_scalar(formula) and variables(formula) & names
            if not own or is_alike or is_near or own.intersection(terms) or head_of(formula) == SAME:
                self.pool.add([formula])

    def apply_laws(self, is_thorough: bool, with_classes: bool = True) -> None:
        place, pool = self.here, self.pool
        predicates = [fact.formula for fact in self.headed(*CLASSES)]
        self.add(
            found(
                *(place.law("metric", Effort.FULL, metric=term) for term in pool.headed(*OF_DISTRIBUTIONS) if term.free)
            )
        )
        self.add(class_facts(place, pool, predicates if with_classes else []))
        self.add(sums.range_facts(place, pool))
        self.add(indices.facts(place, pool))
        self.bound_suprema()
        self.add(draws.facts(place, pool))
        self.add(binomial_facts(place, pool, self.claim))
        compared = [fact for fact in self.facts.values() if is_comparison(fact.formula) and not self._is_law(fact)]
        self.add(vector_facts(place, pool, compared, self.headed(SAME)), is_at_hand=False)
        self.add(sums.exchanges(place, pool), is_at_hand=False)
        if any(term.head == INTEGRAL for loop in pool.headed(INTEGRAL, *LOOPS) for term in subterms(loop)):
            from .integrals.facts import integral_facts, open_orders  # it gathers facts itself

            self.add(integral_facts(place, pool, self.claim, is_thorough))
            self.boundaries.update(dict.fromkeys(open_orders(place, pool) if is_thorough else ()))
        if is_thorough:
            self.boundaries.update(dict.fromkeys(open_chords(place, pool, predicates)))
            self.add(sums.summed(self.here, pool, self.headed(ALL)))
            self.add(sums.signs(place, pool), is_at_hand=False)
            self.add(sums.single_terms(place, pool))

    def bound_suprema(self) -> None:
        self.add(found(*(self._upper_bound(term) for term in self.pool.headed(SUPREMUM))))

    def _is_law(self, fact: Fact) -> bool:
        return fact not in self._derived and fact.formula not in self.place.known.facts

    def _upper_bound(self, term: Call) -> Fact | None:
        """That each of a supremum's terms is at most it."""
        place, algebra, key = self.here, self.algebra, ("upper bound", term)
        if (fact := self.place.known.recalled(key)) is not None:
            return fact  # type: ignore[no-any-return]
        if not (is_finite := place.stated(Call("is_finite", (term,)), Effort.FULL)):
            return None
        variable, body = algebra.shapes.opened(term)
        claim = algebra.normal(for_all(variable, term.args[1], Call("<=", (body, term))))
        if claim.head != ALL:
            return None
        step, own, inside = place.having([is_finite]).fixing(claim)
        rest, proof = algebra.at(claim, own), list[dict[str, object]]()
        name, inside = (
            inside.supposing(rest.args[0]) if isinstance(rest, Call) and rest.head == "implies" else ("", inside)
        )
        if not (bound := inside.law("upper bound", Effort.PLAIN, e=algebra.terms_of(term), x=own)):
            return None
        proof = [{"rule": "recall", "of": bound}]
        proof = [{"rule": "suppose", "name": name, "proof": proof}] if name else proof
        fact = place.made({"rule": "state", "fact": claim, "proof": [step | {"proof": proof}]}, claim)
        self.place.known.memory[key] = fact
        return fact

    def ground(self, with_equations: bool = True, with_bounds: bool = False) -> Ground:
        facts = [fact for fact in self.facts.values() if is_about_numbers(fact.formula) or fact.formula.head == SAME]
        equations = Equations(self.algebra, [])
        if with_equations:
            tests = self._decided_tests([self.claim, *(fact.formula for fact in facts)])
            equal = [fact for fact in facts if fact.formula.head in ("==", SAME)]
            equations = Equations(self.algebra, equal, tests, keeps_products=not self.algebra.is_scalar(self.claim))
        others = (
            fact for fact in self.facts.values() if fact.formula.head in (self.claim.head, "not") and fact not in facts
        )
        own = [] if is_about_numbers(self.claim) else list(others)
        ground = grounded(self.algebra, self.claim, [*facts, *own], equations, self.place.prover.base)
        if with_bounds:
            formulas = [ground.claim, *(formula for _, formula in ground.comparisons())]
            ground.rows += [(fact, fact.formula) for fact in self._evident_bounds(formulas)]
        return ground

    def _decided_tests(self, formulas: list[Node]) -> list[Fact]:
        tests = dict.fromkeys(term.args[0] for term in closed_terms(formulas) if term.head == "if")
        decided = []
        for test in list(tests)[:8]:
            for case in (test, self.algebra.opposite(test)):
                effort = Effort.PLAIN if is_about_numbers(case) or case.size > LONG_TEST else Effort.LIGHT
                with attempt():
                    if (fact := self.place.stated(case, effort)) and fact.formula == case:
                        decided.append(fact)
                        break
        return decided

    def _evident_bounds(self, formulas: list[Call]) -> Iterator[Fact]:
        """Of the real functions, such as exp, and of even powers."""
        algebra = self.algebra
        monomials = dict.fromkeys(m for formula in formulas if is_comparison(formula) for m in algebra.gap(formula))
        claims: list[Node] = [
            Call(">=", (of_monomial(m), ZERO))
            for m in monomials
            if m and all(n % 2 == 0 and head_of(b) != "/" for b, n in m)
        ]
        for base in dict.fromkeys(base for monomial in monomials for base, _ in monomial):
            if isinstance(base, Call) and base.head in REAL_HEADS and not algebra.is_scalar(base):
                claims += _bounds(base)
        memory = self.place.prover.algebra.evident
        for claim in claims:
            if claim not in memory:
                memory[claim] = self.place.evident(claim)
            yield memory[claim]


def _depth(formula: Node) -> int:
    if not (isinstance(formula, Call) and formula.head in (ALL, "implies")):
        return 0
    return _depth(formula.args[1]) if formula.head == "implies" else 1 + _depth(formula.args[0])


def _bounds(term: Call) -> list[Node]:
    match term:
        case Call("abs", (inside,)):
            return [Call(">=", (term, side)) for side in (inside, call("-", inside))]
        case Call("max" | "min", sides):
            return [Call(">=" if term.head == "max" else "<=", (term, side)) for side in sides]
        case Call("exp" | "softplus"):
            return [Call(">", (term, ZERO))]
        case Call("sigmoid"):
            return [Call(">", (term, ZERO)), Call("<", (term, ONE))]
        case Call("if", (_, Number(first), Number(second))):
            return [Call(">=", (term, number(min(first, second)))), Call("<=", (term, number(max(first, second))))]
    return []


def _is_ground(formula: Node) -> bool:
    return is_about_numbers(formula) or head_of(formula) == SAME
