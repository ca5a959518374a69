"""How people spell numbers and missing values. Every cell is text, or null if it is empty."""

import re
import unicodedata
from collections.abc import Iterable

import polars as pl

MISSING = (
    *("na", "n/a", "n.a.", "nan", "-nan", "<na>", "null", "none", "nil", "missing", "\\n", "?", ".", "-", "--"),
    *("\N{EN DASH}", "\N{EM DASH}", "#n/a", "#nv", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"),
)
_MINUS = "^[\N{MINUS SIGN}\N{EN DASH}]|\N{MINUS SIGN}"
_NUMBER = re.compile(r"[-+\u2212\u2013]?(\d[\d.,' ]*|[.,]\d+)(e[-+\u2212]?\d+)? ?%?|[-+]?inf(inity)?")
_ENTRY = r"[-+]?(?:[\d.]+(?:e[-+]?\d+)?|inf(?:inity)?|nan|null)"
LIST = rf"(?i)^[\[(]\s*{_ENTRY}(?:[,\s]+{_ENTRY})*\s*[\])]$"  # as Python or NumPy prints one
_EITHER_WAY = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"  # 1,234 is 1234 to some, and 1.234 to others


def folded(text: str) -> str:
    """Without the differences of case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def is_number(cell: str | None) -> bool:
    return bool(cell and _NUMBER.fullmatch(folded(cell)))


def is_list(cell: str) -> bool:
    return bool(re.match(LIST, cell))


def is_word(cell: str | None) -> bool:
    return bool(cell) and not is_number(cell) and folded(cell or "") not in MISSING


def is_missing(cells: pl.Series) -> pl.Series:
    return cells.str.to_lowercase().is_in(MISSING).fill_null(True)


def decimal_marks(cells: Iterable[str | None]) -> set[str]:
    """The marks that these cells use for decimals beyond doubt."""
    decimals = (re.fullmatch(r"[-+]?\d*([.,])\d+ ?%?", cell or "") for cell in cells)
    return {decimal[1] for decimal in decimals if decimal and not re.match(_EITHER_WAY, decimal[0])}


def numbers(cells: pl.Series, grouping: str | None = None) -> pl.Series:
    """Null where a cell is no number. `grouping` is the mark between thousands, if the column can have one."""
    plain = cells.cast(pl.Float64, strict=False).fill_nan(None)
    if plain.null_count() == cells.null_count() and grouping != ".":
        return plain
    text = cells.str.normalize("NFKC").str.replace_all(_MINUS, "-").str.strip_prefix("'")
    if grouping:
        is_grouped = text.str.contains(rf"^[-+]?[1-9]\d{{0,2}}([{grouping} ']\d{{3}})+([^\d{grouping}]\d+)?$")
        text = text.str.replace_all(f"[{grouping} ']", "").zip_with(is_grouped.fill_null(False), text)
    # As an exponent, 33.3% is the very float that 0.333 is.
    text = text.str.replace(",", ".", literal=True).str.replace(" ?%$", "e-2")
    return text.cast(pl.Float64, strict=False).fill_nan(None)


def reads_either_way(cells: pl.Series) -> pl.Series:
    return cells.str.contains(_EITHER_WAY).fill_null(False)
