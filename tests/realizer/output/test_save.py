import subprocess
import sys
import time
import wave
from dataclasses import replace

import numpy as np
import pytest

from realizer.output import SUFFIXES, VideoOptions, save
from schemas import InputError

SMALL = VideoOptions(size=(160, 90))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_same_performance_gives_the_same_bytes_on_another_day(perform, tmp_path, monkeypatch, suffix):
    performance = perform(swing=0.2, seconds=0.7)
    save(performance, tmp_path / f"a{suffix}", SMALL)
    monkeypatch.setattr(time, "time", lambda: 2e9)
    save(performance, other := tmp_path / "néw: 100%d" / f"B{suffix.upper()}", SMALL)
    assert other.read_bytes() == (tmp_path / f"a{suffix}").read_bytes()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_single_frame_can_be_saved(perform, tmp_path, suffix):
    save(perform(seconds=0.07, fps=15), path := tmp_path / f"a{suffix}", SMALL)
    assert path.stat().st_size > 500 or suffix in (".srt", ".vtt")


def test_an_unknown_suffix_lists_the_known_ones(perform, tmp_path):
    with pytest.raises(InputError, match=r"a\.fbx.*\.bvh, \.glb"):
        save(perform(), tmp_path / "a.fbx")


@pytest.mark.parametrize("options", [{"size": (641, 360)}, {"size": (0, 0)}, {"size": (9000, 900)}, {"view": "top"}])
def test_impossible_video_options_are_refused(options):
    with pytest.raises(InputError):
        VideoOptions(**options)


def test_a_failure_midway_keeps_the_old_file(perform, tmp_path):
    (path := tmp_path / "a.mp4").write_text("old")
    performance = perform()
    broken = replace(performance.clip, trans=performance.clip.trans[:-1])
    with pytest.raises(IndexError):
        save(replace(performance, clip=broken), path, SMALL)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, realizer.output; print({'numba', 'av', 'scipy', 'PIL'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(("fps", "kind"), [(30.0, "i"), (29.97, "f")])
def test_the_npz_has_beat2_keys_and_amass_split_keys(perform, tmp_path, fps, kind):
    performance = perform(fps, swing=0.3)
    save(performance, tmp_path / "a.npz")
    data = dict(np.load(tmp_path / "a.npz", allow_pickle=False))
    shapes = {"poses": (60, 165), "trans": (60, 3), "betas": (300,), "expressions": (60, 100), "pose_body": (60, 63)}
    assert {key: data[key].shape for key in shapes} == shapes
    assert (str(data["model"]), str(data["gender"]), data["mocap_frame_rate"]) == ("smplx2020", "neutral", fps)
    assert data["mocap_frame_rate"].dtype.kind == kind
    parts = [data[key] for key in ("root_orient", "pose_body", "pose_jaw", "pose_eye", "pose_hand")]
    assert np.array_equal(np.hstack(parts), data["poses"])
    assert np.allclose(data["poses"].reshape(-1, 55, 3), performance.clip.poses, atol=1e-6)


def test_the_wav_holds_the_samples_and_clips_rather_than_wraps(perform, tmp_path):
    performance = perform()
    save(replace(performance, audio=performance.audio * 3), tmp_path / "a.wav")
    with wave.open(str(tmp_path / "a.wav")) as sound:
        assert sound.getframerate() == performance.audio_rate
        samples = np.frombuffer(sound.readframes(sound.getnframes()), np.int16) / 32767
    assert np.allclose(samples, (performance.audio * 3).clip(-1, 1), atol=1e-4)
