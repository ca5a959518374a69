"""What one sentence gives: which of its conditions are assumed, for how long, and what they replace."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ...language.heads import ENTRY, RELATIONS
from ...language.tree import Call, Number, Symbol, negation
from ...notation.reader.sorts import NUMBER, VECTOR
from ...notation.reader.tex import spelled
from .chains import DEFINES, Chain
from .conditions import ANY_INDEX, FUNCTION, INTEGER, Condition, Lifetime, free_indices, names_in
from .context import Context
from .cues import DISMISSAL, Role, Use
from .defining import Defining
from .describing import Describing
from .document import Kind
from .mentions import Mention
from .ranges import ConditionReader

INDICES = frozenset("ijkst")
_ADDING = re.compile(r"\b(?:moreover|also|addition\w*|further\w*|still|(?:this|that|such|same)(?: an?)?\s*$)")
_A_PARAMETER = r"parameter|constant|size|rate|temperature|factor|level|threshold|margin|radius"
_UP_TO = re.compile(r"\s*(?:(?:up )?to|through|until) @")  # as in "for t = 1 to T"
_DESCRIBED = r"satisf(?:y|ies)|obeys?"
_LIFETIMES = {
    Lifetime.SENTENCE: r"(?:next|following|this) (?:display|line|equation)",
    Lifetime.PARAGRAPH: r"this (?:paragraph|example|remark)|for (?:now|the moment|a moment)",
    Lifetime.SECTION: r"this (?:sub)?section",
}


@dataclass
class Given:
    conditions: list[Condition] = field(default_factory=list)
    anew: set[str] = field(default_factory=set)  # the names that are declared again
    softly: set[str] = field(default_factory=set)  # those that may be
    quantified: set[str] = field(default_factory=set)  # those that its claim is about every value of


class Givens:
    def __init__(self, reader: ConditionReader, context: Context) -> None:
        self._reader, self._context = reader, context
        self.defining, self._describing = Defining(reader, context), Describing(reader, context)

    def of(self, mentions: Sequence[Mention], uses: Sequence[Use], has_claim: bool) -> Given:
        """`uses` are those of a sentence's formulas that are not claimed."""
        self._describing.begin(mentions)
        given, read = Given(), list[tuple[Use, list[Condition]]]()
        for use in uses:
            own = [condition for chain in use.mention.chains for condition in self._of_a_chain(chain, use)]
            own += self._describing.conditions(use, own)
            read += [(use, own)] * (use.role is not Role.IGNORED)
        for use, own in _quantified(read, has_claim):
            for condition in own:
                if self._is_assumed(condition, use, has_claim):
                    given.conditions += self._assumed(condition, use, has_claim, given)
                elif condition.formula or condition.definition or condition.is_unread:
                    is_brief = condition.is_unread and use.role is Role.CLAIM
                    given.conditions.append(_remark(condition, Lifetime.PARAGRAPH if is_brief else Lifetime.SCOPE))
        return given

    def _of_a_chain(self, chain: Chain, use: Use) -> list[Condition]:
        mention = use.mention
        if opens_with_a_value(chain) and mention.is_display:
            chain = Chain(chain.sides[:2], chain.signs[:1])
        if (
            [sign.meaning for sign in chain.signs] == ["=="]
            and _UP_TO.match(mention.after)
            and spelled(chain.sides[0]) in INDICES | {"n"}
        ):
            return self._reader.counting(chain)
        defining = self.defining.condition(chain, 0, use.role) if chain.signs else None
        place = chain.signs[0].place if chain.signs else mention.place
        conditions = [defining] if defining else self._reader.conditions(chain, place)
        is_one_option = chain.arrow or mention.follows("or|not|neither") or re.match(r"\s*,?\s*or\b", mention.after)
        return [condition.unread() for condition in conditions] if is_one_option else conditions

    def _is_assumed(self, condition: Condition, use: Use, has_claim: bool) -> bool:
        context, role = self._context, use.role
        is_new = not any(map(context.about, condition.subjects))
        match condition.formula:
            case Call("==", (Call(head, (_, Number())), _)) if head == ENTRY and context.kind is None:
                is_defined = any(map(context.definition, condition.subjects))
                return (role.is_given and role is not Role.WHERE) or (
                    role is not Role.CLAIM and not is_defined
                )  # a first value
        if role is Role.REASON and is_new and condition.declares and use.mention.follows(_A_PARAMETER):
            return True
        if role is Role.WHERE:  # "a point with a small gradient" supposes nothing
            is_a_range = condition.declares or condition.kind or condition.definition or condition.is_unread
            is_stated = has_claim or context.kind in (Kind.STATEMENT, Kind.ASSUMPTION) or "where" in use.mention.before
            return bool(is_a_range or is_stated)
        if condition.kind in (NUMBER, VECTOR) and not (condition.formula or condition.values) and is_new:
            return True
        if role.is_given or (condition.definition and is_new and role is not Role.REASON):
            return True
        is_defined = not condition.definition and any(map(context.definition, condition.subjects))
        if role is Role.NONE and context.kind is not Kind.PROOF and use.mention.follows(_DESCRIBED):
            return any(not context.about(name) for name in condition.subjects)  # as of a bound that it introduces
        is_free = is_new or condition.definition or condition.over or context.kind is not Kind.PROOF
        return bool(role is Role.NONE and (condition.declares or condition.kind) and is_free and not is_defined)

    def _assumed(self, condition: Condition, use: Use, has_claim: bool, given: Given) -> Iterator[Condition]:
        role, kind, own = use.role, self._context.kind, condition.definition
        is_a_value = bool(own and not own.parameters and not names_in(own.body))
        is_for = role is Role.WHERE and use.mention.follows("for|at")
        is_case = role is Role.CASE or (is_for and (is_a_value or not condition.declares))
        is_supposed = role is Role.SUPPOSE and kind is Kind.PROOF and bool(condition.formula)
        condition = replace(condition, lifetime=self._lifetime(use), is_case=is_case or is_supposed)
        if is_case and kind is not Kind.STATEMENT and (is_a_value or not has_claim):
            yield from _in_passing(condition, has_claim, use.mention)
            return
        if role is Role.FOR_SOME and has_claim:
            yield replace(condition.unread(), words=f"for some ${condition.words}$")
        words = use.mention.sentence.text.lower() if condition.kind == FUNCTION else use.mention.before
        if condition.declares and not condition.is_remark and not _ADDING.search(words):
            if role in (Role.LET, Role.FOR_ALL) or is_for or own or condition.over:
                given.anew |= condition.subjects
            elif condition.kind in (NUMBER, INTEGER) and (kind is not Kind.PROOF or role is Role.CHOOSE):
                given.softly |= condition.subjects
            given.quantified |= condition.subjects if role is Role.FOR_ALL and has_claim else set()
        yield condition if role is Role.CASE and kind is not Kind.STATEMENT else self._at_every_index(condition)

    def _lifetime(self, use: Use) -> Lifetime:
        if self._context.kind is None and re.search(r"\b(?:plug|substitut)", use.mention.before):
            return Lifetime.PARAGRAPH
        text = use.mention.sentence.text.lower()
        return next((own for own, words in _LIFETIMES.items() if re.search(words, text)), Lifetime.SCOPE)

    def _at_every_index(self, condition: Condition) -> Condition:
        """Outside a proof, what is said of x_t, for a t that nothing fixes, is said of every t."""
        indices = free_indices(condition.formula) if condition.formula else frozenset()
        loose = {
            name for name in indices & INDICES if self._context.kind is not Kind.PROOF and not self._context.about(name)
        }
        return replace(condition, over=tuple(sorted({*condition.over, *loose, *indices & {ANY_INDEX.name}})))


def opens_with_a_value(chain: Chain) -> bool:
    """If it is assumed, only its first link is: the others are claimed."""
    return bool(chain.signs[1:]) and chain.signs[0].meaning in ("==", DEFINES)


def _remark(condition: Condition, lifetime: Lifetime = Lifetime.PARAGRAPH) -> Condition:
    return replace(condition, is_remark=True, lifetime=lifetime)


def _in_passing(condition: Condition, has_claim: bool, mention: Mention) -> Iterator[Condition]:
    """A case that one sentence deals with is not assumed after it. If it is dismissed, the other case may be."""
    yield from [replace(condition, lifetime=Lifetime.SENTENCE)] * has_claim
    own, formula = condition.definition, condition.formula
    formula = Call("==", (Symbol(own.name), own.body)) if own and not (own.indices or own.parameters) else formula
    if not DISMISSAL.search(mention.sentence.text.lower()):
        yield _remark(condition)
    elif isinstance(formula, Call) and formula.head in RELATIONS and not has_claim:
        words = rf"\neg({condition.words})"
        yield _remark(replace(condition, formula=negation(formula), definition=None, words=words, is_case=False))


def _quantified(read: list[tuple[Use, list[Condition]]], has_claim: bool) -> list[tuple[Use, list[Condition]]]:
    """A "for all" beside a hypothesis that uses its variable belongs to that hypothesis."""
    groups = [(use, list(own)) for use, own in read]
    for place, (use, ranges) in enumerate(read):
        names = frozenset().union(*(c.subjects for c in ranges))
        is_counting = use.role is Role.WHERE and names <= INDICES
        if not (use.role is Role.FOR_ALL or is_counting) or any(c.definition for c in ranges):
            continue
        is_cut_off = has_claim and re.search(r"\bthen\b|\bwe\b|^\W*,", use.mention.before)
        near = range(place if is_cut_off else max(place - 10, 0), place if has_claim else min(place + 10, len(read)))
        for other, own in (groups[k] for k in near if read[k][0].role is not Role.FOR_ALL and k != place):
            bound = [c for c in own if c.formula and not c.subjects <= names and _varies(c, names, is_counting)]
            if bound and other.part == use.part:
                own[:] = [new for c in own for new in (c.for_all(ranges) if c in bound else [c])]
                groups[place] = use, []
    return groups


def _varies(condition: Condition, names: frozenset[str], as_an_index: bool) -> bool:
    assert condition.formula
    return not names.isdisjoint((free_indices if as_an_index else names_in)(condition.formula))
