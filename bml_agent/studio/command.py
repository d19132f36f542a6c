"""bml-studio: play and edit a plan in the browser."""

import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from bml_support.command import Command, report
from realizer.commands.options import performer_options


@click.command("bml-studio", cls=Command)
@click.argument("plan", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port to listen on.  [default: a free one]")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@performer_options
def main(plan: Path, port: int, no_browser: bool, **settings: Any) -> None:
    """Play PLAN in the browser, and edit it there or in any text editor. Ctrl+C stops the studio."""
    from bml_agent.studio.server import serve
    from bml_agent.studio.session import Session
    from realizer import Realizer

    with serve(Session(plan, Realizer(**settings).realize), port) as address, suppress(KeyboardInterrupt):
        click.echo(address)
        report(f"{plan} is open at that address; press Ctrl+C to stop")
        if not no_browser:
            webbrowser.open(address)
        while True:
            time.sleep(3600)
