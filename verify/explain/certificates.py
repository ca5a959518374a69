"""A certificate in words: the steps that the checker accepted, or its counterexample worked out."""

from ..checker.interface.proofs import Accepted
from ..checker.outcomes import Undecided, Undefined
from ..documents.blocks import Block, Chain, Folded, Line, Outline
from ..language.errors import TooLarge
from .counterexamples import worked_counterexample
from .proofs import worked_proof


def explain(accepted: Accepted) -> list[Block]:
    try:
        if accepted.theorem:
            return _with_asides_folded(list(worked_proof(accepted.theorem)))
        if accepted.statement.is_abstract:
            from .abstract_counterexamples import worked_instance

            return list(worked_instance(accepted))
        return list(worked_counterexample(accepted))
    except (Undecided, Undefined, TooLarge, RecursionError):
        return [Line(("It is too large to write out here. The certificate holds it in full.",))]


def _with_asides_folded(blocks: list[Block]) -> list[Block]:
    asides = [block for block in blocks if isinstance(block, Line | Chain) and block.is_aside]
    main = [block for block in blocks if isinstance(block, Line | Chain) and not block.is_aside]
    tables = [block for block in blocks if not isinstance(block, Line | Chain)]
    folded = (
        [Folded("Details: side conditions and long calculations", (Outline(tuple(asides), is_proof=True),))]
        if asides
        else []
    )
    return [Outline(tuple(main), is_proof=True), *tables, *folded]
