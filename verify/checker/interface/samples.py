"""The table, rows and quantities in which a proof about every sample is written."""

from ..rules.samples.means import Condition, Fields, Mean, Means, Role, determines
from ..rules.samples.quantities import Quantity
from ..rules.samples.rows import Case, RowPoint, Rows, facts, position_at, written
from ..rules.samples.table import ROW_COUNT, WEIGHT, Table, partitions
