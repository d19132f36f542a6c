"""Every wording that gives a cue, as a regular expression in the vocabulary's notation."""

from collections.abc import Iterator

from planner.ideas import ARRANGEMENT, POSITION, SHAPE, SIZE, Idea, Told
from planner.readers import vocabulary as words

WITHHELD, NAMED, STATED = Told.WITHHELD, Told.NAMED, Told.STATED

Entries = Iterator[tuple[str, Idea]]

_THIS_SORT = "(?:this|such an?|the following) (?:(?:kind|sort) of )?"
_OUTLINE = "(?:shape|form|outline|silhouette|contour|profile)"
_PATTERN = "(?:pattern|arrangement|formation|layout|configuration|order)"
_SPOT = "(?:spot|place|corner|side|area|position|part|direction|end)"
_OF_PICTURE = "(?: of (?:the|this|that|my|our) (?:picture|photo|photograph|image|frame|scene|screen|painting|shot))?"
_AT = (
    "(?:(?:f[ua]rthest|f[ua]rther|far|off) )?"
    "(?:on|to|at|in|towards?|near|along|from|takes? up|fills?|occup(?:y|ies)) (?:the|your|my) (?:far |very )?"
)


def entries() -> Entries:
    """Of matches of equal length, the earlier one wins."""
    yield "like (?:this|so|that)(?: one)?|this way|in this (?:way|manner|fashion)|thus|as follows", Idea(None, WITHHELD)
    yield r"from here (?:\w+ ){0,3}to t?here", Idea(None, WITHHELD)
    for aspect in (_sizes, _arrangements, _shapes, _positions):
        yield from aspect()


def _sizes() -> Entries:
    yield "this much (?:space|room)", Idea(SIZE, WITHHELD)
    for axis, big in words.AXES.items():
        withheld = Idea(SIZE, WITHHELD, axis=axis)
        yield f"(?:this|that|yay|yea) (?:{big})|(?:about|roughly|around) @so (?:{big})", withheld
        yield rf"as (?:{big}) @as this|(?:{big}) of @this(?! \w)", withheld
        yield f"(?:no|not much|hardly|barely) (?:{words.COMPARATIVES[axis]}) than @this", withheld
        yield f"how (?:{big})", Idea(SIZE, NAMED, axis=axis)
        yield f"as @(?:{big})(?= as (?:an?|the|my|your) )", Idea(SIZE, STATED, axis=axis)
    for axis, noun in {None: "sized?", "tall": "height", "wide": "width", "long": "length"}.items():
        yield noun, Idea(SIZE, NAMED, axis=axis)
    for (value, axis), pattern in words.SIZES.items():
        yield pattern, Idea(SIZE, STATED, value, axis)


def _arrangements() -> Entries:
    yield f"{_THIS_SORT}{_PATTERN}|this (?:far apart|close together)", Idea(ARRANGEMENT, WITHHELD)
    verbs = "arranged?|laid out|set out|organi[sz]ed|grouped|distributed|spaced|aligned"
    yield f"{_PATTERN}|{verbs}", Idea(ARRANGEMENT, NAMED)
    yield f"{words.IN}@group", Idea(ARRANGEMENT, STATED)
    for value, pattern in words.ARRANGEMENTS.items():
        yield pattern, Idea(ARRANGEMENT, STATED, value)
    for pattern, value in words.MORE_LINES.items():
        yield pattern, Idea(ARRANGEMENT, STATED, value)


def _shapes() -> Entries:
    yield f"{_THIS_SORT}(?:{_OUTLINE}|curve|angle)", Idea(SHAPE, WITHHELD)
    yield f"{_OUTLINE}s?|shaped|(?:curve|slope|angle|line)(?= of (?:the|this|that|its) )", Idea(SHAPE, NAMED)
    yield r"what(?= .*looks? like)|how(?= [^,.]* looks?\b)", Idea(SHAPE, NAMED)
    like = "(?:shaped like|looks? like|(?:has|have|in) the (?:shape|form) of|resembles?)"
    for course, pattern in words.COURSES.items():
        yield pattern, Idea(SHAPE, STATED, course=course)
    yield f"{like}(?= an? )|(?:{words.SHAPE_VERBS})s?|arches|{words.VAGUE_SHAPES}", Idea(SHAPE, STATED)
    end = "(?:at|towards?|near|in) the (?:top|bottom|middle|base|ends?|tip)"
    yield f"(?:wider?|narrow(?:er)?|thin(?:ner)?|thick(?:er)?|broad(?:er)?) {end}(?: than {end})?", Idea(SHAPE, STATED)
    for value, name in [*words.SHAPES.items(), *words.LIKENESSES.items()]:
        likened = f"(?:{like}|like|forms?|makes?) (?:an?|the) {words.NEAT}(?:letter )?@(?:{name})"
        yield f"{likened}|(?:{name})[- ]shaped?", Idea(SHAPE, STATED, value)
    for value, name in words.SHAPES.items():
        yield name, Idea(SHAPE, STATED, value)


def _positions() -> Entries:
    here = "(?:(?:over|right|up|down|back|in|out) )?@(?:here|there)"
    yield f"{here}|(?:in|on|at|to) @(?:this|that) {_SPOT}|over @this way", Idea(POSITION, WITHHELD)
    yield "position|location|located|situated|where", Idea(POSITION, NAMED)
    yield f"(?:in|at) the @(?:corner|edge){_OF_PICTURE}", Idea(POSITION, STATED)
    yield f"(?:in|at) (?:the )?@(?:foreground|front){_OF_PICTURE}(?! of)", Idea(POSITION, STATED, "foreground")
    yield f"(?:in|at) the @(?:background|distance|back){_OF_PICTURE}", Idea(POSITION, STATED, "background")
    yield "high up|up high|up top|overhead", Idea(POSITION, STATED, "top")
    yield "low down|down low|down below", Idea(POSITION, STATED, "bottom")
    for value, name in words.PLACES.items():
        place, cue = f"@(?:{name})(?:[- ]hand)?", Idea(POSITION, STATED, value)
        yield f"{_AT}{place}(?: (?:side|corner|edge|part|half|end))?{_OF_PICTURE}", cue
        yield place, Idea(POSITION, STATED, value, attributive=True)
        if " " in value:
            yield rf"{place}(?: corner)?(?=\W*$)", cue
    for side in words.COLUMNS:
        yield f"{side}(?= of )|(?:f[ua]rthest|f[ua]rther) @{side}", Idea(POSITION, STATED, side)
