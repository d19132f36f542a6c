"""bml-serve as its clients see it: the time to the first clip, interruptions, four conversations at once, and memory.

python benchmarks/live.py [latency] [interruptions] [four] [memory]

The first three are the default, and want an otherwise idle computer; the last takes some minutes. It needs the planner,
server and demo extras. The server has a cache of its own, and every timed sentence is new to its voice.
"""

import base64
import io
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
from PIL import Image
from skimage import data
from websockets.sync.client import ClientConnection, connect

from realizer.body.figure import standard_figure

NOUNS = ("motorcycle", "wheel", "bench", "seat", "engine", "shelf", "box", "mirror")
ADJECTIVES = ("old", "plain", "lovely", "dusty", "famous", "heavy", "simple", "worn", "fine", "odd")
PATTERNS = (
    "The {} {} in this garage is shaped like this.",
    "That {} {} is about this big, as you see.",
    "There is one {} {} standing over here behind it.",
    "People came to see the {} {} every single day.",
)
"""Ten words each."""
SHORT = ("Hello!", "It is huge.", "Look at the cup.", "Is it round?", "No, never.", "The wheel is here.", "Thank you.")
REPLACING = """<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="r" composition="REPLACE">
  <gesture id="g" lexeme="WAVE"/>
</bml>"""
CUTS, TURNS = 60, 1_000


def sentences() -> list[str]:
    made = [pattern.format(*words) for pattern in PATTERNS for words in itertools.product(ADJECTIVES, NOUNS)]
    return random.Random(0).sample(made, len(made))


def floats(text: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(text), "<f4").astype(float)


def picture(pixels: np.ndarray) -> str:
    Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG")
    return base64.b64encode(file.getvalue()).decode()


def answer(socket: ClientConnection, **request: object) -> Iterator[dict]:
    """The request's clips, as they come."""
    name = request["request"] = str(time.perf_counter_ns())
    socket.send(json.dumps(request))
    for message in map(json.loads, socket):
        assert message["type"] != "error", message
        if message.get("request") == name and message["type"] == "done":
            return
        if message.get("request") == name and message["type"] == "clip":
            yield message


@contextmanager
def conversation(address: str) -> Iterator[ClientConnection]:
    """About a picture that has been analysed."""
    with connect(f"ws{address.removeprefix('http')}talk", max_size=None, max_queue=None, proxy=None) as socket:
        list(answer(socket, type="show", picture=picture(data.stereo_motorcycle()[0])))
        yield socket


def latency(address: str, process: int, texts: Iterator[str]) -> None:
    """Answers of 1 to 300 sentences. Each is interrupted after its first clip, which is timed too."""
    firsts, cuts = [], []
    with conversation(address) as socket:
        for length in (1, 3, 20, 300) * 10:
            text = " ".join([next(texts), *["And that is all."] * (length - 1)])
            start = time.perf_counter()
            clip = next(answer(socket, type="say", text=text))
            firsts.append((middle := time.perf_counter()) - start)
            list(answer(socket, type="interrupt", clip=clip["id"], at=clip["words"][-1]["end"]))
            cuts.append(time.perf_counter() - middle)
    for name, seconds in (("first clip", firsts), ("way to rest after an interruption", cuts)):
        print(f"{name}: median {np.median(seconds):.3f} s, 95th percentile {np.percentile(seconds, 95):.3f} s")


def interruptions(address: str, process: int, texts: Iterator[str]) -> None:
    """At random frames. Every other one is a REPLACE block that waves.

    A jump is how far a wrist is, in the first new frame, from where it would have been. A jolt is how much its step
    changes from one frame to the next, in the half second from the cut.
    """
    skeleton, chance = standard_figure(None).skeleton, random.Random(0)

    def wrists(clip: dict) -> np.ndarray:
        places = skeleton.forward(floats(clip["poses"]).reshape(-1, 55, 3), floats(clip["trans"]).reshape(-1, 3))[1]
        return 100 * places[:, [side.wrist for side in skeleton.roles.sides.values()]]

    jumps, jolts, jaws = [], [], []
    with conversation(address) as socket:
        for number, text in enumerate(list(itertools.islice(texts, 10)) * (CUTS // 10)):
            (clip,) = answer(socket, type="say", text=text)
            before = wrists(clip)
            frame = chance.randrange(2, len(before) - 2)
            request = {"type": "play", "bml": REPLACING} if number % 2 else {"type": "interrupt"}
            (cut,) = answer(socket, **request, clip=clip["id"], at=frame / clip["fps"])
            after = wrists(cut)[: round(clip["fps"] / 2)]
            jumps.append(np.linalg.norm(after[:2] - before[frame : frame + 2], axis=-1).max())
            jolts.append(np.linalg.norm(np.diff([*before[frame - 2 : frame], *after], 2, axis=0), axis=-1).max())
            jaws.append(floats(clip["face"]["jawOpen"]).max())
    print(f"{CUTS} interruptions: a wrist jumps {max(jumps):.1f} cm and jolts {max(jolts):.1f} cm at most")
    print(f"in each sentence after one, the jaw opens to {min(jaws[1:]):.2f} at least")


def four(address: str, process: int, texts: Iterator[str]) -> None:
    """All ask at the same moment. A gap is a clip that comes after the last one has been played."""

    def listen(socket: ClientConnection, text: str) -> tuple[float, float]:
        start, arrivals, lengths = time.perf_counter(), [], []
        for clip in answer(socket, type="say", text=text):
            arrivals.append(time.perf_counter() - start)
            lengths.append(len(floats(clip["trans"])) / 3 / clip["fps"])
        return arrivals[0], min(arrivals[0] + np.cumsum(lengths)[:-1] - arrivals[1:])

    with conversation(address) as a, conversation(address) as b, conversation(address) as c, conversation(address) as d:
        answers = [" ".join(itertools.islice(texts, 8)) for _ in range(4)]
        with ThreadPoolExecutor(4) as threads:
            firsts, spares = zip(*threads.map(listen, (a, b, c, d), answers), strict=True)
    verdict = "no gap" if min(spares) > 0 else "A GAP"
    print(
        f"four at once: {verdict}; the closest clip was {min(spares):.2f} s early; first clips by {max(firsts):.2f} s"
    )


def memory(address: str, process: int, texts: Iterator[str]) -> None:
    """Each turn is a sentence, and one in ten is new to the voice. Every fifth is interrupted. Every hundredth brings
    a new picture, and a second conversation that comes and goes.
    """
    photos, short = (
        itertools.cycle((data.coffee(), data.chelsea(), data.stereo_motorcycle()[0])),
        itertools.cycle(SHORT),
    )
    with conversation(address) as socket:
        for turn in range(1, TURNS + 1):
            clip, *_ = answer(socket, type="say", text=next(short if turn % 10 else texts))
            if turn % 5 == 0:
                list(answer(socket, type="interrupt", clip=clip["id"], at=1.0))
            if turn % 100 == 0:
                kilobytes = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process)]))
                print(f"after {turn} turns: {kilobytes / 1024:.0f} MB", flush=True)
                list(answer(socket, type="show", picture=picture(next(photos)[turn // 100 :])))
                with conversation(address) as visitor:
                    list(answer(visitor, type="say", text=next(short)))


def main() -> None:
    parts = {part.__name__: part for part in (latency, interruptions, four, memory)}
    chosen = [parts[name] for name in sys.argv[1:] or ("latency", "interruptions", "four")]
    command = [sys.executable, "-c", "from bml_agent.launch import serve; serve()"]
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"IMAGGEN_BML_CACHE": cache}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
            try:
                address, texts = server.stdout.readline().strip(), itertools.cycle(sentences())
                for part in chosen:
                    part(address, server.pid, texts)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
