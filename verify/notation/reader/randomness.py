"""Random variables, which a paper names alone, as the draws from one distribution."""

from collections.abc import Iterable, Iterator, Mapping

from ...language.binding import substitute
from ...language.heads import APPLY, MEAN, NEGATION
from ...language.tree import ZERO, Call, Node, Symbol, negation, variables, walk
from .heads import CHANCE, EXPECTATION, PROBABILITY

_OVER = {EXPECTATION: MEAN, PROBABILITY: CHANCE}
_OUTCOME, _OUTCOMES = Symbol("outcome"), "Outcomes"


def averages(tree: Node) -> Iterator[Call]:
    return (part for part in walk(tree) if isinstance(part, Call) and part.head in _OVER)


def outside_averages(tree: Node) -> frozenset[str]:
    if not isinstance(tree, Call):
        return variables(tree)
    return frozenset() if tree.head in _OVER else tree.free & frozenset().union(*map(outside_averages, tree.args))


def only_averaged(trees: Iterable[Node]) -> set[str]:
    """The names that stand in an expectation or a probability, and nowhere else."""
    trees = list(trees)
    return set().union(*map(variables, trees)).difference(*map(outside_averages, trees), ("pi", "E", "oo"))


def negated(formula: Node) -> Node:
    return negation(formula) if isinstance(formula, Call) and formula.head in NEGATION else Call("not", (formula,))


def almost_surely(formula: Node) -> Node:
    return Call("==", (Call(PROBABILITY, (negated(formula),)), ZERO))


class Law:
    """The joint distribution of some random variables, each given with its domain."""

    def __init__(self, random: Mapping[str, str]) -> None:
        self._random = dict(sorted(random.items()))
        self._is_direct = len(random) <= 2  # a distribution is on values or on pairs; more need a set of outcomes
        self.name = "_".join(("D", *(name.rstrip("_") for name in self._random))) if self._is_direct else "D_outcomes"

    @property
    def domains(self) -> dict[str, str]:
        if self._is_direct:
            return {self.name: f"distribution({', '.join(self._random.values())})"} if self._random else {}
        functions = {_drawn(name): f"function({_OUTCOMES}, {domain})" for name, domain in self._random.items()}
        return {_OUTCOMES: "set", self.name: f"distribution({_OUTCOMES})", **functions}

    def bound(self, tree: Node) -> Node:
        """With each expectation and probability over this distribution."""
        if not isinstance(tree, Call):
            return tree
        args = tuple(map(self.bound, tree.args))
        if tree.head not in _OVER:
            return Call(tree.head, args)
        if self._is_direct:
            return Call(_OVER[tree.head], (args[0], Symbol(self.name), *map(Symbol, self._random)))
        values = {name: Call(APPLY, (Symbol(_drawn(name)), _OUTCOME)) for name in self._random}
        return Call(_OVER[tree.head], (substitute(args[0], values), Symbol(self.name), _OUTCOME))


def _drawn(name: str) -> str:
    return f"{name.rstrip('_')}_at"
