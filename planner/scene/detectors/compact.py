"""The detector for a laptop: DETR for COCO's classes, and OWL-ViT, checked by two more models, for any other noun."""

from bml_support.picture import Picture
from planner.language.nouns import usual_name
from planner.scene import vlm
from planner.scene.boxes import NOTHING, Detections
from planner.scene.classes import CLASSES, coco_classes
from planner.scene.detectors import detr, owl, siglip
from planner.scene.detectors.presence import is_there

DETR_SAW_NONE = 1.5
"""Log odds against the noun. It is no veto: DETR knows photographs only, and a mouse only as a device."""

MODELS = (detr, owl, vlm, siglip)


def detect(picture: Picture, noun: str) -> Detections:
    if classes := coco_classes(noun):
        found = detr.detect(picture, classes)
        if len(found.scores):
            return found
    for name in dict.fromkeys([noun, usual_name(noun)]):
        found, cosine = owl.detect(picture, name)
        if len(found.scores) and is_there(picture, name, found, cosine, DETR_SAW_NONE * (name in CLASSES)):
            return found
    return NOTHING
