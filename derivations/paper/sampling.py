"""What the bounds on the distribution share: a margin holds on almost every sample, and enough samples suffice."""

from verify import Claim

from ..lemmas.samples import almost_every_sample
from .deviation import POPULATION

PAIRS = "pair(X, integers [0, 1])"
SAMPLES = f"vector(n, {PAIRS})"

margin_on_samples = Claim(
    "margin-on-almost-every-sample",
    "chance(any((2*y - 1)*f(x) < gamma for x, y in S) for S in iid(D, n)) == 0",
    vars=POPULATION | {"n": "integers [1, oo)", "f": "function(X, reals)", "gamma": "reals"},
    assume=["chance((2*y - 1)*f(x) < gamma for x, y in D) == 0"],
    steps=[almost_every_sample.at(X=PAIRS, Z=f'function(gamma - (2*z[1] - 1)*f(z[0]) for z in "{PAIRS}")')],
    title="A margin that holds almost surely holds on the whole of almost every sample",
    scope="step",
)
two_demands = Claim(
    "enough-samples-for-both",
    "n >= c*a and n >= c*b",
    vars={"c": "(0, oo)"},
    assume=["n >= c*max(a, b)"],
    title="What meets the larger of two demands meets both",
    scope="step",
)
small_root = Claim(
    "enough-samples-for-a-root",
    "c*sqrt(v/n) <= e",
    vars={"c": "reals", "v": "[0, oo)", "n": "(0, oo)", "e": "(0, oo)"},
    assume=["n >= c**2*v/e**2"],
    steps=["c**2*(v/n) <= e**2", "(c*sqrt(v/n))**2 <= e**2"],
    title="A term that falls like 1/√n is at most e once n is of the order of 1/e²",
    scope="step",
)

CLAIMS = [margin_on_samples, two_demands, small_root]
