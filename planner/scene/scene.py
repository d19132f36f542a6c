"""One picture, and what is in it."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from bml_support.picture import Picture
from planner.scene.annotations import Annotation, as_noun, named
from planner.scene.inventory import salience
from planner.scene.thing import Thing

if TYPE_CHECKING:
    from planner.scene.analyzer import SceneAnalyzer

SUBJECT_SHARE = 0.5
"""With the background removed, what has this share of the highest salience remains."""


class Scene:
    """Made by `SceneAnalyzer.open`. Nothing is analysed until it is asked for."""

    def __init__(self, analyzer: "SceneAnalyzer", picture: Picture, given: list[Annotation], complete: bool) -> None:
        """`complete` says that the picture holds nothing but what is given."""
        self.picture = picture
        self.labels = frozenset(one.noun for one in given)
        """The nouns that the user annotated."""
        self._analyzer, self._given, self._complete = analyzer, given, complete
        self._detections: dict[str, list[Thing]] = {}

    def find(self, noun: str) -> list[Thing]:
        """Every instance, the best first; none if the noun is absent."""
        noun = as_noun(noun)
        given = named(self._given, noun, loosely=self._complete)
        if given or self._complete or not noun:
            return self._outlined(noun, given)
        things = self._detected(noun)
        if things and self._analyzer.remove_background:
            return [thing for thing in things if self._foreground[thing.mask].mean() > 0.5]
        return list(things)

    def inventory(self) -> list[str]:
        """Nouns that `find` finds, the most salient first. If the user annotated any, they are the inventory."""
        if self._given or self._complete:
            return sorted(self.labels, key=lambda noun: (-salience(noun, self.find(noun)[0].mask), noun))
        return [noun for noun in self._saliences if self.find(noun)]

    def prepare(self) -> None:
        """Do now what takes long, so that no later noun has to wait for it."""
        if not self._complete:
            self._analyzer.prepare(self.picture)

    def _detected(self, noun: str) -> list[Thing]:
        if noun not in self._detections:
            self._detections[noun] = self._analyzer.detect(self.picture, noun)
        return self._detections[noun]

    def _outlined(self, noun: str, given: list[Annotation]) -> list[Thing]:
        """The largest first, since the user gave no scores."""
        cut_out = iter(self._analyzer.segment(self.picture, [one.box for one in given if one.mask is None]))
        things = [Thing(noun, one.box, 1.0, next(cut_out) if one.mask is None else one.mask) for one in given]
        return sorted(things, key=lambda thing: -np.count_nonzero(thing.mask))

    @cached_property
    def _saliences(self) -> dict[str, float]:
        mentions = self._analyzer.name_things(self.picture)
        values = {
            noun: salience(noun, found[0].mask, n) for noun, n in mentions.items() if (found := self._detected(noun))
        }
        return dict(sorted(values.items(), key=lambda item: -item[1]))

    @cached_property
    def _foreground(self) -> np.ndarray:
        """The outline of the picture's subjects, filled so that their parts count. All of it, if there is none."""
        from scipy.ndimage import binary_fill_holes

        least = SUBJECT_SHARE * max(self._saliences.values(), default=0)
        subjects = [self._detected(noun) for noun, value in self._saliences.items() if value >= least]
        # A far smaller instance of the same noun is further away.
        masks = [one.mask for things in subjects for one in things if one.mask.sum() > things[0].mask.sum() / 4]
        return binary_fill_holes(np.any(masks, axis=0)) if masks else np.ones(self.picture.pixels.shape[:2], bool)
