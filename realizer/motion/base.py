"""A clip from elsewhere, such as EMAGE's, read from its file and fitted to a plan."""

import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from realizer.body.clip import EXPRESSIONS, Clip
from realizer.body.rig import padded_betas
from realizer.body.rotations import compose, matrix_from_rotvec
from realizer.body.skeleton import JOINT_NAMES, Skeleton
from realizer.motion.curves import RATE, frames_within, smoothed
from realizer.schedule import Reference
from realizer.schedule.timeline import Timeline
from schemas import InputError, Speech

_RATE_KEYS = ("mocap_frame_rate", "mocap_framerate", "fps")
_KEYS = ("poses", "trans", "betas", "expressions", "gender", *_RATE_KEYS)
_SMPLX_COLUMNS, _SMPLH_COLUMNS = 165, 156
_FACE_JOINTS = ("jaw", "left_eye", "right_eye")
"""Those that SMPL+H lacks."""
_Z_UP_TO_Y_UP = np.array([-np.pi / 2, 0, 0])
_PELVIS_METRES = np.array([0.0, -0.35, 0.01])
"""Where SMPL-X's pelvis rests, about which a clip's root turns."""
_TURN_SECONDS = 0.1
"""How gently a short clip changes between playing forwards and backwards."""
_SAME_LENGTH_SECONDS = (-0.4, 0.1)
"""By how much a clip that was made from a recording may be longer than it."""
_REFERENCE_MARGIN_SECONDS = 0.1


def read_clip(path: Path | str) -> Clip:
    """An SMPL-X or SMPL+H `.npz`, in BEAT2's or AMASS's layout. Nothing is unpickled."""
    try:
        with np.lib.npyio.NpzFile(Path(path).open("rb"), own_fid=True) as file:
            data = {key: file[key] for key in _KEYS if key in file}
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from error
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError("this is not a whole .npz file", path) from error
    except ValueError as error:
        raise InputError("one of its arrays is damaged, or is pickled and so not safe to open", path) from error
    try:
        return _from_arrays(data)
    except (ValueError, TypeError) as error:
        raise InputError(f"this is not an SMPL-X clip: {error}", path) from error


def _from_arrays(data: dict[str, np.ndarray]) -> Clip:
    rate = next((data[key] for key in _RATE_KEYS if key in data), None)
    if "poses" not in data or rate is None:
        raise ValueError(f"it has no {'mocap_frame_rate' if 'poses' in data else 'poses'}")
    frames, fps = len(data["poses"]), float(rate.item())
    poses: np.ndarray = data["poses"].astype(float).reshape(frames, -1) if frames else np.zeros((0, 0))
    trans = data.get("trans", np.zeros((frames, 3))).astype(float)
    if poses.shape[1] not in (_SMPLH_COLUMNS, _SMPLX_COLUMNS) or trans.shape != (frames, 3):
        raise ValueError(f"poses is {poses.shape} and trans {trans.shape}; (T, 165) or (T, 156), and (T, 3) are needed")
    betas = np.atleast_2d(data.get("betas", np.zeros(1)))[0].astype(float)
    if not (all(np.isfinite(values).all() for values in (poses, trans, betas)) and 1 <= fps <= 1000):
        raise ValueError("some numbers are NaN or infinite, or the frame rate is not from 1 to 1000")
    poses = poses.reshape(frames, -1, 3)
    if poses[0].size == _SMPLH_COLUMNS:  # Its betas describe another body.
        poses = np.insert(poses, [JOINT_NAMES.index(_FACE_JOINTS[0])] * len(_FACE_JOINTS), 0, axis=1)
        betas = np.zeros(1)
    up = matrix_from_rotvec(poses[:, 0])[:, :, 1].mean(axis=0)
    if up[2] > up[1]:
        poses[:, 0] = compose(np.tile(_Z_UP_TO_Y_UP, (frames, 1)), poses[:, 0])
        trans = (trans + _PELVIS_METRES) @ matrix_from_rotvec(_Z_UP_TO_Y_UP).T - _PELVIS_METRES
    expressions = data.get("expressions")
    if expressions is not None and expressions.shape != (frames, EXPRESSIONS):
        expressions = None
    gender = str(data.get("gender", np.array("")).astype(str)).lower()
    return Clip(
        poses=poses,
        trans=trans,
        fps=fps,
        betas=padded_betas(betas),
        expressions=expressions,
        gender=gender if gender in ("female", "male") else "neutral",
    )


def fitted(base: Clip, timeline: Timeline, times: np.ndarray) -> Clip:
    """The clip at these times. One that is too short plays backwards and forwards, slowing at each turn."""
    length = max((len(base.poses) - 1) / base.fps, 1e-3)
    times = np.maximum(times - _starts_at(base, timeline), 0)
    folded = length - np.abs(times % (2 * length) - length)
    return base.sampled(smoothed(folded, _TURN_SECONDS), RATE)  # A blur rounds the turns, and nothing else.


def _starts_at(base: Clip, timeline: Timeline) -> float:
    """A clip as long as the plan's recording was made from it, and starts with it."""
    for event in timeline.events:
        if isinstance(event.behavior, Speech) and event.behavior.audio:
            least, most = _SAME_LENGTH_SECONDS
            return event.start if least < base.seconds - (event.end - event.start) < most else 0.0
    return 0.0


def on_skeleton(base: Clip, skeleton: Skeleton) -> Clip:
    """An SMPL-X clip in a skeleton's own order of joints. Those that SMPL-X does not have stay at rest."""
    poses = np.zeros((len(base.poses), len(skeleton.names), 3))
    for index, name in enumerate(skeleton.names):
        if name in JOINT_NAMES:
            poses[:, index] = base.poses[:, JOINT_NAMES.index(name)]
    return replace(base, poses=poses)


def wrist_reference(base: Clip, skeleton: Skeleton) -> Reference:
    """The mean speed, acceleration and jerk of the clip's wrists between any two times."""
    positions = skeleton.forward(on_skeleton(base, skeleton).poses, np.zeros(3))[1]
    derivative, profiles = positions[:, [side.wrist for side in skeleton.roles.sides.values()]], []
    for _ in range(3):
        derivative = np.gradient(derivative, 1 / base.fps, axis=0)
        profiles.append(np.linalg.norm(derivative, axis=-1).mean(axis=1))
    times, table = base.times, np.stack(profiles, axis=1)

    def reference(start: float, end: float) -> np.ndarray:
        margin = _REFERENCE_MARGIN_SECONDS
        return table[frames_within(times, min(start, times[-1]) - margin, end + margin)].mean(axis=0)

    return reference
