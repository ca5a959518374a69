"""The rules for whole theorems, by their names in a certificate."""

from . import deduction
from .arithmetic import combine, over_reals
from .citing import apply_lemma

RULES = {
    "total": deduction.enter,
    "fix": deduction.fix,
    "suppose": deduction.suppose,
    "parts": deduction.parts,
    "choose": deduction.choose,
    "either": deduction.by_cases,
    "witness": deduction.witness,
    "recall": deduction.recall,
    "combine": combine,
    "unknowns": over_reals,
    "state": deduction.state,
    "instantiate": deduction.instantiate,
    "detach": deduction.detach,
    "law": deduction.law,
    "obtain": deduction.obtain,
    "apply": apply_lemma,
}
