"""Certificates that try to get a wrong verdict out of undefined terms, shapes or degenerate domains."""

import pytest

from verify.language.errors import InputError
from verify.language.statement import read_statement

from .by_hand import (
    certificate_of,
    combine,
    fix,
    instantiate,
    is_accepted,
    law,
    parts,
    proving,
    recall,
    state,
    stated,
    step,
    suppose,
    total,
    unknowns,
)


def having(fact):
    return step("have", fact=fact, name="h", proof=[])


@pytest.mark.parametrize("fact", ["(-1)**sqrt(4) == 1", "(-1)**(2*n*(2*(1/2))) != 0"])
def test_a_power_that_has_a_value_may_have_a_negative_base(fact):
    assert is_accepted(proving(stated(fact, {"n": "integers [1, 1]"}), []))
    proof = [having(fact), total(recall(["h", "defined"]))]
    assert not is_accepted(proving(stated("0 == 1", {"n": "integers [1, 1]"}), proof))


def test_a_value_shows_the_conditions_that_it_needs():
    proof = [step("assume", name="h", defined=[]), total(recall(["h", "defined"]))]
    guard = "log(x**2 + 1) > 0 or y > 0"
    assert is_accepted(proving(stated("x**2 + 1 > 0", assume=[guard]), proof))


def test_a_mean_over_a_sample_says_nothing_of_other_rows():
    fact = "mean(1/v for v, y in sample((1, 1))) == 1"
    assert is_accepted(proving(stated(fact), []))
    proof = [having(fact), total(instantiate(["h", "defined"], "(0, 0)", "k"), recall("k"))]
    assert not is_accepted(proving(stated("0 == 1"), proof))


def test_only_a_whole_hypothesis_is_known_to_have_a_value():
    defined = "defined"
    for reference, is_known in ((["h", defined], True), (["h", defined, 0, defined], False)):
        proof = [having("1/(1 + x**2) > 0"), total(recall(None, {"by": reference}))]
        assert is_accepted(proving(stated("x == x"), proof)) == is_known


@pytest.mark.parametrize(
    ("claim", "vars", "inside", "outside"),
    [
        ("mean(1/x for x in D) > 0", {"D": "distribution(integers [0, 1])"}, [["1", "1"]], [["1", "1"], ["0", "1"]]),
        (
            "implies(0 == 0, mean(1/v for v, y in D) > 0)",
            {"D": "sample"},
            {"y_prob": [1], "y_true": [1]},
            {"y_prob": [1, 0], "y_true": [1, 0]},
        ),
    ],
)
def test_a_mean_is_undefined_only_through_what_it_weighs(claim, vars, inside, outside):
    term = "1/x" if "1/x" in claim else "1/z[0]"
    for atoms, is_undefined in ((outside, True), (inside, False)):
        fields = {"witness": {"D": atoms}, "subexpression": term}
        assert is_accepted(certificate_of("undefined", stated(claim, vars), **fields)) == is_undefined


def test_a_gradient_that_was_not_checked_shows_nothing_undefined():
    claim = "implies(c > 1, log(grad(f, 0)) == 0) and implies(c <= 1, log(grad(f, 0)) == 0)"
    statement = stated(claim, {"f": "function(reals, reals)"}, ["all(f(x) == x for x in 'reals')"])
    witness = {"f": {"of": "u", "is": "u", "grad": "-1"}, "c": "0"}
    fields = {"witness": witness, "subexpression": "log(grad(f, 0))", "holds": [total()]}
    assert not is_accepted(certificate_of("undefined", statement, **fields))


def test_a_function_on_one_point_has_no_gradient_to_choose():
    statement = stated("grad(f, 0) <= 1", {"b": "[0, 1]", "f": "function([0, b], reals)"}, ["is_smooth(f, 0)"])
    is_square = [law("square", "k", u="x - y"), combine(("k", 1))]
    holds = [total(fix("x", fix("y", *is_square)))]
    for b, is_refuted in (("1", True), ("0", False)):
        witness = {"b": b, "f": {"of": "u", "is": "7*u", "grad": "7"}}
        assert is_accepted(certificate_of("refuted", statement, witness=witness, holds=holds)) == is_refuted


def test_the_mean_over_an_empty_range_is_no_more_finite_than_its_term():
    claim = "is_finite(mean(y for y in D))"
    finite = law("finite mean", "k", e="function(function(y for y in D) for x in range(0))")
    proof = [total(state(claim, "s", finite, recall("k")), recall())]
    assert not is_accepted(proving(stated("x == x", {"D": "distribution(reals)"}), proof))


def test_the_mean_of_a_constant_is_the_same_in_a_sample_with_no_weight():
    """Otherwise this mean would be 1 by the value of t, and 0/0 by that of c."""
    mean = "mean(abs(t*v + 1) for v, y in (sample((0, 0, 0)) if c > 0 else sample((1, 1))))"
    is_one = state(f"{mean} == 1", "k", recall(None, {"by": ["h", 0], "term": "t"}))
    statement = stated("implies(t == 0 and c > 0, 0 == 1)")
    assert is_accepted(
        proving(stated("implies(t == 0 and c > 0, c > -1)"), [total(suppose("h", is_one, combine(["h", 1])))])
    )
    denied = state("t == 0 and c > 0", "h", recall("n"))
    proof = step("either", on="t == 0 and c > 0", name="n", fails=[recall("n")])
    proof["holds"] = [denied, is_one, recall("k", {"by": ["h", 1]}, {"by": ["h", 0], "term": "t"})]
    assert not is_accepted(proving(statement, [total(proof)]))


def test_a_function_has_one_value_at_an_argument_of_another_shape():
    functions, short = '"function(vector(2), reals)"', '"vector(2)"'
    chosen = "function((g, g)[i] for t in range(1))(0)"
    agrees = f"all(implies(i == 0, {chosen}((1, 2, 3)) == g((1, 2, 3))) for g in {functions})"
    by_index = fix("g", suppose("s", recall(None, {"by": "s", "term": "i"})))
    test = f"function((1 if h in {short} else 0) for h in {short})"
    steps = [
        state(agrees, "k", by_index),
        instantiate("k", test, "m"),
        step("detach", of="m", name="n", given=[recall("h")]),
        recall("n", {"by": "h", "term": "i"}),
    ]
    for claim, is_true in (("implies(i == 0, i < 1)", True), ("implies(i == 0, i > 1)", False)):
        proof = [*steps[:2], combine(("h", -1))] if is_true else steps
        assert is_accepted(proving(stated(claim, {"i": "integers"}), [total(suppose("h", *proof))])) == is_true


def test_a_value_may_not_read_a_function_outside_its_domain_to_ask_what_is_finite():
    claim = 'any(all(F(g) == 0 for g in "function([0, 1], reals)") for F in "function(function([0, 1], reals), reals)")'
    inside = fix("h", fix("x", recall("x")))
    for interval, is_allowed in (("[0, 1]", True), ("[2, 3]", False)):
        reading = f'(1 if is_finite(sup(h(x) for x in "{interval}")) else 0)'
        value = f'function(0*{reading} for h in "function([0, 1], reals)")'
        proofs = ([total(step("witness", value=value, proof=proof))] for proof in ([], [inside]))
        assert any(is_accepted(proving(stated(claim), proof)) for proof in proofs) == is_allowed


@pytest.mark.parametrize(("prediction", "claim", "is_true"), [("1", "0 == 0", True), ("5", "0 == 1", False)])
def test_a_supremum_over_distributions_does_not_bound_an_undefined_sample(prediction, claim, is_true):
    every, gap = '"distribution([0, 1], integers [0, 1])"', "function(1 - z[0] for z in D)"
    e = f"function(mean(z[0] for z in D) for D in {every})"
    is_positive = law("mean", "m", parts([recall("f")], [fix("z", recall(["z", 1]))]), e=gap)
    at_most_one = fix("D", law("bounded mean", "f", recall(), e=gap), is_positive, combine("m"))
    proof = [
        state(f"any(0 == 0 for D in {every})", "h", step("witness", value="sample((0, 0))", proof=[])),
        law("least bound", "l", parts([recall("h")], [at_most_one]), e=e, r="1"),
        law("upper bound", "u", recall(["l", 0]), e=e, x=f"sample(({prediction}, 0))"),
        state(f"{prediction} <= 1", "k", combine("u", ["l", 1])),
        recall("k"),
    ]
    assert is_accepted(proving(stated(f"{claim} and x == x"), [total(*proof)])) == is_true


@pytest.mark.parametrize(("place", "is_allowed"), [(1, True), (5, False)])
def test_a_supremum_over_functions_bounds_only_one_that_is_defined(place, is_allowed):
    e = 'function(0*F((0, 0)) for F in "function(vector(2), reals)")'
    bound = law("upper bound", "u", recall("f"), e=e, x=f'function(A[{place}] for A in "vector(2)")')
    proof = [law("bounded supremum", "f", recall(), e='function(0 for F in "function(vector(2), reals)")'), bound]
    assert is_accepted(proving(stated("x == x"), [total(*proof, recall())])) == is_allowed


@pytest.mark.parametrize("rows", ["({v}, 1/2)", "({v}, 1/2) for i in range(1)", "({v}, 1/2) for x in D"])
def test_a_label_is_whole_even_in_a_sample_that_is_undefined(rows):
    """Otherwise this mean would be 1 by `label > 0`, and 0 by its normal form `label >= 1`."""
    first, second = (f"sample({rows.format(v=v)})" for v in (0, 1))
    e = f'function(mean((1 if z[1] > 0 else 0) for z in ({first} if u > 0 else {second})) for u in "reals")'
    alike = law("congruence", "k", recall("h"), e=e, x="c", y="1")
    for claim, last in (("c < 2", combine(("h", -1))), ("c == 2", recall("k", {"by": "h", "term": "c"}))):
        statement = stated(f"implies(c == 1, {claim})", {"D": "distribution(reals)"})
        assert is_accepted(proving(statement, [total(suppose("h", alike, last))])) == (claim == "c < 2")


@pytest.mark.parametrize(
    ("claim", "vars"),
    [
        ("f in lipschitz(1, 1)", {"f": "function(reals, reals)"}),
        ("f in bounded(1)", {"f": "function(reals, reals)"}),
        ('C in "subset(lipschitz(1, 1))"', {"C": "subset(function(reals, reals))"}),
        ("D in iid(sample((0, 0)), 2)", {"D": "distribution([0, 1], integers [0, 1])"}),
        ('range(3) in "reals"', {}),
    ],
)
def test_a_shape_alone_makes_no_member(claim, vars):
    assert not is_accepted(proving(stated(claim, vars), [total(recall())]))
    with pytest.raises(InputError):
        read_statement(claim, vars)


def test_an_integral_needs_its_ends_in_order():
    assert is_accepted(proving(stated("integral(0, x, 0, 1) == 0"), [total()]))
    assert not is_accepted(proving(stated("integral(0, x, 1, 0) == 0"), [total()]))


@pytest.mark.parametrize("source", ["signs(2)", "range(2)", '"vector(2)"', '"[0, 1]" if t > 0'])
def test_a_gradient_on_another_domain_is_no_crash(source):
    bound = law("gradient bound", "k", f=f"function(0 for t in {source})", L="0", x="0")
    assert not is_accepted(proving(stated("x == x"), [total(bound)]))


def test_an_empty_table_is_no_crash():
    statement = stated("f(x) == 1 or x == x", {"f": "function(integers [1, 0], reals)", "x": "integers"})
    assert not is_accepted(certificate_of("refuted", statement, witness={"f": [], "x": "0"}))
    statement = stated("x == x", {"f": "function(integers [1, 0], reals)"}, ["all(f(k) > 0 for k in range(n))"])
    assert not is_accepted(certificate_of("proved", statement, example={"f": [], "x": "0", "n": "1"}, proof=[]))


def test_the_rules_for_reals_do_not_take_an_undefined_term_for_zero():
    assert not is_accepted(proving(stated("x*(1/x) == 1"), [total(unknowns(), defined=[unknowns()])]))
    assert not is_accepted(proving(stated("0/x == 0"), [total(recall(), defined=[recall()])]))


def test_a_high_power_that_a_product_makes_is_the_power_as_written():
    statement = stated("x**7*x**7 + y >= f(0)", {"f": "function(reals, reals)"}, ["x**14 + y >= f(0)"])
    proof = [step("assume", name="h", defined=[total(recall())]), total(recall("h"))]
    assert is_accepted(proving(statement, proof))
