"""Cross-validation beside stock Weka: `compare`, `study`, and the paper's tables."""
