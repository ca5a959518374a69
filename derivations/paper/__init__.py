from verify import Source

from . import appendix_a, appendix_c, section_2, section_4, table_1

source = Source(
    "Uniform convergence of the smooth calibration error and its relationship with functional gradient",
    id="paper",
    about="""The verdicts judge this text as printed. It appears to be the first version of arXiv:2505.19396;
    later versions exist and were not read. Only the statements below are checked. Nothing is said here of the
    paper's theorems, corollaries, lemmas or experiments.""",
    claims=[section_2.section, section_4.section, appendix_a.section, table_1.section, appendix_c.section],
)
