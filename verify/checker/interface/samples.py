"""The rows and quantities in which a proof about every sample is written."""

from ..rules.samples.averages import Averaging, Lemma, Proved
from ..rules.samples.means import Fields, Mean, determines
from ..rules.samples.premises import Premise, Premises
from ..rules.samples.quantities import Quantity
from ..rules.samples.rows import RowPoint, Rows, facts, position_at, written
