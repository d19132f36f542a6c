"""One speaker, one picture, and what has been said and shown so far."""

import os
import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PIL import Image

from bml_support.audio import read_audio
from bml_support.errors import InputError
from bml_support.voiced import RATE
from planner.gestures.beats import beat_words
from planner.gestures.block import BlockWriter
from planner.gestures.choice import Chooser
from planner.gestures.intent import Intent, Need
from planner.gestures.tempo import Tempo
from planner.gestures.timing import lay_out
from planner.language.novelty import load_encoder
from planner.language.plain import Plain
from planner.language.reader import Reader
from planner.language.transcription import transcribe
from planner.scene import Scene
from schemas.limits import MAX_BEHAVIORS, MAX_TEXT_CHARACTERS
from schemas.plan import Block, Plan

_EXPLAINED = 12
"""The most gestures that an explanation shows."""


class Conversation:
    """Get one from `Planner.conversation`."""

    def __init__(
        self, scene: Scene, reader: Reader, chooser: Chooser | None, folder: Path | None, notify: Callable[[str], None]
    ) -> None:
        self.scene = scene
        self._reader, self._chooser, self._folder, self._notify = reader, chooser, folder, notify
        self._blocks = 0
        self._shown: list[Intent] = []

    def say(self, text: str | None = None, audio: Path | str | None = None) -> Block:
        """The next block, which follows the earlier ones. Without a text, the recording is transcribed."""
        text, seconds = _words(text, None if audio is None else Path(audio))
        plain = Plain.of(text)
        sentences = self._reader.read(plain.text)
        if languages := " and ".join(dict.fromkeys(one.foreign for one in sentences if one.foreign)):
            self._notify(f"the planner reads English only, so the text in {languages} gets beats and nothing else")
        intents = self._chooser.choose(sentences) if self._chooser else []
        tempo = Tempo(plain.text, seconds)
        # The end of a sentence is the best place to wait, so those come last.
        clauses = [one.start + clause for one in sentences for clause in one.clauses[1:]]
        clauses += [one.start for one in sentences if tempo.word_start(one.start) == one.start]
        slots = lay_out(intents, tempo, clauses if audio is None else [])
        self._report_dropped(intents, [slot.intent for slot in slots])
        self._shown = [*self._shown, *(slot.intent for slot in slots if slot.intent.things)][-_EXPLAINED:]
        self._blocks += 1
        writer = BlockWriter(plain, tempo, slots, beat_words(sentences, slots, tempo))
        block = writer.block(f"b{self._blocks}", self._named(self.scene.picture.path), self._named(audio))
        if len(block.behaviors) > MAX_BEHAVIORS:
            raise InputError(
                f"the text needs more than the {MAX_BEHAVIORS:,} behaviours that a plan may have; split it"
            )
        return replace(block, composition="APPEND")

    def plan(self, text: str | None = None, audio: Path | str | None = None) -> Plan:
        """The next utterance, as a plan that stands alone."""
        block = replace(self.say(text, audio), composition="MERGE")
        return Plan((block,), self._folder and self._folder / "plan.xml")

    def warm_up(self) -> None:
        """Load the models and look at the picture now, so that no utterance has to wait for that."""
        Reader().read("The cup is shaped like this.")
        if self._chooser:
            load_encoder()
            self.scene.prepare()

    def explain(self) -> Image.Image:
        """The picture with what was measured in it, and the paths of the latest gestures."""
        from planner.explain import explain

        things = list(dict.fromkeys(thing for intent in self._shown for thing in intent.things))
        forms = [(f'"{intent.words}": {intent.depiction.note}', intent.depiction.form) for intent in self._shown]
        return explain(self.scene.picture.as_image(), things, forms)

    def _named(self, path: Path | str | None) -> str | None:
        """A file's path as the plan gives it."""
        if path is None:
            return None
        return Path(
            path if self._folder is None else os.path.relpath(Path(path).resolve(), self._folder.resolve())
        ).as_posix()

    def _report_dropped(self, intents: list[Intent], kept: list[Intent]) -> None:
        depicted = {id(intent.depict) for intent in kept}
        for intent in intents:
            if intent.need is not Need.OPTIONAL and id(intent.depict) not in depicted:
                self._notify(f'the speech leaves no time for the gesture for "{intent.words}"')


def clean_text(text: str) -> str:
    """With single spaces, and without the characters that XML forbids or that nobody can see."""
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(f"the text has {len(text):,} characters, and may have {MAX_TEXT_CHARACTERS:,} at most")
    if re.search("[\ud800-\udfff]", text):
        raise InputError("the text is not UTF-8")
    text = " ".join(re.sub("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff\ufffe\uffff]", "", text).split())
    if not any(map(str.isalnum, text)):
        raise InputError("the text has no words")
    return unicodedata.normalize("NFC", text)


def _words(text: str | None, audio: Path | None) -> tuple[str, float | None]:
    """The text, and the length of its recording."""
    if audio is None:
        return clean_text(text or ""), None
    samples = read_audio(audio, RATE)
    if text is None:
        text = transcribe(samples)
        if not any(map(str.isalnum, text)):
            raise InputError("no speech was heard in this recording", audio)
    return clean_text(text), len(samples) / RATE
