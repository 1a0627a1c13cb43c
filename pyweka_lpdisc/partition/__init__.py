"""One column: counts, measures, the two solvers and the size rules. No files, no Java."""
