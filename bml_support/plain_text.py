"""A chat model's text as the words that a person would read out: no Markdown, HTML, reasoning or emoji."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from bml_support.markdown import Piece, pieces

_PICTURES = (
    "\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2900-\u297f\u2b00-\u2bff\U0001f000-\U0001faff\U000e0020-\U000e007f"
)
EMOJI = f"[{_PICTURES}\ufe0f\u20e3][{_PICTURES}\ufe0f\u20e3\u200d]*"
"""A pattern for a run of emoji, arrows and dingbats."""

_UNSAID_TAGS = "think|thinking|thought|reasoning|script|style"
_UNSAID = re.compile(
    rf"""(?<!`)<(?P<tag>{_UNSAID_TAGS})(?:\ [^<>]{{0,200}})?>.*?(?:</(?P=tag)>|(?P<open>\Z))
    |<!--.*?(?:-->|(?P<open_comment>\Z))
    |\A(?:(?!<think>).)*?(?<!`)</think>  # Some chat templates open the tag themselves.
    |\A---\n(?:[\w-]+:[^\n]*\n)(?:[^\n]+\n)*?---(?=\n|\Z)  # Front matter.
    |\x1b\[[\d;]*m  # A terminal's colour codes.
    |\A\ufeff""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_FENCE = re.compile(r"^[ \t]*(?:```[^`\n]*|~~~.*)$", re.MULTILINE)
_FORMULA = re.compile(
    r"\\\(.{1,500}?\\\)|\\\[.{1,500}?\\\]|\$\$.{1,500}?\$\$|\$(?=[A-Za-z\\])[^$\n]{0,200}[^$\s]\$", re.S
)
_LATEX_SIGNS = {"times": "×", "cdot": "×", "div": "÷", "pm": "±", "approx": "≈", "le": "≤", "leq": "≤", "ge": "≥",
                "geq": "≥", "neq": "≠", "sqrt": "√", "infty": "∞", "circ": "°", "%": "%"}  # fmt: skip
_LATEX_LAYOUT = re.compile(r"frac|[dt]frac|text\w*|math\w+|left|right|boxed|q?quad|displaystyle|\W")
_DECORATION = re.compile(
    rf"""(?P<arrow>(?<=\w)\ ?(?:[→⇒⟶]|(?<=\ )[-=]>)\ ?(?=\w))
    |(?P<picture>{EMOJI}|•|(?<!\S)(?:[:;]-?[()DP]|<3|:[a-z_]{{3,30}}:)(?![\w(]))
    |(?P<address>\b(?:https?://(?:www\.)?|www\.)(?P<host>[\w-]+(?:\.[\w-]+)*)(?:[:/?\#][^\s<>]*[^\s<>.,;:!?)\]"'])?/?)
    |\[\^\w{{1,20}}\]:?|(?<=[^\s\[])\[\d{{1,3}}\]|\ \[\d{{1,3}}\](?=[.,;\[])  # Footnotes and citations.
    |【[^【】]{{0,80}}†[^【】]{{0,80}}】
    |(?:^|(?<=[.!?:]\ ))(?:\#{{1,6}}|[->]|\[[\ xX]\])(?=\ )  # Left by a text whose lines were joined.
    |[*`]+|~~|(?<![^\W_])_+|_+(?![^\W_])""",
    re.VERBOSE | re.MULTILINE,
)
_NEW_SENTENCE = re.compile(r" ?(?!I\b)[A-Z][a-z]*\b")
_PAUSED = re.compile(r"""[.!?…:;,—。！？：；，、]["'”’»)\]]*$|^\{[^{}]*\}$""")
_RUNS_ON = re.compile(r"\b(?:an?|the|of|to|in|on|at|by|for|from|with|and|or|but|is|are|was|were|that|as)$")
_WRAPPED_COLUMNS = range(55, 121)
"""The widths at which editors wrap a paragraph."""

_Letters = list[tuple[int, str]]
"""Characters, each with its offset in the original."""


@dataclass(frozen=True)
class Image:
    address: str
    """A path or a URL, as the author gave it."""
    offset: int
    """In the plain text: the image stands before the word there, or at the text's end."""
    line: int
    """In the original, from 1."""


@dataclass(frozen=True)
class Plain:
    text: str
    """On one line, with single spaces. A full stop follows each heading, list item, table row and paragraph but the
    last, unless it has punctuation of its own. It may be empty."""
    original: str
    origins: tuple[int, ...]
    """For each character of `text`, its offset in `original`. They never decrease."""
    images: tuple[Image, ...] = ()
    notices: tuple[str, ...] = ()
    """What was left out that the author may have meant to be heard."""

    @classmethod
    def of(cls, original: str) -> "Plain":
        source = _prepared(original)
        found = list(pieces(source))
        letters = _single_spaced(_undecorated(_joined(found, source)), original)
        origins = tuple(offset for offset, _ in letters)
        text = "".join(letter for _, letter in letters)
        images = tuple(
            Image(
                address=one.content,
                offset=_word_from(text, bisect_left(origins, one.offset)),
                line=source.count("\n", 0, one.offset) + 1,
            )
            for one in found
            if one.kind == "image" and one.content
        )
        notices = ("a block of code is not read out",) if any(one.kind == "code" for one in found) else ()
        return cls(text, original, origins, images, notices)

    def source(self, word: int) -> int:
        """Where the word at that offset starts in the original, with any markup that opens it."""
        earliest = self.origins[word - 1] + 1 if word else 0
        before = self.original[earliest : self.origins[word]]
        return self.origins[word] - len(before.split()[-1] if before[-1:].strip() else "")

    def offset(self, source: int) -> int:
        """Where a place in the original lies in the plain text."""
        return bisect_left(self.origins, source)


def is_unfinished(text: str) -> bool:
    """Whether a streamed text ends within reasoning, a comment or a block of code, so that it cannot be read yet."""
    if any(match["open"] is not None or match["open_comment"] is not None for match in _UNSAID.finditer(text)):
        return True
    return len(_FENCE.findall(_prepared(text))) % 2 == 1


def _prepared(original: str) -> str:
    """Of the same length, with what Markdown knows nothing of blanked or rewritten."""
    source = original.replace("\r\n", " \n").replace("\r", "\n").replace("\0", " ")
    source = _UNSAID.sub(lambda match: re.sub("[^\n]", " ", match[0]), source)
    source = _FORMULA.sub(lambda match: _without_latex(match[0]), source)
    return re.sub(r"(?<=\d)\*(?=\d)|(?<=\d )\*(?= \d)", "×", source)


def _without_latex(formula: str) -> str:
    def padded(replace: Callable[[re.Match[str]], str]) -> Callable[[re.Match[str]], str]:
        return lambda match: replace(match).ljust(len(match[0]))

    def command(match: re.Match[str]) -> str:
        return _LATEX_SIGNS.get(match[1]) or ("" if _LATEX_LAYOUT.fullmatch(match[1]) else f" {match[1]}")

    formula = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", padded(lambda match: f"{match[1]}/{match[2]}"), formula)
    return re.sub(r"[${}\n]", " ", re.sub(r"\\([A-Za-z]+|.)", padded(command), formula))


def _joined(found: list[Piece], source: str) -> _Letters:
    """The pieces' text, with a line feed wherever a sentence must end, and a tab after a table's cell."""
    letters: _Letters = []
    for piece in found:
        if piece.kind == "text":
            letters += enumerate(piece.content, piece.offset)
        elif piece.kind == "line":
            letters.append((piece.offset, " " if _is_wrapped(source, piece.offset) else "\n"))
        else:
            letters.append((piece.offset, {"cell": "\t", "image": " "}.get(piece.kind, "\n")))
    return letters


def _is_wrapped(source: str, offset: int) -> bool:
    """Whether the sentence goes on past the end of the line that holds this offset."""
    start, end = source.rfind("\n", 0, offset) + 1, source.find("\n", offset)
    line, following = source[start:end].rstrip(), source[end + 1 : end + 200].split("\n")[0].rstrip()
    first = re.search(r"[^\W_]", following)
    is_full = len(line) in _WRAPPED_COLUMNS and len(line) + len(following.lstrip().split(" ")[0]) >= len(following)
    return not first or first[0].islower() or is_full or bool(_RUNS_ON.search(line[-10:]))


def _undecorated(letters: _Letters) -> _Letters:
    text = "".join(letter for _, letter in letters)
    kept = list(text)
    for match in _DECORATION.finditer(text):
        start, end = match.span()
        kept[start:end] = [""] * (end - start)
        if match["address"]:  # A reader names the site, and spares the listener the rest.
            kept[slice(*match.span("host"))] = match["host"]
        elif match["arrow"]:
            kept[start] = "\t"
        elif match["picture"]:  # In chat, an emoji often stands for the full stop.
            kept[start] = "\n" if _NEW_SENTENCE.match(text, end) else "\0"
    return [(offset, letter) for (offset, _), letter in zip(letters, kept, strict=True) if letter]


def _single_spaced(letters: _Letters, original: str) -> _Letters:
    """Each gap becomes one space, after the punctuation that it calls for. A null is a space where a word follows."""
    kept: _Letters = []
    gap: _Letters = []
    sentence = 0
    for offset, letter in letters:
        if letter.isspace() or letter == "\0":
            gap.append((offset, letter))
            continue
        kinds = {kind for _, kind in gap}
        # A space before punctuation is kept only where the author typed it there.
        is_typed = len(gap) == 1 and gap[0][0] == offset - 1 and original[offset - 1].isspace()
        if gap and kept and (letter not in ".,;:!?" or is_typed or "\n" in kinds):
            place = max(gap[0][0], kept[-1][0])
            if kinds & {"\n", "\t"} and not _PAUSED.search("".join(one for _, one in kept[sentence:][-80:])):
                kept.append((place, "." if "\n" in kinds else ","))
            kept.append((place, " "))
            sentence = len(kept) if kinds & {"\n", "\t"} else sentence
        kept.append((max(offset, kept[-1][0]) if kept else offset, letter))
        gap = []
    return kept


def _word_from(text: str, offset: int) -> int:
    """Past the punctuation and the space that close what came before."""
    closing = re.compile(r"[.,]? ").match(text, offset)
    return closing.end() if closing else offset
