"""The checker's own arithmetic and normal form, so that a search can foresee what will be evident."""

from ..algebra.derivative import derivative, unfold_derivative
from ..algebra.normal_form import expanded, factored
from ..algebra.terms import (
    UNIT,
    Factored,
    Monomial,
    Terms,
    monomial,
    primitive,
    product_tree,
    quotient_tree,
    scaled,
    sum_tree,
)
from ..arithmetic.balls import holds, to_rational
from ..arithmetic.intervals import End, Interval, enclose_operation, to_ball, to_fraction
from ..arithmetic.precision import working_at
from ..arithmetic.taylor import ORDERS, Box
