"""Avatars as three.js and three-vrm play the written files: paths, feet, the validator, and hands in the mesh.

    npm install --prefix /tmp/tools three @pixiv/three-vrm @pixiv/three-vrm-animation gltf-validator
    python benchmarks/avatars.py /tmp/tools AVATAR...

Each avatar draws the examples' star and vase. With --lexemes it also gives a talk and makes every lexeme.
Lengths are scaled to the standard figure's arms.
"""

import json
import subprocess
import tempfile
from pathlib import Path

import click
import numpy as np
from scipy.spatial import KDTree
from talks import talk

from realizer import Realizer, save
from realizer.avatar import Avatar
from realizer.motion.paths import stroke_path
from realizer.motion.space import transformed, world_from_plan
from realizer.performance import Performance
from schemas import Block, Gesture, InputError, Plan, read_plan

EXAMPLES = Path(__file__).parents[1] / "bml_examples"
FRAME_STEP = 6
"""Of the frames that are tested against the mesh."""


def drawings() -> Plan:
    blocks = (read_plan(EXAMPLES / name).blocks[0] for name in ("05_star.xml", "07_vase.xml"))
    forms = [behavior.form for block in blocks for behavior in block.behaviors if isinstance(behavior, Gesture)]
    gestures = (Gesture(id="g", lexeme="TRACE", form=form) for form in forms)
    return Plan(tuple(Block(f"b{n}", (gesture,), composition="APPEND") for n, gesture in enumerate(gestures)))


def play(tools: Path, performance: Performance, avatar: Avatar, nodes: list[int]) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        files = {suffix: f"{folder}/talk.{suffix}" for suffix in ("glb", "vrma")}
        for path in files.values():
            save(performance, path)
        times = performance.clip.times[:-1].tolist()
        job = Path(folder, "job.json")
        job.write_text(json.dumps({"avatar": str(avatar.file.path), "nodes": nodes, "times": times, **files}))
        subprocess.run(["node", Path(__file__).with_suffix(".mjs"), tools.resolve(), job], check=True)
        return json.loads(job.read_text())


def replayed(tools: Path, performance: Performance) -> str:
    avatar, clip = performance.figure, performance.clip
    assert isinstance(avatar, Avatar)
    skeleton, binding = avatar.skeleton, avatar.binding
    marks = {}  # Each is a node, and a point in that node's own frame.
    for side, roles in skeleton.roles.sides.items():
        spots = {
            "tip": (roles.fingers["index"][-1], skeleton.fingertip_offset(side)),
            "foot": (roles.ankle, np.zeros(3)),
        }
        for name, (joint, offset) in (spots | {"palm": (roles.wrist, skeleton.palm_offset(side))}).items():
            in_file = np.linalg.solve(binding.from_file, binding.posed[joint] + offset @ binding.turns[joint])
            while joint not in binding.nodes:
                joint = skeleton.parents[joint]
            node = binding.nodes[joint]
            marks[side, name] = node, np.linalg.solve(avatar.file.worlds[node], np.append(in_file, 1))
    result = play(tools, performance, avatar, [node for node, _ in marks.values()])
    space, report = world_from_plan(skeleton, clip), []
    for kind, frames in result["frames"].items():
        matrices = np.reshape(frames, (len(frames), -1, 4, 4)).mT
        paths = {
            key: (matrices[:, n] @ point)[:, :3] @ binding.from_file.T
            for n, (key, (_, point)) in enumerate(marks.items())
        }
        misses = []
        for event in performance.timeline.events:
            for side in event.sides:
                hand, point_times = event.hand(side)
                for stroke, times in zip(hand.strokes, point_times, strict=True):
                    within = np.flatnonzero((clip.times >= times[0]) & (clip.times <= times[-1]))
                    wanted = transformed(space[within], stroke_path(stroke, times, clip.times[within]))
                    drawn = paths[side, "tip" if hand.grip(stroke).shape == "POINT" else "palm"][within]
                    misses.extend(np.linalg.norm(drawn - wanted, axis=1))
        slide = max(np.linalg.norm(np.ptp(paths[side, "foot"], axis=0)) for side in skeleton.roles.sides)
        mean, worst, slide = 1000 / skeleton.scale * np.array([np.mean(misses), np.max(misses), slide])
        report.append(f"{kind}: path {mean:.1f} mm, worst {worst:.1f}, foot {slide:.1f}")
    return f"{'; '.join(report)}; {max(0, result['errors'])} new validator errors"


def deepest(performance: Performance) -> tuple[float, str]:
    """How many millimetres a joint of a hand gets into the trunk, the head or the legs, and in which block."""
    figure, clip = performance.figure, performance.clip
    skeleton, mesh, sides = figure.skeleton, figure.mesh, figure.skeleton.roles.sides.values()
    hands = [joint for side in sides for joint in (side.wrist, *side.hand)]
    arms = [*hands, *(joint for side in sides for joint in (side.shoulder, side.elbow))]
    body = mesh.selected(~np.isin(mesh.influences[0][mesh.faces, 0], arms).any(axis=1))
    poses, trans = clip.poses[::FRAME_STEP], clip.trans[::FRAME_STEP]
    depths = []
    for transforms, joints in zip(skeleton.skinning(poses, trans), skeleton.forward(poses, trans)[1], strict=True):
        matrices = body.blended(transforms.astype(np.float32))
        points = np.einsum("vij,vj->vi", matrices[:, :, :3], body.vertices) + matrices[:, :, 3]
        distances, nearest = KDTree(points, balanced_tree=False).query(joints[hands])
        normals = np.einsum("vij,vj->vi", matrices[nearest, :, :3], body.normals[nearest])
        behind = -((joints[hands] - points[nearest]) * normals).sum(axis=1) * (distances < 0.1)
        # Behind a surface may be beside a skirt. A joint is inside only if the body also wraps round it.
        worst = behind.argmax()
        inside = behind[worst] > 0 and winding(points[body.faces] - joints[hands[worst]].astype(np.float32)) > 0.5
        depths.append(behind[worst] if inside else 0.0)
    time = np.argmax(depths) * FRAME_STEP / clip.fps
    block = next(name for name, (_, end) in performance.timeline.blocks.items() if time <= end + 1)
    return 1000 * max(depths) / skeleton.scale, block


def winding(triangles: np.ndarray) -> float:
    """How many times the (F, 3, 3) triangles wrap round the origin."""
    a, b, c = (triangles / np.linalg.norm(triangles, axis=2, keepdims=True)).transpose(1, 0, 2)
    volumes = (a * np.cross(b, c)).sum(axis=1)
    return float(np.arctan2(volumes, 1 + (a * b + b * c + c * a).sum(axis=1)).sum() / (2 * np.pi))


@click.command(help=__doc__)
@click.argument("tools", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("avatars", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--lexemes", is_flag=True, help="Also test a talk and every lexeme against the mesh.")
def main(tools: Path, avatars: tuple[Path, ...], lexemes: bool) -> None:
    for path in avatars:
        try:
            realizer = Realizer(avatar=path)
        except InputError as error:
            print(error)
            continue
        print(f"{path.name}: {replayed(tools, realizer.realize(drawings()))}", flush=True)
        if lexemes:
            blocks = (Block(n, (Gesture(id="g", lexeme=n),), composition="APPEND") for n in realizer.lexicon.forms)
            depth, block = deepest(realizer.realize(Plan((*talk(0, 4).blocks, *blocks))))
            print(f"    hands in the mesh: {depth:.0f} mm" + f" at most, in {block}" * bool(depth))


if __name__ == "__main__":
    main()
