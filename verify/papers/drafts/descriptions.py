"""What the words around a symbol say of it, as in "a convex, L-smooth function f" or "let n be an integer"."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from ...language.errors import InputError
from ...language.heads import APPLY
from ...language.tree import ONE, ZERO, Call, Node, Number, Symbol, call, difference, number
from ...notation.reader.heads import EVERYWHERE, EXPECTATION, FUNCTION_OF, NORM
from ...notation.reader.sorts import NUMBER, VECTOR
from ...notation.reader.usage import root_name
from .conditions import (
    FUNCTION,
    IDENTICAL,
    INDEPENDENT,
    INTEGER,
    MATRIX,
    POINT,
    RANDOM,
    Condition,
    Definition,
    free_indices,
)
from .document import SLOT
from .laws import SIGNS, Coins

_WITH = r"(?: continuous)?,? with (?:the |a )?(?:lipschitz |smoothness )?(?:parameter|modulus|constant) " + SLOT
_OF = SLOT + r" ?-? ?"
_FACTORS: dict[str, int | Fraction] = {
    "twice": 2,
    "half": Fraction(1, 2),
    "half of": Fraction(1, 2),
    "a quarter of": Fraction(1, 4),
    "equal to": 1,
}
_FACTORS |= {f"{word} times": k for k, word in enumerate("two three four five six seven eight nine ten".split(), 2)}  # noqa: SIM905
_SIGNS = {
    "non-?negative": ">=",
    "non-?positive": "<=",
    "non-?zero": "!=",
    "(?:strictly )?positive(?! (?:semi|def))": ">",
    "(?:strictly )?negative": "<",
}
_KINDS = {
    r"random (?:variables?|vectors?)|r\.v\.s?|coin (?:flips|tosses)": RANDOM,
    r"matri(?:x|ces)|hessian": MATRIX,
    r"integers?|whole numbers?|natural numbers?": INTEGER,
    r"vectors?": VECTOR,
    r"functions?": FUNCTION,
    r"reals?(?:[- ]valued)?(?: numbers?)?|scalars?|numbers?(?! of)": NUMBER,
}
_FILLER = re.compile(
    r"\b(?:an?|the|is|are|be|being|to|and|also|moreover|further(?:more)?|in addition|additionally|now|again|still"
    r"|any|all|each|every|arbitrary|some|fixed|given|free|two|three"
    r"|both|constants?|parameters?|that|which|whose|its?|has|have|with|step[- ]?sizes?|learning rate"
    r"|continuous(?:ly)?|twice|finite|points?|sequences?(?: of)?"
    r"|almost surely|probability one|(?<=finite )(?:mean|expectation|variance|second moment)(?: and variance)?"
    r"|a\.s|equal to(?=\s*$)|everywhere|ref|denotes?|here|we|one|for|of)\b|[-,.;:()]"
)
# A description with one of these may restrict its symbol, though the symbol's range is given.
TELLING = re.compile(
    r"@|\b(?:mean|varian\w+|expect\w+|sum|norm|eigen\w+|minim\w+|maxim\w+|optim\w+|\w+est|best|solution|root"
    r"|distance|diameter|even|odd|prime|large|small|big|close"
    r"|such|suitabl\w+|appropriate\w*|bound\w*|lipschitz|smooth\w*|convex\w*|unit|orthogonal|independent|chosen"
    r"|this|that|above|below|so|enough|power|multiple|least|most"
    r"|than|between|average|ratio|sign|uniform\w*|bernoulli|gaussian|normal|rademacher|universal|absolute"
    r"|increasing|decreasing|sorted|distinct|equal\w*|tuned|later)\b"
)
_BEGINS = re.compile(
    r"\s*(?:,\s*(?:an?|which is)\b|(?:\w+ly |also |now |must |will |can |should )?(?:is|are|be|being|to be|has"
    r"|have|denotes?|stands|lies?|takes?|between|in @|with (?:mean|variance|@\d+@(?= ?-)|an? @\d+@|values|finite"
    r"|zero)|of (?:mean|unit)|whose|(?:large|small|close|even|odd|big|suff)\w*)(?!\w))"
)
_ENDS = re.compile(
    r"[;:]|(?<!\.\w)\.(?!\w)|, (?:and )?@\d+@(?! ?-)|, (?:any|the|it|there|every|this|one)\b|(?:,|\band\b"
    r"|\bthat\b)[\s,]*(?:and "
    rf"|that )*(?:the \w+ )?{SLOT} (?:is|are|be|has|denotes?)\b"
    r"|\b(?:then|where|such that|so|if|when|let|we|for (?:all|any|every|each|some|@)|satisf\w+|since|define\w*"
    r"|given by|meaning|suppose|assume|consider|i\.e|that is|and that)\b"
)
_NEGATED = re.compile(
    r"\b(?:not|non-?(?:convex|smooth)|or|unless|either|neither|quasi|log-|locally|piecewise|almost(?! surely)"
    r"|nearly|coordinate|respect|argument|at @)"
)


def description_after(after: str) -> str:
    """The words that go on to describe a symbol, if any do."""
    end = _ENDS.search(after)
    words = after[: end.start()] if end else after
    is_qualified = end and re.match(r"where|if|when|so|for some", end[0]) and re.fullmatch(rf"\s*be {SLOT}\W*", words)
    return words + f" {end[0]}" if is_qualified and end else words if _BEGINS.match(after) else ""


def description_before(leading: str) -> str:
    words = re.split(
        r"\b(?:an?|the|any|every|each|all|some|for|let|fix|given|with|of|by|to|and|that|if|is|on|from|at|as"
        r"|choose|take|where|when|since|then|so|are|be|in|we|suppose|assume|because|for which)\b|[.;:()]"
        r"|@\d+@(?! ?-)",
        leading,
    )[-1]
    return words if re.search(r"[a-z]\s*$", words) else ""


class Description:
    """`term` reads the formula in a slot. `function` is the one that the draft last spoke of."""

    def __init__(self, words: str, base: Condition, term: Callable[[int], Node], function: Node | None) -> None:
        self.rest, self._base, self._term, self._function = words, base, term, function
        self.slots: set[int] = set()  # those that it has read

    def conditions(self, subjects: Sequence[Node]) -> Iterator[Condition]:
        """Afterwards, `rest` holds the words that were not understood."""
        if _NEGATED.search(self.rest):
            return
        for pattern, rule in _RULES:
            if found := re.search(rf"(?<![\w-])(?:{pattern})(?!\w)", self.rest):
                slots = [int(slot) for slot in found.groups() if slot and slot.isdigit()]
                try:
                    values = [self._term(slot) for slot in slots]
                    read = [own for subject in subjects for own in rule(self, subject, found[0], *values)]
                except InputError:
                    continue
                self.rest = self.rest.replace(found[0], " ")
                self.slots.update(slots)
                yield from read
        self.rest = " ".join(_FILLER.sub(" ", self.rest).split())

    def _stating(self, subject: Node, formula: Node, kind: str = "") -> Condition:
        return replace(self._base, subjects=frozenset({root_name(subject)}), formula=formula, kind=kind)

    def _in_a_class(self, name: str, function: Node, *moduli: Node, negated: bool = False) -> Iterator[Condition]:
        own = Call(FUNCTION_OF, (call("-", Call(APPLY, (function, POINT))), Call(EVERYWHERE, (POINT,)), POINT))
        yield self._stating(function, Call(name, (own if negated else function, *moduli)), FUNCTION)
        for modulus in filter(root_name, moduli):
            yield replace(self._stating(modulus, Call(">", (modulus, ZERO)), NUMBER), declares=False)

    def smooth(self, subject: Node, _: str, modulus: Node) -> Iterator[Condition]:
        return self._in_a_class("is_smooth", subject, modulus)

    def lipschitz(self, subject: Node, _: str, modulus: Node) -> Iterator[Condition]:
        return self._in_a_class("is_lipschitz", subject, modulus)

    def convex(self, subject: Node, words: str, *modulus: Node) -> Iterator[Condition]:
        return self._in_a_class("is_convex", subject, *modulus, negated="concave" in words)

    def monotone(self, subject: Node, words: str) -> Iterator[Condition]:
        if "sequence" in self.rest or root_name(subject).endswith("_"):
            raise InputError("a monotone sequence is not read")
        yield from self._in_a_class(
            "is_increasing", subject, negated=words.startswith("non") == ("increasing" in words)
        )

    def differentiable(self, subject: Node, _: str) -> Iterator[Condition]:
        yield replace(self._base, subjects=frozenset({root_name(subject)}), kind=FUNCTION)

    def minimiser(self, subject: Node, words: str, *named: Node) -> Iterator[Condition]:
        function = named[0] if named else self._function
        if function is None or not root_name(function) or re.search(r"\b(?:over|on|in|local|subject)\b", self.rest):
            raise InputError("it is not clear what is minimised")
        least = subject if "value" in words else Call(APPLY, (function, subject))
        yield replace(self._stating(subject, Call("<=", (least, Call(APPLY, (function, POINT))))), over=(POINT.name,))
        yield from [replace(self._base, is_unread=True)] * ("value" in words)  # it is also the greatest such bound

    def minimised(self, subject: Node, _: str, point: Node) -> Iterator[Condition]:
        return self.minimiser(point, "", subject)

    def bounded(self, subject: Node, words: str, *ends: Node) -> Iterator[Condition]:
        strict = "strictly" in words or "than" in words
        signs = (">", "<") if ends[1:] else ">" if re.search("least|greater|larger", words) else "<"
        for sign, end in zip(signs, ends, strict=True):
            yield self._stating(subject, Call(sign + "=" * (not strict), (subject, end)), NUMBER)

    def signed(self, subject: Node, words: str) -> Iterator[Condition]:
        sign = next(sign for pattern, sign in _SIGNS.items() if re.fullmatch(pattern, words))
        if re.search(r"function|loss|convex|smooth", self._base.words) or subject == self._function:
            yield replace(self._stating(subject, Call(sign, (Call(APPLY, (subject, POINT)), ZERO))), over=(POINT.name,))
        else:
            yield self._stating(subject, Call(sign, (subject, ZERO)), NUMBER * (sign != "!="))

    def unit(self, subject: Node, _: str) -> Iterator[Condition]:
        yield self._stating(subject, Call("==", (Call(NORM, (subject,)), ONE)), VECTOR)

    def moment(self, subject: Node, words: str, value: Node = ZERO) -> Iterator[Condition]:
        mean = Call(EXPECTATION, (subject,))
        moment = (
            Call(EXPECTATION, (Call("**", (difference(subject, mean), number(2))),)) if "variance" in words else mean
        )
        yield replace(self._base, kind=RANDOM)
        if isinstance(value, Symbol) and isinstance(subject, Symbol):
            yield replace(
                self._base, subjects=frozenset({value.name}), definition=Definition(value.name, (), (), moment)
            )
        else:
            stated = self._stating(subject, Call("==", (moment, value)))
            yield from (
                stated,
                replace(self._base, subjects=stated.mentions - stated.subjects, kind=NUMBER, declares=False),
            )

    def coin(self, _: Node, words: str, *values: Node) -> Iterator[Condition]:
        high, chance, low = values if values[1:] else (ONE, *values, ZERO) if values else (ONE, SIGNS.chance, SIGNS.low)
        if high != ONE or not isinstance(low, Number) or free_indices(chance):
            raise InputError("its law is not read")
        yield from (replace(self._base, kind=RANDOM, law=Coins(chance, low)), self._of_a_law)

    def independent(self, _: Node, words: str) -> Iterator[Condition]:
        is_joint = not re.search(
            "wise|of|given|condition", self.rest.partition(words)[0] + self.rest.partition(words)[2][:8]
        )
        yield from (*[replace(self._base, kind=INDEPENDENT)] * is_joint, self._of_a_law)
        yield from [replace(self._base, kind=IDENTICAL)] * (words != "independent")

    @property
    def _of_a_law(self) -> Condition:
        return replace(self._base, is_unread=True, is_of_a_law=True)

    def multiple(self, subject: Node, words: str, value: Node) -> Iterator[Condition]:
        factor = next((k for phrase, k in _FACTORS.items() if re.fullmatch(rf"(?:be |is )?{phrase} {SLOT}", words)), 1)
        if not isinstance(subject, Symbol) or _FILLER.sub("", self.rest.replace(words, "")).strip():
            raise InputError("its value is not read")
        body = value if factor == 1 else call("*", number(factor), value)
        yield replace(self._base, definition=Definition(subject.name, (), (), body))

    def of_a_kind(self, subject: Node, words: str) -> Iterator[Condition]:
        kind = next(kind for pattern, kind in _KINDS.items() if re.fullmatch(pattern, words))
        if re.search(r"\b(?:with|of|whose)\b", self.rest.partition(words)[0].replace("sequence of", "")):
            raise InputError("it is said of something else")
        yield replace(self._base, kind=kind)
        yield from [self._stating(subject, Call(">=", (subject, ZERO)))] * words.startswith("natural")


_RULES: list[tuple[str, Callable[..., Iterator[Condition]]]] = [
    (rf"{SLOT} with probability {SLOT},? and (?:to |is )?{SLOT} otherwise", Description.coin),
    (
        rf"bernoulli ?\(? ?{SLOT}|bernoulli [a-z ]*with (?:parameter|mean|bias|success probability) {SLOT}",
        Description.coin,
    ),
    (r"rademacher|(?:fair|uniform|uniformly random|random) signs?", Description.coin),
    (r"independent(?:,? and|,)? identically distributed|independent|i\.i\.d|iid", Description.independent),
    (rf"{_OF}strongly[- ](?:convex|concave)|strongly[- ](?:convex|concave){_WITH}", Description.convex),
    (
        rf"{_OF}smooth|smooth{_WITH}|gradients? (?:is |are )?{_OF}lipschitz|gradients? (?:is |are )?lipschitz{_WITH}",
        Description.smooth,
    ),
    (
        rf"{_OF}lipschitz[- ](?:continuous )?(?:gradients?|derivative)|{_OF}gradient[- ]lipschitz"
        rf"|lipschitz[- ](?:continuous )?gradients?{_WITH}",
        Description.smooth,
    ),
    (rf"{_OF}lipschitz|lipschitz{_WITH}", Description.lipschitz),
    (r"(?:convex|concave)(?! (?:set|body|hull|domain|subset|combination|cone))", Description.convex),
    (r"(?:non-?)?(?:in|de)creasing", Description.monotone),
    ("differentiable", Description.differentiable),
    (rf"(?:unique |global )?(?:minimi[sz]er|minimum at|minimi[sz]ed at) {SLOT}", Description.minimised),
    (
        rf"(?:global )?(?:minimi[sz]er|(?:minimum|minimal|optimal) (?:point|value))(?: of {SLOT})?",
        Description.minimiser,
    ),
    (rf"(?:strictly )?between {SLOT} and {SLOT}", Description.bounded),
    (rf"(?:at least|(?:greater|larger) than) {SLOT}", Description.bounded),
    (rf"(?:at most|(?:less|smaller) than) {SLOT}", Description.bounded),
    *((pattern, Description.signed) for pattern in _SIGNS),
    (r"unit(?:[- ]norm)? vectors?", Description.unit),
    (rf"(?:mean|expectation) {SLOT}|zero[- ]mean|mean[- ]zero|cent(?:e?red)", Description.moment),
    (rf"variance {SLOT}", Description.moment),
    (rf"(?:{'|'.join(_FACTORS)}|be) {SLOT}(?! ?-)", Description.multiple),
    *((pattern, Description.of_a_kind) for pattern in _KINDS),
]
