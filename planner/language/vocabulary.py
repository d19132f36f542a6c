"""The words for shape, size, position and arrangement, as regular expressions. `@` stands before the anchor word."""

from planner.language.phrase import Aspect, Cue, Told

SHAPE, SIZE, POSITION, ARRANGEMENT = Aspect
WITHHELD, NAMED, STATED = Told


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


AXES = {
    None: "big|large|small|little|tiny|huge|massive|size",
    "tall": "tall|high|short|deep|low|height",
    "wide": "wide|broad|narrow|thick|thin|fat|width|diameter|across",
    "long": "long|length",
}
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
    | {"half": 0.5, "quarter": 0.25, "hundred": 100, "few": 3, "couple": 2}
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
POSTURE_VERBS = "be|stand|sit|lie|hang|go|run|grow|float|fly|swim|graze|rest|come|walk"

_LINE = "(?:rows?|lines?|queue)"
_NEAT = "(?:(?:long|neat|straight|single|perfect|big|large|small|wide|tight|rough|tidy|tall) )*"
ARRANGEMENTS = {
    "row": f"@lined up|lines? up|side by side|next to (?:each other|one another)|horizontally|in single file|"
    f"{{in}}(?:horizontal )?@{_LINE}|(?:horizontal )?@{_LINE}(?= of)|(?:from )?left to right",
    "column": f"stacked|piled|vertically|(?:one )?(?:on top of|above) (?:each other|one another|the other|another)|"
    f"{{in}}@(?:column|stack|pile|vertical {_LINE})|(?:column|stack|vertical {_LINE})(?= of)",
    "diagonal": f"diagonally|(?:{{in}}|on (?:a|the) )@diagonal(?: {_LINE})?|diagonal {_LINE}",
    "ring": "surround(?:s|ing)?|encircl(?:es?|ing)|{in}@(?:circle|ring)|(?:circle|ring)(?= of)|"
    "(?:all )?@around(?= the)",
    "arc": "{in}@(?:arc|semi-?circle|half[- ]circle)|(?:arc|semi-?circle)(?= of)",
    "grid": "{in}@(?:grid|rows and columns)|grid(?= of)",
    "scatter": "scatter(?:ed)?|strewn|dotted|spread (?:out|around|across|over)|all over(?: the place)?|everywhere|"
    "randomly|at random|here and there",
}
_IN = f"(?:in|into|along|form|forms|formed|forming|make|makes|making) (?:an? |one )?{_NEAT}"

ROWS = {"top": "top|upper|topmost|uppermost", "bottom": "bottom|lower|bottommost", "middle": "middle|cent(?:er|re|ral)"}
COLUMNS = {"left": "left(?:[- ]?most)?", "right": "right(?:[- ]?most)?"}
PLACES = ROWS | COLUMNS | {f"{row} {side}": f"(?:{words})[- ]{side}" for row, words in ROWS.items() for side in COLUMNS}
_PICTURE = "(?: of (?:the|this|that|my|our) (?:picture|photo|photograph|image|frame|scene|screen|painting|shot))?"
_AT = "(?:(?:f[ua]rthest|f[ua]rther|far|off|over|up|down) )?(?:on|to|at|in|towards?|near|along|from) (?:the|your|my) (?:far |very )?"
RELATIONS = {
    "top": "above|over|on top of|atop",
    "bottom": "below|under|underneath|beneath",
    "near": "next to|beside|near|close to|behind|in front of|between|opposite|alongside",
}
"""Prepositions that place one thing by another."""

_THIS = "(?:this|that)"
_SORT = "(?:(?:kind|sort) of )?"
_SPOT = "(?:spot|place|corner|side|area|position|part|direction|end)"
_OUTLINE = "(?:shape|form|outline|silhouette|contour|profile)"
_PATTERN = "(?:pattern|arrangement|formation|layout|configuration|order)"


def _entries() -> list[tuple[str, Cue]]:
    entries = [
        (
            "like (?:this|so|that)(?: one)?|this way|thus|"
            "from here (?:\\w+ ){0,3}to t?here|as follows|in this (?:way|manner|fashion)",
            Cue(None, WITHHELD),
        ),
        ("(?:curve|slope|angle|line)(?= of (?:the|this|that|its) )", Cue(SHAPE, NAMED)),
        ("(?:no|not much) (?:bigger|larger|smaller) than @this|this much (?:space|room)", Cue(SIZE, WITHHELD)),
        ("surrounded(?= by)", Cue(ARRANGEMENT, STATED, "ring")),
        (f"(?:this|such an?) {_SORT}(?:{_OUTLINE}|curve|angle)", Cue(SHAPE, WITHHELD)),
        (f"this {_SORT}{_PATTERN}|this (?:far apart|close together)", Cue(ARRANGEMENT, WITHHELD)),
        (
            f"(?:(?:over|right|up|down|back|in|out) )?@(?:here|there)|(?:in|on|at|to) @{_THIS} {_SPOT}|over @this way",
            Cue(POSITION, WITHHELD),
        ),
        (f"{_OUTLINE}s?|shaped|what(?= .*looks? like)|how(?= [^,.]* looks?\\b)", Cue(SHAPE, NAMED)),
        (
            f"{_PATTERN}|arranged?|laid out|set out|organi[sz]ed|grouped|distributed|spaced|clustered|aligned",
            Cue(ARRANGEMENT, NAMED),
        ),
        ("position|location|located|situated|where", Cue(POSITION, NAMED)),
        (
            f"(?:shaped like|(?:has|have|in) the @shape of|looks? like|resembles?)(?= an? )|{SHAPE_VERBS}|(?:{SHAPE_VERBS}|arche)s|"
            "bent|crooked|pointed|pointy|twisted|tilted|slanted|sloping|curving|curvy|tapered|winding|curled|rounded|jagged|"
            "vertical|horizontal|diagonal|upright",
            Cue(SHAPE, STATED),
        ),
        (f"(?:in|at) the @(?:corner|edge){_PICTURE}", Cue(POSITION, STATED)),
        (f"(?:in|at) (?:the )?@(?:foreground|front){_PICTURE}(?! of)", Cue(POSITION, STATED, "foreground")),
        (f"(?:in|at) the @(?:background|distance|back){_PICTURE}", Cue(POSITION, STATED, "background")),
        ("high up|up high|up top|overhead", Cue(POSITION, STATED, "top")),
        ("low down|down low|down below", Cue(POSITION, STATED, "bottom")),
    ]
    for axis, words in AXES.items():
        entries += [
            (
                f"(?:this|that|yay|yea) (?:{words})|(?:about|roughly|around) @so (?:{words})",
                Cue(SIZE, WITHHELD, axis=axis),
            ),
            (f"as (?:{words}) @as this|(?:{words}) of @this(?! \\w)", Cue(SIZE, WITHHELD, axis=axis)),
            (f"how (?:{words})", Cue(SIZE, NAMED, axis=axis)),
            (f"as @(?:{words})(?= as (?:an?|the|my|your) )", Cue(SIZE, STATED, axis=axis)),
        ]
    entries += [
        (word, Cue(SIZE, NAMED, axis=axis))
        for word, axis in (("size|sized", None), ("height", "tall"), ("width", "wide"), ("length", "long"))
    ]
    entries += [(words, Cue(SIZE, STATED, value, axis)) for (value, axis), words in SIZES.items()]
    entries += [(words.replace("{in}", _IN), Cue(ARRANGEMENT, STATED, value)) for value, words in ARRANGEMENTS.items()]
    for value, words in [*SHAPES.items(), *LIKENESSES.items()]:
        like = f"(?:like|shape of|form of|resembles?|forms?|makes?) (?:an?|the) {_NEAT}(?:letter )?@(?:{words})"
        entries.append(
            (f"(?:shaped |looks? |(?:has|have|in) the )?{like}|(?:{words})[- ]shaped?", Cue(SHAPE, STATED, value))
        )
    entries += [(words, Cue(SHAPE, STATED, value)) for value, words in SHAPES.items()]
    for value, words in PLACES.items():
        place = f"@(?:{words})(?:[- ]hand)?"
        entries += [
            (f"{_AT}{place}(?: (?:side|corner|edge|part|half|end))?{_PICTURE}", Cue(POSITION, STATED, value)),
            (place, Cue(POSITION, STATED, value, attributive=True)),
        ]
    entries += [(f"{side}(?= of )", Cue(POSITION, STATED, side)) for side in COLUMNS]
    return entries


ENTRIES = _entries()
"""Of matches of equal length, the earlier entry wins."""
