"""The planner, kept warm."""

from collections.abc import Callable, Iterable
from pathlib import Path

from bml_support.command import report
from bml_support.errors import InputError, suggest
from planner.conversation import Conversation, Setup
from planner.forms.screen import parse_screen
from planner.language.novelty import load_encoder
from planner.language.parser import load_parser
from planner.llm import ChatModel
from planner.options import GESTURES, VIEWPOINTS
from planner.readers import BuiltinReader, ChatReader, Reader, UntaggedReader
from planner.readers.tagger import load_tagger
from planner.scene import Annotation, Picture, SceneAnalyzer
from planner.scene import download as download_scene
from planner.text import located_in, read_script
from planner.transcription import load_whisper
from schemas.plan import Plan, Screen


class Planner:
    """Loads each model when it is first needed, and keeps it. Threads may share it. Its options are `bml-plan`'s."""

    def __init__(
        self,
        *,
        gestures: str = "auto",
        viewpoint: str = "listener",
        detector: str | None = None,
        llm: ChatModel | str | None = None,
        remove_background: bool = False,
        waits: bool = True,
        screen: Screen | str | None = None,
        reader: Reader | None = None,
        notify: Callable[[str], None] = report,
    ) -> None:
        """`waits=False` is `--no-waits`. `reader` replaces the built-in one. `notify` is told what was not shown."""
        for name, value, valid in (("gestures", gestures, GESTURES), ("viewpoint", viewpoint, VIEWPOINTS)):
            if value not in valid:
                raise InputError(f'{name} cannot be "{value}"; {suggest(value, valid)}')
        model = ChatModel(llm) if isinstance(llm, str) else llm
        if gestures == "beats":
            reader = UntaggedReader()
        self._notify = notify
        self._setup = Setup(
            reader=reader or (ChatReader(model) if model else BuiltinReader()),
            analyzer=SceneAnalyzer(detector, model, remove_background, notify),
            gestures=gestures,
            viewpoint=viewpoint,
            waits=waits,
            screen=parse_screen(screen) if isinstance(screen, str) else screen,
        )

    def plan(
        self,
        picture: Picture | Path | str | None = None,
        text: str | None = None,
        *,
        audio: Path | str | None = None,
        objects: Path | str | None = None,
        boxes: Iterable[Annotation | str] = (),
        folder: Path | str | None = None,
        images: Path | str | None = ".",
    ) -> Plan:
        """One utterance, with no memory of others. See `conversation` and `Conversation.say`."""
        return self.conversation(picture, objects=objects, boxes=boxes, folder=folder, images=images).plan(text, audio)

    def plan_script(
        self, path: Path | str, *, objects: Path | str | None = None, folder: Path | str | None = None
    ) -> Plan:
        """A Markdown file. Each of its images is the picture from there on."""
        script = Path(path)
        with located_in(script):
            return self.plan(text=read_script(script), objects=objects, folder=folder, images=script.parent)

    def conversation(
        self,
        picture: Picture | Path | str | None = None,
        *,
        objects: Path | str | None = None,
        boxes: Iterable[Annotation | str] = (),
        folder: Path | str | None = None,
        images: Path | str | None = ".",
        notify: Callable[[str], None] | None = None,
    ) -> Conversation:
        """`objects` is a COCO file, and a box is "NOUN=X0,Y0,X1,Y1".

        `folder` is where the plan will be saved, and its paths are relative to that. Without it they stay as given.
        A text's images are read relative to the folder `images`. With `None` they are ignored, which suits text from
        strangers. `notify` takes this conversation's notices, in place of the planner's.
        """
        saved_in, read_from = (None if path is None else Path(path) for path in (folder, images))
        talk = Conversation(self._setup, saved_in, read_from, notify or self._notify)
        talk.show(picture, objects=objects, boxes=boxes)
        return talk


def download() -> None:
    """Fetch every model that the planner may use, so that it works offline."""
    load_parser()
    load_tagger()
    load_encoder()
    load_whisper()
    download_scene()
