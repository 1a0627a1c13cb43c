"""The bins of a whole table: what they are, how they are fitted, shown, saved and deployed."""
