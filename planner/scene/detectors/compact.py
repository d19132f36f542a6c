"""The detector for a laptop: DETR for COCO's classes, OWL-ViT for every other noun, and SmolVLM when in doubt."""

from planner.language.nouns import usual_name
from planner.scene import vlm
from planner.scene.boxes import NOTHING, Detections
from planner.scene.classes import CLASSES, coco_classes
from planner.scene.detectors import detr, owl
from schemas.common.picture import Picture

DOUBTFUL = 0.2, 0.45
"""Between these cosines of box and noun, OWL-ViT alone cannot tell whether the noun is there."""
COSINE_WEIGHT, ANSWER_WEIGHT, BIAS = 19.4, 0.62, -7.7
"""Log odds that the noun is there, by logistic regression. The bias lets about one absent noun in 25 through."""
DETR_SAW_NONE = -1.5
"""Added to those odds. It is no veto: DETR knows photographs only, and a mouse only as a device."""

MODELS = (detr, owl, vlm)


def detect(picture: Picture, noun: str) -> Detections:
    if classes := coco_classes(noun):
        found = detr.detect(picture, classes)
        if len(found.scores):
            return found
    for name in dict.fromkeys([noun, usual_name(noun)]):
        found, cosine = owl.detect(picture, name)
        if _is_there(picture, name, cosine):
            return found
    return NOTHING


def _is_there(picture: Picture, noun: str, cosine: float) -> bool:
    if not DOUBTFUL[0] < cosine < DOUBTFUL[1]:
        return cosine >= DOUBTFUL[1]
    odds = COSINE_WEIGHT * cosine + ANSWER_WEIGHT * vlm.presence(picture, noun) + BIAS
    return odds + DETR_SAW_NONE * (noun in CLASSES) > 0
