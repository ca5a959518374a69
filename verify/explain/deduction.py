"""A deduction written out: the facts that it draws on, each with its reason, and how they combine.

The checker reads formulas in a normal form. Here each is shown as its author or its law wrote it, wherever that has the
same normal form.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, count
from typing import Any

from ..checker.interface.abstract import Context, is_about_numbers, law_at, metric_law
from ..checker.interface.proofs import Inference, Theorem, spend
from ..derived.checking import checker_for
from ..documents.blocks import Equal, Line, Part, Words
from ..language.abstract.shapes import at_member, label_of
from ..language.binding import replaced, substitute
from ..language.formulas import TRUE, conjunction, conjuncts
from ..language.heads import ALL, ANY, BINDERS, CLASSES, FINITE, RELATIONS, SAME, SUM_OF, TOTAL
from ..language.statement import Statement
from ..language.tree import ONE, ZERO, Call, Node, Symbol, call, number, variables, walk
from ..search.deduction.moves import induction_hypothesis
from ..search.reals.drafts import attempt
from . import laws
from .arguments import (
    ASSUMED,
    Argument,
    Fact,
    Phrase,
    Untold,
    as_call,
    citing,
    is_alike,
    loop_labels,
    pointwise,
    recalled,
    relabelled,
)
from .combinations import (
    name_of,
    needed_sources,
    only_adds,
    scale_between,
    scaling,
    sources_of,
    weights_of,
    without_renamings,
)
from .inductions import InductiveStep, base_case
from .narration import Told, all_steps, introducing, listed, pinned
from .notation import THEN, named_subgradients, with_long_terms_named
from .phrasing import Phrasing
from .summaries import with_wide_working_folded
from .tidying import balanced, in_formulas, tidied
from .unknowns import RealLink, Reals, proved_link

MAX_FACTS = 40  # past which a deduction is only summed up
_SAYING = 25  # the work of wording one fact


class DeductionNarrator:
    """Of one `total` step. Its lines start at depth 0."""

    def __init__(self, statement: Statement, phrasing: Phrasing, reals: Reals) -> None:
        self._statement, self._phrasing, self._reals = statement, phrasing, reals
        self._checker = checker_for(statement)
        self._made: dict[str, tuple[Inference, Context]] = {}
        self._supposed: dict[str, Fact] = {}
        self._names: dict[str, Node] = {}  # of the variables that the proof has fixed
        self._told = count()
        self._goal: Node = TRUE  # whose sources are being told

    def lines(self, total: Inference, name: str) -> list[Told]:
        """`name` is what to call the goal."""
        argument = self._argue(total.premises["proof"], total.goal.claim, name)
        lines: list[Told] = (
            [Line(("This follows from ", *argument.by[1:], "."))] if argument.by[:1] == ("by ",) else argument.lines
        )
        labels = loop_labels(total.goal.claim, self._statement.claim, *self._statement.assumptions)
        lines = in_formulas(lines, lambda tree: self._phrasing.written(relabelled(tree, labels)))
        convex = (each.detail["f"] for each in all_steps(total.premises["proof"]) if each.step.get("law") == "tangent")
        lines = [*named_subgradients(lines, convex, self._statement), *with_long_terms_named(lines, self._statement)]
        return with_wide_working_folded(lines, total.goal.claim)

    def _argue(self, proof: Theorem, written: Node | None, name: Part = "the result", label: str = "") -> Argument:
        """`label` suits the variable of a universal claim."""
        statement, opening = proof.statement, list[Told]()
        for inference in proof.steps:
            context = Context(self._checker.about(statement), inference.step, inference.goal)
            if inference is proof.steps[-1] and not proof.remainder:
                goal = self._as_written(context, context.claim, written)
                argument = self._closing(inference, context, goal, name, label)
                return Argument(lines=[*opening, *self._spelt_out(argument, name)]) if opening else argument
            if inference.step["rule"] == "obtain":
                source = self._fact(context, inference.step["of"])
                variable, statement, _ = context.new_variable(context.shapes.member(as_call(source.formula).args[1]))
                self._names[variable.name] = self._free_name(variable.name, *self._letters(as_call(source.formula)))
                member = Fact(tidied(at_member(as_call(source.formula), variable)), is_stated=True)
                self._supposed[inference.step["name"]] = member
                by = ("By ", *source.source, ", choose ") if source.source else ("Choose ",)
                opening += [*source.working, Line((*by, variable, " with ", member.formula, "."))]
            else:
                self._made[inference.step.get("name", "")] = inference, context
        context = Context(self._checker.about(statement), {}, proof.goal)
        return self._identity(context, written)

    def _spelt_out(self, argument: Argument, name: Part) -> list[Told]:
        return [Line(("This gives ", name, ", ", *argument.by, "."))] if argument.by else argument.lines

    def _identity(self, context: Context, written: Node | None) -> Argument:
        if isinstance(written, Call) and written.head == "==" and context.normal.formula(written) == TRUE:
            common = tidied(context.normal.term(written.args[0]))
            return Argument(lines=[Line(("Expanded, both sides are ", common, "."))])
        return Argument()

    def _as_written(self, context: Context, normal: Node, *written: Node | None) -> Node:
        """One of those formulas, or a part of one, if it means the same."""
        for whole in filter(None, written):
            whole = whole.args[0] if isinstance(whole, Call) and whole.head == TOTAL else whole
            parts = conjuncts(whole)
            halves = [
                Call(head, p.args) for p in parts if isinstance(p, Call) and p.head == "==" for head in ("<=", ">=")
            ]
            for part in dict.fromkeys((*parts, *halves, whole)):
                if context.normal.formula(part) == normal:
                    return balanced(tidied(part))
        return balanced(tidied(normal))

    @contextmanager
    def _naming(self, variable: str, name: Node) -> Iterator[Node]:
        self._names[variable] = name
        try:
            yield name
        finally:
            del self._names[variable]

    def _free_name(self, variable: str, *liked: str) -> Symbol:
        taken = {*self._statement.domains, *self._statement.scope.definitions}.union(
            *map(variables, self._names.values())
        )
        stem = variable.rpartition("_")[0] or variable
        return Symbol(next(n for n in chain(liked, [stem], (f"{stem}_{k}" for k in count(1))) if n and n not in taken))

    def _letters(self, loop: Call) -> str | tuple[str]:
        is_index = getattr(loop.args[1], "head", "") == "range" and label_of(loop) == "x"
        return "kij" if is_index else (label_of(loop),)

    def _renamed(self, argument: Argument) -> Argument:
        by, lines = in_formulas((argument.by, argument.lines), lambda tree: substitute(tree, self._names))
        return Argument(by, lines)

    def _closing(self, inference: Inference, context: Context, goal: Node, name: Part, label: str) -> Argument:
        step, premises = inference.step, inference.premises
        match step["rule"]:
            case "recall" | "combine" | "unknowns":
                return self._renamed(self._combined(inference, context, goal, name))
            case "fix":
                return Argument(lines=self._for_every(inference, as_call(goal), label))
            case "suppose":
                premise, conclusion = as_call(goal).args if as_call(goal).head == "implies" else context.claim.args
                self._supposed[step["name"]] = Fact(premise, is_stated=True)
                inner = self._spelt_out(self._argue(premises["proof"], conclusion, name), name)
                return self._renamed(Argument(lines=[Line(("Suppose that ", premise, ".")), *inner]))
            case "parts":
                return self._renamed(self._parts(context, list(premises.values()), goal, name))
            case "either" if link := self._by_real_cases(inference, context, goal):
                return self._renamed(Argument(lines=link.lines(self._reals, 0)))
            case "either":
                return self._renamed(self._cases(inference, context, goal))
            case "witness":
                value = tidied(inference.detail)
                body = at_member(as_call(goal), inference.detail) if as_call(goal).head == ANY else None
                inner = self._spelt_out(self._argue(premises["proof"], body, name), name)
                taken = Equal((Symbol(label_of(context.claim)), value))
                return self._renamed(Argument(lines=[Line(("Take ", taken, ".")), *inner]))
            case "choose":
                inner_goal = self._as_written(context, context.normal.formula(premises["proof"].goal.claim))
                self._supposed[step["name"]] = Fact(TRUE, ("the failure of the other alternatives",), is_stated=True)
                shown = self._argue(premises["proof"], inner_goal).after("It is enough to show ", inner_goal)
                return self._renamed(Argument(lines=shown))
        raise Untold

    def _for_every(self, fix: Inference, goal: Call, label: str, names: Sequence[Node] = ()) -> list[Told]:
        """With a `label`, the claim has not been stated."""
        variable, proof = Symbol(fix.step["variable"]), fix.premises["proof"]
        self._supposed[fix.step["name"]] = Fact(TRUE, is_routine=True)
        body = at_member(goal, variable) if goal.head == ALL else proof.goal.claim
        own = label_of(goal) if goal.head == ALL else ""
        liked = (label.strip(), "j" if label == "i" else "y" if label == "x" else "", own)
        with self._naming(variable.name, self._free_name(variable.name, *liked)) as shown:
            if [inner.step["rule"] for inner in proof.steps] == ["fix"]:
                return self._for_every(proof.steps[0], as_call(body), label and " ", [*names, shown])
            argument, every = self._argue(proof, body), listed([*names, shown])
            if label:
                lines = argument.after("For every ", *every, ", ", balanced(tidied(body)))
            else:
                is_inductive = argument.lines[:1] == [Line((_INDUCTION, shown, "."))]
                lines = argument.lines and [*[Line(("Fix ", *every, "."))] * (not is_inductive), *argument.lines]
                lines = lines or argument.after("This holds for each ", *every)
            return self._renamed(Argument(lines=lines)).lines

    def _parts(self, context: Context, proofs: Sequence[Theorem], goal: Node, name: Part, label: str = "") -> Argument:
        """With a `label`, the parts have not been stated."""
        told: list[tuple[Theorem, Node]] = []
        for proof in proofs:
            part = self._as_written(context, context.normal.formula(proof.goal.claim), goal)
            told += [] if _is_side_condition(part) and (label or as_call(part).head == FINITE) else [(proof, part)]
        if len(told) == 1 and not label:
            return self._argue(told[0][0], told[0][1], name)
        return Argument(lines=[line for proof, part in told for line in self._stating(proof, part, label or " ")])

    def _stating(self, proof: Theorem, claim: Node, label: str) -> list[Told]:
        """A claim that has not been stated, with its proof."""
        last = proof.steps[-1] if proof.steps and not proof.remainder else None
        if last and last.step["rule"] in ("fix", "parts") and not any(s.step["rule"] == "obtain" for s in proof.steps):
            for inference in proof.steps:
                context = Context(self._checker.about(proof.statement), inference.step, inference.goal)
                self._made.setdefault(inference.step.get("name", ""), (inference, context))
            goal = self._as_written(context, context.claim, claim)
            if last.step["rule"] == "fix":
                return self._for_every(last, as_call(goal), label)
            return self._parts(context, list(last.premises.values()), goal, "", label).lines
        claim = balanced(tidied(claim))
        argument = self._argue(proof, claim, claim)
        ends = [getattr(line, "parts", ()) for line in (*argument.lines[:1], *argument.lines[-1:])]
        if ends and (
            substitute(claim, self._names) in ends[1] or (as_call(claim).head == ALL and "For every " in ends[0])
        ):
            return argument.lines
        return argument.after("We have ", claim)

    def _by_real_cases(self, inference: Inference, context: Context, goal: Node) -> RealLink | None:
        """Cases on an indicator read better as the rules for reals take them, if they need no other fact."""
        has_indicator = any(isinstance(part, Call) and part.head == "if" for part in walk(goal))
        is_plain = not any(
            inner.step["rule"] in ("law", "instantiate") for p in inference.premises.values() for inner in all_steps(p)
        )
        return proved_link(context, goal, []) if has_indicator and is_plain and is_about_numbers(goal) else None

    def _cases(self, inference: Inference, context: Context, goal: Node) -> Argument:
        conditions = {"holds": inference.detail, "fails": context.normal.opposite(inference.detail)}
        lines, arguments = list[Told](), list[Argument]()
        for part, condition in conditions.items():
            shown = balanced(tidied(condition), keeps_order=True)
            self._supposed[inference.step["name"]] = Fact(shown, is_routine=True)
            if (value := _only_value(context, condition)) and context.normal.formula(substitute(goal, value)) == TRUE:
                [(n, first)] = value.items()
                lines += base_case(context, tidied(substitute(goal, value)), Equal((Symbol(n), first)), Argument())
                continue
            arguments.append(self._argue(inference.premises[part], goal))
            lines += arguments[-1].after("If ", shown, *(() if arguments[-1].lines else (", it holds",)))
        is_plain = all(not each.lines and each.by in ((), _EACH_CASE) for each in arguments)
        return Argument(by=_EACH_CASE) if is_plain else Argument(lines=lines)

    def _fact(self, context: Context, reference: Any) -> Fact:
        spend(_SAYING)
        start, *path = reference if isinstance(reference, list) else [reference]
        normal = context.source(reference)
        if isinstance(start, int) or path[:1] in (["defined"], ["domain"]) or normal.head == FINITE:
            return Fact(balanced(tidied(normal)), is_routine=True)
        if next(self._told) > MAX_FACTS:
            raise Untold
        whole = self._whole_fact(start, context.goal.region.hypotheses[start])
        return replace(whole, formula=self._as_written(context, normal, whole.formula))

    def _whole_fact(self, name: str, formula: Node) -> Fact:
        if name in self._supposed:
            return self._supposed[name]
        if name not in self._made:
            if numbered := re.fullmatch(r"(step \d+)'*", name):
                return Fact(formula, (numbered[1],), is_stated=True)
            is_assumed = formula in self._statement.assumptions
            return Fact(formula, ASSUMED * is_assumed, is_stated=is_assumed, is_routine=not is_assumed)
        inference, context = self._made[name]
        step = inference.step
        match step["rule"]:
            case "instantiate":
                general = self._fact(context, step["of"])
                is_universal = as_call(general.formula).head == ALL
                instance = at_member(as_call(general.formula), context.read(step["value"])) if is_universal else formula
                if general.proof or general.lead or general.working:
                    return replace(
                        general, formula=instance, working=general.lines(), lead=("In particular, ",), proof=None
                    )
                return replace(general, formula=instance, is_stated=False)
            case "detach":
                general = self._fact(context, step["of"])
                is_conditional = as_call(general.formula).head == "implies"
                return replace(
                    general, formula=as_call(general.formula).args[1] if is_conditional else formula, is_stated=False
                )
            case "apply":
                return Fact(_conclusion(formula), ("the lemma ", Words(step["lemma"])))
            case "state":
                return self._stated(inference)
            case "law":
                return self._law(inference, context, formula)
        raise Untold

    def _stated(self, inference: Inference) -> Fact:
        proof, formula = inference.premises["proof"], balanced(tidied(inference.detail))
        inner = proof
        while [step.step["rule"] for step in inner.steps] == ["fix"]:
            inner = inner.steps[0].premises["proof"]
        used = [step.step.get("law") or step.step["rule"] for step in inner.steps]
        if set(used) <= {"unknowns", "either"} and not any(sources_of(step.step) for step in inner.steps):
            is_of_size = as_call(formula).args[1:] in ((ZERO,), (ONE,))
            return Fact(formula, is_routine=is_of_size, is_evident=True)  # such as that a maximum is at least each term
        if used[1:] == ["recall"] and used[0] not in chain(*laws.LEADS.values()):
            source = laws.reason_for(inner.steps[0]) if "law" in inner.steps[0].step else ""
            return Fact(formula, (source,) * bool(source), is_routine=laws.is_routine(used[0]))
        if as_call(formula).head == ALL:
            return Fact(formula, working=self._stating(proof, formula, " "))
        argument = self._argue(proof, formula)
        return Fact(formula, argument.by[1:]) if argument.by[:1] == ("by ",) else Fact(formula, proof=argument)

    def _law(self, inference: Inference, context: Context, formula: Node) -> Fact:
        law, values, given = inference.step["law"], inference.detail, inference.premises.get("given")
        lead = laws.words_for(law, laws.LEADS)
        if law == "induction" and given:
            return Fact(formula, working=self._induction(inference, context, None), lead=("By induction, ",))
        if lead and given:
            premise = (metric_law if law == "metric" else law_at)(law, values, context.shapes)[0]
            terms = values.get("e")
            labels = loop_labels(self._statement.claim, *self._statement.assumptions)
            label = labels.get(variables(terms.args[1]), "") if isinstance(terms, Call) and terms.args[1:] else ""
            working = self._stating(given, self._as_the_goal_has_it(context, premise), label or " ")
            if law not in laws.METHODS["comparing term by term"]:
                return Fact(formula, working=working, lead=(lead,))
            total, verb = context.normal.formula(formula), lead.removesuffix(" gives ")
            match working:
                case [Line(("We have ", _, ", ", "by ", *cited, "."))] if verb != lead:
                    return Fact(total, lead=(verb, " in " if "means" in verb else " ", *cited, " gives "))
            return Fact(total, working=working, lead=(lead,))
        if law in laws.METHODS["changing the order of summation"]:
            return Fact(formula, ("a change in the order of summation",), is_stated=True)
        if law == "antiderivative":
            primitive = tidied(at_member(values["g"], Symbol(label_of(values["e"]))))
            return Fact(formula, ("the antiderivative ", primitive))
        source = laws.reason_for(inference)
        is_plain_square = law == "square" and not _is_sum(tidied(values["u"]))
        return Fact(formula, (source,) * bool(source), is_routine=laws.is_routine(law) or is_plain_square)

    def _as_the_goal_has_it(self, context: Context, premise: Node) -> Node:
        """A comparison of terms, which the search has multiplied out, if the goal's own terms make the same one."""
        parts = []
        for part in conjuncts(premise):
            with attempt():
                own = pointwise(self._goal, part)
                part = own if own != part and context.normal.formula(own) == context.normal.formula(part) else part
            parts.append(part)
        return conjunction(parts)

    def _induction(self, inference: Inference, context: Context, written: Node | None) -> list[Told]:
        values, given = inference.detail, inference.premises["given"]
        if not isinstance(n := values["n"], Symbol):
            raise Untold
        claim = self._as_written(context, context.normal.formula(at_member(values["P"], n)), written)
        parts = list(given.steps[-1].premises.values()) if given.steps[-1].step["rule"] == "parts" else [given]
        if [step.step["rule"] for step in parts[-1].steps] != ["fix"]:
            raise Untold
        first, fix = tidied(substitute(claim, {n.name: values["m"]})), parts[-1].steps[0]
        k, is_bounded = Symbol(fix.step["variable"]), any(n.name in variables(a) for a in self._statement.assumptions)
        order = len(conjuncts(at_member(values["P"], k))) - len(conjuncts(claim)) + 1
        if order > 1 and n.name in variables(values["P"]):
            return self._of_higher_order(context, claim, values, parts, order)
        needed = conjuncts(context.normal.formula(first))
        bases = [part for part in parts[:-1] if context.normal.formula(part.goal.claim) in needed]
        arguments = [self._argue(base, first) for base in bases]
        whole = arguments[0] if len(arguments) == 1 else Argument(lines=[line for a in arguments for line in a.lines])
        lines = base_case(context, first, Equal((n, tidied(values["m"]))), whole)
        bound = {label_of(part) for part in walk(claim) if isinstance(part, Call) and part.head in BINDERS}
        other = self._free_name(k.name, *(letter for letter in "kmjt" if letter not in bound))
        with self._naming(k.name, other if is_bounded else self._names.get(n.name, n)):
            within = Call("<", (k, n)) if is_bounded else Call(">=", (k, tidied(values["m"])))
            lines += [
                Line(("Suppose that it holds for some ", within, THEN)),
                *self._step(fix, claim, n, values["m"]),
            ]
            return self._renamed(Argument(lines=[Line((_INDUCTION, n, ".")), *lines])).lines

    def _of_higher_order(
        self, context: Context, claim: Node, values: dict[str, Any], parts: list[Theorem], order: int
    ) -> list[Told]:
        """The hypothesis is the claim at several places in a row. Only the last is new in the step."""
        n, fix, lines = values["n"], parts[-1].steps[0], list[Told]()
        k, [supposed] = Symbol(fix.step["variable"]), fix.premises["proof"].steps
        inside = Context(self._checker.about(fix.premises["proof"].statement), supposed.step, supposed.goal)
        stated = (induction_hypothesis(claim, n, k, order), at_member(values["P"], k))
        if len(set(map(inside.normal.formula, stated))) > 1:
            raise Untold

        def at(time: Node) -> Node:
            return tidied(substitute(claim, {n.name: time}))

        def without_its_bound(proof: Theorem, wanted: Node) -> Argument:
            if [step.step["rule"] for step in proof.steps] == ["suppose"]:
                self._supposed[proof.steps[0].step["name"]] = Fact(TRUE, is_routine=True)
                proof = proof.steps[0].premises["proof"]
            return self._argue(proof, wanted)

        bases = {context.normal.formula(part.goal.claim): part for part in parts[:-1]}
        for step, needed in enumerate(conjuncts(induction_hypothesis(claim, n, values["m"], order))):
            time, proof = tidied(call("+", values["m"], number(step))), bases.get(context.normal.formula(needed))
            argument = without_its_bound(proof, at(time)) if proof else Argument()
            lines += base_case(context, at(time), Equal((n, time)), argument)
        times, proof = [tidied(call("+", k, number(step))) for step in range(order + 1)], supposed.premises["proof"]
        if [step.step["rule"] for step in proof.steps] != ["parts"]:
            raise Untold
        self._supposed[fix.step["name"]] = Fact(TRUE, is_routine=True)
        self._supposed[supposed.step["name"]] = Fact(stated[0], (_HYPOTHESIS,), is_stated=True)
        with self._naming(k.name, self._free_name(k.name, *"kmjt")):
            within = Call("<=", (times[-1], n))
            lines.append(Line(("Suppose that it holds at ", *listed(times[:-1]), ", where ", within, THEN)))
            lines += without_its_bound([*proof.steps[0].premises.values()][-1], at(times[-1])).after(at(times[-1]))
            return self._renamed(Argument(lines=[Line((_INDUCTION, n, ".")), *lines])).lines

    def _step(self, fix: Inference, claim: Node, n: Symbol, first: Node) -> list[Told]:
        k, steps = Symbol(fix.step["variable"]), fix.premises["proof"].steps
        if [step.step["rule"] for step in steps] != ["suppose"]:
            raise Untold
        name, proof = steps[0].step["name"], steps[0].premises["proof"]
        hypothesis, following = (tidied(substitute(claim, {n.name: at})) for at in (k, call("+", k, ONE)))
        self._supposed[fix.step["name"]] = Fact(TRUE, is_routine=True)
        self._supposed[name] = Fact(hypothesis, (_HYPOTHESIS,), is_stated=True)
        argument, last = self._argue(proof, following), proof.steps[-1] if proof.steps else None
        if last and as_call(hypothesis).head in RELATIONS and last.step["rule"] in ("combine", "unknowns", "recall"):
            with attempt():
                context = Context(self._checker.about(proof.statement), last.step, last.goal)
                others = (
                    source for source in sources_of(last.step) if name_of(source) != name and not self._is_split(source)
                )
                facts = [self._fact(context, source) for source in others]
                ranges = [Call(">=", (k, first)), *(fact.formula for fact in facts if fact.is_routine)]
                told = [fact for fact in facts if not fact.is_routine]
                step = InductiveStep(context, as_call(hypothesis), k, ranges, [(f.formula, f.by) for f in told])
                if found := step.chain(self._reals, 0):
                    rest = [fact for fact in told if fact.formula not in found[1] and not fact.is_stated]
                    return [
                        *found[0],
                        *(line for f in rest for line in Argument(f.by).after("We used that ", f.formula)),
                    ]
        return argument.after(following)

    def _law_of(self, reference: object) -> str:
        made = self._made.get(name_of(reference))
        return str(made[0].step.get("law", "")) if made else ""

    def _is_split(self, reference: object) -> bool:
        return self._law_of(reference) in ("split", "split product", "count", "empty")

    def _combined(self, inference: Inference, context: Context, goal: Node, name: Part) -> Argument:
        step = inference.step
        made = self._made.get(name_of(step.get("of"))) if "equations" not in step else None
        if made and made[0].step["rule"] == "state" and made[0].detail == context.claim:
            return self._argue(made[0].premises["proof"], goal, name)
        if made and made[0].step.get("law") == "induction" and "given" in made[0].premises:
            return Argument(lines=self._induction(*made, goal))
        references = needed_sources(inference) if step["rule"] == "unknowns" else sources_of(step)
        every = []
        for reference in references:
            self._goal = goal
            every.append(self._fact(context, reference))
        counts = [
            as_call(fact.formula).args
            for each, fact in zip(references, every, strict=True)
            if self._law_of(each) == "count"
        ]
        for counted, length in (pair for pair in counts if getattr(pair[0], "head", "") == SUM_OF):
            every = [
                fact if fact.is_routine else replace(fact, formula=tidied(replaced(fact.formula, counted, length)))
                for fact in every
            ]
        every = without_renamings(every, len(step.get("equations", ())), goal)
        facts = [fact for fact in every if not (fact.is_routine or fact.is_evident)]
        told = list({fact.formula: fact for fact in facts if not fact.is_stated}.values())
        cited = citing(facts)
        if step["rule"] == "recall" and len(facts) == 1 and "equations" not in step:
            return recalled(context, facts[0], cited, goal, name)
        lines = [line for fact in told for line in fact.lines()]
        if step["rule"] == "unknowns" and not (facts and only_adds(inference.premises["proof"])):
            rest = self._over_reals(inference, context, goal, every, listed(cited))
            return Argument(lines=[*lines, *rest, *([] if rest or not told else [Line(("This gives ", name, "."))])])
        splits = [
            self._made[name_of(each)][0] for each in dict.fromkeys(map(name_of, references)) if self._is_split(each)
        ]
        summed = [split.detail["e"] for split in splits if split.step["law"].startswith("split")]
        telescopes = len(set(summed)) < len(summed) and _HYPOTHESIS not in cited
        evident = [fact.formula for fact in every if fact.is_evident and not fact.is_routine]
        signs, working = self._signs(inference) if step["rule"] == "unknowns" else ([], [])
        used = listed([*cited, *evident, *signs])
        if not (told or working or telescopes):
            return Argument(by=("by ", *used) if cited else ("as ", *used) if used else ())
        is_substituted = "equations" in step and any(as_call(fact.formula).head in ("==", SAME) for fact in told)
        way: Phrase = ("Substituting" if is_substituted else "Combining these" if told[1:] else "Rearranging",)
        weights = weights_of(inference, context, goal, facts) if len(told) == len(facts) else []
        if telescopes:
            way = ("Cancelling the terms that telescope",)
        elif weights[1:]:
            way = ("Adding these", *((", with the weights ", *listed(weights), ",") if set(weights) != {ONE} else ()))
        elif weights and weights != [ONE]:
            way = (*scaling(weights[0]), *([] if used else [" and rearranging"]))
        if summed and not telescopes:
            way = ("Splitting off a term, ", str(way[0]).lower(), *way[1:])
        using = (" and using ", *used) if used else ()
        if working and not told and _HYPOTHESIS in cited:
            return Argument(lines=_reduced_to(working, (*way, *using)))
        return Argument(lines=[*lines, *working, Line((*way, *using, " gives ", name, "."))])

    def _over_reals(
        self, step: Inference, context: Context, goal: Node, facts: list[Fact], cited: list[Part]
    ) -> list[Told]:
        """Of the goal as it is shown, if that is quick to prove, and else of its normal form."""
        stored, opening = RealLink(step.premises["proof"], step.detail), ("Use ", *cited, ".")
        given, stated = [fact.formula for fact in facts], goal
        values = [
            own for own in map(as_call, given) if own.head == "==" and getattr(own.args[0], "head", "") in BINDERS
        ]
        for equation in values:
            goal = tidied(replaced(goal, *equation.args))
        if goal != stated and (link := proved_link(context, goal, [own for own in given if own not in values])):
            return [Line(("So it remains to show ", goal, ".")), *link.lines(self._reals, 0)]
        goal = stated
        if is_about_numbers(goal) and (link := proved_link(context, goal, given)):
            gap = link.signed_gap()
            if gap is None and not facts and (tangent := link.reason()):
                return [Line(("This follows from ", *tangent[1:], "."))]
            is_plain = gap is not None and gap != ZERO and is_alike(balanced(Call(">=", (gap, ZERO))), goal)
            return [*[Line(opening)] * bool(cited), *([] if is_plain else link.lines(self._reals, 0))]
        left = stored.shown(stored.theorem.goal.claim)
        if not cited and scale_between(context, goal, left) == 1 and (gap := stored.signed_gap()) not in (None, ZERO):
            return [Line(("Expanded, the difference of the sides is ", Call(as_call(left).head, (gap, ZERO)), "."))]
        using = ("Using ", *cited, ", it") if cited else ("It",)
        return introducing((*using, " is enough to show ", left), 0, stored.lines(self._reals, 1))

    def _signs(self, inference: Inference) -> tuple[list[Part], list[Told]]:
        """What a combination needs beside its sources, and the proofs of those that are not evident."""
        link, signs, working = RealLink(inference.premises["proof"], inference.detail), list[Part](), list[Told]()
        for have in link.theorem.steps[:-1]:
            own = replace(link, theorem=have.premises["proof"])
            sign = balanced(own.shown(own.theorem.goal.claim))
            if own.theorem.steps:
                working += introducing((_ALSO, sign), 0, own.lines(self._reals, 1))
            elif (
                len(variables(own.theorem.goal.claim)) > 1
                and as_call(sign).args[1] != ZERO
                and own.signed_gap() != ZERO
            ):
                signs.append(sign)
        return signs, working


_INDUCTION = "We use induction on "
_HYPOTHESIS = "the induction hypothesis"
_EACH_CASE = ("in each case",)
_ALSO = "Also "


def _reduced_to(working: list[Told], way: Phrase) -> list[Told]:
    """First the way, and then the signs that it leaves to show."""
    first, *rest = working
    assert isinstance(first, Line)
    if all(line.depth or line.is_aside for line in rest):
        return [replace(first, parts=(*way, ", it is enough to show ", *first.parts[1:])), *rest]
    opening = Line((*way, ", it is enough to show the following."))
    return [opening, replace(first, parts=("First, ", *first.parts[1:])), *rest]


def _conclusion(formula: Node) -> Node:
    return as_call(formula).args[0] if as_call(formula).head == TOTAL else formula


def _only_value(context: Context, condition: Node) -> dict[str, Node]:
    """Of the condition's one variable, if the condition leaves it no other."""
    if not (isinstance(condition, Call) and condition.head in RELATIONS and len(condition.free) == 1):
        return {}
    is_plain = all(part.head in ("+", "-", *RELATIONS) for part in walk(condition) if isinstance(part, Call))
    return pinned(condition, context.goal.region.assuming(condition)) if is_plain else {}


def _is_sum(tree: Node) -> bool:
    return isinstance(tree, Call) and tree.head == "+"


def _is_side_condition(formula: Node) -> bool:
    """That something is finite, is in a class, or is in its range."""
    node = as_call(formula)
    return node.head in (FINITE, "in", *CLASSES) or (node.head in RELATIONS and node.size <= 5 and not node.is_abstract)
