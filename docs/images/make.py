"""Redraws the gallery of examples: python docs/images/make.py"""

from pathlib import Path

import numpy as np
from PIL import Image

from realizer import Realizer
from realizer.output.render import Renderer

HERE = Path(__file__).parent
SIZE = (240, 270)
SHOWN = {"02": "g1", "03": "p2", "09": "z1", "12": "g7"}
"""Which behaviour to show, where it is not the first gesture."""

realizer = Realizer()
renderer = Renderer(realizer.figure, SIZE)
for path in sorted((HERE.parents[1] / "bml_examples").glob("*.xml")):
    performance = realizer.realize(path)
    wanted = SHOWN.get(path.name[:2])
    event = next(e for e in performance.timeline.events if (e.behavior.id == wanted if wanted else e.form))
    clip, frame = performance.clip, round(event.times.get("strokeEnd", event.times["relax"]) * performance.clip.fps)
    lines = [(trail.points, np.ones(len(trail.points))) for trail in performance.trails if trail.event == event.id]
    pixels = renderer.frame(clip.poses[frame], clip.trans[frame], renderer.camera(clip), lines=lines)
    Image.fromarray(pixels).save(HERE / f"{path.stem}.jpg", quality=88)
