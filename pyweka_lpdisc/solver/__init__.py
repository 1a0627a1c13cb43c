"""The best intervals of one column: its sums, the LP's network, and the ways to solve that."""
