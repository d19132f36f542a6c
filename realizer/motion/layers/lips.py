"""The mouth in speech: from timed phonemes to visemes and a jaw.

Coarticulation follows Cohen and Massaro's dominance model. Each sound pulls the lips and the jaw towards its own shape,
some sounds harder than others, and its pull fades before and after it. So the lips are round all through "soon" and
spread all through "seen". Contacts are no compromise, and are laid over that blend frame by frame.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from realizer.lexicon.faces import VISEMES
from realizer.motion.curves import RATE, frames_within, gaussian_kernel, plateau_frames, ramp
from realizer.schedule import Event
from realizer.speech.utterance import MOUTH_RATE, Phoneme, Utterance


class _Articulation(NamedTuple):
    sounds: str
    """In IPA. The first letters of pinyin's syllables fall in the same places, or near them."""
    lips: float
    """The dominance over the lips. A sound that is made with the tongue leaves them to its neighbours."""
    jaw: float
    reach: float = 0.028
    """Seconds: the standard deviation with which its hold on the lips fades. Rounding spreads furthest."""


_ARTICULATIONS = {
    "sil": _Articulation("", lips=0.3, jaw=0.4),
    "PP": _Articulation("pbmɓ", lips=0.01, jaw=1.2),
    "FF": _Articulation("fvɱɸβʋ", lips=0.01, jaw=1.2),
    "TH": _Articulation("θð", lips=1.0, jaw=0.8),
    "DD": _Articulation("tdɾʈɖ", lips=0.35, jaw=0.7),
    "kk": _Articulation("kgɡŋqcɟxɣχʁhɦʔħʕ", lips=0.15, jaw=0.2),
    "CH": _Articulation("ʃʒɕʑʂʐʧʤ", lips=1.5, jaw=1.6, reach=0.04),
    "SS": _Articulation("szçʦ", lips=0.6, jaw=1.6),
    "nn": _Articulation("nlɫɲɳɭʎɬ", lips=0.3, jaw=0.4),
    "RR": _Articulation("rɹɻɚɝɜ", lips=0.8, jaw=0.7, reach=0.04),
    "aa": _Articulation("aɑæɐʌ", lips=1.0, jaw=1.2),
    "E": _Articulation("eɛəɘɤ", lips=0.8, jaw=0.9),
    "I": _Articulation("iɪᵻɨjɯ", lips=0.9, jaw=0.8),
    "O": _Articulation("oɔɒøœɵɶɞ", lips=1.6, jaw=1.0, reach=0.05),
    "U": _Articulation("uʊwʍyʏʉɥ", lips=2.0, jaw=0.5, reach=0.05),
}
COLUMN = {name: index for index, name in enumerate(VISEMES)}
_VISEME_OF = {sound: name for name, one in _ARTICULATIONS.items() for sound in one.sounds}
_VOWEL_COLUMNS = slice(COLUMN["aa"], None)
_JAW_SECONDS = 0.035
"""The jaw's `reach`."""
_UNWRITTEN = {"aa": 0.6, "E": 0.3, "DD": 0.1}
"""For speech without phonemes, the visemes by how open the mouth sounds at least."""
_QUIETEST_VOWEL = 0.5
"""Of its full opening, what a vowel keeps however weakly it is said."""
_BREATH_OPENING = 0.14
"""The `jawOpen` with which a speaker breathes in: all through a short pause, and at the end of a long one."""
_SHORT_PAUSE_SECONDS, _BREATH_SECONDS = 0.8, 0.3
_MARGIN_SECONDS = 0.45
"""The mouth moves for this long before and after the sound."""
_STOPPING_SECONDS = 0.2
"""The mouth comes to rest within this time when a speech ends, even if it is cut short."""
_CONTACT_SECONDS, _NEAR_CONTACT = 0.07, 0.45
"""The lips come together over this time, and are at most this far along in a frame that is not the sound's."""
_ASPIRATION_SHARE = 0.25
"""Of a p, the end in which the lips are open again."""


@dataclass(frozen=True, eq=False)
class Lips:
    visemes: np.ndarray
    """(T, 15) before the contacts. Each row adds up to 1."""
    jaw: np.ndarray
    """(T,) as `jawOpen`."""
    contacts: dict[str, np.ndarray]
    """(T,) for `FF`, the lower lip at the teeth, and `PP`, the lips shut. 1 is contact."""


def viseme_of(phoneme: Phoneme) -> str:
    return _VISEME_OF.get(phoneme.symbol[0], "DD")


def lips_in_speech(events: Iterable[Event], times: np.ndarray) -> Lips:
    visemes, jaw = np.zeros((len(times), len(VISEMES))), np.zeros(len(times))
    contacts = {name: np.zeros(len(times)) for name in ("FF", "PP")}
    for event in events:
        if not (utterance := event.utterance):
            continue
        frames = frames_within(times, event.start - _MARGIN_SECONDS, event.end + _MARGIN_SECONDS)
        tracks = _blended(utterance)
        moments = event.start - _MARGIN_SECONDS + np.arange(len(tracks)) / MOUTH_RATE
        sampled = np.stack([np.interp(times[frames], moments, track) for track in tracks.T], axis=1)
        sampled *= 1 - ramp(times[frames], event.end, event.end + _STOPPING_SECONDS)[:, None]
        visemes[frames] += sampled[:, :-1]
        jaw[frames] = np.maximum(jaw[frames], sampled[:, -1])
        for phoneme in utterance.phonemes:
            if (name := viseme_of(phoneme)) in contacts and event.start + phoneme.start < event.end:
                _add_contact(contacts[name], phoneme.later(event.start), times)
    for track in (visemes, jaw, *contacts.values()):
        track[0] = 0  # The join to the clip before then takes nothing from the first sound.
    return Lips(with_silence(visemes), jaw, contacts)


def with_silence(visemes: np.ndarray) -> np.ndarray:
    """Rows that add up to 1: `sil` takes what the others leave."""
    sounding = visemes[:, 1:] / np.maximum(visemes[:, 1:].sum(axis=1, keepdims=True), 1)
    return np.c_[np.maximum(1 - sounding.sum(axis=1), 0), sounding]


def _blended(utterance: Utterance) -> np.ndarray:
    """(N, 16) the visemes and then the jaw, at `MOUTH_RATE`, from a margin before the utterance to one after it."""
    loudness = np.pad(utterance.mouth, round(_MARGIN_SECONDS * MOUTH_RATE))
    columns = _columns(utterance.phonemes, loudness)
    sounding = np.eye(len(VISEMES))[columns]
    articulations = [_ARTICULATIONS[name] for name in VISEMES]
    pulls = np.stack([one.lips * _blurred(sounding[:, i], one.reach) for i, one in enumerate(articulations)], axis=1)
    effort = _QUIETEST_VOWEL + (1 - _QUIETEST_VOWEL) * loudness
    visemes = pulls / pulls.sum(axis=1, keepdims=True)
    visemes[:, _VOWEL_COLUMNS] *= np.sqrt(effort)[:, None]

    wanted = np.array([look.get("jawOpen", 0.0) for look in VISEMES.values()])[columns]
    wanted = np.where(columns >= _VOWEL_COLUMNS.start, wanted * effort, wanted)
    spoken = np.flatnonzero(columns)
    pauses = np.diff(spoken, prepend=-np.inf) - 1
    for onset, pause in zip(spoken[pauses > 0], pauses[pauses > 0], strict=True):
        breath = pause if pause < _SHORT_PAUSE_SECONDS * MOUTH_RATE else _BREATH_SECONDS * MOUTH_RATE
        wanted[onset - round(breath) : onset] = _BREATH_OPENING
    dominance = np.array([one.jaw for one in articulations])[columns]
    return np.c_[visemes, _blurred(dominance * wanted, _JAW_SECONDS) / _blurred(dominance, _JAW_SECONDS)]


def _columns(phonemes: Sequence[Phoneme], loudness: np.ndarray) -> np.ndarray:
    """The viseme of each moment. Speech that no transcript has follows the sound alone."""
    columns = np.select([loudness > least for least in _UNWRITTEN.values()], [COLUMN[name] for name in _UNWRITTEN])
    for phoneme in phonemes:
        first, last = (round((time + _MARGIN_SECONDS) * MOUTH_RATE) for time in (phoneme.start, phoneme.end))
        columns[first:last] = COLUMN[viseme_of(phoneme)]
    return columns


def _blurred(values: np.ndarray, seconds: float) -> np.ndarray:
    kernel = gaussian_kernel(seconds, MOUTH_RATE)
    return np.convolve(np.pad(values, len(kernel) // 2, mode="edge"), kernel, "valid")


def _add_contact(contact: np.ndarray, phoneme: Phoneme, times: np.ndarray) -> None:
    """A closure can be shorter than a frame, so the frame nearest to its middle always has it."""
    start, end = phoneme.start, phoneme.end
    if phoneme.symbol == "p":
        end -= _ASPIRATION_SHARE * (end - start)
    near, approach = plateau_frames(times, (start - _CONTACT_SECONDS, start, end, end + _CONTACT_SECONDS))
    contact[near] = np.maximum(contact[near], _NEAR_CONTACT * approach)
    contact[frames_within(times, start, end)] = 1
    middle = max((start + end) / 2, 1 / RATE)
    contact[frames_within(times, middle - 0.5 / RATE, middle + 0.5 / RATE)] = 1
