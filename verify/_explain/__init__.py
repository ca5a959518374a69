"""A certificate in words: the steps that the checker accepted, or its counterexample worked out."""

from ..checker._certificate import Certificate
from ..checker._outcomes import Undecided, Verdict
from ..language._errors import TooLarge
from ._blocks import Block, Line
from ._counterexamples import worked_counterexample
from ._proofs import worked_proof


def explain(certificate: Certificate) -> list[Block]:
    """Of a certificate that the checker accepts."""
    try:
        return list((worked_proof if certificate["verdict"] == Verdict.PROVED else worked_counterexample)(certificate))
    except (Undecided, TooLarge, RecursionError):
        return [Line(("It is too large to write out here. The certificate holds it in full.",))]
