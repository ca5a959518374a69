"""The theorems that are taken from textbooks without proof. The list is closed.

Each is also taken to say that its means are finite. Only McDiarmid's has one that is not bounded by its form, and there
the bounded differences bound f.
"""

from functools import cache
from typing import Any, NamedTuple

from ..language.statement import Statement, read_statement


class TextbookTheorem(NamedTuple):
    title: str
    reference: str
    stated: dict[str, Any]


_DRAWS = {"X": "set", "D": "distribution(X)", "n": "integers [1, oo)"}
_BOUNDED = "function(Theta, vector(n, [-M, M]))"

THEOREMS = {
    "mcdiarmid": TextbookTheorem(
        "McDiarmid's inequality, for the generating function",
        "Boucheron, Lugosi and Massart, Concentration Inequalities (2013), Theorem 6.2 and its proof",
        {
            "claim": "mean(exp(t*f(S)) for S in iid(D, n)) <= exp(t*mean(f(S) for S in iid(D, n)) + t**2*n*c**2/8)",
            "vars": _DRAWS | {"f": "function(vector(n, X), reals)", "c": "reals", "t": "reals"},
            "assume": [
                "all(implies(all(A[j] == B[j] for j in range(n) if j != i), f(A) - f(B) <= c)"
                ' for A in "vector(n, X)" for B in "vector(n, X)" for i in range(n))'
            ],
        },
    ),
    "symmetrisation": TextbookTheorem(
        "Symmetrisation",
        "Mohri, Rostamizadeh and Talwalkar, Foundations of Machine Learning (2018), the proof of Theorem 3.3",
        {
            "claim": "mean(mean(sup(mean(phi(k)(A[i]) - phi(k)(B[i]) for i in range(n)) for k in Theta)"
            " for B in iid(D, n)) for A in iid(D, n)) <= 2*mean(mean(sup(mean(s[i]*phi(k)(A[i]) for i in range(n))"
            " for k in Theta) for s in signs(n)) for A in iid(D, n))",
            "vars": _DRAWS | {"Theta": "set", "M": "reals", "phi": "function(Theta, function(X, [-M, M]))"},
        },
    ),
    "contraction": TextbookTheorem(
        "The contraction lemma",
        "Shalev-Shwartz and Ben-David, Understanding Machine Learning (2014), Lemma 26.9 and its proof",
        {
            "claim": "mean(sup(mean(s[i]*b(k)[i] for i in range(n)) + c(k) for k in Theta) for s in signs(n))"
            " <= mean(sup(K*mean(s[i]*a(k)[i] for i in range(n)) + c(k) for k in Theta) for s in signs(n))",
            "vars": {"Theta": "set", "n": "integers [1, oo)", "K": "[0, oo)", "M": "reals", "a": _BOUNDED}
            | {"b": _BOUNDED, "c": "function(Theta, [-M, M])"},
            "assume": [
                "all(b(k)[i] - b(l)[i] <= K*abs(a(k)[i] - a(l)[i]) for k in Theta for l in Theta for i in range(n))"
            ],
        },
    ),
    "lipschitz-cover": TextbookTheorem(
        "A cover of the 1-Lipschitz functions",
        "Kolmogorov and Tikhomirov, ε-entropy and ε-capacity of sets in function spaces (1959), section 2",
        {
            "claim": "any(all(in_H(c[j]) for j in range(N)) and all(implies(in_H(h), any(all("
            'abs(h(v) - c[j](v)) <= 1/k for v in "[0, 1]") for j in range(N))) for h in "function([0, 1], [-1, 1])")'
            ' for c in "sequence(function([0, 1], [-1, 1]))")',
            "vars": {"k": "integers [1, oo)", "N": "integers [1, oo)"},
            "assume": ["N >= k*2**k"],
            "where": {"in_H(g)": 'all(abs(g(p) - g(q)) <= abs(p - q) for p in "[0, 1]" for q in "[0, 1]")'},
        },
    ),
    "orthogonal-signs": TextbookTheorem(
        "Random signs are orthogonal",
        "Shalev-Shwartz and Ben-David, Understanding Machine Learning (2014), the proof of Lemma 26.10",
        {
            "claim": "mean(norm(sum(s[i]*u[i] for i in range(n)))**2 for s in signs(n))"
            " == sum(norm(u[i])**2 for i in range(n))",
            "vars": {"n": "integers [1, oo)", "u": "vector(n, space)"},
        },
    ),
}


@cache
def _statement(name: str) -> Statement:
    return read_statement(**THEOREMS[name].stated)


def textbook_name(statement: Statement) -> str | None:
    """Of the theorem that this statement is, word for word."""
    alike = (name for name, theorem in THEOREMS.items() if theorem.stated["vars"].keys() == statement.domains.keys())
    return next((name for name in alike if _as_read(_statement(name)) == _as_read(statement)), None)


def _as_read(statement: Statement) -> object:
    return statement.written, statement.claim, statement.guards, statement.domains
