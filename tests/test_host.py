"""The library inside another program: it changes none of that program's settings, and opens no connection."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub import constants
from PIL import Image
from skimage import data

IMPORT_EVERYTHING = """
import gc, importlib, logging, os, pkgutil, signal, sys

# What other libraries do when they are imported is their own affair.
import cv2, jax, numba, scipy.signal, spacy, torch, transformers

def settings():
    loggers = [logging.getLogger(name) for name in ("", "transformers", "huggingface_hub", "jax", "numba")]
    return {
        **os.environ,
        **jax.config.values,
        "gc": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()),
        "numba": numba.config.CACHE_DIR,
        "logging": [(logger.level, list(logger.handlers)) for logger in loggers],
        "bars": transformers.logging.is_progress_bar_enabled(),
        "signals": [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        "threads": torch.get_num_threads(),
        "blocked": [name for name, module in sys.modules.items() if module is None],
    }

before = settings()
for package in map(importlib.import_module, ("bml_support", "schemas", "planner", "realizer")):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        if not module.name.endswith((".jax_ik", ".build")):
            importlib.import_module(module.name)
    after = settings()
    for name in {*before, *after}:
        if before.get(name) != after.get(name) and not name.startswith("TORCHINDUCTOR"):
            print(package.__name__, "changed", name)
"""

PLAN_AND_REALIZE = """
import gc, os
from planner import Planner
from realizer import Realizer, save

plan = Planner().plan("photo.jpg", "The cup is shaped like this.", boxes=["cup=170,18,410,305"])
save(Realizer().realize(plan), "speech.wav")
assert Planner(screen="left").conversation("chart.svg").scene.graphic.names
Realizer().realize(Planner(gestures="beats").plan("photo.jpg", "The cup is shaped like this.", audio="speech.wav"))
assert not [name for name in os.environ if "TELEMETRY" in name] and not gc.get_freeze_count()
"""


def without_switches():
    switches = ("TELEMETRY", "DO_NOT_TRACK", "OFFLINE", "XDG_", "GOMP_", "KMP_")
    return {name: value for name, value in os.environ.items() if not any(switch in name for switch in switches)}


def test_importing_the_library_changes_nothing_in_its_host():
    environment = without_switches() | {"ORT_DISABLE_TELEMETRY": "1"}
    result = subprocess.run([sys.executable, "-c", IMPORT_EVERYTHING], env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, ""), result.stderr


@pytest.mark.model
@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace, which sees native code's connections too")
def test_with_the_models_on_disk_nothing_connects_and_nothing_is_kept_for_telemetry(tmp_path):
    from planner.language.parser import load_parser

    load_parser()
    Image.fromarray(data.coffee()).save(tmp_path / "photo.jpg")
    shutil.copy(Path(__file__).parents[1] / "examples" / "coffee" / "growers.svg", tmp_path / "chart.svg")
    (home := tmp_path / "home").mkdir()
    models = {"HF_HUB_CACHE": constants.HF_HUB_CACHE, "HF_ASSETS_CACHE": constants.HF_ASSETS_CACHE}
    environment = without_switches() | {"HOME": str(home)} | models
    # Each attempt is logged and made to fail, so that not even a failing test sends anything.
    calls = "connect,sendto,sendmmsg"
    strace = ["strace", "-f", "--seccomp-bpf", "-o", "calls.log", f"--trace={calls}", "--inject=connect:error=EPERM"]
    script = [sys.executable, "-c", PLAN_AND_REALIZE]

    def run():
        return subprocess.run([*strace, *script], cwd=tmp_path, env=environment, capture_output=True, text=True)

    if "is not on this computer" in (result := run()).stderr:
        fetching = os.environ | {"IMAGGEN_BML_CACHE": str(tmp_path / "other-cache")}
        subprocess.run(script, cwd=tmp_path, env=fetching, capture_output=True)
        result = run()
    assert result.returncode == 0, result.stderr
    assert [line for line in (tmp_path / "calls.log").read_text().splitlines() if "AF_INET" in line] == []
    assert [path for path in home.rglob("*") if path.is_file()] == []
