"""The face as a table: a row for each frame, with its time, ARKit's 52 weights and Oculus's 15."""

from typing import BinaryIO

import numpy as np

from realizer.body.morphs import eye_looks
from realizer.lexicon.faces import ARKIT, OCULUS
from realizer.performance import Performance


def write(performance: Performance, file: BinaryIO) -> None:
    clip, names = performance.clip, (*ARKIT, *OCULUS)
    weights = clip.face | eye_looks(clip, performance.figure.skeleton)
    table = np.stack([clip.times, *(weights.get(name, np.zeros(len(clip.poses))) for name in names)], axis=1)
    np.savetxt(file, np.abs(table), fmt="%.4f", delimiter=",", header=",".join(["time", *names]), comments="")
