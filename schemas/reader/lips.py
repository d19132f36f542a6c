"""SmartBody's lip-sync files, whose `<lips>` and `<curves>` become behaviours of the face."""

import re
from collections.abc import Iterator

from lxml import etree

from schemas.reader.source import Element, children

_VISEMES = {
    "SIL": "_ SIL X",
    "PP": "BMP PBM B M P",
    "FF": "F FV V",
    "TH": "TH DH TTEETH",
    "DD": "D T TROOF",
    "KK": "KG K G NG TBACK",
    "CH": "SH CH J JH ZH SHCH",
    "SS": "Z S",
    "NN": "N L EL EN",
    "RR": "R ER AXR",
    "AA": "AA AH AX AY AW AE H HH OPEN",
    "E": "EH EY",
    "I": "IH IY EE Y WIDE",
    "O": "OW OH AO OY",
    "U": "W OO UW UH",
}
"""For each of Oculus's visemes, SmartBody's phonemes and FaceFX's curves that look like it."""
_LEXEMES = {name: f"VISEME_{viseme}" for viseme, names in _VISEMES.items() for name in names.split()}
_CURVE_UNITS = {"BLINK": (45,), "EYEBROW RAISE": (1, 2), "SQUINT": (7,)}
_BLEND_SECONDS = 0.04
"""SmartBody's lips follow each other with no transition, and its player smooths them. This is half a transition."""
_LEAST_PEAK = 0.05
_NUMBERS_PER_KEY = 4
"""Time, value and two slopes."""


def rewrite_lips(block: Element) -> None:
    """The curves of the mouth say the same as `<lips>`, so they count only in a file without any."""
    lips = children(block, "lips")
    for element in lips:
        _as_face_lexeme(element)
    has_lips = any(element.get("lexeme") != "VISEME_SIL" for element in lips)
    for curves in children(block, "curves"):
        block.remove(curves)
        for curve in children(curves, "curve"):
            for tag, attributes in _meanings(curve.get("name", "").upper(), with_mouth=not has_lips):
                for peak in _peaks(curve.text or ""):
                    added = etree.SubElement(block, tag, attributes | peak)
                    added.sourceline = min(curve.sourceline or 1, 0xFFFF)  # type: ignore[misc]


def _as_face_lexeme(lips: Element) -> None:
    name = lips.attrib.pop("viseme", "")
    lips.tag = "faceLexeme"
    lips.set("lexeme", _LEXEMES.get(name.upper(), name))
    lips.set("amount", lips.attrib.pop("articulation", "1"))
    lips.set("attackPeak", lips.attrib.pop("ready", ""))
    try:
        start, peak, relax, end = (float(lips.get(point, "")) for point in ("start", "attackPeak", "relax", "end"))
    except ValueError:  # References stay as they are.
        return
    if (start, relax) == (peak, end):
        within = min(_BLEND_SECONDS, (end - start) / 2)
        lips.attrib.update(_times(start - _BLEND_SECONDS, start + within, end - within, end + _BLEND_SECONDS))


def _meanings(curve: str, *, with_mouth: bool) -> list[tuple[str, dict[str, str]]]:
    """The behaviours that a curve stands for. The figure moves its head and eyes with the voice by itself."""
    if curve in _LEXEMES:
        return [("faceLexeme", {"lexeme": _LEXEMES[curve]})] if with_mouth else []
    if match := re.fullmatch(r"AU_(\d+)(?:_(LEFT|RIGHT))?", curve):
        return [("faceFacs", {"au": match[1], "side": match[2] or "BOTH"})]
    return [("faceFacs", {"au": str(unit)}) for unit in _CURVE_UNITS.get(curve, ())]


def _peaks(text: str) -> Iterator[dict[str, str]]:
    """The times and the amount of each rise and fall of a curve."""
    try:
        numbers = [float(number) for number in text.split()]
    except ValueError:
        return
    keys = list(zip(numbers[::_NUMBERS_PER_KEY], numbers[1::_NUMBERS_PER_KEY], strict=False))
    first = 0
    for last in range(1, len(keys)):
        falls = keys[last][1] < keys[last - 1][1]
        if last == len(keys) - 1 or (falls and keys[last + 1][1] >= keys[last][1]):
            hump, first = keys[first : last + 1], last
            while len(hump) > 2 and hump[1][1] <= hump[0][1]:
                del hump[0]
            height = max(value for _, value in hump)
            top = [time for time, value in hump if value == height]
            if height >= _LEAST_PEAK and hump[-1][0] > 0:
                yield _times(hump[0][0], top[0], top[-1], hump[-1][0]) | {"amount": f"{min(height, 1):.3f}"}


def _times(start: float, peak: float, relax: float, end: float) -> dict[str, str]:
    times = {"start": start, "attackPeak": peak, "relax": relax, "end": end}
    return {point: f"{max(seconds, 0):.4f}" for point, seconds in times.items()}
