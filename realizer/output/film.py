"""A video's frames, one at a time: the figure, its trails, the picture and the subtitles."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, islice

import numpy as np

from realizer.avatar import Avatar
from realizer.output.camera import Window, follow, presenters_shot
from realizer.output.inset import Inset
from realizer.output.mask import masked
from realizer.output.options import VideoOptions
from realizer.output.pictures import find_slides
from realizer.output.render import Backdrop, Renderer
from realizer.output.screen import Screens
from realizer.output.subtitles import Subtitles
from realizer.output.trails import Trails
from realizer.performance import Performance

THREADS = min(4, os.cpu_count() or 1)


class Film:
    def __init__(
        self, performance: Performance, size: tuple[int, int], options: VideoOptions, notify: Callable[[str], None]
    ) -> None:
        figure, clip = performance.figure, performance.clip
        self._clip, self._notify, self._progress = clip, notify, options.progress
        if isinstance(figure, Avatar) and figure.unread_textures:
            notify(f"{figure.file.path}: the video shows PNG, JPEG and WebP textures; {figure.unread_textures} are not")
        slides = find_slides(performance, notify) if options.picture else []
        corners = [slide.corners for slide in slides if slide.corners is not None]
        whole: Window = (0, 0, *size)
        stage, beside = _layout(*size) if len(corners) < len(slides) else (whole, None)
        middle = (stage[0] + stage[2]) / 2
        self._wall, self._screens = Backdrop.from_spotlight(size, middle / size[0]), None
        if corners:
            camera = presenters_shot(figure, clip, options.view, stage, np.vstack(corners))
            spotlight = camera.project(figure.skeleton.shoulder_midpoint + clip.trans[:1])[0, 0] / size[0]
            self._screens = Screens(slides, camera, Backdrop.from_spotlight(size, spotlight))
        self._cameras = [camera] * len(clip.poses) if corners else follow(figure, clip, options.view, stage)

        seen = masked(figure) if options.mask_face else figure
        self._renderers = [Renderer(seen, size) for _ in range(THREADS)]
        self._trails = Trails(performance.trails if options.trails else ())
        self._overlays: list[Inset | Subtitles] = [Inset(slides, beside)] if beside else []
        if options.subtitles:
            self._overlays.append(Subtitles(performance.timeline, size, middle))

    def frame(self, index: int) -> np.ndarray:
        """(H, W, 3) sRGB bytes."""
        return self._finished(index, self._job(index, self._renderers[0])())

    def frames(self, step: int = 1) -> Iterator[np.ndarray]:
        """Every `step`th frame. Each renderer works on its next while the caller encodes."""
        indices, minute = range(0, len(self._clip.poses), step), max(1, round(60 * self._clip.fps / step))
        with ThreadPoolExecutor(THREADS) as pool:
            jobs = (pool.submit(self._job(*job)) for job in zip(indices, cycle(self._renderers)))
            under_way = deque(islice(jobs, THREADS))
            for done, index in enumerate(indices):
                if self._progress:
                    self._progress(done / len(indices))
                elif done and done % minute == 0:
                    self._notify(f"video: {done / len(indices):.0%} rendered")
                image = under_way.popleft().result()
                under_way.extend(islice(jobs, 1))
                yield self._finished(index, image)

    def _job(self, index: int, renderer: Renderer) -> Callable[[], np.ndarray]:
        """What draws the figure in that frame, on any thread."""
        clip, time = self._clip, index / self._clip.fps
        return partial(
            renderer.frame,
            clip.poses[index],
            clip.trans[index],
            self._cameras[index],
            self._trails.at(time),
            face={name: weights[index] for name, weights in clip.face.items()},
            backdrop=self._screens.at(time) if self._screens else self._wall,
        )

    def _finished(self, index: int, image: np.ndarray) -> np.ndarray:
        for overlay in self._overlays:
            overlay.draw(image, index / self._clip.fps)
        return image


def _layout(width: int, height: int) -> tuple[Window, Window]:
    """Where the figure and the inset go. In an upright video, the inset is above."""
    if width >= height:
        return (0.34 * width, 0, width, height), (0.02 * width, 0.035 * height, 0.35 * width, 0.56 * height)
    return (0, 0.32 * height, width, height), (0.04 * width, 0.02 * height, 0.96 * width, 0.31 * height)
