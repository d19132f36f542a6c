"""A BML plan to speech and SMPL-X motion."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from realizer.check import check_plan
    from realizer.output import VideoOptions, save
    from realizer.performance import Performance
    from realizer.player import Player
    from realizer.realizer import Realizer

__all__ = ["Performance", "Player", "Realizer", "VideoOptions", "check_plan", "save"]

_MODULES = {
    "Performance": "performance",
    "Player": "player",
    "Realizer": "realizer",
    "VideoOptions": "output",
    "check_plan": "check",
    "save": "output",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` and `bml-check` load no numerical library that they do not need."""
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"realizer.{_MODULES[name]}"), name)
