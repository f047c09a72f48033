"""Chat bots. They use only the public API, and know no game."""
