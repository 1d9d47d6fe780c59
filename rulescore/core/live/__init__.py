"""The live scenario that widgets follow, with its undo history."""
