"""Speech by Piper, with word and phoneme times from the lengths that the model gives its symbols."""

from collections.abc import Sequence

import numpy as np

from bml_support.audio import levelled
from bml_support.errors import InputError, suggest
from realizer.speech.phonemes import SILENT, from_symbols, pair_up, stressed_vowel
from realizer.speech.piper_model import load_voice
from realizer.speech.prosody import TimedToken, deliver
from realizer.speech.text import Token, as_spoken
from realizer.speech.utterance import Utterance

SLOWER = 1.35
"""Phoneme lengths against the voice's own: a presenter's pace, which leaves room to gesture."""

_FIXED_SHARE = 0.2
"""Of speech at that pace, which does not follow the length scale: every symbol is rounded up to whole frames."""
_LAG_SECONDS = 0.04
"""The model's phonemes are late by about this: a stop begins at its burst, and not with its closure."""
_QUIETEST_PEAK = 0.1
_LISTED_SPEAKERS = 12


class PiperSpeech:
    MAX_CHARACTERS = 400
    """In one piece of speech."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._voice = load_voice(name)
        self._sample_rate = self._voice.config.sample_rate

    def say(self, sentence: Sequence[Token], speaker: str | None, rate: float) -> Utterance:
        symbols = self._symbols(as_spoken(sentence))
        sound, edges = self._synthesize(symbols, self._speaker_number(speaker), rate)
        samples, timed = levelled(sound, _QUIETEST_PEAK), self._time_words(sentence, symbols, edges)
        return deliver(samples, self._sample_rate, timed, notices=(), phoneme_lag=_LAG_SECONDS)

    def _speaker_number(self, speaker: str | None) -> int | None:
        """A speaker is given by name or else by number. Some voices have numerals for names."""
        names, count = self._voice.config.speaker_id_map, self._voice.config.num_speakers
        if speaker is None or speaker in names:
            return names.get(speaker)
        if speaker.isdecimal() and int(speaker) < count:
            return int(speaker)
        if count <= 1:
            raise InputError(f'the voice {self._name} has only one speaker, so leave out "#{speaker}"')
        known = f"; by name, {suggest(speaker, names)}" if 0 < len(names) <= _LISTED_SPEAKERS else ""
        raise InputError(f'the voice {self._name} has no speaker "{speaker}": its numbers are 0 to {count - 1}{known}')

    def _symbols(self, text: str) -> list[str]:
        symbols = [symbol for part in self._voice.phonemize(text) for symbol in [" ", *part]][1:] if text else []
        return [symbol for symbol in symbols if symbol in self._voice.config.phoneme_id_map]

    def _synthesize(self, symbols: list[str], speaker: int | None, rate: float) -> tuple[np.ndarray, np.ndarray]:
        """The sound, and the seconds at which each symbol starts and the last one ends."""
        from piper import SynthesisConfig

        if not symbols:
            return np.zeros(0, dtype=np.float32), np.zeros(1)
        config = self._voice.config
        ids = self._voice.phonemes_to_ids(symbols)
        stretch = (1 / rate - _FIXED_SHARE) / (1 - _FIXED_SHARE)
        settings = SynthesisConfig(speaker_id=speaker, length_scale=SLOWER * stretch * config.length_scale)
        sound, lengths = self._voice.phoneme_ids_to_audio(ids, settings, include_alignments=True)
        return sound, symbol_edges(symbols, ids, lengths / self._sample_rate, config.phoneme_id_map)

    def _time_words(self, tokens: Sequence[Token], symbols: list[str], edges: np.ndarray) -> list[TimedToken]:
        """espeak fuses some words ("of the") and splits others, so its spaces do not tell the typed words apart.

        Each word is therefore phonemized alone, and those symbols are found again in the sentence's.
        """
        alone = [(i, symbol) for i, token in enumerate(tokens) for symbol in [*self._symbols(token.spoken), " "]]
        owned: list[list[int]] = [[] for _ in tokens]
        for a, b in pair_up([symbol for _, symbol in alone], symbols):
            if symbols[b] not in SILENT and alone[a][1] != " ":
                owned[alone[a][0]].append(b)

        timed: list[TimedToken] = []
        taken = 0
        for token, own in zip(tokens, owned, strict=True):
            if not own:
                time = timed[-1].end if timed else edges[0]
                timed.append(TimedToken(token, start=time, end=time, vowel=time))
                continue
            first, last = own[0], own[-1] + 1
            vowel = first + stressed_vowel(symbols[first:last])
            # Unless there is a pause, the model spends the space before a word on that word's first sound.
            runs_on = first - 1 >= max(taken, 1) and symbols[first - 1] == " " and symbols[first - 2] not in SILENT
            lead, taken = first - runs_on, last
            timed.append(
                TimedToken(
                    token,
                    start=edges[lead],
                    end=edges[last],
                    vowel=edges[vowel : vowel + 2].mean(),
                    symbols="".join(symbols[first:last]),
                    phonemes=tuple(from_symbols(symbols[lead:last], edges[lead : last + 1].tolist())),
                )
            )
        return timed


def symbol_edges(symbols: list[str], ids: list[int], seconds: np.ndarray, id_map: dict[str, list[int]]) -> np.ndarray:
    """When each symbol starts and the last one ends, given the length of each id.

    The ids are a start mark, the symbols, and an end mark. Most voices put padding between all symbols, and pinyin
    voices between syllables. Its time is shared by the symbols on either side.
    """
    ends, edges, index = np.cumsum(seconds), [], len(id_map["^"])
    for symbol in [*symbols, "$"]:
        padding = ids[index] in id_map["_"]
        edges.append(ends[index - 1] + padding * seconds[index] / 2)
        index += padding * len(id_map["_"]) + len(id_map[symbol])
    return np.array(edges)
