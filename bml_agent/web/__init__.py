"""What the server and the studio share: a guarded site, and a stage on which a browser shows the figure."""
