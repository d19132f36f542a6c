"""The part of Princeton's WordNet 3.0 that names visible things: a table, its licence and its build script."""
