"""A formula cut into chains of relations, and the asides that stand beside them: conditions and notes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...language.errors import TooLarge
from ...language.parser import MAX_LENGTH
from ...notation.reader.decorations import TEXT, note_text, undecorated
from ...notation.reader.tex import PARAGRAPH, SPACE, Lexeme, Lexemes, Place, Stream, spelled

MAX_LEXEMES = 50 * MAX_LENGTH  # of one formula
DEFINES, IS_DEFINED, MEMBER, DRAWN = ":=", "=:", r"\in", r"\sim"
_SPELLINGS = {
    "<=": r"\le \leq \leqslant \leqq ≤ ⩽",
    ">=": r"\ge \geq \geqslant \geqq ≥ ⩾",
    "<": r"< \lt",
    ">": r"> \gt",
    "==": "=",
    "!=": r"\ne \neq ≠",
    DEFINES: r"\coloneqq \coloneq \triangleq \doteq \defeq \eqdef \leftarrow \gets ≔",
    IS_DEFINED: r"\eqqcolon",
    MEMBER: r"\in ∈",
}
_OTHER_SIGNS = r"\approx \lesssim \gtrsim \sim \simeq \asymp \ll \gg \propto \preceq \succeq \prec \succ \equiv \subset"
_OTHER_SIGNS += r" \subseteq \supset \supseteq \notin \nleq \ngeq \cong \preccurlyeq \succcurlyeq \perp"
SIGNS = {other: sign for sign, others in _SPELLINGS.items() for other in others.split()}
SIGNS |= {sign: sign for sign in _OTHER_SIGNS.split()}
_ARROWS = dict.fromkeys((r"\implies", r"\Rightarrow", r"\Longrightarrow", r"\therefore"), "implies")
_ARROWS |= dict.fromkeys((r"\iff", r"\Leftrightarrow", r"\Longleftrightarrow"), "iff")
_ARROWS |= dict.fromkeys((r"\impliedby", r"\Leftarrow", r"\Longleftarrow"), "if")
_OPENING = ("(", "[", "{", r"\{", r"\langle", r"\lfloor", r"\lceil", r"\lbrace", r"\lbrack")
_CLOSING = (")", "]", "}", r"\}", r"\rangle", r"\rfloor", r"\rceil", r"\rbrace", r"\rbrack")
_OPERATORS = ("+", "-", r"\times", r"\cdot", "/", r"\pm")
_THIN = (r"\,", r"\;", r"\:", "\\ ", "~")
_LAYOUT = re.compile(r"\\(begin|end)\{(aligned|alignedat|split|gathered|multlined|array)\}")
_QUANTIFIERS = {r"\forall": "for all", r"\exists": "for some", r"\because": "since"}
_PROSE = re.compile(r"^\s|\s$|^\(|^(for|if|and|or|where|when|with|so|by|since|then|hence|otherwise|[a-z]\.[a-z]\..*)$")
_JOINING = re.compile(
    r"[\s,]*(and|so|so that|and so|hence|thus|therefore|then|i\.e\.|that is|we have|and hence)?[\s,]*"
)
_DEFINING_NOTE = re.compile(r"\W*(?:\\[a-z]+\W*)*?(def|\\triangle|\\Delta)\W*")


class Sign(NamedTuple):
    meaning: str
    lexemes: Lexemes
    position: int  # among the formula's lexemes

    @property
    def place(self) -> Place:
        return self.lexemes[0].place


class Aside(NamedTuple):
    text: str  # running text, with its formulas between dollar signs
    link: int  # the number of the sign that it stands by; -1 before the first
    is_note: bool = False  # set over or under something, or as a tag


@dataclass
class Chain:
    sides: list[list[Lexeme]] = field(default_factory=lambda: [[]])
    signs: list[Sign] = field(default_factory=list)
    asides: list[Aside] = field(default_factory=list)
    arrow: str = ""  # that leads to it from the chain before

    @property
    def is_complete(self) -> bool:
        last = spelled(self.sides[-1])
        return bool(self.signs and last) and not last.endswith(_OPERATORS)

    @property
    def text(self) -> str:
        later = (
            spelled([*sign.lexemes, Lexeme(SPACE, sign.place), *side])
            for sign, side in zip(self.signs, self.sides[1:], strict=True)
        )
        return " ".join((spelled(self.sides[0]), *later)).strip()


def chains_of(lexemes: Lexemes) -> list[Chain]:
    if len(lexemes) > MAX_LEXEMES:
        raise TooLarge(f"a formula has at most {MAX_LEXEMES:,} tokens")
    kept, notes = undecorated(lexemes)
    chains = _Splitter(kept).chains()
    signs = [(sign.position, chain, number) for chain in chains for number, sign in enumerate(chain.signs)]
    for note in notes if signs else ():
        position, chain, number = next((own for own in reversed(signs) if own[0] <= note.position), signs[0])
        if position == note.position and _DEFINING_NOTE.fullmatch(spelled(note.lexemes)):
            chain.signs[number] = chain.signs[number]._replace(meaning=DEFINES)
        elif position == note.position and spelled(note.lexemes).strip("()") in ("?", "!", "d", "D"):
            chain.signs[number] = chain.signs[number]._replace(meaning=f"{spelled(note.lexemes)} over a sign")
        else:
            chain.asides.append(Aside(note_text(note), number, is_note=True))
    return chains


class _Piece(NamedTuple):
    kind: str  # sign, term, words, arrow, gap, row, column or stop
    lexemes: Lexemes
    position: int
    text: str = ""


def _pieces(lexemes: Lexemes) -> Iterator[_Piece]:
    """What stands outside all brackets. A bracket, with all in it, is one term."""
    stream = Stream(lexemes)
    for lexeme in stream:
        text, position, own = lexeme.text, len(lexemes) - len(stream) - 1, [lexeme]
        if layout := _LAYOUT.fullmatch(text):
            stream.option() if layout[1] == "begin" else None
            stream.argument() if layout[1] == "begin" and layout[2] in ("array", "alignedat") else None
        elif text in (":", r"\vcentcolon") and stream.take("="):
            yield _Piece("sign", [lexeme, lexeme._replace(text="=")], position, DEFINES)
        elif text == "=" and stream.peek() == ":" and stream.take(":"):
            yield _Piece("sign", [lexeme, lexeme._replace(text=":")], position, IS_DEFINED)
        elif text == r"\not" and stream.peek() in SIGNS:
            own += stream.argument() or ()
            yield _Piece("sign", own, position, "!=" if own[1].text == "=" else spelled(own))
        elif text in ("<", ">") and stream.peek() == "=" and stream.take("="):
            yield _Piece("sign", [lexeme, lexeme._replace(text="=")], position, text + "=")
        elif text in SIGNS or text in _ARROWS:
            yield _Piece("sign" if text in SIGNS else "arrow", own, position, SIGNS.get(text) or _ARROWS[text])
        elif text in ("\\\\", r"\cr", r"\newline"):
            stream.take("*")
            stream.option() if stream.peek() == "[" else None
            yield _Piece("row", own, position)
        elif text in (r"\quad", r"\qquad", r"\hspace", r"\enspace") or (text in _THIN and stream.take(*_THIN)):
            stream.argument() if text == r"\hspace" else None
            yield _Piece("gap", own, position)
        elif text in ("&", ",", ";", ":", r"\colon") or (
            text == "." and not stream.peek().isdigit() and "." not in (stream.peek(), lexemes[position - 1].text)
        ):
            yield _Piece("column" if text == "&" else "stop", own, position, text)
        elif text in _QUANTIFIERS:
            yield _Piece("words", own, position, _QUANTIFIERS[text])
        elif text in TEXT and stream.peek() == "{":
            words = "".join(part.text + SPACE * (len(part.text) > 2) for part in stream.argument() or ())
            yield _Piece("text", lexemes[position : len(lexemes) - len(stream)], position, words)
        else:
            yield _Piece("term", _with_its_bracket(lexeme, stream), position)


def _with_its_bracket(first: Lexeme, stream: Stream) -> list[Lexeme]:
    taken, depth, rest = [first], 0, iter(stream)
    while True:
        text = taken[-1].text
        if text in (r"\left", r"\right"):
            taken += stream.argument() or ()
        depth += text in (*_OPENING, r"\left") or text.startswith(r"\begin{")
        depth -= text in (*_CLOSING, r"\right") or text.startswith(r"\end{")
        if depth <= 0 or not len(stream):
            return taken
        taken.append(next(rest))


class _Splitter:
    def __init__(self, lexemes: Lexemes) -> None:
        self._chains = [Chain()]
        self._rows: list[list[_Piece]] = [[]]
        for piece in _pieces(lexemes):
            self._rows.append([]) if piece.kind == "row" else self._rows[-1].append(piece)

    def chains(self) -> list[Chain]:
        for row in self._rows:
            self._row([piece for piece in row if piece.lexemes[0].text != PARAGRAPH])
        return [chain for chain in self._chains if chain.signs or chain.text]

    def _new(self, arrow: str = "") -> None:
        self._chains += [Chain(arrow=arrow)] if self._chains[-1].signs or self._chains[-1].text or arrow else []

    def _row(self, row: list[_Piece]) -> None:
        solid = [piece for piece in row if not _is_blank(piece)]
        if solid and self._chains[-1].is_complete and solid[0].kind in ("term", "text") and not _is_prose(solid[0]):
            is_indented = any(piece.kind in ("column", "gap") for piece in row[: row.index(solid[0])])
            is_signed, has_sign = (
                solid[0].lexemes[0].text in _OPERATORS,
                any(piece.kind == "sign" for piece in _cell(solid)),
            )
            is_aligned = any(piece.kind == "column" for piece in row)
            if has_sign and not (
                (is_signed and (is_indented or not is_aligned) and solid[0].lexemes[0].text != "-")
                or (is_signed and is_indented)
            ):
                self._new()
        place, is_parted = 0, False
        while place < len(row):
            piece, chain = row[place], self._chains[-1]
            is_after = (
                is_parted
                and chain.is_complete
                and any(own.kind != "column" and not _is_blank(own) for own in row[:place])
            )
            if piece.kind == "arrow":
                self._new(piece.text)
            elif piece.kind == "sign":
                chain.signs.append(Sign(piece.text, piece.lexemes, piece.position))
                chain.sides.append([])
            elif piece.kind == "column":
                is_parted |= sum(own.kind == "column" for own in row[:place]) > 0
            elif piece.kind == "gap" or (
                piece.kind == "stop" and chain.is_complete and not _goes_on(row[place:], chain)
            ):
                is_parted = True
            elif _is_blank(piece):
                chain.sides[-1] += [piece.lexemes[0]._replace(text=SPACE)]
            elif (
                piece.kind == "words"
                or _is_prose(piece, row[place + 1 :])
                or (is_after and piece.lexemes[0].text not in _OPERATORS)
            ):
                place += self._aside(row[place:])
                is_parted = True
                continue
            elif piece.kind != "stop" or chain.text:
                chain.sides[-1] += piece.lexemes
            is_parted &= piece.kind in ("column", "gap", "stop") or _is_blank(piece)
            place += 1

    def _aside(self, rest: list[_Piece]) -> int:
        """Reads what is no part of the chain, or begins a new chain. Returns how many pieces it has taken."""
        chain, first = self._chains[-1], rest[0]
        if first.kind == "text" and _JOINING.fullmatch(first.text):
            self._new("implies" if "then" in first.text else "")
            return 1
        if first.kind == "text" and first.text.strip(" ,") == "or":
            self._new("or")
            return 1
        cell = _cell(rest)
        if (
            first.kind != "words"
            and not _is_prose(first, rest[1:])
            and any(piece.kind == "sign" for piece in cell)
            and not _is_a_range(cell, chain)
        ):
            self._new()
            chain = self._chains[-1]
            chain.sides[-1] += first.lexemes
            return 1
        if not chain.signs:  # it leads, and ends where the relation begins
            ends = (
                k
                for k, piece in enumerate(rest)
                if k > 1 and (piece.kind in ("gap", "column") or piece.text == ":" or "then" in piece.text.split())
            )
            commas = [
                k for k, piece in enumerate(rest) if piece.kind == "stop" and any(p.kind == "sign" for p in rest[k:])
            ]
            rest = rest[: next(ends, commas[-1] if commas else 1 if first.kind == "text" else len(rest))]
        rest = rest[: next((k for k, piece in enumerate(rest) if k and piece.kind == "arrow"), len(rest))]
        chain.asides.append(Aside(_as_text(rest), len(chain.signs) - 1))
        return len(rest)


def _is_blank(piece: _Piece) -> bool:
    return (
        piece.kind in ("column", "gap")
        or piece.lexemes[0].text in (SPACE, *_THIN)
        or (piece.kind == "text" and not piece.text.strip(" .,"))
    )


def _is_prose(piece: _Piece, after: list[_Piece] | None = None) -> bool:
    """Otherwise it is a name in upright letters."""
    following = next((own for own in after or () if not _is_blank(own)), None)
    is_followed = following is not None and (following.kind == "sign" or following.lexemes[0].text in "_^(+-")
    return piece.kind == "text" and (
        bool(_PROSE.search(piece.text)) or (" " in piece.text and after is not None and not is_followed)
    )


def _cell(pieces: list[_Piece]) -> list[_Piece]:
    """Up to the next gap or words."""
    ends = (k for k, piece in enumerate(pieces) if k and (piece.kind in ("gap", "words", "arrow") or _is_prose(piece)))
    return pieces[: next(ends, len(pieces))]


def _text(pieces: list[_Piece]) -> str:
    return spelled(lexeme for piece in pieces if piece.kind not in ("gap", "column") for lexeme in piece.lexemes)


_LIST = re.compile(r",\s*(\\[lc]?dots[cb]?|\.\.\.|\d+\s*,)")
_NAME = r"(?:\\?[a-zA-Z]+(?:_\w|_\{\w+\})?)"
_RANGE = re.compile(
    rf"{_NAME}(?:\s*,\s*{_NAME})*\s*(?:\\in\b.*|=[^=]*(?:dots|\.\.\.).*|(?:[<>]"
    rf"|\\[lgn]eq?(?:slant)?)\s*(?:-?[\d./]+|.{{1,4}}))|-?[\d./]+\s*(?:<|\\leq?)\s*{_NAME}\s*(?:(?:<|\\leq?).*)?"
)


def _goes_on(rest: list[_Piece], chain: Chain) -> bool:
    """Whether a comma only parts the items of a list, as in i = 1, ..., n or in 0 < x, y < 1."""
    is_listed = spelled(chain.sides[-1]).endswith(("dots", "dotsc", "...")) or bool(_LIST.match(_text(rest[:12])))
    return rest[0].text == "," and (
        is_listed
        or bool(
            re.fullmatch(rf"-?\d+\s*(<|\\leq?)\s*{_NAME}(,\s*{_NAME})*", chain.text)
            and re.match(rf"(,\s*{_NAME})+\s*(<|\\le)", _text(rest[:20]))
        )
    )


def _is_a_range(cell: list[_Piece], chain: Chain) -> bool:
    """Whether it only says where a variable of the chain lies."""
    text = re.split(r"(?<=\d)\s*,(?!\s*(?:\d|\\[lc]?dots|\.\.))", _text(cell).rstrip(" .,;"))[0]
    own = re.search(_NAME, re.sub(r"\\leq?", "", text))
    return bool(_RANGE.fullmatch(text)) and own is not None and own[0].partition("_")[0] in chain.text


def _as_text(pieces: list[_Piece]) -> str:
    words = ["$"]
    for piece in pieces:
        texts = [lexeme.text for lexeme in piece.lexemes]
        if (
            piece.kind == "term"
            and texts[0] in ("(", "[")
            and not "".join(words[-1:]).strip(" $")
            and not "".join(words).rpartition("$")[2].strip()
        ):
            words.append(f"$ {_as_text(list(_pieces(piece.lexemes[1:-1])))} $")
        elif piece.kind in ("words", "text", "gap", "column"):
            words.append(f"$ {piece.text} $")
        else:
            words.append(spelled(piece.lexemes) + SPACE * (texts[-1][0] == "\\" or texts[-1] == SPACE))
    return re.sub(r"(?s)\$([^$]*)\$", lambda own: own[0] if own[1].strip() else " ", "".join(words) + "$")
