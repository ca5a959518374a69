"""A count of the work done, so that no certificate and no search can run on for ever.

A unit is about as much as one operation on intervals. Counts do not depend on how busy the machine is.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from typing import ParamSpec, TypeVar

_Given = ParamSpec("_Given")
_Found = TypeVar("_Found")


class Exhausted(Exception):
    """The allowance of work is used up."""


@dataclass
class Allowance:
    left: float


_current: ContextVar[Allowance | None] = ContextVar("allowance", default=None)
_caches: list[Callable[[], None]] = []


def spend(units: float) -> None:
    """Call it before the work, which is then not done if there is too little left."""
    if allowance := _current.get():
        if allowance.left <= units:
            raise Exhausted
        allowance.left -= units


def remembered(function: Callable[_Given, _Found]) -> Callable[_Given, _Found]:
    """Keeps the latest answers of a function that spends work."""
    kept = lru_cache(maxsize=8192)(function)
    _caches.append(kept.cache_clear)
    return kept  # type: ignore[return-value]


def forget() -> None:
    """So that the count of work does not depend on what ran before."""
    for clear in _caches:
        clear()


@contextmanager
def limited(units: float) -> Iterator[Allowance]:
    """Work in this block counts against any outer allowance too."""
    outer = _current.get()
    given = min(units, outer.left) if outer else units
    inner = Allowance(given)
    token = _current.set(inner)
    try:
        yield inner
    finally:
        _current.reset(token)
        if outer:
            outer.left -= given - inner.left
