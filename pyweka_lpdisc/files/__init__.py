"""Tables to and from files. `formats.py` lists the formats."""
