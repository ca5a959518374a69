"""A user's texts in the plain language. A statement that is plain throughout is left exactly as it is."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from ...language.binding import substitute
from ...language.domains import Domain, Range, parse_domain
from ...language.errors import InputError, TooLarge
from ...language.expansion import BUILT_IN
from ...language.parser import MAX_LENGTH, is_name, parse
from ...language.printing import chain, to_text
from ...language.statement import located
from ...language.tree import Call, Node, Symbol, variables, walk
from .atoms import Reader
from .chances import Chances
from .clauses import Clauses, read_claim, read_conditions, read_head
from .cursor import Cursor
from .domains import read_domain
from .doubts import Doubts, only_reading
from .heads import plain_text
from .inference import inferred, is_told_by_use, note_domain
from .layout import in_one_line
from .names import GREEK, Names, refuse_twins
from .tokens import tokens_of
from .unicode import is_typeset, with_plain_operators
from .usage import Usage

_Read = TypeVar("_Read")
_HOLDER = "the_formula"
_LATEX = re.compile(r"[\\$]|[_^]\{")
_GENERATOR_OR_CONDITIONAL = re.compile(r"\belse\b|\bfor\s[\w\s,()]{1,80}?\sin\s+(?!\[|\([^(),]*,[^(),]*[)\]]\W*$)")


def plain_statement(claim: Any, vars: Any, assume: Sequence[Any], where: Any) -> tuple[Any, Any, Sequence[Any], Any]:
    """The arguments of `read_statement`, which is left to refuse those that are not text."""
    given: list[Any] = [{} if mapping is None else mapping for mapping in (vars, where)]
    if not all(isinstance(mapping, Mapping) for mapping in given):
        return claim, vars, assume, where
    domains, definitions = given
    texts = [claim, *assume, *domains, *definitions, *definitions.values()]
    if not all(isinstance(text, str) for text in (*texts, *domains.values())):
        return claim, vars, assume, where
    declared = {name for text in (*domains, *definitions) for name in re.findall(r"\w+", text)}
    readers = [*((text, parse) for text in texts), *((text, parse_domain) for text in domains.values())]
    notation = [text for text, read_plainly in readers if _is_notation(text, read_plainly, declared)]
    if not notation:
        return claim, vars, assume, where
    refuse_twins(text for text, _ in readers)
    translation = _Translation(Usage() if is_told_by_use(notation, domains, declared) else None)
    translation.statement(claim, domains, assume, definitions)  # to learn what each name is
    translation.names.is_settled = True
    return translation.statement(claim, domains, assume, definitions)


def plain_formula(text: Any, vars: Any = None, arguments: Sequence[str] = ()) -> tuple[Any, Any]:
    """An expression in some real `arguments`, and the domains of its parameters."""
    if not isinstance(vars or {}, Mapping):
        return text, vars
    added = {name: "reals" for name in arguments if name not in (vars or {})}
    _, domains, _, where = plain_statement("0 == 0", {**added, **(vars or {})}, (), {_HOLDER: text})
    return where[_HOLDER], {name: domain for name, domain in domains.items() if name not in added}


def plain_domain(text: str, vars: Mapping[str, str] | None = None) -> str:
    """Beside the variables that its ends may use."""
    return str(plain_statement("0 == 0", {**(vars or {}), _HOLDER: text}, (), None)[1][_HOLDER])


def _is_notation(text: str, read_plainly: Callable[[str], object], declared: Collection[str]) -> bool:
    if text.isascii() and "{" not in text and not _LATEX.search(text):
        return False
    return _plainly(text, read_plainly) is None or bool(_typeset_names(text, declared))


def _typeset_names(text: str, declared: Collection[str]) -> list[str]:
    """Such as π and eˣ, unless the user declares them or a loop binds them."""
    looped = re.findall(r"\w+", " ".join(re.findall(r"\bfor\s([\w\s,()]{1,80}?)\sin\s", text)))
    return [name for name in re.findall(r"\w+", text) if is_typeset(name, declared) and name not in looped]


def _plainly(text: str, read: Callable[[str], _Read]) -> _Read | None:
    with suppress(InputError):
        return read(text)
    return None


class _Translation:
    def __init__(self, usage: Usage | None) -> None:
        self.names, self._usage = Names(is_by_use=bool(usage)), usage
        self._plain: set[Node] = set()  # the trees that were given in the plain language

    def statement(
        self, claim: str, vars: Mapping[str, str], assume: Sequence[str], where: Mapping[str, str]
    ) -> tuple[str, dict[str, str], list[str], dict[str, str]]:
        names = self.names
        names.fonts.clear()
        declared = [names.as_variable(self._name(text)) for text in vars]
        heads = [self._head(text) for text in where]
        declared_bold = {name for name, fonts in names.fonts.items() if "bold" in fonts}
        names.given |= {*declared, *(head.name for head in heads if isinstance(head, Symbol))}
        names.functions |= {head.head for head in heads if isinstance(head, Call)}
        domains: dict[str, Domain] = {}
        for name, text in zip(declared, vars.values(), strict=True):
            if name in domains:
                raise InputError(f"{name} is declared twice")
            domains[name] = self._domain(text)
            self._declare(name, domains[name])
        stated = self._clauses(claim, read_claim)
        conditions: list[Node] = []
        for clauses in (*(self._clauses(text, read_conditions) for text in assume), stated):
            for name, domain in clauses.domains:
                is_a_space = self._usage and domain.text().startswith("vector") and not domain.uses <= domains.keys()
                domain = parse_domain("space") if is_a_space else domain
                conditions += _further(name, domains.setdefault(name, domain), domain)
                self._declare(name, domains[name])
            conditions += clauses.conditions
        definitions: dict[str, Node] = {}
        for head, text in zip(heads, where.values(), strict=True):
            if to_text(head) in definitions:
                raise InputError(f"{to_text(head)} is defined twice")
            definitions[to_text(head)] = self._expression(text, variables(head))
        if names.is_settled:
            names.check_fonts(declared_bold)
        tree = stated.claim or Symbol("")
        definitions |= self._opening_definition(tree, [*conditions, *definitions.values()])
        plain_domains = {name: domain.text() for name, domain in domains.items()}
        text_of = self._texts([tree, *conditions, *definitions.values()], plain_domains, heads, conditions)
        bodies = {head: text_of[body] for head, body in definitions.items()}
        return text_of[tree], plain_domains, [text_of[condition] for condition in conditions], bodies

    def _declare(self, name: str, domain: Domain) -> None:
        self.names.declare(name, domain)
        if self._usage:
            note_domain(self._usage, name, domain.text())

    def _opening_definition(self, claim: Node, others: Sequence[Node]) -> dict[str, Node]:
        """A chain such as y = x^2 >= 0 begins by saying what y is, if nothing else speaks of it."""
        match chain(claim) if isinstance(claim, Call) and claim not in self._plain else ():
            case Call("==", (Symbol(name), value)), *rest if name not in (*self.names.given, "pi", "E"):
                if not any(name in variables(tree) for tree in (*rest, *others)):
                    return {name: value}
        return {}

    def _texts(
        self, trees: Sequence[Node], domains: dict[str, str], heads: Sequence[Node], assumed: Sequence[Node]
    ) -> dict[Node, str]:
        read = [tree for tree in trees if tree not in self._plain]
        plain = dict(zip(trees, trees, strict=True))
        if self._usage and self.names.is_settled:
            local = frozenset().union(*map(variables, heads), self.names.functions) - domains.keys()
            plain |= zip(read, inferred(read, domains, local, assumed), strict=True)
        elif self._usage:
            for tree in read:
                self._usage.note_vectors(tree)
            self._usage.has_all_values = True
        return {tree: plain_text(own) for tree, own in plain.items()}

    def _expression(self, text: str, local: Collection[str]) -> Node:
        tree = self._plain_tree(text, local) or self._read(text, Reader.formula, plain_text, local)
        return self._without_stray_index(text, tree, local)

    def _name(self, text: str) -> str:
        return self.names.spelling(text) if is_name(text) else self._read(text, lambda reader: reader.name(), str)

    def _head(self, text: str) -> Node:
        match _plainly(text, parse):
            case Symbol(name):
                return Symbol(self.names.spelling(name))
            case Call(name, args) if is_name(name) and all(isinstance(part, Symbol) for part in args):
                return Call(self.names.spelling(name), tuple(Symbol(self.names.spelling(to_text(a))) for a in args))
        return self._read(text, read_head, to_text)

    def _domain(self, text: str) -> Domain:
        spelled = with_plain_operators(text).replace("∞", "oo").replace("π", self.names.spelling("π"))
        plain = _plainly(spelled, parse_domain)
        if plain and all(name == "pi" or name in self.names.given for name in plain.uses):
            return plain
        if plain and not isinstance(plain, Range):
            return plain
        prefix, bracket, rest = text.partition("integers")
        domain = self._read(rest if bracket and not prefix.strip() else text, read_domain, lambda d: d.text())
        return replace(domain, whole=True) if bracket and isinstance(domain, Range) else domain

    def _clauses(self, text: str, rule: Callable[[Reader], Clauses]) -> Clauses:
        if tree := self._plain_tree(text, ()):
            return Clauses(tree) if rule is read_claim else Clauses(conditions=[tree])
        clauses = self._read(text, rule, Clauses.text)
        for tree in filter(None, (clauses.claim, *clauses.conditions)):
            self._without_stray_index(text, tree, dict(clauses.domains))
        return clauses

    def _plain_tree(self, text: str, local: Collection[str]) -> Node | None:
        """Plain text stays plain beside LaTeX, unless it has names that only make sense as notation, such as xy."""
        is_python = not _LATEX.search(text) and bool(_GENERATOR_OR_CONDITIONAL.search(text))
        tree = _plainly(with_plain_operators(text) if is_python else text, parse)
        if tree is None:
            return None
        names, free = self.names, variables(tree).difference(local)
        if typeset := [name for name in free if is_typeset(name, names.given) and name != "π"]:
            if is_python:
                raise InputError(f"{_quoted(text)}: {min(typeset)} could be a name or a formula: type it with ** and *")
            return None
        called = {part.head for part in walk(tree) if isinstance(part, Call) and is_name(part.head)}
        strangers = {name for name in free if not (len(name) == 1 or "_" in name or name in GREEK or names.knows(name))}
        has_e = "e" in free and "e" not in names.given
        if not is_python and (strangers - {"oo"} or has_e or called - BUILT_IN - names.functions):
            return None
        spellings = {name: names.spelling(name) for name in variables(tree)} | ({"e": "E"} if has_e else {})
        names.values |= set(spellings.values())
        tree = substitute(tree, {name: Symbol(spelled) for name, spelled in spellings.items() if name != spelled})
        self._plain.add(tree)
        return tree

    def _without_stray_index(self, text: str, tree: Node, local: Collection[str]) -> Node:
        strays = (variables(tree) & self.names.summed).difference(local, self.names.given)
        if strays and self.names.is_settled:
            raise InputError(
                f"{_quoted(text)}: it is ambiguous: a sum or a limit ends at the next + or -, so this is\n"
                f"  {to_text(tree)}\nwith a free {min(strays)}, or else it goes on."
                f" Bracket its terms, or declare {min(strays)}."
            )
        return tree

    def _read(
        self, text: str, rule: Callable[[Reader], _Read], show: Callable[[_Read], str], local: Collection[str] = ()
    ) -> _Read:
        def read(doubts: Doubts) -> _Read:
            is_latex = bool(_LATEX.search(text))
            at = Cursor(in_one_line(tokens_of(text, self.names, is_latex), doubts, is_latex))
            given = at, self.names, doubts, is_latex, local
            reading = rule(Chances(*given, self._usage) if self._usage else Reader(*given))
            if at.peek().kind != "end":
                raise at.unexpected("an operator")
            return reading

        with located(_quoted(text)):
            if len(text) > MAX_LENGTH:
                raise TooLarge(f"the text has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
            return only_reading(read, show) if self.names.is_settled else read(Doubts())


def _further(name: str, declared: Domain, stated: Domain) -> list[Node]:
    """What a second domain adds to the first."""
    if declared == stated:
        return []
    if isinstance(declared, Range) and isinstance(stated, Range) and declared.whole >= stated.whole:
        return stated.constraints(name)
    raise InputError(f"{name} has two domains, {declared.text()} and {stated.text()}")


def _quoted(text: str) -> str:
    shown = "".join(c if c.isprintable() else " " for c in text)
    return f"in '{shown[:70]}{'...' * (len(shown) > 70)}'"
