"""A statement's samples as one weighted table, and what the definitions of its quantities say of that.

Each sequent here holds on every row, with every second row, and for every value of `any_h`.
"""

from collections.abc import Sequence
from contextlib import suppress

from ....language.abstract.domains import indices
from ....language.binding import fresh, generator, substitute
from ....language.heads import ALL, ENTRY, SUM_OF
from ....language.statement import Statement
from ....language.tree import ONE, ZERO, Call, Node, Symbol, call, variables
from ...definedness import resolve
from ...metrics.definitions import CORRELATION, Functions, Metric
from ...outcomes import CertificateError, Undecided
from ...region import Region
from ..sequents import Known, Sequent, SequentRules, valued
from .means import Condition, Fields, Means
from .quantities import OTHER_V, Quantities
from .rows import Rows, facts, in_range, position_at, written

WEIGHT, ROW_COUNT = Symbol("weight#row"), Symbol("rows#count")


class Table(SequentRules):
    def __init__(self, statement: Statement, auxiliary: Sequence[str] = ()) -> None:
        super().__init__(statement)
        quantities = Quantities(statement, [statement.read(text, "number") for text in auxiliary])
        for name, domain in quantities.samples.items():
            if domain.kind == "replace_one":
                quantities.size(name)
        self.rows = rows = Rows(quantities)
        self._columns = {name: Symbol(f"{name}#column") for name in (*rows.columns, WEIGHT.name)}
        self._varying = {*self._columns, *(twin.name for twin in rows.twins.values()), rows.any_h.name}
        self._taken |= {*quantities.domains, WEIGHT.name, ROW_COUNT.name, *(c.name for c in self._columns.values())}
        self._integers |= {*quantities.scalars.scope.integers, ROW_COUNT.name}
        self._where_defined: frozenset[Node] | None = None  # the hypotheses under which each quantity has a value

    def weights(self) -> list[Sequent]:
        """There is a row, a row's weight is positive, and the weights sum to 1."""
        total = Call("==", (self._over_rows(SUM_OF, WEIGHT), ONE))
        return list(map(self._derived, (Call(">=", (ROW_COUNT, ONE)), Call(">", (WEIGHT, ZERO)), total)))

    def sizes(self) -> list[Sequent]:
        sizes = (quantity.symbol for quantity in self.rows.point_of if quantity.use.head == "size")
        return [self._derived(Call(">=", (size, ONE))) for size in sizes]

    def cases(self, sample: str, needed: Sequence[str]) -> Sequent:
        """Every row has one of these values for the sample's label and mark."""
        options = [[Call("==", (Symbol(n), v)) for n, v in case.items()] for case in self.rows.options(sample, needed)]
        return self._derived(Call("or", tuple(Call("and", tuple(equations)) for equations in options)))

    def row_fact(self, guarded: Sequent, names: tuple[str, ...], with_twin: bool) -> Sequent:
        """A fact about these columns holds where it is defined, as the first guard of a sequent is."""
        if not (guarded.guards and guarded.guards[0] in self.rows.facts(names, with_twin)):
            raise CertificateError("this is not among the facts about a row")
        has_bins = any(point.kind == "bin" and name in names for name, point in self.rows.points.items())
        return self._derived(guarded.guards[0], assuming=self._rest(guarded).union(self._defined() if has_bins else ()))

    def on_every_row(self, sequent: Sequent) -> Sequent:
        return self._derived(self._over_rows(ALL, sequent.formula), assuming=self._of_no_row(sequent, ()))

    def definedness(self) -> list[Condition]:
        """What gives each quantity a value."""
        rows, found = self.rows, []
        for quantity in rows.point_of:
            functions, v = quantity.functions, rows.predictions[quantity.sample].symbol
            if functions:
                place = v if functions.infinite_ends else position_at(functions, v)
                parts = {"bins": functions.bins, "bound": functions.bound, "place": place}
                found.append(Condition("whole", written("floor(bins) == bins", **parts)))
                found.append(Condition("defined", written("bins >= 1 and 0*bound*place == 0", **parts)))
            if quantity.bounded:
                has_value = written("0*term == 0", term=rows.bounded(quantity, {}, rows.twins))
                is_of_pairs = OTHER_V.name in variables(quantity.bounded)
                found.append(Condition("pair" if is_of_pairs else "defined", has_value, by_label=not is_of_pairs))
            if quantity.metric:
                has_value = written("0*payoff == 0", payoff=rows.payoff(quantity, rows.any_h))
                within = in_range(functions, rows.any_h) if functions else ()
                found.append(Condition("defined", has_value, within, by_label=True))
        return found

    def define(self, proofs: Sequence[Sequent]) -> None:
        """Nothing is said of the quantities until this has been called."""
        self._where_defined = self._met(self.definedness(), proofs)

    def mean(self, term: Fields, region: Region, known: Known, proofs: Sequence[Sequent]) -> Sequent:
        """The proofs are of the term's conditions, and then that its integrand has a value."""
        mean = Means(self.rows, region).read(term)
        hypotheses = self._met([*mean.conditions, Condition("defined", valued(mean.integrand))], proofs)
        total = self._over_rows(SUM_OF, call("*", WEIGHT, mean.integrand))
        return self._derived(
            Call(mean.relation, (total, mean.value)), assuming=hypotheses | self._of_scalars(region, known)
        )

    def partitions(self, region: Region, known: Known) -> list[Sequent]:
        hypotheses = self._of_scalars(region, known)
        return [self._derived(fact, assuming=hypotheses) for fact in partitions(self.rows, region)]

    def in_its_own_terms(self, sequent: Sequent, start: int) -> Sequent:
        """The statement, less its first guards, from the same with a variable for each quantity."""
        quantities, statement = self.rows.quantities, self.statement
        if (sequent.formula, sequent.guards) != (quantities.claim, quantities.guards[start:]):
            raise CertificateError("this is not the statement")
        hypotheses = self._rest(sequent) | self._defined()
        return self._derived(statement.claim, assuming=hypotheses, guards=statement.guards[start:])

    def _of_scalars(self, region: Region, known: Known) -> frozenset[Node]:
        """The hypotheses under which the quantities have values, and lie in the region."""
        if not all(fact.free.isdisjoint(self._varying) for fact in region.facts):
            raise CertificateError("a region of the quantities speaks of a row")
        used = self._in_region(region, frozenset(), {}, known)
        return self._defined().union(*(self._of_no_row(sequent, ()) for sequent in used))

    def _defined(self) -> frozenset[Node]:
        if self._where_defined is None:
            raise CertificateError("the quantities are not shown to have values")
        return self._where_defined

    def _met(self, conditions: Sequence[Condition], proofs: Sequence[Sequent]) -> frozenset[Node]:
        if [condition.claim for condition in conditions] != [proof.formula for proof in proofs]:
            raise CertificateError("each condition needs its own proof")
        pairs = zip(conditions, proofs, strict=True)
        return frozenset[Node]().union(*(self._of_no_row(proof, condition.given) for condition, proof in pairs))

    def _of_no_row(self, sequent: Sequent, discharged: Sequence[Node]) -> frozenset[Node]:
        """Its other hypotheses, which must be the same on every row."""
        hypotheses = self._rest(sequent, discharged)
        if sequent.guards or not all(hypothesis.free.isdisjoint(self._varying) for hypothesis in hypotheses):
            raise CertificateError("a proof about every row assumes something of one")
        return hypotheses

    def _over_rows(self, head: str, tree: Node) -> Call:
        row = fresh("row")
        entries = {name: Call(ENTRY, (self._columns[name], row)) for name in tree.free & self._columns.keys()}
        return generator(head, substitute(tree, entries), indices(ROW_COUNT), [row])


def partitions(rows: Rows, region: Region) -> list[Call]:
    """int_ce is an infimum over partitions: single points, equal bins, and bins with a random shift, of width 2*b."""
    found: list[Call] = []
    for least in (quantity for quantity in rows.point_of if quantity.use.head == "int_ce"):
        for other, point in rows.point_of.items():
            parts = {"least": least.symbol, "other": other.symbol}
            if other.sample != least.sample or not other.functions:
                continue
            if other.use.head in ("ece", "binned_ece"):
                width = resolve(written("1/bins", bins=point.bins), region) if point.kind == "bin" else ZERO
                found += facts("least <= other + width", width=width, **parts)
            elif other.metric == Metric(CORRELATION, Functions("lipschitz", other.functions.bound)):
                with suppress(Undecided):
                    b = resolve(other.functions.bound, region)
                    found += facts("b*least <= other + 2*b**2", b=b, **parts) if b != ONE else ()
    return found
