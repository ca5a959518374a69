"""Every built-in function, each declared once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from .binding import substitute
from .heads import GENERATORS
from .parser import parse
from .tree import INFINITY, PI, Call, Node


@dataclass(frozen=True)
class Function:
    """A real function of `x`, or of `x` and `y`. Its formulas are statement text.

    A function with a `definition` takes its value, domain, derivative and enclosure from that.
    Any other is a primitive, whose value is that of the function of the same name in Arb.
    """

    latex: str  # "#1" and "#2" stand for the arguments
    arity: int = 1
    definition: str | None = None
    domain: str | None = None  # relations of x to numbers, with x on the left
    derivative: str | None = None  # defined only where the function is differentiable
    shape: Literal["increasing", "sinusoid", "magnitude", "whole", "special"] | None = None  # how it is enclosed
    ends: tuple[str | None, str | None] = (None, None)  # limits at the two ends of its domain
    peak: str | None = None  # a sinusoid is 1 at peak*pi, and has period 2*pi
    in_arb: str | None = None  # if Arb has another name for it


def _named(name: str) -> str:
    return name + r"\left(#1\right)"


FUNCTIONS = {
    "exp": Function("e^{#1}", derivative="exp(x)", shape="increasing", ends=("0", "oo")),
    "log": Function(_named(r"\log"), domain="x > 0", derivative="1/x", shape="increasing", ends=("-oo", "oo")),
    "atan": Function(_named(r"\arctan"), derivative="1/(1 + x**2)", shape="increasing", ends=("-pi/2", "pi/2")),
    "sin": Function(_named(r"\sin"), derivative="cos(x)", shape="sinusoid", peak="1/2"),
    "cos": Function(_named(r"\cos"), derivative="-sin(x)", shape="sinusoid", peak="0"),
    "abs": Function(r"\left\lvert #1\right\rvert", derivative="x/abs(x)", shape="magnitude", ends=("oo", "oo")),
    "factorial": Function(r"\left(#1\right)!", domain="x >= 0", shape="whole"),
    "sqrt": Function(r"\sqrt{#1}", definition="x**(1/2)"),
    "log2": Function(_named(r"\log_2"), definition="log(x)/log(2)"),
    "tan": Function(_named(r"\tan"), definition="sin(x)/cos(x)"),
    "sinh": Function(_named(r"\sinh"), definition="(exp(x) - exp(-x))/2"),
    "cosh": Function(_named(r"\cosh"), definition="(exp(x) + exp(-x))/2"),
    "tanh": Function(_named(r"\tanh"), definition="1 - 2/(exp(2*x) + 1)"),
    "atanh": Function(_named(r"\mathrm{atanh}"), definition="log((1 + x)/(1 - x))/2"),
    "sigmoid": Function(_named(r"\mathrm{sigmoid}"), definition="1/(1 + exp(-x))"),
    "logit": Function(_named(r"\mathrm{logit}"), definition="log(x/(1 - x))"),
    "softplus": Function(_named(r"\mathrm{softplus}"), definition="log(1 + exp(x))"),
    "sign": Function(_named(r"\mathrm{sign}"), definition="1 if x > 0 else -1 if x < 0 else 0"),
    "min": Function(r"\min\left(#1, #2\right)", 2, definition="x if x <= y else y"),
    "max": Function(r"\max\left(#1, #2\right)", 2, definition="x if x >= y else y"),
    "xlogy": Function(r"\mathrm{xlogy}\left(#1, #2\right)", 2, definition="0*y if x == 0 else x*log(y)"),
}  # fmt: skip

# A user's own definition or variable of one of these names wins over it.
UNRESERVED = {
    "ln": Function(_named(r"\ln"), definition="log(x)"),
    "floor": Function(r"\left\lfloor #1\right\rfloor", shape="special"),
    "ceil": Function(r"\left\lceil #1\right\rceil", definition="-floor(-x)"),
    "binomial": Function(r"\binom{#1}{#2}", 2, definition=(  # a power of -1 is defined for integers alone
        "factorial(x)/(factorial(y)*factorial(x - y)) if 0 <= y <= x else 0*(-1)**x*(-1)**y")),
    "asin": Function(_named(r"\arcsin"), domain="x >= -1 and x <= 1", derivative="1/sqrt(1 - x**2)", shape="special"),
    "acos": Function(_named(r"\arccos"), definition="pi/2 - asin(x)"),
    "asinh": Function(_named(r"\mathrm{asinh}"), derivative="1/sqrt(1 + x**2)", shape="increasing", ends=("-oo", "oo")),
    "acosh": Function(_named(r"\mathrm{acosh}"), definition="log(x + sqrt(x - 1)*sqrt(x + 1))"),
    "erf": Function(_named(r"\mathrm{erf}"), derivative="2*exp(-x**2)/sqrt(pi)", shape="increasing", ends=("-1", "1")),
    "erfc": Function(_named(r"\mathrm{erfc}"), definition="1 - erf(x)"),
    "normal_cdf": Function(_named(r"\Phi_{\mathcal{N}}"), definition="(1 + erf(x/sqrt(2)))/2"),
    "gamma": Function(_named(r"\mathrm{gamma}"), definition="exp(loggamma(x))"),
    "loggamma": Function(_named(r"\mathrm{loggamma}"), domain="x > 0", derivative="digamma(x)", shape="special",
                         ends=(None, "oo"), in_arb="lgamma"),
    "digamma": Function(_named(r"\mathrm{digamma}"), domain="x > 0", shape="special", ends=(None, "oo")),
}  # fmt: skip
FUNCTIONS |= UNRESERVED

# Functions of a sample, with the sorts of their arguments. The checker holds their definitions.
SAMPLE_FUNCTIONS = {
    **dict.fromkeys(
        "smce dual_smce pgap dual_pgap ece mmce lower_dce dce int_ce brier log_loss size".split(),  # noqa: SIM905
        ("sample",),
    ),
    "binned_ece": ("sample", "number"),
    "rate": ("sample", "number"),
    "mean_distance": ("sample", "sample"),
}

# What a generator may range over, besides a sample or a vector, with the sorts of the arguments.
FUNCTION_CLASSES = {"lipschitz": ("number", "number"), "bounded": ("number",), "monotone": ("number",), "intervals": ()}
COLLECTIONS = {"range": ("number", "number"), "iid": ("sample", "number"), "signs": ("number",), **FUNCTION_CLASSES}

VECTOR_FUNCTIONS = ("sum", "mean", "min", "max", "logsumexp", "softmax")


@cache
def _template(formula: str) -> Node:
    return substitute(parse(formula), {"pi": PI, "oo": INFINITY})


def instantiate(formula: str, args: Sequence[Node] = ()) -> Node:
    """One of a function's formulas, at the given arguments."""
    return substitute(_template(formula), dict(zip("xy", args, strict=False)))


def is_over_functions(node: Call) -> bool:
    return node.head in GENERATORS and isinstance(node.args[1], Call) and node.args[1].head in FUNCTION_CLASSES
