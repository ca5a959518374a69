"""Each law is accepted where it applies, holds on small instances, and needs every conjunct of its premise."""

import random
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import pytest

from verify.checker.finite.structures import Function, Listed, Product
from verify.checker.goals import Goal
from verify.checker.outcomes import CertificateError
from verify.checker.region import Region
from verify.checker.rules.abstract.context import Context, total, with_hypothesis
from verify.checker.rules.abstract.laws import LAWS, law_at
from verify.checker.theorems import ProofChecker
from verify.language.abstract.domains import REALS, interval
from verify.language.abstract.formulas import FALSE
from verify.language.errors import InputError
from verify.language.formulas import TRUE, conjuncts
from verify.language.heads import CLASSES
from verify.language.parser import parse
from verify.language.printing import to_text
from verify.language.statement import read_statement
from verify.language.tree import Call, number

from .by_hand import GRID, NEAR, Model, law, recall, worked_out

FEWEST_INSTANCES, MOST_INSTANCES = 30, 3_000


def numbers(*values):
    return [number(Fraction(value)) for value in values]


def exact(function):
    """Of rationals, or of tuples of them, as a function of the interpretation's values."""

    def plain(value):
        return tuple(map(plain, value)) if isinstance(value, tuple) else worked_out(value).value

    def tree(value):
        return tuple(map(tree, value)) if isinstance(value, tuple) else number(Fraction(value))

    return lambda argument: tree(function(plain(argument)))


def functions(*formulas):
    return [Function(None, exact(formula)) for formula in formulas]


@dataclass(frozen=True)
class Classified(Function):
    """With the best constant for each class, worked out by hand. None if it is in the class for no constant."""

    convexity: int | None = None
    smoothness: int | None = None
    slope: int | None = None
    is_increasing: bool = False


def classified(source, *rows):
    return [Classified(source, exact(formula), exact(gradient), *constants) for formula, gradient, *constants in rows]


class WithClasses(Model):
    def formula(self, tree, values, sign=1):
        if tree.head not in CLASSES:
            return super().formula(tree, values)
        f, *given = (self.value(part, values) for part in tree.args)
        if tree.head == "is_increasing":
            is_in = f.is_increasing
        elif tree.head == "is_differentiable":  # each kink is at 0
            is_in = isinstance(given[0], tuple) or (
                abs(given[0].value) <= 1 and (f.smoothness is not None or given[0].value)
            )
        elif tree.head == "is_convex":
            is_in = f.convexity is not None and given[0].value <= f.convexity
        else:
            least = f.smoothness if tree.head == "is_smooth" else f.slope
            is_in = least is not None and given[0].value >= least
        return TRUE if is_in else FALSE

    def applied(self, function, argument):
        """A list of numbers is 7 outside its places."""
        is_list = isinstance(function, tuple) and not any(isinstance(entry, Listed | tuple) for entry in function)
        is_outside = is_list and argument.value not in range(len(function))
        return number(7) if is_outside else super().applied(function, argument)


def weighing(*atoms):
    return Listed(numbers(*(value for value, _ in atoms)), numbers(*(weight for _, weight in atoms)))


ON_A_SEGMENT = classified(
    interval(*numbers(-1, 1)),
    (lambda u: u, lambda u: 1, 0, 0, 1, True),
    (lambda u: -u * u / 2, lambda u: -u, -1, 1, 1),
    (lambda u: u * u / 2 - u, lambda u: u - 1, 1, 1, 2),
    (abs, lambda u: 1 if u >= 0 else -1, 0, None, 1),
    (lambda u: -abs(u), lambda u: -1 if u >= 0 else 1, None, None, 1),
    # These have other values where they have none: outside the segment, and as a gradient at a kink.
    (lambda u: u * u / 2 if abs(u) <= 1 else 0, lambda u: u if abs(u) <= 1 else 9, 1, 1, 1),
    (lambda u: abs(u) - u * u / 2, lambda u: 9 if u == 0 else u / abs(u) - u, -1, None, 1),
)
ON_THE_PLANE = classified(
    Product([REALS] * 2),
    (lambda u: u[0] - u[1], lambda u: (1, -1), 0, 0, 2),  # its slope is the root of 2, and only whole ones are tried
    (lambda u: u[0] ** 2 / 2 + u[1] ** 2, lambda u: (u[0], 2 * u[1]), 1, 2),
    (lambda u: u[0] * u[1], lambda u: (u[1], u[0]), -1, 1),
)
SMALL, WHOLE = numbers(-2, -1, 0, 1, 2), numbers(-1, 0, 1, 2, 3)
PLANE = [tuple(numbers(*entries)) for entries in ((0, 0), (1, 0), (0, -1), (1, 1), (-1, 1))]
TERMS = functions(
    lambda z: 0, lambda z: 1, lambda z: -1, lambda z: z, lambda z: z * z, lambda z: 1 - 2 * z, lambda z: z * z - 1
)
TABLES = [
    Function(None, lambda x, formula=formula: Function(None, exact(lambda y: formula(x.value, y))))
    for formula in (lambda x, y: x * y, lambda x, y: x - y * y, lambda x, y: abs(x + y), lambda x, y: -1)
]
DISTRIBUTIONS = [weighing((0, 1)), weighing((-1, 1), (1, 3)), weighing((-1, 2), (0, 1), (1, 1))]

# The domain of each variable, and the values that it is tried at.
VARIABLES = {
    **dict.fromkeys(("u", "v", "w", "r", "x", "y"), ("reals", SMALL)),
    **dict.fromkeys(("L", "mu"), ("reals", numbers(-1, 0, 1, 2))),
    **dict.fromkeys(("a", "b", "m", "n", "k"), ("integers", WHOLE)),
    **dict.fromkeys(("U", "V"), ("space", PLANE)),
    **dict.fromkeys(("h", "j"), ("function(reals, reals)", TERMS)),
    **dict.fromkeys(("D", "F"), ("distribution(integers [-1, 1])", DISTRIBUTIONS)),
    "W": ("distribution(reals)", DISTRIBUTIONS),
    "q": ("function(reals, reals)", functions(lambda z: 1, lambda z: Fraction(1, 2), lambda z: 2 - 3 * z, lambda z: z)),
    "H": ("function(reals, function(reals, reals))", TABLES),
    "f": ("function([-1, 1], reals)", ON_A_SEGMENT),
    "o": ("function([0, 0], reals)", classified(interval(*numbers(0, 0)), (lambda u: 0, lambda u: 1, 9, -9, -9))),
    "G": ("function(space, reals)", ON_THE_PLANE),
}


def over(source, **others):
    each = {"e": "h", "g": "j", "p": "q"}
    return {name: f"function({term}(z) for z in {source})" for name, term in each.items()} | {"x": "k"} | others


def nested(outer, inner):
    return {"e": f"function(function(H(s)(t) for t in {inner}) for s in {outer})"}


def events(source):
    return over(source, P=f"function(j(z) > 0 for z in {source})")


def drawing(product, **others):
    return over('"reals"', S=product, i="k", j="m") | others


def halves(first, second):
    return {"e": f"function(function(H(s[0])(t[0] + t[m - 1]) for t in {second}) for s in {first})"}


# What stands for a law's parameters. One that is left out is the variable of its own name.
NUMBERS, VECTORS = {}, {"u": "U", "v": "V"}
RANGE, WEIGHED, INTERVAL = over("range(a, b)"), over("D"), over('"[u, v]"', x="x")
FILTERED = over('"[-1, 1]" if z > u', x="x")
ON_INTERVAL, ON_POINT = {"g": "h"}, {"f": "o", "g": "h"}
ON_SPACE = {"f": "G", "x": "U", "y": "V"}
FIRST, SECOND = "range(a, b)", "range(m, n)"
PRODUCTS = ("iid(W, n)", "signs(n)", "independent((D, F))")

SETTINGS = {
    **dict.fromkeys(("magnitude", "larger", "smaller", "root", "limit"), (NUMBERS,)),
    **dict.fromkeys(
        (
            *("square", "definiteness", "norm", "norm bound", "square bound", "scaling", "triangle"),
            *("cauchy-schwarz", "squared cauchy-schwarz"),
        ),
        (NUMBERS, VECTORS, {"u": "(u, v)", "v": "(x, y)"}),
    ),
    **dict.fromkeys(
        (
            *("empty", "count", "split", "reversal", "sum", "sum of zeros", "term", "average", "maximum"),
            *("empty product", "product", "positive product", "split product", "cauchy-schwarz for sums"),
            "weighted jensen",
        ),
        (RANGE,),
    ),
    **dict.fromkeys(
        (
            *("mean", "positive mean", "mean of zeros", "finite combination", "finite size", "domination"),
            *("cauchy-schwarz for means", "jensen"),
        ),
        (RANGE, WEIGHED),
    ),
    **dict.fromkeys(("upper bound", "least bound", "members"), (RANGE, INTERVAL, FILTERED)),
    **dict.fromkeys(
        (
            *("weaker convexity", "tangent", "growth", "stationary", "differentiable"),
            *("descent", "gradients", "interpolation"),
        ),
        (ON_INTERVAL, ON_SPACE),
    ),
    **dict.fromkeys(
        ("chords", "convex by chords", "slopes", "lipschitz by slopes", "rises", "increasing by rises"), (ON_INTERVAL,)
    ),
    "gradient bound": (ON_INTERVAL, ON_SPACE, ON_POINT),
    "smooth by remainders": (ON_INTERVAL, ON_POINT),
    "binomial theorem": (NUMBERS,),
    "congruence": (over('"reals"', x="x"), {"e": "G", "x": "U", "y": "V"}),
    "induction": ({"P": 'function(h(z) >= r for z in "integers")'},),
    "choice": ({"P": "function(function(H(s)(t) >= r for t in range(m)) for s in range(k))"},),
    "sum of sums": (nested(FIRST, SECOND),),
    "sum of means": (nested(FIRST, SECOND), nested(FIRST, "D")),
    "mean of sums": (nested(FIRST, SECOND), nested("D", SECOND)),
    "mean of means": (nested(FIRST, SECOND), nested("D", SECOND), nested(FIRST, "D")),
    **dict.fromkeys(("finite sum", "finite mean"), (nested(FIRST, "D"),)),
    "fubini": (nested("D", "F"), nested(FIRST, "D"), nested("D", SECOND)),
    "some member": (events(FIRST), events('"[u, v]"')),
    "bounded mean": (over("W"), WEIGHED),
    "bounded supremum": (INTERVAL, RANGE),
    "almost surely": (events(FIRST), events("D")),
    **dict.fromkeys(("event", "either event"), ({"P": "u > 0", "Q": "v > 0"},)),
    **dict.fromkeys(("draw", "two draws"), tuple(map(drawing, PRODUCTS))),
    "all draws": tuple(drawing(product, **nested('"integers"', '"reals"')) for product in PRODUCTS),
    "fair sign": ({"e": "function(h(z[k]) for z in signs(1))"},),
    "signs": ({"e": "function(H(z[0])(z[k]) for z in signs(n))"},),
    "split draws": (halves("iid(W, k)", "iid(W, m)"), halves("signs(k)", "signs(m)")),
}

# Conjuncts that no small instance shows to be needed, besides those that say is_finite. Most only keep a law to its
# usual setting. test_total_reading.py and test_deduction.py have the cases for the others.
NO_SMALL_COUNTEREXAMPLE = {
    "congruence": ["is_plain"],
    "choice": ["is_defined"],
    **{f"{outer} of {inner}s": ["has_finitely_many"] for outer in ("sum", "mean") for inner in ("sum", "mean")},
    "tangent": ["x in C"],  # which has_gradient says too
    "stationary": ["x in C"],
    "gradient bound": ["L >= 0"],  # in a space of no dimension
    "finite sum": ["a <= b"],
    "finite mean": ["a < b"],
    "fubini": ["has_weights", "has_inner_weights"],
    "domination": ["has_weights", "all(norm(e(z)) <= g(z) for z in C)"],
    "cauchy-schwarz for means": ["has_weights"],
    "upper bound": ["is_instance"],
    **{f"bounded {loop}": ["is_bounded"] for loop in ("mean", "supremum")},  # see test_evident_bounds.py
    **{name: ["has_draws"] for name in ("draw", "two draws", "all draws")},
    "fair sign": ["is_one_sign"],
    "signs": ["are_signs", "n >= 1"],
}


class Instances(NamedTuple):
    at: dict
    checker: ProofChecker
    goal: Goal
    premises: dict  # by the text of each conjunct
    conclusion: object
    model: Model


def conjuncts_of(name):
    return [to_text(part) for part in conjuncts(parse(LAWS[name].premise))] if LAWS[name].premise else []


@cache
def statement_in(names):
    return read_statement("0 == 0", {name: VARIABLES[name][0] for name in names})


def instances_of(name, setting, monkeypatch):
    own = LAWS[name]
    at = {parameter: setting.get(parameter, parameter) for parameter in own.parameters.split()}
    texts = " ".join(at.values())
    used = (word for word in "".join(c if c.isalnum() else " " for c in texts).split() if word in VARIABLES)
    checker = ProofChecker(statement_in(tuple(sorted(set(used)))))
    goal = Goal(Region(integers=checker.statement.scope.integers), TRUE)
    context = Context(checker, {}, goal)
    values = {parameter: context.read(text) for parameter, text in at.items()}
    premises = {}
    for text in conjuncts_of(name):
        with monkeypatch.context() as patch:
            patch.setitem(LAWS, name, own._replace(premise=text))
            premises[text] = context.normal.formula(law_at(name, values, context.shapes)[0])
    conclusion = context.normal.formula(law_at(name, values, context.shapes)[1])
    grid = (
        (-1, 0, 1) if setting is ON_SPACE else (*GRID, 1 - NEAR, NEAR - 1) if name == "smooth by remainders" else GRID
    )
    return Instances(at, checker, goal, premises, conclusion, WithClasses(grid=grid))


def is_derived(name, instances, without=None):
    """Whether the law gives its conclusion from all the conjuncts of its premise but one."""
    known = [formula for text, formula in instances.premises.items() if text != without]
    goal = with_hypothesis(instances.goal, "h", Call("and", (TRUE, *known)))
    try:
        proof = [law(name, "k", recall("h"), **instances.at), recall("k")]
        instances.checker.check(Goal(goal.region, total(instances.conclusion)), proof)
    except (CertificateError, InputError):
        return False
    return True


def says_again(premises, text):
    others = {part for other, formula in premises.items() if other != text for part in conjuncts(formula)}
    return set(conjuncts(premises[text])) <= {TRUE, *others}


def test_every_law_has_its_cases():
    assert SETTINGS.keys() == LAWS.keys()
    assert all(text in conjuncts_of(name) for name, texts in NO_SMALL_COUNTEREXAMPLE.items() for text in texts)


@pytest.mark.parametrize("name", SETTINGS)
def test_a_law_holds_and_needs_its_whole_premise(name, monkeypatch):
    settings = [instances_of(name, setting, monkeypatch) for setting in SETTINGS[name]]
    assert all(is_derived(name, each) for each in settings)
    excused = NO_SMALL_COUNTEREXAMPLE.get(name, ())
    wanted = {text for text in conjuncts_of(name) if "is_finite" not in text and text not in excused}
    unapplied = {place for place, setting in enumerate(SETTINGS[name]) if setting is not ON_POINT}
    rng, refuted = random.Random(name), {}
    for count in range(MOST_INSTANCES):
        if count >= FEWEST_INSTANCES and not unapplied and wanted <= refuted.keys():
            break
        place = count % len(settings)
        each = settings[place]
        values = {variable: rng.choice(VARIABLES[variable][1]) for variable in each.checker.statement.domains}
        failed = [text for text, formula in each.premises.items() if not each.model.holds(formula, values)]
        if not failed:
            unapplied.discard(place)
            assert each.model.holds(each.conclusion, values), (each.at, values)
        elif not failed[1:] and failed[0] not in refuted and not each.model.holds(each.conclusion, values):
            refuted[failed[0]] = each
    assert not unapplied
    assert wanted - refuted.keys() == set()

    for text in conjuncts_of(name):
        stating = (each for each in settings if not says_again(each.premises, text))
        if (each := refuted.get(text) or next(stating, None)) is None:
            continue  # it is a matter of sorts, which has a test of its own, or the others say it
        assert not is_derived(name, each, without=text), text
        with monkeypatch.context() as patch:
            others = " and ".join(other for other in conjuncts_of(name) if other != text)
            patch.setitem(LAWS, name, LAWS[name]._replace(premise=others))
            assert is_derived(name, each, without=text), text


@pytest.mark.parametrize(
    ("name", "at", "right", "wrong"),
    [
        ("fair sign", {"e": "function(z[0] for z in {})"}, "signs(1)", ["signs(2)", "iid(D, 1)"]),
        ("signs", {"e": "function(z[0] for z in {})"}, "signs(2)", ["iid(D, 2)", "independent((D, F))"]),
        (
            "split draws",
            {"e": "function(function(s[0]*t[0] for t in {}) for s in iid(D, 1))"},
            "iid(D, 2)",
            ["iid(F, 2)", "signs(2)", "independent((D, F))", "D"],
        ),
        (
            "draw",
            {"e": 'function(0 for z in "pair([0, 1], integers [0, 1])")', "S": "{}", "i": "0"},
            "iid(sample((0, 0) for x in D), 2)",
            ["iid(sample((0, 0), (1, 1)), 2)", "D"],
        ),
    ],
)
def test_a_law_of_draws_is_only_for_its_own_product(name, at, right, wrong):
    checker = ProofChecker(statement_in(("D", "F")))
    context = Context(checker, {}, Goal(Region(), TRUE))

    def applied_to(product):
        return law_at(name, {key: context.read(text.format(product)) for key, text in at.items()}, context.shapes)

    assert applied_to(right)[1] != TRUE
    for product in wrong:
        with pytest.raises((CertificateError, InputError)):
            applied_to(product)
