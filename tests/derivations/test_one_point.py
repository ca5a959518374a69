"""The trajectories that refute Theorems 3 and 4 are those of the real learners."""

from verify.derivations.paper.one_point import KERNEL, TREES

import verify
from verify.learners import KernelBoostingClassifier, L1BoostingClassifier


def is_near(expression, value, where):
    return verify.prove(f"abs({expression} - ({value:.12f})) < 10**-9", where=where, timeout=60).verdict == "proved"


def test_the_trees():
    [logit] = L1BoostingClassifier(198, max_depth=1, bound=2, oracle="exact").fit([[0]], [1]).decision_function([[0]])
    assert is_near("boosted(198)", logit, TREES | {"B": "2"})


def test_the_kernel():
    model = KernelBoostingClassifier(38, kernel="linear", step=0.25, start=-4).fit([[2]], [1])
    setting = {"k": "4", "w": "1/4", "g0": "-16", "T": "39"}
    assert is_near("average", model.iterates([[2]]).mean(), KERNEL | setting)
