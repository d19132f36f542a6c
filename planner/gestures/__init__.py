"""What to show, how, and when."""
