"""An author's macros, put in by substitution. Nothing is executed, and expansion is limited."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from .tex import PARAGRAPH, SPACE, Lexeme, Lexemes, Place, Problem, Stream, lexemes_of, placed, spelled

MAX_EXPANSION = 50_000  # lexemes, from one use of a macro
MAX_TOTAL_EXPANSION = 5_000_000
BROKEN = r"\unexpandable"  # stands where a macro could not be put in
_AS_BUILT_IN = "\0"  # marks a command that \let has saved from being redefined

# Style files redefine these for their looks, and the reader needs them as they are.
_STRUCTURE = re.compile(
    r"\\(?:(?:sub)*(?:section|paragraph)|chapter|part|begin|end|item|label|(?:eq|c|C|auto)?ref|cite[pt]?|input|include"
    r"|footnote|caption|title|author|maketitle|appendix|tag|par|left|right|text|[\[\]()\\]|qed(?:here)?|proof|endproof)"
)
_CONDITIONALS = {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": True}
_NO_CONDITIONALS = (r"\iff", r"\ifthenelse")


class Macro(NamedTuple):
    body: Lexemes
    # Each is "m" if mandatory, "o" if optional, "s" for a star, or else the lexemes that end it.
    parameters: tuple[str | tuple[str, ...], ...] = ()
    default: Lexemes = ()
    is_sized: bool = False  # a paired delimiter, which may be given a star or a size


class Macros:
    """`loader` gives the lexemes for a command that reads a file, and None for any other command."""

    def __init__(self, loader: Callable[[Lexeme, Stream], Lexemes | None] = lambda *_: None) -> None:
        self.problems: list[Problem] = []
        self.theorems: dict[str, str] = {}  # each environment's title
        self._loader = loader
        self._defined: dict[str, Macro] = {}
        self._flags = dict(_CONDITIONALS)
        self._spent: Counter[Place] = Counter()
        self._total = 0
        self._outermost: dict[Place, str] = {}
        self._endless: set[str] = set()

    def expanded(self, lexemes: Lexemes, may_load: bool = True) -> Iterator[Lexeme]:
        """Without the definitions. An environment opens with one lexeme such as \\begin{proof}."""
        stream = Stream(lexemes)
        for lexeme in stream:
            text = lexeme.text
            if text[0] == _AS_BUILT_IN:
                yield lexeme._replace(text=text[1:] or SPACE)
            elif text[0] != "\\":
                yield lexeme
            elif text in self._defined:
                stream.push(self._call(lexeme, stream))
            elif text in (r"\begin", r"\end"):
                yield from self._environment(lexeme, stream)
            elif text in _DEFINERS:
                stream.take("*")
                _DEFINERS[text](self, lexeme, stream)
            elif may_load and (loaded := self._loader(lexeme, stream)) is not None:
                stream.push(loaded)
            elif not self._is_conditional(text, stream):
                yield lexeme

    def _call(self, use: Lexeme, stream: Stream) -> Lexemes:
        macro, (name, place) = self._defined[use.text], use
        is_first = place not in self._outermost
        outermost = self._outermost.setdefault(place, name)
        if name in self._endless or self._spent[place] > MAX_EXPANSION or self._total > MAX_TOTAL_EXPANSION:
            self._endless.add(outermost)
            limit = MAX_TOTAL_EXPANSION if self._total > MAX_TOTAL_EXPANSION else MAX_EXPANSION
            return self._broken(place, f"{outermost} never ends, or expands past the limit of {limit:,} tokens")
        if macro.is_sized and not stream.take("*"):
            stream.option()
        given = [_argument(kind, macro, stream, place) for kind in macro.parameters]
        arguments = [argument for argument in given if argument is not None]
        if len(arguments) < len(given):
            return self._broken(place, f"an argument of {name} is missing, or its braces are unbalanced")
        result: list[Lexeme] = []
        body = Stream(macro.body)
        for text, _ in body:
            if text == "#" and body.peek() in map(str, range(1, len(arguments) + 1)):
                result += arguments[int(next(iter(body)).text) - 1]
            elif not (text == "#" and body.peek() == "#"):
                result.append(Lexeme(text, place))
            if len(result) > MAX_TOTAL_EXPANSION:
                break
        cost = 1 + max(len(result) - is_first * sum(map(len, arguments)), 0)
        self._spent[place] += cost
        self._total += cost + len(result) // 10
        return result if cost <= MAX_EXPANSION else [use]

    def _broken(self, place: Place, cause: str) -> Lexemes:
        if self.problems[-1:] != [(place, cause)]:
            self.problems.append(Problem(place, cause))
        return [Lexeme(_AS_BUILT_IN + BROKEN, place)]

    def _environment(self, use: Lexeme, stream: Stream) -> Iterator[Lexeme]:
        name = stream.word()
        mark = use._replace(text=f"{use.text}{{{name}}}")
        if mark.text not in self._defined:
            yield mark
            return
        kept = [mark._replace(text=_AS_BUILT_IN + mark.text)]
        code = self._call(mark, stream)
        stream.push([*kept, *code] if use.text == r"\begin" else [*code, *kept])

    def _is_conditional(self, text: str, stream: Stream) -> bool:
        """Follows those whose value is known. Both branches of any other are read."""
        switch = re.fullmatch(r"\\(\w+)(true|false)", text)
        if switch and (flag := rf"\if{switch[1]}") in self._flags.keys() - _CONDITIONALS.keys():
            self._flags[flag] = switch[2] == "true"
            return True
        if text not in self._flags or self._total > MAX_TOTAL_EXPANSION:
            return False
        taken, depth, is_taken = list[Lexeme](), 0, self._flags[text]
        for lexeme in stream:
            depth += (lexeme.text.startswith(r"\if") and lexeme.text not in _NO_CONDITIONALS) - (lexeme.text == r"\fi")
            if depth < 0:
                break
            if lexeme.text == r"\else" and not depth:
                is_taken = not is_taken
            elif is_taken:
                taken.append(lexeme)
        self._total += len(taken)
        stream.push(taken)
        return True

    def _define(self, name: str, macro: Macro) -> None:
        if name.startswith("\\") and not _STRUCTURE.fullmatch(name):
            self._defined[name] = macro
            self._endless.discard(name)

    def _body(self, use: Lexeme, name: str, stream: Stream) -> Lexemes:
        body = stream.argument(stops=(r"\documentclass",))
        return self._broken(use.place, f"the definition of {name} has unbalanced braces") if body is None else body

    def _signature(self, stream: Stream) -> Macro:
        number, default = spelled(stream.option() or ()), stream.option()
        kinds = ["m"] * (int(number) if number in list("123456789") else 0)
        return Macro((), tuple(kinds if default is None else ["o", *kinds[1:]]), default or ())

    def _command(self, use: Lexeme, stream: Stream) -> None:
        name, signature = stream.word(), self._signature(stream)
        body = self._body(use, name, stream)
        if use.text != r"\providecommand" or name not in self._defined:
            self._define(name, signature._replace(body=body))

    def _document_command(self, use: Lexeme, stream: Stream) -> None:
        name, kinds = stream.word(), stream.word()
        body, default = self._body(use, name, stream), re.search(r"O\{([^{}]*)\}", kinds)
        letters = re.sub(r"O\{[^{}]*\}", "o", kinds, count=1).replace(SPACE, "")
        if re.fullmatch("[mos]*", letters):
            self._define(name, Macro(body, tuple(letters), lexemes_of(default[1]) if default else ()))

    def _def(self, use: Lexeme, stream: Stream) -> None:
        name, pattern = stream.word(), stream.until("{", stops=(PARAGRAPH,))
        if pattern is None:
            return
        stream.push(placed("{", use.place))
        prefix, *parts = "\1".join(lexeme.text for lexeme in pattern).split("#")
        endings = (tuple(filter(str.strip, part.split("\1")))[1:] for part in parts)
        body = self._body(use, name, stream)
        if name != r"\csname":
            opening = [("", *filter(None, prefix.split("\1")))] if prefix.strip("\1 ") else []
            self._define(name, Macro(body, tuple(ending or "m" for ending in endings)) if not opening else _UNREAD)

    def _let(self, use: Lexeme, stream: Stream) -> None:
        name, _, other = stream.word(), stream.take("="), stream.word()
        if other in (r"\relax", r"\undefined"):
            self._defined.pop(name, None)
        elif other:
            self._define(name, self._defined.get(other) or Macro([Lexeme(_AS_BUILT_IN + other, use.place)]))

    def _operator(self, use: Lexeme, stream: Stream) -> None:
        name = stream.word()
        body = self._body(use, name, stream)
        self._define(name, Macro([*placed((r"\operatorname", "{"), use.place), *body, *placed("}", use.place)]))

    def _delimiter(self, use: Lexeme, stream: Stream) -> None:
        name, signature = stream.word(), self._signature(stream)
        left, right = (self._body(use, name, stream) for _ in range(2))
        inside = self._body(use, name, stream) if use.text.endswith("X") else placed("#1", use.place)
        body = [Lexeme(r"\left", use.place), *left, *inside, Lexeme(r"\right", use.place), *right]
        self._define(name, Macro(body, signature.parameters or ("m",), is_sized=True))

    def _new_environment(self, use: Lexeme, stream: Stream) -> None:
        name, signature = stream.word(), self._signature(stream)
        opening, closing = (self._body(use, name, stream) for _ in range(2))
        if any(part.text in (r"\begin", r"\[", "$", r"\equation") for part in opening):  # any other only sets the type
            self._defined[rf"\begin{{{name}}}"] = signature._replace(body=opening)
            self._defined[rf"\end{{{name}}}"] = Macro(closing)

    def _theorem(self, use: Lexeme, stream: Stream) -> None:
        stream.option()
        name, _ = stream.word(), stream.option()
        self.theorems[name] = name if use.text == r"\declaretheorem" else stream.word()
        stream.option()

    def _flag(self, _: Lexeme, stream: Stream) -> None:
        self._flags[stream.word()] = False


_UNREAD = Macro([Lexeme(_AS_BUILT_IN + BROKEN, Place("", 0, 0))])
_DEFINERS: dict[str, Callable[[Macros, Lexeme, Stream], None]] = {
    **dict.fromkeys((r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"), Macros._command),
    **{rf"\{verb}DocumentCommand": Macros._document_command for verb in ("New", "Renew", "Provide", "Declare")},
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), Macros._def),
    **dict.fromkeys((r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX"), Macros._delimiter),
    **dict.fromkeys((r"\newenvironment", r"\renewenvironment"), Macros._new_environment),
    **dict.fromkeys((r"\newtheorem", r"\declaretheorem", r"\spnewtheorem", r"\newmdtheoremenv"), Macros._theorem),
    r"\let": Macros._let,
    r"\DeclareMathOperator": Macros._operator,
    r"\newif": Macros._flag,
}


def _argument(kind: str | tuple[str, ...], macro: Macro, stream: Stream, place: Place) -> Lexemes | None:
    if isinstance(kind, tuple):
        return stream.until(*kind, stops=(PARAGRAPH,))
    if kind == "s":
        return placed([r"\BooleanTrue" if stream.take("*") else r"\BooleanFalse"], place)
    if kind == "m":
        return stream.argument()
    given = stream.option()
    return placed((lexeme.text for lexeme in macro.default), place) if given is None else given
