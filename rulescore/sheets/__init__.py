"""Rosters and action tables in spreadsheets."""
