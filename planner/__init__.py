"""A picture and what is said about it, to a BML plan."""
