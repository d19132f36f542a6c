"""Every problem of a plan that can be found without a voice or a solver."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from realizer.lexicon import Lexicon
from realizer.schedule.scheduler import check_length, schedule
from realizer.speech.utterance import Utterance, Word
from schemas import Plan, Problem, Speech, WarningType, read_plan

_CHARACTERS_A_SECOND = (25, 6)
"""The quickest and the slowest that a voice is likely to be."""


def check_plan(plan: Plan | Path | str, lexicon: Lexicon | None = None) -> list[Problem]:
    """The reader's and the scheduler's problems, by line. A file that is not a plan at all raises an `InputError`.

    The plan is scheduled for a very quick and a very slow voice, and what goes wrong for both is reported.
    """
    document = plan if isinstance(plan, Plan) else read_plan(plan, lenient=True)
    names = lexicon or Lexicon.from_files()
    quick, slow = (schedule(document, partial(_imagined, pace), names) for pace in _CHARACTERS_A_SECOND)
    check_length(quick, document)
    certain = set(slow.problems)
    problems = (*document.problems, *_missing_recordings(document), *(p for p in quick.problems if p in certain))
    return sorted(problems, key=lambda problem: problem.line or 0)


def _imagined(pace: int, speech: Speech) -> Utterance:
    words = tuple(
        Word(match[0], match.start(), match.start() / pace, match.end() / pace, match.start() / pace, 0.5)
        for match in re.finditer(r"\S+", speech.text)
    )
    return Utterance(np.zeros(len(speech.text)), pace, words, np.zeros(0), ())


def _missing_recordings(plan: Plan) -> Iterator[Problem]:
    for block in plan.blocks:
        for speech in block.behaviors:
            if isinstance(speech, Speech) and speech.audio and not (path := plan.resolve(speech.audio)).is_file():
                message, name = f"{path}: No such file or directory", f"{block.id}:{speech.id}"
                yield Problem(WarningType.CANNOT_CREATE_BEHAVIOR, message, name, plan.source, speech.line)
