"""The recalibrator beside the usual methods, on held-out rows, and its speed. Exits 1 if a target is missed."""

import sys
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit, log_expit, logit
from sklearn import datasets
from sklearn.ensemble import AdaBoostClassifier, HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale

from verify import metrics
from verify.learners import SmoothRecalibrator

TARGET_RATIO = 3  # of CPU time on a million rows, over isotonic regression's
SIZES, SPLITS = (100, 1000, 10_000), 10
Map = Callable[[np.ndarray], np.ndarray]
MODELS = {
    "naive Bayes": GaussianNB(),
    "logistic": LogisticRegression(max_iter=500),
    "forest": RandomForestClassifier(50, random_state=0),
    "boosted trees": HistGradientBoostingClassifier(max_iter=60, learning_rate=0.3, random_state=0),
    "AdaBoost": AdaBoostClassifier(random_state=0),
    "network": MLPClassifier(32, max_iter=150, learning_rate_init=0.01, random_state=0),
}


def data_sets() -> Iterator[tuple[np.ndarray, np.ndarray]]:
    yield datasets.load_breast_cancer(return_X_y=True)
    pixels, digits = datasets.load_digits(return_X_y=True)
    yield pixels, digits % 2
    X, y = datasets.make_hastie_10_2(30_000, random_state=0)
    yield X, (y > 0).astype(int)
    yield datasets.make_classification(30_000, n_informative=6, n_redundant=8, flip_y=0.1, random_state=0)
    yield datasets.make_classification(30_000, n_informative=4, weights=[0.93], random_state=1)


def logits(p: np.ndarray) -> np.ndarray:
    return logit(p.clip(1e-12, 1 - 1e-12))


def platt(p: np.ndarray, y: np.ndarray) -> Map:
    """On the logits, with Platt's softened labels."""
    ones, zeros = y.sum(), (1 - y).sum()
    soft = np.where(y, (ones + 1) / (ones + 2), 1 / (zeros + 2))
    twice, labels = np.tile(logits(p), 2)[:, None], np.repeat([1, 0], len(p))
    model = LogisticRegression(C=1e6).fit(twice, labels, np.append(soft, 1 - soft))
    return lambda new: model.predict_proba(logits(new)[:, None])[:, 1]


def temperature(p: np.ndarray, y: np.ndarray) -> Map:
    margins = logits(p) * (2 * y - 1)
    best = minimize_scalar(lambda t: -log_expit(np.exp(t) * margins).mean(), bounds=(-10, 10), method="bounded")
    return lambda new: expit(np.exp(best.x) * logits(new))


METHODS: dict[str, Callable[[np.ndarray, np.ndarray], Map]] = {
    "none": lambda p, y: lambda new: new,
    "pgap": lambda p, y: SmoothRecalibrator().fit(p, y).predict,
    "dual_pgap": lambda p, y: SmoothRecalibrator("dual_pgap").fit(p, y).predict,
    "isotonic": lambda p, y: IsotonicRegression(out_of_bounds="clip").fit(p, y).predict,
    "Platt": platt,
    "temperature": temperature,
}


def scores(p: np.ndarray, y: np.ndarray, size: int) -> np.ndarray:
    """By split, method and metric."""
    found = []
    for split in range(SPLITS):
        fitted, held_out = np.split(np.random.default_rng(split).permutation(len(p)), [size])
        mended = (fit(p[fitted], y[fitted])(p[held_out]) for fit in METHODS.values())
        found.append([[metric(y[held_out], new) for metric in (metrics.smce, metrics.brier)] for new in mended])
    return np.array(found)


def quality() -> None:
    groups = defaultdict(list)
    for X, y in data_sets():
        train, rest = np.split(np.random.default_rng(0).permutation(len(y)), [min(len(y) // 3, 2000)])
        for name, model in MODELS.items():
            p = model.fit(scale(X)[train], y[train]).predict_proba(scale(X)[rest])[:, 1]
            for size in (size for size in SIZES if size <= len(rest) / 2):
                found = scores(p, y[rest], size)
                for group in ("all", f"{size:,} rows", name):
                    groups[group].append(found)
    print("mean held-out smCE and Brier score\n" + f"{'':14}{'settings':>9}" + "".join(f"{m:>16}" for m in METHODS))
    for group in ("all", *(f"{size:,} rows" for size in SIZES), *MODELS):
        means = np.mean(groups[group], axis=(0, 1))
        print(f"{group:14}{len(groups[group]):9}" + "".join(f"{smce:9.4f}{brier:7.4f}" for smce, brier in means))
    print("\nsettings won and lost, by more than 2 standard errors over the splits")
    everything, names = np.array(groups["all"]), list(METHODS)
    for ours in ("pgap", "dual_pgap"):
        for rival in ("none", "isotonic", "Platt", "temperature"):
            gains = everything[:, :, names.index(rival)] - everything[:, :, names.index(ours)]
            mean, margin = gains.mean(axis=1), 2 * gains.std(axis=1, ddof=1) / np.sqrt(SPLITS)
            won, lost = (mean > margin).sum(axis=0), (mean < -margin).sum(axis=0)
            print(f"{ours:9} against {rival:12} smCE {won[0]:2} to {lost[0]:2}   Brier {won[1]:2} to {lost[1]:2}")


def speed() -> Iterator[bool]:
    random = np.random.default_rng(0)
    for kind, p in {"uniform": random.random(10**6), "confident": expit(random.normal(0, 6, 10**6))}.items():
        y = (random.random(len(p)) < expit(logit(p) / 2)).astype(int)
        seconds = defaultdict(list)
        for name in ("isotonic", "pgap", "dual_pgap") * 4:
            start = time.process_time()
            METHODS[name](p, y)
            seconds[name].append(time.process_time() - start)
        for name in ("pgap", "dual_pgap"):
            ratio = min(seconds[name]) / min(seconds["isotonic"])
            print(f"{name}, a million {kind} rows: {ratio:.2f} times isotonic's time (target: at most {TARGET_RATIO})")
            yield ratio <= TARGET_RATIO


warnings.filterwarnings("ignore", message=".*(converge|Maximum iterations)")
quality()
sys.exit(not all(list(speed())))
