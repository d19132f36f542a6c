"""A performance as files. Each format's writer is imported when it is first used."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from realizer.output.options import VIEWS, VideoOptions
from schemas.common.errors import InputError
from schemas.common.files import replacing

if TYPE_CHECKING:
    from realizer.performance import Performance

__all__ = ["SUFFIXES", "VIEWS", "VideoOptions", "check_suffix", "save"]

SUFFIXES = (".npz", ".bvh", ".glb", ".wav", ".mp4", ".gif")
"""Each has a module of its name here, with a `write` function."""
_VIDEOS = (".mp4", ".gif")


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
    path = Path(path)
    suffix = check_suffix(path)
    write = import_module(__name__ + suffix).write
    with replacing(path) as temporary, temporary.open("wb") as file:
        if suffix in _VIDEOS:
            write(performance, file, options or VideoOptions(), notify)
        else:
            write(performance, file)
