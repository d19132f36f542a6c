"""bml-serve: a live agent over a WebSocket, and the web player that shows it."""
