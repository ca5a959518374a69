"""A certificate in words: the steps that the checker accepted, or its counterexample worked out."""

from ..checker._certificate import Certificate
from ..checker._outcomes import Undecided, Verdict
from ..language._errors import TooLarge
from ._averages import worked_sample_proof
from ._blocks import Block, Line
from ._counterexamples import worked_counterexample
from ._proofs import worked_proof
from ._vectors import worked_vector_proof


def explain(certificate: Certificate) -> list[Block]:
    """Of a certificate that the checker accepts."""
    try:
        if certificate["verdict"] != Verdict.PROVED:
            return list(worked_counterexample(certificate))
        if "averages" in certificate:
            return list(worked_sample_proof(certificate))
        is_about_vectors = "termwise" in certificate or "lengths" in certificate
        return list((worked_vector_proof if is_about_vectors else worked_proof)(certificate))
    except (Undecided, TooLarge, RecursionError):
        return [Line(("It is too large to write out here. The certificate holds it in full.",))]
