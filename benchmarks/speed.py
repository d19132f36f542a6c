"""Every feature through each interface, cold and warm, with peak memory.

python benchmarks/speed.py [commands] [pipe] [python] [scaling] [neighbour]

It needs the planner and demo extras, and an otherwise idle computer. Photographs are scikit-image's, and talks are
seeded. It works in a cache of its own, which a first run of each command fills with compiled code.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

from PIL import Image
from skimage import data
from talks import talk

from schemas import read_plan, write_plan

BIN = Path(sys.executable).parent
EXAMPLES = Path(__file__).resolve().parents[1] / "bml_examples"
PHOTOS = {"cat": data.chelsea, "helmet": data.astronaut, "motorcycle": lambda: data.stereo_motorcycle()[0]}
LINES = (
    "The motorcycle in the old garage is shaped like this.",
    "Its front wheel is about this big, as you see.",
    "There is a wooden bench standing over here behind it.",
    "The seat on top of it looks just like this.",
    "People used to ride it to work every single day.",
)


def show(name: str, seconds: float, note: str = "") -> float:
    print(f"{name:66}{seconds:8.3f} s  {note}", flush=True)
    return seconds


def run(command: str, *arguments: object) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen([BIN / command, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    errors = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, errors
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def command(name: str, *runs: tuple) -> float:
    seconds, megabytes = zip(*(run(*arguments) for arguments in runs), strict=True)
    return show(name, statistics.median(seconds), f"{max(megabytes):.0f} MB")


def call(name: str, *functions) -> float:
    seconds = []
    for function in functions:
        start = time.perf_counter()
        function()
        seconds.append(time.perf_counter() - start)
    return show(name, statistics.median(seconds))


def planning(noun: str, variant: int = 0) -> tuple:
    """Each variant is a picture that the cache has not seen."""
    Image.fromarray(PHOTOS[noun]()[variant:]).save(f"{noun}{variant}.png")
    return ("bml-plan", f"{noun}{variant}.png", f"The {noun} is shaped like this.", "--detector", "compact")


def commands() -> None:
    for name in ("bml-plan", "bml-realize", "bml-export", "bml-studio"):
        command(f"{name} --help", *[(name, "--help")] * 3)
    command("bml-check, ten gestures", *[("bml-check", "ten.xml")] * 3)
    command("bml-plan, a new picture", *map(planning, PHOTOS))
    command("bml-plan, a cached picture", *map(planning, PHOTOS))
    command("bml-realize to .npz, ten gestures, new speech", ("bml-realize", "ten.xml", "-o", "a.npz"))
    for suffix in ("npz", "wav", "bvh", "glb"):
        command(f"bml-realize to .{suffix}, ten gestures", *[("bml-realize", "ten.xml", "-o", f"a.{suffix}")] * 3)
    command("bml-realize, one sentence, default outputs", *[("bml-realize", EXAMPLES / "06_roof.xml", "-o", "o/")] * 3)
    for engine in ("greta", "smartbody", "asap"):
        command(f"bml-export to {engine}, ten gestures", ("bml-export", "ten.xml", "--to", engine, "-o", engine))


def pipe() -> None:
    picture = planning("motorcycle", 1)[1]
    line = f"'{BIN}/bml-plan' {picture} - --detector compact | '{BIN}/bml-realize' - -o live/"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(line, shell=True, text=True, bufsize=1, **pipes) as process:

        def answer(text: str) -> None:
            print(text, file=process.stdin)
            assert process.stdout.readline()

        call("pipe, from launch to the first line's files", lambda: answer("Hello, and welcome."))
        call("pipe, a further ten-word line to audio and motion", *(lambda t=text: answer(t) for text in LINES))


def python() -> None:
    from planner import Planner
    from realizer import Realizer, save

    planner, realizer = Planner(detector="compact", notify=lambda _: None), Realizer()
    planner.plan(*planning("cat", 2)[1:3])
    realizer.warm_up()
    call("Python, a new picture", *(lambda a=planning(noun, 3): planner.plan(*a[1:3]) for noun in PHOTOS))  # noqa: B008
    conversation, plans = planner.conversation(planning("motorcycle", 4)[1]), []
    conversation.warm_up()
    lines = [text.replace(".", ", I think.") for text in LINES]
    call("Python, a further sentence", *(lambda t=text: plans.append(conversation.plan(t)) for text in lines))
    call("Python, that sentence to audio and motion", *(lambda p=plan: realizer.realize(p) for plan in plans))
    singles = [read_plan(path) for path in sorted(EXAMPLES.glob("0[14-8]*"))]
    for plan in (*singles, ten := read_plan("ten.xml")):
        performance = realizer.realize(plan)
    cold = Realizer()  # It has the speech in the cache, but has solved nothing.
    call("Python, plan to motion, one gesture", *(lambda p=plan: cold.realize(p) for plan in singles))
    seconds = call("Python, plan to motion, ten gestures and their beats", lambda: cold.realize(ten))
    count = sum(event.form is not None for event in performance.timeline.events)
    show(f"  for each of its {count} gestures and beats", seconds / count)
    save(realizer.realize(singles[0]), "a.mp4")
    for suffix in ("mp4", "gif"):
        seconds = call(
            f"Python, .{suffix} of {performance.timeline.end:.0f} s", lambda s=suffix: save(performance, f"a.{s}")
        )
        show("  for each second that it plays", seconds / performance.timeline.end)


def scaling() -> None:
    for minutes in (1, 10):
        write_plan(talk(minutes, 20 * minutes, brief=True), f"{minutes}.xml")
        arguments = ("bml-realize", f"{minutes}.xml", "-o", "a.npz", "-o", "a.wav")
        command(f"bml-realize, {minutes} min with {20 * minutes} gestures, new speech", arguments)
        command(f"bml-realize, {minutes} min with {20 * minutes} gestures", arguments)
        command(f"bml-check, {minutes} min", ("bml-check", f"{minutes}.xml"))


def neighbour() -> None:
    realizing = ("bml-realize", EXAMPLES / "06_roof.xml", "-o", "o/")
    run(*realizing)
    for variant, state in ((5, "idle"), (6, "one core busy")):
        with subprocess.Popen([sys.executable, "-c", "while True: pass" if variant == 6 else ""]) as busy:
            command(f"bml-plan, a new picture, {state}", planning("cat", variant))
            command(f"bml-realize, default outputs, {state}", realizing)
            busy.kill()


def main(names: list[str]) -> None:
    parts = {part.__name__: part for part in (commands, pipe, scaling, neighbour, python)}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["IMAGGEN_BML_CACHE"] = str(Path(folder, "cache"))
        write_plan(talk(100, 10), "ten.xml")
        command("bml-plan, first ever", (*planning("helmet", 9), "-o", "first.xml"))
        command("bml-realize, first ever", ("bml-realize", "first.xml"))
        for name in names or parts:
            parts[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
