"""A performance as files. Each format's writer is imported when it is first used."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from bml_support.errors import InputError
from bml_support.files import write_together
from realizer.output.options import VIEWS, VideoOptions

if TYPE_CHECKING:
    from realizer.performance import Performance

__all__ = ["SUFFIXES", "VIEWS", "VideoOptions", "check_suffix", "save", "writer"]

SUFFIXES = (".npz", ".bvh", ".glb", ".vrma", ".csv", ".wav", ".mp4", ".gif", ".srt", ".vtt")
"""Each has a module of its name here, with a `write` function."""
_WITH_OPTIONS = (".glb", ".mp4", ".gif")


def check_suffix(path: Path) -> str:
    """The suffix in lower case, if it names a format."""
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise InputError(f"the suffix chooses the format; use one of {', '.join(SUFFIXES)}", path)
    return suffix


def save(
    performance: Performance,
    path: Path | str,
    options: VideoOptions | None = None,
    notify: Callable[[str], None] = lambda message: None,
) -> None:
    """Write the format that the suffix names. `notify` hears of unreadable pictures, and a long video's progress."""
    write_together({Path(path): writer(performance, Path(path), options or VideoOptions(), notify)})


def writer(
    performance: Performance, path: Path, options: VideoOptions, notify: Callable[[str], None]
) -> Callable[[BinaryIO], None]:
    suffix = check_suffix(path)
    write, extras = import_module(__name__ + suffix).write, (options, notify) if suffix in _WITH_OPTIONS else ()
    return lambda file: write(performance, file, *extras)
