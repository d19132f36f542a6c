"""The torso takes part in what the hands do."""

import numpy as np

from realizer.body.clip import Clip
from realizer.motion.context import Context
from realizer.motion.curves import frames_within, plateau, smoothed
from realizer.motion.paths import hand_path
from schemas.space import sign


def follow_hands(clip: Clip, context: Context) -> None:
    """The shoulder of a working hand comes forward and rises, and the chest turns towards where that hand is."""
    if context.settings.base is not None:
        return
    times, turn = clip.times, np.zeros((len(clip.poses), 3))
    for event in context.events:
        frames = frames_within(times, event.start, event.end)
        for side in event.sides:
            x, y, z = np.clip(hand_path(*event.hand(side), times[frames]), -70, 70).T
            share = plateau(times[frames], *event.envelope)
            wanted = np.stack([0.0003 * (z - 30 - y), 0.0022 * (x - sign(side) * z), 0.0004 * sign(side) * (y + 30)], 1)
            turn[frames] += wanted * share[:, None] * (0.4 if event.is_beat else 1.0)
    turn = smoothed(turn, 0.2)
    clip.poses[:, context.roles.spine] += turn[:, None] / len(context.roles.spine)
    clip.poses[:, context.roles.neck] -= 0.8 * turn
