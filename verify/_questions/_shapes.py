"""Convex, monotone, Lipschitz and smooth, each stated by its definition, so that kinks need no special care."""

from dataclasses import replace

from .._best import sharpest
from .._proving import find
from .._request import Request
from .._result import Result
from ..language._tree import Symbol
from ._reply import Reply, both_sides, without_value, yes_or_no
from ._subject import Subject

_CHORD = "(({b} - {x})*{f}({a}) + ({x} - {a})*{f}({b}))/({b} - {a})"
DEFINITIONS = {
    "convex": "{f}({x}) <= " + _CHORD,
    "concave": "{f}({x}) >= " + _CHORD,
    "increasing": "{f}({a}) <= {f}({b})",
    "decreasing": "{f}({a}) >= {f}({b})",
}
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
    if all(reply.answer is False for reply in replies):
        return Reply(answer=False, summary="No: it both falls and rises.", results=results)
    return Reply(answer=None, summary=" ".join(reply.summary for reply in replies), results=results)


def bounded(question: str, subject: Subject, variable: str | None, constant: str | None) -> Reply:
    quality = _QUALITIES.get(question, question)
    forms = BOUNDS[question][-1:] if subject.has_kinks else BOUNDS[question]
    for form in forms:
        if constant is None:
            reply = _least(sharpest(_stated(form, subject, variable), subject.fresh("L")), quality)
        else:
            result = find(_stated(form, subject, variable, constant)).result
            reply = yes_or_no(result, f"{quality} with the constant {constant}")
        if reply.answer is not None:
            break
    return reply


def _least(result: Result, quality: str) -> Reply:
    best, results = result.best or {}, both_sides(result)
    if result.subexpression:
        return without_value(result)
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


def _stated(form: str, subject: Subject, variable: str | None, constant: str | None = None) -> Request:
    name, domain = subject.variable(variable)
    names = {role: subject.fresh(role) for role in ("f", "a", "b", "L")}
    a, b = Symbol(names["a"]), Symbol(names["b"])
    points = {a.name: domain, b.name: replace(domain, low=a, low_open=True)}
    if "{x}" in form:
        points[name] = replace(domain, low=a, high=b, low_open=True, high_open=True)
    domains = {point: within.text() for point, within in points.items()}
    domains |= {names["L"]: "[0, oo)"} if "{L}" in form and constant is None else {}
    defined = {} if constant is None else {names["L"]: constant}
    return subject.following(
        name, {f"{names['f']}({name})": subject.text, **defined}, form.format(x=name, **names), domains
    )
