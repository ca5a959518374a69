"""What a sentence does with each of its formulas, judged by the words before it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from .document import Sentence
from .mentions import Mention


class Role(Enum):
    NONE = auto()
    CLAIM = auto()
    REASON = auto()  # asserted in passing, as after "since"
    LET = auto()  # declares its symbols anew
    CHOOSE = auto()
    FOR_ALL = auto()
    FOR_SOME = auto()
    WHERE = auto()
    SUPPOSE = auto()
    CASE = auto()
    IGNORED = auto()  # as after "with equality if"

    @property
    def is_given(self) -> bool:
        return self not in (Role.NONE, Role.CLAIM, Role.REASON, Role.IGNORED)


_GOAL = (
    r"(?:need|suffices?|sufficient|enough|want|wish|remains|goal is|aim|left|have) (?:\w+ )?to (?:show|prove"
    r"|check|verify|establish)"
)
_CUES = {
    Role.IGNORED: r"with equality|equality (?:\w+ ){0,2}(?:if|iff|when|for|at)|(?:attained|achieved"
    r"|tight)(?: only)? (?:if|when|for|at|by)"
    r"|if and only if|iff|only if|unless|instead of|rather than",
    Role.CLAIM: rf"{_GOAL}|then|we (?:\w+ )?(?:have|get|obtain|find|see|conclude|deduce|arrive|claim|show|prove"
    r"|compute|bound|(?:can|may)(?! (?:\w+ )?(?:assume|suppose|take|choose|define|set))(?: (?:now |then "
    r"|also )?write)?)|one (?:\w+ )?(?:has|gets|obtains|finds)"
    r"|thus|hence|so(?! long| soon| that)|therefore|consequently|gives?|giving|yield(?:s|ing)?|impl(?:y|ies|ying)"
    r"|shows?|follows|leads? to|that is|i\.e|in particular"
    r"|equivalently|it holds|there holds|becomes|reduces to|simplifies to|indeed|whence|proves|means|reads"
    r"|guarantees|ensures|states|says",
    Role.REASON: r"since|because|as(?= *$| the)|using|uses?|used|recall(?:ing)?|not(?:e|ing|ice)|observ(?:e|ing)"
    r"|by|from(?! now on| here on)|due to|fact|inequality|identity"
    r"|(?:combin\w+|together|along) (?:\w+ ){0,2}with|so that",
    Role.FOR_SOME: r"for some|there (?:exists?|is|are)",
    Role.FOR_ALL: r"for (?:all|any|every|each|arbitrary|an arbitrary)|(?:any|every)(?= (?:[\w-]+ ){0,3}$)",
    Role.CHOOSE: r"choos(?:e|ing)|(?:start|begin|initiali[sz])\w*(?: (?:from|at|with|to))?(?= *$)|cho(?:ice"
    r"|sen)(?: of| is)?|pick(?:ing)?|select(?:ing)?"
    r"|(?<!the )(?<!a )set(?:ting)?(?= *$| the| to)|tak(?:e|ing)(?! values)|put(?:ting)?"
    r"|plug(?:ging)?(?: in)?|substitut(?:e|ing)|(?:minimi|maximi|optimi)[sz]ed (?:at|by|for|when)",
    Role.LET: r"let(?:ting)?(?! us|'s)|fix(?:ing)?|defin(?:e|ed|ing)(?: by| as)?|denot(?:e|ed|ing)(?: by)?"
    r"|writ(?:e|ing)"
    r"|given by|given|consider|introduce|throughout|from (?:now|here) on|henceforth",
    Role.SUPPOSE: r"suppos(?:e|ing)|assum(?:e|ing|ed|ption that)|such that|s\.t|satisfying|subject to|provided"
    r"|(?:as|so) (?:long|soon) as|meaning|requir(?:e|es|ing)"
    r"|(?:condition|hypothesis|property) that|and that",
    Role.CASE: r"if|when(?:ever)?|case|once",
    Role.WHERE: r"where|with|here|for",
}
_ANY_CUE = re.compile("|".join(rf"\b(?P<{role.name}>{words})(?!\w)" for role, words in _CUES.items()))
_VERB = re.compile(r"\b(?:satisf(?:y|ies)|obeys?|holds?|ha(?:s|ve)|is|are|fulfill?s?|verif(?:y|ies)|achieves|equals)\b")
_OF_A_STEP = re.compile(r"\b(?:step(?! ?size)|(?:in)?equalit\w+|line|last|ref|bound|transition)\b")
_NEXT_PART = re.compile(r";|,? (?:and|but|while|whereas),? (?=if|when|for)")

SOLVING = re.compile(
    r"\b(?:solv(?:es|e|ing)|solution (?:of|to)|root of|(?:to|equals?) (?:zero|@\d+@ to find)|equat(?:e|ing)"
    r"|balanc\w+|stationar\w+|critical point"
    r"|(?:first-order|optimality) condition|(?:smallest|largest|least|m(?:ini|axi)m\w+|optimal|best"
    r"|vanishes) (?:\w+ )?(?:when|where|if)|asking|fixed point)\b"
)
WANTING = re.compile(
    rf"(?!.*{_GOAL}).*\b(?:(?:we|to) (?:\w+ )?(?:need|want|require|ask|demand|ensure|make)|suffices"
    r"|it is enough)\b(?! (?:a|an|the|two|one|some)\b)"
)
# With one of these, a sentence may hold a condition that none of its formulas states.
HEDGE = re.compile(
    r"\b(?:(?:large|small|big|close) enough|sufficiently|without loss|w\.?l\.?o\.?g|by symmetry"
    r"|with (?:high )?probability (?:at least|greater|one)|with high|w\.h\.p"
    r"|on (?:the|this|that) event|(?:^|[;,] )otherwise|contradiction|induction hypothesis|inductive|in (?:this"
    r"|that|the \w+) (?:case|regime)|in the limit|asymptotic\w*|approximate\w*"
    r"|roughly|to first order|heuristic\w*|at (?:the )?(?:optim|equilibri|minim|maxim)\w+|normali[sz]\w+|modulo"
    r"|under (?:the|this|these|assumption|condition)s?|setting of)\b"
)
A_CHOICE = re.compile(r"\b(?:(?:this|that|these|optimal|best) (?:choices?|values?)|optimi[sz]\w+ (?:over|in))\b")
A_START = re.compile(r"\b(?:start|begin|initial)\w*[^.@]*\b(?:origin|zero|uniform\w*|ones?|equal)\b")
# What follows one of these is not asserted.
DENIAL = re.compile(
    r"\b(?:false|not (?:\w+ )?(?:true|hold|have|the case|follow|imply|valid|correct)|fails?|wrong(?! sign)"
    r"|incorrect\w*|tempt\w+|mistake\w*|naive\w*|might (?:\w+ )?(?:hope|guess|think|expect)"
    r"|whether|are equivalent|if and only if|iff|counterexample|cannot|impossible|absurd|either|disprove"
    r"|conjecture\w*)\b|\?$"
)
DISMISSAL = re.compile(
    r"\b(?:trivial\w*|nothing to|obvious\w*|clear|immediate\w*|vanish\w*|we are done|equality|both sides)\b"
)


@dataclass
class Use:
    mention: Mention
    role: Role
    part: int  # a sentence may make several statements, each with its own conditions


def uses_of(mentions: Sequence[Mention], is_a_range: Callable[[Mention], bool], start: Role) -> list[Use]:
    """`is_a_range` tells the formulas that only name a symbol, or say where it lies."""
    uses, last_cue = list[Use](), ""
    role, pending, part, has_claimed = start, Role.NONE, 0, False
    for mention in mentions:
        if has_claimed and _NEXT_PART.search(mention.before):
            part, has_claimed = part + 1, False
        cues = list(_ANY_CUE.finditer(mention.before))
        for cue in cues:
            is_open = cue is not cues[0] or bool(_VERB.search(mention.before[: cue.start()]))
            role, pending = _after(cue, role, pending, is_open)
        words, last_cue = (mention.before[cues[-1].end() :], cues[-1][0]) if cues else (mention.before, last_cue)
        if _is_a_requirement(mention, role, last_cue):
            role = Role.SUPPOSE
        if role is Role.WHERE and _OF_A_STEP.search(words) and last_cue in ("where", "here"):
            role = Role.REASON
        clause = _Clause(role, words, bool(cues), is_last=not has_claimed and _is_last(mention.after))
        if (clause.is_over_at_a_range if is_a_range(mention) and not mention.is_display else clause.is_over)(mention):
            role, pending = (Role.CLAIM if pending is Role.NONE else pending), Role.NONE
        uses.append(Use(mention, role, part))
        has_claimed |= role is Role.CLAIM
    return uses


def _after(cue: re.Match[str], role: Role, pending: Role, is_open: bool) -> tuple[Role, Role]:
    """The role after a cue, and the one that a "for all" interrupts, as in "suppose that for all x, ..."."""
    found, words = Role[cue.lastgroup or ""], cue[0]
    if (found is Role.FOR_ALL or words == "for") and is_open and role in (Role.SUPPOSE, Role.CASE, Role.LET):
        pending = role
    if (
        words == "so that"
        and role in (Role.CHOOSE, Role.LET, Role.FOR_SOME)
        and "," not in cue.string[-len(words) - 4 :]
    ):
        found = Role.SUPPOSE
    goes_on = (
        (words == "with" and role in (Role.LET, Role.SUPPOSE, Role.REASON))
        or (words in ("by", "from", "as") and role in (Role.LET, Role.CHOOSE))
        or (words == "and that" and not role.is_given)
        or (role is Role.IGNORED and found is not Role.CLAIM)
    )
    return role if goes_on else found, Role.NONE if found is Role.CLAIM else pending


def _is_a_requirement(mention: Mention, role: Role, cue: str) -> bool:
    """As after "where the step satisfies", "any sequence that obeys" or "we need the condition"."""
    verb = r"(?:satisf(?:y|ies)|obeys?|fulfill?s?)"
    if role.is_given and (mention.follows(f"(?:that|which) {verb}") or (cue == "where" and mention.follows(verb))):
        return True
    is_named = re.search(
        r"\b(?:assumption|condition|constraint|requirement|hypothesis)s?(?: is| are| holds)?:?\s*$", mention.before
    )
    return bool(is_named and role is Role.NONE and not re.search(r"\b(?:check|verif)", mention.before))


class _Clause(NamedTuple):
    """One that a cue has begun. It may be over with no word such as "then" to say so."""

    role: Role
    words: str  # since its cue, or since its last formula
    is_new: bool  # no formula has followed its cue
    is_last: bool  # nothing else in the sentence can be its claim

    def is_over_at_a_range(self, at: Mention) -> bool:
        """A range is mostly one more condition, unless it ends a sentence that has claimed nothing yet."""
        if self.role is Role.CASE and re.search(r", (?:the|we|it|there) ", self.words):
            return True
        is_the_end = self.is_last and at.has_a_sign and self.words.strip() == "," and not at.after.strip(" .")
        return is_the_end and bool(re.match(r"(?:for|if|when)\b", at.leading))

    def is_over(self, at: Mention) -> bool:
        role, words, is_new, is_last = self
        has_comma = bool(re.search(r"[,:](?! *(?:and|or)\b)", words)) and not re.search(r"\band\s*$", words)
        has_verb, is_bare = bool(_VERB.search(words)), not is_new and not words.strip(" ,:")
        if role is Role.REASON:
            return at.is_display or (has_comma and not is_new)
        if role in (Role.FOR_ALL, Role.WHERE, Role.CHOOSE, Role.FOR_SOME) and at.is_display:
            is_its_object = role is Role.FOR_SOME or not (has_comma or has_verb or words.split()[3:])
            return not (is_new and is_its_object)
        if role in (Role.FOR_ALL, Role.WHERE, Role.CHOOSE, Role.FOR_SOME):
            return (has_verb and role is Role.FOR_ALL) or (has_comma and is_bare and is_last)
        if role is Role.CASE:
            return has_comma and (at.is_display or has_verb or is_last)
        return role in (Role.SUPPOSE, Role.LET) and at.is_display and has_comma and is_bare and not at.follows_a_display


def _is_last(after: str) -> bool:
    has_claim = any(cue.lastgroup == "CLAIM" for cue in _ANY_CUE.finditer(after))
    return not has_claim and not re.match(r"\s*(,|and)\s*(and\s*)?@", after)


def has_an_empty_cue(sentence: Sentence) -> bool:
    """Whether it supposes something in words alone."""
    clauses = re.split(r"[;:.]|\bthen\b|\bwe (?:have|get|obtain)\b", sentence.text.lower())
    return any(
        re.search(
            r"\b(?:suppos|assum|provided|unless|if\b|when(?:ever)?\b)[^@,]*(?:,(?! *(?:that|for|in|without"
            r"|moreover))|$)",
            c,
        )
        for c in clauses
    )
