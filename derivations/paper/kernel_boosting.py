"""Kernel boosting as gradient descent in the feature space: the steps of Appendix E, and the repairs of Theorem 4."""

from verify import Claim

from .cross_entropy import TRAINING_SET, above_residual, gradient_norm, tangent, with_margin

# Gradient descent on any convex F whose gradient U is 1/w-Lipschitz.
SMOOTH = {"F": "function(space, reals)", "U": "function(space, space)", "w": "(0, oo)"}
REMAINDER = {"R(a, b)": "F(b) - F(a) - inner(U(a), b - a)"}
CURVATURE = 'all(0 <= R(a, b) <= norm(b - a)**2/(2*w) for a in "space" for b in "space")'
DESCENT = SMOOTH | {"T": "integers [1, oo)", "g": "sequence(space)"}
DESCENDS = [CURVATURE, "all(g[t + 1] == g[t] - w*U(g[t]) for t in range(T))"]

cocoercivity = Claim(
    "cocoercivity",
    "R(a, b) >= w*norm(U(b) - U(a))**2/2",
    vars=SMOOTH | {"a": "space", "b": "space"},
    assume=[CURVATURE],
    where=REMAINDER | {"z": "b - w*(U(b) - U(a))"},
    steps=["R(a, z) >= 0", "R(b, z) <= w*norm(U(b) - U(a))**2/2"],
    title="A smooth convex function lies above its tangent by the squared change in its gradient",
    scope="step",
)
last_gradient = Claim(
    "descent-last-gradient",
    "norm(U(g[T])) <= sqrt(F(g[0])/(w*T))",
    vars=DESCENT,
    assume=[*DESCENDS, "0 <= F(g[T])", "0 <= F(g[0])"],
    where=REMAINDER,
    steps=[
        cocoercivity,
        "all(norm(U(g[t + 1]))**2 <= norm(U(g[t]))**2 for t in range(T))",
        "all(w*norm(U(g[t + 1]))**2 <= F(g[t]) - F(g[t + 1]) for t in range(T))",
        "w*T*norm(U(g[T]))**2 <= F(g[0]) - F(g[T])",
    ],
    title="In gradient descent the gradient shrinks, so the first loss bounds the last gradient",
    scope="step",
)
average_loss = Claim(
    "descent-average",
    "F(average) <= F(z) + r**2/(2*w*T) + F(g[0])/T",
    vars=DESCENT | {"z": "space", "r": "reals"},
    assume=[*DESCENDS, "0 <= F(g[T])", "norm(g[0] - z) <= r"],
    where=REMAINDER | {"average": "mean(g[t] for t in range(T))"},
    steps=[
        "all(2*w*(F(g[t + 1]) - F(z)) <= norm(g[t] - z)**2 - norm(g[t + 1] - z)**2 for t in range(T))",
        "sum(F(g[t]) - F(z) for t in range(T)) <= norm(g[0] - z)**2/(2*w) + F(g[0]) - F(g[T])",
        "all(R(average, g[t]) >= 0 for t in range(T))",
        "F(average) <= mean(F(g[t]) for t in range(T))",
    ],
    title="The loss of the averaged iterate is near that of any other point",
    scope="step",
)
distance = Claim(
    "descent-distance",
    "norm(g[T]) <= norm(g[0]) + sqrt(2*w*T*bound)",
    vars={name: DESCENT[name] for name in ("w", "T", "g")} | {"v": "sequence(space)", "bound": "[0, oo)"},
    assume=[
        "all(g[t + 1] == g[t] - w*v[t] for t in range(T))",
        "mean(norm(v[t])**2 for t in range(T)) <= 2*bound/(w*T)",
    ],
    where={"total": "sum(v[t] for t in range(T))"},
    steps=[
        "g[T] == g[0] - w*total",
        "sum(norm(T*v[t] - total)**2 for t in range(T)) >= 0",
        "norm(total)**2 <= 2*T*bound/w",
        "norm(g[T] - g[0]) <= sqrt(2*w*T*bound)",
    ],
    title="Steps whose mean square is small do not lead far",
    scope="step",
)

# A function f has the logit inner(f, k[i]) at the training point i, and u(f) is the gradient of its loss.
FEATURES = TRAINING_SET | {"k": "vector(n, space)"}
BOUNDED_KERNEL = FEATURES | {"Lambda": "(0, oo)", "w": "(0, 4/Lambda]"}
RUN = BOUNDED_KERNEL | {"T": "integers [1, oo)", "g": "sequence(space)"}
WITH_A_MARGIN = {"phi": "space", "gamma": "(0, oo)"}
WHERE = {
    "u(f)": "mean((sigmoid(inner(f, k[i])) - y[i])*k[i] for i in range(n))",
    "rho(f)": "mean(abs(y[i] - sigmoid(inner(f, k[i]))) for i in range(n))",
    "L(f)": "mean(softplus(inner(f, k[i])) - y[i]*inner(f, k[i]) for i in range(n))",
    "logits(f)": "[inner(f, k[i]) for i in range(n)]",
    "rows(f)": "sample((sigmoid(inner(f, k[i])), y[i]) for i in range(n))",
}
UNIT = "norm(phi) <= 1"
DIAGONAL = "all(inner(k[i], k[i]) <= Lambda for i in range(n))"
MARGIN = "all((2*y[i] - 1)*inner(phi, k[i]) >= gamma for i in range(n))"
STEPS = "all(g[t + 1] == g[t] - w*u(g[t]) for t in range(T))"
LOSS = {"F": 'function(L(f) for f in "space")', "U": 'function(u(f) for f in "space")'}
THE_SPACE = r"""The vector $k_i$ is the feature $k(\cdot, X_i)$ of a training point, so a function $f$ has the logit
$\langle f, k_i \rangle$ there, and $u(f)$ is $\mathcal T_k \nabla_g L_n(f)$. The space has any finite dimension."""

eq_199 = Claim(
    "eq-199",
    "-inner(u(f), phi) >= gamma*rho(f)",
    vars=FEATURES | WITH_A_MARGIN | {"f": "space"},
    assume=[MARGIN],
    where=WHERE,
    title="A function with a margin correlates with the residuals",
    about=THE_SPACE,
)
eq_22_repair = Claim(
    "eq-22-repair",
    "rho(f) <= norm(u(f))/gamma",
    vars=FEATURES | WITH_A_MARGIN | {"f": "space"},
    assume=[UNIT, MARGIN],
    where=WHERE,
    steps=[eq_199, "-inner(u(f), phi) <= norm(u(f))"],
    title="With a φ of norm at most 1, it holds",
    printed=r"\lVert \phi \rVert_{\mathcal H} \le 1 \implies \lVert \nabla_g \ell \rVert_{L_1(S_n)} \le"
    r" \frac1\gamma \lVert \mathcal T_k \nabla_g L_n(g) \rVert_{\mathcal H}",
    about=THE_SPACE,
)
eq_203 = Claim(
    "eq-203",
    "0 <= L(b) - L(a) - inner(u(a), b - a) <= norm(b - a)**2/(2*w)",
    vars=BOUNDED_KERNEL | {"a": "space", "b": "space"},
    assume=[DIAGONAL],
    where=WHERE | {"move(i)": "inner(b - a, k[i])"},
    steps=[
        "all(move(i)**2 <= norm(b - a)**2*inner(k[i], k[i]) for i in range(n))",
        "all(move(i)**2/8 <= norm(b - a)**2/(2*w) for i in range(n))",
        tangent.at(a="inner(a, k[i])", b="inner(b, k[i])", each="i in range(n)"),
    ],
    title="In the kernel's norm the loss is convex, and 1/w-smooth for each step w ≤ 4/Λ",
    covers=["eq-201..202"],
)
eq_205 = Claim(
    "eq-205",
    "L(f - w*u(f)) <= L(f) - w*norm(u(f))**2/2",
    vars=BOUNDED_KERNEL | {"f": "space"},
    assume=[DIAGONAL],
    where=WHERE,
    steps=[eq_203.at(a="f", b="f - w*u(f)")],
    title="A step of at most 4/Λ lowers the loss by half the step times the squared gradient",
    covers=["eq-204"],
)
eq_207 = Claim(
    "eq-207",
    "mean(norm(u(g[t]))**2 for t in range(T)) <= 2*L(g[0])/(w*T)",
    vars=RUN,
    assume=[DIAGONAL, STEPS],
    where=WHERE,
    steps=[
        eq_205.at(f="g[t]", each="t in range(T)"),
        "all(w*norm(u(g[t]))**2/2 <= L(g[t]) - L(g[t + 1]) for t in range(T))",
        "w*sum(norm(u(g[t]))**2 for t in range(T))/2 <= L(g[0]) - L(g[T])",
        above_residual.at(f="logits(g[T])"),
    ],
    title="The mean squared kernel norm of the gradient is at most 2L/(wT)",
    about=r"The paper's $\eta$ here is the step $w$.",
    covers=["eq-206"],
)
eq_208_repair = Claim(
    "eq-208-repair",
    "mean(rho(g[t])**2 for t in range(T)) <= 2*L(g[0])/(gamma**2*w*T)",
    vars=RUN | WITH_A_MARGIN,
    assume=[UNIT, DIAGONAL, MARGIN, STEPS],
    where=WHERE,
    steps=[
        eq_22_repair.at(f="g[t]", each="t in range(T)"),
        "all(gamma**2*rho(g[t])**2 <= norm(u(g[t]))**2 for t in range(T))",
        eq_207,
    ],
    title="Divided by γ², it follows from Eq 207 and the repair of Eq 22",
)
eq_217 = Claim(
    "eq-217",
    "norm(g[T]) <= norm(g[0]) + sqrt(2*w*T*L(g[0]))",
    vars=RUN,
    assume=[DIAGONAL, STEPS],
    where=WHERE,
    steps=[
        above_residual.at(f="logits(g[0])"),
        eq_207,
        distance.at(v='function(u(g[t]) for t in "integers [0, oo)")', bound="L(g[0])"),
    ],
    title="The norm of the iterate grows at most like √(2wTL)",
    covers=["eq-212..216"],
)

theorem_4_repair = Claim(
    "theorem-4-repair",
    "dual_smce(rows(g[T])) <= rho(g[T]) <= sqrt(L(g[0])/(w*T))/gamma",
    vars=RUN | WITH_A_MARGIN,
    assume=[UNIT, DIAGONAL, MARGIN, STEPS],
    where=WHERE,
    steps=[
        above_residual.at(f="logits(g[0])"),
        above_residual.at(f="logits(g[T])"),
        eq_203,
        last_gradient.at(**LOSS),
        eq_22_repair.at(f="g[T]"),
        gradient_norm.at(S="rows(g[T])"),
    ],
    title="With a normalised margin and finite-dimensional features, the last iterate meets the printed bound",
    printed=r"\mathrm{smCE}^\sigma(g^{(T)}, S_{\mathrm{tr}}) \le \frac1\gamma \sqrt{\frac{L_n(g^{(0)})}{wT}}",
    about=THE_SPACE,
)
theorem_4_average_repair = Claim(
    "theorem-4-average-repair",
    "dual_smce(rows(average)) <= rho(average) <= fast + L(g[0])/T",
    vars=RUN | WITH_A_MARGIN | {"Lambda0": "[0, oo)"},
    assume=[UNIT, DIAGONAL, MARGIN, STEPS, "norm(g[0]) <= Lambda0", "tau >= 1"],
    where=WHERE
    | {
        "tau": "w*gamma**2*T",
        "fast": "(1 + (gamma*Lambda0 + log(tau))**2/2)/tau",
        "average": "mean(g[t] for t in range(T))",
        "target": "log(tau)/gamma*phi",
    },
    steps=[
        "norm(g[0] - target) <= Lambda0 + log(tau)/gamma",
        with_margin.at(f="logits(target)", m="log(tau)"),
        above_residual.at(f="logits(g[T])"),
        eq_203,
        average_loss.at(**LOSS, z="target", r="Lambda0 + log(tau)/gamma"),
        "L(average) <= fast + L(g[0])/T",
        above_residual.at(f="logits(average)"),
        gradient_norm.at(S="rows(average)"),
    ],
    title="With finite-dimensional features, the printed average meets another bound, which falls faster",
    printed=r"\mathrm{smCE}^\sigma(\bar g^{(T)}, S_{\mathrm{tr}}) \le \frac{1 + (\gamma\Lambda' + \log\tau)^2/2}\tau"
    r" + \frac{L_n(g^{(0)})}T, \qquad \tau = w\gamma^2T \ge 1",
    about=rf"The start has a norm of at most $\Lambda'$, which is Lambda0 here. {THE_SPACE}",
)
