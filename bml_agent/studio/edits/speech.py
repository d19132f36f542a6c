"""Changing what is said: the words, the voice, and the picture on show."""

import re
from dataclasses import replace

from bml_agent.studio.document import Document
from bml_agent.studio.edits import stamps
from bml_agent.studio.edits.result import Edited
from bml_support.picture import Picture
from schemas import InputError, Screen, Speech, file_sha256
from schemas.limits import MAX_TEXT_CHARACTERS

_NOT_TEXT = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def set_words(document: Document, id: str | None, text: str, picture: str | None = None) -> Edited:
    """Without an id, this is a new speech at the plan's end, about `picture`."""
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(f"a speech may have {MAX_TEXT_CHARACTERS:,} characters at most")
    text = " ".join(_NOT_TEXT.sub(" ", text).split())
    if not text:
        raise InputError("a speech needs some words")
    if id is None:
        speech = Speech(id="s", text=text)
        document.add(document.plan.blocks[-1].id, _showing(document, speech, picture) if picture else speech)
        return Edited(document)
    proposals = [name for name in document.behaviors if stamps.is_untouched(document, name)]
    document = document.with_words({id: text})
    for name in proposals:  # Another word under its mark does not make a proposal the user's.
        stamps.stamp(document, name)
    return Edited(document)


def set_voice(document: Document, voice: str) -> Edited:
    """For every speech. An empty name is the default voice."""
    for id, speech in document.speeches.items():
        document.behaviors[id] = replace(speech, voice=voice.strip() or None)
    return Edited(document)


def set_picture(document: Document, id: str, picture: str) -> Edited:
    """For that speech, and every other that shows what it shows now."""
    old = document.speech(id).picture
    for name, speech in document.speeches.items():
        if speech.picture == old:
            document.behaviors[name] = _showing(document, speech, picture)
    return Edited(document)


def _showing(document: Document, speech: Speech, picture: str) -> Speech:
    path = document.plan.resolve(picture)
    screen = speech.screen and _fitted(speech.screen, *Picture.from_file(path).size)
    return replace(speech, picture=picture, picture_sha256=file_sha256(path), screen=screen)


def _fitted(screen: Screen, width: int, height: int) -> Screen:
    """As wide as it is, about the same middle, in the picture's proportions."""
    (x0, y0, z0), (x1, y1, z1) = screen.top_left, screen.bottom_right
    half = abs(complex(x1 - x0, z1 - z0)) * height / width / 2
    return Screen((x0, round((y0 + y1) / 2 + half, 1), z0), (x1, round((y0 + y1) / 2 - half, 1), z1))
