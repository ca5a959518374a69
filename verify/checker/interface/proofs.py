"""Goals, regions, the rules for reals and for hypotheses, and the check of a proof."""

from ..certificate import (
    FORMAT,
    MEASUREMENT_FORMAT,
    VERSION,
    Accepted,
    Certificate,
    with_lemmas,
)
from ..definedness import constant, decide, necessary_conditions, resolve
from ..fields import Proof, Step
from ..goals import Goal, goal_of
from ..points import at_point, is_in_domain, with_metrics
from ..region import Region, is_range
from ..rules.boxes import SETTLED, Boxes
from ..rules.calculus import ENDLESS, Chord, Induction, Period, Segment
from ..rules.differences import Cone
from ..rules.hypotheses import assumption_read, defined_terms, generalized, is_known, using
from ..rules.lemmas import instance, read_stated
from ..rules.properties import stated_by
from ..rules.reals import INCREASING, change_premises, larger_first, positive, signs_term_by_term
from ..rules.restatement import new_name, real_statement, restated
from ..theorems import BY_TEXTBOOK, FORWARD_RULES, Inference, ProofChecker, Theorem
from ..work import Exhausted, forget, limited, remembered, spend
