"""The geometry of masks. Points are (x, y) in pixels of the working picture, whose rows count downwards."""
