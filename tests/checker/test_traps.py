"""The classic mistakes of probabilistic arguments. One proof passes for a true claim, and fails for a false one."""

import re

import pytest

from verify.checker.textbook import THEOREMS

from .by_hand import (
    apply,
    certificate_of,
    combine,
    detach,
    fix,
    guards_read,
    instantiate,
    is_accepted,
    law,
    obtain,
    parts,
    proving,
    recall,
    stated,
    step,
    suppose,
    total,
    witness,
)

TEXTBOOK = [
    {"name": name, "statement": stated("") | theorem.stated, "proof": [step("textbook")]}
    for name, theorem in THEOREMS.items()
]
NUMBERS = {"D": "distribution(reals)", "f": "function(reals, [-1, 1])", "x": "reals"}


def follows(premise, claim, vars, *proof):
    """Whether the proof gives the claim from the premise, which it calls h. Both are plainly defined."""
    statement = stated(f"implies({premise}, {claim})", vars)
    assert is_accepted(
        proving(stated(f"implies({statement['claim']}, 0 == 0)", vars), [*guards_read(statement), total()])
    )
    return is_accepted(proving(statement, [*guards_read(statement), total(suppose("h", *proof))], TEXTBOOK))


def of_two(name):
    """A textbook theorem's claim, assumption and variables, at n = 2."""
    own = THEOREMS[name].stated
    claim, premise = (re.sub(r"\bn\b", "2", text) for text in (own["claim"], *own.get("assume", [""])))
    return claim, premise, {key: re.sub(r"\bn\b", "2", text) for key, text in own["vars"].items() if key != "n"}


def cited(name, **at):
    return apply(name, {variable: variable for variable in THEOREMS[name].stated["vars"]} | {"n": "2"} | at)


def citing(name, **at):
    return cited(name, **at), detach("c", recall("h"))


def test_a_bound_that_depends_on_the_draw_does_not_leave_a_probability():
    premise = 'all(chance(x == t for x in D) <= 1/2 for t in "reals")'
    proof = instantiate("h", "x", "k"), recall("k")
    assert follows(premise, "chance(z == x for z in D) <= 1/2", NUMBERS, *proof)
    assert not follows(premise, "chance(x == x for x in D) <= 1/2", NUMBERS, *proof)


def test_a_factor_that_depends_on_the_draw_does_not_leave_a_mean():
    premise, proof = "mean(f(z) for z in D) == 0", recall(None, {"by": "h", "term": "mean(f(z) for z in D)"})
    assert follows(premise, "mean(f(x)*f(z) for z in D) == 0", NUMBERS, proof)
    assert not follows(premise, "mean(f(x)*f(x) for x in D) == 0", NUMBERS, proof)


@pytest.mark.parametrize(("sample", "is_true"), [("S", True), ("A", False)])
def test_a_class_may_not_depend_on_the_sample(sample, is_true):
    """The one function that marks the sample's points has no Rademacher complexity, and a gap of nearly 1."""
    claim, _, vars = of_two("symmetrisation")
    claim, classes = claim.replace("A", sample).replace("phi", "psi(A)"), vars.pop("phi")
    vars["psi"], is_class = f"function(vector(2, X), {classes})", f'psi(A) in "{classes}"'
    proof = *citing("symmetrisation", phi="psi(A)"), recall("e")
    assert follows(is_class, claim, vars | {"A": "vector(2, X)"}, *proof) == is_true
    for_each = cited("symmetrisation", phi="psi(A)") | {"each": ["A in iid(D, 2)"]}
    each = f"all(implies({is_class}, {claim}) for A in iid(D, 2))"
    assert follows("M > 0", each, vars, for_each, recall("c")) == is_true


def test_an_arbitrary_member_does_not_escape():
    every = 'all(f(t) > 0 for t in "reals")'
    assert follows(
        every, 'all(f(t) >= 0 for t in "reals")', NUMBERS, fix("y", instantiate("h", "y", "k"), combine("k"))
    )
    assert not follows("f(x) > 0", every, NUMBERS, fix("x", recall("h")))
    some = 'any(f(t) > 0 for t in "reals")'
    assert follows(some, 'any(f(t) >= 0 for t in "reals")', NUMBERS, obtain("h", "y"), witness("y", combine("y")))
    assert not follows(some, "f(x) > 0", NUMBERS, obtain("h", "x"), recall("x"))


def test_a_chosen_member_is_a_function_of_the_draw():
    """With a fair sign for f(z), each draw has a y that matches it, and no y matches both."""
    premise = 'all(any(f(y) == f(z) for y in "reals") for z in "reals")'
    matches = 'function(function(f(y) == f(z) for y in "reals") for z in "reals")'
    chosen = law("choice", "k", recall("h"), P=matches), obtain("k", "g")
    gap = "function(f(g(z)) - f(z) for z in D)"
    no_gap = law("mean of zeros", "m", recall("g"), e=gap)
    of_draw = 'any(mean(f(g(z)) - f(z) for z in D) == 0 for g in "function(reals, reals)")'
    assert follows(premise, of_draw, NUMBERS, *chosen, no_gap, witness("g", recall("m")))
    for value in ("g(z)", "g(x)", "g"):
        fixed = 'any(mean(f(y) - f(z) for z in D) == 0 for y in "reals")'
        assert not follows(premise, fixed, NUMBERS, *chosen, no_gap, witness(value, recall("m")))


@pytest.mark.parametrize(("signs", "is_true"), [("r", True), ("s", False)])
def test_the_terms_may_not_depend_on_the_signs(signs, is_true):
    """With s[i]*e for w(s)[i], and e of length 1, the left side is 4 and the right is 2."""
    claim = of_two("orthogonal-signs")[0].replace("s[i]", f"{signs}[i]").replace("for s", f"for {signs}")
    vars = {"w": "function(vector(2, sign), vector(2, space))", "s": "vector(2, sign)"}
    proof = cited("orthogonal-signs", u="w(s)"), recall("c")
    assert follows("s[0] > 0", claim.replace("u[i]", "w(s)[i]"), vars, *proof) == is_true


def test_almost_surely_is_not_everywhere():
    premise, terms = "chance(f(z) < 0 for z in D) == 0", "function(f(z) for z in D)"
    is_covered = fix("z", step("choose", part=1, name="o", proof=[recall("o")]))
    given = parts([recall("b")], [recall("h")], [is_covered])
    finite = law("bounded mean", "b", recall(), e=terms)
    positive = law("almost surely", "k", given, e=terms, P="function(f(z) < 0 for z in D)")
    assert follows(premise, "mean(f(z) for z in D) >= 0", NUMBERS, finite, positive, recall("k"))
    assert not follows(premise, "all(f(z) >= 0 for z in D)", NUMBERS, finite, positive, recall("k"))
    at_a_point = instantiate("h", "x", "i"), recall("i")
    assert follows("all(f(z) >= 0 for z in D)", "f(x) >= 0", NUMBERS, *at_a_point)
    assert not follows(premise, "f(x) >= 0", NUMBERS, *at_a_point)


def test_a_supremum_does_not_keep_a_strict_bound():
    each = fix("t", instantiate("h", "t", "i"), combine("i"))
    proof = law("least bound", "k", each, e='function(f(t) for t in "reals")', r="1"), combine(["k", 1])
    premise = 'all(f(t) < 1 for t in "reals")'
    assert follows(premise, 'sup(f(t) for t in "reals") <= 1', NUMBERS, *proof)
    assert not follows(premise, 'sup(f(t) for t in "reals") < 1', NUMBERS, *proof)


@pytest.mark.parametrize(
    ("name", "at"),
    [("maximum", {}), ("term", {"x": "0"}), ("average", {}), ("count", {})],
    ids=["a best row", "an atom", "a sum of rows", "a size"],
)
def test_a_law_of_finite_samples_is_none_of_distributions(name, at):
    for source, is_finite in (("range(n)", True), ("D", False), ("iid(D, n)", False)):
        used = step("law", law=name, name="k", at={"e": f"function(1 for z in {source})", **at})
        assert follows("x > 0", "x >= 0", NUMBERS | {"n": "integers"}, used, combine("h")) == is_finite


@pytest.mark.parametrize(("kind", "is_sample"), [("sample", True), ("distribution([0, 1], integers [0, 1])", False)])
def test_a_lemma_about_samples_is_none_about_distributions(kind, is_sample):
    lemma = {"name": "rows", "statement": stated("size(S) == size(S)", {"S": "sample"}), "proof": [total(recall())]}
    proof = [total(apply("rows", {"S": "P"}), recall())]
    assert is_accepted(proving(stated("x == x", {"P": kind}), proof, [lemma])) == is_sample


def contracting(vars):
    domains = " and ".join(f'{name} in "{vars[name]}"' for name in "abc")
    return f"K >= 0 and {domains} and {of_two('contraction')[1]}"


def test_contraction_has_no_absolute_value_inside_its_suprema():
    """With one member, b = 1 and a = c = 0, the left side would be positive and the right 0."""
    (claim, _, vars), proof = of_two("contraction"), (*citing("contraction"), recall("e"))
    absolute = re.sub(r"mean\(s\[i\].*?range\(2\)\)", r"abs(\g<0>)", claim)
    assert follows(contracting(vars), claim, vars, *proof)
    assert not follows(contracting(vars), absolute, vars, *proof)


@pytest.mark.parametrize("name", "abc")
def test_contraction_needs_bounded_terms(name):
    """Without the bound, its suprema may have no value."""
    vars, proof = of_two("contraction")[2], (*citing("contraction"), combine(["h", 0]))
    assert follows(contracting(vars), "K > -1", vars, *proof)
    vars[name] = vars[name].replace("[-M, M]", "reals")
    assert not follows(contracting(vars), "K > -1", vars, *proof)


@pytest.mark.parametrize(("others", "is_true"), [("W", True), ("A", False)])
def test_mcdiarmid_needs_one_bound_for_all_the_other_draws(others, is_true):
    claim, premise, vars = of_two("mcdiarmid")
    vars |= {"f": "function(vector(2, X), [0, 1])", "A": "vector(2, X)", "d": "function(vector(2, X), reals)"}
    premise, claim = premise.replace("A", others).replace("<= c", "<= d(A)"), claim.replace("c**2", "d(A)**2")
    assert follows(premise, claim, vars, *citing("mcdiarmid", c="d(A)"), recall(["e", 0])) == is_true


@pytest.mark.parametrize(("steps", "has_run"), [(1, True), (2, False)])
def test_an_assumed_recurrence_needs_a_run(steps, has_run):
    """test_points_of_theorems.py has the events about runs."""
    statement = stated(
        "x[0] == x[0]", {"x": "vector(3, [0, 1])"}, [f"all(x[t + 1] == x[t] + 1 for t in range({steps}))"]
    )
    proof = [*guards_read(statement), total(recall())]
    assert is_accepted(proving(statement, proof))
    examples = ({"x": [0, 1, last]} for last in (1, 2))
    assert (
        any(is_accepted(certificate_of("proved", statement, example=each, proof=proof)) for each in examples) == has_run
    )
