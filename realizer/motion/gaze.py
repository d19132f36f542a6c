"""Turning the eyes, the head and the spine to look at something."""

import numpy as np

from realizer.body.clip import Clip
from realizer.body.skeleton import JOINT, SPINE, Skeleton
from realizer.lexicon.targets import TARGETS
from realizer.motion.curves import frames_within, plateau, smoothed
from realizer.motion.paths import hand_path
from realizer.motion.space import transformed, world_from_plan
from realizer.schedule.timeline import Event, Timeline
from schemas import Gaze, HeadDirectionShift

_EYES_AT = np.array([0.0, 24.0, 9.0])
_SHARES = {  # Of the turn, what the head and what the spine have made; the eyes do the rest.
    "EYES": (0.0, 0.0),
    "HEAD": (0.7, 0.0),
    "NECK": (0.85, 0.0),
    "SHOULDER": (0.85, 0.2),
    "WAIST": (0.9, 0.4),
    "WHOLE": (0.95, 0.55),
}
_HEAD_RANGE, _EYE_RANGE = np.array([0.6, 1.2]), np.array([0.4, 0.55])
"""Pitch and yaw."""


def add_gaze(clip: Clip, timeline: Timeline, events: list[Event]) -> np.ndarray:
    """Turn the head and the spine. Returns where the eyes should look in each frame, in the plan's space."""
    times = clip.times
    eyes, head, spine = np.zeros((3, len(times), 2))
    looks = [event for event in events if isinstance(event.behavior, Gaze | HeadDirectionShift)]
    hands = _hands(timeline, times) if any(event.target is None for event in looks) else np.zeros((len(times), 3))
    for event in sorted(looks, key=lambda event: ("relax" in event.times, event.start)):
        frames = frames_within(times, event.envelope[0], event.envelope[-1])
        wanted = _pitch_yaw((hands[frames] if event.target is None else np.array([event.target])) - _EYES_AT)
        share = plateau(times[frames], *event.envelope)[:, None]
        if not isinstance(gaze := event.behavior, Gaze):
            head[frames] += (wanted - head[frames]) * share
            continue
        wanted += _offset(gaze)
        head_share, spine_share = _SHARES[gaze.influence or "HEAD"]
        head_share *= 0.7 if event.target is None and not gaze.influence else 1.0  # A glance, not a stare.
        eyes[frames] += (wanted - eyes[frames]) * np.minimum(2.5 * share, 1)  # The eyes get there first.
        if head_share:
            head[frames] += (wanted * head_share - head[frames]) * share
            spine[frames] += (wanted * spine_share - spine[frames]) * share
    spine = np.clip(spine, -_HEAD_RANGE / 2, _HEAD_RANGE / 2)
    neck = np.clip(head - spine, -_HEAD_RANGE, _HEAD_RANGE)
    clip.poses[:, SPINE, :2] += spine[:, None] / len(SPINE)
    clip.poses[:, JOINT["neck"], :2] += neck * (0.4, 0.6)
    clip.poses[:, JOINT["head"], :2] += neck * (0.6, 0.4)
    pitch, yaw = eyes.T
    return _EYES_AT + 200 * np.stack([np.cos(pitch) * np.sin(yaw), -np.sin(pitch), np.cos(pitch) * np.cos(yaw)], 1)


def aim_eyes(clip: Clip, skeleton: Skeleton, places: np.ndarray) -> None:
    """The eyes stay on their place, whatever the head does."""
    rotations, positions = skeleton.forward(clip.poses, clip.trans)
    eyes = [JOINT["left_eye"], JOINT["right_eye"]]
    sight = transformed(world_from_plan(skeleton, clip), places) - positions[:, eyes].mean(axis=1)
    turn = _pitch_yaw((sight[:, None] @ rotations[:, JOINT["head"]])[:, 0])
    clip.poses[:, eyes] = np.pad(np.clip(turn, -_EYE_RANGE, _EYE_RANGE), ((0, 0), (0, 1)))[:, None]


def _hands(timeline: Timeline, times: np.ndarray) -> np.ndarray:
    """Between the hands that gesture; at the listener when none does."""
    listener = np.array(TARGETS["LISTENER"], dtype=float)
    total, weight = np.tile(listener * 1e-3, (len(times), 1)), np.full((len(times), 1), 1e-3)
    for event in (event for event in timeline.events if event.form):
        frames = frames_within(times, event.start, event.end)
        share = plateau(times[frames], *event.envelope)[:, None] * (0.1 if event.is_beat else 1)
        for side in event.sides:
            total[frames] += hand_path(*event.hand(side), times[frames]) * share
            weight[frames] += share
    return smoothed(total / weight, 0.2)


def _pitch_yaw(directions: np.ndarray) -> np.ndarray:
    """Downwards and leftwards, as rotations about x and y."""
    x, y, z = directions.T
    return np.stack([np.arctan2(-y, np.hypot(x, z)), np.arctan2(x, z)], axis=1)


def _offset(gaze: Gaze) -> np.ndarray:
    word = gaze.offset_direction or "RIGHT"
    way = np.array([("DOWN" in word) - ("UP" in word), ("LEFT" in word) - ("RIGHT" in word or word == "POLAR")])
    return np.radians(gaze.offset_angle) * way / np.linalg.norm(way)
