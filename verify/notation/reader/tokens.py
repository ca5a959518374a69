"""LaTeX as tokens. Only what cannot change the meaning is left out."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from ...language.errors import InputError
from .markup import CONDITION_WORD, in_math_mode, without_tags
from .names import GREEK, Names, built_in
from .source import without_decorations
from .unicode import as_latex


class Token(NamedTuple):
    kind: str  # number, name, function, mark or end
    text: str
    spaced: bool = False  # whether a space stands before it
    run: str = ""  # the letters, typed with no command, that it is a part of
    font: str = "italic"  # of a name: or bold, upright, sans-serif, typewriter, or text
    parting: str = ""  # "line" or "space", if what stands before it may part two formulas


END = Token("end", "")
FOR_ALL = "forall"  # the run of a "for" that is a quantifier
GAP = r"\quad"  # a wide space, or an end of a formula
OPENING = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\lvert": r"\rvert", r"\lVert": r"\rVert"}
OPENING |= {r"\langle": r"\rangle", r"\cases": r"\endcases", r"\lfloor": r"\rfloor", r"\lceil": r"\rceil"}
GIVEN = r"\given"  # a bar that pairs with no other
BIG_OPERATORS = (r"\sum", r"\prod", r"\int", r"\sup", r"\inf", r"\lim")
SHORT_FUNCTIONS = ("arctan", "sqrt", "sinh", "cosh", "tanh", "exp", "log", "sin", "cos", "tan", "min", "max", "ln")

_SPELLINGS = {
    "<=": r"\le \leq \leqslant \leqq",
    ">=": r"\ge \geq \geqslant \geqq",
    "<": r"\lt",
    ">": r"\gt",
    "!=": r"\ne \neq",
    "==": "=",
    "*": r"\cdot \times \ast",
    "/": r"\div",
    "^": "**",
    "|": r"\vert \mid",
    "'": r"\prime",
    GAP: r"\qquad",
    r"\top": r"\intercal",
    r"\boldsymbol": r"\bm",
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
    r"\mathbb": r"\mathbbm \mathds \Bbb",
    r"\dots": r"\ldots \cdots \dotsc \dotsb",
    r"\iff": r"\Leftrightarrow \Longleftrightarrow",
    r"\sup": "sup",
    r"\inf": "inf",
    r"\implies": r"\Rightarrow \Longrightarrow",
    r"\to": r"\rightarrow",
    r"\lim": "lim",
    r"\in": "in",
    r"\infty": "oo",
    "and": r"\land",
    "or": r"\lor",
    "for": r"\forall forall whenever where with provided",
    "if": "when If",
    "otherwise": "else",
}
_MARKS = {other: mark for mark, others in _SPELLINGS.items() for other in (mark, *others.split())}
_KNOWN_MARKS = {
    *_MARKS,
    *OPENING,
    *OPENING.values(),
    *BIG_OPERATORS,
    r"\sqrt",
    r"\surd",
    r"\partial",
    r"\begin",
    r"\end",
}
_KNOWN_MARKS |= {r"\nabla", r"\Pr", r"\exists", GIVEN}
_DISPLAYS = "equation|align|aligned|alignat|gather|gathered|multline|split|eqnarray|displaymath|math"
_FONTS = {
    **dict.fromkeys(("operatorname", "mathrm"), "upright"),
    **dict.fromkeys(("text", "textrm", "textup", "textnormal", "textsc", "mbox"), "text"),
    **dict.fromkeys(("mathit", "textit"), "italic"),
    **dict.fromkeys(("mathsf", "textsf"), "sans-serif"),
    "mathtt": "typewriter",
}
_TOKEN = re.compile(
    rf"""(?P<gap>\$|\\[()\[\]]|\\begin\s*\{{alignat\*?\}}\s*\{{\d+\}}
        |\\begin\s*\{{(?:aligned|gathered)\}}\[[tcb]\]|\\(?:begin|end)\s*\{{(?:{_DISPLAYS})\*?\}})
    |(?P<space>\s+|\\(?:displaystyle|textstyle)(?![a-zA-Z])
        |(?P<ending>\\label\s*\{{[^{{}}]*\}}|\\(?:nonumber|notag)(?![a-zA-Z]))
        |(?P<set>~|\\[,;:> ]|\\(?:enspace|thinspace)(?![a-zA-Z])
            |\\hspace\*?\s*\{{(?:[0-4](?:\.\d+)?pt|0?\.[0-4]\d*em)\}}))
    |(?P<wide>\\hspace\*?\s*\{{[^{{}}]*\}})
    |(?P<nothing>\0|\\!|\\(?:left|right)\s*\.|\\(?:(?:no)?limits|middle|[bB]igg?m?|rm)(?![a-zA-Z]))
    |(?P<bold>\\mathbf(?![a-zA-Z]|\W*1))
    |\\(?P<side>left|right|[bB]igg?[lr])(?![a-zA-Z])\s*(?P<bar>\||\\\||\\[vV]ert(?![a-zA-Z]))?
    |\\(?P<cases>begin|end)\s*\{{d?cases\}}
    |\\(?P<font>{"|".join(_FONTS)})\*?\s*(?:\{{(?P<words>(?:[\w\s,.~-]|\\[_,; ])*)\}}|(?<=\s)(?P<letter>[a-zA-Z]))
    |(?P<number>1[eE][-+]?[0-9]+|(?<![_^])[1-9][0-9]{{0,2}}(?:\\,[0-9]{{3}})+(?![0-9])|[0-9]+(?:\.[0-9]+)?|\.[0-9]+)
    |(?P<letters>[a-zA-Z]+)
    |(?P<row>\\\\\*?(?:\[[-0-9.]+[a-z]{{2}}\])?)
    |(?P<mark>\\[a-zA-Z]+|\\.|\*\*|<=|>=|==|!=|\.\.\.|.)""",
    re.VERBOSE | re.DOTALL,
)
_CAPITALISED = ("Max", "Min", "Abs", "Sign", "Sgn")  # set upright, these have one meaning
_PHRASE = re.compile(r"[a-zA-Z]{2,}(?: [a-zA-Z]{2,}){1,3}")
_NOTHING_YET = re.compile(r"(?:\\text\{\s*\})?[$\s]*")
_DELIMITED = re.compile(r"\$|\\[(\[]|\\begin")
_IDENTIFIER = re.compile(r"[a-zA-Z][a-zA-Z0-9]*(?:_[a-zA-Z0-9]+)*")
_PIECE = re.compile("|".join((*SHORT_FUNCTIONS, ".")))
_LOST_BACKSLASH = re.compile(
    r"[\a\x08\f\v][a-zA-Z]|(?:\t(?:anh?|au|heta|imes|frac|ilde|ext|op?)|\n(?:eq?|u|ot)"
    r"|\r(?:ho|ight|[vV]ert|m))(?![a-z^])"
)
_OPERATOR_IN_A_FONT = re.compile(r"\\operatorname\s*\*?\s*\{\s*(\\(?:math[a-z]+|text|Bbb)\s*(?:\{\w+\}|\s\w))\s*\}")
_FOR_ALL = re.compile(r"(?<![a-zA-Z\\])[Ff]or\s+(?:all|every|any|each)\b")


def tokens_of(text: str, names: Names, is_latex: bool) -> list[Token]:
    if _LOST_BACKSLASH.search(text):
        raise InputError('Python has turned the backslash of a command into a control character; write r"..."')
    text = _FOR_ALL.sub(FOR_ALL, in_math_mode(as_latex(without_tags(without_decorations(text)))))
    text = _OPERATOR_IN_A_FONT.sub(r"\1", re.sub(r"\\not\s*=", r"\\ne ", text))
    keeps_lines = not _DELIMITED.search(text)  # inside math mode, a line break is a space like any other
    tokens: list[Token] = []
    position, spaces = 0, list[re.Match[str]]()
    while match := _TOKEN.match(text, position):
        whole = _IDENTIFIER.match(text, position, position + 60) if match["letters"] else None
        if whole and not whole[0].isalpha() and _is_one_word(whole[0], text[whole.end() :][:1], names):
            found, position = [_word(whole[0], names)], whole.end()
        else:
            found, position = list(_tokens(match, names)), match.end()
        if found:
            first = found[0]._replace(spaced=bool(spaces), parting=_parting(spaces, keeps_lines, is_latex))
            tokens += [first, *found[1:]]
            spaces = []
        spaces += [match] if match["space"] or match["gap"] or match["wide"] else []
    return _without_braces_around_arguments(_with_bold(tokens))


def depths(tokens: Sequence[Token]) -> Iterator[int]:
    """How many brackets are open after each token."""
    return accumulate((token.text in OPENING) - (token.text in OPENING.values()) for token in tokens)


def is_unknown_macro(token: Token) -> bool:
    return bool(re.fullmatch(r"\\[a-zA-Z]+", token.text)) and token.text not in _KNOWN_MARKS


def ends_operand(token: Token) -> bool:
    return token.kind in ("number", "name") or token.text in (*OPENING.values(), "|", r"\|", "!", "'")


def _parting(spaces: Sequence[re.Match[str]], keeps_lines: bool, is_latex: bool) -> str:
    blank = "".join(space[0] for space in spaces)
    if keeps_lines and any(mark in blank for mark in "\n\r\v\f\x85\u2028\u2029"):
        return "line"
    is_wide = sum(bool(space["set"]) for space in spaces) > 1 or (not is_latex and (len(blank) > 1 or "\t" in blank))
    return "space" if is_wide or any(space["ending"] for space in spaces) else ""


def _without_braces_around_arguments(tokens: list[Token]) -> list[Token]:
    """As in f{\\left(x\\right)}, where they only change the spacing."""
    levels, dropped = list(depths(tokens)), set[int]()
    for place in range(1, len(tokens) - 1):
        is_argument = place > 1 and tokens[place - 2].text in (r"\frac", r"\binom")
        if tokens[place - 1].kind == "name" and tokens[place].text + tokens[place + 1].text == "{(" and not is_argument:
            last = next((k for k in range(place + 1, len(tokens) - 1) if levels[k] == levels[place]), None)
            dropped |= {place, last + 1} if last and tokens[last + 1].text == "}" else set()
    return [token for place, token in enumerate(tokens) if place not in dropped]


def _with_bold(tokens: list[Token]) -> list[Token]:
    """Each command for bold becomes the font of the names in its argument."""
    levels, kept = list(depths(tokens)), list[Token]()
    end, unbraced = -1, set[int]()
    for place, token in enumerate(tokens):
        if token.text == r"\boldsymbol":
            last = next((k for k in range(place + 1, len(tokens)) if levels[k] <= levels[place]), place)
            end = max(end, last)
            unbraced |= {place + 1, last} if last == place + 3 else set()
        elif place not in unbraced:
            kept.append(token._replace(font="bold") if place <= end else token)
    return kept


def _is_one_word(identifier: str, following: str, names: Names) -> bool:
    return names.knows(identifier) or (built_in(identifier) is not None and following == "(")


def _tokens(match: re.Match[str], names: Names) -> Iterator[Token]:
    if match["gap"] or match["wide"]:
        yield Token("mark", GAP)
    elif match["bold"]:
        yield Token("mark", r"\boldsymbol")
    elif match["bar"]:
        side = "l" if match["side"] == "left" or match["side"].endswith("l") else "r"
        yield Token("mark", rf"\{side}vert" if match["bar"] in ("|", r"\vert") else rf"\{side}Vert")
    elif match["cases"]:
        yield Token("mark", r"\cases" if match["cases"] == "begin" else r"\endcases")
    elif words := match["words"] or match["letter"]:
        is_first = bool(_NOTHING_YET.fullmatch(match.string, 0, match.start()))
        is_a_name = is_first and _PHRASE.fullmatch(words) and not CONDITION_WORD.search(words.replace(FOR_ALL, "for"))
        yield from _words(
            words.replace(" ", "_") if is_a_name else words.replace(r"\_", "_"), _FONTS[match["font"]], names
        )
    elif match["number"]:
        yield Token("number", match["number"].replace(r"\,", ""))
    elif run := match["letters"]:
        is_word = run in _MARKS or run in GREEK or names.knows(run) or built_in(run)
        yield from (_word(piece, names)._replace(run=run) for piece in ([run] if is_word else _PIECE.findall(run)))
    elif match["row"]:
        yield Token("mark", "\\\\")
    elif mark := match["mark"]:
        yield _command(mark, names)._replace(run={"!=": mark, r"\forall": FOR_ALL}.get(mark, ""))


def _words(words: str, font: str, names: Names) -> Iterator[Token]:
    """In a phrase, a word that is neither a keyword nor a known name has no reading."""
    is_phrase = bool(re.search(r"\s|[a-zA-Z]{2}-[a-zA-Z]", words))
    for word in re.findall(r"\w+|[-,.]", words):
        token = _word(word.lower() if word in _CAPITALISED and not names.knows(word) else word, names)
        is_prose = is_phrase and token.kind == "name" and not names.knows(token.text)
        yield token._replace(kind="mark") if is_prose else token._replace(font="italic" if is_phrase else font)


def _command(mark: str, names: Names) -> Token:
    word = mark.removeprefix("\\")
    if mark in _MARKS or mark in (r"\sum", r"\sqrt"):
        return Token("mark", _MARKS.get(mark, mark))
    if mark.isalpha() or word in GREEK or built_in(word) or (len(word) > 1 and names.knows(word)):
        return _word(word, names)
    return Token("mark", {"...": r"\dots", r"\mathbf": r"\mathbb"}.get(mark, mark))


def _word(word: str, names: Names) -> Token:
    if word == FOR_ALL:
        return Token("mark", "for", run=FOR_ALL)
    if word in _MARKS or not word.isidentifier():
        return Token("number" if word.isascii() and word.isdigit() else "mark", _MARKS.get(word, word))
    function = None if names.knows(word) else built_in(word)
    return Token("function", function) if function else Token("name", word)
