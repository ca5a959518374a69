"""Convex, monotone, Lipschitz and smooth, each stated by its definition, so that kinks need no special care."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import permutations, product, takewhile

from ...checker.outcomes import Verdict
from ...language.errors import InputError
from ...language.tree import Symbol
from ...notation.text import point_text
from ..best_constant import sharpest
from ..proving import find
from ..request import Request
from ..result import Result
from .reply import Reply, both_sides, without_value, yes_or_no
from .subject import Subject

_CHORD = "(({b} - {x})*{f}({a}) + ({x} - {a})*{f}({b}))/({b} - {a})"
DEFINITIONS = {
    "convex": "{f}({x}) <= " + _CHORD,
    "concave": "{f}({x}) >= " + _CHORD,
    "increasing": "{f}({a}) <= {f}({b})",
    "decreasing": "{f}({a}) >= {f}({b})",
}
_NEVER_TURNS = "({f}({x}) - {f}({a}))*({f}({b}) - {f}({x})) >= 0"
# A derivative is L-Lipschitz just if the function stays this near its chords. That form has a value at a kink too.
BOUNDS = {
    "lipschitz": ["abs({f}({b}) - {f}({a})) <= {L}*({b} - {a})"],
    "smooth": [
        "abs(diff({f}({b}), {b}) - diff({f}({a}), {a})) <= {L}*({b} - {a})",
        "abs({f}({x}) - " + _CHORD + ") <= {L}*({x} - {a})*({b} - {x})/2",
    ],
}
_QUALITIES = {"increasing": "non-decreasing", "decreasing": "non-increasing", "lipschitz": "Lipschitz"}


def shape(question: str, subject: Subject, variable: str | None) -> Reply:
    result = find(_stated(DEFINITIONS[question], subject, variable)).result
    return yes_or_no(result, _QUALITIES.get(question, question))


def monotone(subject: Subject, variable: str | None) -> Reply:
    replies = []
    for question in ("increasing", "decreasing"):
        replies.append(shape(question, subject, variable))
        if replies[-1] or replies[-1].results[0].subexpression:
            return replies[-1]
    results = [result for reply in replies for result in reply.results]
    if not all(reply.answer is False for reply in replies):
        return Reply(answer=None, summary=" ".join(reply.summary for reply in replies), results=results)
    parameters = subject.parameters(subject.variable(variable)[0])
    falling, rising = ({name: (result.witness or {})[name] for name in parameters} for result in results)
    if falling == rising:
        return Reply(answer=False, summary=f"No: it both falls and rises{_at(falling)}.", results=results)
    return _monotone_either_way(subject, variable, parameters, results)


def _monotone_either_way(subject: Subject, variable: str | None, parameters: list[str], known: list[Result]) -> Reply:
    """It falls for some parameters and rises for others, so what is left to ask is whether it ever does both."""
    quality = f"monotone for each {' and '.join(parameters)}, though not always in the same direction"
    for name, order in product(parameters, permutations(("increasing", "decreasing"))):
        halves = (
            _stated(DEFINITIONS[way], subject, variable, [f"{name} {side} 0"])
            for way, side in zip(order, (">=", "<"), strict=True)
        )
        with suppress(InputError):  # the parameter has one sign
            if len(proofs := list(takewhile(bool, (find(half).result for half in halves)))) == 2:
                return Reply(answer=True, summary=f"Yes: it is {quality}.", results=[*proofs, *known])
    result = find(_stated(_NEVER_TURNS, subject, variable)).result
    if result.verdict is Verdict.REFUTED:
        point = {name: (result.witness or {})[name] for name in parameters}
        return Reply(answer=False, summary=f"No: it both falls and rises{_at(point)}.", results=[result])
    reply = yes_or_no(result, quality)
    return replace(reply, results=[*reply.results, *known])


def _at(parameters: Mapping[str, object]) -> str:
    return f" at {point_text(parameters)}" if parameters else ""


def bounded(question: str, subject: Subject, variable: str | None) -> Reply:
    quality, constant = _QUALITIES.get(question, question), subject.constant
    forms = BOUNDS[question][-1:] if subject.has_kinks else BOUNDS[question]
    for form in forms:
        if constant is None:
            reply = _least(sharpest(_stated(form, subject, variable), subject.fresh("L")).result, quality)
        else:
            result = find(_stated(form, subject, variable)).result
            reply = yes_or_no(result, f"{quality} with the constant {constant}")
        if reply.answer is not None:
            break
    return reply


def _least(result: Result, quality: str) -> Reply:
    best, results = result.best or {}, both_sides(result)
    if undefined := [found for found in results if found.subexpression]:
        return without_value(undefined[0])
    holds, fails = best.get("holds_at"), best.get("fails_at")
    if holds:
        summary = f"Yes: it is {quality} with the constant {holds}" + (f", and not with {fails}." if fails else ".")
        return Reply(answer=True, value=holds, summary=summary, results=results)
    summary = f"It is not {quality} with the constant {fails}." if fails else result.reason
    if best.get("estimate") is not None:
        summary += f" The least constant seems to be about {best['estimate']:.6g}, which is not proved."
    elif fails:
        summary += " No constant seems to be enough."
    return Reply(answer=None, summary=summary, results=results)


def _stated(form: str, subject: Subject, variable: str | None, assume: Sequence[str] = ()) -> Request:
    (name, domain), constant = subject.variable(variable), subject.constant
    names = {role: subject.fresh(role) for role in ("f", "a", "b", "L")}
    a, b = Symbol(names["a"]), Symbol(names["b"])
    points = {a.name: domain, b.name: replace(domain, low=a, low_open=True)}
    if "{x}" in form:
        points[name] = replace(domain, low=a, high=b, low_open=True, high_open=True)
    domains = {point: within.text() for point, within in points.items()}
    domains |= {names["L"]: "[0, oo)"} if "{L}" in form and constant is None else {}
    defined = {} if constant is None else {names["L"]: constant}
    return subject.following(
        name, {f"{names['f']}({name})": subject.text, **defined}, form.format(x=name, **names), domains, assume
    )
