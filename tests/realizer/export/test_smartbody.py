"""The rules of SmartBody's parsers, and its clips read back."""

import re

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from realizer.export import export

pytestmark = pytest.mark.model

CLIPS = {"beat": "b:beat", "g_1": "b:g-1", "point": "b:point", "g_1_2": "c:g-1", "wave": "c:wave"}


@pytest.fixture(scope="module")
def files(talk):
    return export(talk, "smartbody", "talk").files


@pytest.fixture(scope="module")
def roots(files, reader):
    return [reader.parse(files[f"talk.smartbody.{number}.xml"]) for number in (1, 2)]


def read_skeleton(text):
    """Each joint's parent and offset, parents first."""
    joints, open_joints = {}, [None]
    for word, *rest in filter(None, map(str.split, text.splitlines())):
        if word in ("root", "joint"):
            open_joints.append(rest[0])
        elif word == "offset":
            joints[open_joints[-1]] = (open_joints[-2], np.array(rest, dtype=float))
        elif word == "}":
            open_joints.pop()
    assert open_joints == [None]
    return joints


def read_clip(text):
    """Key times, each channel's rotations, and the sync times."""
    channels = re.findall(r"^(\w+) Quat$", text, re.MULTILINE)
    rows = np.array([[line.split()[1], *line.split()[3:]] for line in text.splitlines() if line[:3] == "kt "], float)
    assert f"\nchannels {len(channels)}\n" in text
    assert f"\nframes {len(rows)}\n" in text
    vectors = rows[:, 1:].reshape(len(rows), len(channels), 3)  # A Quat channel has three numbers.
    sync = {key: float(value) for key, value in re.findall(r"^(\w+) time: (\S+)$", text, re.MULTILINE)}
    return rows[:, 0], {name: Rotation.from_rotvec(vectors[:, i]) for i, name in enumerate(channels)}, sync


def test_each_document_is_an_act_with_one_ssml_speech_first_and_only_known_tags(roots):
    for root in roots:
        (bml,) = root
        assert (root.tag, bml.tag, root.nsmap) == ("act", "bml", {"sbm": "http://ict.usc.edu"})
        speech, *others = bml
        assert (speech.tag, speech.get("type")) == ("speech", "application/ssml+xml")
        assert all(mark.tag == "mark" and re.fullmatch(r"w\d+", mark.get("name")) for mark in speech)
        assert {other.tag for other in others} <= {"animation", "head", "gaze", "{http://ict.usc.edu}event"}


def test_references_look_back_to_their_own_documents_speech_under_the_draft_names(roots, reader):
    seconds = reader.clock(roots)
    for root in roots:
        for animation in root.iter("animation"):
            assert set(animation.attrib) == {"id", "name", "stroke_start", "stroke_end"}
            times = reader.events[CLIPS[animation.get("id")]].times
            for attribute, point in (("stroke_start", "strokeStart"), ("stroke_end", "strokeEnd")):
                assert animation.get(attribute).startswith(f"{root[0][0].get('id')}:")
                assert seconds(animation.get(attribute)) == pytest.approx(times[point], abs=0.002)


def test_the_next_speech_is_sent_when_its_first_behaviour_is_due(roots, reader):
    event = roots[0][0][-1]
    assert event.get("message") == "imaggen_talk.send(1)"
    assert reader.clock(roots)(event.get("start")) == pytest.approx(
        reader.performance.timeline.blocks["c"][0], abs=0.01
    )


@pytest.mark.parametrize("name", CLIPS)
def test_a_clip_has_all_five_times_and_reads_back_to_our_hands(files, reader, talk, name):
    event, skeleton = reader.events[CLIPS[name]], read_skeleton(files["imaggen_talk.sk"])
    keys, channels, sync = read_clip(files[f"imaggen_talk_{name}.skm"])
    assert list(sync) == ["ready", "stroke_start", "stroke_emphasis", "stroke_end", "relax"]
    assert [0, *sync.values(), keys[-1]] == sorted([0, *sync.values(), keys[-1]])
    assert sync["stroke_end"] == pytest.approx(event.times["strokeEnd"] - event.start, abs=1e-3)
    assert {channel[0].upper() for channel in channels if channel[1] == "_"} == {side[0] for side in event.sides}

    still = Rotation.identity(len(keys))
    turns, places = {None: still}, {None: np.zeros((len(keys), 3))}
    for joint, (parent, offset) in skeleton.items():
        places[joint] = places[parent] + turns[parent].apply(offset)
        turns[joint] = turns[parent] * channels.get(joint, still)
    rest = 100 * talk.figure.skeleton.rest
    for side in event.sides:
        parts = ("elbow", "wrist", "index3", "thumb3", "pinky3")
        ours = reader.joints(parts, side, event.start + keys) + (rest[16] + rest[17]) / 2 - rest[0]
        clip = talk.clip.sampled(event.start + keys, 30)
        ours -= 100 * (clip.trans - clip.standpoint[:, :3])[:, None]  # The character's own hips stay where they are.
        read = np.stack([places[f"{side[0].lower()}_{part}"] for part in parts], axis=1)
        assert np.linalg.norm(read - ours, axis=2).max() < 1  # Centimetres: the hips' sway is left to the spine.


def test_a_clip_lasts_until_the_one_that_takes_over_its_hand_has_faded_in(files, reader):
    beat, roof = reader.events["b:beat"], reader.events["b:g-1"]
    assert beat.flows
    assert beat.start + read_clip(files["imaggen_talk_beat.skm"])[2]["relax"] >= roof.times["ready"] - 1e-3


def test_a_tilt_to_the_left_is_half_a_positive_toss(realizer, bml, reader):
    files = export(realizer.realize(bml('<head id="h" lexeme="TILT_LEFT" start="1"/>')), "smartbody").files
    head = reader.parse(files["plan.smartbody.1.xml"]).find("bml/head")
    assert [head.get(name) for name in ("type", "repeats", "amount", "start")] == ["TOSS", "0.5", "0.5", "1"]


@pytest.mark.parametrize("fork", [True, False])
def test_the_script_loads_and_retargets_every_clip_in_the_original_and_the_fork(
    files, roots, tmp_path, smartbody, fork
):
    engine = smartbody(files["imaggen_talk.py"] + "\nimaggen_talk.play('Brad')", fork=fork)
    clips = [f"{animation.get('name')}.skm" for root in roots for animation in root.iter("animation")]
    assert engine.loaded == [str(tmp_path / name) for name in ("imaggen_talk.sk", *clips)]
    assert set(clips) <= set(files)
    *manager, ends, relative = engine.scene.getRetargetManager().createRetarget().initRetarget.call_args.args
    assert len(manager) == fork
    assert "l_wrist" in set(relative) - set(ends)  # As an end joint, it leaves the fingers unretargeted.
    engine.bml.execXMLFile.assert_called_once_with("Brad", str(tmp_path / "talk.smartbody.1.xml"))
