"""Thin scikit-learn faces on the table and the bridge."""
