"""What a fight is made of: immutable values, the games' figures, and the words for both."""
