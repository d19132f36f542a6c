"""A video's frames, one at a time: the figure, its trails, the picture and the subtitles."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

import numpy as np

from realizer.output.camera import follow
from realizer.output.inset import Inset, Window, find_showings
from realizer.output.options import VideoOptions
from realizer.output.render import Backdrop, Renderer
from realizer.output.subtitles import Subtitles
from realizer.output.trails import Trails
from realizer.performance import Performance

THREADS = min(4, os.cpu_count() or 1)


class Film:
    def __init__(
        self, performance: Performance, size: tuple[int, int], options: VideoOptions, notify: Callable[[str], None]
    ) -> None:
        self._clip, self._notify = performance.clip, notify
        showings = find_showings(performance, notify) if options.picture else []
        stage, beside = _layout(*size) if showings else ((0, 0, *size), None)
        middle = (stage[0] + stage[2]) / 2
        self._renderers = [Renderer(performance.figure, size) for _ in range(THREADS)]
        self._backdrop = Backdrop.from_spotlight(size, middle / size[0])
        self._cameras = follow(performance.figure, self._clip, options.view, stage)
        self._trails = Trails(performance.trails)
        self._overlays: list[Inset | Subtitles] = [Inset(showings, beside)] if beside else []
        if options.subtitles:
            self._overlays.append(Subtitles(performance.timeline, size, middle))

    def frame(self, index: int) -> np.ndarray:
        """(H, W, 3) sRGB bytes."""
        return self._finished(index, self._figure(index, self._renderers[0]))

    def frames(self, step: int = 1) -> Iterator[np.ndarray]:
        """Every `step`th frame. Each renderer works on its next while the caller encodes."""
        indices, minute = range(0, len(self._clip.poses), step), max(1, round(60 * self._clip.fps / step))
        with ThreadPoolExecutor(THREADS) as pool:
            jobs = (pool.submit(self._figure, *job) for job in zip(indices, cycle(self._renderers)))
            under_way = deque(islice(jobs, THREADS))
            for done, index in enumerate(indices):
                if done and done % minute == 0:
                    self._notify(f"video: {done / len(indices):.0%} rendered")
                image = under_way.popleft().result()
                under_way.extend(islice(jobs, 1))
                yield self._finished(index, image)

    def _figure(self, index: int, renderer: Renderer) -> np.ndarray:
        clip = self._clip
        lines = self._trails.at(index / clip.fps)
        face = {name: weights[index] for name, weights in clip.face.items()}
        pose, camera = clip.poses[index], self._cameras[index]
        return renderer.frame(pose, clip.trans[index], camera, lines, face=face, backdrop=self._backdrop)

    def _finished(self, index: int, image: np.ndarray) -> np.ndarray:
        for overlay in self._overlays:
            overlay.draw(image, index / self._clip.fps)
        return image


def _layout(width: int, height: int) -> tuple[Window, Window]:
    """Where the figure and the picture go: side by side, or in an upright video one above the other."""
    if width >= height:
        return (0.40 * width, 0, width, height), (0.035 * width, 0.1 * height, 0.40 * width, 0.82 * height)
    return (0, 0.36 * height, width, height), (0.06 * width, 0.03 * height, 0.94 * width, 0.35 * height)
