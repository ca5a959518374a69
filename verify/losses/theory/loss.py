"""What a margin loss and a scoring rule share: evidence, parameters, a student's answers, and display."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self

import sympy as sp

from ...checker.outcomes import Verdict
from ...documents.files import write_json
from ...engine.proving import prove
from ...engine.result import Result
from ...language.errors import InputError
from ...language.parser import parse
from ...language.statement import located
from ...language.tree import variables
from ...notation.latex import to_latex
from ...notation.sympy_bridge import Expr, to_sympy
from ...notation.text import point_text
from ..answers import Key
from ..family import Family
from ..formulas import Piece, expanded, joined, read_constant, read_formula
from ..slips import slips_in
from .prover import Argument, Line, Prover

FORMAT = "calverify-loss"
VERSION = 1
NO_CLOSED_FORM = "no closed form was confirmed"


@dataclass(frozen=True)
class Row:
    """One finding: `name == formula`, or else only the remark."""

    label: str
    name: str = ""
    formula: str | None = None
    remark: str = ""


class Definitions(Mapping[str, str]):
    """Derived when they are first read, so that a claims file pays only for the claims that are run."""

    def __init__(self, derive: Callable[[], dict[str, str]]) -> None:
        self._derived = cache(derive)

    def __getitem__(self, head: str) -> str:
        return self._derived()[head]

    def __iter__(self) -> Iterator[str]:
        return iter(self._derived())

    def __len__(self) -> int:
        return len(self._derived())

    def __or__(self, more: Mapping[str, str]) -> "Definitions":
        return Definitions(lambda: {**self, **more})

    def __repr__(self) -> str:
        return repr(self._derived())


def as_text(found: Argument[Sequence[Piece]] | None, variable: str) -> str | None:
    return None if found is None else joined(found.value, variable)


def as_sympy(formula: str | None) -> Expr | None:
    if formula is None:
        return None
    tree = expanded(formula)
    return to_sympy(tree, {name: sp.Symbol(name) for name in variables(tree)})


class Loss(ABC):
    """Each finding is derived and checked when it is first asked for."""

    _slips: ClassVar[dict[str, dict[str, str]]]

    def __init__(self, family: Family, prover: Prover) -> None:
        self._family, self._prover = family, prover

    @property
    def loss(self) -> str:
        return self._family.formula

    @property
    def parameters(self) -> dict[str, str]:
        return dict(self._family.parameters)

    @property
    def definitions(self) -> Definitions:
        """The loss and each closed form that was confirmed, as a `where` for statements."""
        return Definitions(self._definitions)

    @abstractmethod
    def _definitions(self, may_extend: bool = True) -> dict[str, str]:
        """With `may_extend`, a formula that is an identity on all the reals keeps its value outside its range."""

    @abstractmethod
    def _arguments(self) -> Mapping[str, Argument[Any] | None]: ...

    @abstractmethod
    def _rows(self) -> list[Row]: ...

    @abstractmethod
    def _fields(self) -> dict[str, Any]: ...

    @abstractmethod
    def _with(self, family: Family) -> Self: ...

    @abstractmethod
    def _domains(self) -> dict[str, str]:
        """Of the variables that a question may use."""

    @property
    def evidence(self) -> dict[str, list[Result]]:
        """For each finding, the statements that the checker accepted."""
        return {topic: [step.result for step in found.steps] for topic, found in self._arguments().items() if found}

    @property
    def certificates(self) -> list[dict[str, Any]]:
        return list(self._named_certificates().values())

    def save(self, folder: str | PathLike[str]) -> list[Path]:
        """Write the certificates, for `verify check`."""
        files = {Path(folder, f"{name}.cert.json"): found for name, found in self._named_certificates().items()}
        Path(folder).mkdir(parents=True, exist_ok=True)
        for file, certificate in files.items():
            write_json(file, certificate)
        return list(files)

    def at(self, /, **values: object) -> Self:
        """The loss with a value for each parameter."""
        if values.keys() != self.parameters.keys():
            raise InputError(f"give a value for each parameter: {', '.join(self.parameters) or 'this loss has none'}")
        constants = {name: read_constant(name, value) for name, value in values.items()}
        self._require(self._family.holds_at(constants), f"{point_text(constants)} is outside the parameters' domains")
        return self._with(self._family.at(constants))

    def check_answer(self, question: str, answer: object) -> Result:
        """Whether `answer` equals `question`, which may use the `definitions`. Any equivalent form is proved,
        and so is a rounded decimal. The `reason` speaks to a student, and does not give the right value."""
        known, where = {**self.parameters, **self._domains()}, self._definitions(may_extend=False)
        asked, given = read_formula("the question", question, known), read_formula("the answer", answer, known)
        with located("the question"):
            used = variables(expanded(asked, where)) | self.parameters.keys()
        if strays := used - known.keys():
            raise InputError(f"the question has the stray variable {min(strays)}")
        vars = {name: known[name] for name in known if name in used}
        key = Key(asked, vars, where, slips_in(asked, self._slips))
        result = key.compared(given)
        result = result if result else self._reconsidered(result, asked, given, vars, where)
        if result.subexpression and prove(f"0*({asked}) == 0", vars, where=where).subexpression:
            raise InputError(f"{asked} is outside the range on which a formula is certified, or has no value")
        return key.marked(result, given)

    def _reconsidered(
        self, result: Result, asked: str, answer: str, vars: Mapping[str, str], where: Mapping[str, str]
    ) -> Result:
        """The verdict on an answer that is not proved equal to the closed form."""
        return result

    def to_json(self) -> dict[str, Any]:
        """What `verify loss --json` prints."""
        evidence = {
            topic: {"statements": [step.result.statement for step in found.steps], "argued": found.argued}
            for topic, found in self._arguments().items()
            if found
        }
        header = {"format": FORMAT, "version": VERSION, "loss": self.loss, "parameters": self.parameters}
        return header | self._fields() | {"timed_out": self._prover.ran_out_of_time, "evidence": evidence}

    def __str__(self) -> str:
        rows = self._shown_rows()
        width = max(len(row.label) for row in rows)
        cells = (", ".join(filter(None, (row.formula and f"{row.name} = {row.formula}", row.remark))) for row in rows)
        return "\n".join(f"{row.label.ljust(width)}  {cell}" for row, cell in zip(rows, cells, strict=True))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.loss}>"

    def _repr_markdown_(self) -> str:
        from ...documents.markdown import text

        lines = []
        for row in self._shown_rows():
            math = row.formula and f"${to_latex(parse(row.name))} = {to_latex(parse(row.formula))}$"
            lines.append(f"- **{row.label}:** {', '.join(filter(None, (math, text(row.remark))))}")
        return "\n".join(lines)

    def _shown_rows(self) -> list[Row]:
        rows = self._rows()
        late = Row("note", remark="a step ran out of time; a longer timeout may settle more")
        return [*rows, late] if self._prover.ran_out_of_time else rows

    def _parameter_rows(self) -> list[Row]:
        domains = ", ".join(f"{name} in {domain}" for name, domain in self.parameters.items())
        return [Row("for all", remark=domains)] if domains else []

    def _named_certificates(self) -> dict[str, dict[str, Any]]:
        named: dict[str, dict[str, Any]] = {}
        for topic, results in self.evidence.items():
            for count, result in enumerate(results, start=1):
                if result.certificate and result.certificate not in named.values():
                    named[f"{topic.replace('_', '-')}-{count}"] = result.certificate
        return named

    def _require(self, claim: str, complaint: str) -> None:
        if not prove(claim):
            raise InputError(complaint)

    def _require_defined(self, vars: Mapping[str, str]) -> None:
        if self._family.evident_floor(vars) is not None:
            return
        line = Line("", f"0*({self.loss}) == 0", vars)
        if (step := self._prover.decide(line, Verdict.UNDEFINED)) and (point := step.result.witness) is not None:
            part = step.result.subexpression
            raise InputError(f"the loss is undefined at {point_text(point)}, where {part} has no value")
