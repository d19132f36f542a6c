"""SubRip subtitles."""

from typing import BinaryIO

from realizer.output.subtitles import captions, timestamp
from realizer.performance import Performance

_NOT_MARKUP = str.maketrans({"<": "<\u2060", "{": "{\u2060"})
"""SubRip has no escapes. An invisible joiner keeps players from taking `<b>` or `{\\an8}` in the text for styling."""


def write(performance: Performance, file: BinaryIO) -> None:
    for number, (start, end, text) in enumerate(captions(performance), start=1):
        text = text.replace("-->", "--\u2060>").translate(_NOT_MARKUP)
        file.write(f"{number}\n{timestamp(start, ',')} --> {timestamp(end, ',')}\n{text}\n\n".encode())
