"""The markup around formulas: tags, and what stands outside the dollar signs."""

# ruff: noqa: RUF001

import re

from ...language.errors import InputError

_TAG = re.compile(r"\\tag\*?\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_NO_CONTENT = re.compile(
    r"\\(?:eqref|[cC]?ref|cite[pt]?)\{[^{}]*\}|\\text(?:rm|it|bf|sc|up)?(?![a-zA-Z])|[{}~]"
    r"|\$?(?:\\(?:star|ast|d?dagger|diamond|[a-z]+suit)|\*)+\$?"
)
_LABEL = re.compile(r"[\w\s.,:;'’()/–—-]*")
CONDITION_WORD = re.compile(
    r"\b(?:for|if|when(?:ever)?|where|since|as|because|assum\w+|suppos\w+|provided|given|with|unless|only|case|take"
    r"|taking|choos\w+|set(?:ting)?|let(?:ting)?|at|is|are|(?:non-?)?(?:positive|negative|zero)|integers?|even|odd"
    r"|large|small)\b",
    re.IGNORECASE,
)
_OLD_UPRIGHT = re.compile(r"\{\\rm\s+(\w+)\s*\}")


def without_tags(text: str) -> str:
    """A tag is left out only if it is a label or a reference."""

    def dropped(tag: re.Match[str]) -> str:
        words = _NO_CONTENT.sub(" ", tag[1])
        if not _LABEL.fullmatch(words) or CONDITION_WORD.search(words):
            raise InputError(
                f"the tag '{tag[1][:40]}' could be a remark, or a condition of the claim:"
                " leave it out, or state the condition after 'for'"
            )
        return "~~"  # wide enough to part two formulas

    return _TAG.sub(dropped, text)


def in_math_mode(text: str) -> str:
    """With the prose between formulas as \\text, and a dollar sign wherever a formula begins or ends."""
    text = re.sub(r"\{\\(?:rm\s+d|mathrm\{d\})\s*\}", r"\\mathrm{d}", text)
    parts = re.split(r"\$+", _OLD_UPRIGHT.sub(r"{\\mathrm{\1}}", text))
    if len(parts) > 2:
        parts[::2] = [rf"\text{{ {part} }}" if re.fullmatch(r"[\w\s,.]*", part) else part for part in parts[::2]]
    return "$".join(parts)
