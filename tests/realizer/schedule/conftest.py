import re

import numpy as np
import pytest

from realizer.lexicon import Lexicon
from realizer.schedule.scheduler import schedule
from realizer.speech.utterance import Utterance, Word


def metronome(speech):
    """Every word takes half a second, and is stressed 0.3 s in."""
    words = tuple(
        Word(match[0], match.start(), n / 2, n / 2 + 0.5, n / 2 + 0.3, 0.9 if match[0].isupper() else 0.3)
        for n, match in enumerate(re.finditer(r"\S+", speech.text))
    )
    return Utterance(np.zeros(len(words) * 50), 100, words, np.zeros(0), ())


class Scheduled:
    def __init__(self, timeline):
        self.timeline, self.problems = timeline, timeline.problems
        self.events = {event.id.removeprefix("b:"): event for event in timeline.events}

    def __getitem__(self, point):
        name, _, point = point.rpartition(":")
        return round(self.events[name].times[point], 4)

    @property
    def problem(self):
        (problem,) = self.problems
        return f"{problem.type} {problem.id} {problem.message}"


@pytest.fixture
def run(bml):
    return lambda body, **options: Scheduled(schedule(bml(body), metronome, Lexicon.from_files(), **options))
