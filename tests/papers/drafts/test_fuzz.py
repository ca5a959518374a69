"""Drafts with random damage are read to their end, and each relation gets a status and a reason."""

import random
import re
from pathlib import Path

import pytest

from verify.checker.outcomes import Verdict
from verify.engine.result import Result
from verify.papers.drafts.oracle import Oracle

DRAFTS = sorted((Path(__file__).parents[3] / "benchmarks/data/drafts").glob("*/*.tex"))
PIECES = [
    *"{}[]()$&^_=<|,.%#'~@", *(r"\\", r"\left(", r"\right.", r"\|", r"\text{", r"\frac", r"\sum", r"\int", r"\nabla"),
    *(r"\mathbb{E}", r"\Pr", r"\in", r"\dots", r"\over", r"\hat", r"\implies", r"\forall", r"\def\a{\a}\a", r"\input{"),
    *(r"\begin{proof}", r"\end{lemma}", r"\begin{cases}", r"\iffalse", "\n\n", "% verify: ", " let ", " for all ",),
    "é²",
]  # fmt: skip


class Refuting(Oracle):
    """It runs no prover, and sends every line down the longest path."""

    def result(self, arguments, share=1, guess=None):
        return Result(verdict=Verdict.REFUTED, statement=arguments, reason="Refuted.", witness={}, certificate={})

    def remembered(self, key, find):
        return find() if len(key[2]) % 8 == 0 else None


def damaged(seed):
    chance = random.Random(seed)
    tokens = re.findall(r"\\[a-zA-Z]+|.", DRAFTS[seed % len(DRAFTS)].read_text(encoding="utf-8"), re.DOTALL)
    for _ in range(25):
        place = chance.randrange(len(tokens))
        tokens[place : place + chance.randrange(3)] = chance.choices(
            [*PIECES, *tokens[place:][:30]], k=chance.randrange(3)
        )
    return "".join(tokens)


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_draft_is_read_to_its_end(referee, seed):
    own = referee(damaged(seed))
    findings = own.report(list(own.judged(Refuting(None)))).findings
    assert len(findings) == len(own.lines)
    assert all(finding.reason and finding.status != "checked" for finding in findings)
