"""Namespaces, description types and closed sets of attribute values."""

BML_NAMESPACE = "http://www.bml-initiative.org/bml/bml-1.0"
EXTENSIONS_NAMESPACE = "http://www.bml-initiative.org/bml/coreextensions-1.0"
ASAP_NAMESPACE = "http://www.asap-project.org/bmla"
FORM_NAMESPACE = "urn:imaggen-bml:form:1"
FORM_TYPE = "application/x-gesture-form+xml"
AUDIO_TYPE = "audio/x-wav"
SSML_TYPE = "application/ssml+xml"
PAUSE_STEM = "pause"
"""With a number, the id of a `<sync>` that only holds a pause."""

FACE_SIDES = ("LEFT", "RIGHT", "BOTH")
STANCES = ("STANDING", "SITTING", "CROUCHING", "LYING")
INFLUENCES = ("EYES", "HEAD", "NECK", "SHOULDER", "WAIST", "WHOLE")
OFFSET_DIRECTIONS = ("RIGHT", "LEFT", "UP", "DOWN", "UPRIGHT", "UPLEFT", "DOWNLEFT", "DOWNRIGHT", "POLAR")
