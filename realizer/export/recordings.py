"""A recorded speech as a sound file, with the lips that go with it."""

import io
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bml_support.audio import write_wav
from realizer.lexicon.faces import OCULUS
from realizer.performance import Performance
from realizer.schedule.timeline import Event


class Viseme(NamedTuple):
    name: str
    """Oculus's, without `viseme_`."""
    start: float
    """Seconds from the speech's start."""
    end: float


def wav_of(speech: Event) -> bytes:
    assert speech.utterance
    file = io.BytesIO()
    write_wav(file, speech.utterance.samples, speech.utterance.rate)
    return file.getvalue()


def visemes_of(speech: Event, performance: Performance) -> list[Viseme]:
    """The shape that the figure's lips are nearest to, throughout the speech."""
    clip = performance.clip
    frames = np.flatnonzero((clip.times >= speech.start) & (clip.times < speech.end))
    strongest = np.argmax([clip.face.get(name, np.zeros(len(clip.poses)))[frames] for name in OCULUS], axis=0)
    visemes = []
    for column, run in groupby(zip(strongest, clip.times[frames] - speech.start, strict=True), key=lambda f: f[0]):
        times = [float(time) for _, time in run]
        visemes.append(Viseme(OCULUS[column].removeprefix("viseme_"), times[0], times[-1] + 1 / clip.fps))
    return visemes
