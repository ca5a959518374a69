"""The status of each line. A proof may use only what is assumed; a counterexample must meet all that may be."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from ...language.errors import InputError
from ...language.heads import ENTRY
from ...language.tree import ONE, Call, Node, Symbol, call
from ...notation.latex import to_latex
from ...notation.reader.heads import is_opaque, plain_text
from .attempts import Attempt, Ladder, attempted, with_provisos
from .conditions import head_name, names_in
from .evidence import is_asserted, may_be_mended, share_a_side, speaks_for_itself
from .facts import MAX_RECALL, Fact, Facts
from .findings import Finding, Status
from .line import MAY_DEFINE, Line
from .mentions import cause_of
from .oracle import FULL, GLANCE, PROOF, REFUSAL, Oracle
from .premises import Premise
from .recall import Recall
from .repairs import Repair, Repairs
from .setting import Setting
from .statements import Level, Stated, stated
from .terms import Terms
from .wording import author_symbol, listed, places_text, shown_reading

SPECIAL_CASES = (1, 3)  # numbers of coins, at which a line about any number of them may be refuted
MAX_LISTED = 5  # things that were not read


class Judge:
    def __init__(self, terms: Terms, oracle: Oracle) -> None:
        self._terms, self._oracle, self._facts = terms, oracle, Facts()
        self._refuted: list[tuple[Line, Finding]] = []  # as they were read

    def finding(self, line: Line) -> Finding:
        reading = shown_reading(line.claims[0]) if line.claims else None
        opaque = [side for own in line.readings[:1] for side in own.args if isinstance(side, Call) and is_opaque(side)]
        opacity = f"One side is not read: {self._terms.causes[opaque[0].head]}." if opaque else ""
        found = Finding(line.place, line.status or Status.OPEN, line.text, reading, line.reason, line.is_displayed)
        fact = None
        if line.status is None:
            found, fact = self._judged(line, found, opacity)
        elif line.status is Status.ASSUMED and opaque:
            found = replace(found, status=Status.SKIPPED, reason=f"{line.reason} {opacity}")
        self._facts.note(line, fact)
        return found

    def _judged(self, line: Line, found: Finding, opacity: str) -> tuple[Finding, Fact | None]:
        try:
            judged = [self._as_read(line, Setting(line, own, self._terms.usage), found, opacity) for own in line.claims]
        except (InputError, RecursionError) as error:
            return replace(found, status=Status.SKIPPED, reason=f"It is not read: {cause_of(error)}."), None
        if judged[1:] and any(own.status is not Status.CHECKED for own, _ in judged):
            both = (
                f"{shown_reading(claim)} ({own.status})" for claim, (own, _) in zip(line.claims, judged, strict=True)
            )
            return replace(
                found, status=Status.SKIPPED, reason=f"It is ambiguous, and could mean {' or '.join(both)}."
            ), None
        return judged[0]

    def _as_read(self, line: Line, setting: Setting, found: Finding, opacity: str) -> tuple[Finding, Fact | None]:
        known = self._facts.known_at(line)
        recall = Recall(setting, partial(self._roots, setting))
        facts = cache(lambda: recall.premises(known, self._facts.of_this_proof))
        ladder = Ladder(setting, lambda: list(facts()), self._oracle)
        ladder.climb(is_opaque=bool(opacity))
        tried = ladder.tried
        last = next((own for own in reversed(tried) if own.is_proved or own.stated.is_exact), tried[-1])
        found = replace(found, statement=None if last.result.reason.startswith(REFUSAL) else last.result.statement)
        if last.is_proved:
            return _proved(setting, last, facts() if tried[1:] else {}, found)
        for tosses in SPECIAL_CASES if setting.laws.fixed and not (line.otherwise or line.claims[1:]) else ():
            special = Setting(line, line.claims[0], self._terms.usage, tosses)
            case = attempted(
                stated(special.claim, special.premises, special.symbols, Level.ALGEBRA),
                Level.ALGEBRA,
                self._oracle,
                GLANCE,
            )
            if case.is_refuted and case.stated.is_exact:
                setting, last = special, case
                tried.append(case)
                break
        refuted = [attempt for attempt in tried if attempt.is_refuted]
        if line.otherwise:
            found = replace(found, status=line.otherwise, reason="It is not proved, and the text may not assert it.")
        elif opacity:
            found = replace(found, status=Status.SKIPPED, reason=opacity)
        elif refuted and (last.is_refuted or not last.stated.is_exact or line.meaning == "=="):
            found = self._weighed(
                line,
                setting,
                last if last.is_refuted else refuted[-1],
                replace(found, reason="" if last.is_refuted else last.result.reason),
            )
            self._refuted = [*self._refuted[-MAX_RECALL:], (line, found)] if last.is_refuted else self._refuted
        else:
            found = replace(found, reason=last.result.reason)
        return found, None

    def _roots(self, setting: Setting, term: Node, name: str, of_its_derivative: bool) -> list[Node]:
        """Those that have a value wherever the line is claimed."""

        def has_a_value(root: Node) -> bool:
            bounds = setting.needed(setting.bounds, names_in(root))
            own = stated(Call("<", (root, call("+", root, ONE))), bounds, setting.symbols, Level.ALGEBRA)
            return bool(self._oracle.result(own.arguments, GLANCE))

        return list(filter(has_a_value, self._oracle.roots(term, name, of_its_derivative)))

    def _weighed(self, line: Line, setting: Setting, first: Attempt, found: Finding) -> Finding:
        """Of a line that is refuted at some level. `found` has the reason, if a closer reading was left undecided."""
        demands, remarks = setting.demands()
        conventions, counts = setting.conventions()
        symbols, shown = replace(setting.symbols, integers=setting.symbols.integers | counts), first
        is_exact = first.stated.is_exact
        if not (is_exact or may_be_mended(setting.claim)):
            return replace(found, reason=found.reason or _not_following(self._unread(line, setting, first, is_exact)))
        with suppress(InputError):
            is_exact, charitable = False, stated(setting.claim, [*demands, *conventions], symbols, first.level)
            attempt = (
                first
                if charitable.arguments == first.stated.arguments
                else attempted(charitable, first.level, self._oracle, FULL if charitable.is_exact else PROOF, first)
            )
            if attempt.is_proved:
                further = [c.words for c in remarks] + [to_latex(premise.formula) for premise in conventions]
                is_lacking = bool(conventions) or any(c.has_lapsed for c in remarks)
                return _saved(found, first, further, line.is_conclusion and is_lacking and not setting.undeclared())
            is_exact, shown = (charitable.is_exact, attempt) if attempt.is_refuted else (False, first)
        unread = self._unread(line, setting, shown, is_exact)
        is_telling = not unread or (first.stated.is_exact and speaks_for_itself(setting, is_exact))
        is_telling |= unread == [MAY_DEFINE] and head_name(line.readings[0].args[0]) in setting.definitions.sources

        given = setting.particulars if line.meaning == "==" and shown.level is Level.WHOLE else setting.premises
        given = given if shown.stated.is_exact else [own for own in shown.stated.premises if not own.is_checked]

        def restate(claim: Node, premises: Sequence[Premise]) -> Stated:
            return with_provisos(stated(claim, [*premises, *conventions], symbols, shown.level), shown.provisos)

        may_repair = (is_telling or may_be_mended(setting.claim)) and not setting.laws.tosses
        repairs = Repairs(line, setting, given, restate, self._oracle, shown.result.witness or {})
        repair = repairs.found(self._terms, is_telling) if may_repair else None
        if not (repair and repair.is_a_change):
            if not is_telling:
                return replace(found, reason=found.reason or _not_following(unread))
            unread += ["whether it is claimed as it stands"] * (not is_asserted(line, (*line.readings, setting.claim)))
        return _failure(found, shown, unread, repair)

    def _unread(self, line: Line, setting: Setting, attempt: Attempt, is_exact: bool) -> list[str]:
        """Each thing that might save a refuted line."""
        draws = [premise.family.name for premise in attempt.stated.premises if premise.family]
        unread = [f'"{c.words[:80]}" on {places_text([c.place], line.place)}' for c in setting.unread(draws)]
        unread += [f"what ${author_symbol(name)}$ is" for name in sorted(setting.undeclared())]
        if not is_exact:
            hidden = (shown_reading(term)[:60] for term in attempt.stated.hidden.values() if term.head != ENTRY)
            unread += [f"the value of {term}" for term in hidden] or [
                "whether the counterexample meets every condition"
            ]
        return list(dict.fromkeys([*unread, *self._bearings(line, setting), *line.cautions]))

    def _bearings(self, line: Line, setting: Setting) -> Iterator[str]:
        """A slip is reported where it is made. An earlier line that does not follow may also have been a condition."""
        places = {*(c.place for c in setting.defined), *(premise.place for premise in setting.premises)}
        for earlier, found in self._refuted:
            is_near = earlier.unit == line.unit and earlier.chain != line.chain and earlier.names & line.names
            is_a_condition = earlier.is_alone and found.status is not Status.WRONG and not earlier.is_conclusion
            is_carried = found.status.fails and share_a_side(earlier, line) and not line.is_conclusion
            if earlier.place in places or (is_near and (is_a_condition or is_carried)):
                yield f"the bearing of {places_text([earlier.place], line.place)}, which is not checked"


def _proved(
    setting: Setting, proof: Attempt, facts: dict[Premise, Fact], found: Finding
) -> tuple[Finding, Fact | None]:
    used = [facts[premise] for premise in proof.stated.premises if premise in facts]
    own = [premise for premise in proof.stated.premises if premise not in facts]
    places = {*(p.place for p in own if p.place), *(c.place for c in setting.defined)}
    places.update(*(fact.places for fact in used))
    reason = "It is proved" + (f", from {places_text(places, found.place)}" if places else "")
    if counts := [premise.formula for premise in own if premise in setting.counts]:
        reason += f", where {listed(list(map(plain_text, counts)))}"
    if proof.provisos:
        where = listed([plain_text(proviso) for proviso in proof.provisos])
        names = {proof.stated.originals.get(name, name) for proviso in proof.provisos for name in names_in(proviso)}
        if names <= names_in(setting.claim) - setting.unbounded():
            return replace(found, reason=f"It holds where {where}, but has no value at some other points."), None
        reason += f", where {where}, so that its terms have a value"
    checked = replace(found, status=Status.CHECKED, reason=f"{reason}.", uses=tuple(sorted(places)))
    fact = setting.fact([*own, *(premise for fact in used for premise in fact.premises)], found.place)
    return replace(checked, certificate=proof.result.certificate), None if proof.provisos else fact


def _saved(found: Finding, attempt: Attempt, further: Sequence[str], is_lacking: bool) -> Finding:
    """It fails as stated, and holds under what the author may have had in mind."""
    needs = listed([f"${condition}$" for condition in further]) or "its counts are whole numbers"
    if not (is_lacking and further and attempt.stated.is_exact):
        return replace(found, reason=f"It is proved if {needs}, which is not among the hypotheses in scope.")
    return _failure(found, attempt, [f"whether {needs} is meant"], Repair(f"assume {', '.join(further)}", False))


def _not_following(unread: Sequence[str]) -> str:
    return f"It does not follow from what was read. Not read: {listed(unread[:MAX_LISTED])}."


def _failure(found: Finding, attempt: Attempt, unread: Sequence[str], repair: Repair | None) -> Finding:
    own, witness = attempt.stated, attempt.result.witness or {}
    originals = {name: own.originals.get(name, name) for name in witness}
    return replace(
        found,
        status=Status.DOUBTFUL if unread else Status.WRONG,
        reason=f"It is false as read. Not read: {listed(unread[:MAX_LISTED])}." if unread else "It is false.",
        statement=attempt.result.statement,
        witness=witness,
        symbols={
            name: author_symbol(own.hidden.get(original, Symbol(original))) for name, original in originals.items()
        },
        repair=repair.text if repair else None,
        certificate=attempt.result.certificate,
    )
