"""For one statement whose names are told apart by their use: when that is needed, and the domains that it gives."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from ...language.errors import InputError
from ...language.tree import Node, variables
from .randomness import Law, almost_surely, averages, only_averaged, outside_averages
from .sorts import NUMBER, VECTOR, Sorts
from .usage import Usage

_ABSTRACT_DOMAIN = re.compile(r"\s*(?:space|set|(?:sequence|function|subset|distribution)\s*\(|vector\s*\(.*,)")
_ABSTRACT_NOTATION = re.compile(
    r"\\(?:nabla|Pr)(?![a-zA-Z])|[\u2207\U0001d53c\u2119]|\\math(?:bb"
    r"|bf|bbm|ds|sf)\s*\{?\s*[EP]\b|\\(?:operatorname\*?|mathrm|text)\s*\{(?:E|Pr|Prob|[Vv]ar|Cov)\}"
)
_NAME = r"(?<![\\a-zA-Z])(\\[a-zA-Z]+|[a-zA-Z])"
# Of a name that is not declared: a raised index, a transpose times itself, or the index of a sum.
_TELLING_USES = (
    re.compile(_NAME + r"\s*\^\s*\{\([\w+-]+\)\}"),
    re.compile(_NAME + r"\^\{?([a-z])\s*\+\s*1\}.*\(\1\^\{?\2\}?\)"),
    re.compile(_NAME + r"\s*\^\s*\{?(?:T|\\top)\}?\s*\1(?![a-zA-Z])"),
)
_SUMMED = re.compile(r"\\(?:sum|prod)\s*_\s*\{\s*([a-z])\s*=")


def is_told_by_use(texts: Iterable[str], domains: Mapping[str, str], declared: Collection[str]) -> bool:
    joined = " ".join(texts)
    entries = (re.compile(rf"{_NAME}_\{{?{index}\b") for index in set(_SUMMED.findall(joined)))
    used = {use[1].lstrip("\\") for pattern in (*_TELLING_USES, *entries) for use in pattern.finditer(joined)}
    is_abstract = any(map(_ABSTRACT_DOMAIN.match, domains.values()))
    return is_abstract or bool(_ABSTRACT_NOTATION.search(joined) or used - {*declared, "log", "sum", "prod"})


def note_domain(usage: Usage, name: str, domain: str) -> None:
    kind = re.match(r"\w*", domain)
    if "function" in domain:
        usage.functions.add(name)
    elif VECTOR in domain:
        usage.vectors.add(name)
    elif kind and kind[0] in ("", "integers"):
        usage.numbers.add(name)
    if kind and kind[0] in ("sequence", "vector"):
        usage.indexed.add(name)


def inferred(
    trees: Sequence[Node], domains: dict[str, str], defined: Collection[str], assumed: Collection[Node]
) -> list[Node]:
    """The trees in the plain language. It adds to `domains` those of the undeclared names that are no mere reals.

    What is `assumed` of a random variable holds almost surely.
    """
    kinds = {name: VECTOR if re.search(r"space\)*$", text) else NUMBER for name, text in domains.items()}
    kinds = {name: kind for name, kind in kinds.items() if not re.match("set|subset|distr|sample", domains[name])}
    sorts = Sorts(trees, kinds, defined=defined)
    for name in sorted(frozenset().union(*map(variables, trees)) - domains.keys() - {*defined, "pi", "E", "oo"}):
        if (text := sorts.text(name)) != NUMBER or name in sorts.integers:
            domains[name] = f"integers [{int(name in sorts.counts)}, oo)" if text == NUMBER else text
    claimed = only_averaged(tree for tree in trees if tree not in assumed)
    inside = only_averaged(trees) | {name for name in claimed if name[0] in "UVWXYZ"}
    inside = {name for name in inside - sorts.integers - {*defined} if "function" not in domains.get(name, "")}
    random = {name for name in inside if name[0].isupper()} or inside
    trees = [almost_surely(tree) if tree in assumed and outside_averages(tree) & random else tree for tree in trees]
    if any(random.isdisjoint(average.free) for tree in trees for average in averages(tree)):
        raise InputError(r"it is not clear what is random: write \mathbb{E}_{x \sim D}, and declare D")
    law = Law({name: domains.pop(name, NUMBER) for name in random})
    domains |= law.domains | domains
    return [law.bound(sorts.resolved(tree)) for tree in trees]
