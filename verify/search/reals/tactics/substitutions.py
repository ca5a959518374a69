"""Changes of variable, and the symmetries that narrow a variable's range: a period, or an exchange of two."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, permutations

from ....checker.interface.algebra import Monomial, Terms, derivative, sum_tree
from ....checker.interface.proofs import Period, Proof, Region, change_premises, positive
from ....language.binding import replaced, substitute
from ....language.printing import to_text
from ....language.tree import PI, ZERO, Call, Node, Symbol, call, difference, number, variables, walk
from ....numeric.gaps import is_strict
from ....numeric.simplify import bounds_on, length, roots, tidy
from ...hints import Substitution
from ..drafts import Draft, Stuck, attempt
from .algebraic import gap_of, irreducible_terms, is_exponential, with_single_angles
from .monotonicity import smooth, variables_to_move

MAX_CHANGES = 2  # in force at a time
_TRIAL_FACTOR = number(3)


def by_fewer_variables(draft: Draft, claim: Call) -> Iterator[Proof]:
    """If the gap only scales when two variables scale or shift together, one of them drops out."""
    gap = smooth(draft, gap_of(claim))
    names = variables_to_move(draft, gap)
    for name, other in permutations(names if len(names) < 5 else (), 2):
        for meaning, moved in _pairings(draft, Symbol(name), Symbol(other)):
            once = substitute(gap, moved)
            defect = difference(call("*", once, once), call("*", gap, substitute(once, moved)))
            if draft.seen_signs(defect) == {0} and draft.seen_signs(gap) != {0}:
                yield changed(draft, name, meaning)
    for name in names:
        for part in _carriers(gap, name):
            rest = replaced(gap, part, ZERO)
            if len(variables(rest)) + 1 < len(variables(gap)):
                yield changed(draft, name, part)


def by_substitution(draft: Draft, hint: Substitution) -> Iterator[Proof]:
    if hint.variable == hint.new:
        for name in reversed(list(draft.prover.statement.domains)):
            if name in variables(hint.value):
                with attempt():
                    yield changed(draft, name, hint.value, hint.new)
        return
    value = substitute(hint.value, draft.region.values)
    with attempt():
        # The new variable has no bounds yet, and the value may need some to be defined.
        wider = draft.within(draft.region.assuming(positive(Symbol(hint.new), strict=True)))
        for meaning in roots(difference(wider.as_read(value), Symbol(hint.variable)), hint.new, wider.region):
            with attempt():
                yield changed(draft, hint.variable, meaning, hint.new, value)


def by_angle(draft: Draft, claim: Call) -> Iterator[Proof]:
    """Such as the 1/x of sin(1/x), whose derivatives only grow longer."""
    angles = {part.args[0] for part in walk(claim) if isinstance(part, Call) and part.head in ("sin", "cos")}
    if len(angles) == len(claim.free) == 1:
        [angle], [name] = angles, claim.free
        if _is_algebraic(angle) and variables(tidy(derivative(tidy(angle, draft.region), name), draft.region)):
            yield from draft.guessing(changed, draft, name, angle, scale=4)


def by_separating(draft: Draft, claim: Call) -> Iterator[Proof]:
    """If only a difference stands outside the exponentials, a change to it leaves the other variable inside them."""
    terms = irreducible_terms(draft, claim)
    names = variables_to_move(draft, sum_tree(terms))
    coefficients: dict[Monomial, Terms] = {}
    for powers, coefficient in terms.items():
        inside = tuple(power for power in powers if is_exponential(power[0]))
        coefficients.setdefault(inside, {})[tuple(power for power in powers if power not in inside)] = coefficient
    trees = [tree for tree in map(sum_tree, coefficients.values()) if variables(tree)]
    for name, other in permutations(names if len(names) == 2 and len(coefficients) > 1 and trees else (), 2):
        meaning, moved = next(_pairings(draft, Symbol(name), Symbol(other)))
        is_kept = all(draft.seen_signs(difference(substitute(tree, moved), tree)) == {0} for tree in trees)
        if is_kept and -1 not in draft.seen_signs(meaning):
            yield from draft.guessing(changed, replace(draft, depth=max(draft.depth - 1, 0)), name, meaning, scale=5)


def _is_algebraic(tree: Node) -> bool:
    return all(part.head in (*"+-*/", "**") for part in walk(tree) if isinstance(part, Call))


def _pairings(draft: Draft, x: Symbol, y: Symbol) -> Iterator[tuple[Node, dict[str, Node]]]:
    """A new variable, and a move of the two old ones that keeps it."""
    step, is_positive = _TRIAL_FACTOR, draft.region.signs(y) == {1}
    yield difference(x, y), {x.name: call("+", x, step), y.name: call("+", y, step)}
    if is_positive:
        yield call("/", x, y), {x.name: call("*", x, step), y.name: call("*", y, step)}
        yield call("*", x, y), {x.name: call("*", x, step), y.name: call("/", y, step)}
    yield call("+", x, y), {x.name: call("+", x, step), y.name: difference(y, step)}


def _carriers(gap: Node, name: str) -> list[Call]:
    """Parts that hold every use of the variable, and another variable too."""
    parts = (p for p in dict.fromkeys(walk(gap)) if isinstance(p, Call) and p != gap and name in p.free != {name})
    return [part for part in parts if name not in variables(replaced(gap, part, ZERO))][:2]


def is_in_use(name: str, region: Region) -> bool:
    return name in region.values or any(name in variables(tree) for tree in (*region.facts, *region.values.values()))


def changed(draft: Draft, name: str, meaning: Node, new: str | None = None, value: Node | None = None) -> Proof:
    """Go on with a new variable, equal to `meaning`, in place of the named one, whose `value` is solved for."""
    region = draft.region
    unused = [spare for spare in draft.prover.spare_names if not is_in_use(spare, region)]
    if name in region.integers or (new is None and len(unused) + MAX_CHANGES <= len(draft.prover.spare_names)):
        raise Stuck
    new, meaning = new or unused[0], draft.as_read(meaning)
    known = _bounds(draft, name, Symbol(new), meaning)
    wider = draft.within(region.forgetting(name).assuming(*known))
    for candidate in [value] if value else roots(difference(meaning, Symbol(new)), name, wider.region):
        if draft.seen_signs(difference(substitute(candidate, {new: meaning}), Symbol(name))) == {0}:
            premises = draft.closing(change_premises(draft.goal, name, wider.as_read(candidate), new, meaning, known))
            fields = {
                "new": new,
                "is": to_text(meaning),
                "value": to_text(candidate),
                "known": list(map(to_text, known)),
            }
            return [*draft.steps, {"rule": "change", "variable": name, **fields, **premises}]
    raise Stuck


def _bounds(draft: Draft, name: str, new: Symbol, meaning: Node) -> list[Call]:
    """What seems to bound the new variable: its values at the old one's ends, and simple numbers."""
    ends = [substitute(meaning, {name: bound.args[1]}) for bound in bounds_on(name, draft.region)]
    free, found = draft.within(draft.region.forgetting(name)), {}
    for end in (*ends, ZERO, number(1), number(-1)):
        with attempt():
            end = free.as_read(tidy(free.as_read(end), free.region))
            signs = draft.region.signs(difference(meaning, end))
            if len(signs) == 3 and end in ends:
                signs = frozenset(draft.seen_signs(difference(meaning, end)) | {0})
            if not {-1, 1} <= signs and length(end) < 40:
                found[end] = Call(("<" if -1 in signs else ">") + "=" * (0 in signs), (new, end))
    return list(found.values())


_PERIODS = (PI, call("*", number(2), PI), number(2), call("*", number(4), PI), call("*", number(12), PI))
_SHORT_RANGE = 40


def by_period(draft: Draft, claim: Call) -> Iterator[Proof]:
    sinusoids = [part for part in walk(claim) if isinstance(part, Call) and part.head in ("sin", "cos")]
    for name in sorted(frozenset[str]().union(*(sinusoid.free for sinusoid in sinusoids))):
        gap = smooth(draft, gap_of(claim))
        is_long = abs(draft.region.enclose(Symbol(name))).high > _SHORT_RANGE
        moves = ((period, substitute(gap, {name: call("+", Symbol(name), period)})) for period in _PERIODS)
        if period := next((period for period, moved in moves if _is_same(draft, moved, gap)), None):
            with attempt():
                expansions = with_single_angles(draft, claim, gap)
                yield from draft.guessing(_first, expansions, scale=3) if len(claim.free) > 1 else expansions
            if is_long and name not in draft.region.integers:
                fact = positive(draft.as_read(gap), is_strict(claim))
                turn = Period(fact.args[0], is_strict(claim), name, period)
                premises = draft.closing(turn.premises(draft.region))
                yield draft.adding("periodic", fact, variable=name, period=to_text(period), **premises).finished()


def _first(proofs: Iterator[Proof]) -> Proof:
    for proof in proofs:
        return proof
    raise Stuck


def by_ordering(draft: Draft, claim: Call) -> Iterator[Proof]:
    """Once three variables that play the same part are in order, their differences have signs."""
    gap = gap_of(claim)
    pairs = list(combinations(map(Symbol, variables_to_move(draft, gap)), 2))
    alike = [(x, y) for x, y in pairs if _is_same(draft, substitute(gap, {x.name: y, y.name: x}), gap)]

    def ordered(case: Draft) -> Proof:
        for pair in alike:
            if {-1, 1} <= case.seen_signs(difference(*pair)):
                return case.by_cases(Call(">=", pair), ordered)
        return case.continued()

    is_open = any({-1, 1} <= draft.seen_signs(difference(*pair)) for pair in alike)
    if is_open and len(alike) == len(variables(gap)) == 3:
        yield from draft.guessing(ordered, draft.deeper(), scale=4)


def _is_same(draft: Draft, moved: Node, gap: Node) -> bool:
    return draft.seen_signs(difference(moved, gap)) == {0}
