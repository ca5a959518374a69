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
ONE_PLACE = {"n": "integers [1, oo)", "i": "integers [0, n - 1]", "g": "function(range(n), reals)"}

one_term = Claim(
    "one-term",
    "sum(g(j) for j in range(n)) == g(i)",
    ONE_PLACE,
    ["all(g(j) == 0 for j in range(n) if j != i)"],
    steps=[
        "sum(g(j) for j in range(i)) == 0",
        "sum(g(j) for j in range(i + 1, n)) == 0",
        "sum(g(j) for j in range(n)) == sum(g(j) for j in range(i + 1)) + sum(g(j) for j in range(i + 1, n))",
    ],
    title="A sum with one term that is not 0",
)
one_term_of_a_mean = Claim(
    "one-term-of-a-mean",
    "mean(g(j) for j in range(n)) == g(i)/n",
    ONE_PLACE,
    ["all(g(j) == 0 for j in range(n) if j != i)"],
    steps=[one_term, "n*mean(g(j) for j in range(n)) == g(i)"],
    title="An average with one term that is not 0",
)
all_but_one_term = Claim(
    "all-but-one-term",
    "sum(g(j) for j in range(n)) >= g(i) and mean(g(j) for j in range(n)) >= g(i)/n",
    ONE_PLACE,
    ["all(g(j) >= 0 for j in range(n) if j != i)"],
    steps=[
        "sum(g(j) for j in range(i)) >= 0",
        "sum(g(j) for j in range(i + 1, n)) >= 0",
        "sum(g(j) for j in range(n)) == sum(g(j) for j in range(i + 1)) + sum(g(j) for j in range(i + 1, n))",
        "sum(g(j) for j in range(n)) >= g(i)",
        "n*mean(g(j) for j in range(n)) >= g(i)",
    ],
    title="A sum with at most one negative term",
)
two_pieces = Claim(
    "two-pieces",
    "sum(g(j) for j in range(n)) == sum(u(j) for j in range(m)) + sum(v(j) for j in range(m, n))",
    {"n": "integers [0, oo)", "m": "integers [0, n]"} | dict.fromkeys("guv", "function(range(n), reals)"),
    ["all(g(j) == u(j) for j in range(m))", "all(g(j) == v(j) for j in range(m, n))"],
    steps=[
        "sum(g(j) for j in range(m)) == sum(u(j) for j in range(m))",
        "sum(g(j) for j in range(m, n)) == sum(v(j) for j in range(m, n))",
        "sum(g(j) for j in range(n)) == sum(g(j) for j in range(m)) + sum(g(j) for j in range(m, n))",
    ],
    title="A sum whose terms change their formula at one index",
)
sum_of_indices = Claim(
    "sum-of-indices",
    "sum(j for j in range(n)) == n*(n - 1)/2 and sum(j**2 for j in range(n)) == n*(n - 1)*(2*n - 1)/6",
    {"n": "integers [0, oo)"},
    steps=["sum(j for j in range(n)) == n*(n - 1)/2", "sum(j**2 for j in range(n)) == n*(n - 1)*(2*n - 1)/6"],
    title="The sums of the first numbers, and of their squares",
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
        "mean(sum(Z(S[j]) for j in range(n))**2 for S in iid(D, n))"
        " == sum(sum(product(i, j) for j in range(n)) for i in range(n))",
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
        "all(n*mean(product(i, j) for j in range(n)) == sum(product(i, j) for j in range(n)) for i in range(n))",
        "all(mean(product(i, j) for j in range(n)) == m**2 + (q - m**2)/n for i in range(n))",
        "mean(mean(Z(S[j]) for j in range(n))**2 for S in iid(D, n))"
        " == mean(mean(product(i, j) for j in range(n)) for i in range(n))",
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
exponential_of_a_mean = Claim(
    "exponential-of-a-mean",
    "exp(mean(u(j) for j in range(n))) == prod(exp(u(j)/n) for j in range(n))",
    TERMS | {"n": "integers [1, oo)"},
    steps=[
        exponential_of_a_sum.at(u="function(u(j)/n for j in range(n))"),
        "mean(u(j) for j in range(n)) == sum(u(j) for j in range(n))/n",
    ],
    title="And so it does an average",
)
larger_factors = Claim(
    "larger-factors",
    "prod(u(j) for j in range(n)) <= prod(v(j) for j in range(n))",
    TERMS | {"v": "function(range(n), reals)"},
    ["all(0 <= u(j) <= v(j) for j in range(n))"],
    steps=["all(0 <= prod(u(j) for j in range(k)) <= prod(v(j) for j in range(k)) for k in range(n + 1))"],
    title="Larger factors have a larger product",
)
product_of_products = Claim(
    "product-of-products",
    "prod(u(j) for j in range(n))*prod(v(j) for j in range(n)) == prod(u(j)*v(j) for j in range(n))",
    TERMS | {"v": "function(range(n), reals)"},
    steps=[
        "all(prod(u(j) for j in range(k))*prod(v(j) for j in range(k)) == prod(u(j)*v(j) for j in range(k))"
        " for k in range(n + 1))"
    ],
    title="Two products multiply factor by factor",
)
next_power = Claim("next-power", "c**(k + 1) == c*c**k", {"k": "integers [1, oo)"}, title="One more factor")
equal_factors = Claim(
    "equal-factors",
    "prod(c for j in range(n)) == c**n",
    {"n": "integers [1, oo)"},
    steps=[next_power.at(each="k in range(1, n)"), "all(prod(c for j in range(k)) == c**k for k in range(1, n + 1))"],
    title="A product of equal factors is a power",
)
all_ones = Claim(
    "product-of-indicators",
    "prod(u(j) for j in range(n)) == (1 if all(u(j) == 1 for j in range(n)) else 0)",
    TERMS | {"u": "function(range(n), integers [0, 1])"},
    where={"so_far(k)": "prod(u(j) for j in range(k))"},
    steps=[
        "all(implies(all(u(j) == 1 for j in range(n)), so_far(k) == 1) for k in range(n + 1))",
        "all(so_far(n) == so_far(i + 1)*prod(u(j) for j in range(i + 1, n)) for i in range(n))",
        "all(so_far(i + 1) == so_far(i)*u(i) for i in range(n))",
        "implies(all(u(j) == 1 for j in range(n)), so_far(n) == 1)",
        "implies(any(u(j) != 1 for j in range(n)), so_far(n) == 0)",
    ],
    title="A product of indicators is the indicator of all their events",
)
every_draw = Claim(
    "every-draw",
    "chance(all(Z(S[j]) == 1 for j in range(n)) for S in iid(D, n)) == m**n",
    DRAWS | {"Z": "function(X, integers [0, 1])"},
    where=MOMENTS,
    steps=[
        all_ones.at(u="function(Z(S[j]) for j in range(n))", each="S in iid(D, n)"),
        "chance(all(Z(S[j]) == 1 for j in range(n)) for S in iid(D, n))"
        " == mean(prod(Z(S[j]) for j in range(n)) for S in iid(D, n))",
        "mean(prod(Z(S[j]) for j in range(n)) for S in iid(D, n)) == prod(m for j in range(n))",
        equal_factors.at(c="m"),
    ],
    title="The chances of independent events multiply",
)
WEIGHTS = {"n": "integers [1, oo)", "a": "function(range(n), reals)"}
SIGNED = {"signed(s)": "sum(s[j]*a(j) for j in range(n))", "energy": "sum(a(j)**2 for j in range(n))"}
square_of_a_signed_sum = Claim(
    "square-of-a-signed-sum",
    "mean(signed(s)**2 for s in signs(n)) == energy",
    WEIGHTS,
    where=SIGNED | {"product(i, j)": "mean(s[i]*s[j] for s in signs(n))*a(i)*a(j)"},
    steps=[
        "all(mean(s[i]*s[j] for s in signs(n)) == 0 for i in range(n) for j in range(n) if j != i)",
        "all(mean(s[i]*s[i] for s in signs(n)) == 1 for i in range(n))",
        one_term.at(g="function(product(i, j) for j in range(n))", each="i in range(n)"),
        "all(sum(product(i, j) for j in range(n)) == a(i)**2 for i in range(n))",
        "all(mean(s[i]*signed(s) for s in signs(n))"
        " == sum(mean(s[i]*s[j] for s in signs(n))*a(j) for j in range(n)) for i in range(n))",
        "all(mean(s[i]*a(i)*signed(s) for s in signs(n)) == a(i)**2 for i in range(n))",
        "mean(signed(s)**2 for s in signs(n)) == sum(mean(s[i]*a(i)*signed(s) for s in signs(n)) for i in range(n))",
    ],
    title="A sum with random signs has the sum of squares for its variance",
)
signed_sum = Claim(
    "signed-sum",
    "mean(exp(t*signed(s)) for s in signs(n)) <= exp(t**2*energy/2)",
    WEIGHTS | {"t": "reals"},
    where=SIGNED | {"one(j)": "(exp(t*a(j)) + exp(-t*a(j)))/2"},
    steps=[
        exponential_of_a_sum.at(u="function(t*s[j]*a(j) for j in range(n))", each="s in signs(n)"),
        "mean(exp(t*signed(s)) for s in signs(n)) == mean(prod(exp(t*s[j]*a(j)) for j in range(n)) for s in signs(n))",
        "mean(prod(exp(t*s[j]*a(j)) for j in range(n)) for s in signs(n))"
        " == prod(mean(exp(t*e[0]*a(j)) for e in signs(1)) for j in range(n))",
        rademacher.at(t="t*a(j)", each="j in range(n)"),
        "all(0 <= one(j) <= exp((t*a(j))**2/2) for j in range(n))",
        "all(mean(exp(t*e[0]*a(j)) for e in signs(1)) == one(j) for j in range(n))",
        larger_factors.at(
            u="function(mean(exp(t*e[0]*a(j)) for e in signs(1)) for j in range(n))",
            v="function(exp((t*a(j))**2/2) for j in range(n))",
        ),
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
        sub_gaussian_tail.at(
            **OF_THE_SIGNS, Z='function(signed(s) for s in "vector(n, sign)")', m="0", v="energy", a="x"
        ),
    ],
    title="So it has a Gaussian tail",
)
