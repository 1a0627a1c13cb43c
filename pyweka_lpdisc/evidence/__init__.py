"""How well a card or a tree does on some rows: the figures, and their part of a report."""
