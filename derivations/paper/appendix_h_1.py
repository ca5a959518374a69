from itertools import product

from verify import Experiment, Outcome, Section, Text

from .training.data import cancer, drawn_from, gaussians
from .training.learners import TREES
from .training.panels import Panel, Variations
from .training.sweeps import ACCURACY, ECE, GAP, LOSS, MMCE, SMCE, TEST, TRAIN, Sweep, curve
from .training.trends import DOES_NOT_KEEP_FALLING, FALLS, FALLS_MONOTONICALLY, RISES, Trend, ends_above, ends_below

SIZES = (50, 100, 200, 400, 800, 1600, 3200)
OVER_T = Sweep(TREES, {"max_depth": 3, "bound": 2}, drawn_from(gaussians), (1, 2, 5, 10, 20, 50, 100, 300))
OVER_N = OVER_T.but(grid=SIZES, root_factor=1)
CANCER = OVER_T.but(data=cancer, n=398, grid=(1, 2, 5, 10, 20, 50, 100))

OTHER_TREES: Variations = {
    "B = 4": {"bound": 4},
    "B = 8": {"bound": 8},
    "splits by Eq 16": {"oracle": "greedy_correlation"},
    "mean leaves": {"oracle": "least_squares"},
    "step 1/(t + 1)": {"step_offset": 1},
}
OTHERS_OVER_T: Variations = OTHER_TREES | {
    "T from 10 to 1000": {"grid": (10, 30, 100, 300, 1000)},
    "n test rows": {"test_size": None},
}
OTHERS_OVER_N: Variations = OTHER_TREES | {
    "T = 5√n": {"root_factor": 5},
    "n up to 800": {"grid": SIZES[:5]},
    "n test rows": {"test_size": None},
}
OTHERS_ON_CANCER: Variations = OTHER_TREES | {
    "T from 10 to 300": {"grid": (10, 30, 100, 300)},
    "even split": {"n": 284},
}

OVERFITTING = [Trend(GAP, LOSS, RISES), Trend(GAP, SMCE, RISES)]
CALIBRATION_OVER_T = [Trend(TRAIN, SMCE, FALLS), Trend(TEST, SMCE, DOES_NOT_KEEP_FALLING)]
CALIBRATION_OVER_N = [Trend(TEST, metric, FALLS_MONOTONICALLY) for metric in (SMCE, ECE, MMCE)]
LOSS_OVER_T = [Trend(TRAIN, LOSS, FALLS), Trend(TEST, LOSS, DOES_NOT_KEEP_FALLING)]
ON_CANCER = [Trend(TRAIN, SMCE, FALLS_MONOTONICALLY)]
LIKE_FIGURE_1 = [*LOSS_OVER_T, Trend(TEST, SMCE, DOES_NOT_KEEP_FALLING), *OVERFITTING]

PANELS = {
    "1a": Panel(OVER_T, OTHERS_OVER_T, [*LOSS_OVER_T, *CALIBRATION_OVER_T, *OVERFITTING]),
    "1b": Panel(
        OVER_N,
        OTHERS_OVER_N,
        [*CALIBRATION_OVER_N, Trend(TEST, ACCURACY, ends_above(0.85)), Trend(TEST, SMCE, ends_below(0.05))],
    ),
    "2a": Panel(OVER_T.but(max_depth=1), OTHERS_OVER_T, CALIBRATION_OVER_T, [Trend(GAP, SMCE, RISES)]),
    "2b": Panel(OVER_N.but(max_depth=1), OTHERS_OVER_N, CALIBRATION_OVER_N),
    "3a": Panel(CANCER.but(max_depth=30), OTHERS_ON_CANCER, ON_CANCER, LIKE_FIGURE_1),
    "3b": Panel(CANCER, OTHERS_ON_CANCER, ON_CANCER, LIKE_FIGURE_1),
}


def metrics_agree(seed: int) -> Outcome:
    from scipy.stats import spearmanr

    found = {name: panel.main.runs(seed) for name, panel in PANELS.items()}
    rows: list[tuple[str, str, float, float]] = []
    for (name, runs), part in product(found.items(), (TRAIN, TEST)):
        smce, *others = (curve(runs, part, metric).mean(axis=0) for metric in (SMCE, ECE, MMCE))
        with_ece, with_mmce = (round(spearmanr(smce, other).statistic, 2) for other in others)
        rows.append((f"Figure {name}", part, with_ece, with_mmce))
    ece, mmce = sum(row[2] >= 0.7 for row in rows), sum(row[3] >= 0.7 for row in rows)
    return Outcome(
        ece == mmce == len(rows),
        f"Of {len(rows)} curves of smCE, ECE follows {ece} and MMCE follows {mmce}.",
        table=[("panel", "set", "ECE with smCE", "MMCE with smCE"), *rows],
    )


section = Section(
    "appendix-h-1",
    "Appendix H.1: the experiments with boosted trees",
    [
        Text(
            """Each panel shows the mean and the standard deviation over 10 seeds of six metrics: cross-entropy,
            accuracy, the $L_1$ norm of the functional gradient, ECE in 10 equal bins, MMCE and smCE. A gap is the
            absolute difference between the test and the training value, as in Theorem 2. The tests are of what the
            paper's text says about its figures; the pictures themselves were not compared.

            A curve falls if, seed by seed, its last value is below its first by more than two standard errors on
            average, and by more than 0.00001; likewise it rises. It falls monotonically if it falls, and rises between
            no two neighbouring points; a rise within the noise is let pass. "Does not fall" means only that this test
            finds no fall.

            A panel is reproduced if the main setting shows all its trends, and again with the next 10 seeds. That
            setting was not adjusted to the results. Each other setting changes one thing that the paper leaves open,
            so "not reproduced" speaks of this reading: the authors' own settings may show the trend. A trend marked
            "not counted" is one that the text suggests but does not state for that panel; it decides nothing.

            A table's first columns are for the plotted runs, and "rises from 1 to 2" names two values of $T$ or $n$.
            The last two columns show how firm each answer is: how many independent sets of 10 seeds show the trend, and
            which other settings give the opposite answer.""",
            title="How a trend is tested",
        ),
        Text(
            r"""The paper gives no bound $B$, split criterion, leaf values, grids, constant in $T \propto \sqrt n$,
            test size or split of the cancer data, and it names two step sizes. The main setting takes $B = 2$, the
            least that Theorem 3 allows; the step $1/(t + 2)$; CART's splits on the residuals, with leaves $\pm B$;
            $T = \lceil\sqrt n\rceil$; 2,000 test points; and 398 of the 569 cancer rows for training. Trees do not
            depend on the scale of a feature.

            The other settings are $B = 4$ and $B = 8$; splits that are greedy for Eq 16's objective; leaves that hold
            the mean residual; the step $1/(t + 1)$; another grid; $T = 5\sqrt n$; as many test points as training
            points; and an even split.

            The dashed line is $6B^2/(T + 2)$. It is drawn for comparison only: greedy trees are not the oracle of
            Eq 16, so these runs do not test Theorem 3. Corollary 2's bound on the test error cannot be drawn, since its
            constants are not given.""",
            title="What the paper leaves out",
        ),
        Text(
            "The toy data: two equally likely classes, each a Gaussian in the plane.",
            kind="definition",
            covers=["eq-245..246"],
        ),
        Experiment(
            "figure-1a",
            PANELS["1a"],
            expect="unknown",
            title="Trees of depth 3: training errors fall with T, and the model overfits",
            about="""The toy data, with 200 training points. The text says that the test errors need not fall, and calls
            this overfitting. That is read as: they do not fall monotonically, and both gaps rise.""",
        ),
        Experiment(
            "figure-1b",
            PANELS["1b"],
            expect="unknown",
            title="Trees of depth 3: test calibration improves with n",
            about="The toy data. High accuracy is read as 0.85, where the best possible is 0.88, and low smCE as 0.05.",
        ),
        Experiment(
            "figure-2a",
            PANELS["2a"],
            expect="unknown",
            title="Stumps calibrate like deeper trees as T grows",
            about="The text names no trend, only a likeness in calibration, so this takes Figure 1a's tests of smCE.",
        ),
        Experiment(
            "figure-2b",
            PANELS["2b"],
            expect="unknown",
            title="Stumps calibrate like deeper trees as n grows",
            about="The text names no trend here either, so this takes Figure 1b's tests of calibration.",
        ),
        Experiment(
            "figure-3a",
            PANELS["3a"],
            title="Cancer data, depth 30: training smCE falls monotonically",
            about=r"""This is the one trend that the text names, and the verdict is about it alone. The text also likens
            the figure to Figure 1, so the table lists the other trends of Figure 1a. Each tree fits every training
            label, so the training logits are $\pm Bt/(t + 1)$ whatever the inputs, and the training smCE tends to a
            positive limit.""",
        ),
        Experiment(
            "figure-3b",
            PANELS["3b"],
            title="Cancer data, depth 3: training smCE falls monotonically",
            about="The tests are those of Figure 3a, and again the verdict is about the first alone.",
        ),
        Experiment(
            "appendix-h-metrics",
            metrics_agree,
            expect="unknown",
            title="ECE, MMCE and smCE behave alike",
            about="""The test: in the main setting of every panel above, on both sets, the mean curves of ECE and of
            MMCE have a rank correlation of at least 0.7 with that of smCE. The threshold is ours, and the ranks of a
            nearly flat curve are mostly noise.""",
        ),
    ],
)
