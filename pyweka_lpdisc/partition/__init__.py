"""One column: its sums, the objectives, the solvers and the size rules. No files, no Java."""
