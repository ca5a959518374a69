"""Claims with the factorial of a variable, which has no derivative: from one integer to the next it cancels."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

from ....checker.interface.algebra import Monomial, Terms, scaled, sum_tree
from ....checker.interface.proofs import Induction, Proof, positive
from ....language.binding import replaced, substitute
from ....language.printing import to_text
from ....language.tree import ONE, Call, Node, Symbol, call, difference, is_whole, number, variables, walk
from ....numeric.gaps import is_strict
from ....numeric.simplify import bounds_on, tidy
from ..drafts import Draft, Stuck, attempt
from ..properties import calls, shifted_factorials
from .algebraic import gap_of, increasing, irreducible_terms, written_sides

FIRST_FEW = 7


def by_induction(draft: Draft, claim: Call) -> Iterator[Proof]:
    names = sorted(under_factorials(claim) & draft.region.integers)
    for power in calls(claim, "**") if names else ():
        if variables(power.args[1]) and {-1, 1} <= draft.region.signs(power.args[0]):
            yield draft.by_sign(power.args[0])
    for name in names:
        for first, upward in _starts(draft, name):
            yield from draft.guessing(_climbed, draft, claim, name, first, upward, scale=4)
            yield from draft.guessing(_climbed_in_logarithms, draft, claim, name, first, upward, scale=6)
    for name in names if len(claim.free) == 1 else ():
        if (last := _last_fall(draft, claim, name)) is not None:
            yield from draft.guessing(draft.by_cases, Call("<=", (Symbol(name), number(last))), scale=8)
    ratio = call("/", *written_sides(claim))
    for name, other in permutations(names, 2):  # a binomial turns in the middle of its row
        middle = call("*", number(2), Symbol(other))
        past = difference(Symbol(name), middle)
        change = difference(substitute(ratio, {name: call("+", Symbol(name), ONE)}), ratio)
        if {-1, 1} <= draft.seen_signs(past) and draft.seen_signs(call("*", past, change)) - {0} == {1}:
            yield from draft.guessing(draft.by_cases, Call(">=", (Symbol(name), middle)), scale=20)


def _last_fall(draft: Draft, claim: Call, name: str) -> Fraction | None:
    """The last of the first few integers from which the ratio of the sides falls, if it seems to grow after those."""
    low, ratio = draft.region.enclose(Symbol(name)).low, call("/", *written_sides(claim))
    if not isinstance(low, Fraction):
        return None
    places = [low + k for k in (*range(FIRST_FEW), 40, 300)]
    steps = (difference(*(substitute(ratio, {name: number(n + k)}) for k in (1, 0))) for n in places)
    falls = [n for n, step in zip(places, steps, strict=True) if draft.seen_signs(step) not in ({1}, {0}, {0, 1})]
    return falls[-1] if falls and falls[-1] < low + FIRST_FEW else None


def under_factorials(tree: Node) -> set[str]:
    return {name for part in walk(tree) if isinstance(part, Call) and part.head == "factorial" for name in part.free}


def _starts(draft: Draft, name: str) -> list[tuple[Node, bool]]:
    """Each end of the variable's range that is an integer, and whether the range lies above it."""
    low = draft.region.enclose(Symbol(name)).low
    found = [(b.args[1], b.head[0] == ">") for b in reversed(bounds_on(name, draft.region)) if variables(b.args[1])]
    found += [(number(low), True)] if isinstance(low, Fraction) else []
    return [start for start in dict.fromkeys(found) if is_whole(start[0], draft.region.integers)]


def balanced_sides(draft: Draft, claim: Call) -> tuple[Draft, tuple[Node, Node]]:
    """The claim as one between two positive amounts, each with its own factorials, and a draft that shows so."""
    larger, smaller = written_sides(claim)
    with attempt():
        groups: dict[Monomial, Terms] = {}
        for powers, coefficient in irreducible_terms(draft, claim).items():
            groups.setdefault(tuple(p for p in powers if _has_factorial(p[0])), {})[powers] = coefficient
        if len(groups) == 2:
            above, below = sorted(groups.values(), key=lambda terms: 1 not in draft.seen_signs(sum_tree(terms)))
            larger, smaller = sum_tree(above), sum_tree(scaled(below, -1))
    return draft.having(positive(larger, strict=True)).having(positive(smaller, strict=True)), (larger, smaller)


def _has_factorial(tree: Node) -> bool:
    return any(isinstance(part, Call) and part.head in ("factorial", "loggamma") for part in walk(tree))


def _climbed_in_logarithms(draft: Draft, claim: Call, name: str, first: Node, upward: bool) -> Proof:
    if any(isinstance(part, Call) and part.head == "log" and under_factorials(part) for part in walk(claim)):
        raise Stuck
    _require_rising(draft, call("/", *written_sides(claim)), name, upward, if_positive=written_sides(claim))
    draft, sides = balanced_sides(draft, claim)
    image = Call(">" if is_strict(claim) else ">=", tuple(call("log", side) for side in sides))
    draft = draft.including(image, _climbed(draft.aiming_at(image), draft.relation(image), name, first, upward))
    return increasing(draft, claim, sides, "log")


def _far(draft: Draft, name: str, upward: bool) -> tuple[Call, ...]:
    return tuple(draft.relation(bound) for bound in bounds_on(name, draft.region) if bound.head[0] == "><"[upward])


def _require_rising(draft: Draft, tree: Node, name: str, upward: bool, if_positive: tuple[Node, ...] = ()) -> None:
    move = {name: call("+", Symbol(name), number(1 if upward else -1))}
    reached = draft.probes.meeting(Call(b.head, (move[name], b.args[1])) for b in _far(draft, name, upward))
    changes = draft.probes.signs(difference(substitute(tree, move), tree))
    if any(changes[index] == -1 for index in reached) and all(draft.seen_signs(side) == {1} for side in if_positive):
        raise Stuck


def _climbed(draft: Draft, claim: Call, name: str, first: Node, upward: bool) -> Proof:
    gap = draft.as_read(gap_of(claim))
    far = _far(draft, name, upward)
    _require_rising(draft, gap, name, upward)
    premises = Induction(gap, is_strict(claim), name, draft.as_read(first), upward, far).premises(draft.region)
    rise = Draft(draft.prover, premises["rise"], max(draft.depth, len(variables(gap)) - 1))
    for part in calls(rise.goal.claim, "factorial"):
        rise = rise.having(positive(part.args[0], strict=False))
    shifted = rise.goal.claim
    while shift := next(shifted_factorials(rise, shifted), None):
        shifted = replaced(shifted, *shift[1:])
    simple = tidy(gap_of(rise.relation(shifted)), rise.region)
    if under_factorials(simple):
        raise Stuck
    steps = rise.having(positive(simple, strict=False)).continued()
    start = draft.prover.close(premises["start"], draft.depth)
    fields = ({} if upward else {"upward": False}) | ({"far": list(map(to_text, far))} if far else {})
    fact = positive(gap, is_strict(claim))
    return draft.adding(
        "induction", fact, variable=name, at=to_text(first), **fields, start=start, rise=steps
    ).finished()
