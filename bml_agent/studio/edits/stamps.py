"""How the file tells the planner's proposals from the user's own work.

A proposal's comment ends in a checksum of the behaviour and its word. Any change, on the page or in an editor, makes
the checksum wrong, and the behaviour is then the user's.
"""

import re
import zlib
from dataclasses import replace

from bml_agent.studio.document import Document
from bml_agent.studio.edits.references import add_mark, anchor, block_of, mark_of, with_references
from realizer.schedule import Event
from schemas import Behavior, SyncRef
from schemas.plan import Manual
from schemas.writer import behavior_lines

DECLINED = "no_gesture"
"""The planner proposes nothing on a word whose mark begins with this."""

_STAMP = re.compile(r"\s*\(proposed ([0-9a-f]{6})\)$")


def was_proposed(behavior: Behavior) -> bool:
    return bool(_STAMP.search(behavior.comment or ""))


def is_untouched(document: Document, id: str) -> bool:
    stamp = _STAMP.search(document.behaviors[id].comment or "")
    return stamp is not None and stamp[1] == _checksum(document, id)


def stamp(document: Document, id: str) -> None:
    behavior = document.behaviors[id]
    comment = f"{without_stamp(behavior).comment or ''} (proposed {_checksum(document, id)})".strip()
    document.behaviors[id] = replace(behavior, comment=comment)


def without_stamp(behavior: Behavior) -> Behavior:
    return replace(behavior, comment=_STAMP.sub("", behavior.comment or "") or None)


def decline(document: Document, event: Event) -> None:
    """The user takes a proposed gesture off its word, so planning again must not put it back."""
    ref, _ = anchor(document, event)
    if ref and isinstance(event.behavior, Manual) and is_untouched(document, event.id):
        mark = mark_of(document, event.block, ref)
        assert mark
        add_mark(document, f"{event.block}:{ref.behavior}", mark.offset, DECLINED)


def _checksum(document: Document, id: str) -> str:
    def by_word(ref: SyncRef) -> SyncRef:
        if not (mark := mark_of(document, block_of(id), ref)):
            return ref
        text = document.speech(f"{ref.block or block_of(id)}:{ref.behavior}").text
        return replace(ref, point=text[mark.offset :].partition(" ")[0] or "end")

    bare = replace(with_references(document.behaviors[id], by_word), id="", comment=None)
    return f"{zlib.crc32(' '.join(' '.join(behavior_lines(bare)).split()).encode()):08x}"[:6]
