"""Sync references to seconds."""
