"""Word and phoneme times for speech that came without them: a recording and its transcript."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bml_support.audio import resample
from bml_support.privacy import import_onnxruntime
from bml_support.voiced import RATE, voiced
from realizer.speech.alignment import Heard, align, transcribe
from realizer.speech.listener import Hearing, Listener
from realizer.speech.mismatch import mismatches
from realizer.speech.phonemes import from_letters, stressed_vowel
from realizer.speech.prosody import PAUSE_SECONDS, TimedToken, deliver
from realizer.speech.text import Token
from realizer.speech.utterance import Utterance

# CTC marks a letter some way into its sound, and further the slower the speech.
_LAG_SECONDS = 0.025
_LAG_SHARE = 0.35
"""Of the gap since the letter before."""
_MAX_LAG_SECONDS = 0.11
_TAIL_SECONDS = 0.15
"""How long a word lasts past its last letter, before a pause."""


@dataclass(frozen=True)
class _Letters:
    """A word in the recording."""

    text: str
    onsets: list[float]
    """When the sound of each letter begins."""
    end: float
    is_said: bool
    """Not if the recording had no room for it. It then has only a first and a last onset."""


class Aligner:
    def __init__(self) -> None:
        import_onnxruntime()
        from piper.phonemize_espeak import EspeakPhonemizer

        self._listener = Listener()
        self._espeak = EspeakPhonemizer()

    def time(self, tokens: Sequence[Token], samples: np.ndarray, rate: int) -> Utterance:
        """Every word gets a time, even where the transcript is wrong; the notices then say so."""
        sound = resample(samples, rate, RATE)
        seconds = len(samples) / rate
        speaking = voiced(sound)
        if not tokens:
            return deliver(samples, rate, [], [], speaking)
        if not speaking:
            edges = np.linspace(0, seconds, len(tokens) + 1)
            timed = [self._timed(token, *edges[index : index + 2]) for index, token in enumerate(tokens)]
            notice = "no speech is heard in the recording, so the words are spread evenly over it"
            return deliver(samples, rate, timed, [notice], speaking)

        hearing = self._listener.hear(sound, speaking)
        parts = [(token, part) for token in tokens for part in _spell(token.spoken, hearing.symbols)]
        heard = transcribe(hearing)
        placed = align([part for _, part in parts], hearing, heard)
        owners = [token for token, _ in parts]
        timed = self._time_tokens(tokens, owners, _letter_times(placed, hearing, seconds))
        return deliver(samples, rate, timed, mismatches(owners, placed, heard, hearing.times), speaking)

    def _time_tokens(self, tokens: Sequence[Token], owners: Sequence[Token], words: list[_Letters]) -> list[TimedToken]:
        """Join the parts of a token that is said as several words."""
        parts: dict[Token, list[_Letters]] = {}
        for token, word in zip(owners, words, strict=True):
            parts.setdefault(token, []).append(word)
        timed: list[TimedToken] = []
        for token in tokens:
            if not (own := parts.get(token)):
                time = timed[-1].end if timed else 0.0
                timed.append(self._timed(token, time, time))
                continue
            one = self._timed(token, own[0].onsets[0], own[-1].end)
            said = [word for word in own if word.is_said]
            letters, onsets = "".join(word.text for word in said), [time for word in said for time in word.onsets]
            timed.append(replace(one, phonemes=tuple(from_letters(one.symbols, letters, onsets, one.end))))
        return timed

    def _timed(self, token: Token, start: float, end: float) -> TimedToken:
        # Said alone, even "the" is stressed. Before another word, espeak gives its weak form.
        context = self._espeak.phonemize("en-us", token.spoken if token.pause else f"{token.spoken} zoo")
        symbols = "".join(symbol for sentence in context for symbol in sentence)
        symbols = symbols if token.pause else symbols.rpartition(" ")[0]
        share = (stressed_vowel(symbols) + 0.5) / max(len(symbols), 1)
        return TimedToken(token, start, end, vowel=start + share * (end - start), symbols=symbols)


def _spell(spoken: str, symbols: Sequence[str]) -> list[str]:
    """The words in the letters that the model knows."""
    plain = unicodedata.normalize("NFKD", spoken.casefold().replace("-", " ").replace("/", " "))
    return "".join(char for char in plain if char in symbols).split()


def _letter_times(placed: Sequence[Heard], hearing: Hearing, seconds: float) -> list[_Letters]:
    """In order and without overlap."""
    if not placed:
        return []
    marks = [hearing.times[list(word.frames or (word.first, word.last))] for word in placed]
    lasts = hearing.times[[word.last for word in placed]]
    onsets = [
        times - np.minimum(_LAG_SECONDS + _LAG_SHARE * np.diff(times, prepend=previous), _MAX_LAG_SECONDS)
        for times, previous in zip(marks, [-np.inf, *lasts], strict=False)
    ]
    words, time = [], 0.0
    for word, own, last, following in zip(
        placed, onsets, lasts, [*(own[0] for own in onsets[1:]), np.inf], strict=True
    ):
        end = following if following - last < PAUSE_SECONDS else last + _TAIL_SECONDS
        *edges, time = np.maximum.accumulate(np.r_[own, end].clip(time, seconds)).tolist()
        words.append(_Letters(word.letters, edges, time, is_said=bool(word.frames)))
    return words
