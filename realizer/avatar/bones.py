"""Which of a file's nodes stand for which of SMPL-X's joints."""

import re

from bml_support.errors import InputError
from realizer.avatar.vrm import Vrm
from realizer.body.skeleton import FINGERS, JOINT, JOINT_NAMES, PARENTS
from realizer.gltf.reader import Gltf

_MIDDLE = {
    "pelvis": ("Hips", "hips"),
    "spine1": ("Spine", "spine"),
    "spine2": ("Spine1", "chest"),
    "spine3": ("Spine2", "upperChest"),
    "neck": ("Neck", "neck"),
    "head": ("Head", "head"),
    "jaw": ("Jaw", "jaw"),
}
_PAIRED = {
    "collar": ("Shoulder", "Shoulder"),
    "shoulder": ("Arm", "UpperArm"),
    "elbow": ("ForeArm", "LowerArm"),
    "wrist": ("Hand", "Hand"),
    "hip": ("UpLeg", "UpperLeg"),
    "knee": ("Leg", "LowerLeg"),
    "ankle": ("Foot", "Foot"),
    "foot": ("ToeBase", "Toes"),
    "eye": ("Eye", "Eye"),
} | {
    f"{finger}{n}": (f"Hand{finger.title()}{n}", finger.title().replace("Pinky", "Little") + part)
    for finger in FINGERS
    for n, part in enumerate(
        ("Metacarpal", "Proximal", "Distal") if finger == "thumb" else ("Proximal", "Intermediate", "Distal"), start=1
    )
}
_NAMES = _MIDDLE | {
    f"{side}_{name}": (side.title() + mixamo, side + vrm)
    for side in ("left", "right")
    for name, (mixamo, vrm) in _PAIRED.items()
}
MIXAMO_NAMES = {joint: mixamo for joint, (mixamo, _) in _NAMES.items()}
VRM_NAMES = {joint: vrm for joint, (_, vrm) in _NAMES.items()}

_REQUIRED = (
    "pelvis",
    "head",
    *(f"{side}_{part}" for side in ("left", "right") for part in ("shoulder", "elbow", "wrist")),
)
_SPINE = ("spine1", "spine2", "spine3")
_PREFIX = re.compile(r".*[:|]|^mixamorig\d*_?", re.IGNORECASE)
_COPY_NUMBER = re.compile(r"[._]\d{2,}$")
"""Blender and Sketchfab add one, as in `Hips_01`."""


def find_bones(file: Gltf, vrm: Vrm | None) -> dict[str, int]:
    """Nodes by joint name. A file without the bones that gestures need is refused."""
    if "VRMC_vrm_animation" in file.document.get("extensions", {}):
        raise InputError("this is an animation; give the .vrm that plays it", file.path)
    names = VRM_NAMES if vrm else MIXAMO_NAMES
    nodes = {name.lower(): node for name, node in vrm.bones.items()} if vrm else _named_nodes(file)
    bones = {joint: node for joint, name in names.items() if (node := nodes.get(name.lower())) in file.parents}
    if not bones:
        raise InputError(
            "it has no humanoid skeleton; give a VRM, or bones with Mixamo's names, such as Hips", file.path
        )
    missing = [names[joint] for joint in _REQUIRED if joint not in bones]
    spine = [bones.pop(joint) for joint in _SPINE if joint in bones]
    if missing := missing + [names["spine1"]] * (not spine):
        raise InputError(f"it lacks the bone{'s' * (len(missing) > 1)} {', '.join(missing)}", file.path)
    # The arms hang from the last joint of the spine, so that one must be real.
    bones |= dict(zip(_SPINE, spine[:-1], strict=False)) | {"spine3": spine[-1]}

    for joint in filter(bones.__contains__, JOINT_NAMES[1:]):
        parent = PARENTS[JOINT[joint]]
        while JOINT_NAMES[parent] not in bones:
            parent = PARENTS[parent]
        if bones[JOINT_NAMES[parent]] not in file.ancestors(bones[joint]):
            if joint in (*_REQUIRED, "spine3"):
                raise InputError(f"its bone {names[joint]} does not hang from {names[JOINT_NAMES[parent]]}", file.path)
            del bones[joint]
    return bones


def _named_nodes(file: Gltf) -> dict[str, int]:
    """By name in lower case, without prefixes. A skin's joint wins over a mesh of the same name."""
    joints = {joint for skin in file.items("skins") for joint in skin["joints"]}
    named: dict[str, int] = {}
    for node in sorted(file.parents, key=lambda node: node not in joints):
        name = _COPY_NUMBER.sub("", _PREFIX.sub("", file.items("nodes")[node].get("name", "")))
        named.setdefault(re.sub(r"[ _]", "", name).lower(), node)
    return named
