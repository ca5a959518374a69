"""`verify ask`."""

from dataclasses import replace
from pathlib import Path, PurePosixPath

from ...checker.interface.proofs import FORMAT
from ...documents.files import json_bytes
from ...documents.own_files import OwnFiles
from ...engine.questions.reply import Reply
from ..console import result_text
from .common import Answer, Exit

_CODES = {True: Exit.AS_EXPECTED, False: Exit.FAILED, None: Exit.UNDECIDED}


def folder_for(save: Path | None) -> OwnFiles | None:
    return OwnFiles(save, json_formats=[FORMAT]) if save else None


def answered(question: str, reply: Reply, folder: OwnFiles | None) -> Answer:
    paragraphs = [reply.summary, *(result_text(replace(result, best=None)) for result in reply.results)]
    certificates = [result.certificate for result in reply.results if result.certificate]
    if folder and certificates:
        files = {PurePosixPath(f"{question}-{k}.cert.json"): json_bytes(c) for k, c in enumerate(certificates, 1)}
        folder.require_own(files)
        folder.replace(files)
        paragraphs.append(f"Saved {', '.join(map(str, files))}.")
    return Answer(_CODES[reply.answer], "\n\n".join(paragraphs), reply.to_json())
