"""Fit all attributes together and smoothly, then cut each one's effect exactly.

Start at `procedure`. `cells` divides each attribute finely, `smoothing` finds an effect for every
cell, and `steps` cuts those effects into bins. docs/method.md has the whole method.
"""
