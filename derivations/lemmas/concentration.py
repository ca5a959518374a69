from verify import Claim, Section, Text

from .elementary import exp_tangent

BENNETT_RATE = {"h(u)": "(1 + u)*log(1 + u) - u"}

rademacher = Claim("rademacher", "cosh(t) <= exp(t**2/2)", title="A random sign is sub-Gaussian")
hoeffding = Claim(
    "hoeffding",
    "log(1 - p + p*exp(t)) <= p*t + t**2/8",
    {"p": "[0, 1]"},
    title="Hoeffding's lemma",
    about="For a coin with mean $p$. The chord of the exponential carries it to any variable in $[0, 1]$.",
)
chernoff = Claim(
    "chernoff",
    "1 - p + p*exp(t) <= exp(p*(exp(t) - 1))",
    {"p": "[0, 1]"},
    title="A coin's generating function is at most Poisson's",
    steps=[exp_tangent.at(x="p*(exp(t) - 1)")],
)
bennett = Claim(
    "bennett",
    "exp(t*x) <= 1 + t*x + x**2*(exp(t) - 1 - t)",
    {"x": "(-oo, 1]", "t": "[0, oo)"},
    title="The pointwise step of Bennett's inequality",
)
bennett_tail = Claim(
    "bennett-tail",
    "t*u - (exp(t) - 1 - t) <= h(u)",
    {"u": "[0, oo)"},
    where=BENNETT_RATE,
    title="No choice of t beats Bennett's rate",
)
bernstein = Claim(
    "bernstein",
    "exp(t) - 1 - t <= t**2/(2*(1 - t/3))",
    {"t": "[0, 3)"},
    title="Bernstein's bound on the generating function",
)
bernstein_tail = Claim(
    "bernstein-tail",
    "u**2/(2 + 2*u/3) <= h(u)",
    {"u": "[0, oo)"},
    where=BENNETT_RATE,
    title="Bennett's inequality implies Bernstein's",
)
lower_tail = Claim(
    "lower-tail", "u**2/2 <= h(-u)", {"u": "[0, 1)"}, where=BENNETT_RATE, title="The rate of Chernoff's lower tail"
)
chi_square = Claim(
    "chi-square",
    "-t - log(1 - 2*t)/2 <= t**2/(1 - 2*t)",
    {"t": "[0, 1/2)"},
    title="A squared Gaussian is sub-gamma",
)

section = Section(
    "concentration",
    "Concentration",
    [
        Text("Each is the real inequality at the heart of a tail bound."),
        *(rademacher, hoeffding, chernoff, bennett, bennett_tail, bernstein, bernstein_tail, lower_tail, chi_square),
    ],
)
