"""Word times for speech that came without them: a recording and its transcript."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from bml_support.audio import resample
from bml_support.voiced import RATE, voiced
from realizer.speech.alignment import Heard, align, transcribe
from realizer.speech.language import speakable
from realizer.speech.listener import Hearing, Listener
from realizer.speech.mismatch import mismatches
from realizer.speech.prosody import PAUSE, TimedToken, deliver, stressed_vowel
from realizer.speech.text import Token, tokenize
from realizer.speech.utterance import Utterance

# CTC marks a letter some way into its sound, and further the slower the speech.
_LAG = 0.025
_LAG_SHARE = 0.35
"""Of the gap since the previous word's last letter."""
_MAX_LAG = 0.11
_TAIL = 0.15
"""Seconds that a word lasts past its last letter, before a pause."""


class Aligner:
    def __init__(self) -> None:
        from piper.phonemize_espeak import EspeakPhonemizer

        self._listener = Listener()
        self._espeak = EspeakPhonemizer()

    def time(self, text: str, samples: np.ndarray, rate: int) -> Utterance:
        """Every word gets a time, even where the transcript is wrong; the notices then say so."""
        tokens, notices = speakable(tokenize(text), "en", "the word aligner")
        sound = resample(samples, rate, RATE)
        seconds = len(samples) / rate
        speaking = voiced(sound)
        if not tokens:
            return deliver(samples, rate, [], notices, speaking)
        if not speaking:
            edges = np.linspace(0, seconds, len(tokens) + 1)
            timed = [self._timed(token, *edges[index : index + 2]) for index, token in enumerate(tokens)]
            notices.append("no speech is heard in the recording, so the words are spread evenly over it")
            return deliver(samples, rate, timed, notices, speaking)

        hearing = self._listener.hear(sound, speaking)
        parts = [(token, part) for token in tokens for part in _spell(token.spoken, hearing.symbols)]
        heard = transcribe(hearing)
        placed = align([part for _, part in parts], hearing, heard)
        owners = [token for token, _ in parts]
        timed = self._time_tokens(tokens, owners, _spans(placed, hearing, seconds))
        return deliver(samples, rate, timed, notices + mismatches(owners, placed, heard, hearing.times), speaking)

    def _time_tokens(self, tokens: Sequence[Token], owners: Sequence[Token], spans: np.ndarray) -> list[TimedToken]:
        """Join the spans of a token that is said as several words."""
        times: dict[Token, list[float]] = {}
        for token, span in zip(owners, spans, strict=True):
            times.setdefault(token, []).extend(span)
        timed: list[TimedToken] = []
        for token in tokens:
            own = times.get(token) or [timed[-1].end if timed else 0.0]
            timed.append(self._timed(token, own[0], own[-1]))
        return timed

    def _timed(self, token: Token, start: float, end: float) -> TimedToken:
        # Said alone, even "the" is stressed. Before another word, espeak gives its weak form.
        context = self._espeak.phonemize("en-us", token.spoken if token.pause else f"{token.spoken} zoo")
        phonemes = "".join(phoneme for sentence in context for phoneme in sentence)
        phonemes = phonemes if token.pause else phonemes.rpartition(" ")[0]
        share = (stressed_vowel(phonemes) + 0.5) / max(len(phonemes), 1)
        return TimedToken(token, start, end, start + share * (end - start), phonemes)


def _spell(spoken: str, symbols: Sequence[str]) -> list[str]:
    """The words in the letters that the model knows."""
    plain = unicodedata.normalize("NFKD", spoken.casefold().replace("-", " ").replace("/", " "))
    return "".join(char for char in plain if char in symbols).split()


def _spans(placed: Sequence[Heard], hearing: Hearing, seconds: float) -> np.ndarray:
    """(words, 2) starts and ends, in order and without overlap."""
    firsts, lasts = hearing.times[[word.first for word in placed]], hearing.times[[word.last for word in placed]]
    gaps = firsts - np.r_[-np.inf, lasts][:-1]
    starts = firsts - np.minimum(_LAG + _LAG_SHARE * gaps, _MAX_LAG)
    following = np.r_[starts, np.inf][1:]
    ends = np.where(following - lasts < PAUSE, following, lasts + _TAIL)
    return np.maximum.accumulate(np.c_[starts, ends].ravel().clip(0, seconds)).reshape(-1, 2)
