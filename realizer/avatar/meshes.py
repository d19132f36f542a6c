"""An avatar's meshes and materials as one `Mesh` on its skeleton, for the video and the keep-out volumes."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image

from bml_support.errors import InputError
from realizer.avatar.binding import Binding
from realizer.avatar.expressions import Expressions, target_count
from realizer.body.mesh import Material, Mesh, Morph
from realizer.body.skeleton import PARENTS
from realizer.gltf.builder import CLAMP, Json
from realizer.gltf.reader import Gltf

MAX_TRIANGLES = 500_000
_TEXTURE_FORMATS = ("PNG", "JPEG", "WEBP")
_TOON = ("KHR_materials_unlit", "VRMC_materials_mtoon")


def read_mesh(file: Gltf, binding: Binding, expressions: Expressions) -> tuple[Mesh, int]:
    """The mesh in the rest pose, and how many of its textures could not be read."""
    primitives = [
        (node, primitive)
        for node in file.parents
        if "mesh" in file.items("nodes")[node]
        for primitive in file.items("meshes")[file.items("nodes")[node]["mesh"]]["primitives"]
        if "POSITION" in primitive["attributes"]
    ]
    counted = (primitive.get("indices", primitive["attributes"]["POSITION"]) for _, primitive in primitives)
    if (triangles := sum(file.items("accessors")[index]["count"] for index in counted) // 3) > MAX_TRIANGLES:
        raise InputError(f"it has {triangles:,} triangles, and the most is {MAX_TRIANGLES:,}", file.path)
    materials = _Materials(file)
    parts = [part for node, p in primitives if (part := _part(node, p, binding, expressions, materials))]
    if not parts:
        raise InputError("it has bones but no mesh; export the character with its skin", file.path)
    mesh = Mesh.from_parts(parts).unposed(binding.skinning)
    if not all(np.isfinite(array).all() for array in (mesh.vertices, mesh.normals, mesh.uv, mesh.colors)):
        raise ValueError("it holds numbers that are not finite")
    return mesh, len(materials.unread)


def default_weights(file: Gltf, node: int) -> np.ndarray:
    """The weights of a node's morph targets when nothing drives them."""
    entry = file.items("nodes")[node]
    given = entry.get("weights") or file.items("meshes")[entry["mesh"]].get("weights") or ()
    return np.r_[given, np.zeros(target_count(file, node))][: target_count(file, node)]


class _Materials:
    def __init__(self, file: Gltf) -> None:
        self._file = file
        self._made: dict[int | None, Material] = {}
        self.unread: set[int] = set()

    def of(self, primitive: Json) -> tuple[Material, np.ndarray, Json]:
        """Its material, the colour that multiplies the vertices', and the reference to its texture."""
        number = primitive.get("material")
        entry = {} if number is None else self._file.items("materials")[number]
        extensions, surface = entry.get("extensions", {}), entry.get("pbrMetallicRoughness", {})
        older = extensions.get("KHR_materials_pbrSpecularGlossiness", {})
        *color, opacity = surface.get("baseColorFactor") or older.get("diffuseFactor") or (1, 1, 1, 1)
        reference = surface.get("baseColorTexture") or older.get("diffuseTexture") or {}
        if number not in self._made:
            texture = self._file.items("textures")[reference["index"]] if reference else {}
            sampler = self._file.items("samplers")[texture["sampler"]] if "sampler" in texture else {}
            self._made[number] = Material(
                name=str(entry.get("name", "material")),
                texture=self._image(texture, reference["index"]) if reference else None,
                repeats=not sampler.get("wrapS") == sampler.get("wrapT") == CLAMP,
                alpha_mode=entry["alphaMode"] if entry.get("alphaMode") in ("MASK", "BLEND") else "OPAQUE",
                opacity=float(np.clip(opacity, 0, 1)),
                cutoff=float(entry.get("alphaCutoff", 0.5)),
                double_sided=bool(entry.get("doubleSided")),
                roughness=float(np.clip(surface.get("roughnessFactor", 1), 0, 1)),
                unlit=any(name in extensions for name in _TOON),
            )
        return self._made[number], np.array(color, float), reference

    def _image(self, texture: Json, number: int) -> bytes | None:
        """The first of the texture's images that can be decoded."""
        for holder in (texture, *texture.get("extensions", {}).values()):
            if "source" in holder:
                content = self._file.view(self._file.items("images")[holder["source"]]["bufferView"])
                try:
                    Image.open(io.BytesIO(content), formats=_TEXTURE_FORMATS).load()
                except (OSError, SyntaxError, Image.DecompressionBombError):
                    continue
                return content
        self.unread.add(number)
        return None


def _part(node: int, primitive: Json, binding: Binding, expressions: Expressions, materials: _Materials) -> Mesh | None:
    """One primitive as the file poses it."""
    file = binding.file
    arrays, faces = file.geometry(primitive)
    if not len(faces):
        return None
    used, faces = np.unique(faces, return_inverse=True)  # The primitives of a mesh may share their vertices.
    arrays, faces = {name: array[used] for name, array in arrays.items()}, faces.reshape(-1, 3)
    matrices, weights = _skin(node, arrays, binding)

    def target(number: int) -> Morph:
        entry, none = primitive["targets"][number], np.zeros((len(used), 3))
        shifts, turns = (file.array(entry[name])[used] if name in entry else none for name in ("POSITION", "NORMAL"))
        return Morph.from_dense(shifts, turns)

    vertices = arrays["POSITION"].astype(float)
    for number, weight in enumerate(default_weights(file, node)):
        if weight:
            morph = target(number)
            vertices[morph.indices] += weight * morph.shifts
    morphs = {
        name: Morph.from_sum(terms)
        for name, targets in expressions.targets.items()
        if (terms := [(target(own.number), own.weight) for own in targets if own.node == node])
    }
    material, color, reference = materials.of(primitive)
    colors = color * arrays["COLOR_0"][:, :3] if "COLOR_0" in arrays else color
    mesh = Mesh.from_surface(vertices, faces, weights=weights, colors=colors.clip(0, 1), material=material)
    normals = arrays.get("NORMAL", mesh.normals)
    mirrored = np.linalg.det(matrices[0, :, :3]) < 0
    return replace(
        mesh,
        normals=np.where(normals.any(axis=1, keepdims=True), normals, mesh.normals),
        uv=_uv(arrays, reference),
        faces=faces[:, ::-1] if mirrored else faces,
        morphs=morphs,
    ).transformed(matrices)


def _skin(node: int, arrays: dict[str, np.ndarray], binding: Binding) -> tuple[np.ndarray, np.ndarray]:
    """Each vertex's (V, 3, 4) transform to the file's pose in our frame, and its (V, 55) weights on our joints."""
    file, count = binding.file, len(arrays["POSITION"])
    bones, transforms = [node], file.worlds[[node]]
    slots, shares = np.zeros((count, 1), int), np.ones((count, 1))
    if "skin" in file.items("nodes")[node] and "JOINTS_0" in arrays:
        skin = file.items("skins")[file.items("nodes")[node]["skin"]]
        bones, transforms = skin["joints"], file.worlds[skin["joints"]]
        if "inverseBindMatrices" in skin:
            transforms = transforms @ file.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).mT[: len(bones)]
        sets = [name.removeprefix("JOINTS") for name in arrays if name.startswith("JOINTS_")]
        shares = np.hstack([arrays["WEIGHTS" + number] for number in sets]).astype(float)
        shares[~shares.any(axis=1), 0] = 1
        shares /= shares.sum(axis=1, keepdims=True)
        slots = np.hstack([arrays["JOINTS" + number] for number in sets]).astype(int) * (shares > 0)
    joints, weights = np.array([binding.carrier(bone) or 0 for bone in bones]), np.zeros((count, len(PARENTS)))
    np.add.at(weights, (np.arange(count)[:, None], joints[slots]), shares)
    for joint in np.flatnonzero(binding.shares < 1):
        weights[:, PARENTS[joint]] += (1 - binding.shares[joint]) * weights[:, joint]
        weights[:, joint] *= binding.shares[joint]
    return np.einsum("vk,vkij->vij", shares, (binding.from_file @ transforms[:, :3])[slots]), weights


def _uv(arrays: dict[str, np.ndarray], reference: Json) -> np.ndarray:
    transform = reference.get("extensions", {}).get("KHR_texture_transform", {})
    uv = arrays.get(f"TEXCOORD_{transform.get('texCoord', reference.get('texCoord', 0))}")
    if uv is None:
        return np.zeros((len(arrays["POSITION"]), 2))
    cos, sin = np.cos(transform.get("rotation", 0)), np.sin(transform.get("rotation", 0))
    return uv * np.array(transform.get("scale", 1.0)) @ [[cos, -sin], [sin, cos]] + transform.get("offset", 0)
