"""Opens pictures as scenes, and decides where a scene's things come from."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from bml_support.command import report
from bml_support.picture import Picture
from planner.llm import ChatModel
from planner.scene import detectors, networks
from planner.scene.annotations import Annotated, Annotation, fit_to, parse_box
from planner.scene.coco import read_coco
from planner.scene.detected import Detected
from planner.scene.graphics import Graphic
from planner.scene.inventory import name_things
from planner.scene.scene import Scene
from planner.scene.segmenter import cut_out
from planner.scene.source import Source


class SceneAnalyzer:
    """Each model is loaded when it is first needed, and stays loaded. Threads may share an analyzer."""

    def __init__(
        self,
        detector: str | None = None,
        llm: ChatModel | str | None = None,
        remove_background: bool = False,
        notify: Callable[[str], None] = report,
    ) -> None:
        """The default `detector` is "compact". `llm` names what is in a picture, in SmolVLM's place."""
        self.detector = detectors.check_name(detector or "compact")
        self.remove_background = remove_background
        self._llm = ChatModel(llm) if isinstance(llm, str) else llm
        self._notify = notify

    def open(
        self, picture: Picture | Path | str, objects: Path | str | None = None, boxes: Iterable[Annotation | str] = ()
    ) -> Scene:
        """`objects`, a COCO file, replaces detection altogether. A box replaces it, or the file, for its own noun."""
        picture = picture if isinstance(picture, Picture) else Picture.from_file(picture)
        given = [fit_to(picture, parse_box(box) if isinstance(box, str) else box) for box in boxes]
        boxed = {one.noun for one in given}
        if objects is not None:
            given += [one for one in read_coco(Path(objects), picture, self._notify) if one.noun not in boxed]
        sources: list[Source] = [Detected(picture, self.detector)] if objects is None else []
        masks, names = partial(cut_out, picture), partial(name_things, picture, self._llm, self._notify)
        if graphic := Graphic.of(picture, sources[0]) if sources else None:
            sources, masks, names = [graphic], partial(graphic.cut_out, masks), partial(graphic.name_things, names)
        return Scene(
            picture,
            annotated=Annotated(given, masks, complete=objects is not None),
            sources=sources,
            name_things=names,
            remove_background=self.remove_background and not graphic,
            graphic=graphic,
            boxed=boxed,
        )


def download() -> None:
    """Fetch and convert the models of the default detector, and the one that names what a picture shows."""
    for job in (*detectors.JOBS["compact"], "sam", "smolvlm"):
        networks.ensure_converted(job)
