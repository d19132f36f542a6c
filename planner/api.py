"""The planner, kept warm."""

from collections.abc import Callable, Iterable
from pathlib import Path

from bml_support.command import report
from bml_support.errors import InputError, suggest
from planner.conversation import Conversation, Setup
from planner.language.novelty import load_encoder
from planner.language.parser import load_parser
from planner.llm import ChatModel
from planner.options import GESTURES, VIEWPOINTS
from planner.readers import BuiltinReader, ChatReader
from planner.scene import Annotation, Picture, SceneAnalyzer
from planner.scene import download as download_scene
from planner.transcription import load_whisper
from schemas.plan import Plan


class Planner:
    """Loads each model when it is first needed, and keeps it. The arguments are those of `bml-plan`."""

    def __init__(
        self,
        *,
        gestures: str = "auto",
        viewpoint: str = "listener",
        detector: str | None = None,
        llm: ChatModel | str | None = None,
        remove_background: bool = False,
        notify: Callable[[str], None] = report,
    ) -> None:
        """`notify` is told of what was not found or not shown."""
        for name, value, valid in (("gestures", gestures, GESTURES), ("viewpoint", viewpoint, VIEWPOINTS)):
            if value not in valid:
                raise InputError(f'{name} cannot be "{value}"; {suggest(value, valid)}')
        model = ChatModel(llm) if isinstance(llm, str) else llm
        self._notify = notify
        self._setup = Setup(
            reader=ChatReader(model) if model and gestures != "beats" else BuiltinReader(),
            analyzer=SceneAnalyzer(detector, model, remove_background, notify),
            gestures=gestures,
            viewpoint=viewpoint,
        )

    def plan(
        self,
        picture: Picture | Path | str,
        text: str | None = None,
        *,
        audio: Path | str | None = None,
        objects: Path | str | None = None,
        boxes: Iterable[Annotation | str] = (),
        folder: Path | str | None = None,
    ) -> Plan:
        """One utterance, with no memory of others. See `conversation` and `Conversation.say`."""
        return self.conversation(picture, objects=objects, boxes=boxes, folder=folder).plan(text, audio)

    def conversation(
        self,
        picture: Picture | Path | str,
        *,
        objects: Path | str | None = None,
        boxes: Iterable[Annotation | str] = (),
        folder: Path | str | None = None,
    ) -> Conversation:
        """`objects` is a COCO file, and a box is "NOUN=X0,Y0,X1,Y1".

        `folder` is where the plan will be saved, and its paths are relative to that. Without it they stay as given.
        """
        talk = Conversation(self._setup, None if folder is None else Path(folder), self._notify)
        talk.show(picture, objects=objects, boxes=boxes)
        return talk


def download() -> None:
    """Fetch every model that the planner may use, so that it works offline."""
    load_parser()
    load_encoder()
    load_whisper()
    download_scene()
