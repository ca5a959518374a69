"""`verify.prove` as a Python function: its arguments, its errors and its worker."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
import sympy as sp

import verify
from verify.engine.arguments import make_request
from verify.engine.proving import find

pytestmark = pytest.mark.slow


def test_a_result_repeats_how_the_claim_was_read():
    result = verify.prove("f(x)^2>=0", where={"f(t)": "t-1"})
    assert result.verdict == "proved"
    assert result.statement == {
        "claim": "f(x)**2 >= 0",
        "vars": {"x": "(-oo, oo)"},
        "assume": [],
        "where": {"f(t)": "t - 1"},
    }
    assert json.loads(json.dumps(result.to_json()))["certificate"] == result.certificate


def test_undefined_names_the_point_and_the_part():
    result = verify.prove("sin(x)/x <= 1", {"x": "[0, pi]"})
    assert (result.verdict, result.witness, result.subexpression) == ("undefined", {"x": "0"}, "sin(x)/x")


@pytest.mark.parametrize(
    ("vars", "assume", "cause"),
    [
        ({"x": "(1, 0)"}, [], r"the domain of x, \(1, 0\), is empty"),
        ({"x": "(0, 0]"}, [], "domain of x"),
        ({"x": "integers (0, 1)"}, [], "domain of x"),
        ({"x": "[pi, 3]"}, [], "domain of x"),
        ({"B": "(0, 1)", "x": "[B, -B]"}, [], "is empty"),
        ({}, ["x > 1", "x < 0"], "assumptions contradict"),
        ({}, ["x**2 < 0"], "assumptions contradict"),
        ({}, ["x < y", "y < x"], "assumptions contradict"),
        ({}, ["exp(x) < 1 + x"], "assumptions contradict"),
        ({"S": "sample"}, ["1 < 0"], "assumptions contradict"),
    ],
)
@pytest.mark.usefixtures("short_searches")
def test_an_empty_domain_is_an_error_and_not_a_proof(vars, assume, cause):
    with pytest.raises(verify.InputError, match=cause):
        verify.prove("x == x", vars, assume, timeout=120)


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), "10", None])
def test_a_bad_timeout(timeout):
    with pytest.raises(verify.InputError, match="timeout"):
        verify.prove("1 > 0", timeout=timeout)


def test_a_timeout_is_unknown_and_the_next_claim_still_runs():
    result = verify.prove("smce(S) <= dual_smce(S)", {"S": "sample"}, timeout=0.001)
    assert result.verdict == "unknown"
    assert "timed out" in result.reason
    assert verify.prove("1 > 0")


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import verify\nprint('start')\nprint(verify.prove('x**2 >= 0').verdict)\n")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("start\nproved\n", "")


def test_a_sympy_relation_keeps_what_its_symbols_assume():
    x, n = sp.Symbol("x", positive=True), sp.Symbol("n", integer=True)
    result = verify.prove(sp.log(x) <= x - 1)
    assert (result.verdict, result.statement["assume"]) == ("proved", ["x > 0"])
    assert verify.prove(n**2 >= n, timeout=120)
    assert verify.prove(sp.Eq(sp.Abs(sp.Symbol("y")) / 10, 0.1 * sp.Symbol("y"))).witness == {"y": "-1"}


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        (sp.Symbol("x", positive=True) > 0, "already turned"),
        (True, "already turned"),
        (sp.zeta(sp.Symbol("x")) > 0, "no form"),
        (sp.Symbol("k", even=True) > 1, "assumes"),
        (sp.Symbol("pi") > 1, "another name"),
        (3, "must be text"),
    ],
)
def test_what_sympy_cannot_hand_over(statement, cause):
    with pytest.raises(verify.InputError, match=cause):
        verify.prove(statement)


def test_a_counterexample_hint_is_checked():
    assert verify.prove("x < 1", hints={"counterexample": {"x": "22/7"}}).witness == {"x": "22/7"}
    result = verify.prove("x**2 >= 0", hints={"counterexample": {"x": "1"}})
    assert result.verdict == "proved"
    assert "not accepted" in result.reason


def test_a_false_lemma_proves_nothing():
    assert verify.prove("cosh(x) <= exp(0.4999*x**2)", hints={"lemmas": ["1 < 0"]}, timeout=120).verdict == "refuted"


def test_a_lemma_is_proved_and_then_used():
    result = verify.prove("exp(x) + y**2 >= 1 + x", hints={"lemmas": ["exp(x) >= 1 + x"]})
    assert result.verdict == "proved"
    assert result.certificate["proof"][0]["fact"] == "exp(x) >= 1 + x"


@pytest.mark.parametrize(
    ("hint", "change"), [({"t": "1/x"}, ("t", "1/x", "1/t")), ({"x": "exp(-s)"}, ("s", "-log(x)", "exp(-s)"))]
)
def test_a_substitution_starts_the_proof(hint, change):
    result = verify.prove("log(x) >= 1 - 1/x", {"x": "(0, oo)"}, hints={"substitution": hint}, timeout=120)
    [step] = result.certificate["proof"]
    assert (result.verdict, step["new"], step["is"], step["value"]) == ("proved", *change)


def test_a_substitution_that_misses_part_of_the_domain_proves_nothing():
    assert verify.prove("x > 0", hints={"substitution": {"x": "exp(t)"}}, timeout=120).verdict == "refuted"


@pytest.mark.parametrize("hint", [["t"], {"t": "2"}, {"x": "2*x"}, {"t": "x*u"}, {"t": "t*x"}, {"pi": "x"}])
def test_a_malformed_substitution_is_bad_input(hint):
    with pytest.raises(verify.InputError, match="substitution"):
        verify.prove("x <= x + 1", hints={"substitution": hint})


def test_the_command_takes_hints(cli):
    done = cli("prove", "abs(x*sin(1/x)) <= 1", "--var", "x=(0, oo)", "--substitution", "w=1/x", "--timeout", "120")
    assert (done.returncode, "Put w = 1/x" in done.stdout) == (0, True)


def test_an_anchor_hint_is_tried_first():
    result = verify.prove("x*y <= exp(x) + y*log(y) - y", {"y": "(0, oo)"}, hints={"anchor": {"y": "exp(x)"}})
    assert '"variable": "y", "at": "exp(x)"' in json.dumps(result.certificate)


@pytest.mark.parametrize(
    "hints", [{"ancor": {}}, {"anchor": {"z": "0"}}, {"lemmas": "x > 0"}, {"counterexample": {}}, 3]
)
def test_a_malformed_hint_is_bad_input(hints):
    with pytest.raises(verify.InputError, match="hint"):
        verify.prove("x**2 >= 0", hints=hints)


def test_boxes_outside_the_assumptions_are_not_said_to_meet_the_claim(cli):
    shown = cli("prove", "x*exp(x) <= 1", "--var", "x=[0, 2]", "--assume", "x**3 + sin(x) <= 0.7").stdout
    assert ">= 0, or that the conditions in force fail there" in shown


def test_a_power_of_the_variable_e_is_pointed_out(cli):
    result = verify.prove("exp(2) - 7 == e^2 - 7")
    assert (result.verdict, "e is a variable" in result.reason) == ("refuted", True)
    assert "e is a variable" in result._repr_latex_()
    assert "e is a variable" in cli("prove", "f(x) > 0", "--where", "f(t)=e**t").stdout
    assert "variable" not in verify.prove("e*exp(x) <= E").reason


def test_noise_in_a_metrics_floats_is_no_doubt():
    double_sum = "mean((y - v)*(z - w)*exp(-abs(v - w)) for v, y in S for w, z in S)"
    request = make_request(f"mmce(S)**2 == {double_sum}", {"S": "sample"}, None, None, None, 120)
    assert find(replace(request, effort="quick")).result.verdict in ("proved", "supported")


@pytest.mark.parametrize("claim", ["z[0]**2 >= 0", "sum(z[i]**2 for i in range(5000)) >= 0"])
def test_a_vector_at_the_limit(claim):
    assert verify.prove(claim, {"z": "vector(5000)"}, timeout=120)


@pytest.mark.parametrize(("name", "offers"), [("erfi", False), ("cot", False), ("log10", False), ("sigmod", True)])
def test_another_function_is_not_offered_as_a_spelling(name, offers):
    with pytest.raises(verify.InputError, match="unknown function") as refusal:
        verify.prove(f"{name}(x) <= 1")
    assert ("did you mean" in str(refusal.value)) is offers
