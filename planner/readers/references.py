"""References to what a slide or chart shows, and to the user's boxes: "East", "2019", "the tallest bar", "the peak".

They are often no noun phrases, or not of anything that a dictionary calls visible, so another reader's sentences are
gone over again for them.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from planner.ideas import POSITION, SHAPE, Idea, Measure, Phrase, Selection, Sentence, Told
from planner.language.nouns import singular
from planner.readers.labels import NUMBERS, ORDINALS, Match, Word, partial_labels, whole_labels, words_in
from planner.readers.reader import Context, Reader
from planner.readers.vocabulary import COLOURS, word_set
from planner.scene import Scene
from planner.scene.graphics import DIP, PEAK, Element

_SHAPES = "box circle diamond triangle shape"
_NOUNS = {
    "bar column": "bar",
    "slice wedge sector": "slice",
    "segment section piece portion part share band": "segment slice",
    "line curve graph trace": "line text",
    "dot marker": "dots circle",
    "box rectangle square block": "box",
    "circle oval ellipse bubble disc": "circle",
    "diamond": "diamond",
    "triangle": "triangle",
    "arrow chevron": "shape",
    "shape node step stage": "any",
    "bullet point item row": "text",
    "photo photograph": "photo",
    "legend key": "legend",
    "title heading headline": "title",
    "peak peaked spike spiked maximum": PEAK,
    "dip dipped trough minimum valley": DIP,
    "one": "bar slice line any",
}
"""What each noun may mean, the likeliest first. The picture decides."""
_KINDS_OF = {noun: kinds.split() for nouns, kinds in _NOUNS.items() for noun in nouns.split()}
_NEEDS_PICKING = word_set("one point item row part share piece section step stage key graph block")
"""These are everyday words too, and mean an element only with a word that picks one."""
_MOST: dict[Measure, str] = {
    "bulk": "big bigger biggest large larger largest greatest",
    "height": "tall taller tallest steepest",
    "width": "wide wider widest thickest",
    "length": "long longer longest",
    "lowness": "low lower lowest",
}
_LEAST: dict[Measure, str] = {
    "bulk": "small smaller smallest tiny tiniest little",
    "height": "flat flattest",
    "width": "narrow narrower narrowest thin thinner thinnest",
    "length": "short shorter shortest",
    "lowness": "high higher highest",
}
_EXTREMES = {
    word: (measure, direction)
    for direction, table in ((1, _MOST), (-1, _LEAST))
    for measure, words in table.items()
    for word in words.split()
}
_PLACES = {
    **{place: place for place in ("left", "right", "top", "bottom", "middle")},
    **{f"{place}most": place for place in ("left", "right", "top")},
    **{"upper": "top", "centre": "middle", "center": "middle", "central": "middle"},
}
_RANKS = {**{word: rank for rank, word in enumerate(ORDINALS)}, "last": -1, "final": -1}
_HUES = {**COLOURS, "teal": "turquoise", "cyan": "turquoise", "navy": "blue", "magenta": "pink", "pale": "light"}
_HUES |= {"dark": "dark", "light": "light"}
_OTHER_MODIFIERS = word_set("very most hand dashed dotted solid bright bullet other next")
_DEFINITE = word_set("the this that these those its their our each all both")
_LINKS = word_set("for of in on labelled labeled marked")
_STRENGTH = 0.85


@dataclass(frozen=True)
class _Reference:
    words: range
    focus: int
    """The index of the word to point on."""
    noun: str
    selection: Selection
    plural: bool = False
    is_label: bool = False
    background: bool = False


def with_references(reader: Reader, scene: Scene) -> Reader:
    """The same reader, which also knows the words that are printed in this picture and the names of its boxes."""
    graphic = scene.graphic
    if graphic:
        return ReferenceReader(reader, scene.boxed, graphic.names, graphic.kinds)
    return ReferenceReader(reader, scene.boxed, {}, ()) if scene.boxed else reader


class ReferenceReader:
    def __init__(
        self, reader: Reader, boxed: Collection[str], printed: Mapping[str, Sequence[Element]], kinds: Collection[str]
    ) -> None:
        """`boxed` are the names of the user's boxes, `printed` a graphic's labels, and `kinds` its kinds of element."""
        self._reader, self._boxed, self._printed, self._kinds = reader, boxed, printed, kinds
        self._ticks = {text for text, own in printed.items() if own[0].kind == "point"}

    def read(self, text: str, context: Context) -> list[Sentence]:
        sentences = self._reader.read(text, context)
        return [one if one.foreign else self._with_references(one, context.labels) for one in sentences]

    def _with_references(self, sentence: Sentence, labels: Collection[str]) -> Sentence:
        words = words_in(sentence.text)
        references = sorted(self._references(words), key=lambda reference: reference.words.start)
        phrases: list[Phrase] = []
        for reference in references:
            phrases.append(self._phrase(reference, words, sentence, phrases, labels))
            phrases[-1].background |= reference.background
        _relate(references, phrases, words, self._ticks)
        shown = [phrase for phrase in phrases if not (phrase.background or phrase.negated)]
        asked = {idea.subject for idea in sentence.ideas if idea.told is not Told.STATED}
        ideas = [self._idea(phrase) for phrase in shown if self._kinds and phrase not in asked]
        # In "the tallest bar" and "the red line", the words pick an element, and are not ideas of their own.
        spans = [range(words[one.words[0]].start, words[one.words[-1]].end) for one in references if self._kinds]
        kept = [one for one in sentence.ideas if one.told is not Told.STATED or all(one.start not in s for s in spans)]
        return replace(
            sentence,
            ideas=tuple(sorted([*kept, *ideas], key=lambda idea: idea.anchor)),
            phrases=tuple(sorted(dict.fromkeys([*sentence.phrases, *phrases]), key=lambda phrase: phrase.start)),
            mentions=tuple(sorted(dict.fromkeys([*sentence.mentions, *shown]), key=lambda phrase: phrase.start)),
            topic=sentence.topic or next(iter(shown), None),
            referents=tuple(dict.fromkeys([*sentence.referents, *shown])),
        )

    def _references(self, words: list[Word]) -> Iterator[_Reference]:
        """A whole label comes before a word for an element, and that before a part of a label."""
        sayable = {text: own for text, own in self._printed.items() if own[0].kind != "title"}
        matches = whole_labels(words, [*self._boxed, *sayable])
        labelled = {index: match for match in matches for index in match.words}
        used: list[Match] = []
        for index in reversed(range(len(words))):
            is_free = index not in labelled and not any(index in match.words for match in used)
            if is_free and (reference := self._element(words, index, labelled)):
                used.append(Match(reference.noun, reference.words))
                yield reference
        matches = [match for match in matches if not any(match.words[0] in other.words for other in used)]
        notes = [text for text, own in sayable.items() if own[0].kind == "note"]
        for label, span in matches + partial_labels(words, dict(sayable), matches + used, notes):
            several = len(self._printed.get(label, ())) > 1
            is_plural = words[span[-1]].lower != singular(words[span[-1]].lower)
            plural = several if label not in self._boxed else is_plural
            yield _Reference(span, span[0], label, Selection(), plural, is_label=True)

    def _element(self, words: list[Word], head: int, labelled: Mapping[int, Match]) -> _Reference | None:
        """The phrase that ends in this word, if it names an element: "the second tallest bar", "the East bar"."""
        noun = words[head].lower.removesuffix("es" if words[head].lower == "boxes" else "s")
        if noun not in _KINDS_OF or not self._kinds:
            return None
        start = head
        while start and (start - 1 in labelled or _is_modifier(words[start - 1].lower)):
            start -= 1
        label = next((labelled[index].label for index in range(start, head) if index in labelled), None)
        modifiers = [words[index].lower for index in range(start, head) if index not in labelled]
        end, place = _place_after(words, head)
        kind = next((kind for kind in _KINDS_OF[noun] if self._has(kind)), None)
        heights = [_EXTREMES[word][1] for word in modifiers if _EXTREMES.get(word, ("", 0))[0] == "lowness"]
        if noun == "point" and heights and PEAK in self._kinds:
            kind = DIP if heights[0] > 0 else PEAK
        is_placed = any(match.label in self._ticks for index, match in labelled.items() if index < head)
        if kind in (PEAK, DIP) and label and is_placed:  # "In April, bikes peaked" says what is at April.
            return _Reference(range(head, head + 1), head, kind, Selection(), background=True)
        if kind is None or (kind in (PEAK, DIP) and label) or (kind == "text" and label):
            return None
        selection = _selection([*modifiers, *place], kind)
        is_picked = selection != Selection() or label or kind in (PEAK, DIP)
        is_definite = start > 0 and words[start - 1].lower in _DEFINITE
        if not is_picked and (noun in _NEEDS_PICKING or not is_definite):
            return None
        plural = noun != words[head].lower and kind not in (PEAK, DIP)
        return _Reference(range(start, end + 1), start if label else head, label or kind, selection, plural)

    def _has(self, kind: str) -> bool:
        return kind in self._kinds or (kind == "any" and not word_set(_SHAPES).isdisjoint(self._kinds))

    def _phrase(
        self, reference: _Reference, words: list[Word], sentence: Sentence, taken: list[Phrase], labels: Collection[str]
    ) -> Phrase:
        """The other reader's phrase for these words is kept, since its ideas and pronouns lead to it."""
        start, end, focus = (
            words[reference.words[0]].start,
            words[reference.words[-1]].end,
            words[reference.focus].start,
        )
        nouns = (reference.noun,)
        for phrase in sentence.phrases:
            is_head = start <= phrase.focus < end
            is_modified = phrase.start <= start < phrase.end and not any(noun in labels for noun in phrase.nouns)
            if phrase in taken or phrase.antecedent or not (is_head or is_modified):
                continue
            if reference.noun in self._boxed and is_head and reference.is_label and reference.noun in phrase.nouns:
                return phrase
            phrase.nouns, phrase.selection, phrase.plural = nouns, reference.selection, reference.plural
            phrase.focus, phrase.abstract, phrase.doubtful = focus, False, False
            phrase.generic = phrase.background = phrase.negated = False
            return phrase
        return Phrase(sentence.text[start:end], start, focus, nouns, reference.plural, reference.selection)

    def _idea(self, phrase: Phrase) -> Idea:
        """Without a screen, a line is drawn and anything else is pointed out."""
        is_line = phrase.nouns[0] == "line" or any(one.kind == "line" for one in self._printed.get(phrase.nouns[0], ()))
        kind, start, end = SHAPE if is_line else POSITION, phrase.start, phrase.end
        return Idea(kind, Told.STATED, start=start, end=end, anchor=phrase.focus, subject=phrase, strength=_STRENGTH)


def _is_modifier(word: str) -> bool:
    return any(word in table for table in (_HUES, _EXTREMES, _PLACES, _RANKS, NUMBERS[1:], _OTHER_MODIFIERS))


def _place_after(words: list[Word], head: int) -> tuple[int, list[str]]:
    """The last index and the places of such as "on the far left" and "at the top right"."""
    after = [word.lower for word in words[head + 1 : head + 5]]
    if after[:1] not in (["on"], ["at"], ["in"], ["from"]) or after[1:2] != ["the"]:
        return head, []
    places = list(takewhile(lambda word: word in _PLACES or word in ("far", "very"), after[2:]))
    return (head + 2 + len(places), places) if places else (head, [])


def _selection(modifiers: list[str], kind: str) -> Selection:
    extremes = [_EXTREMES[word] for word in modifiers if word in _EXTREMES and kind not in (PEAK, DIP)]
    if kind in ("bar", "slice", "segment"):  # Every such word is about the value, whichever way the chart is turned.
        extremes = [("bulk", -direction if measure == "lowness" else direction) for measure, direction in extremes]
    place = " ".join(_PLACES[word] for word in modifiers if word in _PLACES)
    return Selection(
        colours=tuple(_HUES[word] for word in modifiers if word in _HUES),
        extremes=tuple(extremes[:1]),
        rank=next((_RANKS[word] for word in modifiers if word in _RANKS), None),
        count=next((NUMBERS.index(word) + 1 for word in modifiers if word in NUMBERS), None),
        places=(Idea(POSITION, Told.STATED, place, attributive=True),) if place else (),
        other="required" if {"other", "next"} & set(modifiers) else None,
    )


def _relate(references: list[_Reference], phrases: list[Phrase], words: list[Word], ticks: Collection[str]) -> None:
    """ "The bar for 2019" is within the year's. A label or a peak may be within anything else that is named.

    `ticks` are the labels on a line chart's axis. In "the blue line in April", April picks no line, but a point on it.
    """
    for index, (reference, phrase) in enumerate(zip(references, phrases, strict=True)):
        later = references[index + 1 : index + 2]
        link = [word.lower for word in words[reference.words.stop : later[0].words.start]] if later else []
        is_verb = reference.noun in (PEAK, DIP) and link[:1] == ["in"]
        is_point = link == ["in"] and later[0].noun in ticks
        if not (reference.is_label or is_verb or is_point) and " ".join(link).removesuffix(" the") in _LINKS:
            phrase.selection = replace(phrase.selection, within=(phrases[index + 1],))
            phrases[index + 1].background = True
        elif (reference.is_label or reference.noun in (PEAK, DIP)) and phrase.nouns == (reference.noun,):
            phrase.selection = replace(phrase.selection, within=(*reversed(phrases[:index]), *phrases[index + 1 :]))
