"""The wording of the errors in a statement's text. It is loaded only once the text has been refused."""

import re
from collections.abc import Iterable

from .errors import InputError, suggestion

ALIASES = {"ln": "log", "arctan": "atan", "arctanh": "atanh", "expit": "sigmoid", "sgn": "sign"}
# These are no misspellings, though a built-in name is near each.
_OTHER_FUNCTIONS = re.compile(r"(a|arc)tan2|(cot|sec|csc)h?|sinc|erfc?(i|inv|x)|log(10|1p)|exp(2|m1)|cbrt")
_LACKING = {
    "matrices": ("trace", "det", "transpose", "matmul"),
    "norm but the Euclidean norm": ("norm1", "norm_1", "norm_inf", "dual_norm"),
    "conditional means": ("conditional_mean", "cond_mean"),
    "big-O": ("O", "o", "Theta", "Omega"),
}
_LIKENESS = 0.6  # below this, a suggested function is more often another one than the one that was meant
_INSTEAD = {"=": "write == for equality", "|": "write abs(x)", "!": "write factorial(n)"}


def unknown_function(name: str, known: Iterable[str]) -> InputError:
    opening = f"unknown function '{name}'"
    for subject in (subject for subject, names in _LACKING.items() if name in names):
        return InputError(f"{opening}: the language has no {subject}; define any other with where")
    if len(name) == 1:
        return InputError(f"{opening}: define it with where, or write {name}*(...) for a product")
    if _OTHER_FUNCTIONS.fullmatch(name.lower()) and name not in ALIASES:
        return InputError(f"{opening}: the language lacks it, but where may be able to define it")
    return InputError(opening + suggestion(ALIASES.get(name, name), known, _LIKENESS))


def unexpected_token(wanted: str, kind: str, text: str) -> str:
    found = "the end" if kind == "end" else repr(text[:20])
    advice = _INSTEAD.get(text)
    if (text, wanted) == ("|", "')'"):
        advice = f"{advice}; the language has no conditional means"
    elif text == "for":
        advice = "a generator is the only argument, as in sum(e for i in range(n))"
    elif wanted == "an operator" and (kind != "mark" or text == "("):
        advice = "write * for a product"
    return f"expected {wanted}, found {found}" + (f" ({advice})" if advice else "")


def syntax_error(problem: str, text: str, column: int) -> InputError:
    first = max(0, column - 50)
    excerpt = "".join(c if c.isprintable() else " " for c in text[first : column + 30])
    caret = " " * (column - first) + "^"
    return InputError(f"syntax error at column {column + 1}: {problem}\n  {excerpt}\n  {caret}")
