"""`bml-plan --explain`."""

from planner.explain.figure import explain

__all__ = ["explain"]
