"""J48 with the paper's split rules, and any other Weka classifier, for scikit-learn."""
