"""The conditions that a sentence's words put on the symbols that it names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...language.errors import InputError
from ...language.tree import ZERO, Call, Node
from ...notation.reader.sorts import NUMBER
from ...notation.reader.tex import spelled
from ...notation.reader.usage import root_name
from .conditions import FUNCTION, Condition
from .context import Context
from .cues import Role, Use
from .descriptions import TELLING, Description, description_after, description_before
from .document import SLOT
from .mentions import Mention, quoted
from .ranges import ConditionReader

_WITH_OTHERS = re.compile(rf"(?:\s*(?:,|and|, and)\s*{SLOT})+(?= (?:are|be)\b)")
_A_STEP_SIZE = re.compile(r"(?:step[- ]?size|learning rate)s?\s*(?:\||$)")
_INSIDE = re.compile(rf"\b(?:(?:(?:tak\w+ |with )?values |l(?:ies|ying|ie) |bounded )?in|supported on) {SLOT}")
_NEXT_FORMULA = re.compile(rf"\b(?:with|and) {SLOT}")
_A_DISTRIBUTION = re.compile(
    r"\s*be (?:a |two )?(?:probability vector|(?:probability )?distribution)s?"
    r"(?P<positive> with (?:(?:strictly )?positive entries|full support))?[\s,.]*"
)
_TUNING = r"(?:optimi|minimi|maximi|solv|tun)\w+(?: \w+){1,3}"


class Describing:
    def __init__(self, reader: ConditionReader, context: Context) -> None:
        self._reader, self._context = reader, context
        self._function: Node | None = None  # the latest that was described
        self._mentions: Sequence[Mention] = ()
        self._taken: set[int] = set()  # the formulas that are part of a description, as L is of "L-smooth"

    def begin(self, mentions: Sequence[Mention]) -> None:
        self._mentions, self._taken = mentions, set()

    def conditions(self, use: Use, stated: Sequence[Condition]) -> list[Condition]:
        """`stated` has what the formula says by itself."""
        mention = use.mention
        if len(mention.chains) != 1 or mention.number in self._taken or re.match(r" ?-", mention.after):
            return []
        subjects, after = self._described(mention)
        text, before = mention.chains[0].text, description_before(mention.leading)
        words = f"{quoted(before, mention.sentence)} ${text}$ {quoted(after, mention.sentence)}".strip()
        if not subjects:
            is_telling = use.role.is_given and not mention.has_a_sign and TELLING.search(after)
            return [Condition(mention.place, words, self._reader.mentioned(text), is_unread=True)] * bool(is_telling)
        base = Condition(mention.place, words, frozenset(map(root_name, subjects)), declares=True)
        plain = _A_DISTRIBUTION.fullmatch(after) if use.role is Role.LET and not before else None
        if plain and (listed := self._reader.listed_probabilities(mention.chains[0], base, bool(plain["positive"]))):
            return listed
        found = list(self._read(subjects, before, after, base, has_a_range=any(not c.is_unread for c in stated)))
        if _A_STEP_SIZE.search(f"{before}|{after}") and not re.search(r"\\(?:ge|le)q?\s*0|0\s*\\le|\[0", text):
            signs = (
                Call(">", (subject, ZERO)) for subject in subjects if not self._context.definition(root_name(subject))
            )
            found += [replace(base, formula=sign, kind=NUMBER, declares=False) for sign in signs]
        if any(condition.kind == FUNCTION for condition in (*stated, *found)):
            self._function = subjects[0]
        return found if stated or found else self._named(use, base)

    def _described(self, mention: Mention) -> tuple[list[Node], str]:
        [chain], others = mention.chains, _WITH_OTHERS.match(mention.after)
        after = description_after(mention.after[others.end() if others else 0 :])
        after = re.split(rf"\band {SLOT} (?:the|an?)\b", after)[0]
        others_conditions = (own for own in _NEXT_FORMULA.finditer(after) if self._stands_alone(int(own[1])))
        after = after[: own.start()] if (own := next(others_conditions, None)) else after
        if "lipschitz" in after and (gradient := re.fullmatch(r"\\nabla\s*([^=<>]{1,20})", chain.text)):
            try:
                return [self._reader.variable(gradient[1])], f"gradient {after}"
            except InputError:
                return [], after
        return self._reader.subjects(chain), after

    def _stands_alone(self, slot: int) -> bool:
        """Whether a formula is a condition of its own, and no part of the description before it."""
        return self._mentions[slot].has_a_sign and not re.match(r" ?-", self._mentions[slot].after)

    def _read(
        self, subjects: list[Node], before: str, after: str, base: Condition, has_a_range: bool
    ) -> Iterator[Condition]:
        if inside := _INSIDE.search(after):
            self._taken.add(int(inside[1]))
            yield from self._reader.within(subjects, self._text(inside[1]), base)
            after = after.replace(inside[0], " ")
        if (space := re.search(rf"\b(?:on|(?<=vectors )of|(?<=vector )of) {SLOT}", after)) and self._text(
            space[1]
        ).startswith(r"\mathbb"):
            after = after.replace(space[0], " ")
        # A noun before a symbol, or after one whose range is given, mostly just says what it is called.
        for words, is_a_title in ((before, True), (after, has_a_range and "the" in after.split()[:3])):
            description = Description(words, base, self._term, self._function, self._reader)
            yield from description.conditions(subjects)
            self._taken |= description.slots
            rest = description.rest
            if not ((is_a_title and not TELLING.search(rest)) or self._is_said(rest, base.subjects)):
                yield replace(base, is_unread=True, declares=words is after)

    def _text(self, slot: str) -> str:
        return spelled(self._mentions[int(slot)].formula.lexemes).rstrip(".,")

    def _term(self, slot: int) -> Node:
        """Of a formula such as L or L > 0."""
        if len(chains := self._mentions[slot].chains) != 1:
            raise InputError("it is no term")
        return next(iter(self._reader.subjects(chains[0])), None) or self._reader.variable(chains[0].text)

    def _named(self, use: Use, base: Condition) -> list[Condition]:
        """Of a symbol of which nothing is said: it may be introduced, or be given some value."""
        mention = use.mention
        if self._is_said("this", base.subjects) and use.role is not Role.FOR_ALL:
            return []
        if use.role is Role.CHOOSE or mention.follows(_TUNING):
            return [replace(base, is_unread=True, declares=False, words=f"the choice of {base.words}")]
        is_fixed = use.role is Role.LET and re.search(r"\b(?:let|fix|given)\b", mention.before)
        return [base] if (use.role is Role.FOR_ALL or is_fixed) and not mention.follows("of|on|to|from") else []

    def _is_said(self, words: str, names: frozenset[str]) -> bool:
        """Whether they only recall what is in scope, as "f is smooth" or "this t" may."""
        formulas = [c.formula for name in names for c in self._context.about(name) if isinstance(c.formula, Call)]
        said = {formula.head.removeprefix("is_") for formula in formulas}
        said |= {"strongly" for formula in formulas if formula.head == "is_convex" and formula.args[1:]}
        is_fixed = "==" in said or all(map(self._context.definition, names))
        return set(words.split()) <= said | ({"this", "such", "same"} if is_fixed else set())
