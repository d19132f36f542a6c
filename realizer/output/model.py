"""A mesh on a skeleton as a glTF model, and any rig as a model for a web page."""

import io
from dataclasses import replace
from functools import lru_cache

import numpy as np
from PIL import Image

from realizer.avatar import Avatar
from realizer.body.mesh import Material, Mesh, Morph
from realizer.body.morphs import EYE_LOOK_RADIANS
from realizer.body.rig import Rig
from realizer.body.skeleton import Skeleton
from realizer.gltf.builder import CLAMP, INDICES, VERTICES, Builder, Json

_CREDITS = ("copyright", "extras")


@lru_cache(maxsize=1)
def browser_glb(figure: Rig) -> bytes:
    """Any rig as a plain .glb, which needs no decoder and no retargeting.

    Its first 55 nodes are SMPL-X's joints, by name and in order, with no rotation at rest. A page sets each one's
    rotation from its row of `poses`, and the pelvis's position to its own plus `trans`. Morph targets bear the names
    of `Clip.face`. The scene's `extras` have what a camera and the eyelids need. An avatar's credits are kept.
    """
    terms: dict[str, list[tuple[Morph, float]]] = {}
    for name, morph in figure.mesh.morphs.items():
        for channel, gain in figure.face.gains.get(name, {}).items():
            terms.setdefault(channel, []).append((morph, gain))
    mesh = replace(figure.mesh, morphs={channel: Morph.from_sum(parts) for channel, parts in terms.items()})
    builder, skeleton = Builder(), figure.skeleton
    add_model(builder, skeleton, mesh)
    if isinstance(figure, Avatar):
        builder.document["asset"] |= {
            key: value for key, value in figure.file.document["asset"].items() if key in _CREDITS
        }
        if figure.vrm:
            builder.document["extras"] = {"vrmMeta": figure.vrm.meta}
    builder.document["scenes"][0]["extras"] = {
        "floor": skeleton.floor,
        "crown": float(mesh.vertices[:, 1].max()),
        "eyes": figure.eyes.tolist(),
        "shoulders": skeleton.shoulder_midpoint.tolist(),
        "scale": skeleton.scale,
        "eyeLookRadians": EYE_LOOK_RADIANS,
    }
    return builder.as_glb()


def add_model(builder: Builder, skeleton: Skeleton, mesh: Mesh) -> dict[int, list[str]]:
    """Begin an empty document with the joints as its first nodes. Returns the names of the morphs by mesh node."""
    for index, name in enumerate(skeleton.names):
        children = [child for child, parent in enumerate(skeleton.parents) if parent == index]
        node = {"name": name, "translation": skeleton.offsets[index].tolist()}
        builder.add("nodes", node | {"children": children} if children else node)
    inverses = np.tile(np.eye(4), (len(skeleton.names), 1, 1))
    inverses[:, 3, :3] = -skeleton.rest  # glTF's matrices go column by column.
    joints = list(range(len(inverses)))
    skin = builder.add("skins", {"joints": joints, "skeleton": 0, "inverseBindMatrices": builder.accessor(inverses)})

    # Each material has a mesh of its own, so that only those that morph carry morph targets.
    morphs = {}
    for number in np.unique(mesh.face_materials):
        part, material = mesh.selected(mesh.face_materials == number), mesh.materials[number]
        entry: Json = {"name": material.name, "primitives": [_primitive(builder, part, material)]}
        if part.morphs:
            entry["extras"] = {"targetNames": list(part.morphs)}
        node = {"name": f"{material.name}_mesh", "mesh": builder.add("meshes", entry), "skin": skin}
        morphs[builder.add("nodes", node)] = list(part.morphs)
    # A skinned mesh takes its place from its joints alone, so its node stands beside the rig, not under it.
    roots = [*morphs, builder.add("nodes", {"name": "rig", "children": [0]})]
    builder.document["scene"] = builder.add("scenes", {"nodes": roots})
    return {node: names for node, names in morphs.items() if names}


def add_material(builder: Builder, material: Material) -> int:
    surface: Json = {
        "baseColorFactor": [1, 1, 1, material.opacity],
        "metallicFactor": 0,
        "roughnessFactor": material.roughness,
    }
    if material.texture:
        surface["baseColorTexture"] = {"index": _texture(builder, material.texture, material.repeats)}
    entry = {
        "name": material.name,
        "pbrMetallicRoughness": surface,
        "alphaMode": material.alpha_mode,
        "doubleSided": material.double_sided,
    }
    if material.alpha_mode == "MASK":
        entry["alphaCutoff"] = material.cutoff
    if material.unlit:
        builder.use("KHR_materials_unlit")
        entry["extensions"] = {"KHR_materials_unlit": {}}
    return builder.add("materials", entry)


def _texture(builder: Builder, file: bytes, repeats: bool) -> int:
    mime = Image.open(io.BytesIO(file)).get_format_mimetype()
    source = {"source": builder.add("images", {"bufferView": builder.view(file), "mimeType": mime})}
    texture: Json = {} if repeats else {"sampler": builder.add("samplers", {"wrapS": CLAMP, "wrapT": CLAMP})}
    if mime == "image/webp":
        builder.use("EXT_texture_webp", required=True)
        return builder.add("textures", texture | {"extensions": {"EXT_texture_webp": source}})
    return builder.add("textures", texture | source)


def _primitive(builder: Builder, mesh: Mesh, material: Material) -> Json:
    joints, weights = mesh.influences
    arrays = {"NORMAL": mesh.normals, "COLOR_0": mesh.colors.clip(0, 1), "JOINTS_0": joints, "WEIGHTS_0": weights}
    if material.texture:
        arrays["TEXCOORD_0"] = mesh.uv
    attributes = {name: builder.accessor(array, VERTICES) for name, array in arrays.items()}
    attributes["POSITION"] = builder.accessor(mesh.vertices, VERTICES, bounded=True)
    count = len(mesh.vertices)
    indices = builder.accessor(mesh.faces.ravel().astype(np.uint16 if count < 0xFFFF else np.uint32), INDICES)
    primitive = {"attributes": attributes, "indices": indices, "material": add_material(builder, material)}
    targets = [
        {
            "POSITION": builder.sparse_accessor(count, morph.indices, morph.shifts),
            "NORMAL": builder.sparse_accessor(count, morph.indices, morph.normal_shifts),
        }
        for morph in mesh.morphs.values()
    ]
    return primitive | {"targets": targets} if targets else primitive
