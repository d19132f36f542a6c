"""Models and dictionaries of English, on which the readers and the scene build."""
