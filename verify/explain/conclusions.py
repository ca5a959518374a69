"""The algebra of a proof: a gap in the form that shows its sign, and how the last fact gives the claim."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import floor

from ..checker.interface.algebra import expanded, quotient_tree
from ..checker.interface.proofs import FORWARD_RULES, Goal, Region, Theorem, decide, larger_first, resolve
from ..documents.blocks import Chain, Equal, Line, Part, joined
from ..language.binding import substitute
from ..language.formulas import times
from ..language.heads import BINDERS
from ..language.printing import chain, to_text
from ..language.tree import ONE, ZERO, Call, Node, Number, call, difference, number, relations, variables, walk
from ..numeric.gaps import is_strict
from ..numeric.simplify import length
from .narration import DIFFERENCE, Told, against_zero, gap_of, pinned, ratio
from .phrasing import UNCLEAR, Phrasing, cleaned, is_raw, summands, with_squares_gathered
from .tidying import balanced, flat_product, tidied
from .values import evaluated, simplest

UNDOING = {"exp": "taking logarithms", "log": "exponentiating", "square": "taking square roots"}

CLOSE = 10**5
_BRANCHES = frozenset({"if", "min", "max", "sign", "abs"})


def capitalised(words: Sequence[Part]) -> list[Part]:
    return [str(words[0]).capitalize(), *words[1:]]


def multiplying(scale: Node, region: Region) -> list[Part]:
    """By what is not negative."""
    match scale:
        case Number(value) if value == 1:
            return []
        case Number(value) if value.numerator == 1:
            return ["dividing by ", number(value.denominator)]
        case Call("/", (Number(value), bottom)) if value.numerator == 1:
            return ["dividing by ", Call(">", (cleaned(times(value.denominator, bottom)), ZERO))]
    sign = ">="
    with suppress(*UNCLEAR):
        sign = ">" if decide(Call(">", (scale, ZERO)), region) else sign
    return ["multiplying by ", scale if isinstance(scale, Number) else Call(sign, (scale, ZERO))]


def as_claimed(lines: list[Told], scale: Node, region: Region, depth: int, is_inner: bool) -> list[Told]:
    """With the words that lead from the last fact, a multiple of the claim's gap, to the claim."""
    goal = "the result" if is_inner else "the claim"
    if way := multiplying(scale, region):
        if is_inner and isinstance(scale, Number):
            return lines
        return [*lines, Line((*capitalised(way), f" gives {goal}."), depth)]
    place = max((k for k, line in enumerate(lines) if not line.is_aside), default=-1)
    if is_inner or place < 0 or isinstance(last := lines[place], Chain):
        return lines
    if last.depth == depth and last.parts[-1] == "." and not isinstance(last.parts[-2], str):
        return [*lines[:place], replace(last, parts=(*last.parts[:-1], ", which is the claim.")), *lines[place + 1 :]]
    return [*lines, Line(("This gives the claim.",), depth)]


class Conclusions:
    def __init__(self, phrasing: Phrasing) -> None:
        self._phrasing = phrasing

    def as_stated(self, claim: Node, region: Region) -> Node:
        """In the user's terms, with the branch that applies."""
        relation = relations(claim)[0]
        if is_raw(relation) or has_branches(relation):
            with suppress(*UNCLEAR):
                return self._phrasing.neat(resolve(relation, region), region)
        return Call(relation.head, tuple(map(self._phrasing.written, relation.args)))

    def rewritten(self, fact: Node, resolved: Call, form: Node, region: Region, depth: int) -> Told:
        """`form` is the left side less the right."""
        shown = sum_of_products(call("-", form) if resolved.head[0] == "<" else form)
        if relations(fact)[0].head[0] != resolved.head[0]:
            fact = self._phrasing.neat(resolved, region) if resolved.head in ("==", "!=") else fact
        if is_strict(resolved) and self._signed(resolved, region) == ZERO:
            return Line(("The conditions give ", against_zero(shown, resolved), ", though that sum is 0."), depth)
        return self._chain(self._phrasing.written(gap_of(fact)), shown, resolved, _why(shown), depth)

    def compared(self, fact: Node, image: Call, function: str, region: Region, depth: int) -> Iterator[Told]:
        """`image` is the fact with the function applied to each side."""
        gap, plain = self._signed(image, region), self._phrasing.neat(image, region)
        since: tuple[Part, ...] = (plain,)
        if function == "square" and not _why(gap) and self._is_known(image, region):
            since = (balanced(against_zero(tidied(gap), image), keeps_order=True),)
        elif function == "square":
            larger, smaller = (Call("**", (side, number(2))) for side in larger_first(relations(fact)[0]))
            yield self._chain(difference(larger, smaller), gap, image, _why(gap), depth)
            since = (Call(">=", (larger.args[0], ZERO)),)
        elif not (is_reordered(gap, cleaned(gap_of(plain))) or self._is_known(image, region)):
            since = (plain, " (the difference is ", gap if isinstance(gap, Number) else against_zero(gap, image), ")")
        elif not self._is_known(image, region):
            since = _by_ranges(plain, gap, region)
        yield Line(("As ", *since, f", {UNDOING[function]} gives ", fact, "."), depth)

    def _is_known(self, relation: Call, region: Region) -> bool:
        return any(ratio(gap_of(relation), gap_of(fact), region) == ONE for fact in region.facts)

    def ending(self, proof: Theorem, lines: list[Told], last: Node | None, depth: int, is_inner: bool) -> list[Told]:
        """The lines, and why the goal is then evident."""
        goal = proof.remainder or proof.goal
        region, parts = goal.region, relations(goal.claim)
        if region.is_empty:
            return [*lines, Line(self._contradiction(region), depth)]
        if not all(decide(guard, region) for guard in goal.guards):
            return [*lines, Line(("An assumption fails here, so there is nothing to show.",), depth)]
        if _only_has_a_value(goal.claim):
            return [*lines, *([] if lines else [Line(("Every term has a value.",), depth)])]
        true = [part for part in parts if region.truth(resolve(part, region))]
        if len(parts) == 1 and last and _is_alike(parts[0], last):
            scale = ratio(gap_of(parts[0]), gap_of(last), region)
            is_moved = proof.steps[-1].step["rule"] == "increasing" and not _share_a_side(parts[0], last, region)
            if isinstance(scale, Number) and is_inner and is_moved:
                return [*lines, Line(("Rearranging gives the result.",), depth)]
            if scale is not None:
                return as_claimed(lines, self._phrasing.neat(scale, region), region, depth, is_inner)
        is_bare = all(line.is_aside for line in lines)
        if len(parts) == 1 and is_bare and not is_inner and (identity := self._identity(parts[0], region, depth)):
            return [*lines, identity]
        if len(parts) == 1:
            return [*lines, self._evident(parts[0], goal, depth, is_inner, is_bare)]
        shown = [s.goal.claim for s in proof.steps if s.step["rule"] not in FORWARD_RULES]
        if isinstance(goal.claim, Call) and chain(goal.claim):
            sides = [self._phrasing.written(side) for side in (parts[0].args[0], *(part.args[1] for part in parts))]
            links = ((p.head, side, self._reason(p, region, shown)) for p, side in zip(parts, sides[1:], strict=True))
            return [*lines, Chain(sides[0], tuple(links), depth)]
        stated = ((self._phrasing.written(part), ": ", *self._reason(part, region, shown), ".") for part in true)
        return [*lines, *(Line(words, depth) for words in stated)]

    def _identity(self, claim: Call, region: Region, depth: int) -> Told | None:
        """From one side to the other, through the definitions of its functions and a common form."""
        if not claim.free or self._signed(claim, region) != ZERO:
            return None
        written = [self._phrasing.written(side) for side in claim.args]
        left, right = (tidied(resolve(side, region)) for side in claim.args)
        common = quotient_tree(*expanded(resolve(claim.args[0], region), region.signs))
        is_defined = [
            bool(_functions(own) - _functions(plain)) for own, plain in zip(written, (left, right), strict=True)
        ]
        way = (
            "by the rules for logarithms"
            if "log" in _functions(left) | _functions(right)
            else "expanding and simplifying"
        )
        forms = [(left, "by definition")] * is_defined[0]
        shown = [
            sorted(to_text(form))
            for form in (left if is_defined[0] else written[0], right if is_defined[1] else written[1])
        ]
        forms += [(common, way)] * (sorted(to_text(common)) not in shown)
        way = "likewise" if forms[is_defined[0] :] else way
        forms += [(right, way), (written[1], "by definition")] if is_defined[1] else [(written[1], way)]
        links = tuple(("==", form, (why,)) for form, why in forms)
        return Chain(written[0], links, depth) if written[0] != written[1] else None

    def _evident(self, claim: Call, goal: Goal, depth: int, is_inner: bool, is_bare: bool) -> Told:
        region, stated = goal.region, Call(claim.head, tuple(map(self._phrasing.written, claim.args)))
        if not claim.free:
            return Line(_by_values(stated, claim, region), depth)
        gap = self._signed(claim, region)
        if gap == ZERO:
            return Line(("Both sides equal ", self._common(claim, region), "."), depth)
        first = self._phrasing.written(gap_of(stated))
        if not is_bare and (is_reordered(gap, first) or (length(gap) >= length(first) and not _why(gap))):
            return Line(("So ", stated, "."), depth)
        if is_inner:
            sign = gap if isinstance(gap, Number) else against_zero(gap, claim)
            return Line((DIFFERENCE if is_bare else f"So {DIFFERENCE.lower()}", sign, "."), depth)
        return self._chain(first, gap, claim, _why(gap) if is_bare else ("by the above",), depth)

    def _chain(self, first: Node, form: Node, relation: Call, why: tuple[Part, ...], depth: int) -> Told:
        head = against_zero(form, relation).head
        if isinstance(form, Number) and form != ZERO:
            return Line(("We have ", Equal((first, form), ">" if head[0] == ">" else head), "."), depth)
        if is_reordered(first, form):
            return Line((Call(head, (first, ZERO)), *((", ", *why) if why else (", by the conditions",)), "."), depth)
        return Chain(first, (("==", form, ()), *(() if form == ZERO else [(head, ZERO, why)])), depth)

    def _reason(self, part: Call, region: Region, shown: Sequence[Node]) -> tuple[Part, ...]:
        if any(_is_alike(part, fact) and ratio(gap_of(part), gap_of(fact), region) for fact in shown):
            return ("shown above",)
        gap = self._signed(part, region)
        if gap == ZERO:
            return ("the sides are equal" if part.head != "==" else "by algebra",)
        if part.free and is_reordered(gap, cleaned(gap_of(part))):
            return ("by what is known",)
        if part.head == "==" and shown:
            return ("by the above",)
        if not part.free:
            return "the difference is ", evaluated(region, gap_of(part))
        return "the difference is ", gap if isinstance(gap, Number) else against_zero(gap, part)

    def _signed(self, relation: Call, region: Region) -> Node:
        gap = resolve(gap_of(relation), region)
        with suppress(*UNCLEAR):
            gap = resolve(substitute(gap, pinned(gap, region)), region)
        with suppress(*UNCLEAR):
            if region.is_zero(gap):
                return ZERO
        return self._phrasing.signed(gap, region)

    def _common(self, relation: Call, region: Region) -> Node:
        return self._phrasing.neat(min((simplest(side, region) for side in relation.args), key=length), region)

    def _contradiction(self, region: Region) -> tuple[Part, ...]:
        """With the two conditions that clash, if two are enough."""
        if any(Region((fact,)).is_empty for fact in region.facts):
            return ("So this case does not arise.",)
        for later, fact in reversed(list(enumerate(region.facts))):
            for other in region.facts[:later]:
                if Region((other, fact), region.integers).is_empty:
                    both = (self._phrasing.neat(each, Region()) for each in (fact, other))
                    return "But ", *joined(both, " and "), " cannot both hold, so this case does not arise."
        return ("These conditions cannot all hold, so this case does not arise.",)


def _by_ranges(fact: Node, gap: Node, region: Region) -> tuple[Part, ...]:
    """A premise that no line has shown. Left bare, it would seem to assume what a later line derives."""
    relation = relations(fact)[0]
    if all(sign > 0 for _, sign in summands(gap)) or not all(map(variables, relation.args)):
        return (fact,)
    with suppress(*UNCLEAR):
        larger, smaller = (region.enclose(resolve(side, region)) for side in larger_first(relation))
        if isinstance(larger.low, Fraction) and isinstance(smaller.high, Fraction):
            for scale in (1, 2, 10, 100, 1000):
                between = Fraction(floor(larger.low * scale), scale)
                if smaller.high < between or (smaller.high == between and not is_strict(relation)):
                    (high, low), middle = larger_first(relation), Number(between)
                    links = Call(">=", (high, middle)), Call(">" if is_strict(relation) else ">=", (middle, low))
                    return Call("and", links), " in this range"
    return fact, " (directly from the conditions in force)"


def is_reordered(tree: Node, other: Node) -> bool:
    terms = [sorted((to_text(term), sign) for term, sign in summands(each)) for each in (tree, other)]
    return terms[0] == terms[1]


def _functions(tree: Node) -> set[str]:
    return {part.head for part in walk(tree) if isinstance(part, Call) and part.head.isidentifier()} - {"sqrt"}


def _share_a_side(relation: Call, fact: Node, region: Region) -> bool:
    with suppress(*UNCLEAR):
        pairs = (
            (own, other) for own in relations(balanced(tidied(relation)))[0].args for other in relations(fact)[0].args
        )
        return any(region.is_zero(resolve(difference(*pair), region)) for pair in pairs)
    return True


def sum_of_products(form: Node) -> Node:
    """As a `rewrite` gives it, with what cancels cancelled."""
    terms = [(min(tidied(term), flat_product(term), key=length), sign) for term, sign in summands(form)]
    kept = [term if sign > 0 else call("-", term) for term, sign in terms if term != ZERO]
    return with_squares_gathered(call("+", *kept)) if kept else ZERO


def has_branches(tree: Node) -> bool:
    return any(isinstance(part, Call) and part.head in _BRANCHES for part in walk(tree))


def with_branches_taken(tree: Node, region: Region) -> Node:
    """As it is written, but for each absolute value, extreme or condition that the region settles."""
    if not isinstance(tree, Call) or tree.head in BINDERS:
        return tree
    tree = Call(tree.head, tuple(with_branches_taken(part, region) for part in tree.args))
    with suppress(*UNCLEAR):
        match tree:
            case Call("abs", (inside,)) if not {-1, 1} <= (signs := region.signs(resolve(inside, region))):
                return call("-", inside) if -1 in signs else inside
            case Call("min" | "max", _):
                return next((p for p in tree.args if region.is_zero(resolve(difference(p, tree), region))), tree)
            case Call("if", (condition, taken, other)):
                return taken if decide(condition, region) else other
    return tree


def _is_alike(relation: Call, fact: Node) -> bool:
    heads = [relation.head, *(other.head for other in relations(fact))]
    return len(heads) == 2 and (heads[0] == heads[1] or not {"==", "!="} & set(heads))


def _only_has_a_value(claim: Node) -> bool:
    products = (part.args[0] for part in relations(claim))
    return all(isinstance(product, Call) and product.head == "*" and product.args[0] == ZERO for product in products)


def _why(form: Node) -> tuple[Part, ...]:
    terms = [term for term, _ in summands(form)]
    if isinstance(form, Number):
        return ()
    if all(map(_is_square, terms)):
        return ("a sum of squares" if terms[1:] else "a square",)
    if terms[1:]:
        return ("term by term",) if all(sign > 0 for _, sign in summands(form)) else ()
    return ("factor by factor",) if isinstance(form, Call) and form.head in ("*", "/") else ()


def _is_square(tree: Node) -> bool:
    match tree:
        case Call("**", (_, Number(value))):
            return value % 2 == 0
        case Call("*" | "/", factors):
            return all(isinstance(factor, Number) or _is_square(factor) for factor in factors)
    return False


def _by_values(written: Call, expanded: Call, region: Region) -> tuple[Part, ...]:
    """For a relation between constants."""
    values: list[Equal] = [
        evaluated(region, side, shown, side)
        for side, shown in zip(expanded.args, written.args, strict=True)
        if not isinstance(side, Number)
    ]
    if written.head == "==" and len(values) == 1:
        return values[0], "."
    gap = difference(*expanded.args)
    size, apart = (abs(region.enclose(resolve(tree, region), 512)) for tree in (expanded.args[0], gap))
    if apart.low > 0 and apart.high * CLOSE < size.low:  # as decimals, the sides would look alike
        values = [evaluated(region, gap, difference(*written.args))]
    pieces = joined(values, " and ")
    return (written, ", since ", *pieces, ".") if pieces else (written, ".")
