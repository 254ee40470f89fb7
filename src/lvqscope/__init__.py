"""Prototype models for microscope images, and the pipeline around them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lvqscope.api.analysis import load_model
    from lvqscope.api.checking import checked_shares, plan_check
    from lvqscope.api.estimator import PrototypeClassifier
    from lvqscope.api.objects import find_objects
    from lvqscope.models.lvq.active_lvq import ActiveLVQ
    from lvqscope.models.lvq.glvq import GLVQ
    from lvqscope.models.lvq.gmlvq import GMLVQ
    from lvqscope.models.lvq.hlvq import HLVQ
    from lvqscope.models.lvq.lvq1 import LVQ1
    from lvqscope.runner.notebook import run
    from lvqscope.simulation.simulate import simulate

__all__ = [
    "GLVQ",
    "GMLVQ",
    "HLVQ",
    "LVQ1",
    "ActiveLVQ",
    "PrototypeClassifier",
    "checked_shares",
    "find_objects",
    "load_model",
    "plan_check",
    "run",
    "simulate",
]

_MODULES = {
    "ActiveLVQ": "models.lvq.active_lvq",
    "GLVQ": "models.lvq.glvq",
    "GMLVQ": "models.lvq.gmlvq",
    "HLVQ": "models.lvq.hlvq",
    "LVQ1": "models.lvq.lvq1",
    "PrototypeClassifier": "api.estimator",
    "checked_shares": "api.checking",
    "find_objects": "api.objects",
    "load_model": "api.analysis",
    "plan_check": "api.checking",
    "run": "runner.notebook",
    "simulate": "simulation.simulate",
}


def __getattr__(name: str) -> Any:
    # Imported on first use: most jobs need neither scikit-learn nor Numba, which take a second to load.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"lvqscope.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
