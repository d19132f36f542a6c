"""A timeline to a clip, layer by layer from the trunk outwards."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from realizer.body.clip import Clip
from realizer.motion.context import Context, Handover
from realizer.motion.curves import RATE
from realizer.motion.layers import (
    balance,
    base,
    beats,
    eyes,
    face,
    gaze,
    gestures,
    head,
    joins,
    limits,
    posture,
    stance,
    torso,
)
from realizer.motion.shifts import in_force, is_shift
from realizer.motion.timing import moved_event

Layer = Callable[[Clip, Context], None]

LAYERS: tuple[Layer, ...] = (
    stance.stand,
    base.lay_base_clip,
    posture.add_postures,
    beats.add_beats,
    balance.shift_weight,
    torso.follow_voice,
    torso.follow_hands,
    head.follow_voice,
    head.follow_gestures,
    head.add_head_gestures,
    gaze.add_gaze,
    eyes.add_saccades,
    face.add_face,
    joins.join_body,
    limits.keep_arms_clear,
    gestures.add_gestures,
    limits.limit_speed,
    joins.join_arms,
    joins.close_loop,
    balance.plant_feet,
)


@dataclass(frozen=True, eq=False)
class Motion:
    """A clip at `RATE` that runs until the body is at rest, and all that is needed to go on from any moment of it."""

    clip: Clip
    context: Context

    def handover(self, seconds: float, *, interrupted: bool = False) -> Handover:
        """The state at that time. After an interruption, only the shifts that had begun go on."""
        context = self.context
        shifts = [event for event in context.events if is_shift(event) and (event.start < seconds or not interrupted)]
        unfinished = [
            event
            for event in context.events
            if not (interrupted or is_shift(event) or event.utterance)
            # A hand that is only on its way back needs no gesture to lead it.
            and (event.times["relax"] if event.form else event.end) > seconds
        ]
        frame = min(round(seconds * RATE), len(self.clip.poses) - 1)
        first = max(frame - 3, 0)
        nearby = self.clip.part(slice(first, frame + 3))
        moment = min(seconds, context.times[-1]) - first / RATE
        return Handover(
            clock=context.handover.clock + seconds,
            frames=nearby.sampled(np.array([moment - 1 / RATE, moment]), RATE),
            events=tuple(moved_event(event, -seconds) for event in (*in_force(shifts, seconds), *unfinished)),
            signals={name: values[frame].copy() for name, values in context.signals.items()},
        )


def animate(context: Context) -> Motion:
    frames, joints = len(context.times), len(context.skeleton.names)
    clip = Clip(
        poses=np.zeros((frames, joints, 3)),
        trans=np.zeros((frames, 3)),
        fps=RATE,
        betas=context.rig.betas,
        standpoint=np.zeros((frames, 4)),
    )
    if (base_clip := context.settings.base) is not None:
        clip = base.blank_like(base_clip, clip)
    for layer in LAYERS:
        context.settings.checkpoint()
        layer(clip, context)
    return Motion(clip, context)
