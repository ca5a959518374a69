"""The theorems that are taken without proof. Cite one like any claim: `textbook.mcdiarmid.at(c="1/n")`."""

from verify import Claim
from verify.checker.interface.abstract import THEOREMS

mcdiarmid, symmetrisation, contraction, lipschitz_cover, orthogonal_signs = (
    Claim(
        id,
        theorem.stated["claim"],
        theorem.stated["vars"],
        theorem.stated.get("assume", ()),
        theorem.stated.get("where"),
        title=theorem.title,
        about=f"Taken without proof from {theorem.reference}.",
    )
    for id, theorem in THEOREMS.items()
)

__all__ = ["contraction", "lipschitz_cover", "mcdiarmid", "orthogonal_signs", "symmetrisation"]
