import re
from collections import defaultdict
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest
from lxml import etree

from realizer import Realizer
from realizer.body.skeleton import joint
from realizer.motion.space import world_from_plan
from schemas import SyncRef


@pytest.fixture(scope="session")
def realizer():
    return Realizer()


@pytest.fixture(scope="session")
def talk(realizer, bml):
    """Two speeches with awkward ids, a constraint, <required>, every kind of gesture, and two hands at odds."""
    roof = "".join(
        bml.hand(
            f"{3 * x},10,42 {22 * x},-12,42 {3 * x},-12,42",
            side=side,
            grip='shape="POINT" palm="DOWN" fingers="FORWARD"',
        )
        for side, x in (("RIGHT", -1), ("LEFT", 1))
    )
    first = f"""
        <gesture id="beat" lexeme="BEAT" strokeStart="s-1:a-0.1"/>
        <speech id="s-1"><text>The café &amp; its <sync id="a"/>tower are shaped <sync id="roof"/>like this,
          and the door is over <sync id="here"/>here.</text></speech>
        <required>{bml.gesture('id="g-1"', roof, 'together="true"')}</required>
        <constraint><synchronize><sync ref="g-1:strokeStart"/><sync ref="s-1:roof"/></synchronize></constraint>
        <pointing id="point" target="LEFT" strokeStart="s-1:here"/>
        <gaze id="look" target="HANDS" start="s-1:roof"/>"""
    second = """
        <speech id="s2"><text>It is <sync id="r"/>round, and <sync id="hi"/>hello. <sync id="y"/>Yes.</text></speech>
        <gesture id="g-1" lexeme="TRACE" mode="RIGHT_HAND" strokeStart="s2:r"/>
        <gesture id="wave" lexeme="WAVE" mode="LEFT_HAND" strokeStart="s2:hi"/>
        <head id="nod" lexeme="NOD" start="s2:y"/>"""
    performance = realizer.realize(bml(bml.block(first) + bml.block(second, 'id="c" composition="APPEND"')))
    assert not performance.problems
    return performance


class Reader:
    """Reads an export as an engine would, without the exporter's help."""

    def __init__(self, performance):
        self.performance = performance
        self.events = {event.id: event for event in performance.timeline.events}

    @staticmethod
    def parse(text):
        return etree.fromstring(text.encode())

    def clock(self, roots, pace=1.0):
        """A function from a reference to seconds, for a voice that takes `pace` times as long as ours."""
        speeches = [speech for root in roots for speech in root.iter("{*}speech")]
        spoken = [event for event in self.events.values() if event.utterance]
        times = {(None, None): 0.0}

        def seconds(text):
            assert re.fullmatch(r"[A-Za-z]\w*:\w+([-+][\d.]+)?|[\d.]+", text, re.ASCII)
            ref = SyncRef.from_text(text)
            return times[ref.behavior, ref.point] + ref.offset

        for speech, event in zip(speeches, spoken, strict=True):
            sent = event.start - float(speech.get("start")) if speech.get("type") else 0.0  # SmartBody's own documents.
            start = sent + seconds(speech.get("start")) if speech.get("start") else event.start
            holder = next(speech.iter("{*}text"), speech)
            said = holder.text or ""
            for mark in holder:
                times[speech.get("id"), mark.get("id") or mark.get("name")] = start + pace * event.utterance.time_at(
                    len(said)
                )
                said += mark.tail or ""
            assert said == event.behavior.text
            times[speech.get("id"), "end"] = start + pace * event.utterance.seconds
        return seconds

    def joints(self, names, side, times):
        """(N, joints, 3) in the plan's centimetres, from the clip by forward kinematics."""
        clip, skeleton = self.performance.clip.sampled(np.asarray(times), 30), self.performance.figure.skeleton
        positions = skeleton.forward(clip.poses, clip.trans)[1][:, [joint(side, name) for name in names]]
        inverse = np.linalg.inv(world_from_plan(skeleton, clip))
        return positions @ inverse[:, :3, :3].mT + inverse[:, None, :3, 3]


@pytest.fixture(scope="session")
def reader(talk):
    return Reader(talk)


@pytest.fixture
def smartbody(tmp_path):
    """Runs a script against SmartBody's Python interface. The character is 2 high, at the origin, and faces +x."""

    def run(script, *, fork=True):
        scene, bml, loaded, pawns = MagicMock(), MagicMock(), [], defaultdict(MagicMock)
        if not fork:
            del scene.getAssetStore
        (scene.getAssetStore() if fork else scene.getAssetManager()).loadAsset.side_effect = loaded.append
        scene.getLastScriptDirectory.return_value = str(tmp_path)
        scene.getSkeleton.return_value = scene.getRetargetManager().getRetarget.return_value = None
        scene.getMotion.side_effect = lambda name: MagicMock() if str(tmp_path / f"{name}.skm") in loaded else None
        scene.getPawn.side_effect, scene.createPawn.side_effect = pawns.get, pawns.__getitem__
        character = scene.getCharacter()
        character.getHPR().getData.side_effect = (90, 0, 0).__getitem__
        character.getHeight.return_value = 2
        head = character.getSkeleton().getJointByName().getMatrixGlobal().getTranslation()
        head.getData.side_effect = (0, 1.8, 0).__getitem__
        exec(script, {"scene": scene, "bml": bml, "StringVec": list, "SrVec": lambda *place: place})
        return SimpleNamespace(scene=scene, bml=bml, loaded=loaded, pawns=pawns, character=character)

    return run
