"""The exact smce of a user's predictions, with a certificate."""

import math
from decimal import Decimal
from fractions import Fraction
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..checker.interface.metrics import MAX_BITS, MAX_ROWS, exact_smce
from ..checker.interface.proofs import MEASUREMENT_FORMAT
from ..checker.outcomes import CertificateError
from ..language.errors import InputError, TooLarge
from ._rows import read_rows


class CertifiedValue(NamedTuple):
    value: Fraction
    certificate: dict[str, Any]  # JSON-ready; `verify.check` says "proved" of it


def certified_smce(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None) -> CertifiedValue:
    """The smce as an exact fraction. A Fraction or a Decimal is taken as it is, and a float as it prints."""
    rows = read_rows(y_true, y_prob, sample_weight)
    if len(rows.labels) > MAX_ROWS:
        raise TooLarge(f"a certified smce takes at most {MAX_ROWS:,} rows, not {len(rows.labels):,}")
    predictions, scale = _scaled(y_prob)
    counts = [1] * len(predictions) if sample_weight is None else _scaled(sample_weight)[0]
    columns = {"y_true": rows.labels.astype(int).tolist(), "y_prob": predictions, "count": counts}
    columns = {name: list(compress(column, counts)) for name, column in columns.items()}
    try:
        value = exact_smce(*columns.values(), scale=scale)
    except CertificateError as error:  # a number just outside its range can round into it
        raise InputError(str(error)) from None
    header = {"format": MEASUREMENT_FORMAT, "version": 1}
    return CertifiedValue(value, {**header, "smce": str(value), "scale": scale, **columns})


def _scaled(column: ArrayLike) -> tuple[list[int], int]:
    """The numerators over a common denominator, and that denominator."""
    array = np.asarray(column).ravel()
    is_narrow = array.dtype.kind == "f" and array.dtype != np.float64  # tolist would widen it, and add digits
    ratios = list(map(_ratio, array if is_narrow else array.tolist()))
    scale = 1
    for bottom in {bottom for _, bottom in ratios}:
        if (scale := math.lcm(scale, bottom)).bit_length() > MAX_BITS:
            raise TooLarge(f"the common denominator has more than {MAX_BITS:,} bits")
    return [top * (scale // bottom) for top, bottom in ratios], scale


def _ratio(entry: Any) -> tuple[int, int]:
    number = Decimal(str(entry)) if isinstance(entry, float | np.floating | Decimal) else Fraction(entry)
    if isinstance(number, Decimal) and number and abs(number.adjusted()) > MAX_BITS:
        raise TooLarge(f"{number:.3e} has more than {MAX_BITS:,} bits")
    return number.as_integer_ratio()
