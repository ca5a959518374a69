"""LaTeX as tokens, without what only sets its look."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..language._errors import InputError
from ._names import GREEK, VARIANTS, Names, built_in
from ._unicode import as_latex


class Token(NamedTuple):
    kind: str  # number, name, function, mark or end
    text: str
    spaced: bool = False  # whether a space stands before it
    run: str = ""  # the letters, typed with no command, that it is a part of


END = Token("end", "")
OPENING = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\lvert": r"\rvert", r"\lVert": r"\rVert"}
OPENING |= {r"\langle": r"\rangle", r"\cases": r"\endcases"}
SHORT_FUNCTIONS = ("arctan", "sqrt", "sinh", "cosh", "tanh", "exp", "log", "sin", "cos", "tan", "min", "max", "ln")

_SPELLINGS = {
    "<=": r"\le \leq \leqslant \leqq",
    ">=": r"\ge \geq \geqslant \geqq",
    "<": r"\lt",
    ">": r"\gt",
    "!=": r"\ne \neq",
    "==": "=",
    "*": r"\cdot \times \ast \star",
    "/": r"\div",
    "^": "**",
    "|": r"\vert \mid",
    "'": r"\prime",
    r"\quad": r"\qquad",
    r"\top": r"\intercal",
    ":": r"\colon then",
    "[": r"\lbrack",
    "]": r"\rbrack",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    r"\|": r"\Vert \parallel",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac",
    r"\binom": r"\dbinom \tbinom",
    r"\hat": r"\widehat",
    r"\tilde": r"\widetilde",
    r"\bar": r"\overline",
    r"\mathbb": r"\mathbbm \mathds",
    r"\dots": r"\ldots \cdots",
    r"\implies": r"\Rightarrow \Longrightarrow",
    r"\to": r"\rightarrow",
    r"\lim": "lim",
    r"\in": "in",
    r"\infty": "oo",
    "and": r"\land \wedge",
    "or": r"\lor \vee",
    "for": r"\forall whenever where with provided",
    "if": "when If",
    "otherwise": "else",
}
_MARKS = {other: mark for mark, others in _SPELLINGS.items() for other in (mark, *others.split())}
_DISPLAYS = "equation|align|aligned|alignat|gather|gathered|multline|split|eqnarray|displaymath|math"
_FONTS = "operatorname|mathrm|mathit|mathsf|mathtt|text|textrm|textit|textup|textnormal|textsf|textsc|mbox"
_TOKEN = re.compile(
    rf"""(?P<space>\s+|[~$]|\\[,;:> ()\[\]]|\\(?:label|tag\*?|hspace\*?)\s*\{{[^{{}}]*\}}
        |\\(?:begin|end)\s*\{{(?:{_DISPLAYS})\*?\}}
        |\\(?:enspace|thinspace|nonumber|notag|displaystyle|textstyle)(?![a-zA-Z]))
    |(?P<nothing>\0|\\!|\\(?:left|right)\s*\.|\\(?:(?:no)?limits|middle|[bB]igg?m?|rm|mathbf(?!\W*1)|bm|boldsymbol)(?![a-zA-Z]))
    |\\(?P<side>left|right|[bB]igg?[lr])(?![a-zA-Z])\s*(?P<bar>\||\\\||\\[vV]ert(?![a-zA-Z]))?
    |\\(?P<cases>begin|end)\s*\{{d?cases\}}
    |\\(?:{_FONTS})\*?\s*(?:\{{(?P<words>(?:[\w\s,.~-]|\\[_,; ])*)\}}|(?<=\s)(?P<letter>[a-zA-Z]))
    |(?P<number>1[eE][-+]?[0-9]+|[0-9]+(?:\.[0-9]+)?|\.[0-9]+)
    |(?P<letters>[a-zA-Z]+)
    |(?P<row>\\\\(?:\[[-0-9.]+[a-z]{{2}}\])?)
    |(?P<mark>\\[a-zA-Z]+|\\.|\*\*|<=|>=|==|!=|\.\.\.|.)""",
    re.VERBOSE | re.DOTALL,
)
_IDENTIFIER = re.compile(r"[a-zA-Z][a-zA-Z0-9]*(?:_[a-zA-Z0-9]+)*")
_PIECE = re.compile("|".join((*SHORT_FUNCTIONS, ".")))
_LOST_BACKSLASH = re.compile(
    r"[\a\x08\f\v][a-zA-Z]|(?:\t(?:anh?|au|heta|imes|frac|ilde|ext|op?)|\n(?:eq?|u|ot)"
    r"|\r(?:ho|ight|[vV]ert|m))(?![a-z^])"
)
_FOR_ALL = re.compile(r"(?<![a-zA-Z\\])[Ff]or\s+(?:all|every|any|each)\b")


def tokens_of(text: str, names: Names) -> list[Token]:
    if _LOST_BACKSLASH.search(text):
        raise InputError('Python has turned the backslash of a command into a control character; write r"..."')
    text = _FOR_ALL.sub("for", _with_prose_as_text(as_latex(text)))
    text = re.sub(r"\\not\s*=", "!=", text)
    for variant, letter in VARIANTS.items():
        if all(re.search(rf"\\{name}(?![a-zA-Z])", text) for name in (variant, letter)):
            raise InputError(rf"it has both \{variant} and \{letter}, which are read as one name; rename one of them")
    tokens: list[Token] = []
    position, spaced = 0, False
    while match := _TOKEN.match(text, position):
        whole = _IDENTIFIER.match(text, position, position + 60) if match["letters"] else None
        if whole and not whole[0].isalpha() and _is_one_word(whole[0], text[whole.end() :][:1], names):
            found, position = [_word(whole[0], names)], whole.end()
        else:
            found, position = list(_tokens(match, names)), match.end()
        tokens += [token._replace(spaced=spaced and k == 0) for k, token in enumerate(found)]
        spaced = bool(match["space"]) or (spaced and not found)
    return tokens


def _with_prose_as_text(text: str) -> str:
    """What stands outside the dollar signs."""
    parts = re.split(r"\$+", text)
    if len(parts) > 2:
        parts[::2] = [rf"\text{{ {part} }}" if re.fullmatch(r"[\w\s,.]*", part) else part for part in parts[::2]]
    return " ".join(parts)


def _is_one_word(identifier: str, following: str, names: Names) -> bool:
    return names.knows(identifier) or (built_in(identifier) is not None and following == "(")


def _tokens(match: re.Match[str], names: Names) -> Iterator[Token]:
    if match["bar"]:
        side = "l" if match["side"] == "left" or match["side"].endswith("l") else "r"
        yield Token("mark", rf"\{side}vert" if match["bar"] in ("|", r"\vert") else rf"\{side}Vert")
    elif match["cases"]:
        yield Token("mark", r"\cases" if match["cases"] == "begin" else r"\endcases")
    elif words := match["words"] or match["letter"]:
        for token in (_word(word, names) for word in re.findall(r"\w+|[-,.]", words.replace(r"\_", "_"))):
            is_prose = " " in words and token.kind == "name" and not names.knows(token.text)
            yield token._replace(kind="mark") if is_prose else token
    elif match["number"]:
        yield Token("number", match["number"])
    elif run := match["letters"]:
        is_word = run in _MARKS or run in GREEK or names.knows(run) or built_in(run)
        yield from (_word(piece, names)._replace(run=run) for piece in ([run] if is_word else _PIECE.findall(run)))
    elif match["row"]:
        yield Token("mark", "\\\\")
    elif mark := match["mark"]:
        yield _command(mark, names)


def _command(mark: str, names: Names) -> Token:
    word = mark.removeprefix("\\")
    if mark in _MARKS or mark in (r"\sum", r"\sqrt"):
        return Token("mark", _MARKS.get(mark, mark))
    if mark.isalpha() or word in GREEK or built_in(word) or (len(word) > 1 and names.knows(word)):
        return _word(word, names)
    return Token("mark", {"...": r"\dots", r"\mathbf": r"\mathbb"}.get(mark, mark))


def _word(word: str, names: Names) -> Token:
    if word in _MARKS or not word.isidentifier():
        return Token("number" if word.isascii() and word.isdigit() else "mark", _MARKS.get(word, word))
    function = None if names.knows(word) else built_in(word)
    return Token("function", function) if function else Token("name", word)
