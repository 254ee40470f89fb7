"""Prototype models for microscope images, and the pipeline around them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lvqscope.models.active_lvq import ActiveLVQ
    from lvqscope.models.glvq import GLVQ
    from lvqscope.models.gmlvq import GMLVQ
    from lvqscope.models.hlvq import HLVQ
    from lvqscope.models.lvq1 import LVQ1

__all__ = ["GLVQ", "GMLVQ", "HLVQ", "LVQ1", "ActiveLVQ"]

_MODULES = {"ActiveLVQ": "active_lvq", "GLVQ": "glvq", "GMLVQ": "gmlvq", "HLVQ": "hlvq", "LVQ1": "lvq1"}


def __getattr__(name: str) -> Any:
    # Imported on first use: most jobs need neither scikit-learn nor Numba, which take a second to load.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"lvqscope.models.{_MODULES[name]}"), name)
