"""A performance as files."""
