"""Which picture is on show when, and which part of it a gesture is about."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from bml_support.errors import InputError
from bml_support.files import file_of
from bml_support.picture import Picture
from realizer.motion.space import world_from_plan
from realizer.output.overlay import rounded
from realizer.output.render import TRAIL_COLOR
from realizer.performance import Performance
from realizer.schedule.timeline import Event
from schemas import Screen, Speech

CHANGE_SECONDS = 0.4
_FADE_SECONDS = 0.3
_LEAD_SECONDS = 0.5
"""A highlight comes up at most this long before its stroke, or it would answer the sentence before."""
_FADE_STEPS = 8
_SHADE, _SHADE_OPACITY = (14, 17, 26), (0.26, 0.06)
"""What lies over the rest of a dark picture and of a white one while a part is highlighted."""
_BRIGHTNESS = (0.5, 0.85)


@dataclass(frozen=True)
class Highlight:
    box: tuple[float, ...]
    """x0, y0, x1, y1 in the picture's own pixels."""
    start: float
    end: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Slide:
    """A picture, from when it comes up until the next one does."""

    path: Path
    start: float
    corners: np.ndarray | None
    """(4, 3) those of its screen in the world, clockwise from the picture's top left. `None` if it has no screen."""
    highlights: list[Highlight] = field(default_factory=list)


@dataclass(frozen=True)
class Look:
    """A slide as it is at one moment. Equal looks are drawn once."""

    slide: Slide
    box: tuple[float, ...] | None = None


def find_slides(performance: Performance, notify: Callable[[str], None], on_screen: bool = False) -> list[Slide]:
    """In order of time. A picture stays up until another replaces it, and the first is up from the start.

    With `on_screen`, only pictures that have a screen count. One that cannot be read is reported and left out.
    """
    timeline, paths = performance.timeline, _Paths(performance, notify)
    events = sorted(timeline.events, key=lambda event: event.start)
    shown = [(e, e.behavior.picture, e.behavior.screen) for e in events if isinstance(e.behavior, Speech)]
    if not any(name for _, name, _ in shown):  # A plan may name its pictures in its gestures alone.
        shown = [(event, event.form.picture, None) for event in events if event.form]
    slides: list[Slide] = []
    last: tuple[Event, Path, Screen | None] | None = None
    for event, name, screen in shown:
        if not name or (on_screen and not screen) or not (path := paths.readable(name)):
            continue
        if not last or (path, screen) != last[1:]:
            start = _change(last[0], event, events) if last else -np.inf
            corners = screen_corners(screen, performance) if screen else None
            slides.append(Slide(path=path, start=start, corners=corners))
        last = event, path, screen

    starts = [slide.start for slide in slides]
    for event in events if slides else ():
        if event.form and event.form.box:
            stroke = event.times.get("strokeStart", event.start)
            slide, start = slides[bisect_right(starts, stroke) - 1], max(event.start, stroke - _LEAD_SECONDS)
            if not event.form.picture or paths.readable(event.form.picture) == slide.path:
                slide.highlights.append(Highlight(tuple(event.form.box), start, event.end))
    return slides


def looks_at(slides: list[Slide], time: float) -> tuple[Look, Look, float]:
    """Two looks, and how far the picture has faded from the first to the second."""
    index = bisect_right([slide.start - CHANGE_SECONDS / 2 for slide in slides], time) - 1
    slide = slides[index]
    if (share := (time - slide.start) / CHANGE_SECONDS + 0.5) < 1:
        return Look(slides[index - 1]), Look(slide), _stepped(share)
    ends = slides[index + 1].start - CHANGE_SECONDS / 2 if index + 1 < len(slides) else np.inf
    begun = [highlight for highlight in slide.highlights if highlight.start <= time]
    if not begun:
        return Look(slide), Look(slide), 0.0
    latest = begun[-1]
    rise = (time - max(latest.start, slide.start + CHANGE_SECONDS / 2)) / _FADE_SECONDS
    follows = rise < 1 and len(begun) > 1 and begun[-2].end > latest.start + _FADE_SECONDS
    share = min(rise, (min(latest.end, ends) - time) / _FADE_SECONDS)
    return Look(slide, begun[-2].box if follows else None), Look(slide, latest.box), _stepped(share)


def fitted_size(path: Path, room: tuple[float, ...], grow: bool = True) -> tuple[int, int]:
    """The largest size within `room` that keeps the picture's shape."""
    size = np.array(_picture(path).size)
    scale = min((room / size).min(), np.inf if grow else 1)
    width, height = np.maximum(1, (size * scale).round()).astype(int).tolist()
    return width, height


def drawn(look: Look, size: tuple[int, int]) -> Image.Image:
    """The picture at that size. A highlight is a thin frame, outside which the picture is a little darker."""
    picture = _picture(look.slide.path)
    image = picture.as_image().resize(size, Image.Resampling.LANCZOS)
    if not look.box:
        return image
    line = max(2, round(max(size) / 280))
    corners = np.sort(np.reshape(look.box, (2, 2)) * size / picture.size, axis=0) + np.array([[-3 * line], [3 * line]])
    x0, y0, x1, y1 = corners.clip(0, size).round().astype(int).ravel().tolist()
    if x0 == x1 or y0 == y1:
        return image
    opacity = np.interp(np.median(np.asarray(image.convert("L").resize((32, 32)))) / 255, _BRIGHTNESS, _SHADE_OPACITY)
    shade = Image.new("L", size, round(255 * opacity))
    ImageDraw.Draw(shade).rounded_rectangle((x0, y0, x1, y1), 3 * line, fill=0)
    image.paste(_SHADE, mask=shade.filter(ImageFilter.BoxBlur(line)))
    frame = rounded((x1 - x0, y1 - y0), 3 * line, TRAIL_COLOR, outline=line)
    image.paste(frame, (x0, y0), frame)
    return image


class _Paths:
    def __init__(self, performance: Performance, notify: Callable[[str], None]) -> None:
        self._plan, self._notify = performance.plan, notify
        self._known: dict[str, Path | None] = {}

    def readable(self, name: str) -> Path | None:
        if name not in self._known:
            try:
                _picture(path := self._plan.resolve(name))
                self._known[name] = path
            except InputError as error:
                self._notify(f"{error}; it is not shown")
                self._known[name] = None
        return self._known[name]


def _picture(path: Path) -> Picture:
    file = file_of(path)
    return _decoded(path, file.stat().st_mtime_ns if file.is_file() else 0)


@lru_cache(maxsize=2)
def _decoded(path: Path, modified: int) -> Picture:
    """A long talk may show hundreds of pictures, so only those of one change are kept."""
    return Picture.from_file(path)


def _change(last: Event, event: Event, events: list[Event]) -> float:
    """In the gap between two events, and before the gestures of a new block set off."""
    begins = min(other.start for other in events if other.block == event.block) if event.block != last.block else np.inf

    return min(event.start, (last.end + max(last.end, min(event.start, begins))) / 2)


def screen_corners(screen: Screen, performance: Performance) -> np.ndarray:
    """(4, 3) in the world, as in `Slide`. The screen stands still, where the plan's space mostly is."""
    spaces = world_from_plan(performance.figure.skeleton, performance.clip)
    space = spaces[np.linalg.norm(spaces - np.median(spaces, axis=0), axis=(1, 2)).argmin()]
    return np.array(screen.corners) @ space[:3, :3].T + space[:3, 3]


def _stepped(share: float) -> float:
    return round(float(np.clip(share, 0, 1)) * _FADE_STEPS) / _FADE_STEPS
