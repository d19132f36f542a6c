"""From evidence to log odds, by small networks that benchmarks/finding_fit.py fits."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bml_support.files import replacing
from planner.scene.boxes import Floats
from planner.scene.detectors.evidence import Evidence

WEIGHTS = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True)
class Scale:
    """A logistic regression, with one layer of rectifiers beside it."""

    measures: NDArray[np.str_]
    """The names of what it weighs."""
    limits: Floats
    """The least and the most of each that it was fitted to. It takes more for no more."""
    direct: Floats
    bias: Floats
    hidden_weights: Floats
    hidden_biases: Floats
    output_weights: Floats

    def log_odds(self, evidence: Evidence) -> Floats:
        table = np.column_stack([evidence[name] for name in self.measures.tolist()]).clip(*self.limits)
        hidden = np.maximum(table @ self.hidden_weights + self.hidden_biases, 0)
        return hidden @ self.output_weights + table @ self.direct + self.bias


class Scales(NamedTuple):
    first_look: Scale
    """For `evidence.of_each`."""
    second_look: Scale
    """For `evidence.from_near`."""
    instance: Scale
    """For `evidence.beside_best`."""

    @classmethod
    def from_file(cls, path: Path) -> "Scales":
        with np.load(path) as stored:
            return cls(*(Scale(*(stored[f"{name}.{one.name}"] for one in fields(Scale))) for name in cls._fields))

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {
            f"{name}.{field}": array for name, scale in self._asdict().items() for field, array in vars(scale).items()
        }
        with replacing(path) as partial, partial.open("wb") as file:
            np.savez_compressed(file, **arrays)


@cache
def load_scales() -> Scales:
    return Scales.from_file(WEIGHTS)
