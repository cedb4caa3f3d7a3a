"""The multi-label methods, as scikit-learn estimators."""

from ._binary_relevance import BinaryRelevance
from ._ensemble_pruned_sets import EnsemblePrunedSets
from ._label_clustering import LabelClustering
from ._label_powerset import LabelPowerset
from ._label_ranking import LabelRanking
from ._pruned_sets import PrunedSets
from ._rakel import RAkEL
from ._registry import load_model

__all__ = [
    "BinaryRelevance",
    "EnsemblePrunedSets",
    "LabelClustering",
    "LabelPowerset",
    "LabelRanking",
    "PrunedSets",
    "RAkEL",
    "load_model",
]
