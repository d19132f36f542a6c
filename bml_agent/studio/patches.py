"""The least change to a behaviour's XML that makes it say something else."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from html import escape
from itertools import islice

from bml_agent.studio.markup import Letter, Markup, Tag
from schemas import Behavior, Form, Gesture, InputError, Speech
from schemas.form import Vector
from schemas.names import FORM_NAMESPACE, FORM_TYPE
from schemas.plan import Manual
from schemas.writer import attribute_text, behavior_lines, comment_text

ONLY_BY_HAND = "this part of the file is written in a way that only a text editor can change"

_GRIP = ("shape", "palm", "fingers")
_NUMBER = re.compile(r"[^\s,;()]+")
_BML_ELEMENT = re.compile(r"(</?)(?=(?:speech|text|sync|gesture|pointing|gaze|head|faceLexeme|description)\b)")
_SPEECH_ATTRIBUTES = {"voice": "voice", "picture": "picture", "picture_sha256": "pictureSha256", "screen": "screen"}


def lines_of(behavior: Behavior, prefix: str) -> list[str]:
    """Its XML, for a file that writes BML's elements with that prefix."""
    return [_BML_ELEMENT.sub(rf"\g<1>{prefix}", line) for line in behavior_lines(behavior)]


def patch(markup: Markup, tag: Tag, old: Behavior, new: Behavior) -> None:
    """Everything but a speech's words, which `patch_words` changes."""
    if new.comment != old.comment and new.comment and tag.comment:
        markup.replace(*tag.comment, comment_text(new.comment))
    for point in old.points:
        if old.sync.get(point) != new.sync.get(point):
            # Older dialects spell strokeStart with an underscore or a hyphen.
            name = next((name for name in tag.values if re.sub("[-_]", "", name).lower() == point.lower()), point)
            markup.set(tag, name, _text(new.sync.get(point)))
    _patch_attributes(markup, tag, old, new, ("target", "mode"))
    if isinstance(old, Speech) and isinstance(new, Speech):
        _patch_speech(markup, tag, old, new)
    if isinstance(old, Manual) and isinstance(new, Manual) and new.form and new.form != old.form:
        _patch_form(markup, tag, old.form, new.form)


def patch_words(markup: Markup, tag: Tag, old: str, new: str) -> None:
    """Only the words that differ are touched, so each mark stays with its word, or with the one that replaces it."""
    letters = markup.letters(tag)
    old_words, new_words = old.split(), new.split()
    written = [list(islice(letters, len(word))) for word in old_words]
    if not written or list(map(len, written)) != list(map(len, old_words)):
        raise InputError(ONLY_BY_HAND)
    for kind, first, last, new_first, new_last in SequenceMatcher(None, old_words, new_words).get_opcodes():
        if kind == "equal":
            continue
        words = [escape(word, quote=False) for word in new_words[new_first:new_last]]
        for index in range(first, last):
            word = words.pop(0) if words else ""
            _replace_word(markup, written[index], word)
            if not word:
                _remove_space(markup, written[index], before=last == len(written))
        if words and last:
            letter = written[last - 1][-1]
            markup.replace(letter.end, letter.end, letter.beside(" " + " ".join(words)))
        elif words:  # Before the first word's marks too.
            start = next(tag.find("text"), tag).inside[0]
            start += len(markup.text[start : tag.end]) - len(markup.text[start : tag.end].lstrip())
            markup.replace(start, start, " ".join(words) + " ")


def _replace_word(markup: Markup, letters: Sequence[Letter], word: str) -> None:
    for letter in letters:
        markup.replace(letter.start, letter.end, letter.beside(word) if letter is letters[0] else "")


def _remove_space(markup: Markup, letters: Sequence[Letter], *, before: bool) -> None:
    place = letters[0].start - 1 if before else letters[-1].end
    if markup.text[place] == " ":
        markup.replace(place, place + 1, "")


def _text(value: object) -> str | None:
    return None if value is None or value == () else attribute_text(value)


def _patch_attributes(markup: Markup, tag: Tag, old: object, new: object, names: Sequence[str]) -> None:
    for name in names:
        if getattr(old, name, None) != getattr(new, name, None):
            markup.set(tag, name, _text(getattr(new, name)))


def _patch_speech(markup: Markup, tag: Tag, old: Speech, new: Speech) -> None:
    changed = {field: name for field, name in _SPEECH_ATTRIBUTES.items() if getattr(old, field) != getattr(new, field)}
    declared = next((name for name in tag.values if markup.get(tag, name) == FORM_NAMESPACE), None)
    for field, name in changed.items():
        if not (written := next((key for key in tag.values if key.endswith(f":{name}")), None)) and not declared:
            markup.set(tag, declared := "xmlns:form", FORM_NAMESPACE)
        markup.set(tag, written or f"{str(declared).removeprefix('xmlns:')}:{name}", _text(getattr(new, field)))

    marks = tag.find("sync", "tm", "mark")
    tags = {markup.get(mark, "id") or markup.get(mark, "name"): mark for mark in marks}
    for mark in set(old.marks) - set(new.marks):
        if mark.id not in tags:
            raise InputError(ONLY_BY_HAND)
        markup.remove(tags[mark.id].start, tags[mark.id].end)
    if placed := [mark for mark in new.marks if mark not in old.marks]:
        letters = list(markup.letters(tag))
        for mark in placed:
            moved = tags.get(mark.id)
            text = markup.text[moved.start : moved.end] if moved else f'<{tag.prefix}sync id="{escape(mark.id)}"/>'
            index = len(new.text[: mark.offset].replace(" ", ""))
            letter = letters[min(index, len(letters) - 1)]
            place = letter.start if index < len(letters) else letter.end
            markup.replace(place, place, letter.beside(text))


def _patch_form(markup: Markup, tag: Tag, old: Form | None, new: Form) -> None:
    if old is None:
        lines = lines_of(Gesture(id="g", lexeme="G", form=new), tag.prefix)[1:-1]
        markup.append(tag, [line.removeprefix("  ") for line in lines])
        return
    descriptions = [child for child in tag.named("description") if markup.get(child, "type") == FORM_TYPE]
    playing = max(descriptions, key=lambda child: float(markup.get(child, "priority") or 0))
    for hand_tag, old_hand, new_hand in zip(playing.find("hand"), old.hands, new.hands, strict=False):
        _patch_attributes(markup, hand_tag, old_hand, new_hand, ("side", *_GRIP))
        strokes = list(zip(hand_tag.named("stroke"), old_hand.strokes, strict=False))
        if len(new_hand.strokes) < len(strokes):
            gone = next((i for i, stroke in enumerate(new_hand.strokes) if stroke != strokes[i][1]), -1)
            stroke_tag, _ = strokes.pop(gone)
            markup.remove(stroke_tag.start, stroke_tag.end)
        for (stroke_tag, before), after in zip(strokes, new_hand.strokes, strict=False):
            _patch_attributes(markup, stroke_tag, before, after, ("start", "smooth", *_GRIP))
            _patch_points(markup, stroke_tag, "points", before.points, after.points)
            _patch_points(markup, stroke_tag, "at", before.at, after.at)


def _patch_points(markup: Markup, tag: Tag, name: str, old: Sequence[Vector], new: Sequence[Vector]) -> None:
    """Numbers that stay the same keep their spelling."""
    if old == new:
        return
    if not (old and new):
        markup.set(tag, name, " ".join(map(attribute_text, new)) or None)
        return
    start, end = tag.values[name]
    numbers = list(_NUMBER.finditer(markup.text, start, end))
    if len(old) == len(new):
        for number, was, now in zip(numbers, sum(old, ()), sum(new, ()), strict=False):
            if now != was:
                markup.replace(*number.span(), attribute_text(now))
        return
    head = _same_at_start(old, new)
    tail = _same_at_start(old[head:][::-1], new[head:][::-1])
    middle = [attribute_text(point) for point in new[head : len(new) - tail]]
    text = " ".join([*[""] * bool(head), *middle, *[""] * bool(tail)])
    markup.replace(numbers[3 * head - 1].end() if head else start, numbers[-3 * tail].start() if tail else end, text)


def _same_at_start(old: Sequence[Vector], new: Sequence[Vector]) -> int:
    pairs = list(zip(old, new, strict=False))
    return next((index for index, (was, now) in enumerate(pairs) if was != now), len(pairs))
