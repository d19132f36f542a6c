"""A text without its emoji and markup, which mean nothing to the rules and mislead the parser."""

import re
from dataclasses import dataclass

_EMOJI = "\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2900-\u297f\u2b00-\u2bff\U0001f000-\U0001faff\U000e0020-\U000e007f"
_DECORATION = re.compile(
    rf"""(?P<picture>[{_EMOJI}•\ufe0f\u20e3][{_EMOJI}\ufe0f\u200d]*
        |(?<!\S)(?:[:;]-?[()DP]|<3|:[a-z_]{{3,30}}:)(?![\w(]))
    |</?(?:[biu]|em|strong|mark|span|p|br|code|a)(?:\ [^<>]{{0,200}})?/?>
    |\[(?=[^\[\]]{{1,200}}\]\()|\]\([^\s()]{{0,500}}\)
    |[*`]+|~~|(?<![^\W_])_+|_+(?![^\W_])
    |(?:^|(?<=[.!?:]\ ))(?:\#{{1,6}}|[->])(?=\ )
    |(?<!\S)["“'‘](?=(?:like\ )?(?:this|that|so|t?here)\b)|(?:(?<=this)|(?<=that)|(?<=here))["”'’](?!\w)""",
    re.VERBOSE,
)
_NEW_SENTENCE = re.compile(r" ?(?!I\b)[A-Z][a-z]*\b")


@dataclass(frozen=True)
class Plain:
    text: str
    original: str
    origins: tuple[int, ...]
    """For each character of `text`, its offset in `original`."""

    @classmethod
    def of(cls, original: str) -> "Plain":
        """`original` has single spaces."""
        letters = list(original)
        for match in _DECORATION.finditer(original):
            letters[match.start() : match.end()] = [""] * len(match[0])
            if match["picture"]:  # In chat, an emoji often stands for the full stop.
                letters[match.start()] = "\n" if _NEW_SENTENCE.match(original, match.end()) else " "
        kept: list[tuple[int, str]] = []
        for offset, letter in enumerate(letters):
            if letter in ("\n", " ", *".,;:!?") and kept and kept[-1][1] == " ":
                spaced_by_author = letter.strip() and letters[offset - 1] == original[offset - 1] == " "
                if not spaced_by_author:
                    kept.pop()
            if letter == "\n" and kept and kept[-1][1].isalnum():
                kept.append((offset, "."))
            if letter.strip() or (letter and kept):
                kept.append((offset, letter.strip() or " "))
        text = "".join(letter for _, letter in kept).rstrip()
        if not any(map(str.isalnum, text)):
            return cls(original, original, tuple(range(len(original))))
        return cls(text, original, tuple(offset for offset, _ in kept))

    def source(self, word: int) -> int:
        """Where the word at that offset starts in the original, with any markup that opens it."""
        if word == 0:
            return 0 if " " not in self.original[: self.origins[0]] else self.origins[0]
        space = self.origins[word - 1]
        return space + 1 if self.original[space] == " " else self.origins[word]
