"""One picture, and what is in it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from threading import Lock, RLock

import numpy as np

from bml_support.picture import Picture
from planner.scene.annotations import Annotated, as_noun
from planner.scene.graphics import Graphic
from planner.scene.inventory import salience
from planner.scene.occlusion import occluders
from planner.scene.source import Finding, Query, Source
from planner.scene.thing import Mask, Thing

SUBJECT_SHARE = 0.5
"""With the background removed, what has this share of the highest salience remains."""
MAX_RIVALS = 24
"""So many of the latest nouns compete with a new one."""
MAX_FINDINGS = 256
"""So many answers are kept, with their masks."""


class Scene:
    """Made by `SceneAnalyzer.open`, for one talk. Nothing is analysed until it is asked for. Threads may share it."""

    def __init__(
        self,
        picture: Picture,
        annotated: Annotated,
        sources: Sequence[Source],
        name_things: Callable[[], dict[str, float]],
        remove_background: bool,
        *,
        graphic: Graphic | None = None,
        boxed: Iterable[str] = (),
    ) -> None:
        """`sources` are asked in turn for what is not `annotated`. `name_things` gives nouns, each with its weight."""
        self.picture = picture
        self.labels = annotated.labels
        """The nouns that the user annotated."""
        self.boxed = frozenset(boxed)
        """Those of them that the user typed as boxes. They are names, which count wherever the text uses them."""
        self.graphic = graphic
        """Its labels and elements, if it is a slide, a chart or a diagram."""
        self._annotated, self._sources, self._name_things = annotated, sources, name_things
        self._remove_background = remove_background
        self._mentioned: dict[str, None] = {}
        self._findings: dict[Query, Finding] = {}
        self._lock = RLock()
        self._mentioning = Lock()
        """Apart from the other lock, so that a sentence which looks for nothing never waits for `prepare`."""

    def expect(self, nouns: Iterable[str]) -> None:
        """Announce a sentence's nouns before looking for them. They are read together, and compete for regions."""
        with self._mentioning:
            announced = [noun for noun in dict.fromkeys(map(as_noun, nouns)) if noun]
            earlier = [noun for noun in self._mentioned if noun not in announced]
            self._mentioned = dict.fromkeys([*earlier, *announced][-MAX_RIVALS:])

    def look_for(
        self,
        noun: str,
        whole: Thing | None = None,
        plural: bool = False,
        description: str = "",
        beside: Thing | None = None,
        wording: str = "",
    ) -> Finding:
        """The things that are certain enough to be shown, or else the doubt. `Query` describes the arguments."""
        query = Query(as_noun(noun), whole, plural, description, beside, wording)
        if not query.noun:
            return Finding()
        with self._lock:
            if (given := self._annotated.look_for(query)).things:
                return given
            finding = self._found(query)
            if finding.things and self._remove_background:
                return Finding([thing for thing in finding.things if self._foreground[thing.mask].mean() > 0.5])
            return finding

    def find(self, noun: str) -> list[Thing]:
        """Every instance, the best first; none if the noun is absent or uncertain."""
        return list(self.look_for(noun).things)

    def in_front_of(self, thing: Thing) -> list[Thing]:
        """The things that hide some of this one, whether or not the talk names them. The one that hides most first."""
        with self._lock:
            near = [other for source in (self._annotated, *self._sources) for other in source.things_at(thing.box)]
        return occluders(thing, near)

    def inventory(self) -> list[str]:
        """Nouns that `find` finds, the most salient first. If the user annotated any, they are the inventory."""
        with self._lock:
            if self.labels or not self._sources:
                return sorted(self.labels, key=lambda noun: (-salience(noun, self.find(noun)[0].mask), noun))
            return [noun for noun in self._saliences if self.find(noun)]

    def prepare(self) -> None:
        """Do now what takes long, so that no later noun has to wait for it."""
        with self._lock:
            for source in self._sources:
                source.prepare()

    def _found(self, query: Query) -> Finding:
        """An answer stands for the rest of the talk, so that a noun keeps meaning the same things."""
        if query not in self._findings:
            if len(self._findings) >= MAX_FINDINGS:
                del self._findings[next(iter(self._findings))]
            rivals = tuple(sorted(self._mentioned.keys() - {query.noun}))
            self._findings[query] = self._ask_sources(replace(query, rivals=rivals))
        return self._findings[query]

    def _ask_sources(self, query: Query) -> Finding:
        doubt = ""
        for source in self._sources:
            finding = source.look_for(query)
            if finding.things:
                return finding
            doubt = doubt or finding.doubt
        return Finding(doubt=doubt)

    @cached_property
    def _saliences(self) -> dict[str, float]:
        values = {
            noun: salience(noun, things[0].mask, mentions)
            for noun, mentions in self._name_things().items()
            if (things := self._found(Query(noun)).things)
        }
        return dict(sorted(values.items(), key=lambda item: -item[1]))

    @cached_property
    def _foreground(self) -> Mask:
        """The outline of the picture's subjects, filled so that their parts count. All of it, if there is none."""
        from scipy.ndimage import binary_fill_holes

        least = SUBJECT_SHARE * max(self._saliences.values(), default=0)
        subjects = [self._found(Query(noun)).things for noun, value in self._saliences.items() if value >= least]
        # A far smaller instance of the same noun is further away.
        masks = [one.mask for things in subjects for one in things if one.mask.sum() > things[0].mask.sum() / 4]
        return binary_fill_holes(np.any(masks, axis=0)) if masks else np.ones(self.picture.pixels.shape[:2], bool)
