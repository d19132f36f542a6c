"""From a noun to boxes."""
