"""The live pages. They show the Store and ask it for changes."""
