"""A certificate in words: the steps that the checker accepted, or its counterexample worked out."""

from ..checker.interface.proofs import Accepted
from ..checker.outcomes import Undecided
from ..documents.blocks import Block, Line, Outline
from ..language.errors import TooLarge
from .counterexamples import worked_counterexample
from .proofs import worked_proof


def explain(accepted: Accepted) -> list[Block]:
    try:
        if accepted.theorem:
            return [Outline(tuple(worked_proof(accepted.theorem)))]
        return list(worked_counterexample(accepted))
    except (Undecided, TooLarge, RecursionError):
        return [Line(("It is too large to write out here. The certificate holds it in full.",))]
