import av
import numpy as np
import pytest
from scipy.io import wavfile

from bml_support import audio
from bml_support.audio import read_audio, resample
from bml_support.errors import InputError


def beep(rate):
    """One second, with a tone in its second half."""
    times = np.arange(rate) / rate
    return (0.5 * np.sin(2 * np.pi * 440 * times) * (times >= 0.5)).astype(np.float32)


def write(path, container, codec, rate, layout):
    with path.open("wb") as file, av.open(file, "w", format=container) as output:
        stream = output.add_stream(codec, rate=rate, layout=layout)
        channels = np.tile(beep(rate), (stream.codec_context.layout.nb_channels, 1))
        frame = av.AudioFrame.from_ndarray(channels, format="fltp", layout=layout)
        frame.sample_rate, frame.pts = rate, 0
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def assert_is_beep(samples):
    assert samples.dtype == np.float32
    assert np.argmax(np.abs(samples) > 0.2) / 16000 == pytest.approx(0.5, abs=0.005)
    assert samples[9000:15000].std() == pytest.approx(0.5 / np.sqrt(2), rel=0.06)
    assert np.abs(np.fft.rfft(samples, 16000)).argmax() == 440


@pytest.mark.parametrize(
    ("name", "container", "codec", "rate", "layout"),
    [
        ("1.wav", "wav", "pcm_s16le", 16000, "mono"),
        ("größe 2.WAV", "wav", "pcm_f32le", 96000, "stereo"),
        ("take:1.wav", "wav", "pcm_u8", 8000, "mono"),
        ("100%d.wav", "wav", "pcm_s24le", 48000, "5.1"),
        ("really an mp3.wav", "mp3", "mp3", 44100, "stereo"),
        ("a.flac", "flac", "flac", 22050, "mono"),
        ("a.m4a", "ipod", "aac", 44100, "stereo"),
        ("a.opus", "ogg", "libopus", 48000, "mono"),
    ],
)
def test_every_format_gives_the_same_sound_at_the_same_time(tmp_path, name, container, codec, rate, layout):
    assert_is_beep(read_audio(write(tmp_path / name, container, codec, rate, layout), 16000))


def test_sphere_named_wav(tmp_path):
    fields = "channel_count -i 1\nsample_rate -i 16000\nsample_n_bytes -i 2\nsample_byte_format -s2 01"
    header = f"NIST_1A\n   1024\n{fields}\nend_head\n".encode().ljust(1024)
    (tmp_path / "a.wav").write_bytes(header + (beep(16000) * 32767).astype("<i2").tobytes())
    assert_is_beep(read_audio(tmp_path / "a.wav", 16000))


@pytest.mark.parametrize("rate", [8000, 16000, 22050, 48000])
def test_resampling_keeps_time_and_length(rate):
    def tone(rate):
        return np.sin(2 * np.pi * 333.3 * np.arange(round(2.5 * rate)) / rate)

    samples = resample(tone(rate), rate, 16000)
    assert len(samples) == 40000
    assert np.abs(samples - tone(16000))[100:-100].max() < 0.005


@pytest.mark.parametrize("content", [b"", b"some notes", b"RIFF\0\0\0\0WAVEfmt "])
def test_what_is_not_sound_is_refused(tmp_path, content):
    (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(InputError, match=r"a\.wav: this is not a sound file"):
        read_audio(tmp_path / "a.wav", 16000)


def test_a_playlist_cannot_open_other_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "other.wav", "wav", "pcm_s16le", 16000, "mono")
    (tmp_path / "a.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(InputError, match="not a sound file"):
        read_audio(tmp_path / "a.wav", 16000)


def test_missing_and_overlong_files_are_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="No such file"):
        read_audio(tmp_path / "a.wav", 16000)
    monkeypatch.setattr(audio, "MAX_RECORDING_SECONDS", 0.5)
    with pytest.raises(InputError, match="at most"):
        read_audio(write(tmp_path / "a.wav", "wav", "pcm_s16le", 16000, "mono"), 16000)


@pytest.mark.parametrize(("right", "level"), [(1, 1), (-1, 1), (-0.5, 0.75), (0, 0.5)])
def test_opposed_channels_do_not_cancel(tmp_path, right, level):
    wavfile.write(tmp_path / "a.wav", 16000, np.stack([beep(16000), right * beep(16000)], axis=1))
    samples = read_audio(tmp_path / "a.wav", 16000)
    assert samples.dtype == np.float32
    assert samples == pytest.approx(level * beep(16000), abs=1e-6)
