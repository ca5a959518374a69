"""A walk through a draft, which keeps its context and gives each of its relations."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ...language.errors import InputError
from ...notation.reader.tex import Place
from .conditions import Condition, Lifetime, hedge
from .context import Context
from .cues import A_CHOICE, A_START, HEDGE, Role, Use, has_an_empty_cue, uses_of
from .document import Boundary, Directive, Item, Kind, Label, Sentence
from .findings import Status
from .givens import Given
from .line import Line
from .links import Links
from .mentions import Mention, mentions_in, quoted
from .ranges import items_in
from .terms import Terms

_NORMS = re.compile(
    r"euclidean norm|\b(?P<other>(?:dual|arbitrary|general|any|some|a) norm\b(?! of)|normed|banach|norm @\d+@ )"
)
_BINARY = re.compile(r"(?i)\bbase[- ]\$?(?:2|two)\b|binary logarithm|\bin bits\b")
_END_OF_CASES = re.compile(
    r"\b(?:otherwise|(?:other|either|both|all|any|general|remaining|second) cases?|in general|conversely|combining)\b"
)
_FIRST_ROLES: dict[Kind | None, Role] = {
    Kind.ASSUMPTION: Role.SUPPOSE,
    Kind.DEFINITION: Role.LET,
    Kind.ALGORITHM: Role.LET,
}


class Walk:
    def __init__(self, items: Iterable[Item]) -> None:
        self.terms, self._context = Terms(), Context()
        self._links = Links(self.terms, self._context)
        self._items = [(item, mentions_in(item) if isinstance(item, Sentence) else []) for item in items]
        self._waiting: list[Directive] = []
        self._skipped: dict[int, Place] = {}  # the units that a comment skips
        self._has_chosen = False  # whether the sentence before gave some name a value

    def lines(self) -> Iterator[Line]:
        self._gather_usage()
        for number, (item, mentions) in enumerate(self._items):
            if isinstance(item, Sentence):
                yield from self._sentence(item, mentions)
            elif isinstance(item, Label):
                self._context.label(item.name)
            elif isinstance(item, Directive):
                self._waiting.append(item)
                if self._context.kind is not None and not self._is_at_a_display(item, number):
                    self._steer_the_unit()
            else:
                self._context.cross(item)
                if item.opens and item.kind not in (Kind.PARAGRAPH, Kind.SECTION):
                    self._steer_the_unit()

    def _gather_usage(self) -> None:
        usage = self.terms.usage
        texts = (quoted(item.text, item) for item, _ in self._items if isinstance(item, Sentence))
        self.terms.has_binary_logarithms = any(map(_BINARY.search, texts))
        chains = [chain for _, mentions in self._items for mention in mentions for chain in mention.chains]
        usage.constants |= {"π"} if any(chain.text == r"\pi" for chain in chains) else set()
        terms = dict.fromkeys(text for chain in chains for side in chain.sides for text in items_in(side))
        for _ in range(2):  # the first round finds the sequences, whose names the second uses
            usage.values, usage.matrices = usage.values & {"T"}, set()
            for text in terms:
                with suppress(InputError, RecursionError):
                    usage.note_vectors(self.terms.read(text, lambda reader: reader.sum())[0])
            usage.has_all_values = True
        self.terms.settle()

    def _is_at_a_display(self, directive: Directive, number: int) -> bool:
        """Whether a comment stands in a display, or on the line before one."""
        following = (
            own for item, own in self._items[number + 1 : number + 6] if not isinstance(item, Label | Directive)
        )
        return any(own.is_display and own.place.line <= directive.place.line + 1 for own in next(following, []))

    def _steer_the_unit(self) -> None:
        if skip := self._steer(self._waiting, Lifetime.SCOPE):
            self._skipped[self._context.unit] = skip

    def _steer(self, directives: Sequence[Directive], lifetime: Lifetime) -> Place | None:
        """Follows these comments. Returns the place of one that says to skip."""
        self._waiting, skip = [own for own in self._waiting if own not in directives], None
        for words, place in ((directive.words.strip(), directive.place) for directive in directives):
            if words.lower().rstrip(".") == "skip":
                skip = place
                continue
            given = self._links.asides.given(words if "$" in words else f"${words}$", place, Role.LET)
            conditions = given.conditions or [hedge(place, f"% verify: {words}")]
            self._add(
                Given(
                    [replace(condition, lifetime=lifetime) for condition in conditions],
                    softly=given.anew if lifetime is Lifetime.SCOPE else set(),
                )
            )
        return skip

    def _add(self, given: Given) -> None:
        self._context.hide(given.quantified)
        self._context.add(given.conditions, given.anew, given.softly)

    def _sentence(self, sentence: Sentence, mentions: Sequence[Mention]) -> Iterator[Line]:
        context, text = self._context, sentence.text.lower()
        if context.kind is None and re.match(r"proof\b", text):
            context.cross(Boundary(Kind.PROOF, sentence.place))
        if _END_OF_CASES.search(text):
            context.end_cases()
        if norm := _NORMS.search(text):  # from here on
            self.terms.usage.has_other_norms = norm.lastgroup == "other"
        context.is_denied |= "are equivalent" in text
        context.inform(self.terms.usage)
        start = _FIRST_ROLES.get(context.kind, Role.NONE)
        uses = uses_of(mentions, self._links.asides.is_a_range, start)
        for use in uses if context.kind in (Kind.DEFINITION, Kind.ASSUMPTION) else ():
            use.role = use.role if use.role.is_given else start
        for use in uses if start is Role.NONE else ():
            use.role = self._role(use)
        self._links.solving.begin(text, mentions)
        self._hedge(sentence, uses)
        before = set(context.conditions)
        for part in sorted({use.part for use in uses}):
            yield from self._part(mentions, [use for use in uses if use.part == part])
        context.expire(Lifetime.SENTENCE)
        if start_in_words := A_START.search(text):
            sequences = frozenset(self.terms.names.sequences)
            context.add([Condition(sentence.place, start_in_words[0], sequences, is_unread=True)])
        self._has_chosen = any(c.definition and not (c in before or c.is_remark) for c in context.conditions)

    def _role(self, use: Use) -> Role:
        """After "let" or "write", a display that gives no name a meaning or a range supposes nothing."""
        mention, links = use.mention, self._links
        if not (mention.is_display and mention.has_a_sign and use.role in (Role.LET, Role.CHOOSE, Role.WHERE)):
            return use.role
        first = next(chain for chain in mention.chains if chain.signs)
        if links.asides.is_a_range(mention) or links.givens.defining.condition(first, 0, use.role):
            return use.role
        if re.search(r"\b(?:satisf|obey|fulfil|verif|with|where|solv)\w*\W*$", mention.before):
            return Role.SUPPOSE
        return Role.IGNORED if re.search(r"\b(?:consider|given|set|take|choose|pick)\b", mention.before) else Role.CLAIM

    def _hedge(self, sentence: Sentence, uses: Sequence[Use]) -> None:
        """Words that may restrict what follows, and name no symbol."""
        text = sentence.text.lower()
        is_chosen = self._has_chosen or any(use.role is Role.CHOOSE and not use.mention.follows("of") for use in uses)
        found = HEDGE.search(text) or (None if is_chosen else A_CHOICE.search(text))
        if found or has_an_empty_cue(sentence):
            words = found[0].strip(";, ") if found else quoted(sentence.text, sentence)
            lifetime = Lifetime.SCOPE if self._context.kind else Lifetime.PARAGRAPH
            self._context.add([replace(hedge(sentence.place, words), lifetime=lifetime)])

    def _is_judged(self, use: Use, has_other_claims: bool) -> bool:
        """Whether it gets findings: a display does, and so does a statement's conclusion."""
        mention = use.mention
        if mention.is_display or self._context.kind is not Kind.STATEMENT or not (mention.has_a_sign or mention.flaw):
            return mention.is_display
        is_unprompted = use.role in (Role.NONE, Role.REASON) and not has_other_claims
        return use.role is Role.CLAIM or (is_unprompted and not self._links.asides.is_a_range(mention))

    def _part(self, mentions: Sequence[Mention], uses: list[Use]) -> Iterator[Line]:
        """Its conditions come first, since "where" follows what it qualifies."""
        links, has_claims = self._links, any(use.role is Role.CLAIM or use.mention.is_display for use in uses)
        judged = {use.mention.number: use for use in uses if self._is_judged(use, has_claims)}
        assumed = {
            number: list(links.assumed(use))
            for number, use in judged.items()
            if use.role.is_given and not any(links.solving.is_posed(use, chain) for chain in use.mention.chains[:1])
        }
        others = [use for use in uses if use.mention.number not in judged or use.mention.number in assumed]
        given = links.givens.of(mentions, others, has_claim=any(not use.role.is_given for use in judged.values()))
        for number in assumed:
            given.conditions = links.asides.restricting(given.conditions, mentions[number].chains)
        self._add(given)
        if any(c.definition for c in given.conditions) and assumed:
            links.solving.end()
        for use in others[:1]:
            links.variants.note("".join(use.mention.before.split()[-1:]), given.conditions)
        for number, use in judged.items():
            last = use.mention.formula.lexemes[-1:]
            own = [own for own in self._waiting if use.mention.is_display and last and own.place <= last[0].place]
            skip = self._steer(own, Lifetime.SENTENCE) or self._skipped.get(self._context.unit)
            if use.mention.flaw:
                lines = [links.unread(use)]
            else:
                lines = [*assumed[number], *links.after_values(use)] if number in assumed else list(links.claimed(use))
            for line in sorted(lines, key=lambda line: line.place):
                reason = skip and f"The comment on line {skip.line} skips it."
                yield replace(line, status=Status.SKIPPED, reason=reason) if reason else line
