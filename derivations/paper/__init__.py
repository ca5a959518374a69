from verify import Source

from . import (
    appendix_a,
    appendix_c,
    appendix_d,
    appendix_e,
    appendix_f,
    appendix_h_1,
    appendix_h_2,
    section_2,
    section_4,
    section_4_1,
    section_4_2,
    section_4_3,
    table_1,
)

source = Source(
    "Uniform convergence of the smooth calibration error and its relationship with functional gradient",
    id="paper",
    about="""The verdicts judge this text as printed. It appears to be the first version of arXiv:2505.19396;
    later versions exist and were not read, and may have mended what is found here. A false step breaks a printed
    proof, and does not by itself make the theorem false.""",
    numbered=["theorem-1..8", "corollary-1..7", "lemma-1..5", "table-1", "figure-1..6", "eq-1..248"],
    claims=[
        section_2.section,
        section_4.section,
        section_4_1.section,
        section_4_2.section,
        section_4_3.section,
        appendix_a.section,
        table_1.section,
        appendix_c.section,
        appendix_d.theorem_3,
        appendix_d.the_rest,
        appendix_e.section,
        appendix_f.section,
        appendix_h_1.section,
        appendix_h_2.section,
    ],
)
