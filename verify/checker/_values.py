"""The value of a function of samples, on particular samples."""

from collections.abc import Callable

from ..language._errors import InputError
from ..language._samples import Sample
from ..language._tree import Call, Node, number
from ._outcomes import Undecided
from ._region import Region


def sample_value(use: Call, plain: Callable[[Node], Node], region: Region) -> Node:
    """A plain tree with the value of `use`, whose arguments `plain` resolves."""
    try:
        sample = Sample.from_tree(plain(use.args[0]))
    except InputError as error:
        raise Undecided(f"{use.head} has no certified value: {error}") from None
    if use.head == "size":
        return number(sample.size)
    if (use.head, sample) not in region.metrics.known:
        raise Undecided(f"{use.head} has no certified value on this sample")
    return region.metrics.known[use.head, sample]
