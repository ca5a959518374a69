"""A proof about every sample in words. It follows the checker's trace."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import count

from ..checker.interface.proofs import Inference, Region, Theorem
from ..checker.interface.samples import Fields, Mean, Quantity, RowPoint, Rows
from ..derived.samples.averages import Lemma, Proved
from ..derived.samples.cases import used_columns
from ..derived.samples.premises import Premise
from ..documents.blocks import Chain, Equal, Line, Part, joined
from ..language.binding import body_at, substitute
from ..language.formulas import times
from ..language.heads import APPLY, MEAN
from ..language.parser import parse
from ..language.printing import to_text
from ..language.tree import ZERO, Call, Node, Number, Symbol, call, relations, variables, walk
from ..numeric.simplify import length, tidy
from .narration import Told, against_zero, all_steps, as_aside, deeper, gap_of, introducing, is_short, is_the_same
from .phrasing import UNCLEAR, cleaned
from .reals import RealNarrator
from .rows import completed_square, factored_by_label
from .summaries import SEE_DETAILS
from .tidying import in_formulas
from .values import by_factors, neatened

SHORT_MEAN, ROW_WIDTH = 30, 110  # characters
MAX_ROW_LINES = 6

_CLASSES = {
    "lipschitz": "1-Lipschitz functions",
    "bounded": "functions",
    "binned": "functions of the bin",
    "monotone": "non-decreasing functions",
    "intervals": "indicators of intervals",
    "kernel": "functions in the kernel's unit ball",
}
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
    used = used_columns(proof.rows, [mean.integrand for lemma, _ in proof.lemmas for _, mean in lemma.terms])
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
        working = [line for line in working if not _is_empty(in_formulas(line, narrator.renamed))]
        match working:
            case [Line() as only, Line(("So ", *_))]:
                working = [only]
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
    yield from in_formulas(lines, narrator.renamed)


def _is_empty(line: Told) -> bool:
    """Whether it only says that a mean over the rows is itself."""
    match line:
        case Line((Equal((left, right)), ", by definition.")):
            return left == right
    return False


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
        uses: dict[str, Node] = {
            name: q.use for name, q in quantities.by_name.items() if name not in self._long_names()
        }
        for name, quantity in quantities.by_name.items():
            if self._is_short_mean(quantity.use):
                row = rows.predictions[quantity.sample].symbol, rows.labels[quantity.sample]
                uses[name] = _mean(substitute(body_at(quantity.use, *row), names))
        return names | uses

    def _is_short_mean(self, use: Call) -> bool:
        is_of_rows = use.head == MEAN and isinstance(use.args[1], Symbol) and len(use.args) == 4
        return is_of_rows and len(self._quantities.samples) == 1 and length(use.args[0]) <= SHORT_MEAN

    def _long_names(self) -> list[str]:
        uses = {name: quantity.use for name, quantity in self._quantities.by_name.items()}
        return [name for name, use in uses.items() if use.head.endswith(" for") and not self._is_short_mean(use)]

    def renamed(self, tree: Node) -> Node:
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
                h = self._maximisers[quantity]
                yield Line(("Let ", h, " attain the maximum that defines ", quantity.symbol, *_class_of(quantity), "."))
        for quantity, (zero, one) in rows.prices.items():
            if any(rows.columns[name].maximiser in (zero, one) for name in used):
                prices = self._maximisers[zero], " and ", self._maximisers[one]
                yield Line((*prices, " are the prices of a 0 and a 1 in the dual program of ", quantity.symbol, "."))
        for point in rows.points.values():
            if point.rate != point.symbol and point.rate.name in used:
                yield Line((point.rate, " is the mean label of the rows that share ", point.symbol, "."))

    def lemma(self, records: list[Fields], lemma: Lemma, proved: Proved, region: Region) -> Iterator[Told]:
        """The lemma's gap is at least the mean of a sum, which has the right sign on every row."""
        for record, (_, mean) in zip(records, lemma.terms, strict=True):
            yield from [Line(self._term(record, mean, region))] if mean.integrand != mean.value else []
            own = (pair for pair in proved if pair[0].condition in mean.conditions)
            for premise, proof in ((p, proof) for p, proof in own if proof.steps or p.role == "estimate"):
                words = (_CONDITIONS[premise.role], *_case(premise, ", if "))
                lines = self._premise(words, premise, proof, 1)
                yield from lines if premise.role == "estimate" else as_aside(deeper(lines, -1))
        total = call("+", *(times(w, mean.integrand) for w, mean in lemma.terms), lemma.constant)
        shown, head = self._plain(total, region), against_zero(ZERO, lemma.fact).head
        if shown == ZERO:
            yield from [Line(("So ", lemma.fact, "."))] if lemma.terms[1:] else []
            return
        is_exact = all(mean.relation == "==" for _, mean in lemma.terms)
        with suppress(*UNCLEAR):
            shown = min(by_factors(shown, region), shown, key=length)
        every = [(premise, proof) for premise, proof in proved if premise.role == "row"]
        rows, label = [row for row in every if row[1].steps], next(iter(self._rows.labels.values()))
        square = completed_square(shown, label, every, region) if rows and head == ">=" else None
        links = [("==" if is_exact else ">=", _mean(shown), ()), *([("==", _mean(square), ())] if square else [])]
        yield Chain(neatened(gap_of(lemma.fact), region), (*links, (head, ZERO, ("row by row",))))
        if square or not rows:
            yield from [] if square or head != ">=" else factored_by_label(shown, every)
            return
        working = [
            line for own, proof in rows for line in self._premise(_case(own, "If ") or ("On any row",), own, proof, 1)
        ]
        if is_short([line for line in working if not line.is_aside], MAX_ROW_LINES, ROW_WIDTH):
            yield from working
        else:
            bounds = ", given the bounds that define the functions" * any(
                self._rows.columns[n].maximiser for n in self._used
            )
            is_algebra = _is_algebra(proof for _, proof in rows)
            how = "is a sum of products of terms that are not negative" if is_algebra else "has that sign"
            yield Line((f"For either label, the term under the mean {how}{bounds}.", SEE_DETAILS))
            yield from as_aside(deeper(working, -1))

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
                function, kind = parse(record["function"]), _class_of(self._quantities.by_name.get(to_text(mean.value)))
                return stated, ", since ", mean.value, " is a maximum", *kind, ", and ", function, " is one of them."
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


def _class_of(quantity: Quantity | None) -> tuple[Part, ...]:
    functions = quantity.functions if quantity else None
    if functions is None or functions.kind not in _CLASSES:
        return (" over a class of functions",)
    is_guarded = isinstance(functions.bound, Call) and functions.bound.head == "if"  # against being negative
    bound = functions.bound.args[1] if isinstance(functions.bound, Call) and is_guarded else functions.bound
    size = () if functions.kind in ("intervals", "kernel") else (" of size at most ", bound)
    is_plain = isinstance(functions.position, Symbol)
    return (f" over the {_CLASSES[functions.kind]}", *size) if is_plain else (" over a class of functions",)


def _is_algebra(proofs: Iterable[Theorem]) -> bool:
    return all(each.step["rule"] in ("rewrite", "cases", "substitute") for proof in proofs for each in all_steps(proof))


def _has_abs(tree: Node) -> bool:
    return any(isinstance(part, Call) and part.head == "abs" for part in walk(tree))


def _mean(tree: Node) -> Node:
    return Call(APPLY, (Symbol("mean"), tree))


def _case(premise: Premise, lead: str) -> tuple[Part, ...]:
    values = [Equal((Symbol(name), value)) for name, value in premise.case.items() if not variables(value)]
    return (lead, *joined(values, " and ")) if values else ()
