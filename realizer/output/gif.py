"""A small, silent, looping GIF."""

import io
import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import BinaryIO

import av
import numpy as np
from av.filter import Graph
from av.video.stream import VideoStream

from realizer.output.film import Film
from realizer.output.options import VideoOptions
from realizer.performance import Performance

SIZE = (640, 360)
MAX_FPS = 25
"""Frames are skipped to stay at or below this."""
_PALETTE_FRAMES = 24
_TICK = Fraction(1, 100)
"""GIF's unit of time."""


def write(performance: Performance, file: BinaryIO, options: VideoOptions, notify: Callable[[str], None]) -> None:
    size, clip = options.size or SIZE, performance.clip
    film, step = Film(performance, size, options, notify), math.ceil(clip.fps / MAX_FPS)
    sampled = np.unique(np.linspace(0, len(clip.poses) - 1, _PALETTE_FRAMES).astype(int))
    palette = _palette(map(film.frame, sampled.tolist()), size)

    # One palette and an ordered dither keep still pixels the same, so each frame stores only what moved.
    graph = Graph()
    frames, palettes = _source(graph, size, "rgb24"), _source(graph, (16, 16), "bgra")
    mapper, sink = graph.add("paletteuse", "dither=bayer:bayer_scale=4"), graph.add("buffersink")
    frames.link_to(mapper, 0, 0)
    palettes.link_to(mapper, 0, 1)
    mapper.link_to(sink)
    graph.configure()
    palettes.push(palette)
    palettes.push(None)

    last_delay = round(step / clip.fps / _TICK)
    encoded = io.BytesIO()  # PyAV would hide a full disk's error behind one of its own.
    with av.open(encoded, "w", format="gif", options={"final_delay": str(last_delay)}) as container:
        stream = container.add_stream("gif", time_base=_TICK)
        assert isinstance(stream, VideoStream)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = *size, "pal8"
        for index, image in enumerate(film.frames(step)):
            frames.push(_frame(image, round(index * step / clip.fps / _TICK)))
            container.mux(stream.encode(sink.pull()))  # type: ignore[arg-type]
        container.mux(stream.encode())
    file.write(encoded.getbuffer())


def _palette(images: Iterable[np.ndarray], size: tuple[int, int]) -> av.VideoFrame:
    graph = Graph()
    graph.link_nodes(_source(graph, size, "rgb24"), graph.add("palettegen"), graph.add("buffersink")).configure()
    for index, image in enumerate(images):
        graph.vpush(_frame(image, index))
    graph.vpush(None)
    palette = graph.vpull()
    palette.pts = 0
    return palette


def _source(graph: Graph, size: tuple[int, int], pixel_format: str) -> av.filter.context.FilterContext:
    return graph.add("buffer", f"video_size={size[0]}x{size[1]}:pix_fmt={pixel_format}:time_base={_TICK}")


def _frame(image: np.ndarray, ticks: int) -> av.VideoFrame:
    frame = av.VideoFrame.from_ndarray(image, "rgb24")
    frame.pts, frame.time_base = ticks, _TICK
    return frame
