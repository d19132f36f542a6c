"""What a picture shows, when the sentence does not say: the paper's descriptions, concrete nouns and yes/no check."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from bml_support.cache import Arrays, cached
from bml_support.models import model_identity
from bml_support.picture import Picture
from planner.language import nouns
from planner.language.parser import load_parser
from planner.llm import ChatModel, RefusedError, record
from planner.scene import vlm
from planner.scene.thing import Mask

PROMPTS = (
    ("What is the main object in this image?", "The main object is a"),
    ("What do you see in this image?", "I see"),
    ("Describe the image.", "In this image we can see"),
    ("Write a short caption for this image.", "A photo of"),
    ("List the objects in this image.", "The objects are:"),
    ("What else is in the image, behind the main object?", "In the background there"),
)
"""Questions, each with opening words that keep a small model to the point."""
MAX_NOUNS = 10
_SCENERY = "sky ground floor wall ceiling grass water sand snow field room land surface carpet street road"

_LIST = record({"objects": {"type": "array", "items": {"type": "string", "maxLength": 40}, "maxItems": MAX_NOUNS}})
_VERDICT = record({"present": {"type": "boolean"}})


def name_things(picture: Picture, llm: ChatModel | None, notify: Callable[[str], None]) -> dict[str, float]:
    """Nouns that a vision model sees in the picture, with how much it makes of each."""
    if llm:
        try:
            return _remembered((picture.digest, llm.url, llm.model), lambda: name_by_chat(picture, llm))
        except RefusedError as error:  # Many chat models take text only, and still serve for the phrases.
            notify(f"{error}; SmolVLM names what is in this picture instead")
    return _remembered((picture.digest, model_identity("smolvlm")), lambda: name_locally(picture))


def _remembered(key: tuple[str, ...], name: Callable[[], dict[str, float]]) -> dict[str, float]:
    def compute() -> Arrays:
        mentions = name()
        return {"nouns": np.array(list(mentions), str), "mentions": list(mentions.values())}

    found = cached(("inventory", PROMPTS, *key), compute)
    return dict(zip(found["nouns"].tolist(), found["mentions"].tolist(), strict=True))


def name_locally(picture: Picture) -> dict[str, float]:
    """Nouns, with how much was made of each. Only those that the detector then finds are used."""
    return _tally([list(nouns_in(answer)) for answer in vlm.answers(picture, PROMPTS)])


def name_by_chat(picture: Picture, llm: ChatModel) -> dict[str, float]:
    image = picture.as_image()
    request = 'Answer in JSON: {"objects": [...]}, with a singular noun for each thing, the most prominent first.'
    lists = [llm.ask(f"{question} {request}", _LIST, image=image)["objects"] for question, _ in PROMPTS]
    mentions = _tally([[noun for name in names for noun in nouns_in(f"I see the {name}.")] for names in lists])
    check = 'Is there a {} in the image? Answer in JSON: {{"present": true or false}}.'
    return {noun: n for noun, n in mentions.items() if llm.ask(check.format(noun), _VERDICT, image=image)["present"]}


def nouns_in(text: str) -> Iterator[str]:
    """The concrete nouns that head a phrase: "cup" and "water tower", but not "orange" in "an orange cup"."""
    for token in load_parser()(text.lower()):
        if token.pos_ in ("NOUN", "PROPN") and token.dep_ not in ("compound", "amod", "nmod"):
            noun = nouns.head(nouns.singular(token.doc[max(0, token.i - 1) : token.i + 1].text))
            if nouns.is_concrete(noun):
                yield noun


def _tally(lists: list[list[str]]) -> dict[str, float]:
    """What an answer names first counts most."""
    mentions: dict[str, float] = defaultdict(float)
    for names in lists:
        for place, noun in enumerate(dict.fromkeys(names), 1):
            mentions[noun] += 1 / place
    return dict(sorted(mentions.items(), key=lambda item: -item[1])[:MAX_NOUNS])


def salience(noun: str, mask: Mask, mentions: float = 1.0) -> float:
    """High for what is much talked of, large and central; low for what the rest stands on or in front of."""
    rows, columns = np.nonzero(mask)
    off_centre = np.hypot(columns.mean() / mask.shape[1] - 0.5, rows.mean() / mask.shape[0] - 0.5)
    borders = sum(edge.any() for edge in (mask[:3], mask[-3:], mask[:, :3], mask[:, -3:]))
    backdrop = (0.4 if borders >= 3 else 1) * (0.2 if noun in _SCENERY.split() else 1)
    return float(mentions * mask.mean() ** 0.35 * (1 - off_centre) * backdrop)
