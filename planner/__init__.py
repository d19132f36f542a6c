"""A picture and what is said about it, to a BML plan."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from planner.api import Planner, download
    from planner.conversation import Conversation
    from planner.scene import Picture

__all__ = ["Conversation", "Picture", "Planner", "download"]
_HOMES = {"Conversation": "conversation", "Picture": "scene", "Planner": "api", "download": "api"}


def __getattr__(name: str) -> Any:
    """Imports wait until a name is used: `--help` stays quick, and a missing extra is named."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from bml_support.errors import require

    return getattr(require(f"planner.{_HOMES[name]}", "planner"), name)
