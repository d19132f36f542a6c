"""Turning the eyes, the head and the spine to look at something. Directions are pitch and yaw, in radians."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from realizer.body.clip import Clip
from realizer.lexicon.targets import TARGETS
from realizer.motion.context import Context
from realizer.motion.curves import frames_within, plateau, smoothed
from realizer.motion.paths import aim_path, hand_path, points_at_places
from realizer.motion.shifts import influences, is_shift
from realizer.motion.space import transformed, world_from_plan
from realizer.schedule.timeline import Event
from schemas import Gaze, HeadDirectionShift, Pointing


class _Shares(NamedTuple):
    """Of the turn towards a target, how much the head and the spine have made. The eyes do the rest."""

    head: float
    spine: float


_INFLUENCES = {
    "HEAD": _Shares(head=0.7, spine=0.0),
    "NECK": _Shares(head=0.85, spine=0.0),
    "SHOULDER": _Shares(head=0.85, spine=0.2),
    "WAIST": _Shares(head=0.9, spine=0.4),
    "WHOLE": _Shares(head=0.95, spine=0.55),
    "PRESENTING": _Shares(head=0.78, spine=0.42),
}
"""The last is for a figure that points at a place."""
_PELVIS_SHARE = 0.35
"""Of the trunk's turn to one side, what a standing figure makes with its hips."""
_LOOK_LEAD_SECONDS, _LOOK_SECONDS, _LOOK_BACK_SECONDS = 0.15, 1.1, 0.7
"""The look is at a place before the finger is, stays at most this long on one that is held, and goes back."""
_TURN_BACK_SECONDS = 1.1
_PRESENTING_RANGE = np.array([0.35, 1.1])
"""The head of a figure that points turns no further, so that the listener still sees its face."""
_PRESENTING_PITCH_SHARE = 0.3
_GLANCE_SHARE = 0.7
"""The head turns less for a glance at the hands."""
_EYES_LEAD = 2.5
"""The eyes are on the target when the head has made one part in this many of its turn."""
_HEAD_RANGE, _SPINE_RANGE, _EYE_RANGE = np.array([0.6, 1.2]), np.array([0.3, 0.6]), np.array([0.4, 0.55])
_NECK_SHARES = np.array([0.4, 0.6])
"""Of the head's pitch and yaw, what the neck joint carries."""
_FOCUS_CM = 200
_BEAT_PULL, _LISTENER_PULL = 0.1, 0.001
"""How strongly these draw a gaze at the hands, against 1 for a hand that gestures."""
_PURSUIT_SECONDS = 0.2


def add_gaze(clip: Clip, context: Context) -> None:
    roles, skeleton = context.roles, context.skeleton
    origin = (context.rig.eyes - skeleton.shoulder_midpoint) * 100 / skeleton.scale
    eyes, head, spine = _directions(context, origin)
    spine = np.clip(spine, -_SPINE_RANGE, _SPINE_RANGE)
    neck = np.clip(head - spine, -_HEAD_RANGE, _HEAD_RANGE)
    if context.settings.base is None:
        hips = _PELVIS_SHARE * context.signals.get("standing", 1) * spine[:, 1]
        clip.poses[:, roles.pelvis, 1] += hips
        spine[:, 1] -= hips
    clip.poses[:, roles.spine, :2] += spine[:, None] / len(roles.spine)
    clip.poses[:, roles.neck, :2] += neck * _NECK_SHARES
    clip.poses[:, roles.head, :2] += neck * (1 - _NECK_SHARES)
    if context.settings.base is None or eyes.any():
        pitch, yaw = eyes.T
        sight = np.stack([np.cos(pitch) * np.sin(yaw), -np.sin(pitch), np.cos(pitch) * np.cos(yaw)], axis=1)
        _aim_eyes(clip, context, origin + _FOCUS_CM * sight)


def _directions(context: Context, origin: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(T, 2) each: where the eyes, the head and the spine point, in the plan's space."""
    times = context.times
    looks = [event for event in context.events if isinstance(event.behavior, Gaze | HeadDirectionShift)]
    hands = _hands(context) if any(event.target is None for event in looks) else np.zeros((len(times), 3))
    directions = {channel: np.zeros((len(times), 2)) for channel in ("eyes", "head", "spine")}
    pointings = list(filter(points_at_places, context.gestures))
    looks = [look for look in looks if not any(_is_part_of(look, pointing) for pointing in pointings)]
    for channel, direction in directions.items():
        for event, frames, share in influences([*_looks_for(pointings, channel), *looks], channel, times):
            if event.form:
                places = smoothed(_aim(event, times[frames]), _PURSUIT_SECONDS)
            else:
                places = hands[frames] if event.target is None else np.array([event.target])
            wanted = _pitch_yaw(places - origin)
            if isinstance(event.behavior, Gaze):
                wanted = (wanted + _offset(event.behavior)) * _part_of_turn(event, event.behavior, channel)
            if event.form and channel == "head":
                wanted = np.clip(wanted, -_PRESENTING_RANGE, _PRESENTING_RANGE)
            pace = _EYES_LEAD if channel == "eyes" else 1
            direction[frames] += (wanted - direction[frames]) * np.minimum(pace * share, 1)[:, None]
    return directions["eyes"], directions["head"], directions["spine"]


def _is_part_of(look: Event, pointing: Event) -> bool:
    """A plain gaze at what is being pointed at adds nothing to the look that comes with the pointing."""
    gaze, behavior = look.behavior, pointing.behavior
    is_plain = isinstance(gaze, Gaze) and not (is_shift(look) or gaze.influence or gaze.offset_angle)
    is_alike = isinstance(gaze, Gaze) and isinstance(behavior, Pointing) and gaze.target == behavior.target
    return is_plain and is_alike and pointing.start <= look.times["ready"] <= pointing.end


def _looks_for(pointings: list[Event], channel: str) -> Iterator[Event]:
    """The eyes and the head look at a place and back at the listener. The trunk stays turned as long as the arm."""
    for event, following in zip_longest(pointings, pointings[1:]):
        start, ready, relax, _ = event.envelope
        if channel == "spine":
            if following and following.envelope[0] < relax + _TURN_BACK_SECONDS:
                relax = max(relax, following.times["ready"])
            times = (start, ready, relax, min(relax + _TURN_BACK_SECONDS, max(event.end, relax + _LOOK_BACK_SECONDS)))
        else:
            hand, point_times = event.hand(event.sides[0])
            arrived = point_times[-1][0 if len(hand.strokes[-1].points) == 1 else -1]
            relax = min(relax, arrived + _LOOK_SECONDS)
            times = (start, ready - _LOOK_LEAD_SECONDS, relax, relax + _LOOK_BACK_SECONDS)
        gaze = Gaze(id=event.behavior.id, influence="PRESENTING")
        yield replace(event, behavior=gaze, times=dict(zip(gaze.points, times, strict=True)))


def _aim(event: Event, times: np.ndarray) -> np.ndarray:
    """(T, 3) between the places that an event's hands point at."""
    hands = (event.hand(side) for side in event.sides)
    return np.mean([aim_path(hand, own, times) for hand, own in hands if any(s.at for s in hand.strokes)], axis=0)


def _part_of_turn(event: Event, gaze: Gaze, channel: str) -> float | np.ndarray:
    if channel == "eyes":
        return 1.0
    shares = _INFLUENCES[gaze.influence or "HEAD"]
    if channel == "spine":
        return shares.spine * np.array([_PRESENTING_PITCH_SHARE if event.form else 1.0, 1.0])
    return shares.head * (_GLANCE_SHARE if event.target is None and not gaze.influence else 1.0)


def _aim_eyes(clip: Clip, context: Context, places: np.ndarray) -> None:
    """The eyes stay on their place in the plan's space, whatever the head does."""
    rotations, positions = context.skeleton.forward(clip.poses, clip.trans)
    eyes = context.roles.eyes
    sight = transformed(world_from_plan(context.skeleton, clip), places) - positions[:, eyes].mean(axis=1)
    turn = _pitch_yaw((sight[:, None] @ rotations[:, context.roles.head])[:, 0])
    clip.poses[:, eyes] = np.pad(np.clip(turn, -_EYE_RANGE, _EYE_RANGE), ((0, 0), (0, 1)))[:, None]


def _hands(context: Context) -> np.ndarray:
    """(T, 3) between the hands that gesture; at the listener when none does."""
    times = context.times
    weight = np.full((len(times), 1), _LISTENER_PULL)
    total = weight * np.array(TARGETS["LISTENER"])
    for event in (event for event in context.events if event.form):
        frames = frames_within(times, event.start, event.end)
        share = plateau(times[frames], *event.envelope)[:, None] * (_BEAT_PULL if event.is_beat else 1)
        for side in event.sides:
            total[frames] += hand_path(*event.hand(side), times[frames]) * share
            weight[frames] += share
    return smoothed(total / weight, _PURSUIT_SECONDS)


def _pitch_yaw(directions: np.ndarray) -> np.ndarray:
    """Downwards and leftwards, as rotations about x and y."""
    x, y, z = directions.T
    return np.stack([np.arctan2(-y, np.hypot(x, z)), np.arctan2(x, z)], axis=1)


def _offset(gaze: Gaze) -> np.ndarray:
    word = gaze.offset_direction or "RIGHT"
    way = np.array([("DOWN" in word) - ("UP" in word), ("LEFT" in word) - ("RIGHT" in word or word == "POLAR")])
    return np.radians(gaze.offset_angle) * way / np.linalg.norm(way)
