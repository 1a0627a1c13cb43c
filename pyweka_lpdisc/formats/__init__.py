"""Tables and saved cuts, to and from files. `registry.py` lists the formats. No Java."""
