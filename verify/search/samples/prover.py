"""The search for a proof about every sample: propose lemmas, choose a few that give the claim, and prove those."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

import numpy as np

from ...checker.interface.proofs import Exhausted, Goal, Proof, ProofChecker, Region, forget, limited, resolve, restated
from ...checker.interface.samples import Condition, Fields
from ...derived.samples.averages import Averaging
from ...derived.samples.cases import used_columns
from ...derived.samples.premises import premises_of
from ...language.formulas import times
from ...language.printing import to_text
from ...language.tree import ZERO, Call, Node, call, variables
from ...numeric.draws import Draws, draw
from ...numeric.simplify import length, tidy
from ..provers import Problem
from ..reals.drafts import attempt
from ..reals.prover import WORK_PER_STEP
from .integrands import RowTable
from .premises import premise_proofs, real_proof
from .row_inequalities import Candidate, RowInequalities

PROOFS = 3
MAX_QUANTITIES = 8
POINTS = 1_500
ORDERS = 4
ROUNDS = 6
VIOLATION = 1e-7

_SQUARED_ERROR = "mean((rate({S}, v) - v)**2 for v, y in {S})"
_SHIFTED_BINS = "max(mean(h(v)*(y - v) for v, y in {S}) for h in lipschitz(1, abs(int_ce({S}))/4))"


class SampleProver:
    """It spends its budget only on a claim that its lemmas seem to give, so it takes the whole of it at once."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._has_tried = problem, False

    def prove(self, steps: int) -> Proof | None:
        if self._has_tried:
            return None
        self._has_tried, goal, steps = True, self._problem.goal, self._problem.most_steps  # for each real proof
        with attempt(), suppress(Exhausted):
            statement, base = restated(self._problem.statement, goal), Region(metrics=goal.region.metrics)
            forget()
            with limited(PROOFS * steps * WORK_PER_STEP):
                for auxiliary in _auxiliaries(Averaging(statement, [], base)):
                    if found := _Search(Averaging(statement, auxiliary, base), steps).proof():
                        averages = {"auxiliary": auxiliary} | found[1]
                        return [{"rule": "averages", "averages": averages, "proof": found[0]}]
        return None

    def advice(self, steps: int) -> str:
        return ""


def _auxiliaries(averaging: Averaging) -> Iterator[list[str]]:
    """Quantities that the claim does not name, and that a chain of lemmas may pass through."""
    quantities = averaging.rows.quantities
    named = quantities.by_name.values()
    if not 0 < len(named) <= MAX_QUANTITIES:
        return
    yield []
    measured = {quantity.sample for quantity in named if quantity.use.head != "size"}
    parents = {domain.parent for domain in quantities.samples.values()}
    samples = [
        name for name, domain in quantities.samples.items() if name in measured or (domain.parent and name in parents)
    ]
    texts = [f"{head}({sample})" for sample in samples for head in ("ece", "smce")]
    texts += [_SQUARED_ERROR.format(S=extreme.sample) for extreme in averaging.rows.extremes]
    more = [_SHIFTED_BINS.format(S=q.sample) for q in named if q.use.head in ("dce", "int_ce")]
    for group in dict.fromkeys((tuple(texts), (*texts, *more))):
        uses = dict.fromkeys(quantities.statement.read(text, "number") for text in group)
        if new := [use for use in uses if use not in [quantity.use for quantity in named]]:
            yield list(map(to_text, new))


class _Search:
    def __init__(self, averaging: Averaging, steps: int) -> None:
        self._averaging, self._steps, self._rows = averaging, steps, averaging.rows
        self._scalars = self._rows.quantities.scalars
        quantities = self._rows.quantities
        self._assumptions = quantities.guards[len(averaging.start.guards) :]
        self._ranges: list[Candidate] = []
        self._table = RowTable(self._rows, averaging.goal.region)
        for quantity in self._rows.point_of:
            if quantity.use.head != "size":
                self._ranges += RowInequalities(self._table).ranges(quantity)
            if any(
                quantity.symbol.name in variables(self._rows.integrand(q)) for q in self._rows.point_of if q != quantity
            ):
                self._table = RowTable(self._rows, self._knowing(self._ranges).region)
        self._table = RowTable(self._rows, self._knowing(self._ranges).region)

    def proof(self) -> tuple[Proof, Fields] | None:
        lemmas, candidates = RowInequalities(self._table), list[Candidate]()
        last = chain(lemmas.tangents(self._averaging.goal.claim, self._assumptions), lemmas.products())
        for more in ((), lemmas.comparisons(), last):
            candidates += more
            while (chosen := self._chosen(candidates)) is not None:
                closing = real_proof(self._scalars, self._knowing([*self._ranges, *chosen]), self._steps)
                if closing is None:
                    if not chosen:
                        break
                    candidates.remove(chosen[0])
                    continue
                records, unproved = self._records(self._needed(chosen, closing))
                if unproved is None:
                    defined = premise_proofs(self._rows, self._averaging.definedness(), self._steps)
                    return None if defined is None else (closing, {"defined": defined, "lemmas": records})
                (candidates if unproved in candidates else self._ranges).remove(unproved)
        return None

    def _knowing(self, lemmas: Sequence[Candidate]) -> Goal:
        goal = self._averaging.goal
        for lemma in lemmas:
            goal = goal.assuming(self._fact(lemma, goal.region)).advanced()
        return goal

    def _fact(self, lemma: Candidate, region: Region) -> Call:
        """As the checker will read it."""
        fact = Call(lemma.fact.head, tuple(self._neat(side, region) for side in lemma.fact.args))
        resolved = resolve(self._scalars.read(to_text(fact), "formula"), region)
        assert isinstance(resolved, Call)
        return resolved

    def _chosen(self, candidates: list[Candidate]) -> list[Candidate] | None:
        """A few lemmas that leave no drawn point at which the claim fails. None if all of them leave one."""
        chosen: list[Candidate] = []
        for seed in range(ROUNDS):
            failing = self._failing(chosen, seed)
            if not failing.count:
                break
            excluded = [~failing.holds(candidate.fact) for candidate in candidates]
            left = np.ones(failing.count, dtype=bool)
            while left.any():
                counts = [int((left & points).sum()) for points in excluded]
                if not any(counts):
                    return None
                best = counts.index(max(counts))
                chosen.append(candidates[best])
                left &= ~excluded[best]
        return chosen

    def _failing(self, chosen: list[Candidate], seed: int) -> Draws:
        """Values of the scalars that meet what is known, and not the claim."""
        goal, names, parts = self._averaging.goal, list(self._scalars.domains), []
        facts = [*goal.region.facts, *goal.guards, *(lemma.fact for lemma in (*self._ranges, *chosen))]
        rng = np.random.default_rng(seed)
        for _ in range(ORDERS):
            drawn = draw(facts, names, goal.region.integers, POINTS, int(rng.integers(2**32)))
            parts.append(drawn.where(~drawn.holds(goal.claim, VIOLATION, VIOLATION)))
            rng.shuffle(names)
        return Draws.joined(parts)

    def _needed(self, chosen: list[Candidate], closing: Proof) -> list[Candidate]:
        """Without the lemmas that neither the closing proof nor another lemma uses."""
        kept = [*self._ranges, *chosen]
        for lemma in reversed(kept.copy()):
            others = [other for other in kept if other is not lemma]
            if lemma in chosen or variables(lemma.fact).isdisjoint(chain(*map(self._scalars_on_a_row, others))):
                with attempt():
                    ProofChecker(self._scalars).check(self._knowing(others), closing)
                    kept = others
        return kept

    def _scalars_on_a_row(self, lemma: Candidate) -> frozenset[str]:
        trees = [tree for weight, term in lemma.terms for tree in (weight, term.integrand)]
        trees += [fact for name in used_columns(self._rows, trees) for fact in self._rows.columns[name].facts]
        return frozenset().union(*map(variables, trees)).intersection(self._rows.quantities.by_name)

    def _records(self, lemmas: list[Candidate]) -> tuple[list[Fields], Candidate | None]:
        """The lemmas as the certificate holds them, up to the first that cannot be proved."""
        records: list[Fields] = []
        for position, lemma in enumerate(lemmas):
            region, premises = self._knowing(lemmas[:position]).region, None
            with attempt():
                record = self._record(lemma, region)
                premises = self._averaging.lemma(record, region).premises
            if premises is None or (proofs := premise_proofs(self._rows, premises, self._steps)) is None:
                return records, lemma
            records.append(record | {"proofs": proofs})
        return records, None

    def _record(self, lemma: Candidate, region: Region) -> Fields:
        def text(part: str | Node) -> str:
            return part if isinstance(part, str) else to_text(self._neat(part, region))

        terms = [{**term.fields, "weight": weight} for weight, term in lemma.terms]
        if lemma.centre:
            slopes = [(weight, self._table.label_slope(term.integrand, lemma.centre)) for weight, term in lemma.terms]
            if parts := [times(weight, slope) for weight, slope in slopes if slope != ZERO]:
                at = {"kind": "residual", "at": lemma.centre.symbol.name}
                terms.append(at | {"function": call("-", call("+", *parts)), "weight": "1"})
        written = [{name: text(part) for name, part in term.items()} for term in terms]
        return {"fact": to_text(self._fact(lemma, region)), "constant": text(lemma.constant), "terms": written}

    def _neat(self, tree: Node, region: Region) -> Node:
        on_a_row = premises_of(self._rows, region, Condition("defined", tree))[0].goal.region
        with attempt():
            resolved = resolve(tree, on_a_row)
            return min(resolved, tidy(resolved, on_a_row), key=length)
        return tree
