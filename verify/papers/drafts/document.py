"""A draft as a run of sentences, with their formulas, between the boundaries of its environments and paragraphs."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from ...notation.reader.macros import BROKEN
from ...notation.reader.tex import DIRECTIVE, PARAGRAPH, SPACE, Lexeme, Lexemes, Place, Problem, Stream, spelled

SLOT = r"@(\d+)@"  # where a formula stands in a sentence

_DISPLAYS = re.compile(
    r"(equation|align|alignat|flalign|xalignat|gather|multline|eqnarray|IEEEeqnarray|displaymath|dmath)\*?"
)
_UNREAD = re.compile(
    r"([vV]erbatim|comment|lstlisting|minted|tikzpicture|figure|table|tabular|thebibliography|abstract)\*?"
)
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(.*)\}", re.DOTALL)
_HEADINGS = re.compile(r"\\(?:(?:sub)*section|chapter|part)")
_WITHOUT_WORDS = re.compile(
    r"\\(?:title|author|date|caption|[vh]space|setcounter|setlength|index|(?:sub)?paragraph|(?:text)?color)"
)
_REFERENCES = re.compile(r"\\(?:[a-zA-Z]*ref|cite[a-z]*)")
_ABBREVIATION = re.compile(r"(?i)(?:\b(?:[a-z]|eqs?|eqn|thm|lem|prop|cf|resp|fig|sec|def|al|vs|a\.s|w\.p))\.$")


class Kind(Enum):
    STATEMENT = auto()
    PROOF = auto()
    DEFINITION = auto()
    ASSUMPTION = auto()
    ALGORITHM = auto()
    ASIDE = auto()  # an example, a remark or an exercise
    PARAGRAPH = auto()
    SECTION = auto()


_KINDS = {
    Kind.PROOF: r"proof|pf|solution",
    Kind.STATEMENT: r"theo|thm|lem|prop|cor|claim|fact|observation",
    Kind.DEFINITION: r"def|dfn|notation",
    Kind.ASSUMPTION: r"ass[um]|asm|condition|hyp",
    Kind.ALGORITHM: r"algo",
    Kind.ASIDE: r"exa|exe|xca|rem|rmk|conj|problem|question",
}


@dataclass(frozen=True)
class Formula:
    lexemes: Lexemes
    place: Place
    is_display: bool
    flaw: str = ""  # why it cannot be read


@dataclass
class Sentence:
    place: Place
    text: str = ""
    formulas: list[Formula] = field(default_factory=list)


@dataclass(frozen=True)
class Boundary:
    kind: Kind
    place: Place
    opens: bool = True
    refers_to: tuple[str, ...] = ()  # the labels in its title


@dataclass(frozen=True)
class Label:
    name: str


@dataclass(frozen=True)
class Directive:
    words: str
    place: Place


Item = Sentence | Boundary | Label | Directive


def items_of(lexemes: Lexemes, theorems: Mapping[str, str], problems: list[Problem]) -> Iterator[Item]:
    texts = [lexeme.text for lexeme in lexemes]
    start = texts.index(r"\begin{document}") if r"\begin{document}" in texts else 0
    yield from (
        Directive(text.removeprefix(DIRECTIVE), at) for text, at in lexemes[:start] if text.startswith(DIRECTIVE)
    )
    end = len(texts) - 1 - texts[::-1].index(r"\end{document}") if r"\end{document}" in texts else len(texts)
    yield from _Walk(lexemes[start:end], theorems, problems).items()


class _Walk:
    def __init__(self, lexemes: Lexemes, theorems: Mapping[str, str], problems: list[Problem]) -> None:
        self._stream, self._theorems, self._problems = Stream(lexemes), theorems, problems
        self._sentence: Sentence | None = None
        self._braces: list[Place] = []

    def items(self) -> Iterator[Item]:
        for lexeme in self._stream:
            yield from self._read(lexeme)
        yield from self._ended()
        self._problems += [Problem(place, "unbalanced braces: this one is never closed") for place in self._braces[:1]]

    def _ended(self) -> Iterator[Item]:
        sentence, self._sentence = self._sentence, None
        if sentence and sentence.text.strip():
            sentence.text = " ".join(sentence.text.split())
            yield sentence

    def _add(self, words: str, place: Place) -> Iterator[Item]:
        """A full stop ends the sentence, and so does a display before a capital letter."""
        last = self._sentence
        follows_display = (
            last and last.formulas and last.formulas[-1].is_display and last.text.rstrip(" ,").endswith("@")
        )
        if follows_display and words.isupper():
            yield from self._ended()
        if self._sentence is None and words.strip():
            self._sentence = Sentence(place)
        if self._sentence:
            self._sentence.text += words
            is_decimal = self._stream.peek().isalnum() and not self._sentence.text.endswith("@ .")
            if words in ".?!" and not (is_decimal or _ABBREVIATION.search(self._sentence.text[-12:])):
                yield from self._ended()

    def _read(self, lexeme: Lexeme) -> Iterator[Item]:
        (text, place), stream = lexeme, self._stream
        if environment := _ENVIRONMENT.fullmatch(text):
            yield from self._environment(environment[2], environment[1] == "begin", place)
        elif text == "$":
            is_display = stream.peek() == "$" and stream.take("$")
            yield from self._formula(place, ("$", "$") if is_display else ("$",), is_display)
        elif text in (r"\[", r"\("):
            yield from self._formula(place, (r"\]" if text == r"\[" else r"\)",), text == r"\[", opening=text)
        elif text == r"\ensuremath":
            stream.push([Lexeme("$", place), *(stream.argument() or [Lexeme(SPACE, place)]), Lexeme("$", place)])
        elif text.startswith(DIRECTIVE):
            yield Directive(text.removeprefix(DIRECTIVE), place)
        elif text in (PARAGRAPH, r"\par") or _HEADINGS.fullmatch(text):
            if _HEADINGS.fullmatch(text):
                self._skip_arguments()
            elif self._sentence and self._is_display_next():
                return
            yield from self._ended()
            yield Boundary(Kind.SECTION if _HEADINGS.fullmatch(text) else Kind.PARAGRAPH, place)
        elif text == r"\label":
            yield Label(stream.word())
        elif _REFERENCES.fullmatch(text) or _WITHOUT_WORDS.fullmatch(text):
            self._skip_arguments()
            yield from self._add(" (ref) " if _REFERENCES.fullmatch(text) else SPACE, place)
        elif text == "{":
            self._braces.append(place)
        elif text == "}":
            self._braces.pop() if self._braces else self._problems.append(
                Problem(place, "unbalanced braces: this one closes nothing")
            )
        elif text in (r"\item", r"\footnote"):
            stream.option()
            yield from self._add(" ; ", place)
        else:
            yield from self._add(SPACE if text[0] in "\\~@" else text, place)

    def _is_display_next(self) -> bool:
        following = next(filter(str.strip, map(self._stream.peek, range(4))), "")
        return following in (r"\[", "$") or bool(_DISPLAYS.match(following.removeprefix(r"\begin{")))

    def _skip_arguments(self) -> None:
        self._stream.take("*")
        self._stream.option()
        self._stream.word()

    def _environment(self, name: str, opens: bool, place: Place) -> Iterator[Item]:
        stream, closing = self._stream, rf"\end{{{name}}}"
        if opens and (_DISPLAYS.fullmatch(name) or name == "math"):
            stream.argument() if "alignat" in name or "IEEE" in name else None
            yield from self._formula(place, (closing,), name != "math", opening=rf"\begin{{{name}}}")
        elif opens and _UNREAD.fullmatch(name):
            if not any(lexeme.text == closing for lexeme in stream):
                self._problems.append(Problem(place, f"the environment {name} never ends"))
        elif kind := self._kind(name):
            yield from self._ended()
            title = spelled(
                (stream.option() or (stream.argument() if stream.peek() == "{" and kind is Kind.PROOF else None) or ())
                if opens
                else ()
            )
            yield Boundary(kind, place, opens, tuple(re.findall(r"ref[\s*]*\{([^{}]*)\}", title)))

    def _kind(self, name: str) -> Kind | None:
        words = f"{self._theorems.get(name, '')} {name.removeprefix('my')}".lower()
        known = (
            kind for word in re.findall("[a-z]+", words) for kind, start in _KINDS.items() if re.match(start, word)
        )
        return next(known, Kind.ASIDE if name in self._theorems else None)

    def _formula(
        self, place: Place, closing: tuple[str, ...], is_display: bool, opening: str = PARAGRAPH
    ) -> Iterator[Item]:
        stops = (opening,) if opening.startswith(r"\begin") else (PARAGRAPH, opening)
        inside, flaw = self._stream.until(*closing, stops=stops), ""
        if inside is None:
            inside, flaw = self._despite_braces(closing, opening)
            self._problems.append(Problem(place, flaw))
        for text, at in inside:
            if text.startswith(DIRECTIVE):
                yield Directive(text.removeprefix(DIRECTIVE), at)
            flaw = flaw or "a macro in it could not be put in" * (text == BROKEN)
        inside = [lexeme for lexeme in inside if not lexeme.text.startswith(DIRECTIVE)]
        if (
            not is_display
            and inside
            and inside[0].text == r"\forall"
            and not any(own.text in (":", r"\colon", r"\quad") for own in inside)
        ):
            yield from self._add(" for all", inside.pop(0).place)
        yield from self._add(" @", place)
        assert self._sentence
        self._sentence.text += f"{len(self._sentence.formulas)}@" + SPACE * (self._stream.peek() != "-")
        self._sentence.formulas.append(Formula(inside, place, is_display, flaw))
        ending = re.search(
            r"(?<!\\right)(?<!\\)([.,;:])(?:\\[,;! \\]|\\(?:label|tag|end)\{[^{}]*\}|\\(?:nonumber|qedhere|notag)"
            r"|[\s}~])*$",
            spelled(inside[-80:]),
        )
        if ending:
            yield from self._add(ending[1], place)

    def _despite_braces(self, closing: tuple[str, ...], opening: str) -> tuple[list[Lexeme], str]:
        taken: list[Lexeme] = []
        for lexeme in self._stream:
            if lexeme.text == closing[0]:
                self._stream.take(*closing[1:])
                return taken, "this formula has unbalanced braces"
            if lexeme.text in (PARAGRAPH, opening):
                self._stream.push([lexeme])
                break
            taken.append(lexeme)
        return taken, f"this formula never ends: {''.join(closing)} is missing"
