"""A proof about every sample in words. It follows the checker's trace."""

from collections.abc import Iterator
from dataclasses import replace

from ..checker.interface.proofs import Inference, Theorem
from ..checker.interface.samples import Fields, Lemma, Mean, Premise, Proved, RowPoint, Rows
from ..documents.blocks import Equal, Line, Part, joined
from ..language.binding import substitute
from ..language.heads import APPLY
from ..language.parser import parse
from ..language.tree import ONE, ZERO, Call, Node, Symbol, call, variables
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


def worked_averages(inference: Inference, reals: type[RealNarrator]) -> Iterator[Line]:
    averages, proof = inference.step["averages"], inference.detail
    narrator = _SampleNarrator(proof.rows, reals)
    lines = list(narrator.setting([mean.integrand for lemma, _ in proof.lemmas for _, mean in lemma.terms]))
    for serial, (record, (lemma, proved)) in enumerate(zip(averages["lemmas"], proof.lemmas, strict=True), start=1):
        lines += narrator.lemma(serial, record["terms"], lemma, proved)
    lines += [
        Line(("Then ", fact, ", since the infimum is at most what a partition gives, fixed or random."))
        for fact in proof.partitions
    ]
    claim = proof.rows.quantities.claim
    if closing := list(reals().proof(inference.premises["proof"], 1, claim)):
        lines += [Line(("It remains to show ", claim, ", for any real numbers with these properties:")), *closing]
    yield from (replace(line, parts=tuple(map(narrator.shown, line.parts))) for line in lines)


class _SampleNarrator:
    def __init__(self, rows: Rows, reals: type[RealNarrator]) -> None:
        self._reals = reals
        self._rows, self._quantities = rows, rows.quantities
        maxima = [quantity for quantity in rows.point_of if quantity.functions]
        self._maximisers = {q: Symbol(f"h_{k}") for k, q in enumerate(maxima, start=1)}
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
            return Equal(tuple(f if isinstance(f, str) else substitute(f, self._names) for f in part.forms))
        return substitute(part, self._names) if isinstance(part, Node) else part

    def setting(self, integrands: list[Node]) -> Iterator[Line]:
        """The notation, as far as the lemmas use it."""
        rows, used = self._rows, self._rows.used(integrands)
        for name in self._long_names():
            yield Line(("Write ", Equal((Symbol(name), self._quantities.by_name[name].use)), "."))
        for sample, domain in self._quantities.samples.items():
            row = Call(",", (rows.predictions[sample].symbol, rows.labels[sample]))
            lead = "The same row" if domain.parent else "A row"
            yield Line((f"{lead} of ", Symbol(sample), " is ", row, ": a prediction and its label."))
        for sample, mark in rows.replaced.items():
            if mark.name in used:
                yield Line((mark, " is 1 on the row that ", Symbol(sample), " replaces, and 0 on the others."), 1)
        for quantity, point in rows.point_of.items():
            if point.kind in _POINTS and point.symbol.name in used:
                width = () if point.width == ZERO else (", and ", point.width, " is that interval's width")
                yield Line((point.symbol, _POINTS[point.kind], quantity.symbol, *width, "."), 1)
            if any(rows.columns[name].maximiser == quantity for name in used):
                yield Line((self._maximisers[quantity], " is a function that attains ", quantity.symbol, "."), 1)
        for quantity, (zero, one) in rows.prices.items():
            if any(rows.columns[name].maximiser in (zero, one) for name in used):
                prices = self._maximisers[zero], " and ", self._maximisers[one]
                yield Line((*prices, " are the prices of a 0 and a 1 in the dual program of ", quantity.symbol, "."), 1)
        for point in rows.points.values():
            if point.rate != point.symbol and point.rate.name in used:
                yield Line((point.rate, " is the mean label of the rows that share ", point.symbol, "."), 1)

    def lemma(self, serial: int, records: list[Fields], lemma: Lemma, proved: Proved) -> Iterator[Line]:
        yield Line((f"Lemma {serial}. ", lemma.fact, "."))
        rows = [(premise, proof) for premise, proof in proved if premise.role == "row"]
        proofs = {id(premise): proof for premise, proof in proved}
        for record, (_, mean) in zip(records, lemma.terms, strict=True):
            yield Line(self._term(record, mean), 1)
            for premise in mean.premises:
                if proofs[id(premise)].steps or premise.role == "estimate":
                    yield from self._premise(
                        (_CONDITIONS[premise.role], *_case(premise, ", if ")), premise, proofs[id(premise)], 2
                    )
        weighted = [mean.integrand if w == ONE else call("*", w, mean.integrand) for w, mean in lemma.terms]
        total = call("+", *weighted, *([] if lemma.constant == ZERO and weighted else [lemma.constant]))
        has_work = any(proof.steps for _, proof in rows)
        on_a_row = Call(lemma.fact.head.replace("<", ">"), (total, ZERO))
        yield Line(("The lemma is the mean of ", on_a_row, ", which holds on every row", ":" if has_work else "."), 1)
        for premise, proof in rows if has_work else ():
            yield from self._premise(_case(premise, "If ") or ("On any row",), premise, proof, 2)

    def _premise(self, words: tuple[Part, ...], premise: Premise, proof: Theorem, depth: int) -> Iterator[Line]:
        claim = premise.goal.claim
        yield Line((*words, ", ", neatened(claim, premise.goal.region), ":" if proof.steps else "."), depth)
        if proof.steps:
            yield from self._reals().proof(proof, depth + 1, claim)

    def _term(self, record: Fields, mean: Mean) -> tuple[Part, ...]:
        relation = {"==": " is ", "<=": " is at most ", ">=": " is at least "}[mean.relation]
        stated: tuple[Part, ...] = ("The mean of ", mean.integrand, relation, mean.value)
        match record["kind"]:
            case "trial":
                return *stated, ", since ", parse(record["function"]), " is an allowed function."
            case "prices":
                return *stated, ", by duality."
            case "calibrated":
                return *stated, ", since ", self._point(record).rate, " is calibrated."
            case "residual":
                return (
                    *stated,
                    ", since ",
                    self._point(record).rate,
                    " is the mean label given ",
                    Symbol(record["at"]),
                    ".",
                )
        return *stated, "."

    def _point(self, record: Fields) -> RowPoint:
        return self._rows.points[record["at"]]


def _case(premise: Premise, lead: str) -> tuple[Part, ...]:
    values = [Equal((Symbol(name), value)) for name, value in premise.case.items() if not variables(value)]
    return (lead, *joined(values, " and ")) if values else ()
