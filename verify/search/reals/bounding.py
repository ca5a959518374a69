"""Two moves that many tactics share: to use a lemma at some values, and to give away what is known to be spare."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from ...checker.interface.proofs import Goal, Proof, goal_of, instance, positive, resolve
from ...language.formulas import times
from ...language.printing import to_text
from ...language.statement import Statement, read_statement
from ...language.tree import Call, Node, Symbol, call, difference, is_whole, variables
from ...numeric.gaps import is_strict
from ...numeric.simplify import tidy
from .drafts import Draft, Stuck
from .tactics.algebraic import gap_of, rewritten

Spare = tuple[Node, Node]  # a weight, and an amount that is known not to be negative


@lru_cache(maxsize=256)
def lemma_of(claim: str, /, *assume: str, **domains: str) -> Statement:
    return read_statement(claim, domains, assume)


def using(draft: Draft, lemma: Statement, at: Mapping[str, Node], proof: Proof | None = None, depth: int = 2) -> Draft:
    """With the lemma's claim at these values for a fact. Without a `proof`, one is searched for."""
    values = {name: draft.as_read(value) for name, value in at.items()}
    conditions, stated = instance(draft.prover.statement, draft.region, lemma, values)
    applies = draft.prover.close(Goal(draft.region, conditions), max(draft.depth, 0))
    if proof is None:
        proof = draft.prover.about(lemma).close(goal_of(lemma), depth)
    fact = draft.relation(resolve(stated, draft.region))
    follows = draft.prover.close(Goal(draft.region, fact, (stated,)), 0)
    texts = {name: to_text(value) for name, value in at.items()}
    return draft.adding(
        "lemma", fact, statement=lemma.to_json(), at=texts, proof=proof, applies=applies, follows=follows
    )


def restated(draft: Draft, claim: Node, facts: Iterable[Node], values: Mapping[str, Node], depth: int) -> Proof:
    """Finish by a lemma with this claim and these assumptions. A variable that has no value stands for itself."""
    assumed = [fact for fact in facts if variables(fact)]
    held = variables(Call(",", (claim, *assumed)))
    at = {name: Symbol(name) for name in draft.prover.statement.domains if name in held} | dict(values)
    domains = {name: "integers" if is_whole(value, draft.region.integers) else "reals" for name, value in at.items()}
    return using(draft, lemma_of(to_text(claim), *map(to_text, assumed), **domains), at, depth=depth).finished()


def remainder(draft: Draft, claim: Call, spare: Sequence[Spare]) -> Node:
    """The gap, less the weighted amounts. Raises Stuck if that seems to be negative somewhere."""
    rest = difference(gap_of(claim), call("+", *(times(*pair) for pair in spare)))
    if not draft.probes.size or not all(draft.is_plausible(positive(t, False)) for t in (rest, *(w for w, _ in spare))):
        raise Stuck
    return tidy(draft.as_read(rest), draft.region)


def given_away(draft: Draft, claim: Call, spare: Sequence[Spare]) -> Proof:
    """Finish by showing that the remainder of the gap is still not negative."""
    rest = remainder(draft, claim, spare)
    for weight, _ in spare:
        draft = draft.having(positive(weight, strict=False))
    has_room = any(
        draft.region.signs(draft.as_read(w)) == draft.region.signs(draft.as_read(a)) == {1} for w, a in spare
    )
    draft = draft.having(positive(rest, is_strict(claim) and not has_room))
    return rewritten(draft, claim, call("+", rest, *(times(*pair) for pair in spare)))
