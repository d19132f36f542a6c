"""Which of an avatar's morphs the face drives.

Each part of the face has several conventions, best first. The first whose key morphs the avatar has is used, and the
others are not, so that nothing moves twice.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from realizer.avatar.vrm import Expression, Target, Vrm
from realizer.body.morphs import FaceMap, Override
from realizer.gltf.reader import Gltf

Gains = Mapping[str, Mapping[str, float]]
"""For each morph, how much each of the clip's weights adds to it."""
Convention = tuple[tuple[str, ...], Gains]
"""The morphs that an avatar must have, of which the first must move something, and the gains."""

_SIDES = ("Left", "Right")


def _same(*names: str) -> Gains:
    """Braces stand for both sides."""
    return {name.format(side): {name.format(side): 1.0} for name in names for side in _SIDES}


def _both(name: str, gain: float = 1.0) -> dict[str, float]:
    return {name + side: gain / 2 for side in _SIDES}


def _visemes(**gains: float) -> dict[str, float]:
    return {f"viseme_{name}": gain for name, gain in gains.items()}


def _valid(**gains: Mapping[str, float]) -> Gains:
    """The VALID avatars' sided morphs, such as `LeyeClose_h`. `_` stands for a doubled side, as in `LLbrowUp_h`."""
    return {
        f"{side[0]}{name.replace('_', side[0])}_h": {source.format(side): gain for source, gain in sources.items()}
        for name, sources in gains.items()
        for side in _SIDES
    }


_VISEMES = ("sil", "PP", "FF", "TH", "DD", "kk", "CH", "SS", "nn", "RR", "aa", "E", "I", "O", "U")
_VRM_MOUTH = {
    "aa": _visemes(aa=0.9, kk=0.3, DD=0.15, nn=0.15, TH=0.2),
    "ih": _visemes(I=0.8, SS=0.45, DD=0.3, nn=0.25, CH=0.3, FF=0.2, TH=0.2, kk=0.2),
    "ou": _visemes(U=0.9, RR=0.45, CH=0.35),
    "ee": _visemes(E=0.8),
    "oh": _visemes(O=0.9),
}
_VALID_SPEECH = {
    "AE_AA": _visemes(aa=0.8),
    "AO_a": _visemes(O=0.8),
    "Ax_E": _visemes(E=0.8),
    "TD_I": _visemes(I=0.8, DD=0.7, nn=0.6, TH=0.7),
    "UH_OO": _visemes(RR=0.6),
    "UW_U": _visemes(U=0.9),
    "FV": _visemes(FF=1.0),
    "S": _visemes(SS=0.9),
    "SH_CH": _visemes(CH=0.9),
    "KG": _visemes(kk=0.7),
}
_VALID_MOUTH = {f"{teeth}{name}_h": gains for name, gains in _VALID_SPEECH.items() for teeth in ("", "t_")}
_VALID_MOUTH |= dict.fromkeys(("MPB_Up_h", "MPB_Down_h", "t_MPB_h"), _visemes(PP=0.8))
_ARKIT_MOUTH = _same(
    *("jawOpen", "jawForward", "jaw{}", "mouth{}", "mouthClose", "mouthFunnel", "mouthPucker", "mouthPress{}"),
    *("mouthRollLower", "mouthRollUpper", "mouthShrugLower", "mouthShrugUpper", "mouthStretch{}", "tongueOut"),
    *("mouthLowerDown{}", "mouthUpperUp{}"),
)
_MOUTH: list[Convention] = [
    (("jawOpen", "mouthClose", "mouthFunnel", "mouthPucker"), _ARKIT_MOUTH),
    (("viseme_aa", "viseme_O"), _same(*(f"viseme_{name}" for name in _VISEMES))),
    (("aa",), _VRM_MOUTH),
    (("AE_AA_h",), _VALID_MOUTH),
    *(((name,), {name: {"jawOpen": 1.0, "mouthClose": -1.0}}) for name in ("jawOpen", "mouthOpen")),
]

_VRM_BLINK = {f"blink{side}": {f"eyeBlink{side}": 1.0} for side in _SIDES}
_BLINK: list[Convention] = [
    (("eyeBlinkLeft",), _same("eyeBlink{}")),
    (tuple(_VRM_BLINK), _VRM_BLINK),
    (("LeyeClose_h",), _valid(eyeClose={"eyeBlink{}": 1.0})),
    *(((name,), {name: _both("eyeBlink")}) for name in ("blink", "eyesClosed")),
]

_VRM_MOODS = {
    "happy": _both("mouthSmile", 0.7),
    # Anger and sadness both lower the mouth's corners, so the slant of the brows tells them apart.
    "sad": {**_both("mouthFrown", 0.25), "browInnerUp": 0.7, **_both("browOuterUp", -0.7)},
    "angry": {**_both("browDown", 0.85), "browInnerUp": -0.4, **_both("browOuterUp", 0.28)},
    "surprised": _both("eyeWide", 0.7),
}
_ARKIT_MOODS = _same(
    *("browInnerUp", "browOuterUp{}", "browDown{}", "eyeWide{}", "eyeSquint{}", "cheekPuff", "cheekSquint{}"),
    *("noseSneer{}", "mouthSmile{}", "mouthFrown{}", "mouthDimple{}"),
)
_VALID_MOODS = _valid(
    browUp={"browInnerUp": 1.0},
    _browUp={"browOuterUp{}": 1.0},
    browDown={"browDown{}": 1.0},
    eyeOpen={"eyeWide{}": 1.0},
    squint={"eyeSquint{}": 0.7, "cheekSquint{}": 0.3},
    blow={"cheekPuff": 1.0},
    disgust={"noseSneer{}": 1.0},
    smileClose={"mouthSmile{}": 1.0},
    mouthSad={"mouthFrown{}": 1.0},
)
_MOODS: list[Convention] = [
    (("browInnerUp",), _ARKIT_MOODS),
    (("LsmileClose_h",), _VALID_MOODS),
    (("mouthSmile",), {"mouthSmile": _both("mouthSmile")}),
    ((), {**_ARKIT_MOODS, **_VRM_MOODS}),
]

_VRM_GAZE = {
    "lookUp": _both("eyeLookUp"),
    "lookDown": _both("eyeLookDown"),
    "lookLeft": {"eyeLookOutLeft": 1.0},
    "lookRight": {"eyeLookOutRight": 1.0},
}
_GAZE: list[Convention] = [
    (("eyeLookInLeft",), _same("eyeLookUp{}", "eyeLookDown{}", "eyeLookIn{}", "eyeLookOut{}")),
    (("lookLeft",), _VRM_GAZE),
]

VRM_PRESETS = {**_VRM_MOUTH, **_VRM_BLINK, "blink": _both("eyeBlink"), **_VRM_MOODS, **_VRM_GAZE}
STOCK_VRM_FACE = FaceMap({**_VRM_MOUTH, **_VRM_BLINK, **_VRM_MOODS})
"""For a VRM that is not known. Its gaze has a track of its own."""
_OVERRIDDEN = {"Mouth": tuple(_VRM_MOUTH), "Blink": ("blink", *_VRM_BLINK), "LookAt": tuple(_VRM_GAZE)}
_SPELLINGS = (
    (r"^vrc\.v_", "viseme_"),
    (r".*\.", ""),
    (r"_l$", "left"),
    (r"_r$", "right"),
    (r"^viseme_([iou])[hu]$", r"viseme_\1"),
)
"""Other names for the same morphs, such as `blendShape1.eyeBlink_L`, and VRChat's `vrc.v_oh`."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Expressions:
    face: FaceMap
    targets: dict[str, tuple[Target, ...]]
    """What each morph of `face` is made of."""
    moves_mouth: bool
    moves_eyes: bool


def find_expressions(file: Gltf, vrm: Vrm | None) -> Expressions:
    available = _named_targets(file)
    for name, expression in vrm.expressions.items() if vrm else ():
        if any(_exists(file, target) for target in expression.targets):
            available[plain_name(name)] = expression

    def serves(keys: tuple[str, ...]) -> bool:
        if not all(plain_name(key) in available for key in keys):
            return False
        return not keys or any(_moves(file, target) for target in available[plain_name(keys[0])].targets)

    def chosen(conventions: list[Convention]) -> Gains:
        gains = next((gains for keys, gains in conventions if serves(keys)), {})
        return {name: sources for name, sources in gains.items() if plain_name(name) in available}

    mouth, gaze = chosen(_MOUTH), chosen(_GAZE)
    gains = {**mouth, **gaze, **chosen(_BLINK), **chosen(_MOODS)}
    used = {name: available[plain_name(name)] for name in gains}
    overrides = tuple(
        Override(name, targets=tuple(t for t in _OVERRIDDEN[part] if t in used and t != name), blocks=how == "block")
        for name, expression in used.items()
        for part, how in expression.overrides
    )
    return Expressions(
        face=FaceMap(gains, frozenset(name for name in used if used[name].is_binary), overrides),
        targets={name: tuple(t for t in used[name].targets if _exists(file, t)) for name in used},
        moves_mouth=bool(mouth),
        moves_eyes=bool(gaze),
    )


def plain_name(name: str) -> str:
    name = name.lower()
    for pattern, replacement in _SPELLINGS:
        name = re.sub(pattern, replacement, name)
    return name


def target_count(file: Gltf, node: int) -> int:
    mesh = file.items("nodes")[node].get("mesh")
    return 0 if mesh is None else len(file.items("meshes")[mesh]["primitives"][0].get("targets", ()))


def _exists(file: Gltf, target: Target) -> bool:
    return target.node in file.parents and 0 <= target.number < target_count(file, target.node)


def _moves(file: Gltf, target: Target) -> bool:
    """Some avatars have empty morphs, only so that they bear all of a convention's names."""
    if not _exists(file, target):
        return False
    primitives = file.items("meshes")[file.items("nodes")[target.node]["mesh"]]["primitives"]
    entries = (primitive["targets"][target.number] for primitive in primitives)
    return any(file.array(entry["POSITION"]).any() for entry in entries if "POSITION" in entry)


def _named_targets(file: Gltf) -> dict[str, Expression]:
    """Every mesh's targets of one name together, so that the teeth go with the lips."""
    targets: dict[str, list[Target]] = {}
    for node in (node for node in file.parents if target_count(file, node)):
        mesh = file.items("meshes")[file.items("nodes")[node]["mesh"]]
        extras = (holder.get("extras") for holder in (mesh, mesh["primitives"][0]))
        names = next((e["targetNames"] for e in extras if isinstance(e, dict) and "targetNames" in e), ())
        for number, name in enumerate(names):
            targets.setdefault(plain_name(name), []).append(Target(node, number, 1.0))
    return {name: Expression(targets=tuple(found)) for name, found in targets.items()}
