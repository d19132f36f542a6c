from .api import Planner, download
from .conversation import Conversation
from .scene import Picture

__all__ = ["Conversation", "Picture", "Planner", "download"]
