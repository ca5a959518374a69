"""What a textbook calls each law of whole theorems."""

from contextlib import suppress

from ..checker.interface.proofs import Inference, decide
from ..language.tree import ZERO, Call
from .phrasing import UNCLEAR
from .tidying import tidied

REASONS: dict[str, tuple[str, ...]] = {
    "the Cauchy-Schwarz inequality": (
        "cauchy-schwarz",
        "squared cauchy-schwarz",
        "cauchy-schwarz for sums",
        "cauchy-schwarz for means",
        "cauchy-schwarz for integrals",
    ),
    "the triangle inequality": ("triangle",),
    "convexity": ("tangent", "chords", "growth"),
    "the definition of convexity": ("convex by chords",),
    "Jensen's inequality": ("jensen", "weighted jensen"),
    "smoothness": ("descent", "gradients", "smooth by remainders"),
    "co-coercivity": ("interpolation",),
    "the first-order condition at a minimum": ("stationary",),
    "the Lipschitz bound": ("slopes", "lipschitz by slopes", "gradient bound"),
    "monotonicity": ("rises", "increasing by rises"),
    "the definition of the metric": ("metric",),
    "the definition of a supremum": ("upper bound", "least bound", "maximum"),
    "the axiom of choice": ("choice",),
    "the distribution of each draw": ("draw",),
    "independence": ("two draws", "all draws", "split draws", "signs"),
    "the fairness of the sign": ("fair sign",),
    "the inclusion of the events": ("event",),
    "the additivity of the integral": ("split integral", "rising grid", "falling grid"),
    "the fundamental theorem of calculus": ("antiderivative",),
    "a substitution": ("rising substitution", "falling substitution"),
    "the gamma integral": ("gamma integral", "factorial"),
    "the binomial theorem": ("binomial theorem",),
    "the beta integral": ("beta integral",),
    "certified quadrature": ("enclosure",),
    "the linearity of the integral": ("sum of integrals",),
    "Tonelli's theorem": ("mean of integrals",),
    "the union bound": ("either event",),
}
METHODS: dict[str, tuple[str, ...]] = {
    "comparing term by term": (
        "sum",
        "mean",
        "positive mean",
        "sum of zeros",
        "mean of zeros",
        "term",
        "integral",
        "positive integral",
        "integral of zeros",
        "almost surely",
    ),
    "changing the order of summation": ("sum of sums", "sum of means", "mean of sums", "mean of means", "fubini"),
}
# The laws whose premise is the work, and the words that lead from it to the conclusion.
LEADS: dict[str, tuple[str, ...]] = {
    "Summing gives ": ("sum", "sum of zeros"),
    "Taking means gives ": ("mean", "positive mean", "mean of zeros"),
    "Leaving out an event of chance 0, and taking means, gives ": ("almost surely",),
    "Integrating gives ": ("integral", "positive integral", "integral of zeros"),
    "Multiplying gives ": ("product", "positive product"),
    "So the sum is at least each term: ": ("term",),
    "Taking the supremum gives ": ("least bound",),
    "Taking square roots gives ": ("root", "square bound"),
    "Passing to the limit gives ": ("limit",),
    "By definition, this gives ": ("convex by chords", "lipschitz by slopes", "increasing by rises"),
    "Together, these give ": ("magnitude", "larger", "smaller"),
    "This gives ": ("definiteness", "smooth by remainders", "choice"),
}
# What a reader takes for granted.
_ROUTINE = ("norm", "scaling", "count", "empty", "split", "average", "congruence", "differentiable", "members")


_FINITE_INTEGRALS = ("proper", "improper", "inner", "joined", "combined", "dominated")


def shows_finiteness(law: str) -> bool:
    return law.startswith(("finite", "bounded ", "domination")) or law.removesuffix(" integral") in _FINITE_INTEGRALS


def is_routine(law: str) -> bool:
    return law in (*_ROUTINE, "empty product", "split product", "weaker convexity", "some member") or shows_finiteness(
        law
    )


def reason_for(use: Inference) -> str:
    """The name of a law as this step uses it."""
    reason = words_for(use.step["law"], REASONS)
    if not reason.endswith("convexity") or (modulus := tidied(use.detail["mu"])) == ZERO:
        return reason
    with suppress(*UNCLEAR):
        if decide(Call(">=", (modulus, ZERO)), use.goal.region):
            return reason.replace("convexity", "strong convexity")
    return f"{reason} with the given modulus"


def words_for(law: str, table: dict[str, tuple[str, ...]]) -> str:
    return next((words for words, laws in table.items() if law in laws), "")
