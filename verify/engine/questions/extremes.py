"""The least or greatest value, as the sharpest constant that bounds the function, and whether it is attained."""

from ...notation.text import point_text
from ..best_constant import sharpest
from ..proving import find
from .reply import Reply, both_sides, without_value
from .subject import Subject

SIDES = {"minimum": (">", "infimum", "below"), "maximum": ("<", "supremum", "above")}


def extreme(question: str, subject: Subject) -> Reply:
    (side, limit, direction), name = SIDES[question], subject.fresh("m")
    result = sharpest(subject.stating(f"({subject.text}) {side}= {name}"), name).result
    best, results = result.best or {}, both_sides(result)
    holds, fails = best.get("holds_at"), best.get("fails_at")
    if undefined := [found for found in results if found.subexpression]:
        return without_value(undefined[0])
    if not (holds and fails):
        known = [f"It never goes {direction} {holds}."] if holds else []
        known += [f"It goes {direction} {fails}."] if fails else []
        if best.get("estimate") is not None:
            known.append(f"The {limit} seems to be about {best['estimate']:.6g}, which is not proved.")
        elif fails:
            known.append(f"It seems to be unbounded {direction}.")
        return Reply(answer=None, summary=" ".join(known) or result.reason, results=results)
    enclosure = f"[{best['low']}, {best['high']}]"
    value, summary = enclosure, f"The {limit} is in {enclosure}."
    if best["closed_form"]:
        strictly = find(subject.stating(f"({subject.text}) {side} {holds}")).result
        if strictly.witness is not None:
            summary = f"The {question} is {holds}, at {point_text(strictly.witness)}."
            return Reply(answer=True, value=holds, summary=summary, results=[result, strictly])
        if strictly:
            summary, results = f"{summary} It never reaches {holds}.", [*results, strictly]
    return Reply(answer=True, value=value, summary=summary, results=results)
