from verify import Claim, Section, Text

from .definitions import CROSS_ENTROPY, LABEL, SQUARED

section = Section(
    "section-4",
    "Section 4: smCE as a correlation with the gradient",
    [
        Claim(
            "eq-13-gradient",
            "diff(ell(f, y), f) == f - y",
            vars={"f": "[0, 1]"} | LABEL,
            where=SQUARED.where,
            title="The gradient of the squared loss is f − y",
            severity="harmless",
            printed=r"\nabla_f\, \ell_{\mathrm{sq}}(f, y) = f - y",
            about="""The gradient of $(y - f)^2$ is $2(f - y)$, and not $f - y$. So Eqs 236 and 237 should have no
            factor 1/2.

            Section 2 defines the loss with no factor $1/2$. The paper uses this gradient to write smCE as a correlation
            in Eq 13, where the true gradient would need a factor $1/2$.""",
            expect="refuted",
            repair="diff(ell(f, y), f) == 2*(f - y)",
        ),
        Claim(
            "eq-14-gradient",
            "diff(ell(sigmoid(g), y), g) == sigmoid(g) - y",
            vars=LABEL,
            where=CROSS_ENTROPY.where,
            title="The gradient of cross-entropy in the logit is σ(g) − y",
            printed=r"\nabla_g\, \ell_{\mathrm{ent}}(\sigma(g), y) = \sigma(g) - y",
        ),
        Text(
            """With the gradients as the paper states them, Eqs 13 and 14 are the definitions of smCE and of the dual
            smCE on the training set. The three case studies use cross-entropy, so the lost factor reaches only
            Eq 13.""",
            kind="definition",
            covers=["eq-13..14"],
        ),
    ],
)
