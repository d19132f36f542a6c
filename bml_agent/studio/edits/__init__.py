"""What the page can do to a plan. Each edit takes a `Document` and the page's arguments, and gives an `Edited`."""

from collections.abc import Callable

from bml_agent.studio.edits import forms, gestures, speech, timing
from bml_agent.studio.edits.result import Edited

EDITS: dict[str, Callable[..., Edited]] = {
    "point": forms.move_point,
    "add-point": forms.add_point,
    "remove-point": forms.remove_point,
    "size": forms.resize,
    "grip": forms.set_grip,
    "word": timing.move_to_word,
    "edge": timing.move_edge,
    "add": gestures.add_lexeme,
    "draw": gestures.add_drawing,
    "point-at": gestures.add_pointing,
    "copy": gestures.copy,
    "delete": gestures.delete,
    "words": speech.set_words,
    "picture": speech.set_picture,
    "voice": speech.set_voice,
}

__all__ = ["EDITS", "Edited"]
