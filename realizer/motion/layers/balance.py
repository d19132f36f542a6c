"""Weight that shifts from leg to leg between sentences, over feet that stay planted. Angles are radians."""

import random
from collections.abc import Iterator

import numpy as np

from realizer.body.clip import Clip
from realizer.motion.context import Context
from realizer.motion.curves import RATE, Move, drift, glide
from realizer.motion.legs import footprint, hip_positions, plant_foot
from schemas.form import SIDES

_SHIFT_PER_LEG_LENGTH = 0.042
"""How far the pelvis goes sideways with all the weight on one leg."""
_PELVIS_TURN = np.array([0.0, 0.05, 0.05])
"""With the weight on the left leg, that hip is further back, and higher."""
_SPINE_UNDOES = np.array([[0.0, 0.3, 0.5], [0.0, 0.3, 0.5], [0.0, 0.2, 0.25]])
"""Shares of that turn, from the waist up. The shoulders end up tilted a little against the hips."""
_SHIFT_SECONDS = 1.6
_LEAST_STAY_SECONDS = 3.0
"""Before a new sentence. Before a phrase within a sentence, the weight stays twice as long."""
_SILENT_STAY_SECONDS = 9.0
_ANTICIPATION_SECONDS = 0.35
_WEIGHTS = (0.55, 1.0)
"""The least and the most of a shift, where 1 is all the weight on one leg."""
_WAVER, _WAVER_HERTZ = 0.1, 0.14
_BOTH_LEGS_METRES = 0.0005
"""Within this difference in their reach, both legs decide how high the pelvis is."""


def shift_weight(clip: Clip, context: Context) -> None:
    if context.settings.base is not None:
        return
    skeleton, roles = context.skeleton, context.roles
    first = context.handover.signals.get("weight", np.zeros(1))
    last_shift = -float(context.handover.signals.get("since weight shift", 2 * _LEAST_STAY_SECONDS))
    moves = list(_shifts(context, float(first[0]), last_shift))
    context.signals["weight"] = glide(context.times, first, moves)
    starts = np.array([last_shift, *(move.start for move in moves)])
    context.signals["since weight shift"] = context.times - starts[np.searchsorted(starts, context.times, "right") - 1]

    weight = context.signals["weight"][:, 0] + _WAVER * drift(context.clock, _WAVER_HERTZ, seed=30)
    weight *= context.liveliness * context.signals.get("standing", 1)
    lengths = {side: _leg_lengths(clip, context, side) for side in SIDES}
    leg = roles.sides["LEFT"]
    clip.trans[:, 0] += weight * _SHIFT_PER_LEG_LENGTH * (skeleton.rest[leg.hip, 1] - skeleton.rest[leg.ankle, 1])
    turn = np.outer(weight, _PELVIS_TURN)
    clip.poses[:, roles.pelvis] += turn
    clip.poses[:, roles.spine] -= turn[:, None] * _SPINE_UNDOES
    clip.poses[:, roles.neck] -= turn * (1 - _SPINE_UNDOES.sum(axis=0))
    # The leg that carries the weight stays as long as it was, and the other knee gives.
    left, right = (_leg_lengths(clip, context, side) - lengths[side] for side in SIDES)
    clip.trans[:, 1] -= (left + right + np.hypot(left - right, _BOTH_LEGS_METRES)) / 2


def plant_feet(clip: Clip, context: Context) -> None:
    if context.settings.base is None:
        for side in SIDES:
            plant_foot(clip, context.skeleton, side)


def _shifts(context: Context, weight: float, last_shift: float) -> Iterator[Move]:
    """To the other leg, as a new sentence or phrase begins, but not while a hand is showing something."""
    for time, stay, choices in sorted(_occasions(context), key=lambda occasion: occasion[0]):
        frame = min(round((time + _SHIFT_SECONDS / 2) * RATE), len(context.times) - 1)
        if time - last_shift >= stay and not context.gesturing[frame]:
            weight = choices.uniform(*_WEIGHTS) * (-np.sign(weight) or choices.choice((-1, 1)))
            last_shift = time
            yield Move(time, time + _SHIFT_SECONDS, [weight])


def _occasions(context: Context) -> Iterator[tuple[float, float, random.Random]]:
    """When the weight might shift, and how long it must have stayed for that."""
    opens_sentence, silence = True, 0.0
    latest = context.times[-1] - _SHIFT_SECONDS
    for phrase in (*context.phrases, None):
        until = phrase.start if phrase else context.times[-1]
        for time in np.arange(silence + _LEAST_STAY_SECONDS, until - 2 * _SHIFT_SECONDS):
            yield time, _SILENT_STAY_SECONDS, random.Random(round(context.handover.clock + time))
        if phrase:
            time, stay = max(phrase.start - _ANTICIPATION_SECONDS, 0.0), _LEAST_STAY_SECONDS
            if time <= latest:
                yield time, stay if opens_sentence else 2 * stay, phrase.choices("weight")
            opens_sentence, silence = phrase.ends_sentence, phrase.end


def _leg_lengths(clip: Clip, context: Context, side: str) -> np.ndarray:
    return np.linalg.norm(hip_positions(clip, context.skeleton, side) - footprint(context.skeleton, side)[1], axis=1)
