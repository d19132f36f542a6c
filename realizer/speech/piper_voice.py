"""Speech by Piper, with word times from the lengths that the model gives its phonemes."""

from collections.abc import Sequence

import numpy as np

from realizer.speech.language import speakable
from realizer.speech.pairing import pair_up
from realizer.speech.piper_model import load_voice
from realizer.speech.prosody import TimedToken, deliver, stressed_vowel
from realizer.speech.text import Token, as_spoken, sentences, tokenize
from realizer.speech.utterance import Utterance

SLOWER = 1.35
"""Phoneme lengths against the voice's own: a presenter's pace, which leaves room to gesture."""
SENTENCE_PAUSE = 0.3
"""Seconds added between sentences."""

_MAX_CHARACTERS = 400
_PEAK = 0.9
_SILENT = frozenset(" ,.;:?!")


class PiperSpeech:
    def __init__(self, name: str) -> None:
        self._name = name
        self._voice = load_voice(name)
        self._rate = self._voice.config.sample_rate
        self._language = self._voice.config.espeak_voice.split("-")[0]

    def say(self, text: str) -> Utterance:
        tokens = tokenize(text, english=self._language == "en")
        tokens, notices = speakable(tokens, self._language, f"the voice {self._name}")
        sounds: list[np.ndarray] = []
        timed: list[TimedToken] = []
        for sentence in sentences(tokens, _MAX_CHARACTERS):
            if timed and timed[-1].token.pause:
                sounds.append(np.zeros(round(SENTENCE_PAUSE * self._rate), dtype=np.float32))
            phonemes = self._phonemes(as_spoken(sentence))
            sound, edges = self._synthesize(phonemes)
            timed += self._time_words(sentence, phonemes, edges + sum(map(len, sounds)) / self._rate)
            sounds.append(sound)
        samples = np.concatenate(sounds)
        return deliver(samples * np.float32(_PEAK / np.abs(samples).max(initial=0.1)), self._rate, timed, notices)

    def _phonemes(self, text: str) -> list[str]:
        phonemes = [phoneme for part in self._voice.phonemize(text) for phoneme in [" ", *part]][1:]
        return [phoneme for phoneme in phonemes if phoneme in self._voice.config.phoneme_id_map]

    def _synthesize(self, phonemes: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The sound, and the seconds at which each phoneme starts and the last one ends."""
        from piper import SynthesisConfig

        if not phonemes:
            return np.zeros(0, dtype=np.float32), np.zeros(1)
        config = self._voice.config
        ids = self._voice.phonemes_to_ids(phonemes)
        pace = SynthesisConfig(length_scale=SLOWER * config.length_scale)
        sound, lengths = self._voice.phoneme_ids_to_audio(ids, pace, include_alignments=True)
        # The ids are a start symbol, then each phoneme with padding on both sides, then an end symbol.
        ends = np.cumsum(lengths) / self._rate
        middles = ends - lengths / self._rate / 2
        pads = [index for index, id_ in enumerate(ids) if id_ in config.phoneme_id_map["_"]]
        if len(pads) != len(phonemes) + 1:  # Pinyin voices pad whole syllables.
            pads = list(np.linspace(1, len(ids) - 2, len(phonemes) + 1).round().astype(int))
        return sound, middles[pads]

    def _time_words(self, tokens: Sequence[Token], phonemes: list[str], edges: np.ndarray) -> list[TimedToken]:
        """espeak fuses some words ("of the") and splits others, so its spaces do not tell the typed words apart.

        Each word is therefore phonemized alone, and those phonemes are found again in the sentence's.
        """
        alone = [(i, phoneme) for i, token in enumerate(tokens) for phoneme in [*self._phonemes(token.spoken), " "]]
        owned: list[list[int]] = [[] for _ in tokens]
        for a, b in pair_up([phoneme for _, phoneme in alone], phonemes):
            if phonemes[b] not in _SILENT and alone[a][1] != " ":
                owned[alone[a][0]].append(b)

        timed: list[TimedToken] = []
        for token, own in zip(tokens, owned, strict=True):
            if not own:
                time = timed[-1].end if timed else edges[0]
                timed.append(TimedToken(token, time, time, time, ""))
                continue
            first, last = own[0], own[-1] + 1
            vowel = first + stressed_vowel(phonemes[first:last])
            middle = edges[vowel : vowel + 2].mean()
            # Unless there is a pause, the model spends the space before a word on that word's first sound.
            runs_on = first > 1 and phonemes[first - 1] == " " and phonemes[first - 2] not in _SILENT
            start = edges[first - 1] if runs_on else edges[first]
            timed.append(TimedToken(token, start, edges[last], middle, "".join(phonemes[first:last])))
        return timed
