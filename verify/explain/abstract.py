"""The rules of whole theorems in words. A long deduction is told by its method and by what it draws on."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ..checker.interface.proofs import Exhausted, Inference, Theorem, limited
from ..checker.interface.textbook import textbook_name
from ..documents.blocks import Equal, Line, Part, Span, Words, joined
from ..language.errors import InputError, TooLarge
from ..language.heads import ALL, ENTRY, RELATIONS
from ..language.parser import parse
from ..language.statement import Statement
from ..language.tree import ONE, Call, Node, Symbol
from ..numeric.simplify import length
from ..search.reals.drafts import attempt
from .arguments import CLAIM, Untold
from .deduction import DeductionNarrator
from .laws import METHODS, REASONS, reason_for, shows_finiteness
from .narration import Told, as_aside, counted, deeper, introducing, is_short, listed

RULES = ("apply", "detach", "state", "obtain")

# The most lines of a deduction that is written out, and their width.
ALONE, AMONG_STEPS, AS_AN_ASIDE = (14, 220), (7, 150), (30, 300)
MAX_SIZE = 200  # of its claim, with the definitions put in
SHORT_LEMMA, LONG_LEMMA = 80, 120  # characters
WORK, WORK_OF_A_STEP = 150_000, 25_000

_CLASSES = {
    "is_convex": {"convexity", "Jensen's inequality", "co-coercivity"},
    "is_smooth": {"smoothness", "co-coercivity"},
    "is_lipschitz": {"the Lipschitz bound"},
    "is_increasing": {"monotonicity"},
}


def worked_rule(inference: Inference, label: str, depth: int) -> Iterator[Line]:
    step = inference.step
    match step["rule"]:
        case "apply":
            values = [_value(name, value) for name, value in step["at"].items() if value != name]
            at = (", at ", *joined(values)) if values else ()
            each = [part for clause in step.get("each", ()) for part in (", for each ", parse(clause))]
            yield from cited(label, step["lemma"], inference.detail, (*at, *each), depth)
        case "obtain" if label:
            yield Line(("Fix such a ", Symbol(step["variable"]), "."), depth + 1)


def cited(label: str, name: str, lemma: Statement, values: Sequence[Part], depth: int) -> Iterator[Line]:
    """What a long lemma says has a line of its own."""
    opening = (f"{label}Use the {'textbook theorem' if textbook_name(lemma) else 'lemma'} ", Words(name))
    claim, assumed = lemma.written.claim, lemma.written.assumptions
    size = length(claim) + sum(map(length, assumed))
    given = (" if ", *listed(assumed)) if sum(map(length, assumed)) <= LONG_LEMMA else (" under its assumptions",)
    says = (claim, *(given if assumed else ()))
    if size <= SHORT_LEMMA:
        yield Line((*opening, ", ", *says, *values, "."), depth)
    else:
        yield Line((*opening, *values, ". In its own terms, it says:"), depth)
        yield Line((*says, "."), depth + 1)


def _value(name: str, text: str) -> Part:
    """A set may have been given as a domain, without quotes."""
    with suppress(InputError):
        value = parse(text)
        if not (isinstance(value, Call) and value.head == ","):
            return Equal((Symbol(name), value))
    return Words(f"{name} = {text}")


def worked_deduction(total: Inference, narrator: DeductionNarrator, label: str, depth: int) -> list[Told]:
    """Written out if that is short, and otherwise summed up, with the working for an aside."""
    lines, statement = list[Told](), total.premises["proof"].statement
    if getattr(total.goal.claim, "size", 0) <= MAX_SIZE:
        with suppress(Untold, Exhausted, TooLarge), attempt(), limited(WORK_OF_A_STEP if depth else WORK):
            lines = narrator.lines(total, "the result" if depth else CLAIM)
    main = [line for line in lines if not line.is_aside]
    has_steps = depth or any(name.startswith("step") for name in total.goal.region.hypotheses)
    if main and is_short(main, *(AMONG_STEPS if has_steps else ALONE)):
        return deeper(lines, depth)
    is_legible = main and is_short(main, *AS_AN_ASIDE)
    working = introducing((f"{label or 'The claim. '}In full",), 0, deeper(lines, 1)) if is_legible else []
    return [Line(_summary(total.premises["proof"], statement), depth), *as_aside(working)]


def _summary(proof: Theorem, statement: Statement) -> tuple[Part, ...]:
    inferences = list(_inferences(proof))
    laws = [each.step["law"] for each in inferences if each.step["rule"] == "law"]
    named = dict.fromkeys(name for each in inferences for name in _names(each.step))
    written = dict(zip(statement.assumptions, statement.written.assumptions, strict=False))
    hypotheses = proof.goal.region.hypotheses
    steps = sorted({int(name.rstrip("'").split()[1]) for name in named if re.fullmatch(r"step \d+'*", name)})
    used = {hypotheses.get(name) for name in named if name.startswith("assumption")}
    assumed = [(place, own) for place, (formula, own) in enumerate(written.items(), 1) if formula in used]
    reasons: list[Part] = [reason for reason, own in REASONS.items() if set(own) & set(laws)]
    lemmas = dict.fromkeys(each.step["lemma"] for each in inferences if each.step["rule"] == "apply")
    reasons += counted("the lemma", list(map(Words, lemmas)))
    inductions = (each.detail["n"] for each in inferences if each.step.get("law") == "induction")
    methods: list[Part] = [
        Span(("induction on ", _plain(variable, statement))) for variable in dict.fromkeys(inductions)
    ]
    methods += ["completing a square"] * ("square" in laws and not reasons and not steps)
    methods += [method for method, own in METHODS.items() if set(own) & set(laws)]
    methods += ["taking cases"] * any(each.step["rule"] == "either" for each in inferences)
    # The name of a class's inequality already says that the function was assumed to be in the class.
    assumed = [(n, own) for n, own in assumed if not _CLASSES.get(getattr(own, "head", ""), set()) & {*reasons}]
    uses = [each for each in inferences if each.step["rule"] == "law"]
    exact: Iterator[Sequence[Part]] = (
        [reason_for(use) for use in uses if use.step["law"] in REASONS.get(str(reason), ())] or [reason]
        for reason in reasons
    )
    reasons = list(dict.fromkeys(name for names in exact for name in names))
    sources = [*counted("step", list(map(str, steps))), *reasons, *_assumptions(assumed, statement)]
    methods = methods or ["regrouping the terms"] * bool({"split", "split product"} & set(laws))
    if not (sources or methods):
        using = "the definition of the mean" if "average" in laws else "the ranges of the variables"
        return (f"This follows by expanding both sides, given {using}.",)
    return (
        "This follows",
        *((" from ", *listed(sources)) if sources else ()),
        *((", by " if sources else " by ", *listed(methods)) if methods else ()),
        ".",
    )


def _assumptions(assumed: Sequence[tuple[int, Node]], statement: Statement) -> list[Part]:
    """A sequence's only recurrence is named, and the others are quoted."""
    recurrences = list(map(_recurring, statement.written.assumptions))
    named: list[Part] = []
    quoted: list[Part] = []
    for place, own in assumed:
        if (sequence := recurrences[place - 1]) and recurrences.count(sequence) == 1:
            named.append(Span(("the recurrence for ", sequence)))
        else:
            quoted.append(own)
    return [*named, *counted("the assumption", quoted)]


def _recurring(assumption: Node) -> Symbol | None:
    """The x of all(x[t + 1] <= ... for t in ...), with any relation."""
    match assumption:
        case Call(head, (Call(relation, (Call(entry, (Symbol() as sequence, Call("+", (index, step)))), _)), _, own)):
            return sequence if (head, entry, index, step) == (ALL, ENTRY, own, ONE) and relation in RELATIONS else None
    return None


def _plain(variable: Node, statement: Statement) -> Node:
    """A variable that the proof fixed, under the name that its quantifier has."""
    is_own = isinstance(variable, Symbol) and variable.name not in statement.domains
    return Symbol(variable.name.rpartition("_")[0]) if isinstance(variable, Symbol) and is_own else variable


def _inferences(proof: Theorem) -> Iterator[Inference]:
    """But for those that only show a side condition."""
    for inference in proof.steps:
        yield inference
        is_routine = shows_finiteness(inference.step.get("law", ""))
        for premise in inference.premises.values():
            if inference.step["rule"] != "unknowns" and not is_routine:
                yield from _inferences(premise)


def _names(step: dict[str, object]) -> Iterator[str]:
    """Of the hypotheses that a step reads."""
    entries = [entry for key in ("from", "equations") if isinstance(own := step.get(key), list) for entry in own]
    for entry in (step.get("of"), *entries):
        reference = entry.get("of", entry.get("by")) if isinstance(entry, dict) else entry
        start = reference[0] if isinstance(reference, list) and "defined" not in reference else reference
        if isinstance(start, str):
            yield start
