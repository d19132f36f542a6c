"""Reading glTF: binary or JSON, plain or compressed with meshopt or Draco.

A damaged file raises whatever looking into it raises: one of `DAMAGE`.
"""

import base64
import json
import struct
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np
from scipy.spatial.transform import Rotation

from bml_support.errors import InputError
from realizer.gltf.builder import COMPONENTS, SHAPES, Builder, Json

MAX_BYTES = 256 * 2**20
"""Of a file with all that it links to, and of any array once it is unpacked."""
DAMAGE = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RuntimeError, struct.error)

_MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
_DRACO = "KHR_draco_mesh_compression"
_TYPES = {number: np.dtype(name) for name, number in COMPONENTS.items()}
_MIME_TYPES = {b"\x89P": "image/png", b"\xff\xd8": "image/jpeg", b"RI": "image/webp", b"\xabK": "image/ktx2"}
_TRIANGLES, _STRIP, _FAN = 4, 5, 6


class Gltf:
    """A file with everything that it links to packed into its one binary chunk."""

    def __init__(self, path: Path) -> None:
        self.path, self._bytes_read = path, 0
        self.document, chunk = _split(self._read(path), path)
        builder = Builder(self.document, bytearray(chunk))
        self._pack_buffers(builder)
        for image in self.items("images"):
            if "uri" in image:
                file = self._linked(image.pop("uri"))
                image.update(bufferView=builder.view(file), mimeType=_MIME_TYPES.get(file[:2], image.get("mimeType")))
        self.data = bytes(builder.data)

    def items(self, kind: str) -> list[Json]:
        return self.document.get(kind, [])

    @cached_property
    def parents(self) -> dict[int, int]:
        """For each node of the scene, parents first. A root has -1."""
        nodes, scenes = self.items("nodes"), self.items("scenes")
        children = {child for node in nodes for child in node.get("children", ())}
        roots = scenes[self.document.get("scene", 0)].get("nodes", ()) if scenes else range(len(nodes))
        parents, pending = {}, [(root, -1) for root in roots if root not in children]
        for node, parent in pending:
            if node in parents:
                raise ValueError("a node has two parents")
            parents[node] = parent
            pending += [(child, node) for child in nodes[node].get("children", ())]
        return parents

    @cached_property
    def worlds(self) -> np.ndarray:
        """(N + 1, 4, 4) each node's transform at rest. The last, which -1 finds, is the identity."""
        nodes = self.items("nodes")
        worlds = np.tile(np.eye(4), (len(nodes) + 1, 1, 1))
        for node, parent in self.parents.items():
            worlds[node] = worlds[parent] @ local_matrix(nodes[node])
        return worlds

    def ancestors(self, node: int) -> list[int]:
        """From its parent up."""
        found = []
        while (node := self.parents[node]) >= 0:
            found.append(node)
        return found

    def view(self, index: int) -> bytes:
        view = self.items("bufferViews")[index]
        packed = next((view["extensions"][name] for name in _MESHOPT if name in view.get("extensions", ())), None)
        start, length = (packed or view).get("byteOffset", 0), (packed or view)["byteLength"]
        if not 0 <= start <= start + length <= len(self.data):
            raise ValueError("a buffer view lies outside its buffer")
        content = self.data[start : start + length]
        if not packed:
            return content
        import meshopt

        self._check_size(packed["count"] * packed["byteStride"])
        layout = (packed["count"], packed["byteStride"], packed["mode"], packed.get("filter", "NONE"))
        return meshopt.decode_gltf_buffer(content, *layout).tobytes()

    def array(self, index: int) -> np.ndarray:
        """An accessor's values, as (count, components). Normalized integers become floats."""
        accessor = self.items("accessors")[index]
        kind, width = _TYPES[accessor["componentType"]], int(np.prod(SHAPES[accessor["type"]]))
        self._check_size(accessor["count"] * width * kind.itemsize)
        values = np.zeros((accessor["count"], width), kind)
        if "bufferView" in accessor:
            values[:] = self._rows(accessor, values.shape, kind)
        if sparse := accessor.get("sparse"):
            rows = self._rows(sparse["indices"], (sparse["count"], 1), _TYPES[sparse["indices"]["componentType"]])
            values[rows[:, 0]] = self._rows(sparse["values"], (sparse["count"], width), kind)
        return _denormalized(values, accessor)

    def geometry(self, primitive: Json) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """A primitive's attributes by name, and its (F, 3) triangles. Points and lines have none."""
        draco = primitive.get("extensions", {}).get(_DRACO)
        packed = draco["attributes"] if draco else {}
        arrays = {name: self.array(index) for name, index in primitive["attributes"].items() if name not in packed}
        if draco:
            import DracoPy

            try:
                decoded = DracoPy.decode(self.view(draco["bufferView"]))
            except DracoPy.FileTypeException as error:
                raise ValueError(error) from error
            for name, number in packed.items():
                accessor = self.items("accessors")[primitive["attributes"][name]]
                arrays[name] = _denormalized(decoded.get_attribute_by_unique_id(number)["data"], accessor)
            return arrays, np.array(decoded.faces, int).reshape(-1, 3)
        count, mode = len(arrays.get("POSITION", ())), primitive.get("mode", _TRIANGLES)
        order = self.array(primitive["indices"]).ravel().astype(int) if "indices" in primitive else np.arange(count)
        if mode == _TRIANGLES:
            return arrays, order.reshape(-1, 3)
        steps = np.arange(len(order) - 2 if mode in (_STRIP, _FAN) else 0)
        corners = (
            (steps + 1, steps + 2, 0 * steps) if mode == _FAN else (steps, steps + 1 + steps % 2, steps + 2 - steps % 2)
        )
        return arrays, order[np.stack(corners, axis=1)]

    def _rows(self, place: Json, shape: tuple[int, ...], kind: np.dtype) -> np.ndarray:
        stride = self.items("bufferViews")[place["bufferView"]].get("byteStride") or shape[1] * kind.itemsize
        content = self.view(place["bufferView"])
        return np.ndarray(shape, kind, content, place.get("byteOffset", 0), (stride, kind.itemsize))

    def _pack_buffers(self, builder: Builder) -> None:
        """Move every buffer that has content into the first. meshopt's placeholders, which have none, follow it."""
        places: list[tuple[int, int]] = []
        kept: list[Json] = [{}]
        for number, buffer in enumerate(self.items("buffers")):
            if any(buffer.get("extensions", {}).get(name, {}).get("fallback") for name in _MESHOPT):
                places.append((len(kept), 0))
                kept.append({key: value for key, value in buffer.items() if key != "uri"})
            elif number == 0 and "uri" not in buffer:
                places.append((0, 0))
            else:
                builder.data += bytes(-len(builder.data) % 4)
                places.append((0, len(builder.data)))
                builder.data += self._linked(buffer["uri"])
        for view in self.items("bufferViews"):
            for place in (view, *(value for name, value in view.get("extensions", {}).items() if name in _MESHOPT)):
                number, start = places[place["buffer"]]
                place.update(buffer=number, byteOffset=place.get("byteOffset", 0) + start)
        self.document["buffers"] = kept

    def _linked(self, uri: str) -> bytes:
        """Only from the file's own folder, since what is read ends up in the files that we write."""
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        folder = self.path.parent.resolve()
        path = (folder / unquote(uri)).resolve()
        if urlsplit(uri).scheme or not path.is_relative_to(folder):
            raise InputError(f"it links to {uri}, which is outside its folder; export it as one .glb", self.path)
        if not path.is_file():
            raise InputError(f"it links to {unquote(uri)}, which is not there", self.path)
        return self._read(path)

    def _read(self, path: Path) -> bytes:
        self._bytes_read += path.stat().st_size
        self._check_size(self._bytes_read)
        return path.read_bytes()

    def _check_size(self, size: int) -> None:
        if size > MAX_BYTES:
            raise InputError(f"it holds more than {MAX_BYTES // 2**20} MB", self.path)


def local_matrix(node: Json) -> np.ndarray:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_quat(node.get("rotation", (0, 0, 0, 1))).as_matrix() * node.get("scale", 1)
    matrix[:3, 3] = node.get("translation", 0)
    return matrix


def _split(content: bytes, path: Path) -> tuple[Json, bytes]:
    """The document and the binary chunk."""
    text, chunk = content, b""
    if content.startswith(b"glTF"):
        version, total, length = struct.unpack_from("<III", content, 4)
        if version != 2:
            raise InputError(f"this is glTF {version}; export it as glTF 2", path)
        if total > len(content):
            raise InputError(f"the file is cut short: it has {len(content)} of its {total} bytes", path)
        text = content[20 : 20 + length].rstrip(b"\0")
        if total > 20 + length:
            chunk = content[28 + length :][: struct.unpack_from("<I", content, 20 + length)[0]]
    try:
        document = json.loads(text, parse_float=_number)
    except ValueError as error:
        if isinstance(error, json.JSONDecodeError) and error.doc.lstrip().startswith("{"):
            raise InputError(f"its JSON is broken: {error.msg}", path, error.lineno) from error
        document = None
    if not isinstance(document, dict) or "asset" not in document:
        raise InputError("this is not a .glb, .gltf or .vrm file; Blender exports other formats as glTF", path)
    return document, chunk


def _number(text: str) -> float:
    """glTF lets an index be written as 3.0."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**32 else number


def _denormalized(values: np.ndarray, accessor: Json) -> np.ndarray:
    if accessor.get("normalized") and values.dtype.kind != "f":
        return np.maximum(values / np.float32(np.iinfo(values.dtype).max), -1, dtype=np.float32)
    return values
