"""One formula as it stands in a source: with macros, decorations, notes, or inside a lemma."""

import re

from ...language.errors import InputError
from .decorations import note_text, undecorated
from .macros import Macros
from .markup import without_tags
from .tex import lexemes_of, spelled

_DECORATED = re.compile(
    r"\\(?:over|choose|overset|underset|stackrel|underbrace|overbrace|boxed|(?:text)?color)\b|\{array\}"
)
_NOTE = re.compile(r"&+\s*\\(?:text|mbox)\s*\{\s*(\((?:[^{}]|\{[^{}]*\})*\))\s*\}(?=\s*(?:\\\\|\\end|$))")
_STATEMENT = re.compile(
    r"\s*\\begin\{(theorem|lemma|proposition|corollary|claim|fact)\}(?:\[[^]]*\])?(.*)\\end\{\1\}\s*", re.S
)
_OPENING = re.compile(r"(?:\s|\\label\{[^{}]*\})*(?:(Let|Suppose|Assume|If)(?: that)?\b)?")


def without_decorations(text: str) -> str:
    """Notes become tags, which are left out only if they hold no condition."""
    if whole := _STATEMENT.fullmatch(text):
        text = _OPENING.sub(lambda opening: "for" * bool(opening[1]), whole[2], count=1)
        text = re.sub(r"[.,]\s*[Tt]hen\b", " then", text)
    text = _NOTE.sub(lambda note: rf"\tag{{{note[1]}}}", text)
    return with_macros(text, Macros()) if _DECORATED.search(text) else text


def with_macros(text: str, macros: Macros) -> str:
    """And without its decorations. It stays LaTeX, even if no command is left in it."""
    kept, notes = undecorated(list(macros.expanded(lexemes_of(text), may_load=False)))
    for _, cause in macros.problems:
        raise InputError(cause)
    for note in notes:
        without_tags(rf"\tag{{{note_text(note).replace('$', '')}}}")
    return spelled(kept) + r"\!" * all(lexeme.text[0] not in "\\$" for lexeme in kept)
