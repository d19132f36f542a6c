"""What all commands share: one line and exit status 2 for unusable input."""

import atexit
import gc
import signal
import sys
from typing import Any

import click

from bml_support.errors import InputError, locate


def report(message: object) -> None:
    """Progress, warnings and errors go to standard error."""
    click.echo(str(message), err=True)


class Command(click.Command):
    """Use as `@click.command(cls=Command)`."""

    context_settings: dict[str, Any]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.context_settings = {"help_option_names": ["-h", "--help"], "max_content_width": 110}

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Importing models makes many objects and little garbage. Searching them takes a fifth of a short run.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # Unwind, so that no partial file is left.
        try:
            sys.exit(super().main(*args, **{**kwargs, "standalone_mode": False}) or 0)
        except click.Abort:
            sys.exit(130)
        except click.ClickException as error:
            report(locate(error.format_message(), self.name, None))
        except InputError as error:
            report(error)
        except OSError as error:
            report(locate(error.strerror or str(error), error.filename, None))
        sys.exit(2)
