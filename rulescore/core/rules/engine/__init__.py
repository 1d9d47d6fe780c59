"""The scheduler. Nothing outside `rules` imports it. Times in here are whole ticks."""
