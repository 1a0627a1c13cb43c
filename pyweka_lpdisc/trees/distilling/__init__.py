"""From real rows to the examples of a distilled tree: a teacher, imagined rows, and their cuts."""
