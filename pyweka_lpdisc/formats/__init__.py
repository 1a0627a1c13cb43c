"""CSV, ARFF and saved cuts, to and from a Dataset. No Java."""
