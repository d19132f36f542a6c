"""How a video looks. Light to import, for the sake of `--help`."""

from collections.abc import Callable
from dataclasses import dataclass, field

from bml_support.errors import InputError, suggest

VIEWS = {"front": 0.0, "three-quarter": 35.0, "side": 90.0}
"""Degrees from the listener, round to the figure's right."""
MIN_SIDE, MAX_SIDE = 64, 4096


@dataclass(frozen=True)
class VideoOptions:
    subtitles: bool = True
    picture: bool = True
    """Show the plan's pictures: on its screen, or else as an inset. A .glb holds the screen."""
    size: tuple[int, int] | None = None
    """Width and height in pixels; by default 1280 by 720 for MP4, and 640 by 360 for GIF."""
    view: str = "front"
    trails: bool = True
    """Show the line that a drawing hand leaves in the air."""
    mask_face: bool = False
    """Show a plain oval in place of the head."""
    progress: Callable[[float], None] | None = field(default=None, compare=False, repr=False)
    """Is told the share that has been rendered, before each frame."""

    def __post_init__(self) -> None:
        if self.view not in VIEWS:
            raise InputError(f"there is no view {self.view}; {suggest(self.view, VIEWS)}")
        if self.size and not all(MIN_SIDE <= side <= MAX_SIDE and side % 2 == 0 for side in self.size):
            width, height = self.size
            raise InputError(f"a video's sides are even numbers from {MIN_SIDE} to {MAX_SIDE}, not {width}x{height}")
