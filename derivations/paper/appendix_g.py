from verify import Claim, Section, Text

from .definitions import CROSS_ENTROPY, FINITE_LOGITS, FOR_DISTRIBUTIONS, LABEL, SAMPLE, SQUARED

EQ_236 = (
    r"\ell_{\mathrm{sq}}(f, y) = \ell_{\mathrm{sq}}(r, y) - \nabla_f \ell_{\mathrm{sq}}(f, y) \cdot (r - f)"
    r" - \frac12 \lVert r - f \rVert^2"
)
EQ_237 = (
    r"\mathrm{pGap}(f, D) = \sup_h \mathbb E\left[-\nabla_f \ell_{\mathrm{sq}}(f(X), Y) \cdot h(f(X))"
    r" - \frac12 \lVert h(f(X)) \rVert^2\right]"
)
EQ_238 = r"\mathrm{pGap}(f, D) \le \sup_h \mathbb E[-\nabla_f \ell_{\mathrm{sq}}(f(X), Y) \cdot h(f(X))]"
EQ_242 = r"\mathrm{pGap}^{(\psi, 1/4)}(g, D) \le \sup_h \mathbb E[-\nabla_g \ell^\psi(g(X), Y) \cdot h(g(X))]"
EQ_244 = (
    r"2\,\mathrm{smCE}^{(\psi, 1/4)}(g, S)^2"
    r" \le \sup_\eta \frac1n \sum_{i=1}^n -\nabla_g \ell^\psi(g(X_i), Y_i) \cdot \eta(g(X_i))"
)

TWO_PREDICTIONS = {"f": "[0, 1]", "r": "[0, 1]"} | LABEL
TRUE_GRADIENT = {"gradient(v, y)": "2*(v - y)"}
CORRELATION = "max(mean(-gradient(v, y)*h(v) for v, y in S) for h in lipschitz(1, 1))"
IN_THE_LOGIT = {"best(slope, bound)": "max(mean((y - v)*h(logit(v)) for v, y in S) for h in lipschitz(slope, bound))"}
REMAINDER = {"remainder": "ell_psi(r, y) - ell_psi(g, y) - diff(ell_psi(g, y), g)*(r - g)"}

BOUNDED = r"""The paper puts no bound on $h$, and this claim adds the $\lvert h \rvert \le 1$ of the smCEs."""
MIRRORED = {"S": "sample((p, 1), (1 - p, 0))"}
NO_BOUND = r"""The residuals have mean 0, so adding a constant to $h$ changes nothing. The logits are less than 10
apart, so the bound 100 is never reached, and this is the supremum over all $1/4$-Lipschitz functions."""

section = Section(
    "appendix-g",
    "Appendix G: the gaps and the functional gradient",
    [
        Text(
            r"""Eq 234 defines the Fréchet derivative. The text after it exchanges $\zeta$ and $\xi$: the expansion is
            about $f(x)$.""",
            kind="definition",
            covers=["eq-234"],
        ),
        Text(
            """This appendix defines the gradient as the true derivative, which for the squared loss is $2(f -
            y)$. Its suprema are over all Lipschitz functions, with no bound on $h$. No theorem of the paper relies
            on it.""",
            title="How this appendix is read",
        ),
        Claim(
            "eq-236",
            "ell(f, y) == ell(r, y) - diff(ell(f, y), f)*(r - f) - (r - f)**2/2",
            vars=TWO_PREDICTIONS,
            where=SQUARED.where,
            title="The expansion of the squared loss",
            cause="eq-13-gradient",
            severity="harmless",
            printed=EQ_236,
            expect="refuted",
            covers=["eq-235"],
            repair=Claim(
                "eq-236-repair",
                "ell(f, y) == ell(r, y) - diff(ell(f, y), f)*(r - f) - (r - f)**2",
                vars=TWO_PREDICTIONS,
                where=SQUARED.where,
                title="The last term has no factor 1/2",
            ),
        ),
        Claim(
            "eq-237",
            "pgap(S) == max(mean(2*(y - v)*h(v) - h(v)**2/2 for v, y in S) for h in lipschitz(1, 1))",
            vars=SAMPLE,
            title="The gap is the largest mean of that expansion",
            scope="case",
            cause="eq-13-gradient",
            severity="harmless",
            printed=EQ_237,
            about="The inequality before this equality is eq-3-lower, which holds.",
            argued=f"{BOUNDED} A larger class would only raise the right side, which is already too large.",
            expect="refuted",
            uses=["eq-236"],
            repair=Claim(
                "eq-237-repair",
                "pgap(S) == max(mean(2*(y - v)*h(v) - h(v)**2 for v, y in S) for h in lipschitz(1, 1))",
                vars=SAMPLE,
                title="The square has no factor 1/2",
                scope="case",
                argued=FOR_DISTRIBUTIONS,
            ),
        ),
        Claim(
            "eq-238",
            f"pgap(S) <= {CORRELATION}",
            vars=SAMPLE,
            where=TRUE_GRADIENT,
            title="The gap is at most the largest correlation with the gradient",
            scope="case",
            printed=EQ_238,
            about="This is the upper bound of Eq 3. It stays true for any larger class of functions.",
            argued=FOR_DISTRIBUTIONS,
            uses=["eq-237"],
        ),
        Claim(
            "eq-239-curvature",
            "diff(diff(ell_psi(s, y), s), s) == pred(s)*(1 - pred(s)) <= 1/4",
            vars=LABEL,
            where=CROSS_ENTROPY.where,
            title="The second derivative of cross-entropy in the logit is p(1 − p)",
            printed=r"\nabla_s^2\, \ell^\psi(s, y) = p(1 - p)",
        ),
        Claim(
            "eq-239-lipschitz",
            "abs(diff(ell_psi(s, y), s)) <= 1/4",
            vars=LABEL,
            where=CROSS_ENTROPY.where,
            title="Cross-entropy is 1/4-Lipschitz in the logit",
            severity="harmless",
            about="The loss is 1-Lipschitz. It is its gradient that is 1/4-Lipschitz.",
            expect="refuted",
            repair=Claim(
                "eq-239-lipschitz-repair",
                "abs(diff(ell_psi(s, y), s)) <= 1",
                vars=LABEL,
                where=CROSS_ENTROPY.where,
                title="The loss is 1-Lipschitz",
            ),
        ),
        Claim(
            "eq-239",
            "remainder <= (1/4)*(1 - 1/4)*(r - g)**2/2",
            vars=LABEL,
            where=CROSS_ENTROPY.where | REMAINDER,
            title="Taylor's remainder has the curvature p̃(1 − p̃), for some p̃ in (0, 1/4]",
            scope="case",
            severity="harmless",
            printed=r"\ell^\psi(g, y) = \ell^\psi(r, y) - \nabla_g \ell^\psi(g, y) \cdot (r - g)"
            r" - \frac12 \tilde p (1 - \tilde p) \lVert r - g \rVert^2, \qquad \tilde p \in (0, 1/4]",
            about=r"It is $\tilde p(1 - \tilde p)$ that is at most 1/4, and not $\tilde p$.",
            argued=r"On that range $\tilde p(1 - \tilde p)$ is largest at $1/4$, so Eq 239 implies this inequality.",
            expect="refuted",
            repair=Claim(
                "eq-239-repair",
                "0 <= remainder <= (1/4)*(r - g)**2/2",
                vars=LABEL,
                where=CROSS_ENTROPY.where | REMAINDER,
                title="It is the curvature p̃(1 − p̃) that is at most 1/4",
            ),
        ),
        Text("Eq 240 repeats the lower bound of Eq 6, which is the claim eq-6-lower."),
        Claim(
            "eq-242-unbounded",
            "dual_pgap(S) <= best(1/4, 100)",
            vars={"p": "[1/100, 1/2]"},
            where=IN_THE_LOGIT | MIRRORED,
            title="The dual gap is at most the largest correlation with any 1/4-Lipschitz function",
            scope="case",
            severity="harmless",
            uses=["eq-239"],
            covers=["eq-241"],
            about=r"""The supremum must be over the 1-Lipschitz functions, as in Eq 4. Over the 1/4-Lipschitz ones, Eq
            244 loses its factor 2.

            Eq 241 implies Eq 242, so it fails too. Its $\tilde p$ also depends on the input and on $h$.""",
            printed=EQ_242,
            argued=NO_BOUND,
            expect="refuted",
            repair=Claim(
                "eq-242-unbounded-repair",
                "dual_pgap(S) <= best(1, 100)",
                vars=FINITE_LOGITS,
                where=IN_THE_LOGIT,
                title="It holds over the 1-Lipschitz functions",
                scope="case",
                argued=f"{FOR_DISTRIBUTIONS} Lifting the bound of 100 only raises the right side.",
            ),
        ),
        Claim(
            "eq-243",
            f"smce(S)**2 <= {CORRELATION}",
            vars=SAMPLE,
            where=TRUE_GRADIENT,
            title="The square of smCE is at most the largest correlation with the gradient",
            scope="whole",
            printed=r"\mathrm{smCE}(f, S)^2"
            r" \le \sup_\eta \frac1n \sum_{i=1}^n -\nabla_f \ell_{\mathrm{sq}}(f(X_i), Y_i) \cdot \eta(f(X_i))",
            argued=r"The claim adds $\lvert h \rvert \le 1$. A larger class only raises the right side.",
        ),
        Claim(
            "eq-244-unbounded",
            "2*dual_smce(S)**2 <= best(1/4, 100)",
            vars={"p": "[1/100, 1/2]"},
            where=IN_THE_LOGIT | MIRRORED,
            title="Twice the squared dual smCE is at most the largest correlation with any 1/4-Lipschitz function",
            scope="case",
            cause="eq-242-unbounded",
            severity="harmless",
            uses=["eq-240", "eq-242"],
            printed=EQ_244,
            argued=NO_BOUND,
            expect="refuted",
            repair=Claim(
                "eq-244-unbounded-repair",
                "dual_smce(S)**2 <= best(1/4, 100)",
                vars=FINITE_LOGITS,
                where=IN_THE_LOGIT,
                title="Over those, it holds without the factor 2",
                scope="whole",
                argued="Lifting the bound of 100 only raises the right side.",
            ),
        ),
    ],
)
