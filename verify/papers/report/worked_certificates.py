"""A certificate as the Markdown of a page."""

from typing import Any

from ...checker.certificate import Certificate, check
from ...checker.outcomes import CertificateError
from ...documents.blocks import Outline
from ...documents.markdown import Markdown
from ...explain.certificates import explain
from ..claims.records import Record


def worked(certificate: Certificate) -> str:
    return Markdown().write(
        [Outline(tuple(explain(certificate)))] if certificate["verdict"] == "proved" else explain(certificate)
    )


def worked_if_accepted(record: Record, certificate: Any) -> str | None:
    """A certificate that was kept from an earlier run may have been changed since, so it is checked again."""
    try:
        if check(certificate) != record.verdict or certificate["statement"] != record.statement:
            return None
    except CertificateError:
        return None
    return worked(certificate) if certificate.get("witness") == record.witness else None
