"""Whole jobs from one file to another: open, count, solve, write. No Java."""
