"""Upgrades of files saved by earlier releases. Old meanings live here, and nowhere else."""
