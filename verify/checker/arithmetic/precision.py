"""Arb's working precision. python-flint keeps it in one global, so threads have to take turns."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flint import ctx

DEFAULT_BITS = 53

_turn = threading.RLock()


@contextmanager
def working_at(bits: int, terms: int | None = None) -> Iterator[None]:
    """`terms` is the length of a power series."""
    with _turn:
        before = ctx.prec, ctx.cap
        try:
            ctx.prec, ctx.cap = bits, terms or ctx.cap
            yield
        finally:
            ctx.prec, ctx.cap = before


def _after_fork() -> None:
    """The thread whose turn it was does not exist in the child."""
    global _turn
    _turn = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
