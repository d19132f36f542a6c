"""Plumbing that the planner and the realizer both need: errors, files, model names and commands."""
