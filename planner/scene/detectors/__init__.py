"""From a noun to boxes.

Each detector is a module with three functions of a picture. `detect` answers a `Search`, with scores that are
certainties. `unasked` gives what it knows without being asked, by noun. `prepare` does ahead of time what takes long.
"""

from importlib import import_module
from types import ModuleType

from bml_support.errors import InputError, suggest
from bml_support.models import check_available

JOBS = {"compact": ("owl", "siglip", "detr"), "grounding-dino": ("grounding_dino", "smolvlm")}
"""The models that each detector's answers depend on."""
DETECTORS = tuple(JOBS)


def check_name(name: str) -> str:
    spelling = name.strip().lower().replace("_", "-").replace(" ", "-")
    if spelling not in DETECTORS:
        raise InputError(f'there is no detector "{name}"; {suggest(name, DETECTORS)}')
    return spelling


def module(detector: str) -> ModuleType:
    if detector == "grounding-dino":
        check_available("grounding_dino")  # Its module imports torch, which takes seconds.
    return import_module(f"{__name__}.{detector.replace('-', '_')}")
