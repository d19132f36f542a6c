"""Finding things in a picture, and measuring them. Importing this loads no model, and not torch."""

from bml_support.picture import Picture
from planner.scene.analyzer import SceneAnalyzer, download
from planner.scene.annotations import Annotation, parse_box
from planner.scene.detectors import DETECTORS
from planner.scene.scene import Scene
from planner.scene.source import Finding, Query, Source
from planner.scene.thing import Box, Thing

__all__ = [
    "DETECTORS",
    "Annotation",
    "Box",
    "Finding",
    "Picture",
    "Query",
    "Scene",
    "SceneAnalyzer",
    "Source",
    "Thing",
    "download",
    "parse_box",
]
