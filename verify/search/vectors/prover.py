"""Proofs about vectors: for every length at once, or else for one length after another."""

from itertools import takewhile

from ...checker.region import Region
from ...checker.rules.vectors.lengths import Sizes, check_size, every_size, whole_goal, with_sizes
from ...language.statement import Statement
from ..certifier import Argument
from ..counterexamples.entries import sizes_text, small_sizes
from ..reals.drafts import Proof, attempt
from ..reals.prover import ProofSearch
from .termwise import termwise_proof

MAX_REPORTED = 4


class VectorProver:
    def __init__(self, statement: Statement, region: Region) -> None:
        self._statement, self._region = statement, region
        self._proofs: dict[str, Proof] = {}

    def prove(self, steps: int) -> Argument | None:
        if found := termwise_proof(self._statement, steps):
            return {"termwise": found[0], "proof": found[1]}
        cases = every_size(self._statement)
        if cases is None or not all(self._proves(sizes, steps) for sizes in cases):
            return None
        return {"lengths": [self._proofs[sizes_text(sizes)] for sizes in cases]}

    def proved_lengths(self, steps: int) -> str:
        """A sentence on the first few lengths, as far as the checker accepts proofs for them."""
        cases = (sizes for sizes in small_sizes(self._statement, self._region)[:MAX_REPORTED] if sizes)
        proved = list(map(sizes_text, takewhile(lambda sizes: self._proves(sizes, steps), cases)))
        return f" The checker accepted a proof for {'; '.join(proved)}." if proved else ""

    def _proves(self, sizes: Sizes, steps: int) -> bool:
        if (key := sizes_text(sizes)) not in self._proofs:
            with attempt():
                fixed = with_sizes(self._statement, sizes)
                proof = ProofSearch(fixed, steps).prove(whole_goal(fixed))
                if proof is not None:
                    check_size(self._statement, sizes, proof)
                    self._proofs[key] = proof
        return key in self._proofs
