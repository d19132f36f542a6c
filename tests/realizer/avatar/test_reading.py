import base64
import copy
import json
import random

import DracoPy
import meshopt
import numpy as np
import pytest

from realizer import save
from realizer.avatar import read_avatar
from schemas import InputError


def as_json(builder, path, uri):
    path.write_text(json.dumps(builder.document | {"buffers": [{"uri": uri, "byteLength": len(builder.data)}]}))
    return path


def test_json_with_linked_or_embedded_data_reads_alike_and_is_written_whole(build, load, perform, tmp_path):
    builder = build()
    expected = load(builder).mesh
    (tmp_path / "my data.bin").write_bytes(builder.data)
    (tmp_path / "skin.png").write_bytes(expected.materials[0].texture)
    builder.document["images"] = [{"uri": "skin.png"}]
    builder.document["textures"] = [{"source": 0.0}]
    for uri in ("my%20data.bin", "data:application/octet-stream;base64," + base64.b64encode(builder.data).decode()):
        save(perform(read_avatar(as_json(builder, tmp_path / "me.gltf", uri))), tmp_path / "out" / "a.glb")
        mesh = read_avatar(tmp_path / "out" / "a.glb").mesh
        assert np.allclose(mesh.vertices, expected.vertices, atol=1e-5)
        assert mesh.materials[0].texture == expected.materials[0].texture


@pytest.mark.parametrize(("uri", "words"), [("../data.bin", "outside its folder"), ("gone.bin", "is not there")])
def test_a_link_must_be_in_the_files_folder(build, tmp_path, uri, words):
    (tmp_path / "data.bin").write_bytes((builder := build()).data)
    (tmp_path / "in").mkdir()
    with pytest.raises(InputError, match=words):
        read_avatar(as_json(builder, tmp_path / "in" / "me.gltf", uri))


def test_meshopt_is_unpacked(build, load):
    builder = build()
    plain, document = load(builder), builder.document
    number = document["meshes"][0]["primitives"][0]["attributes"]["POSITION"]
    points = plain.file.array(number)
    packed = builder.view(bytes(meshopt.encode_gltf_buffer(points.view(np.uint8), "ATTRIBUTES")))
    layout = document["bufferViews"].pop(packed) | {"count": len(points), "byteStride": 12, "mode": "ATTRIBUTES"}
    view = {"buffer": 1, "byteLength": points.nbytes, "extensions": {"EXT_meshopt_compression": layout}}
    document["bufferViews"][document["accessors"][number]["bufferView"]] = view
    document["buffers"] = [
        {},
        {"byteLength": points.nbytes, "extensions": {"EXT_meshopt_compression": {"fallback": True}}},
    ]
    assert np.array_equal(load(builder).mesh.vertices, plain.mesh.vertices)


def test_draco_is_unpacked(build, load):
    builder = build()
    plain, primitive = load(builder), builder.document["meshes"][0]["primitives"][0]
    arrays, faces = plain.file.geometry(primitive)
    others = {10: arrays["JOINTS_0"], 11: arrays["WEIGHTS_0"]}
    packed = DracoPy.encode(arrays["POSITION"], faces, preserve_order=True, generic_attributes=others)
    position = DracoPy.decode(packed).get_attribute_by_type(0)["unique_id"]
    numbers = {"POSITION": position, "JOINTS_0": 10, "WEIGHTS_0": 11}
    primitive["extensions"] = {
        "KHR_draco_mesh_compression": {"bufferView": builder.view(packed), "attributes": numbers}
    }
    for accessor in (primitive["indices"], *map(primitive["attributes"].get, numbers)):
        del builder.document["accessors"][accessor]["bufferView"]
    mesh = load(builder).mesh
    assert np.allclose(mesh.vertices, plain.mesh.vertices, atol=1e-3) and np.array_equal(
        mesh.weights, plain.mesh.weights
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"without": ("elbow",)}, "lacks the bones LeftForeArm, RightForeArm$"),
        ({"kind": "vrm1", "without": ("left_wrist",)}, "lacks the bone leftHand$"),
        ({"without": ("spine",)}, "lacks the bone Spine$"),
        ({"kind": "unnamed"}, "lacks the bones Hips|no humanoid skeleton"),
    ],
)
def test_missing_bones_are_named(build, load, options, words):
    with pytest.raises(InputError, match=words):
        load(build(**options))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda data: b"", "not a .glb, .gltf or .vrm"),
        (lambda data: b"Kaydara FBX Binary  \0\xff", "Blender exports other formats"),
        (lambda data: b'{"asset": {},\n}', "me.glb:2: its JSON is broken"),
        (lambda data: data[:-100], "cut short"),
        (lambda data: data[:4] + b"\1" + data[5:], "glTF 1"),
        (lambda data: data.replace(b'"mesh":0', b'"mash":0'), "no mesh"),
    ],
)
def test_a_file_that_cannot_serve_says_why(build, tmp_path, change, words):
    (tmp_path / "me.glb").write_bytes(change(build().as_glb()))
    with pytest.raises(InputError, match=words):
        read_avatar(tmp_path / "me.glb")


def test_any_damage_to_the_document_gives_one_line_or_an_avatar_that_can_be_saved(build, load, perform, tmp_path):
    def places(value):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value[:3]):
            yield value, key
            if isinstance(inner, dict | list):
                yield from places(inner)

    whole, chance, refused = (
        build("vrm1", without=("ring", "pinky", "middle"), morphs=["mouthOpen"]),
        random.Random(0),
        0,
    )
    for _ in range(60):
        builder = copy.deepcopy(whole)
        holder, key = chance.choice(list(places(builder.document)))
        holder[key] = chance.choice([None, -1, 0, 1, 10**12, "x", [], {}, float("nan")])
        try:
            save(perform(load(builder)), tmp_path / "a.glb")
        except InputError as error:
            refused += 1
            assert "me.glb" in str(error) and "\n" not in str(error)
    assert refused > 10
