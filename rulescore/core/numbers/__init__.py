"""The numbers of a scenario that can be slid or swept, each by its name."""
