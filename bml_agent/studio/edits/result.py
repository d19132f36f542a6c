"""What an edit gives back."""

from dataclasses import dataclass

from bml_agent.studio.document import Document


@dataclass(frozen=True)
class Edited:
    document: Document
    selected: str | None = None
    """A new behaviour, for the page to select."""
    notices: tuple[str, ...] = ()
