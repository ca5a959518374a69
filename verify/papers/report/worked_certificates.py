"""A certificate as the Markdown of a page."""

from typing import Any

from ...checker.certificate import Certificate, check
from ...checker.outcomes import CertificateError, Verdict
from ...documents import markdown
from ...explain.certificates import explain
from ..claims.records import Record


def worked(certificate: Certificate) -> str:
    return markdown.blocks(explain(certificate), as_list=certificate["verdict"] == Verdict.PROVED)


def worked_if_accepted(record: Record, certificate: Any) -> str | None:
    """A certificate that was kept from an earlier run may have been changed since, so it is checked again."""
    try:
        if check(certificate) != record.verdict or certificate["statement"] != record.statement:
            return None
    except CertificateError:
        return None
    return worked(certificate) if certificate.get("witness") == record.witness else None
