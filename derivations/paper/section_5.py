from verify import Claim, Section, Text

from .definitions import ACROSS_AN_EDGE, FOR_DISTRIBUTIONS, SAMPLE

ONE_READING = "The paper gives no formula. This is one reading of its words, and the repair is the other."

section = Section(
    "section-5",
    "Section 5: smCE and the binned ECE",
    [
        Text(r"""Sections 2.2 and 5 say that smCE bounds the binned ECE from above and from below, and give no formula.
        There are two readings. With fixed bins, as the binned ECE is used in practice, neither bound holds. With the
        best bins and their mean width added, both do. That is the intCE of Eq 44, and Section 5 refers to Appendix B
        for the details, so it is likely what the authors mean."""),
        Claim(
            "binned-ece-lower",
            "binned_ece(S, 10) > 0 or smce(S) <= 0",
            vars=SAMPLE,
            title="With fixed bins, a positive smCE forces a positive binned ECE",
            about="Errors of opposite signs cancel inside a bin.",
            argued=f"{ONE_READING} A lower bound by any power of smCE would imply this claim.",
            hints={"counterexample": {"S": {"y_prob": ["3/10", "7/20", "7/20"], "y_true": [1, 0, 0]}}},
            expect="refuted",
            repair=Claim(
                "binned-ece-lower-repair",
                "smce(S)/2 <= int_ce(S)",
                vars=SAMPLE,
                title="intCE is at least half of smCE",
                argued=FOR_DISTRIBUTIONS,
            ),
        ),
        Claim(
            "binned-ece-upper",
            "binned_ece(S, 10) <= 4*sqrt(2*smce(S))",
            vars=SAMPLE,
            title="With fixed bins, a small smCE forces a small binned ECE",
            argued=f"""{ONE_READING} The bound is the one that holds for intCE, and binned-ece-upper-any-bound rules out
            any other that vanishes with smCE.""",
            expect="refuted",
            repair=Claim(
                "binned-ece-upper-repair",
                "int_ce(S) <= 4*sqrt(2*smce(S))",
                vars=SAMPLE,
                title="intCE is at most 4√(2 smCE)",
                argued=FOR_DISTRIBUTIONS,
            ),
        ),
        Claim(
            "binned-ece-upper-any-bound",
            "binned_ece(S, 10) > 1/2 and smce(S) <= t",
            vars={"t": "(0, 1/10)"},
            where=ACROSS_AN_EDGE,
            title="As two predictions close in on the edge of a bin, smCE vanishes and the binned ECE does not",
        ),
    ],
)
