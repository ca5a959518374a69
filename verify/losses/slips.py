"""The usual slips in a question about a loss: the value that each gives, and the words that name it."""

from ..language.binding import substitute
from ..language.parser import parse
from ..language.printing import to_text
from ..language.tree import Call

_SCALE = "That is the answer for a multiple of this loss. Keep the loss's constant factor throughout."
_BASE = "That is the answer with logarithms to another base. Here log is the natural logarithm."
_RESCALED = {"ASKED/phi(0)": _SCALE, "ASKED*2": _SCALE, "ASKED/2": _SCALE}

# By the name of what is asked. A and B stand for its arguments.
MARGIN_SLIPS = {
    "psi": {
        "C_wrong((1 + A)/2)": "That is the risk of the best wrong score. Subtract the least risk of any score.",
        "C_min((1 + A)/2)": "That is the least risk. The question asks how far a wrong score's risk is above it.",
        **_RESCALED,
        "psi(2*A - 1)": "The argument of psi is the regret, and not the class probability.",
        "psi((1 + A)/2)": "The argument of psi is the regret, and not the class probability.",
    },
    "u_star": {
        "-ASKED": "The sign is wrong. A best score has the sign of the likelier class.",
        "C_min(A)": "That is the least risk, and not the score that attains it.",
        "2*ASKED": "Check the constant factor in the last step of solving for u.",
        "ASKED/2": "Check the constant factor in the last step of solving for u.",
        "ASKED/log(10)": _BASE,
    },
    "C_min": {
        "u_star(A)": "That is the best score, and not its risk.",
        "C_wrong(A)": "That is the least risk of a wrong score. Here every score is allowed.",
        **_RESCALED,
        "ASKED/log(10)": _BASE,
    },
    "C": {
        "C(A, -B)": "The weights are the wrong way round: eta goes with phi(u), and 1 - eta with phi(-u).",
        "phi(B)": "That is the loss if the label is +1. Average over both labels.",
        **_RESCALED,
    },
}
SCORING_SLIPS = {
    "L": {
        "L(B, A)": "The prediction and the true probability have changed places.",
        "L(A, 1 - B)": "The weights are the wrong way round: eta goes with the label 1.",
        "L(A, B) - L(B, B)": "That is the regret. The question asks for the expected loss itself.",
        "ASKED/log(10)": _BASE,
    },
    "phi": {"-ASKED": "The sign is wrong: phi is the negative of the least expected loss.", "ASKED/log(10)": _BASE},
    "dual": {"-ASKED": "The sign is wrong: the dual score is ell(p, 0) - ell(p, 1).", "ASKED/log(10)": _BASE},
}


def slips_in(asked: str, known: dict[str, dict[str, str]]) -> dict[str, str]:
    question = parse(asked)
    if not (isinstance(question, Call) and question.head in known):
        return {}
    values = {"ASKED": question, **dict(zip("AB", question.args, strict=False))}
    return {to_text(substitute(parse(slip), values)): words for slip, words in known[question.head].items()}
