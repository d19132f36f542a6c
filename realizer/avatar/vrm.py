"""What a VRM file adds to glTF. Version 0.x is read into the terms of 1.0."""

from dataclasses import dataclass
from typing import NamedTuple

from realizer.gltf.builder import Json
from realizer.gltf.reader import Gltf

_OLD_THUMB = {"ThumbProximal": "ThumbMetacarpal", "ThumbIntermediate": "ThumbProximal"}
_OLD_PRESETS = {"a": "aa", "i": "ih", "u": "ou", "e": "ee", "o": "oh", "blink_l": "blinkLeft", "blink_r": "blinkRight"}
_OLD_PRESETS |= {"joy": "happy", "sorrow": "sad", "fun": "relaxed"}
_OLD_PRESETS |= {f"look{way.lower()}": f"look{way}" for way in ("Up", "Down", "Left", "Right")}
_EYE_DEGREES = (90.0, 10.0)
"""Unless the file says otherwise, a gaze that far aside turns the eye's bone this far."""


class Target(NamedTuple):
    """One morph target of one node's mesh."""

    node: int
    number: int
    weight: float


@dataclass(frozen=True, kw_only=True)
class Expression:
    targets: tuple[Target, ...]
    is_binary: bool = False
    overrides: tuple[tuple[str, str], ...] = ()
    """`Mouth`, `Blink` or `LookAt`, each with `block` or `blend`."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Vrm:
    bones: dict[str, int]
    """Nodes by the names of VRM 1.0's humanoid."""
    expressions: dict[str, Expression]
    eye_share: float
    """How much of a gaze's angle the eye bones take. Drawn eyes slide off the face if they take it all."""
    meta: Json
    """The author and the licence, as the file gives them."""
    forbidden: tuple[str, ...]
    """Which of `modification` and `redistribution` the licence does not allow."""

    @classmethod
    def from_file(cls, file: Gltf) -> "Vrm | None":
        extensions = file.document.get("extensions", {})
        if "VRMC_vrm" in extensions:
            return _version_1(extensions["VRMC_vrm"])
        return _version_0(extensions["VRM"], file) if "VRM" in extensions else None


def _version_1(vrm: Json) -> Vrm:
    groups, meta = vrm.get("expressions", {}), vrm.get("meta", {})
    expressions = {
        name: Expression(
            targets=tuple(Target(b["node"], b["index"], b["weight"]) for b in entry.get("morphTargetBinds", ())),
            is_binary=entry.get("isBinary", False),
            overrides=tuple(
                (part, how)
                for part in ("Mouth", "Blink", "LookAt")
                if (how := entry.get(f"override{part}", "none")) != "none"
            ),
        )
        for name, entry in (groups.get("custom", {}) | groups.get("preset", {})).items()
    }
    allowed = {
        "modification": meta.get("modification", "prohibited") != "prohibited",
        "redistribution": meta.get("allowRedistribution") and meta.get("modification") != "allowModification",
    }
    look = vrm.get("lookAt", {}).get("rangeMapHorizontalOuter", {})
    return Vrm(
        bones={name: bone["node"] for name, bone in vrm.get("humanoid", {}).get("humanBones", {}).items()},
        expressions=expressions,
        eye_share=_eye_share(look.get("inputMaxValue"), look.get("outputScale")),
        meta=meta,
        forbidden=tuple(act for act, is_allowed in allowed.items() if not is_allowed),
    )


def _version_0(vrm: Json, file: Gltf) -> Vrm:
    bones = {}
    for bone in vrm.get("humanoid", {}).get("humanBones", ()):
        side, thumb, part = bone["bone"].partition("Thumb")
        if bone.get("node", -1) >= 0:
            bones[side + _OLD_THUMB.get(thumb + part, thumb + part)] = bone["node"]
    expressions = {}
    for group in vrm.get("blendShapeMaster", {}).get("blendShapeGroups", ()):
        preset = group.get("presetName", "unknown")
        targets = tuple(
            Target(number, bind["index"], bind.get("weight", 100) / 100)
            for bind in group.get("binds", ())
            for number, node in enumerate(file.items("nodes"))
            if node.get("mesh") == bind["mesh"]
        )
        name = group.get("name", "") if preset == "unknown" else _OLD_PRESETS.get(preset, preset)
        expressions[name] = Expression(targets=targets, is_binary=group.get("isBinary", False))
    meta, look = vrm.get("meta", {}), vrm.get("firstPerson", {}).get("lookAtHorizontalOuter", {})
    licence = meta.get("licenseName", "")
    forbids = {"modification": licence.endswith("_ND"), "redistribution": licence == "Redistribution_Prohibited"}
    return Vrm(
        bones=bones,
        expressions=expressions,
        eye_share=_eye_share(look.get("xRange"), look.get("yRange")),
        meta=meta,
        forbidden=tuple(act for act, is_forbidden in forbids.items() if is_forbidden),
    )


def _eye_share(gaze_degrees: float | None, bone_degrees: float | None) -> float:
    return min(1.0, (_EYE_DEGREES[1] if bone_degrees is None else bone_degrees) / (gaze_degrees or _EYE_DEGREES[0]))
