"""Every classifier by its name in `training.method`. Each is imported only when it is asked for."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lvqscope.models.interface import Classifier

CLASSIFIERS: Mapping[str, str] = {
    "lvq1": "lvqscope.models.lvq_classifier.model:LVQ1Classifier",
    "active_lvq": "lvqscope.models.lvq_classifier.model:ActiveLVQClassifier",
    "glvq": "lvqscope.models.lvq_classifier.model:GLVQClassifier",
    "gmlvq": "lvqscope.models.lvq_classifier.model:GMLVQClassifier",
    "hlvq": "lvqscope.models.lvq_classifier.model:HLVQClassifier",
    "kernel": "lvqscope.models.kernel.model:KernelClassifier",
    "majority": "lvqscope.models.majority:MajorityClassifier",
}


def classifier_type(name: str) -> "type[Classifier]":
    return resolve_name(CLASSIFIERS[name])


def classifier_name(classifier: "Classifier") -> str:
    """The inverse of `classifier_type`."""
    path = f"{type(classifier).__module__}:{type(classifier).__name__}"
    return next(name for name, listed in CLASSIFIERS.items() if listed == path)
