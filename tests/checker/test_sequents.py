"""Each side condition of the sequents, with a false one that only it keeps out."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from verify import CertificateError
from verify.checker.definedness import constant
from verify.checker.goals import Goal, goal_of
from verify.checker.outcomes import Undecided
from verify.checker.region import Region
from verify.checker.rules.restatement import real_statement, restated
from verify.checker.rules.samples.table import Table
from verify.checker.rules.sequents import Derivation, Sequent, SequentRules, valued
from verify.checker.textbook import THEOREMS
from verify.checker.theorems import BY_TEXTBOOK, ProofChecker
from verify.derived import lemmas
from verify.language.parser import parse
from verify.language.statement import read_statement
from verify.language.tree import ONE, ZERO, Call, Enclosed, Symbol, walk

VARS = {"K": "integers [0, oo)", "L": "integers [0, oo)", "z": "vector(K)", "w": "vector(L)", "x": "reals"}
STATEMENT = read_statement("x >= 0", VARS | {"S": "sample", "i": "integers"})
K, X, Z, INDEX = map(Symbol, "Kxzi")


def tree(text):
    return replace(STATEMENT.scope).any_sort(parse(text), {})


def theorem(claim, *facts, vars=None, guards=(), proof=(), **region):
    stated = read_statement(claim, vars)
    plain = real_statement(stated, stated.domains, stated.claim, ())
    own = Region(tuple(plain.read(fact, "formula") for fact in facts), plain.scope.integers, **region)
    goal = Goal(own, stated.claim, tuple(plain.read(guard, "formula") for guard in guards))
    return ProofChecker(plain).check(goal, list(proof))


class Trying:
    """The rules for a statement with the index i, and short ways to assume things."""

    def __init__(self):
        domains = {name: domain for name, domain in STATEMENT.domains.items() if name != "i"}
        self.rules = SequentRules(real_statement(STATEMENT, domains, STATEMENT.claim, ()))
        self.rules.index(INDEX)
        self.size = self("K >= 1")

    def __call__(self, text):
        return self.rules.assumed(tree(text))

    def __getattr__(self, name):
        return getattr(self.rules, name)

    def known(self, *texts):
        return {sequent.formula: sequent for sequent in map(self, texts)}

    def guarded(self, text):
        """True, under this guard."""
        return self.rules.resolved(tree(text), Region(), {}, {})


SQUARE, POSITIVE = theorem("y**2 >= 0"), theorem("y**3 > 0", "y > 0")
WHOLE = theorem("n >= 1", "n > 0", vars={"n": "integers"})
ENCLOSED = next(p for p in walk(constant(tree("sum(log(k) for k in range(1, 600))"))) if isinstance(p, Enclosed))
GAP = Symbol("gap")
IS_ZERO = Call("==", (GAP, ZERO))

REFUSED = {
    "an instance skips a fact": ("not shown that x > 0", lambda t: t.instance(POSITIVE, {"y": X}, {})),
    "a goal is taken for a theorem": (
        "no theorem",
        lambda t: t.instance(SimpleNamespace(statement=SQUARE.statement, goal=Goal(Region(), tree("0 > 1"))), {}, {}),
    ),
    "a constant is taken for a variable": (
        "takes a number",
        lambda t: t.resolved(Call(">=", (ENCLOSED, ONE)), Region(), {ENCLOSED.name: ZERO}, {}),
    ),
    "a constant becomes an index": ("not a new variable", lambda t: t.index(ENCLOSED)),
    "a built vector may have a negative length": (
        "not shown that K >= 1",
        lambda t: t.instance(
            theorem("0 == 0", vars={"K": "integers", "a": "vector(K)"}),
            {"a": tree("[0 for k in range(K)]")},
            t.known("all(0 == 0 for k in range(K))"),
        ),
    ),
    "an undeclared variable is named": (
        "not a new variable",
        lambda t: SequentRules(real_statement(STATEMENT, {}, tree("x == 0"), ())).naming("x", ZERO),
    ),
    "a fact is filed under another": (
        "not shown that x > 0",
        lambda t: t.instance(POSITIVE, {"y": X}, {tree("x > 0"): t("x < 0")}),
    ),
    "a fact has a guard": (
        "guard is left",
        lambda t: t.instance(POSITIVE, {"y": X}, {tree("x > 0"): t.guarded("x > 0")}),
    ),
    "an instance skips a guard": (
        "not shown that x > 0",
        lambda t: t.instance(theorem("y >= 0", guards=["y > 0"]), {"y": X}, {}),
    ),
    "an instance skips a premise": (
        "not shown that all",
        lambda t: t.instance(lemmas.monotone(">"), {"a": Z}, t.known("K >= 1")),
    ),
    "a value may be undefined": ("not shown that 1/x", lambda t: t.instance(SQUARE, {"y": tree("1/x")}, {})),
    "a value is a vector": ("takes a number", lambda t: t.instance(SQUARE, {"y": Z}, {})),
    "an integer takes a real": ("must be an integer", lambda t: t.instance(WHOLE, {"n": X}, t.known("x > 0"))),
    "a real is taken for an integer": (
        "must be an integer",
        lambda t: t.instance(theorem("x >= 1", "x > 0", vars={"x": "integers"}), {}, t.known("x > 0")),
    ),
    "a theorem is about one point": (
        "facts alone",
        lambda t: t.instance(theorem("x == 1", values={"x": ONE}), {}, {}),
    ),
    "a theorem has a hypothesis": (
        "facts alone",
        lambda t: t.instance(theorem("x > 0", hypotheses={"h": tree("x > 0")}, proof=[{"rule": "known"}]), {}, {}),
    ),
    "a fact is not resolved": (
        "facts alone",
        lambda t: t.resolved(tree("x >= x"), Region((tree("sign(x) > 0"),)), {}, t.known("sign(x) > 0")),
    ),
    "a theorem knows a function's range": (
        "numbers, samples and vectors alone",
        lambda t: t.instance(
            ProofChecker(read_statement("0 == 0", {"f": "function(reals, [0, 1])"})).check(
                Goal(Region(), tree("0 == 0")), []
            ),
            {},
            {},
        ),
    ),
    "a vector is taken for a simplex": (
        "another vector",
        lambda t: t.instance(lemmas.entries("simplex"), {"a": Z}, t.known("K >= 1")),
    ),
    "a built vector is taken for a simplex": (
        "another vector",
        lambda t: t.instance(
            lemmas.entries("simplex"),
            {"a": tree("[2 for k in range(K)]")},
            t.known("K >= 1", "all(2 == 2 for k in range(K))"),
        ),
    ),
    "a vector has another length": (
        "another vector",
        lambda t: t.instance(lemmas.entries("vector"), {"a": Symbol("w")}, t.known("K >= 1")),
    ),
    "a built vector has another length": (
        "another vector",
        lambda t: t.instance(
            lemmas.summable(),
            {"a": tree("[w[k] for k in range(L)]")},
            t.known("K >= 1", "all(w[k] == w[k] for k in range(L))"),
        ),
    ),
    "a built vector may be undefined": (
        "not shown that all",
        lambda t: t.instance(lemmas.summable(), {"a": tree("[1/z[k] for k in range(K)]")}, t.known("K >= 1")),
    ),
    "a sample is taken for an interior one": (
        "another sample",
        lambda t: t.instance(theorem("0 == 0", vars={"S": "interior_sample"}), {}, {}),
    ),
    "a formula is resolved where nothing is known": (
        "not shown that x > 0",
        lambda t: t.resolved(tree("log(x) <= x"), Region((tree("x > 0"),)), {}, {}),
    ),
    "a formula is resolved at an undefined value": (
        "not shown that 1/x",
        lambda t: t.resolved(parse("y <= y"), Region(), {"y": tree("1/x")}, {}),
    ),
    "a statement's variable becomes an index": ("not a new variable", lambda t: t.index(X)),
    "a name is given twice": ("not a new variable", lambda t: [t.naming("c", term) for term in (ONE, ZERO)]),
    "a name varies with the index": ("constant number", lambda t: t.naming("c", tree("z[i]"))),
    "a name is defined by itself": ("constant number", lambda t: t.naming("c", tree("c + 1"))),
    "a case is missing": ("needs a case", lambda t: t.either(t("x > 0 or x <= 0"), [t("x > 0")])),
    "the cases differ": ("one conclusion", lambda t: t.either(t("x > 0 or x <= 0"), [t("x > 0"), t("x <= 0")])),
    "a disjunction has a guard": (
        "guard is left",
        lambda t: t.either(t.guarded("x > 0 or x > 1"), [t("x > 0"), t("x > 0")]),
    ),
    "a conjunction has a guard": ("guard is left", lambda t: t.parts(t.guarded("x > 0 and x > 1"))),
    "another guard is detached": ("not the first guard", lambda t: t.detached(t.guarded("x > 0"), t("x < 0"))),
    "a branch that is not taken has a value": (
        "has a value",
        lambda t: t.has_value(tree("1/x"), t("(1/x if x != 0 else 0) == 0")),
    ),
    "a term has a value for no reason": ("has a value", lambda t: t.has_value(tree("1/x"))),
    "a conclusion has a value": (
        "does not apply",
        lambda t: t.has_value(tree("1/x"), t("implies(x != 0, 1/x != 0)")),
    ),
    "a vector has a value": ("only a number", lambda t: t.has_value(Z)),
    "a sample's loop is taken for one over indices": (
        "does not apply",
        lambda t: t.terms_have_values(t("sum(v for v, y in S) == 0")),
    ),
    "an inequality replaces": ("does not apply", lambda t: t.replaced(t("0 == 0"), {"gap": t("x >= 0")}, IS_ZERO)),
    "an equation has a guard": (
        "has a guard",
        lambda t: t.replaced(t("0 == 0"), {"gap": t.guarded("x == 0")}, IS_ZERO),
    ),
    "the template is another": ("not the template", lambda t: t.replaced(t("1 == 1"), {"gap": t("x == 1")}, IS_ZERO)),
    "the template drops a guard": ("not the template", lambda t: t.replaced(t.guarded("x > 0"), {}, tree("x > 0"))),
    "a vector is replaced": (
        "only numbers",
        lambda t: t.replaced(t("0 == 0"), {"gap": t.assumed(Call("==", (Z, Symbol("w"))))}, tree("0 == 0")),
    ),
    "another test is decided": (
        "not decided",
        lambda t: t.taking_branches(tree("1 if x > 0 else 0"), tree("x > 0"), t("x >= 0")),
    ),
    "a branch is taken where an undefined term has a value": (
        "only a number takes",
        lambda t: t.taking_branches(tree("sup(1 if x > 0 else 0 for k in range(K))"), tree("x > 0"), t("x > 0")),
    ),
    "a vector is listed by a length that varies": (
        "not known",
        lambda t: t.listing(t("0 == 0"), "z", t("K == L"), "gap", tree("0 == 0")),
    ),
    "a theorem has a variable outside its domain": (
        "facts alone",
        lambda t: t.instance(theorem("0 == 0", moved=frozenset("K")), {}, {}),
    ),
    "a guard is lost with an index that exists": (
        "no guard be left",
        lambda t: t.obtained(t("any(z[k] > 0 for k in range(K))"), INDEX, t.guarded("x > 0")),
    ),
    "a vector is listed by another length": (
        "not known",
        lambda t: t.listing(t("[z[0]][0] == 0"), "z", t("L == 1"), "gap", Call("==", (Call("[]", (GAP, ZERO)), ZERO))),
    ),
    "a list is too short": (
        "not the template",
        lambda t: t.listing(t("[z[0]][0] == 0"), "z", t("K == 2"), "gap", Call("==", (Call("[]", (GAP, ZERO)), ZERO))),
    ),
    "an index is not arbitrary": ("not an arbitrary", lambda t: t.for_all(t("z[i] > 0"), INDEX, t.size)),
    "a statement's variable is quantified": (
        "not an arbitrary",
        lambda t: t.for_all(t.instance(SQUARE, {"y": X}, {}), X, t.size),
    ),
    "a length depends on its index": ("not an arbitrary", lambda t: t.for_all(t("x > 0"), INDEX, t("i + 1 >= 1"))),
    "a length is no integer": ("whole number", lambda t: t.for_all(t("i >= 0"), INDEX, t("x >= 1"))),
    "there may be no index": ("from 1 up", lambda t: t.forgetting(t("x > 0"), INDEX, t("K >= 0"))),
    "a guard is quantified away": ("guard is left", lambda t: t.for_all(t.guarded("i > 0"), INDEX, t.size)),
    "an index is forgotten but spoken of": ("not an arbitrary", lambda t: t.forgetting(t("i >= 0"), INDEX, t.size)),
    "a term is no index": (
        "not shown that 5 < K",
        lambda t: t.at(t("all(k < K for k in range(K))"), tree("5"), t.known("5 >= 0")),
    ),
    "a term is no integer": (
        "whole number",
        lambda t: t.at(t("all(k == 0 for k in range(1))"), X, t.known("x >= 0", "x < 1")),
    ),
    "the indices start later": (
        "whole number",
        lambda t: t.at(t("all(k > 0 for k in range(1, K))"), ZERO, t.known("0 >= 0", "0 < K")),
    ),
    "some is taken for all": (
        "does not apply",
        lambda t: t.at(t("any(k > 0 for k in range(K))"), ZERO, t.known("0 >= 0", "0 < K")),
    ),
    "an index that exists escapes": (
        "not an arbitrary",
        lambda t: t.obtained(t("any(z[k] > 0 for k in range(K))"), INDEX, t("z[i] > 0")),
    ),
    "an index that exists is assumed more of": (
        "not an arbitrary",
        lambda t: t.obtained(t("any(z[k] > 0 for k in range(K))"), INDEX, t.parts(t("x > 0 and i > 5"))[0]),
    ),
    "an index that exists may be negative": (
        "start at 0",
        lambda t: t.obtained(t("any(k < 0 for k in range(-1, K))"), INDEX, t("x > 0")),
    ),
    "a sequent is about another statement": ("another statement", lambda t: t.parts(Trying()("x > 0"))),
    "a sequent is forged": ("only the checker", lambda t: Sequent(tree("0 > 1"), (), frozenset(), t.rules, object())),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_false_sequent_is_refused(name):
    cause, derive = REFUSED[name]
    with pytest.raises(CertificateError, match=cause):
        derive(Trying())


def test_a_case_may_assume_only_its_own_alternative():
    t = Trying()
    assert tree("x > 0") in t.either(t("x > 0 or x <= 0"), [t("x > 0"), t("x > 0")]).hypotheses


def test_a_name_is_its_term_only_where_that_has_a_value():
    assert Trying().naming("c", tree("1/x")).hypotheses == {valued(tree("1/x"))}


def test_an_equation_may_assume_a_value_only_where_the_template_reads_it_strictly():
    t, term = Trying(), tree("1/x")
    named = t.naming("c", term)
    assert t.replaced(t("1/x == 0"), {"gap": named}, IS_ZERO).hypotheses == {tree("1/x == 0")}
    in_total = t.assumed(Call("in total", (tree("1/x == 0"),)))
    assert valued(term) in t.replaced(in_total, {"gap": named}, Call("in total", (IS_ZERO,))).hypotheses


def test_an_instance_captures_no_variable():
    t = Trying()
    terms = tree("[z[i] for k in range(K)]")
    known = t.known("K >= 1", "all(z[i] == z[i] for k in range(K))")
    assert t.instance(lemmas.summable(), {"a": terms}, known).formula == valued(tree("sum(z[i] for k in range(K))"))


@pytest.mark.parametrize(
    "derive",
    [
        lambda rules: rules.assumed(tree("x >= 0")),
        lambda rules: rules.instance(SQUARE, {"y": X}, {}),
        lambda rules: rules.resolved(tree("x >= 0"), Region(), {}, {}),
        lambda rules: SequentRules(read_statement("x**2 >= 0")).instance(SQUARE, {"y": X}, {}),
    ],
    ids=["assumed", "another claim", "another guard", "another statement"],
)
def test_a_derived_rule_must_give_its_own_goal(derive):
    statement = read_statement("x >= 0")

    def rule(own, _step, _base, _prove):
        return Derivation(derive(SequentRules(own)), {}, None)

    with pytest.raises(CertificateError, match="something else"):
        ProofChecker(statement, {"own": rule}).check(goal_of(statement), [{"rule": "own"}])


def test_a_derived_rule_may_not_borrow_the_kinds_of_another_statement():
    statement, whole = (read_statement("x >= 1", {"x": kind + "(0, oo)"}) for kind in ("", "integers "))

    def rule(_statement, _step, _base, _prove):
        proved = theorem("x >= 1", vars={"x": "integers"}, guards=["x > 0"])
        return Derivation(SequentRules(whole).instance(proved, {}, {}, 0), {}, None)

    assert ProofChecker(whole, {"own": rule}).check(goal_of(whole), [{"rule": "own"}])
    with pytest.raises(CertificateError, match="something else"):
        ProofChecker(statement, {"own": rule}).check(goal_of(statement), [{"rule": "own"}])


@pytest.mark.parametrize("rule", ["averages", "termwise", "lengths", "derived"])
def test_the_core_alone_has_no_rule_for_samples_or_vectors(rule):
    with pytest.raises(CertificateError, match="there is no rule"):
        ProofChecker(STATEMENT).check(goal_of(STATEMENT), [{"rule": rule, "fact": "x >= 0"}])


def test_a_derived_rule_is_given_a_statement_that_declares_its_variables():
    statement = real_statement(STATEMENT, {}, tree("x == 0"), ())
    assert list(restated(statement, goal_of(statement)).domains) == ["x"]


def test_a_sum_has_no_entries():
    with pytest.raises(Undecided):
        Trying().resolved(Call("==", (Call("[]", (tree("1 + 2"), ZERO)), ONE)), Region(), {}, {})


def test_a_restated_textbook_theorem_is_none():
    stated = read_statement(**THEOREMS["orthogonal-signs"].stated)
    with pytest.raises(CertificateError, match="none of the textbook"):
        ProofChecker(replace(stated, claim=tree("0 > 1"))).check_whole(Region(), BY_TEXTBOOK)


# The table of rows

BRIER = {"kind": "value", "of": "brier_S"}


def table_for(claim, is_defined=True, **vars):
    table = Table(read_statement(claim, {"S": "sample"} | vars))
    if is_defined:
        table.define([proved_on(table, condition.claim) for condition in table.definedness()])
    return table


def proved_on(table, claim):
    scalars = table.rows.quantities.scalars
    return table.instance(ProofChecker(scalars).check(Goal(Region(), claim), []), {}, {})


def mean_of(table, term, *assumed, region=None):
    integrand = table.rows.integrand(table.rows.quantities.by_name[term["of"]])
    known = {formula: table.assumed(formula) for formula in assumed}
    return table.mean(term, region or Region(), known, [proved_on(table, valued(integrand))])


def fact_about(table, text, *names):
    guarded = table.resolved(parse(text), Region(), {}, {})
    return table.row_fact(guarded, names, False)


def with_assumed_conditions(table):
    table.define([table.assumed(condition.claim) for condition in table.definedness()])


def with_a_late_quantity(table):
    table.naming("dce_S", ONE)
    table.rows.quantities.abstracted(tree("dce(S)"))
    table.mean({"kind": "calibrated", "of": "dce_S", "at": "v_S"}, Region(), {}, [])


OF_THE_TABLE = {
    "a quantity is made after the table": ("none of: brier_S", lambda: with_a_late_quantity(table_for("brier(S) > 0"))),
    "a mean comes before its value": (
        "not shown to have values",
        lambda: mean_of(table_for("brier(S) > 0", False), BRIER),
    ),
    "a condition is left out": ("its own proof", lambda: table_for("log_loss(S) >= 0", False).define([])),
    "a condition is assumed of one row": (
        "assumes something of one",
        lambda: with_assumed_conditions(table_for("log_loss(S) >= 0", False)),
    ),
    "a trial is not shown to be allowed": (
        "its own proof",
        lambda: table_for("smce(S) > 0").mean({"kind": "trial", "of": "smce_S", "function": "2"}, Region(), {}, []),
    ),
    "a term's region is not known": (
        "not shown that",
        lambda: mean_of(table_for("brier(S) > 0"), BRIER, region=Region((parse("brier_S > 0"),))),
    ),
    "a term's region is of one row": (
        "speaks of a row",
        lambda: mean_of(table_for("brier(S) > 0"), BRIER, parse("v_S > 0"), region=Region((parse("v_S > 0"),))),
    ),
    "a fact is made up": ("not among the facts", lambda: fact_about(table_for("brier(S) > 0"), "0 < v_S", "v_S")),
    "there may be no bins": (
        "not shown to have values",
        lambda: fact_about(table_for("binned_ece(S, B) > 0", False, B="integers"), "0 <= bin_S", "bin_S"),
    ),
    "one row is taken for every row": (
        "assumes something of one",
        lambda: (table := table_for("brier(S) > 0")).on_every_row(table.assumed(parse("y_S == 1"))),
    ),
    "a guard is dropped on every row": (
        "assumes something of one",
        lambda: (table := table_for("brier(S) > 0")).on_every_row(table.resolved(parse("y_S == 1"), Region(), {}, {})),
    ),
    "a column becomes an index": ("not a new variable", lambda: table_for("brier(S) > 0").index(Symbol("v_S"))),
    "a column is named": ("constant number", lambda: table_for("brier(S) > 0").naming("c", Symbol("v_S"))),
    "another claim is put in the statement's terms": (
        "not the statement",
        lambda: (table := table_for("brier(S) > 0")).in_its_own_terms(table.assumed(parse("brier_S >= 0")), 0),
    ),
    "an undefined statement is put in its own terms": (
        "not shown to have values",
        lambda: (table := table_for("0*log_loss(S) == 0", False)).in_its_own_terms(
            proved_on(table, table.rows.quantities.claim), 0
        ),
    ),
    "a partition comes before its value": (
        "not shown to have values",
        lambda: table_for("int_ce(S) <= ece(S)", False).partitions(Region(), {}),
    ),
}


@pytest.mark.parametrize("name", OF_THE_TABLE)
def test_a_false_sequent_about_rows_is_refused(name):
    cause, derive = OF_THE_TABLE[name]
    with pytest.raises(CertificateError, match=cause):
        derive()


def test_what_gives_the_quantities_values_stays_a_hypothesis():
    table = table_for("mean(1/c for v, y in S) > 0", False, c="reals")
    with_assumed_conditions(table)
    [needed] = table.definedness()
    assert needed.claim in table.in_its_own_terms(table.assumed(table.rows.quantities.claim), 0).hypotheses
