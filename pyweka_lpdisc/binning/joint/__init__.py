"""The `joint` size rule: all sizes together, by how well naive Bayes predicts held-out rows.

`folds` deals the rows, `ballots` holds what each attribute says of them at each size, and `search`
picks the sizes.
"""
