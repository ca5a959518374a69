"""What the words around a symbol say of it, as in "a convex, L-smooth function f" or "let n be an integer"."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from ...language.binding import substitute
from ...language.errors import InputError
from ...language.heads import APPLY
from ...language.tree import HALF, ONE, ZERO, Call, Node, Number, Symbol, call, difference, number
from ...notation.reader.heads import EVERYWHERE, EXPECTATION, FUNCTION_OF, GRADIENT, NORM
from ...notation.reader.indices import shifted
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
    definition_of,
    free_indices,
)
from .document import SLOT
from .laws import SIGNS, Coins
from .ranges import ConditionReader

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
    r"|have|denotes?|stands|lies?|takes?|minimi[sz]es? @\d+@|sums? to|does not exceed|between|in @"
    r"|with (?:mean|variance|@\d+@(?= ?-)|an? @\d+@|values|finite"
    r"|zero)|of (?:mean|unit)|whose|(?:large|small|close|even|odd|big|suff)\w*)(?!\w))"
)
_ENDS = re.compile(
    r"[;:]|(?<!\.\w)\.(?!\w)|, (?:and )?@\d+@(?! ?-)|, (?:any|the|it|there|every|this|one)\b|(?:,|\band\b"
    r"|\bthat\b)[\s,]*(?:and "
    rf"|that )*(?:the \w+ )?{SLOT} (?:is|are|be|has|denotes?)\b"
    r"|\b(?:then|where|such that|so|if|when|let|we|for (?:all|any|every|each|some|@)|satisf\w+|since|define\w*"
    r"|and (?:put|set|write|denote|take|fix|choose|recall|note)|given by|meaning"
    r"|suppose|assume|consider|i\.e|that is|and that)\b"
)
_NEGATED = re.compile(
    r"\b(?:not|non-?(?:convex|smooth)|or|unless|either|neither|quasi|log-|locally|piecewise|almost(?! surely)"
    r"|nearly|coordinate|respect|argument|(?<!of @\d@ )at @)"
)


_NUMERALS = {"zero": ZERO, "one half": HALF, "a half": HALF, "one": ONE, "two": number(2)}
_FIRST_WORD_SLOT = 10**6
_IN_WORDS = re.compile(
    rf"\b(between|between @\d+@ and|at most|at least|than|exceeds?|to) ({'|'.join(_NUMERALS)})\b(?! of)"
)
_NEGATIVE_BOUNDS = {
    r"\b(?:not? (?:larger|greater|more|bigger) than|(?:does |do )?not exceed(?:ing)?|bounded above by)": "at most",
    r"\b(?:not? (?:smaller|less) than|bounded below by)": "at least",
}


_QUALIFIER = re.compile(
    r"\s*(?:times|away|from|plus|minus|divided|multiplied|infinitely|eventually|on average|with probability (?!one)"
    r"|in (?:absolute|magnitude|modulus|norm|expectation|mean|probability))"
)


def _plainly(words: str) -> str:
    """With each number in a slot of its own, and no bound in the negative."""
    for phrase, plain in _NEGATIVE_BOUNDS.items():
        words = re.sub(phrase, plain, words)
    for _ in range(2):  # for both ends of a range
        words = _IN_WORDS.sub(lambda own: f"{own[1]} @{_FIRST_WORD_SLOT + list(_NUMERALS).index(own[2])}@", words)
    return words


def _is_of_something_else(before: str) -> bool:
    """As in "a minimiser of a convex function", or "with gradients of size at most 1"."""
    before = re.sub(r"\b(?:sequences?|family|pair|collection|vectors?) of\b|\bwith (?:values|entries)\b", "", before)
    owned = re.split(r"\b(?:with|whose|has|have|having|its|their)\b", before, maxsplit=1)[1:]
    return bool(re.search(r"\b(?:of|no|never|than|as)\b", before) or any(_FILLER.sub("", own).strip() for own in owned))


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
        r"|@\d+@(?! ?-)|\bthis (?:(?:sub)?section|paragraph|chapter|paper|note|proof)\b",
        leading,
    )[-1]
    return words if re.search(r"[a-z]\s*$", words) else ""


class Description:
    """`term` reads the formula in a slot. `function` is the one that the draft last spoke of."""

    def __init__(
        self, words: str, base: Condition, term: Callable[[int], Node], function: Node | None, reader: ConditionReader
    ) -> None:
        self.rest = _plainly(words)
        self._base, self._term, self._function, self._reader = base, term, function, reader
        self.slots: set[int] = set()  # those that it has read

    def conditions(self, subjects: Sequence[Node]) -> Iterator[Condition]:
        """Afterwards, `rest` holds the words that were not understood."""
        if _NEGATED.search(self.rest):
            return
        for pattern, rule in _RULES * 2:  # a phrase may wait for one before it to be read
            if found := re.search(rf"(?<![\w-])(?:{pattern})(?!\w)", self.rest):
                if _is_of_something_else(self.rest[: found.start()]) or _QUALIFIER.match(self.rest, found.end()):
                    continue
                slots = [int(slot) for slot in found.groups() if slot and slot.isdigit()]
                try:
                    numerals = dict(enumerate(_NUMERALS.values(), _FIRST_WORD_SLOT))
                    values = [numerals.get(slot) or self._term(slot) for slot in slots]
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
        falls = words.startswith("non") == ("increasing" in words)
        if "sequence" not in self.rest and not root_name(subject).endswith("_"):
            yield from self._in_a_class("is_increasing", subject, negated=falls)
            return
        if len(indices := sorted(free_indices(subject))) != 1 or "function" in self.rest:
            raise InputError("it is not clear in what it is monotone")
        later = substitute(subject, {indices[0]: shifted(Symbol(indices[0]), 1)})
        yield self._stating(subject, Call("<=" if falls else ">=", (later, subject)))
        yield from [replace(self._base, is_unread=True)] * (not words.startswith("non"))  # it may be meant strictly

    def _entries(self, subject: Node) -> Node:
        for entry in self._reader.entries_of([subject]):
            return entry
        raise InputError("its entries are never read")

    def distribution(self, subject: Node, _: str, *__: Node) -> Iterator[Condition]:
        yield from self._reader.probabilities(entry := self._entries(subject), self._base)
        yield from [replace(self._base, is_unread=True)] * (entry != subject)  # the vector itself is another name

    def full_support(self, subject: Node, _: str) -> Iterator[Condition]:
        yield self._stating(entry := self._entries(subject), Call(">", (entry, ZERO)), NUMBER)

    def summing(self, subject: Node, _: str, total: Node) -> Iterator[Condition]:
        entry = self._entries(subject)
        yield self._stating(entry, Call("==", (self._reader.total(entry), total)))

    def probability(self, subject: Node, _: str) -> Iterator[Condition]:
        return self.bounded(subject, "", ZERO, ONE)

    def subgradient(self, subject: Node, _: str, function: Node, point: Node) -> Iterator[Condition]:
        if not (own := definition_of(subject, Call(GRADIENT, (function, point)))):
            raise InputError("it names no subgradient")
        yield replace(self._base, definition=own)

    def short(self, subject: Node, _: str, length: Node) -> Iterator[Condition]:
        yield self._stating(subject, Call("<=", (Call(NORM, (subject,)), length)))

    def sub_gaussian(self, subject: Node, _: str, scale: Node) -> Iterator[Condition]:
        """Authors give its deviation or the square of that, and some take its mean to be 0."""
        is_a_square = isinstance(scale, Call) and scale.head == "**" and scale.args[1] == number(2)
        if not (is_a_square or root_name(scale) == "sigma"):
            raise InputError("it is not clear whether its parameter is squared")
        square = call("*", scale if is_a_square else Call("**", (scale, number(2))), Call("**", (POINT, number(2))))
        moment = Call("exp", (call("*", POINT, difference(subject, Call(EXPECTATION, (subject,)))),))
        bound = Call("<=", (Call(EXPECTATION, (moment,)), Call("exp", (call("/", square, number(2)),))))
        yield from (replace(self._base, kind=RANDOM), replace(self._base, is_unread=True))
        yield replace(self._stating(subject, bound), over=(POINT.name,))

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
            yield from self._compared(subject, sign + "=" * (not strict), end)

    def signed(self, subject: Node, words: str) -> Iterator[Condition]:
        sign = next(sign for pattern, sign in _SIGNS.items() if re.fullmatch(pattern, words))
        return self._compared(subject, sign, ZERO)

    def _compared(self, subject: Node, sign: str, end: Node) -> Iterator[Condition]:
        if (
            re.search(r"function|convex|smooth", self._base.words)
            or subject == self._function
            or self._reader.is_applied(subject)
        ):
            yield replace(self._stating(subject, Call(sign, (Call(APPLY, (subject, POINT)), end))), over=(POINT.name,))
        else:
            yield self._stating(subject, Call(sign, (subject, end)), NUMBER * (sign != "!="))

    def unit(self, subject: Node, _: str) -> Iterator[Condition]:
        yield self._stating(subject, Call("==", (Call(NORM, (subject,)), ONE)), VECTOR)

    def moment(self, subject: Node, words: str, value: Node = ZERO) -> Iterator[Condition]:
        if re.search(r"numbers|reals|points|data", self._base.words) and "random" not in self._base.words:
            raise InputError("it may be an average")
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
    (rf"{_OF}sub-?gaussian", Description.sub_gaussian),
    (
        rf"(?:probability (?:vector|distribution)|distribution)s?(?: (?:on|over) {SLOT})?(?! (?:on|over))",
        Description.distribution,
    ),
    (r"full support", Description.full_support),
    (rf"(?:sum|summing|sums|add|adding)(?: up)? to {SLOT}", Description.summing),
    (rf"subgradient of {SLOT} at {SLOT}", Description.subgradient),
    (
        rf"(?:of|with) (?:euclidean )?norm at most {SLOT}|(?:at most|bounded by) {SLOT} in (?:absolute value|norm)",
        Description.short,
    ),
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
        rf"(?:global )?(?:minimi[sz]er|(?:minimum|minimal|optimal) (?:point|value))(?: of (?:the [a-z ]*)?{SLOT})?"
        rf"|minimi[sz]es? {SLOT}",
        Description.minimiser,
    ),
    (rf"(?:strictly )?between {SLOT} and {SLOT}", Description.bounded),
    (rf"(?:at least|(?:greater|larger) than) {SLOT}", Description.bounded),
    (rf"(?:at most|(?:less|smaller) than) {SLOT}", Description.bounded),
    *((pattern, Description.signed) for pattern in _SIGNS),
    (r"(?<=\ba )probability(?=\s*$)|^\s*probability(?=\s*$)|probabilities(?=\s*$)", Description.probability),
    (r"unit(?:[- ]norm)? vectors?", Description.unit),
    (rf"(?:mean|expectation) {SLOT}|zero[- ]mean|mean[- ]zero|cent(?:e?red)", Description.moment),
    (rf"variance {SLOT}", Description.moment),
    (rf"(?:{'|'.join(_FACTORS)}|be) {SLOT}(?! ?-)", Description.multiple),
    *((pattern, Description.of_a_kind) for pattern in _KINDS),
]
