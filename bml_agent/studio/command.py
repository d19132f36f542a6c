"""bml-studio: play and edit a plan in the browser."""

import time
import webbrowser
from pathlib import Path
from typing import Any

import click

from bml_agent.options import split_settings
from bml_support.command import Command, report, stop_only_between
from bml_support.errors import InputError, needing_extra
from planner.options import planner_options
from realizer.commands.options import performer_options


@click.command("bml-studio", cls=Command)
@click.argument("plan", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port to listen on.  [default: a free one]")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@planner_options
@performer_options
def main(plan: Path, port: int, no_browser: bool, **settings: Any) -> None:
    """Play PLAN in the browser, and edit it there or in any text editor. Ctrl+C stops the studio.

    If there is no such file, the studio starts with an empty plan, and writes the file at the first change.
    """
    if not plan.parent.is_dir():
        raise InputError("there is no such folder", plan.parent)
    with needing_extra("studio"):
        from bml_agent.studio.server import serve
        from bml_agent.studio.session import Session
        from bml_agent.web.site import Site

    planner_settings, realizer_settings = split_settings(settings)
    site, session = Site(port=port), Session(plan, realizer_settings, planner_settings)
    stop_only_between(session.file.swapping)
    with serve(session, site) as address:
        click.echo(address)
        report(f"{'a new plan, ' if session.file.is_new else ''}{plan} is open at that address; press Ctrl+C to stop")
        if not no_browser:
            webbrowser.open(address)
        while True:
            time.sleep(3600)
