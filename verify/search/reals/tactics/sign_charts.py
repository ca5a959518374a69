"""Keeping to one variable whose higher derivatives are simple: a sign chart, with the other variables as parameters.

Each interval of the chart is monotone or concave, so no move is a guess, however many derivatives it takes.
"""

from collections.abc import Iterator
from dataclasses import replace

from ....checker.interface.algebra import Terms, derivative, expanded, factored
from ....checker.interface.proofs import Goal, Proof, Region, resolve
from ....language.binding import substitute
from ....language.statement import Statement
from ....language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, number, variables
from ....numeric.probes import Probes
from ....numeric.simplify import bounds_on, by_powers, roots, tidy
from ..drafts import Draft, Stuck, SubgoalProver, attempt
from ..properties import calls
from .algebraic import gap_of
from .monotonicity import anchored, concave, landmarks, smooth, tightest, variables_to_move

MAX_ORDER = 3  # of the derivative that must be simple


def by_sweep(draft: Draft, claim: Call) -> Iterator[Proof]:
    gap = smooth(draft, gap_of(claim))
    names = variables_to_move(draft, gap)
    for name in names[:2] if draft.depth in (1, 2) and len(names) > 1 else ():
        slopes = [gap]
        if _has_weighted_logarithm(gap, name, draft.region):
            continue
        while len(slopes) <= MAX_ORDER and not _is_simple(slopes[-1], name, draft.region):
            slopes.append(tidy(derivative(slopes[-1], name), draft.region))
        if len(slopes) > 2 and _is_simple(slopes[-1], name, draft.region):
            yield from draft.guessing(_swept, draft, claim, name, slopes, scale=8)


def _has_weighted_logarithm(tree: Node, name: str, region: Region) -> bool:
    """Dividing by the weight, as the anchor tactic does, is quicker than differentiating it away."""
    for powers in by_powers(expanded(tree, region.signs)[0], name):
        has_logarithm = any(isinstance(base, Call) and base.head == "log" for base, _ in powers)
        if has_logarithm and sum(exponent for _, exponent in powers) > 1:
            return True
    return False


def _is_simple(tree: Node, name: str, region: Region) -> bool:
    """Whether each factor holds the variable only algebraically, or only in exponentials, or compares two powers."""
    for terms, _ in factored(tree, region.signs).factors:
        bases = {base for powers in terms for base, _ in powers if name in variables(base)}
        kinds = {base.head if isinstance(base, Call) else "+" for base in bases}
        if not (kinds <= {"+", "-"} or kinds == {"exp"} or _compares_powers(terms, name)):
            return False
    return True


def _compares_powers(terms: Terms, name: str) -> bool:
    """Such as (1 + x)**p against (1 - x)**p, each times a polynomial, which logarithms settle."""
    groups = {tuple(base for base, _ in powers if isinstance(base, Call) and name in base.free) for powers in terms}
    atoms = [base for group in groups for base in group]
    return len(groups) == len(atoms) == 2 and all(groups) and all(a.head == "exp" and calls(a, "log") for a in atoms)


def _swept(draft: Draft, claim: Call, name: str, slopes: list[Node]) -> Proof:
    """Where a function has a centre of symmetry, the mirror image of one landmark is often another."""
    places = landmarks(draft, slopes[0], name)
    centres = roots(tidy(derivative(slopes[-1], name), draft.region), name, draft.region)
    places += [*centres, *(tidy(call("*", number(2), centre), draft.region) for centre in centres)]
    sweep = _Sweep(draft, name, list(dict.fromkeys(places)))
    return sweep.moved(replace(draft, prover=sweep, depth=MAX_ORDER + 1), claim)


class _Sweep:
    """A prover for the goals that hold the variable. Its `depth` is how many more derivatives it may take."""

    def __init__(self, draft: Draft, name: str, places: list[Node]) -> None:
        self._outer, self._name, self._places = draft, name, places
        self.statement, self.anchors = draft.prover.statement, draft.prover.anchors
        self.spare_names = draft.prover.spare_names

    def probes(self, region: Region) -> Probes:
        return self._outer.prover.probes(region)

    def read(self, text: str, sort: str) -> Node:
        return self._outer.prover.read(text, sort)

    def about(self, lemma: Statement) -> SubgoalProver:
        return self._outer.prover.about(lemma)

    def close(self, goal: Goal, depth: int) -> Proof:
        outer, claim = Draft(self._outer.prover, goal, 0), goal.claim
        is_inequality = isinstance(claim, Call) and claim.head[0] in "<>" and not goal.guards
        if not (is_inequality and self._name in variables(claim) and outer.probes.size):
            return outer.prover.close(goal, self._outer.depth - 1)
        with attempt():
            return outer.finished()
        for fact in self._outer.region.facts:  # those that the claim needed to be defined have been forgotten
            with attempt():
                resolve(claim, outer.region)
                break
            if self._name in fact.free and fact.args[0] != Symbol(self._name) and outer.is_plausible(fact):
                with attempt():
                    outer = outer.having(fact)
        with attempt():
            if _is_simple(gap_of(outer.relation(claim)), self._name, outer.region):
                for proof in outer.guessing(outer.continued, scale=1.5):
                    return proof
        with attempt():
            return self.moved(replace(outer, prover=self, depth=depth), outer.relation(claim))
        return outer.continued()

    def moved(self, draft: Draft, claim: Call) -> Proof:
        name, gap = self._name, smooth(draft, gap_of(claim))
        slope, bounds = derivative(gap, name), bounds_on(name, draft.region)[::-1]
        lows, highs = ([bound.args[1] for bound in bounds if bound.head[0] == side] for side in "><")
        rises = draft.seen_signs(slope)
        if ends := (lows if -1 not in rises else highs if 1 not in rises else []):
            return anchored(draft.deeper(), claim, ONE, name, tightest(draft, ends, -1 if -1 in rises else 1))
        if lows and highs and 1 not in draft.seen_signs(derivative(slope, name)):
            return concave(draft.deeper(), claim, name, tightest(draft, lows, 1), tightest(draft, highs, -1))
        for place in (*self._places, ZERO):
            is_inside = {-1, 1} <= draft.seen_signs(difference(Symbol(name), place))
            if is_inside and draft.seen_signs(substitute(slope, {name: place})) == {0}:
                return draft.by_cases(Call(">=", (Symbol(name), place)))
        raise Stuck
