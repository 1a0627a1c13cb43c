"""A scorecard: fit all attributes together and smoothly, then cut each one's effect exactly.

`cells` divides each attribute finely, `smoothing` finds an effect for every cell, `steps` cuts
those effects into bins, and `fitting` makes the `Card` from them. docs/method.md has the whole
method.
"""
