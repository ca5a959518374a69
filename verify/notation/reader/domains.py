"""A domain as it is written on paper."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...language.domains import Domain, Range, Vectors
from ...language.errors import InputError
from ...language.tree import ONE, ZERO, Call, call
from .heads import INFINITY

if TYPE_CHECKING:
    from .sums import Sums

_GIVE_THE_END = "Give the interval, which shows whether 0 belongs to it"


def read_domain(reader: Sums) -> Domain:
    at = reader.at
    if at.take(r"\mathbb"):
        return _number_set(reader)
    if at.take_all("Delta", "^") or at.take_all("Delta", "_"):
        if isinstance(length := reader.argument(), Call):
            raise InputError("a simplex's superscript could be its dimension or its length: write simplex(K)")
        return Vectors("simplex", length)
    if at.take(r"\{"):
        first, last = reader.listed_integers()
        return Range(first, last, low_open=False, high_open=last is None, whole=True)
    if not (opening := at.take("(", "[")):
        raise at.unexpected(r"a domain such as (0, 1], \mathbb{R}^K or \{1, \dots, K\}, or simplex(K) in plain text,")
    low = reader.end()
    if opening == "[" and at.take("]"):
        return Range(ONE, low, low_open=False, high_open=False, whole=True)
    at.expect(",")
    high = reader.end()
    if not (closing := at.take(")", "]")):
        raise at.unexpected("the end of the interval")
    ends = (None if low == call("-", INFINITY) else low), (None if high == INFINITY else high)
    return Range(*ends, low_open=opening == "(" or ends[0] is None, high_open=closing == ")" or ends[1] is None)


def _number_set(reader: Sums) -> Domain:
    at = reader.at
    if not (letter := at.take_script("R", "Z", "N")):
        raise at.unexpected("R, Z or N")
    whole, script = letter != "R", at.take("_", "^")
    if script == "_" and at.peek(1).text in (">", ">=") and at.take("{"):
        is_open, low = at.advance().text == ">", reader.sum()
        at.expect("}")
        return Range(low, low_open=is_open, whole=whole)
    if script and (at.take_all("{", "+", "+", "}") or (letter == "N" and at.take_script("+", "*"))):
        return Range(ZERO, whole=whole)
    if script == "_" and letter == "N" and at.take_script("0"):
        return Range(ZERO, low_open=False, whole=True)
    if at.take_script("+") if script else letter == "N":
        return Range(ZERO, low_open=reader.doubts.second(_GIVE_THE_END), whole=whole)
    if script == "^" and not whole:
        if any(token.text == "*" for token in at.group()):
            raise InputError("matrices are not in the language")
        return Vectors("vector", reader.argument())
    if script:
        raise at.unexpected(r"a bound such as {>0}")
    return Range(whole=whole)
