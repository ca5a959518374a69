"""Claims that look the same after a move: a shift by a period, or an exchange of two variables."""

from collections.abc import Iterator
from itertools import combinations

from ....checker.rules.calculus import Period
from ....checker.rules.reals import positive
from ....language.printing import to_text
from ....language.tree import PI, Call, Node, Symbol, call, difference, number, substitute, variables, walk
from ..drafts import Draft, Proof, attempt
from .algebraic import by_single_angles, gap_of, is_strict
from .monotonicity import smooth, variables_to_move

_PERIODS = (PI, call("*", number(2), PI), number(2), call("*", number(4), PI), call("*", number(12), PI))
_SHORT_RANGE = 40


def by_period(draft: Draft, claim: Call) -> Iterator[Proof]:
    waves = [part for part in walk(claim) if isinstance(part, Call) and part.head in ("sin", "cos")]
    for name in sorted(frozenset[str]().union(*(wave.free for wave in waves))):
        gap = smooth(draft, gap_of(claim))
        is_long = abs(draft.region.enclose(Symbol(name))).high > _SHORT_RANGE
        moves = ((period, substitute(gap, {name: call("+", Symbol(name), period)})) for period in _PERIODS)
        if period := next((period for period, moved in moves if _is_same(draft, moved, gap)), None):
            with attempt():
                yield from by_single_angles(draft, claim)
            if is_long and name not in draft.region.integers:
                fact = positive(draft.as_read(gap), is_strict(claim))
                turn = Period(fact.args[0], is_strict(claim), name, period)
                premises = draft.closing(turn.premises(draft.region))
                yield draft.adding("periodic", fact, variable=name, period=to_text(period), **premises).finished()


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
