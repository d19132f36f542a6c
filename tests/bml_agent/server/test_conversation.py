"""The protocol, over a real WebSocket, with the real planner, voice and solver."""

import base64
import io
import json
import threading
import wave

import numpy as np
import pytest
from PIL import Image
from websockets.exceptions import ConnectionClosed

from bml_agent.server import messages
from bml_support.models import model_file
from planner import Planner
from planner.llm import ChatModel
from planner.readers import BuiltinReader
from planner.scene import Finding, Scene
from realizer.speech.piper_model import DEFAULT_VOICE
from realizer.speech.speaker import Speaker
from schemas import parse_plan

pytestmark = pytest.mark.model

HUGE, TINY = "Jupiter is huge.", "Its moons are tiny."
HELLO = "Hello, everyone!"
"""A greeting gets its gesture only once."""
WAVE = '<gesture id="g" lexeme="WAVE"/>'


def wrists(realizer, *parts):
    """(T, 2, 3) over the frames of clips, or of (clip, frames)."""
    parts = [part if isinstance(part, tuple) else (part, None) for part in parts]
    poses, trans = (np.concatenate([clip[name][:frames] for clip, frames in parts]) for name in ("poses", "trans"))
    skeleton = realizer.figure.skeleton
    return skeleton.forward(poses, trans)[1][:, [side.wrist for side in skeleton.roles.sides.values()]]


def jolt(places):
    """The most that a wrist moves in a frame beyond its motion in the frame before, in metres."""
    return np.linalg.norm(np.diff(places, 2, axis=0), axis=-1).max()


def depicts(clip):
    return any(
        b.tag == "gesture" and not b.is_beat for block in parse_plan(clip["bml"]).blocks for b in block.behaviors
    )


def test_each_sentence_is_a_clip_that_goes_on_from_the_last(client, live_realizer):
    first, second = client.send("say", text=f"{HUGE} {TINY}", request="a").clips()
    assert [word["text"] for word in first["words"]] == ["Jupiter", "is", "huge"]
    assert (first["text"], second["text"], second["request"]) == (HUGE, TINY, "a")
    seconds = len(first["poses"]) / first["fps"]
    with wave.open(io.BytesIO(base64.b64decode(first["wav"]))) as sound:
        assert sound.getnframes() / sound.getframerate() == pytest.approx(seconds, abs=1e-3)
    assert 0.1 < seconds - first["words"][-1]["end"] + second["words"][0]["start"] < 1.0
    assert jolt(wrists(live_realizer, first, second)) < 0.03
    assert depicts(first) and first["face"]["jawOpen"].max() > 0.1


def test_a_stream_is_answered_before_it_ends_and_rests_when_it_stalls(client):
    for fragment in ("Jupi", "ter is huge", "."):
        client.send("say", text=fragment, more=True)
    assert client.next()["text"] == HUGE
    assert client.next()["words"] == []
    client.send("say", text=" Its moons", more=True).send("say", text=" are tiny.")
    assert [clip["text"] for clip in client.clips()] == [TINY]


@pytest.mark.parametrize("frame", [8, 20, 33])
def test_an_interruption_relaxes_from_the_cut_and_the_lips_work_afterwards(client, live_realizer, frame):
    first, _ = client.send("say", text=f"{HUGE} {TINY}").clips()
    (rest,) = client.send("interrupt", clip=first["id"], at=frame / 30).clips()
    assert (rest["cut"], rest["words"]) == ({"clip": first["id"], "at": frame / 30}, [])
    (after,) = client.send("say", text=TINY).clips()
    assert jolt(wrists(live_realizer, (first, frame), rest, after)) < 0.03
    assert after["face"]["jawOpen"].max() > 0.1


def test_an_interruption_drops_what_was_waiting(client):
    first = client.send("say", text=f"{HUGE} {TINY} " * 200, request=1).send("say", text=HELLO, request=2).next()
    while first["type"] != "clip":
        first = client.next()
    *late, rest, done = client.send("interrupt", clip=first["id"], at=0.5, request=3).answer()
    assert {message["request"] for message in late} <= {1}
    assert (rest["cut"]["clip"], done) == (first["id"], {"type": "done", "request": 3})
    assert [clip["text"] for clip in client.send("say", text=TINY).clips()] == [TINY]


def test_each_sentence_is_spoken_once_and_an_interruption_does_not_wait_for_the_voice(client, monkeypatch):
    said, begun, may_end, say = [], threading.Event(), threading.Event(), Speaker.say

    def slow_at_the_second(speaker, text, *more):
        said.append(text)
        if text == TINY:
            begun.set()
            assert may_end.wait(120)
        return say(speaker, text, *more)

    monkeypatch.setattr(Speaker, "say", slow_at_the_second)
    first = client.send("say", text=f"{{wave}} **{HUGE}** {TINY}").next()
    assert begun.wait(120)
    (rest,) = client.send("interrupt", clip=first["id"], at=0.5).clips()
    may_end.set()
    assert rest["cut"]["clip"] == first["id"] and said == [HUGE, TINY]


def test_what_was_not_heard_is_shown_again_and_conversations_share_no_memory(start):
    talk = start()
    heard, cut = talk(), talk()
    assert depicts(heard.send("say", text=HELLO).clips()[0])
    assert not depicts(heard.send("say", text=HELLO).clips()[0])
    first, unheard = cut.send("say", text=f"{HUGE} {HELLO}").clips()
    assert depicts(unheard)
    cut.send("interrupt", clip=first["id"], at=0.3).clips()
    assert depicts(cut.send("say", text=HELLO).clips()[0])


def test_replace_cuts_in_where_the_client_says_or_else_by_the_clock(client, live_realizer, bml):
    (first,) = client.send("play", bml=bml.block(WAVE + '<wait id="w" duration="20"/>')).clips()
    replacing = bml.block('<head id="h" lexeme="NOD"/><wait id="w" duration="20"/>', 'id="r" composition="REPLACE"')
    (second,) = client.send("play", bml=replacing, clip=first["id"], at=0.5).clips()
    assert second["cut"] == {"clip": first["id"], "at": 0.5}
    assert jolt(wrists(live_realizer, (first, 15), second)) < 0.03
    (third,) = client.send("play", bml=replacing).clips()
    assert third["cut"]["clip"] == second["id"]


def test_without_the_planner_it_plays_each_block_and_idles(start, bml):
    client = start(planner=None)()
    assert "[planner]" in client.send("say", text=HUGE).answer()[-1]["message"]
    assert len(client.send("play", bml=bml.block(WAVE) + bml.block(WAVE, 'id="c" composition="APPEND"')).clips()) == 2
    idle, _ = client.send("idle").answer()
    assert idle["type"] == "idle" and idle["face"]["eyeBlinkLeft"].max() > 0.5
    assert np.abs(idle["poses"][-1] - idle["poses"][0]).max() < 0.02


def test_speech_does_not_wait_for_a_picture_that_it_does_not_need(client, picture, analysis):
    analysis.clear()
    echo, done = client.send("show", picture=picture, echo=True).send("say", text="Hello, and welcome.").answer()
    assert (echo["size"], done["type"]) == ([60, 40], "done")
    assert client.clips()[0]["text"] == "Hello, and welcome."
    assert client.send("show", picture=None).answer() == [{"type": "done"}]


@pytest.mark.parametrize("interruptions", [1, 3])
def test_an_interrupted_sentence_that_waits_for_the_picture_holds_up_nothing(
    client, picture, analysis, monkeypatch, interruptions
):
    waiting, served = threading.Semaphore(0), threading.Event()

    def look_for(scene, *query, **more):
        waiting.release()
        analysis.wait()
        served.set()
        return Finding()

    monkeypatch.setattr(Scene, "look_for", look_for)
    analysis.clear()
    client.send("show", picture=picture)
    for _ in range(interruptions):
        client.send("say", text=f"{{point: cup}} {HELLO}", request="dropped")
        assert waiting.acquire(timeout=120)
        client.send("interrupt", request="cut")
        while client.answer()[-1].get("request") != "cut":
            pass
    assert depicts(client.send("say", text=HELLO).clips()[0])
    assert client.send("show", picture=None).answer() == [{"type": "done"}]
    analysis.set()
    assert served.wait(120)
    answer = client.send("say", text=TINY, request="last").answer()
    assert [(message["type"], message["request"]) for message in answer] == [("clip", "last"), ("done", "last")]


def test_an_interrupted_sentence_that_waits_for_its_reader_holds_up_nothing(start):
    begun, may_end = threading.Event(), threading.Event()

    class SlowReader(BuiltinReader):
        def tag(self, sentence):
            if sentence == HUGE:
                begun.set()
                may_end.wait()
            return super().tag(sentence)

    client = start(planner=Planner(reader=SlowReader()))()
    try:
        (first,) = client.send("say", text=HELLO).clips()
        client.send("say", text=HUGE)
        assert begun.wait(120)
        client.send("interrupt", clip=first["id"], at=0.0).answer()
        assert depicts(client.send("say", text=HELLO).clips()[0])  # The first greeting was taken back.
    finally:
        may_end.set()


def test_a_picture_hangs_on_its_screen_before_anything_is_said(start, picture, analysis):
    client = start(planner=Planner(screen="left"))()
    echo, _ = client.send("show", picture=picture, echo=True).answer()
    (clip,) = client.send("say", text=HELLO).clips()
    assert np.allclose(echo["screen"], clip["screen"], atol=0.01) and max(x for x, _, _ in echo["screen"]) < 0


def _only_the_default_voice(job, name):
    assert DEFAULT_VOICE in name
    return model_file(job, name)


def test_a_client_cannot_make_the_server_open_a_file_or_fetch_a_voice(client, bml, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # A plan from a file may read under the working folder.
    for name in ("mine.wav", "mine.png", "mine.onnx"):
        (tmp_path / name).write_text("Opening this would be an error.")
    monkeypatch.setattr("realizer.speech.piper_model.model_file", _only_the_default_voice)
    recording = '<description type="audio/x-wav"><file ref="mine.wav"/></description>'
    for attribute, child in (("", recording), ('f:voice="mine.onnx"', ""), ('f:voice="de_DE-nobody-low"', "")):
        speech = f'<speech id="s" xmlns:f="urn:imaggen-bml:form:1" f:picture="mine.png" {attribute}><text>{HUGE}</text>'
        warning, clip, _ = client.send("play", bml=bml.block(f"{speech}{child}</speech>")).answer()
        assert "server's voice" in warning["message"] and len(clip["words"]) == 3
    assert client.send("say", text=f"![](mine.png) {HUGE}").clips()[0]["text"] == HUGE
    assert "base64" in client.send("show", picture="mine.png").answer()[-1]["message"]
    Image.new("RGB", (20, 20)).save(postscript := io.BytesIO(), "EPS")
    answer = client.send("show", picture=base64.b64encode(postscript.getvalue()).decode()).answer()
    assert "PostScript" in answer[-1]["message"]


def test_a_bad_message_gets_one_error_and_the_conversation_goes_on(client, bml):
    faults = [
        ("{", "JSON object"),
        ("[" * 100_000, "JSON object"),
        (b"{}", "text frame"),
        ({"type": "dance"}, 'needs a "type"'),
        ({"type": ["say"]}, 'needs a "type"'),
        ({"type": "say"}, '"text" of say'),
        ({"type": "say", "text": 7}, '"text" of say'),
        ({"type": "say", "text": "a " * 30_000}, "50,000 characters"),
        ({"type": "say", "text": "a" * 300}, "a word may have"),
        ({"type": "say", "text": "Привет, как дела?"}, "script"),
        ({"type": "ask", "text": "Why?"}, "--llm"),
        ({"type": "play", "bml": "<bml"}, "line 1"),
        ({"type": "play", "bml": bml.block('<wait id="w" duration="3000"/>')}, "300 at most"),
        ({"type": "play", "bml": bml.block(f'<speech id="s"><text>{HUGE * 700}</text></speech>')}, "10,000 characters"),
        ({"type": "show", "picture": "AAAA"}, "not a picture"),
        ({"type": "interrupt", "clip": 99, "at": 0}, "no clip 99"),
        ({"type": "interrupt", "clip": 1, "at": float("nan")}, '"at" of interrupt'),
    ]
    for message, cause in faults:
        client.socket.send(json.dumps(message) if isinstance(message, dict) else message)
        last = client.answer()[-1]
        assert last["type"] == "error" and cause in last["message"], (message, last)
    assert client.send("say", text=" ").answer() == [{"type": "done"}]
    assert client.send("say", text=HUGE).clips()[0]["text"] == HUGE


def test_the_queue_the_message_size_and_the_conversations_are_limited(start):
    talk = start(conversations=1)
    client = talk().send("say", text="Waiting", more=True)
    for number in range(messages.MAX_WAITING_REQUESTS):
        client.send("idle", request=number)
    refusal = client.next()
    assert "waiting already" in refusal["message"] and refusal["request"] == messages.MAX_WAITING_REQUESTS - 1
    assert "full" in talk().next()["message"]
    with pytest.raises(ConnectionClosed):
        client.send("say", text="a" * messages.MAX_MESSAGE_BYTES).next()
    assert any(talk().send("say", text="").next()["type"] == "done" for _ in range(20))


def test_a_client_that_reads_nothing_or_vanishes_holds_up_nobody(start):
    talk = start()
    talk().send("say", text=f"{HUGE} " * 2000)
    talk().send("say", text=f"{HUGE} " * 2000).socket.close_socket()
    assert len(talk().send("say", text=f"{HUGE} {TINY}").clips()) == 2


def test_the_chat_model_sees_the_picture_and_only_what_was_heard(start, chat_server, picture, analysis):
    client = start(chat_model=ChatModel(chat_server.url), prompt="Be brief.")()
    first, second, *_ = client.send("ask", text="What is Jupiter like?").clips()
    assert (first["text"], second["text"]) == (HUGE, TINY)
    client.send("interrupt", clip=first["id"], at=first["words"][2]["start"] - 0.01).clips()
    chat_server.reply = "Hello."
    client.send("show", picture=picture).answer()
    client.send("ask", text="And this?").clips()
    *earlier, last = chat_server.asked[-1]
    assert [message["content"] for message in earlier] == ["Be brief.", "What is Jupiter like?", "Jupiter is"]
    assert [part["type"] for part in last["content"]] == ["image_url", "text"]


def test_a_chat_model_without_eyes_is_told_what_was_found(start, chat_server, picture, analysis, monkeypatch):
    monkeypatch.setattr("planner.scene.Scene.inventory", lambda scene: ["cup", "spoon"])
    chat_server.is_blind, chat_server.reply = True, "Hello."
    client = start(chat_model=ChatModel(chat_server.url))()
    client.send("show", picture=picture).answer()
    assert "takes no pictures" in client.send("ask", text="And this?").answer()[0]["message"]
    assert "cup, spoon" in chat_server.asked[-1][-1]["content"]
    chat_server.reply = ""
    assert "no answer" in client.send("ask", text="Well?").answer()[-1]["message"]
