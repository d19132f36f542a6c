"""A performance made without the realizer, so that every time and position in it is known."""

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter1d

from realizer.body.clip import Clip
from realizer.body.figure import standard_figure
from realizer.performance import Performance, Trail
from realizer.schedule.timeline import Event, Timeline
from realizer.speech.utterance import Utterance, Word
from schemas import Block, Form, Gesture, Hand, Mark, Plan, Speech, Stroke
from schemas.sync import GESTURE_POINTS

RATE = 22_050


@pytest.fixture(scope="session")
def presenter():
    return standard_figure()


@pytest.fixture
def speak():
    """A speech whose words follow each other every 0.25 s."""

    def speak(text, start=0.5):
        words, offset = [], 0
        for index, typed in enumerate(text.split()):
            bare = typed.strip('.,!?"“”()')
            words.append(Word(bare, offset + typed.index(bare), index / 4, index / 4 + 0.2, index / 4, 0.5))
            offset += len(typed) + 1
        utterance = Utterance(np.zeros(RATE, np.float32), RATE, tuple(words), np.zeros(100), ())
        speech = Speech(id="s1", text=text, marks=(Mark("m", words[-1].offset),))
        times = {"start": start, "m": start + words[-1].start, "end": start + words[-1].end}
        return Event("b1", speech, times, utterance)

    return speak


@pytest.fixture
def perform(presenter, speak, tmp_path):
    """Two seconds: a tone begins at 0.5 s, and a square is drawn from 0.5 to 1 s. `swing` scales random motion."""

    def perform(fps=30, swing=0.0, seconds=2.0, figure=presenter, picture=None):
        count, random = max(1, round(seconds * fps)), np.random.default_rng(0)
        wander = gaussian_filter1d(random.normal(size=(count, 56, 3)), fps / 4, axis=0)
        wander *= swing / (wander.std() or 1)
        clip = Clip(wander[:, :55], wander[:, 55] / 10 - (0, figure.skeleton.floor, 0), fps)
        clock = np.arange(round(count / fps * RATE)) / RATE
        audio = (0.5 * np.sin(2 * np.pi * 440 * clock) * (clock >= 0.5)).astype(np.float32)

        corners = np.array(
            [(-0.15, 1.4, 0.4), (0.15, 1.4, 0.4), (0.15, 1.1, 0.4), (-0.15, 1.1, 0.4), (-0.15, 1.4, 0.4)]
        )
        trail = Trail("b1:g1", "RIGHT", np.linspace(0.5, 1.0, 5), corners)
        form = Form((Hand("RIGHT", (Stroke(((0, 0, 40),)),)),), picture=picture, object="café", box=(200, 0, 400, 300))
        times = dict(zip(GESTURE_POINTS, (0.3, 0.5, 0.5, 0.75, 1.0, 1.1, 1.6), strict=True))
        events = (
            speak("A box, like this."),
            Event("b1", Gesture(id="g1", lexeme="TRACE", form=form), times, form=form),
        )
        plan = Plan((Block("b1", tuple(event.behavior for event in events)),), tmp_path / "plan.xml")
        timeline = Timeline(events, {"b1": (0.0, 1.6)}, ())
        return Performance(plan, timeline, figure, clip, audio, RATE, (trail,), ())

    return perform


@pytest.fixture
def flag():
    """400 by 300 pixels: blue on the left, green on the right."""
    image = Image.new("RGB", (400, 300), (0, 0, 255))
    image.paste((0, 255, 0), (200, 0, 400, 300))
    return image
