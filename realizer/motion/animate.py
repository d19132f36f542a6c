"""A timeline to a clip, layer by layer from the trunk outwards."""

from dataclasses import dataclass, replace

import numpy as np

from realizer.body.clip import Clip
from realizer.body.rotations import compose
from realizer.body.skeleton import JOINT, Skeleton
from realizer.motion import base as base_clip
from realizer.motion import gaze, stance, torso, voice
from realizer.motion.curves import RATE, ramp
from realizer.motion.gestures import Solver, add_gestures
from realizer.schedule.timeline import Event, Timeline
from schemas import GazeShift, HeadDirectionShift, PostureShift

_TAIL_SECONDS = 0.2
_JOIN_SECONDS = 0.5


@dataclass(frozen=True, eq=False)
class Past:
    """What earlier clips of a conversation leave to the next."""

    seconds: float = 0.0
    pose: np.ndarray | None = None
    """(55, 3) the last frame."""
    shifts: tuple[Event, ...] = ()
    """The shifts that still hold."""

    def after(self, timeline: Timeline, clip: Clip) -> "Past":
        lasting = GazeShift | HeadDirectionShift | PostureShift
        shifts = sorted((e for e in timeline.events if isinstance(e.behavior, lasting)), key=lambda event: event.start)
        done = (replace(event, times={"start": -2.0, "end": -1.0}) for event in shifts)
        return Past(self.seconds + len(clip.poses) / clip.fps, clip.poses[-1], (*self.shifts, *done))


def frame_times(timeline: Timeline) -> np.ndarray:
    return np.arange(np.ceil((timeline.end + _TAIL_SECONDS) * RATE) + 1) / RATE


def animate(
    timeline: Timeline, skeleton: Skeleton, solve: Solver, past: Past, base: Clip | None, *, pin_root: bool
) -> Clip:
    times, events = frame_times(timeline), [*past.shifts, *timeline.events]
    clock = past.seconds + times
    if base:
        clip = base_clip.fitted(base, timeline, clock)
        base_clip.calm(clip, stance.standing(skeleton, clock, np.zeros(len(times))), timeline)
        if pin_root:
            stance.pin_root(clip, skeleton)
    else:
        speaking = voice.speaking(timeline, times, grace=0.1, fade=0.8)
        clip = stance.standing(skeleton, clock, speaking)
        torso.follow_hands(clip, timeline)
        torso.follow_voice(clip, timeline, clock, speaking)
    stance.add_postures(clip, skeleton, events)
    torso.add_head_gestures(clip, timeline)
    looks_at = gaze.add_gaze(clip, timeline, events)
    if not base or np.ptp(looks_at, axis=0).any():
        gaze.aim_eyes(clip, skeleton, looks_at)
    if not (base and base.poses[:, JOINT["jaw"]].any()):
        voice.add_jaw(clip, timeline)
    if past.pose is not None:
        _join(clip, past.pose)
    add_gestures(clip, skeleton, timeline, solve)
    return clip


def _join(clip: Clip, pose: np.ndarray) -> None:
    """Begin at that pose, and let the difference fade."""
    head = clip.poses[: round(_JOIN_SECONDS * RATE)]
    times = clip.times[: len(head)]
    head[:] = compose(head, compose(-head[0], pose) * (1 - ramp(times, 0, times[-1]))[:, None, None])
