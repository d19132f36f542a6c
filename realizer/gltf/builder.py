"""Writing binary glTF."""

import json
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Json = dict[str, Any]
Track = tuple[int, str, np.ndarray]
"""A node, one of its properties, and a value for each frame."""

COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
SHAPES = {"SCALAR": (), "VEC2": (2,), "VEC3": (3,), "VEC4": (4,), "MAT4": (4, 4)}
VERTICES, INDICES = 34962, 34963
"""What a buffer view is for."""
CLAMP = 33071
"""A texture whose edges stretch, and do not repeat."""


@dataclass
class Builder:
    """A document and its binary chunk, which only ever grow."""

    document: Json = field(default_factory=lambda: {"asset": {"version": "2.0", "generator": "imaggen-bml"}})
    data: bytearray = field(default_factory=bytearray)

    def add(self, kind: str, item: Json) -> int:
        """Append to one of the document's lists, such as `nodes`, and return the item's number."""
        self.document.setdefault(kind, []).append(item)
        return len(self.document[kind]) - 1

    def use(self, extension: str, required: bool = False) -> None:
        for key in ("extensionsUsed", "extensionsRequired")[: 1 + required]:
            if extension not in self.document.setdefault(key, []):
                self.document[key].append(extension)

    def view(self, content: bytes, target: int | None = None) -> int:
        self.data += bytes(-len(self.data) % 4)
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(content)}
        self.data += content
        return self.add("bufferViews", view | {"target": target} if target else view)

    def accessor(self, array: np.ndarray, target: int | None = None, bounded: bool = False) -> int:
        array = array.astype(np.float32) if array.dtype.kind == "f" else array
        return self.add("accessors", _described(array, bounded) | {"bufferView": self.view(array.tobytes(), target)})

    def sparse_accessor(self, count: int, indices: np.ndarray, values: np.ndarray) -> int:
        """`count` rows of zeros, but for those."""
        if not len(indices):
            indices, values = np.zeros(1), np.zeros((1, *values.shape[1:]))
        values = values.astype(np.float32)
        sparse = {
            "count": len(indices),
            "indices": {
                "bufferView": self.view(indices.astype("<u4").tobytes()),
                "componentType": COMPONENTS["uint32"],
            },
            "values": {"bufferView": self.view(values.tobytes())},
        }
        present = values if len(indices) == count else np.vstack([values, np.zeros_like(values[:1])])
        return self.add("accessors", _described(present, bounded=True) | {"count": count, "sparse": sparse})

    def animation(self, name: str, times: np.ndarray, tracks: Sequence[Track], steps: Sequence[Track] = ()) -> int:
        """A player glides between the frames of `tracks`, and jumps between those of `steps`."""
        clock, samplers, channels = self.accessor(times, bounded=True), [], []
        for number, (node, path, values) in enumerate([*tracks, *steps]):
            output = self.accessor(values.ravel() if path == "weights" else values)
            interpolation = "LINEAR" if number < len(tracks) else "STEP"
            samplers.append({"input": clock, "output": output, "interpolation": interpolation})
            channels.append({"sampler": number, "target": {"node": int(node), "path": path}})
        return self.add("animations", {"name": name, "samplers": samplers, "channels": channels})

    def as_glb(self) -> bytes:
        data = bytes(self.data) + bytes(-len(self.data) % 4)
        first, *others = self.document.get("buffers") or [{}]
        document = self.document | {"buffers": [first | {"byteLength": len(data)}, *others]}
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def _described(array: np.ndarray, bounded: bool) -> Json:
    kind = next(name for name, shape in SHAPES.items() if shape == array.shape[1:])
    described = {"componentType": COMPONENTS[array.dtype.name], "type": kind, "count": len(array)}
    if bounded:
        described |= {"min": array.min(axis=0).ravel().tolist(), "max": array.max(axis=0).ravel().tolist()}
    return described
