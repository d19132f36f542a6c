"""A clip from elsewhere, such as EMAGE's, as the motion under the plan's gestures."""

import zipfile
from pathlib import Path

import numpy as np

from realizer.body.clip import Clip
from realizer.body.rig import padded_betas
from realizer.body.rotations import blend, compose, matrix_from_rotvec
from realizer.body.skeleton import JOINT, Skeleton, joint
from realizer.motion.curves import RATE, frames_within, smoothed
from realizer.motion.voice import speaking
from realizer.schedule.retime import Reference
from realizer.schedule.timeline import Timeline
from schemas import InputError, Speech
from schemas.form import SIDES

_BEAT_SHARE = 0.75
"""One part idle to three parts beat."""
_GRACE_SECONDS, _FADE_SECONDS = 0.5, 2.0
_ARMS = [JOINT["left_collar"], JOINT["right_collar"], *range(JOINT["left_shoulder"], JOINT["jaw"]), *range(25, 55)]
_Z_UP_TO_Y_UP = np.array([-np.pi / 2, 0, 0])
_KEYS = ("poses", "trans", "betas", "expressions", "gender", "mocap_frame_rate", "mocap_framerate", "fps")


def read_clip(path: Path | str) -> Clip:
    """An SMPL-X or SMPL+H `.npz`, in BEAT2's or AMASS's layout. Nothing is unpickled."""
    try:
        with np.lib.npyio.NpzFile(Path(path).open("rb"), own_fid=True) as file:
            data = {key: file[key] for key in _KEYS if key in file}
        return _from_arrays(data)
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from error
    except (zipfile.BadZipFile, EOFError) as error:
        raise InputError("this is not a whole .npz file", path) from error
    except (ValueError, TypeError) as error:
        cause = "it holds pickled data, which is not safe to open" if "allow_pickle" in str(error) else error
        raise InputError(f"this is not an SMPL-X clip: {cause}", path) from error


def _from_arrays(data: dict[str, np.ndarray]) -> Clip:
    rate = next((data[key] for key in _KEYS[-3:] if key in data), None)
    if "poses" not in data or rate is None:
        raise ValueError(f"it has no {'mocap_frame_rate' if 'poses' in data else 'poses'}")
    frames, fps = len(data["poses"]), float(rate.item())
    poses: np.ndarray = data["poses"].astype(float).reshape(frames, -1) if frames else np.zeros((0, 0))
    trans = data.get("trans", np.zeros((frames, 3))).astype(float)
    if poses.shape[1] not in (156, 165) or trans.shape != (frames, 3):
        raise ValueError(f"poses is {poses.shape} and trans {trans.shape}; (T, 165) or (T, 156), and (T, 3) are needed")
    betas = np.atleast_2d(data.get("betas", np.zeros(1)))[0].astype(float)
    if not (all(np.isfinite(values).all() for values in (poses, trans, betas)) and 1 <= fps <= 1000):
        raise ValueError("some numbers are NaN or infinite, or the frame rate is not from 1 to 1000")
    if poses.shape[1] == 156:  # SMPL+H has no jaw or eyes, and its betas describe another body.
        poses, betas = np.insert(poses, [66] * 9, 0, axis=1), np.zeros(1)
    poses = poses.reshape(frames, -1, 3)
    up = matrix_from_rotvec(poses[:, 0])[:, :, 1].mean(axis=0)
    if up[2] > up[1]:
        pelvis = np.array([0.0, -0.35, 0.01])
        poses[:, 0] = compose(np.tile(_Z_UP_TO_Y_UP, (frames, 1)), poses[:, 0])
        trans = (trans + pelvis) @ matrix_from_rotvec(_Z_UP_TO_Y_UP).T - pelvis
    expressions = data.get("expressions")
    if expressions is not None and expressions.shape != (frames, 100):
        expressions = None
    gender = str(data.get("gender", np.array("")).astype(str)).lower()
    betas = padded_betas(betas)
    return Clip(poses, trans, fps, betas, expressions, gender if gender in ("female", "male") else "neutral")


def fitted(base: Clip, timeline: Timeline, times: np.ndarray) -> Clip:
    """The clip at these times. One that is too short plays backwards and forwards, slowing at each turn."""
    length = max((len(base.poses) - 1) / base.fps, 1e-3)
    times = np.maximum(times - _starts_at(base, timeline), 0)
    folded = length - np.abs(times % (2 * length) - length)
    return base.sampled(smoothed(folded, 0.1), RATE)  # A blur leaves a straight line as it is, and rounds the turns.


def _starts_at(base: Clip, timeline: Timeline) -> float:
    """A clip as long as the plan's recording was made from it, and starts with it."""
    for event in timeline.events:
        if isinstance(event.behavior, Speech) and event.behavior.audio:
            return event.start if -0.4 < len(base.poses) / base.fps - (event.end - event.start) < 0.1 else 0.0
    return 0.0


def calm(clip: Clip, idle: Clip, timeline: Timeline) -> None:
    """The paper's idle blend and voice gate, on the arms and the fingers. Without any speech the gate stays open."""
    voiced = any(event.utterance for event in timeline.events)
    gate = speaking(timeline, clip.times, _GRACE_SECONDS, _FADE_SECONDS) if voiced else np.ones(len(clip.poses))
    clip.poses[:, _ARMS] = blend(idle.poses[:, _ARMS], clip.poses[:, _ARMS], _BEAT_SHARE * gate[:, None, None])


def wrist_reference(clip: Clip, skeleton: Skeleton) -> Reference:
    wrists = skeleton.forward(clip.poses, np.zeros(3))[1][:, [joint(side, "wrist") for side in SIDES]]
    profiles = []
    for _ in range(3):
        wrists = np.gradient(wrists, 1 / clip.fps, axis=0)
        profiles.append(np.linalg.norm(wrists, axis=-1).mean(axis=1))
    times, table = clip.times, np.stack(profiles, axis=1)
    return lambda start, end: table[frames_within(times, min(start, times[-1]) - 0.1, end + 0.1)].mean(axis=0)
