"""Whether other tools read our files: Blender's joints against the .npz's, and Khronos' glTF validator.

    python3 -m venv /tmp/tools && /tmp/tools/bin/pip install bpy && npm install --prefix /tmp/tools gltf-validator
    python benchmarks/interchange.py /tmp/tools [--base CLIP.npz]

bpy is Blender as a Python module. A captured clip as the base moves every joint, and brings its own body shape.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import click
import numpy as np

from realizer import Realizer, save
from realizer.body.figure import standard_figure
from realizer.body.skeleton import JOINT_NAMES
from schemas import parse_plan

PLAN = """<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b1">
  <speech id="s1"><text>Hello! The clock up <sync id="up"/>there, on the tower, is <sync id="is"/>round.</text></speech>
  <gesture id="g1" lexeme="WAVE" strokeStart="s1:start"/>
  <pointing id="g2" target="TOP_LEFT" strokeStart="s1:up"/>
  <gesture id="g3" lexeme="TRACE" strokeStart="s1:is"/>
  <gaze id="z1" target="TOP_LEFT" ready="s1:up"/>
</bml>"""

IN_BLENDER = """
import json, sys, bpy
path, fps, frames = sys.argv[-3], int(sys.argv[-2]), int(sys.argv[-1])
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
if is_bvh := path.endswith(".bvh"):
    bpy.ops.import_anim.bvh(filepath=path, global_scale=0.01, update_scene_fps=True)
else:
    scene.render.fps = fps
    bpy.ops.import_scene.gltf(filepath=path)
assert abs(scene.render.fps / scene.render.fps_base - fps) < 1e-3
(rig,) = (thing for thing in scene.objects if thing.type == "ARMATURE")
scene.frame_start, scene.frame_end = map(round, rig.animation_data.action.frame_range)
assert scene.frame_end - scene.frame_start + 1 == frames
joints = {bone.name: [] for bone in rig.pose.bones}
for frame in range(frames):
    scene.frame_set(frame + is_bvh)
    for bone in rig.pose.bones:
        x, y, z = rig.matrix_world @ bone.head
        joints[bone.name].append((x, z, -y))
json.dump(joints, open(path + ".json", "w"))
"""

IN_NODE = """
const bytes = new Uint8Array(require("fs").readFileSync(process.argv[1]));
require("gltf-validator").validateBytes(bytes).then((report) => console.log(JSON.stringify(report.issues)));
"""


def joints_in_npz(path: Path) -> np.ndarray:
    with np.load(path) as data:
        return standard_figure(data["betas"]).skeleton.forward(data["poses"].reshape(-1, 55, 3), data["trans"])[1]


def joints_in_blender(python: Path, path: Path, fps: int, frames: int) -> np.ndarray:
    subprocess.run([python, "-c", IN_BLENDER, path, str(fps), str(frames)], check=True, stdout=subprocess.DEVNULL)
    joints = json.loads(Path(f"{path}.json").read_text())
    return np.stack([joints[name] for name in JOINT_NAMES], axis=1)


@click.command(help=__doc__)
@click.argument("tools", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--base", type=click.Path(exists=True, dir_okay=False))
def main(tools: Path, base: str | None) -> None:
    python = tools / "bin" / "python"
    subprocess.run([python, "-c", "import bpy; print('Blender', bpy.app.version_string)"], check=True)
    passed = True
    for fps in (24, 25, 30, 60):
        performance = Realizer(fps=fps, base=base).realize(parse_plan(PLAN))
        with tempfile.TemporaryDirectory() as folder:
            npz, bvh, glb = paths = [Path(folder, f"motion.{suffix}") for suffix in ("npz", "bvh", "glb")]
            for path in paths:
                save(performance, path)
            expected = joints_in_npz(npz)
            errors = [joints_in_blender(python, path, fps, len(expected)) - expected for path in (bvh, glb)]
            issues = json.loads(subprocess.check_output(["node", "-e", IN_NODE, glb], cwd=tools))
        worst = [1000 * np.linalg.norm(error, axis=-1).max() for error in errors]
        print(
            f"{fps} fps, {len(expected)} frames: worst joint {worst[0]:.4f} mm in BVH, {worst[1]:.4f} mm in GLB; "
            f"validator: {issues['numErrors']} errors, {issues['numWarnings']} warnings"
        )
        passed &= max(worst) <= 1 and not issues["numErrors"]
    sys.exit(not passed)


if __name__ == "__main__":
    main()
