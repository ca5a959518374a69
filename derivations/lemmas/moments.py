"""The moments of sums of independent draws."""

from verify import Claim

from .concentration import rademacher
from .samples import DRAWS, OF_THE_SIGNS
from .tails import sub_gaussian_tail

VARIABLE = DRAWS | {"Z": "function(X, reals)"}
MOMENTS = {
    "m": "mean(Z(x) for x in D)",
    "q": "mean(Z(x)**2 for x in D)",
    "product(i, j)": "mean(Z(S[i])*Z(S[j]) for S in iid(D, n))",
}

one_term = Claim(
    "one-term",
    "sum(g(j) for j in range(n)) == g(i)",
    {"n": "integers [1, oo)", "i": "integers [0, n - 1]", "g": "function(range(n), reals)"},
    ["all(g(j) == 0 for j in range(n) if j != i)"],
    steps=[
        "sum(g(j) for j in range(i)) == 0",
        "sum(g(j) for j in range(i + 1, n)) == 0",
        "sum(g(j) for j in range(n)) == sum(g(j) for j in range(i + 1)) + sum(g(j) for j in range(i + 1, n))",
    ],
    title="A sum with one term that is not 0",
)
products = Claim(
    "products-of-draws",
    "all(sum(product(i, j) for j in range(n)) == n*m**2 + q - m**2 for i in range(n))",
    VARIABLE,
    where=MOMENTS,
    steps=[
        "all(product(i, j) == m**2 for i in range(n) for j in range(n) if j != i)",
        "all(product(i, i) == q for i in range(n))",
        one_term.at(g="function(product(i, j) - m**2 for j in range(n))", each="i in range(n)"),
    ],
    title="Different draws are uncorrelated",
)
square_of_a_sum = Claim(
    "square-of-a-sum",
    "mean(sum(Z(S[j]) for j in range(n))**2 for S in iid(D, n)) == (n*m)**2 + n*(q - m**2)",
    VARIABLE,
    where=MOMENTS,
    steps=[
        products,
        "mean(sum(Z(S[j]) for j in range(n))**2 for S in iid(D, n)) == sum(sum(product(i, j) for j in range(n)) for i in range(n))",
        "sum(sum(product(i, j) for j in range(n)) for i in range(n)) == n*(n*m**2 + q - m**2)",
    ],
    title="The variances of independent draws add up",
)
square_of_an_average = Claim(
    "square-of-an-average",
    "mean(mean(Z(S[j]) for j in range(n))**2 for S in iid(D, n)) == m**2 + (q - m**2)/n",
    VARIABLE,
    where=MOMENTS,
    steps=[
        products,
        "all(mean(product(i, j) for j in range(n)) == m**2 + (q - m**2)/n for i in range(n))",
        "mean(mean(Z(S[j]) for j in range(n))**2 for S in iid(D, n)) == mean(mean(product(i, j) for j in range(n)) for i in range(n))",
        "mean(mean(product(i, j) for j in range(n)) for i in range(n)) == m**2 + (q - m**2)/n",
    ],
    title="An average of n draws has an nth of their variance",
)
TERMS = {"n": "integers [0, oo)", "u": "function(range(n), reals)"}
exponential_of_a_sum = Claim(
    "exponential-of-a-sum",
    "exp(sum(u(j) for j in range(n))) == prod(exp(u(j)) for j in range(n))",
    TERMS,
    steps=["all(exp(sum(u(j) for j in range(k))) == prod(exp(u(j)) for j in range(k)) for k in range(n + 1))"],
    title="The exponential turns a sum into a product",
)
larger_factors = Claim(
    "larger-factors",
    "prod(u(j) for j in range(n)) <= prod(v(j) for j in range(n))",
    TERMS | {"v": "function(range(n), reals)"},
    ["all(0 <= u(j) <= v(j) for j in range(n))"],
    steps=["all(0 <= prod(u(j) for j in range(k)) <= prod(v(j) for j in range(k)) for k in range(n + 1))"],
    title="Larger factors have a larger product",
)
WEIGHTS = {"n": "integers [1, oo)", "a": "function(range(n), reals)"}
SIGNED = {"signed(s)": "sum(s[j]*a(j) for j in range(n))", "energy": "sum(a(j)**2 for j in range(n))"}
signed_sum = Claim(
    "signed-sum",
    "mean(exp(t*signed(s)) for s in signs(n)) <= exp(t**2*energy/2)",
    WEIGHTS | {"t": "reals"},
    where=SIGNED | {"one(j)": "(exp(t*a(j)) + exp(-t*a(j)))/2"},
    steps=[
        exponential_of_a_sum.at(u="function(t*s[j]*a(j) for j in range(n))", each="s in signs(n)"),
        "mean(exp(t*signed(s)) for s in signs(n)) == mean(prod(exp(t*s[j]*a(j)) for j in range(n)) for s in signs(n))",
        "mean(prod(exp(t*s[j]*a(j)) for j in range(n)) for s in signs(n)) == prod(mean(exp(t*e[0]*a(j)) for e in signs(1)) for j in range(n))",
        rademacher.at(t="t*a(j)", each="j in range(n)"),
        "all(0 <= one(j) <= exp((t*a(j))**2/2) for j in range(n))",
        "all(mean(exp(t*e[0]*a(j)) for e in signs(1)) == one(j) for j in range(n))",
        larger_factors.at(u="function(mean(exp(t*e[0]*a(j)) for e in signs(1)) for j in range(n))", v="function(exp((t*a(j))**2/2) for j in range(n))"),
        exponential_of_a_sum.at(u="function((t*a(j))**2/2 for j in range(n))"),
    ],
    title="A sum with random signs is sub-Gaussian",
)
signed_sum_tail = Claim(
    "signed-sum-tail",
    "chance(signed(s) >= x for s in signs(n)) <= exp(-x**2/(2*energy))",
    WEIGHTS | {"x": "[0, oo)"},
    ["energy > 0"],
    where=SIGNED,
    steps=[
        signed_sum,
        sub_gaussian_tail.at(**OF_THE_SIGNS, Z='function(signed(s) for s in "vector(n, sign)")', m="0", v="energy", a="x"),
    ],
    title="So it has a Gaussian tail",
)
