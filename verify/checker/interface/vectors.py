"""The columns and lengths in which a proof about vectors is written."""

from ..rules.vectors.columns import Aggregate, Columns
from ..rules.vectors.lengths import Sizes, every_size, lengths_at, scalar_domains, size_variables, with_sizes
from ..rules.vectors.termwise import Termwise
