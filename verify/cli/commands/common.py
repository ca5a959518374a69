"""What the commands share: their way of answering, and options of the form name=value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from ...language.errors import InputError

VERSION = 1

_JOINT = re.compile(r":?=|[∈≔]|\\(?:in|coloneqq|triangleq)(?![a-zA-Z])")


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


def named_values(flag: str, entries: Sequence[str], example: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for entry in entries:
        name, value, *_ = (part.strip() for part in (*_JOINT.split(entry, maxsplit=1), ""))
        if not (name and value):
            raise InputError(f"{flag} takes the form '{example}', not {entry!r}")
        if pairs.setdefault(name, value) != value:
            raise InputError(f"{flag} gives {name} twice")
    return pairs


def header(command: str) -> dict[str, Any]:
    return {"format": f"calverify-{command}", "version": VERSION}
