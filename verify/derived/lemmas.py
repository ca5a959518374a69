"""What the derived rules know of sums and extremes: small whole theorems, each proved from the laws on first use.

A name that starts with a, b or p is a vector of length K >= 1, and j is an index. Any other is a number.
"""

from collections.abc import Callable, Iterable, Sequence
from contextvars import Context
from functools import lru_cache, wraps
from typing import ParamSpec

from ..checker.interface.proofs import Goal, Proof, ProofChecker, Region, Step, Theorem, real_statement
from ..language.domains import Domain, Range, Vectors
from ..language.formulas import TRUE
from ..language.parser import parse
from ..language.statement import read_statement
from ..language.tree import Symbol, relations

_Shape = ParamSpec("_Shape")
_EACH = "for i in range(K)"
_GIVEN = "given"


def _kept(prove: Callable[_Shape, Theorem]) -> Callable[_Shape, Theorem]:
    """It is proved outside the caller's allowance, so that no count of work depends on what ran before."""

    @wraps(prove)
    def once(*shape: _Shape.args, **named: _Shape.kwargs) -> Theorem:
        return Context().run(prove, *shape, **named)

    return lru_cache(maxsize=512)(once)  # type: ignore[return-value]


# Numbers


@_kept
def equal_or_not() -> Theorem:
    return _proved([], "x == y or x != y", [{"rule": "cases", "on": "x == y", "holds": [], "fails": []}])


@_kept
def weighing(relation: str) -> Theorem:
    return _proved(["w > 0", f"x {relation} 0"], f"w*x {relation} 0", [])


@_kept
def scaling(relation: str) -> Theorem:
    """Of a bound, by a weight of the sign that makes it an upper one."""
    return _proved([f"0 {relation} w", f"s {relation} v"], "w*s <= w*v", [])


@_kept
def sign_of_gap(relation: str, bound: str, times: int) -> Theorem:
    """The gap g of l and r has the sign of a sum s, of which a multiple of it is the value or an upper bound."""
    gap = "r - l" if relation[0] == "<" else "l - r"
    premises = [f"s {relation.replace('<', '>')} 0", f"s {bound} {_multiple(times)}", f"g == {gap}"]
    equations = [_solving(2, "g"), *[_solving(1, "s")] * (bound == "==")]
    steps = [_recall([_GIVEN, 0], equations)] if bound == "==" else [_combine([[_GIVEN, 0], [_GIVEN, 1]], equations)]
    return _whole(premises, f"l {relation} r", steps)


@_kept
def shares(count: int) -> Theorem:
    """Of positive numbers that sum to 1, the last is what the others leave, and each other is less than that."""
    names = [f"x{place}" for place in range(count)]
    rests = [" - ".join(["1", *names[:place]]) for place in range(count)]
    premises = [f"{' + '.join(names)} == 1", *(f"{name} > 0" for name in names)]
    claims = [f"{rests[-1]} == {names[-1]}", *(f"{names[place]} < {rests[place]}" for place in range(count - 1))]
    later = [[[_GIVEN, 1 + other] for other in range(place + 1, count)] for place in range(count - 1)]
    proofs = [[_recall([_GIVEN, 0])], *([_combine(sources, [_solving(0, names[-1])])] for sources in later)]
    return _whole(premises, " and ".join(claims), _parts(*proofs))


# Vectors


@_kept
def entries(kind: str) -> Theorem:
    """Each has a value. Those of a simplex lie in (0, 1], and sum to 1."""
    if kind != "simplex":
        return _whole([], f"all(a[i] == a[i] {_EACH})", [])
    positive, total = ["a", "domain", 0], ["a", "domain", 2]
    bounded = [_within_total(positive), _recall("term", [{"by": total, "term": "sum(a)"}])]
    claim = f"all(a[i] > 0 {_EACH}) and all(a[i] <= 1 {_EACH}) and sum(a) == 1"
    return _whole([], claim, _parts([_recall(positive)], _fixing("z", bounded), [_recall(total)]), kind)


@_kept
def built_entries() -> Theorem:
    return _whole([], f"all([a[k] for k in range(K)][i] == a[i] {_EACH})", [])


@_kept
def counting() -> Theorem:
    return _whole([], f"sum(1 {_EACH}) == K", [_law("count", "count", [_combine([0])], "1"), _recall("count")])


@_kept
def summable() -> Theorem:
    return _whole([], "sum(a) == sum(a)", [])


@_kept
def monotone(relation: str) -> Theorem:
    """A sum has the sign of its terms."""
    premise, claim = f"all(a[i] {relation} 0 {_EACH})", f"sum(a) {relation} 0"
    if relation != ">":
        law = _law("sum of zeros" if relation == "==" else "sum", "total", [_recall(_GIVEN)], "a[i]")
        return _whole([premise], claim, [law, _recall("total")])
    law = _law("term", "term", _parts([_recall(0)], _weakened(_GIVEN)), "a[i]", x="0")
    return _whole([premise], claim, [law, _instance(_GIVEN, "0", "first", [_recall(0)]), _combine(["term", "first"])])


@_kept
def within_total(relation: str) -> Theorem:
    steps = _fixing("z", [_within_total(_GIVEN), _recall("term")])
    return _whole([f"all(a[i] {relation} 0 {_EACH})"], f"all(a[i] <= sum(a) {_EACH})", steps)


@_kept
def linear(total: str, products: tuple[tuple[str, str], ...], times: int) -> Theorem:
    """The total is `times` the sum of the products. Each of those is, or is at most, a number x, and g is their sum."""
    names = [f"x{place}" for place in range(len(products))]
    premises = [f"{product} {relation} {name}" for (product, relation), name in zip(products, names, strict=True)]
    exact = [_solving(place, names[place]) for place, (_, relation) in enumerate(products) if relation == "=="]
    bounded = [[_GIVEN, place] for place, (_, relation) in enumerate(products) if relation != "=="]
    steps = [_combine(bounded, [_solving(len(products), "g"), *exact])]
    claim = f"{total} {'<=' if bounded else '=='} {_multiple(times)}"
    return _whole([*premises, f"g == {' + '.join(names)}"], claim, steps)


@_kept
def extreme(kind: str) -> Theorem:
    """No term lies beyond it, and one attains it."""
    term, relation = ("a[i]", "<=") if kind == "max" else ("-a[i]", ">=")
    bounds = _fixing("z", [_upper_bound(term), _recall("bound")])
    attained = [_law("maximum", "attained", [_recall(0)], term), _recall("attained")]
    claim = f"all(a[i] {relation} {kind}(a) {_EACH}) and any(a[i] == {kind}(a) {_EACH})"
    return _whole([], f"{kind}(a) == {kind}(a) and {claim}", _parts(bounds, attained))


@_kept
def averaging() -> Theorem:
    average = _law("average", "average", [_recall(0)], "a[i]")
    steps = [average, _evident([0], [{"by": "average", "term": "sum(a)"}])]
    return _whole([], "mean(a) == sum(a)/K", steps, divides=True)


@_kept
def congruent(kind: str) -> Theorem:
    """Sums or extremes of equal terms are equal."""
    sign = "-" * (kind == "min")

    def at_most(own: str, other: str) -> Step:
        equal = _instance(_GIVEN, "z", "equal", [_recall("member")])
        each = [_upper_bound(f"{sign}{other}[i]"), equal, _recall("bound", [{"by": "equal", "term": "a[z]"}])]
        given = _parts([_recall(0)], _fixing("z", each))
        return _law("least bound", own, given, f"{sign}{own}[i]", r=f"max({sign}{other}[i] {_EACH})")

    steps = [at_most("a", "b"), at_most("b", "a"), _evident([["a", 1], ["b", 1]])]
    if kind == "sum":
        steps = [_law("sum of zeros", "zero", [_recall(_GIVEN)], "a[i] - b[i]"), _recall("zero")]
    return _whole([f"all(a[i] == b[i] {_EACH})"], f"{kind}(a) == {kind}(b)", steps)


@_kept
def one_term_apart(term: str, usual: str, total: str) -> Theorem:
    """`total` is the sum of the usual terms, with the one at j exchanged for its own. `term` chooses between them."""
    excess, low, high = f"a[i] - {usual}", ["member", 0], ["member", 1]

    def none_in(name: str, indices: str, is_index: Proof) -> Step:
        each = [_instance(_GIVEN, "z", "term", is_index), _evident([low, high, "term"])]
        return _law("sum of zeros", name, _fixing("z", each), excess, indices)

    steps = [
        _law("split", "range(K)", _parts([_combine([1])], [_combine([2])]), excess, m="j"),
        _law("split", "range(j, K)", [_combine([2])], excess, "range(j, K)", m="j + 1"),
        none_in("range(j)", "range(j)", _parts([_combine([low])], [_combine([high, 2])])),
        none_in("range(j + 1, K)", "range(j + 1, K)", _parts([_combine([low, 1])], [_combine([high])])),
    ]
    sums = [{"by": step["name"], "term": f"sum(a[i] for i in {step['name']})"} for step in steps]
    steps.append(_instance(_GIVEN, "j", "own", _parts([_combine([1])], [_combine([2])])))
    steps.append(_combine([], [*sums, {"by": "own", "term": "a[j]"}]))
    return _whole([f"all(a[i] == ({term}) {_EACH})"], f"sum(a) == {total}", steps)


def _proved(facts: Sequence[str], claim: str, proof: Proof, kind: str = "vector") -> Theorem:
    names = sorted(frozenset[str]().union(*(parse(text).free for text in (*facts, claim))))
    domains: dict[str, Domain] = {
        name: Vectors(kind, Symbol("K")) if _is_vector(name) else Range(whole=name in ("K", "j")) for name in names
    }
    statement = real_statement(read_statement("0 == 0"), domains, TRUE, ())
    known = tuple(relation for text in facts for relation in relations(statement.read(text, "formula")))
    goal = Goal(Region(known, statement.scope.integers), statement.read(claim, "formula"))
    return ProofChecker(statement).check(goal, proof)


def _whole(premises: Sequence[str], claim: str, proof: Proof, kind: str = "vector", divides: bool = False) -> Theorem:
    """The proof knows the premises as one hypothesis, and that K >= 1 and j is an index as its first facts."""
    if premises:
        claim = f"implies({' and '.join(premises)}, {claim})"
        proof = [{"rule": "suppose", "name": _GIVEN, "proof": proof}]
    names = parse(claim).free
    facts = ["K >= 1"] * any(name == "K" or _is_vector(name) for name in names) + ["j >= 0", "j < K"] * ("j" in names)
    places = range(len(facts))
    defined = _evident(places) if divides else _evident([], [{"by": place} for place in places])
    return _proved(facts, claim, [{"rule": "total", "name": "defined", "defined": [defined], "proof": proof}], kind)


def _multiple(times: int) -> str:
    return "g" if times == 1 else f"{times}*g"


def _is_vector(name: str) -> bool:
    return name[0] in "abp"


# Steps


def _law(law: str, name: str, given: Proof, term: str, indices: str = "range(K)", **at: str) -> Step:
    values = {"e": f"function({term} for i in {indices})", **at}
    return {"rule": "law", "law": law, "name": name, "at": values, "given": given}


def _upper_bound(term: str) -> Step:
    given = _parts([_recall(0)], [_recall(["member", 0])], [_recall(["member", 1])])
    return _law("upper bound", "bound", given, term, x="z")


def _within_total(signs: object) -> Step:
    """Of the term at z, if the hypothesis says that none is negative."""
    given = _parts([_recall(["member", 0])], [_recall(["member", 1])], _weakened(signs))
    return _law("term", "term", given, "a[i]", x="z")


def _weakened(signs: object) -> Proof:
    return _fixing("k", [_instance(signs, "k", "sign", [_recall("member")]), _combine(["sign"])])


def _fixing(variable: str, proof: Proof) -> Proof:
    return [{"rule": "fix", "variable": variable, "name": "member", "proof": proof}]


def _instance(source: object, value: str, name: str, given: Proof) -> Step:
    return {"rule": "instantiate", "of": source, "value": value, "name": name, "given": given}


def _parts(*proofs: Proof) -> Proof:
    return [{"rule": "parts", **{str(place): proof for place, proof in enumerate(proofs)}}] if proofs[1:] else proofs[0]


def _recall(source: object, equations: Sequence[Step] = ()) -> Step:
    return {"rule": "recall", "of": source, "equations": list(equations)}


def _combine(sources: Iterable[object], equations: Sequence[Step] = ()) -> Step:
    return {"rule": "combine", "from": [{"of": source} for source in sources], "equations": list(equations)}


def _evident(sources: Iterable[object], equations: Sequence[Step] = ()) -> Step:
    return {"rule": "unknowns", "from": list(sources), "equations": list(equations), "proof": []}


def _solving(premise: int, name: str) -> Step:
    return {"by": [_GIVEN, premise], "term": name}
