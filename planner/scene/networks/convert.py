"""Exports one model from transformers as ONNX graphs: `python -m planner.scene.networks.convert JOB SOURCE FOLDER`."""

import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnx
import tokenizers
import torch
import transformers
from torch import Tensor
from torch.nn.functional import linear, normalize
from transformers.models.llama import modeling_llama as llama

from planner.scene.networks.quantize import quantize
from planner.scene.networks.sessions import SAM_EDGE, TAGGER_LAYERS
from planner.scene.networks.words import PHRASINGS, save_everyday_embeddings

_OPSET = 20
_ANY_SIZE = {"pixels": [2, 3]}


def convert_detr(source: Path, folder: Path) -> None:
    model = _load(transformers.DetrForObjectDetection, source)

    def boxes_and_classes(pixels: Tensor) -> tuple[Tensor, Tensor]:
        output = model(pixels)
        return output.pred_boxes[0], output.logits[0].softmax(-1)

    _export(folder / "image.onnx", model, boxes_and_classes, {"pixels": torch.zeros(1, 3, 64, 96)}, _ANY_SIZE)
    names = (model.config.id2label[number] for number in range(model.config.num_labels))
    (folder / "classes.txt").write_text("\n".join(names), "utf-8")


def convert_owl(source: Path, folder: Path) -> None:
    model = _load(transformers.OwlViTForObjectDetection, source)
    head = model.class_head

    def regions(pixels: Tensor) -> tuple[Tensor, ...]:
        features = model.image_embedder(pixels, interpolate_pos_encoding=True)[0].flatten(1, 2)[0]
        shifts, scales = head.logit_shift(features)[:, 0], head.elu(head.logit_scale(features))[:, 0] + 1
        return model.box_head(features), normalize(head.dense0(features), dim=-1), shifts, scales

    def embeddings(tokens: Tensor) -> Tensor:
        text = model.owlvit.text_model
        # Its own forward fixes the causal mask's size while it is traced.
        mask = torch.full((tokens.shape[1], tokens.shape[1]), -1e9).triu(1)
        states = text.final_layer_norm(text.encoder(text.embeddings(tokens), attention_mask=mask)[0])
        ends = states[torch.arange(tokens.shape[0]), tokens.argmax(dim=1)]
        return normalize(model.owlvit.text_projection(ends), dim=-1)

    _export(folder / "image.onnx", model, regions, {"pixels": torch.zeros(1, 3, 64, 96)}, _ANY_SIZE, "/encoder/")
    tokens = {"tokens": torch.arange(6).reshape(2, 3)}
    _export(folder / "text.onnx", model, embeddings, tokens, {"tokens": [0, 1]}, "/encoder/")
    tokenizer = transformers.AutoTokenizer.from_pretrained(source).backend_tokenizer
    tokenizer.enable_truncation(model.config.text_config.max_position_embeddings)
    tokenizer.enable_padding(pad_id=0)
    tokenizer.save(str(folder / "tokenizer.json"))


def convert_siglip(source: Path, folder: Path) -> None:
    model = _load(transformers.SiglipModel, source)
    vision, head = model.vision_model, model.vision_model.head

    def patches(pixels: Tensor) -> Tensor:
        return vision.post_layernorm(vision.encoder(vision.embeddings(pixels, interpolate_pos_encoding=True))[0])[0]

    def pooled(patches: Tensor, log_cover: Tensor) -> Tensor:
        """Its pooling head, once for each row of `log_cover`, which says how much of each patch the head may see."""
        attention = head.attention
        projections = zip(attention.in_proj_weight.chunk(3), attention.in_proj_bias.chunk(3), strict=True)
        query, keys, values = (
            linear(states, *projection).reshape(-1, attention.num_heads, attention.head_dim).transpose(0, 1)
            for states, projection in zip((head.probe[0], patches, patches), projections, strict=True)
        )
        shares = (query @ keys.transpose(1, 2) / attention.head_dim**0.5 + log_cover).softmax(-1)
        states = attention.out_proj((shares @ values).transpose(0, 1).flatten(1))
        return normalize(states + head.mlp(head.layernorm(states)), dim=-1)

    def embeddings(tokens: Tensor) -> Tensor:
        return normalize(model.text_model(tokens).pooler_output, dim=-1)

    _export(folder / "image.onnx", model, patches, {"pixels": torch.zeros(1, 3, 64, 96)}, _ANY_SIZE, "/encoder/")
    inputs = {"patches": torch.zeros(5, model.config.vision_config.hidden_size), "log_cover": torch.zeros(2, 5)}
    _export(folder / "pool.onnx", model, pooled, inputs, {"patches": [0], "log_cover": [0, 1]})
    length = model.config.text_config.max_position_embeddings  # It reads its answer off the last padding token.
    tokens = {"tokens": torch.ones(2, length, dtype=torch.int64)}
    _export(folder / "text.onnx", model, embeddings, tokens, {"tokens": [0]}, "/encoder/")
    tokenizer = tokenizers.Tokenizer.from_file(str(source / "tokenizer.json"))
    tokenizer.enable_truncation(length)
    tokenizer.enable_padding(pad_id=tokenizer.token_to_id("</s>"), length=length)
    tokenizer.save(str(folder / "tokenizer.json"))


def convert_sam(source: Path, folder: Path) -> None:
    config: Any = transformers.Sam2Config.from_pretrained(source)
    config.prompt_encoder_config.image_size = SAM_EDGE
    config.vision_config.backbone_feature_sizes = [[SAM_EDGE // stride] * 2 for stride in (4, 8, 16)]
    model = _load(transformers.Sam2Model, source, config=config)

    def mask(fine: Tensor, middle: Tensor, coarse: Tensor, box: Tensor) -> tuple[Tensor, Tensor]:
        prompt = box.reshape(1, 1, 4) * SAM_EDGE
        output = model(image_embeddings=[fine, middle, coarse], input_boxes=prompt, multimask_output=False)
        return output.pred_masks[0, 0, 0], output.iou_scores[0, 0, 0]

    pixels = torch.zeros(1, 3, SAM_EDGE, SAM_EDGE)
    _export(folder / "image.onnx", model, model.get_image_embeddings, {"pixels": pixels}, {}, "/backbone/")
    features = dict(zip(("fine", "middle", "coarse"), model.get_image_embeddings(pixels), strict=True))
    _export(folder / "mask.onnx", model, mask, features | {"box": torch.tensor([0.1, 0.2, 0.6, 0.7])}, {})


def convert_smolvlm(source: Path, folder: Path) -> None:
    model = _load(transformers.Idefics3ForConditionalGeneration, source)
    vision, text = model.model.vision_model, model.model.text_model
    config = text.config

    def picture_tokens(pixels: Tensor) -> Tensor:
        patches = vision.embeddings.patch_embedding(pixels).flatten(2).transpose(1, 2)
        states = vision.encoder(patches + vision.embeddings.position_embedding.weight)[0]
        return model.model.connector(vision.post_layernorm(states))

    def read(states: Tensor, memory: Tensor, positions: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The next token's logits, and what these tokens add to the memory: each layer's keys, then its values."""
        rotation, added = text.rotary_emb(states, positions), []
        for number, layer in enumerate(text.layers):
            attention, normal = layer.self_attn, layer.input_layernorm(states)
            queries, keys, values = (
                project(normal).reshape(*normal.shape[:2], -1, attention.head_dim).transpose(1, 2)
                for project in (attention.q_proj, attention.k_proj, attention.v_proj)
            )
            queries, keys = llama.apply_rotary_pos_emb(queries, keys, *rotation)
            added += [keys, values]
            keys, values = (torch.cat([memory[2 * number + half], added[half - 2]], dim=2) for half in (0, 1))
            mixed, _ = llama.eager_attention_forward(attention, queries, keys, values, mask, attention.scaling)
            states = states + attention.o_proj(mixed.flatten(2))
            states = states + layer.mlp(layer.post_attention_layernorm(states))
        return model.lm_head(text.norm(states[:, -1:]))[:, 0], torch.stack(added)

    edge = vision.config.image_size
    _export(folder / "image.onnx", model, picture_tokens, {"pixels": torch.zeros(1, 3, edge, edge)}, {}, "/encoder/")
    tokens = {"tokens": torch.ones(2, 3, dtype=torch.int64)}
    _export(folder / "tokens.onnx", model, text.embed_tokens.forward, tokens, {"tokens": [0, 1]})
    inputs = {
        "embeddings": torch.zeros(2, 4, config.hidden_size),
        "memory": torch.zeros(2 * config.num_hidden_layers, 2, config.num_key_value_heads, 5, config.head_dim),
        "positions": torch.ones(2, 4, dtype=torch.int64),
        "mask": torch.zeros(2, 1, 4, 9),
    }
    free_axes = {"embeddings": [0, 1], "memory": [1, 3], "positions": [0, 1], "mask": [0, 2, 3]}
    _export(folder / "text.onnx", model, read, inputs, free_axes, "/")
    tokenizer = tokenizers.Tokenizer.from_file(str(source / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.save(str(folder / "tokenizer.json"))


def convert_tagger(source: Path, folder: Path) -> None:
    """RoBERTa's lower layers. Those above the last that is read are left out."""
    model = _load(transformers.RobertaModel, source, num_hidden_layers=max(TAGGER_LAYERS), add_pooling_layer=False)

    def vectors(tokens: Tensor) -> Tensor:
        states = [model.embeddings(tokens)]
        for layer in model.encoder.layer:
            states.append(layer(states[-1]))
        return torch.cat([states[number][0] for number in TAGGER_LAYERS], dim=-1)

    _export(folder / "text.onnx", model, vectors, {"tokens": torch.arange(3, 9)[None]}, {"tokens": [1]}, "/")
    tokenizer = tokenizers.Tokenizer.from_file(str(source / "tokenizer.json"))
    tokenizer.enable_truncation(model.config.max_position_embeddings - 2)  # Its positions are counted from 2.
    tokenizer.save(str(folder / "tokenizer.json"))


class _Graph(torch.nn.Module):
    """A function, with the model whose weights it uses."""

    def __init__(self, model: torch.nn.Module, function: Callable[..., Any]) -> None:
        super().__init__()
        self.model, self.function = model, function

    def forward(self, *inputs: Tensor) -> Any:
        return self.function(*inputs)


def _load(kind: Any, source: Path, **options: Any) -> Any:
    model = kind.from_pretrained(source, dtype=torch.float32, attn_implementation="eager", **options)
    return model.eval().requires_grad_(False)


def _export(
    path: Path,
    model: torch.nn.Module,
    function: Callable[..., Any],
    examples: dict[str, Tensor],
    free_axes: dict[str, list[int]],
    integer_layers: str | None = None,
) -> None:
    file: Any = io.BytesIO()
    torch.onnx.export(
        _Graph(model, function).eval(),
        tuple(examples.values()),
        file,
        input_names=list(examples),
        dynamic_axes=free_axes,
        opset_version=_OPSET,
        dynamo=False,
    )
    graph = onnx.load_from_string(file.getvalue())
    if integer_layers:
        quantize(graph, integer_layers)
    # Weights in a file of their own are mapped, so that a table of words takes memory only for the words used.
    onnx.save(graph, path, save_as_external_data=True, location=f"{path.stem}.weights")


CONVERTERS = {
    "detr": convert_detr,
    "owl": convert_owl,
    "siglip": convert_siglip,
    "sam": convert_sam,
    "smolvlm": convert_smolvlm,
    "tagger": convert_tagger,
}

if __name__ == "__main__":
    job, source, folder = sys.argv[1:]
    CONVERTERS[job](Path(source), Path(folder))
    if job in PHRASINGS:
        save_everyday_embeddings(job, Path(folder))
