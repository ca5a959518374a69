"""A proof about real numbers in words. It follows the checker's trace, so it shows what was checked."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count

from ..checker.interface.proofs import (
    FORWARD_RULES,
    INCREASING,
    SETTLED,
    Inference,
    Region,
    Theorem,
    is_range,
    necessary_conditions,
    resolve,
)
from ..documents.blocks import Chain, Equal, Line, Part, Words, joined
from ..language.heads import POWERS
from ..language.parser import parse
from ..language.statement import Statement
from ..language.tree import ONE, ZERO, Call, Node, Number, Symbol, call, number, relations, variables, walk
from ..numeric.simplify import length
from . import calculus
from .cases import by_cases
from .conclusions import UNDOING, Conclusions, as_claimed, capitalised, multiplying
from .narration import Narrating, Told, as_aside, gap_of, introducing, is_the_same, last_region, ratio, strongest
from .phrasing import UNCLEAR, Phrasing
from .tidying import balanced, tidied

LONG_LEMMA, LONG_SUM = 80, 160  # characters
MAX_IDENTITIES = 2  # in one part of a proof

_COMBINING = "Adding up products of squares and of what is known not to be negative gives "

_CALCULUS: dict[str, Callable[[Narrating, Inference, Node, int], Iterator[Told]]] = {
    "anchor": calculus.one_sided,
    "concave": calculus.concave,
    "induction": calculus.induction,
    "periodic": calculus.periodic,
}
_BY_PROPERTY = {
    "integers": "since a positive integer is at least 1",
    "floor": "by the definition of floor",
    "factorial": "by the definition of the factorial",
    "gamma": "since gamma extends the factorial",
    **dict.fromkeys(("Stirling", "Stirling for gamma"), "by Stirling's series"),
    "digamma": "by the standard bounds on digamma",
    "digamma increases": "since digamma increases",
    "asin": "by the definition of asin",
    "turns": "since each half turn changes the sign",
    "even": "since an even power of -1 is 1",
}


class RealNarrator:
    """Tells the steps by the rules for reals. `named` is always a fact that the line above has stated already.

    A side condition is told in lines that are asides, which a page folds away.
    """

    phrasing: Phrasing

    def __init__(self) -> None:
        self._statement: Statement | None = None
        self._conclusions: Conclusions
        self._base = Region()
        self._functions: dict[tuple[Node, str], str] = {}
        self._asides: list[Node] = []  # the gap of each
        self._is_aside = self._is_inner = False

    def proof(self, proof: Theorem, depth: int, named: Node | None = None) -> Iterator[Told]:
        self._enter(proof)
        was_inner, self._is_inner = self._is_inner, named is not None
        lines, last = self._steps(proof, depth, named)
        self._is_inner = was_inner
        yield from self._conclusions.ending(proof, lines, last, depth, named is not None) if proof.remainder else lines

    def support(self, proof: Theorem, depth: int) -> list[Told]:
        """The steps behind a sign that the line above has shown, with no word on what is then evident."""
        self._enter(proof)
        return self._steps(proof, depth, proof.goal.claim)[0]

    def aside(self, proof: Theorem, whole: bool = False) -> Iterator[Told]:
        """Its side conditions; or all its steps, if it is one itself."""
        self._enter(proof)
        main = [] if whole else self.main_steps(proof)
        for inference in (step for step in proof.steps if not any(step is other for other in main)):
            yield from self._aside(inference)

    def main_steps(self, proof: Theorem) -> list[Inference]:
        """Those that do more than show that the claim has a value, or which branch of it applies."""
        needed = [gap_of(condition) for condition in necessary_conditions(proof.goal.claim)]
        return [step for step in proof.steps if not (_is_among(step, needed, proof) or _opens_a_bar(step, proof))]

    def function_name(self, body: Node, variable: str) -> str:
        """The same function keeps its name. Those of asides leave the usual letters to the proof itself."""
        statement, letters = self._statement, "w" if self._is_aside else "gfGF"
        taken = {*self._functions.values(), *((*statement.domains, *statement.scope.definitions) if statement else ())}
        names = (name for k in count() for name in ([f"{letters[0]}_{k}"] if k else letters))
        return self._functions.setdefault((body, variable), next(name for name in names if name not in taken))

    def _enter(self, proof: Theorem) -> None:
        if self._statement is None:
            self.phrasing, self._base = Phrasing(proof.statement), proof.goal.advanced().region
            self._conclusions = Conclusions(self.phrasing)
        if self._statement is None or len(proof.statement.domains) > len(self._statement.domains):
            self._statement = proof.statement

    def _steps(self, proof: Theorem, depth: int, named: Node | None) -> tuple[list[Told], Node | None]:
        """The lines, and the last fact that they state."""
        lines: list[Told] = []
        main, last = self.main_steps(proof), None
        for position, inference in enumerate(proof.steps):
            if not any(inference is step for step in main):
                lines += self._aside(inference)
            elif not (last and self._is_passed_over(proof, position, last)):
                lines += self._told(inference, proof.goal.claim, last, depth, named)
                last = None if inference.step["rule"] in FORWARD_RULES else self._stated(inference)
        return self._with_few_identities(lines, depth), last

    def _with_few_identities(self, lines: list[Told], depth: int) -> list[Told]:
        """A long sum of products is no help to a reader, nor is a run of them. They are left to asides."""
        chains = [line for line in lines if isinstance(line, Chain) and line.depth == depth and not line.is_aside]
        told: list[Told] = []
        for line in lines:
            is_plain = not isinstance(line, Chain) or line not in chains or self._is_aside or len(line.links) != 2
            if (
                is_plain
                or not isinstance(line, Chain)
                or (len(chains) <= MAX_IDENTITIES and length(line.links[0][1]) <= LONG_SUM)
            ):
                told.append(line)
                continue
            fact = balanced(Call(line.links[1][0], (tidied(line.first), ZERO)), keeps_order=True)
            last = next((other for other in reversed(told) if not other.is_aside), None)
            if isinstance(last, Line) and last.parts[0] == _COMBINING:
                told[told.index(last)] = replace(last, parts=(*last.parts[:-1], ", then ", fact, "."))
            else:
                told.append(Line((_COMBINING, fact, "."), depth))
            told.append(replace(line, depth=0, is_aside=True))
        return told

    def _stated(self, inference: Inference) -> Node:
        sides = calculus.both_sides(self, inference) if inference.step["rule"] == "cases" else None
        return (sides[0] if sides else inference).goal.claim

    def _is_passed_over(self, proof: Theorem, position: int, last: Node) -> bool:
        """A last step that only scales the fact before it, as the conclusion will do anyway."""
        inference, claim = proof.steps[position], proof.goal.claim
        is_last = inference.step["rule"] == "rewrite" and position == len(proof.steps) - 1
        return is_last and len(relations(claim)) == 1 and bool(ratio(gap_of(claim), gap_of(last), last_region(proof)))

    def _told(self, inference: Inference, claim: Node, last: Node | None, depth: int, named: Node | None) -> list[Told]:
        rule = inference.step["rule"]
        if rule in _CALCULUS:
            return list(_CALCULUS[rule](self, inference, claim, depth))
        if rule == "cases" and (sides := calculus.both_sides(self, inference)):
            lines = list(calculus.two_sided(self, inference, *sides, claim, depth))
            if "fact" in inference.step:
                return lines
            region = inference.goal.region
            scale = ratio(gap_of(claim), gap_of(sides[0].goal.claim), region)
            return as_claimed(lines, self.phrasing.neat(scale or ONE, region), region, depth, named is not None)
        if rule in ("rewrite", "increasing"):
            return list(self._algebra(inference, claim, last, depth))
        is_whole = inference.goal.claim == named or is_the_same(claim, inference.goal.claim, inference.goal.region)
        return list(self._step(inference, depth, is_whole))

    def _fact(self, inference: Inference) -> Node:
        claim = inference.goal.claim
        written = parse(inference.step["fact"]) if "fact" in inference.step else claim
        return self.phrasing.stated(written, claim, inference.goal.region)

    def _algebra(self, inference: Inference, claim: Node, last: Node | None, depth: int) -> Iterator[Told]:
        step, own, region = inference.step, relations(inference.goal.claim)[0], inference.goal.region
        is_claim = len(relations(claim)) == 1 and ratio(gap_of(claim), gap_of(own), region) == ONE
        is_rewrite, written = step["rule"] == "rewrite", relations(parse(step["fact"]))[0]
        fact = self._conclusions.as_stated(claim, region) if is_claim and is_rewrite else self._fact(inference)
        if is_rewrite and all(getattr(side, "args", ())[1:] == (number(2),) for side in written.args):
            fact = self.phrasing.written(written)  # two squares, whose roots the next step takes
        image = own if is_rewrite else Call(own.head, tuple(map(INCREASING[step["function"]], own.args)))
        if last and (scale := ratio(gap_of(image), gap_of(last), region)):
            ways = [multiplying(self.phrasing.neat(scale, region), region)]
            if not is_rewrite:
                sides = (ratio(new, old, region) for new in image.args for old in relations(last)[0].args)
                is_plain = scale in sides or ZERO in relations(last)[0].args
                ways += [[] if is_plain else ["rearranging"], [UNDOING[step["function"]]]]
            *first, final = [way for way in ways if way] or [["rearranging"]]
            words = [*[part for way in first for part in (", ", *way)][1:], *[" and "] * bool(first), *final]
            yield Line((*capitalised(words), " gives ", fact, "."), depth)
        elif is_rewrite:
            yield self._conclusions.rewritten(fact, own, parse(step["as"]), region, depth)
        else:
            yield from self._conclusions.compared(self._fact(inference), image, step["function"], region, depth)

    def _step(self, inference: Inference, depth: int, is_named: bool) -> Iterator[Told]:
        """A subclass tells further rules here."""
        step, fact = inference.step, self._fact(inference)
        if step["rule"] == "lemma":
            yield from self._lemma(inference, fact, depth)
        elif step["rule"] == "property":
            yield Line((fact, f", {_BY_PROPERTY.get(step['name'], 'by a standard property')}."), depth)
        elif step["rule"] == "replace":
            equal, proof = Equal((parse(step["term"]), parse(step["by"]))), inference.premises["proof"]
            yield Line(("Since ", equal, ", it is enough to show ", proof.goal.claim, ":"), depth)
            yield from self.proof(proof, depth + 1, proof.goal.claim)
        elif step["rule"] == "differences":
            cases = f"In all {step['cuts'].count(SETTLED):,} cases no coefficient is negative, so "
            yield Line((f"Order the variables, and expand in their differences. {cases}", fact, "."), depth)
        elif step["rule"] == "boxes":
            yield Line(_covering(inference, fact), depth)
        elif "fact" in step and not is_named:
            yield Line(("We show that ", fact, ":"), depth)
            yield from self._step(inference, depth + 1, is_named=True)
        elif step["rule"] == "cases":
            yield from by_cases(self, inference, depth)
        elif step["rule"] == "change":
            yield from self._change(inference, depth)
        elif step["rule"] != "substitute":
            yield Line((fact, ", by the rule ", Words(step["rule"]), "."), depth)
        else:
            value = self.phrasing.neat(parse(step["value"]), inference.goal.region)
            is_the_case = (
                self._is_inner
                and isinstance(value, Number)
                and [fact.free for fact in inference.goal.region.facts[-1:]] == [{step["variable"]}]
            )
            yield from (
                []
                if is_the_case
                else [Line(("The conditions give ", Equal((Symbol(step["variable"]), value)), "."), depth)]
            )
            yield from self.proof(
                inference.premises["proof"], depth, inference.goal.claim if depth or self._is_inner else None
            )

    def _aside(self, inference: Inference) -> Iterator[Told]:
        """A fact that is needed many times is told once."""
        claim, region = inference.goal.claim, inference.goal.region
        if "fact" in inference.step and any(ratio(gap_of(claim), gap, region) == ONE for gap in self._asides):
            return
        self._asides.append(gap_of(claim))
        given = [self.phrasing.neat(fact, region) for fact in region.facts if fact not in self._base.facts]
        subject = self._fact(inference) if "fact" in inference.step else "every term has a value"
        heading = ("Where ", *joined(given, " and "), ", ", subject) if given else ("Throughout, ", subject)
        was_aside, self._is_aside = self._is_aside, True
        lines = introducing(heading, 0, self._told(inference, claim, None, 1, claim))
        self._is_aside = was_aside
        yield from as_aside(lines)

    def _lemma(self, inference: Inference, fact: Node, depth: int) -> Iterator[Told]:
        lemma = inference.detail.written.claim
        values = joined(Equal((Symbol(name), parse(value))) for name, value in inference.step["at"].items())
        cited = (fact, ", by the lemma ", lemma, *[" at "] * bool(values), *values, ".")
        if length(lemma) <= LONG_LEMMA:
            yield Line(cited, depth)
        else:
            yield from [Line((fact, ", by a lemma that the certificate proves."), depth), Line(cited, is_aside=True)]
        yield from self.aside(inference.premises["applies"], whole=True)

    def _change(self, inference: Inference, depth: int) -> Iterator[Told]:
        step, premises = inference.step, inference.premises
        region = last_region(premises["proof"]) if not premises["proof"].steps else premises["proof"].goal.region
        new = Equal((Symbol(step["new"]), self.phrasing.neat(parse(step["is"]), inference.goal.region)))
        old = Equal((Symbol(step["variable"]), self.phrasing.neat(parse(step["value"]), region)))
        known = [fact for text in step["known"] for fact in relations(parse(text))]
        known = strongest([fact for fact in known if variables(fact) == {step["new"]}] or known)
        yield Line(("Put ", new, ", so that ", *joined([old, *known], " and "), "."), depth)
        yield from self.aside(premises["inverse"], whole=True)
        yield from self.proof(premises["proof"], depth, inference.goal.claim if depth or self._is_inner else None)


def _is_among(inference: Inference, gaps: list[Node], proof: Theorem) -> bool:
    """Whether a step shows one of the conditions under which the claim has a value, and does not end the proof."""
    if "fact" not in inference.step or inference.step["rule"] in (*FORWARD_RULES, "state"):
        return False
    own, region = relations(inference.goal.claim)[0], inference.goal.region
    is_condition, is_last = any(ratio(gap, gap_of(own), region) for gap in gaps), inference is proof.steps[-1]
    with suppress(*UNCLEAR):
        resolve(proof.goal.claim, region)
        return is_condition and not is_last
    return is_condition or not is_last


def _opens_a_bar(inference: Inference, proof: Theorem) -> bool:
    """Whether a step only shows the sign of what stands in an absolute value, by monotonicity or by adding bounds."""
    step, region = inference.step, inference.goal.region
    is_linear = step["rule"] == "rewrite" and not any(
        part.head in POWERS or part.head.isalpha() for part in _calls(inference.goal.claim)
    )
    if step["rule"] != "increasing" and not is_linear:
        return False
    gap, insides = (
        gap_of(inference.goal.claim),
        [part.args[0] for part in _calls(proof.goal.claim) if part.head == "abs"],
    )
    is_sign = any(ratio(signed, gap, region) for inside in insides for signed in (inside, call("-", inside)))
    return is_sign and not is_the_same(proof.goal.claim, inference.goal.claim, last_region(proof))


def _calls(tree: Node) -> list[Call]:
    return [part for part in walk(tree) if isinstance(part, Call)]


def _covering(inference: Inference, fact: Node) -> tuple[Part, ...]:
    names, pieces = inference.step["variables"], inference.step["cuts"].split().count(SETTLED)
    listed, whole = joined(map(Symbol, names), " and "), "range" if len(names) == 1 else "ranges"
    shows: tuple[Part, ...] = ("Taylor's theorem or interval arithmetic shows ", fact)
    if any(other.free.intersection(names) and not is_range(other) for other in inference.goal.region.facts):
        shows += (", or that the conditions in force fail there",)
    if pieces == 1:
        return f"On the whole {whole} of ", *listed, ", ", *shows, "."
    kind = "intervals" if len(names) == 1 else "boxes"
    return f"Cut the {whole} of ", *listed, f" into {pieces:,} {kind}. On each, ", *shows, "."
