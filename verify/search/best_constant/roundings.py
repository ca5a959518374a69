"""The values near an estimated constant at which a claim is worth checking, as statement text."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from ...language.printing import to_text
from ...numeric.closed_forms import closed_forms

ZERO_BELOW = 1e-9


def recognised(value: float) -> list[str]:
    """A constant that is only approached in a limit is estimated less well, so the error allowed rises."""
    for error in (1e-10, 1e-7, 1e-5, 1e-3):
        if forms := closed_forms(value, error * abs(value) + ZERO_BELOW / 100):
            return list(map(to_text, forms))
    return []


def beyond(value: float, side: int, digits: int) -> str:
    """The first decimal of that many digits that is clearly on that side of the value."""
    if abs(value) < ZERO_BELOW:
        return f"{Decimal(side).scaleb(1 - digits):f}"
    unit = 10.0 ** (math.floor(math.log10(abs(value)) + 1e-4) + 1 - digits)
    moved = Decimal(value + side * unit / 8).quantize(
        Decimal(f"{unit:.0e}"), ROUND_CEILING if side > 0 else ROUND_FLOOR
    )
    return f"{moved.normalize() + 0:f}"


def whole_beyond(value: float, side: int, or_equal: bool) -> str:
    shifted = side * value + (-1 if or_equal else 1) * 1e-7
    return str(side * math.ceil(shifted))
