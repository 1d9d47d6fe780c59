"""What a fight comes to: the Timeline and its parts."""
