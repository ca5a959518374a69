from verify import Claim, Section, Text

from .definitions import FOR_DISTRIBUTIONS, SAMPLE

section = Section(
    "appendix-b-3",
    "Appendix B.3: the kernel calibration error",
    [
        Text(
            """Eq 57 defines the calibration error relative to a class of functions. The claims eq-1 and eq-5 write smCE
            and the dual smCE in that form. The function mmce is that error for the unit ball of the Laplace kernel.""",
            kind="definition",
            covers=["eq-57"],
        ),
        Claim(
            "eq-58-example",
            "mmce(S)**2 == mean((y - v)*exp(-abs(v - u))*(z - u) for v, y in S for u, z in S)",
            where={"S": "sample((0, 1), (1/2, 0), (3/4, 1, 2))"},
            title="On one sample, the double sum is the square of mmce",
            scope="case",
            printed=r"\hat{\mathrm{CE}}_D(f, \mathcal W_H)^2 = \frac{1}{n^2}"
            r" \sum_{i,j} (y_i - v_i)\,k(v_i, v_j)\,(y_j - v_j)",
            about=r"Eq 58 is a definition, in which $\mathcal W_H$ stands for the unit ball $\mathcal H_1$.",
        ),
        Claim(
            "eq-59",
            "smce(S)/3 <= mmce(S)",
            vars=SAMPLE,
            title="The Laplace kernel error is at least a third of smCE",
            scope="case",
            printed=r"\frac13 \mathrm{smCE}(f, D) \le \mathrm{CE}_D(f, \mathcal H_1)",
            argued=FOR_DISTRIBUTIONS,
        ),
        Claim(
            "eq-59-sharper",
            "smce(S) <= sqrt(2)*mmce(S)",
            vars=SAMPLE,
            title="The constant 3 can be √2",
            scope="case",
            about=r"""The squared norm of $h$ for this kernel is half of $h(0)^2 + h(1)^2 + \int_0^1 (h^2 + h'^2)$.
            That half is at most 2 if $h$ is admissible in Eq 1.""",
            argued=FOR_DISTRIBUTIONS,
        ),
    ],
)
