"""What a plan is: the typed document, its reader and writer, and the XSDs."""

from bml_support.errors import InputError, Problem, WarningType
from schemas.form import Form, Hand, Stroke
from schemas.plan import (
    Behavior,
    Block,
    Constraint,
    Gaze,
    GazeShift,
    Gesture,
    Head,
    HeadDirectionShift,
    Mark,
    Plan,
    Pointing,
    Posture,
    PostureShift,
    Speech,
    Wait,
)
from schemas.reader import parse_plan, read_plan
from schemas.sync import SyncRef
from schemas.writer import format_block, format_plan, write_plan

__all__ = [
    "Behavior",
    "Block",
    "Constraint",
    "Form",
    "Gaze",
    "GazeShift",
    "Gesture",
    "Hand",
    "Head",
    "HeadDirectionShift",
    "InputError",
    "Mark",
    "Plan",
    "Pointing",
    "Posture",
    "PostureShift",
    "Problem",
    "Speech",
    "Stroke",
    "SyncRef",
    "Wait",
    "WarningType",
    "format_block",
    "format_plan",
    "parse_plan",
    "read_plan",
    "write_plan",
]
