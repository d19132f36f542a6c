"""Namespaces, description types and closed sets of attribute values."""

BML_NAMESPACE = "http://www.bml-initiative.org/bml/bml-1.0"
FORM_NAMESPACE = "urn:imaggen-bml:form:1"
FORM_TYPE = "application/x-gesture-form+xml"
AUDIO_TYPE = "audio/x-wav"

STANCES = ("STANDING", "SITTING", "CROUCHING", "LYING")
INFLUENCES = ("EYES", "HEAD", "NECK", "SHOULDER", "WAIST", "WHOLE")
OFFSET_DIRECTIONS = ("RIGHT", "LEFT", "UP", "DOWN", "UPRIGHT", "UPLEFT", "DOWNLEFT", "DOWNRIGHT", "POLAR")
