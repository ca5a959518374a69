"""The binomial theorem, for the sums at hand whose terms have its form."""

from collections.abc import Iterator

from ...language.abstract.domains import indices
from ...language.formulas import times
from ...language.heads import POWERS, SUM_OF
from ...language.tree import ONE, Call, Node, call, difference, variables
from .algebra import closed_terms, head_of, range_length
from .facts import Fact
from .matching import Pool
from .place import Effort, Place, found


def binomial_facts(place: Place, pool: Pool, claim: Node) -> Iterator[Fact]:
    """Only where the claim has a power that might be the sum, or is not just a comparison of such sums."""
    algebra = place.algebra
    exponents = {term.args[1] for term in closed_terms([claim]) if term.head in POWERS}
    is_of_sums = sum(term.head == SUM_OF for term in closed_terms([claim])) > 1
    for total in (each for each in pool.headed(SUM_OF) if range_length(each)):
        k, term = algebra.opened(total)
        factors = [power for monomial in algebra.polynomial(term) for power in monomial]
        counts = [base for base, power in factors if head_of(base) == "binomial" and power == 1]
        if len(counts) != 1 or not isinstance(counts[0], Call) or counts[0].args[1] != k:
            continue
        n, rest = counts[0].args[0], algebra.term(difference(counts[0].args[0], k))
        if n not in exponents and (is_of_sums or range_length(total) != algebra.term(call("+", n, ONE))):
            continue
        bases: dict[Node, list[Node]] = {k: [ONE], rest: [ONE]}
        for base, power in (factor for factor in factors if factor[0] != counts[0]):
            if not (isinstance(base, Call) and base.head in POWERS and base.args[1] in bases):
                break
            bases[base.args[1]] += [base.args[0]] * power
        else:
            u, v = (algebra.term(times(*each)) for each in bases.values())
            if k.name not in variables(call("+", u, v, n)) and (fact := place.law("binomial theorem", u=u, v=v, n=n)):
                own = times(counts[0], Call("**", (u, k)), Call("**", (v, rest)))
                excess = algebra.function(indices(algebra.term(call("+", n, ONE))), difference(term, own), k)
                yield from found(fact, place.law("sum of zeros", Effort.FULL, e=excess))
