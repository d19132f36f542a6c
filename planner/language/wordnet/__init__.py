"""The part of Princeton's WordNet 3.0 that names visible things: its table, its licence and the script that builds it."""
