"""From a noun to boxes. Each detector is a module with `detect(picture, noun)`, and imports torch."""

from importlib import import_module
from types import ModuleType

from bml_support.errors import InputError, suggest
from bml_support.models import check_available

JOBS = {"compact": ("detr", "owl", "smolvlm", "siglip", "sam"), "grounding-dino": ("grounding_dino", "smolvlm", "sam")}
"""The models that each detector's answers depend on."""
DETECTORS = tuple(JOBS)


def check_name(name: str) -> str:
    spelling = name.strip().lower().replace("_", "-").replace(" ", "-")
    if spelling not in DETECTORS:
        raise InputError(f'there is no detector "{name}"; {suggest(name, DETECTORS)}')
    return spelling


def module(detector: str) -> ModuleType:
    check_available(*JOBS[detector])
    return import_module(f"{__name__}.{detector.replace('-', '_')}")
