"""What users pass, and what they are told when it is wrong."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import polars as pl
import pytest

from verify import InputError, metrics
from verify.metrics._small import NAMES

Y, P, W = [1, 0, 1, 1, 0], [0.25, 0.5, 0.5, 0.875, 0.0], [1, 2, 0, 3, 1]
FUNCTIONS = [*(getattr(metrics, name) for name in NAMES), metrics.dce_bounds]


def read_only(column):
    array = np.array(column, float)
    array.flags.writeable = False
    return array


FORMS = {
    "tuple": tuple,
    "polars": pl.Series,
    "polars frame": lambda column: pl.DataFrame({"x": column}),
    "polars decimals": lambda column: pl.Series([Decimal(x) for x in column]),
    "float32": lambda column: np.array(column, np.float32),
    "float16": lambda column: np.array(column, np.float16),
    "long double": lambda column: np.array(column, np.longdouble),
    "big-endian": lambda column: np.array(column, ">f8"),
    "objects": lambda column: np.array(column, object),
    "fractions": lambda column: list(map(Fraction, column)),
    "read-only": read_only,
    "strided": lambda column: np.repeat(column[::-1], 2).astype(float)[::-2],
    "column vector": lambda column: np.array(column)[:, None],
    "matrix": lambda column: np.array(column)[:, None].view(np.matrix),
    "masked": np.ma.array,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_values(form):
    columns = [FORMS[form](column) for column in (Y, P, W)]
    assert [function(*columns) for function in FUNCTIONS] == [function(Y, P, W) for function in FUNCTIONS]
    assert metrics.certified_smce(*columns).value == metrics.certified_smce(Y, P, W).value
    assert metrics.dce(*columns[:2], FORMS[form]([0.5] * 5)) == metrics.dce(Y, P, [0.5] * 5)


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint64])
def test_hard_predictions_and_masks_as_weights(dtype):
    columns = np.array([[1, 0, 1, 1], [1, 1, 0, 0], [1, 1, 1, 0]], dtype)
    assert metrics.smce(*columns) == pytest.approx(1 / 3)
    assert metrics.certified_smce(*columns).value == Fraction(1, 3)
    assert metrics.log_loss(columns[0], columns[0]) == 0


@pytest.mark.parametrize("function", FUNCTIONS)
def test_returns_plain_floats_and_changes_no_argument(function):
    columns = np.array([Y, P, W], float)
    value = function(*columns)
    assert {type(part) for part in (value if isinstance(value, tuple) else [value])} == {float}
    assert columns.tolist() == [Y, P, W]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((P, Y), r"y_true\[0\] is 0.25.*look swapped"),
        (([1, 0], [0.5, np.nan]), r"y_prob\[1\] is NaN"),
        (([np.nan, 0], [0.5, 0.5]), r"y_true\[0\] is NaN"),
        (([1, 0], pl.Series([0.5, None])), r"y_prob\[1\] is NaN"),
        ((pl.Series([True, None]), [0.5, 0.5]), r"y_true\[1\] is None"),
        (([1, 0], np.ma.array([0.5, 0.5], mask=[0, 1])), r"y_prob\[1\] is masked"),
        ((Y, P[1:]), "unequal lengths: 5 and 4"),
        ((Y, P, [1]), "sample_weight have unequal lengths"),
        (([], []), "no rows"),
        (([0, 1, 2], [0.5] * 3), r"y_true\[2\] is 2, but a label is 0 or 1"),
        (([-1, 1], [0.5] * 2), "y_true == 1"),
        ((["yes", "no"], [0.5] * 2), "'yes', which is not a number"),
        (([1, 0], ["0.5", "0.5"]), "not a number"),
        (([1, 0], [0.5, 1j]), "not a number"),
        (([1, 0], [0.5, 1 + 1e-15]), r"y_prob\[1\] is 1.000000000000001.*logits"),
        (([1, 0], [-2.5, 0.5]), "logits"),
        (([1, 0], [0.5, np.inf]), "is inf"),
        (([1, 0], [0.5, 10**400]), "does not fit"),
        (([1, 0], [[0.4, 0.6], [0.7, 0.3]]), r"pass \[:, 1\]"),
        (([1, 0], [[0.4, 0.6], [0.7]]), "differ in shape"),
        ((1, 0.5), "one number for each row"),
        (([1, 0], [0.5, 0.5], [1, -1]), r"sample_weight\[1\] is -1"),
        (([1, 0], [0.5, 0.5], [1, np.inf]), "finite"),
        (([1, 0], [0.5, 0.5], [0, 0]), "positive weight"),
    ],
)
def test_every_function_names_what_is_wrong(arguments, cause):
    for function in (*FUNCTIONS, metrics.witness, metrics.certified_smce):
        with pytest.raises(InputError, match=cause):
            function(*arguments)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        *((lambda bins=bins: metrics.binned_ece(Y, P, bins=bins), "bins is") for bins in (0, 2.5, True, 10**13)),
        (lambda: metrics.log_loss([0, 1], [0.5, 0]), r"y_prob\[1\].*undefined"),
        (lambda: metrics.rate(Y, P, at=0.3), "no row has"),
        (lambda: metrics.mean_distance(P, P[1:]), "unequal lengths"),
        (lambda: metrics.witness(Y, P, metric="brier"), "no witness function"),
        (lambda: metrics.witness(Y, P)(1.5), "lies in"),
        (lambda: metrics.batch("smse", [Y], [P]), "smce"),
        (lambda: metrics.batch("smce", [Y], [P], bins=3), "option of binned_ece"),
        (lambda: metrics.batch("smce", Y, P), r"\(samples, rows\)"),
        (lambda: metrics.batch("smce", [Y, Y], [P]), "unequal shapes"),
        (lambda: metrics.batch("smce", [Y, Y], [P, W]), r"y_prob\[1, 1\] is 2"),
        (lambda: metrics.batch("smce", [P], [Y]), "swapped"),
        (lambda: metrics.batch("smce", [Y, Y], [P, P], [W, [0] * 5]), r"sample_weight\[1\] is 0"),
        (lambda: metrics.batch("log_loss", [[1], [1]], [[1], [0]]), "in sample 1"),
    ],
)
def test_other_refusals(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_a_row_of_weight_zero_cannot_make_the_log_loss_undefined():
    assert metrics.log_loss([1, 1], [0, 0.5], [0, 1]) == pytest.approx(np.log(2))
