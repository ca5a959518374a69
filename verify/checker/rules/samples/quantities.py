"""A statement about every sample, as a statement about real variables: one for each quantity that it measures."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

from ....language.binding import body_at, generator
from ....language.domains import Range, Samples
from ....language.errors import TooLarge
from ....language.functions import FUNCTIONS, is_over_functions
from ....language.heads import MAXIMUM, MEAN, MINIMUM, SUM_OF
from ....language.statement import Statement
from ....language.tree import ONE, Call, Node, Symbol, call, difference, variables, walk
from ...metrics.definitions import CORRELATION, Functions, H, Metric, V, Y, definition, is_over_rows
from ...metrics.extrema import as_metrics
from ...work import spend
from ..restatement import real_statement

MAX_QUANTITIES = 32

# On the partition that attains it, int_ce is this metric of the intervals' centres, plus their mean width.
_ON_A_PARTITION = Metric(CORRELATION, Functions("bounded"))
_WITHOUT_PAYOFF = ("size", "mean_distance", "dce", "lower_dce")
_BIAS = difference(Y, V)
_CONTINUOUS = {"+", "-", "*", "/", "**", *FUNCTIONS} - {"sign", "xlogy", "factorial", "floor", "ceil", "binomial"}

OTHER_V = Symbol("v#other")  # the prediction of a second row


@dataclass(frozen=True)
class Quantity:
    symbol: Symbol
    use: Call  # what the symbol stands for
    samples: tuple[str, ...]
    metric: Metric | None  # with the quantities inside it replaced too
    bounded: Node | None = None  # of a max or min over rows, the term: in V and Y, or in V and OTHER_V

    @property
    def sample(self) -> str:
        return self.samples[0]

    @property
    def functions(self) -> Functions | None:
        return self.metric.functions if self.metric else None


class Quantities:
    """`claim` and `guards` are the statement's, with each quantity replaced. What cannot be replaced stays."""

    def __init__(self, statement: Statement, auxiliary: Sequence[Node] = ()) -> None:
        self.statement = statement
        self.samples = {name: domain for name, domain in statement.domains.items() if isinstance(domain, Samples)}
        self.domains = {name: domain for name, domain in statement.domains.items() if name not in self.samples}
        self.by_name: dict[str, Quantity] = {}
        self._done: dict[Call, Node] = {}
        self.guards = tuple(map(self.abstracted, statement.guards))
        self.claim = self.abstracted(statement.claim)
        for tree in auxiliary:
            self.abstracted(tree)

    def variable(self, wanted: str, whole: bool = False) -> Symbol:
        """A new real variable."""
        names = (wanted if serial == 1 else f"{wanted}_{serial}" for serial in count(1))
        name = next(name for name in names if name not in self.domains and name not in self.samples)
        self.domains[name] = Range(whole=whole)
        return Symbol(name)

    def statement_in(self, names: Iterable[str]) -> Statement:
        """One whose texts may use these variables and no others."""
        wanted = set(names)
        domains = {name: domain for name, domain in self.domains.items() if name in wanted}
        return real_statement(self.statement, domains, self.claim, ())

    @cached_property
    def scalars(self) -> Statement:
        """Its variables are the same on every row."""
        return self.statement_in([*self.statement.domains, *self.by_name])

    def root(self, sample: str) -> str:
        """The sample whose rows this one's are paired with."""
        parent = self.samples[sample].parent
        return self.root(parent) if parent else sample

    def size(self, sample: str) -> Node:
        return self.abstracted(Call("size", (Symbol(self.root(sample)),)))

    def abstracted(self, tree: Node) -> Node:
        if not isinstance(tree, Call) or tree.free.isdisjoint(self.samples):
            return tree
        if tree not in self._done:
            spend(tree.size / 10)
            self._done[tree] = self._abstracted_call(tree)
        return self._done[tree]

    def _abstracted_call(self, tree: Call) -> Node:
        if tree.free <= self.statement.domains.keys():  # so it holds no variable of a binder around it
            if (in_means := _in_means(tree)) is not None:
                return self.abstracted(in_means)
            if symbol := self._new_symbol(tree):
                return symbol
            if is_over_functions(tree) and not definition(tree) and (rewritten := as_metrics(tree)) != tree:
                return self.abstracted(rewritten)
        return call(tree.head, *map(self.abstracted, tree.args))

    def _new_symbol(self, use: Call) -> Node | None:
        metric, given = _ON_A_PARTITION if use.head == "int_ce" else None, use.args
        if found := definition(use):
            metric, given = self._abstracted_metric(found[0]), found[1:]
        if (bounded := _extreme_term(use)) is not None:
            bounded, given = self.abstracted(bounded), use.args[1:2]
        samples = tuple(tree.name for tree in given if isinstance(tree, Symbol) and tree.name in self.samples)
        is_known = _is_continuous_in_h(metric.payoff) if metric else bounded or use.head in _WITHOUT_PAYOFF
        if not is_known or len(samples) < len(given) or len(set(map(self.root, samples))) > 1:
            return None
        if use.head == "size" and self.samples[samples[0]].parent:
            return self.size(samples[0])
        if len(self.by_name) == MAX_QUANTITIES:
            raise TooLarge(f"a proof about every sample uses at most {MAX_QUANTITIES} quantities")
        symbol = self.variable(f"{use.head.removesuffix(' for')}_{samples[0]}", whole=use.head == "size")
        self.by_name[symbol.name] = Quantity(symbol, use, samples, metric, bounded)
        return symbol

    def _abstracted_metric(self, metric: Metric) -> Metric:
        functions = metric.functions
        if functions:
            bound, position, bins = map(self.abstracted, (functions.bound, functions.position, functions.bins))
            functions = replace(functions, bound=bound, position=position, bins=bins)
        return Metric(self.abstracted(metric.payoff), functions)


def _in_means(use: Call) -> Node | None:
    """A sum is the size times a mean, and on a single bin the best h is 1 or -1."""
    if use.head == SUM_OF and is_over_rows(use):
        return call("*", call("size", use.args[1]), Call(MEAN, use.args))
    if use.head == "binned_ece" and use.args[1] == ONE:
        return call("abs", generator(MEAN, _BIAS, use.args[0], (V, Y)))
    return None


def _extreme_term(use: Call) -> Node | None:
    """What is largest or least, over the rows of a sample or over its pairs of predictions."""
    if use.head not in (MAXIMUM, MINIMUM) or len(use.args) != 4:
        return None
    term = body_at(use, V, Y)
    if isinstance(term, Call) and (term.head, term.args[1:2]) == (use.head, use.args[1:2]):
        term = body_at(term, OTHER_V, Y)
        return None if Y.name in variables(term) else term
    return term


def _is_continuous_in_h(payoff: Node) -> bool:
    """Then some h attains the maximum, since each class is compact on a finite sample."""
    return all(part.head in _CONTINUOUS for part in walk(payoff) if isinstance(part, Call) and H.name in part.free)
