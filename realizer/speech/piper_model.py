"""Finding and loading a Piper voice, so that it reports its timing and says the same text the same way."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from bml_support.errors import InputError
from bml_support.files import cache_dir
from bml_support.models import model_file
from bml_support.privacy import hub_telemetry_off, import_onnxruntime

DEFAULT_VOICE = "en_US-ljspeech-medium"
KNOWN_VOICES = (DEFAULT_VOICE, "en_US-john-medium", "en_GB-cori-high")
"""Those that have been run. Any other of Piper's may be named too."""

_NAME = re.compile(r"([a-z]{2,3})_[A-Z]{2}-\w+-(?:x_low|low|medium|high)")
_NOISE_LENGTH = 100_003
_EXTRAS = {"pinyin": "zh", "japanese": "ja", "thai": "th"}
"""The extra of piper-tts that a voice needs, by its kind of phonemes."""


def is_file(voice: str) -> bool:
    return voice.lower().endswith(".onnx")


def language_of(voice: str) -> str:
    """Its code, such as `en`. This loads no model."""
    if is_file(voice):
        path = find_voice(voice)[1]
        with _as_configuration(path):
            return json.loads(path.read_bytes())["espeak"]["voice"].split("-")[0]
    if not (match := _NAME.fullmatch(voice)):
        raise InputError(f'unknown voice "{voice}": give a Piper name such as {DEFAULT_VOICE}, an .onnx file, or f5')
    return match[1]


def find_voice(voice: str) -> tuple[Path, Path]:
    """The model and its configuration, for a Piper name or the path of an .onnx file."""
    if is_file(voice):
        model = Path(voice).expanduser()
        config = Path(f"{model}.json")
        for path in (model, config):
            if not path.is_file():
                raise InputError("no such file; a Piper voice is NAME.onnx with NAME.onnx.json beside it", path)
        return model, config
    stem = f"{language_of(voice)}/{voice.replace('-', '/')}/{voice}.onnx"
    try:
        return model_file("voices", stem), model_file("voices", f"{stem}.json")
    except InputError as error:
        raise InputError(f"cannot get the voice {voice}: either there is none of that name, or {error}") from error


def load_voice(voice: str) -> Any:
    """A `piper.PiperVoice`."""
    import_onnxruntime()  # Before Piper does.
    import onnx
    from google.protobuf.message import DecodeError
    from piper import PiperConfig, PiperVoice
    from piper.patch_voice_with_alignment import add_alignment_output

    from realizer.speech.piper_network import SplitSession

    model_path, config_path = find_voice(voice)
    with _as_configuration(config_path):
        config = PiperConfig.from_dict(json.loads(config_path.read_bytes()))
    try:
        model = onnx.load(model_path, format="protobuf", load_external_data=False)
        if len(model.graph.output) < 2:
            add_alignment_output(model)
        _freeze_noise(model.graph)
        network = SplitSession(model)
    except (DecodeError, ValueError, KeyError) as error:
        raise InputError("this is not a Piper voice, or it is damaged", model_path) from error
    loaded = PiperVoice(network, config, download_dir=cache_dir("piper"))
    if extra := _EXTRAS.get(config.phoneme_type.value):
        _load_phonemizer(loaded, voice, extra)
    return loaded


@contextmanager
def _as_configuration(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError("this is not the configuration of a Piper voice", path) from error


def _load_phonemizer(loaded: Any, voice: str, extra: str) -> None:
    """Piper imports it, and downloads its data, at the first text."""
    try:
        with hub_telemetry_off():
            loaded.phonemize("1")
    except ImportError as error:
        raise InputError(f'the voice {voice} needs more of Piper: run pip install "piper-tts[{extra}]"') from error
    except OSError as error:
        raise InputError(f"the voice {voice} could not get the data for its pronunciation: {error}") from error


def _freeze_noise(graph: Any) -> None:
    """Replace the model's random numbers with a fixed table, repeated as far as needed.

    The voice keeps the variation that it was tuned with, and the same text sounds the same whatever was said
    before, which seeding a session would not give.
    """
    from onnx import helper, numpy_helper

    table = np.random.RandomState(0).standard_normal(_NOISE_LENGTH).astype(np.float32)
    constants = {"table": table, "zero": np.int64(0), "one": np.int64(1), "length": np.int64(_NOISE_LENGTH)}
    graph.initializer.extend(numpy_helper.from_array(np.asarray(v), f"noise/{k}") for k, v in constants.items())
    for index in reversed([i for i, node in enumerate(graph.node) if node.op_type == "RandomNormalLike"]):
        like, out = graph.node[index].input[0], graph.node[index].output[0]
        steps = [
            ("Size", [like], f"{out}/size"),
            ("Range", ["noise/zero", f"{out}/size", "noise/one"], f"{out}/range"),
            ("Mod", [f"{out}/range", "noise/length"], f"{out}/index"),
            ("Gather", ["noise/table", f"{out}/index"], f"{out}/flat"),
            ("Shape", [like], f"{out}/shape"),
            ("Reshape", [f"{out}/flat", f"{out}/shape"], out),
        ]
        del graph.node[index]
        for operation, inputs, output in reversed(steps):
            graph.node.insert(index, helper.make_node(operation, inputs, [output]))
