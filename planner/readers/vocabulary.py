"""The words that state a shape, size, position or arrangement, as regular expressions.

`@` stands before the word on which a stroke starts, where that is not the first.
"""

from typing import Literal


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


AXES = {
    None: "big|large|small|little|tiny|huge|massive|size",
    "tall": "tall|high|short|deep|low|height",
    "wide": "wide|broad|narrow|thick|thin|fat|width|diameter",
    "long": "long|length",
}
COMPARATIVES = {None: "bigger|larger|smaller", "tall": "taller|higher", "wide": "wider|thicker", "long": "longer"}
SIZES: dict[tuple[str, str | None], str] = {
    (
        "tiny",
        None,
    ): "tiny|teeny|minuscule|miniature|minute|microscopic|wee|(?:very|really|so|extremely) @(?:small|little)",
    ("small", None): "small|smaller|smallish|little|petite|compact|dainty",
    ("medium", None): "(?:medium|mid|average|middle)(?:[- ]sized?)|medium",
    ("large", None): "big|bigger|large|larger|bulky|sizeable|sizable|hefty",
    ("huge", None): "huge|enormous|giant|gigantic|massive|immense|colossal|vast|oversized|"
    "(?:very|really|so|extremely) @(?:big|large)",
    ("large", "tall"): "tall|taller|high(?! up| on| in| above)|deep",
    ("huge", "tall"): "towering|(?:very|really|so|extremely) @tall",
    ("small", "tall"): "short|shorter|squat|shallow",
    ("large", "wide"): "wide(?! open| awake)|wider|broad|broader|thick|thicker",
    ("huge", "wide"): "(?:very|really|so|extremely) @wide",
    ("small", "wide"): "narrow|narrower|slim|slender|skinny|thin|thinner",
    ("large", "long"): "(?<!as )(?<!no )(?:long|longer)(?! ago| before| after| since| gone)",
    ("huge", "long"): "(?:very|really|so|extremely) @long",
}
CENTIMETRES = {
    "mm|millimet(?:er|re)s?": 0.1,
    "cm|centimet(?:er|re)s?": 1.0,
    "inch|inches": 2.54,
    "ft|foot|feet": 30.48,
    "yards?": 91.44,
    "m|met(?:er|re)s?": 100.0,
}
_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = (
    dict(zip([*_UNITS.split(), "seventeen", "eighteen", "nineteen"], range(1, 20), strict=True))
    | dict(zip(_TENS.split(), range(20, 100, 10), strict=True))
    | {"dozen": 12, "hundred": 100, "few": 3, "couple": 2}
)

SHAPES = {
    "circle": "(?<!all )round(?! the| an? )|circular|spherical|circle|sphere|dis[ck](?=[- ]shaped)",
    "oval": "oval|elliptical|ellipse|egg(?=[- ]shaped)",
    "square": "square|cube|cubic|boxy",
    "rectangle": "rectangle|rectangular|oblong",
    "triangle": "triangle|triangular|pyramidal",
    "diamond": "rhombus",
    "pentagon": "pentagon|pentagonal|five-sided",
    "hexagon": "hexagon|hexagonal|six-sided",
    "octagon": "octagon|octagonal|eight-sided",
    "arch": "arched",
    "dome": "domed",
    "cone": "conical",
    "cylinder": "cylinder|cylindrical",
    "crescent": "crescent",
    "curve": "curved",
    "wave": "wavy",
    "zigzag": "zig-?zag(?:s|ging)?",
    "spiral": "spirals?|coiled",
    "long": "long(?:,| and)? (?:thin|narrow|slender|slim|skinny)|elongated",
    "tall": "tall(?:,| and)? (?:thin|narrow|slender|slim|skinny)",
}
LIKENESSES = {name: name for name in ("star", "heart", "cross", "diamond", "arch", "dome", "cone", *"LSTUV")} | {
    "circle": "ball|globe|ring",
    "oval": "egg",
    "triangle": "pyramid|wedge",
    "cylinder": "tube|barrel",
    "crescent": "half[- ]moon",
}
"""Things in their own right, which name a shape only in "shaped like a star" and "star-shaped"."""
SHAPE_VERBS = "curve|bend|arch|slope|taper|curl|twist|wind|lean|tilt|slant|bulge|flare|droop|widen|narrow"
VAGUE_SHAPES = (
    "bent|crooked|pointed|pointy|twisted|tilted|slanted|sloping|curving|curvy|tapered|winding|curled|rounded|jagged|"
    "vertical|horizontal|diagonal|upright"
)
"""Like the verbs, these leave it to the picture what is drawn."""
COURSES = {
    "bend": "bent|crooked|bends?",
    "curve": "curves?|curving|curvy|curled|curls?|arch(?:es)?|droops?",
    "wave": "twisted|twists?|winding|winds?",
    "zigzag": "jagged",
    "slant": "tilted|slanted|sloping|diagonal|(?:slope|lean|tilt|slant)s?",
    "tall": "vertical|upright",
    "level": "horizontal",
}
"""What those of them draw that a straight bar in the picture could belie."""
POSTURE_VERBS = "be|stand|sit|lie|hang|go|run|grow|float|fly|swim|graze|rest|come|walk"

_LINE = "(?:row|line|queue)"
NEAT = "(?:(?:long|neat|straight|single|perfect|big|large|small|little|wide|tight|rough|tidy|tall) )*"
IN = f"(?:in|into|along|form|forms|formed|forming|make|makes|making) (?:an? |one )?{NEAT}"
_COUNT = rf"[2-9]|[1-9]\d|{'|'.join(_UNITS.split()[1:])}|twenty"
_LAID = rf"(?:(?:{IN}|as )|(?<=\bare )|(?<=\bsee )|(?<=\bhave )|^)"
"""What comes before counted rows, unless they pick things out ("the top two rows") or give a distance."""
ARRANGEMENTS = {
    "row": f"{IN}(?:horizontal )?@{_LINE}|{NEAT}(?:horizontal )?@{_LINE}(?= of)|lined up|lines? up|side by side|"
    "next to (?:each other|one another)|one (?:after|behind) (?:another|the other)|horizontally|in single file|"
    "(?:from )?left to right",
    "column": f"{IN}@(?:column|stack|vertical {_LINE})|{NEAT}@(?:column|stack|vertical {_LINE})(?= of)|stacked|"
    "vertically|(?:one )?(?:on top of|above) (?:each other|one another|the other|another)",
    "rows": rf"{_LAID}(?P<count>{_COUNT}) {NEAT}(?:horizontal |parallel )?@rows",
    "columns": rf"{_LAID}(?P<count>{_COUNT}) {NEAT}(?:vertical )?@(?:columns|vertical (?:rows|lines))",
    "pile": f"piled|heaped|{IN}@(?:pile|heap|mound)",
    "cluster": f"bunched|clustered|huddled|{IN}@(?:cluster|bunch|huddle)",
    "diagonal": f"(?:{IN}|on (?:a|the) )@diagonal(?: {_LINE}s?)?|diagonal {_LINE}s?|diagonally",
    "ring": f"{IN}@(?:circle|ring)|{NEAT}@(?:circle|ring)(?= of)|surround(?:s|ing|ed(?= by))?|encircl(?:es?|ing)|"
    "(?:all )?@around(?= the)",
    "arc": f"{IN}@(?:arc|semi-?circle|half[- ]circle)|{NEAT}@(?:arc|semi-?circle)(?= of)",
    "grid": f"{IN}@(?:grid|rows and columns)|{NEAT}@grid(?= of)",
    "scatter": "scatter(?:ed)?|strewn|dotted|spread (?:out|around|across|over)|all over(?: the place)?|everywhere|"
    "randomly|at random|here and there",
}
MORE_LINES = {
    rf"{IN}(?P<count>{_COUNT}) {NEAT}(?:horizontal |parallel )?@(?:lines|queues)": "rows",
    rf"(?:{IN}|an? )(?P<count>{_COUNT})[- ]?(?:by|x|×)[- ]?(?:{_COUNT}) @grid": "rows",
    rf"{IN}(?P<count>{_COUNT}) {NEAT}@stacks": "columns",
    f"{IN}(?:several |many )?@(?:columns|stacks|vertical (?:rows|lines))|columns(?= of)": "columns",
    f"{IN}(?:several |many )?@(?:rows|lines)|rows(?= of)": "rows",
}
"""Further wordings for rows and columns, counted or not."""
IDIOMS = (
    r"\b(?:(?:t?here) (?:you|we) (?:go|are|have it)(?=\W*$|,)|here(?:'s| is) the (?:thing|deal|point)(?=\W*$|[,:])|"
    r"here's to|here and now|then and there|there and then|hang in there|from here on|"
    r"here to (?:stay|help)|same here|all over (?:again|now))"
)
"""They place nothing."""

ROWS = {"top": "top|upper|topmost|uppermost", "bottom": "bottom|lower|bottommost", "middle": "middle|cent(?:er|re|ral)"}
COLUMNS = {"left": "left(?:[- ]?most)?", "right": "right(?:[- ]?most)?"}
PLACES = ROWS | COLUMNS | {f"{row} {side}": f"(?:{words})[- ]{side}" for row, words in ROWS.items() for side in COLUMNS}
ENDS: tuple[Literal["top", "bottom"], ...] = ("top", "bottom")
"""Parts that no detector knows, but that any thing has."""
RELATIONS = {
    "top": "above|over|on top of|atop",
    "bottom": "below|under|underneath|beneath",
    "near": "next to|beside|near|close to|behind|in front of|between|opposite|alongside",
}
"""Prepositions that place one thing by another."""
