"""Facts that the sums of a statement obey whatever it claims: linear identities, Cauchy-Schwarz, and chords."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, permutations

from ...checker.interface.proofs import Step, resolve
from ...checker.outcomes import Undecided
from ...derived.vectors.termwise import Termwise
from ...language.heads import MAXIMUM, MINIMUM
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, number
from .multipliers import Weights, coefficients, sum_step, tidied

Row = dict[Node | str, Node]  # a coefficient for each product of columns, and a weight for each sum by its name


def general_facts(state: Termwise) -> Iterator[Step]:
    span = _Span(state)
    for weights in span.identities:
        yield _summed(state, "==", weights)
    yield from _cauchy_schwarz(state)
    yield from _chords(state, span)


def _cauchy_schwarz(state: Termwise) -> Iterator[Step]:
    sums = {}
    for name, (term, total) in state.sums.items():
        with suppress(Undecided):
            sums[name] = resolve(term, state.region), total
    for a, b in combinations(sums, 2):
        for c in (name for name in sums if name not in (a, b)):
            if state.region.is_zero(difference(call("*", sums[a][0], sums[b][0]), call("**", sums[c][0], number(2)))):
                fact = Call(">=", (call("*", sums[a][1], sums[b][1]), call("**", sums[c][1], number(2))))
                yield sum_step(fact, {(a, b): ONE, (c, c): number(-1)})


def _chords(state: Termwise, span: "_Span") -> Iterator[Step]:
    """Between its extremes m and M, a term t has (M - t)*(t - m) >= 0."""
    for low, high in permutations(state.known, 2):
        if (low.kind, high.kind, low.term) == (MINIMUM, MAXIMUM, high.term):
            room = call("*", difference(Symbol(high.name), high.term), difference(low.term, Symbol(low.name)))
            for carrier in (*state.columns.simplices, "1"):
                if weights := span.weights_of(call("*", state.sums[carrier][0], room)):
                    yield _summed(state, ">=", weights)


def _summed(state: Termwise, head: str, weights: Weights) -> Step:
    total = call("+", *(call("*", weight, state.sums[name][1]) for name, weight in weights.items()))
    return sum_step(Call(head, (tidied(total, state), ZERO)), {(name,): weight for name, weight in weights.items()})


class _Span:
    """Gaussian elimination on the terms of the sums. `identities` are the weights with which the terms cancel."""

    def __init__(self, state: Termwise) -> None:
        self._state = state
        self._pivots: dict[Node, Row] = {}
        self.identities: list[Weights] = []
        for name, (term, _) in state.sums.items():
            row = self._reduced(term, {name: ONE})
            products = [key for key in row if not isinstance(key, str)]
            if not products:
                self.identities.append({str(key): weight for key, weight in row.items()})
            elif pivot := next((key for key in products if 0 not in state.region.signs(row[key])), None):
                self._pivots[pivot] = row

    def weights_of(self, term: Node) -> Weights | None:
        row = self._reduced(call("-", term), {})
        weights = {key: weight for key, weight in row.items() if isinstance(key, str)}
        return weights if len(weights) == len(row) else None

    def _reduced(self, term: Node, weights: Weights) -> Row:
        row: Row = dict([*coefficients(self._state, term).items(), *weights.items()])
        for pivot, other in self._pivots.items():
            if pivot in row:
                ratio = call("/", row[pivot], other[pivot])
                for key, value in other.items():
                    row[key] = tidied(difference(row.get(key, ZERO), call("*", ratio, value)), self._state)
                row = {key: value for key, value in row.items() if value != ZERO}
        return row
