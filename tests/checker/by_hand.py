"""Writing proofs of whole theorems by hand, and evaluating formulas in one model of the total reading."""

import math
from fractions import Fraction

import verify
from verify.checker.finite.interpretation import Interpretation
from verify.checker.finite.structures import Listed
from verify.checker.goals import goal_of
from verify.checker.outcomes import CertificateError
from verify.checker.region import Region
from verify.checker.rules.hypotheses import assumption_read
from verify.language.abstract.domains import is_integral, is_numeric, parts_of
from verify.language.abstract.formulas import FALSE
from verify.language.binding import body_at
from verify.language.formulas import TRUE
from verify.language.heads import MEAN
from verify.language.statement import read_statement
from verify.language.tree import INFINITY, MINUS_INFINITY, Call, Number, number, variables


def stated(claim, vars=None, assume=()):
    return {"claim": claim, "vars": vars or {}, "assume": list(assume), "where": {}}


def certificate_of(verdict, statement, **fields):
    return {"format": "calverify-certificate", "version": 1, "statement": statement, "verdict": verdict, **fields}


def proving(statement, proof, lemmas=()):
    """A certificate that holds the statement as a lemma, which needs no example."""
    table = [*lemmas, {"name": "goal", "statement": statement, "proof": proof}]
    return certificate_of("proved", stated("0 == 0"), example={}, proof=[], lemmas=table)


def is_accepted(certificate):
    try:
        verify.check(certificate)
    except CertificateError:
        return False
    return True


def step(rule, **fields):
    return {"rule": rule, **fields}


def total(*proof, defined=()):
    return step("total", name="d", defined=list(defined), proof=list(proof))


def fix(variable, *proof):
    return step("fix", variable=variable, name=variable, proof=list(proof))


def suppose(name, *proof):
    return step("suppose", name=name, proof=list(proof))


def recall(of=None, *equations):
    return step("recall", equations=list(equations), **({} if of is None else {"of": of}))


def combine(*sources):
    """Each is a source, or a tuple of a source and its weight."""
    pairs = (source if isinstance(source, tuple) else (source, 1) for source in sources)
    return step("combine", **{"from": [{"of": of, "weight": weight} for of, weight in pairs]})


def unknowns(*sources, proof=()):
    return step("unknowns", proof=list(proof), **{"from": list(sources)})


def law(name, called, *given, **at):
    return step("law", law=name, name=called, at=at, given=list(given))


def instantiate(of, value, called, *given):
    return step("instantiate", of=of, value=value, name=called, given=list(given))


def state(fact, called, *proof):
    return step("state", fact=fact, name=called, proof=list(proof))


def parts(*proofs):
    return step("parts", **{str(place): proof for place, proof in enumerate(proofs)})


def witness(value, *proof):
    return step("witness", value=value, proof=list(proof))


def obtain(of, variable):
    return step("obtain", of=of, variable=variable, name=variable)


def apply(lemma, at, **fields):
    return step("apply", lemma=lemma, name="c", at=at, **fields)


def detach(of, *given, **fields):
    return step("detach", of=of, name="e", given=list(given), **fields)


def guards_read(statement):
    """The steps that read its guards, each of which must be plainly defined."""
    goal, steps = goal_of(read_statement(**statement)).advanced(), []
    while goal.guards:
        steps.append(step("assume", name=f"guard {len(steps)}", defined=[total(recall())]))
        goal = assumption_read(goal, steps[-1]["name"])[1].advanced()
    return steps


_EXACT = {
    "+": lambda *terms: sum(terms),
    "-": lambda term: -term,
    "*": lambda left, right: left * right,
    "/": lambda top, bottom: top / bottom if bottom else Fraction(0),
    "**": lambda base, exponent: base**exponent if base or exponent >= 0 else Fraction(0),
    "abs": abs,
    "min": min,
    "max": max,
    "floor": math.floor,
}


def worked_out(tree):
    """With its rational parts as numbers. In this model 1/0 is 0, and the root of a negative number is 5."""
    if not isinstance(tree, Call):
        return tree
    args = tuple(map(worked_out, tree.args))
    values = [part.value for part in args if isinstance(part, Number)]
    if len(values) < len(args):
        return Call(tree.head, args)
    if tree.head == "sqrt" and values[0] < 0:
        return number(5)
    return number(_EXACT[tree.head](*values)) if tree.head in _EXACT else Call(tree.head, args)


NEAR = Fraction(1, 10**8)
GRID = (-2, -1, 0, NEAR, 1, 2)


class Model(Interpretation):
    """Each interval is a few of its points, and the mean over an empty range is the term at its start."""

    def __init__(self, dimension=2, grid=GRID):
        super().__init__(dimension, Region())
        self._grid, self._truths = grid, {}

    def holds(self, formula, values):
        truth = self.formula(formula, values)
        assert truth in (TRUE, FALSE)
        return truth == TRUE

    def formula(self, tree, values, sign=1):
        used = [values[name] for name in variables(tree)]
        key = (tree, *(value if isinstance(value, Number) else id(value) for value in used))
        if key not in self._truths:
            self._truths[key] = super().formula(tree, values, 1), used  # which keeps each id its own
        return self._truths[key][0]

    def relation(self, head, left, right):
        return super().relation(head, worked_out(left), worked_out(right))

    def quantified(self, head, source, body, sign=0):
        return super().quantified(head, self._sampled(source), body, sign)

    def collection(self, tree, values):
        return self._sampled(super().collection(tree, values))

    def value(self, tree, values):
        if isinstance(tree, Call) and tree.head == MEAN and not self.collection(tree.args[1], values).members:
            return self.value(body_at(tree, tree.args[1].args[0]), values)
        found = super().value(tree, values)
        return worked_out(found) if isinstance(found, Call) and found.head != "sample" else found

    def _sampled(self, source):
        if not (isinstance(source, Call) and is_numeric(source)):
            return source
        kind, ends = parts_of(source)
        low, high = (-math.inf if e == MINUS_INFINITY else math.inf if e == INFINITY else e.value for e in ends)
        points = (*self._grid, Fraction(1, 2)) if (low, high) == (0, 1) else self._grid
        inside = (x for x in points if low < x < high or (x, kind[-2]) == (low, "[") or (x, kind[-1]) == (high, "]"))
        return Listed([number(x) for x in inside if x % 1 == 0 or not is_integral(source)])
