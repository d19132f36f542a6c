"""Step 2, find: from a phrase to the things in a picture that it means."""

from planner.grounding.grounder import Grounder

__all__ = ["Grounder"]
