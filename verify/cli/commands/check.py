"""`verify check`."""

import json
from collections.abc import Sequence
from concurrent.futures import as_completed
from functools import partial
from pathlib import Path
from typing import Any

from ...checker.interface.proofs import MEASUREMENT_FORMAT
from ...checker.outcomes import CertificateError, UnreadableCertificate
from ...derived.checking import accept, check
from ...documents.files import certificate_files, read_certificate
from ...engine.progress import begin
from ...engine.request import checked_timeout
from ...engine.worker import Worker, WorkFailed
from ...papers.run.checking import Checks, Name
from .common import Answer, Exit, header


def check_files(paths: Sequence[Path], timeout: float) -> Answer:
    files, timeout = dict.fromkeys(file for path in paths for file in certificate_files(path)), checked_timeout(timeout)
    entries = _entries(list(files), timeout)
    errors = [f"{entry['path']}: {entry['reason']}" for entry in entries if entry.pop("unreadable", False)]
    accepted = sum(entry["accepted"] for entry in entries)
    rejected = len(entries) - accepted
    lines = [_checked_line(entry, is_alone=len(entries) == 1) for entry in entries]
    text = "" if len(errors) == len(entries) else "\n".join([*lines, f"{accepted} accepted, {rejected} rejected."])
    data = {**header("check"), "accepted": accepted, "rejected": rejected, "certificates": entries}
    return Answer(Exit.BAD_INPUT if errors else Exit.FAILED if rejected else Exit.AS_EXPECTED, text, data, errors)


def _entries(files: list[Path], timeout: float) -> list[dict[str, Any]]:
    """In the order of the files, which are checked side by side."""
    entries, certificates = {(str(file), ""): {"path": str(file), "accepted": False} for file in files}, {}
    for name, file in zip(entries, files, strict=True):
        try:
            certificates[name] = read_certificate(file)
        except UnreadableCertificate as error:
            entries[name] |= {"reason": str(error), "unreadable": True}

    def check_one(name: Name, worker: Worker) -> dict[str, Any]:
        try:
            return worker.run(partial(_checked, json.dumps(certificates[name])), timeout)
        except WorkFailed as failure:
            return {"reason": f"its check did not finish. {failure}"}

    checks = Checks(certificates, check_one, _workers() if len(certificates) > 1 else 1)
    with checks.running():
        finishing = as_completed(checks.outcomes.values())
        for number in range(1, len(certificates) + 1):
            begin(f"checking certificate {number:,} of {len(certificates):,}")
            next(finishing)
    return [entry | (checks.outcomes[name].result() if name in certificates else {}) for name, entry in entries.items()]


def _workers() -> int:
    from ...papers.run.pool import default_workers  # too slow to load for one certificate

    return default_workers()


def _checked(text: str) -> dict[str, Any]:
    certificate = json.loads(text)
    try:
        if isinstance(certificate, dict) and certificate.get("format") == MEASUREMENT_FORMAT:
            verdict, textbook = check(certificate), list[str]()
        else:
            verdict, textbook = (accepted := accept(certificate)).verdict, list(accepted.textbook)
        return {"accepted": True, "verdict": verdict.value, "statement": _statement(certificate), "textbook": textbook}
    except CertificateError as error:
        return {"reason": str(error), "unreadable": isinstance(error, UnreadableCertificate)}


def _statement(certificate: dict[str, Any]) -> Any:
    if certificate["format"] != MEASUREMENT_FORMAT:
        return certificate["statement"]
    where = {"S": f"the {len(certificate['y_true']):,} rows of this file"}
    return {"claim": f"smce(S) == {certificate['smce']}", "vars": {}, "assume": [], "where": where}


def _checked_line(entry: dict[str, Any], is_alone: bool) -> str:
    from ...notation.text import reading

    if not entry["accepted"]:
        return f"{entry['path']}: REJECTED: {entry['reason']}"
    stated = reading(entry["statement"])
    stated += f"\n  It rests on textbook theorems, taken without proof: {', '.join(entry['textbook'])}." * bool(
        entry["textbook"]
    )
    return f"{entry['path']}: {entry['verdict']}: {stated if is_alone else ' '.join(stated.split())}"
