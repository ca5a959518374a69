from functools import partial

import numpy as np
from numpy.random import default_rng

from verify import Claim, Experiment, Outcome, Section, Text

from .appendix_h_1 import SIZES
from .training.data import Distribution, cancer, drawn_from, gaussians, mirrored, raw_cancer
from .training.learners import NETWORK
from .training.panels import Panel, Variations
from .training.repeats import Seed, repeat
from .training.sweeps import ACCURACY, ECE, GAP, GRADIENT, LOSS, MMCE, SMCE, TEST, TRAIN, Sweep
from .training.trends import DOES_NOT_FALL, DOES_NOT_RISE, FALLS_MONOTONICALLY, RISES, Trend

DRAWS = 30
STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
OVER_T = Sweep(NETWORK, {"width": 300, "beta": 0, "step": 0.01}, drawn_from(gaussians), STEPS)
OVER_N = OVER_T.but(grid=SIZES, root_factor=1)
CANCER = OVER_T.but(data=cancer, n=398)

OTHER_NETWORKS: Variations = {
    "β = 1/2": {"beta": 0.5},
    "independent start": {"symmetric": False},
    "bias terms": {"fit_intercept": True},
}
OTHER_STEPS: Variations = {"T up to 100": {"grid": STEPS[:7]}, "T from 100 to 2000": {"grid": (*STEPS[6:], 2000)}}
OTHERS_OVER_N: Variations = OTHER_NETWORKS | {
    "T = 5√n, n up to 1600": {"root_factor": 5, "grid": SIZES[:6]},
    "T = 100√n, n up to 400": {"root_factor": 100, "grid": SIZES[:4]},
    "n test rows": {"test_size": None},
}
OTHERS_ON_CANCER: Variations = (
    OTHER_NETWORKS | OTHER_STEPS | {"raw features": {"data": raw_cancer}, "even split": {"n": 284}}
)

ERRORS = (LOSS, GRADIENT, SMCE, ECE, MMCE)
ON_CANCER = [
    *(Trend(TRAIN, metric, FALLS_MONOTONICALLY) for metric in ERRORS),
    *(Trend(TEST, metric, DOES_NOT_FALL) for metric in ERRORS),
    Trend(TEST, ACCURACY, DOES_NOT_RISE),
]


def _is_separable(distribution: Distribution, seed: Seed) -> bool:
    from scipy.optimize import linprog

    X, y = distribution(default_rng(seed), 200)
    signed = (2 * y - 1)[:, None] * np.column_stack([X, np.ones(len(y))])
    return bool(linprog(np.zeros(3), A_ub=-signed, b_ub=-np.ones(len(y)), bounds=(None, None)).success)


def separability(mirrored_is_harder: bool, seed: int) -> Outcome:
    first, second = (sum(repeat(partial(_is_separable, data), seed, DRAWS)) for data in (gaussians, mirrored))
    return Outcome(
        second < first if mirrored_is_harder else first < second,
        f"Of {DRAWS} samples, a line separates {first} from Eqs 245 and 246, and {second} from Eqs 247 and 248.",
    )


section = Section(
    "appendix-h-2",
    "Appendix H.2: the experiments with the two-layer network",
    [
        Text(
            r"""The trends are tested as in Appendix H.1. The paper fixes the sigmoid, 300 units and the step 0.01. It
            gives no $\beta$, grids, constant in $T \propto \sqrt n$, test size, split or scaling of the cancer data.
            It calls the first weights independent, and also cites (A3), which makes them equal in pairs. The main
            setting takes $\beta = 0$, the only value that the paper names; the symmetric start; no bias terms, as in
            its formula; standardised cancer features; and the sizes of Appendix H.1. The hidden layer is computed
            in single precision. The symmetric start predicts 1/2 everywhere, which is nearly calibrated if the labels
            are balanced, so smCE can rise before it falls. The choice of start therefore matters.

            The other settings are $\beta = 1/2$; an independent start; bias terms; other grids; $T = 5\sqrt n$ and
            $T = 100\sqrt n$; as many test points as training points; raw features; and an even split.

            The dashed line is Eq 27 with Theorem 6's constants, at the margin 1/4, which no data in the unit ball can
            exceed. It is drawn for comparison only: these runs do not meet the theorem's hypotheses.""",
            title="What the paper leaves out",
        ),
        Claim(
            "appendix-h-assumption",
            "u**2 + v**2 <= 1",
            assume=["exp(-((u - 1)/1.2)**2/2 - ((v - 1.3)/(1.2*1.3))**2/2) > 0"],
            title="The toy data meets Assumption 1 of Appendix F",
            scope="case",
            severity="harmless",
            about="""The toy data is unbounded and has no margin, so Theorem 6 says nothing about Figure 4.

            (A1) needs the support inside the unit ball, but the density of Eq 246 is positive everywhere. (A4) fails
            too, since every input can have either label. Scaling the inputs would not mend that.""",
            argued="The claim is the first part of (A1), for the class 1.",
            hints={"counterexample": {"u": "1", "v": "1.3"}},
            expect="refuted",
            repair=Claim(
                "appendix-h-assumption-repair",
                "u**2 + v**2 <= 1 and u >= 2*sqrt(3)/5",
                vars={"r": "[4/5, 1]", "cosine": "[sqrt(3)/2, 1]"},
                where={"u": "r*cosine", "v": "r*sqrt(1 - cosine**2)"},
                title="The sectors of Theorem 6's runs lie in the unit ball, and away from the dividing line",
                scope="case",
            ),
        ),
        Experiment(
            "figure-4a",
            Panel(
                OVER_T,
                OTHER_NETWORKS | OTHER_STEPS | {"n test rows": {"test_size": None}},
                [
                    Trend(TRAIN, SMCE, FALLS_MONOTONICALLY),
                    Trend(TEST, SMCE, DOES_NOT_FALL),
                    Trend(GAP, LOSS, RISES),
                    Trend(GAP, SMCE, DOES_NOT_RISE),
                ],
            ),
            expect="unknown",
            title="The network: training smCE falls monotonically with T, and test smCE does not fall",
            about="The toy data of Eqs 245 and 246, with 200 training points.",
        ),
        Experiment(
            "figure-4b",
            Panel(
                OVER_N,
                OTHERS_OVER_N,
                [Trend(part, SMCE, FALLS_MONOTONICALLY) for part in (TEST, GAP)],
                [Trend(GAP, LOSS, FALLS_MONOTONICALLY)],
            ),
            expect="unknown",
            title="The network: test smCE and its gap fall monotonically with n",
            about="The same data. The text names one gap, beside the test smCE, so it is read as the gap in smCE.",
        ),
        Experiment(
            "eq-247-harder",
            partial(separability, True),
            expect="unknown",
            title="The mirrored data is harder to separate by a line than the first toy data",
            about="""Eqs 247 and 248 define two tight clusters near the origin, whose points come in mirrored pairs
            and so are not independent. The text says that the margin assumption is harder to meet on them. Neither
            distribution meets (A4), since in both the classes overlap, so this tests a stand-in: a line separates fewer
            of its samples of 200 points. The network's own margin on a sample is not measured, and small inputs do
            keep it small.""",
            covers=["eq-248"],
        ),
        Experiment(
            "eq-247-easier",
            partial(separability, False),
            title="The reverse: a line separates it more often",
            about="The same test, reversed. The inputs are small, which slows training but does not mix the classes.",
        ),
        Experiment(
            "figure-5",
            Panel(OVER_N.but(data=drawn_from(mirrored)), OTHERS_OVER_N, [Trend(TEST, SMCE, FALLS_MONOTONICALLY)]),
            expect="unknown",
            title="The network on the mirrored data: test smCE falls monotonically with n",
            about="The data of Eqs 247 and 248. The text gives no number of iterations; it is that of Figure 4b.",
        ),
        *(
            Experiment(
                f"figure-6{panel}",
                Panel(CANCER.but(width=width), OTHERS_ON_CANCER, ON_CANCER),
                expect="unknown",
                title=f"Cancer data, {width} units: the training metrics fall, and the test metrics do not improve",
                about="The text singles out no metric, so all are tested except training accuracy, which should rise.",
            )
            for panel, width in (("a", 10), ("b", 100))
        ),
    ],
)
