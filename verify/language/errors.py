"""The errors that bad input raises."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Something the user gave cannot be read. The message names the cause."""


class TooLarge(InputError):
    """An expression is past one of the stated limits."""


def suggestion(name: str, known: Iterable[str], likeness: float = 0.4) -> str:
    """A clause that offers the nearest known name, to end an error message with."""
    nearest = difflib.get_close_matches(name.lower(), sorted(known), n=1, cutoff=likeness)
    return f"; did you mean '{nearest[0]}'?" if nearest else ""
