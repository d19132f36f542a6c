"""What the hands do around the plan's gestures: each beat, its echoes through the phrase, and the rests between.

The plan says when to beat. The phrase chooses the style, and the voice the size of each stroke.
"""

import math
import random
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from realizer.motion import beat_styles as styles
from realizer.motion.beat_styles import HandPose, Style
from realizer.motion.context import Context
from realizer.motion.phrases import Phrase
from realizer.schedule import Event
from realizer.speech.utterance import Word
from schemas import Gesture
from schemas.form import SIDES

STAY_SECONDS = 1.15
"""Hands that are needed again within this time stay up."""

_BEAT_CM, _ECHO_CM = (11.0, 20.0), (9.0, 16.0)
"""A stroke's swing on the least and on the most prominent word."""
_STILL_SHARE = 0.6
"""Of a beat's swing, what is left at no energy."""
_SECOND_HAND_SHARE, _FREE_HAND_SHARE = 0.9, 0.8
_SECOND_HAND_CM = np.array([-1.0, -4.0, -2.0])
"""The hand that joins in stays a little behind the leading one."""
_SCATTER_CM = np.array([8.0, 11.0, 6.0])
"""How far a phrase's place may lie from its style's."""
_BEAT_SPACE_CM = ((12.0, -42.0, 24.0), (48.0, -7.0, 44.0))
"""The corners between which beats stay, so that a hand neither hides the face nor meets the other."""
_EMPHASIS_CM = np.array([6.0, 20.0, 3.0])
"""How much further out the hands are at an emphasis of 1 than at 0."""
_RIGHT_HANDED, _STAYS_UP = 0.65, 0.35
"""How likely it is that the right hand leads a sentence, and that a hand which does not join in is at the waist."""
_EMPHATIC = 0.92
_ORDINARY = 0.5
_LEAD_IN_SECONDS, _RUN_ON_SECONDS = 2.5, 4.5
"""How long before and after a beat its sentence's accents are echoed."""
_DOWNSTROKE_SECONDS = 0.22
_STROKE_SPACING_SECONDS = 0.38
_RISING_SECONDS, _SINKING_SECONDS = 0.55, 0.85
"""No echo comes so near the start or the end of a performance that the hands could not get there."""


@dataclass(frozen=True, kw_only=True)
class Engagement:
    """A time for which the hands are needed: one stroke of a beat, or one gesture with a form of its own."""

    ready: float
    relax: float
    poses: dict[str, HandPose]
    """By side. A hand that performs `gesture` has the pose that it comes back to."""
    swings: dict[str, np.ndarray]
    """By side, the stroke from `ready` to `relax`, in centimetres. A gesture has none."""
    gesture: Event | None = None
    start: float | None = None
    end: float | None = None
    """These two are the plan's, where it pins them: the hands are then down beforehand, or afterwards."""


def engagements(context: Context) -> list[Engagement]:
    """In order of time."""
    own = (event for event in context.timeline.events if event.form and not context.is_solved(event))
    beats = sorted(own, key=lambda event: event.times["stroke"])
    found = [
        *(_gesture(event) for event in context.gestures),
        *(_beat(context, beat) for beat in beats),
        *_echoes(context, beats),
    ]
    return sorted(found, key=lambda engagement: engagement.ready)


def rest_poses(context: Context, time: float) -> dict[str, HandPose]:
    """By side, how the hands rest in a lull that begins then."""
    phrase = _phrase_at(context, time)
    if phrase is None or not context.liveliness:
        return dict.fromkeys(SIDES, styles.HANGING_DOWN)
    choices = phrase.choices("rest")
    return dict(zip(choices.sample(SIDES, 2), choices.choice(styles.RESTS), strict=True))


def _gesture(event: Event) -> Engagement:
    return Engagement(
        ready=event.times["ready"],
        relax=event.times["relax"],
        poses={side: styles.AT_WAIST if side in event.sides else styles.STIRRING for side in SIDES},
        swings={},
        gesture=event,
        start=_pinned(event, "start"),
        end=_pinned(event, "end"),
    )


def _beat(context: Context, event: Event) -> Engagement:
    time = event.times["stroke"]
    phrase = _phrase_at(context, time)
    nearest = min(phrase.words, key=lambda word: abs(word.stress - time)) if phrase else None
    size = np.interp(nearest.prominence if nearest else _ORDINARY, (0, 1), _BEAT_CM)
    size *= _STILL_SHARE + (1 - _STILL_SHARE) * context.liveliness
    poses, swings = _stroke(context, phrase, event, time, float(size))
    return Engagement(
        ready=min(event.times["strokeStart"], time - _DOWNSTROKE_SECONDS),
        relax=time,
        poses=poses,
        swings=swings,
        start=_pinned(event, "start"),
        end=_pinned(event, "end"),
    )


def _echoes(context: Context, beats: list[Event]) -> Iterator[Engagement]:
    """Smaller strokes on the accents around each beat, within its sentence."""
    if not (beats and context.liveliness):
        return
    strokes = [beat.times["stroke"] for beat in beats]
    earliest = _DOWNSTROKE_SECONDS + (0 if context.flows_in else _RISING_SECONDS)
    latest = math.inf if context.continues else context.times[-1] - _SINKING_SECONDS
    for phrase, word, sentence in _accents(context.phrases):
        time = word.stress
        index = bisect(strokes, time)
        near = beats[max(index - 1, 0) : index + 1]
        if not earliest <= time <= latest or any(_crowds(beat, time) for beat in near):
            continue
        beat = next((beat for beat in near if _reaches(beat, time, sentence)), None)
        if beat and not context.gesturing[np.searchsorted(context.times, time) - 1]:
            size = np.interp(word.prominence, (0, 1), _ECHO_CM) * context.liveliness
            poses, swings = _stroke(context, phrase, beat, time, float(size))
            yield Engagement(ready=time - _DOWNSTROKE_SECONDS, relax=time, poses=poses, swings=swings)


def _accents(phrases: list[Phrase]) -> Iterator[tuple[Phrase, Word, tuple[float, float]]]:
    """Each accent, with its phrase, and the start and end of its sentence."""
    for _, group in groupby(phrases, key=lambda phrase: phrase.sentence):
        sentence = list(group)
        span = (sentence[0].start, sentence[-1].end)
        yield from ((phrase, word, span) for phrase in sentence for word in phrase.accents)


def _crowds(beat: Event, time: float) -> bool:
    return beat.times["strokeStart"] - _DOWNSTROKE_SECONDS < time < beat.times["stroke"] + _STROKE_SPACING_SECONDS


def _reaches(beat: Event, time: float, sentence: tuple[float, float]) -> bool:
    stroke = beat.times["stroke"]
    before = 0.0 if "start" in beat.behavior.sync else _LEAD_IN_SECONDS
    after = 0.0 if "end" in beat.behavior.sync else _RUN_ON_SECONDS
    within = sentence[0] - _DOWNSTROKE_SECONDS <= stroke <= sentence[1] + _DOWNSTROKE_SECONDS
    return within and stroke - before < time < stroke + after


def _stroke(
    context: Context, phrase: Phrase | None, beat: Event, time: float, size: float
) -> tuple[dict[str, HandPose], dict[str, np.ndarray]]:
    """Each hand's pose and swing for one stroke."""
    choices = phrase.choices("beat") if phrase else random.Random(beat.block)
    style = _style(phrase, choices)
    right_leads = random.Random(phrase.sentence if phrase else beat.block).random() < _RIGHT_HANDED
    leader, other = reversed(SIDES) if right_leads else SIDES
    both, stays_up = choices.random() < style.both_hands, choices.random() < _STAYS_UP
    if isinstance(beat.behavior, Gesture) and beat.behavior.mode:
        both, stays_up = len(beat.sides) == len(SIDES), False
        leader, other = (leader, other) if leader in beat.sides else (other, leader)

    progress = np.interp(time, (phrase.start, phrase.end), (0, 1)) if phrase else _ORDINARY
    emphasis = phrase.emphasis if phrase else _ORDINARY
    offset = _SCATTER_CM * [choices.uniform(-1, 1) for _ in range(3)] + _EMPHASIS_CM * (emphasis - _EMPHATIC)
    place = style.pose.place + (offset + progress * np.array(style.travel)) * context.liveliness
    place = np.clip(place, *_BEAT_SPACE_CM)
    swing = size * np.array(style.swing)
    poses, swings = {leader: style.pose._replace(place=tuple(place))}, {leader: swing}
    if both:
        poses[other] = style.pose._replace(place=tuple(place + _SECOND_HAND_CM))
    else:
        poses[other] = styles.AT_WAIST if stays_up else styles.STIRRING
    swings[other] = swing * (_SECOND_HAND_SHARE if both else _FREE_HAND_SHARE)
    return poses, swings


def _style(phrase: Phrase | None, choices: random.Random) -> Style:
    if phrase and phrase.asks:
        return choices.choice(styles.FOR_QUESTIONS)
    return choices.choice(styles.FOR_EMPHASIS if phrase and phrase.emphasis > _EMPHATIC else styles.FOR_STATEMENTS)


def _phrase_at(context: Context, time: float) -> Phrase | None:
    """The phrase that is being said, or was last; the first one before that."""
    index = bisect(context.phrases, time + _DOWNSTROKE_SECONDS / 2, key=lambda phrase: phrase.start)
    return context.phrases[max(index - 1, 0)] if context.phrases else None


def _pinned(event: Event, point: str) -> float | None:
    """A pin that leaves the hand no time gives way."""
    return event.envelope[0 if point == "start" else -1] if point in event.behavior.sync else None
