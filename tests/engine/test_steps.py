"""Proofs with steps: a verdict for each line, citations, and what is said of a line that is not proved."""

import json

import pytest

import verify
from verify import Claim, lemmas
from verify.engine import dispatch
from verify.engine.arguments import request_of_claim
from verify.engine.dispatch import Dispatch
from verify.engine.steps import Lines
from verify.engine.worker import TimedOut

pytestmark = pytest.mark.slow

SAMPLE = {"S": "sample"}
VECTOR = {"K": "integers [1, oo)", "x": "vector(K)"}
SQUARES = "sum(x[i]**2 for i in range(K))"
SINES = "sum(sin(k) for k in range(n + 1))"
OPEN = f"{SINES} <= 2"  # true, and beyond the rules
COUNT = {"n": "integers [0, oo)"}

smce_below_ece = Claim("smce-ece", "smce(S) <= ece(S)", SAMPLE)
cauchy_schwarz = Claim(
    "cauchy-schwarz",
    "sum(a[i]*b[i] for i in range(N))**2 <= sum(a[i]**2 for i in range(N))*sum(b[i]**2 for i in range(N))",
    {"N": "integers [1, oo)", "a": "vector(N)", "b": "vector(N)"},
)


def verdicts(result):
    return [step["verdict"] for step in result.steps]


def proved(claim, vars=None, assume=(), where=None, **more):
    result = verify.prove(claim, vars, assume, where, 120, **more)
    assert result, result.reason
    assert verify.check(json.loads(json.dumps(result.certificate))) == "proved"
    return result


def test_each_line_gets_a_verdict_and_stands_in_the_certificate():
    steps = ["exp(x) >= 1 + x", "exp(y) >= 1 + y"]
    result = proved("exp(x) + exp(y) >= 2 + x + y", steps=steps)
    assert result.steps == [{"claim": step, "verdict": "proved", "witness": None} for step in steps]
    assert [step["fact"] for step in result.certificate["proof"][:2]] == steps
    assert result.to_json()["steps"] == result.steps


def test_without_steps_there_are_no_verdicts_for_them():
    assert verify.prove("x <= x").steps is None


def test_a_false_line_is_refuted_and_named_and_does_not_refute_the_claim():
    result = proved("exp(x) > x", steps=["exp(x) >= 1 + x", "exp(x) >= 2*x + 1", "1 + x > x"])
    assert verdicts(result) == ["proved", "refuted", "proved"]
    assert verify.prove("exp(x) < 2*x + 1", where={"x": result.steps[1]["witness"]["x"]})
    assert "shown to fail is step 2, exp(x) >= 2*x + 1" in result.reason


def test_what_follows_from_a_false_line_is_not_proved():
    result = verify.prove("x**2 + 1 >= 3*x", steps=["x**2 >= 3*x", "x**2 + 1/2 >= 3*x"], timeout=120)
    assert (result.verdict, verdicts(result)) == ("refuted", ["refuted", "refuted"])


def test_an_undefined_line_is_named():
    assert verdicts(proved("x**2 >= 0", steps=["log(x**2) <= x**2"])) == ["undefined"]


@pytest.mark.usefixtures("short_searches")
def test_a_hole_is_located_and_nothing_that_rests_on_it_is_proved():
    result = verify.prove(f"2*{SINES} < 5", COUNT, steps=[OPEN, f"2*{SINES} <= 4", "n + 1 > n"], timeout=300)
    assert (result.verdict, verdicts(result)) == ("supported", ["supported", "supported", "proved"])
    assert f"Step 1, {OPEN}, is not proved. The claim follows once" in result.reason
    assert "Step 2" not in result.reason


@pytest.mark.parametrize(
    ("claim", "vars", "assume", "steps"),
    [
        ("smce(S)**2 <= 2*ece(S)", SAMPLE, [], ["smce(S)**2 <= pgap(S)", "pgap(S) <= 2*smce(S) <= 2*ece(S)"]),
        ("smce(S) <= eps", SAMPLE, ["ece(S) <= eps"], ["smce(S) <= ece(S)"]),
        ("mean(x) <= logsumexp(x)", VECTOR, [], ["mean(x) <= max(x)", "max(x) <= logsumexp(x)"]),
        (f"smce(S) <= 2 + {SQUARES}", SAMPLE | VECTOR, ["ece(S) <= max(x)", "max(x) <= 2"], ["smce(S) <= 2"]),
        ("max(a, b) + max(b, c) >= a + c", {}, ["max(a, c) <= 1 or b > 0"], ["max(a, b) >= a", "max(b, c) >= c"]),
        ("diff(x**3, x) + 1 > 0", {}, [], ["diff(x**3, x) == 3*x**2"]),
        ("smce(sample((1/4, 1), (3/4, 0))) + x**2 > 0", {}, [], ["lower_dce(sample((1/4, 1), (3/4, 0))) >= 1/8"]),
    ],
)
def test_a_line_may_be_about_anything(claim, vars, assume, steps):
    assert set(verdicts(proved(claim, vars, assume, steps=steps))) == {"proved"}


def test_a_line_may_use_a_definition_that_the_claim_does_not():
    result = proved("exp(x) > x", where={"gap(t)": "exp(t) - t", "unused": "3"}, steps=["gap(x) >= 1"])
    assert list(result.statement["where"]) == ["gap(t)"]
    assert result.certificate["statement"] == result.statement


def test_a_line_may_be_in_latex():
    result = proved("exp(x) > x", steps=[r"\frac{\exp x}{2} \ge \frac{1 + x}{2}"])
    assert verdicts(result) == ["proved"]


@pytest.mark.parametrize(
    ("claim", "vars", "cited"),
    [
        ("smce(S) <= ece(S) + 1", SAMPLE, smce_below_ece),
        ("smce(T) <= 2*ece(T) - smce(T)", {"T": "interior_sample"}, smce_below_ece.at(S="T")),
        ("smce(T) <= ece(T)", {"T": "sample"}, smce_below_ece),
        (f"sum(x[i]*x[i]**2 for i in range(K))**2 <= {SQUARES}*sum((x[i]**2)**2 for i in range(K))", VECTOR,
         cauchy_schwarz.at(N="K", a="x", b="[x[i]**2 for i in range(K)]")),
        ("(p*r + q*s)**2 <= (p**2 + q**2)*(r**2 + s**2)", {}, cauchy_schwarz.at(N=2, a=["p", "q"], b=["r", "s"])),
        ("1 + smce(S) <= exp(smce(S))", SAMPLE, lemmas.exp_tangent.at(x="smce(S)")),
        ("log(1 + cos(a*b)**2) <= cos(a*b)**2", {}, lemmas.log_bounds),
        ("log(t) <= t - 1", {"t": "(0, oo)"}, lemmas.log_bounds),
        ("diff(y**4, y) == 4*y**3", {}, Claim("d", "diff(x**4, x) == 4*x**3").at(x="y")),
    ],
)  # fmt: skip
def test_a_claim_about_anything_can_be_cited(claim, vars, cited):
    result = proved(claim, vars, steps=[cited])
    assert verdicts(result) == ["proved"]
    assert "Step 1" not in result.reason
    assert not {"averages", "termwise"} & {step["rule"] for step in result.certificate["proof"]}
    assert any(step["rule"] == "cite" for step in result.certificate["proof"])


def test_a_citation_holds_wherever_its_assumptions_do():
    cube = Claim("cube", "x**3 >= x", {"x": "[1, oo)"})
    result = proved("x < 1 or x**3 >= x", steps=[cube])
    assert "used only where they hold" in result.reason
    assert verify.prove("x**3 >= x", steps=[cube], timeout=120).verdict == "refuted"


@pytest.mark.parametrize(
    ("cited", "remark"),
    [
        (Claim("false", "exp(x) <= 1 + x"), "cites false, which is not proved: it is refuted"),
        (Claim("open", OPEN, COUNT).at(n=3), "cites open, which is not proved: it is supported"),
        (Claim("whole", "n**2 >= n", COUNT).at(n="x"), "not used, since the lemma's n must be an integer"),
        (smce_below_ece, "no value was found for its S"),
        (lemmas.exp_tangent.at(x="log(x)"), "not shown to be defined"),
    ],
)
def test_a_citation_that_cannot_be_used_is_reported(cited, remark):
    result = proved("x**2 >= 0", steps=[cited])
    assert remark in result.reason
    assert "lemmas" not in result.certificate


def test_a_claim_that_is_cited_along_many_paths_is_proved_and_stored_once(monkeypatch):
    level = [Claim("base", "exp(x) >= 1 + x")]
    for depth in range(1, 5):
        level = [Claim(f"{side}-{depth}", f"exp(x) + {depth + k / 2} >= x", steps=level) for k, side in enumerate("ab")]
    decided, decide = [], dispatch.Dispatch.decide
    monkeypatch.setattr(
        dispatch.Dispatch, "decide", lambda self, r, *a, **k: decided.append(r.key) or decide(self, r, *a, **k)
    )
    result = proved("exp(x) + 9 >= x", steps=level)
    assert len(result.certificate["lemmas"]) == 9
    assert len(decided) == len(set(decided)) == 10


def test_two_claims_with_one_id_stay_apart():
    first, second = Claim("lemma", "exp(x) >= 1 + x"), Claim("lemma", "cosh(x) >= 1")
    result = proved("exp(x) + cosh(x) >= x", steps=[first, Claim("via", "cosh(x) >= 0", steps=[second])])
    assert [lemma["name"] for lemma in result.certificate["lemmas"]] == ["lemma", "lemma (2)", "via"]


def test_a_cycle_is_an_input_error():
    steps = []
    first = Claim("first", "x <= x", steps=steps)
    steps.append(Claim("second", "x <= x + 1", steps=[first]))
    with pytest.raises(verify.InputError, match="cycle: first cites second cites first"):
        verify.prove("x <= x", steps=[first])


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ("x > 0", "steps: give a list"),
        ([3], "step 1: each lemma is a statement"),
        (["x <= x", "x + 1"], "step 2: expected a relation"),
        (["z > 0"], "step 1: z is not a variable"),
        ([r"x^2 \ge x \quad \text{for } x > 1"], "cannot add a condition"),
        ([smce_below_ece.at(S="x")], "expected a sample"),
        (["x <= x"] * 201, "at most 200 steps"),
    ],
)
def test_a_bad_step_is_named(steps, cause):
    with pytest.raises(verify.InputError, match=cause):
        verify.prove("x <= x + 1", steps=steps)


def test_the_hint_lemmas_is_a_spelling_of_steps():
    claim, line = "smce(S) <= ece(S) + 1", "smce(S) <= ece(S)"
    assert proved(claim, SAMPLE, hints={"lemmas": [line]}) == proved(claim, SAMPLE, steps=[line])


@pytest.mark.parametrize(
    ("claim", "vars", "hints"),
    [
        ("smce(S) <= ece(S) + t**2", SAMPLE, {"anchor": {"t": "0"}}),
        (f"{SQUARES} + t >= t", VECTOR, {"substitution": {"t": "2*s"}}),
        ("x**2 >= 0", {}, {"types": [[1, 2]]}),
    ],
)
def test_a_hint_that_is_not_used_is_reported(claim, vars, hints):
    assert f"The hint '{next(iter(hints))}' was not used." in proved(claim, vars, hints=hints).reason


def test_the_sharpest_constant_is_found_with_steps():
    result = verify.prove("2*x*y <= C*(x**2 + y**2)", steps=["C*(x - y)**2 >= 0"], best="C", timeout=120)
    assert (result.best["holds_at"], verdicts(result)) == ("1", ["proved"])


def test_the_command_shows_each_line(cli):
    done = cli("prove", "exp(x) > x", "--step", "exp(x) >= 1 + x", "--step", "exp(x) >= 2 + x", "--timeout", 120)
    assert done.returncode == 0
    assert "step 1:  proved   exp(x) >= 1 + x" in done.stdout
    assert "step 2:  refuted  exp(x) >= 2 + x  at x = 0" in done.stdout
    assert "Step 1. exp(x) >= 1 + x:" in done.stdout


def test_a_cited_lemma_is_embedded_and_explained(cli, claims_file, tmp_path):
    hints = '{"lemmas": [lemmas.log_bounds.at(x="cos(a*b)**2")]}'
    item = f'Claim("mine", "log(1 + cos(a*b)**2) <= cos(a*b)**2", hints={hints})'
    assert cli("run", claims_file(item, before="from verify import lemmas")).returncode == 0
    page = (tmp_path / "reports/mine/claims.md").read_text(encoding="utf-8")
    assert "Use the lemma" in page
    assert "log-bounds at x" in page.replace("\\", "")


def test_an_instance_is_first_shown_to_be_defined():
    claim = "log(1 - sin(a)**2 + sin(a)**2*exp(b)) <= sin(a)**2*b + b**2/8"
    result = verify.prove(claim, hints={"lemmas": [lemmas.hoeffding.at(p="sin(a)**2", t="b")]})
    assert result.certificate["proof"][0]["rule"] == "cite"


def test_a_false_lemma_proves_nothing():
    false = Claim("false", "exp(x) <= 1 + x")
    assert verify.prove("exp(x) <= 1 + x", hints={"lemmas": [false]}).verdict == "refuted"


@pytest.mark.parametrize(
    ("cited", "cause"),
    [
        (lemmas.exp_tangent.at(y="x"), "no variable y"),
        (lemmas.exp_tangent.at(x="z"), "z is not a variable"),
        ({"id": "x"}, "each lemma is"),
    ],
)
def test_a_bad_citation_is_named(cited, cause):
    with pytest.raises(verify.InputError, match=cause):
        verify.prove("x <= x + 1", hints={"lemmas": [cited]})


POSITIVE = dict.fromkeys("abxyz", "(0, oo)")
BOUNDS = ["x/(1 + x) <= log(1 + x)", "y/(1 + y**2) <= 1/2", "tanh(z)/(1 + a) <= z/(1 + a)"]
LEFT = "x/(1 + x) + 2*(y/(1 + y**2)) + tanh(z)/(1 + a)/3"


@pytest.mark.parametrize(
    ("claim", "steps"),
    [
        (f"{LEFT} <= log(1 + x) + 1 + z/(1 + a)/3", BOUNDS),
        (f"{LEFT} < log(1 + x) + 1 + z/(3 + 3*a) + exp(b)", BOUNDS),  # a multiple of a term, and an evident sign
        (f"{LEFT} - sigmoid(b - a) <= log(1 + x) + 1 + z/(1 + a)/3", [" and ".join(BOUNDS)]),
        (
            "abs(sin(x) - sin(y)) + max(a, b)/(a + b) <= abs(x - y) + 1",
            ["abs(sin(x) - sin(y)) <= abs(x - y)", "1/2 <= max(a, b)/(a + b) <= 1"],
        ),
        (
            "max(a, b) + min(a, b) + 2*max(x, y) == a + b + x + y + abs(x - y)",
            ["max(a, b) == a + b - min(a, b)", "max(x, y) == (x + y + abs(x - y))/2"],
        ),
    ],
)
def test_a_sum_of_multiples_of_the_lines_follows_in_one_step(claim, steps):
    last = proved(claim, POSITIVE, steps=steps).certificate["proof"][-1]
    assert last["rule"] == "generalize"
    assert {step["rule"] for step in last["proof"]} == {"rewrite"}


def test_a_difference_of_the_lines_does_not_follow():
    claim = "x/(1 + x) - y/(1 + y**2) <= log(1 + x) - 1/2"
    assert verify.prove(claim, POSITIVE, steps=BOUNDS, timeout=120).verdict == "refuted"


class TimingOut:
    """A worker whose every job runs out of time."""

    def __init__(self):
        self.allowed = []

    def run(self, job, timeout, prepare=None):
        self.allowed.append(timeout)
        raise TimedOut(timeout, " It was searching for a proof.")


def test_a_line_after_a_slow_one_gets_its_time_and_the_claim_names_the_whole_timeout():
    claim, worker = verify.Claim("slow", "x**2 >= 0", steps=["x**4 >= 0", "x**6 >= 0"]), TimingOut()
    result = Lines(request_of_claim(claim), Dispatch(40, worker), None).conclusion()
    assert worker.allowed[:2] == [24, 15]  # for the assumptions, and then all but half a second for each later line
    assert result.reason.startswith("It timed out after 40 s. It was searching for a proof.")
