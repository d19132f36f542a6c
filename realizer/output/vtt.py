"""WebVTT subtitles."""

import html
from typing import BinaryIO

from realizer.output.subtitles import captions, timestamp
from realizer.performance import Performance


def write(performance: Performance, file: BinaryIO) -> None:
    file.write(b"WEBVTT\n\n")
    for start, end, text in captions(performance):
        file.write(f"{timestamp(start, '.')} --> {timestamp(end, '.')}\n{html.escape(text, quote=False)}\n\n".encode())
