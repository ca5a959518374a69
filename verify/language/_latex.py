"""Tree to LaTeX, using only macros that GitHub renders."""

import re

from ._functions import FUNCTIONS
from ._printing import ATOM, PRODUCT, SUM, chain, level, shown_arguments, shown_generator, without_minus
from ._tree import (
    APPLY,
    ENTRY,
    GENERATORS,
    HALF,
    MAXIMUM,
    MEAN,
    MINIMUM,
    POWERS,
    RELATIONS,
    SUM_OF,
    VECTOR_OF,
    ZERO,
    Call,
    Node,
    Number,
    Symbol,
    shown_name,
)

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi omega "
    "Gamma Delta Theta Lambda Xi Sigma Phi Psi Omega"
)
_NAMES = {name: "\\" + name for name in _GREEK.split()}
_NAMES |= {"eps": r"\varepsilon", "ell": r"\ell", "oo": r"\infty", "star": r"\ast", "E": r"\mathrm{e}"}
_RELATIONS = {"<": r"\lt", "<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", ">": r"\gt"}
_OPERATORS = {SUM_OF: r"\sum", MEAN: r"\mathbb{E}", MINIMUM: r"\min", MAXIMUM: r"\max"}


def to_latex(node: Node) -> str:
    match node:
        case Number(value, spelling):
            return _number(node) if spelling or value.denominator > 1 else str(value)
        case Symbol():
            return _name(shown_name(node))
        case Call("if"):
            return r"\begin{cases}" + _branches(node) + r"\end{cases}"
        case Call() if links := chain(node):
            rest = "".join(f" {_RELATIONS[link.head]} {to_latex(link.args[1])}" for link in links)
            return to_latex(links[0].args[0]) + rest
        case Call("and" | "or" as word, parts):
            return rf" \quad\text{{{word}}}\quad ".join(_at(part, level(node) + 1) for part in parts)
        case Call(head, (left, right)) if head in RELATIONS:
            return f"{to_latex(left)} {_RELATIONS[head]} {to_latex(right)}"
        case Call("+", terms):
            signed = (
                f" + {_at(t, PRODUCT)}" if (s := without_minus(t)) is None else f" - {_at(s, PRODUCT)}"
                for t in _flat(terms)
            )
            return "".join(signed).removeprefix(" +").strip()
        case Call("-", (operand,)):
            return "-" + _at(operand, PRODUCT)
        case Call("*", (left, right)):
            second = _at(right, PRODUCT)
            joint = r" \cdot " if re.match(r"[0-9.]|\\frac|\\lim", second) else r" \, "
            return _at(left, PRODUCT) + joint + second
        case Call("/", (top, bottom)):
            return rf"\frac{{{to_latex(top)}}}{{{to_latex(bottom)}}}"
        case Call("**", (base, exponent)) if exponent == HALF:
            return to_latex(Call("sqrt", (base,)))
        case Call(head, (base, exponent)) if head in POWERS:
            return f"{_base(base)}^{{{to_latex(exponent)}}}"
        case Call("diff", (body, bound, *point)):
            written = rf"\frac{{\partial}}{{\partial {to_latex(bound)}}}\left[{to_latex(body)}\right]"
            elsewhere = [at for at in map(to_latex, point) if at != to_latex(bound)]
            return written + "".join(f"_{{{to_latex(bound)} = {at}}}" for at in elsewhere)
        case Call("limit", (body, bound, point)):
            return rf"\lim_{{{to_latex(bound)} \to {to_latex(point)}}}\left[{to_latex(body)}\right]"
        case Call(head, args) if head in FUNCTIONS and len(args) == FUNCTIONS[head].arity:
            return re.sub("#([12])", lambda m: to_latex(args[int(m[1]) - 1]), FUNCTIONS[head].latex)
    return _generator(node) if node.head in GENERATORS else _call(node)


def _call(node: Call) -> str:
    if node.head == ENTRY:
        vector, index = _at(node.args[0], ATOM), to_latex(node.args[1])
        return (rf"\left({vector}\right)" if "_" in vector else vector) + f"_{{{index}}}"
    if node.head == APPLY:
        return rf"{to_latex(node.args[0])}\left({to_latex(node.args[1])}\right)"
    head = "" if node.head == "," else _name(node.head)
    return rf"{head}\left({', '.join(map(to_latex, shown_arguments(node)))}\right)" if node.args else head


def _generator(node: Call) -> str:
    body, collection, names = shown_generator(node)
    term, member = to_latex(body), to_latex(Call(",", tuple(names)) if names[1:] else names[0])
    joint = r"\sim" if node.head == MEAN else r"\in"
    below = f"{member} {joint} {to_latex(collection)}"
    if isinstance(collection, Call) and collection.head == "range" and len(collection.args) in (1, 2):
        first, end = (ZERO, *collection.args)[-2:]
        below = rf"{to_latex(first)} \le {member} \lt {to_latex(end)}"
    if node.head in _OPERATORS:
        return rf"{_OPERATORS[node.head]}_{{{below}}}\left[{term}\right]"
    head = "" if node.head == VECTOR_OF else _name(node.head.removesuffix(" for"))
    return rf"{head}\left({term} : {below}\right)"


def _at(node: Node, least: int) -> str:
    return to_latex(node) if level(node) >= least else rf"\left({to_latex(node)}\right)"


def _flat(terms: tuple[Node, ...]) -> tuple[Node, ...]:
    """A sum needs no brackets where it begins another."""
    first = terms[0]
    return (*_flat(first.args), *terms[1:]) if isinstance(first, Call) and first.head == "+" else terms


def _base(node: Node) -> str:
    latex = to_latex(node)
    has_own_script = "^" in latex or (isinstance(node, Call) and node.head in ("diff", "limit", *_OPERATORS))
    return rf"\left({latex}\right)" if has_own_script or level(node) < ATOM else latex


def _number(node: Number) -> str:
    if node.spelling and "e" not in node.spelling.lower():
        return node.spelling.replace("_", "")
    value = node.value
    if value.denominator == 1:
        return str(value)
    return ("-" if value < 0 else "") + rf"\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def _name(name: str) -> str:
    if name in _NAMES:
        return _NAMES[name]
    if len(name) == 1 and name != "_":
        return name
    stem, _, index = name.partition("_")
    if index and (len(stem) == 1 or stem in _NAMES):
        return f"{_name(stem)}_{{{_name(index)}}}"
    return r"\mathrm{" + name.replace("_", r"\_") + "}"


def _branches(node: Node) -> str:
    match node:
        case Call("if", (condition, taken, other)):
            return rf"{_at(taken, SUM)} & \text{{if }} {to_latex(condition)} \\ {_branches(other)}"
    return rf"{to_latex(node)} & \text{{otherwise}}"
