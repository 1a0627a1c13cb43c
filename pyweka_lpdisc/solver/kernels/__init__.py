"""Loops that are too slow for Python. The build compiles them, and `machine` calls them."""
