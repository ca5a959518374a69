"""A proof about every sample in words. It follows the checker's trace."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count

from ..checker.interface.proofs import Inference, Region, Theorem
from ..checker.interface.samples import Fields, Lemma, Mean, Premise, Proved, RowPoint, Rows
from ..documents.blocks import Chain, Equal, Line, Part, joined, rewritten
from ..language.binding import substitute
from ..language.formulas import times
from ..language.heads import APPLY
from ..language.parser import parse
from ..language.tree import ZERO, Call, Node, Number, Symbol, call, relations, variables, walk
from ..numeric.simplify import length, tidy
from .narration import Told, against_zero, as_aside, deeper, gap_of, introducing, is_the_same
from .phrasing import UNCLEAR, cleaned
from .reals import RealNarrator
from .values import neatened

_POINTS = {
    "bin": " is the centre of the row's bin in ",
    "interval": " is the centre of the row's interval in the partition that attains ",
    "dce": " is the calibrated prediction that attains ",
    "lower_dce": " is the calibrated prediction, random given the row, that attains ",
}
_CONDITIONS = {
    "defined": "It has a value",
    "bound": "It is within the bound",
    "pair": "Between two rows, the primed one with the larger prediction",
    "estimate": "For every allowed h",
    "opposite": "The two payoffs are opposite",
    "sign": "The weight has the right sign",
}


def worked_averages(inference: Inference, reals: type[RealNarrator]) -> Iterator[Told]:
    averages, proof = inference.step["averages"], inference.detail
    used = proof.rows.used([mean.integrand for lemma, _ in proof.lemmas for _, mean in lemma.terms])
    narrator, closing = _SampleNarrator(proof.rows, used, reals), inference.premises["proof"]
    claim, lemmas = proof.rows.quantities.claim, list(zip(averages["lemmas"], proof.lemmas, strict=True))
    lines: list[Told] = [*narrator.setting()]
    region, parts = closing.goal.region, relations(claim)
    facts = [lemma.fact for lemma, _ in proof.lemmas]
    is_the_last = bool(lemmas) and not closing.steps and is_the_same(claim, facts[-1], region)
    is_claimed = [any(is_the_same(part, fact, region) for part in parts) for fact in facts]
    routine = [fact for fact, claimed in zip(facts, is_claimed, strict=True) if _is_a_range(fact) and not claimed]
    lines += [Line(("We use that ", *joined(routine, " and "), "."))] if routine else []
    serials = count(1)
    for position, (record, (lemma, proved)) in enumerate(lemmas, start=1):
        working = list(narrator.lemma(record["terms"], lemma, proved, region))
        if lemma.fact in routine:
            lines += as_aside(introducing((lemma.fact,), 0, deeper(working, 1)))
        elif is_the_last and position == len(lemmas):
            lines += [*[Line(("Now for the claim.",))] * (next(serials) > 1), *working]
        elif len(working) == 1 and isinstance(working[0], Line):
            lines.append(Line((f"Lemma {next(serials)}. ", *working[0].parts)))
        else:
            lines += [Line((f"Lemma {next(serials)}. ", cleaned(lemma.fact), ".")), *deeper(working, 1)]
    lines += [
        Line(("Then ", fact, ", since the infimum is at most what a partition gives, fixed or random."))
        for fact in proof.partitions
    ]
    if not closing.steps and all(any(is_the_same(part, fact, region) for fact in facts) for part in parts):
        lines += [] if is_the_last else [Line(("Together, these are the claim.",))]
    else:
        lines += introducing(("From these, ", claim, " follows"), 0, list(reals().proof(closing, 1, claim)))
    yield from rewritten(lines, narrator.shown)


def _is_a_range(fact: Call) -> bool:
    """Such as smce(S) <= 1."""
    return {type(side) for side in fact.args} == {Number, Symbol}


class _SampleNarrator:
    def __init__(self, rows: Rows, used: Collection[str], reals: type[RealNarrator]) -> None:
        self._reals, self._used = reals, used
        self._rows, self._quantities = rows, rows.quantities
        maxima = [quantity for quantity in rows.point_of if quantity.functions]
        named = [q for q in maxima if any(rows.columns[name].maximiser == q for name in used)]
        self._maximisers = {q: Symbol(f"h_{k}") for k, q in enumerate(dict.fromkeys([*named, *maxima]), start=1)}
        if len(named) == 1 and "h" not in variables(rows.quantities.claim):
            self._maximisers[named[0]] = Symbol("h")
        for functions in rows.prices.values():
            owner = f"_{functions[0].sample}" if len(rows.prices) > 1 else ""
            self._maximisers |= {function: Symbol(f"p_{label}{owner}") for label, function in enumerate(functions)}
        self._names = self._readable_names()

    def _readable_names(self) -> dict[str, Node]:
        rows, quantities = self._rows, self._quantities
        names: dict[str, Node] = {name: Symbol(name) for name in rows.columns}
        if len(quantities.samples) == 1:
            short = {name: name.replace(f"_{next(iter(quantities.samples))}", "", 1) for name in names}
            names = {name: Symbol(name if brief in quantities.domains else brief) for name, brief in short.items()}
        for name, point in rows.points.items():
            if point.rate != point.symbol:
                names[point.rate.name] = Call(APPLY, (Symbol("rate"), names[name]))
        for (quantity, point), h in rows.best.items():
            names[h.name] = Call(APPLY, (self._maximisers[quantity], names[point.symbol.name]))
        for name, twin in rows.twins.items():
            own = names[name]
            primed = {name: Symbol(f"{name}'") for name in variables(own.args[1] if isinstance(own, Call) else own)}
            names[twin.name] = substitute(own, primed)
        return names | {name: q.use for name, q in quantities.by_name.items() if name not in self._long_names()}

    def _long_names(self) -> list[str]:
        return [name for name, quantity in self._quantities.by_name.items() if quantity.use.head.endswith(" for")]

    def shown(self, part: Part) -> Part:
        if isinstance(part, Equal):
            return replace(part, forms=tuple(f if isinstance(f, str) else self._renamed(f) for f in part.forms))
        return self._renamed(part) if isinstance(part, Node) else part

    def _renamed(self, tree: Node) -> Node:
        return substitute(tree, self._names)

    def setting(self) -> Iterator[Line]:
        """The notation, as far as the lemmas use it."""
        rows, used = self._rows, self._used
        for name in self._long_names():
            yield Line(("Write ", Equal((Symbol(name), self._quantities.by_name[name].use)), "."))
        for sample, domain in self._quantities.samples.items():
            row = Call(",", (rows.predictions[sample].symbol, rows.labels[sample]))
            lead = "The same row" if domain.parent else "A row"
            yield Line(
                (
                    f"{lead} of ",
                    Symbol(sample),
                    " is ",
                    row,
                    ": a prediction and its label. Means are over the rows." if not domain.parent else ".",
                )
            )
        for sample, mark in rows.replaced.items():
            if mark.name in used:
                yield Line((mark, " is 1 on the row that ", Symbol(sample), " replaces, and 0 on the others."))
        for quantity, point in rows.point_of.items():
            if point.kind in _POINTS and point.symbol.name in used:
                width = () if point.width == ZERO else (", and ", point.width, " is that interval's width")
                yield Line((point.symbol, _POINTS[point.kind], quantity.symbol, *width, "."))
            if any(rows.columns[name].maximiser == quantity for name in used):
                yield Line((self._maximisers[quantity], " is a function that attains ", quantity.symbol, "."))
        for quantity, (zero, one) in rows.prices.items():
            if any(rows.columns[name].maximiser in (zero, one) for name in used):
                prices = self._maximisers[zero], " and ", self._maximisers[one]
                yield Line((*prices, " are the prices of a 0 and a 1 in the dual program of ", quantity.symbol, "."))
        for point in rows.points.values():
            if point.rate != point.symbol and point.rate.name in used:
                yield Line((point.rate, " is the mean label of the rows that share ", point.symbol, "."))

    def lemma(self, records: list[Fields], lemma: Lemma, proved: Proved, region: Region) -> Iterator[Told]:
        """The lemma's gap is at least the mean of a sum, which has the right sign on every row."""
        proofs = {id(premise): proof for premise, proof in proved}
        for record, (_, mean) in zip(records, lemma.terms, strict=True):
            yield from [Line(self._term(record, mean, region))] if mean.integrand != mean.value else []
            for premise in (p for p in mean.premises if proofs[id(p)].steps or p.role == "estimate"):
                words = (_CONDITIONS[premise.role], *_case(premise, ", if "))
                lines = self._premise(words, premise, proofs[id(premise)], 1)
                yield from lines if premise.role == "estimate" else as_aside(deeper(lines, -1))
        total = call("+", *(times(w, mean.integrand) for w, mean in lemma.terms), lemma.constant)
        shown, head = self._plain(total, region), against_zero(ZERO, lemma.fact).head
        if shown == ZERO:
            yield from [Line(("So ", lemma.fact, "."))] if lemma.terms[1:] else []
            return
        is_exact = all(mean.relation == "==" for _, mean in lemma.terms)
        links = ("==" if is_exact else ">=", _mean(shown), ()), (head, ZERO, ("row by row",))
        yield Chain(neatened(gap_of(lemma.fact), region), links)
        for premise, proof in ((premise, proof) for premise, proof in proved if premise.role == "row" and proof.steps):
            yield from self._premise(_case(premise, "If ") or ("On any row",), premise, proof, 1)

    def _plain(self, tree: Node, region: Region) -> Node:
        """Tidied, though it may have no evident value without what is known of a row."""
        plain = cleaned(neatened(tree, region))
        with suppress(*UNCLEAR):
            tidied = tidy(tree, region)
            plain = tidied if length(tidied) < length(plain) and not _has_abs(tidied) else plain
        return plain

    def _premise(self, words: tuple[Part, ...], premise: Premise, proof: Theorem, depth: int) -> list[Told]:
        claim = premise.goal.claim
        steps = list(self._reals().proof(proof, depth + 1, claim)) if proof.steps else []
        return introducing((*words, ", ", cleaned(neatened(claim, premise.goal.region))), depth, steps)

    def _term(self, record: Fields, mean: Mean, region: Region) -> tuple[Part, ...]:
        written, plain = cleaned(mean.integrand), self._plain(mean.integrand, region)
        integrand = plain if 3 * length(plain) < 2 * length(written) else written  # as the definition has it
        sides = _mean(integrand) if variables(integrand) else integrand, mean.value
        stated: Part = Equal(sides[::-1]) if mean.relation == "==" else Call(mean.relation, sides)
        match record["kind"]:
            case "trial":
                return stated, ", since ", parse(record["function"]), " is an allowed function."
            case "prices":
                return stated, ", by duality."
            case "calibrated":
                return stated, ", since ", self._point(record).rate, " is calibrated."
            case "residual":
                rate = self._point(record).rate
                return stated, ", since ", rate, " is the mean label given ", Symbol(record["at"]), "."
            case "value":
                return stated, ", by definition."
        return stated, "."

    def _point(self, record: Fields) -> RowPoint:
        return self._rows.points[record["at"]]


def _has_abs(tree: Node) -> bool:
    return any(isinstance(part, Call) and part.head == "abs" for part in walk(tree))


def _mean(tree: Node) -> Node:
    return Call(APPLY, (Symbol("mean"), tree))


def _case(premise: Premise, lead: str) -> tuple[Part, ...]:
    values = [Equal((Symbol(name), value)) for name, value in premise.case.items() if not variables(value)]
    return (lead, *joined(values, " and ")) if values else ()
