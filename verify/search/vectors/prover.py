"""Proofs about vectors: for every length at once, or else for one length after another."""

from dataclasses import replace
from itertools import takewhile

from ...checker.interface.proofs import Proof, ProofChecker, Region, Step, goal_of, restated
from ...derived.vectors.lengths import Sizes, every_size, with_sizes
from ...language.printing import to_text
from ...language.tree import ONE, Call, negation
from ..counterexamples.entries import sizes_text, small_sizes
from ..provers import Problem
from ..reals.drafts import attempt
from ..reals.prover import ProofSearch
from .termwise import termwise_proof

MAX_REPORTED = 4


class VectorProver:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._statement = restated(problem.statement, problem.goal)
        self._region = goal_of(self._statement, Region(metrics=problem.goal.region.metrics)).advanced().region
        self._proofs: dict[str, Proof] = {}

    def prove(self, steps: int) -> Proof | None:
        if found := termwise_proof(self._statement, steps):
            return [{"rule": "termwise", "termwise": found[0], "proof": found[1]}]
        cases = every_size(self._statement)
        if cases is None:
            return self._apart_from_no_entries(steps)
        if not all(self._proves(sizes, steps) for sizes in cases):
            return None
        return [{"rule": "lengths", "lengths": [self._proofs[sizes_text(sizes)] for sizes in cases]}]

    def advice(self, steps: int) -> str:
        cases = (sizes for sizes in small_sizes(self._statement, self._region)[:MAX_REPORTED] if sizes)
        proved = list(map(sizes_text, takewhile(lambda sizes: self._proves(sizes, steps), cases)))
        return f"The checker accepted a proof for {'; '.join(proved)}." if proved else ""

    def _apart_from_no_entries(self, steps: int) -> Proof | None:
        """The rules for every length need an entry."""
        goal, lengths = self._problem.goal.advanced(), set(self._statement.scope.vectors.values())
        has_entry = Call(">=", (next(iter(lengths)), ONE))
        if len(lengths) > 1 or goal.region.truth(has_entry) is not None:
            return None
        step: Step = {"rule": "cases", "on": to_text(has_entry)}
        for case, condition in (("fails", negation(has_entry)), ("holds", has_entry)):
            step[case] = VectorProver(replace(self._problem, goal=goal.assuming(condition))).prove(steps)
            if step[case] is None:
                return None
        return [step]

    def _proves(self, sizes: Sizes, steps: int) -> bool:
        if (key := sizes_text(sizes)) not in self._proofs:
            with attempt():
                fixed = with_sizes(self._statement, sizes)
                proof = ProofSearch(fixed, steps).prove(goal_of(fixed))
                if proof is not None:
                    ProofChecker(fixed).check(goal_of(fixed), proof)
                    self._proofs[key] = proof
        return key in self._proofs
