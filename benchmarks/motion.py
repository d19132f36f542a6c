"""How human the motion is, and how exactly it follows the plan.

python benchmarks/motion.py [--energy E] [--avatar FILE] [--capture FILE.npz]

Liveliness is measured on three monologues of about a minute, with the planner's beats and no other gesture: the
few of its default, and the many of `--gestures beats`.
Exactness is measured on the examples, ten seeded talks, and pointings all over a screen at either side.
`--capture` prints the same liveliness figures for a captured speaker, such as BEAT2's 2_scott_0_1_1.npz.
"""

import argparse
import itertools
from pathlib import Path

import numpy as np
from talks import talk

from planner import Planner
from realizer import Performance, Realizer
from realizer.body.clip import Clip
from realizer.body.skeleton import Skeleton
from realizer.motion.base import read_clip
from realizer.motion.paths import stroke_path
from realizer.motion.space import transformed, world_from_plan
from schemas import Block, Gesture, Plan, Pointing, Screen, Speech, read_plan
from schemas.pointing import pointing_form

MONOLOGUES = (
    """Good morning, and welcome to the old harbour. Two hundred years ago, this was the busiest place in the whole
    country. Ships came in with timber, salt and coffee, and they left with wool. Can you imagine the noise? The
    warehouses on your left were never empty, and the men who worked there were paid by the day. Then the railway
    arrived, and everything changed. Within twenty years, most of the trade had moved to the city. The harbour silted
    up, the cranes rusted, and people simply forgot about it. That turned out to be lucky! Because nobody had the money
    to build anything new, nobody pulled anything down. So what you see today is almost exactly what a sailor would have
    seen. We will walk along the quay first, and after that there will be time for questions. Please stay together,
    because the stones can be slippery when it has rained.""",
    """That is a good question, and the short answer is that it depends. Bread rises because yeast eats sugar and gives
    off gas. The gas is trapped by gluten, which forms when you knead the dough. If your loaf comes out dense, there are
    three likely reasons. The yeast may be too old. The kitchen may be too cold, in which case you only need to wait
    longer. Or you may have added too much flour, which is by far the most common mistake. Do you weigh your
    ingredients? I would really recommend it, since a cup can hold very different amounts. The dough should feel
    slightly sticky, and it should spring back slowly when you press it. Give it a warm corner, cover it with a damp
    cloth, and leave it alone until it has doubled. If that still does not work, tell me what flour you are using, and
    we can try something else.""",
    """Last week we saw that the planets move in ellipses. Today I want to ask why they do. Newton's idea was that the
    force which pulls an apple to the ground also holds the moon in its orbit, and that this force grows weaker with
    distance. It sounds obvious now, but at the time it was outrageous. The heavens were supposed to have laws of their
    own. To test it, he compared how far the moon falls in one second with how far a stone falls. The numbers agreed
    pretty nearly, as he put it. From that single law he went on to explain the tides, the paths of comets, and the
    shape of the earth itself. Was he right? Not entirely. Mercury refuses to behave, and it took more than two
    centuries before anyone understood the reason. But that is a story for next week, so let us begin with the
    simplest case.""",
)
TARGETS = {  # At least by default, and the captured speaker's.
    "wrist speed, m/s": (0.21, 0.41),
    "wrist position, cm": (7.5, 11.3),
    "pelvis, cm": (1.5, 7.0),
    "spine, degrees": (1.7, 3.6),
    "neck and head, degrees/s": (8, 15),
    "fingers, degrees": (7, 11.5),
}
SCREENS = (Screen((55, 50, -5), (175, -30, 35)), Screen((-175, 50, 35), (-55, -30, -5)))


def beats_alone(plan: Plan) -> Plan:
    """Without the other gestures, the gazes and the head movements. The hands have nothing to do in their place."""
    (block,) = plan.blocks
    kept = (b for b in block.behaviors if isinstance(b, Speech) or (isinstance(b, Gesture) and b.lexeme == "BEAT"))
    return Plan((Block(block.id, tuple(kept)),))


def wrists_against_chest(clip: Clip, skeleton: Skeleton) -> np.ndarray:
    rotations, positions = skeleton.forward(clip.poses, clip.trans)
    chest, wrists = skeleton.roles.chest, [side.wrist for side in skeleton.roles.sides.values()]
    return (positions[:, wrists] - positions[:, [chest]]) @ rotations[:, chest]


def liveliness(clip: Clip, skeleton: Skeleton) -> list[float]:
    """The figures of `TARGETS`. Speeds are medians; the rest are standard deviations."""
    roles, degrees = skeleton.roles, np.degrees(clip.poses)
    wrists, positions = wrists_against_chest(clip, skeleton), skeleton.forward(clip.poses, clip.trans)[1]
    feet = positions[:, [side.ankle for side in roles.sides.values()]].mean(axis=1)

    def speed(values: np.ndarray) -> float:
        return np.median(np.linalg.norm(np.diff(values, axis=0), axis=-1)) * clip.fps

    def spread(joints: list[int]) -> float:
        return np.linalg.norm(degrees[:, joints].std(axis=0), axis=-1).mean()

    return [
        speed(wrists),
        100 * wrists.std(axis=0).mean(),
        100 * (positions[:, roles.pelvis, 0] - feet[:, 0]).std(),
        spread(roles.spine),
        speed(degrees[:, [roles.neck, roles.head]]),
        spread([joint for side in roles.sides.values() for joint in side.hand]),
    ]


def fingertip_and_palm(performance: Performance, side: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The index fingertip, its knuckle and the palm's centre, in the plan's centimetres."""
    skeleton, clip = performance.figure.skeleton, performance.clip
    joints, (rotations, positions) = skeleton.roles.sides[side], skeleton.forward(clip.poses, clip.trans)
    knuckle, _, last = joints.fingers["index"]
    tip = positions[:, last] + rotations[:, last] @ skeleton.fingertip_offset(side)
    palm = positions[:, [joints.wrist, joints.knuckle]].mean(axis=1)
    plan_from_world = np.linalg.inv(world_from_plan(skeleton, clip))
    return tuple(transformed(plan_from_world, points) for points in (tip, positions[:, knuckle], palm))


def path_errors(performance: Performance) -> list[float]:
    """Millimetres from where the plan has the fingertip or the palm, in each frame of each stroke but a beat's."""
    times, errors = performance.clip.times, []
    points = {side: fingertip_and_palm(performance, side) for side in ("LEFT", "RIGHT")}
    for event in performance.timeline.events:
        for side in () if event.is_beat else event.sides:
            (hand, point_times), (tip, _, palm) = event.hand(side), points[side]
            for stroke, knots in zip(hand.strokes, point_times, strict=True):
                during = (times >= knots[0]) & (times <= knots[-1]) & (not stroke.at)
                reached = (tip if hand.grip(stroke).shape == "POINT" else palm)[during]
                errors += list(10 * np.linalg.norm(reached - stroke_path(stroke, knots, times[during]), axis=1))
    return errors


def aiming_error(realizer: Realizer, place: tuple[float, float, float]) -> float:
    """Degrees between the index finger's line and the place, at worst through the stroke."""
    form = pointing_form([[place]])
    performance = realizer.realize(Plan((Block("b", (Pointing(id="p", target="it", form=form),)),)))
    (event,), times = performance.timeline.events, performance.clip.times
    during = (times >= event.times["strokeStart"]) & (times <= event.times["strokeEnd"])
    tip, knuckle, _ = (points[during] for points in fingertip_and_palm(performance, form.hands[0].side))
    line, wanted = tip - knuckle, np.array(place) - tip
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(line, wanted), axis=1), (line * wanted).sum(axis=1))).max()


def report_liveliness(realizer: Realizer, gestures: str, capture: str | None) -> None:
    skeleton, planner = realizer.figure.skeleton, Planner(gestures=gestures, waits=False)
    plans = [beats_alone(planner.plan(None, " ".join(text.split()))) for text in MONOLOGUES]
    clips = [realizer.realize(plan).clip for plan in plans]
    beats = sum(len(plan.blocks[0].behaviors) - 1 for plan in plans)
    seconds = sum(len(clip.poses) / clip.fps for clip in clips)
    print(f"--gestures {gestures}: {len(clips)} monologues, {seconds:.0f} s, {60 * beats / seconds:.0f} beats a minute")
    figures = np.array([liveliness(clip, skeleton) for clip in [*clips, *([read_clip(capture)] if capture else [])]])
    for (name, (least, captured)), values in zip(TARGETS.items(), figures.T, strict=True):
        print(f"  {name:26}{values.round(2)!s:30} at least {least}, captured {captured}")
    for order, name in enumerate(("speed", "acceleration", "jerk"), start=1):
        changes = [np.diff(wrists_against_chest(clip, skeleton), order, axis=0) * clip.fps**order for clip in clips]
        sizes = np.linalg.norm(np.concatenate(changes), axis=-1)
        print(f"  wrist {name:20}{np.percentile(sizes, (50, 95, 99)).round(2)} at the 50th, 95th and 99th percentile")


def report_exactness(realizer: Realizer) -> None:
    examples = sorted((Path(__file__).parents[1] / "bml_examples").glob("*.xml"))
    errors = []
    for plan in [*map(read_plan, examples), *(talk(seed, 3) for seed in range(10))]:
        performance = realizer.realize(plan)
        errors += path_errors(performance)
        for problem in performance.problems:
            print(problem)
    print(f"path error: mean {np.mean(errors):.2f} mm, worst {np.max(errors):.2f} mm")
    grid = itertools.product(SCREENS, np.linspace(0, 1, 5), np.linspace(0, 1, 4))
    angles = [aiming_error(realizer, screen.place_of(across, down)) for screen, across, down in grid]
    print(
        f"pointing at {len(angles)} places on a screen: mean {np.mean(angles):.1f}, worst {np.max(angles):.1f} degrees"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--energy", type=float)
    parser.add_argument("--avatar")
    parser.add_argument("--capture")
    options = {name: value for name, value in vars(parser.parse_args()).items() if value is not None}
    capture = options.pop("capture", None)
    realizer = Realizer(**options)
    for gestures in ("auto", "beats"):
        report_liveliness(realizer, gestures, capture)
    report_exactness(realizer)


if __name__ == "__main__":
    main()
