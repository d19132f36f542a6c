"""One speaker's utterances in turn. Each goes through the planner's four steps: read, find, choose, form."""

import re
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image

from bml_support.audio import read_audio
from bml_support.errors import InputError
from bml_support.files import path_from
from bml_support.voiced import RATE
from planner.forms import Manner
from planner.gestures.beats import beat_words
from planner.gestures.block import BlockWriter, File
from planner.gestures.choice import Chooser
from planner.gestures.intent import Need
from planner.gestures.memory import Memory, Said
from planner.gestures.timing import Layout
from planner.grounding import Grounder, View
from planner.ideas import Phrase, Sentence
from planner.language.novelty import load_encoder
from planner.language.tempo import Tempo
from planner.readers import BuiltinReader, Context, Reader
from planner.scene import Annotation, Picture, Scene, SceneAnalyzer
from planner.text import spoken
from planner.transcription import transcribe
from schemas import Block, Plan, file_sha256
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


class Conversation:
    """Get one from `Planner.conversation`."""

    def __init__(self, setup: Setup, folder: Path | None, notify: Callable[[str], None]) -> None:
        self._setup, self._folder, self._notify = setup, folder, notify
        self._memory, self._turn = Memory(), threading.RLock()
        self._blocks = 0
        self._missed: set[str] = set()
        self._view: View

    @property
    def scene(self) -> Scene:
        return self._view.scene

    def show(
        self,
        picture: Picture | Path | str,
        *,
        objects: Path | str | None = None,
        boxes: Iterable[Annotation | str] = (),
    ) -> None:
        """The picture of the utterances from now on. What has been said is still remembered."""
        with self._turn:
            self._view = View(self._setup.analyzer.open(picture, objects, boxes))

    def say(self, text: str | None = None, audio: Path | str | None = None) -> Block:
        """The next block, which follows the earlier ones. Without a text, the recording is transcribed."""
        with self._turn:
            text, seconds = _words(text, None if audio is None else Path(audio))
            name, tempo = f"b{self._blocks + 1}", Tempo(text, seconds)
            sentences = self._read(text)
            # The end of a sentence is the best place to wait, so those come last.
            clauses = [one.start + clause for one in sentences for clause in one.clauses[1:]]
            clauses += [one.start for one in sentences if tempo.word_start(one.start) == one.start]
            layout = Layout(tempo, clauses if audio is None else [])
            said = self._choose(name, text, sentences, layout)
            writer = BlockWriter(text, tempo, layout.slots, beat_words(sentences, layout.slots, tempo))
            block = writer.block(name, self._file(self.scene.picture.path), self._file(audio))
            if len(block.behaviors) > MAX_BEHAVIORS:
                raise InputError(
                    f"the text needs more than the {MAX_BEHAVIORS:,} behaviours that a plan may have; split it"
                )
            self._memory.extend(said)
            self._blocks += 1
            return replace(block, composition="APPEND")

    def plan(self, text: str | None = None, audio: Path | str | None = None) -> Plan:
        """The next utterance, as a plan that stands alone."""
        block = replace(self.say(text, audio), composition="MERGE")
        return Plan((block,), self._folder and self._folder / "plan.xml")

    def take_back(self, block: str, words: int = 0) -> None:
        """The speaker was interrupted after that many words of the block with that id.

        The rest of it, and every later block, then counts as never said and never shown.
        """
        with self._turn:
            names = [f"b{number}" for number in range(1, self._blocks + 1)]
            if block not in names:
                raise InputError(f'this conversation has no block "{block}"')
            self._memory.take_back(set(names[names.index(block) + 1 :]), block, max(words, 0))

    def warm_up(self) -> None:
        """Load the models and look at the picture now, so that no utterance has to wait for that."""
        BuiltinReader().read("The cup is shaped like this.", Context())
        if self._setup.gestures != "beats":
            load_encoder()
            self._view.prepare()

    def explain(self) -> Image.Image:
        """The picture with what was measured in it, and the paths of the latest gestures."""
        from planner.explain import explain

        shown = [intent for said in self._memory for intent in said.shown if intent.things][-_EXPLAINED:]
        things = list(dict.fromkeys(thing for intent in shown for thing in intent.things))
        forms = [(f'"{intent.words}": {intent.depiction.note}', intent.depiction.form) for intent in shown]
        return explain(self.scene.picture.as_image(), things, forms)

    def _read(self, text: str) -> list[Sentence]:
        context = Context([said.sentence for said in self._memory], self.scene.labels)
        sentences = self._setup.reader.read(text, context)
        if languages := " and ".join(dict.fromkeys(one.foreign for one in sentences if one.foreign)):
            self._notify(f"the planner reads English only, so the text in {languages} gets beats and nothing else")
        return sentences

    def _choose(self, block: str, text: str, sentences: list[Sentence], layout: Layout) -> list[Said]:
        """Each sentence's gestures are timed before the next is looked at, so only those that fit count as shown."""
        described_later = {idea.subject.antecedent for one in sentences for idea in one.ideas if idea.subject}
        manner = Manner(viewpoint=self._setup.viewpoint, parts=self._setup.gestures == "auto")
        log: list[Said] = []
        for sentence in sentences:
            earlier = [*self._memory, *log]
            words = [word.start() + sentence.start for word in re.finditer(r"\S+", sentence.text)]
            log.append(said := Said(block, sentence, words, first_word=text.count(" ", 0, sentence.start)))
            if self._setup.gestures == "beats":
                continue
            meant = {phrase: things for one in earlier for phrase, things in one.meant.get(self._view, {}).items()}
            grounder = Grounder(self._view, manner.viewpoint, meant)
            chooser = Chooser(said, earlier, grounder, manner, self._setup.gestures == "auto", self._report)
            for intent in chooser.choose({phrase for phrase in described_later if phrase}):
                layout.add(intent)
            said.meant[self._view] = grounder.meant
            for one in log:
                one.shown = [
                    slot.intent
                    for slot in layout.slots
                    if 0 <= slot.intent.anchor - one.sentence.start < len(one.sentence.text)
                ]
        for intent in layout.dropped:
            if intent.need is not Need.OPTIONAL:
                self._notify(f'the speech leaves no time for the gesture for "{intent.words}"')
        return log

    def _report(self, phrase: Phrase | None, message: str, again: bool) -> None:
        """A thing that is merely mentioned is reported only the first time."""
        if again or (phrase and phrase.nouns and not phrase.doubtful and phrase.nouns[-1] not in self._missed):
            self._notify(message)
        self._missed.update(phrase.nouns if phrase else ())

    def _file(self, path: Path | str | None) -> File | None:
        if path is None:
            return None
        name = path if self._folder is None else path_from(self._folder, Path(path))
        return File(Path(name).as_posix(), file_sha256(path))


def _words(text: str | None, audio: Path | None) -> tuple[str, float | None]:
    """The text, and the length of its recording."""
    samples = None if audio is None else read_audio(audio, RATE)
    heard = text is None and samples is not None
    text = spoken(transcribe(samples) if text is None and samples is not None else text or "").text
    if not any(map(str.isalnum, text)):
        raise (
            InputError("no speech was heard in this recording", audio) if heard else InputError("the text has no words")
        )
    return text, None if samples is None else len(samples) / RATE
