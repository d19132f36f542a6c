"""The choices that commands and the API accept. This imports nothing, so `--help` stays quick."""

VIEWPOINTS = ("listener", "speaker")
GESTURES = ("auto", "all", "beats")
