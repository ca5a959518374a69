from verify import Source

from . import calibration_function, conditional_risk, exercises, remarks, unrestricted_minimum, wrong_sign

source = Source(
    "The Exponential Loss Calibration Function",
    id="note",
    about=r"""A note that derives the calibration function of the loss $\phi(u) = 2e^{-u}$. It is checked
    whole. SymPy derives each closed form from the loss alone, and the checker then confirms each infimum
    by a bound on the whole domain and a point or limit that attains it.""",
    claims=[
        conditional_risk.section,
        unrestricted_minimum.section,
        wrong_sign.section,
        calibration_function.section,
        remarks.section,
        exercises.section,
    ],
)
