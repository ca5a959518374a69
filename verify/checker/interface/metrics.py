"""Values at a point: of finite collections, and of the metrics with the evidence that they need."""

from ..finite.constants import at_rising_precision, evaluated
from ..finite.evaluation import Evaluator
from ..finite.members import check_size
from ..finite.method_of_types import MAX_TYPES, are_types, weakened
from ..finite.witnesses import is_member
from ..metrics.chain_dp import Link, best_quadratic
from ..metrics.definitions import Functions, H, Metric, NoMethod, V, Y, definition
from ..metrics.distances import MAX_CUTS, Cut, Distance, mean_label, surplus
from ..metrics.evidence import MAX_ENTRIES, Entry, Evidence
from ..metrics.extrema import as_metrics
from ..metrics.maxima import Maximum
from ..metrics.payoffs import coefficients
from ..metrics.smce_certificate import MAX_BITS, MAX_ROWS, exact_smce
from ..metrics.symbolic_numbers import Combination, ExactReal, ExactRow, Reals, on_row, to_tree
from ..metrics.values import problem_of, settle
