"""A plan's text beside its timeline. Edits say what its behaviours should be, and it changes the text to match."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import count

from bml_agent.studio.markup import Markup, Tag
from bml_agent.studio.patches import ONLY_BY_HAND, lines_of, patch, patch_words
from realizer.schedule import Event, Timeline
from schemas import Behavior, InputError, Plan, Speech, parse_plan
from schemas.plan import Manual


class Document:
    """Behaviours are named `block:behaviour`."""

    def __init__(self, data: bytes, plan: Plan, timeline: Timeline) -> None:
        self.markup, self.plan, self.timeline = Markup(data), plan, timeline
        self.behaviors = _behaviors(plan)
        """As they are to be. Put a changed one in, or delete one; new ones come by `add`."""
        self.events = {event.id: event for event in timeline.events}
        self._read = dict(self.behaviors)
        self._blocks = dict(zip((block.id for block in plan.blocks), self.markup.root.find("bml"), strict=False))
        tags = (tag for block in self._blocks.values() for tag in _members(block))
        self._tags = dict(zip(self._read, tags, strict=False))
        self._added: dict[str, float] = {}

    def event(self, id: str) -> Event:
        if id not in self.events:
            raise InputError(f"{id} does not play")
        return self.events[id]

    def tag(self, id: str) -> Tag:
        return self._tags[id]

    def block_tag(self, block: str) -> Tag:
        return self._blocks[block]

    def speech(self, id: str) -> Speech:
        if not isinstance(speech := self.behaviors.get(id), Speech):
            raise InputError(f"{id} is not a speech")
        return speech

    @property
    def speeches(self) -> dict[str, Speech]:
        return {id: behavior for id, behavior in self.behaviors.items() if isinstance(behavior, Speech)}

    def picture_of(self, speech: Speech) -> str | None:
        """The picture on show. A plan may also name its picture in its gestures alone."""
        return speech.picture or self._gestures_picture

    @cached_property
    def _gestures_picture(self) -> str | None:
        if any(speech.picture for speech in self.speeches.values()):
            return None
        forms = (behavior.form for behavior in self.behaviors.values() if isinstance(behavior, Manual))
        return next((form.picture for form in forms if form and form.picture), None)

    def in_block(self, block: str) -> dict[str, Behavior]:
        return {id: behavior for id, behavior in self.behaviors.items() if id == f"{block}:{behavior.id}"}

    def lines(self, id: str) -> tuple[int, int]:
        """Its first and last line."""
        tag, first = self._tags[id], self._read[id].line or 1
        return first, first + self.markup.text.count("\n", tag.start, tag.end)

    def add(self, block: str, behavior: Behavior, time: float = math.inf) -> str:
        """It is written among the behaviours of about that time. Its id is numbered if it is taken, and returned."""
        stem = behavior.id.rstrip("0123456789")
        ids = (f"{stem}{number}" for number in count(1))
        name = next(name for name in ids if f"{block}:{name}" not in self.behaviors)
        self.behaviors[id := f"{block}:{name}"] = replace(behavior, id=name)
        self._added[id] = time
        return id

    def with_words(self, texts: dict[str, str]) -> "Document":
        """A new document in which those speeches have those words. Its timeline is still the old words'."""
        for id, text in texts.items():
            patch_words(self.markup, self._tags[id], self.speech(id).text, text)
        data = self.markup.as_bytes()
        changed = Document(data, self._parsed(data), self.timeline)
        if any(changed.speech(id).text.split() != text.split() for id, text in texts.items()):
            raise InputError(ONLY_BY_HAND)
        return changed

    def as_bytes(self) -> bytes:
        """The changed file, provided that it reads as exactly the behaviours that are wanted. Call it once."""
        for id, old in self._read.items():
            tag, new = self._tags[id], self.behaviors.get(id)
            if new is None or id in self._added:
                self._remove(tag, old)
            elif new is not old:
                patch(self.markup, tag, old, new)
        for block in self._blocks:
            self._write_added(block)
        data = self.markup.as_bytes()
        if _comparable(_behaviors(self._parsed(data))) != _comparable(self.behaviors):
            raise InputError(ONLY_BY_HAND)
        return data

    def _parsed(self, data: bytes) -> Plan:
        try:
            return replace(parse_plan(data, self.plan.source), allowed=self.plan.allowed)
        except InputError as error:
            raise InputError(f"this change would break the plan: {error.message}") from error

    def _remove(self, tag: Tag, behavior: Behavior) -> None:
        if behavior.required:
            wrappers = (wrapper for block in self._blocks.values() for wrapper in block.named("required"))
            tag = next((wrapper for wrapper in wrappers if wrapper.children == [tag]), tag)
        self.markup.remove(tag.start_with_comment, tag.end)

    def _write_added(self, block: str) -> None:
        added = [id for id in self.in_block(block) if id in self._added]
        parent, lines = self._blocks[block], defaultdict[Tag | None, list[str]](list)
        staying = [id for id in self.in_block(block) if id not in self._added and self._tags[id] in parent.children]
        for id in sorted(added, key=lambda id: self._added[id]):
            later = next(self._later(staying, self._added[id]), None)
            lines[self._tags[later] if later else None] += lines_of(self.behaviors[id], parent.prefix)
        for tag, written in lines.items():
            if tag:
                self.markup.insert(tag.start_with_comment, written)
            else:
                self.markup.append(parent, written)

    def _later(self, ids: Iterable[str], time: float) -> Iterator[str]:
        events = (self.events[id] for id in ids if id in self.events)
        return (event.id for event in events if not event.utterance and event.times.get("ready", event.start) > time)


def _behaviors(plan: Plan) -> dict[str, Behavior]:
    return {f"{block.id}:{behavior.id}": behavior for block in plan.blocks for behavior in block.behaviors}


def _comparable(behaviors: dict[str, Behavior]) -> dict[str, Behavior]:
    """Marks on one word may stand in any order."""
    return {
        id: replace(b, marks=tuple(sorted(b.marks, key=lambda mark: mark.id))) if isinstance(b, Speech) else b
        for id, b in behaviors.items()
    }


def _members(parent: Tag) -> Iterator[Tag]:
    for tag in parent.children:
        if tag.name == "required":
            yield from _members(tag)
        elif tag.name != "constraint":
            yield tag
