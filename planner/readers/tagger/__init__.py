"""Marks the words that a speaker would gesture on: a small trained head over a frozen encoder.

`examples/` holds the sentences that it learnt from, and `train.py` makes `head.npz` from them.
"""

from planner.readers.tagger.tagger import load_tagger

__all__ = ["load_tagger"]
