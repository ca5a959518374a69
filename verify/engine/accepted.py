"""The certificates that this worker accepted last, with their traces, so that explaining one checks nothing again."""

import json
from collections import deque

from ..checker.interface.proofs import Accepted, Certificate
from ..checker.outcomes import CertificateError
from ..derived.checking import accept
from ..documents.blocks import Block
from .result import REASONS, Result

_latest: deque[Accepted] = deque(maxlen=8)


def result_of(accepted: Accepted) -> Result:
    _latest.appendleft(accepted)
    certificate = accepted.certificate
    return Result(
        verdict=accepted.verdict,
        statement=certificate["statement"],
        reason=REASONS[accepted.verdict],
        witness=certificate.get("witness"),
        subexpression=certificate.get("subexpression"),
        certificate=certificate,
        textbook=list(accepted.textbook),
    )


def replayed(certificate: Certificate) -> Result | None:
    """None if the checker rejects it."""
    try:
        return result_of(accept(certificate))
    except CertificateError:
        return None


def explained(certificate: Certificate) -> list[Block] | None:
    """None if the checker rejects it."""
    from ..explain.certificates import explain

    try:
        text = json.dumps(certificate)  # in which 1 and true differ
        accepted = next((own for own in _latest if json.dumps(own.certificate) == text), None) or accept(certificate)
    except CertificateError:
        return None
    return explain(accepted)
