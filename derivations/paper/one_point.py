"""Boosting on a training set of one input, written in the language of statements."""

# The input has the label 1. A logit g has this sample, loss and L1 norm of the functional gradient.
POINT = {"at(g)": "sample((sigmoid(g), 1))", "loss(g)": "softplus(-g)", "residual(g)": "1 - sigmoid(g)"}

# Algorithm 1. On one input a tree is one leaf in [-B, B], and Eq 16 puts it at the end that the residual points to.
TREE_STEP = {"tree(g)": "B*sign(residual(g))", "update(g, t)": "g + (tree(g) - g)/(t + 2)"}
TREES = POINT | TREE_STEP | {"boosted(t)": "iterate(update, 0, t)"}
TREE_RUN = {"B": "[2, oo)", "T": "integers [2, oo)"}
ONE_TREE_POINT = r"""The training set is one point with the label 1, so $m \ge d$ holds with $m = d = 1$. The leaves
range over $[-B, B]$, and Eq 16 is solved exactly."""

# Eq 21, with k = k(x, x) = Lambda. A function with the value f at the input has a norm of at least |f|/sqrt(k).
KERNEL = POINT | {
    "descend(g, t)": "g + w*k*residual(g)",
    "boosted(t)": "iterate(descend, g0, t)",
    "average": "mean(boosted(t) for t in range(T))",
}
KERNEL_RUN = {"k": "(0, oo)", "w": "(0, 4/k)", "g0": "reals", "T": "integers [1, oo)", "gamma": "(0, oo)"}
UNIT_NORM = ["gamma <= sqrt(k)"]
ONE_KERNEL_POINT = r"""The training set is one point with the label 1, and $k = k(x, x) = \Lambda$. There Assumption 1
holds for every $\gamma$ as printed, and for $\gamma \le \sqrt k$ if $\phi$ has a norm of at most 1."""

POPULATION = {"n": "integers [1, oo)", "delta": "(0, 1)"}
POINT_MASS = """The distribution is a point mass with the label 1. Every sample repeats that point, so the run is that
on one point, and a failure has probability 1."""
