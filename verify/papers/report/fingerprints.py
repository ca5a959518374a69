"""Whether a section's page is just what writing it again would give, so that its proofs need not be put into words."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import PurePosixPath

from ...engine.dispatch import NOT_IN_WORDS
from ..claims.records import Page, SourceRecord
from ..digests import digest, run_digest
from .layout import certificate_path, page_path
from .section_page import NOT_ACCEPTED

Reader = Callable[[PurePosixPath], bytes]  # of a report's files; one that is missing is empty


def page_fingerprint(source: SourceRecord, page: Page, read: Reader) -> str:
    """Of the page's file, and of all that it is made from. One that lacks a proof has none."""
    written = read(page_path(source.id, page.id))
    if not written or any(words.encode() in written for words in (NOT_ACCEPTED, NOT_IN_WORDS)):
        return ""
    records = json.dumps([source.id, source.title, source.file, asdict(replace(page, fingerprint=""))])
    certificates = (read(certificate_path(source.id, record.id)) for record in page.items if record.has_certificate)
    return digest(run_digest(), written, records, *certificates)[:32]
