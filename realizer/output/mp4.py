"""H.264 video with AAC sound."""

from collections.abc import Callable
from fractions import Fraction
from typing import BinaryIO

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import OutputContainer
from av.video.reformatter import VideoReformatter
from av.video.stream import VideoStream

from realizer.output.film import Film
from realizer.output.options import VideoOptions
from realizer.performance import Performance

SIZE = (1280, 720)
_SOUND_RATE = 48_000
_BT709, _TV_RANGE = 1, 1
_X264 = {"preset": "veryfast", "crf": "19", "aq-mode": "3", "threads": "2", "x264-params": "cpu-independent=1"}
"""`aq-mode` spares dark gradients from banding. Without the last two, one input gives different bytes."""


def write(performance: Performance, file: BinaryIO, options: VideoOptions, notify: Callable[[str], None]) -> None:
    size, fps = options.size or SIZE, performance.clip.fps
    film, reformatter = Film(performance, size, options, notify), VideoReformatter()
    with av.open(file, "w", format="mp4") as container:
        video = _video_stream(container, size, fps)
        sound = container.add_stream("aac", _SOUND_RATE, layout="mono", bit_rate=96_000)
        for index, image in enumerate(film.frames()):
            frame = av.VideoFrame.from_numpy_buffer(image, "rgb24")
            frame = reformatter.reformat(frame, format="yuv420p", dst_colorspace=_BT709, dst_color_range=_TV_RANGE)
            frame.pts = index
            container.mux(video.encode(frame))
            container.mux(_encode_sound(sound, performance, index))
        container.mux([*video.encode(), *sound.encode()])


def _video_stream(container: OutputContainer, size: tuple[int, int], fps: float) -> VideoStream:
    stream = container.add_stream("libx264", Fraction(fps).limit_denominator(1001), _X264)
    assert isinstance(stream, VideoStream)
    codec = stream.codec_context
    codec.width, codec.height = size
    codec.pix_fmt, codec.thread_type = "yuv420p", "FRAME"
    codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
    return stream


def _encode_sound(stream: AudioStream, performance: Performance, index: int) -> list[av.Packet]:
    """The sound under one frame, so that the two tracks are written side by side."""
    rate = performance.audio_rate
    begin, end = (round(frame * rate / performance.clip.fps) for frame in (index, index + 1))
    samples = performance.audio[begin:end].clip(-1, 1).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(np.pad(samples, (0, end - begin - len(samples)))[None], "fltp", "mono")
    frame.sample_rate, frame.pts, frame.time_base = rate, begin, Fraction(1, rate)
    return stream.encode(frame)
