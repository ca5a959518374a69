"""Members that a claim says there are, and what is known of the members of a subset."""

import pytest

import verify

LISTS = {"K": "integers [1, oo)", "a": "vector(K)", "b": "vector(K)"}
NEAR = "all(any(abs(a[j] - b[m]) <= 1 for m in range(K)) for j in range(K))"
CHOSEN = 'any(all(abs(a[j] - b[g(j)]) <= {} for j in range(K)) for g in "function(range(K), range(K))")'


@pytest.mark.parametrize(
    ("claim", "vars", "assume"),
    [
        (CHOSEN.format(1), LISTS, [NEAR]),
        ("all(any(a[j] <= b[m] + 2 for m in range(K)) for j in range(K))", LISTS, [NEAR]),
        ("all(f(x) <= 2 for f in F)", {"X": "set", "F": "subset(function(X, [0, 1]))", "x": "X"}, []),
        (
            "all(any(f(2*w)[j] <= b[m] for m in range(K)) for j in range(K))",
            LISTS | {"w": "[0, 1]", "f": "function(reals, vector(K))"},
            ['all(all(any(f(u)[j] <= b[m] for m in range(K)) for j in range(K)) for u in "[0, 2]")'],
        ),
    ],
)
def test_it_is_proved(claim, vars, assume):
    assert verify.prove(claim, vars, assume, timeout=120).verdict == "proved"


@pytest.mark.parametrize(
    ("member", "body"),
    [('any(c > 1 for c in "reals")', "c + 1"), ('any(c(0) > 1 for c in "function(reals, reals)")', "c(0) + 1")],
)
def test_a_definition_may_not_use_a_member_that_a_step_names(member, body):
    with pytest.raises(verify.InputError, match="the definition of d uses c, which a step names"):
        verify.prove("norm(u) >= 0", {"u": "space"}, where={"d": body}, steps=[member, "d > 2"])
