"""diff and limit never take for a constant a loop's variable whose values vary with their own variable."""

import pytest

import verify

UNIT = {"x": "(0, 1)"}
OPERATOR = {"D(f, a)": "diff(f, a)"}
COIN = {"B(q)": "sample((1/2, 1, q), (1/2, 0, 1 - q))"}
AMBIGUOUS = [
    ("iterate(D, exp(x), 3) == 0", {"D(s, t)": "diff(s, x)"}),
    ("iterate(D, (exp(x), 0), 3)[0] == 0", {"D(s, t)": "(diff(s[0], x), 0)"}),
    ("iterate(D, 1, 3) == 1", {"D(s, t)": "x + diff(s, x)"}),
    ("iterate(limit(s, x, 0) for s, t in steps(x, 1)) == x", {}),
    ("iterate(limit(s, x, 0) + x for s, t in steps(0, 2)) == 2*x", {}),
    ("mean(diff(v, x) for v, y in sample((x, 1))) == 0", {}),
    ("mean(diff(y, x) for v, y in sample((0, 1 if x > 1/2 else 0))) == 0", {}),
    ("mean(D(v) for v, y in S) == 0", {"D(s)": "diff(s, x)", "S": "sample((x, 1))"}),
    ("mean(diff(v, x) for v, y in sample((u/2, z) for u, z in sample((x, 1)))) == 0", {}),
    ("mean(mean(diff(u, x) for u, z in sample((v, y))) for v, y in sample((x, 1))) == 0", {}),
    ("mean(mean(diff(v, x) for v, y in T) for T in iid(sample((x, 1)), 2)) == 0", {}),
    ("mean(iterate(diff(s, x) for s, t in steps(v, 1)) for v, y in sample((x, 1))) == 0", {}),
    ("max(limit(mean(h(v) for v, y in sample((0, 1))), x, 0) for h in bounded(x)) == x", {}),
    ("G(1/2) == 0", {"G(a)": "mean(diff(v, a) for v, y in sample((a, 1)))"}),
    ("G(1/2) == 0", {"G(a)": "iterate(diff(s, a) for s, t in steps(exp(a), 3))"}),
    ("G(1/2) == 0", {"G(a)": "sum(sum(diff(a*w, a) for w in (u, u)) for u in (a, a))"}),
    ("sum(sum(diff(u, a) for u in (a, a)) for a in (1, 2)) == 0", {}),
    ("D(x**3, x) == 0", OPERATOR),
    ("iterate(step, exp(x), 3) == 0", OPERATOR | {"step(s, t)": "D(s, x)"}),
    ("mean(D(v, x) for v, y in sample((x, 1))) == 0", OPERATOR),
    ("mean(D(brier(T), x) for T in iid(sample((x, 0)), 1)) == 0", OPERATOR),
    ("sum(sum(D(u, a) for u in (a, a)) for a in (1/2, 1/3)) == 0", OPERATOR),
    ("F(sample((x, 1)), x) == 0", {"F(S, a)": "mean(diff(v, a) for v, y in S)"}),
    ("G(x) == x", {"G(a)": "mean(diff(a*v, a) for v, y in B(a))", "B(q)": "sample((q, 1))"}),
    ("G(x) == 2*x", {"G(a)": "sum(diff(a*u, a) for u in (a, a))"}),
    ("mean(limit(1/size(T), n, oo) for T in iid(sample((1/2, 1)), n)) == 1/n", {}),
    ("max(diff(i, n) for i in range(n + 1)) == 0", {}),
    ("iterate(diff(s, t) + t for s, t in steps(0, 3)) == 2", {}),
    ("mean(mean(limit(y, x, 0) for v, y in T) for T in iid(sample((0, 1 if x > 1/2 else 0)), 1)) == 0", {}),
]
CLEAR = [
    ("mean(diff(x*y, x) for v, y in sample((x, 1))) == 1", {}),
    ("mean(diff(x*v, x) for v, y in sample((1/2, 1, x))) == 1/2", {}),
    ("mean(diff(v**2, v) for v, y in sample((x, 1))) == 2*x", {}),
    ("sum(diff(k*x, x) for k in range(3)) == 3", {}),
    ("iterate(s - diff(s**2, s)/4 for s, t in steps(x, 2)) == x/4", {}),
    ("iterate(limit(s + h, h, 0) for s, t in steps(x, 2)) == x", {}),
    ("iterate(s + diff(t*x, x) for s, t in steps(x, 3)) == x + 3", {}),
    ("G(x) == G(1/2) == 0", COIN | {"G(p)": "mean(diff((p - y)**2, p) for v, y in B(p))"}),
    ("G(x) == 1/2", COIN | {"G(p)": "mean(diff(p*v, p) for v, y in B(p))"}),
    ("mean(mean(diff((x - y)**2, x) for v, y in T) for T in iid(sample((x, 1)), 2)) == 2*(x - 1)", {}),
    ("D(z, x) == 0", OPERATOR),
    ("F(x, x) == x", {"F(a, b)": "diff(a*b, a)"}),
    ("G(1/2) == 1", {"G(a)": "mean(diff(a*y, a) for v, y in sample((a, 1)))"}),
]


@pytest.mark.parametrize(("claim", "where"), AMBIGUOUS)
def test_it_is_refused_and_so_is_its_certificate(certificate, claim, where):
    with pytest.raises(verify.InputError, match="ambiguous"):
        verify.prove(claim, UNIT, where=where)
    with pytest.raises(verify.CertificateError, match="ambiguous"):
        verify.check(certificate("proved", claim, UNIT, where=where, example={"x": "1/2"}, proof=[]))


@pytest.mark.parametrize(("claim", "where"), CLEAR)
def test_an_independent_variable_is_a_constant(claim, where):
    assert verify.prove(claim, UNIT, where=where)
