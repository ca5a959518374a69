"""The terms of a formula that the rules for reals cannot read, and the theory to which each belongs."""

from collections.abc import Iterable, Iterator
from itertools import count

from ...checker.interface.proofs import Region, resolve
from ...checker.outcomes import Undecided, Undefined
from ...language.domains import Range, Vectors
from ...language.errors import InputError
from ...language.functions import SAMPLE_FUNCTIONS
from ...language.heads import BINDERS, ENTRY
from ...language.statement import Statement
from ...language.tree import Call, Node, Symbol, variables

SAMPLES = Symbol("#samples")

Theory = Node  # SAMPLES, or the length of some vectors


def theories(statement: Statement, *trees: Node) -> list[Theory]:
    """Those of the variables in the trees."""
    names = frozenset[str]().union(*map(variables, trees))
    domains = (domain for name, domain in statement.domains.items() if name in names and not isinstance(domain, Range))
    return list(dict.fromkeys(domain.length if isinstance(domain, Vectors) else SAMPLES for domain in domains))


def opaque_terms(statement: Statement, region: Region, trees: Iterable[Node], kept: Theory | None = None) -> list[Call]:
    """The largest terms that do not resolve, such as sums and metrics. It looks inside those of the theory `kept`."""

    def terms(tree: Node) -> Iterator[Call]:
        if not isinstance(tree, Call):
            return
        is_special = tree.head in BINDERS or tree.head in SAMPLE_FUNCTIONS or tree.head == ENTRY
        is_closed_number = tree.free <= statement.domains.keys() and statement.scope.sort(tree) == "number"
        if is_special and is_closed_number and kept not in theories(statement, tree):
            yield from () if _resolves(tree, region) else [tree]
        else:
            yield from (term for argument in tree.args for term in terms(argument))

    return list(dict.fromkeys(term for tree in trees for term in terms(tree)))


def unknown_names(statement: Statement) -> Iterator[str]:
    taken = {*statement.domains, *statement.scope.definitions}
    return (name for serial in count(1) if (name := f"u_{serial}") not in taken)


def hypothesis_names(stem: str, region: Region) -> Iterator[str]:
    return (name for serial in count(1) if (name := f"{stem} {serial}") not in region.hypotheses)


def _resolves(tree: Call, region: Region) -> bool:
    """At once, or once some question about the real variables is answered."""
    try:
        resolve(tree, region)
    except Undecided as obstacle:
        return obstacle.question is not None
    except (Undefined, InputError):
        return False
    return True
