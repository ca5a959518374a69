"""Each rule for whole theorems proves a true statement, and the same proof fails on a false one that is like it."""

import copy
import random

import pytest

from verify.checker.rules.abstract.table import RULES

from .by_hand import (
    apply,
    certificate_of,
    combine,
    detach,
    fix,
    instantiate,
    is_accepted,
    law,
    obtain,
    parts,
    proving,
    recall,
    state,
    stated,
    step,
    suppose,
    total,
    unknowns,
    witness,
)

VARS = {
    "f": "function(reals, reals)",
    "X": "set",
    "g": "function(X, reals)",
    "p": "X",
    "q": "X",
    "n": "integers",
    "u": "space",
    "v": "space",
    "D": "distribution(reals)",
}


def supposing(*proof):
    return [total(suppose("h", *proof))]


def lemma(name, claim, vars, assume, proof):
    return {"name": name, "statement": stated(claim, vars, assume), "proof": proof}


LEMMAS = [
    lemma("positive", "x > -1", {"x": "(0, oo)"}, [], []),
    lemma("assumed", "x > 0", {}, ["x > 1"], []),
    lemma(
        "whole",
        "n*n >= n",
        {"n": "integers"},
        [],
        [
            step(
                "cases",
                on="n >= 1",
                **{key: [step("rewrite", fact="n*n >= n", **{"as": "n*(n - 1)"})] for key in ("holds", "fails")},
            )
        ],
    ),
    lemma("inhabited", "any(0 == 0 for x in X)", {"X": "set"}, [], [total()]),
    lemma(
        "length",
        "sum(0*z[i] for i in range(0)) < K + 1",
        {"K": "integers", "z": "vector(K)"},
        [],
        [total(combine([0]))],
    ),
    lemma(
        "same",
        "implies(p == q, g(p) == g(q))",
        {"X": "set", "g": "function(X, reals)", "p": "X", "q": "X"},
        [],
        supposing(recall(None, {"by": "h", "term": "p"})),
    ),
]

# The rule, a true claim, its proof, and false claims with the proof that would be theirs, if it is another.
CASES = [
    (
        "total",
        "0*(1/2) == 0",
        [total(recall(), defined=[recall()])],
        ["0*(1/x) == 0", "0*log(x) == 0", "0*sqrt(x) == 0"],
    ),
    (
        "total",
        "implies(x > 0, 0*log(x) == 0)",
        [total()],
        ["implies(x >= 0, 0*log(x) == 0)", "x <= 0 or 0*log(x) == 0"],
    ),
    (
        "total",
        "sum(0 for k in range(n)) == 0",
        [total()],
        [
            "mean(0 for k in range(n)) == 0",
            "0*max(k for k in range(n)) == 0",
            '0*sup(f(x) for x in "reals") == 0',
            "sum(0/k for k in range(n)) == 0",
            "0*grad(f, 0) == 0",
        ],
    ),
    ("total", "x + 1 > x", [total(recall())], [("0*(1/x) == 0", [recall()]), ("0*(1/x) == 0", [combine()])]),
    (
        "fix",
        'all(y > -1 for y in "[0, 1]")',
        [total(fix("t", combine(["t", 0])))],
        ['all(y > 0 for y in "[0, 1]")', 'all(y > -1 for y in "[-1, 1]")', 'any(y > -1 for y in "[0, -1]")'],
    ),
    (
        "fix",
        'implies(x > 0, all(x + y > y for y in "reals"))',
        supposing(fix("t", recall("h"))),
        [('implies(x > 0, all(y > 0 for y in "reals"))', supposing(fix("x", recall("h"))))],
    ),
    (
        "fix",
        'all(y >= 1 for y in "integers (0, oo)")',
        [total(fix("t", recall("t")))],
        ['all(y >= 1 for y in "(0, oo)")'],
    ),
    (
        "fix",
        'all(y >= 1 for y in "integers (0, oo)") and all(y > 0 for y in "(0, oo)")',
        [total(parts([fix("t", recall("t"))], [fix("t", recall("t"))]))],
        ['all(y >= 1 for y in "integers (0, oo)") and all(y >= 1 for y in "(0, oo)")'],
    ),
    ("suppose", "implies(x > 1, x > 0)", supposing(combine("h")), ["implies(x > 0, x > 1)", "x > 1 and x > 0"]),
    (
        "parts",
        "implies(x >= 0 and x <= 0, x == 0)",
        supposing(parts([recall(["h", 0])], [recall(["h", 1])])),
        [
            "implies(x >= 0 and x <= 1, x == 0)",
            "implies(x >= 0 and x <= 0, x >= 0 and x <= 0 and x > 0)",
            "implies(x >= 0 and x <= 0, x != 0)",
        ],
    ),
    (
        "choose",
        "x > 0 or x < 1",
        [total(step("choose", part=1, name="o", proof=[combine("o")]))],
        ["x > 1 or x < 0", "x > 0 and x < 1", "x != 0"],
    ),
    (
        "choose",
        "implies(x > 1, x != 0)",
        supposing(step("choose", part=0, name="o", proof=[combine("h")])),
        ["implies(x > 1, x == 0)", ("x != 0", [total(step("choose", part=2, name="o", proof=[recall("o")]))])],
    ),
    (
        "either",
        "x > 0 or x <= 0",
        [
            total(
                step(
                    "either", on="x > 0", name="c", holds=[recall(None, {"by": "c"})], fails=[recall(None, {"by": "c"})]
                )
            )
        ],
        ["x > 0 or x < 0", "x > 0 and x <= 0"],
    ),
    (
        "witness",
        'any(y > x for y in "reals")',
        [total(witness("x + 1"))],
        [
            'any(y > x for y in "[0, 1]")',
            'any(y > x + 1 and y < x for y in "reals")',
            'all(y > x for y in "reals")',
            'any(y == x + 1 for y in "integers")',
        ],
    ),
    (
        "witness",
        'any(h(0) == 1 for h in "function([0, 0], [0, 1])")',
        [total(witness('function(1 for t in "[0, 0]")'), defined=[])],
        ['any(h(0) == 1 for h in "function([0, 0], [0, 1/2])")'],
    ),
    (
        "witness",
        'any(0 == 0 for F in "distribution(reals)")',
        [total(witness("D"))],
        ['any(0 == 0 for F in "distribution([1, 0])")', 'any(0 == 0 for F in "subset([1, 0])")'],
    ),
    (
        "recall",
        "implies(f(x) > 0 and y > 0, 2*f(x) > 0)",
        supposing(recall(["h", 0])),
        [
            "implies(f(x) >= 0 and y > 0, f(x) > 0)",
            "implies(f(x) > 0 or y > 0, f(x) > 0)",
            "implies(f(x) > 0 and y > 0, f(y) > 0)",
            "implies(f(x) > 0 and y > 0, -f(x) > 0)",
        ],
    ),
    (
        "recall",
        "implies(x == y, f(x) == f(y))",
        supposing(recall(None, {"by": "h", "term": "x"})),
        [
            "implies(x >= y, f(x) == f(y))",
            "implies(x != y, f(x) == f(y))",
            "implies(x*x == y*y, f(x) == f(y))",
            "implies(x == 2*y, f(x) == f(y))",
            "implies(z*x == z*y, f(x) == f(y))",
        ],
    ),
    (
        "recall",
        "implies(u == 2*v, norm(u) == 2*norm(v))",
        supposing(recall(None, {"by": "h", "term": "u"})),
        ["implies(u == -2*v, norm(u) == -2*norm(v))", "implies(x*u == 0, norm(u) == 0)"],
    ),
    (
        "combine",
        "implies(x > y and y >= z, x > z)",
        supposing(combine(["h", 0], ["h", 1])),
        [
            "implies(x >= y and y >= z, x > z)",
            "implies(x != y and y >= z, x > z)",
            "implies(x >= y and y >= z, x == z)",
            "implies(x > y and y >= z, x > z + 1)",
            "implies(x == y and y == z, x != z)",
            "implies(x > y and y >= z, x > 2*z)",
        ],
    ),
    (
        "combine",
        "implies(x == y, y >= x)",
        supposing(combine(("h", -1))),
        ["implies(x >= y, y >= x)", ("implies(x > y, 0 > 0)", supposing(combine(("h", 0))))],
    ),
    (
        "combine",
        "implies(2*n > 1 and y > 0, n >= 1)",
        supposing(combine(["h", 0])),
        [
            "implies(2*x > 1 and y > 0, x >= 1)",
            "implies(2*n > 1 and y > 0, n >= 2)",
            "implies(2*n > -1 and y > 0, n >= 1)",
        ],
    ),
    ("unknowns", "exp(f(x)) > 0", [total(unknowns())], ["f(x) > 0", "exp(f(x)) > exp(f(y))", "f(x) == f(y)"]),
    (
        "unknowns",
        "implies(f(x) > 1, f(x)**2 > 1)",
        supposing(unknowns("h")),
        [
            "implies(f(y) > 1, f(x)**2 > 1)",
            "implies(not f(x) > 1, f(x)**2 > 1)",
            'implies(any(f(t) > 1 for t in "reals"), f(x)**2 > 1)',
        ],
    ),
    (
        "state",
        "implies(x > 1, x > -1)",
        supposing(state("x > 0", "s", combine("h")), combine("s")),
        ["implies(x > -2, x > -1)", ("x > -1", [total(state("x > 0", "s", recall("s")), combine("s"))])],
    ),
    (
        "instantiate",
        'implies(all(f(t) > 0 for t in "[0, 1]"), f(1) > 0)',
        supposing(instantiate("h", "1", "k"), recall("k")),
        [
            'implies(all(f(t) > 0 for t in "[0, 1)"), f(1) > 0)',
            'implies(any(f(t) > 0 for t in "[0, 1]"), f(1) > 0)',
            "implies(all(f(t) > 0 for t in range(n)), f(1) > 0)",
            'implies(all(f(t) > 0 for t in "[0, 1]" if t < x), f(1) > 0)',
        ],
    ),
    (
        "instantiate",
        'implies(all(f(t) > 0 for t in "reals"), f(x) > 0)',
        supposing(instantiate("h", "x", "k"), recall("k")),
        ['implies(all(f(t) > 0 for t in "integers"), f(x) > 0)', "implies(all(g(t) > 0 for t in X), f(x) > 0)"],
    ),
    (
        "instantiate",
        'implies(all(any(y > t for y in "[0, 1]") for t in "[0, 1)"), any(t > 0 for t in "[0, 1]"))',
        supposing(instantiate("h", "0", "k"), recall("k")),
        [
            (
                'implies(all(any(y > t for y in "reals") for t in "reals"), any(t > t for t in "reals"))',
                supposing(instantiate("h", "y", "k"), recall("k")),
            )
        ],
    ),
    (
        "detach",
        "implies(implies(x > 0, y > 0) and x > 0, y > 0)",
        supposing(detach(["h", 0], recall(["h", 1])), recall("e")),
        ["implies(implies(y > 0, x > 0) and x > 0, y > 0)", "implies(implies(x > 0, y > 0) and x >= 0, y > 0)"],
    ),
    (
        "detach",
        "implies((x > 0 or y > 0) and x <= 0, y > 0)",
        supposing(detach(["h", 0], recall(["h", 1]), part=1), recall("e")),
        ["implies((x > 0 or y > 0 or z > 0) and x <= 0, y > 0)", "implies((x > 0 or y > 0) and x > 0, y > 0)"],
    ),
    (
        "obtain",
        'implies(any(x > t for t in "(0, oo)"), x > 0)',
        supposing(obtain("h", "w"), combine(["w", 0], ["w", 1])),
        [
            'implies(any(x > t for t in "(-1, oo)"), x > 0)',
            ('implies(all(x > t for t in "(0, -1)"), x > 0)', supposing(obtain("h", "w"), combine(["w", 0], ["w", 2]))),
            ('implies(any(t > 0 for t in "reals"), x > 0)', supposing(obtain("h", "x"), recall("x"))),
        ],
    ),
    (
        "obtain",
        'implies(any(t > 0 for t in "reals"), exp(x) > 0)',
        supposing(state("0 < 1", "s", obtain("h", "w"), recall()), unknowns()),
        [
            (
                'implies(any(t > 0 for t in "reals"), x > 0)',
                supposing(state("0 < 1", "s", obtain("h", "w"), recall()), recall("w")),
            )
        ],
    ),
    (
        "law",
        "inner(u, u) >= 0",
        [total(law("square", "k", u="u"), recall("k"))],
        ["inner(u, v) >= 0", "inner(u, u) > 0", ("x >= 0", [total(law("root of all", "k", u="x"), recall("k"))])],
    ),
    (
        "law",
        "implies(p == q, g(p) == g(q))",
        supposing(law("congruence", "k", recall("h"), e="g", x="p", y="q"), recall("k")),
        [
            "implies(p != q, g(p) == g(q))",
            (
                "0 == 1",
                [
                    total(
                        law(
                            "congruence",
                            "k",
                            e='function(h(20) for h in "vector(1)")',
                            x="[0 for i in range(1)]",
                            y="[i for i in range(1)]",
                        ),
                        recall("k"),
                    )
                ],
            ),
        ],
    ),
    (
        "law",
        'implies(all(f(t) <= 1 for t in "reals"), x == x)',
        [
            total(
                state(
                    'is_finite(sup(0 for t in "reals"))',
                    "s",
                    law("least bound", "k", recall(), e='function(0 for t in "reals")', r="0"),
                    recall(["k", 0]),
                ),
                recall(),
            )
        ],
        [
            (
                "0 == 1",
                [
                    total(
                        law("upper bound", "k", e='function(t for t in "reals")', x='sup(t for t in "reals") + 1'),
                        recall("k"),
                    )
                ],
            )
        ],
    ),
    (
        "apply",
        "x**2 + 1 > -1",
        [total(apply("positive", {"x": "x**2 + 1"}), detach("c", unknowns()), recall("e"))],
        [
            ("x > -1", [total(apply("positive", {"x": "x"}), recall("c"))]),
            ("x > 0", [total(apply("assumed", {"x": "x"}), recall("c"))]),
            ("x > -1", [total(apply("missing", {"x": "x"}), recall("c"))]),
        ],
    ),
    (
        "apply",
        'all(t > -1 for t in "(0, oo)")',
        [total(apply("positive", {}), recall("c"))],
        ['all(t > -1 for t in "reals")'],
    ),
    (
        "apply",
        "n*n >= n",
        [total(apply("whole", {"n": "n"}), recall("c"))],
        [("x*x >= x", [total(apply("whole", {"n": "x"}), recall("c"))])],
    ),
    (
        "apply",
        "all(k*k >= k for k in range(n))",
        [total(apply("whole", {"n": "k"}, each=["k in range(n)"]), recall("c"))],
        [('all(k*k >= k for k in "[0, 1]")', [total(apply("whole", {"n": "k"}, each=['k in "[0, 1]"']), recall("c"))])],
    ),
    (
        "apply",
        "any(0 == 0 for k in range(2))",
        [total(apply("inhabited", {"X": "range(2)"}), recall("c"))],
        [
            ("n > 0", [total(apply("inhabited", {"X": "range(n)"}), recall("c"))]),
            ("n > 0", [total(apply("inhabited", {}), recall("c"))]),
        ],
    ),
    (
        "apply",
        "implies(n >= 0, n > -1)",
        [total(apply("length", {"K": "n", "z": "[0 for i in range(n)]"}), recall("c"))],
        ["n > -1"],
    ),
    (
        "apply",
        "implies(x == y, f(x) == f(y))",
        [total(apply("same", {"X": "reals", "g": "f", "p": "x", "q": "y"}), recall("c"))],
        [
            (
                "0 == 1",
                [
                    total(
                        apply(
                            "same",
                            {
                                "X": "vector(1)",
                                "g": 'function(h[20] for h in "vector(1)")',
                                "p": "[0 for i in range(1)]",
                                "q": "[i for i in range(1)]",
                            },
                        ),
                        detach("c", witness("[0]")),
                        recall("e"),
                    )
                ],
            )
        ],
    ),
]


def of(claim, proof):
    used = {name: domain for name, domain in VARS.items() if name in f"{claim}{proof}" or name == "X"}
    return proving(stated(claim, used), proof, LEMMAS if "apply" in str(proof) else ())


def with_proofs(false_claims, proof):
    return [claim if isinstance(claim, tuple) else (claim, proof) for claim in false_claims]


def test_every_rule_has_its_cases():
    assert {rule for rule, *_ in CASES} == RULES.keys()


@pytest.mark.parametrize(("rule", "claim", "proof", "false_claims"), CASES, ids=[f"{c[0]}: {c[1]}" for c in CASES])
def test_a_rule_needs_its_side_conditions(rule, claim, proof, false_claims):
    assert f"'rule': '{rule}'" in str(proof)
    assert is_accepted(of(claim, proof))
    assert [false for false, own in with_proofs(false_claims, proof) if is_accepted(of(false, own))] == []


def test_two_means_over_distributions_do_not_simply_change_places():
    def exchanging(inner):
        at = {"e": f"function(function(f(s + t) for t in {inner}) for s in D)"}
        return of("x == x", [total(law("mean of means", "k", **at), recall())])

    assert is_accepted(exchanging("range(n)"))
    assert not is_accepted(exchanging("D"))


def test_a_choice_is_only_for_a_formula_that_is_defined():
    def choosing(place):
        formula = f'function(function(y == z[{place}] for y in "reals") for z in "vector(1)")'
        exists = fix("z", witness(f"z[{place}]"))
        return of("x == x", [total(law("choice", "k", exists, P=formula), recall())])

    assert is_accepted(choosing(0))
    assert not is_accepted(choosing(1))


def test_a_variable_that_a_rule_for_reals_has_moved_is_not_read():
    def by_anchor(*slope):
        anchor = step("anchor", fact="n >= 0", variable="n", at="0", upward=True, start=[], defined=[], slope=[*slope])
        return proving(stated("n >= 0", {"n": "integers [0, oo)"}), [anchor])

    assert is_accepted(by_anchor())
    assert not is_accepted(by_anchor(total()))


def test_an_assumption_must_be_defined_and_read_first():
    assert is_accepted(proving(stated("x == x", VARS, ["f(x) > 0"]), [step("assume", name="h", defined=[total()])]))
    assert not is_accepted(
        proving(stated("x == x", VARS, ["f(1/x) > 0"]), [step("assume", name="h", defined=[total()])])
    )
    assert not is_accepted(proving(stated("x == x", VARS, ["f(1/x) > 0"]), [total()]))


def test_a_whole_theorem_is_not_cited_as_one_about_reals():
    at = {"X": "0"}
    assert not is_accepted(
        proving(stated("0 == 0"), [step("cite", lemma="inhabited", name="c", at=at, applies=[])], LEMMAS)
    )


def test_a_metric_unfolds_only_where_it_has_a_value():
    def unfolding(metric):
        return of("x == x", [total(law("metric", "k", metric=metric), recall())])

    assert is_accepted(unfolding("smce(sample((1/2, 1)))"))
    assert not is_accepted(unfolding("smce(sample((2, 1)))"))
    assert not is_accepted(unfolding("ece(sample((1/2, 1)))"))


SQUARE = {"of": "t", "is": "t**2", "grad": "2*t"}
IS_SQUARE = [total(fix("s", fix("t", law("square", "k", u="s - t"), combine("k"))))]

# A false statement, the fields that refute it, and changes to them that leave no counterexample.
WITNESSES = [
    (
        stated("x[2] < 5", {"x": "sequence(reals)"}),
        {"x": {"list": [0, 1], "tail": 7}},
        [],
        [{"x": {"list": [0, 1, 2], "tail": 7}}, {"x": [0, 1, 7]}],
    ),
    (
        stated("z[0] < z[1]", {"z": "vector(2, [0, 1])"}),
        {"z": [1, 0]},
        [],
        [{"z": [2, 0]}, {"z": [1, 0, 0]}, {"z": [0, 1]}, {"z": ["1/0", 0]}],
    ),
    (
        stated("g(p) > 0", {"X": "set", "g": "function(X, integers)", "p": "X"}),
        {"X": [1, 2], "g": [1, 0], "p": 2},
        [],
        [{"p": 3}, {"p": 1}, {"X": [2, 2]}, {"X": []}, {"g": [1, "-1/2"]}],
    ),
    (
        stated("sup(x for x in C) < 1", {"C": "subset([0, 1])"}),
        {"C": [0, 1]},
        [],
        [{"C": [0, 2]}, {"C": []}, {"C": [0]}],
    ),
    (
        stated("mean(x for x in D) < 1", {"D": "distribution([0, 2])"}),
        {"D": [[0, 1], [2, 1]]},
        [],
        [{"D": [[0, -1], [2, 2]]}, {"D": [[3, 1]]}, {"D": [[2, 0]]}, {"D": [[0, 3], [2, 2]]}],
    ),
    (stated("all(x < 1 for x in D)", {"D": "distribution(integers [0, 1])"}), {"D": [[0, 1]]}, [], []),
    (stated("x < 1 or all(x > k for k in range(2))", assume=["x != 1/2"]), {"x": "1"}, [], [{"x": "2"}]),
    (stated("all(1/(x - k) > 0 for k in range(2))"), {"x": "1/2"}, [], [{"x": "1"}]),
    (stated("inner(u, u) < 1", {"u": "space"}), {"u": [1]}, [], [{"u": [1, 0]}, {"u": ["1/2"]}]),
    (
        stated("grad(f, 1) < 1", {"f": "function(reals, reals)"}, ["is_convex(f)"]),
        {"f": SQUARE},
        IS_SQUARE,
        [
            {"f": SQUARE | {"grad": "3*t"}},
            {"f": {"of": "t", "is": "t**2"}},
            {"f": {"of": "t", "is": "-t**2", "grad": "2*t"}},
        ],
    ),
    (
        stated("not is_convex(f)", {"f": "function(reals, reals)"}),
        {"f": SQUARE},
        IS_SQUARE,
        [{"f": {"of": "t", "is": "-t**2", "grad": "-2*t"}}],
    ),
    (
        stated("f(1) < 0", {"f": "function(integers [0, 1], [0, 1])"}),
        {"f": {"of": "t", "is": "t"}},
        [],
        [{"f": {"of": "t", "is": "t - 1/2"}}, {"f": {"of": "t", "is": "t/t"}}],
    ),
]


@pytest.mark.parametrize(("statement", "point", "holds", "changes"), WITNESSES, ids=[w[0]["claim"] for w in WITNESSES])
def test_a_witness_is_in_the_domain_and_refutes(statement, point, holds, changes):
    assert is_accepted(certificate_of("refuted", statement, witness=point, holds=holds))
    for change in changes:
        assert not is_accepted(certificate_of("refuted", statement, witness=point | change, holds=holds)), change
    for verdict in ("proved", "undefined", "supported"):
        assert not is_accepted(certificate_of(verdict, statement, witness=point, example=point, holds=holds, proof=[]))


@pytest.mark.parametrize(
    "claim", ["is_convex(f)", "is_smooth(f, 2)", "is_differentiable(f, 0)", "(1 if is_smooth(f, 2) else 0) == 1"]
)
def test_a_wrong_gradient_puts_no_function_outside_a_class(claim):
    at = witness("0", witness("1"))
    for holds in ([], [total(at)], [total(step("choose", part=0, name="o", proof=[at]))]):
        point = {"f": SQUARE | {"grad": "9"}}
        statement = stated(claim, {"f": "function(reals, reals)"})
        assert not is_accepted(certificate_of("refuted", statement, witness=point, holds=holds))


@pytest.mark.parametrize(
    ("vars", "assume", "example"),
    [
        ({"x": "[0, 1]"}, ['all(x > t for t in "[0, 1]")'], {"x": "1"}),
        ({"x": "[0, 1]"}, ["all(x > k for k in range(2))"], {"x": "1"}),
        ({"f": "function(reals, [1, 0])"}, [], {"f": {"constant": 1}}),
        ({"D": "distribution((0, 0))"}, [], {"D": [[0, 1]]}),
        ({"C": "subset((0, 0))"}, [], {"C": [0]}),
        ({"K": "integers (-oo, 0)", "z": "vector(K, space)"}, [], {"K": -1, "z": []}),
        ({}, ['all(mean(x for x in D)**2 >= 0 for D in "distribution(reals)")'], {}),
    ],
)
def test_no_theorem_is_vacuous(vars, assume, example):
    statement = stated("implies(0 == 0, 0 == 0)", vars, assume)
    reading = [step("assume", name="h", defined=[total()])]
    for proof in ([total()], [*reading, total()], [*reading, *reading, total()]):
        for holds in ([], [total()]):
            assert not is_accepted(certificate_of("proved", statement, example=example, proof=proof, holds=holds))


def places(data):
    entries = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for key, value in entries:
        yield data, key
        yield from places(value)


ODD_VALUES = [None, True, 0, 1, -1, 0.5, "", [], {}, [[]], ["h", 0], ["h", "defined"], ["z", "domain"], *RULES]
ODD_VALUES += [
    "h",
    "k",
    "x",
    "n",
    "f",
    "X",
    "p",
    "u",
    "D",
    "0",
    "1/0",
    "x > 0",
    "range(n)",
    '"reals"',
    "(x, u)",
    "(1, 2)",
]
ODD_VALUES += [
    "sample((0, 0))",
    "signs(2)",
    "iid(D, n)",
    'function(t for t in "[0, 1]")',
    "lipschitz(1, 1)",
    "[t for t in range(n)]",
]
ODD_VALUES += [{"constant": 1}, {"of": "t", "is": "t"}, {"of": "t", "is": ["t"], "grad": []}, {"list": [], "tail": 0}]


def mutated(data, donors, rng):
    data = copy.deepcopy(data)
    for _ in range(rng.choice([1, 1, 2, 3])):
        if listed := list(places(data)):
            holder, key = rng.choice(listed)
            alike = [other[name] for other, name in donors if name == key]
            if rng.random() < 0.15:
                del holder[key]
            else:
                holder[key] = copy.deepcopy(rng.choice(alike if alike and rng.random() < 0.6 else ODD_VALUES))
    return data


@pytest.mark.parametrize(("count", "seed"), [(500, 0)])
def test_no_changed_proof_is_accepted_for_a_false_claim(count, seed):
    rng, donors = random.Random(seed), list(places([proof for _, _, proof, _ in CASES]))
    false = [pair for _, _, proof, claims in CASES for pair in with_proofs(claims, proof)]
    for claim, proof in rng.choices(false, k=count):
        changed = mutated(proof, donors, rng)
        assert not is_accepted(of(claim, changed)), (claim, changed)


@pytest.mark.parametrize(("count", "seed"), [(300, 0)])
def test_no_changed_witness_refutes_a_true_claim(count, seed):
    rng, donors = random.Random(seed), list(places([point for _, point, _, _ in WITNESSES]))
    for statement, point, holds, _ in rng.choices(WITNESSES, k=count):
        true = statement | {"claim": "({0}) or not ({0})".format(statement["claim"])}
        fields = mutated({"witness": point, "holds": holds, "dimension": 1}, donors, rng)
        assert not is_accepted(certificate_of("refuted", true, **fields)), (true, fields)
