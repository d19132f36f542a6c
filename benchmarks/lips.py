"""The lips and the jaw on a recording, against its timed phones and the speaker's captured jaw.

    python benchmarks/lips.py DATA/mocap/captured/2_scott_0_1_1.wav

Beside the recording lie a TextGrid with a tier of words and one of phones and, for the jaw, an SMPL-X .npz, as in
BEAT2. The realizer gets only the sound and the words.
"""

import re
from pathlib import Path

import click
import numpy as np

from realizer import Realizer
from realizer.speech.utterance import MOUTH_RATE
from schemas import Block, Plan, Speech

SMPLX_JAW = 22
SHUT = 0.9
"""The least `viseme_PP` of a frame with closed lips."""


def tiers(path: Path) -> list[list[tuple[str, float, float]]]:
    """Each interval's label, start and end."""
    pattern = r'xmin = (\S+)\s+xmax = (\S+)\s+text = "(.+)"'
    parts = path.read_text().split("item [2]")
    return [[(label, float(start), float(end)) for start, end, label in re.findall(pattern, part)] for part in parts]


def report_closures(shut: np.ndarray, times: np.ndarray, spans: np.ndarray, frames: int) -> None:
    """`spans` are the reference's p, b and m, which are widened by that many frames."""
    slack = (frames + 0.5) * times[1]
    near = (times >= spans[:, :1] - slack) & (times <= spans[:, 1:] + slack)
    closures = np.split(np.flatnonzero(shut), np.flatnonzero(np.diff(np.flatnonzero(shut)) > 1) + 1)
    strays = sum(not near[:, closure].any() for closure in closures)
    print(
        f"  within {frames} frames: {(near & shut).any(axis=1).sum()} of {len(spans)} closed, {strays} other closures"
    )


@click.command(help=__doc__)
@click.argument("recording", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(recording: Path) -> None:
    words, phones = tiers(recording.with_suffix(".TextGrid"))
    speech = Speech(id="s1", text=" ".join(word for word, _, _ in words), audio=str(recording.resolve()))
    performance = Realizer(allow=[recording.parent]).realize(Plan((Block("b1", (speech,)),)))
    clip, event = performance.clip, performance.timeline.events[0]
    assert event.start == 0

    print("p, b and m:")
    spans = np.array([span for label, *span in phones if label in ("P", "B", "M")])
    for frames in (0, 1, 2):
        report_closures(clip.face["viseme_PP"] >= SHUT, clip.times, spans, frames)
    if (capture := recording.with_suffix(".npz")).exists():
        with np.load(capture) as data:
            real = data["poses"][:, 3 * SMPLX_JAW]
            times = np.arange(len(real)) / float(data["mocap_frame_rate"])
        mouth = event.utterance.mouth
        jaws = {
            "the jaw": np.interp(times, clip.times, clip.poses[:, SMPLX_JAW, 0]),
            "the sound's openness alone": np.interp(times, np.arange(len(mouth)) / MOUTH_RATE, mouth),
        }
        for name, jaw in jaws.items():
            print(f"Correlation of {name} with the captured jaw: {np.corrcoef(jaw, real)[0, 1]:.2f}")


if __name__ == "__main__":
    main()
