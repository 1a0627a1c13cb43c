"""A scorecard: points, amounts or factors for the bins of each attribute.

`fitting/` makes a `Card` from rows. The card is plain data, and the other modules only read it.
"""
