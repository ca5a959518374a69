"""Claims with the factorial of a variable, which has no derivative: from one integer to the next it cancels."""

from collections.abc import Iterator
from fractions import Fraction

from ....checker.interface.proofs import Induction, Proof, larger_first, positive
from ....language.formulas import is_strict
from ....language.printing import to_text
from ....language.tree import Call, Node, Symbol, call, number, walk
from ....numeric.simplify import tidy
from ..drafts import Draft, Stuck, attempt
from .algebraic import gap_of, increasing

FIRST_FEW = 8


def by_induction(draft: Draft, claim: Call) -> Iterator[Proof]:
    for name in sorted(_under_factorials(claim) & draft.region.integers):
        first = draft.region.enclose(Symbol(name)).low
        if isinstance(first, Fraction):
            with attempt():
                yield _climbed(draft, claim, name, first)
            sides = larger_first(claim)
            with attempt():
                signed = draft.having(positive(sides[0], strict=True)).having(positive(sides[1], strict=True))
                image = Call(">" if is_strict(claim) else ">=", tuple(call("log", side) for side in sides))
                signed = signed.including(image, _climbed(signed.aiming_at(image), image, name, first))
                yield increasing(signed, claim, sides, "log")
            if first < FIRST_FEW and draft.depth < 2:  # the gap may begin to grow only later
                yield from draft.guessing(draft.by_cases, Call("<=", (Symbol(name), number(first))), scale=2)


def _under_factorials(tree: Node) -> set[str]:
    return {name for part in walk(tree) if isinstance(part, Call) and part.head == "factorial" for name in part.free}


def _climbed(draft: Draft, claim: Call, name: str, first: Fraction) -> Proof:
    fact = positive(draft.as_read(gap_of(claim)), is_strict(claim))
    premises = Induction(fact.args[0], is_strict(claim), name, number(first)).premises(draft.region)
    rise = Draft(draft.prover, premises["rise"], draft.depth)
    simple = tidy(gap_of(rise.relation(rise.goal.claim)), rise.region)
    if _under_factorials(simple):
        raise Stuck
    proofs = {
        "start": draft.prover.close(premises["start"], draft.depth),
        "rise": rise.having(positive(simple, strict=False)).finished(),
    }
    return draft.adding("induction", fact, variable=name, at=to_text(number(first)), **proofs).finished()
