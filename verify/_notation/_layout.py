"""From the rows of a display to one line, and which of its bars open and which close."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..language._errors import InputError
from ..language._tree import RELATIONS
from ._doubts import Doubts
from ._tokens import END, OPENING, Token

_OPERATORS = ("+", "-", "*", "/")
_PUNCTUATION = (".", ",", ";", "\\\\")
_SEPARATORS = (*RELATIONS, ",", "and", "or", "for", "if", "&", "\\\\")
_PAIRS = {"|": (r"\lvert", r"\rvert"), r"\|": (r"\lVert", r"\rVert")}
MAX_BARS = 200


def in_one_line(tokens: Sequence[Token], doubts: Doubts) -> list[Token]:
    line: list[Token] = []
    for row in _rows(tokens):
        kept = _without_ending(_without_gaps([token for token, inside in row if inside or token.text != "&"]), doubts)
        if line and kept and _is_a_new_formula(line[-1], kept, row[0][0].text == "&", doubts):
            line.append(Token("mark", "and"))
        line += kept
    return _with_paired_bars(line, doubts)


def _rows(tokens: Sequence[Token]) -> list[list[tuple[Token, bool]]]:
    """Each token with whether it is inside a `cases`, which has rows of its own."""
    rows: list[list[tuple[Token, bool]]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text == r"\cases") - (token.text == r"\endcases")
        if token.text == "\\\\" and not depth:
            rows.append([])
        else:
            rows[-1].append((token, depth > 0))
    return rows


def _without_gaps(row: list[Token]) -> list[Token]:
    """A wide gap between two formulas is a comma, and never a product."""
    kept: list[Token] = []
    for token, after in pairwise([*row, END]):
        if token.text != r"\quad":
            kept.append(token._replace(spaced=True) if kept and kept[-1].text == "," else token)
        elif kept and _ends_operand(kept[-1]) and after.text not in (*_SEPARATORS, *"+*/.;:", r"\quad", r"\implies"):
            kept.append(Token("mark", ","))
    return kept


def _without_ending(row: list[Token], doubts: Doubts) -> list[Token]:
    match row[-4:]:
        case before, Token(text="(", spaced=True), Token(kind="number"), Token(text=")") if before.text in _PUNCTUATION:
            row = row[:-3]
        case before, Token(text="(", spaced=True), Token(kind="number"), Token(text=")") if _ends_operand(before):
            row = row if doubts.second("Leave out the equation's number, or write * for a product") else row[:-3]
    while row and row[-1].text in _PUNCTUATION:
        row.pop()
    return row


def _is_a_new_formula(last: Token, row: Sequence[Token], is_indented: bool, doubts: Doubts) -> bool:
    if row[0].text in _SEPARATORS or last.text in (*_SEPARATORS, *_OPERATORS):
        return False
    if not any(token.text in RELATIONS for token in row):
        return False
    if row[0].text not in _OPERATORS:
        return True
    return row[0].text == "-" and not is_indented and doubts.second("Join the rows, or write 'and' between them")


def _with_paired_bars(line: list[Token], doubts: Doubts) -> list[Token]:
    if sum(token.text in _PAIRS for token in line) > MAX_BARS:
        raise InputError(rf"it has more than {MAX_BARS} bars; write \lvert and \rvert")
    padded, changed = [*line, END], dict[int, str]()
    for places in _bars_side_by_side(line):
        bar, first = line[places[0]].text, places[0]
        is_one_stroke = len(places) == 1 if bar == r"\|" else places == [first, first + 1]
        if is_one_stroke:  # as in KL(p || q)
            changed |= dict.fromkeys(places, "") | {first: ","}
            continue
        ways = _pairings(padded, places)
        if not ways:
            raise InputError(r"its bars do not pair up; write \lvert and \rvert, or abs(x)")
        is_second = len(ways) > 1 and doubts.second(r"Write \lvert and \rvert, or abs(x), to show how the bars pair up")
        changed |= {place: _PAIRS[bar][not opens] for place, opens in zip(places, ways[is_second], strict=True)}
    return [token._replace(text=text) for k, token in enumerate(line) if (text := changed.get(k, token.text))]


def _bars_side_by_side(line: Sequence[Token]) -> Iterator[list[int]]:
    """The places of like bars that no bracket or relation divides."""
    for bar in _PAIRS:
        groups: list[list[int]] = [[]]
        for place, token in enumerate(line):
            if token.text == bar:
                groups[-1].append(place)
            elif token.text in OPENING:
                groups.append([])
            elif token.text in _SEPARATORS or token.text in OPENING.values():
                yield from filter(None, [groups.pop()])
                groups += [[]] if token.text in _SEPARATORS or not groups else []
        yield from filter(None, groups)


def _pairings(line: Sequence[Token], places: Sequence[int]) -> list[tuple[bool, ...]]:
    """Up to two ways of saying which bars open, the least nested first."""
    ways: dict[tuple[int, bool], list[tuple[bool, ...]]] = {(0, False): [()]}
    for place in places:
        before, after, longer = line[place - 1], line[place + 1], dict[tuple[int, bool], list[tuple[bool, ...]]]()
        for (depth, has_opened), known in ways.items():
            follows_operand = not has_opened if before.text == line[place].text else _ends_operand(before)
            may_open = after.text not in ("^", "_", "*", "/", "!") and not (follows_operand and after.text in "+-")
            may_open &= not (follows_operand and depth > 0 and after.text == line[place].text)  # as in |x||y|
            for opens in [False] * (follows_operand and depth > 0) + [True] * may_open:
                own = longer.setdefault((depth + (1 if opens else -1), opens), [])
                own[:] = sorted([*own, *((*way, opens) for way in known)])[:2]
        ways = longer
    return ways.get((0, False), [])


def _ends_operand(token: Token) -> bool:
    return token.kind in ("number", "name") or token.text in (*OPENING.values(), *_PAIRS, "!", "'")
