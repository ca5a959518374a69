"""`verify prove`."""

from collections.abc import Sequence
from pathlib import Path

from .._files import json_bytes
from ..language._errors import InputError
from ._answer import Answer, Exit, named_values


def prove(
    statement: str, vars: Sequence[str], assume: Sequence[str], where: Sequence[str], save: Path | None, timeout: float
) -> Answer:
    from .. import _proving
    from .._console import result_text

    if save and (save.is_dir() or not save.parent.is_dir()):
        raise InputError(f"cannot save to {save}: " + ("it is a folder" if save.is_dir() else "no such folder"))
    result = _proving.prove(
        statement, named_values("--var", vars, "x=(0, 1)"), assume, named_values("--where", where, "f(x)=x**2"), timeout
    )
    text = result_text(result)
    if save and result.certificate:
        save.write_bytes(json_bytes(result.certificate))
    if save:
        text += f"\n\nSaved to {save}." if result.certificate else "\n\nThere is no certificate to save."
    code = Exit.AS_EXPECTED if result else Exit.FAILED if result.certificate else Exit.UNDECIDED
    return Answer(code, text, result.to_json())
