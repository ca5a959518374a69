from verify import Claim, Section

exp_tangent = Claim("exp-tangent", "1 + x <= exp(x)", title="The exponential lies above its tangent")
exp_quadratic = Claim(
    "exp-quadratic", "exp(x) <= 1 + x + x**2", {"x": "(-oo, 1]"}, title="The bound behind exponential weights"
)
exp_negative = Claim(
    "exp-negative", "exp(-x) <= 1 - x + x**2/2", {"x": "[0, oo)"}, title="The bound behind Exp3's regret"
)
exp_chord = Claim(
    "exp-chord",
    "exp(t*x) <= 1 + (exp(t) - 1)*x",
    {"x": "[0, 1]"},
    title="The exponential lies below its chord",
    about="This reduces any variable in $[0, 1]$ to a coin with the same mean.",
)
log_bounds = Claim(
    "log-bounds", "x/(1 + x) <= log(1 + x) <= x", {"x": "(-1, oo)"}, title="The logarithm, to the first order"
)
log_pade = Claim(
    "log-pade", "2*x/(2 + x) <= log(1 + x)", {"x": "[0, oo)"}, title="The bound behind Chernoff's upper tail"
)
log_quadratic = Claim("log-quadratic", "x - x**2 <= log(1 + x)", {"x": "[-1/2, oo)"}, title="The bound behind Prod")
young = Claim("young", "a*b <= a**2/(2*c) + c*b**2/2", {"c": "(0, oo)"}, title="Young's inequality")
fenchel = Claim(
    "fenchel",
    "a*b <= exp(a) + b*log(b) - b",
    {"b": "(0, oo)"},
    title="The Fenchel-Young inequality for the exponential",
)
root_of_sum = Claim(
    "root-of-sum",
    "sqrt(a + b) <= sqrt(a) + sqrt(b)",
    {"a": "[0, oo)", "b": "[0, oo)"},
    title="The root is subadditive",
)
self_bounding = Claim(
    "self-bounding",
    "x <= a**2 + 2*b",
    {"x": "[0, oo)", "a": "[0, oo)", "b": "[0, oo)"},
    ["x <= a*sqrt(x) + b"],
    title="Solving a bound that holds its own root",
)

section = Section(
    "elementary",
    "Exponentials, logarithms and roots",
    [
        *(exp_tangent, exp_quadratic, exp_negative, exp_chord),
        *(log_bounds, log_pade, log_quadratic),
        *(young, fenchel, root_of_sum, self_bounding),
    ],
)
