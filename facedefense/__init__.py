"""Protect your own photos against diffusion face swapping."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import FaceDefenseError

if TYPE_CHECKING:
    from .protection import Protector, protect
    from .verification import verify

__all__ = ["FaceDefenseError", "Protector", "protect", "verify"]

# onnxruntime reports to Microsoft by default, and reads this switch once, as it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_HOMES = {"Protector": ".protection", "protect": ".protection", "verify": ".verification"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `import facedefense` does not wait for torch."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
