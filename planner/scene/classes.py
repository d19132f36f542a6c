"""COCO's 80 classes, and the everyday words for them."""

from functools import lru_cache

from planner.language.nouns import is_a, synonyms

_NAMES = (
    "person, bicycle, car, motorcycle, airplane, bus, train, truck, boat, traffic light, fire hydrant, stop sign, "
    "parking meter, bench, bird, cat, dog, horse, sheep, cow, elephant, bear, zebra, giraffe, backpack, umbrella, "
    "handbag, tie, suitcase, frisbee, skis, snowboard, sports ball, kite, baseball bat, baseball glove, skateboard, "
    "surfboard, tennis racket, bottle, wine glass, cup, fork, knife, spoon, bowl, banana, apple, sandwich, orange, "
    "broccoli, carrot, hot dog, pizza, donut, cake, chair, couch, potted plant, bed, dining table, toilet, tv, "
    "laptop, mouse, remote, keyboard, cell phone, microwave, oven, toaster, sink, refrigerator, book, clock, vase, "
    "scissors, teddy bear, hair drier, toothbrush"
)
CLASSES = _NAMES.split(", ")

# Written out, because likeness of meaning misleads here: a sign is no stop sign, and a wheel no bicycle.
_WORDS = {
    "bicycle": "bike, cycle",
    "motorcycle": "bike, motorbike",
    "person": "human",
    "truck": "lorry",
    "boat": "ship",
    "traffic light": "stoplight, traffic signal",
    "fire hydrant": "hydrant",
    "cow": "cattle",
    "backpack": "rucksack",
    "handbag": "purse",
    "tie": "necktie",
    "suitcase": "luggage",
    "skis": "ski",
    "sports ball": "ball",
    "baseball bat": "bat",
    "tennis racket": "racket, racquet, tennis racquet",
    "wine glass": "wineglass",
    "cup": "mug, coffee cup, teacup",
    "hot dog": "hotdog",
    "potted plant": "houseplant, pot plant",
    "dining table": "table",
    "tv": "television",
    "remote": "remote control",
    "cell phone": "phone, cellphone, smartphone, mobile phone",
    "microwave": "microwave oven",
    "oven": "stove, cooker",
    "refrigerator": "fridge",
    "teddy bear": "teddy",
    "hair drier": "hair dryer, hairdryer",
}


def coco_classes(noun: str) -> list[str]:
    """The classes that a noun may mean; none for most nouns."""
    if noun in CLASSES:
        return [noun]
    written = [name for name, words in _WORDS.items() if noun in words.split(", ")]
    return written or [name for name in synonyms(noun) if name in CLASSES]


@lru_cache(65536)
def related(noun: str, other: str) -> bool:
    """Whether one thing can be both, as a poodle is a dog. Such nouns do not compete."""
    ends = noun.endswith(f" {other}") or other.endswith(f" {noun}")
    return ends or is_a(noun, other) or is_a(other, noun) or bool({*coco_classes(noun)} & {*coco_classes(other)})
