"""A plan's text beside its performance: which tag is which behaviour."""

from collections.abc import Iterator

from bml_agent.studio.markup import Markup, Tag
from realizer.performance import Performance
from realizer.schedule.timeline import Event
from schemas import Behavior, InputError, Plan, parse_plan
from schemas.names import FORM_TYPE


class Document(Markup):
    def __init__(self, data: bytes, performance: Performance) -> None:
        super().__init__(data)
        self.plan = performance.plan
        self._events = {event.id: event for event in performance.timeline.events}
        tags = (tag for block in self.root.find("bml") for tag in _members(block))
        self._tags = dict(zip(_behaviors(self.plan), tags, strict=False))

    def event(self, id: str) -> Event:
        if id not in self._events:
            raise InputError(f"{id} does not play")
        return self._events[id]

    def tag(self, event: Event) -> Tag:
        return self._tags[event.id]

    def hands(self, event: Event) -> list[Tag]:
        """The `<hand>` tags of the form that plays."""
        forms = [tag for tag in self.tag(event).named("description") if self.get(tag, "type") == FORM_TYPE]
        return list(max(forms, key=lambda tag: float(self.get(tag, "priority") or 0)).find("hand"))

    def lines(self, event: Event) -> tuple[int, int]:
        """Its first and last line."""
        tag, first = self.tag(event), event.behavior.line or 1
        return first, first + self.text.count("\n", tag.start, tag.end)

    def checked(self, expected: dict[str, Behavior]) -> bytes:
        """The changed file, provided that it reads as the old plan with exactly these behaviours replaced."""
        data = self.as_bytes()
        try:
            same = _behaviors(parse_plan(data)) == _behaviors(self.plan) | expected
        except InputError as error:
            raise InputError(f"this change would break the plan: {error.message}") from error
        if not same:
            raise InputError("this part of the file is written in a way that only a text editor can change")
        return data


def _behaviors(plan: Plan) -> dict[str, Behavior]:
    return {f"{block.id}:{behavior.id}": behavior for block in plan.blocks for behavior in block.behaviors}


def _members(parent: Tag) -> Iterator[Tag]:
    for tag in parent.children:
        if tag.name == "required":
            yield from _members(tag)
        elif tag.name != "constraint":
            yield tag
