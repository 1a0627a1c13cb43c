"""ARFF, read and written as Weka understands it."""
