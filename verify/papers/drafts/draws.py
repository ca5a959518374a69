"""Independent random variables with one distribution, as the draws of `iid`."""

from collections.abc import Iterator

from ...language.binding import replaced
from ...language.heads import MEAN
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, is_binder, variables, walk
from ...notation.reader.heads import ALL, CHANCE, EXPECTATION, IID, PROBABILITY
from ...notation.reader.indices import shifted, with_entries_from_zero
from .conditions import ANY_INDEX
from .laws import Coins
from .premises import entries


class Draws:
    """In place of a `Law`. The sequence has its entries from `first` to `last`, each in `domain`."""

    def __init__(self, name: str, domain: str, first: int, last: Node, coins: Coins | None) -> None:
        self._sequence, self._first, self._coins = Symbol(name), first, coins
        self._law, self._draw = Symbol(f"D_{name.rstrip('_')}"), Symbol(f"{name.rstrip('_')}_drawn")
        self._all = Call(IID, (self._law, shifted(last, 1 - first)))
        values = domain if coins is None else "integers [0, 1]" if coins.low == ZERO else "integers [-1, 1]"
        self.domains = {self._law.name: f"distribution({values})"}

    @property
    def conditions(self) -> Iterator[Node]:
        """What makes it the distribution of a coin."""
        if coins := self._coins:
            mean = coins.chance if coins.low == ZERO else difference(call("+", coins.chance, coins.chance), ONE)
            yield Call("==", (Call(MEAN, (self._draw, self._law, self._draw)), mean))
            never = Call(CHANCE, (Call("==", (self._draw, ZERO)), self._law, self._draw))
            yield from [Call("==", (never, ZERO))] * (coins.low != ZERO)

    def bound(self, tree: Node) -> Node:
        """With each expectation and probability over the draws, or over the distribution if it reads just one."""
        if not isinstance(tree, Call):
            return tree
        args = tuple(map(self.bound, tree.args))
        if tree.head == ALL and args[2] == ANY_INDEX and ANY_INDEX.name not in variables(args[0]):
            return args[0]
        if tree.head not in (EXPECTATION, PROBABILITY):
            return Call(tree.head, args)
        head, term = MEAN if tree.head == EXPECTATION else CHANCE, args[0]
        read = {entry for entry in entries(term) if entry.args[0] == self._sequence}
        loops = (part for part in walk(term) if isinstance(part, Call) and is_binder(part))
        if len(read) == 1 and all(loop.args[1] == self._law for loop in loops):
            return Call(head, (replaced(term, read.pop(), self._draw), self._law, self._draw))
        return Call(
            head, (with_entries_from_zero(term, self._sequence) if self._first else term, self._all, self._sequence)
        )
