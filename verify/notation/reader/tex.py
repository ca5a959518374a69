"""TeX's own tokens, each with its place in the source. They are called lexemes, to tell them from a formula's."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

SPACE, PARAGRAPH = " ", "\n\n"
MAX_GROUP, MAX_OPTION = 500_000, 300  # lexemes, within which a closing bracket is looked for
MAX_UNCLOSED = 20  # groups, after which the search for a closing brace is kept short
DIRECTIVE = "% verify:"
_DIRECTIVE = re.compile(r"[%\s]*verify\s*:(.*)", re.IGNORECASE)
_INTERNAL_NAME = re.compile(r"\\[a-zA-Z]*@[a-zA-Z@]*")
_VERBATIM = re.compile(r"\\verb\*?([^a-zA-Z\s]).*?\1|\\(?:url|href)\{[^{}\n]*\}")


class Place(NamedTuple):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Lexeme(NamedTuple):
    text: str  # a character, a command with its backslash, $$, SPACE, PARAGRAPH, or a DIRECTIVE with its words
    place: Place


class Problem(NamedTuple):
    place: Place
    cause: str


Lexemes = Sequence[Lexeme]


def lexemes_of(source: str, file: str = "") -> list[Lexeme]:
    """Without comments, but for those that are addressed to this program."""
    from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
    from pylatexenc.macrospec import LatexContextDb

    walker = LatexWalker(source, latex_context=LatexContextDb())
    state, starts = walker.make_parsing_state(), [0, *(end.end() for end in re.finditer("\n", source))]
    found, position = list[Lexeme](), 0
    while True:
        try:
            token = walker.get_token(position, environments=False, parsing_state=state)
        except LatexWalkerEndOfStream:
            return found
        line, position = bisect_right(starts, token.pos), token.pos + token.len
        place, text = Place(file, line, token.pos - starts[line - 1] + 1), token.arg
        if blank := token.pre_space:
            found.append(Lexeme(PARAGRAPH if blank.count("\n") > 1 else SPACE, place))
        if token.tok == "comment":
            found += [Lexeme(DIRECTIVE + own[1], place)] if (own := _DIRECTIVE.match(text)) else []
            continue
        if token.tok == "macro":
            text = "\\" + (text if text.strip() else SPACE)
            if whole := _INTERNAL_NAME.match(source, token.pos) or _VERBATIM.match(source, token.pos):
                text, position = whole[0] if whole.re is _INTERNAL_NAME else r"\verb", whole.end()
        found += [Lexeme("$", place)] * 2 if text == "$$" else [Lexeme(text, place)]


def spelled(lexemes: Iterable[Lexeme]) -> str:
    """As source text again."""
    pieces = [""]
    for text, _ in lexemes:
        joins = (text[0].isalpha() or text in "+-=<>") and pieces[-1][:1] == "\\" and pieces[-1][-1].isalpha()
        pieces.append(SPACE if text == PARAGRAPH else SPACE + text if joins else text)
    return "".join(pieces).strip()


def placed(texts: Iterable[str], place: Place) -> list[Lexeme]:
    return [Lexeme(text, place) for text in texts]


class Stream:
    """Lexemes that are taken from the front, and may be put back there."""

    def __init__(self, lexemes: Lexemes) -> None:
        self._rest = list(reversed(lexemes))
        self._unclosed = 0

    def __iter__(self) -> Iterator[Lexeme]:
        while self._rest:
            yield self._rest.pop()

    def __len__(self) -> int:
        return len(self._rest)

    def push(self, lexemes: Lexemes) -> None:
        self._rest += reversed(lexemes)

    def peek(self, ahead: int = 0) -> str:
        return self._rest[-1 - ahead].text if ahead < len(self._rest) else ""

    def take(self, *texts: str) -> bool:
        """One of these, after any spaces."""
        ahead = 0
        while self.peek(ahead) == SPACE:
            ahead += 1
        is_there = self.peek(ahead) in texts
        del self._rest[len(self._rest) - (ahead + 1) * is_there :]
        return is_there

    def until(self, *closing: str, stops: Collection[str] = (), most: int = MAX_GROUP) -> list[Lexeme] | None:
        """What stands before these lexemes, outside any braces. If they never come, nothing is taken."""
        depth = 0
        for ahead in range(min(len(self._rest), most)):
            text = self._rest[-1 - ahead].text
            if not depth and text == closing[0] and all(self.peek(ahead + k) == t for k, t in enumerate(closing)):
                taken = [self._rest.pop() for _ in range(ahead + len(closing))]
                return taken[:ahead]
            depth += (text == "{") - (text == "}")
            if depth < 0 or text in stops:
                break
        return None

    def argument(self, stops: Collection[str] = ()) -> list[Lexeme] | None:
        """One lexeme, or a group without its braces. None if there is neither."""
        while self.peek() == SPACE:
            self._rest.pop()
        if self.peek() in ("", "}", PARAGRAPH):
            return None
        first = self._rest.pop()
        if first.text != "{":
            return [first]
        group = self.until("}", stops=stops) if self._unclosed < MAX_UNCLOSED else self.until("}", most=MAX_OPTION)
        self._unclosed += group is None
        return group

    def option(self) -> list[Lexeme] | None:
        start = self._rest[-1:]
        if not self.take("["):
            return None
        inside = self.until("]", stops=(PARAGRAPH,), most=MAX_OPTION)
        self.push(placed("[", start[0].place) if inside is None else [])
        return inside

    def word(self) -> str:
        """An argument, as text."""
        return spelled(self.argument(stops=(PARAGRAPH,)) or ())
