"""What each action unit, face lexeme and viseme looks like, as weights of ARKit's 52 shapes."""

from collections import defaultdict
from collections.abc import Mapping

from schemas import FacePart

_SIDES = ("Left", "Right")
_PAIRED = (
    "eyeBlink", "eyeLookDown", "eyeLookIn", "eyeLookOut", "eyeLookUp", "eyeSquint", "eyeWide", "browDown",
    "browOuterUp", "cheekSquint", "noseSneer", "mouthSmile", "mouthFrown", "mouthDimple", "mouthStretch", "mouthPress",
    "mouthLowerDown", "mouthUpperUp",
)  # fmt: skip
_SINGLE = (
    "browInnerUp", "cheekPuff", "jawForward", "jawLeft", "jawRight", "jawOpen", "mouthClose", "mouthFunnel",
    "mouthPucker", "mouthLeft", "mouthRight", "mouthRollLower", "mouthRollUpper", "mouthShrugLower", "mouthShrugUpper",
    "tongueOut",
)  # fmt: skip
ARKIT = (*(name + side for name in _PAIRED for side in _SIDES), *_SINGLE)
"""Left and right are the figure's own."""

Shapes = Mapping[str, float]
"""Weights by ARKit's names. The name of a pair, without its side, stands for both."""

VISEMES: dict[str, Shapes] = {
    "sil": {},
    "PP": {"jawOpen": 0.03, "mouthPress": 0.15, "mouthRollLower": 0.12, "mouthRollUpper": 0.12},
    "FF": {"jawOpen": 0.09, "mouthRollLower": 0.55, "mouthUpperUp": 0.3},
    "TH": {"jawOpen": 0.18, "mouthUpperUp": 0.15, "tongueOut": 0.25},
    "DD": {"jawOpen": 0.13, "mouthLowerDown": 0.2, "mouthUpperUp": 0.12},
    "kk": {"jawOpen": 0.2, "mouthLowerDown": 0.15, "mouthUpperUp": 0.1},
    "CH": {"jawOpen": 0.08, "mouthFunnel": 0.45, "mouthPucker": 0.2, "mouthLowerDown": 0.2, "mouthUpperUp": 0.2},
    "SS": {"jawOpen": 0.06, "mouthStretch": 0.2, "mouthLowerDown": 0.35, "mouthUpperUp": 0.2},
    "nn": {"jawOpen": 0.16, "mouthLowerDown": 0.15, "mouthUpperUp": 0.1},
    "RR": {"jawOpen": 0.15, "mouthFunnel": 0.25, "mouthPucker": 0.3},
    "aa": {"jawOpen": 0.46, "mouthLowerDown": 0.2, "mouthUpperUp": 0.15},
    "E": {"jawOpen": 0.34, "mouthStretch": 0.2, "mouthLowerDown": 0.25, "mouthUpperUp": 0.18},
    "I": {"jawOpen": 0.24, "mouthStretch": 0.3, "mouthLowerDown": 0.3, "mouthUpperUp": 0.2},
    "O": {"jawOpen": 0.34, "mouthFunnel": 0.4, "mouthPucker": 0.4},
    "U": {"jawOpen": 0.2, "mouthFunnel": 0.25, "mouthPucker": 0.8},
}
"""Oculus's 15, in its order. In a clip, their names begin with `viseme_`."""
OCULUS = tuple(f"viseme_{name}" for name in VISEMES)

ACTION_UNITS: dict[int, Shapes] = {
    1: {"browInnerUp": 1},
    2: {"browOuterUp": 1},
    4: {"browDown": 1},
    5: {"eyeWide": 1},
    6: {"cheekSquint": 1, "eyeSquint": 0.4},
    7: {"eyeSquint": 1},
    9: {"noseSneer": 1},
    10: {"mouthUpperUp": 1},
    11: {"mouthUpperUp": 0.4, "cheekSquint": 0.3},
    12: {"mouthSmile": 1},
    13: {"mouthSmile": 0.6, "cheekSquint": 0.5},
    14: {"mouthDimple": 1},
    15: {"mouthFrown": 1},
    16: {"mouthLowerDown": 1},
    17: {"mouthShrugLower": 1, "mouthShrugUpper": 0.4},
    18: {"mouthPucker": 1},
    19: {"tongueOut": 1, "jawOpen": 0.25},
    20: {"mouthStretch": 1},
    22: {"mouthFunnel": 1},
    23: {"mouthPress": 0.5, "mouthRollLower": 0.3, "mouthRollUpper": 0.3},
    24: {"mouthPress": 1},
    25: {"jawOpen": 0.12, "mouthLowerDown": 0.4, "mouthUpperUp": 0.25},
    26: {"jawOpen": 0.5},
    27: {"jawOpen": 1},
    28: {"mouthRollLower": 1, "mouthRollUpper": 1},
    29: {"jawForward": 1},
    34: {"cheekPuff": 1},
    41: {"eyeBlink": 0.35},
    42: {"eyeBlink": 0.7},
    43: {"eyeBlink": 1},
    44: {"eyeSquint": 1, "eyeBlink": 0.3},
    45: {"eyeBlink": 1},
    46: {"eyeBlink": 1},
}
"""Of the Facial Action Coding System."""

_LOOKS: dict[str, Shapes] = {
    # BML's own.
    "OBLIQUE_BROWS": {"browInnerUp": 1, "browDown": 0.4},
    "RAISE_BROWS": {"browInnerUp": 1, "browOuterUp": 1},
    "RAISE_LEFT_BROW": {"browOuterUpLeft": 1},
    "RAISE_RIGHT_BROW": {"browOuterUpRight": 1},
    "LOWER_BROWS": {"browDown": 1},
    "LOWER_LEFT_BROW": {"browDownLeft": 1},
    "LOWER_RIGHT_BROW": {"browDownRight": 1},
    "RAISE_MOUTH_CORNERS": {"mouthSmile": 1},
    "RAISE_LEFT_MOUTH_CORNER": {"mouthSmileLeft": 1},
    "RAISE_RIGHT_MOUTH_CORNER": {"mouthSmileRight": 1},
    "LOWER_MOUTH_CORNERS": {"mouthFrown": 1},
    "LOWER_LEFT_MOUTH_CORNER": {"mouthFrownLeft": 1},
    "LOWER_RIGHT_MOUTH_CORNER": {"mouthFrownRight": 1},
    "OPEN_MOUTH": ACTION_UNITS[27],
    "OPEN_LIPS": ACTION_UNITS[25],
    "WIDEN_EYES": {"eyeWide": 1},
    "CLOSE_EYES": {"eyeBlink": 1},
    # Everyday ones. A weight over 1 is complete before the amount is, so that BML's default of 0.5 shows the mood.
    "NEUTRAL": {},
    "SMILE": {"mouthSmile": 1, "cheekSquint": 0.6, "eyeSquint": 0.3},
    "JOY": {"mouthSmile": 1, "cheekSquint": 0.9, "eyeSquint": 0.5, "browOuterUp": 0.3, "jawOpen": 0.15,
            "mouthUpperUp": 0.3},
    "SADNESS": {"browInnerUp": 1.6, "browDown": 0.5, "mouthFrown": 1.6, "mouthShrugLower": 0.6, "eyeBlink": 0.12},
    "ANGER": {"browDown": 1.8, "eyeSquint": 0.4, "noseSneer": 0.7, "mouthFrown": 1.4, "mouthRollUpper": 0.3},
    "SURPRISE": {"browInnerUp": 1, "browOuterUp": 1, "eyeWide": 1, "jawOpen": 0.4, "mouthFunnel": 0.5},
    "FEAR": {"browInnerUp": 1.6, "browDown": 0.3, "eyeWide": 1.2, "mouthStretch": 0.7, "mouthFrown": 1.1,
             "jawOpen": 0.25},
    "DISGUST": {"noseSneer": 1.5, "mouthUpperUp": 0.7, "browDown": 1, "eyeSquint": 0.5, "mouthFrown": 1.3},
    "CONTEMPT": {"mouthDimpleLeft": 1, "mouthSmileLeft": 0.45, "eyeBlink": 0.15},
    "FROWN": {"browDown": 1.5, "mouthFrown": 1.3},
    "CONFUSION": {"browDownRight": 1.5, "browOuterUpLeft": 1.2, "eyeSquintRight": 0.6, "mouthFrown": 0.9},
    "THINKING": {"browDown": 1, "eyeSquint": 0.6, "mouthFrown": 0.7, "mouthPucker": 0.35, "mouthLeft": 0.4},
    "WORRY": {"browInnerUp": 1.6, "browDown": 0.6, "eyeWide": 0.3, "mouthFrown": 1.1, "mouthRollLower": 0.3},
    "BLINK": {"eyeBlink": 1},
    "WINK": {"eyeBlinkLeft": 1, "mouthSmileLeft": 0.4},
}  # fmt: skip
_SYNONYMS = {
    "JOY": "HAPPY HAPPINESS", "SADNESS": "SAD", "ANGER": "ANGRY", "SURPRISE": "SURPRISED", "FEAR": "AFRAID",
    "DISGUST": "DISGUSTED", "CONFUSION": "CONFUSED", "WORRY": "WORRIED",
    "RAISE_BROWS": "RAISE_EYEBROWS EYEBROWS_RAISE", "LOWER_BROWS": "LOWER_EYEBROWS EYEBROWS_FROWN",
}  # fmt: skip
_LOOKS |= {synonym: _LOOKS[name] for name, synonyms in _SYNONYMS.items() for synonym in synonyms.split()}
_LOOKS |= {name.upper(): {name: 1} for name in OCULUS}
FACE_LEXEMES = tuple(_LOOKS)

_WHOLE_BY_DEFAULT = ("BLINK", "WINK", 45, 46)
"""Half a blink is none, so these are complete at BML's default amount of 0.5."""


def by_side(look: Shapes, side: str = "BOTH") -> dict[str, float]:
    """With each pair named by its sides, or by the one side. A shape in the middle gives that side half."""
    sides = _SIDES if side == "BOTH" else (side.title(),)
    weights = {name + one: weight for name, weight in look.items() if name in _PAIRED for one in sides}
    return weights | {name: weight * len(sides) / 2 for name, weight in look.items() if name not in _PAIRED}


def weights_of(parts: tuple[FacePart, ...]) -> dict[str, float]:
    """Of a whole expression, by ARKit's and Oculus's names. A part that is not known adds nothing."""
    weights: dict[str, float] = defaultdict(float)
    for part in parts:
        look = _LOOKS.get(part.lexeme, {}) if part.lexeme else ACTION_UNITS.get(part.au or 0, {})
        amount = min(2 * part.amount, 1) if (part.lexeme or part.au) in _WHOLE_BY_DEFAULT else part.amount
        for name, weight in by_side(look, part.side).items():
            weights[name] += amount * weight
    return dict(weights)
