"""The three theses as declarations: their studies, their published numbers and our results."""

from importlib import import_module
from types import ModuleType

__all__ = ["challenger", "published", "results", "studies"]


def __getattr__(name: str) -> ModuleType:
    if name in __all__:
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
