"""Loops that are too slow for Python. `machine` runs them as machine code.

`entropy` and `inconsistency` each find the shortest distances under their cost, layer by layer.
`entropy` is quick because of `bounds` and `pruning`.
"""
