"""The face: the plan's expressions, the lips in speech, brows that follow the voice, and blinks.

The mouth is written twice, as ARKit's shapes and as Oculus's visemes. A figure takes one or the other.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from realizer.body.clip import Clip
from realizer.lexicon.faces import ARKIT, OCULUS, VISEMES, by_side, weights_of
from realizer.motion.context import Context
from realizer.motion.curves import plateau_frames
from realizer.motion.layers.eyes import blinks
from realizer.motion.layers.lips import COLUMN, lips_in_speech, with_silence
from realizer.motion.shifts import influences, is_shift
from realizer.speech.utterance import Word
from schemas import Facial

JAW_RADIANS = 0.4
"""The turn of the jaw joint at a `jawOpen` of 1."""

_Weights = dict[str, np.ndarray]
"""(T,) by name. A name that is not there yet reads as zeros."""

_VISEME_LOOKS = [by_side(look) for look in VISEMES.values()]
_PARTING = tuple(by_side(dict.fromkeys(["mouthFunnel", "mouthLowerDown", "mouthUpperUp", "tongueOut"], 1)))
"""Shapes that keep the lips from meeting."""
_HELD = tuple(by_side(dict.fromkeys(["jawOpen", "mouthPress", "mouthPucker", "mouthRollLower", "mouthRollUpper"], 1)))
_HELD_IN_SPEECH = 0.3
"""Nobody speaks with a gaping or a tight mouth, so an expression keeps only this much of those shapes."""
_YIELDING_SECONDS = 0.25
_QUICKEST_SECONDS = 0.06
"""An expression takes at least this long to come or to go."""
_SHUT_JAW_SHARE = 0.7
"""The jaw makes this much of its way to a contact. The lips do the rest."""

_BROW_PROMINENCE = 0.58
_BROW_GAP_SECONDS = 2.0
_BROW_RISE_SECONDS, _BROW_FALL_SECONDS = 0.2, 0.35
_BROW_LIFTS = {"": 0.35, "!": 0.5, "?": 0.6}
"""For a stressed word, and at the end of an exclamation or a question."""
_BROW_LOOK = by_side({"browInnerUp": 0.7, "browOuterUp": 1, "eyeWide": 0.3})
_STRESSED_PROMINENCE = 0.35
_LAST_WORDS = 4
"""A question's brows go up on the last stressed word among these."""
_LEAST_WEIGHT = 1e-4


def add_face(clip: Clip, context: Context) -> None:
    face = _expressions(context)
    for weights in face.values():
        np.minimum(weights, 1, out=weights)
    _add_brows(face, context)
    _add_mouth(face, context)
    _add_blinks(face, context)
    jaw = clip.poses[:, context.roles.jaw]
    if not jaw.any():
        jaw[:, 0] = JAW_RADIANS * np.minimum(face["jawOpen"], 1)
    elif not any(event.utterance for event in context.events):  # A base clip that moves its own jaw keeps it.
        face["jawOpen"] = np.maximum(face["jawOpen"], jaw[:, 0] / JAW_RADIANS)
    clip.face.update({name: face[name].clip(0, 1) for name in (*ARKIT, *OCULUS) if face[name].max() > _LEAST_WEIGHT})


def _expressions(context: Context) -> _Weights:
    """The shifts follow each other. Passing expressions are added to them, and to one another."""
    times = context.times
    face: _Weights = defaultdict(lambda: np.zeros(len(times)))
    for event, frames, share in influences(context.events, "faceShift", times):
        assert isinstance(event.behavior, Facial)
        wanted = weights_of(event.behavior.expression)
        for name in {*face, *wanted}:
            face[name][frames] += (wanted.get(name, 0) - face[name][frames]) * share
    for event in context.events:
        if isinstance(event.behavior, Facial) and not is_shift(event):
            peak, relax = event.times["attackPeak"], event.times["relax"]
            start, end = min(event.start, peak - _QUICKEST_SECONDS), max(event.end, relax + _QUICKEST_SECONDS)
            frames, share = plateau_frames(times, (start, peak, relax, end))
            wanted = weights_of(event.behavior.expression)
            if "viseme_PP" in wanted and len(share):  # It may peak between two frames.
                share[share.argmax()] = 1
            for name, weight in wanted.items():
                face[name][frames] += weight * share
    return face


def _add_brows(face: _Weights, context: Context) -> None:
    """Brows that the plan has set leave that much less room."""
    times, lift = context.times, np.zeros(len(context.times))
    for event in context.events:
        for start, end, height in _brow_raises(event.utterance.words if event.utterance else ()):
            if start <= (end := min(end, event.end - event.start)):
                phases = np.add(event.start, (start - _BROW_RISE_SECONDS, start, end, end + _BROW_FALL_SECONDS))
                phases[:2] += max(-phases[0], 0)  # The clip begins with the brows where they were.
                frames, share = plateau_frames(times, phases.tolist())
                lift[frames] = np.maximum(lift[frames], height * share)
    lift *= context.liveliness
    planned = np.max([face[name] for name in ARKIT if name.startswith("brow")], axis=0)
    for name, weight in _BROW_LOOK.items():
        face[name] += weight * lift * np.maximum(1 - 2 * planned, 0)


def _brow_raises(words: Sequence[Word]) -> Iterator[tuple[float, float, float]]:
    """From when to when the brows are up, and how far: to end questions and exclamations, and on the main stresses."""
    raises = [-np.inf]
    first = 0
    for index, word in enumerate(words):
        if word.pause in ("?", "!"):
            ending = words[max(first, index + 1 - _LAST_WORDS) : index + 1]
            stress = next((one for one in reversed(ending) if one.prominence >= _STRESSED_PROMINENCE), word).stress
            raises.append(stress)
            yield stress, word.end, _BROW_LIFTS[word.pause]
        first = index + 1 if word.pause else first
    raises.append(np.inf)
    for word in sorted(words, key=lambda word: -word.prominence):
        place = bisect(raises, word.stress)
        room = min(word.stress - raises[place - 1], raises[place] - word.stress)
        if word.prominence >= _BROW_PROMINENCE and room >= _BROW_GAP_SECONDS:
            raises.insert(place, word.stress)
            yield word.stress, (word.stress + word.end) / 2, _BROW_LIFTS[""] * word.prominence / _BROW_PROMINENCE


def _add_mouth(face: _Weights, context: Context) -> None:
    lips = lips_in_speech(context.events, context.times)
    held = 1 - (1 - _HELD_IN_SPEECH) * _speaking(context)
    for name in _HELD:
        face[name] *= held
    planned = np.stack([face[name] for name in OCULUS], axis=1)
    gaping = face["jawOpen"] / VISEMES["aa"]["jawOpen"]

    visemes = with_silence(lips.visemes + planned)
    jaw = lips.jaw + planned @ _column("jawOpen")
    face["mouthPucker"] += visemes @ _column("mouthPucker")  # Lips stay round through a contact, as in "blue".
    for name, contact in lips.contacts.items():
        visemes += (np.eye(len(VISEMES))[COLUMN[name]] - visemes) * contact[:, None]
        jaw += (VISEMES[name]["jawOpen"] - jaw) * _SHUT_JAW_SHARE * contact
    shut = visemes[:, COLUMN["PP"]].copy()
    for name in _PARTING:
        face[name] *= 1 - shut
    for name in {name for look in _VISEME_LOOKS for name in look} - {"jawOpen", "mouthPucker"}:
        face[name] += visemes @ _column(name)
    face["jawOpen"] = np.minimum(face["jawOpen"] * (1 - _SHUT_JAW_SHARE * shut) + jaw, 1)
    face["mouthClose"] = face["jawOpen"] * shut**2

    visemes[:, COLUMN["aa"]] += gaping * (1 - shut)  # For a figure that has visemes alone.
    face.update(zip(OCULUS, with_silence(visemes).T, strict=True))


def _column(name: str) -> np.ndarray:
    """(15,) how much of that shape each viseme has."""
    return np.array([look.get(name, 0.0) for look in _VISEME_LOOKS])


def _speaking(context: Context) -> np.ndarray:
    times, speaking = context.times, np.zeros(len(context.times))
    for event in context.events:
        for start, end in event.utterance.voiced if event.utterance else ():
            phases = np.add(event.start, (start - _YIELDING_SECONDS, start, end, end + _YIELDING_SECONDS))
            frames, share = plateau_frames(times, phases.tolist())
            speaking[frames] = np.maximum(speaking[frames], share)
    return speaking


def _add_blinks(face: _Weights, context: Context) -> None:
    shut = blinks(context)
    for side in ("Left", "Right"):
        lid = face[f"eyeBlink{side}"] = 1 - (1 - face[f"eyeBlink{side}"].clip(0, 1)) * (1 - shut)
        for name in ("eyeWide", "eyeSquint", "cheekSquint"):  # These would part shut lids, or cross them.
            face[name + side] *= 1 - lid
