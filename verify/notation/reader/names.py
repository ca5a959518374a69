"""What the texts of one statement say of its names. A first reading gathers it, and the second relies on it."""

# ruff: noqa: RUF001

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from ...language.advice import ALIASES
from ...language.domains import Domain, Range, Vectors
from ...language.errors import InputError
from ...language.expansion import BUILT_IN
from ...language.functions import SAMPLE_FUNCTIONS
from ...language.tree import ZERO, Node

_LOWER = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi "
    "chi psi omega"
)
_LETTERS = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _LOWER.split(), strict=True))
_LETTERS |= {letter.upper(): name.capitalize() for letter, name in _LETTERS.items()}
VARIANTS = {f"var{name}": name for name in ("epsilon", "theta", "phi", "rho", "kappa")}
GREEK = frozenset({*_LETTERS.values(), *VARIANTS, "eps", "ell"})

_FUNCTIONS = {name: name for name in (*BUILT_IN, "log10")} | ALIASES | {"artanh": "atanh", "lse": "logsumexp"}
_FUNCTIONS |= {name: name for name in ("erf", "erfc", "floor", "ceil", "asin", "acos", "asinh", "acosh", "loggamma")}
_FUNCTIONS |= {f"{prefix}{name}": f"a{name}" for prefix in ("arc", "ar") for name in ("sin", "cos", "sinh", "cosh")}
# With a capital, the others may well mean something else: Exp an expectation, or Ln a product.
_IN_ANY_CASE = {*SAMPLE_FUNCTIONS, "softmax", "softplus", "sigmoid", "logit", "logsumexp", "lse"} - {"size", "rate"}
_DECORATIONS = ("hat", "bar", "tilde", "cal", "frak", "prime", "star")
# Spellings that a paper may use for different things, but that are one name here.
_TWINS = [
    *((rf"\\{variant}(?![a-zA-Z])", rf"\\{name}(?![a-zA-Z])") for variant, name in VARIANTS.items()),
    (r"\\eps(?![a-zA-Z])", r"\\epsilon(?![a-zA-Z])"),
    (r"(?<![\w\\])eps\b", r"(?<![\w\\])epsilon\b"),
    (r"\\varepsilon(?![a-zA-Z])", "[ϵ𝜖]"),
    *(("[ε𝜀]", "[ϵ𝜖]"), ("[θ𝜃]", "[ϑ𝜗]"), ("[φ𝜑]", "[ϕ𝜙]"), ("[ρ𝜌]", "[ϱ𝜚]"), ("[κ𝜅]", "[ϰ𝜘]")),
    ("[ϖ𝜛]", r"[π𝜋]|\\pi(?![a-zA-Z])"),
]


def built_in(word: str) -> str | None:
    """The function that a word names. A metric's may be in any case, as in smCE."""
    return _FUNCTIONS.get(word.lower() if word.lower() in _IN_ANY_CASE else word)


def refuse_twins(texts: Iterable[str]) -> None:
    joined = " ".join(texts)
    for patterns in _TWINS:
        first, second = (re.search(pattern, joined) for pattern in patterns)
        if first and second:
            raise InputError(
                f"the statement has both {first[0]} and {second[0]}, which are read as one name; rename one"
            )


def _key(name: str) -> str:
    """The same for every spelling of a name, and whether its accent covers its subscript or not."""
    parts = (_LETTERS.get(part, part) for part in unicodedata.normalize("NFKC", name).split("_"))
    spelled = ("epsilon" if part == "eps" else VARIANTS.get(part, part) for part in parts)
    return "_".join(sorted(spelled, key=_DECORATIONS.__contains__))


class Names:
    def __init__(self, is_by_use: bool = False) -> None:
        self.is_settled, self._is_by_use = False, is_by_use
        self.domains: dict[str, Domain] = {}
        self.functions: set[str] = set()
        self.given: set[str] = set()  # declared, or defined as a constant
        self.values: set[str] = set()  # seen where only a number can stand
        self.words: defaultdict[str, set[str]] = defaultdict(set)  # for each letter, the runs of letters that hold it
        self.indices: set[str] = set()  # the free variables that are a vector's subscript
        self.summed: set[str] = set()
        self.sequences: set[str] = set()  # their indices count as they are written
        self.arguments: defaultdict[str, set[tuple[str, ...]]] = defaultdict(set)  # alone in brackets after a name
        self.fonts: defaultdict[str, set[str]] = defaultdict(set)  # in which each name is written
        self.counts_from_zero = False
        self._spellings = {"pi": "pi"}

    def spelling(self, name: str) -> str:
        """The first one seen, so that a Greek letter and its name are one variable."""
        return self._spellings.setdefault(_key(name), VARIANTS.get(name, name))

    def knows(self, name: str) -> bool:
        """Where use tells what a name is, x_1 may turn out to be an entry, so only a given name is known."""
        spelled = self._spellings.get(_key(name))
        return spelled is not None and (not self._is_by_use or spelled in (*self.given, *self.functions, "pi"))

    def as_variable(self, name: str) -> str:
        """The spelling of a name that the user gives a meaning to. The plain language keeps pi for the constant."""
        if name == "pi":
            name = self._spellings["pi"] = "π"
        self.given.add(name)
        return name

    def check_fonts(self, declared_bold: set[str]) -> None:
        for name, fonts in self.fonts.items():
            if "bold" in fonts and name not in declared_bold and name not in self.lengths:
                raise InputError(
                    f"{name} is bold, so it could be a vector or a matrix: declare it as vector(K),"
                    " or write a number in the usual font"
                )
            if len(fonts) > 1:
                raise InputError(f"{name} is both {' and '.join(sorted(fonts))}, which could be two things; rename one")

    def declare(self, name: str, domain: Domain) -> None:
        self.given.add(name)
        self.domains[name] = domain

    @property
    def lengths(self) -> dict[str, Node]:
        return {name: domain.length for name, domain in self.domains.items() if isinstance(domain, Vectors)}

    @property
    def first_index(self) -> int:
        """Subscripts count from 1, unless one of them starts at 0."""
        ranges = (self.domains.get(name) for name in self.indices)
        from_zero = any(isinstance(d, Range) and d.low == ZERO and not d.low_open for d in ranges)
        return 0 if from_zero or self.counts_from_zero else 1
