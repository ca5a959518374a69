"""Linear arithmetic on formulas as they are written, which is how most lines of a proof follow from the earlier ones.

Each term that is not linear becomes an unknown, so no denominator is cleared and no case is split. By Farkas's lemma,
the claim then follows exactly if its gap is a combination of the known gaps.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from ...checker.interface.algebra import expanded, primitive
from ...checker.interface.proofs import Goal, Proof, ProofChecker, Region, Step, generalized, larger_first, resolve
from ...language.formulas import conjuncts, times
from ...language.heads import RELATIONS
from ...language.printing import to_text
from ...language.statement import Statement
from ...language.tree import ONE, ZERO, Call, Node, call, rational_value, relations
from ...numeric.gaps import is_strict, relation_gap
from ..reals.drafts import Stuck, attempt
from ..reals.tactics.positivstellensatz.products import Product
from ..reals.tactics.positivstellensatz.programs import vanishing_sum
from .terms import hypothesis_names, unknown_names

Combination = list[tuple[Fraction, Call]]  # relations, with the weight of each one's gap


def by_linear_arithmetic(statement: Statement, goal: Goal) -> Proof | None:
    parts = _comparisons(goal.claim)
    if goal.guards or parts != conjuncts(goal.claim):
        return None
    wanted = [Call(head, part.args) for part in parts for head in ((">=", "<=") if part.head == "==" else [part.head])]
    region = goal.region
    stated = [part for formula in (*region.hypotheses.values(), *region.facts) for part in _comparisons(formula)]
    with attempt():
        known = list(dict.fromkeys([*stated, *_evident_relations(region, _nonlinear_terms([*wanted, *stated]))]))
        proof = _proof(statement, region, {claim: _combination(claim, known) for claim in wanted})
        ProofChecker(statement).check(goal, proof)
        return proof
    return None


def _proof(statement: Statement, region: Region, sums: dict[Call, Combination]) -> Proof:
    used = list(dict.fromkeys(relation for each in sums.values() for _, relation in each))
    unknowns = dict(zip(unknown_names(statement), _nonlinear_terms([*sums, *used]), strict=False))

    def general(relation: Call) -> Call:
        return relations(generalized(statement, Goal(region, relation), unknowns)[1].claim)[0]

    def rewriting(claim: Call, weighted: Combination) -> Step:
        fact = Call(">" if is_strict(claim) else ">=", larger_first(general(claim)))
        total = call("+", *(times(weight, relation_gap(general(relation))) for weight, relation in weighted))
        return {"rule": "rewrite", "fact": to_text(fact), "as": to_text(total)}

    rewrites = [rewriting(claim, weighted) for claim, weighted in sums.items() if weighted[1:]]
    if not unknowns:
        return rewrites
    names = {formula: name for name, formula in region.hypotheses.items()}
    needed = [relation for relation in used if _nonlinear_terms([relation])]
    new = dict(zip((each for each in needed if each not in names), hypothesis_names("fact", region), strict=False))
    stated = {part for formula in names for part in conjuncts(formula)}
    named: Proof = [
        {"rule": "have", "name": name, "fact": to_text(relation), "proof": [{"rule": "known"}] * (relation in stated)}
        for relation, name in new.items()
    ]
    terms = {name: to_text(term) for name, term in unknowns.items()}
    sources = [new.get(relation) or names[relation] for relation in needed]
    return [*named, {"rule": "generalize", "terms": terms, "from": sources, "proof": rewrites}]


def _linear_form(tree: Node) -> dict[Node, Fraction]:
    """The coefficient of each variable, of each term that is not linear, and of 1."""
    form: dict[Node, Fraction] = defaultdict(Fraction)

    def add(part: Node, weight: Fraction) -> None:
        if (value := rational_value(part)) is not None:
            form[ONE] += weight * value
            return
        match part:
            case Call("+" | "-" as head, terms):
                for term in terms:
                    add(term, weight if head == "+" else -weight)
            case Call("*", (left, right)) if (factor := rational_value(left)) is not None:
                add(right, weight * factor)
            case Call("*" | "/" as head, (left, right)) if factor := rational_value(right):
                add(left, weight * factor if head == "*" else weight / factor)
            case _:
                form[part] += weight

    add(tree, Fraction(1))
    return form


def _nonlinear_terms(compared: Iterable[Call]) -> list[Call]:
    terms = (term for relation in compared for term in _linear_form(relation_gap(relation)))
    return list(dict.fromkeys(term for term in terms if isinstance(term, Call)))


def _comparisons(formula: Node) -> list[Call]:
    """Its conjuncts that are equations or inequalities."""
    return [part for part in conjuncts(formula) if isinstance(part, Call) and part.head in RELATIONS.keys() - {"!="}]


def _evident_relations(region: Region, terms: Sequence[Call]) -> Iterator[Call]:
    """What would be lost with the terms' meaning: the sign of each, and which are multiples of each other."""
    first_of_its_form: dict[object, tuple[Call, Fraction]] = {}
    for term in terms:
        with attempt():
            resolved = resolve(term, region)
            heads = [head for head in (">", "<", ">=", "<=") if region.truth(Call(head, (resolved, ZERO)))]
            yield from (Call(head, (term, ZERO)) for head in heads[:1])
            (top_scale, top), (bottom_scale, bottom) = map(primitive, expanded(resolved, region.signs))
            form, scale = (frozenset(top.items()), frozenset(bottom.items())), top_scale / bottom_scale
            other, its_scale = first_of_its_form.setdefault(form, (term, scale))
            if other != term:
                yield Call("==", (term, times(scale / its_scale, other)))


def _combination(claim: Call, known: Sequence[Call]) -> Combination:
    """Known relations whose weighted gaps add up to an inequality's gap. Raises Stuck if there are none."""
    places: dict[Node, int] = {}

    def column(relation: Call, sign: int, strict: bool) -> Product:
        form = _linear_form(relation_gap(relation))
        entries = {places.setdefault(term, len(places)): sign * c for term, c in form.items() if c}
        return Product(dict(entries), 1, (relation,), strict)

    opposite = column(claim, -1, not is_strict(claim))
    signed = [column(each, 1, is_strict(each)) for each in (Call(">", (ONE, ZERO)), *known) if each.head != "=="]
    found = vanishing_sum([opposite, *signed], [column(each, 1, False) for each in known if each.head == "=="])
    own = next((weight for weight, product in found if product is opposite), None)
    if own is None:
        raise Stuck
    weighted = ((weight / own, product.factors[0]) for weight, product in found if product is not opposite)
    return [(weight, relation) for weight, relation in weighted if isinstance(relation, Call)]
