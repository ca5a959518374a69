"""Reading the fields of a certificate, which may hold anything."""

from typing import Any, TypeVar

from ._outcomes import CertificateError

_Value = TypeVar("_Value")


def field(record: Any, name: str, kind: type[_Value], default: _Value | None = None) -> _Value:
    if not isinstance(record, dict):
        raise CertificateError(f"expected an object with the field '{name}'")
    value = record.get(name, default)
    if not isinstance(value, kind):
        raise CertificateError(f"the field '{name}' is missing, or is not of type {kind.__name__}")
    return value
