"""One column: counts, objectives, the solvers and the size rules. No files, no Java."""
