"""Binary classifiers that descend the cross-entropy, and a recalibrator, as scikit-learn estimators."""

from ._boosting import L1BoostingClassifier
from ._kernel_boosting import KernelBoostingClassifier
from ._network import TwoLayerNetworkClassifier
from ._recalibrator import SmoothRecalibrator

__all__ = ["KernelBoostingClassifier", "L1BoostingClassifier", "SmoothRecalibrator", "TwoLayerNetworkClassifier"]
