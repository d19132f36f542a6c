"""A video's frames, one at a time: the figure, its trails, the picture and the subtitles."""

from collections.abc import Callable, Iterator

import numpy as np

from realizer.output.camera import follow
from realizer.output.inset import Inset, Window, find_showings
from realizer.output.options import VideoOptions
from realizer.output.render import Renderer
from realizer.output.subtitles import Subtitles
from realizer.output.trails import Trails
from realizer.performance import Performance


class Film:
    def __init__(
        self, performance: Performance, size: tuple[int, int], options: VideoOptions, notify: Callable[[str], None]
    ) -> None:
        self._clip, self._notify = performance.clip, notify
        showings = find_showings(performance, notify) if options.picture else []
        stage, beside = _layout(*size) if showings else ((0, 0, *size), None)
        middle = (stage[0] + stage[2]) / 2
        self._renderer = Renderer(performance.figure, size, spotlight=middle / size[0])
        self._cameras = follow(performance.figure.skeleton, self._clip, options.view, stage)
        self._trails = Trails(performance.trails)
        self._overlays: list[Inset | Subtitles] = [Inset(showings, beside)] if beside else []
        if options.subtitles:
            self._overlays.append(Subtitles(performance.timeline, size, middle))

    def frame(self, index: int) -> np.ndarray:
        """(H, W, 3) sRGB bytes."""
        clip, time = self._clip, index / self._clip.fps
        image = self._renderer.frame(clip.poses[index], clip.trans[index], self._cameras[index], self._trails.at(time))
        for overlay in self._overlays:
            overlay.draw(image, time)
        return image

    def frames(self, step: int = 1) -> Iterator[np.ndarray]:
        count, minute = len(self._clip.poses), round(60 * self._clip.fps / step) * step
        for index in range(0, count, step):
            if index and index % minute == 0:
                self._notify(f"video: {index / count:.0%} rendered")
            yield self.frame(index)


def _layout(width: int, height: int) -> tuple[Window, Window]:
    """Where the figure and the picture go: side by side, or in an upright video one above the other."""
    if width >= height:
        return (0.40 * width, 0, width, height), (0.035 * width, 0.1 * height, 0.40 * width, 0.82 * height)
    return (0, 0.36 * height, width, height), (0.06 * width, 0.03 * height, 0.94 * width, 0.35 * height)
