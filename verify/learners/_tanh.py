"""tanh of an array in single precision. NumPy's takes four fifths of a network's training where it has no AVX-512."""

import numpy as np

from ..metrics._compiling import kernel
from ._base import Floats

_SATURATED = np.float32(9)  # from here on, tanh is 1 to the last bit
# Of the minimax rational function of x**2 for tanh(x)/x up to there. With rounding, it is off by under a millionth.
_ABOVE = tuple(map(np.float32, (1, 0.133839803, 0.00349899615, 2.06612638e-05, 1.34198236e-08)))
_BELOW = tuple(map(np.float32, (1, 0.467173018, 0.0258902067, 0.00032910385, 7.80473006e-07)))


def tanh_in_place(values: Floats) -> None:
    if values.dtype == np.float32 and values.flags.c_contiguous:
        _in_single_precision(values.reshape(-1))
    else:
        np.tanh(values, out=values)


@kernel
def _in_single_precision(values: Floats) -> None:
    """With no call and no inner loop, so that it compiles to vector instructions."""
    a, b = _ABOVE, _BELOW
    for place in range(len(values)):
        x = _SATURATED if values[place] > _SATURATED else values[place]
        x = -_SATURATED if x < -_SATURATED else x
        s = x * x
        above = a[0] + s * (a[1] + s * (a[2] + s * (a[3] + s * a[4])))
        below = b[0] + s * (b[1] + s * (b[2] + s * (b[3] + s * b[4])))
        values[place] = x * above / below
