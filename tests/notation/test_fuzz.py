"""Damaged statements get a reading or an InputError, and what is read once is read the same again."""

# ruff: noqa: RUF001

import random
import re
from contextlib import suppress

import pytest

from verify import InputError
from verify.language.statement import read_statement
from verify.notation.reader.translation import plain_statement

pytestmark = pytest.mark.slow

PLAIN = [
    "0 <= (x**2 if x > 1e-3 else -x/2) < exp(abs(x)) + f(x) or diff(x^3, x) != limit(1/t, t, oo)",
    "sum(p[i]*log(p[i]) for i in range(1, K) if i > 0) <= max(softmax([t for t in p])) + logsumexp((1, 2))",
    "max(mean((y - v)*h(v) for v, y in S) for h in lipschitz(1, 1)) == smce(sample((0.5, 1, 2)))",
    "mean(ece(T) for T in iid(S, 3)) >= iterate(s/2 for s, t in steps(1, K)) and rate(S, x) > 0",
]
NOTATION = [
    r"$\left(\frac{2x}{2+x}\right)^{2} \le \ln(1+x) + \sqrt[3]{x} \cdot e^{-x}$ for all $x, t \in [0, \infty)$.",
    r"\sum_{i=1}^K p_i \log_2 \frac{p_i}{x} &\ge \|p\|_1 \\ &= \max_{1 \le j \le K} \langle p, p \rangle p_j",
    r"\big||x| - 1\big| = \begin{cases} f'(x) & \text{if } x > 0 \\ \hat{x}_1! & \text{otherwise} \end{cases}",
    r"\forall n \in \{1, \dots, K\}: \frac{d}{dx} \sin^2 x < \lim_{t \to 0} \binom{n}{2} \mathbb{1}\{t > 0\}",
    "1 − 𝑥² ≤ exp(−x²)·√(2π) + ½ α₁ + (x)₊ + ∑ᵢ pᵢ + smCE(S) ⟹ x̂ ≠ 0, x ∈ ℝ",
]
DOMAINS = ["(0, 1]", "integers [1, oo)", r"\mathbb{R}_{>0}", r"[-\pi, \infty)", r"\mathbb{R}^K", "vector(2*K)"]
ODD = ["\0", "\ud800", "\u0302", "²", "٣", "1e999999", "9" * 5000, "0/0", "oo", "\\", "''", "_", "()", "{}", "if", "E"]
ROUNDS = 600


def pieces(text):
    return re.findall(r"\\?[a-zA-Z]+|.", text)


def damaged(rng, text, spare):
    parts = pieces(text)
    for _ in range(rng.choice((1, 1, 1, 2, 4))):
        start = rng.randrange(len(parts) + 1)
        end = start + rng.choice((0, 1, 1, 3, 100))
        parts[start:end] = rng.choice(([], [rng.choice(spare)], [rng.choice(ODD)], parts[start:end] * 2))
    return "".join(parts)


def read(claim, domain="reals", head="f(u)", body="u + 1", assumption="K > 1"):
    vars = {"K": "integers [1, oo)", "p": "simplex(K)", "S": "sample", "w": domain}
    return read_statement(*plain_statement(claim, vars, [assumption], {head: body})).to_json()


@pytest.mark.parametrize("seeds", [PLAIN, NOTATION], ids=["plain", "notation"])
def test_damaged_statements(seeds):
    rng, spare, accepted = random.Random(0), pieces("".join(seeds)), 0
    assert all(map(read, seeds))
    for _ in range(ROUNDS):
        place = rng.choice(["claim"] * 6 + ["domain", "head", "body", "assumption"])
        text = rng.choice({"domain": DOMAINS, "head": ["f(u)", r"f(\alpha_1)"]}.get(place, seeds))
        stated = None
        with suppress(InputError):
            stated = read(**{"claim": "f(x) > 0", place: damaged(rng, text, spare)})
        if stated:
            accepted += 1
            assert read_statement(**stated).to_json() == stated
    assert ROUNDS / 50 < accepted < ROUNDS / 2


@pytest.mark.parametrize(
    "piece", ["(", "-", "|", "x^", "x'", r"\hat", r"\sqrt", r"\ln ", "x/", "a b ", r"\sum_i", "x_", "√", "[x", "e−"]
)
@pytest.mark.parametrize("ending", ["x <= 1", "x ≤ 1"])
def test_long_repetitions(piece, ending):
    with suppress(InputError):
        assert read(piece * (3_000 // len(piece)) + ending)["claim"].endswith("<= 1")
