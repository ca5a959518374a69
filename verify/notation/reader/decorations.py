"""A formula without what only decorates it: labels over signs, braces under terms, colours and sizes."""

from collections.abc import Iterator
from typing import NamedTuple

from ...language.errors import TooLarge
from ...language.parser import MAX_NESTING
from .tex import SPACE, Lexeme, Lexemes, Place, Stream, placed, spelled

TEXT = (r"\text", r"\mbox", r"\textrm", r"\textit", r"\textnormal", r"\textup", r"\hbox", r"\emph", r"\textsf")
_INFIX = {r"\over": r"\frac", r"\choose": r"\binom"}
_OLD_FONTS = {r"\rm": r"\mathrm", r"\bf": r"\mathbf", r"\cal": r"\mathcal", r"\sf": r"\mathsf", r"\it": r"\mathit"}
_OLD_FONTS |= {r"\Bbb": r"\mathbb"}
_WRAPPERS = r"\boxed \mathop \mathrel \mathbin \mathord \ensuremath \smash \lefteqn \mathclap \mathrlap \mathllap"
_WRAPPERS += r" \shoveleft \shoveright \mathinner \mathopen \mathclose \cancel"
_WITH_AN_ARGUMENT = r"\label \color \phantom \hphantom \vphantom \vspace \noalign \index \eqlabel"
_ALONE = r"\nonumber \notag \qedhere \qed \displaystyle \textstyle \scriptstyle \limits \nolimits \xspace"
_ALONE += r" \displaylimits \allowbreak"
_ALONE += r" \displaybreak \MoveEqLeft \relax \protect \hfill \small \footnotesize \mathstrut \strut \delimsize \!"
_DROPPED = dict.fromkeys(_ALONE.split(), 0) | dict.fromkeys([*_WITH_AN_ARGUMENT.split(), r"\textcolor"], 1)
_NOTES = (r"\tag", r"\footnote", r"\intertext", r"\shortintertext")


class Note(NamedTuple):
    position: int  # among the lexemes that are kept
    lexemes: Lexemes
    is_text: bool


def undecorated(lexemes: Lexemes, depth: int = 0) -> tuple[list[Lexeme], list[Note]]:
    """With the notes that were taken out, since one of them may hold a condition."""
    if depth > MAX_NESTING:
        raise TooLarge(f"it is nested more than {MAX_NESTING} deep")
    kept, notes, stream = list[Lexeme](), list[Note](), Stream(lexemes)
    for lexeme in stream:
        text, place = lexeme
        if text in _DROPPED:
            for _ in range(_DROPPED[text]):
                stream.argument()
            stream.push(stream.argument() or () if text == r"\textcolor" else ())
        elif text in _WRAPPERS.split():
            stream.push(stream.argument() or ())
        elif text in _NOTES:
            stream.take("*")
            notes.append(Note(len(kept) - (text in _NOTES[:2]), stream.argument() or (), is_text=True))
        elif text in (r"\overset", r"\stackrel", r"\underset"):
            label, sign = stream.argument() or [], stream.argument() or []
            if text == r"\underset" and any(part.text in (r"\min", r"\max", r"\sup", r"\inf", "E") for part in sign):
                sign += [Lexeme("_", place), *_braced(label, place)]
            else:
                notes.append(Note(len(kept), label, is_text=False))
            stream.push(sign)
        elif text in (r"\underbrace", r"\overbrace"):
            inside = stream.argument() or ()
            notes += [Note(len(kept), stream.argument() or (), is_text=False)] if stream.take("_", "^") else []
            stream.push(inside)
        elif text == "{" and (group := stream.until("}")) is not None:
            inner, own = undecorated(group, depth + 1)
            notes += [note._replace(position=len(kept)) for note in own]
            is_argument = bool(kept) and kept[-1].text[0] in "\\_^}" and kept[-1].text != "\\\\"
            is_argument &= bool(inner) or (bool(kept) and kept[-1].text in "^_")
            kept += _braced(inner, place) if is_argument or not _is_bare(inner) else inner
        elif text in _OLD_FONTS:
            stream.push([Lexeme(_OLD_FONTS[text], place), *_braced(_stripped(list(stream)), place)])
        elif text in _INFIX:
            below, own = undecorated(list(stream), depth + 1)
            kept = [Lexeme(_INFIX[text], place), *_braced(kept, place), *_braced(below, place)]
            notes += own
        else:
            kept.append(lexeme)
    return list(_with_cases(kept)), notes


def _is_bare(group: Lexemes) -> bool:
    """Whether braces around it only change the spacing: it is empty, a sign, or one letter in a font."""
    texts = [lexeme.text for lexeme in group if lexeme.text != SPACE]
    is_in_a_font = len(texts) == 4 and texts[0].startswith((r"\math", r"\b")) and texts[1] == "{"
    return is_in_a_font or texts in ([], ["="], ["+"], ["-"], [r"\le"], [r"\leq"], [r"\ge"], [r"\geq"])


def _braced(lexemes: Lexemes, place: Place) -> list[Lexeme]:
    return [Lexeme("{", place), *lexemes, Lexeme("}", place)]


def _stripped(lexemes: list[Lexeme]) -> list[Lexeme]:
    filled = [k for k, lexeme in enumerate(lexemes) if lexeme.text != SPACE]
    return lexemes[filled[0] : filled[-1] + 1] if filled else []


def _with_cases(lexemes: Lexemes) -> Iterator[Lexeme]:
    """An array after a lone brace is a `cases`."""
    stream = Stream(lexemes)
    for lexeme in stream:
        if lexeme.text == r"\left" and r"\begin{array}" in (stream.peek(1), stream.peek(2)) and stream.take(r"\{"):
            stream.take(r"\begin{array}")
            stream.argument()
            rows = stream.until(r"\end{array}") or []
            is_lone = stream.take(r"\right") and stream.take(".")
            name = "cases" if is_lone else "array"
            yield from (*placed([rf"\begin{{{name}}}"], lexeme.place), *rows, Lexeme(rf"\end{{{name}}}", lexeme.place))
        else:
            yield lexeme


def note_text(note: Note) -> str:
    """As running text, with its formulas between dollar signs."""
    if note.is_text:
        return spelled(note.lexemes)
    pieces, stream = ["$"], Stream(note.lexemes)
    for lexeme in stream:
        is_prose = lexeme.text in TEXT
        pieces.append(f"$ {spelled(stream.argument() or ())} $" if is_prose else spelled([lexeme]) or SPACE)
        pieces.append(SPACE * (lexeme.text[0] == "\\" and not is_prose))
    return "".join(pieces) + "$"
