"""Names with their accents and subscripts, and the functions that are applied to what follows them."""

import re
from collections import defaultdict

from ...language.errors import InputError
from ...language.functions import FUNCTIONS
from ...language.heads import ENTRY
from ...language.tree import ZERO, Call, Node, Number, Symbol, call, number, variables
from .brackets import ACCENTS, BRACKETS, lone_argument
from .expressions import EULER, Expressions
from .indices import shifted
from .names import GREEK, built_in
from .tokens import BIG_OPERATORS, SHORT_FUNCTIONS, Token

_BRACKET_IT = "Bracket the function's argument"
_OFTEN_BARE = ("log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "atan", "atanh")
_INVERSES = {"tan": "atan", "tanh": "atanh", "sigmoid": "logit", "exp": "log"}
_INVERSES |= {inverse: name for name, inverse in _INVERSES.items()}
_INVERSES |= {"sin": "arcsin", "cos": "arccos", "sinh": "arsinh", "cosh": "arcosh"}
_STARS = ("*", r"\star")
_PIECES = re.compile("|".join(SHORT_FUNCTIONS))
_PRIMES = re.compile("(_prime)+$")
_USUAL_ARGUMENTS = "xyz"


class Symbols(Expressions):
    def name(self) -> str:
        """One with its subscript, which is a label: x_1 and p_hat are names."""
        start, name = self.at.position, self._stem()
        letter = next(token for token in self.at.tokens[start:] if token.kind == "name")
        suffix = self._suffix()
        while self.at.peek().text == "_" and not self._is_entry(name + suffix):
            self.at.advance()
            name += "_" + self._label()
        name = self.names.spelling(name + suffix + self._suffix())
        if self.at.peek().text != "_" or (letter.font == "bold" and name not in self.names.lengths):
            self._note_font(name, letter)  # a bold vector's entries are not bold
        return name

    def _stem(self) -> str:
        if accent := self.at.take(*ACCENTS):
            is_braced = self.at.take("{")
            noted = {name: set(fonts) for name, fonts in self.names.fonts.items()}
            name = self.at.nested(self.name if is_braced else self._stem)
            self.names.fonts = defaultdict(set, noted)  # the letter under an accent is no name of its own
            if is_braced:
                self.at.expect("}")
            return f"{name}_{accent[1:].removeprefix('math')}"
        if self.at.peek().kind != "name":
            raise self.at.unexpected("a name")
        token = self.at.advance()
        self.names.words[token.text].add(token.run)
        return self.names.spelling(token.text)

    def _suffix(self) -> str:
        start = self.at.position
        mark = self.at.take_script("'", *_STARS) if self.at.take("^") else self.at.take("'")
        if mark is None:
            self.at.position = start
            return ""
        return ("_prime" if mark == "'" else "_star") + self.at.nested(self._suffix)

    def _subscript(self) -> list[str]:
        """The texts of the one that comes next."""
        if self.at.peek(1).text != "{":
            return [self.at.peek(1).text]
        texts: list[str] = []
        while (token := self.at.peek(2 + len(texts))).text not in ("}", ""):
            texts.append(token.text)
        return texts

    def _is_entry(self, name: str) -> bool:
        texts = self._subscript()
        if f"{name}_{''.join(texts)}" in self.names.given:
            return False
        return name in self.names.lengths or texts == ["+"] or any(text in self._bound for text in texts)

    def _label(self) -> str:
        is_braced, label = self.at.take("{"), ""
        while not label or (is_braced and not self.at.take("}")):
            if not label and self.at.take(*_STARS):
                label = "star"
                continue
            if label and (sign := self.at.take("+", "-")):
                label += "_plus_" if sign == "+" else "_minus_"
            if self.at.peek().kind not in ("number", "name", "function") or "." in self.at.peek().text:
                raise self.at.unexpected("a subscript of letters and digits, or else a declared vector")
            if self.at.peek().font == "bold":
                raise InputError("a bold subscript could differ from a plain one: write it in the usual font")
            label += self.at.advance().text
        return label

    def _named(self) -> Node:
        if word := self._possible_word():
            return word
        first, name = self.at.peek(), self.name()
        vector, _, accent = name.rpartition("_")
        if accent == "bar" and vector in self.names.lengths and self.names.is_settled and not self._is_given(name):
            raise InputError(
                f"{name} could be the mean of {vector}, or a new variable: write mean({vector}), or declare it"
            )
        if _PRIMES.sub("", name) in self.names.functions or name in self.names.functions:
            return self._defined(name)
        if self.at.peek().text == "_" and self._subscript() != ["+"]:
            return self._entry(name)
        if name in self.names.lengths and self.at.take("["):  # as in the plain language
            entry = Call(ENTRY, (Symbol(name), self.sum()))
            self.names.counts_from_zero |= not entry.free.isdisjoint(self._bound)
            self.at.expect("]")
            return entry
        if name in self.names.lengths and self.at.peek().text == "(" and set(lone_argument(self.at)) & set(self._bound):
            return Call(ENTRY, (Symbol(name), self._subscript_value(self._items()[0])))
        value, after = self._value(name, first), self.at.peek()
        is_tight = not (self._is_latex or after.spaced) and (after.kind == "name" or after.text in ("-", "("))
        if value == EULER and is_tight and self.doubts.second("Write exp(...), or put spaces after the number e"):
            return Call("exp", (self._times_adjacent(self._signed(), []),))
        return value

    def _possible_word(self) -> Symbol | None:
        """Three letters in a row are a product only if each of them is a variable elsewhere."""
        run = self.at.peek().run
        if (
            self._is_latex
            and run in GREEK
            and not self._is_given(self.names.spelling(run))
            and self._are_variables(run)
        ):
            self._refuse_word(run, f"\\{run}, or a product")
        if "".join(self.at.peek(k).text for k in range(len(run))) != run or self._are_variables(run):
            return None
        if function := run[1:] and built_in(run.lower()):
            self._refuse_word(run, f"{function}, a name, or a product")
        if len(run) < 3:
            return None
        if not self.doubts.second(f"Declare or define {run}, or put spaces between the factors"):
            return None
        self.at.position += len(run)
        return Symbol(run)

    def _are_variables(self, run: str, letters: str | None = None) -> bool:
        return all(self._is_given(letter) or self.names.words[letter] - {run} for letter in letters or run)

    def _refuse_word(self, run: str, readings: str) -> None:
        if self.names.is_settled:
            raise InputError(f"it is ambiguous: {run} could be {readings}. Declare or define it, or space its parts")

    def _entry(self, vector: str) -> Node:
        if self.names.is_settled and vector not in self.names.lengths and vector not in self._local:
            raise InputError(f"{vector} has an index, so declare it as vector(K) or simplex(K)")
        self.at.expect("_")
        return Call(ENTRY, (Symbol(vector), self._subscript_value(self.argument())))

    def _subscript_value(self, index: Node) -> Node:
        """Counted from 0."""
        self.names.counts_from_zero |= index == ZERO
        self.names.indices |= variables(index).difference(self._bound)
        strays = [name for name in variables(index) - self.names.summed if not self._is_given(name)]
        if self.names.is_settled and strays:
            raise InputError(f"{min(strays)} is an index that no sum runs over: declare it, as in integers [1, K]")
        return shifted(index, -self.names.first_index)

    def _defined(self, name: str) -> Node:
        if self.at.peek().text not in BRACKETS:
            raise self.at.unexpected(f"the arguments of {name}, in brackets,")
        args = self._items()
        if name in self.names.functions:
            return self._at_index(Call(name, args))
        if len(args) > 1 or not isinstance(args[0], Symbol):
            raise InputError(
                "a derivative with a prime is taken at a variable; define it with diff for any other point"
            )
        tree = Call(function := _PRIMES.sub("", name), args)
        for _ in range(name.removeprefix(function).count("_prime")):
            tree = Call("diff", (tree, args[0]))
        return tree

    def _at_index(self, tree: Node) -> Node:
        """As in softmax(z)_i."""
        if self.at.peek().text != "_" or self._subscript() == ["+"]:
            return tree
        self.at.advance()
        return Call(ENTRY, (tree, self._subscript_value(self.argument())))

    def _function(self) -> Node:
        token = self.at.advance()
        self._refuse_a_word_around(token)
        name = token.text
        base: Node | None = None
        power: Node | None = None
        if name == "log10":
            name, base = "log", number(10)
        if token.run and self.at.peek().kind == "number" and not self.at.peek().spaced:
            script = "_" if name == "log" else "^"
            if self.at.peek(1).kind == "name" or self.at.peek(1).text == "(":
                is_lost = self.doubts.second(f"Write {script} before the number, or bracket the argument")
                self.at.tokens[self.at.position : self.at.position] = [
                    token._replace(kind="mark", text=script)
                ] * is_lost
        for _ in range(2):
            if name == "log" and base is None and self.at.take("_"):
                base = self._script()
            if power is None and self.at.take("^"):
                self._refuse_a_label()
                power = self._script()
        if power == number(-1) and self.doubts.second("Name the inverse, or write a fraction"):
            return Call(_INVERSES.get(name, f"inverse_of_{name}"), self._arguments(name))
        tree = self._at_index(Call(name, self._arguments(name)))
        if base is not None and base != EULER and isinstance(tree, Call):
            tree = Call("log2", tree.args) if base == number(2) else call("/", tree, Call("log", (base,)))
        return tree if power is None else Call("**", (tree, power))

    def _refuse_a_word_around(self, function: Token) -> None:
        """As in cost, which is cos(t) only if t is a variable elsewhere."""
        letters = "".join(set(_PIECES.sub("", function.run)) - set(_USUAL_ARGUMENTS))
        if letters and not built_in(function.run) and not self._are_variables(function.run, letters):
            self._refuse_word(function.run, f"a name, or hold the function {function.text}")

    def _script(self) -> Node:
        return call("-", self.argument()) if self.at.take("-") else self.argument()

    def _arguments(self, name: str) -> tuple[Node, ...]:
        if self.at.peek().text in BRACKETS or self.at.peek().text == "{":
            items = self._items()
            is_raised = name in _OFTEN_BARE and self.at.peek().text == "^"
            return (self._with_scripts(items[0]),) if is_raised and self.doubts.second(_BRACKET_IT) else items
        if name not in FUNCTIONS or FUNCTIONS[name].arity > 1:
            raise self.at.unexpected(f"the arguments of {name}, in brackets,")
        return (self._bare_argument(takes_coefficient=name != "sqrt"),)

    def _bare_argument(self, takes_coefficient: bool) -> Node:
        """One factor, or a number and one factor as in \\sin 2x. It ends where the next function begins."""
        argument = self._tight()
        while self._goes_on():
            is_coefficient = takes_coefficient and variables(argument) <= {"pi"} and self.at.peek(-1).kind != "mark"
            is_coefficient &= self.at.peek().kind == "name"
            is_spaced = self.at.peek().spaced and isinstance(argument, Number)
            if (not is_coefficient or is_spaced) and not self.doubts.second(_BRACKET_IT):
                return argument
            argument = call("*", argument, self._factor())
        if self.at.peek().text == "/" and self.at.peek(1).kind != "function" and self.doubts.second(_BRACKET_IT):
            self.at.advance()
            return call("/", argument, self._signed())
        return argument

    def _goes_on(self) -> bool:
        token = self.at.peek()
        return self._is_factor_next() and token.kind != "function" and token.text not in (*BIG_OPERATORS, r"\surd")
