"""Step 1, read: from text to ideas. Everything that the planner knows about English wording is in this package."""

from planner.readers.builtin import BuiltinReader, UntaggedReader
from planner.readers.chat import ChatReader
from planner.readers.directions import DirectedReader
from planner.readers.reader import Context, Reader

__all__ = ["BuiltinReader", "ChatReader", "Context", "DirectedReader", "Reader", "UntaggedReader"]
