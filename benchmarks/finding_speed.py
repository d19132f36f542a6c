"""How long finding things takes, and how much memory.

    python benchmarks/finding_speed.py [CHECKOUT]...

Each CHECKOUT, the folder of another version, is measured after this one. The models must be on disk. The pictures are
scikit-image's, each with a few random pixels so that no cache knows it. CPU seconds add up all threads.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from skimage import data

SENTENCES = {
    "coffee": [("saucer", "spoon"), ("handle", "napkin")],
    "astronaut": [("flag", "helmet"), ("badge", "telescope")],
}
"""The nouns of two sentences about each picture. The last is absent."""
COMMAND = "from planner.cli import main; main()"


def unseen(name: str) -> Any:
    pixels = getattr(data, name)().copy()
    pixels[0, :4] = np.random.default_rng().integers(0, 256, (4, 3))
    return pixels


def clock(work: Callable[..., object], *arguments: object) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    work(*arguments)
    return time.perf_counter() - wall, time.process_time() - cpu


def warm_times() -> dict[str, list[float]]:
    """Run in a process of its own, for the version that is measured."""
    from planner.scene import Picture, SceneAnalyzer

    def find(scene: Any, nouns: tuple[str, ...]) -> None:
        if hasattr(scene, "expect"):
            scene.expect(nouns)
        for noun in nouns:
            scene.find(noun)

    analyzer, times = SceneAnalyzer("compact"), defaultdict(list)
    first = analyzer.open(Picture.from_array(unseen("chelsea")))
    first.prepare()
    find(first, ("cat", "whisker"))
    for name, sentences in SENTENCES.items():
        scene = analyzer.open(Picture.from_array(unseen(name)))
        times["warming up on a new picture"].append(clock(scene.prepare))
        times["a sentence with two new nouns"] += [clock(find, scene, nouns) for nouns in sentences]
    return {name: np.mean(values, axis=0).tolist() for name, values in times.items()}


def run(checkout: Path, *arguments: str) -> tuple[str, float, float, float]:
    """Python's output, its seconds, its CPU seconds and its peak memory in GB."""
    start, environment = time.perf_counter(), os.environ | {"PYTHONPATH": str(checkout)}
    with subprocess.Popen(
        [sys.executable, "-P", *arguments], env=environment, stdout=subprocess.PIPE, text=True
    ) as child:
        output = child.stdout.read() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"the run in {checkout} failed")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return output, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak_bytes / 1e9


def measure(checkout: Path) -> None:
    print(checkout)
    output, _, _, peak = run(checkout, __file__, "--warm")
    for name, (wall, cpu) in json.loads(output).items():
        print(f"  {name:34}{wall:6.2f} s {cpu:6.2f} CPU s {peak:5.2f} GB")
    with tempfile.TemporaryDirectory() as folder:
        picture, plan = f"{folder}/coffee.png", f"{folder}/plan.xml"
        Image.fromarray(unseen("coffee")).save(picture)
        text = "The cup is shaped like this, and its handle is over here."
        _, wall, cpu, peak = run(checkout, "-c", COMMAND, picture, text, "--detector", "compact", "-o", plan)
    print(f"  {'a fresh bml-plan':34}{wall:6.2f} s {cpu:6.2f} CPU s {peak:5.2f} GB")


if __name__ == "__main__":
    if sys.argv[1:] == ["--warm"]:
        print(json.dumps(warm_times()))
    else:
        for folder in (Path(__file__).parents[1], *sys.argv[1:]):
            measure(Path(folder).resolve())
