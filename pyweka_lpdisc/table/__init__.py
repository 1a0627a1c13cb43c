"""A table in memory: its header, its rows, their labels and weights. No bins, files or Java."""
