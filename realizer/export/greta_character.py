"""One of Greta's characters, as its .ini file and its skeleton describe it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from bml_support.text import read_text
from realizer.body.skeleton import FINGERTIP_METRES
from realizer.export.greta_arm import GretaArm
from realizer.export.markup import read_xml
from schemas import InputError
from schemas.form import SIDES
from schemas.space import ARM_LENGTH, sign

_MAX_INI_BYTES = 1_000_000


@dataclass(frozen=True)
class Character:
    arms: Mapping[str, GretaArm]
    """By side, in a space whose x is zero at the root."""
    settings: Mapping[str, str] = field(default_factory=dict)
    """Of its .ini file, over those of Greta's default character."""
    gestuary: Path | None = None
    files: tuple[Path, ...] = ()
    """Those that it was read from."""

    @classmethod
    def camille(cls) -> "Character":
        """Greta's default character, measured in centimetres."""
        arms = {
            side: GretaArm(
                shoulder=np.array([sign(side) * 19.73, 0, 0]),
                upper=np.array([sign(side) * 0.42, -30.19, -2.95]),
                forearm=np.array([sign(side) * 0.1, -26.94, 0.99]),
                palm=np.array([0, -4.2, 0.3]),
                fingertip=np.array([0, -18.2, 3.6]),
            )
            for side in SIDES
        }
        return cls(arms)

    @classmethod
    def from_file(cls, path: Path | str) -> "Character":
        """From a character's .ini file in Greta's folders, or from a skeleton file alone."""
        path = Path(path)
        if not path.is_file():
            raise InputError("no such file; name a character's .ini in Greta's bin/Common/Data/characters", path)
        if path.suffix.lower() == ".xml":
            return cls(_read_arms(path), files=(path,))
        default = path.with_name("default.ini")
        settings = (_read_ini(default) if default.is_file() else {}) | _read_ini(path)
        if "IK_SKELETON" not in settings:
            raise InputError("this is not the .ini file of a character of Greta: it names no IK_SKELETON", path)
        if (skeleton := _find(settings["IK_SKELETON"], path)) is None:
            raise InputError(f"its skeleton {settings['IK_SKELETON']} is not found; leave it in Greta's folders", path)
        gestuary = _find(settings.get("GESTUARY", ""), path)
        return replace(cls.from_file(skeleton), settings=settings, gestuary=gestuary, files=(path, skeleton))

    def from_plan(self, points: np.ndarray) -> np.ndarray:
        """Plan space scales with the arms, from the midpoint of the shoulders."""
        left, right = self.arms.values()
        return (left.shoulder + right.shoulder) / 2 + points * (left.length + right.length) / 2 / ARM_LENGTH

    def in_gestuary(self, side: str, targets: np.ndarray) -> np.ndarray:
        """In arm lengths: out from the midline, up from the hanging elbow, and forward from the shoulder."""
        arm = self.arms[side]
        origin = (0, arm.shoulder[1] + arm.upper[1], arm.shoulder[2])
        return (targets - origin) * (sign(side), 1, 1) / arm.length


def _read_ini(path: Path) -> dict[str, str]:
    lines = (line.partition("=") for line in read_text(path, _MAX_INI_BYTES).splitlines())
    return {name.strip().upper(): value.strip() for name, _, value in lines}


def _find(name: str, ini: Path) -> Path | None:
    """Greta's paths start from its bin folder, which lies above the .ini file."""
    places = (folder / name.replace("\\", "/") for folder in ini.resolve().parents)
    return next((place for place in places if place.is_file()), None)


def _read_arms(path: Path) -> dict[str, GretaArm]:
    root = read_xml(path, "skeleton")
    parents = {link.get("bone"): link.get("parent") for link in root.iter("boneparent")}
    positions = {bone.get("name"): bone.find("position") for bone in root.iter("bone")}

    def place(name: str | None) -> np.ndarray:
        offsets: list[list[float]] = []
        while name is not None:
            if (position := positions.get(name)) is None or len(offsets) > len(positions):
                raise InputError(f"this skeleton has no bone {name} with a position and a way to the root", path)
            try:
                offsets.append([float(position.get(axis, "")) for axis in "xyz"])
            except ValueError:
                raise InputError(f"the position of {name} is not three numbers", path, position.sourceline) from None
            name = parents.get(name)
        return np.sum(offsets, axis=0)

    arms = {}
    for side in SIDES:
        bones = ("shoulder", "elbow", "wrist", "middle1", "index2", "index3")
        shoulder, elbow, wrist, knuckle, second, last = (place(f"{side[0].lower()}_{bone}") for bone in bones)
        lengths = np.linalg.norm([elbow - shoulder, wrist - elbow, wrist - shoulder, last - second], axis=1)
        if not np.all(np.isfinite(lengths) & (lengths > 0)):
            raise InputError(f"the {side.lower()} arm of this skeleton has a bone of no length", path)
        tip = (last - second) / lengths[3] * lengths[2] * 100 * FINGERTIP_METRES / ARM_LENGTH
        arms[side] = GretaArm(
            shoulder=shoulder - (place("HumanoidRoot")[0], 0, 0),
            upper=elbow - shoulder,
            forearm=wrist - elbow,
            palm=(knuckle - wrist) / 2,
            fingertip=last + tip - wrist,
        )
    return arms
