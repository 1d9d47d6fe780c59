"""The fight and its rules. Everything else in the package is built on this folder, which imports none of it."""
