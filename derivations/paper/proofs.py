"""The claims on which the whole theorems rest. The paper has none of them, so they get pages of their own."""

from collections.abc import Sequence

from verify import Claim, Section, Text

from . import (
    chaining,
    deviation,
    dyadic_covers,
    entropy_integral,
    gaps,
    generalisation,
    held_out,
    kernel_population,
    lipschitz_covers,
    network_complexity,
    network_descent,
    network_population,
    network_training,
    sampling,
    swaps,
    tree_population,
)

# Each page's id, title, opening words and claims.
_PAGES: list[tuple[str, str, str, list[Claim]]] = [
    (
        "gaps",
        "the post-processing gaps",
        "Eqs 3 and 6 for every distribution. A test function, scaled by what it earns, lowers the loss by its square.",
        gaps.CLAIMS,
    ),
    (
        "deviation",
        "the deviation of the smCE",
        """The repairs of Lemmas 1 and 4, and of Eqs 66 and 154. One point moves the smCE by at most $2/n$, so the
        deviation concentrates. Its mean is at most twice the Rademacher complexity of the payoffs $h(v)(y - v)$.""",
        [*deviation.CLAIMS, *held_out.CLAIMS],
    ),
    ("swaps", "the swap process", "The repair of Lemma 2. By contraction, the process has the mean 0.", swaps.CLAIMS),
    (
        "dyadic-covers",
        "chaining over the Lipschitz functions",
        "The repair of Corollary 1, and Eq 12. Each link of a chain of covers costs one contraction.",
        [*lipschitz_covers.CLAIMS, *dyadic_covers.CLAIMS],
    ),
    (
        "chaining",
        "Dudley's integral",
        "The repair of Theorem 1, and Eq 11. The chain runs over the class and the Lipschitz functions together.",
        [*entropy_integral.CLAIMS, *chaining.CLAIMS],
    ),
    (
        "generalisation",
        "from the training set to the distribution",
        r"""All three case studies use these, in place of Theorem 2. The mean of $\lvert y - \sigma(g) \rvert$ bounds
        the smCE, its dual and half the error rate, and it obeys the usual Rademacher bound.""",
        [*generalisation.CLAIMS, *sampling.CLAIMS],
    ),
    (
        "trees",
        "boosted trees on the distribution",
        "The repairs of Corollaries 2 and 3. The last iterate lies in a class that does not depend on the sample.",
        tree_population.CLAIMS,
    ),
    (
        "kernels",
        "kernel boosting on the distribution",
        """The repairs of Eq 24 and Corollary 4. The iterates stay in a ball that does not depend on the sample. The
        feature space has any finite dimension.""",
        kernel_population.CLAIMS,
    ),
    (
        "network-complexity",
        "the complexity of the network",
        "The repair of Theorem 7. A penalty on the distance from the start lets each unit be contracted by itself.",
        network_complexity.CLAIMS,
    ),
    (
        "network-training",
        "training the network",
        "The repair of Theorem 6. The weights stay near the start, so the margin that they have there survives.",
        [*network_descent.CLAIMS, *network_training.CLAIMS],
    ),
    (
        "network-population",
        "the network on the distribution",
        "The repair of Theorem 8. It joins an event of the start with an event of the sample.",
        network_population.CLAIMS,
    ),
]


def sections(printed: Sequence[Section]) -> list[Section]:
    """Without the claims that stand in the paper's own sections, by themselves or as repairs."""
    claims = [item for section in printed for item in section.claims if isinstance(item, Claim)]
    placed = {item.id for claim in claims for item in (claim, claim.repair) if isinstance(item, Claim)}
    return [
        Section(f"proofs-{id}", f"Proofs: {title}", [Text(words), *(step for step in steps if step.id not in placed)])
        for id, title, words, steps in _PAGES
    ]
