"""A proof about real numbers in words. It follows the checker's trace, so it shows what was checked."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from ..checker.interface.algebra import derivative
from ..checker.interface.proofs import (
    ENDLESS,
    FORWARD_RULES,
    INCREASING,
    SETTLED,
    Goal,
    Inference,
    Region,
    Step,
    Theorem,
    decide,
    is_range,
    resolve,
)
from ..checker.outcomes import Undecided
from ..documents.blocks import Equal, Line, Part, joined
from ..language.errors import TooLarge
from ..language.formulas import relation_gap
from ..language.parser import parse
from ..language.tree import ZERO, Call, Node, Number, Symbol, difference, negation, relations
from ..numeric.simplify import length
from .values import evaluated, neatened, showing_sign, simplest

_BY_FUNCTION = {
    "exp": ", since the gap between the exponentials of its sides is ",
    "log": ", since the gap between the logarithms of its sides is ",
    "square": ", since its larger side is not negative, and the gap between the squares is ",
}
_BY_PROPERTY = {
    "integers": "since a positive integer is at least 1",
    "floor": "by the definition of floor",
    "factorial": "by the definition of the factorial",
    "gamma": "since gamma extends the factorial",
    "digamma": "by the standard bounds on digamma",
    "digamma increases": "since digamma increases",
    "asin": "by the definition of asin",
    "turns": "since each half turn changes the sign",
    "even": "since an even power of -1 is 1",
}


class RealNarrator:
    """Tells the steps by the rules for reals. `named` is always a fact that the line above has stated already."""

    def __init__(self, written: Mapping[Call, Call] | None = None) -> None:
        self._written = written or {}  # the claim's relations, before their definitions were put in
        self._told: list[Step] = []

    def proof(self, proof: Theorem, depth: int, named: Node | None = None) -> Iterator[Line]:
        yield from self._steps(proof, depth, named)
        if proof.remainder:
            yield from self._evident(
                proof.remainder, depth, [s.goal.claim for s in proof.steps if s.step["rule"] not in FORWARD_RULES]
            )

    def _steps(self, proof: Theorem, depth: int, named: Node | None) -> Iterator[Line]:
        for inference in proof.steps:
            yield from self._step(inference, depth, is_named=inference.goal.claim == named)

    def _step(self, inference: Inference, depth: int, is_named: bool) -> Iterator[Line]:
        step, claim, region = inference.step, inference.goal.claim, inference.goal.region
        fact = neatened(claim, region)
        is_repeated = "fact" in step and not is_named and step in self._told
        self._told.append(step)
        if is_repeated:
            yield Line((fact, ", as above."), depth)
        elif step["rule"] == "rewrite":
            yield Line((fact, ", since its sides differ by ", parse(step["as"]), "."), depth)
        elif step["rule"] == "increasing" and isinstance(claim, Call):
            image = Call(claim.head, tuple(map(INCREASING[step["function"]], claim.args)))
            yield Line((fact, _BY_FUNCTION[step["function"]], _signed_gap(image, region), "."), depth)
        elif step["rule"] == "anchor":
            yield from self._anchor(inference, ("The gap",) if is_named else (fact, ", since the gap"), depth)
        elif step["rule"] == "concave":
            yield from self._concave(inference, ("The gap",) if is_named else (fact, ", since the gap"), depth)
        elif step["rule"] == "periodic":
            yield from self._periodic(inference, ("The gap",) if is_named else (fact, ", since the gap"), depth)
        elif step["rule"] == "lemma":
            yield from self._lemma(inference, fact, depth)
        elif step["rule"] == "induction":
            yield from self._induction(inference, ("The gap",) if is_named else (fact, ", since the gap"), depth)
        elif step["rule"] == "property":
            yield Line((fact, f", {_BY_PROPERTY[step['name']]}."), depth)
        elif step["rule"] == "replace":
            equal, proof = Equal((parse(step["term"]), parse(step["by"]))), inference.premises["proof"]
            yield Line(("Since ", equal, ", it is enough to show ", proof.goal.claim, ":"), depth)
            yield from self.proof(proof, depth + 1, proof.goal.claim)
        elif step["rule"] == "boxes":
            yield Line((*(() if is_named else (fact, ". ")), *_covering(inference)), depth)
        else:
            if "fact" in step and not is_named:
                yield Line(("To show ", fact, ":"), depth)
                depth += 1
            if step["rule"] == "cases":
                yield from self._cases(inference, depth)
            elif step["rule"] == "change":
                yield from self._change(inference, depth)
            else:
                yield Line(("Here ", Equal((Symbol(step["variable"]), parse(step["value"]))), "."), depth)
                yield from self.proof(inference.premises["proof"], depth, claim)

    def _lemma(self, inference: Inference, fact: Node, depth: int) -> Iterator[Line]:
        lemma = inference.detail.written.claim
        values = [Equal((Symbol(name), parse(value))) for name, value in inference.step["at"].items()]
        at = [part for position, value in enumerate(values) for part in (", " if position else " at ", value)]
        yield Line((fact, ", by the lemma ", lemma, *at, ". The certificate holds its proof."), depth)
        if inference.step["applies"]:
            yield Line(("Its conditions hold:",), depth + 1)
            yield from self.proof(inference.premises["applies"], depth + 2)

    def _cases(self, inference: Inference, depth: int) -> Iterator[Line]:
        condition = relations(parse(inference.step["on"]))[0]
        branches = {condition: inference.premises["holds"], negation(condition): inference.premises["fails"]}
        possible = {case: proof for case, proof in branches.items() if not _is_impossible(proof)}
        for case, proof in possible.items():
            words = ("What is known gives ", case, ".") if len(possible) == 1 else ("Case ", case, ":")
            yield Line(words, depth)
            yield from self.proof(proof, depth + len(possible) - 1, inference.goal.claim)
        if not possible:
            yield Line(("Both ", condition, " and its opposite contradict what is known."), depth)

    def _anchor(self, inference: Inference, subject: tuple[Part, ...], depth: int) -> Iterator[Line]:
        step, premises = inference.step, inference.premises
        variable, is_strict = Symbol(step["variable"]), step.get("strict_slope")
        anchor = ENDLESS.get(step["at"]) or parse(step["at"])
        change = " grows as " if is_strict else " does not shrink as "
        motion = " rises from " if step["upward"] else " falls from "
        yield Line((*subject, change, variable, motion, anchor, ":"), depth)
        if step.get("limit") or step["at"] in ENDLESS:
            yield from self._value(
                premises["start"], ("As ", variable, " tends to ", anchor, " the gap tends to "), depth
            )
        else:
            yield from self._value(premises["start"], ("At ", Equal((variable, anchor)), " the gap is "), depth)
        yield from self._defined(premises["defined"], depth)
        slope = showing_sign(derivative(_gap(inference.goal.claim), variable.name), _last_region(premises["slope"]))
        wanted = Call((">" if step["upward"] else "<") + ("" if is_strict else "="), (slope, ZERO))
        yield from self._premise(premises["slope"], ("On the way, its derivative is ", wanted), depth)

    def _concave(self, inference: Inference, subject: tuple[Part, ...], depth: int) -> Iterator[Line]:
        step, premises, name = inference.step, inference.premises, inference.step["variable"]
        bend = showing_sign(
            derivative(derivative(_gap(inference.goal.claim), name), name), _last_region(premises["bend"])
        )
        shape = " is affine in " if bend == ZERO else " is concave in "
        yield Line((*subject, shape, Symbol(name), ", and so is least at an end:"), depth)
        for end in ("low", "high"):
            place = Equal((Symbol(name), parse(step[end])))
            yield from self._value(premises[f"at_{end}"], ("At ", place, " the gap is "), depth)
        yield from self._defined(premises["defined"], depth)
        if bend != ZERO:
            words = ("Between them, its second derivative is ", Call("<=", (bend, ZERO)))
            yield from self._premise(premises["bend"], words, depth)

    def _periodic(self, inference: Inference, subject: tuple[Part, ...], depth: int) -> Iterator[Line]:
        variable, period = Symbol(inference.step["variable"]), parse(inference.step["period"])
        yield from self._premise(inference.premises["repeats"], (*subject, " has period ", period), depth - 1)
        yield Line(("So take ", variable, " between 0 and ", period, ":"), depth)
        yield from self.proof(inference.premises["proof"], depth + 1, inference.goal.claim)

    def _induction(self, inference: Inference, subject: tuple[Part, ...], depth: int) -> Iterator[Line]:
        variable, first = Symbol(inference.step["variable"]), parse(inference.step["at"])
        yield Line((*subject, " does not shrink as ", variable, " counts up from ", first, ":"), depth)
        yield from self._value(inference.premises["start"], ("At ", Equal((variable, first)), " the gap is "), depth)
        yield from self._value(inference.premises["rise"], ("From one integer to the next it gains ",), depth)

    def _change(self, inference: Inference, depth: int) -> Iterator[Line]:
        step, premises = inference.step, inference.premises
        new, old = (Equal((Symbol(step[a]), parse(step[b]))) for a, b in (("new", "is"), ("variable", "value")))
        known = [part for text in step["known"] for part in (" and ", parse(text))]
        yield from self._premise(premises["inverse"], ("Put ", new, ", so that ", old, *known), depth - 1)
        yield from self.proof(premises["proof"], depth)

    def _value(self, proof: Theorem, words: tuple[Part, ...], depth: int) -> Iterator[Line]:
        value = _signed_gap(relations(proof.goal.claim)[0], _last_region(proof))
        yield from self._premise(proof, (*words, value), depth)

    def _defined(self, proof: Theorem, depth: int) -> Iterator[Line]:
        if proof.steps:
            yield from self._premise(proof, ("The gap is defined all the way",), depth)

    def _premise(self, proof: Theorem, words: tuple[Part, ...], depth: int) -> Iterator[Line]:
        yield Line((*words, ":" if proof.steps else "."), depth + 1)
        yield from self._steps(proof, depth + 2, proof.goal.claim)

    def _evident(self, goal: Goal, depth: int, shown: list[Node]) -> Iterator[Line]:
        """Why the goal is now evident, unless the steps have just `shown` it."""
        region, parts = goal.region, relations(goal.claim)
        if region.is_empty:
            yield Line(("This contradicts what is known, so the case is empty.",), depth)
        elif not all(decide(guard, region) for guard in goal.guards):
            yield Line(("An assumption fails here, so there is nothing to show.",), depth)
        else:
            for part in parts:
                resolved, written = relations(resolve(part, region))[0], self._written.get(part, part)
                if not region.truth(resolved):
                    continue
                is_shown = any(_is_the_same(resolved, fact, region) for fact in shown)
                if not part.free:
                    yield Line(_by_values(written, part, region), depth)
                elif len(parts) > 1:
                    why = ("this was shown above.",) if is_shown else _because(resolved, region)
                    yield Line((written, ": ", *why), depth)
                elif not is_shown:
                    first, *rest = _because(resolved, region)
                    yield Line((str(first).capitalize(), *rest), depth)


def _last_region(proof: Theorem) -> Region:
    """The region with all that the proof has shown."""
    return (proof.remainder or proof.steps[-1].goal).region


def _covering(inference: Inference) -> tuple[Part, ...]:
    names, count = inference.step["variables"], inference.step["cuts"].split().count(SETTLED)
    tools = "Taylor's theorem or interval arithmetic shows that the gap"
    sign = "is positive" if relations(inference.goal.claim)[0].head in ("<", ">") else "is not negative"
    listed = joined(map(Symbol, names), " and ")
    whole = "range" if len(names) == 1 else "ranges"
    if any(fact.free.intersection(names) and not is_range(fact) for fact in inference.goal.region.facts):
        sign += ", or that the conditions in force fail there"
    if count == 1:
        return f"On the whole {whole} of ", *listed, f", {tools} {sign}."
    pieces = "intervals" if len(names) == 1 else "boxes"
    return f"Cut the {whole} of ", *listed, f" into {count:,} {pieces}. On each, {tools} {sign}."


def _is_impossible(proof: Theorem) -> bool:
    return not proof.steps and proof.remainder is not None and proof.remainder.region.is_empty


def _gap(relation: Node) -> Node:
    return relation_gap(relations(relation)[0])


def _is_the_same(relation: Call, fact: Node, region: Region) -> bool:
    with suppress(Undecided, TooLarge):
        is_alike = (relation.head == "==") == (relations(fact)[0].head == "==")
        return is_alike and region.is_zero(difference(_gap(relation), _gap(fact)))
    return False


def _by_values(written: Call, expanded: Call, region: Region) -> tuple[Part, ...]:
    """For a relation between constants."""
    values = [
        evaluated(region, side, shown, side)
        for side, shown in zip(expanded.args, written.args, strict=True)
        if not isinstance(side, Number)
    ]
    if written.head == "==" and len(values) == 1:
        return values[0], "."
    pieces = joined(values, " and ")
    return (written, ", since ", *pieces, ".") if pieces else (written, ".")


def _because(resolved: Call, region: Region) -> tuple[Part, ...]:
    with suppress(Undecided, TooLarge):
        if region.is_zero(_gap(resolved)):
            return ("both sides simplify to ", min((simplest(side, region) for side in resolved.args), key=length), ".")
    return "the gap between the sides is ", _signed_gap(resolved, region), "."


def _signed_gap(relation: Call, region: Region) -> Node:
    with suppress(Undecided, TooLarge):
        if region.is_zero(_gap(relation)):
            return ZERO
    gap = showing_sign(_gap(relation), region)
    return gap if isinstance(gap, Number) else Call(relation.head.replace("<", ">"), (gap, ZERO))
