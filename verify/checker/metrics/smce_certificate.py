"""A certificate of one number: the smce of a large sample, written in integers."""

from fractions import Fraction
from itertools import pairwise
from typing import Any

from ...language.errors import TooLarge
from ...language.expansion import read_rational
from ..fields import field
from ..outcomes import CertificateError, Verdict
from .chain_dp import largest_linear

MAX_ROWS = 200_000
MAX_BITS = 2_000  # of the scale, and of the total weight
_FIELDS = ("format", "version", "smce", "scale", "y_true", "y_prob", "count")


def check_measurement(certificate: dict[str, Any]) -> Verdict:
    if certificate.keys() - _FIELDS:  # such as a statement, for which it would seem to vouch
        raise CertificateError(f"a certificate of an smce has only the fields {', '.join(_FIELDS)}")
    columns = (field(certificate, name, list) for name in ("y_true", "y_prob", "count"))
    value = exact_smce(*columns, scale=field(certificate, "scale", int))
    if value != read_rational(field(certificate, "smce", str)):
        raise CertificateError(f"the smce of this sample is {value}")
    return Verdict.PROVED


def exact_smce(*columns: list[int], scale: int) -> Fraction:
    """Of labels, predictions times `scale`, and counts."""
    labels, predictions, counts = columns
    if not len(labels) == len(predictions) == len(counts) > 0 or {type(x) for c in columns for x in c} != {int}:
        raise CertificateError("y_true, y_prob and count must be lists of integers, of one length")
    if not (set(labels) <= {0, 1} and 0 <= min(predictions) <= max(predictions) <= scale and min(scale, *counts) > 0):
        raise CertificateError("labels are 0 or 1, predictions from 0 to the scale, and counts and the scale positive")
    if len(labels) > MAX_ROWS or max(scale, sum(counts)).bit_length() > MAX_BITS:
        raise TooLarge(f"a certified smce takes at most {MAX_ROWS:,} rows, and numbers of {MAX_BITS:,} bits")
    gains = dict.fromkeys(sorted(predictions), 0)
    for label, prediction, count in zip(labels, predictions, counts, strict=True):
        gains[prediction] += count * (label * scale - prediction)
    links = [(right - left, right - left) for left, right in pairwise(gains)]
    return Fraction(largest_linear(list(gains.values()), links, scale), sum(counts) * scale**2)
