"""Plumbing for every floor above: files, errors, models, caches, sound and pictures."""
