"""The machinery that every widget is made from."""
