"""Comparisons with stock Weka, the search over sizes, and the paper's tables."""
