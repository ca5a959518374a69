"""What the proofs for all three learners use of the cross-entropy, as a function of the logit."""

from verify import Claim, lemmas

TRAINING_SET = {"n": "integers [1, oo)", "y": "vector(n, integers [0, 1])"}
OF_LOGITS = {
    "L(f)": "mean(softplus(f[i]) - y[i]*f[i] for i in range(n))",
    "rho(f)": "mean(abs(y[i] - sigmoid(f[i])) for i in range(n))",
    "along(f, d)": "mean((sigmoid(f[i]) - y[i])*d[i] for i in range(n))",
}

tangent = Claim(
    "cross-entropy-tangent",
    "0 <= softplus(b) - softplus(a) - sigmoid(a)*(b - a) <= (b - a)**2/8",
    steps=[lemmas.softplus_smooth.at(x="a", t="b - a")],
    title="The loss at one point is convex and 1/4-smooth in the logit",
    scope="step",
)
at_a_point = Claim(
    "cross-entropy-point",
    "abs(y - sigmoid(a)) <= softplus(a) - y*a <= exp(-(2*y - 1)*a)",
    vars={"y": "integers [0, 1]"},
    title="The loss at one point lies between the size of its gradient and the exponential loss",
    scope="step",
)
at_each_point = at_a_point.at(a="f[i]", y="y[i]", each="i in range(n)")
above_residual = Claim(
    "cross-entropy-residual",
    "0 <= rho(f) <= L(f)",
    vars=TRAINING_SET | {"f": "vector(n)"},
    where=OF_LOGITS,
    steps=[at_each_point],
    title="The loss bounds the L1 norm of its gradient",
    scope="step",
)
with_margin = Claim(
    "cross-entropy-margin",
    "L(f) <= exp(-m)",
    vars=TRAINING_SET | {"f": "vector(n)"},
    assume=["all((2*y[i] - 1)*f[i] >= m for i in range(n))"],
    where=OF_LOGITS,
    steps=[at_each_point, "all(exp(-(2*y[i] - 1)*f[i]) <= exp(-m) for i in range(n))"],
    title="A margin m leaves a loss of at most exp(−m)",
    scope="step",
)
gradient_norm = Claim(
    "section-4-gradient-norm",
    "dual_smce(S) <= mean(abs(y - v) for v, y in S)",
    vars={"S": "sample"},
    title="The dual smCE is at most the L1 norm of the functional gradient",
)
eq_200 = Claim(
    "eq-200",
    "0 <= L(b) - L(a) - along(a, b - a) <= (1/4)/2*mean((b[i] - a[i])**2 for i in range(n))",
    vars=TRAINING_SET | dict.fromkeys("ab", "vector(n)"),
    where=OF_LOGITS,
    steps=[tangent.at(a="a[i]", b="b[i]", each="i in range(n)")],
    title="The loss is convex, and smooth with M = 1/4",
    about="The vectors $a$ and $b$ hold the logits of two functions at the training points.",
)
