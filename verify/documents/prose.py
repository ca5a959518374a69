"""Users' words: plain text in paragraphs, with math between $ signs."""

import re

# Pandoc's rule, under which "$5 and $6" holds no math.
MATH = re.compile(r"(?<![\\$])\$([^\s$`](?:[^$`]*[^\s$`\\])?)\$(?![\d$])")
_ABBREVIATION = re.compile(r"\b(Eqs?|Thm|Fig|Sec|cf|vs|al|e\.g|i\.e|[A-Z])$")


def one_line(words: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in words).split())


def paragraphs(words: str) -> list[str]:
    return [line for paragraph in re.split(r"\n\s*\n", words) if (line := one_line(paragraph))]


def pieces(paragraph: str) -> list[tuple[bool, str]]:
    """Its runs of text and its formulas, each with whether it is a formula."""
    return [(bool(index % 2), piece) for index, piece in enumerate(MATH.split(paragraph)) if piece]


def first_paragraph(words: str) -> str:
    return next(iter(paragraphs(words)), "")


def first_sentence(words: str) -> str:
    paragraph = first_paragraph(words)
    masked = MATH.sub(lambda found: "x" * len(found[0]), paragraph)
    ends = (end for end in re.finditer(r"[.!?](?= [^a-z])", masked) if not _ABBREVIATION.search(masked, 0, end.start()))
    return next((paragraph[: end.end()] for end in ends), paragraph)
