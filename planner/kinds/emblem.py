"""The gestures of conversation, which have a name and a fixed form: a wave, a shrug, a nod."""

from planner.forms import Manner
from planner.ideas import EMBLEM, Idea
from planner.kinds.kind import Depict, Emblem, Kind, Referents

_BOTH = ("RIGHT", "LEFT")
_ONE_HANDED = {
    "WAVE": 1.2, "BECKON": 1.0, "STOP": 0.3, "ATTENTION": 0.4, "ME": 0.4, "YOU": 0.3, "WE": 1.1, "OFFER": 0.3,
    "THUMBS_UP": 0.4, "OK": 0.4, "PRECISE": 0.3, "THINK": 0.4, "DISMISS": 0.6, "COUNT": 2.0, "RISE": 0.4, "FALL": 0.4,
    "BEAT": 0.3, "TRACE": 1.7, "ARRANGEMENT": 1.7, "PATH": 1.7, "SERIES": 2.2, "PRESENT": 0.3,
}  # fmt: skip
_TWO_HANDED = {
    "SHRUG": 0.4, "NEGATE": 0.4, "WELCOME": 0.5, "CLAP": 1.3, "CALM": 0.8, "WEIGH": 0.6, "ALL": 0.9,
    "SIZE": 0.4, "EXTENT": 1.7, "TAPER": 1.7, "RELATION": 0.4,
}  # fmt: skip
"""The seconds that the stroke of each of the built-in lexemes takes."""
_OF_THE_HEAD = ("NOD", "SHAKE", "TILT_LEFT", "TILT_RIGHT")
_OF_THE_FACE = (
    "SMILE", "JOY", "SADNESS", "ANGER", "SURPRISE", "FEAR", "DISGUST", "CONTEMPT", "FROWN", "CONFUSION", "THINKING",
    "WORRY", "WINK", "BLINK", "RAISE_BROWS", "LOWER_BROWS",
)  # fmt: skip

EMBLEMS = {
    **{lexeme: Emblem(lexeme, _BOTH[:1], seconds) for lexeme, seconds in _ONE_HANDED.items()},
    **{lexeme: Emblem(lexeme, _BOTH, seconds) for lexeme, seconds in _TWO_HANDED.items()},
    **{lexeme: Emblem(lexeme, (), 0.8, "head") for lexeme in _OF_THE_HEAD},
    **{lexeme: Emblem(lexeme, (), 0.0, "faceLexeme") for lexeme in _OF_THE_FACE},
}


def _depict(idea: Idea, found: Referents) -> Depict:
    """A lexeme of the user's own is given both hands, and a second."""
    emblem = EMBLEMS.get(str(idea.value), Emblem(str(idea.value), _BOTH, 1.0))

    def made(manner: Manner) -> Emblem:
        return emblem._replace(sides=(manner.hand,)) if manner.hand and len(emblem.sides) == 1 else emblem

    return made


KIND = Kind(name=EMBLEM, depict=_depict, values=tuple(EMBLEMS), priority=0.8, conversational=True)
