"""A page in the browser that plays a plan's file, and edits it."""
