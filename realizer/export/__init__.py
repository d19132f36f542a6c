"""A realized plan as the files that another BML engine needs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bml_support.errors import InputError, suggest
from realizer.export.bundle import Bundle

if TYPE_CHECKING:
    from realizer.performance import Performance

__all__ = ["ENGINES", "Bundle", "export"]

ENGINES = ("greta", "smartbody", "asap")


def export(performance: "Performance", engine: str, name: str | None = None, **options: Any) -> Bundle:
    """`name` begins the names of files and gestures; by default it is the plan's.

    Greta takes `character=PATH` and `gestuary=PATH`, and the `voice` that the plan was realized with, for its language.
    """
    from realizer.export.score import Score

    if engine not in ENGINES:
        raise InputError(f"unknown engine {engine}; {suggest(engine, ENGINES)}")
    return import_module(f"realizer.export.{engine}").export(Score(performance, name), **options)
