"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from schemas.form import Vector
from schemas.reader.forms import read_vector

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)


def _targets(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> dict[str, Vector]:
    try:
        return {name: read_vector(place) for name, place in (text.split("=") for text in texts)}
    except ValueError:
        raise click.BadParameter("write NAME=X,Y,Z in centimetres, such as door=150,0,200") from None


def name_options(command: F) -> F:
    """`lexicons` and `targets`, which say what a plan's names mean."""
    command = click.option(
        "--target", "targets", multiple=True, metavar="NAME=X,Y,Z", callback=_targets,
        help="Name a place to point or look at, in the plan's centimetres.",
    )(command)  # fmt: skip
    return click.option(
        "--lexicon", "lexicons", multiple=True, type=PATH, metavar="FILE",
        help="A BML file whose gestures add lexemes, and whose pointings add targets.",
    )(command)  # fmt: skip
