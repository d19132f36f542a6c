"""What a plan is: the typed document, its reader and writer, and the XSDs."""
