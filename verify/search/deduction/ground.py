"""Proofs of a relation from facts without quantifiers: by rational weights, or by the rules for reals."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from ...checker.interface.abstract import Unknowns, is_about_numbers, polynomials
from ...checker.interface.proofs import Exhausted, Goal, Proof, Region, forget, limited, resolve, spend
from ...checker.outcomes import Undecided, Undefined
from ...language.abstract.formulas import FALSE
from ...language.formulas import TRUE
from ...language.statement import Statement
from ...language.tree import Call, Node, Number
from ..reals.drafts import attempt
from ..reals.prover import WORK_PER_STEP, ProofSearch
from ..reals.tactics.positivstellensatz.products import Product
from ..reals.tactics.positivstellensatz.programs import vanishing_sum
from .algebra import REAL_HEADS, Algebra, Monomial, Polynomial, leaves, subterms
from .countermodels import seems_to_follow
from .equations import Equations
from .facts import Fact, Steps

MAX_REAL_FACTS, MAX_SIFTED_FACTS = 40, 24
MAX_SINGLE_FACTS = 3
MAX_TIES = 2  # facts about several terms, with which a long search by the rules for reals is still likely to succeed
LIGHT_STEPS, PROMISING_STEPS = 3, 30  # of a search by the rules for reals: for a side condition, and for a likely claim
ORDERED = (">=", ">", "==")

Row = tuple[Fact, Call]  # a fact, and its formula once the equations are applied


@dataclass
class Ground:
    """A claim and some facts, all with the same equations applied."""

    algebra: Algebra
    written: Call
    claim: Call
    rows: list[Row]
    equations: Equations
    base: Region

    def step(self, rule: str, used: Iterable[Fact], **fields: object) -> Steps:
        return [{"rule": rule, **fields, **self.equations.fields([self.written, *(fact.formula for fact in used)])}]

    def settled(self) -> Steps | None:
        """If the claim has become true, or is one of the facts, or a fact has become false."""
        if self.claim == TRUE:
            return self.step("recall", [])
        fact = next((fact for fact, formula in self.rows if formula in (self.claim, FALSE)), None)
        return None if fact is None else self.step("recall", [fact], of=fact)

    def comparisons(self) -> list[Row]:
        return [row for row in self.rows if row[1].head in ORDERED]

    def over_reals(self, rows: Sequence[Row], opaque: Sequence[Node] = ()) -> tuple[Unknowns, Statement, Goal]:
        unknowns = Unknowns(self.algebra.shapes, opaque)
        return unknowns, *unknowns.goal(self.algebra.statement, self.claim, [formula for _, formula in rows], self.base)

    def closed_by(self, rows: Sequence[Row], proof: Proof, opaque: Sequence[Node] = ()) -> Steps:
        used = [fact for fact, _ in rows]
        return self.step(
            "unknowns", used, **{"from": used}, **({"opaque": list(opaque)} if opaque else {}), proof=proof
        )


def grounded(algebra: Algebra, claim: Call, facts: Iterable[Fact], equations: Equations, base: Region) -> Ground:
    rows: dict[Call, Fact] = {}
    for fact in facts:
        with attempt():
            rows.setdefault(equations.applied(fact.formula), fact)
    listed = [(fact, formula) for formula, fact in rows.items() if formula != TRUE]
    return Ground(algebra, claim, equations.applied(claim), listed, equations, base)


def by_weights(ground: Ground) -> Steps | None:
    """By Farkas's lemma, with each monomial for an unknown."""
    claim, algebra = ground.claim, ground.algebra
    if claim.head not in (">", ">=", "==") and claim != FALSE:
        return None
    goal, rows = algebra.gap(claim), ground.comparisons()
    rows = [row for row in rows if row[1].head == "=="] if claim.head == "==" else rows
    gaps = {fact: algebra.gap(formula) for fact, formula in rows}
    spend(len(rows) / 5)
    for fact, formula in rows:
        rest = polynomials.constant_value(polynomials.subtracted(goal, gaps[fact]))
        if (
            rest is not None
            and claim.head in (">", ">=")
            and (rest > 0 or (rest == 0 and claim.head in (">=", formula.head)))
        ):
            return ground.step("combine", [fact], **{"from": [{"of": fact}]})
    rows = useful(rows, gaps, goal)
    if not rows or not goal.keys() <= {(), *(monomial for fact, _ in rows for monomial in gaps[fact])}:
        return None
    places: dict[Monomial, int] = {}

    def column(gap: Polynomial, strict: bool) -> Product:
        return Product({places.setdefault(monomial, len(places)): c for monomial, c in gap.items()}, 1, (), strict)

    opposite = column(polynomials.scaled(goal, -1), claim.head in (">=", "==")) if claim != FALSE else column({}, False)
    columns = {fact: column(gaps[fact], formula.head == ">") for fact, formula in rows}
    signed = [columns[fact] for fact, formula in rows if formula.head != "=="]
    signed += [opposite, *([] if claim.head == "==" else [column(polynomials.constant(1), True)])]
    with attempt():
        found = vanishing_sum(signed, [columns[fact] for fact, formula in rows if formula.head == "=="])
        weights = {id(product): weight for weight, product in found}
        own = weights.get(id(opposite), Fraction(0))
        used = {fact: weights[id(each)] / (own or 1) for fact, each in columns.items() if id(each) in weights}
        sources = {"from": [{"of": fact, "weight": str(weight)} for fact, weight in used.items()]}
        if own or claim == FALSE:
            return ground.step("combine", used, **sources)
        if claim.head != "==":
            absurd = replace(ground, written=FALSE).step("combine", used, **sources)
            return from_absurdity(algebra, absurd)
    return None


def from_absurdity(algebra: Algebra, proof: Steps) -> Steps:
    name = algebra.name()
    return [{"rule": "state", "name": name, "fact": FALSE, "proof": proof}, {"rule": "recall", "of": name}]


def useful(rows: Sequence[Row], gaps: dict[Fact, dict[Monomial, Fraction]], goal: Polynomial) -> list[Row]:
    """Without the rows that hold a monomial which nothing can cancel."""
    kept = list(rows)
    while True:
        signs: dict[Monomial, dict[bool, int]] = {monomial: {c < 0: 2} for monomial, c in goal.items()}
        for fact, formula in kept:
            for monomial, c in gaps[fact].items():
                for side in (True, False) if formula.head == "==" else (c > 0,):
                    signs.setdefault(monomial, {})[side] = signs.get(monomial, {}).get(side, 0) + 1

        def cancels(fact: Fact, is_equation: bool, signs: dict[Monomial, dict[bool, int]] = signs) -> bool:
            return all(
                not m or (max(signs[m].values()) > 1 if is_equation else (c < 0) in signs[m])
                for m, c in gaps[fact].items()
            )

        shorter = [row for row in kept if cancels(row[0], row[1].head == "==")]
        if len(shorter) == len(kept):
            return kept
        kept = shorter


def simplest_first(row: Row) -> tuple[int, bool, int, bool]:
    """And the stronger before the weaker, which is then evident."""
    formula = row[1]
    return len(leaves(formula)), formula.head not in ORDERED, len(subterms(formula)), formula.head != ">"


def linked(ground: Ground, rounds: int) -> list[Row]:
    """The facts about the claim's unknowns; then, round by round, those that tie these to others."""
    algebra, rows = ground.algebra, [row for row in ground.rows if is_about_numbers(row[1])]
    reached = set(leaves(ground.claim))
    for _ in range(rounds):
        terms = {leaf for leaf in reached if not algebra.is_scalar(leaf)} or reached
        reached.update(*(leaves(formula) for _, formula in rows if leaves(formula) & terms))
    for _ in range(2):
        reached.update(*(leaves(f) for _, f in rows if algebra.is_scalar(f) and leaves(f) & reached))
    return sorted((row for row in rows if leaves(row[1]) <= reached), key=simplest_first)


def defined_rows(ground: Ground, rows: Sequence[Row], is_strict: bool = False) -> list[Row]:
    """In an order in which each is evidently defined. If `is_strict`, they are relations that need no cases either."""
    by_formula = {row[1]: row for row in rows}
    kept, later = ground.algebra.once(("defined", *by_formula), lambda: _by_definedness(ground, rows))
    return [by_formula[formula] for _, formula in (kept if is_strict else [*kept, *later])]


def _by_definedness(ground: Ground, rows: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    unknowns, kept, pending = Unknowns(ground.algebra.shapes), list[Row](), list(rows)
    general = {fact: unknowns.formula(formula) for fact, formula in rows}
    integers = frozenset(name.name for term, name in unknowns.terms.items() if ground.algebra.shapes.is_whole(term))
    region, later = replace(ground.base, integers=integers), list[Row]()
    for _ in range(2):
        waiting, pending = pending, []
        for row in waiting:
            try:
                fact = resolve(general[row[0]], region)
            except Undecided as obstacle:
                (pending if obstacle.required or not obstacle.question else later).append(row)
            except Undefined:
                continue
            else:
                if region.truth(fact):
                    continue
                is_relation = isinstance(fact, Call) and fact.head in (*ORDERED, "!=")
                (kept if is_relation else later).append(row)
                region = region.assuming(fact) if isinstance(fact, Call) and is_relation else region
    return kept, later


def by_real_rules(ground: Ground, rounds: int, steps: int) -> Steps | None:
    rows = linked(ground, rounds)
    if (
        not is_about_numbers(ground.claim)
        or len(rows) > MAX_REAL_FACTS
        or (rounds and rows == linked(ground, rounds - 1))
    ):
        return None
    return _by_real_rules(ground, rows, steps)


def by_products(ground: Ground, steps: int) -> Steps | None:
    """For a polynomial claim with absolute values. They stay unknowns, which the ground's rows bound."""
    algebra, rows = ground.algebra, [row for row in linked(ground, 0) if row[1].head in ORDERED]
    gaps = [algebra.gap(formula) for formula in (ground.claim, *(row[1] for row in rows))]
    opaque = list({base: None for gap in gaps for m in gap for base, _ in m if getattr(base, "head", "") == "abs"})
    if not opaque or len(rows) > MAX_REAL_FACTS or max(sum(n for _, n in m) for m in gaps[0]) < 2:
        return None
    if seems_to_follow(algebra, ground.claim, [formula for _, formula in rows]) is not False:
        with attempt():
            _, statement, goal = ground.over_reals(rows := defined_rows(ground, rows), opaque)
            if (proof := real_proof(statement, goal, max(steps, PROMISING_STEPS))) is not None:
                return ground.closed_by(rows, proof, opaque)
    return None


def by_one_fact(ground: Ground, steps: int) -> Steps | None:
    """From one fact that ties the claim's terms to others, with what is known of those alone. The latest is first."""
    algebra, own = ground.algebra, leaves(ground.claim)
    terms = {leaf for leaf in own if not algebra.is_scalar(leaf)}
    stated = (row for row in ground.comparisons() if leaves(row[1]) & terms and not leaves(row[1]) <= own)
    for row in sorted(stated, key=lambda row: (bool(row[0].origin), len(leaves(row[1]) - own)))[:MAX_SINGLE_FACTS]:
        rows = linked(replace(ground, claim=Call("and", (ground.claim, row[1]))), 0)
        if is_about_numbers(ground.claim) and (proof := _by_real_rules(ground, rows, steps)):
            return proof
    return None


def by_needed_facts(ground: Ground, steps: int) -> Steps | None:
    """From facts that tie the claim to other terms, if it seems to follow; but without the terms that it can spare."""
    rows = linked(ground, 2)
    if not is_about_numbers(ground.claim) or len(rows) > MAX_SIFTED_FACTS or not _follows(ground, rows):
        return None
    others = (leaf for _, formula in reversed(rows) for leaf in ground.algebra.unknowns(formula))
    for leaf in [leaf for leaf in dict.fromkeys(others) if leaf not in leaves(ground.claim)]:
        fewer = [row for row in rows if leaf not in leaves(row[1])]
        rows = fewer if _follows(ground, fewer) else rows
    return _by_real_rules(ground, rows, steps)


def by_form(ground: Ground, steps: int) -> Steps | None:
    """Of a claim that holds whatever the values of its terms that may have none, such as a quotient."""
    terms = (term for term in subterms(ground.claim) if term.head == "/" or is_analytic(term))
    opaque = [term for term in terms if term.head not in ("exp", "softplus", "sigmoid")]
    proof = real_proof(*ground.over_reals([], opaque)[1:], steps) if opaque else None
    return None if proof is None else ground.closed_by([], proof, opaque)


def _follows(ground: Ground, rows: Sequence[Row]) -> bool | None:
    algebra, facts = ground.algebra, [formula for _, formula in rows]
    return algebra.once(("follows", ground.claim, *facts), lambda: seems_to_follow(algebra, ground.claim, facts))


def is_analytic(term: Call) -> bool:
    is_monomial = term.head == "**" and isinstance(power := term.args[1], Number) and power.value.denominator == 1
    return term.head in REAL_HEADS - {"/", "if", "abs", "max", "min"} and not is_monomial


def _by_real_rules(ground: Ground, rows: Sequence[Row], steps: int) -> Steps | None:
    algebra, facts = ground.algebra, [formula for _, formula in rows]
    follows = _follows(ground, rows)
    ties = sum(len(leaves(formula)) > 1 and not algebra.is_scalar(formula) for formula in facts)
    if follows and steps > LIGHT_STEPS and ties <= MAX_TIES and any(map(is_analytic, subterms(ground.claim))):
        with limited(PROMISING_STEPS * WORK_PER_STEP * 1.5) as allowance:  # no sum of facts will do instead
            steps = max(steps, int(allowance.left / WORK_PER_STEP / 1.5))
    key = ("longest failure", ground.claim, *facts)
    if follows is False or algebra.memory.get(key, -1) >= steps:
        return None
    with attempt():
        rows = defined_rows(ground, rows)
        _, statement, goal = ground.over_reals(rows)
        if (proof := real_proof(statement, goal, steps)) is not None:
            return ground.closed_by(rows, proof)
    algebra.memory[key] = steps
    return None


def real_proof(statement: Statement, goal: Goal, steps: int) -> Proof | None:
    with attempt():
        if goal.advanced().is_evident():
            return []
    key = (goal.claim, goal.guards, goal.region.facts, goal.region.integers, tuple(statement.domains))
    if key not in _SEARCHED:
        _SEARCHED[key] = ProofSearch(replace(statement, claim=goal.claim), 0), None, 0
    search, proof, longest = _SEARCHED[key]
    if proof is None and longest < steps:
        with limited(steps * WORK_PER_STEP) as allowance:
            is_cut_short = allowance.left < steps * WORK_PER_STEP
            search.allow(steps)
            with suppress(*() if is_cut_short else [Exhausted]):  # else a later attempt takes it up again
                proof = search.prove_as_part(goal)
        _SEARCHED[key] = search, proof, steps
    return proof


_SEARCHED: dict[object, tuple[ProofSearch, Proof | None, int]] = {}  # with the length of the longest search


def forget_searches() -> None:
    """So that a verdict does not depend on what ran before."""
    _SEARCHED.clear()
    forget()
