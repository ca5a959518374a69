"""Reading the fields of a certificate, which may hold anything."""

from collections.abc import Sized
from typing import Any, TypeVar

from .outcomes import CertificateError

Step = dict[str, Any]
Proof = list[Step]

_Value = TypeVar("_Value")
_Entries = TypeVar("_Entries", bound=Sized)


def field(record: Any, name: str, kind: type[_Value], default: _Value | None = None) -> _Value:
    if not isinstance(record, dict):
        raise CertificateError(f"expected an object with the field '{name}'")
    value = record.get(name, default)
    if not isinstance(value, kind):
        raise CertificateError(f"the field '{name}' is missing, or is not of type {kind.__name__}")
    return value


def short_field(record: Any, name: str, kind: type[_Entries], most: int, default: _Entries | None = None) -> _Entries:
    entries = field(record, name, kind, default)
    if len(entries) > most:
        raise CertificateError(f"the field '{name}' has more than {most:,} entries")
    return entries
