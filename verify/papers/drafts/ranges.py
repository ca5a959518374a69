"""A formula as a condition: a range, a bound, a membership or any other relation."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import pairwise, product
from typing import cast

from ...language.binding import substitute
from ...language.domains import Range, Vectors
from ...language.errors import InputError
from ...language.heads import APPLY, ENTRY, RELATIONS, SUM_OF
from ...language.tree import ONE, ZERO, Call, Node, Symbol, variables
from ...notation.reader.chances import Chances
from ...notation.reader.domains import read_domain
from ...notation.reader.heads import EVERYWHERE, INFIMUM, interval
from ...notation.reader.indices import shifted
from ...notation.reader.names import GREEK
from ...notation.reader.sorts import NUMBER, VECTOR
from ...notation.reader.tex import Lexeme, Lexemes, Place, spelled
from ...notation.reader.usage import peeled, root_name
from .chains import DRAWN, MEMBER, Chain
from .conditions import (
    ANY_INDEX,
    FUNCTION,
    INTEGER,
    MATRIX,
    POINT,
    RANDOM,
    Condition,
    Definition,
    Listing,
    definition_of,
    free_indices,
    is_a_name,
    is_arithmetic,
    names_in,
)
from .laws import SIGNS, Coins
from .terms import SEQUENCE_MARK, Terms

_DOTS = re.compile(r"\\[lc]?dots[cb]?|\.\.\.")
_MAPS = re.compile(r"(.{1,60}?)(?::|\\colon)(.*)\\(?:to|rightarrow|longrightarrow|mapsto)\b(.*)")
_ARGMIN = re.compile(
    r"(?:\\arg\s*\\min|\\operatorname\*?\{arg\W*min\}|\\argmin)\s*_\s*(?:(\w)"
    r"|\{(\\?\w+(?:\{\w\})?)\s*(?:\\in\s*\\mathbb\s*\{R\}(?:\^\{?\w\}?)?)?\})(.+)"
)
_A_TUPLE = re.compile(r"(?:\\left)?\(.*_.*\)(?:\^\{?\\top\}?)?")
_LISTED = re.compile(r"(?:\\left)?\(([^,]+),\s*\\[lc]?dots[cb]?\s*,([^,]+?)(?:\\right)?\)")
_A_POWER = re.compile(r"((?:\\left)?[(\[].*[)\]])\s*\^\s*(?:\w|\{\w\})")
_A_SIMPLEX = re.compile(r"\\Delta\s*(?:[_^]\{?\w(?:-1)?\}?|\(\[?\w\]?\))")
_FAMILY = re.compile(r"(?:\\left)?(?:\(|\\\{)(.*?_.*?)(?:\\right)?(?:\)|\\\})(?:\s*[_^](?:\{[^{}]*\}|\\?\w+))*")


def items_in(side: Lexemes) -> list[str]:
    """What its commas part."""
    texts, depth = [list[Lexeme]()], 0
    for lexeme in side:
        depth += (lexeme.text in ("(", "[", "{", r"\{", r"\langle")) - (
            lexeme.text in (")", "]", "}", r"\}", r"\rangle")
        )
        texts.append([]) if lexeme.text == "," and not depth else texts[-1].append(lexeme)
    return [text for text in map(spelled, texts) if text]


class ConditionReader:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms

    def listed(self, side: Lexemes) -> list[Node]:
        """The terms of a list. One with dots, as in x_1, ..., x_n, stands for every entry."""
        items = items_in(side)
        family = _FAMILY.fullmatch(items[0]) if len(items) == 1 else None
        family = family if family and re.search(r"_.{0,7}$|\\\}$|[)}]\s*_", items[0]) else None
        if not (family or any(map(_DOTS.fullmatch, items))):
            return [self.variable(item) for item in items]
        roots = {
            root_name(self._terms.term(item))
            for item in ([family[1]] if family else items)
            if not _DOTS.fullmatch(item)
        }
        if len(roots) != 1 or not (root := roots.pop()).endswith("_"):
            raise InputError("this list is not read")
        self._terms.usage.counts |= (
            set() if family or _DOTS.fullmatch(items[-1]) else free_indices(self._terms.term(items[-1]))
        )
        return [Call(ENTRY, (Symbol(root), ANY_INDEX))]

    def is_applied(self, subject: Node) -> bool:
        usage = self._terms.usage
        return root_name(subject) in usage.functions | (usage.applied - usage.values)

    def variable(self, text: str) -> Node:
        return {r"\pi": Symbol("π"), "e": Symbol("e")}.get(text) or self._terms.term(text)

    def subjects(self, chain: Chain) -> list[Node]:
        """The names that a formula is about, if it only names them or says where they lie."""
        try:
            if maps := _MAPS.fullmatch(chain.text) if not chain.signs else None:
                return [self._terms.term(name) for name in maps[1].split(",")]
            sides = [side for side in chain.sides if not re.fullmatch(r"[-+]?\\infty", spelled(side))]
            if chain.signs and chain.signs[0].meaning in (MEMBER, DRAWN):
                sides = sides[:1]
            elif any(sign.meaning not in RELATIONS or sign.meaning == "==" for sign in chain.signs):
                sides = sides[:1] if _DOTS.search(chain.text) and len(chain.signs) == 1 else []
            for side in sides[1:2] if len(sides) == 3 else sides:
                others = (
                    self._terms.term(text)
                    for own in sides
                    if own is not side
                    for text in items_in(own)
                    if not _DOTS.search(chain.text)
                )
                if (listed := self.listed(side)) and all(map(is_a_name, listed)) and not _recurs(listed, others):
                    return listed
        except InputError:
            pass
        return []

    def mentioned(self, text: str) -> frozenset[str]:
        """Every name that a text which is not read may be about."""
        words = (word.lstrip("\\") for word in re.findall(r"\\[a-zA-Z]+|[a-zA-Z]", text))
        letters = {self._terms.names.spelling(word) for word in words if len(word) == 1 or word in GREEK}
        usage = self._terms.usage
        known = usage.values | usage.applied | usage.vectors | self._terms.names.sequences
        return frozenset(letters | {name for name in known if name.partition("_")[0] in letters})

    def conditions(self, chain: Chain, place: Place) -> list[Condition]:
        subjects = self.subjects(chain)
        base = Condition(place, chain.text, frozenset(map(root_name, subjects)))
        try:
            return list(self._read(chain, subjects, base))
        except InputError:
            left = self.mentioned(spelled(chain.sides[0]))
            return [replace(base, subjects=base.subjects or left or self.mentioned(chain.text), is_unread=True)]

    def _read(self, chain: Chain, subjects: list[Node], base: Condition) -> Iterator[Condition]:
        meanings, last = [sign.meaning for sign in chain.signs], spelled(chain.sides[-1])
        if not meanings:
            if maps := _MAPS.fullmatch(chain.text):
                yield from self._function(maps[2], maps[3], base)
        elif meanings == [DRAWN] and subjects:
            law = self._law(last)
            yield replace(base, kind=RANDOM, law=law, declares=True)
            yield replace(base, is_unread=True, is_of_a_law=bool(law))
        elif meanings == [MEMBER]:
            yield from self.members(subjects or self.listed(chain.sides[0]), last, base)
        elif meanings == ["=="] and subjects and _A_TUPLE.fullmatch(last):
            return  # it only names the entries
        elif meanings == ["=="] and subjects:
            yield from self.members(subjects, rf"\{{{last}\}}", base)
        elif set(meanings) <= RELATIONS.keys():
            yield from self._relations(chain, subjects, base)
        else:
            raise InputError("its sign is not read")

    def counting(self, chain: Chain) -> list[Condition]:
        """Of an equation that gives a counter its first value."""
        name, first = map(spelled, chain.sides)
        base = Condition(chain.signs[0].place, chain.text, self.mentioned(name))
        with suppress(InputError):
            return list(self.members([self.variable(name)], rf"\{{{first}, \dots\}}", base))
        return [base.unread()]

    def _law(self, text: str) -> Coins | None:
        named = re.fullmatch(r"\W*(?:\w+\{)?(Ber|Bin|Rad)[a-z]*\}?\s*(?:(?:\\left)?\((.*?)(?:\\right)?\))?", text)
        given = [self._terms.term(part) for part in named[2].split(",")] if named and named[2] else []
        match named and named[1], given:
            case "Ber", [chance]:
                return Coins(chance)
            case "Bin", [count, chance]:
                return Coins(chance, tosses=count)
        return SIGNS if named and named[1] == "Rad" and not given else None

    def _function(self, source: str, target: str, base: Condition) -> Iterator[Condition]:
        yield replace(base, kind=FUNCTION, declares=True)
        try:
            domain, _, _ = self._terms.read(target, read_domain)
        except InputError:
            domain = None
        if isinstance(domain, Range):
            yield replace(base, kind=NUMBER, values=domain)
        is_everywhere = re.fullmatch(r"\s*\\mathbb\s*\{?R\}?(\^\{?\w\}?)?\s*", source)
        yield from [] if is_everywhere and isinstance(domain, Range) else [replace(base, is_unread=True)]

    def members(self, subjects: Sequence[Node], collection: str, base: Condition) -> Iterator[Condition]:
        base = replace(
            base,
            subjects=base.subjects or frozenset().union(*map(names_in, subjects)),
            declares=all(map(is_a_name, subjects)),
        )
        if re.search(r"\^\s*\{[^{}]*\\times|\\mathbb\s*\{?S\}?\s*[_^].*\+", collection):
            yield replace(base, kind=MATRIX)
        elif re.match(r"\\(mathcal\s*\{?C\}?|mathscr)|C\^", collection):
            yield from (
                replace(base, kind=FUNCTION),
                *[replace(base, is_unread=True)] * (not re.search(r"\^\{?[12]\}?(\(\\mathbb.*)?$", collection)),
            )
        elif (power := _A_POWER.fullmatch(collection)) and (entries := self.entries_of(subjects)):
            yield from self.members(entries, power[1], replace(base, subjects=frozenset(map(root_name, entries))))
            yield replace(base, is_unread=True)
        elif _A_SIMPLEX.fullmatch(collection) and (entries := self.entries_of(subjects)):
            yield from (own for entry in entries for own in self.probabilities(entry, base))
            yield from (replace(base, kind=VECTOR), replace(base, is_unread=True))
        elif least := self.minimiser(subjects[0], collection, base):
            yield least
        elif collection.startswith(r"\partial") and (
            own := definition_of(subjects[0], self._terms.term(collection.replace(r"\partial", r"\nabla ", 1)))
        ):
            yield replace(base, definition=own)
        elif values := self._values(collection):
            for subject in subjects:
                yield replace(
                    base,
                    formula=Call("or", tuple(Call("==", (subject, value)) for value in values)),
                    kind=NUMBER * base.declares,
                )
        else:
            yield from self._in_a_domain(subjects, collection, base)

    def entries_of(self, subjects: Sequence[Node]) -> list[Node]:
        """Any entry of each, if the draft reads the entries of all."""
        found: list[Node] = []
        for subject in subjects:
            name, indices = root_name(subject) + SEQUENCE_MARK, peeled(subject)[1]
            entry = reduce(
                lambda tree, index: Call(ENTRY, (tree, index)), (*indices, ANY_INDEX), cast(Node, Symbol(name))
            )
            found += [subject] if indices[-1:] == [ANY_INDEX] else [entry] * (name in self._terms.names.sequences)
        return found if len(found) == len(subjects) else []

    def total(self, entry: Node) -> Node:
        """The sum of such entries, if the draft sums them over just one range."""
        extents = self._terms.usage.extents.get(root_name(entry), set())
        if len(extents) != 1:
            raise InputError("it is not clear how many entries there are")
        index = Symbol(next(name for name in "ijk" if name not in variables(entry)))
        return Call(SUM_OF, (substitute(entry, {ANY_INDEX.name: index}), *extents, index))

    def listed_probabilities(self, chain: Chain, base: Condition, is_positive: bool) -> list[Condition]:
        """Of a probability vector, if it is written as P = (p_1, ..., p_k)."""
        ends = _LISTED.fullmatch(spelled(chain.sides[-1]))
        if not ends or [sign.meaning for sign in chain.signs] != ["=="]:
            return []
        with suppress(InputError):
            # The last entry shows that the subscript of the first is an index.
            vector, last, first = map(self._terms.term, (spelled(chain.sides[0]), ends[2], ends[1]))
            sequence, indices = peeled(last)
            if isinstance(vector, Symbol) and len(indices) == 1 and first == Call(ENTRY, (sequence, ONE)):
                listing = Listing(vector.name, root_name(sequence), indices[0])
                self._terms.usage.note_extent(listing.sequence, ONE, shifted(listing.length, 1))
                sign, total = self.probabilities(entry := Call(ENTRY, (sequence, ANY_INDEX)), base)
                sign = replace(sign, formula=Call(">", (entry, ZERO))) if is_positive else sign
                return [replace(base, subjects=base.subjects | sign.subjects, listing=listing), sign, total]
        return []

    def probabilities(self, entry: Node, base: Condition) -> Iterator[Condition]:
        own = replace(base, subjects=frozenset({root_name(entry)}))
        yield replace(own, formula=Call(">=", (entry, ZERO)), kind=NUMBER)
        yield replace(own, formula=Call("==", (self.total(entry), ONE)))

    def minimiser(self, point: Node, text: str, base: Condition) -> Condition | None:
        """If the text is an argmin over everything."""
        if not (found := _ARGMIN.fullmatch(text)) or not isinstance(point, Symbol):
            return None
        variable = root_name(self._terms.term(found[1] or found[2]))
        value = self._terms.term(found[3], [variable])
        least = Call("<=", tuple(substitute(value, {variable: own}) for own in (point, POINT)))
        return replace(base, formula=least, over=(POINT.name,), declares=True)

    def least_value(self, name: Node, body: Node, base: Condition) -> Condition | None:
        """If it is the infimum of an unknown function, which is thereby said to have one."""
        match name, body:
            case Symbol(), Call(head, (Call(inner, (Symbol() as function, point)), Call(everywhere), bound)):
                is_everywhere = everywhere == EVERYWHERE or body.args[1] == interval(Range())
                if (head, inner, point) == (INFIMUM, APPLY, bound) and is_everywhere:
                    return replace(
                        base,
                        formula=Call("<=", (name, Call(APPLY, (function, POINT)))),
                        over=(POINT.name,),
                        is_partial=True,
                    )
        return None

    def _values(self, collection: str) -> tuple[Node, ...]:
        def rule(reader: Chances) -> tuple[Node, ...]:
            values = reader.listed_values()
            reader.at.position = len(reader.at.tokens)
            return values

        return self._terms.read(collection, rule)[0] if collection.endswith(r"\}") else ()

    def _in_a_domain(self, subjects: Sequence[Node], collection: str, base: Condition) -> Iterator[Condition]:
        try:
            domain, _, doubt = self._terms.read(collection, read_domain, second=False)
        except InputError:
            yield replace(base, is_unread=True)
            return
        if isinstance(domain, Range):
            yield from [replace(base, kind=INTEGER if domain.whole else NUMBER)] * base.declares
            for subject, bound in product(subjects, domain.constraints("#")):
                own = replace(
                    base, formula=substitute(bound, {"#": subject}), subjects=names_in(subject) - free_indices(subject)
                )
                yield own
                yield from (
                    [replace(own, formula=Call("!=", own.formula.args), is_remark=True)]
                    if doubt and isinstance(own.formula, Call)
                    else []
                )
        else:
            is_simplex = isinstance(domain, Vectors) and domain.kind == "simplex"
            yield from (replace(base, kind=VECTOR), *[replace(base, is_unread=True)] * is_simplex)

    def _relations(self, chain: Chain, subjects: list[Node], base: Condition) -> Iterator[Condition]:
        sides = [[] if re.fullmatch(r"[-+]?\\infty", spelled(side)) else self.listed(side) for side in chain.sides]
        links = [
            Call(sign.meaning, pair)
            for sign, both in zip(chain.signs, pairwise(sides), strict=True)
            for pair in product(*both)
        ]
        # A lower bound gives a whole range. An upper one only narrows what was said before.
        is_whole = any(
            link.args[link.head[0] == "<"] in subjects
            and link.head[0] in "<>"
            and not names_in(link.args[link.head[0] != "<"])
            for link in links
        )
        for link in links:
            own = frozenset(root_name(side) for side in link.args if side in subjects) or _topic(link)
            if any(isinstance(side, Symbol) for side in link.args) and not is_arithmetic(link):  # as in norm(x) <= R
                own = _topic(link).difference(side.name for side in link.args if isinstance(side, Symbol)) or own
            is_ordered = bool(subjects) and link.head != "!=" and own <= base.subjects
            yield replace(base, formula=link, subjects=own, declares=is_whole and is_ordered, kind=NUMBER * is_ordered)

    def defined(self, head: Node, text: str) -> tuple[Node, Definition | None]:
        """The right side of an equation; and its definition, if the left side is a name with its parameters."""
        local = [root_name(part) for part in head.args[1:]] if isinstance(head, Call) and head.head == APPLY else []
        body = self._terms.term(text, local)
        return body, definition_of(head, body)

    def usual_reading(self, head: Node, text: str) -> Node | None:
        """Of the equation that gives a name an ambiguous value in plain arithmetic."""
        with suppress(InputError):
            value, _, doubt = self._terms.read(text, lambda reader: reader.sum())
            if doubt and isinstance(head, Symbol) and head.name not in variables(value) and is_arithmetic(value):
                return Call("==", (head, value))
        return None

    def within(self, subjects: Sequence[Node], collection: str, base: Condition) -> list[Condition]:
        try:
            return list(self.members(subjects, collection, base))
        except InputError:
            return [base.unread()]


def _recurs(subjects: Sequence[Node], others: Iterable[Node]) -> bool:
    return any(root_name(subject) in variables(other) for other in others for subject in subjects)


def _topic(link: Call) -> frozenset[str]:
    """An equation such as sigma^2 = ... is about its left side. Any other relation is about all of its names."""
    left = names_in(link.args[0])
    return left if link.head == "==" and len(left) == 1 else names_in(link) - free_indices(link)
