"""A schedule to joint rotations."""
