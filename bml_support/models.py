"""Every pretrained model, pinned to one revision, and how it is found on disk or fetched.

`IMAGGEN_BML_MODEL_<JOB>` overrides a model with a folder, or with another hub name that may end in `@REVISION`.
"""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Timer
from typing import Any, NamedTuple, TypeVar

from bml_support.command import report
from bml_support.errors import InputError
from bml_support.privacy import hub_telemetry_off

T = TypeVar("T")

_CONNECT_SECONDS = 2.0
_REPLY_SECONDS = 30.0
_SILENT_SECONDS = 2.0


class Model(NamedTuple):
    name: str
    """Its name on Hugging Face's hub, or a folder."""
    revision: str = "main"
    """A commit. With a branch, the commit that was downloaded first stays in use."""


MODELS = {
    "grounding_dino": Model("IDEA-Research/grounding-dino-tiny"),
    "detr": Model("facebook/detr-resnet-50", "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b"),
    "owl": Model("google/owlvit-base-patch32", "cbc355fb364588351c5d51c7f74465e8e7ec6f72"),
    "siglip": Model("google/siglip-base-patch16-224", "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"),
    "sam": Model("facebook/sam2.1-hiera-tiny", "de431c4043854a71d8101e17995dfe596bf101a5"),
    "smolvlm": Model("HuggingFaceTB/SmolVLM-256M-Instruct", "d039ab0d4b9311b617e8ffec1d06c8464364aeb3"),
    "voices": Model("rhasspy/piper-voices", "787e2bde51f316fdd6727dbe37b765f37c766413"),
    "aligner": Model("facebook/wav2vec2-base-960h", "22aad52d435eb6dbaf354bdad9b0da84ce7d6156"),
    "embeddings": Model("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"),
    "tagger": Model("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"),
    "whisper": Model("openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb"),
    "f5": Model("SWivid/F5-TTS"),
    "vocoder": Model("charactr/vocos-mel-24khz"),
}


def chosen_model(job: str) -> Model:
    """The pinned model, unless the user named another."""
    named = os.environ.get(_variable(job), "").strip()
    if not named or named == MODELS[job].name:
        return MODELS[job]
    return Model(named) if _is_folder(named) else Model(*named.split("@", 1))


def model_name(job: str) -> str:
    return chosen_model(job).name


def model_identity(job: str) -> str:
    """For cache keys: text that changes whenever the job's model does. This loads no model, and opens no connection."""
    model = chosen_model(job)
    if _is_folder(model.name):
        return file_identity(*sorted(path for path in Path(model.name).rglob("*") if path.is_file()))
    return f"{model.name}@{_commit(model)}"


def chosen_identity(job: str) -> str:
    """As `model_identity`, but the same before and after a branch is first downloaded."""
    model = chosen_model(job)
    return model_identity(job) if _is_folder(model.name) else "@".join(model)


def file_identity(*paths: Path) -> str:
    """For cache keys: text that changes when one of these files is edited, replaced or removed."""
    states = [(str(path.resolve()), path.exists() and (path.stat().st_size, path.stat().st_mtime_ns)) for path in paths]
    return ascii(states)


def load_model(job: str, load: Callable[..., T]) -> T:
    """Call `load(name, revision=..., local_files_only=...)`, and go to the network only if the model is not on disk."""
    name, revision = chosen_model(job)
    with hub_telemetry_off(), _transformers_quiet():
        try:
            return load(name, revision=revision, local_files_only=True)
        except OSError as error:
            if _is_folder(name):
                raise InputError(f"this folder does not hold a whole model for {_variable(job)}", name) from error
        _check_hub_answers(job)
        try:
            with _announced(name):
                return load(name, revision=revision, local_files_only=False)
        except OSError as error:
            raise _unavailable(job) from error


def check_available(*jobs: str) -> None:
    """Refuse at once if a model is neither on disk nor within reach. Call this before a slow import such as torch's."""
    for job in jobs:
        model = chosen_model(job)
        if not _is_folder(model.name) and not (_hub_folder(model) / "snapshots" / _commit(model)).is_dir():
            _check_hub_answers(job)


def model_file(job: str, filename: str) -> Path:
    """One file of a model. A folder that the user named may be laid out as the hub is, or flat."""

    def find(name: str, **options: Any) -> Path:
        if _is_folder(name):
            flat = Path(name, Path(filename).name)
            path = flat if flat.exists() else Path(name, filename)
            if not path.is_file():
                raise InputError(f"this model folder has no {flat.name}", name)
            return path
        from huggingface_hub import hf_hub_download

        return Path(hf_hub_download(name, filename, **options))

    return load_model(job, find)


def load_tokenizer(job: str, kind: Any, vocabulary: tuple[str, ...] = ("tokenizer.json",)) -> Any:
    """A transformers tokenizer or processor.

    Its `vocabulary` files are asked for by name. With only the model's weights on disk, transformers would otherwise
    build an empty tokenizer without complaint.
    """

    def load(name: str, **options: Any) -> Any:
        from huggingface_hub import hf_hub_download

        for filename in () if _is_folder(name) else ("tokenizer_config.json", *vocabulary):
            hf_hub_download(name, filename, **options)
        return kind.from_pretrained(name, **options)

    return load_model(job, load)


def _variable(job: str) -> str:
    return f"IMAGGEN_BML_MODEL_{job.upper()}"


def _is_folder(name: str) -> bool:
    return Path(name).is_absolute() or Path(name).is_dir()


def _hub_folder(model: Model) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE, "--".join(["models", *model.name.split("/")]))


def _commit(model: Model) -> str:
    """The commit that a branch stood at when it was downloaded, or else the revision as it is."""
    if not re.fullmatch(r"[0-9a-f]{40}", model.revision):
        with suppress(OSError):
            return (_hub_folder(model) / "refs" / model.revision).read_text().strip()
    return model.revision


def _check_hub_answers(job: str) -> None:
    """One try. Without a network, the hub library's own retries take over twenty seconds."""
    from huggingface_hub import constants, get_session

    timeouts: Any = (_CONNECT_SECONDS, _REPLY_SECONDS, _REPLY_SECONDS, _REPLY_SECONDS)  # Connect, read, write, pool.
    try:
        get_session().head(f"{constants.ENDPOINT}/{model_name(job)}", timeout=timeouts)
    except Exception as error:  # The errors belong to an HTTP library, and which one depends on the hub's version.
        raise _unavailable(job) from error


@contextmanager
def _announced(name: str) -> Iterator[None]:
    """Name a download that takes a while. The hub library draws its progress bars only on a terminal."""
    notice = Timer(_SILENT_SECONDS, report, [f"downloading {name}; this happens only once"])
    notice.start()
    try:
        yield
    finally:
        notice.cancel()


@contextmanager
def _transformers_quiet() -> Iterator[None]:
    """Without its load reports and its bar for reading weights. The hub library's bars for downloads stay."""
    if "transformers" not in sys.modules:
        yield
        return
    from transformers.utils import logging

    logger = logging.get_logger()
    level = logger.level
    hook = logging.set_tqdm_hook(lambda bar, arguments, options: bar(*arguments, **{**options, "disable": True}))
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)
        logging.set_tqdm_hook(hook)


def _unavailable(job: str) -> InputError:
    return InputError(
        f"the model {model_name(job)} is not on this computer and could not be downloaded; connect to huggingface.co "
        f"once, or set {_variable(job)} to a folder that holds it"
    )
