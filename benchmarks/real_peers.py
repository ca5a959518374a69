"""A row of real_statements.py, as a question for SymPy, z3 or cvc5."""

from contextlib import suppress
from typing import Any

import cvc5
import sympy as sp
import z3

from verify import InputError
from verify.language.functions import FUNCTIONS, instantiate
from verify.language.heads import POWERS, RELATIONS
from verify.language.statement import Statement, read_statement
from verify.language.tree import Node, Number, Symbol, rational_value
from verify.notation.sympy_bridge import to_sympy


class Inexpressible(Exception):
    """The solver's language has no such function."""


def ask(peer: str, row: dict[str, Any]) -> bool | None:
    """Whether the peer finds the statement defined and true. None if it does not say."""
    statement = read_statement(row["claim"], row["vars"], row.get("assume", []), None)
    with suppress(Inexpressible, InputError, NotImplementedError):
        if peer == "sympy":
            return _sympy(statement)
        answer = {"z3": _z3, "cvc5": _cvc5}[peer](_Script(peer).of(statement))
        return {"unsat": True, "sat": False}.get(answer.strip())
    return None


def _sympy(statement: Statement) -> bool | None:
    """`simplify`, with the signs of the variables, and then `solveset` if there is just one."""
    symbols = {name: sp.Symbol(name, real=True) for name in statement.domains}
    guards = [to_sympy(guard, symbols) for guard in statement.guards]
    claim, ranges = to_sympy(statement.claim, symbols), {}
    for name, symbol in symbols.items():
        ranges[symbol] = sp.And(*(guard for guard in guards if guard.free_symbols == {symbol})).as_set()
        ranges[symbol] &= sp.Integers if name in statement.scope.integers else sp.Reals
    signs = {"positive": sp.Interval.open(0, sp.oo), "nonnegative": sp.Interval(0, sp.oo)}
    signed = {
        symbol: sp.Symbol(symbol.name, real=True, **{s: True for s, half in signs.items() if values.is_subset(half)})
        for symbol, values in ranges.items()
    }
    if (simple := sp.simplify(claim.subs(signed))) in (sp.true, sp.false):
        return bool(simple)
    return sp.solveset(~claim, *next(iter(ranges.items()))).is_empty if len(ranges) == 1 else None


def _z3(script: str) -> str:
    solver = z3.Solver()
    solver.from_string(script)
    return str(solver.check())


def _cvc5(script: str) -> str:
    solver = cvc5.Solver(cvc5.TermManager())
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic ALL){script}(check-sat)", "row")
    answer = ""
    while not (command := parser.nextCommand()).isNull():
        answer = command.invoke(solver, parser.getSymbolManager())
    return answer


class _Script:
    """SMT-LIB that is satisfiable if the claim is false or undefined somewhere. Logarithms and roots get names."""

    def __init__(self, solver: str) -> None:
        self._is_z3 = solver == "z3"
        self._lines: list[str] = []
        self._named: dict[str, str] = {}
        self._needs: list[str] = []  # for the claim to be defined
        self._branch = "true"

    def of(self, statement: Statement) -> str:
        for name in statement.domains:
            self._lines.append(f"(declare-const v_{name} Real)")
            self._lines += [f"(assert (is_int v_{name}))"] if name in statement.scope.integers else []
        guards = [f"(assert {self._term(guard)})" for guard in statement.guards]
        self._needs = []
        claim = self._term(statement.claim)
        return "\n".join([*self._lines, *guards, f"(assert (not (and true {claim} {' '.join(self._needs)})))"])

    def _term(self, node: Node) -> str:
        if isinstance(node, Symbol):
            return f"v_{node.name}"
        if (value := rational_value(node)) is not None or isinstance(node, Number):
            size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
            return size if value >= 0 else f"(- {size})"
        if node.head in FUNCTIONS and (definition := FUNCTIONS[node.head].definition):
            return self._term(instantiate(definition, node.args))
        if node.head == "if":
            return self._conditional(*node.args)
        args = [self._term(argument) for argument in node.args]
        match node.head:
            case "pi":
                return "pi" if self._is_z3 else "real.pi"
            case "exp":
                return self._exp(*args)
            case "log":
                return self._log(*args)
            case "abs":
                return f"(ite (>= {args[0]} 0.0) {args[0]} (- {args[0]}))"
            case "/":
                self._need(f"(distinct {args[1]} 0.0)")
            case head if head in POWERS:
                return self._power(*args, node.args[1])
            case head if head not in (*"+-*", "and", "or", "sin", "cos", "atan", *RELATIONS):
                raise Inexpressible
        names = {"==": "=", "!=": "distinct", "atan": "atan" if self._is_z3 else "arctan"}
        return f"({names.get(node.head, node.head)} {' '.join(args)})"

    def _conditional(self, condition: Node, taken: Node, other: Node) -> str:
        test, outer, values = self._term(condition), self._branch, []
        for case, branch in ((test, taken), (f"(not {test})", other)):
            self._branch = f"(and {outer} {case})"
            values.append(self._term(branch))
        self._branch = outer
        return f"(ite {test} {' '.join(values)})"

    def _exp(self, argument: str) -> str:
        return f"(^ euler {argument})" if self._is_z3 else f"(exp {argument})"

    def _log(self, argument: str) -> str:
        return self._solution(f"(> {argument} 0.0)", f"(= {self._exp('#')} {argument})")

    def _power(self, base: str, exponent: str, written: Node) -> str:
        count = rational_value(written)
        if count is None:
            self._lines.append(f"(assert (> {base} 0.0))")  # an easier question, which is all that logarithms can put
            return self._exp(f"(* {exponent} {self._log(base)})")
        if count.denominator > 1:
            base = self._solution(f"(>= {base} 0.0)", f"(and (>= # 0.0) (= (*{' #' * count.denominator}) {base}))")
        product = f"(* 1.0 1.0{f' {base}' * abs(count.numerator)})"
        if count < 0:
            self._need(f"(distinct {base} 0.0)")
        return product if count >= 0 else f"(/ 1.0 {product})"

    def _solution(self, domain: str, equation: str) -> str:
        """A name for the # that meets the equation, where there is one."""
        self._need(domain)
        if equation not in self._named:
            name = self._named[equation] = f"n_{len(self._named)}"
            self._lines += [f"(declare-const {name} Real)", f"(assert (=> {domain} {equation.replace('#', name)}))"]
        return self._named[equation]

    def _need(self, condition: str) -> None:
        self._needs.append(f"(=> {self._branch} {condition})")
