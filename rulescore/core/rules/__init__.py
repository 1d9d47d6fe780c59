"""The rules of both systems: pure functions over immutable values, standard library only."""
