from .check import check_plan
from .output import VideoOptions, save
from .performance import Performance
from .player import Player
from .realizer import Realizer

__all__ = ["Performance", "Player", "Realizer", "VideoOptions", "check_plan", "save"]
