"""What any implementation of the format checks, whatever the game."""
