"""A certificate as the Markdown of a page."""

from typing import Any

from .._claims._records import Record
from .._explain import explain
from ..checker._certificate import Certificate, check
from ..checker._outcomes import CertificateError, Verdict
from . import _markdown


def worked(certificate: Certificate) -> str:
    return _markdown.blocks(explain(certificate), as_list=certificate["verdict"] == Verdict.PROVED)


def worked_if_accepted(record: Record, certificate: Any) -> str | None:
    """A certificate that was kept from an earlier run may have been changed since, so it is checked again."""
    try:
        if check(certificate) != record.verdict or certificate["statement"] != record.statement:
            return None
    except CertificateError:
        return None
    return worked(certificate) if certificate.get("witness") == record.witness else None
