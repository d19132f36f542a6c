"""Slides, charts and diagrams: their shapes of flat colour, and the words that are printed on them."""

from planner.scene.graphics.graphic import DIP, PEAK, Element, Graphic

__all__ = ["DIP", "PEAK", "Element", "Graphic"]
