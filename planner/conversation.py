"""One speaker's utterances in turn. Each goes through the planner's four steps: read, find, choose, form."""

import copy
import re
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import PIL.Image

from bml_support.audio import read_audio
from bml_support.errors import InputError
from bml_support.files import path_from
from bml_support.plain_text import Image
from bml_support.voiced import RATE
from planner.forms import Depiction, Manner
from planner.forms.screen import screen_for
from planner.gestures.beats import dense_beats, sparing_beats
from planner.gestures.block import BlockWriter, Display, File
from planner.gestures.choice import PaperChooser
from planner.gestures.intent import Need
from planner.gestures.memory import Memory, Said
from planner.gestures.screen import at_screen
from planner.gestures.sparing import SparingChooser
from planner.gestures.timing import Layout
from planner.grounding import Grounder
from planner.ideas import Sentence
from planner.language.novelty import load_encoder
from planner.language.tempo import Tempo
from planner.readers import BuiltinReader, Context, DirectedReader, Reader, UntaggedReader
from planner.readers.references import with_references
from planner.scene import Annotation, Picture, Scene, SceneAnalyzer
from planner.text import Passage, Utterance, image_path
from planner.transcription import transcribe
from schemas import Block, Plan, Screen, file_sha256
from schemas.limits import MAX_BEHAVIORS

_EXPLAINED = 12
"""The most gestures that an explanation shows."""


@dataclass(frozen=True, kw_only=True)
class Setup:
    """What all of a planner's conversations share."""

    reader: Reader
    analyzer: SceneAnalyzer
    gestures: str
    viewpoint: str
    waits: bool
    screen: Screen | str | None = None
    """Where the audience sees the pictures: a screen, or a side."""


class _Shown(NamedTuple):
    """A picture that is being talked about."""

    scene: Scene
    display: Display


class Conversation:
    """Get one from `Planner.conversation`. Threads may share it, and then take turns."""

    def __init__(self, setup: Setup, folder: Path | None, images: Path | None, notify: Callable[[str], None]) -> None:
        self._setup, self._folder, self._images, self._notify = setup, folder, images, notify
        self._memory, self._turn = Memory(), threading.RLock()
        self._blocks = 0
        self._shown: _Shown | None = None
        self._objects: Path | str | None = None
        self._waiting_boxes: list[Annotation | str] = []
        self.pictures: set[Path] = set()
        """The picture files that have been opened."""

    @property
    def scene(self) -> Scene | None:
        """Of the present picture."""
        return self._shown.scene if self._shown else None

    @property
    def screen(self) -> Screen | None:
        """Where the audience sees the present picture."""
        return self._screen(self.scene) if self.scene else None

    def show(
        self,
        picture: Picture | Path | str | None,
        *,
        objects: Path | str | None = None,
        boxes: Iterable[Annotation | str] = (),
    ) -> None:
        """The picture from now on; `None` takes it away. What has been said is still remembered.

        `objects` also serves the images in later texts. Without a picture, `boxes` are for the first of those.
        """
        with self._turn:
            self._shown = None if picture is None else self._opened(picture, objects, list(boxes))
            self._objects, self._waiting_boxes = objects, list(boxes) if picture is None else []

    def say(self, text: str | None = None, audio: Path | str | None = None) -> Block:
        """The next block, which follows the earlier ones. Without a text, the recording is transcribed."""
        if block := self.feed(text, audio):
            return block
        raise InputError("the text has no words")

    def feed(self, text: str | None = None, audio: Path | str | None = None) -> Block | None:
        """As `say`, for a piece of a stream. It gives `None` if there is nothing to perform, as for a lone image."""
        samples = None if audio is None else read_audio(Path(audio), RATE)
        if text is None and samples is not None:
            text = transcribe(samples)
            if not any(map(str.isalnum, text)):
                raise InputError("no speech was heard in this recording", audio)
        utterance = Utterance.from_text(text or "")
        with self._turn:
            for notice in utterance.notices:
                self._notify(notice)
            pictures, block = self._pictures_of(utterance), None
            if utterance.text or (utterance.is_directed and audio is None):
                tempo = Tempo(utterance.text, None if samples is None else len(samples) / RATE)
                block = self._block(utterance, pictures, tempo, self._file(audio))
            self._shown = pictures[-1]
            self._waiting_boxes = [] if any(pictures) else self._waiting_boxes
            return block

    def plan(self, text: str | None = None, audio: Path | str | None = None) -> Plan:
        """The next utterance, as a plan that stands alone."""
        block = replace(self.say(text, audio), composition="MERGE")
        return Plan((block,), self._folder and self._folder / "plan.xml")

    def take_back(self, block: str, words: int = 0) -> None:
        """The speaker was interrupted after that many words of the block with that id.

        The rest of it, and every later block, then counts as never said and never shown. The picture stays.
        """
        with self._turn:
            if not re.fullmatch(r"b[1-9]\d{0,11}", block) or int(block[1:]) > self._blocks:
                raise InputError(f'this conversation has no block "{block}"')
            self._memory.take_back(int(block[1:]), max(words, 0))

    def fork(self, notify: Callable[[str], None] | None = None) -> "Conversation":
        """A talk with the same past and picture, that goes on apart from this one. `notify` takes its notices."""
        with self._turn:
            fork = copy.copy(self)
            fork._memory, fork._turn = Memory(self._memory), threading.RLock()
            fork._notify, fork.pictures = notify or self._notify, set(self.pictures)
            return fork

    def warm_up(self) -> None:
        """Load the models and look at the picture now, so that no utterance has to wait for that."""
        reader = BuiltinReader() if type(self._setup.reader) is BuiltinReader else UntaggedReader()
        reader.read("The cup is shaped like this.", Context())
        if self._setup.gestures == "all":
            load_encoder()
        if self.scene and self._setup.gestures != "beats":
            self.scene.prepare()

    def explain(self) -> PIL.Image.Image:
        """The present picture with what was measured in it, and the paths of the latest gestures."""
        from planner.explain import explain

        with self._turn:
            scene, shown = self.scene, [(said, intent) for said in self._memory for intent in said.shown]
        shown = [(said, intent) for said, intent in shown if isinstance(intent.movement, Depiction)][-_EXPLAINED:]
        things = dict.fromkeys(thing for said, intent in shown if said.scene is scene for thing in intent.things)
        movements = [(intent.words, intent.movement) for _, intent in shown]
        forms = [(f'"{words}": {made.note}', made.form) for words, made in movements if isinstance(made, Depiction)]
        return explain(scene.picture.as_image() if scene else None, list(things), forms)

    def _block(self, utterance: Utterance, pictures: list[_Shown | None], tempo: Tempo, audio: File | None) -> Block:
        """Nothing is remembered unless the whole block can be made."""
        spoken = [(passage, shown) for passage, shown in zip(utterance.passages, pictures, strict=True) if passage.text]
        files = {passage.start: shown.display if shown else Display() for passage, shown in spoken}
        if audio and len(set(files.values())) > 1:
            raise InputError("a recording cannot be split where the picture changes; give each picture its own")
        log: list[Said] = []
        for passage, shown in zip(utterance.passages, pictures, strict=True):
            log += self._read(passage, shown.scene if shown else None, utterance.text, log)
        sentences = [said.sentence for said in log]
        if languages := " and ".join(dict.fromkeys(one.foreign for one in sentences if one.foreign)):
            self._notify(f"the planner reads English only, so the text in {languages} gets beats and nothing else")
        layout = Layout(tempo, _places_to_wait(sentences, tempo) if self._setup.waits and not audio else [])
        if self._setup.gestures != "beats":
            self._choose(log, layout)
        beats = (sparing_beats if self._setup.gestures == "auto" else dense_beats)(sentences, layout.slots, tempo)
        files = files or {0: pictures[-1].display if pictures[-1] else Display()}
        block = BlockWriter(utterance.text, tempo, layout.slots, beats, files).block(f"b{self._blocks + 1}", audio)
        if len(block.behaviors) > MAX_BEHAVIORS:
            raise InputError(
                f"the text needs more than the {MAX_BEHAVIORS:,} behaviours that a plan may have; split it"
            )
        self._memory.extend(log)
        self._blocks += 1
        return replace(block, composition="APPEND")

    def _read(self, passage: Passage, scene: Scene | None, text: str, before: list[Said]) -> list[Said]:
        """`text` is the whole utterance's, and `before` has its sentences so far."""
        if not (passage.text or passage.directions):
            return []
        reader = self._setup.reader
        if scene and self._setup.gestures != "beats":
            reader = with_references(reader, scene)
        if passage.directions:
            reader = DirectedReader(reader, passage.directions)
        context = Context([said.sentence for said in (*self._memory, *before)], scene.labels if scene else frozenset())
        log = []
        for sentence in reader.read(passage.text, context):
            start = min(passage.start + sentence.start, len(text))
            log.append(
                Said(
                    block=self._blocks + 1,
                    sentence=replace(sentence, start=start),
                    scene=scene,
                    words=[start + word.start() for word in re.finditer(r"\S+", sentence.text)],
                    first_word=text.count(" ", 0, start),
                )
            )
        return log

    def _choose(self, log: list[Said], layout: Layout) -> None:
        """Each sentence's gestures are timed before the next is looked at, so only those that fit count as shown."""
        sparing = self._setup.gestures == "auto"
        manner = Manner(viewpoint=self._setup.viewpoint, parts=sparing)
        subjects = [idea.subject for said in log for idea in said.sentence.ideas if idea.subject]
        described_later = {subject.antecedent for subject in subjects if subject.antecedent}
        earlier = Memory(self._memory)
        for number, said in enumerate(log, 1):
            scene = said.scene
            later = [one.sentence for one in log[number:] if one.scene is scene]
            grounder = Grounder(scene, manner.viewpoint, earlier.meant(scene), said.sentence, later) if scene else None
            chooser = (SparingChooser if sparing else PaperChooser)(
                said, list(earlier), grounder, manner, self._notify, following=later[0].ideas if later else ()
            )
            intents = chooser.choose(described_later)
            if scene and (screen := self._screen(scene)):
                intents = at_screen(chooser, intents, screen)
            for intent in sorted(intents, key=lambda intent: intent.anchor):
                said.shown.append(intent)
                for dropped in layout.add(intent):
                    for one in log:
                        one.shown = [kept for kept in one.shown if kept.idea is not dropped.idea]
                    if dropped.need is not Need.OPTIONAL:
                        self._notify(f'the speech leaves no time for the gesture for "{dropped.words}"')
            said.meant = grounder.meant if grounder else {}
            earlier.extend([said])

    def _pictures_of(self, utterance: Utterance) -> list[_Shown | None]:
        """For each passage."""
        pictures, boxes = [self._shown], self._waiting_boxes
        for image in filter(None, (passage.image for passage in utterance.passages)):
            pictures.append(self._image(image, boxes) if self._images else pictures[-1])
            boxes = [] if pictures[-1] else boxes
        return pictures

    def _image(self, image: Image, boxes: list[Annotation | str]) -> _Shown | None:
        if (path := image_path(image, self._images or Path())) is None:
            self._notify(
                f"{image.address[:80]} is not fetched, so there is no picture from there on; save it as a file"
            )
            return None
        try:
            picture = Picture.from_file(path)
        except InputError as error:
            raise InputError(str(error), line=image.line if image.line > 1 else None) from error
        # A picture that comes back keeps what was found in it.
        known = (scene for scene in (self.scene, *(said.scene for said in self._memory)) if scene)
        if scene := next((scene for scene in known if scene.picture == picture), None):
            self.pictures.add(path)
            return _Shown(scene, Display(self._file(path), self._screen(scene)))
        return self._opened(picture, self._objects, boxes)

    def _opened(
        self, picture: Picture | Path | str, objects: Path | str | None, boxes: list[Annotation | str]
    ) -> _Shown:
        scene = self._setup.analyzer.open(picture, objects, boxes)
        self.pictures.update(filter(None, [scene.picture.path]))
        return _Shown(scene, Display(self._file(scene.picture.path), self._screen(scene)))

    def _screen(self, scene: Scene) -> Screen | None:
        return screen_for(self._setup.screen, scene.picture.size) if self._setup.screen else None

    def _file(self, path: Path | str | None) -> File | None:
        if path is None:
            return None
        name = path if self._folder is None else path_from(self._folder, Path(path))
        return File(Path(name).as_posix(), file_sha256(path))


def _places_to_wait(sentences: list[Sentence], tempo: Tempo) -> list[int]:
    """The best come last: the ends of sentences."""
    clauses = [one.start + clause for one in sentences for clause in one.clauses[1:]]
    return clauses + [one.start for one in sentences if one.text and tempo.word_start(one.start) == one.start]
