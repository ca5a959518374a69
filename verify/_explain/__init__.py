"""A certificate in words: the steps that the checker accepted, or its counterexample worked out."""

from ..checker._certificate import Certificate
from ._blocks import Block
from ._counterexamples import worked_counterexample
from ._proofs import worked_proof


def explain(certificate: Certificate) -> list[Block]:
    return list(worked_proof(certificate) if "proof" in certificate else worked_counterexample(certificate))
