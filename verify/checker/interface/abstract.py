"""The normal form, the laws and the instances in which a proof of a whole theorem is written."""

from ..arithmetic.quadrature import enclosure
from ..finite.instances import MAX_DIMENSION, Instance, assumed
from ..finite.runs import has_runs
from ..finite.structures import Function, Listed
from ..rules.abstract import polynomials
from ..rules.abstract.arithmetic import Unknowns, is_about_numbers
from ..rules.abstract.citing import cited_fact, collection_of, written_set
from ..rules.abstract.context import (
    Context,
    declaring,
    instance_conditions,
    locals_of,
    read_in_proof,
    total,
    with_hypothesis,
)
from ..rules.abstract.deduction import alternatives, parts_of_claim, premise_and_conclusion
from ..rules.abstract.formulas import Normaliser
from ..rules.abstract.laws import LAWS, law_at, scope_for
from ..rules.abstract.metrics import metric_law
from ..rules.abstract.normal_form import LINEAR
from ..rules.abstract.products import PRODUCTS, of_product
from ..textbook import THEOREMS, textbook_name
