"""Whole texts: a claim with its conditions, a list of conditions, a domain, and the head of a definition."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from ...language.domains import Domain
from ...language.errors import InputError
from ...language.heads import RELATIONS
from ...language.printing import to_text
from ...language.tree import Call, Node, Symbol, relations, variables
from .atoms import Reader
from .domains import read_domain
from .heads import ALL, ANY, plain_text
from .markup import CONDITION_WORD
from .tokens import FOR_ALL, Token, depths

_END_THEM = "End the conditions with a colon"


@dataclass
class Clauses:
    claim: Node | None = None
    conditions: list[Node] = field(default_factory=list)
    domains: list[tuple[str, Domain]] = field(default_factory=list)

    def text(self) -> str:
        given = [
            *(f"{name} in {domain.text()}" for name, domain in self.domains),
            *map(plain_text, self.conditions),
        ]
        claim = [plain_text(self.claim)] if self.claim else []
        return ", assuming ".join([*claim, *([" and ".join(given)] if given else [])])


def read_claim(reader: Reader) -> Clauses:
    at, read = reader.at, Clauses()
    if at.take("for", "if") or _is_membership(reader):
        _add_condition(reader, read)
        while _is_more_before_the_claim(reader):
            is_open = at.peek(-1).text == "," and not {":", r"\implies"} & {t.text for t in at.tokens[at.position :]}
            start, count = at.position, len(read.conditions)
            _add_condition(reader, read)
            if is_open and not all(map(_is_a_bound, read.conditions[count:])) and reader.doubts.second(_END_THEM):
                at.position, read.conditions = start, read.conditions[:count]
                break
        while at.take(",", ":", ";", ".", r"\implies"):
            pass
    if any(token.text == r"\implies" for token in at.tokens[at.position :]):
        _claim_constants(reader)
    if at.peek().text == r"\exists":
        read.claim = _quantified(reader)
        if at.peek().kind != "end":
            raise InputError("it is ambiguous whether what follows is inside the quantifier: put every condition first")
        return read
    read.claim = _with_arrows(reader, read)
    while at.take(",", ";") and at.peek().text not in ("for", "if"):
        if at.peek().text == "(" and _is_one_bracket(at.tokens[at.position :]):
            at.advance()
            _add_conditions(reader, read)
            at.expect(")")
        elif _is_membership(reader) or reader.doubts.second("Write 'and' for a second claim, or 'for' for a condition"):
            _add_conditions(reader, read)
        else:
            read.claim = Call("and", (read.claim, reader.formula()))
    while at.take("for", "if"):
        count = len(read.conditions) + len(read.domains)
        _add_conditions(reader, read)
        if at.peek().text in ("for", "if") and read.conditions and len(read.conditions) + len(read.domains) > count + 1:
            raise InputError(
                f"it is ambiguous: {to_text(read.conditions[-1])} could be a condition, or a second claim with"
                " conditions of its own. State one claim at a time"
            )
    return read


def _with_arrows(reader: Reader, read: Clauses) -> Node:
    """One implication gives an assumption. Of several arrows, each joins its two neighbours."""
    parts, arrows = [reader.formula()], list[str]()
    while arrow := reader.at.take(r"\implies", r"\iff"):
        parts.append(reader.formula())
        arrows.append(arrow)
    if arrows in ([], [r"\implies"]):
        read.conditions += parts[:-1]
        return parts[-1]
    steps = zip(arrows, pairwise(parts), strict=True)
    pairs = (pair for arrow, own in steps for pair in ((own, own[::-1]) if arrow == r"\iff" else (own,)))
    return Call("and", tuple(Call("implies", pair) for pair in pairs))


def _quantified(reader: Reader) -> Node:
    """From the first \\exists on, the order of the quantifiers matters."""
    at = reader.at
    if not (word := at.take(r"\exists", "for")):
        return reader.formula()
    name, collection = reader.member()
    while at.take(",", ":", "such", "that"):
        pass
    with reader.binding(name):
        return Call(ALL if word == "for" else ANY, (at.nested(lambda: _quantified(reader)), collection, Symbol(name)))


def _is_a_bound(condition: Node) -> bool:
    """Whether each of its relations has a variable alone on one side, and not on the other."""
    sides = (relation.args for relation in relations(condition))
    return all(
        any(isinstance(a, Symbol) and a.name not in variables(b) for a, b in (pair, pair[::-1])) for pair in sides
    )


def read_conditions(reader: Reader) -> Clauses:
    read = Clauses()
    reader.at.take("for")
    _add_conditions(reader, read)
    if not (read.conditions or read.domains):
        raise reader.at.unexpected("a relation")
    return read


def _is_more_before_the_claim(reader: Reader) -> bool:
    """The claim follows a colon, or else the last comma that no bracket holds."""
    at, rest = reader.at, reader.at.tokens[reader.at.position + 1 :]
    outer = [token.text for token, depth in zip(rest, depths(rest), strict=True) if depth == 0]
    later = at.peek(1).text != ":" and any(text in (",", ":", r"\implies") for text in outer)
    return bool(at.take("and") or (later and at.take(",")))


def _is_one_bracket(tokens: Sequence[Token]) -> bool:
    return 0 not in depths(tokens[:-1])


def _is_membership(reader: Reader) -> bool:
    ahead = 0
    while reader.at.peek(ahead).kind in ("name", "number") or reader.at.peek(ahead).text in (",", "_"):
        ahead += 1
    return reader.at.peek(ahead).text == r"\in"


def _add_conditions(reader: Reader, read: Clauses) -> None:
    _add_condition(reader, read)
    while reader.at.take(",", ";", "and"):
        reader.at.take("and")
        reader.at.take("for")
        _add_condition(reader, read)


def _add_condition(reader: Reader, read: Clauses) -> None:
    """As in x > 0, in x, y > 0, or in x, y \\in [0, 1]. A name alone, as in "for all x", says nothing."""
    at, subjects = reader.at, list[str]()
    _claim_constants(reader)
    while isinstance(tree := reader.formula(), Symbol):
        if len(tree.name) > 2 and CONDITION_WORD.fullmatch(tree.name):
            raise InputError(f"state the condition '{tree.name}' as a relation")
        subjects.append(tree.name)
        if at.take(r"\in"):
            if values := reader.listed_values():
                read.conditions += [Call("or", tuple(Call("==", (Symbol(n), v)) for v in values)) for n in subjects]
                return
            domain = read_domain(reader)
            read.domains += [(name, domain) for name in subjects]
            return
        if not (at.peek(2).text in (",", r"\in", "_", *RELATIONS, "") and at.take(",")):
            return
    if subjects and not (isinstance(tree, Call) and tree.head in RELATIONS and isinstance(tree.args[0], Symbol)):
        raise InputError(f"state the condition on {subjects[0]} by itself")
    if not isinstance(tree, Call):
        raise at.unexpected("a relation")
    if subjects and at.peek().text == r"\implies" and variables(tree.args[1]) and reader.doubts.second(_END_THEM):
        subjects = []
    read.conditions += [*(Call(tree.head, (Symbol(name), tree.args[1])) for name in subjects), tree]
    if _may_share_its_ends(reader, tree) and reader.doubts.second("Give each variable its own condition"):
        upper = at.peek(2).text
        read.conditions.append(Call(tree.head, (tree.args[0], Symbol(at.peek(1).text))))
        start, at.position = at.position, at.position + 3
        read.conditions.append(Call(upper, (tree.args[1], reader.sum())))
        at.position = start


def _claim_constants(reader: Reader) -> None:
    """e and pi are variables if a quantifier or a domain names them, or if a condition is about nothing else."""
    rest = reader.at.tokens[reader.at.position :]
    listed = list(takewhile(lambda token: token.kind == "name" or token.text == ",", rest))
    own = list(takewhile(lambda token: token.text not in (",", ";", ":", "and", "for", "if", r"\implies"), rest))
    after = reader.at.peek(len(listed)).text
    is_list = all(a.kind != b.kind for a, b in pairwise(listed)) and after in (*RELATIONS, r"\in", ":", "")
    is_quantified = any(token.run == FOR_ALL for token in reader.at.tokens[: reader.at.position])
    is_quantified = is_quantified or after == r"\in" or len(listed) > 2
    names = [token for token in own if token.kind in ("name", "function")]
    for token in listed if is_list and is_quantified else names if len(names) == 1 else []:
        if token.font == "italic" and token.text in ("e", "pi", "π") and "_" not in (t.text for t in own):
            reader.names.as_variable(reader.names.spelling(token.text))


def _may_share_its_ends(reader: Reader, tree: Call) -> bool:
    """As in 0 < x, y < 1."""
    comma, name, relation = (reader.at.peek(k) for k in range(3))
    is_lower = tree.head in ("<", "<=") and not isinstance(tree.args[0], Symbol) and isinstance(tree.args[1], Symbol)
    return is_lower and comma.text == "," and name.kind == "name" and relation.text in ("<", "<=")


def read_head(reader: Reader) -> Node:
    name, parameters = reader.name(), list[Node]()
    if reader.at.take("("):
        while not parameters or reader.at.take(",", ";"):
            parameters.append(Symbol(reader.name()))
        reader.at.expect(")")
    return Call(name, tuple(parameters)) if parameters else Symbol(name)
