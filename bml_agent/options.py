"""For commands that take both the planner's and the realizer's options."""

from collections.abc import Mapping
from typing import Any

import click

from planner.options import planner_options

_PLANNERS = {option.name for option in click.command()(planner_options(lambda: None)).params}


def split_settings(settings: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The arguments of `Planner`, and the others, which are `Realizer`'s."""
    return (
        {name: value for name, value in settings.items() if name in _PLANNERS},
        {name: value for name, value in settings.items() if name not in _PLANNERS},
    )
