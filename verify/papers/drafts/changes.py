"""The one-token changes of a line, the likeliest slips first."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_REVERSED = {"<=": (r"\ge",), ">=": (r"\le",), "<": (r"\le", ">"), ">": (r"\ge", "<")}
MEANINGS = {r"\ge": ">=", r"\le": "<=", "<": "<", ">": ">"}
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\d+|\S")
_NO_FACTORS = re.compile(
    r"\\(?:right|[bB]igg?r?|cdot|times|r[a-z]+|rVert|[,;!: \\]|text|mathrm|operatorname|in|ge|le|geq|leq)"
    r"|[-+*/^_,|.!<>=')\]}&]|\\[}|]"
)
_TAKES_A_NAME = re.compile(
    r"\\(?:math[a-z]+|b[a-z]*m|boldsymbol|hat|bar|tilde|nabla|left|[bB]igg?[lr]?|text|operatorname|widehat"
    r"|overline|vec)"
)


class Change(NamedTuple):
    left: str
    sign: str | None  # if it is the sign that changes
    right: str


def changes_of(left: str, meaning: str, right: str, with_signs: bool = True) -> Iterator[Change]:
    for sign in _REVERSED.get(meaning, ()):
        yield Change(left, sign, right)
    seen = {(left, right)}
    for kind in (_signs, _indices, _numbers, _exponents, _factors)[not with_signs :]:
        for pair in (*((left, new) for new in kind(right)), *((new, right) for new in kind(left))):
            # The negation of a whole side mends almost any inequality.
            is_negated = any(f"-{a}" == b or a == f"-{b}" for a, b in zip(pair, (left, right), strict=True))
            if pair not in seen and (meaning == "==" or not is_negated):
                seen.add(pair)
                yield Change(pair[0], None, pair[1])


def _put(text: str, token: re.Match[str], new: str) -> str:
    return text[: token.start()] + new + text[token.end() :]


def _scripts(text: str) -> list[tuple[int, int]]:
    """Where the subscripts, the raised indices and the ends of sums stand, without their braces."""
    pattern = r"(?:_|\^(?=\{\()|(?<=\})\^(?=\{?[a-zA-Z]))\s*(?:\{\(?([^{}()]*)\)?\}|(\w))"
    return [found.span(1 if found[1] is not None else 2) for found in re.finditer(pattern, text)]


def _is_in(spans: list[tuple[int, int]], token: re.Match[str]) -> bool:
    return any(start <= token.start() < end for start, end in spans)


def _signs(text: str) -> Iterator[str]:
    spans = _scripts(text)
    for sign in (sign for sign in re.finditer("[-+]", text) if not _is_in(spans, sign)):
        is_leading = not text[: sign.start()].strip() or text[: sign.start()].rstrip()[-1] in "({["
        yield _put(text, sign, "-" if sign[0] == "+" else "" if is_leading else "+")
    yield from [f"-{text}"] * (text[:1] != "-")
    for opening in re.finditer(r"e\^\{(?!-)|\\exp\s*(?:\\left|\\[bB]igg?l?)?[(\[](?!-)", text):
        yield _put(text, opening, opening[0] + "-")
    name = r"(?:\\[a-z]+\{\w\}|\\[a-z]+|[a-zA-Z])(?:[_^](?:\{[^{}]*\}|\\[a-z]+|.))*"
    for pair in re.finditer(rf"(?<=[,(])\s*(?:\\,)?\s*({name})\s*-\s*({name})\s*(?=\\r|[,)])", text):
        yield _put(text, pair, f" {pair[2]} - {pair[1]} ")


def _indices(text: str) -> Iterator[str]:
    for start, end in _scripts(text):
        index = re.fullmatch(r"(\w\s*=\s*)?([a-zA-Z]?)\s*([-+]?\s*\d*)", text[start:end])
        if (
            index
            and (index[2] or index[3].strip("-+ "))
            and index[3].strip() not in ("+", "-")
            and not text[:start].rstrip("_{ ").endswith(("|", "Vert"))
        ):
            offset = int(index[3].replace(" ", "")[:6] or 0)
            for new in (offset + 1, offset - 1):
                own = (index[1] or "") + (f"{index[2]}{new:+d}".removesuffix("+0") if index[2] else str(new))
                yield text[:start] + (own if text[start - 1] in "{(" else f"{{{own}}}") + text[end:]


def _numbers(text: str) -> Iterator[str]:
    text = re.sub(r"(\\[dt]?frac)\s*(\d)\s*(\w)", r"\1{\2}{\3}", text)
    spans = _scripts(text)
    for token in (token for token in re.finditer(r"(?<![\d.])\d{1,6}(?![\d.])", text) if not _is_in(spans, token)):
        value, before, after = int(token[0]), text[: token.start()].rstrip(), text[token.end() :].lstrip()
        is_coefficient = (
            not before.endswith(("^", "frac"))
            and bool(after)
            and not _NO_FACTORS.fullmatch(next(iter(_TOKEN.findall(after[:20])), "+"))
        )
        for new in dict.fromkeys((2 * value, *[value // 2] * (value % 2 == 0), value + 1, value - 1, 4 * value)):
            if new > 0 or (new == 0 and value == 1):
                own = (
                    ""
                    if new == 1 and is_coefficient
                    else f"{{{new}}}"
                    if new > 9 and before.endswith("^")
                    else str(new)
                )
                yield (
                    before[:-1] + text[token.end() :]
                    if new == 1 and before.endswith(("^", "/")) and not (is_coefficient and before[-1] == "/")
                    else _put(text, token, own)
                )


def _exponents(text: str) -> Iterator[str]:
    spans, tokens = _scripts(text), list(_TOKEN.finditer(text))
    for token in tokens:
        is_name = token[0].isalpha() or re.fullmatch(
            r"\\(?:var)?(?:[a-z]*(?:ta|ma|da|pha|lon|mu|nu|rho|tau|pa|ga|xi))", token[0]
        )
        ends = is_name or token[0] in (")", r"\|", r"\rVert", "|")
        subscript = re.match(r"_(?:\{[^{}]*\}|\w)", text[token.end() :])
        end = token.end() + (subscript.end() if subscript else 0)
        if ends and not _is_in(spans, token) and not text[end:].lstrip().startswith(("^", "(")):
            yield f"{text[:end]}^2{text[end:]}"


def _factors(text: str) -> Iterator[str]:
    """Before a term, a numerator, a denominator, or what a bracket or a root holds."""
    spans, tokens = _scripts(text), list(_TOKEN.finditer(text))
    starts = []
    for place, token in enumerate(tokens):
        before, earlier = (tokens[place - k][0] if place >= k else "" for k in (1, 2))
        begins = before in ("", "+", "-", "(", "{", "[") and not (before == "{" and _TAKES_A_NAME.fullmatch(earlier))
        is_a_bar = token[0] in ("|", r"\|") and before in ("", "+", "-")
        if begins and (is_a_bar or not (_is_in(spans, token) or token[0].isdigit() or _NO_FACTORS.fullmatch(token[0]))):
            starts.append(token)
    for factor in ("2", r"\frac{1}{2}", "4"):
        yield from (
            _put(text, token, f"{factor}{token[0]}")
            for token in starts
            if factor == "2" or text[token.start() - 1 : token.start()] != "{"
        )
