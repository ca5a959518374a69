"""A relation as a sum of facts and of squares, with weights that depend on parameters."""

from dataclasses import replace
from itertools import combinations_with_replacement

from ...language.abstract.domains import ORIGIN
from ...language.heads import SAME
from ...language.tree import ZERO, Call, Node
from ..reals.drafts import attempt
from .algebra import is_comparison
from .equations import Equations
from .facts import Steps
from .ground import Ground, by_real_rules, by_weights, grounded
from .images import restated
from .multipliers import Parametric, bounded_atoms, parameter_choices
from .place import Place, found
from .squares import Gram
from .vectors import projected, vectors_in

BRIEF_ROWS = 12
MAX_EQUATIONS = 6


def _by_consequence(place: Place, problem: Parametric, steps: int) -> Steps | None:
    seen = set[Node]()
    for claim, own in problem.consequences(steps):
        if claim not in seen:
            seen.add(claim)
            fact = place.proved(claim, own)
            if proof := by_real_rules(replace(problem.ground, rows=[*problem.ground.rows, (fact, claim)]), 0, steps):
                return proof
    return None


def by_multipliers(place: Place, ground: Ground, steps: int, may_solve: bool = False) -> Steps | None:
    if ground.claim.head == SAME and ground.claim.args[1] == ORIGIN:
        return _of_vectors(place, ground, steps)
    if ground.claim.head not in (">=", ">", "=="):
        return None
    key = (
        "no multipliers",
        ground.claim,
        frozenset(row[1] for row in ground.rows),
        steps,
        may_solve,
        place.prover.is_brief,
    )
    if key in place.algebra.memory:
        return None
    if (proof := _by_multipliers(place, ground, steps, may_solve)) is None:
        place.algebra.memory[key] = True
    return proof


def _of_vectors(place: Place, ground: Ground, steps: int) -> Steps | None:
    """An equation, by the square of what the replacements leave of it, from the others' products with that."""
    algebra, u = place.algebra, ground.claim.args[0]
    claim = algebra.normal(Call("<=", (Call("inner", (u, u)), ZERO)))
    equations = [restated(place, ground, row) for row in ground.rows if row[1].args[1:] == (ORIGIN,)]
    facts = [*found(*(projected(place, equation, u) for equation in equations[:MAX_EQUATIONS]))]
    facts += [fact for fact, formula in ground.rows if formula == fact.formula and is_comparison(formula)]
    own = grounded(algebra, claim, facts, Equations(algebra, []), ground.base)
    for parameters in parameter_choices(own):
        with attempt():
            if (proof := Parametric(own, parameters).proof(steps)) and (
                fact := place.law("definiteness", given=proof, u=u)
            ):
                return ground.step("recall", [fact], of=fact)
    return None


def _by_multipliers(place: Place, ground: Ground, steps: int, may_solve: bool) -> Steps | None:
    vectors = vectors_in(place.algebra, [ground.claim, *(formula for _, formula in ground.rows)])
    vectors = list(
        dict.fromkeys([*vectors, *vectors_in(place.algebra, [each.equation for each in ground.equations.replacements])])
    )
    pairs = combinations_with_replacement(vectors, 2)
    products = {base for pair in pairs for m in place.algebra.polynomial(Call("inner", pair)) for base, _ in m}
    for choice, parameters in enumerate(parameter_choices(ground)):
        with attempt():
            problem, is_brief = Parametric(ground, parameters), place.prover.is_brief
            if is_brief and choice and len(problem.rows) > BRIEF_ROWS:
                break
            if not may_solve and problem.goal.keys() <= {()} and (proof := _by_consequence(place, problem, steps)):
                return proof
            if not may_solve and (proof := problem.proof(steps)):
                return proof
            opaque = () if choice or may_solve else bounded_atoms(ground)
            if opaque and (proof := Parametric(ground, parameters, opaque=opaque).proof(steps)):
                return proof
            if choice > (not is_brief) or ground.claim.head == "==" or not vectors:
                continue
            for squares in Gram(Parametric(ground, parameters, products), vectors).squares(may_solve, not is_brief):
                facts = found(*(place.law("square", u=vector) for vector in squares))
                own = grounded(place.algebra, ground.written, facts, ground.equations, ground.base)
                own.rows = [*ground.rows, *own.rows]
                if proof := own.settled() or by_weights(own) or Parametric(own, parameters).proof(steps):
                    return proof
    return None
