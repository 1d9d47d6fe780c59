"""Lessons, drills and exercises. Every answer is read from a Timeline."""
