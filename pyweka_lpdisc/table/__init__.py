"""A whole table in memory: its header, its rows and its fitted cuts. No files, no Java."""
