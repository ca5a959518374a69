"""A proof by cases as one flat list, without the cases that cannot arise or that follow by symmetry."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, permutations

from ..checker.interface.proofs import Goal, Inference, Region, Theorem, decide, resolve
from ..documents.blocks import Line, Part, joined
from ..language.binding import substitute
from ..language.parser import parse
from ..language.tree import Call, Node, Number, Symbol, call, difference, negation, relations, variables
from ..numeric.simplify import bounds_on, length
from .calculus import both_sides
from .conclusions import has_branches, is_reordered, with_branches_taken
from .narration import DIFFERENCE, Narrating, Told, deeper, gap_of, last_region, listed, pinned
from .phrasing import UNCLEAR
from .tidying import MIRRORED, tidied


def by_cases(narrator: Narrating, inference: Inference, depth: int) -> Iterator[Told]:
    branches, claim = _branches(narrator, inference), inference.goal.claim
    if not branches:
        yield Line(("The conditions contradict each other here, so there is nothing to show.",), depth)
    elif len(branches) == 1:
        yield from narrator.proof(branches[0][1], depth, claim)
    elif symmetry := _symmetry(inference):
        condition, proof = branches[0]
        yield Line(("Each side is unchanged by ", *symmetry, ", so we may assume ", condition, "."), depth)
        yield from _read_and_proved(narrator, proof, claim, depth, "Then the claim reads ")
    else:
        alike: dict[tuple[Told, ...], list[list[Call]]] = {}  # cases that read the same are told together
        for conditions, proof in _leaves(narrator, inference):
            lines = tuple(_read_and_proved(narrator, proof, claim, 0, "It reads "))
            alike.setdefault(lines, []).append(_essential(conditions, inference.goal.region))
        for lines, cases in alike.items():
            yield from _case(cases, lines, depth, is_every=len(alike) == 1)


def _read_and_proved(narrator: Narrating, proof: Theorem, claim: Node, depth: int, lead: str) -> list[Told]:
    """First with the branches that apply in this case, if they all are settled."""
    lines, parts = list(narrator.proof(proof, depth, claim)), relations(claim)
    main = [line for line in lines if not line.is_aside]
    if len(parts) != 1 or not has_branches(claim) or not proof.remainder or proof.remainder.region.is_empty:
        return lines
    with suppress(*UNCLEAR):
        region = narrator.main_steps(proof)[0].goal.region if narrator.main_steps(proof) else last_region(proof)
        reads = narrator.phrasing.written(tidied(with_branches_taken(parts[0], region)))
        match main:
            case [Line(("Both sides equal ", *_))]:
                pass
            case [Line((opening, *rest))] if opening == DIFFERENCE and not has_branches(reads):
                if not variables(reads) or (
                    isinstance(rest[0], Call) and is_reordered(gap_of(rest[0]), tidied(gap_of(reads)))
                ):
                    return [Line((lead, reads, ", which holds."), depth), *(line for line in lines if line.is_aside)]
                return [
                    Line((lead, reads, ", where the difference is ", *rest), depth),
                    *(line for line in lines if line.is_aside),
                ]
            case _ if not has_branches(reads) and length(reads) < 2 * length(claim):
                return [Line((lead, reads, "."), depth), *lines]
    return lines


def _case(cases: Sequence[Sequence[Call]], lines: Sequence[Told], depth: int, is_every: bool) -> list[Told]:
    """On one line, if its proof is one sentence."""
    lead, joint = ("For ", " and for ") if is_every else ("If ", ", or if ")
    stated = [lead, *[part for conditions in cases for part in (joint, *joined(conditions, " and "))][1:]]
    stated += [" in turn"] * is_every
    match [line for line in lines if not line.is_aside]:
        case [Line((str(first), *rest))] if first[:1].isupper():
            sentence = Line((*stated, ", ", first[0].lower() + first[1:], *rest), depth)
            return [sentence, *(line for line in lines if line.is_aside)]
        case [Line(("It reads ", reads, ".")) as first, *_]:
            working = (line for line in lines if line is not first)
            return [Line((*stated, ", it reads ", reads, ":"), depth), *deeper(working, depth + 1)]
    return [Line((*stated, ":"), depth), *deeper(lines, depth + 1)]


def _branches(narrator: Narrating, inference: Inference) -> list[tuple[Call, Theorem]]:
    condition, premises = relations(parse(inference.step["on"]))[0], inference.premises
    both = (condition, premises["holds"]), (negation(condition), premises["fails"])
    possible = (
        (case, proof) for case, proof in both if not (proof.remainder and proof.goal.advanced().region.is_empty)
    )
    return [(_plain(narrator, case, inference.goal.region), proof) for case, proof in possible]


def _leaves(narrator: Narrating, inference: Inference) -> Iterator[tuple[list[Call], Theorem]]:
    branches = _branches(narrator, inference)
    for condition, proof in branches:
        own = [condition] if branches[1:] else []
        match proof.steps:
            case [inner] if inner.step["rule"] == "cases" and not proof.remainder and not both_sides(narrator, inner):
                yield from (([*own, *conditions], leaf) for conditions, leaf in _leaves(narrator, inner))
            case _:
                yield own, proof


def _plain(narrator: Narrating, condition: Call, region: Region) -> Call:
    """As a bound on a variable, if it is one."""
    with suppress(*UNCLEAR):
        resolved = relations(resolve(condition, region))[0]
        if len(resolved.free) == 1 and (value := pinned(resolved, region.assuming(resolved))):
            return Call("==", (Symbol(min(value)), value[min(value)]))
        for name in sorted(resolved.free):
            if resolved.free == {name} and name in region.integers and (whole := _whole_bound(name, resolved)):
                return whole
            for bound in bounds_on(name, Region((resolved,))):
                is_same = Region((bound,)).truth(resolved) and not isinstance(condition.args[0], Symbol)
                if is_same and length(bound) < length(condition):
                    return bound
        condition = relations(min(narrator.phrasing.neat(resolved, region), condition, key=length))[0]
    return condition if variables(condition.args[0]) else Call(MIRRORED[condition.head], condition.args[::-1])


def _whole_bound(name: str, condition: Call) -> Call | None:
    variable, integers = Symbol(name), frozenset({name})
    allowed = Region((condition,), integers).enclose(variable).integers()
    for head, end in (">=", allowed.low), ("<=", allowed.high):
        if isinstance(end, Fraction) and Region((bound := Call(head, (variable, Number(end))),), integers).truth(
            condition
        ):
            return bound
    return None


def _essential(conditions: list[Call], region: Region) -> list[Call]:
    """Without those that the others imply."""
    for condition in list(conditions):
        others = [other for other in conditions if other is not condition]
        with suppress(*UNCLEAR):
            given = region.assuming(*(relations(resolve(other, region))[0] for other in others))
            conditions = others if others and decide(condition, given) else conditions
    for low, high in permutations(conditions, 2):
        if (low.head, high.head, low.args) == (">=", "<=", high.args):
            return [*(other for other in conditions if other not in (low, high)), Call("==", low.args)]
    return conditions


def _symmetry(inference: Inference) -> list[Part] | None:
    """A change of variables that keeps each side of the goal, and takes the second case into the first."""
    goal, condition = inference.goal, parse(inference.step["on"])
    names = sorted(variables(condition) & variables(goal.claim))
    for a, b in combinations(names, 2):
        is_alike = (a in goal.region.integers) == (b in goal.region.integers)
        if is_alike and _is_symmetry({a: Symbol(b), b: Symbol(a)}, goal, condition):
            return ["exchanging ", Symbol(a), " and ", Symbol(b)]
    for group in (*([name] for name in names), sorted(variables(goal.claim))):
        if _is_symmetry({name: call("-", Symbol(name)) for name in group}, goal, condition):
            return [f"changing the sign{'s' * bool(group[1:])} of ", *listed(list(map(Symbol, group)))]
    return None


def _is_symmetry(change: Mapping[str, Node], goal: Goal, condition: Node) -> bool:
    region = goal.region
    if goal.guards or region.values or region.hypotheses or len(relations(goal.claim)) != 1:
        return False
    with suppress(*UNCLEAR):
        second = region.assuming(negation(relations(resolve(condition, region))[0]))
        moves = (difference(side, substitute(side, change)) for side in relations(goal.claim)[0].args)
        is_kept = all(decide(substitute(fact, change), second) for fact in (*region.facts, condition))
        return is_kept and all(second.is_zero(resolve(move, second)) for move in moves)
    return False
