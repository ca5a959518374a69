"""Each textbook theorem, as the checker reads it, holds on small cases. A weakened one is false, and is refused."""

from fractions import Fraction
from itertools import accumulate, product

import pytest

from verify.checker.finite.instances import Instance, assumed
from verify.checker.finite.structures import Function, Listed
from verify.checker.region import Region
from verify.checker.rules.abstract.context import locals_of
from verify.checker.rules.abstract.formulas import Normaliser
from verify.checker.textbook import THEOREMS
from verify.derived.checking import accept
from verify.engine.accepted import result_of
from verify.language.abstract.domains import FUNCTIONS, NATURALS, is_numeric, parts_of
from verify.language.abstract.formulas import FALSE
from verify.language.abstract.shapes import Shapes
from verify.language.formulas import TRUE
from verify.language.statement import read_statement
from verify.language.tree import number

from .by_hand import Model, apply, certificate_of, is_accepted, proving, recall, stated, step, total

BY_TEXTBOOK = [step("textbook")]
FAIR, BIASED = [[0, 1], [1, 1]], [[0, 1], [1, 3]]


def theorem(name, old="", new="", **vars):
    """With one piece of its text changed, or with other domains."""
    own = stated("") | THEOREMS[name].stated
    claim, *assume = (text.replace(old, new) for text in (own["claim"], *own["assume"]))
    return own | {"claim": claim, "assume": assume, "vars": own["vars"] | vars}


def tables(values, length):
    return [list(entries) for entries in product(values, repeat=length)]


def mcdiarmid_points():
    for n, values in ((1, (0, 1, 2)), (2, (0, 1))):
        for f, (draws, t) in product(tables(values, 2**n), ((BIASED, "-3"), (FAIR, "1/2"))):
            yield {"X": [0, 1], "D": draws, "n": n, "f": f, "c": 1, "t": t}
    for f, t in product(([0, 1, 1, 2], [0, 1, 1, 3]), ("-1/4", "1/4", "4")):
        yield {"X": [0, 1], "D": FAIR, "n": 2, "f": f, "c": 1, "t": t}


def symmetrisation_points():
    rows = tables((-1, 1), 2)
    for n, draws, phi in product((1, 2), (FAIR, BIASED), (rows[:1], rows[:2], rows[1:3], rows[:3], rows)):
        yield {"X": [0, 1], "D": draws, "n": n, "Theta": list(range(len(phi))), "M": 1, "phi": phi}
    yield SHATTERED


def contraction_points():
    for a, b, c in product((["1/2", 0], ["1/2", "-1/2"]), tables((-1, 0, 1), 2), (0, "1/2")):
        yield {"Theta": [0, 1], "n": 2, "K": 2, "M": 1, "a": [[0, 0], a], "b": [[0, 0], b], "c": [0, c]}


def orthogonal_points():
    for n in (1, 2, 3):
        yield from ({"n": n, "u": u} for u in tables(([1, 0], [1, 1], [-2, 1]), n))


SHATTERED = {"X": [0, 1, 2], "D": [[x, 1] for x in range(3)], "n": 1, "M": 1}
SHATTERED |= {"Theta": list(range(8)), "phi": tables((-1, 1), 3)}
POINTS = {
    "mcdiarmid": mcdiarmid_points,
    "symmetrisation": symmetrisation_points,
    "contraction": contraction_points,
    "orthogonal-signs": orthogonal_points,
}


def test_every_theorem_has_its_cases():
    assert POINTS.keys() == {name for name, *_ in WEAKENED} == THEOREMS.keys() - {"lipschitz-cover"}


@pytest.mark.parametrize("name", POINTS)
def test_a_theorem_holds_wherever_its_hypothesis_does(name):
    statement = read_statement(**theorem(name))
    normal = Normaliser(Shapes(locals_of(statement)))
    hypothesis, met = assumed(statement, normal.shapes), 0
    for point in POINTS[name]():
        instance = Instance(statement, point, 2, Region(), normal=normal)
        if instance.says(hypothesis) != FALSE:
            met += 1
            assert instance.says(statement.claim) == TRUE, point
    assert met >= 20


COIN = {"X": [0, 1], "D": FAIR, "n": 1, "f": [0, 1], "c": 1, "t": 1}
TWO_POINTS = {"Theta": [0, 1], "n": 1, "K": 1, "M": 2, "a": [[0], [1]], "b": [[0], [2]], "c": [0, 0]}
WEAKENED = [
    ("mcdiarmid", ("<= c", "<= 2*c"), {}, COIN | {"c": "1/2"}),
    ("mcdiarmid", ("for i in range(n)", "for i in range(n - 1)"), {}, COIN | {"c": 0}),
    ("mcdiarmid", ("/8", "/9"), {}, COIN),
    # The bound must hold whatever the other draws are.
    (
        "mcdiarmid",
        ("A[j] == B[j]", "A[j] == p and B[j] == p"),
        {"p": "X"},
        COIN | {"n": 2, "f": [0, 0, 0, 1], "c": 0, "p": 0},
    ),
    ("symmetrisation", ("<= 2*", "<= "), {}, SHATTERED),
    (
        "symmetrisation",
        ("B in iid(D, n)", "B in iid(P, n)"),
        {"P": "distribution(X)"},
        {"X": [0, 1], "D": [[1, 1]], "P": [[0, 1]], "n": 1, "Theta": [0], "M": 1, "phi": [[0, 1]]},
    ),
    ("contraction", ("K*abs", "2*K*abs"), {}, TWO_POINTS),
    ("contraction", ("Theta for i in range(n)", "Theta for i in range(n - 1)"), {}, TWO_POINTS),
    ("contraction", ("b(k)[i] - b(l)[i]", "b(k)[i] - b(k)[i]"), {}, TWO_POINTS),
    (
        "orthogonal-signs",
        ("signs(n)", "iid(D, n)"),
        {"D": "distribution(sign)"},
        {"n": 2, "u": [[1], [1]], "D": [[1, 1]]},
    ),
]


@pytest.mark.parametrize(("name", "change", "vars", "witness"), WEAKENED)
def test_a_weakened_theorem_is_false_and_is_refused(name, change, vars, witness):
    weakened = theorem(name, *change, **vars)
    assert is_accepted(proving(theorem(name), BY_TEXTBOOK))
    assert not is_accepted(proving(weakened, BY_TEXTBOOK))
    assert is_accepted(certificate_of("refuted", weakened, witness=witness))


class OnALattice(Model):
    """[0, 1] is its multiples of a step, and the functions and the sequences of functions are those that are given."""

    def __init__(self, steps, functions, sequences):
        super().__init__()
        self._points = Listed([number(Fraction(place, steps)) for place in range(steps + 1)])
        self._functions = Listed([self._function(values) for values in functions])
        self._sequences = Listed([tuple(map(self._function, each)) for each in sequences])

    def _function(self, values):
        return Function(None, dict(zip(self._points.members, map(number, values), strict=True)).__getitem__)

    def collection(self, tree, values):
        kind, args = parts_of(tree)
        if kind == FUNCTIONS:
            return self._sequences if args[0] == NATURALS else self._functions
        return self._points if is_numeric(tree) else super().collection(tree, values)


def path(start, moves):
    return [max(-1, min(1, value)) for value in accumulate(moves, initial=start)]


def zigzags(k):
    """Each starts at an odd multiple of 1/k from -1, and has the slope 1 or -1 on each of k cells of two steps."""
    starts, move = (Fraction(2 * place + 1, k) - 1 for place in range(k)), Fraction(1, 2 * k)
    return [path(start, [m for m in moves for _ in "ab"]) for start in starts for moves in tables((move, -move), k)]


def cover_holds(stated, k, count, functions, sequences):
    """Its hypothesis, and its claim."""
    statement, model = read_statement(**stated), OnALattice(2 * k, functions, sequences)
    normal, values = Normaliser(Shapes(locals_of(statement))), {"k": number(k), "N": number(count)}
    return [model.holds(normal.formula(formula), values) for formula in (*statement.assumptions, statement.claim)]


@pytest.mark.parametrize(("k", "slopes"), [(1, (-2, -1, 0, 1, 2)), (2, (-1, 1))])
def test_the_zigzags_cover_the_lipschitz_functions(k, slopes):
    move, centres = Fraction(1, 2 * k), zigzags(k)
    paths = {
        tuple(path(start * move, moves))
        for start in range(-2 * k, 2 * k + 1)
        for moves in tables([slope * move for slope in slopes], 2 * k)
    }
    assert cover_holds(theorem("lipschitz-cover"), k, len(centres), paths, [centres]) == [True, True]
    assert len(centres) == k * 2**k


def test_a_smaller_cover_is_false_and_is_refused():
    """No one value is within 1/2 of both -1 and 1."""
    weakened, constants = theorem("lipschitz-cover", "k*2**k", "k - 1"), [[Fraction(v, 4)] * 5 for v in range(-4, 5)]
    assert is_accepted(proving(theorem("lipschitz-cover"), BY_TEXTBOOK))
    assert not is_accepted(proving(weakened, BY_TEXTBOOK))
    assert cover_holds(weakened, 2, 1, constants, [[each] for each in constants]) == [True, False]


@pytest.mark.parametrize(
    ("name", "where"),
    [
        ("lipschitz-cover", {"in_H(g)": "g(0) == g(0)"}),
        ("orthogonal-signs", {"norm(w)": "inner(w, w)"}),
        ("contraction", {"sup(w)": "0"}),
    ],
)
def test_another_definition_makes_another_statement(name, where):
    assert not is_accepted(proving(theorem(name) | {"where": where}, BY_TEXTBOOK))


def test_the_rule_is_only_a_whole_proof():
    own = theorem("orthogonal-signs")
    assert not is_accepted(proving(own, [step("have", fact="0 == 1", name="h", proof=BY_TEXTBOOK)]))
    assert not is_accepted(proving(own, [*BY_TEXTBOOK, recall()]))


def test_a_result_lists_a_theorem_through_citations_at_each_check():
    at = {"n": "1", "u": "[0*w for i in range(1)]"}
    table = [
        {"name": "signs", "statement": theorem("orthogonal-signs"), "proof": BY_TEXTBOOK},
        {
            "name": "first",
            "statement": stated("w == w", {"w": "space"}),
            "proof": [total(apply("signs", at), recall())],
        },
    ]
    proof = [total(apply("first", {}), recall())]
    certificate = certificate_of("proved", stated("x == x"), example={"x": "0"}, proof=proof, lemmas=table)
    for _ in range(2):  # the second time, the lemmas are kept
        assert result_of(accept(certificate)).textbook == ["orthogonal-signs"]


def test_a_kept_lemma_rests_on_the_lemmas_that_it_cited():
    def citing(claim, bound):
        cited = {"name": "bound", "statement": stated(f"x > {bound}", {"x": "(0, oo)"}), "proof": []}
        proof = [total(apply("bound", {"x": "y"}), recall("c"))]
        return proving(stated(claim), proof, [cited] if bound is not None else [])

    assert is_accepted(citing("implies(y > 0, y > -1)", -1))
    assert not is_accepted(citing("implies(y > 0, y > -1)", -2))
    assert not is_accepted(citing("implies(y > 0, y > -1)", None))
    assert not is_accepted(citing("implies(y > 0, y > 1)", -1))
