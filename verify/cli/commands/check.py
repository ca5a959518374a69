"""`verify check`."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ...checker.interface.proofs import MEASUREMENT_FORMAT, accept, check
from ...checker.outcomes import CertificateError, UnreadableCertificate
from ...documents.files import certificate_files, read_certificate
from ...engine.progress import begin
from ...engine.request import checked_timeout
from ...engine.worker import Worker, WorkFailed
from .common import Answer, Exit, header


def check_files(paths: Sequence[Path], timeout: float) -> Answer:
    files, timeout = dict.fromkeys(file for path in paths for file in certificate_files(path)), checked_timeout(timeout)
    entries, errors, worker = list[dict[str, Any]](), list[str](), Worker()
    for file in files:
        begin(f"checking certificate {len(entries) + 1:,} of {len(files):,}")
        entry: dict[str, Any] = {"path": str(file), "accepted": False}
        try:
            entry |= worker.run(partial(_checked, json.dumps(read_certificate(file))), timeout)
        except UnreadableCertificate as error:
            entry |= {"reason": str(error), "unreadable": True}
        except WorkFailed as failure:
            entry["reason"] = f"its check did not finish. {failure}"
        errors += [f"{file}: {entry['reason']}"] if entry.pop("unreadable", False) else []
        entries.append(entry)
    accepted = sum(entry["accepted"] for entry in entries)
    rejected = len(entries) - accepted
    lines = [_checked_line(entry, is_alone=len(entries) == 1) for entry in entries]
    text = "" if len(errors) == len(entries) else "\n".join([*lines, f"{accepted} accepted, {rejected} rejected."])
    data = {**header("check"), "accepted": accepted, "rejected": rejected, "certificates": entries}
    return Answer(Exit.BAD_INPUT if errors else Exit.FAILED if rejected else Exit.AS_EXPECTED, text, data, errors)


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
