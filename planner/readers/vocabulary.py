"""Small closed sets of words that several of the rules share. Those with bars are regular expressions."""

from typing import Literal


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def by_word(**meanings: str) -> dict[str, str]:
    """Each argument's name, for each of its words."""
    return {word: meaning for meaning, words in meanings.items() for word in words.split()}


AXES = {
    None: "big|large|small|little|tiny|huge|massive|size",
    "tall": "tall|high|short|deep|low|height",
    "wide": "wide|broad|narrow|thick|thin|fat|width|diameter",
    "long": "long|length",
}
COLOURS = {
    **{
        name: name
        for name in word_set("red orange yellow gold green blue turquoise purple pink brown white grey black")
    },
    "golden": "gold",
    "violet": "purple",
    "wooden": "brown",
    "beige": "brown",
    "tan": "brown",
    "gray": "grey",
    "silver": "grey",
    "dark": "black",
}
SHAPE_VERBS = "curve|bend|arch|slope|taper|curl|twist|wind|lean|tilt|slant|bulge|flare|droop|widen|narrow"
POSTURE_VERBS = "be|stand|sit|lie|hang|go|run|grow|float|fly|swim|graze|rest|come|walk"

_ROWS = {
    "top": "top|upper|topmost|uppermost",
    "bottom": "bottom|lower|bottommost",
    "middle": "middle|cent(?:er|re|ral)",
}
_COLUMNS = {"left": "left(?:[- ]?most)?", "right": "right(?:[- ]?most)?"}
_CORNERS = {
    f"{row} {side}": f"(?:{words})[- ]{side}|{side}[- ](?:{words})(?= corner)"
    for row, words in _ROWS.items()
    for side in _COLUMNS
}
PLACES = _ROWS | _COLUMNS | _CORNERS
ENDS: tuple[Literal["top", "bottom"], ...] = ("top", "bottom")
"""Parts that no detector knows, but that any thing has."""
