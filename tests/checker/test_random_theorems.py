"""Random terms keep their value in the normal form, and random false statements are never proved.

The statements are Python too, so Python's own evaluation, on rationals, says what they are worth.
"""

import math
import random
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest

from verify.checker.finite.instances import Instance
from verify.checker.goals import Goal, goal_of
from verify.checker.region import Region
from verify.checker.rules.abstract.context import Context
from verify.checker.rules.abstract.laws import LAWS
from verify.checker.theorems import ProofChecker
from verify.language.abstract.definedness import has_value
from verify.language.formulas import TRUE
from verify.language.printing import to_text
from verify.language.statement import read_statement
from verify.language.tree import number
from verify.search.abstract.prover import prover_for
from verify.search.hints import Hints
from verify.search.provers import Problem

from .by_hand import combine, is_accepted, proving, recall, stated, step, total, unknowns, worked_out

VARS = {"x": "reals", "y": "reals", "n": "integers", "m": "integers", "u": "space", "v": "space"}
VARS |= {"f": "function(reals, reals)", "D": "distribution(reals)"}


class Terms:
    def __init__(self, rng, are_total=False):
        self._rng, self._are_total = rng, are_total

    def _one(self, forms, depth, reals, wholes):
        """In a form, R is a real, W a whole number, V a vector and P a relation. In lower case they may use K or Z."""
        name, text = f"t{depth}", ""
        form = self._rng.choice(forms)
        inner = ([*reals, name], wholes) if "Z" in form else (reals, [*wholes, name])
        makers = {"R": self.real, "W": self.whole, "V": self.vector, "P": self.relation}
        for place, piece in enumerate(form.replace("K", name).replace("Z", name).split("$")):
            if place:
                scope = inner if piece[0].islower() else (reals, wholes)
                piece = f"({makers[piece[0].upper()](depth - 1, *scope)}){piece[1:]}"
            text += piece
        return text

    def whole(self, depth, reals=(), wholes=()):
        if depth <= 0 or self._rng.random() < 0.7:
            return self._rng.choice(["n", "m", "0", "1", "3", *wholes, *wholes])
        return self._one(["$W + $W", "$W - 1", "abs($W)", "min($W, $W)", "floor($R)"], 1, reals, wholes)

    def real(self, depth, reals=(), wholes=()):
        if depth <= 0:
            return self._rng.choice(["x", "y", "n", "2", "-1", "0", *reals, *reals, *wholes, *wholes])
        forms = ["$R + $R", "$R - $R", "$R*$R", "$R**2", "abs($R)", "max($R, $R)", "f($R)", "$R if $P else $R"]
        forms += ["inner($V, $V)", "mean($r for Z in D)", "chance($p for Z in D)"]
        forms += [f"{loop}($r for K in range($W, $W))" for loop in ("sum", "sum", "prod")]
        partial = ["x*$R/$R", "(x + $R)**-2", "norm($V)**2", "function($r for K in range(-9, 9))($W)"]
        partial += [f"{loop}($r for K in range($W, $W))" for loop in ("mean", "min", "max", "inf")]
        partial += ["sup($r for K in range($W) if $p)", "[$r for K in range($W, 5)][abs($W)]"]
        return self._one(forms + partial * (not self._are_total), depth, reals, wholes)

    def vector(self, depth, reals=(), wholes=()):
        if depth <= 0:
            return self._rng.choice("uv")
        forms = ["$V + $V", "$V - $V", "$R*$V", "u + sum($v for K in range($W, $W))", "mean($v for Z in D)"]
        return self._one([*forms, "$V if $P else $V"], depth, reals, wholes)

    def relation(self, depth, reals=(), wholes=()):
        forms = ["$R <= $R", "$R < $R", "$R == $R", "$R != $R", "2*$W > $W", "2*$W <= 3*$W + 1"]
        joined = ["$P and $P", "$P or $P", "not $P", "implies($P, $P)"]
        joined += [f"{loop}($p for K in range($W, $W))" for loop in ("all", "any")]
        return self._one(forms + joined * (depth > 0), depth, reals, wholes)


class Norm:
    def __init__(self, vector):
        self._square = vector @ vector

    def __pow__(self, _):
        return self._square


def mean(terms):
    listed = list(terms)
    return sum(listed) * Fraction(1, len(listed))


PYTHON = {"mean": mean, "chance": lambda truths: mean(map(int, truths)), "prod": math.prod, "floor": math.floor}
PYTHON |= {"sup": max, "inf": min, "inner": np.dot, "norm": Norm, "implies": lambda a, b: not a or b}
PYTHON |= {"function": lambda terms: dict(enumerate(terms, start=-9)).__getitem__}


def random_point(rng):
    """As a certificate gives it, and as Python reads it."""
    x, y, a, *entries = (Fraction(rng.randint(-4, 4), rng.choice([1, 2, 3])) for _ in range(9))
    n, m, u, v, atoms = rng.randint(-1, 4), rng.randint(-1, 4), entries[:2], entries[2:4], entries[4:]
    given = {"x": str(x), "y": str(y), "n": n, "m": m, "u": list(map(str, u)), "v": list(map(str, v))}
    given |= {"f": {"of": "t", "is": f"t*t - ({a})*t"}, "D": [[str(atoms[0]), 1], [str(atoms[1]), 2]]}
    values = {"x": x, "y": y, "n": n, "m": m, "u": np.array(u), "v": np.array(v), "D": [*atoms, atoms[1]]}
    return given, PYTHON | values | {"f": lambda t: t * t - a * t}


def value_in_python(text, values):
    with suppress(ZeroDivisionError, ValueError, LookupError):
        return eval(text, values)
    return None


def context_for(vars):
    checker = ProofChecker(read_statement("0 == 0", vars))
    return Context(checker, {}, Goal(Region(integers=checker.statement.scope.integers), TRUE))


@pytest.mark.parametrize(("count", "seed"), [(250, 0)])
def test_the_normal_form_keeps_the_value_and_reads_back(count, seed):
    rng, compared = random.Random(seed), 0
    for _ in range(count):
        context, text = context_for(VARS), Terms(rng).real(rng.choice([2, 3]))
        written = context.read(text)
        normal = context.normal.term(written)
        assert context.normal.term(context.read(to_text(written))) == normal, text
        assert context.normal.term(context.read(to_text(normal))) == normal, text
        given, values = random_point(rng)
        instance, shapes = Instance(context.statement, given, 2, Region()), context.shapes
        # Python lets a negative index count from the end, and skips what `or` and a list do not need.
        if (value := value_in_python(text, values)) is not None and instance.says(has_value(written, shapes)) == TRUE:
            assert instance.says(context.read(f"({text}) == {value}")) == TRUE, (text, given)
            assert worked_out(instance.value_of(written)) == number(value), (text, given)
            compared += 1
    assert compared > count / 2


def false_claims(rng, count):
    """Each is defined everywhere, and false at some point. Most are true at others."""
    while count:
        text = Terms(rng, are_total=True).relation(rng.choice([1, 2, 2, 3]))
        truths = {bool(value_in_python(text, random_point(rng)[1])) for _ in range(6)}
        if truths == {True, False} or (truths == {False} and rng.random() < 0.1):
            count -= 1
            yield text


def random_step(rng, names):
    terms, source = Terms(rng, are_total=True), rng.choice([*names, [rng.choice(names), rng.randint(0, 1)]])
    name = rng.choice(list(LAWS))
    loop = rng.choice(["range(n)", "range(m, n)", "range(0)", "D", '"reals"'])
    at = {"e": f"function({terms.real(1, ['z'])} for z in {loop})", "g": "f", "p": "f", "f": "f"}
    at |= {"P": f'function({terms.relation(0, (), ["z"])} for z in "integers")'}
    makers = [terms.real, terms.whole, terms.whole, terms.vector]
    at = {each: at.get(each) or rng.choice(makers)(rng.randint(0, 1)) for each in LAWS[name].parameters.split()}
    given = {"given": [closing_step(rng, names)]} if rng.random() < 0.5 else {}
    return rng.choice(
        [
            *[step("law", law=name, at=at, **given)] * 4,
            step("instantiate", of=source, value=terms.whole(1), **given),
            step("detach", of=source, part=rng.randint(0, 1), **given),
            step("obtain", of=source, variable=rng.choice(["x", "n", f"w{len(names)}"])),
            step("state", fact=terms.relation(1), proof=[closing_step(rng, names)]),
        ]
    ) | {"name": f"h{len(names)}"}


def closing_step(rng, names):
    sources = [rng.choice([name, name, [name, rng.randint(0, 1)]]) for name in rng.choices(names, k=rng.randint(0, 2))]
    equation = {"by": rng.choice(names)} | rng.choice([{}, {"term": rng.choice("xynmu")}])
    weighed = [(source, rng.choice([1, 1, -1, 2])) for source in sources]
    return rng.choice(
        [recall(*sources[:1]), recall(rng.choice(names), equation), combine(*weighed), unknowns(*sources)]
    )


def denying(claim, holds, fails):
    return [total(step("either", on=claim, name="no", holds=holds, fails=fails))]


@pytest.mark.parametrize(("count", "seed"), [(25, 0)])
def test_no_forced_steps_prove_a_false_claim(count, seed):
    """The claim is denied, steps that the checker takes are piled up, and then a contradiction is claimed."""
    rng, taken = random.Random(seed), 0
    for claim in false_claims(rng, count):
        statement, names, steps = stated(claim, VARS), ["no"], []
        for _ in range(10):
            tried = random_step(rng, names)
            if is_accepted(proving(stated("x == x", VARS), denying(claim, [], [*steps, tried]))):
                steps, names, taken = [*steps, tried], [*names, tried["name"]], taken + 1
        for _ in range(4):
            proof = denying(claim, [recall("no")], [*steps, closing_step(rng, names)])
            assert not is_accepted(proving(statement, proof)), (claim, proof)
    assert taken > count


def searched_proof(claim, steps):
    statement = read_statement(claim, VARS)
    return prover_for(Problem(statement, goal_of(statement), Hints(), steps)).prove(steps)


@pytest.mark.parametrize(("count", "seed"), [(6, 0)])
def test_no_searched_proof_of_a_false_claim_is_accepted(count, seed):
    true = "sum(f(k)**2 for k in range(n)) + inner(u, u) >= 0"
    assert is_accepted(proving(stated(true, VARS), searched_proof(true, 8)))
    for claim in false_claims(random.Random(seed), count):
        proof = searched_proof(claim, 8)
        assert proof is None or not is_accepted(proving(stated(claim, VARS), proof)), claim
