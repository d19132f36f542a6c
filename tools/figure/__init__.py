"""Builds the default figure's file. Run `python -m tools.figure --help`."""
