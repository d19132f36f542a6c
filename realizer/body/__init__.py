"""The figure: its skeleton and its skin."""
