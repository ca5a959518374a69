"""Text pasted from a PDF, spelled as LaTeX."""

# ruff: noqa: RUF001

import re
import unicodedata
from collections.abc import Collection

_OPERATORS = {
    **dict.fromkeys("−–‐‑﹣", "-"),
    **dict.fromkeys("≤⩽≦", "<="),
    **dict.fromkeys("≥⩾≧", ">="),
    **dict.fromkeys("·⋅×∗∙", "*"),
    **dict.fromkeys("∕⁄÷", "/"),
    **dict.fromkeys("\u200b\u200c\u200d\u2060\u2061\u2062\ufeff\xad", ""),
    "≠": "!=",
}
_SYMBOLS = {
    **dict.fromkeys("′’", "'"),
    **dict.fromkeys("‖∥", r"\|"),
    **dict.fromkeys("⇒⟹", r"\implies"),
    **{"∣": "|", "⊤": r"\top", "∞": r"\infty", "∈": r"\in", "∀": r"\forall", "∧": r"\wedge", "∨": r"\vee", "→": r"\to"},
    **{"ℯ": r"\mathrm{e}", "≠": r"\ne", "\u2003": r"\quad"},
    **{"∑": r"\sum", "√": r"\surd", "⟨": r"\langle", "⟩": r"\rangle", "…": r"\dots", "∂": r"\partial", "ℓ": r"\ell"},
    **{"∏": r"\prod", "∫": r"\int", "∇": r"\nabla", "∃": r"\exists", "⇔": r"\iff", "⟺": r"\iff"},
    **{"⌊": r"\lfloor", "⌋": r"\rfloor", "⌈": r"\lceil", "⌉": r"\rceil"},
}
_ALPHABETS = {"DOUBLE-STRUCK": "mathbb", "SCRIPT": "mathcal", "FRAKTUR": "mathfrak", "BLACK-LETTER": "mathfrak"}
_FONTS = {"BOLD": "boldsymbol", "SANS-SERIF": "mathsf", "MONOSPACE": "mathtt"}
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar"}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def with_plain_operators(text: str) -> str:
    """For text that is otherwise in the plain language."""
    text = text.translate(str.maketrans(_OPERATORS))
    return re.sub("[⁰¹²³⁴-⁹]+", lambda digits: "**" + unicodedata.normalize("NFKC", digits[0]), text)


def is_typeset(name: str, declared: Collection[str]) -> bool:
    """Whether a Python name holds π, a raised letter, a math font, or a subscript on a declared name."""
    marks = {unicodedata.decomposition(character).partition(" ")[0] for character in name.replace("ℓ", "l")}
    is_entry = "<sub>" in marks and name[0] in declared
    return name not in declared and (
        ("π" in name and "_" not in name) or is_entry or bool(marks & {"<super>", "<font>"})
    )


def as_latex(text: str) -> str:
    pieces: list[str] = []
    script = None
    for character in unicodedata.normalize("NFD", text.replace("\u0338=", "≠")).replace("=\u0338", "≠"):
        place = _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0])
        if place != script:
            pieces.append(("}" if script else "") + (place + "{" if place else ""))
        script = place
        if character in _ACCENTS and pieces:
            pieces[-1] = rf"\{_ACCENTS[character]}{{{pieces[-1]}}}"
        else:
            pieces.append(_spelled(character))
    return "".join(pieces) + ("}" if script else "")


def _spelled(character: str) -> str:
    if character.isascii():
        return character
    plain, name = unicodedata.normalize("NFKC", character), unicodedata.name(character, "")
    if name.startswith("VULGAR FRACTION"):
        return r"\frac{{{}}}{{{}}}".format(*plain.split("⁄"))
    if symbol := _SYMBOLS.get(character) or _SYMBOLS.get(plain):
        return symbol + "\0"  # ends a command's name, and is no space
    fonts = _FONTS if "ITALIC" in name else _ALPHABETS | _FONTS
    font = next((font for word, font in fonts.items() if re.search(rf"\b{word}\b", name)), None)
    return rf"\{font}{{{plain}}}" if font and plain.isalnum() else _OPERATORS.get(plain, plain)
