"""Finding things in a picture, and measuring them. Importing this loads no model, and not torch."""

from planner.scene.analyzer import Scene, SceneAnalyzer
from planner.scene.annotations import Annotation, parse_box
from planner.scene.picture import Picture
from planner.scene.thing import Box, Thing

__all__ = ["Annotation", "Box", "Picture", "Scene", "SceneAnalyzer", "Thing", "parse_box"]
