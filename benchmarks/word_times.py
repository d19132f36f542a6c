"""Word onsets found in recordings against reference ones, and the time that speech takes.

    python benchmarks/word_times.py DATA/speech

The folder holds .wav files, each with TIMIT's .wrd or a Praat .TextGrid whose first tier has the words.
"""

import os
import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np

from realizer.speech.speaker import Speaker
from realizer.speech.utterance import Utterance

SENTENCES = ("The roof is shaped like this.", "On the left of the church, there was a narrow tower, 35 m tall.")


def reference(recording: Path) -> list[tuple[str, float]]:
    if recording.with_suffix(".wrd").exists():
        rows = map(str.split, recording.with_suffix(".wrd").read_text().splitlines())
        return [(word, int(start) / 16000) for start, _, word in rows]
    tier = recording.with_suffix(".TextGrid").read_text().split("item [2]")[0]
    return [(word, float(start)) for start, word in re.findall(r'xmin = (\S+)\s+xmax = \S+\s+text = "(.+)"', tier)]


def timed(label: str, say: Callable[[], Utterance]) -> Utterance:
    start = time.perf_counter()
    utterance = say()
    print(f"{label}: {1000 * (time.perf_counter() - start):.0f} ms for {utterance.seconds:.1f} s of speech")
    return utterance


def summary(errors: np.ndarray) -> str:
    median, high = np.percentile(np.abs(errors), [50, 95]) * 1000
    return f"{len(errors)} onsets, median {median:.0f} ms, 95th {high:.0f} ms, bias {1000 * np.median(errors):+.0f} ms"


def onset_errors(speaker: Speaker, recording: Path) -> np.ndarray:
    words, onsets = zip(*reference(recording), strict=True)
    utterance = timed(recording.name, lambda: speaker.say(" ".join(words), recording=recording))
    errors = np.array([word.start for word in utterance.words]) - onsets
    print(f"  {summary(errors)}", *utterance.notices, sep="\n  ")
    return errors


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["IMAGGEN_BML_CACHE"] = cache
        speaker = Speaker()
        timed("Piper, with loading", lambda: speaker.say(SENTENCES[0]))
        timed("Piper, warm", lambda: speaker.say(SENTENCES[1]))
        timed("Piper, cached", lambda: speaker.say(SENTENCES[1]))
        print("The first recording's time includes loading the aligner.")
        recordings = sorted(folder.rglob("*.wav"), key=lambda path: path.stat().st_size)
        print(f"All: {summary(np.concatenate([onset_errors(speaker, path) for path in recordings]))}")


if __name__ == "__main__":
    main()
