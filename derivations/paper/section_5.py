from verify import Claim, Section, Text

from .definitions import ACROSS_AN_EDGE, FOR_DISTRIBUTIONS, SAMPLE

section = Section(
    "section-5",
    "Section 5: smCE and the binned ECE",
    [
        Text(
            """Sections 2.2 and 5 say that smCE bounds the binned ECE from above and from below, and refer to
            Appendix B for the details. So the binned ECE is read as the intCE of Eq 44, with the best bins and
            their mean width added. The last claim shows why the bins cannot be fixed; the paper does not say that
            they can.""",
        ),
        Claim(
            "section-5-lower",
            "smce(S)/2 <= int_ce(S)",
            vars=SAMPLE,
            title="intCE is at least half of smCE",
            scope="case",
            argued=FOR_DISTRIBUTIONS,
        ),
        Claim(
            "section-5-upper",
            "int_ce(S) <= 4*sqrt(2*smce(S))",
            vars=SAMPLE,
            title="intCE is at most 4√(2 smCE)",
            scope="case",
            argued=FOR_DISTRIBUTIONS,
        ),
        Claim(
            "section-5-fixed-bins",
            "binned_ece(S, 10) > 1/2 and smce(S) <= t",
            vars={"t": "(0, 1/10)"},
            where=ACROSS_AN_EDGE,
            title="As two predictions close in on the edge of a bin, smCE vanishes and the binned ECE does not",
        ),
    ],
)
