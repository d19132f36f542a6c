"""The options of every command that plans. This imports no model, so `--help` stays quick."""

import click

from bml_support.command import option_group

VIEWPOINTS = ("listener", "speaker")
GESTURES = ("auto", "all", "beats")

planner_options = option_group(
    click.option(
        "--gestures",
        type=click.Choice(GESTURES, case_sensitive=False),
        default="auto",
        show_default=True,
        help="auto gestures as a person would, all shows everything as in the paper, and beats depicts nothing.",
    ),
    click.option(
        "--viewpoint",
        type=click.Choice(VIEWPOINTS, case_sensitive=False),
        default="listener",
        show_default=True,
        help="Who sees the drawing the way round that the picture is.",
    ),
    click.option(
        "--screen",
        metavar="left|right|X0,Y0,Z0,X1,Y1,Z1",
        help="The audience sees the picture: on that side of the speaker, or between those corners, in centimetres.",
    ),
    click.option("--no-waits", "waits", flag_value=False, default=True, help="Never split the speech for a gesture."),
    click.option("--detector", metavar="NAME", help="compact or grounding-dino.  [default: compact]"),
    click.option("--remove-background", is_flag=True, help="Look for things in the foreground only."),
    click.option("--llm", metavar="URL", help="An OpenAI-compatible server that reads the text and names things."),
)
"""Each reaches the command under the name of `Planner`'s argument."""
