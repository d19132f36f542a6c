"""Other engines' names for what this body can do, recognised by the words in them.

BML leaves lexemes and targets to each engine, so real files say `greta_deictic_self`, `MeLf01` or `head_COUCH_USER`.
"""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

_GESTURES = {
    "BEAT": "BEAT|EMPHASI[SZ]E?|CHOP|RHYTHM",
    "ME": "ME|SELF|MYSELF|SELFTOUCH",
    "YOU": "YOU|DEICTIC|POINT",
    "WAVE": "WAVE|GREET(ING)?|HELLO|(GOOD)?BYE",
    "SHRUG": "SHRUG|WHY|DUNNO",
    "OFFER": "OFFER|PROPOSE|SUGGEST|ASK|INFORM|CONDUIT|METAPHORIC",
    "NEGATE": "NEGATION|DENY|REFUSE|NO",
    "THINK": "THINK(ING(HANDS)?)?|CONTEMPLATE",
    "THUMBS_UP": "THUMBS?UP",
    "COUNT": "ENUMERATE",
    "ATTENTION": "ONE",
    "OK": "ALLRIGHT",
    "PRECISE": "TINY",
    "SIZE": "LARGE",
}
_VAGUE = ("NO", "ONE")
"""These mean a gesture only as its whole name."""
_HEADS = {
    "NOD": "NOD",
    "SHAKE": "SHAKE",
    "TILT_RIGHT": "(ASIDE|TILT|TOSS)_(RIGHT|R)",
    "TILT_LEFT": "ASIDE|TILT|TOSS",
}
_LISTENER = {"LISTENER": "USER|CAMERA|VIEWER|AUDIENCE|INTERLOCUTOR"}
_FACES = {
    "RAISE_MOUTH_CORNERS": "SMILEMOUTH",
    "SMILE": "SMILEEYES|POLITENESS",
    "THINKING": "THINK",
    "RAISE_BROWS": "QUESTION(ING)?|ASK|EXPECTINGBROWS|(EYE)?BROWS",
}
_POSES = {
    "LEANING_FORWARD": "BODYLEAN|FORWARDLEAN",
    "LEANING_BACKWARD": "BODYRECLINE|BACKWARDLEAN",
    "UPRIGHT": "NEUTRAL(POSITION)?",
    "ARMS_CROSSED": "ARMSCROSSED",
    "ARMS_AKIMBO": "AKIMBO",
    "ARMS_DOWN": "ALONG",
}
"""By the whole name."""
_MODES = {
    "LEFT_HAND": "L|LF|LT|LEFT",
    "RIGHT_HAND": "R|RT|RIGHT",
    "BOTH_HANDS": "B|BT|BOTH|ARMS",
}
_MEANINGLESS = "|".join([*_MODES.values(), "GRETA|COUCH|GES|GESTURE|FACEEXP|HEAD|EYES|OLD|SMALL|BIG|STRONG|WEAK"])


class Synonym(NamedTuple):
    name: str
    """Ours."""
    certain: bool
    """Whether no other word of the foreign name could change its meaning."""


def words_of(name: str) -> list[str]:
    """In capitals, without digits."""
    return [word.upper() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def gesture_synonym(name: str, lexemes: Collection[str] = ()) -> Synonym | None:
    """A word that is itself one of the `lexemes` counts too."""
    words = words_of(name)
    found = _synonym(words, _GESTURES | {word: word for word in words if word in lexemes and word not in _GESTURES})
    if found and not found.certain:
        return _synonym([word if word not in _VAGUE else "?" for word in words], _GESTURES)
    return found


def head_synonym(name: str) -> Synonym | None:
    words = words_of(name)
    if re.search(_HEADS["TILT_RIGHT"], "_".join(words)):
        return Synonym("TILT_RIGHT", certain=True)
    return _synonym(words, _HEADS)


def names_the_listener(target: str) -> bool:
    found = _synonym(words_of(target), _LISTENER)
    return bool(found and found.certain)


def face_synonym(name: str, lexemes: Collection[str]) -> str | None:
    """A word that is itself one of the `lexemes` counts too."""
    words = words_of(name)
    found = _synonym(words, _FACES | {word: word for word in words if word in lexemes})
    return found.name if found and found.certain else None


def pose_synonym(name: str) -> str | None:
    found = _synonym(["".join(words_of(name))], _POSES)
    return found.name if found else None


def mode_in(name: str) -> str | None:
    """The hands that a gesture's name ends in."""
    words = reversed(words_of(name))
    return next((mode for word in words for mode, pattern in _MODES.items() if re.fullmatch(pattern, word)), None)


def _synonym(words: list[str], patterns: Mapping[str, str]) -> Synonym | None:
    """The first of our names whose pattern is one of the words."""
    ours = next((ours for ours, p in patterns.items() if any(re.fullmatch(p, word) for word in words)), None)
    known = "|".join([_MEANINGLESS, *patterns.values()])
    return Synonym(ours, certain=all(re.fullmatch(known, word) for word in words)) if ours else None
