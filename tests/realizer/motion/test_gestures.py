import math
import random
from itertools import pairwise

import numpy as np
import pytest

from realizer.body.skeleton import JOINT
from realizer.lexicon import Lexicon
from realizer.lexicon.targets import TARGETS
from schemas.form import HAND_SHAPES

PHASES = 'id="g" start="0.5" ready="1.5" strokeStart="1.7" strokeEnd="4.2" relax="4.5" end="5.5"'


def distance_to_polyline(points, corners):
    distances = []
    for a, b in pairwise(np.array(corners)):
        along = np.clip((points - a) @ (b - a) / ((b - a) @ (b - a)), 0, 1)
        distances.append(np.linalg.norm(points - a - along[:, None] * (b - a), axis=1))
    return np.min(distances, axis=0)


def text(points):
    return " ".join(",".join(map(str, point)) for point in points)


def degrees(first, second):
    return np.degrees(np.arccos(np.clip(first @ second / np.linalg.norm(first) / np.linalg.norm(second), -1, 1)))


@pytest.mark.parametrize("seed", range(16))
def test_the_fingertip_follows_any_reachable_path_on_time(see, bml, seed):
    rng, side = random.Random(seed), ("LEFT", "RIGHT")[seed % 2]
    corners = [(rng.randint(-25, 25), rng.randint(-30, 20), rng.randint(33, 46)) for _ in range(rng.randint(2, 6))]
    grip = 'shape="POINT"' + rng.choice(["", ' palm="DOWN"', ' palm="DOWN" fingers="FORWARD"'])
    fps = rng.choice([24, 25, 30, 60])
    seen = see(bml.gesture(PHASES, bml.hand(text(corners), side=side, grip=grip)), fps=fps)
    tip = seen.fingertip(side[0])
    errors = distance_to_polyline(tip[seen.frame(1.7) : seen.frame(4.2)], corners)
    assert errors.mean() < 0.3
    assert errors.max() < 1.0
    assert all(np.linalg.norm(tip - corner, axis=1).min() < 0.5 for corner in corners)
    for seconds, corner in ((1.5, 0), (1.7, 0), (4.2, -1), (4.5, -1)):
        assert math.dist(tip[seen.frame(seconds)], corners[corner]) < 0.5
    for seconds in (0.5, 5.5):
        assert math.dist(seen.palm(side[0])[seen.frame(seconds)], seen.palm(side[0])[0]) < 2
    assert seen.times[-1] == pytest.approx(5.7, abs=1.5 / fps)


def test_a_finger_that_draws_is_not_seen_end_on(see, bml):
    seen = see(bml.gesture(PHASES, bml.hand("-30,0,44 -20,-30,44 10,-10,44")))
    fingers = (seen.fingertip() - seen.joint("R_Index1"))[seen.frame(1.7) : seen.frame(4.2)]
    assert min(degrees(finger, np.array([0, 0, 1])) for finger in fingers) > 30


def test_a_smooth_stroke_is_round_and_does_not_stop(see, bml):
    points = [
        (round(-10 + 15 * math.cos(a), 2), round(-10 + 15 * math.sin(a), 2), 44) for a in np.linspace(0, math.tau, 9)
    ]
    seen = see(bml.gesture(PHASES, bml.hand(f'smooth="true" points="{text(points)}"')))
    tip = seen.fingertip()[seen.frame(2.1) : seen.frame(3.8)]
    assert np.linalg.norm(tip - (-10, -10, 44), axis=1) == pytest.approx(15, abs=0.2)
    assert np.linalg.norm(np.diff(tip, axis=0), axis=1).min() > 1


def test_the_hand_lifts_between_strokes_and_changes_shape(see, bml):
    hand = bml.hand("-30,0,44 -30,-20,44", "-5,0,44 -5,-20,44", 'shape="FLAT" points="-20,-20,35"')
    seen = see(bml.gesture(PHASES, hand))
    first, second, third = seen.performance.timeline.events[0].point_times[0]
    assert seen.fingertip()[seen.frame((first[1] + second[0]) / 2), 2] < 41
    assert seen.palm()[seen.frame(third[1])] == pytest.approx((-20, -20, 35), abs=0.3)
    assert len(seen.performance.trails) == 2


@pytest.mark.parametrize("side", ["LEFT", "RIGHT"])
@pytest.mark.parametrize(("palm", "normal"), [("UP", (0, 1, 0)), ("DOWN", (0, -1, 0)), ("IN", (-1, 0, 0))])
def test_palm_and_fingers_are_directed_and_the_forearm_carries_the_twist(see, bml, side, palm, normal):
    sign = 1 if side == "LEFT" else -1
    grip = f'shape="FLAT" palm="{palm}" fingers="FORWARD"'
    seen = see(bml.gesture(PHASES, bml.hand(f"{20 * sign},-22,35", side=side, grip=grip)))
    assert degrees(seen.axis(f"{side[0]}_Wrist", (0, -1, 0))[90], np.multiply(normal, (sign, 1, 1))) < 12
    assert degrees((seen.joint(f"{side[0]}_Middle1") - seen.joint(f"{side[0]}_Wrist"))[90], np.array([0, 0, 1])) < 8
    assert seen.joint(f"{side[0]}_Elbow")[90, 1] < -17
    assert np.abs(seen.poses[:, JOINT[f"{side.lower()}_wrist"], 0]).max() < 0.45


@pytest.mark.parametrize("shape", HAND_SHAPES)
def test_each_hand_shape_has_the_right_fingers_out(see, bml, shape):
    seen = see(bml.gesture(PHASES, bml.hand("-20,-15,38", grip=f'shape="{shape}"')))
    bends = [np.linalg.norm(seen.poses[90, JOINT[f"right_{name}2"]]) for name in ("index", "middle", "ring", "pinky")]
    out = {"POINT": 1, "TWO": 2, "THREE": 3, "FOUR": 4, "FLAT": 4, "OPEN": 4, "RING": 2}.get(shape, 0)
    assert sum(bend < 0.2 for bend in bends) == out
    assert np.abs(np.diff(seen.poses[:, 40:], axis=0)).max() < 0.15


@pytest.mark.parametrize("target", [name for name in TARGETS if name != "FRONT"])
def test_pointing_aims_the_finger_at_its_target(see, target):
    seen = see(f'<pointing id="p" target="{target}" ready="1.2"/>')
    side = seen.performance.timeline.events[0].sides[0][0]
    tip = seen.fingertip(side)[40]
    assert degrees(tip - seen.joint(f"{side}_Index1")[40], TARGETS[target] - tip) < 8
    assert not seen.problems


def test_a_finger_that_points_to_the_front_is_not_seen_end_on(see):
    seen = see('<pointing id="p" target="FRONT" ready="1.2"/>')
    assert 30 < degrees((seen.fingertip() - seen.joint("R_Index1"))[40], np.array([0, 0, 1])) < 45


@pytest.mark.parametrize("point", [(-20, 0, 100), (-120, 10, 30), (-30, 90, 40), (-40, -80, 40)])
def test_an_unreachable_point_gets_the_nearest_pose_and_an_honest_warning(see, bml, point):
    seen = see(bml.gesture(PHASES, bml.hand(text([point]))))
    (message,) = seen.problems
    assert float(message.split()[2]) == pytest.approx(math.dist(seen.fingertip()[90], point), abs=4)
    assert "cm beyond the right hand's reach" in message


def test_hands_stay_out_of_the_body_and_of_each_other(see, bml, depth_in_mesh):
    through = see(bml.gesture(PHASES, bml.hand("-30,-20,12 0,-20,12 12,-20,22", grip='shape="FLAT"')))
    assert depth_in_mesh(through.performance) < 0.5
    assert "inside the body" in through.problems[0]
    hands = "".join(bml.hand("0,-15,35", side=side, grip='shape="FLAT" palm="IN"') for side in ("LEFT", "RIGHT"))
    meeting = see(bml.gesture(PHASES, hands))
    assert np.linalg.norm(meeting.palm("L") - meeting.palm("R"), axis=1).min() > 2


def test_a_gesture_flows_into_the_next(see):
    seen = see('<gesture id="g" lexeme="OFFER" strokeStart="1"/><gesture id="h" lexeme="STOP" strokeStart="2.6"/>')
    assert seen.palm()[seen.frame(1) : seen.frame(2.6), 1].min() > -28


def test_every_lexeme_plays_as_written_at_a_human_pace_and_shows_its_hand(see):
    for lexeme in Lexicon.from_files().forms:
        seen = see(f'<gesture id="g" lexeme="{lexeme}"/>')
        wrist = max((seen.joint(f"{side}_Wrist") / 100 for side in "RL"), key=lambda path: np.ptp(path[:, 1]))
        peaks = [np.linalg.norm(np.diff(wrist, n, axis=0), axis=1).max() * 30**n for n in (1, 2, 3)]
        assert not seen.problems
        assert np.ptp(wrist[:, 1]) > 0.15
        assert np.less(peaks, (1.96, 15, 337)).all(), lexeme
        frame = seen.frame(seen.performance.timeline.events[0].times["strokeEnd"])
        length = (seen.joint("R_Middle1") - seen.joint("R_Wrist"))[frame]
        assert lexeme == "BEAT" or degrees(length, np.array([0, 0, 1])) > 20, lexeme
