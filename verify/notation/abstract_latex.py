"""The terms and domains of whole theorems in LaTeX."""

from ..language.abstract.domains import (
    DISTRIBUTIONS,
    FUNCTIONS,
    NATURALS,
    PAIRS,
    SETS,
    SIGNS,
    SPACE,
    SUBSETS,
    is_integral,
    is_numeric,
    parts_of,
    shown_loop,
    vector_length,
)
from ..language.heads import (
    ALL,
    ANY,
    BINDERS,
    CHANCE,
    DOMAIN,
    FINITE,
    IN_SUBSET,
    INTEGRAL,
    LAMBDA,
    PRODUCT_OF,
    SAME,
    TOTAL,
    ZERO_VECTOR,
)
from ..language.printing import RELATION, SUM
from ..language.tree import INFINITY, MINUS_INFINITY, ONE, ZERO, Call, Node, Symbol, call
from .latex import at_level, index_range, set_as_base, to_latex

_NAMED: dict[Node, str] = {
    SPACE: r"\mathcal{V}",
    SETS: r"\mathrm{Set}",
    SIGNS: r"\lbrace -1, 1\rbrace",
    NATURALS: r"\mathbb{N}_0",
}
_ENDLESS = (Symbol("oo"), Symbol("inf"), INFINITY)


def abstract_latex(node: Call) -> str | None:
    """None for a call that is set like any other."""
    match node.head, node.args:
        case "inner", (left, right):
            return rf"\left\langle {to_latex(left)}, {to_latex(right)}\right\rangle"
        case "norm", (vector,):
            return rf"\left\lVert {to_latex(vector)}\right\rVert"
        case "grad", (function, point):
            return rf"\nabla {set_as_base(function)}\left({to_latex(point)}\right)"
        case head, (term,) if head == FINITE:
            return rf"{at_level(term, SUM)} \text{{ is finite}}"
        case "not", (formula,):
            return rf"\neg\left({to_latex(formula)}\right)"
        case "implies", (premise, conclusion):
            return rf"\left({at_level(premise, RELATION)} \implies {at_level(conclusion, RELATION)}\right)"
        case "integral", (body, Symbol() as variable, low, high):
            return _integral(body, variable, low, high)
        case head, (left, right) if head in ("in", IN_SUBSET, SAME):
            return f"{at_level(left, SUM)} {'=' if head == SAME else chr(92) + 'in'} {_collection(right)}"
    if node.head in (TOTAL, ZERO_VECTOR, DOMAIN):
        return structure_latex(node) if node.head == DOMAIN else to_latex(node.args[0] if node.args else ZERO)
    return _loop(node) if node.head in BINDERS else _predicate(node)


def _predicate(node: Call) -> str | None:
    function, *constants = map(set_as_base, node.args)
    match node.head, constants:
        case "is_convex", ([] | ["0"]):
            words = r"\text{ is convex}"
        case "is_convex", [strength]:
            words = rf"\text{{ is }} {strength}\text{{-strongly convex}}"
        case "is_smooth" | "is_lipschitz", [bound]:
            words = rf"\text{{ is }} {bound}\text{{-{'smooth' if node.head == 'is_smooth' else 'Lipschitz'}}}"
        case "is_increasing", []:
            words = r"\text{ is non-decreasing}"
        case "is_differentiable", [point]:
            words = rf"\text{{ is differentiable at }} {point}"
        case _:
            return None
    return function + words


def _integral(body: Node, variable: Node, low: Node, high: Node) -> str:
    return rf"\left(\int_{{{_end(low)}}}^{{{_end(high)}}} {at_level(body, SUM + 1)} \, d{to_latex(variable)}\right)"


def _loop(node: Call) -> str:
    body, names, source, test = shown_loop(node)
    head, member = node.head, to_latex(Call(",", tuple(names)) if names[1:] else names[0])
    if head == INTEGRAL:
        return _integral(body, names[0], *parts_of(source)[1])
    joint = r"\sim" if head == CHANCE else r"\in"
    below = f"{member} {joint} {_collection(source)}" + (rf",\ {to_latex(test)}" if test else "")
    if head in (ALL, ANY):
        return rf"\left({chr(92)}{'forall' if head == ALL else 'exists'}\, {below} :\ {to_latex(body)}\right)"
    if head == LAMBDA:
        return rf"\left({below} \mapsto {to_latex(body)}\right)"
    if head == PRODUCT_OF and not test and isinstance(source, Call) and source.head == "range" and len(source.args) < 3:
        first, last = index_range(source)
        return rf"\prod_{{{member} = {first}}}^{{{last}}}\left[{to_latex(body)}\right]"
    operator = {CHANCE: r"\Pr", PRODUCT_OF: r"\prod"}.get(head, "\\" + head.removesuffix(" for"))
    return rf"{operator}_{{{below}}}\left[{to_latex(body)}\right]"


def _collection(source: Node) -> str:
    if isinstance(source, Call) and source.head == "range" and len(source.args) < 3:
        return r"\lbrace {}, \dots, {}\rbrace".format(*index_range(source))
    return r"\mathrm{list}" * (isinstance(source, Call) and source.head == ",") + at_level(source, SUM)


def _end(end: Node) -> str:
    is_lowest = end == MINUS_INFINITY or end in [call("-", each) for each in _ENDLESS]
    return r"\infty" if end in _ENDLESS else r"-\infty" if is_lowest else to_latex(end)


def structure_latex(tree: Node) -> str:
    kind, args = parts_of(tree)
    if tree in _NAMED or not kind:
        return _NAMED.get(tree) or _collection(tree)
    if is_numeric(tree):
        if args == (MINUS_INFINITY, INFINITY):
            return r"\mathbb{Z}" if is_integral(tree) else r"\mathbb{R}"
        if (kind, args) == ("integers []", (ZERO, ONE)):
            return r"\lbrace 0, 1\rbrace"
        interval = f"{kind[-2]}{_end(args[0])}, {_end(args[1])}{kind[-1]}"
        return rf"\left(\mathbb{{Z}} \cap {interval}\right)" if is_integral(tree) else interval
    parts = list(map(structure_latex, args))
    if length := vector_length(tree):
        return (rf"\left({parts[1]}\right)" if "^" in parts[1] else parts[1]) + f"^{{{to_latex(length)}}}"
    if kind in (FUNCTIONS, PAIRS):
        return rf"\left({parts[0]} {chr(92)}{'to' if kind == FUNCTIONS else 'times'} {parts[1]}\right)"
    name = {SUBSETS: "subsets", DISTRIBUTIONS: "distributions"}.get(kind, kind)
    return rf"\mathrm{{{name}}}\left({parts[0]}\right)"
