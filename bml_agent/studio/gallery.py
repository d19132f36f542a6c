"""A small picture of each lexeme, as the figure performs it."""

import threading

import numpy as np
from PIL import Image

from bml_support.picture import as_jpeg
from realizer import Realizer
from realizer.lexicon import HEAD_LEXEMES
from realizer.output.render import Renderer
from schemas import Block, Gesture, Head, Plan

_PIXELS = (176, 160)


class Gallery:
    def __init__(self, realizer: Realizer) -> None:
        self.realizer = realizer
        self.lexemes = [*realizer.lexicon.forms, *HEAD_LEXEMES]
        self._pictures: dict[str, bytes] = {}
        self._lock = threading.Lock()

    def picture(self, lexeme: str) -> bytes:
        """A JPEG of the stroke's middle, with the whole of its trail."""
        with self._lock:
            if lexeme not in self._pictures:
                self._pictures[lexeme] = as_jpeg(Image.fromarray(self._still(lexeme)))
            return self._pictures[lexeme]

    def _still(self, lexeme: str) -> np.ndarray:
        behavior = (Head if lexeme in HEAD_LEXEMES else Gesture)(id="shown", lexeme=lexeme)
        performance = self.realizer.realize(Plan((Block("gallery", (behavior,)),)))
        clip, renderer = performance.clip, Renderer(performance.figure, _PIXELS)
        frame = round(performance.timeline.events[0].times["stroke"] * clip.fps)
        trails = [(trail.points, np.ones(len(trail.points))) for trail in performance.trails]
        return renderer.frame(clip.poses[frame], clip.trans[frame], renderer.camera(clip), trails)
