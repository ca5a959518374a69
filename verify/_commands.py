"""What each command does. It returns what to print, and prints nothing itself."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Any

from ._files import certificate_files, json_bytes, read_certificate
from .checker._certificate import check
from .checker._outcomes import CertificateError, UnreadableCertificate
from .language._errors import InputError

VERSION = 1


class Exit(IntEnum):
    AS_EXPECTED = 0
    FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3


@dataclass(frozen=True)
class Answer:
    code: Exit
    text: str
    data: dict[str, Any]
    errors: list[str] = field(default_factory=list)


def prove(
    statement: str, vars: Sequence[str], assume: Sequence[str], where: Sequence[str], save: Path | None, timeout: float
) -> Answer:
    from . import _proving
    from ._console import result_text

    if save and (save.is_dir() or not save.parent.is_dir()):
        raise InputError(f"cannot save to {save}: " + ("it is a folder" if save.is_dir() else "no such folder"))
    result = _proving.prove(
        statement, _pairs("--var", vars, "x=(0, 1)"), assume, _pairs("--where", where, "f(x)=x**2"), timeout
    )
    text = result_text(result)
    if save and result.certificate:
        save.write_bytes(json_bytes(result.certificate))
    if save:
        text += f"\n\nSaved to {save}." if result.certificate else "\n\nThere is no certificate to save."
    code = Exit.AS_EXPECTED if result else Exit.FAILED if result.certificate else Exit.UNDECIDED
    return Answer(code, text, result.to_json())


def _pairs(flag: str, entries: Sequence[str], example: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for entry in entries:
        name, equals, value = (part.strip() for part in entry.partition("="))
        if not (name and equals and value):
            raise InputError(f"{flag} takes the form '{example}', not {entry!r}")
        if pairs.setdefault(name, value) != value:
            raise InputError(f"{flag} gives {name} twice")
    return pairs


def run(files: Sequence[Path], only: Sequence[str], out: Path) -> Answer:
    from ._claims import _running
    from ._claims._loading import load
    from ._console import run_text, with_progress
    from ._reports._folder import Folder
    from ._reports._layout import INDEX

    folder, loaded = Folder(out), load(files)
    with closing(with_progress(_running.select(loaded, only), lambda job: job.item.id)) as jobs:
        fresh = {(job.source, job.item.id): _running.run(job) for job in jobs}
    folder.update(loaded, fresh)
    records = {key: found.record for key, found in fresh.items()}
    errors = [f"{id}: {record.reason}" for (_, id), record in records.items() if record.is_bad_input]
    shown = ("id", "kind", "verdict", "expected", "as_expected", "reason", "argued", "repairs", "statement", "witness")
    claims = [{"source": source} | {name: getattr(r, name) for name in shown} for (source, _), r in records.items()]
    code = Exit.AS_EXPECTED if all(record.as_expected for record in records.values()) else Exit.FAILED
    text = f"{run_text(records)}\nThe report is {out / INDEX}."
    return Answer(Exit.BAD_INPUT if errors else code, text, {**_header("run"), "claims": claims}, errors)


def check_files(paths: Sequence[Path]) -> Answer:
    entries, errors = [], []
    for file in dict.fromkeys(file for path in paths for file in certificate_files(path)):
        entry: dict[str, Any] = {"path": str(file), "accepted": False}
        try:
            certificate = read_certificate(file)
            verdict = check(certificate)
            entry |= {"accepted": True, "verdict": verdict.value, "statement": certificate["statement"]}
        except CertificateError as error:
            entry["reason"] = str(error)
            errors += [f"{file}: {error}"] if isinstance(error, UnreadableCertificate) else []
        entries.append(entry)
    accepted = sum(entry["accepted"] for entry in entries)
    rejected = len(entries) - accepted
    lines = [_checked_line(entry, is_alone=len(entries) == 1) for entry in entries]
    text = "" if len(errors) == len(entries) else "\n".join([*lines, f"{accepted} accepted, {rejected} rejected."])
    data = {**_header("check"), "accepted": accepted, "rejected": rejected, "certificates": entries}
    return Answer(Exit.BAD_INPUT if errors else Exit.FAILED if rejected else Exit.AS_EXPECTED, text, data, errors)


def _checked_line(entry: dict[str, Any], is_alone: bool) -> str:
    from ._reading import reading

    if not entry["accepted"]:
        return f"{entry['path']}: REJECTED: {entry['reason']}"
    stated = reading(entry["statement"])
    return f"{entry['path']}: {entry['verdict']}: {stated if is_alone else ' '.join(stated.split())}"


def _header(command: str) -> dict[str, Any]:
    return {"format": f"calverify-{command}", "version": VERSION}
