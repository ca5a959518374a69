from verify import Claim, Section, Text

from .definitions import CROSS_ENTROPY, LABEL, SQUARED, Loss

# A row of the table: its id, its name, and the derived side. The first row is derived back from phi.
ROWS = [
    ("loss", "the loss", "-phi(p) - dual(p)*(y - p)"),
    ("phi", "φ", "phi(p)"),
    ("dual", "the dual map", "dual(p)"),
    ("psi", "ψ", "psi(s)"),
    ("dual-loss", "the dual loss", "ell_psi(s, y)"),
    ("pred", "the prediction map", "pred(s)"),
]

# The printed cells of a column: as statement text, and in LaTeX.
CROSS_ENTROPY_CELLS = [
    ("-y*log(p) - (1 - y)*log(1 - p)", r"\ell(p, y) = -y \ln p - (1-y) \ln(1-p)"),
    ("p*log(p) + (1 - p)*log(1 - p)", r"\phi(v) = p \ln p + (1-p) \ln(1-p)"),
    ("log(p/(1 - p))", r"\mathrm{dual}(p) = \ln\frac{p}{1-p}"),
    ("log(1 + exp(s))", r"\psi(s) = \ln(1 + e^s)"),
    ("log(1 + exp(s)) - y*s", r"\ell^\psi(s, y) = \ln(1 + e^s) - y \cdot s"),
    ("exp(s)/(1 + exp(s))", r"\mathrm{pred}_\psi(s) = \frac{e^s}{1 + e^s}"),
]
SQUARED_CELLS = [
    ("(y - p)**2", r"\ell(p, y) = (y - p)^2"),
    ("p*(p - 1)", r"\phi(v) = p(p - 1)"),
    ("2*p - 1", r"\mathrm{dual}(p) = 2p - 1"),
    (
        "0 if s < -1 else (s + 1)**2/4 if s <= 1 else s",
        r"\psi(s) = \begin{cases} 0 & s \lt -1 \\ (s+1)^2/4 & -1 \le s \le 1 \\ s & s \gt 1 \end{cases}",
    ),
    (
        "-y*s if s < -1 else (y - (s + 1)/2)**2 if s <= 1 else (1 - y)*s",
        r"\ell^\psi(s, y) = \begin{cases} -ys & s \lt -1 \\ (y - (s+1)/2)^2 & -1 \le s \le 1"
        r" \\ (1-y)s & t \gt 1 \end{cases}",
    ),
    (
        "0 if s < -1 else (s + 1)/2 if s <= 1 else 1",
        r"\mathrm{pred}_\psi(s) = \begin{cases} 0 & s \lt -1 \\ (s+1)/2 & -1 \le s \le 1 \\ 1 & s \gt 1 \end{cases}",
    ),
]


def column(loss: Loss, cells: list[tuple[str, str]], smoothness: str) -> list[Claim]:
    claims = [
        Claim(
            f"table-1-{loss.id}-{row}",
            f"{derived} == ({cell})",
            vars=({"p": loss.predictions} if "(p)" in derived else {}) | (LABEL if "y" in derived else {}),
            where=loss.where,
            title=f"For {loss.name}: {name}",
            printed=printed,
        )
        for (row, name, derived), (cell, printed) in zip(ROWS, cells, strict=True)
    ]
    constant = Claim(
        f"smoothness-{loss.id}-constant",
        f"lambda == diff(pred(s), s) == {smoothness}",
        vars={"s": "[0, 0]"},
        where=loss.where,
        title=f"For {loss.name}: the smoothness is {smoothness}, and no less",
        printed=rf"\psi \text{{ is }} {smoothness} \text{{-smooth}}",
        about="The derived constant is the printed one, and the slope of the prediction map reaches it at 0.",
    )
    return [*claims, constant]


section = Section(
    "table-1",
    "Table 1: the two losses, cell by cell",
    [
        Text(r"""Each claim sets a formula that SymPy derived from the loss, on the left, against the printed cell.
        The page on Appendix A shows that the derived formulas are right.

        The table has two typos, read here in the evident way: the row $\phi(v)$ is a function of $p$, and the
        last branch of the squared dual loss says $t \gt 1$ for $s \gt 1$."""),
        *column(CROSS_ENTROPY, CROSS_ENTROPY_CELLS, smoothness="1/4"),
        *column(SQUARED, SQUARED_CELLS, smoothness="1/2"),
    ],
)
