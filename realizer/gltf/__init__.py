"""glTF 2.0 files: reading their arrays, and adding to them without disturbing the rest."""
