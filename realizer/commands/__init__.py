"""The commands that read plans. Each is a thin layer over the Python interface."""
