"""The few fixed wordings that are read by rule: "like this", "this big", "the shape of", "on the left".

In the patterns, `@` stands before the word on which a stroke starts, where that is not the first.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from planner.ideas import ARRANGEMENT, POSITION, PRESENT, SHAPE, SIZE, Idea, Told
from planner.language.nouns import is_concrete, singular
from planner.readers.syntax import verb_before, words_of
from planner.readers.vocabulary import AXES, PLACES, word_set

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

Entries = Iterator[tuple[str, Idea]]

FAINT = 0.2
"""The strength of words that bring a property up without making it the point."""

_ANNOUNCED = 0.9
"""The strength of "notice" before a thing, however unsure the tagger is."""
_SHOWING_VERBS = word_set("draw sketch trace notice observe")
_COMPARATIVES = {None: "bigger|larger|smaller", "tall": "taller|higher", "wide": "wider|thicker", "long": "longer"}
_THIS_SORT = "(?:this|such an?|the following) (?:(?:kind|sort) of )?"
_OUTLINE = "(?:shape|form|outline|silhouette|contour|profile)"
_PATTERN = "(?:pattern|arrangement|formation|layout|configuration|order)"
_SPOT = "(?:spot|place|corner|side|area|position|part|direction|end)"
_OF_PICTURE = (
    "(?: of (?:the|this|that|my|our) (?:picture|photo|photograph|image|frame|scene|screen|painting|shot|view))?"
)
_AT = (
    "(?:(?:f[ua]rthest|f[ua]rther|far|off) )?"
    "(?:on|to|at|in|towards?|near|along|from|takes? up|fills?|occup(?:y|ies)) (?:the|your|my|our) (?:far |very )?"
)
_LIKERS = word_set("i you we they would 'd n't not really also do to will 'll feel")


def find_fixed(doc: "Doc") -> list[Idea]:
    """In the order of the text, and without overlaps: "bottom left" is not also "bottom" and "left"."""
    taken: set[int] = set()
    ideas = []
    for idea in sorted(_matches(doc.text), key=lambda idea: idea.start - idea.end):
        letters = range(idea.start, idea.end)
        if taken.isdisjoint(letters) and _is_meant(idea, words_of(idea, doc)):
            taken.update(letters)
            ideas.append(idea)
    return sorted(ideas, key=lambda idea: idea.start)


def frame_of(words: str) -> str | None:
    """Whose left or right they name."""
    owner = re.search(r"\b(my|your) ", words.lower())
    return owner and {"my": "speaker", "your": "listener"}[owner[1]]


def _matches(text: str) -> Iterator[Idea]:
    for pattern, idea in _patterns():
        for match in pattern.finditer(text):
            anchor = max(match.start(group) for group in range(pattern.groups + 1))
            yield replace(idea, start=match.start(), end=match.end(), anchor=anchor, frame=frame_of(match[0]))


@cache
def _patterns() -> list[tuple[re.Pattern[str], Idea]]:
    """Of matches of equal length, the earlier one wins."""
    return [
        (re.compile(rf"(?<![\w'-])(?:{words.replace('@', '()')})(?!\w|-\w)", re.IGNORECASE), idea)
        for words, idea in (*_withheld(), *_named(), *_announced(), *_places())
    ]


def _withheld() -> Entries:
    told = Told.WITHHELD
    yield "like (?:this|so|that)(?: one)?|this way|in this (?:way|manner|fashion)", Idea(None, told)
    yield r"from here (?:\w+ ){0,3}to t?here", Idea(None, told)
    yield "this much (?:space|room)", Idea(SIZE, told)
    for axis, big in AXES.items():
        size = Idea(SIZE, told, axis=axis)
        yield f"(?:this|that|yay|yea) (?:{big})|(?:about|roughly|around) @so (?:{big})", size
        yield rf"as (?:{big}) @as this|(?:{big}) of @this(?! \w)", size
        yield f"(?:no|not much|hardly|barely) (?:{_COMPARATIVES[axis]}) than @this", size
    yield f"{_THIS_SORT}{_PATTERN}|this (?:far apart|close together)", Idea(ARRANGEMENT, told)
    yield f"{_THIS_SORT}(?:{_OUTLINE}|curve|angle)", Idea(SHAPE, told)
    yield "(?:(?<=the one )|(?<=the ones ))(?:over|right|up|down|back) @(?:here|there)", Idea(POSITION, told)
    yield "(?:(?:over|right|up|down|back|in|out) )?@(?:here|there)", Idea(POSITION, told, strength=0)
    yield f"(?:in|on|at|to) @(?:this|that) {_SPOT}|over @this way", Idea(POSITION, told)


def _named() -> Entries:
    told = Told.NAMED
    for axis, big in AXES.items():
        yield f"how (?:{big})", Idea(SIZE, told, axis=axis)
    for axis, noun in {None: "sized?", "tall": "height", "wide": "width", "long": "length"}.items():
        yield f"{noun}(?= of (?:the|this|that|these|its) )", Idea(SIZE, told, axis=axis)
        yield noun, Idea(SIZE, told, axis=axis, strength=FAINT)
    yield "arranged?|laid out|set out|(?:arrangement|layout)(?= of )", Idea(ARRANGEMENT, told)
    yield f"{_PATTERN}|organi[sz]ed|grouped|distributed|spaced|aligned", Idea(ARRANGEMENT, told, strength=FAINT)
    yield f"(?:{_OUTLINE}s?|curve|slope|angle)(?= of (?:the|this|that|these|its) )|shaped", Idea(SHAPE, told)
    yield f"(?<=is the ){_OUTLINE}(?= of )", Idea(SHAPE, told)
    yield r"what(?= .*looks? like)|how(?= [^,.]* looks?\b)", Idea(SHAPE, told)
    yield f"{_OUTLINE}s?", Idea(SHAPE, told, strength=FAINT)
    yield "where|(?:position|location)(?= of )", Idea(POSITION, told)
    yield "position|location|located|situated", Idea(POSITION, told, strength=FAINT)


def _announced() -> Entries:
    """Verbs with which the speaker says outright that a thing is being shown."""
    openings = "|".join(f"(?<={words} )" for words in ("let me", "let's", "I'll", "I will", "I'm going to"))
    yield f"(?:{openings})(?:draw|sketch|trace)", Idea(SHAPE, Told.NAMED)
    yield "(?:^|(?<=^now )|(?<=please )|(?<=, ))(?:notice|observe)", Idea(PRESENT, Told.STATED, strength=_ANNOUNCED)


def _places() -> Entries:
    """These pick among things. They ask for a gesture only where the tagger marks them."""

    def place(value: str | None, attributive: bool = False) -> Idea:
        return Idea(POSITION, Told.STATED, value, attributive=attributive, strength=0)

    yield f"(?:in|at) the @(?:corner|edge){_OF_PICTURE}", place(None)
    yield f"(?:in|at) (?:the )?@(?:foreground|front){_OF_PICTURE}(?! of)", place("foreground")
    yield f"(?:in|at) the (?:far )?@(?:background|distance|back){_OF_PICTURE}", place("background")
    yield "high up|up high|up top|overhead", place("top")
    yield "low down|down low|down below", place("bottom")
    for value, name in PLACES.items():
        words = f"@(?:{name})(?:[- ]hand)?"
        yield f"{_AT}{words}(?: (?:side|corner|edge|part|portion|half|end))?{_OF_PICTURE}", place(value)
        yield words, place(value, attributive=True)
        if " " in value:
            yield rf"{words}(?: corner)?(?=\W*$)", place(value)
    for side in ("left", "right"):
        yield f"{side}(?= of )|(?:f[ua]rthest|f[ua]rther) @{side}", place(side)


def _is_meant(idea: Idea, span: "Span") -> bool:
    """Whether the words have their spatial sense here."""
    first, last = span[0], span[-1]
    before = span.doc[max(span.start - 1, 0) : span.start].text.lower()
    if idea.attributive:  # "the left tower", but not "she left" or "you're right"
        return _noun_follows(last) and first.i > 0 and _opens_phrase(first.nbor(-1))
    if span.text.lower().startswith("like that"):  # "things like that"
        return first.i > 0 and first.nbor(-1).pos_ == "VERB"
    if span.text.lower() in _SHOWING_VERBS:  # not "draw a conclusion" or "notice the difference"
        objects = (child.lower_ for child in first.rights if child.dep_ == "dobj")
        return any(word == "it" or is_concrete(singular(word)) for word in objects)
    if span.text.lower() in ("form", "forms"):
        return last.pos_ == "NOUN"
    if span.text.lower() == "where":  # "this is where", but not "the hall where"
        return first.i == 0 or first.nbor(-1).pos_ in ("AUX", "VERB", "PRON")
    if first.lower_ == "like" and before in _LIKERS and not _is_copula_before(first):
        return False
    if first.lower_ == "like" and _gives_example(span):
        return False
    # "this big tower", "like this cup" and "on the left shelf" go on to name a thing.
    open_ended = idea.told is Told.WITHHELD and idea.kind in (None, SIZE)
    open_ended |= idea.kind == POSITION and isinstance(idea.value, str) and len(span) > 2 and first.i > 0
    return not (open_ended and _noun_follows(last))


def _gives_example(like_this: "Span") -> bool:
    """As in "cups like this are rare"."""
    first, following = like_this[0], like_this.doc[like_this.end : like_this.end + 1]
    after_noun = first.i > 0 and first.nbor(-1).pos_ == "NOUN" and verb_before(first) is None
    return after_noun and len(following) > 0 and following[0].is_alpha and following[0].pos_ not in ("CCONJ", "ADP")


def _is_copula_before(like: "Token") -> bool:
    """Tells "it isn't like this" from "I don't like this"."""
    if like.i < 2 or like.pos_ == "VERB":
        return False
    return like.nbor(-1).lower_ in ("n't", "not", "really", "also") and like.nbor(-2).lemma_ != "do"


def _opens_phrase(token: "Token") -> bool:
    return token.pos_ in ("DET", "ADJ", "NUM") or token.tag_ in ("PRP$", "POS") or token.lower_ in ("far", "very")


def _noun_follows(token: "Token") -> bool:
    for word in token.doc[token.i + 1 : token.i + 5]:
        if word.pos_ in ("NOUN", "PROPN") or word.lower_ in ("one", "ones"):
            return word.dep_ != "npadvmod"
        if word.pos_ not in ("ADJ", "NUM") and word.dep_ != "amod":
            break
    return False
