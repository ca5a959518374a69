"""The sequents of which a derived rule makes its proof, and the fields that it reads."""

from ..fields import field, short_field
from ..region import MAX_FACTS
from ..rules.sequents import (
    Derivation,
    Known,
    Prove,
    Sequent,
    SequentRules,
    branched,
    is_index,
    valued,
)
