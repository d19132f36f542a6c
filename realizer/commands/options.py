"""Options that several commands share."""

import click

from bml_support.command import PATH, option_group
from schemas.form import Vector
from schemas.reader.forms import read_vector


def _targets(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> dict[str, Vector]:
    try:
        return {name: read_vector(place) for name, place in (text.split("=") for text in texts)}
    except ValueError:
        raise click.BadParameter("write NAME=X,Y,Z in centimetres, such as door=150,0,200") from None


name_options = option_group(
    click.option(
        "--lexicon",
        "lexicons",
        multiple=True,
        type=PATH,
        metavar="FILE",
        help="A BML file whose gestures add lexemes, and whose pointings add targets.",
    ),
    click.option(
        "--target",
        "targets",
        multiple=True,
        metavar="NAME=X,Y,Z",
        callback=_targets,
        help="Name a place to point or look at, in the plan's centimetres.",
    ),
    click.option(
        "--allow",
        multiple=True,
        type=click.Path(exists=True, file_okay=False),
        metavar="DIR",
        help="Let plans read pictures, recordings and voices under this folder too.",
    ),
)
"""What a plan's names mean, and where its files may lie."""

performer_options = option_group(
    click.option(
        "--voice", metavar="NAME", help="A Piper voice's name or .onnx file, or f5. NAME#SPEAKER picks a speaker."
    ),
    click.option("--rate", default=1.0, metavar="FACTOR", help="The voice's speed, from 0.5 to 2. The default is 1."),
    click.option(
        "--energy", type=float, default=0.5, show_default=True, help="How much the figure moves: 0 is still, 1 lively."
    ),
    click.option("--base", type=PATH, metavar="FILE.npz", help="An SMPL-X clip, such as EMAGE's, to gesture over."),
    click.option("--pin-root", is_flag=True, help="Keep the base clip's feet on the floor at the origin."),
    click.option("--avatar", type=PATH, metavar="FILE", help="Your own figure: a .vrm, or a Mixamo-rigged .glb."),
    click.option("--body", type=PATH, metavar="FILE.npz", help="An SMPL-X model file, for joints and mesh."),
    name_options,
)
"""Arguments of `Realizer`."""
