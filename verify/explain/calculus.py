"""The rules that move one variable, as a textbook tells them: a named function, its derivatives, and their signs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..checker.interface.algebra import derivative
from ..checker.interface.proofs import ENDLESS, Inference, Region, Theorem, resolve
from ..documents.blocks import Equal, Line, Part
from ..language.formulas import times
from ..language.heads import APPLY
from ..language.parser import parse
from ..language.tree import ONE, ZERO, Call, Node, Number, Symbol, call, difference, number, relations, variables
from ..numeric.gaps import is_strict, signed_terms
from ..numeric.simplify import length
from .conclusions import sum_of_products
from .narration import Narrating, Told, against_zero, gap_of, introducing, last_region, listed, ratio, strongest
from .phrasing import UNCLEAR, is_raw
from .tidying import tidied

SLACK = 6  # characters by which a function may be longer as its step wrote it
LONG = 14  # characters, past which an anchor gets a name

_TIMES = {2: "twice", 3: "three times", 4: "four times"}
_BRANCHES = frozenset({"if", "abs", "min", "max", "sign", "diff", "limit", "xlogy"})


@dataclass(frozen=True)
class Function:
    """The gap of a step's fact, as a function of the variable that the step moves."""

    name: str
    variable: Symbol
    body: Node  # as it is shown
    resolved: Node

    def at(self, place: Node | None = None, order: int = 0) -> Node:
        return Call(APPLY, (Symbol(self.name + "'" * order), place or self.variable))

    def derivative(self, order: int) -> Node:
        return self.resolved if not order else derivative(self.derivative(order - 1), self.variable.name)


def named(narrator: Narrating, inference: Inference, claim: Node) -> Function:
    """It is shown as the claim writes it, if it is the claim's own gap."""
    gap, region, phrasing = gap_of(inference.goal.claim), inference.goal.region, narrator.phrasing
    body, name = phrasing.stated(gap_of(parse(inference.step["fact"])), gap, region, SLACK), inference.step["variable"]
    moves_others = any(name in variables(value) for value in region.values.values())
    if (
        len(relations(claim)) == 1
        and not (moves_others or _has_branches(claim))
        and ratio(gap_of(claim), gap, region) == ONE
    ):
        body = phrasing.written(gap_of(claim))
    body = min(body, tidied(body), _divided_out(body), key=length)
    return Function(narrator.function_name(body, name), Symbol(name), body, gap)


def _divided_out(tree: Node) -> Node:
    if isinstance(tree, Call) and tree.head == "/":
        terms = (call("/", times(sign, term), tree.args[1]) for term, sign in signed_terms(tree.args[0]))
        return tidied(call("+", *terms))
    return tree


def _has_branches(tree: Node) -> bool:
    return isinstance(tree, Call) and (tree.head in _BRANCHES or any(map(_has_branches, tree.args)))


def _definition(function: Function, depth: int) -> Line:
    others = sorted((variables(function.body) & variables(function.resolved)) - {function.variable.name})
    fixing = ("Fix ", *listed(list(map(Symbol, others))), ", and let ") if 0 < len(others) < 4 else ("Let ",)
    return Line((*fixing, Equal((function.at(), function.body)), "."), depth)


def rungs(narrator: Narrating, inference: Inference) -> list[Inference]:
    """The step, and those below it that only take the next derivative from the same place."""
    step, slope = inference.step, inference.premises["slope"]
    match narrator.main_steps(slope):
        case [below] if all(below.step.get(key) == step[key] for key in ("rule", "variable", "at", "upward")):
            if isinstance(ratio(gap_of(slope.goal.claim), gap_of(below.goal.claim), below.goal.region), Number):
                return [inference, *rungs(narrator, below)]
    return [inference]


def one_sided(narrator: Narrating, inference: Inference, claim: Node, depth: int) -> Iterator[Told]:
    function, ladder = named(narrator, inference, claim), rungs(narrator, inference)
    order, step, top = len(ladder), inference.step, ladder[-1]
    anchor, naming = _anchor(narrator, inference, depth)
    yield from [_definition(function, depth), *naming]
    yield from _lower_derivatives(narrator, function, ladder, depth)
    shown = _top_derivative(narrator, function, order, last_region(top.premises["slope"]))
    shown, why = _with_its_reason(narrator, function.derivative(order), shown, top.premises["slope"], depth + 1)
    sign = Equal((function.at(order=order), shown), _sign(top, order))
    words = ("Then " if order == 1 else "and ", sign, *_range(inference, anchor))
    yield from introducing(words, depth, why)
    starts, why = _starts(narrator, function, ladder, anchor, depth)
    conclusion = against_zero(function.at(), inference.goal.claim)
    if order == 1:
        trend = ("So ", Symbol(function.name), " increases" if step["upward"] else " decreases", ". As ")
        yield from introducing((*trend, *starts, ", we get ", conclusion), depth, why)
    else:
        way = (f", integrating {_TIMES.get(order, f'{order} times')} from ", anchor, " gives ", conclusion)
        yield from introducing(("As ", *starts, *way), depth, why)
    yield from _side_conditions(narrator, ladder)


def both_sides(narrator: Narrating, cases: Inference) -> tuple[Inference, Inference] | None:
    """The steps from one place upwards and downwards, if the two cases are no more than those."""
    found = [narrator.main_steps(branch) for branch in cases.premises.values()]
    if [[inference.step["rule"] for inference in steps] for steps in found] != [["anchor"], ["anchor"]]:
        return None
    down, up = sorted((steps[0] for steps in found), key=lambda inference: inference.step["upward"])
    is_alike = all(up.step.get(key) == down.step.get(key) for key in ("variable", "at", "limit"))
    if not is_alike or down.step["upward"] or not up.step["upward"] or up.step.get("limit"):
        return None
    ladders = [rungs(narrator, side) for side in (up, down)]
    # The fact must be one formula on both sides, which it is not if it was resolved with the case's help.
    region = cases.goal.region
    is_one = ratio(gap_of(up.goal.claim), gap_of(down.goal.claim), region) == ONE and len(set(map(len, ladders))) == 1
    starts = (gap_of(rung.premises["start"].goal.claim) for rung in ladders[0][1:])
    is_flat = all(_is_zero(start, up.goal.region) for start in starts)
    settles = ratio(gap_of(cases.goal.claim), gap_of(up.goal.claim), region) is not None
    return (up, down) if is_one and is_flat and settles and len(relations(cases.goal.claim)) == 1 else None


def two_sided(
    narrator: Narrating, cases: Inference, up: Inference, down: Inference, claim: Node, depth: int
) -> Iterator[Told]:
    function, ladders = named(narrator, up, claim), [rungs(narrator, side) for side in (up, down)]
    order, x, g = len(ladders[0]), function.variable, Symbol(function.name)
    anchor, naming = _anchor(narrator, up, depth)
    slopes = [ladder[-1].premises["slope"] for ladder in ladders]
    yield from [_definition(function, depth), *naming]
    yield from _lower_derivatives(narrator, function, ladders[0], depth)
    top = function.at(order=order)
    shown = _top_derivative(narrator, function, order, last_region(slopes[0]), cases.goal.region)
    why: list[Told] = []
    for slope, head in zip(slopes, "><", strict=True):
        own = narrator.support(slope, depth + 2)
        is_long = any(not line.is_aside for line in own)
        why += introducing(("For ", Call(head, (x, anchor))), depth + 1, own) if is_long else own
    lead = "Then " if order == 1 else "and "
    if order % 2:
        sign: tuple[Part, ...] = (", which has the sign of ", narrator.phrasing.written(difference(x, anchor)))
        yield from introducing((lead, Equal((top, shown)), *sign), depth, why)
    else:
        yield from introducing((lead, Equal((top, shown), ">=")), depth, why)
    starts, more = _starts(narrator, function, ladders[0], anchor, depth)
    conclusion = against_zero(function.at(), up.goal.claim)
    words: tuple[Part, ...] = ("As ", *starts, ", Taylor's theorem at ", anchor, " gives ", conclusion)
    if order == 1:
        words = ("So ", g, " is least at ", Equal((x, anchor)), ". As ", *starts, ", we get ", conclusion)
    elif order == 2:
        words = ("So ", g, " is convex. As ", *starts, ", it is least at ", Equal((x, anchor)), ", and ", conclusion)
    yield from introducing(words, depth, more)
    for branch, ladder in zip(cases.premises.values(), ladders, strict=True):
        yield from narrator.aside(branch)
        yield from _side_conditions(narrator, ladder)


def _anchor(narrator: Narrating, inference: Inference, depth: int) -> tuple[Node, list[Line]]:
    """How to write it, and the line that names it if it is long."""
    at, name = inference.step["at"], Symbol(f"{inference.step['variable']}_star")
    place = ENDLESS.get(at) or narrator.phrasing.neat(parse(at), inference.goal.region)
    if length(place) <= LONG or name.name in inference.premises["slope"].statement.domains:
        return place, []
    return name, [Line(("Write ", Equal((name, place)), "."), depth)]


def _lower_derivatives(
    narrator: Narrating, function: Function, ladder: Sequence[Inference], depth: int
) -> Iterator[Told]:
    shown = function.body
    for order, rung in enumerate(ladder[:-1], start=1):
        region = ladder[order].goal.region
        termwise = narrator.phrasing.neat(resolve(function.derivative(order), region), region)
        with suppress(*UNCLEAR):
            termwise = min(narrator.phrasing.slope(shown, rung.step["variable"], region), termwise, key=_ugliness)
        shown = termwise
        yield Line(("Then " if order == 1 else "and ", Equal((function.at(order=order), shown))), depth)


def _ugliness(form: Node) -> tuple[bool, int]:
    return is_raw(form), length(form)


def _top_derivative(
    narrator: Narrating, function: Function, order: int, region: Region, whole: Region | None = None
) -> Node:
    """In the form that shows its sign on the region, and that is right on the `whole` too."""
    shown = function.derivative(order)
    with suppress(*UNCLEAR):
        shown = narrator.phrasing.signed(resolve(function.derivative(order), region), region)
    with suppress(*UNCLEAR):
        if whole and not whole.is_zero(resolve(difference(shown, function.derivative(order)), whole)):
            return narrator.phrasing.signed(resolve(function.derivative(order), whole), whole)
    return shown


def _with_its_reason(
    narrator: Narrating, value: Node, shown: Node, proof: Theorem, depth: int
) -> tuple[Node, list[Told]]:
    """If one rewriting of the derivative itself shows its sign, it is shown in that form and needs no more."""
    match narrator.main_steps(proof):
        case [only] if only.step["rule"] == "rewrite" and length(form := sum_of_products(parse(only.step["as"]))) < 70:
            for signed in (form, tidied(call("-", form))):
                if _is_zero(difference(signed, value), only.goal.region):
                    return signed, list(narrator.aside(proof))
    return shown, narrator.support(proof, depth)


def _sign(top: Inference, order: int) -> str:
    is_positive = top.step["upward"] or order % 2 == 0
    return (">" if is_positive else "<") + ("" if top.step.get("strict_slope") else "=")


def _range(inference: Inference, anchor: Node) -> tuple[Part, ...]:
    step, x = inference.step, Symbol(inference.step["variable"])
    far = [bound.args[1] for bound in strongest([relations(parse(text))[0] for text in step.get("far", [])])]
    ends = [*([] if step["at"] in ENDLESS else [anchor]), *far]
    if not ends:
        return ()
    if len(ends) == 2 and step["at"] not in ENDLESS:
        low, high = ends if step["upward"] else ends[::-1]
        return " for ", Call("and", (Call("<", (low, x)), Call("<", (x, high))))
    heads = [*([] if step["at"] in ENDLESS else ["><"[not step["upward"]]]), *["<>"[not step["upward"]]] * len(far)]
    return " for ", *listed([Call(head, (x, end)) for head, end in zip(heads, ends, strict=True)])


def _starts(
    narrator: Narrating, function: Function, ladder: Sequence[Inference], anchor: Node, depth: int
) -> tuple[list[Part], list[Told]]:
    """The values of the function and its lower derivatives at the anchor, and what shows their signs."""
    zeros: list[Node] = []
    others: list[Part] = []
    why: list[Told] = []
    for order, rung in enumerate(ladder):
        start, place = rung.premises["start"], function.at(anchor, order)
        region, is_flipped = last_region(start), order % 2 and not rung.step["upward"]
        value = _value(function, ladder, order)
        why += narrator.support(start, depth + 1)
        if rung.step.get("limit") or rung.step["at"] in ENDLESS:
            place = Call("limit", (function.at(order=order), function.variable, anchor))
        if _is_zero(value, region):
            zeros.append(place)
        else:
            head = ("<" if is_flipped else ">") + ("" if is_strict(start.goal.claim) else "=")
            others += [_signed_value(narrator, place, value, head, region)]
    return listed([*([Equal((*zeros, ZERO))] if zeros else []), *others]), why


def _value(function: Function, ladder: Sequence[Inference], order: int) -> Node:
    """Of a derivative at the anchor. The rung's own gap is a constant multiple of that derivative."""
    rung = ladder[order]
    sign = number(-1 if order % 2 and not rung.step["upward"] else 1)
    scale = ratio(call("*", sign, function.derivative(order)), gap_of(rung.goal.claim), rung.goal.region)
    return times(sign, scale or ONE, gap_of(rung.premises["start"].goal.claim))


def _signed_value(narrator: Narrating, place: Node, value: Node, head: str, region: Region) -> Equal:
    with suppress(*UNCLEAR):
        value = narrator.phrasing.signed(resolve(value, region), region)
    return Equal((place, value), "" if isinstance(value, Number) else head)


def _is_zero(tree: Node, region: Region) -> bool:
    with suppress(*UNCLEAR):
        return region.is_zero(resolve(tree, region))
    return False


def _side_conditions(narrator: Narrating, ladder: Sequence[Inference]) -> Iterator[Told]:
    for rung in ladder:
        yield from narrator.aside(rung.premises["defined"], whole=True)
        yield from () if rung is ladder[-1] else narrator.aside(rung.premises["slope"])


def concave(narrator: Narrating, inference: Inference, claim: Node, depth: int) -> Iterator[Told]:
    function, premises = named(narrator, inference, claim), inference.premises
    g, ends = Symbol(function.name), [parse(inference.step[end]) for end in ("low", "high")]
    yield _definition(function, depth)
    bend, least = _top_derivative(narrator, function, 2, last_region(premises["bend"])), ("least at ", ends[0])
    if bend == ZERO:
        yield Line(("It is affine in ", function.variable, ", and so is ", *least, " or at ", ends[1], "."), depth)
    else:
        sign = _signed_value(
            narrator, function.at(order=2), function.derivative(2), "<=", last_region(premises["bend"])
        )
        words = ("Then ", sign, ", so ", g, " is concave, and is ", *least, " or at ", ends[1])
        yield from introducing(words, depth, narrator.support(premises["bend"], depth + 1))
    proofs = [premises["at_low"], premises["at_high"]]
    values = [_end_value(narrator, function.at(end), proof) for end, proof in zip(ends, proofs, strict=True)]
    why = [line for proof in proofs for line in narrator.support(proof, depth + 1)]
    conclusion = against_zero(function.at(), inference.goal.claim)
    yield from introducing(("As ", *listed(values), ", we get ", conclusion), depth, why)
    yield from narrator.aside(premises["defined"], whole=True)


def _end_value(narrator: Narrating, place: Node, proof: Theorem) -> Equal:
    claim = proof.goal.claim
    return _signed_value(narrator, place, gap_of(claim), relations(claim)[0].head, last_region(proof))


def induction(narrator: Narrating, inference: Inference, claim: Node, depth: int) -> Iterator[Told]:
    function, premises = named(narrator, inference, claim), inference.premises
    n, first = function.variable, parse(inference.step["at"])
    yield _definition(function, depth)
    start = _end_value(narrator, function.at(first), premises["start"])
    yield from introducing(("First, ", start), depth, narrator.support(premises["start"], depth + 1))
    is_upward = inference.step.get("upward", True)
    following = call("+", n, ONE) if is_upward else difference(n, ONE)
    rise = _end_value(narrator, difference(function.at(following), function.at()), premises["rise"])
    far = (relations(parse(text))[0] for text in inference.step.get("far", []))
    reach = [Call(">=" if is_upward else "<=", (n, first)), *(Call(b.head, (following, b.args[1])) for b in far)]
    words = ("For ", *listed(reach), ", ", rise)
    yield from introducing(words, depth, narrator.support(premises["rise"], depth + 1))
    yield Line(("So by induction, ", against_zero(function.at(), inference.goal.claim), "."), depth)


def periodic(narrator: Narrating, inference: Inference, _claim: Node, depth: int) -> Iterator[Told]:
    x, period, proof = Symbol(inference.step["variable"]), parse(inference.step["period"]), inference.premises["proof"]
    fact = narrator.phrasing.neat(proof.goal.claim, inference.goal.region)
    within = Call("and", (Call("<=", (ZERO, x)), Call("<=", (x, period))))
    words = ("The left side of ", fact, " has the period ", period, ", so it is enough to show it for ", within)
    yield from introducing(words, depth, list(narrator.proof(proof, depth + 1, proof.goal.claim)))
    yield from narrator.aside(inference.premises["repeats"], whole=True)
