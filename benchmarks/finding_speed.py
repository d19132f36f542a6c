"""How long finding things takes, and how much memory.

    python benchmarks/finding_speed.py [--avx2] [CHECKOUT]

CHECKOUT, the folder of another version, is measured after this one. The models must be on disk. The pictures are
scikit-image's, and the cache starts empty. CPU seconds add up all threads.

With --avx2, both versions see a processor without AVX-512, VNNI and bf16, as on most laptops. That takes a C
compiler, and Linux on a processor with the flag `cpuid_fault`.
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

import click
import numpy as np
from PIL import Image
from skimage import data

SENTENCES = {
    "coffee": [("saucer", "teaspoon"), ("espresso", "napkin")],
    "astronaut": [("flag", "spacesuit"), ("badge", "telescope")],
}
"""The nouns of two sentences. The last is absent. Half are not in `everyday.txt`, so they must be encoded."""
COMMAND = "from planner.cli import main; main()"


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
    first = analyzer.open(Picture.from_array(data.chelsea()))
    first.prepare()
    find(first, ("cat", "whisker"))
    for name, sentences in SENTENCES.items():
        scene = analyzer.open(Picture.from_array(getattr(data, name)()))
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


def measure(checkout: Path) -> dict[str, tuple[float, float]]:
    """Seconds and CPU seconds, by step."""
    print(checkout)
    output, _, _, warm_peak = run(checkout, __file__, "--warm")
    rows = {name: (wall, cpu, warm_peak) for name, (wall, cpu) in json.loads(output).items()}
    with tempfile.TemporaryDirectory() as folder:
        picture, plan = f"{folder}/coffee.png", f"{folder}/plan.xml"
        Image.fromarray(data.coffee()[:, ::-1]).save(picture)
        text = "The cup is shaped like this, and its handle is over here."
        rows["a fresh bml-plan"] = run(checkout, "-c", COMMAND, picture, text, "--detector", "compact", "-o", plan)[1:]
    for name, (wall, cpu, peak) in rows.items():
        print(f"  {name:34}{wall:6.2f} s {cpu:6.2f} CPU s {peak:5.2f} GB")
    return {name: (wall, cpu) for name, (wall, cpu, _) in rows.items()}


def use_empty_cache(folder: str) -> None:
    """For every process that is started from now on. Only spaCy's model is kept."""
    from bml_support.files import cache_dir  # Not at the top: the other version runs this file too, and lacks it.

    Path(folder, "spacy").symlink_to(cache_dir("spacy"))
    os.environ["IMAGGEN_BML_CACHE"] = folder


def hold_to_avx2(folder: str) -> None:
    """For every process that is started from now on."""
    library = f"{folder}/avx2_only.so"
    subprocess.run(["cc", "-shared", "-fPIC", Path(__file__).with_name("avx2_only.c"), "-o", library], check=True)
    os.environ["LD_PRELOAD"] = library


@click.command(help=__doc__)
@click.argument("checkout", type=click.Path(exists=True, file_okay=False, path_type=Path), required=False)
@click.option("--avx2", is_flag=True, help="Hide the processor's newer instructions.")
@click.option("--warm", is_flag=True, hidden=True)
def main(checkout: Path | None, avx2: bool, warm: bool) -> None:
    if warm:
        print(json.dumps(warm_times()))
        return
    with tempfile.TemporaryDirectory() as folder:
        use_empty_cache(folder)
        if avx2:
            hold_to_avx2(folder)
        ours = measure(Path(__file__).resolve().parents[1])
        if checkout:
            theirs = measure(checkout.resolve())
            print("how many times as fast this version is")
            for name in ours:
                wall, cpu = np.divide(theirs[name], ours[name])
                print(f"  {name:34}{wall:6.2f}   {cpu:6.2f} in CPU time")


if __name__ == "__main__":
    main()
