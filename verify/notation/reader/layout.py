"""From the rows of a display to one line, and which of its bars open and which close."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...language.errors import InputError
from ...language.heads import RELATIONS
from .doubts import Doubts
from .tokens import END, GAP, GIVEN, OPENING, Token, depths, ends_operand

_OPERATORS = ("+", "-", "*", "/")
_PUNCTUATION = (".", ",", ";", "\\\\")
_CONNECTIVES = {r"\wedge": "and", r"\vee": "or"}
_SEPARATORS = (*RELATIONS, ",", "and", "or", "for", "if", "&", "\\\\")
_CONTINUING = (*_SEPARATORS, *OPENING.values(), *"+*/.;:^_!", "", GAP, r"\implies", r"\iff", r"\in", r"\to")
_PAIRS = {"|": (r"\lvert", r"\rvert"), r"\|": (r"\lVert", r"\rVert")}
_AND = Token("mark", "and")
_JOINING = ("for", "if", "and")
MAX_BARS = 200


def in_one_line(tokens: Sequence[Token], doubts: Doubts, is_latex: bool) -> list[Token]:
    rows = _rows(_with_connectives(_with_factorials(tokens, doubts)))
    line: list[Token] = []
    has_ended = has_condition = are_all_indented = False
    for place, row in enumerate(rows):
        whole = _without_gaps(_with_partings(_without_columns(row), doubts, is_latex))
        if not (kept := _without_ending(whole, doubts)):
            continue
        is_indented = next(token.text for token, _ in row if token.text != GAP) == "&"
        is_last = not any(_has_relation([token for token, _ in later]) for later in rows[place + 1 :])
        goes_on = is_indented and not (has_ended or are_all_indented)
        is_new = bool(line) and _is_a_new_formula(line[-1], kept, has_ended, goes_on, is_last, doubts)
        is_conditioned = _has_condition(kept, is_first=not line)
        if (is_new and is_conditioned) or (has_condition and _has_relation(kept) and kept[0].text not in _JOINING):
            raise InputError(
                "a condition on one row could hold for that row alone, or for all of them:"
                " state the rows one at a time, or give the condition before or after them all"
            )
        are_all_indented = is_indented and (are_all_indented or not line)
        line += [_AND] * is_new + kept
        has_ended, has_condition = len(kept) < len(whole), has_condition or is_conditioned
    return _with_paired_bars(line, doubts)


def _has_relation(tokens: Sequence[Token]) -> bool:
    return any(token.text in RELATIONS for token in tokens)


def _has_condition(row: Sequence[Token], is_first: bool) -> bool:
    """Whether a condition follows the row's formula."""
    outer = [token.text for token, depth in zip(row, depths(row), strict=True) if depth == 0]
    leads = (is_first and not _has_relation(row)) or row[0].text in ("for", "if") or ":" in outer
    return not leads and any(text in ("for", "if", r"\in") for text in outer)


def _with_factorials(tokens: Sequence[Token], doubts: Doubts) -> list[Token]:
    kept: list[Token] = []
    for token in tokens:
        is_tight = token.run == "!=" and not token.spaced and bool(kept) and ends_operand(kept[-1])
        is_factorial = is_tight and doubts.second(r"Write \ne, or put a space after a factorial")
        kept += [Token("mark", "!"), Token("mark", "==")] if is_factorial else [token]
    return kept


def _with_connectives(tokens: Sequence[Token]) -> list[Token]:
    """Between two numbers, a wedge is their minimum."""
    is_logic = any(token.text in ("for", "if", r"\implies") for token in tokens)
    for place in range(2, len(tokens) - 2):
        before, left, sign, right, after = tokens[place - 2 : place + 3]
        are_numbers = left.kind == right.kind == "name" and left.text != right.text
        if sign.text in _CONNECTIVES and are_numbers and {before.text, after.text} <= RELATIONS.keys() and not is_logic:
            word = _CONNECTIVES[sign.text]
            extreme = f"{'min' if word == 'and' else 'max'}({left.text}, {right.text})"
            raise InputError(f"it is ambiguous: {sign.text} could mean '{word}', or {extreme}. Write one of those")
    return [token._replace(text=_CONNECTIVES.get(token.text, token.text)) for token in tokens]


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


def _without_columns(row: Sequence[tuple[Token, bool]]) -> list[Token]:
    """The first & of a row only aligns it. A later one may begin another formula."""
    tokens, kept, count = [token for token, _ in row], list[Token](), 0
    for place, (token, is_inside) in enumerate(row):
        if is_inside or token.text != "&":
            kept.append(token)
            continue
        count += 1
        parts_two = _has_relation(kept) and _has_relation(tokens[place:])
        is_signed = place + 1 < len(tokens) and tokens[place + 1].text == "-"
        kept += [Token("mark", GAP)] * (parts_two or (count % 2 == 0 and not is_signed))
    return kept


def _with_partings(row: list[Token], doubts: Doubts, is_latex: bool) -> list[Token]:
    """A line break or a run of spaces, with no sign beside it, may part two formulas or two factors."""
    kept: list[Token] = []
    for place, token in enumerate(row):
        if token.parting and kept and ends_operand(kept[-1]) and token.text not in _CONTINUING:
            if _has_relation(kept) and _has_relation(row[place:]):
                kept += [_AND] * doubts.second("Write 'and' between two formulas, or close up a product")
            elif token.parting == "line" and not is_latex and token.text != "-":
                raise InputError("a line break between two factors could be a product or a fraction: write * or /")
        kept.append(token)
    return kept


def _without_gaps(row: list[Token]) -> list[Token]:
    """A wide gap between two formulas is a comma, and never a product."""
    kept: list[Token] = []
    for token, after in pairwise([*row, END]):
        if token.text != GAP:
            kept.append(token._replace(spaced=True) if kept and kept[-1].text + token.text == ",(" else token)
        elif kept and ends_operand(kept[-1]) and after.text not in _CONTINUING:
            kept.append(Token("mark", ","))
    return kept


def _without_ending(row: list[Token], doubts: Doubts) -> list[Token]:
    match row[-4:]:
        case before, Token(text="(", spaced=True), Token(kind="number"), Token(text=")") if before.text in _PUNCTUATION:
            row = row[:-3]
        case before, Token(text="(", spaced=True), Token(kind="number"), Token(text=")") if ends_operand(before):
            row = row if doubts.second("Leave out the equation's number, or write * for a product") else row[:-3]
    while row and row[-1].text in _PUNCTUATION:
        row = row[:-1]
    return row


def _is_a_new_formula(
    last: Token, row: Sequence[Token], has_ended: bool, goes_on: bool, is_last: bool, doubts: Doubts
) -> bool:
    """`has_ended` says that the row before ends in punctuation, and `goes_on` that this one is set as its sequel."""
    first = row[0].text
    if first in _CONTINUING or last.text in (*_SEPARATORS, *_OPERATORS, ":", r"\implies"):
        return False
    if not _has_relation(row):
        if first != "-" and not (goes_on and is_last):
            raise InputError(r"a row with no sign before it could be a factor or a new formula: write \times or 'and'")
        return False
    return first != "-" or has_ended or (not goes_on and doubts.second("Join the rows, or write 'and' between them"))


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
        if not ways and bar == "|" and sum(t.text in OPENING for t in line[:first]) > sum(map(_closes, line[:first])):
            changed |= dict.fromkeys(places, GIVEN)
            continue
        if not ways:
            raise InputError(r"its bars do not pair up; write \lvert and \rvert, or abs(x)")
        is_second = len(ways) > 1 and doubts.second(r"Write \lvert and \rvert, or abs(x), to show how the bars pair up")
        changed |= {place: _PAIRS[bar][not opens] for place, opens in zip(places, ways[is_second], strict=True)}
    return [token._replace(text=text) for k, token in enumerate(line) if (text := changed.get(k, token.text))]


def _closes(token: Token) -> bool:
    return token.text in OPENING.values()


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
        is_a_script = (
            place > 1 and line[place - 2].text in ("^", "_") and before.text not in OPENING
        )  # as the star of |x^*| is
        for (depth, has_opened), known in ways.items():
            follows_operand = not has_opened if before.text == line[place].text else ends_operand(before) or is_a_script
            may_open = after.text not in ("^", "_", "*", "/", "!") and not (follows_operand and after.text in "+-")
            may_open &= not (follows_operand and depth > 0 and after.text == line[place].text)  # as in |x||y|
            for opens in [False] * (follows_operand and depth > 0) + [True] * may_open:
                own = longer.setdefault((depth + (1 if opens else -1), opens), [])
                own[:] = sorted([*own, *((*way, opens) for way in known)])[:2]
        ways = longer
    return ways.get((0, False), [])
