"""Binary classifiers that descend the cross-entropy in function space, as scikit-learn estimators."""

from ._boosting import L1BoostingClassifier
from ._kernel_boosting import KernelBoostingClassifier
from ._network import TwoLayerNetworkClassifier

__all__ = ["KernelBoostingClassifier", "L1BoostingClassifier", "TwoLayerNetworkClassifier"]
