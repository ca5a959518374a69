"""What the texts of one statement say of its names. A first reading gathers it, and the second relies on it."""

import unicodedata
from collections import defaultdict

from ..language._domains import Domain, Range, Vectors
from ..language._expansion import ALIASES, BUILT_IN
from ..language._tree import ZERO, Node

_LOWER = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi "
    "chi psi omega"
)
_LETTERS = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _LOWER.split(), strict=True))
_LETTERS |= {letter.upper(): name.capitalize() for letter, name in _LETTERS.items()}
VARIANTS = {f"var{name}": name for name in ("epsilon", "theta", "phi", "rho", "kappa")}
GREEK = frozenset({*_LETTERS.values(), *VARIANTS, "eps", "ell"})

_FUNCTIONS = {name: name for name in (*BUILT_IN, "log10")} | ALIASES | {"artanh": "atanh", "lse": "logsumexp"}


def built_in(word: str) -> str | None:
    """The function that a word names, in any case, as in smCE."""
    return _FUNCTIONS.get(word.lower())


def _key(name: str) -> str:
    """The same for every spelling of a name."""
    parts = (_LETTERS.get(part, part) for part in unicodedata.normalize("NFKC", name).split("_"))
    return "_".join("epsilon" if part == "eps" else VARIANTS.get(part, part) for part in parts)


class Names:
    def __init__(self) -> None:
        self.is_settled = False
        self.domains: dict[str, Domain] = {}
        self.functions: set[str] = set()
        self.given: set[str] = set()  # declared, or defined as a constant
        self.values: set[str] = set()  # seen where only a number can stand
        self.words: defaultdict[str, set[str]] = defaultdict(set)  # for each letter, the runs of letters that hold it
        self.indices: set[str] = set()  # the free variables that are a vector's subscript
        self.summed: set[str] = set()
        self.counts_from_zero = False
        self._spellings = {"pi": "pi"}

    def spelling(self, name: str) -> str:
        """The first one seen, so that a Greek letter and its name are one variable."""
        return self._spellings.setdefault(_key(name), VARIANTS.get(name, name))

    def knows(self, name: str) -> bool:
        return _key(name) in self._spellings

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
