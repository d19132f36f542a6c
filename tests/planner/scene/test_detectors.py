"""The choice of detector, and each one's use of transformers against transformers' own processing."""

import numpy as np
import pytest
import torch
import transformers
from skimage import data

from bml_support.errors import InputError
from bml_support.models import load_model, load_tokenizer
from planner.scene import Picture, SceneAnalyzer, networks, vlm
from planner.scene.boxes import from_centres, overlaps
from planner.scene.detectors import detr, grounding_dino, owl, siglip

COFFEE = Picture.from_array(data.coffee())


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("IMAGGEN_BML_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def tiny_dino(tmp_path, monkeypatch):
    """The real architecture, small and with random weights, saved as the hub would hold it."""
    torch.manual_seed(0)
    config = transformers.GroundingDinoConfig(
        backbone_config=transformers.SwinConfig(embed_dim=8, depths=[1] * 4, num_heads=[1] * 4, out_indices=[2, 3, 4]),
        text_config={"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16},
        d_model=32,
        encoder_layers=1,
        decoder_layers=2,
        encoder_ffn_dim=32,
        decoder_ffn_dim=32,
        num_queries=12,
    )
    transformers.GroundingDinoForObjectDetection(config).save_pretrained(tmp_path / "dino")
    transformers.GroundingDinoProcessor(
        transformers.GroundingDinoImageProcessor(size={"shortest_edge": 128, "longest_edge": 256}),
        transformers.AutoTokenizer.from_pretrained("google-bert/bert-base-uncased"),
    ).save_pretrained(tmp_path / "dino")
    monkeypatch.setenv("IMAGGEN_BML_MODEL_GROUNDING_DINO", str(tmp_path / "dino"))
    grounding_dino.load.cache_clear()
    yield
    grounding_dino.load.cache_clear()


@pytest.mark.model
def test_grounding_dino_is_read_as_transformers_reads_it(tiny_dino):
    model, processor = grounding_dino.load()
    output = model(**processor(images=COFFEE.as_image(), text=[["coffee cup"]], return_tensors="pt").to(model.device))
    [expected] = processor.post_process_grounded_object_detection(output, threshold=-1)
    boxes, scores = grounding_dino.score_boxes(COFFEE, "coffee cup")
    assert boxes == pytest.approx(expected["boxes"].clamp(0, 1).cpu().numpy(), abs=1e-5)
    assert scores == pytest.approx(expected["scores"].cpu().numpy(), abs=1e-5)

    scene = SceneAnalyzer("grounding-dino", notify=pytest.fail).open(COFFEE)
    assert {thing.noun for thing in scene.find("coffee cup")} == {"coffee cup"}
    assert scene.find("giraffe") == []


def test_the_default_is_compact_even_where_grounding_dino_is_at_hand(tmp_path, monkeypatch):
    monkeypatch.setenv("IMAGGEN_BML_MODEL_GROUNDING_DINO", str(tmp_path))
    assert SceneAnalyzer().detector == "compact"


def test_a_misspelt_detector_is_refused():
    with pytest.raises(InputError, match="did you mean compact"):
        SceneAnalyzer("compakt")


def stock(job, kind, processor=transformers.AutoProcessor):
    return load_model(job, kind.from_pretrained).requires_grad_(False), load_model(job, processor.from_pretrained)


@pytest.mark.model
def test_the_converted_owl_gives_the_models_own_boxes_and_logits(monkeypatch):
    monkeypatch.setitem(networks.words.PHRASINGS, "owl", ("{}",))
    model, processor = stock("owl", transformers.OwlViTForObjectDetection)
    output = model(**processor(images=COFFEE.as_image(), text=["a red saucer"], return_tensors="pt"))
    expected, regions = output.logits[0, :, 0].numpy(), owl.regions(COFFEE)
    logits = regions.logits("a red saucer")
    assert np.corrcoef(logits, expected)[0, 1] > 0.98
    assert logits.max() == pytest.approx(expected.max(), abs=0.4)
    box = from_centres(output.pred_boxes[0].numpy())[expected.argmax()]
    assert regions.boxes[logits.argmax()] == pytest.approx(box, abs=0.02)


@pytest.mark.model
def test_the_converted_siglip_gives_the_models_own_vectors():
    model, processor = stock("siglip", transformers.SiglipModel, transformers.SiglipImageProcessor)
    tokenizer = load_tokenizer("siglip", transformers.PreTrainedTokenizerFast)
    tokens = tokenizer(["a photo of a red saucer", "a photo of a cup"], padding="max_length", max_length=64).input_ids
    output = model(torch.tensor(tokens), **processor(images=COFFEE.as_image(), return_tensors="pt"))
    [seen] = siglip.in_place(COFFEE, np.array([[0.0, 0, 1, 1]]), edge=224)
    assert seen @ output.image_embeds[0].numpy() > 0.97
    assert (networks.embed("siglip", ["red saucer", "cup"]) * output.text_embeds.numpy()).sum(axis=1).min() > 0.97


@pytest.mark.model
def test_the_converted_detr_gives_the_models_own_boxes_at_any_size():
    model = load_model("detr", transformers.DetrForObjectDetection.from_pretrained).requires_grad_(False)
    output = model(torch.from_numpy(networks.as_input(COFFEE.as_image(), (300, 200), networks.IMAGENET)))
    seen = detr.look(COFFEE, 300)
    assert seen["classes"] == pytest.approx(output.logits[0].softmax(-1).numpy(), abs=0.01)
    assert overlaps(seen["boxes"], from_centres(output.pred_boxes[0].numpy())).diagonal().min() > 0.95


@pytest.mark.model
def test_the_converted_smolvlm_answers_as_the_model_does_whatever_was_asked_before():
    model, processor = stock("smolvlm", transformers.Idefics3ForConditionalGeneration)
    content = [{"type": "image"}, {"type": "text", "text": "Is there a spoon in the image?"}]
    prompt = processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
    inputs = processor(text=prompt, images=[COFFEE.as_image()], do_image_splitting=False, return_tensors="pt")
    yes, no = model.float()(**inputs).logits[0, -1, processor.tokenizer.encode(" Yes No")].tolist()
    first = vlm.presence(COFFEE, "spoon")
    assert first == pytest.approx(yes - no, abs=1)
    assert vlm.presence(COFFEE, "giraffe") < 0 < first == vlm.presence(COFFEE, "spoon")
