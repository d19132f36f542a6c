"""Redraws the manual's pictures, or some of them: python docs/images/make.py [gallery] [shapes] [talk]"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

from planner import Planner
from planner.forms import Manner, typical_shape
from realizer import Realizer, VideoOptions, save
from realizer.output.render import Renderer
from realizer.output.trails import Trails
from schemas import Block, Gesture, Plan

HERE = Path(__file__).parent
SIZE = (240, 270)
SHOWN = {"02": "g1", "03": "p2", "09": "z1", "12": "g7"}
"""Which behaviour to show, where it is not the first gesture."""
NOUNS = ("ball", "cup", "box", "roof", "clock", "car")
TALK_SIZE, TALK_FPS = (480, 270), 10

realizer = Realizer()
renderer = Renderer(realizer.figure, SIZE)


def gallery() -> None:
    for path in sorted((HERE.parents[1] / "bml_examples").glob("*.xml")):
        performance = realizer.realize(path)
        wanted = SHOWN.get(path.name[:2])
        event = next(e for e in performance.timeline.events if (e.behavior.id == wanted if wanted else e.form))
        clip, frame = performance.clip, round(event.times.get("strokeEnd", event.times["relax"]) * performance.clip.fps)
        lines = [(trail.points, np.ones(len(trail.points))) for trail in performance.trails if trail.event == event.id]
        pixels = renderer.frame(clip.poses[frame], clip.trans[frame], renderer.camera(clip), lines=lines)
        Image.fromarray(pixels).save(HERE / f"{path.stem}.jpg", quality=88)


def shapes() -> None:
    row = []
    for noun in NOUNS:
        lexeme, form, _ = typical_shape(noun, Manner())
        performance = realizer.realize(Plan((Block(id="b1", behaviors=(Gesture(id="g1", lexeme=lexeme, form=form),)),)))
        clip, end = performance.clip, performance.timeline.events[0].times["strokeEnd"]
        frame, lines = round(end * clip.fps), Trails(performance.trails).at(end)
        row.append(renderer.frame(clip.poses[frame], clip.trans[frame], renderer.camera(clip), lines=lines))
    Image.fromarray(np.hstack(row)).save(HERE / "shapes.jpg", quality=88)


def talk() -> None:
    plan = Planner(screen="right").plan_script(HERE.parents[1] / "examples" / "coffee" / "talk.md")
    save(Realizer(fps=TALK_FPS).realize(plan), HERE / "talk.gif", VideoOptions(size=TALK_SIZE))


MAKERS = {"gallery": gallery, "shapes": shapes, "talk": talk}
for name in sys.argv[1:] or MAKERS:
    MAKERS[name]()
