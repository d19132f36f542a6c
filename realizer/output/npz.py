"""SMPL-X motion, with BEAT2's keys and AMASS's split ones."""

from typing import BinaryIO

import numpy as np

from realizer.avatar import Avatar
from realizer.body.clip import EXPRESSIONS
from realizer.body.presenter import standard_skeleton
from realizer.performance import Performance


def write(performance: Performance, file: BinaryIO) -> None:
    clip, figure = performance.clip, performance.figure
    trans = standard_skeleton().trans_from(figure.skeleton, clip.trans) if isinstance(figure, Avatar) else clip.trans
    poses = clip.poses.reshape(len(clip.poses), -1).astype(np.float32)
    expressions = np.zeros((len(poses), EXPRESSIONS)) if clip.expressions is None else clip.expressions
    np.savez(
        file,
        allow_pickle=False,
        poses=poses,
        trans=trans.astype(np.float32),
        betas=figure.betas.astype(np.float32),
        expressions=expressions.astype(np.float32),
        model="smplx2020",
        gender=clip.gender,
        mocap_frame_rate=int(clip.fps) if float(clip.fps).is_integer() else clip.fps,
        surface_model_type="smplx",
        root_orient=poses[:, :3],
        pose_body=poses[:, 3:66],
        pose_jaw=poses[:, 66:69],
        pose_eye=poses[:, 69:75],
        pose_hand=poses[:, 75:],
    )
