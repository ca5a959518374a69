"""Weights that depend on parameters, such as a step size.

A linear program at one value of the parameters says which facts to add up. Their weights are then solved for as
rational functions, and the rules for reals show that those, and what remains, are not negative.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from ...checker.interface.abstract import Unknowns, polynomials
from ...checker.interface.proofs import Proof, ProofChecker, spend
from ...language.formulas import times
from ...language.printing import to_text
from ...language.tree import ZERO, Call, Node, call, rational_value
from ...numeric.probes import Probes, probes_of
from ..reals.drafts import Stuck, attempt
from .algebra import REAL_HEADS, Monomial, Polynomial, head_of, leaves, subterms
from .facts import Steps
from .ground import Ground, Row, defined_rows, is_analytic, real_proof, simplest_first
from .rational_functions import Field, Quotient, solve

MAX_ROWS = 160
ATTEMPTS, MAX_CONSEQUENCES = 10, 5
TOLERANCE = 1e-9

Form = dict[Monomial, Polynomial]  # for each monomial in the unknowns, its coefficient


def parameter_choices(ground: Ground) -> Iterator[frozenset[Node]]:
    """The real variables; then also what stands in a function, or enough terms to make each product linear, or both."""
    algebra, formulas = ground.algebra, [ground.claim, *(formula for _, formula in _near(ground))]
    monomials = list(dict.fromkeys(monomial for formula in formulas for monomial in algebra.gap(formula)))
    chosen = {leaf for formula in formulas for leaf in leaves(formula) if algebra.is_scalar(leaf)}
    bounded = {leaf for formula in formulas[1:] if len(alone := leaves(formula) - chosen) == 1 for leaf in alone}
    inside = [leaves(base) for monomial in monomials for base, _ in monomial if head_of(base) in REAL_HEADS]
    own = [
        leaves(base) for monomial in algebra.gap(ground.claim) for base, _ in monomial if head_of(base) in REAL_HEADS
    ]
    choices = [frozenset(chosen), *_linearising(monomials, chosen, bounded)]
    choices += [choices[-1].union(*own), choices[-1].union(*inside)]
    choices[1:1] = _linearising(monomials, chosen.union(*own), bounded)[-1:] if chosen.union(*own) != chosen else []
    yield from dict.fromkeys(choices)


def _linearising(monomials: Sequence[Monomial], start: set[Node], bounded: set[Node]) -> list[frozenset[Node]]:
    """The parameters with one more term, and with enough to make each product linear."""
    chosen, choices = set(start), list[frozenset[Node]]()

    def unknown(monomial: Monomial) -> list[Node]:
        return [base for base, power in monomial for _ in range(power) if not leaves(base) <= chosen]

    while products := [factors for monomial in monomials if len(factors := unknown(monomial)) > 1]:
        every = [factor for factors in products for factor in factors]
        best = max(
            every,
            key=lambda base: (
                len({f for own in products if base in own for f in own}),
                leaves(base) - chosen <= bounded,
                -base.size,
            ),
        )
        chosen |= leaves(best)
        choices += [frozenset(chosen)] * (not choices)
    return [*choices, frozenset(chosen)]


def bounded_atoms(ground: Ground) -> frozenset[Node]:
    """Those, such as a power, that one fact about the real variables bounds, and that another ties to other terms."""
    algebra, formulas = ground.algebra, [ground.claim, *(formula for _, formula in _near(ground))]
    tied = {base for formula in formulas if not algebra.is_scalar(formula) for base in algebra.atoms(formula)}
    return frozenset(
        base
        for formula in filter(algebra.is_scalar, formulas[1:])
        for base in tied.intersection(algebra.atoms(formula))
        if isinstance(base, Call)
        and is_analytic(base)
        and ((base, 1),) in algebra.gap(formula)
        and formula.args[0] != base
    )


def _near(ground: Ground, shared: Collection[Node] = ()) -> list[Row]:
    """The comparisons that shared terms tie to the claim, but for those with a term that is theirs alone."""
    algebra, rows = ground.algebra, ground.comparisons()
    terms = {fact: {leaf for leaf in leaves(formula) if not algebra.is_scalar(leaf)} for fact, formula in rows}
    own = {leaf for leaf in leaves(ground.claim) if not algebra.is_scalar(leaf)}
    while True:
        counts: dict[Node, int] = dict.fromkeys((*own, *shared), 2)
        for fact, _ in rows:
            counts.update({leaf: counts.get(leaf, 0) + 1 for leaf in terms[fact]})
        shorter = [row for row in rows if all(counts[leaf] > 1 for leaf in terms[row[0]])]
        if len(shorter) == len(rows):
            break
        rows = shorter
    reached, size = set(own), -1
    reached.update(shared if reached.intersection(shared) else ())
    while size < len(reached) and own:
        size = len(reached)
        reached.update(*(terms[fact] for fact, _ in rows if terms[fact] & reached))
    return [row for row in rows if terms[row[0]] <= reached or not own]


class Parametric:
    """The claim and the facts as linear forms, whose coefficients depend on the parameters.

    A fact is kept even if it alone has one of the `shared` terms. The `opaque` atoms count as unknowns.
    """

    def __init__(
        self, ground: Ground, parameters: frozenset[Node], shared: Collection[Node] = (), opaque: Collection[Node] = ()
    ) -> None:
        self.ground, self.algebra, self._parameters = ground, ground.algebra, parameters
        self._opaque = frozenset(opaque)
        self.rows = [row for row in _near(ground, shared) if not self._is_known(row[1])][:MAX_ROWS]
        self.goal, self.forms = self.form(ground.claim), [self.form(formula) for _, formula in self.rows]
        self.field = Field(self.algebra)

    def _is_known(self, tree: Node) -> bool:
        return leaves(tree) <= self._parameters and not (self._opaque and self._opaque.intersection(subterms(tree)))

    def form(self, relation: Call) -> Form:
        form: Form = {}
        for monomial, c in self.algebra.gap(relation).items():
            known = tuple(power for power in monomial if self._is_known(power[0]))
            form.setdefault(tuple(power for power in monomial if power not in known), {})[known] = c
        return form

    @cached_property
    def conditions(self) -> list[Row]:
        """What is known of the parameters alone."""
        used = {
            leaf
            for form in (self.goal, *self.forms)
            for c in form.values()
            for m in c
            for b, _ in m
            for leaf in leaves(b)
        }
        rows = [row for row in self.ground.rows if row[1].head in (">=", ">", "!=") and self._is_known(row[1])]
        for _ in range(2):
            used.update(*(leaves(formula) for _, formula in rows if leaves(formula) & used))
        rows = sorted((row for row in rows if leaves(row[1]) <= used), key=simplest_first)
        return defined_rows(self.ground, rows, is_strict=True)

    @cached_property
    def _probing(self) -> tuple[Unknowns, Probes]:
        def drawn() -> tuple[Unknowns, Probes]:
            unknowns, statement, goal = replace(self.ground, claim=Call(">=", (ZERO, ZERO))).over_reals(self.conditions)
            return unknowns, probes_of(goal.advanced().region, list(statement.domains))

        return self.algebra.once(("probes", *(formula for _, formula in self.conditions)), drawn)

    def values(self, tree: Node) -> list[float]:
        unknowns, probes = self._probing
        balls = probes.values(unknowns.number(tree))
        return self.algebra.once((probes, tree), lambda: [float(b) if b.is_finite() else math.nan for b in balls])

    @cached_property
    def _base_values(self) -> dict[Node, list[float]]:
        bases = (
            base for form in (self.goal, *self.forms) for c in form.values() for monomial in c for base, _ in monomial
        )
        return {base: self.values(base) for base in dict.fromkeys(bases)}

    @property
    def bases(self) -> list[Node]:
        return list(self._base_values)

    @cached_property
    def samples(self) -> list[int]:
        """Points of the probes at which no parameter is special, nor very large or small."""
        columns = [*self._base_values.values(), *(self.values(formula.args[0]) for _, formula in self.conditions)]

        def oddness(place: int) -> float:
            sizes = [abs(column[place]) for column in columns]
            is_plain = all(0 < size < math.inf for size in sizes)
            return (
                sum(abs(math.log(size)) + 2 * (size in (0.5, 1, 2)) for size in sizes)
                if is_plain
                else 1e3 + sizes.count(0)
            )

        usable = (k for k in range(self._probing[1].size) if all(math.isfinite(column[k]) for column in columns))
        return sorted(usable, key=oddness)

    def at(self, form: Form, sample: int) -> dict[Monomial, float]:
        def value(coefficient: Polynomial) -> float:
            terms = [
                float(c) * math.prod(self._base_values[b][sample] ** n for b, n in m) for m, c in coefficient.items()
            ]
            return total if abs(total := sum(terms)) > 1e-12 * max(map(abs, terms)) else 0

        return {monomial: number for monomial, c in form.items() if (number := value(c))}

    def proof(self, steps: int) -> Steps | None:
        """Where a weight turns negative, the next program is set up; failing that, one with fewer facts."""
        if self.ground.claim.head not in (">", ">=", "==") or not (self.goal.keys() - {()} and self.samples):
            return None
        if not all(m in self._monomials or c.keys() != {()} for m, c in self.goal.items() if m):
            return None
        pending, tried = [(self.samples[0], frozenset[int]())], list[list[int]]()
        for _ in range(ATTEMPTS):
            if not pending:
                break
            sample, banned = pending.pop()
            if (support := self._support(sample, banned)) is None or support in tried:
                continue
            tried.append(support)
            with attempt():
                weights = self.weights(support, sample, self.goal)
                signed = [(k, w) for k, w in zip(support, weights, strict=True) if self.rows[k][1].head != "=="]
                failing = {k: own for k, w in signed if (own := self._negative_at(w)) is not None}
                if failing:
                    culprit = max(failing, key=self._cost)
                    pending.append((sample, banned | {culprit}))
                    dearest = max(map(self._cost, support))
                    pending.append((sample, banned | {k for k in range(len(self.rows)) if self._cost(k) >= dearest}))
                    pending += [(failing[culprit], banned | {culprit})] * (len(tried) == 1)
                elif (short := self._negative_at(self._remainder(support, weights))) is not None:
                    pending.append((short, banned))
                else:
                    return self._written(support, weights, steps)
        return None

    def _negative_at(self, value: Quotient) -> int | None:
        values = self.values(self.field.tree(value))
        return next((sample for sample in self.samples if not values[sample] >= -TOLERANCE), None)

    def _cost(self, place: int) -> float:
        """Of the facts that serve, those with the plainest coefficients are preferred."""
        return 1 + sum(len(c) - 1 + sum(map(len, c)) / 8 for c in self.forms[place].values()) / 4

    def _remainder(self, support: Sequence[int], weights: Sequence[Quotient]) -> Quotient:
        rest = self.field.of(self.goal.get((), {}))
        for k, weight in zip(support, weights, strict=True):
            rest = rest - weight * self.field.of(self.forms[k].get((), {}))
        return rest

    def consequences(self, steps: int) -> Iterator[tuple[Call, Steps]]:
        """For a claim about the parameters alone: sums of facts that are about them alone, and fail where it does."""
        gaps = self.values(self.ground.claim.args[0])
        for sample in [k for k in self.samples if gaps[k] < -TOLERANCE][:1]:
            columns = [self.at(form, sample) for form in self.forms]
            for first in sorted(range(len(columns)), key=lambda k: columns[k].get((), 0))[:MAX_CONSEQUENCES]:
                places = [k for k in range(len(columns)) if k != first]
                goal = {monomial: -c for monomial, c in columns[first].items()}
                if (support := self._best_support(goal, places, sample, -TOLERANCE)) is not None:
                    with attempt():
                        opposite = {m: polynomials.scaled(c, -1) for m, c in self.forms[first].items()}
                        yield self._summed(
                            [first, *support], [Quotient.of(1), *self.weights(support, sample, opposite)], steps
                        )

    def _summed(self, support: list[int], weights: list[Quotient], steps: int) -> tuple[Call, Steps]:
        total = self.field.of(self.goal.get((), {})) - self._remainder(support, weights)
        gap = self.algebra.polynomial(self.field.tree(total))
        claim = self.algebra.compared(">=", gap)
        own = Parametric(replace(self.ground, claim=claim, written=claim), self._parameters)
        own.rows, own.forms, own.field = self.rows, self.forms, self.field
        scale = Quotient.of(1 / abs(polynomials.content(gap)))
        return claim, own._written(support, [weight * scale for weight in weights], steps)

    @cached_property
    def _monomials(self) -> set[Monomial]:
        return {monomial for form in self.forms for monomial in form}

    def _support(self, sample: int, banned: Collection[int]) -> list[int] | None:
        is_equation = self.ground.claim.head == "=="
        usable = (k for k, (_, formula) in enumerate(self.rows) if formula.head == "==" or not is_equation)
        return self._best_support(self.at(self.goal, sample), [k for k in usable if k not in banned], sample, 1e-7)

    def _best_support(
        self, goal: dict[Monomial, float], places: list[int], sample: int, slack: float
    ) -> list[int] | None:
        """The facts that give the best bound at one point. None if that bound is not good enough."""
        columns = [self.at(self.forms[k], sample) for k in places]
        weights = best_weights(
            goal, columns, [self.rows[k][1].head == "==" for k in places], list(map(self._cost, places))
        )
        if weights is None:
            return None
        parts = [
            goal.get((), 0),
            *(-weight * column.get((), 0) for weight, column in zip(weights, columns, strict=True)),
        ]
        is_enough = sum(parts) >= -slack * max(map(abs, parts)) and (slack > 0 or sum(parts) > 0)
        return [k for k, weight in zip(places, weights, strict=True) if weight] if is_enough else None

    def weights(self, support: Sequence[int], sample: int, goal: Form) -> list[Quotient]:
        monomials = list(dict.fromkeys(m for k in support for m in self.forms[k] if m))
        forms = [*(self.forms[k] for k in support), goal]
        numbers = [self.at(form, sample) for form in forms]
        matrix = [[self.field.of(form.get(m, {})) for form in forms] for m in monomials]
        return solve(matrix, [[each.get(m, 0) for each in numbers] for m in monomials], len(support))

    def _written(self, support: Sequence[int], weights: Sequence[Quotient], steps: int) -> Steps:
        ground, field, head = self.ground, self.field, self.ground.claim.head
        rest = self._remainder(support, weights)
        rows = [*self.conditions, *(self.rows[k] for k in support)]
        bases = (base for form in (self.goal, *(self.forms[k] for k in support)) for m in form for base, _ in m)
        opaque = [base for base in dict.fromkeys(bases) if head_of(base) in REAL_HEADS]
        unknowns, statement, goal = ground.over_reals(rows, opaque)
        about_parameters = replace(goal, guards=goal.guards[: len(self.conditions)]).advanced()
        proof: Proof = []

        def show(relation: str, tree: Node) -> None:
            fact = Call(relation, (unknowns.number(tree), ZERO))
            if rational_value(tree) is None:
                own = real_proof(statement, replace(about_parameters, claim=fact), steps)
                if own is None:
                    raise Stuck
                proof.append({"rule": "have", "name": f"sign {len(proof)}", "fact": to_text(fact), "proof": own})

        terms = []
        for k, weight in zip(support, weights, strict=True):
            tree, relation = field.tree(weight), self.rows[k][1]
            is_strict = head == ">" and relation.head == ">" and min(self.values(tree)) > TOLERANCE
            if relation.head == "==":
                show("==", times(ZERO, tree) if field.has_denominator(weight) else ZERO)
            else:
                show(">" if is_strict else ">=", tree)
            terms.append(Call("*", (unknowns.number(tree), unknowns.number(relation.args[0]))))
        remainder = field.tree(rest)
        show(
            "==" if head == "==" else ">" if head == ">" and min(self.values(remainder)) > TOLERANCE else ">=",
            remainder,
        )
        total = call("+", *terms, unknowns.number(remainder))
        proof.append({"rule": "rewrite", "fact": to_text(goal.claim), "as": to_text(total)})
        ProofChecker(statement).check(goal, proof)
        return ground.closed_by(rows, proof, opaque)


def best_weights(
    goal: dict[Monomial, float],
    columns: Sequence[dict[Monomial, float]],
    are_free: Sequence[bool],
    costs: Sequence[float],
) -> list[float] | None:
    """They match the goal in every unknown, and leave the largest constant. Of those, they are few."""
    import highspy

    rows = {
        monomial: place
        for place, monomial in enumerate(dict.fromkeys(m for each in (goal, *columns) for m in each if m))
    }
    scales = [max(map(abs, column.values()), default=1) for column in columns]
    signed = [(k, sign) for k in range(len(columns)) for sign in ((1, -1) if are_free[k] else (1,))]
    places, entries, starts = [], [], [0]
    for k, sign in signed:
        places += [rows[m] for m in columns[k] if m]
        entries += [sign * c / scales[k] for m, c in columns[k].items() if m]
        starts.append(len(places))
    if not signed:
        return None if goal.keys() - {()} else []
    spend(60 + len(entries) / 4)
    size = max(map(abs, goal.values()), default=1)
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(signed), len(rows)
    program.col_cost_ = [sign * columns[k].get((), 0) / scales[k] + 1e-6 * costs[k] for k, sign in signed]
    program.col_lower_, program.col_upper_ = [0.0] * len(signed), [math.inf] * len(signed)
    program.row_lower_ = program.row_upper_ = [goal.get(monomial, 0) / size for monomial in rows]
    program.a_matrix_.start_, program.a_matrix_.index_, program.a_matrix_.value_ = starts, places, entries
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    options: dict[str, Any] = {
        "output_flag": False,
        "solver": "simplex",
        "presolve": "off",
        "dual_feasibility_tolerance": 1e-10,
    }
    for option, value in options.items():
        solver.setOptionValue(option, value)
    solver.passModel(program)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    weights = [0.0] * len(columns)
    for (k, sign), weight in zip(signed, solver.getSolution().col_value, strict=True):
        weights[k] += sign * weight * size / scales[k] if weight > 1e-11 else 0
    return weights
