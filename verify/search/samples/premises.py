"""Real proofs for the premises of a proof about every sample. The claims in one process share them."""

from collections.abc import Iterator, Sequence
from contextvars import Context
from dataclasses import replace

from ...checker.interface.proofs import Goal, Proof, ProofChecker, forget, limited, spend
from ...checker.interface.samples import Rows, facts
from ...derived.samples.premises import Premise
from ...language.statement import Statement
from ...language.tree import Call, variables, walk
from ..reals.drafts import Draft, attempt
from ..reals.prover import WORK_PER_STEP, ProofSearch
from ..trace import current_trace

MAX_KEPT = 5_000

_kept: dict[object, tuple[Proof | None, float]] = {}


def real_proof(statement: Statement, goal: Goal, steps: int) -> Proof | None:
    """A proof that was found earlier is paid for again, so that no verdict depends on what ran before."""
    key: tuple[object, ...] = (
        goal.claim,
        goal.guards,
        goal.region.facts,
        goal.region.integers,
        tuple(statement.domains),
        steps,
    )
    if current_trace().is_watched:
        key += (current_trace(),)  # so that the trace shows all the work of its own claim
    if key not in _kept:
        if len(_kept) == MAX_KEPT:
            _kept.clear()
        _kept[key] = Context().run(_searched, statement, goal, steps)  # outside the caller's allowance
    proof, work = _kept[key]
    forget()
    spend(work)
    return proof


def _searched(statement: Statement, goal: Goal, steps: int) -> tuple[Proof | None, float]:
    with limited(most := steps * WORK_PER_STEP) as allowance:
        return ProofSearch(statement, steps).prove(goal), most - allowance.left


def premise_proofs(rows: Rows, premises: Sequence[Premise], steps: int) -> list[Proof] | None:
    proofs: list[Proof] = []
    for position, premise in enumerate(premises):
        is_another_case = position and premise.case and premise.role == premises[position - 1].role
        proof = proofs[-1] if is_another_case and _proves(proofs[-1], premise) else _proof(rows, premise, steps)
        if proof is None:
            return None
        proofs.append(proof)
    return proofs


def _proves(proof: Proof, premise: Premise) -> bool:
    """Two labels often give one inequality, in different words."""
    with attempt():
        return bool(ProofChecker(premise.statement).check(premise.goal, proof))
    return False


def _proof(rows: Rows, premise: Premise, steps: int) -> Proof | None:
    draft = Draft(ProofSearch(premise.statement, steps), premise.goal, 0)
    for fact in _about_logits(rows, premise):
        own = tuple(known for known in draft.region.facts if known.free <= fact.free)
        alone = Goal(replace(draft.region, facts=own), fact)
        if proof := real_proof(rows.quantities.statement_in(fact.free), alone, steps):
            with attempt():
                draft = draft.including(draft.relation(fact), proof)
    rest = real_proof(premise.statement, draft.goal, steps)
    return None if rest is None else [*draft.steps, *rest]


def _about_logits(rows: Rows, premise: Premise) -> Iterator[Call]:
    """How far apart two rows' logits are. With that known, what a Lipschitz class asks of a function is linear."""
    if premise.role == "pair" and any(isinstance(p, Call) and p.head == "logit" for p in walk(premise.goal.claim)):
        for point in rows.predictions.values():
            v, twin = point.symbol, rows.twins[point.symbol.name]
            if twin.name in variables(premise.goal.claim):
                yield from facts("logit(b) - logit(a) >= 4*(b - a) and logit(b) - logit(a) >= 0", a=v, b=twin)
