"""A certificate in words: the steps that the checker accepted, or its counterexample worked out."""

from dataclasses import replace

from ..checker.interface.proofs import BY_TEXTBOOK, Accepted, Theorem
from ..checker.outcomes import Undecided, Undefined
from ..documents.blocks import Block, Chain, Equal, Folded, Line, Math, Outline, Part, Span
from ..documents.formulas import as_math, as_text
from ..documents.textbook import textbook_blocks
from ..language.errors import TooLarge
from ..language.heads import ENTRY
from ..language.printing import to_text
from ..language.tree import Call, Node, Symbol, walk
from ..notation.latex import with_all_subscripts
from .counterexamples import worked_counterexample
from .notation import formulas_in
from .proofs import worked_proof
from .tidying import in_formulas


def explain(accepted: Accepted) -> list[Block]:
    try:
        if accepted.theorem:
            return _proof(accepted, accepted.theorem)
        if accepted.statement.is_abstract:
            from .abstract_counterexamples import worked_instance

            return list(worked_instance(accepted))
        return list(worked_counterexample(accepted))
    except (Undecided, Undefined, TooLarge, RecursionError):
        return [
            Line(("It is too large to write out here. The certificate holds it in full.",)),
            *textbook_blocks(accepted.textbook),
        ]


def _proof(accepted: Accepted, theorem: Theorem) -> list[Block]:
    if [inference.step for inference in theorem.steps] == BY_TEXTBOOK:
        return textbook_blocks(accepted.textbook, "It has no proof here, and rests")
    blocks = _with_subscripts(list(worked_proof(theorem)))
    return _with_asides_folded(blocks, textbook_blocks(accepted.textbook))


def _with_subscripts(blocks: list[Block]) -> list[Block]:
    """For the entries of vectors, in LaTeX, unless a variable's name could pass for one."""
    parts = {part for tree in formulas_in(blocks) for part in walk(tree)}
    vectors = {to_text(part.args[0]) for part in parts if isinstance(part, Call) and part.head == ENTRY}
    stems = {to_text(part).partition("_")[0] for part in parts if isinstance(part, Symbol) and "_" in to_text(part)}
    if not vectors or vectors & stems:
        return blocks

    def set_in_latex(part: Part) -> Part:
        if isinstance(part, Node | Equal):
            return Math(as_math(in_formulas(part, with_all_subscripts)).latex, as_text(part))
        return Span(tuple(map(set_in_latex, part.parts))) if isinstance(part, Span) else part

    def changed(block: Block) -> Block:
        if isinstance(block, Chain):
            links = tuple((relation, side, tuple(map(set_in_latex, why))) for relation, side, why in block.links)
            return replace(block, links=links, has_subscripts=True)
        return replace(block, parts=tuple(map(set_in_latex, block.parts))) if isinstance(block, Line) else block

    return list(map(changed, blocks))


def _with_asides_folded(blocks: list[Block], footing: list[Block]) -> list[Block]:
    asides = [block for block in blocks if isinstance(block, Line | Chain) and block.is_aside]
    main = [block for block in blocks if isinstance(block, Line | Chain) and not block.is_aside]
    tables = [block for block in blocks if not isinstance(block, Line | Chain)]
    folded = (
        [Folded("Details: side conditions and long calculations", (Outline(tuple(asides), is_proof=True),))]
        if asides
        else []
    )
    return [Outline(tuple(main), is_proof=True), *tables, *footing, *folded]
