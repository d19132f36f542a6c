"""What the hands really drew, and where that is not what the plan asked for."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from realizer.body.clip import Clip, cubic
from realizer.body.skeleton import Skeleton
from realizer.motion.curves import frames_within
from realizer.motion.paths import stroke_path
from realizer.motion.space import transformed, world_from_plan
from realizer.performance import Trail
from realizer.schedule.timeline import Event, Timeline
from schemas import Gesture, Plan, Problem, Stroke, WarningType
from schemas.pace import TRAJECTORY_LEXEMES

_SAMPLES_PER_SECOND = 120
_MOULDING_SHAPES = ("CUP", "FLAT")
_NOTICEABLE_METRES = 0.02
_NOTICEABLE_DEGREES = 10


class Drawing:
    def __init__(self, clip: Clip, skeleton: Skeleton, timeline: Timeline) -> None:
        self._clip, self._skeleton, self._timeline = clip, skeleton, timeline
        self._rotations, self._positions = skeleton.forward(clip.poses, clip.trans)
        self._effectors: dict[tuple[str, bool], np.ndarray] = {}

    def trails(self) -> tuple[Trail, ...]:
        """One for each moving stroke of a gesture that draws."""
        trails = []
        for event, side, stroke, times, effector in self._strokes():
            lexeme = event.behavior.lexeme if isinstance(event.behavior, Gesture) else None
            if lexeme in TRAJECTORY_LEXEMES and len(stroke.points) > 1:
                fine = np.linspace(times[0], times[-1], 2 + round((times[-1] - times[0]) * _SAMPLES_PER_SECOND))
                frames, fingers = fine * self._clip.fps, None
                if event.hand(side)[0].grip(stroke).shape in _MOULDING_SHAPES and lexeme == "TRACE":
                    fingers = cubic(self._positions[:, self._skeleton.roles.sides[side].fingers["middle"][1]], frames)
                trails.append(Trail(event.id, side, fine, cubic(effector, frames), fingers))
        return tuple(trails)

    def misses(self, plan: Plan) -> Iterator[Problem]:
        """Strokes that the hand misses for a reason that the scheduler could not see."""
        explained = {problem.id for problem in self._timeline.problems}
        clock, space = self._clip.times, world_from_plan(self._skeleton, self._clip)
        for event, side, stroke, times, effector in self._strokes():
            frames = frames_within(clock, times[0], times[-1])
            if event.is_beat or event.id in explained:
                continue
            name = event.behavior.id
            if stroke.at:
                places = stroke_path(replace(stroke, points=stroke.at), times, clock[frames])
                towards = transformed(space[frames], places) - effector[frames]
                degrees = _degrees_between(self._finger_lines(side)[frames], towards).max(initial=0)
                noticeable, fault = degrees > _NOTICEABLE_DEGREES, f"the aim of {name} by {degrees:.0f} degrees"
            else:
                wanted = transformed(space[frames], stroke_path(stroke, times, clock[frames]))
                miss = np.linalg.norm(effector[frames] - wanted, axis=1).max(initial=0)
                noticeable, fault = miss > _NOTICEABLE_METRES, f"the path of {name} by {100 * miss:.0f} cm"
            if noticeable:
                explained.add(event.id)
                message, line = f"the {side.lower()} hand misses {fault}", stroke.line or event.behavior.line
                yield Problem(WarningType.OUT_OF_REACH, message, event.id, plan.source, line)

    def _finger_lines(self, side: str) -> np.ndarray:
        """(T, 3) from the index finger's knuckle to its tip."""
        knuckle = self._skeleton.roles.sides[side].fingers["index"][0]
        return self._effector(side, fingertip=True) - self._positions[:, knuckle]

    def _strokes(self) -> Iterator[tuple[Event, str, Stroke, list[float], np.ndarray]]:
        for event in self._timeline.events:
            for side in event.sides:
                hand, point_times = event.hand(side)
                for stroke, times in zip(hand.strokes, point_times, strict=True):
                    yield event, side, stroke, times, self._effector(side, hand.grip(stroke).shape == "POINT")

    def _effector(self, side: str, fingertip: bool) -> np.ndarray:
        if (side, fingertip) not in self._effectors:
            joints = self._skeleton.roles.sides[side]
            bone = joints.fingers["index"][-1] if fingertip else joints.wrist
            offset = self._skeleton.fingertip_offset(side) if fingertip else self._skeleton.palm_offset(side)
            self._effectors[side, fingertip] = self._positions[:, bone] + self._rotations[:, bone] @ offset
        return self._effectors[side, fingertip]


def _degrees_between(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(first, second), axis=1), (first * second).sum(axis=1)))
