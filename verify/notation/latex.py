"""Tree to LaTeX, using only macros that GitHub renders. Trees with different meanings never look alike."""

import re
from itertools import count

from ..language.binding import shown_name, substitute
from ..language.domains import Domain, Range, Samples, Vectors
from ..language.functions import FUNCTIONS
from ..language.heads import (
    ABSTRACT,
    APPLY,
    ENTRY,
    FILTER,
    GENERATORS,
    INFIMUM,
    LOCAL_OPERATORS,
    MAXIMUM,
    MEAN,
    MINIMUM,
    POWERS,
    PRODUCT_OF,
    RELATIONS,
    SUM_OF,
    SUPREMUM,
    VECTOR_OF,
)
from ..language.loop_printing import shown_generator
from ..language.printing import (
    ATOM,
    CONDITIONAL,
    PRODUCT,
    SUM,
    chain,
    level,
    shown_arguments,
    without_minus,
)
from ..language.tree import HALF, ONE, ZERO, Call, Node, Number, Symbol, call, walk

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi omega "
    "Gamma Delta Theta Lambda Xi Sigma Phi Psi Omega"
)
_NAMES = {name: "\\" + name for name in _GREEK.split()}
_NAMES |= {"eps": r"\varepsilon", "ell": r"\ell", "oo": r"\infty", "star": r"\ast"}
_WHOLE_NAMES = {"E": r"\mathrm{e}", "e": r"\mathtt{e}"}  # an italic e is the base of exp
_NO_VALUE = Call("/", (ZERO, ZERO))  # as a last branch, it is left out
_SUBSCRIPTED = "_"  # the head of an entry whose index is set as a subscript
_RELATIONS = {"<": r"\lt", "<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", ">": r"\gt"}
_OPERATORS = {SUM_OF: r"\sum", MEAN: r"\mathbb{E}", MINIMUM: r"\min", MAXIMUM: r"\max"}


def to_latex(node: Node) -> str:
    match node:
        case Number(value, spelling):
            return _number(node) if spelling or value.denominator > 1 else _whole(value.numerator)
        case Symbol():
            return _whole_name(shown_name(node))
        case Call("if"):
            return r"\begin{cases}" + _branches(node) + r"\end{cases}"
        case Call() if links := chain(node):
            rest = "".join(f" {_RELATIONS[link.head]} {_side(link.args[1])}" for link in links)
            return _side(links[0].args[0]) + rest
        case Call("and" | "or" as word, parts):
            return rf" \quad\text{{{word}}}\quad ".join(at_level(part, level(node) + 1) for part in parts)
        case Call(head, (left, right)) if head in RELATIONS:
            return f"{_side(left)} {_RELATIONS[head]} {_side(right)}"
        case Call("+", terms):
            signed = (
                f" + {at_level(t, PRODUCT)}" if (s := without_minus(t)) is None else f" - {at_level(s, PRODUCT)}"
                for t in _flat(terms)
            )
            return "".join(signed).removeprefix(" +").strip()
        case Call("-", (operand,)):
            return "-" + at_level(operand, PRODUCT)
        case Call("*", (left, right)):
            return _product(left, right)
        case Call("/", (top, bottom)):
            return rf"\frac{{{to_latex(top)}}}{{{to_latex(bottom)}}}"
        case Call("**", (base, exponent)) if exponent == HALF:
            return to_latex(Call("sqrt", (base,)))
        case Call(head, (base, exponent)) if head in POWERS:
            return f"{set_as_base(base)}^{{{to_latex(exponent)}}}"
        case Call("diff", (body, bound, *point)):
            written = rf"\frac{{\partial}}{{\partial {to_latex(bound)}}}\left[{to_latex(body)}\right]"
            elsewhere = [at for at in map(to_latex, point) if at != to_latex(bound)]
            return written + "".join(f"_{{{to_latex(bound)} = {at}}}" for at in elsewhere)
        case Call("limit", (body, bound, point)):
            return rf"\lim_{{{to_latex(bound)} \to {to_latex(point)}}}\left[{to_latex(body)}\right]"
        case Call(head, args) if head in FUNCTIONS and len(args) == FUNCTIONS[head].arity:
            return re.sub("#([12])", lambda m: to_latex(args[int(m[1]) - 1]), FUNCTIONS[head].latex)
    if node.head in ABSTRACT or (node.head in GENERATORS and getattr(node.args[1], "head", "") == FILTER):
        from .abstract_latex import abstract_latex

        if latex := abstract_latex(node):
            return latex
    return _generator(node) if node.head in GENERATORS else _call(node)


def _call(node: Call) -> str:
    if node.head == ENTRY:
        return rf"{set_as_base(node.args[0])}[{to_latex(node.args[1])}]"
    if node.head == _SUBSCRIPTED:
        vector = set_as_base(node.args[0])
        return (rf"\left({vector}\right)" if "_" in vector else vector) + f"_{{{to_latex(node.args[1])}}}"
    if node.head == APPLY:
        return rf"{to_latex(node.args[0])}\left({to_latex(node.args[1])}\right)"
    head, inside = _whole_name(node.head), ", ".join(map(to_latex, shown_arguments(node)))
    if node.head == ",":
        return rf"\left({inside}{'' if node.args[1:] else ','}\right)"
    return rf"{head}\left({inside}\right)" if node.args else head


def _whole_name(name: str) -> str:
    return _WHOLE_NAMES.get(name) or _name(name)


def _generator(node: Call) -> str:
    body, collection, names = shown_generator(node)
    others = {shown_name(part) for part in walk(body)}
    if any(other.endswith(f"_{names[0].name}") for other in others):  # in a loop over i, z_i would pass for an entry
        numbered = (f"{names[0].name}_{k}" for k in count(1))
        new = Symbol(next(name for name in numbered if not any(other.endswith(name) for other in others)))
        body, names[0] = substitute(body, {names[0].name: new}), new
    member, source, below = to_latex(Call(",", tuple(names)) if names[1:] else names[0]), to_latex(collection), ""
    match collection:
        case Call("range", (*start, end)) if len(start) < 2:
            first, last = index_range(collection)
            body = _with_subscripts(body, names[0]) if first == "0" else body
            source = rf"\lbrace {first}, \dots, {last}\rbrace"
            below = f"_{{{member} = {first}}}^{{{last}}}"
            if node.head == SUM_OF or (node.head == MEAN and first == "0"):
                share = rf"\frac{{1}}{{{to_latex(end)}}} " if node.head == MEAN else ""
                return rf"{share}\sum{below} {at_level(body, PRODUCT)}"
            below = "" if node.head == MEAN else below
        case Call(","):  # in round brackets, two members would look like an interval
            source = r"\mathrm{list}" + source
    if node.head == MEAN and isinstance(body, Call) and body.head == "if" and body.args[1:] == (ONE, ZERO):
        return rf"\Pr_{{{member} \sim {source}}}\left[{to_latex(body.args[0])}\right]"
    if node.head in _OPERATORS:
        joint = r"\sim" if node.head == MEAN else r"\in"
        return rf"{_OPERATORS[node.head]}{below or f'_{{{member} {joint} {source}}}'}\left[{to_latex(body)}\right]"
    head = "" if node.head == VECTOR_OF else _name(node.head.removesuffix(" for"))
    return rf"{head}\left({to_latex(body)} : {member} \in {source}\right)"


def index_range(indices: Call) -> tuple[str, str]:
    """The first member of a range, and the last."""
    *start, end = indices.args
    return to_latex(start[0] if start else ZERO), to_latex(_one_less(end))


def _one_less(end: Node) -> Node:
    match end:
        case Number(value):
            return Number(value - 1)
        case Call("+", (*terms, Number(value))):
            return call("+", *terms, *[Number(value - 1)] * (value != 1))
    return call("+", end, Number(-ONE.value))


def _with_subscripts(tree: Node, index: Symbol) -> Node:
    """For an index that is shown to count from 0. Any other stays in brackets, unlike the 1 of the name z_1."""
    if not isinstance(tree, Call) or index.name not in tree.free:
        return tree
    is_own = tree.head == ENTRY and tree.args[1] == index
    return Call(_SUBSCRIPTED if is_own else tree.head, tuple(_with_subscripts(part, index) for part in tree.args))


def with_all_subscripts(tree: Node) -> Node:
    """For a page that lists the variables, if none of their names could pass for an entry."""
    if not isinstance(tree, Call):
        return tree
    return Call(_SUBSCRIPTED if tree.head == ENTRY else tree.head, tuple(map(with_all_subscripts, tree.args)))


def _product(left: Node, right: Node, is_followed: bool = False) -> str:
    """An operator with a factor after it is bracketed, since it could otherwise reach over that factor."""
    match left:
        case Call("*", (earlier, last)):
            first = _product(earlier, last, is_followed=True)
        case _:
            first = rf"\left({to_latex(left)}\right)" if _is_operator(left) else at_level(left, PRODUCT)
    if isinstance(right, Call) and right.head == "*":
        second = _product(right.args[0], right.args[1], is_followed)
    else:
        second = rf"\left({to_latex(right)}\right)" if is_followed and _is_operator(right) else at_level(right, PRODUCT)
    looks_applied = second.startswith(r"\left(") and re.search(r"\\mathrm\{[^{}]*\}$", first)
    return first + (r" \cdot " if looks_applied or re.match(r"[0-9.]|\\frac|\\lim", second) else r" \, ") + second


def _is_operator(node: Node) -> bool:
    return isinstance(node, Call) and node.head in (*LOCAL_OPERATORS, *_OPERATORS, SUPREMUM, INFIMUM, PRODUCT_OF)


def _side(node: Node) -> str:
    """Of a relation. A definition is shown as one, and its body may be a formula."""
    return to_latex(node) if level(node) == CONDITIONAL else at_level(node, SUM)


def at_level(node: Node, least: int) -> str:
    return to_latex(node) if level(node) >= least else rf"\left({to_latex(node)}\right)"


def _flat(terms: tuple[Node, ...]) -> tuple[Node, ...]:
    """A sum needs no brackets where it begins another."""
    first = terms[0]
    return (*_flat(first.args), *terms[1:]) if isinstance(first, Call) and first.head == "+" else terms


def set_as_base(node: Node) -> str:
    latex = to_latex(node)
    is_open = _is_operator(node) or re.match(r"\\(log|ln|sin|cos|tan|arc|frac|mathrm\{atanh)", latex)
    has_own_script = ("^" in latex and getattr(node, "head", "") != "norm") or latex.endswith("!")
    return rf"\left({latex}\right)" if is_open or has_own_script or level(node) < ATOM else latex


def _number(node: Number) -> str:
    if node.spelling and "e" not in node.spelling.lower():
        return node.spelling.replace("_", "")
    value = node.value
    if value.denominator == 1:
        return _whole(value.numerator)
    return ("-" if value < 0 else "") + rf"\frac{{{_whole(abs(value.numerator))}}}{{{_whole(value.denominator)}}}"


def _whole(value: int) -> str:
    return re.sub(r"^(-?)1(0{7,})$", lambda found: f"{found[1]}10^{{{len(found[2])}}}", str(value))


def _name(name: str) -> str:
    if name.endswith("'"):
        return _name(name[:-1]) + "'"
    if name in _NAMES:
        return _NAMES[name]
    if len(name) == 1 and name != "_":
        return name if name.isascii() else rf"\text{{{name}}}"  # a Greek letter is another name than its spelling
    stem, _, index = name.partition("_")
    if index and (len(stem) == 1 or stem in _NAMES):
        return f"{_name(stem)}_{{{_name(index)}}}"
    return r"\mathrm{" + name.replace("_", r"\_") + "}"


def _branches(node: Node) -> str:
    match node:
        case Call("if", (condition, taken, other)):
            rest = "" if other == _NO_VALUE else rf" \\ {_branches(other)}"
            return rf"{at_level(taken, SUM)} & \text{{if }} {to_latex(condition)}{rest}"
    return rf"{to_latex(node)} & \text{{otherwise}}"


def domain_latex(domain: Domain) -> str:
    if isinstance(domain, Vectors):
        return to_latex(Call(domain.kind, (domain.length,)))
    if isinstance(domain, Samples):
        return to_latex(Call(domain.kind, (Symbol(domain.parent),) if domain.parent else ()))
    if not isinstance(domain, Range):
        from .abstract_latex import structure_latex

        return structure_latex(domain.tree)
    if not (domain.low or domain.high):
        return r"\mathbb{Z}" if domain.whole else r"\mathbb{R}"
    low = to_latex(domain.low) if domain.low else r"-\infty"
    high = to_latex(domain.high) if domain.high else r"\infty"
    return (r"\mathbb{Z} \cap " if domain.whole else "") + domain.bracketed(low, high)
