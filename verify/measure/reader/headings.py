"""What a column's heading says of its role."""

import re
from collections.abc import Collection

from .cells import folded
from .column import Column

LABELS = {"y", "y_true", "label", "labels", "true_label", "target", "outcome", "actual", "truth", "obs", "observed"}
PREDICTIONS = {"p", "prob", "probs", "proba", "probability", "y_prob", "y_proba", "y_score", "logit", "logits"}
LOOSE_PREDICTIONS = {"pred", "y_pred", "prediction", "score", "forecast", "confidence"}  # or hard decisions
WEIGHTS = {"w", "weight", "weights", "sample_weight", "count", "counts", "freq"}

_TRUTH = {"true", "truth", "actual", "gold", "gt", "ytrue", "groundtruth"}
_DECISION = {"pred", "preds", "predict", "predicted", "prediction", "predictions", "ypred", "hat", "yhat", "argmax"}
_DECISION |= {"decision", "guess"}
_CORRECTNESS = {"correct", "correctness", "hit", "right", "acc", "accuracy", "accurate", "match"}
_MISTAKE = {"error", "wrong", "incorrect", "mistake", "misclassified"}
_CONFIDENCE = {"confidence", "conf", "certainty", "max", "top", "msp"}
_LOGIT = {"logit", "logits", "logodds"}
_LOG_PROBABILITY = {"logprob", "logprobs", "logp", "logproba", "loglikelihood"}
_PROBABILITY = {"p", "pr", "prob", "probs", "proba", "probas", "probability", "probabilities", "softmax", "posterior"}
_SCORE = _PROBABILITY | _LOGIT | _LOG_PROBABILITY | _DECISION | {"score", "scores", "chance", "confidence", "conf"}
_CLASS = {"y", "label", "labels", "class", "target", "targets", "answer", "category"}
_FILLERS = {"model", "is", "of", "for", "log", "outcome", "won", "win", "obs", "observed", "result", "recalibrated"}
_WORD = re.compile(r"(?<![^\W_])-\d+|\d+(?:\.\d+)?|[^\W\d_]+")


def key(name: str) -> str:
    return re.sub(r"[ _-]+", "_", folded(name))


def words(name: str) -> tuple[str, ...]:
    """Of p_cat, P(cat), probCat or p1."""
    spaced = folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    return tuple(word.removesuffix(".0") for word in _WORD.findall(spaced))


def _has(column: Column, vocabulary: Collection[str]) -> bool:
    return any(word in vocabulary for word in words(column.name))


def says_truth(column: Column) -> bool:
    is_right_class = _has(column, {"correct", "expected"}) and _has(column, _CLASS)
    return (_has(column, _TRUTH) or is_right_class) and not _has(column, _SCORE)


def says_class(column: Column) -> bool:
    return _has(column, _CLASS) or says_truth(column)


def says_decision(column: Column) -> bool:
    is_by_model = _has(column, _DECISION) or (_has(column, {"model", "top"}) and _has(column, _CLASS))
    return is_by_model and not says_correctness(column) and not says_mistake(column)


def says_correctness(column: Column) -> bool:
    return _has(column, _CORRECTNESS) and not says_truth(column)


def says_mistake(column: Column) -> bool:
    return _has(column, _MISTAKE)


def says_confidence(column: Column) -> bool:
    return _has(column, _CONFIDENCE)


def says_score(column: Column) -> bool:
    return _has(column, _SCORE)


def says_logits(column: Column) -> bool:
    return _has(column, _LOGIT) or (_has(column, {"log"}) and _has(column, {"odds"}))


def says_log_probabilities(column: Column) -> bool:
    return _has(column, _LOG_PROBABILITY) or (_has(column, {"log", "ln"}) and _has(column, _PROBABILITY))


def subject(column: Column) -> tuple[str, ...]:
    """The words that name no role. p_rain and rain_observed are about the same thing."""
    roles = _SCORE | _CLASS | _TRUTH | _CORRECTNESS | _CONFIDENCE | _FILLERS
    return tuple(word for word in words(column.name) if word not in roles) if column.is_named else ()


def differ_in_one_word(column: Column, other: Column) -> bool:
    ours, theirs = words(column.name), words(other.name)
    return len(ours) == len(theirs) > 1 and sum(a != b for a, b in zip(ours, theirs, strict=True)) == 1


def around(column: Column, name: str) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """The heading's words before and after its last mention of a class."""
    heading, wanted = words(column.name), words(name)
    for start in reversed(range(len(heading) - len(wanted) + 1) if wanted and column.is_named else ()):
        if heading[start : start + len(wanted)] == wanted:
            return heading[:start], heading[start + len(wanted) :]
    return None


def is_score_of(column: Column, name: str) -> bool:
    """As p_cat, .pred_0 and P(y = 1) are, and model_0 is not."""
    if not (found := around(column, name)):
        return False
    rest = {*found[0], *found[1]}
    if not rest:
        return name.isalpha() and len(name) > 1
    return rest <= _SCORE | _CLASS | (_FILLERS - {"model"}) and bool(rest & (_SCORE | {"class"}))
