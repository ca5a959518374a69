"""All that the engine asks of a worker. Each job loads its code only there, so the caller never loads a prover."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

from ..documents.blocks import Block
from ..numeric.solved_programs import Solved
from ..search.outline import Progress, ProofOutline
from .request import Request
from .result import ConstantEstimate, Finding, RandomTest, Result

if TYPE_CHECKING:
    from .questions.pieces import Piece


def prepare(compiled: Collection[str]) -> None:
    """Load the search, and these metrics' compiled code, before a job's clock starts."""
    from . import decide  # noqa: F401

    if compiled:
        from ..metrics import _small

        _small.prepare(set(compiled))


def decide_claim(request: Request, progress: Progress, is_line: bool) -> Finding:
    if request.read().is_abstract:
        from .whole_theorems import decide_theorem

        return decide_theorem(request, progress, is_line)
    from .decide import decide

    return decide(request, progress, is_line)


def decide_at_once(request: Request) -> Finding | None:
    from .decide import decided_at_once

    return decided_at_once(request)


def read_assumptions(request: Request) -> ProofOutline:
    from .lines import assumptions_read

    return assumptions_read(request)


def cite(request: Request, outline: ProofOutline, lemma: str, position: int) -> tuple[ProofOutline, str]:
    from .lines import cited

    return cited(request, outline, lemma, position)


def name_infinite_mean(request: Request, outline: ProofOutline) -> str:
    from .lines import infinite_mean

    return infinite_mean(request, outline)


def replay_stored(request: Request) -> Result | None:
    from ..search.stock import stored_proof
    from .accepted import replayed

    certificate = stored_proof(request.statement)
    return replayed(certificate) if certificate else None


def random_test(request: Request, is_open: bool, solved: Solved | None = None) -> RandomTest:
    from .random_test import tested_at_random

    return tested_at_random(request, is_open, solved or {})


def estimate_constant(request: Request, name: str, share: float) -> ConstantEstimate | str:
    from . import constant_estimate

    return constant_estimate.estimate_constant(request, name, share)


def scan_range(request: Request, also_at: Sequence[str]) -> list[Piece]:
    from .questions.scan import pieces

    return pieces(request, also_at)


def is_accepted(certificate: dict[str, Any]) -> bool:
    from .accepted import replayed

    return replayed(certificate) is not None


def explain_certificate(certificate: dict[str, Any]) -> list[Block] | None:
    from .accepted import explained

    return explained(certificate)
