"""Finding things in a picture, and measuring them. Importing this loads no model, and not torch."""

from bml_support.picture import Picture
from bml_support.process import share_cores
from planner.scene.analyzer import SceneAnalyzer, download
from planner.scene.annotations import Annotation, parse_box
from planner.scene.detectors import DETECTORS
from planner.scene.scene import Scene
from planner.scene.thing import Box, Thing

__all__ = ["DETECTORS", "Annotation", "Box", "Picture", "Scene", "SceneAnalyzer", "Thing", "download", "parse_box"]

share_cores()  # Other parts of the planner may import torch before any vision model does.
