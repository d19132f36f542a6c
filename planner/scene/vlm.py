"""SmolVLM, a small model that answers questions about a picture."""

import copy
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from bml_support.models import load_tokenizer
from bml_support.picture import Picture
from planner.scene import networks, runtime
from planner.scene.runtime import torch, transformers

_BEFORE_IMAGE = "<|im_start|>User:<fake_token_around_image><global-img>"
_AFTER_IMAGE = "<fake_token_around_image>"
_END = "<end_of_utterance>"
ANSWER_TOKENS = 32


def presence(picture: Picture, noun: str) -> float:
    """The log odds of "Yes" against "No", when asked whether the noun is in the picture."""
    model, _ = load()
    question = _tokens(f"Is there a {noun.replace('<', ' ')} in the image?{_END}\nAssistant:")
    memory = copy.deepcopy(look(picture)[1])  # Reading the question adds to it.
    state = model.model.text_model(input_ids=question, cache=memory).last_hidden_state[0, -1]
    yes, no = model.lm_head.weight[_tokens(" Yes No")[0]].float() @ state.float()
    return float(yes - no)


def answers(picture: Picture, prompts: Sequence[tuple[str, str]]) -> list[str]:
    """For each question and the opening words of its answer, the whole answer. All are written at once."""
    model, tokenizer = load()
    start, _ = look(picture)
    rows = [torch.cat([start, _embed(f"{ask}{_END}\nAssistant: {opening}")], dim=1)[0] for ask, opening in prompts]
    pad = torch.nn.utils.rnn.pad_sequence
    tokens = model.generate(
        inputs_embeds=pad(rows, batch_first=True, padding_side="left"),
        attention_mask=pad([torch.ones_like(row[:, 0]) for row in rows], batch_first=True, padding_side="left").long(),
        max_new_tokens=ANSWER_TOKENS,
        do_sample=False,
    )
    texts = tokenizer.batch_decode(tokens, skip_special_tokens=True)
    return [opening + text for (_, opening), text in zip(prompts, texts, strict=True)]


@cache
def load() -> tuple[Any, Any]:
    model = runtime.load("smolvlm", transformers.Idefics3ForConditionalGeneration)
    return model, load_tokenizer("smolvlm", transformers.AutoTokenizer)


@lru_cache(networks.PICTURES_KEPT)
def look(picture: Picture) -> tuple[Any, Any]:
    """The start of every prompt, which holds the picture, and the language model's state after reading it."""
    model = load()[0].model
    edge = model.config.vision_config.image_size
    pixels = torch.from_numpy(networks.as_input(picture.as_image(), (edge, edge), (0.5, 0.5)))
    patches = model.vision_model(pixels.to(runtime.device(), runtime.precision())).last_hidden_state
    start = torch.cat([_embed(_BEFORE_IMAGE), model.connector(patches), _embed(_AFTER_IMAGE)], dim=1)
    return start, model.text_model(inputs_embeds=start, use_cache=True).past_key_values


def _tokens(text: str) -> Any:
    return torch.tensor([load()[1].encode(text, add_special_tokens=False)], device=runtime.device())


def _embed(text: str) -> Any:
    return load()[0].get_input_embeddings()(_tokens(text))
