"""The solved motion at any times, in a form that fits another body."""

from dataclasses import dataclass

import numpy as np

from realizer.body.clip import Clip
from realizer.motion.space import world_from_plan
from realizer.output.tpose import TPose
from realizer.performance import Performance
from realizer.schedule.timeline import Event


@dataclass(frozen=True, eq=False)
class HandPath:
    wrists: np.ndarray
    """(N, 3) in the plan's centimetres."""
    palms: np.ndarray
    fingertips: np.ndarray
    rotations: np.ndarray
    """(N, 3, 3) the hand in the plan's space, from a T-pose with the palms down."""


class Sampler:
    def __init__(self, performance: Performance) -> None:
        self._clip, self._skeleton = performance.clip, performance.figure.skeleton
        self.tpose = TPose.from_skeleton(self._skeleton)

    @property
    def origin(self) -> np.ndarray:
        """The plan's origin from the pelvis, in metres."""
        return self._skeleton.shoulder_midpoint - self._skeleton.rest[0]

    def rotations(self, times: np.ndarray) -> np.ndarray:
        """(N, 55, 3, 3) parent-relative, from the T-pose. The root's is within the plan's space."""
        clip = self._at(times)
        rotations, _ = self.tpose.motion(clip)
        rotations[:, 0] = _heading(world_from_plan(self._skeleton, clip)).mT @ rotations[:, 0]
        return rotations

    def hand(self, side: str, times: np.ndarray) -> HandPath:
        clip, skeleton = self._at(times), self._skeleton
        wrist, finger = skeleton.roles.sides[side].wrist, skeleton.roles.sides[side].fingers["index"][-1]
        rotations, positions = skeleton.forward(clip.poses, clip.trans)
        space = world_from_plan(skeleton, clip)

        def in_plan(joint: int, offset: np.ndarray) -> np.ndarray:
            points = positions[:, joint] + rotations[:, joint] @ offset
            return np.linalg.solve(space[:, :3, :3], (points - space[:, :3, 3])[..., None])[..., 0]

        return HandPath(
            wrists=in_plan(wrist, np.zeros(3)),
            palms=in_plan(wrist, skeleton.palm_offset(side)),
            fingertips=in_plan(finger, skeleton.fingertip_offset(side)),
            rotations=_heading(space).mT @ rotations[:, wrist] @ self.tpose.turns[wrist].T,
        )

    def _at(self, times: np.ndarray) -> Clip:
        clip = self._clip
        first = int(np.clip(times[0] * clip.fps - 2, 0, len(clip.poses) - 1))
        window = slice(first, int(times[-1] * clip.fps) + 4)
        return clip.part(window).sampled(times - first / clip.fps, clip.fps)


def spread(start: float, end: float, rate: float) -> np.ndarray:
    """Evenly spaced times that include both ends."""
    return np.linspace(start, end, max(2, 1 + round((end - start) * rate)))


def hand_shapes(events: tuple[Event, ...], side: str, times: np.ndarray) -> list[str]:
    """At each time, the shape of that hand's nearest stroke."""
    return nearest_strokes(events, side, times)[0]


def nearest_strokes(events: tuple[Event, ...], side: str, times: np.ndarray) -> tuple[list[str], np.ndarray]:
    """At each time, the shape of that hand's nearest stroke, and how many seconds away that stroke is."""
    spans, shapes = [], []
    for event in events:
        if side in event.sides:
            hand, point_times = event.hand(side)
            spans += [(own[0], own[-1]) for own in point_times]
            shapes += [hand.grip(stroke).shape or "RELAXED" for stroke in hand.strokes]
    starts, ends = np.array(spans).T
    seconds = np.maximum(starts - times[:, None], times[:, None] - ends)
    return [shapes[index] for index in seconds.argmin(axis=1)], np.maximum(seconds.min(axis=1), 0)


def _heading(space: np.ndarray) -> np.ndarray:
    return space[:, :3, :3] / np.linalg.norm(space[:, :3, :1], axis=1, keepdims=True)
