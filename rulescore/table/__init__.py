"""Running a fight at the game table."""
