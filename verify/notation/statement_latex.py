"""A statement as one display in LaTeX, for a reader: a line for each clause, then what it ranges over."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from ..language.domains import Range, parse_domain
from ..language.functions import FUNCTIONS
from ..language.parser import parse
from ..language.printing import chain
from ..language.tree import Call, Node, Symbol, walk
from .latex import domain_latex, to_latex

WIDE = 64  # symbols, past which a display takes more lines

_NUMERIC_END = re.compile(r"(?<=[(\[ -])\\frac\{(\d+)\}\{(\d+)\}(?=[,)\]])")  # of an interval, whose brackets are short


def formula(text: str) -> str:
    return _with_primes(parse(text))


def statement(stated: Mapping[str, Any], after: str = "") -> str:
    """Without its definitions. `after` continues the claim."""
    claim = parse(stated["claim"])
    is_list = isinstance(claim, Call) and claim.head == "and" and not chain(claim)
    lines = [_clause(clause) for clause in (claim.args if isinstance(claim, Call) and is_list else [claim])]
    lines[-1] += after
    scope = conditions(stated["vars"], stated["assume"])
    scope = scope and r"\text{for } " + scope
    if len(lines) == 1 and width(lines[0] + scope) <= WIDE:
        return r" \qquad ".join(filter(None, (lines[0], scope)))
    return stacked([*lines, *filter(None, [scope])])


def conditions(vars: Mapping[str, str], assume: Sequence[str]) -> str:
    """A variable that an equation names needs no mention of its own, if it ranges over all the reals."""
    trees = list(map(parse, assume))
    named = {tree.args[0] for tree in trees if isinstance(tree, Call) and tree.head == "=="}
    shown = (name for name in vars if Symbol(name) not in named or parse_domain(vars[name]) != Range())
    alike = groupby(shown, vars.__getitem__)
    ranges = (_membership(list(names), domain) for domain, names in alike)
    return r",\ ".join([*ranges, *map(_assumption, trees)])


def _assumption(tree: Node) -> str:
    is_choice = isinstance(tree, Call) and tree.head == "or"
    return rf"\left({_with_primes(tree)}\right)" if is_choice else _with_primes(tree)


def stacked(lines: list[str]) -> str:
    return lines[0] if len(lines) == 1 else r"\begin{gathered} " + r" \\ ".join(lines) + r" \end{gathered}"


def width(latex: str) -> int:
    """Roughly, in symbols."""
    return len(re.sub(r"\\[a-z]+", "x", re.sub(r"\\(left|right|frac|mathrm|text)\b|\\,|[{}^_ ]", "", latex)))


def _clause(node: Node) -> str:
    links, whole = chain(node) if isinstance(node, Call) else [], _with_primes(node)
    if len(links) < 2 or width(whole) <= WIDE:
        return whole
    blank = to_latex(Symbol("x"))
    rest = (_with_primes(Call(link.head, (Symbol("x"), link.args[1]))).removeprefix(blank) for link in links)
    return r"\begin{aligned} " + _with_primes(links[0].args[0]) + " &" + r" \\ &".join(rest) + r" \end{aligned}"


def _membership(names: list[str], text: str) -> str:
    domain, variables = parse_domain(text), [to_latex(Symbol(name)) for name in names]
    if isinstance(domain, Range) and domain.low and domain.low == domain.high and not domain.whole:
        return " = ".join([*variables, to_latex(domain.low)])
    members = r"\lbrace 0, 1\rbrace" if text == "integers [0, 1]" else _NUMERIC_END.sub(r"\1/\2", domain_latex(domain))
    return rf"{', '.join(variables)} \in {members}"


def _with_primes(tree: Node) -> str:
    """f'(x) for a function of one variable, and a second derivative in one piece."""
    latex = to_latex(tree)
    for node in reversed(list(walk(tree))):
        match node:
            case Call("diff", (Call("diff", (body, inner)), variable)) if inner == variable:
                latex = _replaced(latex, node, _derivative(body, variable, 2))
            case Call("diff", (body, variable)):
                latex = _replaced(latex, node, _derivative(body, variable, 1))
    return latex


def _replaced(latex: str, derivative: Node, short: str) -> str:
    """A derivative with a prime needs no brackets before another factor."""
    long = to_latex(derivative)
    if not short.startswith(r"\frac"):
        latex = latex.replace(rf"\left({long}\right) \,", rf"{short} \,")
    return latex.replace(long, short)


def _derivative(body: Node, variable: Node, order: int) -> str:
    is_named = isinstance(body, Call) and body.head.isidentifier() and body.head not in (*FUNCTIONS, "if")
    if is_named and isinstance(body, Call) and body.args == (variable,):
        return to_latex(body).replace(r"\left(", "'" * order + r"\left(", 1)
    power = f"^{order}" if order > 1 else ""
    operand = " " + to_latex(body) if is_named else rf"\left[{to_latex(body)}\right]"
    return rf"\frac{{\partial{power}}}{{\partial {to_latex(variable)}{power}}}{operand}"
