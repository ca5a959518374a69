"""A certificate in words: the steps that the checker accepted, or its counterexample worked out."""

from ..checker.certificate import Certificate
from ..checker.outcomes import Undecided, Verdict
from ..documents.blocks import Block, Line
from ..language.errors import TooLarge
from .counterexamples import worked_counterexample
from .reals import worked_proof
from .samples import worked_sample_proof
from .vectors import worked_vector_proof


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
