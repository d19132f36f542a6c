"""Any plan that can be read plays, with whatever cannot be met reported."""

import random
from dataclasses import replace

import numpy as np
import pytest

from realizer import Realizer
from realizer.body.rotations import compose
from schemas import Block, Constraint, Form, Hand, Mark, Plan, Stroke, SyncRef, plan
from schemas.form import HAND_SHAPES, SIDES

pytestmark = pytest.mark.model

SPEECH = plan.Speech(id="s", text="One, two and three.", marks=(Mark("a", 0), Mark("b", 5), Mark("c", 19)))


def random_block(rng, name):
    def ref():
        target = rng.choice(behaviors)
        point = rng.choice([*target.points, *(mark.id for mark in getattr(target, "marks", ()))])
        return rng.choice(
            [SyncRef(offset=rng.choice([0, 1, 2.5, 6])), SyncRef(target.id, point, rng.choice([0, -0.5, 1]))]
        )

    def point():
        return rng.choice([(0, -10, 40), tuple(rng.randint(-60, 70) for _ in range(3))])

    def hand(side):
        strokes = (
            Stroke(
                tuple(point() for _ in range(rng.randint(1, 4))),
                smooth=rng.random() < 0.4,
                start=ref() if rng.random() < 0.15 else None,
                shape=rng.choice([None, *HAND_SHAPES]),
            )
            for _ in range(rng.randint(1, 3))
        )
        return Hand(
            side, tuple(strokes), palm=rng.choice([None, "UP", "OUT"]), fingers=rng.choice([None, "UP", "BACK"])
        )

    def form():
        hands = tuple(map(hand, rng.sample(SIDES, rng.randint(1, 2))))
        return Form(hands, together=rng.random() < 0.5, slack=rng.choice([0, 0.25, 1]))

    kinds = [
        lambda id: plan.Gesture(
            id=id, lexeme=rng.choice(["BEAT", "BEAT", "WAVE", "SIZE"]), mode=rng.choice([None, *plan.MODES])
        ),
        lambda id: plan.Gesture(id=id, lexeme="TRACE", form=form()),
        lambda id: plan.Pointing(id=id, target="LEFT"),
        lambda id: plan.Head(id=id, lexeme=rng.choice(["NOD", "TILT_LEFT"])),
        lambda id: rng.choice([plan.Gaze, plan.GazeShift, plan.HeadDirectionShift])(
            id=id, target=rng.choice(["HANDS", "UP"])
        ),
        lambda id: plan.Posture(id=id, stance="CROUCHING", poses=(("ARMS", "ARMS_CROSSED"),)),
        lambda id: plan.FaceLexeme(id=id, lexeme="OPEN_MOUTH"),
        lambda id: plan.Wait(id=id),
    ]
    behaviors = [SPEECH]
    for number in range(rng.randint(1, 5)):
        behaviors.append(rng.choice(kinds + kinds[:2])(f"x{number}"))
    pinned = [replace(b, sync={p: ref() for p in rng.sample(b.points, rng.randint(0, 2))}) for b in behaviors]
    constraints = [Constraint(rng.choice(["before", "after"]), (ref(),), ref()) for _ in range(rng.randint(0, 1))]
    return Block(name, tuple(pinned), tuple(constraints), rng.choice(plan.COMPOSITIONS))


@pytest.fixture(scope="module")
def realizer():
    return Realizer()


@pytest.mark.parametrize("seed", range(60))
def test_a_random_plan(realizer, seed):
    rng = random.Random(seed)
    blocks = tuple(random_block(rng, name) for name in "ab"[: rng.randint(1, 2)])
    performance = realizer.realize(Plan(blocks))
    events, poses = {event.id: event for event in performance.timeline.events}, performance.clip.poses
    reported = {problem.id for problem in performance.problems}
    assert np.isfinite(poses).all()
    if not any("strokeEnd has" in p.message or p.type == "OUT_OF_REACH" for p in performance.problems):
        assert np.linalg.norm(compose(-poses[:-1], poses[1:]), axis=-1).max() < 0.6
    for block in blocks[-1:]:
        for behavior in block.behaviors:
            if (event := events.get(f"{block.id}:{behavior.id}")) is None:
                assert f"{block.id}:{behavior.id}" in reported
                continue
            assert np.diff([0, *event.times.values()]).min() > -2e-3
            for point, ref in behavior.sync.items():
                source = events.get(f"{block.id}:{ref.behavior}")
                if event.id not in reported and not (event.form and event.form.slack) and (source or not ref.behavior):
                    origin = source.times[ref.point] if source else performance.timeline.blocks[block.id][0]
                    assert event.times[point] == pytest.approx(origin + ref.offset, abs=2e-3)
