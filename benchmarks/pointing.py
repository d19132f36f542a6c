"""How well the index finger aims at things on a screen: python benchmarks/pointing.py [AVATAR...]

Things are put at the corners, edges and middle of a picture, and pointed at in turn. The finger's line goes from its
knuckle through its tip. It is compared, in every frame of each hold, with the thing's place on the screen of the video.
"""

import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import click
import numpy as np
from PIL import Image

from planner import Planner
from realizer import Performance, Realizer
from realizer.output.camera import presenters_shot
from realizer.output.pictures import find_slides
from schemas import Plan, Pointing

SIZE, REACH = (960, 540), 8
"""The picture, and half of a thing's side, in pixels."""
PLACES = list(product((0.01, 0.33, 0.67, 0.99), (0.02, 0.5, 0.98)))
FRAME = (0, 0, 1280, 720)


def planned(picture: Path, side: str) -> Plan:
    """The order is shuffled, so that the finger comes from anywhere."""
    centres = np.random.default_rng(0).permutation(PLACES) * SIZE
    boxes = [f"spot {n}={x - REACH},{y - REACH},{x + REACH},{y + REACH}" for n, (x, y) in enumerate(centres)]
    text = " ".join(f"Now look {{point: spot {n}}} here for a while." for n in range(len(boxes)))
    return Planner(screen=side).plan(picture, text, boxes=boxes, folder=picture.parent)


def misses(performance: Performance) -> Iterator[tuple[float, float]]:
    """For each pointing, the largest angle in degrees, and how near the arm comes to hiding the thing, in pixels."""
    figure, clip, skeleton = performance.figure, performance.clip, performance.figure.skeleton
    corners = find_slides(performance, print)[0].corners
    camera = presenters_shot(figure, clip, "front", FRAME, corners)
    for event in (event for event in performance.timeline.events if isinstance(event.behavior, Pointing)):
        side, (across, down) = event.sides[0], np.reshape(event.form.box, (2, 2)).mean(axis=0) / SIZE
        place = corners[0] + across * (corners[1] - corners[0]) + down * (corners[3] - corners[0])
        held = slice(*(round(event.times[point] * clip.fps) for point in ("strokeStart", "relax")))
        rotations, joints = skeleton.forward(clip.poses[held], clip.trans[held])
        roles = skeleton.roles.sides[side]
        knuckle, _, last = roles.fingers["index"]
        tips = joints[:, last] + rotations[:, last] @ skeleton.fingertip_offset(side)
        lines, wanted = tips - joints[:, knuckle], place - tips
        angles = np.arctan2(np.linalg.norm(np.cross(lines, wanted), axis=1), (lines * wanted).sum(axis=1))
        arm = np.vstack([tips, joints[:, [*roles.hand, roles.wrist, roles.elbow]].reshape(-1, 3)])
        gaps = np.linalg.norm(camera.project(arm)[:, :2] - camera.project(place[None])[:, :2], axis=1)
        yield np.degrees(angles.max()), gaps.min()


@click.command(help=__doc__)
@click.argument("avatars", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(avatars: tuple[Path, ...]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        picture = Path(folder, "picture.png")
        image = Image.new("RGB", SIZE, "white")
        for x in range(100, 800, 60):  # Marks like letters make it a slide, whose boxes need no model.
            image.paste("black", (x, 100, x + 4, 116))
        image.save(picture)
        plans = {side: planned(picture, side) for side in ("left", "right")}
        for avatar in (None, *avatars):
            realizer = Realizer(avatar=avatar)
            for side, plan in plans.items():
                angles, gaps = np.array(list(misses(realizer.realize(plan)))).T
                print(
                    f"{avatar.name if avatar else 'default figure'}, {side}: {len(angles)} of {len(PLACES)} things, "
                    f"{angles.mean():.1f}° on average and {angles.max():.1f}° at worst; "
                    f"the hand stays {gaps.min():.0f} pixels clear",
                    flush=True,
                )


if __name__ == "__main__":
    main()
