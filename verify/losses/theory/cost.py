"""Moving the threshold. A false positive costs c and a false negative 1 - c, and the loss is weighted alike.

The weighted risk 2*(1 - c)*eta*phi(u) + 2*c*(1 - eta)*phi(-u) is a multiple of the unweighted risk at another class
probability, so the whole theory carries over by a change of variable.
"""

from dataclasses import dataclass
from fractions import Fraction

from ...language.errors import InputError
from ...language.tree import rational_value
from ..formulas import expanded, filled, read_constant, substituted

ARGUED = (
    "The weighted risk is a multiple of the unweighted risk at another class probability."
    " Of the two class probabilities"
    " with a given regret, the one with the larger multiple has the smaller gap, since the unweighted gap is convex."
)


@dataclass(frozen=True)
class Cost:
    threshold: Fraction

    @property
    def is_even(self) -> bool:
        return self.threshold == Fraction(1, 2)

    @property
    def weights(self) -> tuple[Fraction, Fraction]:
        """Of the labels +1 and -1."""
        return 2 * (1 - self.threshold), 2 * self.threshold

    @property
    def largest_regret(self) -> Fraction:
        return max(self.weights)

    @property
    def risk(self) -> str:
        return "{}*eta*phi(u) + {}*(1 - eta)*phi(-u)".format(*self.weights)

    def of_chance(self, name: str, is_risk: bool) -> str:
        """A function of the class probability, from the unweighted one of this name."""
        right, wrong = self.weights
        total = f"({right}*eta + {wrong}*(1 - eta))"
        return (f"{total}*" if is_risk else "") + f"{name}({right}*eta/{total})"

    def with_classes_swapped(self, unweighted: str, is_risk: bool) -> str:
        """A risk or a score below the threshold, from its unweighted formula for class probabilities above 1/2."""
        right, wrong = self.weights
        total = "1" if self.is_even else f"({right}*eta + {wrong}*(1 - eta))"
        swapped = substituted(unweighted, eta="1 - eta" if self.is_even else f"{wrong}*(1 - eta)/{total}")
        return f"-({swapped})" if not is_risk else swapped if self.is_even else f"{total}*({swapped})"

    def chance(self, unweighted: str) -> str:
        """The class probability at which the risk is a multiple of the unweighted risk at this one."""
        right, wrong = self.weights
        return filled(f"{wrong}*x/({wrong}*x + {right}*(1 - x))", x=unweighted)

    @property
    def multiple(self) -> str:
        """At the regret eps. The unweighted imbalance is eps divided by this."""
        return f"({self.weights[0] * self.weights[1]} + {self.largest_regret - 1}*eps)"

    def regret(self, unweighted: str) -> str:
        return filled(f"{self.weights[0] * self.weights[1]}*x/(1 - {self.largest_regret - 1}*x)", x=unweighted)


def read_cost(given: object) -> Cost:
    value = rational_value(expanded(constant := read_constant("the cost", given)))
    if value is None or not 0 < value < 1:
        raise InputError(f"the cost must be a fraction or a decimal strictly between 0 and 1, not {constant}")
    return Cost(value)
