"""A BML plan to speech and SMPL-X motion."""
