"""The campaign folder: its notebooks, the autosave and the encounter library."""
